//! `mien import`.

use std::path::PathBuf;

use encoding_rs::Encoding;
use mien_base::words::counted;
use mien_interop::diagrams::{ImportError, import};
use mien_program::files::output::OutputGuard;

use super::failure::Failure;
use super::output;
use super::{destination, report};

#[derive(clap::Args)]
pub struct ImportArgs {
    /// A Mermaid, PlantUML, DOT or SCXML diagram (also in Markdown), a transition matrix as CSV, or a PRISM or Storm
    /// .tra with its .lab beside it
    file: PathBuf,
    /// The file's encoding, such as windows-1251, if it is not UTF-8
    #[arg(long, value_name = "LABEL", value_parser = super::encoding::parse)]
    encoding: Option<&'static Encoding>,
    /// The NAME.machine.json file to write
    #[arg(long, value_name = "MACHINE")]
    out: PathBuf,
    /// Replace the machine that is there
    #[arg(long)]
    force: bool,
}

pub fn execute(options: &ImportArgs) -> Result<(), Failure> {
    let mut guard = OutputGuard::default();
    guard.protect(&options.file);
    let out = guard.claim_machine(&options.out, |_| options.force)?;
    let imported = import(&options.file, options.encoding).map_err(|error| {
        if matches!(error, ImportError::Encoding(..)) {
            let remedy = "Save it as UTF-8, or name its encoding with --encoding, as in --encoding windows-1252.";
            return Failure::input(format!("{error} {remedy}"));
        }
        if let ImportError::Faulty(problems) = &error {
            problems.iter().for_each(report::diagnostic);
        }
        Failure::input(error)
    })?;
    imported.warnings.iter().for_each(report::diagnostic);
    destination::write_machine(out, imported.text.as_bytes())?;
    let (states, transitions) =
        (counted(imported.states, "state", "states"), counted(imported.transitions, "transition", "transitions"));
    output::lines(&[format!("Wrote {}: {states}, {transitions}.", options.out.display())])
}
