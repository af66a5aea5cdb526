//! `mien stack`.

use std::path::PathBuf;

use indexmap::IndexMap;
use mien_base::ids::Name;
use mien_base::words::counted;
use mien_json::diagnostic::Diagnostic;
use mien_program::defs::profile::resolve;
use mien_program::files::format::{Kind, Priority};
use serde::Serialize;

use super::columns::{decimal, table};
use super::failure::Failure;
use super::loaded::LoadedProject;
use super::output;

#[derive(clap::Args)]
pub struct StackArgs {
    /// NAME.profile.json files, in the order in which they are loaded
    #[arg(required = true, value_name = "PROFILE")]
    profiles: Vec<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
pub struct ResolvedValue {
    pub value: f64,
    priority: Priority,
    pub from: Name,
}

pub fn execute(options: &StackArgs) -> Result<(), Failure> {
    output::result(&settle(&options.profiles, &mut Vec::new())?, options.json, readable)
}

/// The value of every name that the profiles give. They go by name, since the files may be of different projects.
pub fn settle(paths: &[PathBuf], shown: &mut Vec<Diagnostic>) -> Result<IndexMap<Name, ResolvedValue>, Failure> {
    let (mut names, mut layers) = (Vec::<Name>::new(), Vec::new());
    for path in paths {
        let loaded = LoadedProject::at(path)?;
        let name = loaded.sound_asset(Kind::Profile, path, shown)?;
        let Some(profile) = loaded.program.profiles.get(name) else { continue };
        let values =
            profile.values.iter().map(|(&setting, &given)| (loaded.program.vocabulary.name_of(setting).clone(), given));
        layers.push((profile.kind, values.collect()));
        names.push(name.into());
    }
    let settled = resolve(&layers).into_iter().map(|(name, (layer, given))| {
        (name, ResolvedValue { value: given.value, priority: given.priority, from: names[layer].clone() })
    });
    Ok(settled.collect())
}

fn readable(values: &IndexMap<Name, ResolvedValue>) -> Vec<String> {
    let rows = values.iter().map(|(name, settled)| {
        [name.to_string(), settled.from.to_string(), settled.priority.word().to_owned(), decimal(settled.value)]
    });
    let summary = format!("These profiles give {}.", counted(values.len(), "value", "values"));
    [vec![summary], table(["Name", "From", "Priority", "Value"], 3, rows)].concat()
}
