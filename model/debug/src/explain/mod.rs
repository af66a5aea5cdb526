//! Answers "why this?" and "why not?", from ticks that are run again with a probe in one mind.

mod draws;
mod transcript;
mod why;
mod why_not;
mod words;

use mien_base::ids::Name;
use mien_base::time::Tick;
use mien_replay::part::ProjectPart;
use mien_sim::protocol::Stimulus;
pub use transcript::Transcript;
pub use why::why;
pub use why_not::{WhyNotSubject, why_not};

/// Runs a past tick again with a probe. `None` if the character was not there, or if the request was cancelled.
pub type RerunTick<'a> = &'a mut dyn FnMut(Tick) -> Option<Transcript>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Explanation {
    /// The short answer.
    pub summary: String,
    pub sections: Vec<Section>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Section {
    pub heading: String,
    pub lines: Vec<ExplanationLine>,
    /// If the lines are the options of a draw: its random number from 0 to 1. The options divide that range in order.
    pub roll: Option<f64>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ExplanationLine {
    pub text: String,
    /// Sentences that belong under it.
    pub details: Vec<String>,
    pub tick: Tick,
    /// The part of the project that the line refers to.
    pub part: Option<ProjectPart>,
    /// The other person that the line is about, if any.
    pub person: Option<Name>,
    /// Set if the line is an option of a draw.
    pub odds: Option<OptionOdds>,
    /// The stimulus that, applied at `tick`, forces the draw to choose this option.
    pub force: Option<Stimulus>,
}

/// The exact numbers that a draw used for one option.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct OptionOdds {
    /// `None` if the option was blocked.
    pub weight: Option<f64>,
    pub chance: f64,
    pub is_chosen: bool,
    /// A transition's weight is the sum of these, and a goal's is their product. Empty if urgency decided.
    pub terms: Vec<WeightContribution>,
}

/// One term of a weight.
#[derive(Clone, Debug, PartialEq)]
pub struct WeightContribution {
    pub name: Name,
    /// The designer's weight on a pole, and the pole's level from 0 to 1.
    pub factors: Option<[f64; 2]>,
    pub value: f64,
}

impl Section {
    fn of(heading: impl Into<String>, lines: Vec<ExplanationLine>) -> Self {
        Self { heading: heading.into(), lines, roll: None }
    }
}

impl Explanation {
    /// Empty sections are left out.
    fn new(summary: String, sections: impl IntoIterator<Item = Section>) -> Self {
        Self { summary, sections: sections.into_iter().filter(|section| !section.lines.is_empty()).collect() }
    }
}
