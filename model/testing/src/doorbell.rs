//! A small project with one of everything that the debugger explains.

use mien_base::time::Tick;
use serde_json::json;

use crate::files::Files;

/// The tick in which the bell first rings. It rings every ten seconds.
pub const BELL: Tick = 30;

/// At each bell "A" is cheered and takes up `answer`, in which they greet, leave, or could boast if they were rich.
pub fn doorbell() -> Files {
    let greet =
        json!({"from": "door", "to": "met", "do": "wave", "base": 0.25, "weights": {"extraversion": 2, "joy": 1}});
    let leave = json!({"from": "door", "to": "gone", "do": "stand", "weights": {"introversion": 1}});
    let boast = json!({"from": "door", "to": "met", "base": 5, "when": "time > 0 and coins > 10"});
    let animations = json!({"wave": {"extraversion": 90}, "nod": {"extraversion": 10}});
    Files::stage()
        .set("mien/facts/coins", json!({"default": 3, "scope": "character"}))
        .set(
            "door.machine",
            json!({"start": "door", "states": {"door": {}, "met": {"end": true}, "gone": {"end": true}}}),
        )
        .set("door.machine/transitions", json!({"greet": greet, "leave": leave, "boast": boast}))
        .set("wave.behaviour", json!({"steps": [{"type": "play", "seconds": 1}], "animations": animations}))
        .set("answer.goal", json!({"machine": "door", "priority": 2, "repeat": "always"}))
        .set("shop.goal", json!({}))
        .set("happy.profile", json!({"kind": "role", "values": {"openness": 90}}))
        .set("stage.scenario/events/bell", json!({"event": "bell", "after": 1, "every": 10}))
        .set("all.rules/feeling/cheer", json!({"on": "bell", "then": [{"type": "push", "feeling": "joy", "by": 2}]}))
        .set("all.rules/goal/answer", json!({"on": "bell", "then": [{"type": "activate", "goal": "answer"}]}))
        .set(
            "all.rules/goal/spend",
            json!({"on": "bell", "when": "coins >= 5", "then": [{"type": "activate", "goal": "shop"}]}),
        )
        .set("all.rules/action/browse", json!({"goal": "shop", "do": "stand"}))
        .place("A", [20.0, 15.0], json!({"traits": {"extraversion": 70}}))
}
