//! `mien import`.

use std::path::PathBuf;

use mien_model::unstable::foreign::{ImportError, import};
use mien_model::unstable::format::Kind;

use super::failure::Failure;
use super::output::{self, counted};
use super::{overwrite, report};

#[derive(clap::Args)]
pub struct Options {
    /// A Mermaid diagram (also in Markdown), a DOT graph, or a PRISM or Storm .tra with its .lab beside it
    file: PathBuf,
    /// The NAME.machine.json file to write
    #[arg(long, value_name = "MACHINE")]
    out: PathBuf,
}

pub fn execute(options: &Options) -> Result<(), Failure> {
    let imported = import(&options.file).map_err(|error| {
        if let ImportError::Faulty(problems) = &error {
            problems.iter().for_each(report::diagnostic);
        }
        Failure::input(error)
    })?;
    imported.warnings.iter().for_each(report::diagnostic);
    overwrite::asset(&options.out, Kind::Machine, imported.text.as_bytes())?;
    let (states, transitions) = (counted(imported.states, "state"), counted(imported.transitions, "transition"));
    output::lines(&[format!("Wrote {}: {states}, {transitions}.", options.out.display())])
}
