//! Whatever the files and inputs, a run goes on, and everyone stays on the ground.

use mien_analysis::expect::OutcomeForecaster;
use mien_base::ids::Id;
use mien_base::random::Rng;
use mien_debug::runner::{Command, Runner, StepUnit};
use mien_sim::protocol::{Instruction, Stimulus};
use mien_sim::scene::Setup;
use mien_sim::simulation::Input;
use mien_testing::{Files, reload_of};
use serde_json::{Value, json};

const NUMBERS: [f64; 9] = [0.0, 0.001, 1.0, -3.0, 17.0, 99.0, 1e30, -1.7e308, 1.7e308];

#[track_caller]
fn play_soundly(runner: &mut Runner, ticks: usize, context: &str) {
    (0..ticks).for_each(|_| runner.handle(Command::Step(StepUnit::Tick)));
    let view = runner.view();
    for (person, figure) in view.scene.people.slots().zip(&view.figures) {
        let is_on_ground = figure.position_m.min_element() >= 0.0 && figure.position_m.cmple(view.scene.size_m).all();
        assert!(is_on_ground && figure.facing.is_normalized(), "{context}: {figure:?}");
        let mind_view = runner.simulation().mind_view(person);
        let feelings =
            mind_view.moods.iter().map(|mood| mood.0).chain(mind_view.attitudes.iter().map(|held| held.value));
        assert!(feelings.into_iter().all(|value| value.abs() <= 10.0), "{context}: {mind_view:?}");
        let mut chances = mind_view.goals.iter().filter_map(|goal| goal.chance);
        assert!(chances.all(|chance| (0.0..=1.0).contains(&chance)), "{context}: {mind_view:?}");
        let is_outside = runner.simulation().world().bodies()[person.index()].presence < 1.0;
        assert!(
            ticks == 0 || person == view.scene.user || is_outside || mind_view.doing.is_some(),
            "{context}: {mind_view:?}"
        );
    }
}

fn pick<T: Clone>(rng: &mut Rng, options: &[T]) -> T {
    options[rng.below(options.len())].clone()
}

fn random_stimulus(rng: &mut Rng, runner: &Runner) -> Stimulus {
    let scene = runner.simulation().scene();
    let character = pick(rng, &scene.people.names().chain(["nobody"]).collect::<Vec<_>>()).into();
    let facts: Vec<_> = scene.program.vocabulary.facts.names().chain(["nothing"]).collect();
    let value = pick(rng, &[&NUMBERS[..], &[f64::NAN, f64::INFINITY]].concat());
    match rng.below(5) {
        0 => Stimulus::MoveUser { to: [value, rng.between(-5.0, 45.0)] },
        1 => Stimulus::Touch { character },
        2 => Stimulus::Answer { character, choice: rng.below(4) },
        3 => Stimulus::SetTrait { character, name: pick(rng, &["openness", "stability", "joy"]).into(), value },
        _ => {
            let character = pick(rng, &[Some(character), None]);
            Stimulus::SetFact { character, name: pick(rng, &facts).into(), value }
        }
    }
}

#[test]
fn random_inputs_and_reloads_break_nothing() {
    let projects = ["square", "battle", "campus"].map(Files::shipped);
    for seed in 0..18 {
        let rng = &mut Rng::new(seed, &["mishaps"]);
        let whole = &projects[seed as usize % 3];
        let mut runner = Runner::new(whole.program(), Setup { seed: Some(seed), ..Setup::default() });
        play_soundly(&mut runner, 450, "at the start");
        for round in 0..20 {
            // Each version lacks other things than the last, so things come as well as go.
            let base = if rng.below(12) == 0 { &projects[rng.below(3)] } else { whole };
            let paths = base.paths();
            let files = (0..rng.below(40)).fold(base.clone(), |files, _| files.remove(&pick(rng, &paths)));
            runner.handle(Command::Input(reload_of(runner.simulation(), files.compiled().program)));
            for _ in 0..4 {
                let stimulus = random_stimulus(rng, &runner);
                if let Stimulus::Touch { character } = &stimulus {
                    runner.handle(Command::Focus(Some(character.clone())));
                }
                runner.handle(Command::Input(Input::Stimulus(stimulus)));
                play_soundly(&mut runner, pick(rng, &[0, 0, 1, 30]), &format!("seed {seed}, round {round}"));
            }
        }
    }
}

#[test]
fn odd_scenarios_run() {
    for (key, value) in [
        ("walls/all", json!({"at": [24, 16], "size": [100, 100]})),
        ("walls/on the user", json!({"at": [17, 21], "size": [9, 9]})),
        ("walls/far away", json!({"at": [1e300, -1e300], "turn": 1e300})),
        ("ground/swamp", json!({"at": [24, 16], "size": [30, 30], "cost": 1e300})),
        ("objects/west bench/places", json!([[1e308, 1e308], [-1e308, 0]])),
        ("crowds/citizen/count", json!(0)),
        ("crowds/citizen/size", json!([0, 0])),
        ("crowds/citizen/types/citizen", json!(0)),
        ("crowds/citizen/traits/openness", json!({"mean": 1e308, "deviation": 1e308})),
        ("characters/Anna/at", json!([-1e308, 1e308])),
        ("size", json!([0, 0])),
        ("size", json!([1e300, 2])),
        ("events/town hall bell", json!({"event": "bell", "every": 0, "strength": 1e308})),
    ] {
        let files = Files::shipped("square").set(&format!("square.scenario/{key}"), value);
        let mut runner = Runner::new(files.compiled().program, Setup::default());
        runner.handle(Command::Input(Input::Stimulus(Stimulus::Touch { character: "Anna".into() })));
        play_soundly(&mut runner, 450, key);
    }
}

/// Puts `number` in the place of a quarter of the numbers and formulas.
fn scramble(value: &mut Value, number: f64, rng: &mut Rng) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| scramble(item, number, rng)),
        Value::Object(members) => members.values_mut().for_each(|member| scramble(member, number, rng)),
        Value::Number(_) if rng.below(4) == 0 => *value = json!(number),
        Value::String(text) if text.contains(" / ") && rng.below(4) == 0 => *value = json!(number),
        _ => {}
    }
}

#[test]
fn extreme_numbers_in_characters_rules_and_behaviours_break_nothing() {
    for (project, number) in ["square", "battle", "campus"].into_iter().flat_map(|name| NUMBERS.map(|n| (name, n))) {
        let (mut files, mut rng) = (Files::shipped(project), Rng::new(number.to_bits(), &[project]));
        for file in files.paths().iter().filter(|path| !path.contains('/') && !path.ends_with(".scenario")) {
            let mut value = files.get(file).clone();
            scramble(&mut value, number, &mut rng);
            files = files.set(file, value);
        }
        let mut runner = Runner::new(files.compiled().program, Setup::default());
        play_soundly(&mut runner, 900, &format!("{project} with {number}"));
    }
}

#[test]
fn extreme_numbers_in_controls_levels_routes_and_doors_break_nothing() {
    for (seed, number) in (0..).zip(NUMBERS) {
        let (rng, whole) = (&mut Rng::new(seed, &["controls"]), Files::shipped("talk"));
        let mut files = whole.clone();
        for key in ["controls", "levels", "outcomes", "route", "doors"] {
            let mut value = files.get("talk.scenario")[key].clone();
            scramble(&mut value, number, rng);
            files = files.set(&format!("talk.scenario/{key}"), value);
        }
        let setup = Setup { level: Some(2), walks_route: true, ..Setup::default() };
        let mut runner = Runner::new(files.compiled().program, setup);
        for round in 0..12 {
            let values = [(pick(rng, &["people", "warmth", "questions"]).into(), pick(rng, &NUMBERS))].into();
            let character = pick(rng, &["Listener 1", "Listener 30", "user", "nobody"]).into();
            let stimulus = match round % 4 {
                0 => Stimulus::SetControls { values },
                1 => Stimulus::Adjust { character, name: pick(rng, &["warm", "openness", "joy"]).into(), by: number },
                2 => Stimulus::Send { character, instruction: pick(rng, &Instruction::ALL) },
                _ => Stimulus::SetCeiling { ceiling: values },
            };
            runner.handle(Command::Input(Input::Stimulus(stimulus)));
            play_soundly(&mut runner, 15, &format!("{number}, round {round}"));
            let view = runner.view();
            let groups = OutcomeForecaster::new(view.setup, view.controls).exact();
            assert!(groups.iter().flat_map(|group| &group.figures).all(|figure| figure.in_ten <= 10), "{groups:?}");
            if round == 8 {
                runner.handle(Command::Input(reload_of(runner.simulation(), whole.program())));
            }
        }
    }
}
