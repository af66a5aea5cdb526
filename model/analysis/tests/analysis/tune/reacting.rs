//! Tuning machines with nested states, transitions from anywhere, `times` and triggers.

use mien_analysis::tune::Verdict;
use serde_json::{Value, json};

use super::puzzles::Puzzle;
use super::{tuned, verdicts};

fn puzzle(transitions: Value, assumed: Value, chance: f64) -> Puzzle {
    let states =
        json!({"p": {"start": "a"}, "a": {"in": "p"}, "b": {"in": "p"}, "y": {"end": true}, "z": {"end": true}});
    let machine = json!({"format": 1, "start": "p", "states": states, "transitions": transitions, "assume": assumed});
    let targets = json!({"format": 1, "targets": [{"traits": {}, "reach": "y", "chance": chance}]});
    let manifest =
        json!({"format": 1, "events": {"noise": {}}, "facts": {"tries": {"scope": "goal", "range": [0, 2]}}});
    Puzzle::of(&machine.to_string(), &targets.to_string(), &[("mien.json", &manifest.to_string())])
}

fn locked(from: &str, to: &str) -> Value {
    json!({"from": from, "to": to, "base": 1, "locked": true, "do": [{"type": "add", "fact": "tries", "value": 1}]})
}

#[test]
fn a_transition_that_several_states_offer_has_one_weight_which_times_multiplies() {
    for (key, from) in [("from", json!("p")), ("anywhere", json!(true))] {
        let quit = json!({key: from, "to": "z", "base": 1, "times": "extraversion / 5"});
        let transitions = json!({"on": locked("a", "b"), "win": locked("b", "y"), "quit": quit});
        // It wins with the chance 1 / (1 + 10 w)², which is 1 in 4 where w is 0.1.
        let (tuning, _) = tuned(&puzzle(transitions, json!({}), 0.25), false);
        let [change] = &tuning.changes[..] else { panic!("{tuning:?}") };
        assert!((change.after - 0.1).abs() < 0.002 && tuning.meets_all() && tuning.is_exact(), "{tuning:?}");
    }
}

#[test]
fn weights_on_one_event_share_its_stated_chance() {
    // With a condition on the tries, the machine changes what it reads.
    for when in ["true", "tries < 2"] {
        let heard = |to: &str, is_locked: bool| json!({"from": "p", "to": to, "on": "noise", "base": 1, "locked": is_locked, "when": when});
        let transitions = json!({"on": locked("a", "b"), "end": locked("b", "z"), "flee": heard("y", false), "stay": heard("z", true)});
        // The noise comes in 3 of 4 runs, so 4 of 5 who hear it must flee.
        let (tuning, _) = tuned(&puzzle(transitions.clone(), json!({"noise": 0.5}), 0.6), false);
        let [change] = &tuning.changes[..] else { panic!("{tuning:?}") };
        assert!((change.after - 4.0).abs() < 0.2 && tuning.meets_all() && !tuning.is_exact(), "{tuning:?}");
        assert!(tuning.remarks().iter().any(|remark| remark.contains(r#""noise" 50%"#)), "{tuning:?}");

        let (tuning, _) = tuned(&puzzle(transitions, json!({}), 0.6), false);
        assert_eq!(verdicts(&tuning), [Verdict::OutOfReach(0.0)]);
        assert!(tuning.remarks().iter().any(|remark| remark.contains(r#""flee" and "stay" are left out"#)));
    }
}
