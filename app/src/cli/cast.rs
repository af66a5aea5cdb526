//! `mien cast`, and the `--cast` flag of other commands.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use mien_model::unstable::diagnostic::Severity;
use mien_model::unstable::program::Cast;
use mien_model::unstable::project::read_limited;
use mien_model::unstable::table::{self, Column, Person, Scale, Skipped, TRAIT_NAMES, Table};
use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};

use super::failure::Failure;
use super::output::{self, counted};
use super::{columns, report};

/// The readable result lists this many people, and as many skipped rows.
const ROWS_SHOWN: usize = 20;

#[derive(clap::Args)]
pub struct Options {
    /// A CSV, TSV or xlsx file of Big Five scores or questionnaire answers
    table: PathBuf,
    /// The lowest and highest possible score, such as 1-5. Guessed if left out
    #[arg(long, allow_hyphen_values = true)]
    scale: Option<Scale>,
    /// Print the result as JSON, with everyone in it
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub struct CastFlags {
    /// Take the people from a table of personalities
    #[arg(long, value_name = "TABLE")]
    cast: Option<PathBuf>,
    /// That table's lowest and highest possible score, such as 1-5
    #[arg(long, requires = "cast", allow_hyphen_values = true)]
    scale: Option<Scale>,
}

impl CastFlags {
    pub fn path(&self) -> Option<&Path> {
        self.cast.as_deref()
    }

    pub fn read(&self) -> Result<Option<Cast>, Failure> {
        let Some(path) = &self.cast else { return Ok(None) };
        let table = read(path, self.scale)?;
        report::note(&headline(&table));
        Ok(Some(Cast::of_big_five(table.people.iter().map(|person| (person.name.as_str(), person.traits)))))
    }
}

pub fn execute(options: &Options) -> Result<(), Failure> {
    let table = read(&options.table, options.scale)?;
    output::result(&Reading::of(&table), options.json, |_| readable(&table))
}

fn read(path: &Path, scale: Option<Scale>) -> Result<Table, Failure> {
    let bytes = read_limited(path).map_err(|error| {
        Failure::Input(format!("Cannot read {}: {error}. Name a CSV, TSV or xlsx file.", path.display()))
    })?;
    let table = table::read(&bytes, scale).map_err(|error| {
        error.issues.iter().for_each(|issue| report::table_issue(Severity::Error, path, issue));
        Failure::Reported
    })?;
    table.warnings.iter().for_each(|issue| report::table_issue(Severity::Warning, path, issue));
    Ok(table)
}

fn headline(table: &Table) -> String {
    let Table { people, skipped, form, scale, scale_source, .. } = table;
    let sheet = table.sheet.as_ref().map(|sheet| format!(" in the sheet \"{sheet}\"")).unwrap_or_default();
    let (noun, skipped) = (if people.len() == 1 { "person" } else { "people" }, counted(skipped.len(), "row"));
    format!("{} {noun} from {form}{sheet}, on the scale {scale} ({scale_source}); {skipped} skipped.", people.len())
}

fn readable(table: &Table) -> Vec<String> {
    let sources = TRAIT_NAMES.iter().zip(&table.columns.traits).zip(table.means());
    let sources = sources.map(|((&name, columns), mean)| [name.to_owned(), source(columns), format!("{mean:.2}")]);
    let people = table.people.iter().take(ROWS_SHOWN).map(|person| {
        std::array::from_fn(|column| match column {
            0 => person.name.clone(),
            _ => format!("{:.1}", person.traits[column - 1]),
        })
    });
    let skipped = table.skipped.iter().take(ROWS_SHOWN).map(|row| [row.line.to_string(), row.why.clone()]);
    let rest = |count: usize| {
        Vec::from_iter((count > ROWS_SHOWN).then(|| format!("and {} more; --json lists them all", count - ROWS_SHOWN)))
    };
    [
        vec![headline(table)],
        columns::table(["Trait", "Read from", "Mean of 100"], 2, sources),
        columns::table(["Name", "O", "C", "E", "A", "N"], 1, people),
        rest(table.people.len()),
        columns::table(["Skipped line", "Why"], 2, skipped),
        rest(table.skipped.len()),
    ]
    .concat()
}

fn source(columns: &[Column]) -> String {
    match columns {
        [only] if only.reversed => format!("{}, reversed", only.header),
        [only] => only.header.clone(),
        items => format!("{} items, {} reversed", items.len(), items.iter().filter(|item| item.reversed).count()),
    }
}

#[derive(Serialize)]
struct Reading<'a> {
    scale: [f64; 2],
    means: IndexMap<&'static str, f64>,
    people: Vec<NamedTraits<'a>>,
    skipped: &'a [Skipped],
}

struct NamedTraits<'a>(&'a Person);

impl<'a> Reading<'a> {
    fn of(table: &'a Table) -> Self {
        Self {
            scale: [table.scale.low, table.scale.high],
            means: TRAIT_NAMES.into_iter().zip(table.means()).collect(),
            people: table.people.iter().map(NamedTraits).collect(),
            skipped: &table.skipped,
        }
    }
}

impl Serialize for NamedTraits<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("name", &self.0.name)?;
        TRAIT_NAMES.iter().zip(&self.0.traits).try_for_each(|(name, value)| map.serialize_entry(name, value))?;
        map.end()
    }
}
