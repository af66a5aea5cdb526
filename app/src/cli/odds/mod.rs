//! `mien odds`.

mod answer;

mod question;

use std::path::PathBuf;

use mien_model::unstable::compile::Context;
use mien_model::unstable::diagnostic::{quoted, suggest};
use mien_model::unstable::format::Kind;
use mien_model::unstable::ids::MachineId;
use mien_model::unstable::machine::Machine;

use super::cast::CastFlags;
use super::failure::Failure;
use super::given::{Assignment, Given};
use super::loaded::Loaded;
use super::{output, report};
use answer::Answer;
use question::Question;

#[derive(clap::Args)]
pub struct Options {
    /// A NAME.machine.json file
    machine: PathBuf,
    /// Give a trait a value from 0 to 100, such as extraversion=80. With --cast, it holds for everyone
    #[arg(long = "trait", value_name = "TRAIT=VALUE")]
    traits: Vec<Assignment>,
    /// Give a fact, mood or attitude a number, true or false
    #[arg(long = "set", value_name = "NAME=VALUE")]
    settings: Vec<Assignment>,
    #[command(flatten)]
    cast: CastFlags,
    /// Also give the chance of ever getting to this state, or to one with this tag
    #[arg(long, value_name = "STATE_OR_TAG")]
    reach: Vec<String>,
    /// Count only what is reached within this many transitions
    #[arg(long, value_name = "N", requires = "reach")]
    within: Option<u64>,
    /// Also run the machine this many times, and count the endings
    #[arg(long, value_name = "N")]
    runs: Option<u64>,
    /// The seed of those runs
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn execute(options: &Options) -> Result<(), Failure> {
    let loaded = Loaded::at(&options.machine)?;
    let machine = sound_machine(&loaded, options)?;
    let program = &*loaded.program;
    let given = Given::resolve(&loaded, &options.traits, &options.settings, Context::Goal)?;
    let marks = |name| Ok((String::as_str(name), marked(&program.machines[machine], name)?));
    let destinations = options.reach.iter().map(marks).collect::<Result<_, Failure>>()?;
    let own_traits = match options.cast.read()? {
        Some(cast) => cast.people.into_iter().map(|(_, traits)| traits).collect(),
        None => vec![Vec::new()],
    };
    let question = Question {
        program,
        machine,
        people: own_traits.into_iter().map(|traits| given.personality(program, traits)).collect(),
        values: [program.assumptions_of(machine), given.values].concat(),
        destinations,
        within: options.within,
    };
    let mut answer = question.answer().ok_or_else(|| Failure::input("The machine has no start. Give it one."))?;
    answer.observed = options.runs.map(|runs| question.sample(runs, options.seed));
    if !answer.exact {
        report::warning("The machine is too tangled to solve in full, so these odds are estimates.");
    }
    output::result(&answer, options.json, Answer::readable)
}

/// The machine that was asked for, unless an error in it, in one that it runs or in `mien.json` would skew its odds.
fn sound_machine(loaded: &Loaded, options: &Options) -> Result<MachineId, Failure> {
    let Loaded { program, project, location, .. } = loaded;
    let id = loaded.asset_named(Kind::Machine).and_then(|name| program.machines.id(name)).ok_or_else(|| {
        Failure::Input(format!("{} is not a machine. Name a NAME.machine.json file.", options.machine.display()))
    })?;
    let machines = program.machines_within(id).into_iter();
    let documents = machines.filter_map(|id| project.find(Kind::Machine, program.machines.name(id)));
    let files: Vec<_> = documents.chain(project.manifest()).map(|document| document.path()).collect();
    loaded.require_sound(|path| files.contains(&path) || location.file.as_deref() == Some(path))?;
    Ok(id)
}

fn marked(machine: &Machine, name: &str) -> Result<Vec<bool>, Failure> {
    Some(machine.marked(name)).filter(|marks| marks.contains(&true)).ok_or_else(|| {
        let tags = machine.states.values().flat_map(|state| &state.tags).map(|tag| &**tag);
        let way_out = suggest(name, machine.states.names().chain(tags), "give --reach one that the machine has.");
        Failure::WrongCall(format!("No state has the name or tag {}. {way_out}", quoted(name)))
    })
}
