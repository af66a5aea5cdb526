use mien_json::{Formula, Named, Scalar, Spanned, Text};
use serde::Deserialize;

/// What a machine or a scene should do. The tuner finds weights that make it so, and `mien test` checks it.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[cfg_attr(feature = "schema", schemars(extend("required" = ["targets"])))]
pub struct TargetsFile {
    /// The machine that the targets with `reach` are for. By default, the one with this file's name.
    pub machine: Option<Text>,
    /// The scenario of the scene targets that name none. By default, the project's.
    pub scenario: Option<Text>,
    pub targets: Spanned<Vec<Spanned<TargetEntry>>>,
}

/// A machine's target has `reach`. A scene's has one of `happens`, `never`, `count`, `lasts` and `mean`.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct TargetEntry {
    /// With `reach`: from 0 to 100. A trait that is left out has its default.
    pub traits: Named<Spanned<f64>>,
    /// With `reach`: values of facts, moods and attitudes, laid over what the machine assumes.
    pub set: Named<Formula>,
    /// A state, or a tag.
    pub reach: Text,
    /// With `reach` or `happens`: from 0 to 1.
    pub chance: Spanned<f64>,
    pub scenario: Option<Text>,
    /// The scenario's therapy level, from 1.
    pub level: Option<Spanned<f64>>,
    /// How long each run of the scenario is.
    pub seconds: Spanned<f64>,
    /// Only this placed character is watched.
    pub character: Option<Text>,
    /// A breakpoint expression that should hold at some time in a share of the runs.
    pub happens: Option<Text>,
    /// A breakpoint expression that should hold in no run.
    pub never: Option<Text>,
    /// How many times in a run this comes to hold or, for a number, by how much it goes up.
    pub count: Option<Text>,
    /// For how many seconds this holds at a stretch, on average.
    pub lasts: Option<Text>,
    /// The average of this over the people and the time of a run.
    pub mean: Option<Text>,
    /// What a `count`, `lasts` or `mean` should be.
    pub about: Spanned<f64>,
    /// How far off a scene may be; a fifth of what is wanted if left out. For `never`, the chance to rule out.
    pub within: Option<Spanned<f64>>,
}

/// What a scene target measures in a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Happens,
    Never,
    Count,
    Lasts,
    Mean,
}

impl Measure {
    pub const ALL: [Self; 5] = [Self::Happens, Self::Never, Self::Count, Self::Lasts, Self::Mean];

    pub fn key(self) -> &'static str {
        match self {
            Self::Happens => "happens",
            Self::Never => "never",
            Self::Count => "count",
            Self::Lasts => "lasts",
            Self::Mean => "mean",
        }
    }

    /// How far off a scene may be, unless its target says. What is wanted never or always gets one point.
    pub fn usual_tolerance(self, wanted: f64) -> f64 {
        let size = if self.is_chance() { wanted.min(1.0 - wanted) } else { wanted.abs() };
        if self.is_chance() && size <= 0.0 { 0.01 } else { mien_base::percent::significant(size / 5.0, 12) }
    }

    pub fn is_chance(self) -> bool {
        matches!(self, Self::Happens | Self::Never)
    }
}

impl TargetsFile {
    /// The name of their machine, for a file called `own_name`.
    pub fn machine_name<'a>(&'a self, own_name: &'a str) -> &'a str {
        self.machine.as_ref().map_or(own_name, |name| name.as_str())
    }

    /// Whether it is about scenes alone, and so needs no machine.
    pub fn is_for_scenes(&self) -> bool {
        let has_scenes = self.scenario.is_some() || !self.targets.is_empty();
        self.machine.is_none() && has_scenes && self.targets.iter().all(|entry| entry.is_for_scene())
    }
}

impl TargetEntry {
    /// The measures that it names, with their expressions. A sound target has one at most.
    pub fn measures(&self) -> impl Iterator<Item = (Measure, &Text)> {
        let given = [&self.happens, &self.never, &self.count, &self.lasts, &self.mean];
        Measure::ALL.into_iter().zip(given).filter_map(|(measure, text)| Some((measure, text.as_ref()?)))
    }

    pub fn is_for_scene(&self) -> bool {
        let has_scene_keys = self.scenario.is_some() || !self.seconds.span.is_empty();
        self.measures().next().is_some() || has_scene_keys && self.reach.span.is_empty()
    }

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
