//! Computes how many runs of a machine are needed to tell two characters apart, for an observer who knows both and sees
//! every transition.
//!
//! Nothing is sampled. All runs are followed at once, a transition at a time, with their chances for both characters.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use mien_base::ids::{MachineId, TransitionId};
use mien_base::progress::Progress;
use mien_program::defs::AssumedScope;
use smallvec::smallvec;

use super::dependencies::Dependencies;
use super::evidence::Evidence;
use super::run_state::{RunKey, RunState};
use super::state_space::{CallStack, take, wait_at};
use crate::stay::Stay;

/// How often the observer must name the right character.
pub const SURE: f64 = 0.95;
pub const MAX_RUNS: u64 = 1 << 20;
/// A run is followed for at most this many transitions, or fewer if `MAX_WORK` runs out.
const LONGEST_WATCH: u64 = 1_000;
const MAX_WORK: usize = 30_000_000;
/// The cost of looking up a run group, in units of one observation processed.
const WORK_PER_PLACE: usize = 40;
/// Unfinished runs are dropped once their total chance is below this.
const NEGLIGIBLE: f64 = 1e-12;

#[derive(Clone, Debug, PartialEq)]
pub struct Distinction {
    /// The fewest runs after which the observer is right with the chance [`SURE`]. `None` if that is over
    /// [`MAX_RUNS`].
    pub runs: Option<u64>,
    /// How often the observer is right after one run.
    pub accuracy_of_one: f64,
    /// The transitions that distinguish the characters, strongest first. Empty if the two behave alike.
    pub giveaways: Vec<DistinguishingTransition>,
    /// The number of transitions after which runs were cut off. `None` if all of them finished.
    pub watched: Option<u64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DistinguishingTransition {
    /// The machine that was asked about, or one that it runs.
    pub machine: MachineId,
    pub transition: TransitionId,
    /// This transition's share of the squared Hellinger distance between the two characters' runs.
    pub share: f64,
    /// The transition's chance for each character. It is a mean if the chance changes within a run.
    pub chances: [f64; 2],
}

/// Runs that have the same future: they share a stack, and the changes that each character would have made.
type RunGroups<'a> = IndexMap<(CallStack, [RunKey; 2]), ([RunState<'a>; 2], Evidence)>;

#[derive(Default)]
struct TransitionEvidence {
    distance: f64,
    weight: f64,
    weighted_chances: [f64; 2],
}

#[derive(Default)]
struct Observer {
    /// The evidence from finished runs.
    seen: Evidence,
    tellings: BTreeMap<(MachineId, TransitionId), TransitionEvidence>,
    work: usize,
}

/// Returns `None` if the machine has no start state, or if `progress` cancels. Both characters must use the same
/// program.
pub fn tell_apart(machine: MachineId, two: [AssumedScope<'_>; 2], progress: Progress<'_>) -> Option<Distinction> {
    let program = two[0].program;
    let start: CallStack = smallvec![(machine, program.machines[machine].start?)];
    let dependencies = Dependencies::given(program, machine, two[0].values);
    let unchanged = two.each_ref().map(|scope| RunState::new(scope, &dependencies));
    let mut places = RunGroups::from([((start, Default::default()), (unchanged, Evidence::blank()))]);
    let mut observer = Observer::default();
    let is_over =
        |places: &RunGroups<'_>| places.values().flat_map(|(_, runs)| runs.totals()).sum::<f64>() < NEGLIGIBLE;
    let mut steps = 0;
    while !is_over(&places) && steps < LONGEST_WATCH && observer.work < MAX_WORK {
        progress(observer.work as f32 / MAX_WORK as f32).then_some(())?;
        places = observer.step(places);
        steps += 1;
    }
    places.values().for_each(|(_, runs)| observer.seen.add(runs, [1.0; 2]));
    observer.seen.merge();
    let giveaways = observer.giveaways();
    Some(Distinction {
        runs: if giveaways.is_empty() { None } else { runs_needed(&observer.seen) },
        accuracy_of_one: observer.seen.accuracy(),
        giveaways,
        watched: (!is_over(&places)).then_some(steps),
    })
}

impl Observer {
    fn step<'a>(&mut self, places: RunGroups<'a>) -> RunGroups<'a> {
        let (mut next, mut stays) = (RunGroups::default(), [Stay::default(), Stay::default()]);
        for ((stack, _), (mut facts, runs)) in places {
            facts.iter_mut().for_each(|run| wait_at(&stack, run));
            let program = facts[0].program();
            let Some(&(id, state)) = stack.last() else { continue };
            let (machine, overlap) = (&program.machines[id], runs.overlap());
            stays.iter_mut().zip(&facts).for_each(|(stay, run)| stay.weigh(machine, state, run));
            let goes_on = [0, 1].map(|who| stays[who].can_end() && !facts[who].is_dropped());
            self.seen.add(&runs, goes_on.map(|goes_on| f64::from(!goes_on)));

            for (first, second) in stays[0].ways().iter().zip(stays[1].ways()) {
                let (exit, ways) = (first.transition, [first, second]);
                let chances = [0, 1].map(|who| ways[who].chance().filter(|_| goes_on[who]).unwrap_or_default());
                if chances == [0.0; 2] {
                    continue;
                }
                self.tellings.entry((id, exit)).or_default().add(overlap, chances);
                self.work += WORK_PER_PLACE + runs.sights();

                let (transition, mut stack) = (&machine.transitions[exit], stack.clone());
                take(program, &mut stack, exit);
                let has_ended = stack.last().is_none_or(|&(id, state)| program.machines[id].states[state].is_end);
                // A transition that only one character can take identifies them, so the run need not be followed
                // further.
                if has_ended || chances.contains(&0.0) {
                    self.seen.add(&runs, chances);
                    continue;
                }
                // The observer also sees how each action ends.
                for (first, second) in facts[0].endings(transition).into_iter().zip(facts[1].endings(transition)) {
                    let (chances, facts) = (chances.map(|chance| chance * first.chance), [first.run, second.run]);
                    let place = next.entry((stack.clone(), facts.each_ref().map(RunState::key)));
                    place.or_insert_with(|| (facts, Evidence::default())).1.add(&runs, chances);
                }
            }
        }
        next.values_mut().for_each(|(_, runs)| runs.merge());
        self.seen.merge();
        next
    }

    fn giveaways(&self) -> Vec<DistinguishingTransition> {
        // Equal chances can differ by rounding.
        let telling = self.tellings.iter().filter(|(_, telling)| telling.distance > 1e-24 * telling.weight);
        let total: f64 = telling.clone().map(|(_, telling)| telling.distance).sum();
        let mut giveaways: Vec<_> = telling
            .map(|(&(machine, transition), telling)| DistinguishingTransition {
                machine,
                transition,
                share: telling.distance / total,
                chances: telling.weighted_chances.map(|sum| sum / telling.weight),
            })
            .collect();
        giveaways.sort_by(|a, b| b.share.total_cmp(&a.share));
        giveaways
    }
}

impl TransitionEvidence {
    fn add(&mut self, overlap: f64, chances: [f64; 2]) {
        let gap = chances[0].sqrt() - chances[1].sqrt();
        self.distance += overlap * gap * gap;
        self.weight += overlap;
        self.weighted_chances.iter_mut().zip(chances).for_each(|(sum, chance)| *sum += overlap * chance);
    }
}

/// Doubles the number of runs until it is enough, and then finds the largest number that is not, one bit at a time.
fn runs_needed(one_run: &Evidence) -> Option<u64> {
    let is_enough = |evidence: &Evidence| evidence.accuracy() >= SURE - 1e-12;
    let (mut too_few, mut doubled) = (Vec::new(), one_run.clone());
    while !is_enough(&doubled) {
        if 1 << too_few.len() >= MAX_RUNS {
            return None;
        }
        let next = doubled.then(&doubled);
        too_few.push(std::mem::replace(&mut doubled, next));
    }
    let (mut runs, mut seen) = (0, Evidence::blank());
    for (digit, more) in too_few.iter().enumerate().rev() {
        let longer = seen.then(more);
        if !is_enough(&longer) {
            (runs, seen) = (runs + (1 << digit), longer);
        }
    }
    Some(runs + 1)
}
