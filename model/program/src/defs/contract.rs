//! What a game does for the characters, and what it tells them.

use mien_base::ids::{ActionId, ArgumentId, Catalog, EventId, FactId, Name, ResultId};
use serde::{Deserialize, Serialize};

use crate::defs::expr::{Expr, PartyRef};
use crate::defs::machine::Weighing;

#[derive(Clone, Debug, Default)]
pub struct Contract {
    pub actions: Catalog<ActionId, GameAction>,
    pub facts: Vec<FactId>,
    pub events: Vec<EventId>,
}

/// The weights of `results`, `seconds` and `failure_chance` are its stand-in, which runs where there is no game.
#[derive(Clone, Debug, Default)]
pub struct GameAction {
    /// Each with its default.
    pub arguments: Catalog<ArgumentId, ArgumentValue>,
    pub results: Catalog<ResultId, f64>,
    pub seconds: f64,
    pub failure_chance: f64,
}

/// Saved games store it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum ArgumentValue {
    Number(f64),
    Text(Name),
}

/// An `action` step.
#[derive(Clone, Debug)]
pub struct ActionStep {
    pub action: ActionId,
    pub target: PartyRef,
    /// Whether the step names its target, and so fails without one.
    pub needs_target: bool,
    /// One for each of the action's arguments.
    pub arguments: Vec<ArgumentExpr>,
}

#[derive(Clone, Debug)]
pub enum ArgumentExpr {
    Number(Expr),
    Text(Name),
}

impl GameAction {
    pub fn weighing(&self) -> Weighing {
        let mut weighing = Weighing::default();
        weighing.fill(self.results.values().map(|&weight| Some(weight)));
        weighing
    }

    /// The stand-in's result for a `roll` from 0 to 1.
    pub fn draw(&self, roll: f64) -> Option<ResultId> {
        self.weighing().draw(roll).map(|index| ResultId(index as u32))
    }
}

impl ActionStep {
    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        self.arguments.iter().filter_map(|it| if let ArgumentExpr::Number(expr) = it { Some(expr) } else { None })
    }
}
