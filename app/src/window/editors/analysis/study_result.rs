use mien_analysis::forecasts::{MetricStudy, MetricValue, RUNS_PER_FIGURE, StudyBasis};
use mien_base::limits::written;
use mien_base::progress::Progress;

use super::case::AnalysisCase;
use super::outcome::NamedOutcome;

/// A result with the inputs that it was computed from, which may lag behind those on screen.
pub(super) struct StudyResult<T> {
    pub case: AnalysisCase,
    pub wanted: NamedOutcome,
    /// The outcome for the selected character.
    pub own: MetricValue,
    pub found: T,
    pub basis: StudyBasis,
}

impl<T> StudyResult<T> {
    /// Returns a closure that computes the result on another thread.
    pub fn work<Find>(
        case: &AnalysisCase,
        wanted: NamedOutcome,
        find: Find,
    ) -> impl FnOnce(Progress<'_>) -> Option<Self> + use<T, Find>
    where
        Find: FnOnce(&MetricStudy<'_>, Progress<'_>) -> Option<T>,
    {
        let case = case.clone();
        move |report| {
            let outcome = wanted.outcome(case.machine());
            let study = MetricStudy::new(case.machine, case.scope(), &outcome);
            let (own, found, basis) = (study.figure(), find(&study, report)?, study.basis());
            Some(Self { case, wanted, own, found, basis })
        }
    }

    pub fn basis(&self) -> String {
        let runs = written(RUNS_PER_FIGURE as usize);
        match self.basis {
            StudyBasis::Exact => "Exact".to_owned(),
            StudyBasis::Solved(proviso) => proviso.title().to_owned(),
            StudyBasis::Estimated => "Estimated".to_owned(),
            StudyBasis::Sampled { has_cut_off: false } => format!("From {runs} sampled runs each"),
            StudyBasis::Sampled { has_cut_off: true } => format!("From {runs} runs each, some cut off"),
        }
    }

    pub fn own_words(&self) -> String {
        let about = if matches!(self.basis, StudyBasis::Exact | StudyBasis::Solved(_)) { "" } else { "about " };
        format!("{}: {about}{}", self.case.name, self.wanted.measure().format(self.own.value))
    }
}
