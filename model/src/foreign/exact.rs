use serde::{Deserialize, Serialize};

/// What a drawing cannot show of a state or a transition. An export puts it beside each, out of sight, for an import.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Exact {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    /// With all the digits that its label rounds away.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chance: Option<f64>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub blocked: bool,
}

impl Exact {
    /// Follows the name of a blocked transition.
    pub(crate) const BLOCKED: &str = ", blocked";

    pub fn parse(text: &str) -> Option<Self> {
        serde_json::from_str(text).ok()
    }

    /// One line of JSON with nothing in it that Mermaid or HTML would obey; nothing if there is nothing to say.
    pub fn written(&self) -> Option<String> {
        let json = serde_json::to_string(self).ok().filter(|_| *self != Self::default())?;
        let is_risky = |c: char| c.is_control() || "%<>&`\u{2028}\u{2029}".contains(c);
        Some(json.chars().map(|c| if is_risky(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() }).collect())
    }
}
