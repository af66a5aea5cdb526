use mien_json::{Formula, Named, Scalar, Spanned, Text};
use serde::Deserialize;

/// What a machine should do for whom. The tuner finds weights that make it so.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[cfg_attr(feature = "schema", schemars(extend("required" = ["targets"])))]
pub struct TargetsFile {
    /// The machine that these are for. By default, the one with this file's name.
    pub machine: Option<Text>,
    pub targets: Spanned<Vec<Spanned<TargetEntry>>>,
}

/// This person should get there this often.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[cfg_attr(feature = "schema", schemars(extend("required" = ["reach", "chance"])))]
pub struct TargetEntry {
    /// From 0 to 100. A trait that is left out has its default.
    pub traits: Named<Spanned<f64>>,
    /// Values of facts, moods and attitudes, laid over what the machine assumes.
    pub set: Named<Formula>,
    /// A state, or a tag.
    pub reach: Text,
    /// From 0 to 1.
    pub chance: Spanned<f64>,
}

impl TargetsFile {
    /// The name of their machine, for a file called `own_name`.
    pub fn machine_name<'a>(&'a self, own_name: &'a str) -> &'a str {
        self.machine.as_ref().map_or(own_name, |name| name.as_str())
    }
}

impl TargetEntry {
    /// `extraversion 90, fear 5`; empty for someone of whom nothing is said.
    pub fn who(&self) -> String {
        let traits = self.traits.iter().map(|(name, value)| format!("{} {}", name.value, value.value));
        let settings = self.set.iter().map(|(name, value)| match &value.value {
            Scalar::Number(number) => format!("{} {number}", name.value),
            Scalar::Truth(truth) => format!("{} {truth}", name.value),
            Scalar::Text(text) => format!("{} {text}", name.value),
        });
        traits.chain(settings).collect::<Vec<_>>().join(", ")
    }
}
