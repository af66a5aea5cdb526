//! Machines that change what they read.

use mien_analysis::forecasts::{Counts, Dependencies, Sampler};
use mien_program::defs::AssumedScope;

use super::support::drawn;

/// Half the time the price drops, and at 0 it sells: one run in eight.
const HAGGLE: &str = r#"a>a "do": "lower", "when": "price > 0"
                        a>z "when": "price > 0"
                        a>y "when": "price == 0""#;

fn read_back(machines: &[&str]) -> Vec<String> {
    let (program, id) = drawn(machines);
    Dependencies::of(&program, id).changes
}

fn sampled(machines: &[&str], runs: u64, seed: u64) -> Counts {
    let (program, id) = drawn(machines);
    let scope = AssumedScope { program: &program, personality: &program.vocabulary.default_personality(), values: &[] };
    Sampler::new(&program.machines[id], &Dependencies::of(&program, id)).sample(&scope, runs, seed)
}

#[test]
fn a_change_is_feedback_only_where_it_can_be_read_afterwards() {
    assert_eq!(read_back(&[HAGGLE]), ["price"]);
    assert_eq!(read_back(&["a>b \"do\": \"lower\"\nb>c\nc>y \"weights\": {\"price\": 1}"]), ["price"]);
    assert_eq!(read_back(&["a>b \"do\": \"tally\"\nb>y \"when\": \"target.count > 0\""]), ["count"]);
    assert_eq!(read_back(&["a>b \"do\": \"ask\"\nb>y \"when\": \"price > 0\""]), ["price"], "no answer makes it 0");
    for harmless in [
        "a>b \"when\": \"price > 0\"\nb>y \"do\": \"lower\"",
        "a>b \"do\": \"tally\"\nb>y \"when\": \"price > 0\"",
        "a>b \"do\": \"keep\"\nb>y \"when\": \"user.own > 0\"",
    ] {
        assert!(read_back(&[harmless]).is_empty(), "{harmless}");
    }
}

#[test]
fn feedback_is_followed_into_and_out_of_inner_machines() {
    let (reader, writer) = (r#"a>y "when": "price > 0""#, r#"a>y "do": "lower""#);
    assert_eq!(read_back(&[r#"a>y "run": "m1""#, HAGGLE]), ["price"]);
    assert_eq!(read_back(&[r#"a>y "do": "lower", "run": "m1""#, reader]), ["price"]);
    assert_eq!(read_back(&["a>b \"run\": \"m1\"\nb>y \"run\": \"m2\"", writer, reader]), ["price"]);
    assert!(read_back(&["a>b \"run\": \"m2\"\nb>y \"run\": \"m1\"", writer, reader]).is_empty());
}

#[test]
fn sampling_applies_the_changes_afresh_in_each_run() {
    let counts = sampled(&[HAGGLE], 8_000, 1);
    let [low, high] = counts.share(counts.ends[4]).interval();
    assert!(low < 0.125 && 0.125 < high && high - low < 0.02, "{counts:?}");
    let (_, [low, high]) = counts.mean(counts.uses[0]);
    assert!(low < 0.875 && 0.875 < high && high - low < 0.06, "{counts:?}");
    assert_eq!(counts, sampled(&[HAGGLE], 8_000, 1));
    assert_ne!(counts, sampled(&[HAGGLE], 8_000, 2));
}

#[test]
fn a_loop_that_counts_its_way_out_is_no_trap() {
    let counts = sampled(&["a>a \"do\": \"tally\", \"when\": \"count < 500\"\na>y \"when\": \"count == 500\""], 3, 1);
    assert_eq!((counts.ends[4], counts.steps.total), (3, 3 * 501));
}

#[test]
fn only_a_run_that_has_no_way_out_is_said_never_to_stop() {
    let endless = |machine: &str| {
        let counts = sampled(&[machine], 5, 1);
        (counts.forever, counts.cut_off)
    };
    assert_eq!(endless("a>a \"do\": \"tally\"\na>y \"when\": \"count < 0\""), (0, 5));
    assert_eq!(endless("a>a \"base\": 1e100\na>y \"base\": 1e-250"), (0, 5));
    assert_eq!(endless("a>a \"do\": \"lower\"\na>y \"when\": \"price > 5\""), (5, 0));
}
