//! Builds each kind of lane's spans from a person's marks.

use std::borrow::Cow;
use std::ops::Range;

use mien_base::random::hash;
use mien_base::time::Tick;
use mien_program::defs::Program;
use mien_program::defs::profile::StackChange;
use mien_replay::history::{Lane, Mark, MarkKind};
use mien_widgets::Theme;
use mien_widgets::charts::timeline::LaneSpan;

use crate::window::shared::display;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LaneKind {
    Behaviours,
    Goals,
    Events,
    Profiles,
}

/// Finds marks by any name in them.
#[derive(Clone, Copy)]
pub struct MarkFilter<'a>(pub &'a str);

pub struct SpanBuilder<'a> {
    pub theme: &'a Theme,
    pub program: &'a Program,
    pub search: MarkFilter<'a>,
}

impl LaneKind {
    pub const ALL: [Self; 4] = [Self::Behaviours, Self::Goals, Self::Events, Self::Profiles];

    pub fn title(self) -> &'static str {
        ["Behaviours", "Goals", "Events", "Profiles"][self as usize]
    }
}

impl MarkFilter<'_> {
    /// The query must already be in lower case.
    pub fn has(self, text: &str) -> bool {
        !self.0.is_empty() && text.to_lowercase().contains(self.0)
    }

    pub fn finds(self, mark: &Mark) -> bool {
        [Some(&mark.name), mark.target.as_ref()].into_iter().flatten().any(|name| self.has(name))
    }
}

impl SpanBuilder<'_> {
    /// `end` is the last simulated tick of the lane's branch.
    pub fn spans<'l>(&self, kind: LaneKind, lane: &'l Lane, shown: Range<Tick>, end: Tick) -> Vec<LaneSpan<'l>> {
        match kind {
            LaneKind::Behaviours => acts(lane, shown, end).map(|(ticks, mark)| self.behaviour(ticks, mark)).collect(),
            LaneKind::Goals => self.goals(lane, shown, end),
            LaneKind::Events => lane.within(shown).filter_map(|(tick, mark)| self.event(tick, mark)).collect(),
            LaneKind::Profiles => self.profiles(lane, end),
        }
    }

    fn color_of(&self, name: &str) -> egui::Color32 {
        self.theme.category(hash(&[name]) as usize % 8)
    }

    fn behaviour<'l>(&self, ticks: Range<Tick>, mark: &'l Mark) -> LaneSpan<'l> {
        let own = self.program.behaviours.get(&mark.name).and_then(|behaviour| behaviour.colour);
        let color = own.map(display::color).or(mark.source.as_ref().map(|goal| self.color_of(goal)));
        LaneSpan {
            start_tick: ticks.start,
            end_tick: ticks.end,
            label: (&*mark.name).into(),
            color,
            is_found: self.search.finds(mark),
        }
    }

    /// Behaviours that follow each other for one goal are one span.
    fn goals<'l>(&self, lane: &'l Lane, shown: Range<Tick>, end: Tick) -> Vec<LaneSpan<'l>> {
        let mut spans: Vec<LaneSpan<'l>> = Vec::new();
        for (ticks, mark) in acts(lane, shown, end) {
            let Some(goal) = &mark.source else { continue };
            let label = mark.target.as_ref().map_or(Cow::from(&**goal), |target| format!("{goal} → {target}").into());
            match spans.last_mut() {
                Some(later) if later.start_tick == ticks.end && later.label == label => later.start_tick = ticks.start,
                _ => spans.push(LaneSpan {
                    start_tick: ticks.start,
                    end_tick: ticks.end,
                    color: Some(self.color_of(goal)),
                    is_found: self.search.has(&label),
                    label,
                }),
            }
        }
        spans
    }

    fn event<'l>(&self, tick: Tick, mark: &Mark) -> Option<LaneSpan<'l>> {
        let color = match mark.kind {
            MarkKind::Noticed => self.theme.positive,
            MarkKind::Rule(_) => self.theme.negative,
            MarkKind::GoalFailed => self.theme.error,
            MarkKind::GoalActivated | MarkKind::GoalAchieved | MarkKind::GoalDropped | MarkKind::GoalRestarted => {
                self.theme.muted
            }
            _ => return None,
        };
        Some(LaneSpan {
            start_tick: tick,
            end_tick: tick,
            label: mark.verb_phrase().into(),
            color: Some(color),
            is_found: self.search.finds(mark),
        })
    }

    /// A span for each set of profiles that were loaded together.
    fn profiles<'l>(&self, lane: &'l Lane, end: Tick) -> Vec<LaneSpan<'l>> {
        let (mut spans, mut loaded) = (Vec::<LaneSpan<'l>>::new(), Vec::<&Mark>::new());
        for (tick, mark) in lane
            .iter()
            .filter(|(_, mark)| matches!(mark.kind, MarkKind::Profile(StackChange::Load | StackChange::Unload)))
        {
            loaded.retain(|other| (&other.name, &other.target) != (&mark.name, &mark.target));
            loaded.extend((mark.kind == MarkKind::Profile(StackChange::Load)).then_some(mark));
            spans.pop_if(|last| last.start_tick == tick);
            if let Some(last) = spans.last_mut().filter(|last| last.end_tick == end) {
                last.end_tick = tick;
            }
            let label = loaded.iter().rev().map(|mark| &*mark.name).collect::<Vec<_>>().join(" over ");
            let color = loaded.last().map(|top| self.color_of(&top.name));
            spans.extend(color.map(|_| LaneSpan {
                start_tick: tick,
                end_tick: end,
                color,
                is_found: self.search.has(&label),
                label: label.into(),
            }));
        }
        spans
    }
}

/// The behaviours that overlap `shown`, latest first. Each lasts until the next begins.
fn acts(lane: &Lane, shown: Range<Tick>, end: Tick) -> impl Iterator<Item = (Range<Tick>, &Mark)> {
    let is_act = |(_, mark): &(Tick, &Mark)| mark.kind == MarkKind::Act;
    let mut next = lane.within(shown.end..Tick::MAX).find(is_act).map_or(end, |(tick, _)| tick);
    let spans = lane
        .within(0..shown.end)
        .rev()
        .filter(is_act)
        .map(move |(tick, mark)| (tick..std::mem::replace(&mut next, tick), mark));
    spans.take_while(move |(ticks, _)| ticks.end >= shown.start).filter(|(ticks, _)| !ticks.is_empty())
}
