use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexMap;
use mien_base::ids::Name;
use mien_base::time::Tick;
use mien_sim::simulation::Simulation;
use mien_sim::trace::TraceRecord;

use super::{Mark, TickLog};

/// One person's timeline: a mark for each thing that they did.
pub type Lane = TickLog<Mark>;

/// Everyone's lane, by name.
#[derive(Clone, Debug, Default)]
pub struct Lanes {
    by_person: IndexMap<Name, Arc<Lane>>,
    marks: usize,
    /// Marks before this tick were dropped to stay within the memory budget.
    known_from: Tick,
}

/// The point at which two runs diverge.
#[derive(Clone, Debug)]
pub struct Difference {
    pub tick: Tick,
    pub character: Name,
    /// What the character did in each run. `None` if they did nothing more in that tick.
    pub marks: [Option<Mark>; 2],
}

impl Lanes {
    pub fn add(&mut self, person: &Name, tick: Tick, mark: Mark) {
        Arc::make_mut(self.by_person.entry(person.clone()).or_default()).add(tick, mark);
        self.marks += 1;
    }

    /// Adds the marks of the tick that a simulation has just run.
    pub fn follow(&mut self, simulation: &Simulation) {
        let scene = simulation.scene();
        for record in simulation.records() {
            if let TraceRecord::Of(person, entry) = record
                && let Some(mark) = Mark::of(entry, scene)
            {
                self.add(scene.people.name(*person), simulation.report().tick, mark);
            }
        }
    }

    pub fn of(&self, person: &str) -> Arc<Lane> {
        self.by_person.get(person).cloned().unwrap_or_default()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Name, &Lane)> {
        self.by_person.iter().map(|(name, lane)| (name, &**lane))
    }

    /// Copies a lane to a person's new name. The old name keeps it too, for the ticks before the rename.
    pub fn rename(&mut self, old: &str, new: &Name) {
        self.by_person.insert(new.clone(), self.of(old));
        self.count();
    }

    pub fn cut_off_at(&mut self, tick: Tick) {
        self.by_person.values_mut().for_each(|lane| Arc::make_mut(lane).retain_from(tick, |_, _| false));
        self.known_from = self.known_from.min(tick);
        self.count();
    }

    pub fn forget_before(&mut self, tick: Tick) {
        self.by_person.values_mut().for_each(|lane| Arc::make_mut(lane).forget_before(tick));
        self.known_from = self.known_from.max(tick);
        self.count();
    }

    fn count(&mut self) {
        self.marks = self.by_person.values().map(|lane| lane.len()).sum();
    }

    pub fn known_from(&self) -> Tick {
        self.known_from
    }

    pub fn bytes(&self) -> usize {
        self.marks * size_of::<(Tick, Mark)>()
    }

    /// The first difference within `ticks`. Within one tick, a choice comes before its effects on others.
    pub fn first_difference(&self, other: &Self, ticks: Range<Tick>) -> Option<Difference> {
        let ticks = ticks.start.max(self.known_from).max(other.known_from)..ticks.end;
        let only_theirs = other.by_person.keys().filter(|name| !self.by_person.contains_key(*name));
        let difference = |character: &Name| {
            let lanes = [self, other].map(|lanes| lanes.of(character));
            let [mut ours, mut theirs] = lanes.each_ref().map(|lane| lane.within(ticks.clone()));
            let mut pairs = std::iter::repeat_with(|| [ours.next(), theirs.next()]);
            let pair = pairs.find(|pair| !matches!(pair, [Some(a), Some(b)] if a.0 == b.0 && a.1.is_like(b.1)))?;
            let tick = pair.iter().flatten().map(|(tick, _)| *tick).min()?;
            let marks = pair.map(|found| found.filter(|(at, _)| *at == tick).map(|(_, mark)| mark.clone()));
            Some(Difference { tick, character: character.clone(), marks })
        };
        let is_choice = |difference: &Difference| difference.marks.iter().flatten().any(|mark| mark.kind.is_choice());
        let differences = self.by_person.keys().chain(only_theirs).filter_map(difference);
        differences.min_by_key(|found| (found.tick, !is_choice(found), found.character.clone()))
    }
}

impl Difference {
    /// What the character did in each run.
    pub fn verb_phrases(&self) -> [String; 2] {
        self.marks.each_ref().map(|mark| mark.as_ref().map_or("did no such thing".to_owned(), Mark::verb_phrase))
    }
}
