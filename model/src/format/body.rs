use schemars::JsonSchema;
use serde::Deserialize;

/// One way to hold the body.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct PostureFile {}

/// A movement, as key frames.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct GestureFile {}
