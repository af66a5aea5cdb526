//! `mien import`.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use encoding_rs::Encoding;
use mien_base::words::counted;
use mien_interop::diagrams::{ImportError, ImportOptions, LabelMeaning, import};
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
    /// Whether a diagram's labels are events that its transitions wait for, or only their names
    #[arg(long, value_name = "MEANING", value_parser = meanings())]
    labels: Option<LabelMeaning>,
    /// The NAME.machine.json file to write
    #[arg(long, value_name = "MACHINE")]
    out: PathBuf,
    /// Replace the machine that is there
    #[arg(long)]
    force: bool,
}

fn meanings() -> impl TypedValueParser<Value = LabelMeaning> {
    let named = |word: String| if word == "events" { LabelMeaning::Events } else { LabelMeaning::Names };
    PossibleValuesParser::new(["events", "names"]).map(named)
}

pub fn execute(options: &ImportArgs) -> Result<(), Failure> {
    let mut guard = OutputGuard::default();
    guard.protect(&options.file);
    let out = guard.claim_machine(&options.out, |_| options.force)?;
    let asked = ImportOptions { encoding: options.encoding, labels: options.labels };
    let imported = import(&options.file, asked).map_err(|error| {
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
