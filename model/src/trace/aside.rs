//! What a mind says of its own workings when it is probed. A run that nobody probes pays nothing for this.

use super::Base;
use crate::exchange::{Happening, Party};
use crate::expr::{Expr, Scope};
use crate::ids::{GoalId, Name, PersonId};
use crate::machine::Choice;
use crate::program::Vocabulary;
use crate::time::Tick;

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

/// How to run a tick that is being looked into.
#[derive(Clone, Copy, Debug)]
pub struct Probe {
    /// Who adds asides to their records.
    pub person: Option<PersonId>,
    /// Everyone stops after this.
    pub last_stage: Stage,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Aside {
    /// What follows belongs to this stage.
    Stage(Stage),
    Tried(Trial),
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
        refusal: Refusal,
    },
    /// Nothing is drawn where no goal can move.
    GoalDraw {
        goals: Vec<GoalWeight>,
        roll: Option<f64>,
        chosen: Option<usize>,
    },
    /// One for each option of the decision that follows.
    Weighed(Vec<Breakdown>),
    /// Those of the behaviour that begins next, each with its distance from the character's traits.
    Animations(Vec<(Name, f64)>),
}

/// One test of a rule's condition.
#[derive(Clone, Debug, PartialEq)]
pub struct Trial {
    pub base: Base,
    pub file: Name,
    pub name: Name,
    pub event: Option<Happening>,
    pub other: Option<PersonId>,
    pub blockage: Option<Blockage>,
}

/// The part of a condition that failed.
#[derive(Clone, Debug, PartialEq)]
pub struct Blockage {
    pub clause: String,
    /// All that the clause reads: its spelling, its value, and whether that is a truth.
    pub values: Vec<(String, f64, bool)>,
}

/// Why a goal was not taken up.
#[derive(Clone, Debug, PartialEq)]
pub enum Refusal {
    BarredUntil(Tick),
    Unwanted(Blockage),
    /// The character holds this many already, and none is less important.
    Full(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub struct GoalWeight {
    pub goal: GoalId,
    pub target: Option<Party>,
    pub since: Tick,
    /// Priority, novelty and persistence.
    pub factors: [f64; 3],
    /// With its chance. Missing where it cannot move.
    pub weight: Option<(f64, f64)>,
    /// The transitions out of its state that are blocked.
    pub blocked: Vec<(Name, Blockage)>,
}

/// An option's weight, term by term.
#[derive(Clone, Debug, PartialEq)]
pub struct Breakdown {
    pub base: f64,
    /// Each pole, with its weight and its level.
    pub terms: Vec<(Name, f64, f64)>,
    pub blockage: Option<Blockage>,
}

impl Stage {
    pub const ALL: [Self; 6] = [Self::Sense, Self::Feel, Self::Goals, Self::Decide, Self::Act, Self::Express];

    pub fn word(self) -> &'static str {
        ["sense", "feel", "goals", "decide", "act", "express"][self as usize]
    }
}

impl Probe {
    pub const NONE: Self = Self { person: None, last_stage: Stage::Express };
}

impl Blockage {
    /// Nothing where there is no condition, or it holds.
    pub fn of(condition: Option<&Expr>, scope: &impl Scope, vocabulary: &Vocabulary) -> Option<Self> {
        let (clause, vars) = condition?.failing_part(scope)?;
        let values = vars.into_iter().map(|var| (vocabulary.spell(var), scope.value(var), vocabulary.is_truth(var)));
        Some(Self { clause: clause.to_owned(), values: values.collect() })
    }
}

impl Breakdown {
    pub fn of(choice: &Choice, scope: &impl Scope, vocabulary: &Vocabulary) -> Self {
        Self {
            base: choice.weight.base(),
            terms: choice
                .weight
                .terms()
                .iter()
                .map(|term| (term.pole.clone(), term.weight, term.level(scope)))
                .collect(),
            blockage: Blockage::of(choice.condition.as_ref(), scope, vocabulary),
        }
    }
}
