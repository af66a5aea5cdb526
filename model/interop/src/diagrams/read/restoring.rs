//! What one of Mien's exports carries out of sight. A label that was edited since counts for more.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use mien_base::limits;
use serde_json::json;

use super::graph::{NodeRole, SourceEdge, SourceGraph, SourceNode, SourceTrigger};
use super::scan::single_spaced;
use super::{duration, number, reactions};
use crate::diagrams::exact::ExportMetadata;

impl SourceNode {
    pub fn restore(&mut self, exact: ExportMetadata) {
        (self.name, self.tags, self.is_end) = (exact.name, exact.tags, exact.end);
    }
}

impl SourceEdge<'_> {
    pub fn restore(&mut self, exact: &ExportMetadata) {
        (self.unseen_number, self.is_restored, self.copies) = (exact.chance, true, exact.anywhere);
        let name =
            self.name.trim_end().strip_suffix(" (0%)").and_then(|name| name.strip_suffix(ExportMetadata::BLOCKED));
        if let Some(name) = name.filter(|_| exact.blocked) {
            (self.name, self.base, self.is_blocked) = (name.to_owned(), Some(0.0), true);
        }
        let waits = exact.on.is_some() || exact.after.is_some();
        if (waits || exact.weighted) && !self.is_blocked {
            self.take_weight(exact);
        }
        let label = single_spaced(&self.name);
        let begins_with = |start: &str| {
            let rest = label.strip_prefix(&single_spaced(start));
            rest.is_some_and(|rest| rest.is_empty() || [" [", " /"].iter().any(|mark| rest.starts_with(mark)))
        };
        let head = reactions::split(&label).0;
        self.exact_name = exact.name.clone().filter(|name| waits || label.starts_with(&single_spaced(name)));
        self.trigger = match (&exact.on, &exact.after) {
            (Some(event), _) if begins_with(event) => Some(SourceTrigger::Event(event.clone())),
            (_, Some(delay)) if begins_with(&format!("after ({delay}) s")) => Some(SourceTrigger::Timer(json!(delay))),
            _ if !waits || head.is_empty() => None,
            _ => match duration::after_timer_word(head).and_then(duration::seconds) {
                Some(seconds) => Some(SourceTrigger::after(seconds)),
                None => Some(SourceTrigger::Event(head.to_owned())),
            },
        };
    }

    /// From a label that ends in `(30%)` or `(weight 3)`.
    fn take_weight(&mut self, exact: &ExportMetadata) {
        let Some((name, written)) = self.name.trim_end().strip_suffix(')').and_then(|it| it.rsplit_once(" (")) else {
            return;
        };
        let written = written.strip_prefix("weight ").or(Some(written).filter(|it| it.ends_with('%')));
        if let Some(weight) = written.and_then(number::parse).filter(|weight| (0.0..=limits::WEIGHT).contains(weight)) {
            let unrounded = exact.chance.filter(|chance| (weight - chance).abs() <= chance * 1e-3);
            (self.name, self.base) = (name.to_owned(), unrounded.or(Some(weight)));
        }
    }
}

impl SourceGraph<'_> {
    /// An export draws a transition from anywhere as several arrows. They become one again if all are there, and alike.
    pub fn join_anywhere(&mut self) {
        let key =
            |edge: &SourceEdge<'_>| (edge.exact_name.clone(), edge.name.clone(), edge.to, edge.base.map(f64::to_bits));
        let mut counts = BTreeMap::<_, usize>::new();
        self.edges.iter().filter(|edge| edge.copies > 0).for_each(|edge| *counts.entry(key(edge)).or_default() += 1);
        if counts.is_empty() {
            return;
        }
        let mut joined = BTreeSet::new();
        for mut edge in mem::take(&mut self.edges) {
            if edge.copies > 0 && counts.get(&key(&edge)) == Some(&edge.copies) {
                if !joined.insert(key(&edge)) {
                    continue;
                }
                edge.from = self.marker(NodeRole::Anywhere, None);
            }
            self.edges.push(edge);
        }
    }
}
