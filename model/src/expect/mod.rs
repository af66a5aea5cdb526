//! What to expect of a scene's people as its controls stand, and where a control must stand for what is wanted.

mod aim;
mod exact;
mod trials;

use std::sync::Arc;

pub use aim::Aim;
pub use trials::{Count, Trial};

use crate::controls::Controls;
use crate::ids::{ControlId, Name, OutcomeId, PersonId};
use crate::program::{Exposure, Outcome};
use crate::scene::Setup;

/// Is told what share of the work is done, from any thread, and says whether to go on.
pub type Progress<'a> = &'a (dyn Fn(f32) -> bool + Sync);

/// The methods that take a [`Progress`] give nothing once it says to stop.
#[derive(Clone, Debug)]
pub struct Outlook {
    setup: Setup,
    controls: Arc<Controls>,
}

/// Outcomes that are counted among the same people, and in the same way.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    pub among: Name,
    pub figures: Vec<Expected>,
    /// Whether the shares add up to everyone, and so the counts to ten.
    pub is_whole: bool,
    /// How many runs of the scene it rests on. Missing where it is exact.
    pub runs: Option<u64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Expected {
    pub outcome: OutcomeId,
    pub name: Name,
    pub share: f64,
    pub in_ten: u8,
    pub control: Option<ControlId>,
}

impl Outlook {
    pub fn new(setup: Setup, controls: Arc<Controls>) -> Self {
        Self { setup, controls }
    }

    fn exposure(&self) -> &Exposure {
        &self.controls.scene().scenario.exposure
    }

    /// Those whom an outcome is about.
    fn people(&self, outcome: &Outcome) -> impl Iterator<Item = PersonId> {
        let (scene, who) = (self.controls.scene(), outcome.who);
        let fits = move |person| person != scene.user && who.is_none_or(|who| who.fits(scene.character(person)));
        scene.people.ids().filter(move |&person| fits(person) && self.controls.wants(person))
    }

    /// The groups that need no sampling.
    pub fn exact(&self) -> Vec<Group> {
        self.grouped(self.exposure().outcomes.ids().filter_map(|id| Some((id, self.solve(id)?))), None)
    }

    /// The other groups. An outcome that is about nobody, or whose machine no run came to the end of, is left out.
    pub fn sampled(&self, progress: Progress<'_>) -> Option<Vec<Group>> {
        let sampled: Vec<_> = self.exposure().outcomes.ids().filter(|&id| self.solve(id).is_none()).collect();
        let (counts, runs) = self.sample(&sampled, progress)?;
        let shares = sampled.into_iter().zip(counts).filter_map(|(id, count)| Some((id, count.share()?)));
        Some(self.grouped(shares, Some(runs)))
    }

    fn grouped(&self, shares: impl Iterator<Item = (OutcomeId, f64)>, runs: Option<u64>) -> Vec<Group> {
        let (outcomes, mut groups) = (&self.exposure().outcomes, Vec::<Group>::new());
        for (outcome, share) in shares {
            let (Outcome { among, control, .. }, name) = (&outcomes[outcome], outcomes.name(outcome).clone());
            let figure = Expected { outcome, name, share, in_ten: in_ten(share), control: *control };
            match groups.iter_mut().find(|group| group.among == *among) {
                Some(group) => group.figures.push(figure),
                None => groups.push(Group { among: among.clone(), figures: vec![figure], is_whole: false, runs }),
            }
        }
        groups.iter_mut().for_each(Group::round_to_ten);
        groups
    }
}

impl PartialEq for Outlook {
    /// The controls hold the scene, and so all of the setup that matters.
    fn eq(&self, other: &Self) -> bool {
        self.controls == other.controls
    }
}

impl Group {
    pub fn heading(&self) -> String {
        format!("Of 10 {}, about", self.among)
    }

    pub fn basis(&self) -> String {
        self.runs.map_or("Worked out exactly for these people".to_owned(), |runs| {
            format!("From {runs} trial runs of the scene")
        })
    }

    /// Where the shares are a whole, the largest remainders round up.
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
