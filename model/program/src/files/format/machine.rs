use mien_json::{Formula, Named, Spanned, Text};
use serde::Deserialize;

use super::DoEntry;

/// A probabilistic state machine: the ways in which a goal can be pursued.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[cfg_attr(feature = "schema", schemars(extend("required" = ["start", "states"])))]
pub struct MachineFile {
    /// The first state.
    pub start: Text,
    pub states: Named<StateEntry>,
    pub transitions: Named<TransitionEntry>,
    /// Values of facts, moods and attitudes, and chances of events and timers, for odds outside a running world.
    pub assume: Named<Formula>,
    /// Where each state is drawn. It has no effect on what the machine does.
    pub layout: Named<[f64; 2]>,
    /// How each transition is drawn, where that is not automatic. It has no effect on what the machine does.
    pub routes: Named<RouteEntry>,
    /// Remarks pinned to the canvas.
    pub notes: Named<NoteEntry>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct StateEntry {
    /// Reaching this state achieves the goal.
    pub end: bool,
    /// Labels by which odds can be asked for several states at once.
    pub tags: Vec<Text>,
    /// The state that this one lies within.
    #[serde(rename = "in")]
    pub parent: Option<Text>,
    /// For a state with others in it: the one that a transition to it enters.
    pub start: Option<Text>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[cfg_attr(feature = "schema", schemars(extend("required" = ["to"])))]
pub struct TransitionEntry {
    /// The state in which it is offered, and so in each state within that.
    pub from: Text,
    /// In place of `from`: it is offered in every state.
    pub anywhere: Spanned<bool>,
    pub to: Text,
    /// It is offered only when the character notices this event, or "failed" when a step of this goal fails.
    pub on: Option<Text>,
    /// It is offered only after so many seconds in the state.
    pub after: Option<Formula>,
    /// The behaviour performed on the way, or a list of steps.
    #[serde(rename = "do")]
    pub behaviour: Option<DoEntry>,
    /// Values for the behaviour's parameters.
    pub with: Named<Formula>,
    /// For a list of steps: whether an event or another goal may cut them short; true if left out.
    pub interruptible: Option<Spanned<bool>>,
    /// Another machine, run to its end after the behaviour.
    pub run: Option<Text>,
    /// The condition under which this can be chosen.
    pub when: Option<Formula>,
    /// The weight that everyone gives it. Never negative.
    pub base: Spanned<f64>,
    /// How much each trait, mood, attitude or ranged fact adds at its highest. Never negative.
    pub weights: Named<Spanned<f64>>,
    /// Multiplies the weight. Below 0 counts as 0.
    pub times: Option<Formula>,
    /// Keeps the tuner away from these weights.
    pub locked: bool,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct RouteEntry {
    /// The middle of its curve, from the point halfway between its states.
    pub bend: Option<[f64; 2]>,
    /// The middle of its label, from the middle of its curve.
    pub label: Option<[f64; 2]>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct NoteEntry {
    pub text: String,
    pub at: [f64; 2],
}
