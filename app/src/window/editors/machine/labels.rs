//! What a transition waits for and what it does, in a few words.

use mien_json::JsonNode;
use mien_widgets::canvas::EdgeTrigger;

use crate::window::editors::forms::{source, steps_in_brief};

/// `entry` is the transition as the file has it.
pub(super) fn trigger(entry: &JsonNode) -> Option<EdgeTrigger> {
    let event = entry.get("on").map(|event| (format!("on {}", source(event)), false));
    let timer = || entry.get("after").map(|delay| (format!("after {} s", bracketed(source(delay))), true));
    event.or_else(timer).map(|(text, is_timer)| EdgeTrigger { text, is_timer })
}

pub(super) fn action(entry: &JsonNode) -> String {
    let values: Vec<_> =
        entry.get("with").map_or(&[][..], JsonNode::members).iter().map(|given| source(&given.value)).collect();
    let done = entry.get("do").map(|done| match done.text() {
        Some(behaviour) if values.is_empty() => behaviour.to_owned(),
        Some(behaviour) => format!("{behaviour} ({})", values.join(", ")),
        None => steps_in_brief(done.items()),
    });
    let run = entry.get("run").map(|machine| format!("run {}", source(machine)));
    done.into_iter().filter(|done| !done.is_empty()).chain(run).collect::<Vec<_>>().join(", ")
}

fn bracketed(expression: String) -> String {
    if expression.contains(' ') { format!("({expression})") } else { expression }
}
