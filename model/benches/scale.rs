//! How time and memory grow with ten times the input. Each case runs in a process of its own, so that its peak is its own.
//!
//!     cargo bench --workspace --bench scale -- [PART OF A CASE'S NAME]...

#[path = "../analysis/tests/analysis/tune/puzzles.rs"]
mod puzzles;
mod support;
#[path = "scale_cases/walking.rs"]
mod walking;

use std::error::Error;
use std::path::Path;
use std::process::Command;

use mien_analysis::odds::Odds;
use mien_analysis::tune::Tuner;
use mien_base::ids::MachineId;
use mien_interop::diagrams::import_bytes;
use mien_interop::table;
use mien_program::compile::compile;
use mien_program::defs::AssumedScope;
use mien_program::files::project::{Location, ProjectFiles};
use mien_replay::recording::{Recorder, Recording};
use mien_sim::scene::Setup;
use mien_sim::simulation::Simulation;
use puzzles::{MACHINE, Puzzle};
use support::{Cost, peak_memory_kb};

type Fallible<T> = Result<T, Box<dyn Error>>;
type Case = fn(usize) -> Fallible<()>;

const CASES: [(&str, usize, Case); 13] = [
    ("states, checked and solved", 20_000, machine),
    ("states in a cube, checked and solved", 8_000, cube),
    ("states in each of five tangles, tuned exactly", 200, tune),
    ("nodes of a controller, checked", 8_000, controller),
    ("files, checked", 2_000, files),
    ("rows of a table, read", 100_000, rows),
    ("states of a diagram, imported", 5_000, diagram),
    ("characters, run for a second", 5_000, crowd),
    ("ticks of the square, recorded and read", 3_000, recording),
    ("rules without `on`, run by 30 characters", 200, rules),
    ("standing goals, held by 30 characters", 100, standing_goals),
    ("walls of a town, crossed by 50 characters", 1_000, walking::town),
    ("characters on a stretched square, run for three seconds", 9_999, walking::stretched_square),
];
const ROUNDS: usize = 3;

fn main() -> Fallible<()> {
    if let [_, flag, case, size] = &std::env::args().collect::<Vec<_>>()[..]
        && flag == "--case"
    {
        let (mut cost, before_kb) = (Cost::default(), peak_memory_kb().unwrap_or_default());
        cost.measure(|| CASES[case.parse::<usize>()?].2(size.parse()?))?;
        println!("{} {}", cost.wall_s, peak_memory_kb().unwrap_or_default() - before_kb);
        return Ok(());
    }
    let cases: Vec<_> = CASES.into_iter().enumerate().collect();
    for &(index, (what, size, _)) in support::selected(&cases, |(_, (what, ..))| what)? {
        let ([small_s, small_kb], [large_s, large_kb]) = (least(index, size)?, least(index, 10 * size)?);
        println!(
            "{} {what}: {large_s:.2} s and {:.0} MB, which is {:.1} times the time and {:.1} times the memory of {size}",
            10 * size,
            large_kb / 1024.0,
            large_s / small_s,
            large_kb / small_kb
        );
    }
    Ok(())
}

/// Seconds and kilobytes, each the least of a few runs.
fn least(case: usize, size: usize) -> Fallible<[f64; 2]> {
    let mut least = [f64::MAX; 2];
    for _ in 0..ROUNDS {
        let output =
            Command::new(std::env::current_exe()?).args(["--case", &case.to_string(), &size.to_string()]).output()?;
        let printed = String::from_utf8(output.stdout)?;
        let (seconds, kilobytes) = printed.trim().split_once(' ').ok_or(String::from_utf8(output.stderr)?)?;
        least = [least[0].min(seconds.parse()?), least[1].min(kilobytes.parse()?)];
    }
    Ok(least)
}

fn listed(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

fn sound(files: &[(String, String)]) -> Fallible<std::sync::Arc<mien_program::defs::Program>> {
    let compiled = compile(&ProjectFiles::from_texts(files.iter().map(|(path, text)| (&**path, &**text))));
    compiled.errors().next().map_or(Ok(compiled.program.clone()), |error| Err(error.to_string().into()))
}

fn machine(size: usize) -> Fallible<()> {
    let states = listed(size, |at| format!(r#""{at}": {{}},"#));
    let transitions = listed(size, |at| {
        let [on, back] = [at + 1, at.saturating_sub(3)];
        format!(
            r#""on {at}": {{"from": "{at}", "to": "{on}", "base": 9}}, "back {at}": {{"from": "{at}", "to": "{back}", "weights": {{"openness": 1}}}},"#
        )
    });
    solve(size, &states, &transitions)
}

/// A walk on a lattice, from one corner to the opposite one. It mixes slowly, and elimination fills it with edges.
fn cube(size: usize) -> Fallible<()> {
    let side = (size as f64).cbrt().round() as usize;
    let last = side.pow(3) - 1;
    let transitions = listed(last, |at| {
        let along = |stride: usize| {
            let place = at / stride % side;
            [(place > 0).then(|| at - stride), (place + 1 < side).then_some(at + stride)]
        };
        let neighbours = [1, side, side * side].into_iter().flat_map(along).flatten();
        neighbours.map(|to| format!(r#""{at} {to}": {{"from": "{at}", "to": "{to}", "base": 1}},"#)).collect()
    });
    solve(last, &listed(last, |at| format!(r#""{at}": {{}},"#)), &transitions)
}

/// The machine starts at state 0, and has one more state, `end`, to end in.
fn solve(end: usize, states: &str, transitions: &str) -> Fallible<()> {
    let text = format!(
        r#"{{"format": 1, "start": "0", "states": {{{states} "{end}": {{"end": true}}}}, "transitions": {{{transitions}}}}}"#
    );
    let program = &*sound(&[("m.machine.json".into(), text)])?;
    let scope = AssumedScope { program, personality: &program.vocabulary.default_personality(), values: &[] };
    Ok(Odds::of(MachineId(0), &scope).filter(|odds| odds.is_exact).map(drop).ok_or("no exact odds")?)
}

fn tune(size: usize) -> Fallible<()> {
    for puzzle in (0..5).map(|seed| Puzzle::random(seed, size, 5)) {
        let tuner = Tuner { program: &puzzle.program, machine: MACHINE, targets: &puzzle.targets, may_add: false };
        tuner.tune(&|_| true).filter(|tuning| tuning.meets_all() && tuning.is_exact()).ok_or("a target is missed")?;
    }
    Ok(())
}

fn controller(size: usize) -> Fallible<()> {
    let nodes = listed(size, |at| {
        format!(r#""n{}": {{"type": "sum", "terms": [{{"of": "n{at}"}}, {{"of": "n{}"}}]}},"#, at + 1, at / 2)
    });
    let text = format!(
        r#"{{"format": 1, "nodes": {{{nodes} "n0": {{"type": "parameter", "default": 0}}}}, "outputs": {{"gaze": "n{size}"}}}}"#
    );
    sound(&[("c.controller.json".into(), text)]).map(drop)
}

fn files(size: usize) -> Fallible<()> {
    let pair = |at| {
        let character = format!(r#"{{"format": 1, "idle": {{"it": {{"do": "b{at}"}}}}}}"#);
        let behaviour = r#"{"format": 1, "steps": [{"type": "wait", "seconds": 1}]}"#.to_owned();
        [(format!("c{at}.character.json"), character), (format!("b{at}.behaviour.json"), behaviour)]
    };
    sound(&(0..size / 2).flat_map(pair).collect::<Vec<_>>()).map(drop)
}

fn rows(size: usize) -> Fallible<()> {
    let text = "name,O,C,E,A,N\n".to_owned() + &listed(size, |row| format!("p{row},1,2,3,4,{}\n", 1 + row % 5));
    Ok(table::read(text.as_bytes(), &table::TableOptions::default()).map(drop)?)
}

fn diagram(size: usize) -> Fallible<()> {
    let text = "stateDiagram-v2\n".to_owned() + &listed(size, |at| format!("s{} --> s{}\n", at / 2, at + 1));
    Ok(import_bytes(Path::new("plan.mmd"), text.as_bytes(), None).map(drop)?)
}

fn square(crowd: Option<usize>) -> Fallible<Simulation> {
    let project = Location::of(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../projects/square"))?.load();
    Ok(Simulation::new(compile(&project).program, Setup { crowd, ..Setup::default() }))
}

fn crowd(size: usize) -> Fallible<()> {
    let mut simulation = square(Some(size))?;
    (0..30).for_each(|_| _ = simulation.step());
    Ok(())
}

fn recording(size: usize) -> Fallible<()> {
    let mut simulation = square(None)?;
    let mut recorder = Recorder::new(Vec::new(), &simulation)?;
    for _ in 0..size {
        simulation.step();
        recorder.tick(&simulation)?;
    }
    Ok(Recording::from_bytes(recorder.finish(&simulation, None, None)?).map(drop)?)
}

/// Runs 30 wanderers for ten seconds. `fields` are added to their character file.
fn wanderers(fields: &str, mut files: Vec<(String, String)>) -> Fallible<()> {
    let character = format!(r#"{{"format": 1, "idle": {{"it": {{"do": "stroll"}}}}, {fields}}}"#);
    let behaviour = r#"{"format": 1, "steps": [{"type": "wander"}, {"type": "wait", "seconds": 0.5}]}"#;
    let scenario = r#"{"format": 1, "size": [40, 30], "crowds": {"p": {"count": 30, "types": {"c": 1}}}}"#;
    files.push(("c.character.json".into(), character));
    files.push(("stroll.behaviour.json".into(), behaviour.into()));
    files.push(("s.scenario.json".into(), scenario.into()));
    let mut simulation = Simulation::new(sound(&files)?, Setup { scenario: Some("s".into()), ..Setup::default() });
    (0..300).for_each(|_| _ = simulation.step());
    Ok(())
}

/// Each rule reads the mood that all of them push, and nearly all fire in every tick.
fn rules(size: usize) -> Fallible<()> {
    let rules = listed(size, |at| {
        format!(r#""r{at}": {{"when": "joy < {at}", "then": [{{"type": "push", "feeling": "joy", "by": 0.001}}]}},"#)
    });
    let file = format!(r#"{{"format": 1, "feeling": {{{rules}}}}}"#);
    wanderers(r#""rules": ["r"]"#, vec![("r.rules.json".into(), file)])
}

fn standing_goals(size: usize) -> Fallible<()> {
    let machine = r#"{"format": 1, "start": "a", "states": {"a": {}, "b": {"end": true}},
        "transitions": {"go": {"from": "a", "to": "b", "do": "stroll"}}}"#;
    let goals = (0..size).map(|at| (format!("g{at}.goal.json"), r#"{"format": 1, "machine": "m"}"#.to_owned()));
    let fields = format!(r#""standing_goals": [{}]"#, listed(size, |at| format!(r#""g{at}","#)));
    wanderers(&fields, goals.chain([("m.machine.json".into(), machine.into())]).collect())
}
