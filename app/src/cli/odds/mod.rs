//! `mien odds`, and `mien apart`.

mod answer;
pub mod apart;
mod assumed;
mod observed;

use std::path::PathBuf;

use answer::OddsReport;
pub use assumed::{TriggerReport, held_still};
use mien_analysis::forecasts::{Counts, Dependencies, ForecastBasis, ForecastQuery, SampleSize};
use mien_base::progress::Progress;
use mien_json::diagnostic::{quoted, suggest};
use mien_program::compile::ExprContext;
use mien_program::defs::machine::Machine;

use super::cast::CastFlags;
use super::failure::Failure;
use super::given::{FlagValues, NameValue};
use super::loaded::LoadedProject;
use super::{output, report};

/// For a machine that has to be sampled, where `--runs` does not say. Long runs are fewer.
const DEFAULT_RUNS: u64 = 100_000;

#[derive(clap::Args)]
pub struct OddsArgs {
    /// A NAME.machine.json file
    machine: PathBuf,
    /// Give a trait a value from 0 to 100, such as extraversion=80. With --cast, it holds for everyone
    #[arg(long = "trait", value_name = "TRAIT=VALUE")]
    traits: Vec<NameValue>,
    /// Give a fact, mood or attitude a number, true or false, or an event or a timer a chance
    #[arg(long = "set", value_name = "NAME=VALUE")]
    settings: Vec<NameValue>,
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
    /// Solve as if facts held still, even where the machine changes what it reads
    #[arg(long)]
    hold_still: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn execute(options: &OddsArgs) -> Result<(), Failure> {
    let loaded = LoadedProject::at(&options.machine)?;
    let machine = loaded.sound_machine(&options.machine)?;
    let program = &*loaded.program;
    let given = FlagValues::resolve(&loaded, &options.traits, &options.settings, ExprContext::Step)?;
    let destinations = options.reach.iter().map(|name| marked(&program.machines[machine], name));
    let destinations = &destinations.collect::<Result<Vec<_>, _>>()?;
    let people = &match options.cast.read()? {
        Some(cast) => cast.people.into_iter().map(|(_, traits)| given.personality(program, traits)).collect(),
        None => vec![given.personality(program, Vec::new())],
    };
    let values = &[program.assumptions_of(machine), given.values].concat();
    let query = ForecastQuery { program, machine, people, values, destinations, within: options.within };
    let size = options.runs.filter(|&runs| runs > 0).map_or(SampleSize::UpTo(DEFAULT_RUNS), SampleSize::Exactly);
    let forecast = with_bar("Working out the odds", |progress| match options.hold_still {
        true => query.solve(progress),
        false => query.forecast(size, options.seed, progress),
    })?;
    let sample = |runs| with_bar("Sampling", |bar| query.sample(SampleSize::Exactly(runs), options.seed, bar));
    let counts = match &forecast.basis {
        ForecastBasis::Sampled(counts) => Some((**counts).clone()),
        _ => options.runs.map(sample).transpose()?,
    };
    explain(&query.dependencies(), &forecast.basis, counts.as_ref());
    output::result(
        &OddsReport::new(&query, &options.reach, &forecast, counts.as_ref()),
        options.json,
        OddsReport::readable,
    )
}

/// Says why the odds are not exact.
fn explain(dependencies: &Dependencies<'_>, basis: &ForecastBasis, counts: Option<&Counts>) {
    let changed = dependencies.quoted_changes();
    if let ForecastBasis::Sampled(counts) = basis {
        let runs = counts.runs;
        report::note(&format!(
            "The machine changes {changed}, which it also reads. So its odds are sampled, from {runs} runs."
        ));
    } else if dependencies.is_self_changing() {
        report::warning(&format!("The machine changes {changed}. These odds hold only if it did not."));
    }
    if *basis == ForecastBasis::Estimated {
        report::warning(
            "The machine is too tangled, or its weights lie too far apart, to solve to a proven accuracy. So these odds are estimates.",
        );
    }
    if let Some(count) = counts.map(|counts| counts.cut_off).filter(|&count| count > 0) {
        report::warning(&format!("{count} of the runs were cut off for their length. They might have ended anywhere."));
    }
    note_premises(dependencies);
}

fn note_premises(dependencies: &Dependencies<'_>) {
    dependencies.held.iter().for_each(|held| report::note(&held.sentence()));
    dependencies.triggers.sentences().iter().for_each(|sentence| report::note(sentence));
}

/// The command line never cancels, so `work` returns `None` only for a machine with no start.
fn with_bar<T>(doing: &'static str, work: impl FnOnce(Progress<'_>) -> Option<T>) -> Result<T, Failure> {
    output::with_progress(doing, work).ok_or_else(|| Failure::input("The machine has no start. Give it one."))
}

fn marked(machine: &Machine, name: &str) -> Result<Vec<bool>, Failure> {
    Some(machine.marked(name)).filter(|marks| marks.contains(&true)).ok_or_else(|| {
        let tags = machine.states.values().flat_map(|state| &state.tags).map(|tag| &**tag);
        let remedy = suggest(name, machine.states.names().chain(tags), "give --reach one that the machine has.");
        Failure::WrongCall(format!("No state has the name or tag {}. {remedy}", quoted(name)))
    })
}
