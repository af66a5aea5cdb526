use mien_testing::{Files, ObstacleCourse, assert_near};
use serde_json::json;

use super::{check, course, falls};

#[test]
fn intervals_hold_the_true_figures_of_random_scenes() {
    let (mut held, mut passed) = (0, 0);
    for seed in 0..15 {
        let course = ObstacleCourse::random(seed);
        let ([happens, _, rests], [chance, _, count]) = (course.targets(), course.figures());
        for (report, truth) in check(course.files(seed << 16), json!([happens, rests])).iter().zip([chance, count]) {
            let [low, high] = report.interval.unwrap();
            held += usize::from((low..=high).contains(&truth));
            passed += usize::from(report.passed);
        }
    }
    assert!(held >= 26 && passed == 30, "{held} held, and {passed} passed");
}

#[test]
fn one_run_in_a_hundred_thousand_is_measured_in_a_few_hundred() {
    let (course, report) = (course(5e-6), &check(course(5e-6).files(1), json!([falls(1e-5)]))[0]);
    assert_near(report.observed.unwrap(), course.figures()[0], 1.5e-6);
    assert!(report.passed && report.runs() < Some(600), "{:?}", report.runs());
}

#[test]
fn every_way_to_a_rare_result_is_counted() {
    for seed in 0..8 {
        let course = ObstacleCourse { people: 2, stages: [0.004, 0.0005, 0.002].map(|fall| [1.0, 0.5, fall]).into() };
        let report = &check(course.files(seed << 16), json!([course.targets()[0]]))[0];
        assert!(report.passed, "{}", report.observed_text());
    }
}

#[test]
fn a_miss_comes_with_a_run_that_shows_it() {
    let reports =
        check(course(0.5).files(1), json!([falls(0.1), falls(0.95), {"seconds": 3, "never": "at(course, down)"}]));
    let example = |index: usize| reports[index].scene.as_ref().unwrap().1.example.clone().unwrap();
    assert!(reports.iter().all(|report| !report.passed));
    assert_eq!([0, 1, 2].map(|index| example(index).run.value), [Some(1.0), Some(0.0), Some(1.0)]);
    assert!(!example(0).is_tilted && example(0).run.first.unwrap().1.is_some());
}

#[test]
fn never_takes_enough_seeds_to_rule_out_its_chance() {
    let never = |within: f64| json!({"seconds": 1, "never": "at(course, down)", "within": within});
    let reports = check(course(0.0).files(1), json!([never(0.1), never(0.01)]));
    assert!(reports.iter().all(|report| report.passed && report.interval.unwrap()[1] <= report.within));
    assert!(reports[0].runs() < Some(60) && reports[1].runs() > Some(380));
}

#[test]
fn a_verdict_does_not_depend_on_the_other_targets_or_on_the_threads() {
    let figures =
        |targets| check(course(0.05).files(1), targets).pop().map(|report| (report.observed, report.interval));
    let alone = figures(json!([falls(0.1)]));
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    assert_eq!(
        one_thread.install(|| figures(json!([{"seconds": 5, "count": "rests", "about": 1}, falls(0.1)]))),
        alone
    );
}

#[test]
fn each_measure_has_its_meaning() {
    let steps = json!([
        {"type": "add", "fact": "bells", "value": 2}, {"type": "set", "fact": "working", "value": true}, {"type": "wait", "seconds": 1},
        {"type": "set", "fact": "working", "value": false}, {"type": "wait", "seconds": 3},
    ]);
    let files = Files::stage()
        .set("mien/facts", json!({"bells": {}, "working": {"scope": "character"}}))
        .place("A", [3.0, 3.0], json!({"idle": {"stand": {"do": steps}}}))
        .place("B", [6.0, 3.0], json!({}));
    let targets =
        [("count", "working"), ("count", "bells"), ("lasts", "working"), ("mean", "working"), ("lasts", "bells < 0")];
    let mut targets =
        targets.map(|(measure, text)| json!({"seconds": 12, measure: text, "about": 1, "within": 9})).to_vec();
    targets.push(json!({"seconds": 12, "mean": "working", "character": "A", "about": 1, "within": 9}));
    let reports = check(files, json!(targets));
    // A fact of the world counts once, and not once for each person.
    for (index, expected) in [(0, 3.0), (1, 6.0), (2, 1.0), (3, 0.125), (5, 0.25)] {
        assert_near(reports[index].observed.unwrap(), expected, 0.04 * expected);
    }
    assert!(!reports[4].passed && reports[4].remark.as_ref().unwrap().contains("nothing to measure"));
}

#[test]
fn an_end_that_is_reached_by_leaving_counts() {
    let leave = json!({"go": {"from": "a", "to": "gone", "do": [{"type": "leave"}]}});
    let files =
        Files::stage().place("A", [1.0, 9.0], json!({})).pursuing(json!({"a": {}, "gone": {"end": true}}), leave);
    let reports = check(files, json!([{"seconds": 45, "count": "at(m, gone)", "about": 1}]));
    assert_eq!(reports[0].observed, Some(1.0));
}
