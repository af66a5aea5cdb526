use std::sync::Arc;

use mien_base::random::Rng;
use mien_base::time::Tick;
use mien_debug::runner::{Command, Findings, Runner, StepUnit};
use mien_program::defs::profile::StackChange;
use mien_program::defs::{Namespace, Renames};
use mien_replay::part::ProjectPart;
use mien_sim::protocol::Stimulus;
use mien_sim::scene::Setup;
use mien_sim::simulation::{Input, Simulation};
use mien_testing::Files;
use serde_json::json;

/// Paused at the start, and explaining "A".
pub fn debugging(files: &Files) -> Runner {
    let mut runner = Runner::new(files.program(), Setup::default());
    runner.handle(Command::Focus(Some("A".into())));
    runner.handle(Command::Explain(true));
    runner
}

/// Plays, as the window does, and pauses.
pub fn play(runner: &mut Runner, ticks: Tick) {
    let end = runner.view().tick + ticks;
    runner.handle(Command::Play(true));
    while runner.next_tick_in_s().is_some() && runner.simulation().tick() < end {
        runner.elapse(0.02);
        runner.run_due_tick();
    }
    runner.handle(Command::Play(false));
}

pub fn step(runner: &mut Runner, stride: StepUnit) {
    runner.handle(Command::Step(stride));
}

pub fn findings(runner: &Runner) -> Arc<Findings> {
    runner.view().findings.expect("findings")
}

pub fn transition(name: &str) -> ProjectPart {
    ProjectPart::Transition { machine: "door".into(), name: name.into() }
}

pub fn set_coins(value: f64) -> Command {
    Command::Input(Input::Stimulus(Stimulus::SetFact { character: Some("A".into()), name: "coins".into(), value }))
}

/// Every value that the run depends on. The program is left to its files, since it may have been compiled again.
pub fn state(simulation: &Simulation) -> String {
    let texts: Vec<_> = simulation.scene().program.source.documents().map(|document| document.text()).collect();
    format!("{texts:?} {}", format!("{simulation:?}").replace(&format!("{:?}", simulation.scene()), ""))
}

/// Something that a user might do to the cafe. `files` follows the edits.
pub fn random_input(rng: &mut Rng, files: &mut Files, simulation: &Simulation) -> Input {
    let people = &simulation.scene().people;
    let character: Arc<str> = people.names().nth(rng.below(people.len())).expect("someone").into();
    Input::Stimulus(match rng.below(8) {
        0 => Stimulus::MoveUser { to: [rng.between(1.0, 9.0), rng.between(1.0, 9.0)] },
        1 => Stimulus::Touch { character },
        2 => Stimulus::Say { text: "Hello :)".into(), to: Some(character) },
        3 => Stimulus::SetTrait { character, name: "extraversion".into(), value: rng.between(0.0, 100.0) },
        4 => Stimulus::Stack { character, profile: "party".into(), toward: None, change: StackChange::Load },
        5 if &*character != "user" && people.get(&character).is_some_and(|person| person.is_placed) => {
            let (placed, new_name) =
                (files.get("cafe.scenario")["characters"][&*character].clone(), format!("{character}+"));
            *files = files
                .clone()
                .remove(&format!("cafe.scenario/characters/{character}"))
                .set(&format!("cafe.scenario/characters/{new_name}"), placed);
            return Input::Reload {
                program: files.compiled().program,
                renames: Renames::of(Namespace::Person("cafe".into()).of(&character), &new_name),
            };
        }
        _ => {
            *files = files.clone().set("mien/settings/turn_length", json!(rng.between(1.0, 5.0)));
            return Input::Reload { program: files.compiled().program, renames: Renames::default() };
        }
    })
}
