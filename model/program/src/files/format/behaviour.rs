use mien_json::{Formula, Named, Spanned, Text};
use serde::Deserialize;

use super::{EmitEntry, FactChangeEntry, ProfileChangeEntry};

/// Something that a character does, as a sequence of steps.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct BehaviourFile {
    /// With none, it plays its animation for a second.
    pub steps: Vec<Spanned<StepEntry>>,
    /// Whether another goal may take over before the end; true if left out.
    pub interruptible: Option<bool>,
    /// Alternative animations, each with the trait values that suit it best. The nearest is played.
    pub animations: Named<Named<Spanned<f64>>>,
    /// Its colour on the timeline, like "#3b6fb6".
    pub colour: Option<Text>,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "schema", schemars(tag = "type"))]
pub enum StepEntry {
    /// Stands still.
    Wait(PauseEntry),
    /// Walks up to someone, or to a place.
    GoTo(WalkEntry),
    /// Walks away from someone, or from a place.
    GoAway(WalkEntry),
    /// Walks to a random spot nearby.
    Wander(WanderEntry),
    /// Turns to someone or, with nobody, looks about.
    Face(FaceEntry),
    /// Shows one of several lines.
    Say(SayEntry),
    /// Offers the user choices, and waits for an answer.
    Ask(AskEntry),
    /// Takes turns in a conversation with the target or, with none, with whoever talks nearby.
    Converse(ConverseEntry),
    /// Claims the nearest free place, and sits there.
    Sit(SitEntry),
    /// Plays the behaviour's animation, at the character's own speed.
    Play(PauseEntry),
    /// Sends an event to its target, and to all who sense this character.
    Emit(EmitEntry),
    /// Gives a fact a value.
    Set(FactChangeEntry),
    /// Adds to a fact.
    Add(FactChangeEntry),
    /// Puts a profile on the character's stack.
    Load(ProfileChangeEntry),
    /// Takes a profile off the character's stack.
    Unload(ProfileChangeEntry),
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct PauseEntry {
    /// 1 if left out.
    pub seconds: Option<Formula>,
    /// Makes the time random, between `seconds` and this.
    pub up_to: Option<Formula>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct WalkEntry {
    /// "target" (the default), "user", or the name or tag of a zone or an object.
    pub target: Option<Text>,
    /// Metres. Going to someone stops at the personal distance by default, and going away walks 10.
    pub distance: Option<Formula>,
    /// Scales the character's pace.
    pub hurry: Option<Formula>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct WanderEntry {
    /// The most metres to go; 8 if left out.
    pub distance: Option<Formula>,
    /// Scales the character's pace.
    pub hurry: Option<Formula>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct FaceEntry {
    /// "target" (the default), "user", or the name or tag of a zone or an object.
    pub target: Option<Text>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[cfg_attr(feature = "schema", schemars(extend("required" = ["lines"])))]
pub struct SayEntry {
    /// One is drawn. `{target}` and `{self}` give names, and any other `{expression}` its value.
    pub lines: Vec<Text>,
    /// The time that the line takes to read, if left out.
    pub seconds: Option<Formula>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[cfg_attr(feature = "schema", schemars(extend("required" = ["line", "choices", "fact"])))]
pub struct AskEntry {
    pub line: Text,
    /// Each answer, and the value that it gives the fact.
    pub choices: Named<Formula>,
    pub fact: Text,
    /// How long to wait; 10 if left out.
    pub seconds: Option<Formula>,
    /// The fact's value when no answer comes; 0 if left out.
    pub unanswered: Option<Formula>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[cfg_attr(feature = "schema", schemars(extend("required" = ["on"])))]
pub struct SitEntry {
    /// The name or tag of an object with places.
    pub on: Text,
    /// 10 if left out.
    pub seconds: Option<Formula>,
    /// Makes the time random, between `seconds` and this.
    pub up_to: Option<Formula>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct ConverseEntry {
    /// One is drawn for each turn. `{target}` is the one addressed.
    pub lines: Vec<Text>,
    /// 20 if left out.
    pub seconds: Option<Formula>,
    /// Makes the time random, between `seconds` and this.
    pub up_to: Option<Formula>,
    /// Loaded for everyone in the conversation, until it ends.
    pub profile: Option<Text>,
}
