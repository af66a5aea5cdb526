use mien_base::ids::{AttitudeId, BehaviourId, EventId, GoalId, MachineId, MoodId, Name, RuleId, SenseId};
use mien_base::time::Tick;
use serde::{Deserialize, Serialize};

use super::{Emit, FactChange, ProfileChange};
use crate::defs::expr::{Expr, PartyRef};

/// A feeling rule or a goal rule.
#[derive(Clone, Debug)]
pub struct Rule {
    pub id: RuleId,
    pub file: Name,
    pub name: Name,
    /// The event that triggers the rule. With `None` it runs on every tick.
    pub on: Option<EventId>,
    pub for_each: Option<SenseId>,
    pub condition: Option<Expr>,
    pub effects: Vec<Effect>,
}

#[derive(Clone, Debug)]
pub enum Effect {
    /// `sign` is -1 where the rule names the opposite pole.
    PushMood {
        mood: MoodId,
        by: Expr,
        sign: f64,
    },
    PushAttitude {
        attitude: AttitudeId,
        by: Expr,
        sign: f64,
        toward: PartyRef,
    },
    Activate {
        goal: GoalId,
        target: Option<PartyRef>,
    },
    /// No `goal` means every goal, and no `target` means any target.
    Keep {
        goal: Option<GoalId>,
        target: Option<PartyRef>,
    },
    Drop {
        goal: Option<GoalId>,
        target: Option<PartyRef>,
    },
    Emit(Emit),
    Change(FactChange),
    Stack(ProfileChange),
}

#[derive(Clone, Debug)]
pub struct ActionRule {
    pub file: Name,
    pub name: Name,
    pub goal: GoalId,
    pub for_each: Option<SenseId>,
    pub condition: Option<Expr>,
    pub behaviour: BehaviourId,
    pub achieves: bool,
}

#[derive(Clone, Debug)]
pub struct Goal {
    pub machine: Option<MachineId>,
    pub priority: Expr,
    /// The cooldown before the goal can be activated again with the same target. `Tick::MAX` means never.
    pub pause: Tick,
    pub is_urgent: bool,
    pub holds_while: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RuleBase {
    Feeling,
    Goal,
    Action,
}

impl RuleBase {
    pub fn word(self) -> &'static str {
        match self {
            Self::Feeling => "feeling",
            Self::Goal => "goal",
            Self::Action => "action",
        }
    }
}
