//! The draws of one run, kept so that its likelihood can be worked out for other weights.

use mien_base::ids::{GoalId, Id, PersonId, TraitId};
use mien_base::random::hash;
use mien_base::time::Tick;
use mien_program::defs::expr::{ExprRole, Scope, Var};
use mien_program::defs::machine::WeightedChoice;
use mien_program::defs::personality::{Personality, TRAIT_RANGE};
use mien_sim::protocol::Party;
use mien_sim::scene::Scene;
use mien_sim::trace::Decision;

use super::weights::WeightTable;

#[derive(Default)]
pub(super) struct Draws {
    heads: Vec<Head>,
    offers: Vec<Offer>,
    /// How many traits are followed. It is 0 unless causes are sought.
    traits: usize,
    /// For each offer and trait, how fast the logarithm of the weight grows with the trait.
    trait_slopes: Vec<f32>,
    /// When the last draw was made, by whom, and for which goal and target.
    last_made: Option<(Tick, PersonId, Option<GoalId>, Option<Party>)>,
}

struct Head {
    tick: u32,
    maker: u32,
    /// Its offers end here, and start where those of the last draw end.
    end: u32,
    chosen: u32,
    is_followed: bool,
}

/// An option that could win a draw.
#[derive(Clone, Copy)]
pub(super) struct Offer {
    pub site: u32,
    /// In proportion to its weight at a shift of 0.
    weight: f32,
}

pub(super) struct Draw<'a> {
    pub tick: Tick,
    maker: u32,
    pub offers: &'a [Offer],
    /// The winner's place among `offers`.
    pub chosen: usize,
    /// Whether the same goal drew again at once.
    pub is_followed: bool,
    trait_slopes: &'a [f32],
}

impl Draws {
    pub fn following(traits: usize) -> Self {
        Self { traits, ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.heads.len()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.heads[..]) + size_of_val(&self.offers[..]) + size_of_val(&self.trait_slopes[..])
    }

    /// `factors` are what the weights of `scene`'s program have been multiplied by.
    pub fn add(
        &mut self,
        tick: Tick,
        made: (PersonId, &Decision),
        scene: &Scene,
        table: &WeightTable,
        factors: &[f64],
    ) {
        let ((person, decision), program) = (made, &scene.program);
        let character = scene.people[person].character;
        let open = decision.options.iter().enumerate().filter(|(_, option)| option.weight > Some(0.0));
        // No scaling changes a draw that only one option can win, or one among weights that are all 0.
        if open.clone().count() < 2 {
            return;
        }
        let site_and_choice = |(place, option): (usize, &mien_sim::trace::Candidate)| {
            let (site, choice) = match decision.site.zip(option.transition) {
                Some(((_, machine, _), id)) => {
                    (table.transition(machine, id)?, &program.machines[machine].transitions[id].choice)
                }
                None => (table.idle(character?, place)?, &program.characters[character?].idle[place].choice),
            };
            Some((site, choice, option.weight? / factors[site as usize]))
        };
        let Some(offers) = open.clone().map(site_and_choice).collect::<Option<Vec<_>>>() else { return };
        let total: f64 = offers.iter().map(|(.., weight)| weight).sum();
        for (site, choice, weight) in offers {
            self.offers.push(Offer { site, weight: ((weight / total) as f32).max(f32::MIN_POSITIVE) });
            let slope = |index| trait_slope(choice, decision, &scene.people[person].personality, TraitId::new(index));
            self.trait_slopes.extend((0..self.traits).map(slope));
        }
        let chosen = open.take_while(|&(place, _)| place != decision.chosen).count() as u32;
        let made = (tick, person, decision.site.map(|(goal, ..)| goal), decision.target);
        if let Some(last) = self.heads.last_mut() {
            last.is_followed = self.last_made == Some(made);
        }
        self.last_made = Some(made);
        let maker = maker_key(scene.people.name(person));
        self.heads.push(Head { tick: tick as u32, maker, end: self.offers.len() as u32, chosen, is_followed: false });
    }

    pub fn iter(&self) -> impl Iterator<Item = Draw<'_>> {
        self.heads.iter().scan(0, |start, head| {
            let range = std::mem::replace(start, head.end as usize)..head.end as usize;
            let trait_slopes = &self.trait_slopes[range.start * self.traits..range.end * self.traits];
            Some(Draw {
                tick: head.tick.into(),
                maker: head.maker,
                offers: &self.offers[range],
                chosen: head.chosen as usize,
                is_followed: head.is_followed,
                trait_slopes,
            })
        })
    }
}

/// A person by their name, since a newcomer may get the id of someone who has left.
fn maker_key(name: &str) -> u32 {
    hash(&[name]) as u32
}

impl Draw<'_> {
    pub fn is_by(&self, person: &str) -> bool {
        self.maker == maker_key(person)
    }

    /// Each offer's site and chance, once the weights have been multiplied by `factors`.
    pub fn chances(&self, factors: &[f64]) -> impl Iterator<Item = (usize, f64)> + Clone {
        let weight = move |offer: &Offer| f64::from(offer.weight) * factors[offer.site as usize];
        let total: f64 = self.offers.iter().map(weight).sum();
        self.offers.iter().map(move |offer| (offer.site as usize, weight(offer) / total))
    }

    pub fn chance_of_chosen(&self, factors: &[f64]) -> f64 {
        self.chances(factors).nth(self.chosen).map_or(1.0, |(_, chance)| chance)
    }

    pub fn chosen_site(&self) -> usize {
        self.offers[self.chosen].site as usize
    }

    pub fn trait_slopes(&self, offer: usize) -> impl Iterator<Item = f64> {
        let traits = self.trait_slopes.len() / self.offers.len();
        self.trait_slopes[offer * traits..][..traits].iter().map(|&slope| f64::from(slope))
    }
}

/// What a decision read, with one of the decider's traits changed.
struct InputScope<'a> {
    inputs: &'a [(Var, f64)],
    personality: Personality,
}

impl Scope for InputScope<'_> {
    fn personality(&self) -> &Personality {
        &self.personality
    }

    fn value(&self, var: Var) -> f64 {
        match var {
            Var::Trait(ExprRole::Me, id) => self.personality.get(id),
            _ => self.inputs.iter().find(|(read, _)| *read == var).map_or(0.0, |(_, value)| *value),
        }
    }
}

fn trait_slope(choice: &WeightedChoice, decision: &Decision, own: &Personality, id: TraitId) -> f32 {
    // The traits that the decision read may have been masked.
    let read = decision.inputs.iter().filter_map(|&(var, value)| match var {
        Var::Trait(ExprRole::Me, id) => Some((id, value)),
        _ => None,
    });
    let Some((_, value)) = read.clone().find(|&(read, _)| read == id) else { return 0.0 };
    let weight = |value: f64| {
        let scope =
            InputScope { inputs: &decision.inputs, personality: own.clone().with(read.clone().chain([(id, value)])) };
        choice.weight.value(&scope) * choice.factor(&scope)
    };
    let [low, high] = [-0.5, 0.5].map(|offset| (value + offset).clamp(TRAIT_RANGE[0], TRAIT_RANGE[1]));
    ((weight(high) - weight(low)) / (high - low) / weight(value)) as f32
}
