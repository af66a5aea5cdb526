//! Which traits and weights move an outcome most.

use std::mem;

use mien_base::ids::{Name, TraitId, TransitionId};
use mien_base::progress::Progress;
use mien_program::defs::machine::Weight;

use super::study::MetricStudy;

/// How far a trait is moved each way.
pub const TRAIT_NUDGE: f64 = 20.0;
/// A smaller change is rounding.
const NO_CHANGE: f64 = 1e-9;

#[derive(Clone, Debug, PartialEq)]
pub enum Lever {
    Trait(TraitId),
    /// A transition's weight on a pole or, with `None`, its base weight.
    Weight(TransitionId, Option<Name>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct LeverEffect {
    pub lever: Lever,
    /// The change in the outcome with a trait lowered and raised by [`TRAIT_NUDGE`], or a weight halved and doubled.
    pub changes: [f64; 2],
}

impl LeverEffect {
    fn swing(&self) -> f64 {
        let [down, up] = self.changes;
        down.max(up).max(0.0) - down.min(up).min(0.0)
    }
}

impl MetricStudy<'_> {
    /// The character's traits and the machine's own weights, the strongest first, without those that change nothing.
    pub fn leverage(&self, progress: Progress<'_>) -> Option<Vec<LeverEffect>> {
        let (own, now) = (self.scope.personality, self.figure().value);
        let traits = self.scope.program.vocabulary.traits.ids().map(Lever::Trait);
        let weights = self.machine.transitions.iter().flat_map(|(id, _, transition)| {
            let weight = &transition.choice.weight;
            let terms = weight.terms().iter().map(|term| (Some(term.pole.clone()), term.weight));
            let named = [(None, weight.base())].into_iter().chain(terms).filter(|(_, weight)| *weight > 0.0);
            named.map(move |(pole, _)| Lever::Weight(id, pole))
        });
        let levers: Vec<_> = traits.chain(weights).collect();

        let (mut copy, mut found) = (self.machine.clone(), Vec::new());
        for (done, lever) in levers.iter().enumerate() {
            progress(done as f32 / levers.len() as f32).then_some(())?;
            let figures = match lever {
                Lever::Trait(id) => [-TRAIT_NUDGE, TRAIT_NUDGE]
                    .map(|nudge| self.figure_of(self.machine, &own.clone().with([(*id, own.get(*id) + nudge)]))),
                Lever::Weight(id, pole) => [0.5, 2.0].map(|factor| {
                    let weight = &mut copy.transitions[*id].choice.weight;
                    let original = mem::replace(weight, scaled(weight, pole.as_ref(), factor));
                    let figure = self.figure_of(&copy, own);
                    copy.transitions[*id].choice.weight = original;
                    figure
                }),
            };
            found.push(LeverEffect { lever: lever.clone(), changes: figures.map(|figure| figure.value - now) });
        }
        found.retain(|leverage| {
            leverage.changes.iter().all(|change| change.is_finite()) && leverage.swing() > NO_CHANGE
        });
        found.sort_by(|a, b| b.swing().total_cmp(&a.swing()));
        Some(found)
    }
}

fn scaled(weight: &Weight, pole: Option<&Name>, factor: f64) -> Weight {
    let mut terms = weight.terms().to_vec();
    terms.iter_mut().filter(|term| Some(&term.pole) == pole).for_each(|term| term.weight *= factor);
    Weight::new(weight.base() * if pole.is_none() { factor } else { 1.0 }, terms)
}
