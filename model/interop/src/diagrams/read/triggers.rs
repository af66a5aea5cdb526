//! Which SCXML transitions are always taken before another. Each is given by its name, `events [condition]`.

use std::collections::{BTreeMap, BTreeSet};

/// Stands for a transition with no event, which is taken before any event is looked at.
const NO_EVENT: &str = "";

/// The events of some transitions, by their condition.
#[derive(Default)]
pub struct TriggerSet(BTreeMap<String, BTreeSet<String>>);

impl TriggerSet {
    pub fn add(&mut self, name: &str) {
        let (events, condition) = parts(name);
        self.0.entry(condition.to_owned()).or_default().extend(events.into_iter().map(str::to_owned));
    }

    /// Whether one of them is enabled whenever this transition is.
    pub fn covers(&self, name: &str) -> bool {
        self.has(NO_EVENT, parts(name).1) || self.answers(name)
    }

    /// Whether one of them waits for each of this transition's events, and is enabled whenever it is.
    pub fn answers(&self, name: &str) -> bool {
        let (events, condition) = parts(name);
        let has = |event: &str| self.has(event, condition);
        // `error` matches `error.send` too.
        let is_matched = |event: &str| has(event) || event.match_indices('.').take(64).any(|(at, _)| has(&event[..at]));
        events.iter().all(|&event| event != NO_EVENT && (has("*") || is_matched(event)))
    }

    fn has(&self, event: &str, condition: &str) -> bool {
        ["", condition].iter().any(|it| self.0.get(*it).is_some_and(|events| events.contains(event)))
    }

    /// Whether one of them is taken at once, so that this transition's event is never waited for.
    pub fn preempts(&self, name: &str) -> bool {
        parts(name).0 != [NO_EVENT] && self.0.get("").is_some_and(|events| events.contains(NO_EVENT))
    }
}

fn parts(name: &str) -> (Vec<&str>, &str) {
    let (events, condition) = name.split_once('[').filter(|_| name.ends_with(']')).unwrap_or((name, ""));
    let events = events.split_whitespace().map(|event| match event.trim_end_matches(".*").trim_end_matches('.') {
        "" => "*",
        event => event,
    });
    let events: Vec<&str> = events.collect();
    (if events.is_empty() { vec![NO_EVENT] } else { events }, if condition == "true]" { "" } else { condition })
}
