//! Finds weights that meet a designer's targets, as near to the designer's own as it can.

mod descent;
mod exact;
mod gauge;
mod knobs;
mod search;
mod verdict;

use gauge::Gauge;
use knobs::Knobs;
use search::Search;
pub use verdict::Verdict;

use crate::analysis::feedback;
use crate::ids::{MachineId, Name};
use crate::json::{self, Edit, Pointer};
use crate::program::{Program, Target};

/// A target is met where its chance is missed by no more than this.
pub const TOLERANCE: f64 = 0.01;

/// Is told, from any thread, what share of the work is done, and says whether to go on.
type Progress<'a> = &'a (dyn Fn(f32) -> bool + Sync);

#[derive(Clone, Copy)]
pub struct Tuner<'a> {
    pub program: &'a Program,
    pub machine: MachineId,
    pub targets: &'a [Target],
    /// Where the numbers that transitions name are not enough, they may get a base, and weights on the targets' traits.
    pub may_add: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tuning {
    pub changes: Vec<WeightChange>,
    /// One for each target.
    pub outcomes: Vec<Outcome>,
    /// The facts that the machine changes and then reads. With any, the chances are counted over sampled runs.
    pub changing_facts: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct WeightChange {
    pub transition: Name,
    /// As the file spells it. Missing for the base.
    pub pole: Option<String>,
    /// Missing for a weight that is added.
    pub before: Option<f64>,
    pub after: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub wanted: f64,
    pub before: f64,
    pub after: f64,
    /// The 95% interval of `after`, where it is sampled.
    pub interval: Option<[f64; 2]>,
    pub verdict: Verdict,
}

impl Tuner<'_> {
    /// Gives nothing once `progress` says to stop. The same input always gives the same weights.
    pub fn tune(&self, progress: Progress<'_>) -> Option<Tuning> {
        let share = if self.may_add { 0.5 } else { 1.0 };
        let plain = self.tune_with(&Knobs::of(self, false), &|done| progress(done * share))?;
        if !self.may_add || plain.meets_all() {
            return Some(plain);
        }
        let wider = self.tune_with(&Knobs::of(self, true), &|done| progress(0.5 + done / 2.0))?;
        Some(if wider.meets_all() || wider.worst_miss() < plain.worst_miss() - TOLERANCE / 2.0 { wider } else { plain })
    }

    fn tune_with(&self, knobs: &Knobs, progress: Progress<'_>) -> Option<Tuning> {
        let changing = feedback(self.program, self.machine);
        let gauge = Gauge::new(self.program, knobs, self.targets.iter().collect(), !changing.is_empty());
        let written = knobs.written();
        let before = gauge.audit(&written, &|| progress(0.0))?;
        let is_met = |index: usize, chance: f64| (chance - self.targets[index].chance).abs() <= TOLERANCE;
        let (values, verdicts) = if before.iter().enumerate().all(|(index, figure)| is_met(index, figure.0)) {
            (written.clone(), Vec::new())
        } else {
            verdict::nearest(&Search::new(gauge.clone()), progress)?
        };
        let after = if values == written { before.clone() } else { gauge.audit(&values, &|| progress(0.95))? };
        let outcome = |(index, (chance, interval)): (usize, _)| Outcome {
            wanted: self.targets[index].chance,
            before: before[index].0,
            after: chance,
            interval,
            verdict: if is_met(index, chance) {
                Verdict::Met
            } else {
                verdicts.get(index).cloned().unwrap_or(Verdict::Missed)
            },
        };
        Some(Tuning {
            changes: knobs.changes(&values),
            outcomes: after.into_iter().enumerate().map(outcome).collect(),
            changing_facts: changing.iter().map(|changed| self.program.vocabulary.spell(changed.var)).collect(),
        })
    }
}

impl Tuning {
    /// How many fresh runs are behind each figure, where they are sampled.
    pub const RUNS: u64 = gauge::AUDIT_RUNS;

    pub fn meets_all(&self) -> bool {
        self.outcomes.iter().all(|outcome| outcome.verdict == Verdict::Met)
    }

    pub fn worst_miss(&self) -> f64 {
        self.outcomes.iter().map(|outcome| (outcome.after - outcome.wanted).abs()).fold(0.0, f64::max)
    }

    /// For the machine's file. They touch nothing but the numbers that change.
    pub fn edits(&self) -> Vec<Edit> {
        let edit = |change: &WeightChange| {
            let transition = Pointer::to(["transitions", &change.transition]);
            let place = change.pole.as_ref().map_or(transition.key("base"), |pole| transition.key("weights").key(pole));
            Edit::Set(place, json::number(change.after))
        };
        self.changes.iter().map(edit).collect()
    }

    /// Why the chances are sampled, if they are.
    pub fn sampling_remark(&self) -> Option<String> {
        (!self.changing_facts.is_empty()).then(|| {
            let (facts, runs) = (self.changing_facts.join(", "), crate::limits::written(Self::RUNS as usize));
            format!("This machine changes what it reads ({facts}), so it is tuned by simulation. Each figure is from {runs} runs.")
        })
    }

    /// A sentence for each conflict, and for each other target that is missed. Targets are numbered from 1.
    pub fn shortfalls(&self) -> Vec<String> {
        let sentences = self.outcomes.iter().enumerate().filter_map(|(index, outcome)| outcome.verdict.sentence(index));
        sentences.collect::<indexmap::IndexSet<_>>().into_iter().collect()
    }
}
