//! The parts of a scenario that let someone run it with no knowledge of its files.

use mien_json::{Named, Spanned, Text};
use serde::Deserialize;

/// A plain slider that changes the scene as it runs. Each pair of numbers is for its low end, then its high end.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct ControlEntry {
    /// Its name, if left out.
    pub title: Option<Text>,
    /// A word for each end, like ["cold", "warm"].
    pub ends: Option<[String; 2]>,
    /// 0 to 10, if left out.
    pub range: Option<Spanned<[f64; 2]>>,
    /// Its easier end, if left out.
    pub default: Option<Spanned<f64>>,
    /// The end that is harder for a client, and that a ceiling keeps it from.
    pub harder: End,
    /// Its value is how many of this crowd are there.
    pub crowd: Option<Text>,
    /// Only this character or group is shifted. Everyone, if left out.
    pub who: Option<Text>,
    /// What it adds to traits and controller parameters, after the profile stack has settled them.
    pub shifts: Named<Spanned<[f64; 2]>>,
    /// How much of each adjective it adds in the same way.
    pub adjectives: Named<Spanned<[f64; 2]>>,
    /// The world facts that it holds at a value.
    pub facts: Named<Spanned<[f64; 2]>>,
    /// Having one person come over counts as this value, so a ceiling short of it forbids that.
    pub come_over: Option<Spanned<f64>>,
    /// The same, for having one person look.
    pub look: Option<Spanned<f64>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum End {
    /// The lower number.
    Low,
    /// The higher number.
    #[default]
    High,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct LevelEntry {
    /// A few words on what it is like.
    pub about: Option<Text>,
    /// A control that is left out is at its default.
    pub values: Named<Spanned<f64>>,
}

/// Something to expect, named by the words that follow a count: "turn away". Give it "machine" and "reach", or "does".
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct OutcomeEntry {
    /// The words that follow "Of 10". Outcomes with the same words are shown together.
    pub among: Option<Text>,
    /// Only this character or group counts. Everyone, if left out.
    pub who: Option<Text>,
    /// Counts the runs of this machine.
    pub machine: Option<Text>,
    /// The state or tag of the machine that a run must get to.
    pub reach: Option<Text>,
    /// Counts the people who begin this behaviour.
    pub does: Option<Text>,
    /// How long the scene is watched, where it has to be sampled; 60 if left out.
    pub seconds: Option<Spanned<f64>>,
    /// The control that moves when someone asks for another count.
    pub control: Option<Text>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct StopEntry {
    pub at: [f64; 2],
    /// Seconds to stay.
    pub wait: Spanned<f64>,
    /// Which way to face meanwhile.
    pub turn: Option<f64>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct DoorEntry {
    pub at: [f64; 2],
}

/// Behaviours that take the place of the built-in ones. Their target is the user.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct ErrandsEntry {
    pub come_over: Option<Text>,
    pub look: Option<Text>,
}
