//! Finds weights that meet a designer's targets, as near to the designer's own as it can.

mod descent;
mod exact;
mod flow;
mod knobs;
mod objective;
mod rivals;
mod search;
mod unfolded;
mod verdict;

pub(crate) use descent::{dot, solve};
use knobs::Knobs;
use mien_base::ids::{MachineId, Name};
use mien_base::limits::written;
use mien_base::progress::Progress;
use mien_json::{Edit, Pointer};
use mien_program::defs::expr::Var;
use mien_program::defs::{AssumedScope, Program, TuningTarget};
use objective::{Audit, Objective};
pub(crate) use rivals::RivalGroups;
use search::Search;
pub use verdict::{UnfollowedChange, Verdict};

use crate::forecasts::{Dependencies, HeldStill, TriggerChances};

/// A target is met where its chance is missed by no more than this.
pub const TOLERANCE: f64 = 0.01;

#[derive(Clone, Copy)]
pub struct Tuner<'a> {
    pub program: &'a Program,
    pub machine: MachineId,
    pub targets: &'a [TuningTarget],
    /// Whether the tuner may add a base weight, and weights on the targets' traits, if the existing weights are not
    /// enough.
    pub may_add: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tuning {
    pub changes: Vec<WeightChange>,
    /// One for each target.
    pub outcomes: Vec<TargetResult>,
    /// What the machine changes and then reads. With any, the chances are counted over sampled runs.
    pub self_changes: Vec<String>,
    /// What the chances rest on, and can change in ways that they do not follow.
    pub held: Vec<HeldStill>,
    /// For each target.
    pub triggers: Vec<TriggerChances>,
    /// How many of the runs behind the chances were given up for their length.
    pub cut_off: u64,
    /// Whether some chance was solved with no proven bound on its error.
    pub has_estimates: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct WeightChange {
    pub transition: Name,
    /// The pole as the file spells it. `None` for the base weight.
    pub pole: Option<String>,
    /// `None` for a weight that is added.
    pub before: Option<f64>,
    pub after: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TargetResult {
    /// The target's place among its file's targets.
    pub index: usize,
    pub wanted: f64,
    pub before: f64,
    pub after: f64,
    /// The 95% interval of `after`, where it is sampled.
    pub interval: Option<[f64; 2]>,
    pub verdict: Verdict,
}

impl Tuner<'_> {
    /// Returns `None` if `progress` cancels. The same input always gives the same weights.
    pub fn tune(&self, progress: Progress<'_>) -> Option<Tuning> {
        let share = if self.may_add { 0.5 } else { 1.0 };
        let plain = self.tune_with(&Knobs::of(self, false), true, &|done| progress(done * share))?;
        if !self.may_add || plain.meets_all() {
            return Some(plain);
        }
        let wider = self.tune_with(&Knobs::of(self, true), true, &|done| progress(0.5 + done / 2.0))?;
        Some(if wider.meets_all() || wider.worst_miss() < plain.worst_miss() - TOLERANCE / 2.0 { wider } else { plain })
    }

    /// The chances and verdicts with the weights as they are.
    pub fn check(&self, progress: Progress<'_>) -> Option<Tuning> {
        self.tune_with(&Knobs::of(self, false), false, progress)
    }

    fn tune_with(&self, knobs: &Knobs, may_change: bool, progress: Progress<'_>) -> Option<Tuning> {
        let values: Vec<_> = self.targets.iter().flat_map(|target| target.values.iter().copied()).collect();
        let dependencies = Dependencies::of_copy(self.program, self.machine, &knobs.machine, &values);
        let objective = Objective::new(self.machine, &dependencies, knobs, self.targets);
        let before = objective.audit(&knobs.written(), &|_| progress(0.0))?;
        let untouched = Attempt { values: knobs.written(), verdicts: Vec::new(), audits: before.clone() };
        let mut best = if !may_change || self.worst_miss(&untouched) <= TOLERANCE {
            untouched
        } else {
            Attempt::of(&objective, &before, progress)?
        };
        if may_change && self.worst_miss(&best) > TOLERANCE {
            let sampling = objective.sampling_where_wrong(&best.values, &best.audits);
            if sampling.is_sampled() {
                let sampled = Attempt::of(&sampling, &before, &|done| progress(0.9 + done / 10.0))?;
                best = if self.worst_miss(&sampled) <= self.worst_miss(&best) { sampled } else { best };
            }
        }
        let outcome = |(index, (target, after)): (usize, (&TuningTarget, &Audit))| TargetResult {
            index: target.index,
            wanted: target.chance,
            before: before[index].chance,
            after: after.chance,
            interval: after.interval,
            verdict: if (after.chance - target.chance).abs() <= TOLERANCE {
                self.unfollowed(&dependencies.held, target).map_or(Verdict::Met, Verdict::Unconfirmed)
            } else {
                best.verdicts.get(index).cloned().unwrap_or(Verdict::Missed)
            },
        };
        Some(Tuning {
            changes: knobs.changes(&best.values),
            outcomes: self.targets.iter().zip(&best.audits).enumerate().map(outcome).collect(),
            self_changes: dependencies.changes.clone(),
            held: dependencies.held.clone(),
            triggers: self.targets.iter().map(|target| TriggerChances::of(self.machine, &self.scope(target))).collect(),
            cut_off: best.audits.iter().map(|audit| audit.cut_off).sum(),
            has_estimates: best.audits.iter().any(|audit| audit.is_estimate),
        })
    }

    fn scope<'a>(&'a self, target: &'a TuningTarget) -> AssumedScope<'a> {
        AssumedScope { program: self.program, personality: &target.personality, values: &target.values }
    }

    /// A value that the machine's own run changes, if no change to it is followed and the target gives it no value.
    fn unfollowed(&self, held: &[HeldStill], target: &TuningTarget) -> Option<UnfollowedChange> {
        let scope = self.scope(target);
        let mut open = held.iter().filter(|held| !held.is_partly_followed && scope.given(held.var).is_none());
        open.find_map(|held| {
            let changer = held.changers.iter().find(|changer| changer.is_within_run())?.clone();
            Some(UnfollowedChange { name: held.name.clone(), changer, is_trait: matches!(held.var, Var::Trait(..)) })
        })
    }

    fn worst_miss(&self, attempt: &Attempt) -> f64 {
        let misses =
            self.targets.iter().zip(&attempt.audits).map(|(target, audit)| (audit.chance - target.chance).abs());
        misses.fold(0.0, f64::max)
    }
}

/// Values for the knobs and, for each target, its chance with them and the reason to give if it is missed.
struct Attempt {
    values: Vec<f64>,
    verdicts: Vec<Verdict>,
    audits: Vec<Audit>,
}

impl Attempt {
    /// `before` holds for the weights as they are written.
    fn of(objective: &Objective<'_>, before: &[Audit], progress: Progress<'_>) -> Option<Self> {
        let (values, verdicts) = verdict::nearest(&Search::new(objective.clone()), progress)?;
        let is_unchanged = values == objective.knobs.written();
        let audits = if is_unchanged { before.to_vec() } else { objective.audit(&values, &|_| progress(0.9))? };
        Some(Self { values, verdicts, audits })
    }
}

impl Tuning {
    /// How many fresh runs are behind each figure, where they are sampled.
    pub const RUNS: u64 = objective::AUDIT_RUNS;

    pub fn meets_all(&self) -> bool {
        self.outcomes.iter().all(|outcome| outcome.verdict == Verdict::Met)
    }

    /// Whether other weights are needed. A target that is only unconfirmed has the chance that was asked for.
    pub fn misses_any(&self) -> bool {
        self.outcomes.iter().any(|outcome| outcome.verdict.is_missed())
    }

    pub fn worst_miss(&self) -> f64 {
        self.outcomes.iter().map(|outcome| (outcome.after - outcome.wanted).abs()).fold(0.0, f64::max)
    }

    /// The edits to the machine's file. They touch only the numbers that change.
    pub fn edits(&self) -> Vec<Edit> {
        let edit = |change: &WeightChange| {
            let transition = Pointer::to(["transitions", &change.transition]);
            let place = change.pole.as_ref().map_or(transition.key("base"), |pole| transition.key("weights").key(pole));
            Edit::Set(place, mien_json::number(change.after))
        };
        self.changes.iter().map(edit).collect()
    }

    pub fn is_exact(&self) -> bool {
        self.self_changes.is_empty() && !self.rests_on_assumptions() && !self.has_estimates
    }

    /// Whether the chances hold only while values are as assumed, or triggers come as is stated.
    pub fn rests_on_assumptions(&self) -> bool {
        !self.held.is_empty() || self.triggers.iter().any(|triggers| !triggers.is_empty())
    }

    /// A sentence for each reason why the chances are not exact, other than what is `held`.
    pub fn remarks(&self) -> Vec<String> {
        let sampled = (!self.self_changes.is_empty()).then(|| {
            let (names, runs) = (self.self_changes.join(", "), written(Self::RUNS as usize));
            format!("This machine changes what it reads ({names}), so each figure is from {runs} sampled runs.")
        });
        let cut_off = (self.cut_off > 0).then(|| {
            let count = written(self.cut_off as usize);
            format!("{count} of the runs were cut off for their length, and count only for where they had got to.")
        });
        let estimated = "The machine cannot be solved to a proven accuracy, so the figures are estimates.";
        let estimated = self.has_estimates.then(|| estimated.to_owned());
        let triggers: indexmap::IndexSet<_> = self.triggers.iter().flat_map(TriggerChances::sentences).collect();
        [sampled, cut_off, estimated].into_iter().flatten().chain(triggers).collect()
    }

    /// A sentence for each conflict, and for each other target that is missed. Targets are numbered from 1.
    pub fn shortfalls(&self) -> Vec<String> {
        let number = |place: usize| self.outcomes[place].index + 1;
        let sentences = self.outcomes.iter().filter_map(|outcome| outcome.verdict.sentence(outcome.index + 1, number));
        sentences.collect::<indexmap::IndexSet<_>>().into_iter().collect()
    }
}
