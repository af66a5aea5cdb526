//! `mien import`.

use std::path::PathBuf;

use mien_model::unstable::foreign::{ImportError, import};
use mien_model::unstable::output::OutputGuard;

use super::failure::Failure;
use super::output::{self, counted};
use super::{destination, report};

#[derive(clap::Args)]
pub struct Options {
    /// A Mermaid diagram (also in Markdown), a DOT graph, or a PRISM or Storm .tra with its .lab beside it
    file: PathBuf,
    /// The NAME.machine.json file to write
    #[arg(long, value_name = "MACHINE")]
    out: PathBuf,
    /// Replace the machine that is there
    #[arg(long)]
    force: bool,
}

pub fn execute(options: &Options) -> Result<(), Failure> {
    let mut guard = OutputGuard::default();
    guard.protect(&options.file);
    let out = guard.claim_machine(&options.out, |_| options.force)?;
    let imported = import(&options.file).map_err(|error| {
        if let ImportError::Faulty(problems) = &error {
            problems.iter().for_each(report::diagnostic);
        }
        Failure::input(error)
    })?;
    imported.warnings.iter().for_each(report::diagnostic);
    destination::write_machine(out, imported.text.as_bytes())?;
    let (states, transitions) = (counted(imported.states, "state"), counted(imported.transitions, "transition"));
    output::lines(&[format!("Wrote {}: {states}, {transitions}.", options.out.display())])
}
