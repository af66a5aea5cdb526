//! Answers "why this?" and "why not?", from ticks that are run again with a probe in one mind.

mod draws;
mod transcript;
mod why;
mod why_not;
mod words;

pub use transcript::Transcript;
pub use why::why;
pub use why_not::{Witness, why_not};

use crate::exchange::Stimulus;
use crate::ids::Name;
use crate::part::Part;
use crate::time::Tick;

/// Runs a past tick again. Gives nothing where the character was not there, or the asker has lost patience.
pub type Past<'a> = &'a mut dyn FnMut(Tick) -> Option<Transcript>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Explanation {
    /// The short answer.
    pub summary: String,
    pub sections: Vec<Section>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Section {
    pub heading: String,
    pub lines: Vec<Line>,
    /// Where the lines are the options of a draw: its number from 0 to 1. They share that range in their order.
    pub roll: Option<f64>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Line {
    pub text: String,
    /// Sentences that belong under it.
    pub details: Vec<String>,
    pub tick: Tick,
    /// Where it is in the project.
    pub part: Option<Part>,
    /// Whom else it is about.
    pub person: Option<Name>,
    /// For an option of a draw.
    pub odds: Option<Odds>,
    /// At `tick`, this makes the draw fall on this option.
    pub force: Option<Stimulus>,
}

/// The very numbers that a draw used.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Odds {
    /// Missing where it was blocked.
    pub weight: Option<f64>,
    pub chance: f64,
    pub is_chosen: bool,
    /// A transition's weight is their sum, and a goal's their product. There are none where urgency decided.
    pub terms: Vec<Share>,
}

/// One term of a weight.
#[derive(Clone, Debug, PartialEq)]
pub struct Share {
    pub name: Name,
    /// The designer's weight on a pole, and the pole's level from 0 to 1.
    pub factors: Option<[f64; 2]>,
    pub value: f64,
}

impl Section {
    fn of(heading: impl Into<String>, lines: Vec<Line>) -> Self {
        Self { heading: heading.into(), lines, roll: None }
    }
}

impl Explanation {
    /// Empty sections are left out.
    fn new(summary: String, sections: impl IntoIterator<Item = Section>) -> Self {
        Self { summary, sections: sections.into_iter().filter(|section| !section.lines.is_empty()).collect() }
    }
}
