//! Scene targets on random scenes whose true figures are known: how often the intervals hold them, and how often the
//! tuner meets targets that can be met. Then how long the tavern takes to tune. Name a project's folder to time only that:
//! it needs a machine `evening` with a state `brawling`, and a fact `brawls`.

use std::time::Instant;

use mien_analysis::scenes::CheckOptions;
use mien_analysis::suite::{Suite, SuiteTuner};
use mien_json::{Edit, Pointer};
use mien_program::compile::compile;
use mien_program::defs::Program;
use mien_program::files::format::Kind;
use mien_program::files::project::{Location, ProjectFiles};
use mien_testing::{ObstacleCourse, load_shipped};
use serde_json::json;

const CHECKED: u64 = 600;
const TUNED: u64 = 200;

fn main() {
    match std::env::args().skip(1).find(|argument| !argument.starts_with('-')) {
        Some(folder) => brawls(&Location::of(folder.as_ref()).expect("a project").load_related()),
        None => {
            coverage();
            tuning();
            brawls(&load_shipped("tavern"));
        }
    }
}

/// Starts from a weight of 1 for picking a fight.
fn brawls(project: &ProjectFiles) {
    let program = compile(project).program;
    let (machine, file) =
        program.machines.get("evening").zip(project.find(Kind::Machine, "evening")).expect("the machine");
    let mut fights = machine.transitions.iter().filter(|(.., it)| &**machine.states.name(it.to) == "brawling");
    let weight = Pointer::to(["transitions", fights.next().expect("a fight").1, "weights", "antagonism"]);
    let program = &compile(&project.edited([(file.path(), Edit::Set(weight, json!(1)))])).program;
    for chance in [0.1, 0.005] {
        let text =
            json!({"format": 1, "targets": [{"seconds": 300, "happens": "brawls > 0", "chance": chance}]}).to_string();
        let (mut suite, started) = (Suite::default(), Instant::now());
        let targets = ProjectFiles::from_texts([("t.targets.json", &*text)]);
        targets.documents().for_each(|file| assert_eq!(suite.add(program, file, None), []));
        let tuner = SuiteTuner { program, suite: &suite, only: None, may_add: false, options: CheckOptions::default() };
        let tuning = tuner.tune(&|_| true).expect("a tuning");
        let (found, seconds) = (tuning.after[0].observed_text(), started.elapsed().as_secs_f64());
        println!("A brawl with a chance of {chance}: {found} in {seconds:.1} s, with {} changed", tuning.changes.len());
        assert!(tuning.meets_all());
    }
}

fn suite_of(program: &Program) -> Suite {
    let mut suite = Suite::default();
    program.source.of_kind(Kind::Targets).for_each(|file| assert_eq!(suite.add(program, file, None), []));
    suite
}

fn coverage() {
    let names = ["a chance above 5%", "a chance below 5%", "a count"];
    let (mut rows, started) = ([[0; 4]; 3], Instant::now());
    for seed in 0..CHECKED {
        let course = ObstacleCourse::random(seed);
        let ([happens, _, rests], [chance, _, count]) = (course.targets(), course.figures());
        let program = course.files(seed << 16).set("t.targets", json!({"targets": [happens, rests]})).program();
        let reports = suite_of(&program).check(&program, CheckOptions::default(), &|_| true).expect("reports");
        for (report, (row, truth)) in reports.iter().zip([(usize::from(chance < 0.05), chance), (2, count)]) {
            let [low, high] = report.interval.expect("an interval");
            let counts =
                [1, usize::from((low..=high).contains(&truth)), usize::from(report.passed), report.runs().unwrap_or(0)];
            rows[row].iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
        }
    }
    println!("Checked {CHECKED} scenes that meet their targets, in {:.0} s", started.elapsed().as_secs_f64());
    for (name, [all, covered, passed, runs]) in names.into_iter().zip(rows) {
        let share = |count: usize| 100.0 * count as f64 / all as f64;
        let (covered, passed, runs) = (share(covered), share(passed), runs / all);
        println!(
            "{name}: {all} targets, {covered:.1}% of 95% intervals hold the truth, {passed:.1}% pass, {runs} runs each"
        );
    }
}

/// Every other scene has a count to meet too. A target is truly met if the closed form for the tuned weights meets it.
fn tuning() {
    let (mut said, mut truly, started) = (0, 0, Instant::now());
    for seed in 0..TUNED {
        let answer = ObstacleCourse::random(seed + CHECKED);
        let chosen: &[usize] = if seed % 2 == 0 { &[0] } else { &[0, 2] };
        let targets: Vec<_> = chosen.iter().map(|&index| answer.targets()[index].clone()).collect();
        let program = answer.detuned(seed).files(seed << 16).set("t.targets", json!({"targets": targets})).program();
        let (suite, options) = (&suite_of(&program), CheckOptions::default());
        let tuning = SuiteTuner { program: &program, suite, only: None, may_add: false, options }
            .tune(&|_| true)
            .expect("a tuning");
        let figures =
            answer.read(tuning.program.source.find(Kind::Machine, "course").expect("the machine").text()).figures();
        let is_true = chosen
            .iter()
            .zip(&tuning.after)
            .all(|(&index, report)| (figures[index] - report.wanted).abs() <= report.within);
        (said, truly) = (said + u64::from(tuning.meets_all()), truly + u64::from(is_true));
        if !is_true || !tuning.meets_all() {
            println!("Scene {seed}: wanted {:.4?}, and got {figures:.4?}", answer.figures());
        }
    }
    println!(
        "Tuned {TUNED} scenes in {:.0} s: {said} reported as met, and {truly} truly met",
        started.elapsed().as_secs_f64()
    );
    assert!(truly * 100 >= TUNED * 95, "fewer than 95% were met");
}
