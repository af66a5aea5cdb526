//! The pages of the analysis, as commands and tabs name them.

use mien_program::files::format::Kind;
use mien_program::files::project::Document;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AnalysisPage {
    #[default]
    Odds,
    OneTrait,
    TwoTraits,
    Cast,
    Levers,
    Apart,
    Seeds,
}

impl AnalysisPage {
    pub const ALL: [Self; 7] =
        [Self::Odds, Self::OneTrait, Self::TwoTraits, Self::Cast, Self::Levers, Self::Apart, Self::Seeds];

    /// The page's title on its tab, and in the menu.
    pub fn titles(self) -> [&'static str; 2] {
        match self {
            Self::Odds => ["Odds", "Work out the odds"],
            Self::OneTrait => ["One trait", "Plot an outcome against a trait"],
            Self::TwoTraits => ["Two traits", "Map an outcome against two traits"],
            Self::Cast => ["Spread", "Spread an outcome over a cast"],
            Self::Levers => ["What matters", "Find what moves an outcome most"],
            Self::Apart => ["Tell apart", "Can people tell them apart?"],
            Self::Seeds => ["Many seeds", "Run many seeds"],
        }
    }

    /// Why it cannot be opened over this file.
    pub fn refusal(self, current: Option<&Document>) -> Option<&'static str> {
        let is_machine = current.is_some_and(|document| document.kind() == Kind::Machine && document.root().is_some());
        match self {
            Self::Seeds => current.is_none().then_some("Open a scenario or a machine first."),
            _ => (!is_machine).then_some("Open a machine first."),
        }
    }
}
