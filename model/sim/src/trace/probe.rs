//! The details that a mind records about its reasoning when it is probed. Without a probe they cost nothing.

use indexmap::IndexSet;
use mien_base::ids::{AttitudeId, BehaviourId, FactId, GoalId, MoodId, Name, PersonId};
use mien_base::time::Tick;
use mien_program::defs::Vocabulary;
use mien_program::defs::expr::{Expr, Scope, Var};
use mien_program::defs::machine::WeightedChoice;

use super::RuleBase;
use crate::protocol::{Party, WorldEvent};

/// The parts of a tick, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Sense,
    Feel,
    Goals,
    Decide,
    Act,
    Express,
}

/// Options for running a tick in order to inspect it.
#[derive(Clone, Copy, Debug)]
pub struct Probe {
    /// The person whose mind records [`ProbeEvent`]s.
    pub person: Option<PersonId>,
    /// Every mind stops after this stage.
    pub last_stage: Stage,
    /// Whether every mind records [`ProbeEvent::Wrote`].
    pub records_writes: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ProbeEvent {
    /// The entries that follow belong to this stage.
    Stage(Stage),
    Tried(RuleTest),
    /// The rule that was last tried pushed a mood or an attitude.
    Felt {
        feeling: Name,
        toward: Option<Party>,
        from: f64,
        to: f64,
    },
    Refused {
        goal: GoalId,
        target: Option<Party>,
        refusal: GoalRefusal,
    },
    /// A draw among the active goals. `roll` and `chosen` are `None` if no goal can proceed.
    GoalDraw {
        goals: Vec<GoalWeight>,
        roll: Option<f64>,
        chosen: Option<usize>,
    },
    /// The condition of the action rule that is followed next.
    Held(Clause),
    /// A breakdown for each option of the decision that follows.
    Weighed(Vec<WeightBreakdown>),
    /// The animations of the behaviour that begins next, each with its distance from the character's traits.
    Animations(Vec<(Name, f64)>),
    /// Those among whom a `pick` chose, the best first.
    Considered(Vec<Considered>),
    /// A fact was set, or a feeling moved. `held` is what a fact that holds who or where was given.
    Wrote {
        value: ValueId,
        held: Option<Party>,
        by: WriteSource,
    },
}

/// A fact or a feeling: the world's, or else one person's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueId {
    WorldFact(FactId),
    OwnFact(FactId),
    /// The fact of the goal with this target.
    GoalFact(FactId, GoalId, Option<Party>),
    PairFact(FactId, Party),
    Mood(MoodId),
    Attitude(AttitudeId, Party),
}

#[derive(Clone, Debug, PartialEq)]
pub enum WriteSource {
    Game,
    Rule {
        base: RuleBase,
        file: Name,
        name: Name,
    },
    /// A behaviour, and the index of its step.
    Step(BehaviourId, usize),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Considered {
    pub party: Party,
    pub distance_m: f64,
    /// `None` where the step has no `score`.
    pub score: Option<f64>,
    pub failed_clause: Option<Clause>,
}

/// One test of a rule's condition.
#[derive(Clone, Debug, PartialEq)]
pub struct RuleTest {
    pub base: RuleBase,
    pub file: Name,
    pub name: Name,
    pub event: Option<WorldEvent>,
    pub other: Option<PersonId>,
    pub failed_clause: Option<Clause>,
    pub held: Option<Clause>,
}

/// A condition that held, or the part of one that failed.
#[derive(Clone, Debug, PartialEq)]
pub struct Clause {
    pub clause: String,
    /// Each variable that the clause reads: its name, its value, and whether it is a boolean.
    pub values: Vec<(String, f64, bool)>,
}

/// Why a goal was not taken up.
#[derive(Clone, Debug, PartialEq)]
pub enum GoalRefusal {
    BarredUntil(Tick),
    Unwanted(Clause),
    /// The character already has this many goals, and none is less important.
    Full(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub struct GoalWeight {
    pub goal: GoalId,
    pub target: Option<Party>,
    pub since: Tick,
    pub is_current: bool,
    /// Priority, novelty and persistence.
    pub factors: [f64; 3],
    /// The goal's weight and chance. `None` if it cannot proceed.
    pub weight: Option<(f64, f64)>,
    /// The transitions out of its state that are blocked.
    pub blocked: Vec<(Name, Clause)>,
    /// Whether an event or a timer could move it on.
    pub is_listening: bool,
    /// Its `while`.
    pub held: Option<Clause>,
}

/// An option's weight, term by term.
#[derive(Clone, Debug, PartialEq)]
pub struct WeightBreakdown {
    pub base: f64,
    /// Each pole, with its weight and its level.
    pub terms: Vec<(Name, f64, f64)>,
    /// Its `times` as written, and what that came to.
    pub times: Option<(Name, f64)>,
    pub failed_clause: Option<Clause>,
    pub held: Option<Clause>,
}

impl Stage {
    pub const ALL: [Self; 6] = [Self::Sense, Self::Feel, Self::Goals, Self::Decide, Self::Act, Self::Express];

    pub fn word(self) -> &'static str {
        ["sense", "feel", "goals", "decide", "act", "express"][self as usize]
    }
}

impl Probe {
    pub const NONE: Self = Self { person: None, last_stage: Stage::Express, records_writes: false };
}

impl Clause {
    /// Returns `None` if there is no condition, or if it holds.
    pub fn failing(condition: Option<&Expr>, scope: &impl Scope, vocabulary: &Vocabulary) -> Option<Self> {
        let (clause, vars) = condition?.failing_part(scope)?;
        Some(Self::reading(clause, vars, scope, vocabulary))
    }

    /// Nothing where there is no condition, or it fails.
    pub fn holding(condition: Option<&Expr>, scope: &impl Scope, vocabulary: &Vocabulary) -> Option<Self> {
        let condition = condition.filter(|condition| condition.holds(scope))?;
        Some(Self::reading(condition.source(), condition.vars().into_iter().collect(), scope, vocabulary))
    }

    fn reading(clause: &str, vars: IndexSet<Var>, scope: &impl Scope, vocabulary: &Vocabulary) -> Self {
        let values = vars.into_iter().map(|var| (vocabulary.spell(var), scope.value(var), vocabulary.is_truth(var)));
        Self { clause: clause.to_owned(), values: values.collect() }
    }
}

impl GoalWeight {
    pub fn priority(&self) -> f64 {
        self.factors[0]
    }
}

impl WeightBreakdown {
    pub fn of(choice: &WeightedChoice, scope: &impl Scope, vocabulary: &Vocabulary) -> Self {
        Self {
            base: choice.weight.base(),
            terms: choice
                .weight
                .terms()
                .iter()
                .map(|term| (term.pole.clone(), term.weight, term.level(scope)))
                .collect(),
            times: choice.times.as_ref().map(|times| (times.source().into(), choice.factor(scope))),
            failed_clause: Clause::failing(choice.condition.as_ref(), scope, vocabulary),
            held: Clause::holding(choice.condition.as_ref(), scope, vocabulary),
        }
    }
}
