use mien_json::{Formula, Named, Spanned, Text};
use serde::Deserialize;

use super::DoEntry;

/// Rules in their three bases, which run in this order.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct RulesFile {
    /// These push moods and attitudes.
    pub feeling: Named<RuleEntry>,
    /// These activate, keep and drop goals.
    pub goal: Named<RuleEntry>,
    /// These name the behaviour for a goal that has no machine.
    pub action: Named<ActionRuleEntry>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct RuleEntry {
    /// The event that it answers. Without one, it runs every tick.
    pub on: Option<Text>,
    /// A sense. The rule then runs once for each `other` whom that sense perceives.
    pub for_each: Option<Text>,
    pub when: Option<Formula>,
    pub then: Vec<Spanned<EffectEntry>>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[cfg_attr(feature = "schema", schemars(extend("required" = ["goal", "do"])))]
pub struct ActionRuleEntry {
    pub goal: Text,
    /// A sense. The nearest `other` for whom the condition holds becomes the behaviour's target.
    pub for_each: Option<Text>,
    pub when: Option<Formula>,
    /// A behaviour, or a list of steps.
    #[serde(rename = "do")]
    pub behaviour: DoEntry,
    /// Values for the behaviour's parameters.
    pub with: Named<Formula>,
    /// The goal stays active when the behaviour ends.
    pub continues: bool,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "schema", schemars(tag = "type"))]
pub enum EffectEntry {
    /// Sends an event to its target, and to all who sense this character.
    Emit(EmitEntry),
    /// Moves a mood or an attitude.
    Push(PushEntry),
    /// Takes up a goal, if its memory allows.
    Activate(GoalEffectEntry),
    /// Shields a goal, or all of them, from being dropped in this tick.
    Keep(GoalEffectEntry),
    /// Gives up a goal, or all of them.
    Drop(GoalEffectEntry),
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
#[cfg_attr(feature = "schema", schemars(extend("required" = ["feeling", "by"])))]
pub struct PushEntry {
    /// Either pole of a mood or an attitude.
    pub feeling: Text,
    /// For each event, or for each second in a rule without one.
    pub by: Formula,
    /// Whom an attitude is about.
    pub toward: Option<Text>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct GoalEffectEntry {
    pub goal: Option<Text>,
    pub target: Option<Text>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[cfg_attr(feature = "schema", schemars(extend("required" = ["fact", "value"])))]
pub struct FactChangeEntry {
    pub fact: Text,
    /// For a fact that holds who or where: a role, a place, another such fact, or false for nothing.
    pub value: Formula,
    /// Whom a pair fact is about.
    pub about: Option<Text>,
    /// As a step of a behaviour, it is skipped if this holds.
    pub until: Option<Formula>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[cfg_attr(feature = "schema", schemars(extend("required" = ["event"])))]
pub struct EmitEntry {
    pub event: Text,
    pub target: Option<Text>,
    /// 1 if left out.
    pub strength: Option<Formula>,
    /// Makes it happen at this place or spot, with no actor.
    pub at: Option<Text>,
    /// As a step of a behaviour, it is skipped if this holds.
    pub until: Option<Formula>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[cfg_attr(feature = "schema", schemars(extend("required" = ["profile"])))]
pub struct ProfileChangeEntry {
    pub profile: Text,
    /// As a step of a behaviour, it is skipped if this holds.
    pub until: Option<Formula>,
}

/// Something that a character can want.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct GoalFile {
    /// The machine that pursues it. Without one, action rules do.
    pub machine: Option<Text>,
    /// A number or an expression; 1 if left out.
    pub priority: Option<Formula>,
    /// "always", "once", or the seconds before it may be taken up again with the same target.
    pub repeat: Option<Formula>,
    /// It wins without a draw.
    pub urgent: bool,
    /// It is given up at the first decision at which this does not hold.
    #[serde(rename = "while")]
    pub holds_while: Option<Formula>,
}
