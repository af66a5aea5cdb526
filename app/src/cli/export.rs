//! `mien export`.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use mien_interop::diagrams::{ExportFormat, export};
use mien_program::compile::ExprContext;
use mien_program::defs::AssumedScope;

use super::failure::Failure;
use super::given::{FlagValues, NameValue};
use super::loaded::LoadedProject;
use super::{output, report};

#[derive(clap::Args)]
pub struct ExportArgs {
    /// A NAME.machine.json file
    machine: PathBuf,
    /// The format to print
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = formats())]
    to: ExportFormat,
    /// Give a trait a value from 0 to 100, such as extraversion=80
    #[arg(long = "trait", value_name = "TRAIT=VALUE")]
    traits: Vec<NameValue>,
    /// Give a fact, mood or attitude a number, true or false, or an event or a timer a chance
    #[arg(long = "set", value_name = "NAME=VALUE")]
    settings: Vec<NameValue>,
}

fn formats() -> impl TypedValueParser<Value = ExportFormat> {
    let named = |word: String| {
        ExportFormat::ALL.into_iter().find(|format| format.word().eq_ignore_ascii_case(&word)).ok_or("no such format")
    };
    PossibleValuesParser::new(ExportFormat::ALL.map(ExportFormat::word)).try_map(named)
}

pub fn execute(options: &ExportArgs) -> Result<(), Failure> {
    let loaded = LoadedProject::at(&options.machine)?;
    let (machine, program) = (loaded.sound_machine(&options.machine)?, &*loaded.program);
    let given = FlagValues::resolve(&loaded, &options.traits, &options.settings, ExprContext::Step)?;
    let personality = &given.personality(program, Vec::new());
    let values = &[program.assumptions_of(machine), given.values].concat();
    let exported = export(machine, &AssumedScope { program, personality, values }, options.to);
    let exported = exported.map_err(|refusal| Failure::Input(refusal.0))?;
    exported.remarks.iter().for_each(|remark| report::note(remark));
    output::text(&exported.text)
}
