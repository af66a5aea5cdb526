use mien_json::{Formula, Named, Spanned, Text};
use serde::Deserialize;

/// What a game does for the characters, and what it tells them.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct ContractEntry {
    /// What an `action` step can ask of the game.
    pub actions: Named<GameActionEntry>,
    /// Those of the project's facts that the game sets.
    pub facts: Vec<Text>,
    /// The events that the game sends.
    pub events: Vec<Text>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct GameActionEntry {
    /// Each with its default: a number, true, false or a text.
    pub arguments: Named<Formula>,
    /// The ways in which it can end, each with its weight where there is no game.
    pub results: Named<Spanned<f64>>,
    /// How long it takes where there is no game; 1 if left out.
    pub seconds: Option<Spanned<f64>>,
    /// The chance that it fails where there is no game, from 0 to 1.
    pub fails: Option<Spanned<f64>>,
}
