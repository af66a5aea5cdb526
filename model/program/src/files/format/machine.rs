use mien_json::{Formula, Named, Spanned, Text};
use serde::Deserialize;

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
    /// Values of facts, moods and attitudes, used when odds are computed outside a running world.
    pub assume: Named<Formula>,
    /// Where each state is drawn. It has no effect on what the machine does.
    pub layout: Named<[f64; 2]>,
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
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[cfg_attr(feature = "schema", schemars(extend("required" = ["from", "to"])))]
pub struct TransitionEntry {
    pub from: Text,
    pub to: Text,
    /// The behaviour performed on the way.
    #[serde(rename = "do")]
    pub behaviour: Option<Text>,
    /// Another machine, run to its end after the behaviour.
    pub run: Option<Text>,
    /// The condition under which this can be chosen.
    pub when: Option<Formula>,
    /// The weight that everyone gives it. Never negative.
    pub base: Spanned<f64>,
    /// How much each trait, mood, attitude or ranged fact adds at its highest. Never negative.
    pub weights: Named<Spanned<f64>>,
    /// Keeps the tuner away from these weights.
    pub locked: bool,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct NoteEntry {
    pub text: String,
    pub at: [f64; 2],
}
