//! `mien cast`, and the `--cast` flag of other commands.

use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use indexmap::IndexMap;
use mien_base::words::counted;
use mien_interop::table::{
    self, Column, KeyChoice, Person, Scale, ScoringKey, Skipped, TRAIT_NAMES, Table, TableError, TableOptions,
};
use mien_json::diagnostic::Severity;
use mien_program::defs::Cast;
use mien_program::files::project::read_limited;
use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};

use super::failure::Failure;
use super::output;
use super::{columns, report};

/// The readable result lists this many people, and as many skipped rows.
const ROWS_SHOWN: usize = 20;

#[derive(clap::Args)]
pub struct CastArgs {
    /// A CSV, TSV or xlsx file of Big Five scores or questionnaire answers
    table: PathBuf,
    #[command(flatten)]
    reading: TableFlags,
    /// Print the result as JSON, with everyone in it
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
#[command(mut_group("TableFlags", |group| group.requires("cast")))]
pub struct CastFlags {
    /// Take the people from a table of personalities
    #[arg(long, value_name = "TABLE")]
    cast: Option<PathBuf>,
    #[command(flatten)]
    reading: TableFlags,
}

#[derive(clap::Args)]
struct TableFlags {
    /// The table's lowest and highest possible score, such as 1-5; or z, or T
    #[arg(long, allow_hyphen_values = true)]
    scale: Option<Scale>,
    /// What stands for no answer in the table, such as 99. Separate several with commas
    #[arg(long, value_name = "CODE", allow_hyphen_values = true, value_delimiter = ',')]
    missing: Vec<String>,
    /// How to score the table's items: a key file, or ipip-50, mini-ipip, tipi, bfi or as-is
    #[arg(long)]
    key: Option<PathBuf>,
    /// The table's encoding if it is not UTF-8, such as windows-1252
    #[arg(long, value_name = "LABEL", value_parser = super::encoding::parse)]
    encoding: Option<&'static Encoding>,
}

impl CastFlags {
    /// The table and its key, which no output may replace.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        [&self.cast, &self.reading.key].into_iter().flatten().map(PathBuf::as_path)
    }

    pub fn read(&self) -> Result<Option<Cast>, Failure> {
        let Some(path) = &self.cast else { return Ok(None) };
        let table = read(path, &self.reading)?;
        report::note(&headline(&table));
        Ok(Some(Cast::of_big_five(table.people.iter().map(|person| (person.name.as_str(), person.traits)))))
    }
}

pub fn execute(options: &CastArgs) -> Result<(), Failure> {
    let table = read(&options.table, &options.reading)?;
    output::result(&CastReport::of(&table), options.json, |_| readable(&table))
}

fn read(path: &Path, flags: &TableFlags) -> Result<Table, Failure> {
    let bytes = read_bytes(path, "Name a CSV, TSV or xlsx file")?;
    let key = flags.key.as_deref().map(|key| read_key(key, flags.encoding)).transpose()?;
    let options = TableOptions { scale: flags.scale, missing: flags.missing.clone(), key, encoding: flags.encoding };
    let table = table::read(&bytes, &options).map_err(|error| reported(path, &error))?;
    table.warnings.iter().for_each(|issue| report::table_issue(Severity::Warning, path, issue));
    Ok(table)
}

fn read_key(key: &Path, encoding: Option<&'static Encoding>) -> Result<KeyChoice, Failure> {
    if let Some(named) = key.to_str().and_then(KeyChoice::named) {
        return Ok(named);
    }
    let bytes = read_bytes(key, "Name a key file, or ipip-50, mini-ipip, tipi, bfi or as-is")?;
    ScoringKey::read(&bytes, encoding).map(KeyChoice::Own).map_err(|error| reported(key, &error))
}

fn read_bytes(path: &Path, remedy: &str) -> Result<Vec<u8>, Failure> {
    read_limited(path).map_err(|error| Failure::Input(format!("Cannot read {}: {error}. {remedy}.", path.display())))
}

fn reported(path: &Path, error: &TableError) -> Failure {
    error.issues.iter().for_each(|issue| report::table_issue(Severity::Error, path, issue));
    Failure::Reported
}

fn headline(table: &Table) -> String {
    let (Table { people, skipped, form, scale_source, .. }, scale) = (table, table.scale_name());
    let sheet = table.sheet.as_ref().map(|sheet| format!(" in the sheet \"{sheet}\"")).unwrap_or_default();
    let (people, skipped) = (counted(people.len(), "person", "people"), counted(skipped.len(), "row", "rows"));
    format!("{people} from {form}{sheet}, on the scale {scale} ({scale_source}); {skipped} skipped.")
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
struct CastReport<'a> {
    scale: [f64; 2],
    means: IndexMap<&'static str, f64>,
    people: Vec<NamedTraits<'a>>,
    skipped: &'a [Skipped],
}

struct NamedTraits<'a>(&'a Person);

impl<'a> CastReport<'a> {
    fn of(table: &'a Table) -> Self {
        let widest = |[low, high]: [f64; 2], ends: [f64; 2]| [low.min(ends[0]), high.max(ends[1])];
        Self {
            scale: table.scales.map(Scale::ends).into_iter().fold([f64::MAX, f64::MIN], widest),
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
