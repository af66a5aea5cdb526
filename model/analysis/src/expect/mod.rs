//! Forecasts a scenario's outcomes for the current controls, and finds the control value that gives a wanted outcome.

mod exact;
mod suggestion;
mod trials;

use std::sync::Arc;

use mien_base::ids::{ControlId, Name, OutcomeId, PersonId};
use mien_base::progress::Progress;
use mien_program::defs::{Exposure, OutcomeDef};
use mien_sim::controls::Controls;
use mien_sim::scene::Setup;
pub use suggestion::ControlSuggestion;
pub use trials::{HitCount, TrialRun};

/// Forecasts outcomes for one setting of the controls. Methods that take a [`Progress`] return `None` if it cancels.
#[derive(Clone, Debug)]
pub struct OutcomeForecaster {
    setup: Setup,
    controls: Arc<Controls>,
}

/// Outcomes that are counted among the same people, and in the same way.
#[derive(Clone, Debug, PartialEq)]
pub struct OutcomeGroup {
    pub among: Name,
    pub figures: Vec<ExpectedOutcome>,
    /// Whether the shares sum to 1, so that the counts are rounded to sum to ten.
    pub is_whole: bool,
    /// How many runs of the scene were sampled. `None` if the figures are exact.
    pub runs: Option<u64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ExpectedOutcome {
    pub outcome: OutcomeId,
    pub name: Name,
    pub share: f64,
    pub in_ten: u8,
    pub control: Option<ControlId>,
}

impl OutcomeForecaster {
    pub fn new(setup: Setup, controls: Arc<Controls>) -> Self {
        Self { setup, controls }
    }

    fn exposure(&self) -> &Exposure {
        &self.controls.scene().scenario.exposure
    }

    /// The people that an outcome applies to.
    fn people(&self, outcome: &OutcomeDef) -> impl Iterator<Item = PersonId> {
        let (scene, who) = (self.controls.scene(), outcome.who);
        let fits = move |person| person != scene.user && who.is_none_or(|who| who.fits(scene.character(person)));
        scene.people.ids().filter(move |&person| fits(person) && self.controls.wants(person))
    }

    /// The groups that need no sampling.
    pub fn exact(&self) -> Vec<OutcomeGroup> {
        self.grouped(self.exposure().outcomes.ids().filter_map(|id| Some((id, self.solve(id)?))), None)
    }

    /// The groups that need sampling. An outcome is left out if it applies to nobody, or if no run of its machine
    /// ended.
    pub fn sampled(&self, progress: Progress<'_>) -> Option<Vec<OutcomeGroup>> {
        let sampled: Vec<_> = self.exposure().outcomes.ids().filter(|&id| self.solve(id).is_none()).collect();
        let (counts, runs) = self.sample(&sampled, progress)?;
        let shares = sampled.into_iter().zip(counts).filter_map(|(id, count)| Some((id, count.share()?)));
        Some(self.grouped(shares, Some(runs)))
    }

    fn grouped(&self, shares: impl Iterator<Item = (OutcomeId, f64)>, runs: Option<u64>) -> Vec<OutcomeGroup> {
        let (outcomes, mut groups) = (&self.exposure().outcomes, Vec::<OutcomeGroup>::new());
        for (outcome, share) in shares {
            let (OutcomeDef { among, control, .. }, name) = (&outcomes[outcome], outcomes.name(outcome).clone());
            let figure = ExpectedOutcome { outcome, name, share, in_ten: in_ten(share), control: *control };
            match groups.iter_mut().find(|group| group.among == *among) {
                Some(group) => group.figures.push(figure),
                None => {
                    groups.push(OutcomeGroup { among: among.clone(), figures: vec![figure], is_whole: false, runs })
                }
            }
        }
        groups.iter_mut().for_each(OutcomeGroup::round_to_ten);
        groups
    }
}

impl PartialEq for OutcomeForecaster {
    /// The setup is not compared, since the controls hold the scene that it produced.
    fn eq(&self, other: &Self) -> bool {
        self.controls == other.controls
    }
}

impl OutcomeGroup {
    pub fn heading(&self) -> String {
        format!("Of 10 {}, about", self.among)
    }

    pub fn basis(&self) -> String {
        self.runs.map_or("Worked out exactly for these people".to_owned(), |runs| {
            format!("From {runs} trial runs of the scene")
        })
    }

    /// If the shares sum to 1, rounds the counts to sum to ten, by the largest remainder method.
    fn round_to_ten(&mut self) {
        let sum: f64 = self.figures.iter().map(|figure| figure.share).sum();
        self.is_whole = (sum - 1.0).abs() < 1e-9;
        if self.is_whole {
            self.figures.iter_mut().for_each(|figure| figure.in_ten = (figure.share * 10.0) as u8);
            let left = 10u8.saturating_sub(self.figures.iter().map(|figure| figure.in_ten).sum());
            let mut by_remainder: Vec<_> = self.figures.iter_mut().collect();
            by_remainder.sort_by(|a, b| (b.share * 10.0).fract().total_cmp(&(a.share * 10.0).fract()));
            by_remainder.into_iter().take(left.into()).for_each(|figure| figure.in_ten += 1);
        }
    }
}

fn in_ten(share: f64) -> u8 {
    (share * 10.0).round() as u8
}
