use serde::{Deserialize, Serialize};

/// Data about a state or a transition that a diagram cannot show. An export stores it in a comment or an attribute, so
/// that an import can restore it.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ExportMetadata {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    /// The chance at full precision, since the label is rounded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chance: Option<f64>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub blocked: bool,
    /// Whether the label gives a weight in place of a chance.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub weighted: bool,
    /// Whether a state is an end, where it would otherwise get the ways out of its parent or from anywhere.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub end: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub on: Option<String>,
    /// The timer's expression.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<String>,
    /// For a transition from anywhere, how many arrows stand for it.
    #[serde(skip_serializing_if = "is_zero")]
    pub anywhere: usize,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl ExportMetadata {
    /// The suffix on the label of a blocked transition.
    pub(crate) const BLOCKED: &str = ", blocked";

    pub fn parse(text: &str) -> Option<Self> {
        serde_json::from_str(text).ok()
    }

    /// One line of JSON, escaped so that Mermaid and HTML treat it as plain text. `None` if there is no metadata.
    pub fn written(&self) -> Option<String> {
        let json = serde_json::to_string(self).ok().filter(|_| *self != Self::default())?;
        let is_risky = |c: char| c.is_control() || "%<>&`\u{2028}\u{2029}".contains(c);
        Some(json.chars().map(|c| if is_risky(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() }).collect())
    }
}
