//! `mien apart`.

use std::path::PathBuf;

use mien_analysis::forecasts::{Distinction, ForecastQuery, MAX_RUNS, tell_apart};
use mien_base::limits::written;
use mien_base::words::counted;
use mien_json::diagnostic::{quoted, suggest};
use mien_program::compile::ExprContext;
use mien_program::defs::personality::Personality;
use mien_program::defs::{AssumedScope, Program};
use mien_program::files::format::Kind;
use serde::Serialize;

use super::assumed::AssumedValues;
use super::{note_premises, with_bar};
use crate::cli::columns::{percent, table};
use crate::cli::failure::Failure;
use crate::cli::given::{FlagValues, NameValue};
use crate::cli::loaded::LoadedProject;
use crate::cli::output;

/// The readable result lists this many transitions.
const GIVEAWAYS_SHOWN: usize = 12;

#[derive(clap::Args)]
pub struct ApartArgs {
    /// A NAME.machine.json file
    machine: PathBuf,
    /// A character of the project, or traits such as extraversion=80,openness=30
    first: String,
    /// Another
    second: String,
    /// Give a fact, mood or attitude a number, true or false, or an event or a timer a chance, for both
    #[arg(long = "set", value_name = "NAME=VALUE")]
    settings: Vec<NameValue>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct ApartReport<'a> {
    runs: Option<u64>,
    accuracy_of_one_run: f64,
    transitions_watched: Option<u64>,
    giveaways: Vec<GiveawayReport<'a>>,
    #[serde(flatten)]
    assumptions: AssumedValues,
}

#[derive(Serialize)]
struct GiveawayReport<'a> {
    machine: &'a str,
    transition: &'a str,
    share: f64,
    chances: [f64; 2],
}

pub fn execute(options: &ApartArgs) -> Result<(), Failure> {
    let loaded = LoadedProject::at(&options.machine)?;
    let (machine, program) = (loaded.sound_machine(&options.machine)?, &*loaded.program);
    let given = FlagValues::resolve(&loaded, &[], &options.settings, ExprContext::Step)?;
    let people = [personality(&loaded, &options.first)?, personality(&loaded, &options.second)?];
    let people = &people
        .map(|own| given.personality(program, program.vocabulary.traits.ids().map(|id| (id, own.get(id))).collect()));
    let values = &[program.assumptions_of(machine), given.values].concat();
    let two = people.each_ref().map(|personality| AssumedScope { program, personality, values });
    let distinction = with_bar("Comparing", |progress| tell_apart(machine, two, progress))?;
    let query = ForecastQuery { program, machine, people, values, destinations: &[], within: None };
    note_premises(&query.dependencies());
    let assumptions = AssumedValues::of(&query);
    let verdict = ApartReport::new(program, &distinction, assumptions);
    output::result(&verdict, options.json, |verdict| verdict.readable(options, program.machines.name(machine)))
}

fn personality(loaded: &LoadedProject, who: &str) -> Result<Personality, Failure> {
    let program = &loaded.program;
    if let Some(character) = program.characters.get(who) {
        let files = character
            .lineage
            .iter()
            .filter_map(|&id| loaded.project.find(Kind::Character, program.characters.name(id)));
        loaded.require_sound(|path| files.clone().any(|file| file.path() == path))?;
        return Ok(character.personality.clone());
    }
    let traits = who.split(',').map(str::parse).collect::<Result<Vec<NameValue>, _>>().map_err(|how| {
        Failure::WrongCall(if who.contains('=') {
            format!("{} cannot be read as traits: {how}.", quoted(who))
        } else {
            let remedy = suggest(who, program.characters.names(), "give traits, such as extraversion=80,openness=30.");
            format!("Unknown character {}. {remedy}", quoted(who))
        })
    })?;
    Ok(FlagValues::resolve(loaded, &traits, &[], ExprContext::Step)?.personality(program, Vec::new()))
}

impl<'a> ApartReport<'a> {
    fn new(program: &'a Program, distinction: &Distinction, assumptions: AssumedValues) -> Self {
        let giveaways = distinction.giveaways.iter().map(|giveaway| GiveawayReport {
            machine: program.machines.name(giveaway.machine),
            transition: program.machines[giveaway.machine].transitions.name(giveaway.transition),
            share: giveaway.share,
            chances: giveaway.chances,
        });
        let &Distinction { runs, accuracy_of_one, watched, .. } = distinction;
        Self {
            runs,
            accuracy_of_one_run: accuracy_of_one,
            transitions_watched: watched,
            giveaways: giveaways.collect(),
            assumptions,
        }
    }

    fn readable(&self, options: &ApartArgs, machine: &str) -> Vec<String> {
        let mut lines = vec![match self.runs {
            Some(runs) => {
                format!(
                    "An ideal observer needs {} to be right 95% of the time.",
                    counted(runs as usize, "run", "runs")
                )
            }
            None if self.giveaways.is_empty() => {
                "Nobody can tell them apart: they behave alike in this machine.".to_owned()
            }
            None => format!("An ideal observer needs more than {} runs.", written(MAX_RUNS as usize)),
        }];
        lines.push(format!(
            "After one run, the better guess is right {} of the time.",
            percent(self.accuracy_of_one_run)
        ));
        lines.extend(
            self.transitions_watched.map(|steps| format!("Each run was watched for at most {steps} transitions.")),
        );
        let rows = self.giveaways.iter().take(GIVEAWAYS_SHOWN).map(|clue| {
            let inner = if clue.machine == machine { String::new() } else { format!(" (in {})", clue.machine) };
            [
                format!("{}{inner}", clue.transition),
                percent(clue.chances[0]),
                percent(clue.chances[1]),
                percent(clue.share),
            ]
        });
        lines.extend(table(["Gives them away", &options.first, &options.second, "Share of the evidence"], 1, rows));
        [lines, self.assumptions.readable()].concat()
    }
}
