//! The events that an SCXML chart names, and those that a state sends to itself as a timer.

use std::collections::{BTreeMap, BTreeSet};

use roxmltree::Node;

use super::duration;

/// `<send event="tired" delay="3s"/>` in a state's `<onentry>`.
#[derive(Clone, Copy)]
pub struct DelayedSend<'d, 'a> {
    pub state: usize,
    pub seconds: f64,
    pub element: Node<'d, 'a>,
}

#[derive(Default)]
pub struct ChartEvents<'d, 'a> {
    /// Each that is sent, raised or waited for.
    named: BTreeSet<&'d str>,
    timers: BTreeMap<&'d str, Vec<DelayedSend<'d, 'a>>>,
    /// Those that the chart sends or raises in any other way.
    sent: BTreeSet<&'d str>,
}

impl<'d, 'a> ChartEvents<'d, 'a> {
    /// `states` has each state's element.
    pub fn of(root: Node<'d, 'a>, states: impl Iterator<Item = (Node<'d, 'a>, usize)>) -> Self {
        let states: BTreeMap<_, _> = states.map(|(element, state)| (element.id().get(), state)).collect();
        let mut events = Self::default();
        for (element, event) in root.descendants().filter_map(|it| Some((it, it.attribute("event")?.trim()))) {
            if element.tag_name().name() == "transition" {
                events.named.extend(event.split_whitespace().map(without_wildcard).filter(|event| !event.is_empty()));
                continue;
            }
            events.named.insert(event);
            let on_entry = element.parent().filter(|parent| parent.tag_name().name() == "onentry");
            let state = on_entry.and_then(|it| states.get(&it.parent()?.id().get()));
            match state.zip(delay_s(element)) {
                Some((&state, seconds)) => {
                    events.timers.entry(event).or_default().push(DelayedSend { state, seconds, element });
                }
                None => _ = events.sent.insert(event),
            }
        }
        events
    }

    /// The named events that a transition's descriptor matches: `error` matches `error.send` too, and `*` all.
    pub fn matching(&self, descriptor: &str) -> Vec<&'d str> {
        let stem = without_wildcard(descriptor);
        let prefix = if stem.is_empty() { String::new() } else { format!("{stem}.") };
        let from_prefix = (std::ops::Bound::Included(prefix.as_str()), std::ops::Bound::Unbounded);
        let longer = self.named.range::<str, _>(from_prefix).take_while(|event| event.starts_with(&prefix));
        self.named.get(stem).into_iter().chain(longer).copied().filter(|event| !event.is_empty()).collect()
    }

    pub fn timers(&self, event: &str) -> &[DelayedSend<'d, 'a>] {
        self.timers.get(event).map_or(&[], Vec::as_slice)
    }

    pub fn is_sent_otherwise(&self, event: &str) -> bool {
        self.sent.contains(event)
    }
}

pub fn without_wildcard(descriptor: &str) -> &str {
    descriptor.trim_end_matches('*').trim_end_matches('.')
}

/// The fixed delay of a `<send>` to the chart itself.
fn delay_s(element: Node<'_, '_>) -> Option<f64> {
    let is_to_itself = element.tag_name().name() == "send"
        && !element.has_attribute("targetexpr")
        && element.attribute("target").is_none_or(|target| ["", "#_internal"].contains(&target));
    let literal = || element.attribute("delayexpr")?.trim().strip_prefix(['\'', '"'])?.strip_suffix(['\'', '"']);
    duration::seconds(element.attribute("delay").or_else(literal).filter(|_| is_to_itself)?)
}
