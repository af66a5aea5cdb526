//! The orders in which pickers and sliders list traits.

use mien_base::ids::{Id, Name, TraitId};
use mien_program::defs::Vocabulary;
use mien_program::defs::expr::Var;
use mien_program::defs::machine::Machine;
use mien_program::defs::personality::BIG_FIVE;

/// All traits, the most heavily weighted in this machine first.
pub fn traits_by_weight(machine: &Machine, vocabulary: &Vocabulary) -> Vec<TraitId> {
    let mut weights = vec![0.0; vocabulary.traits.len()];
    for term in machine.transitions.values().flat_map(|transition| transition.choice.weight.terms()) {
        if let Var::Trait(_, id) = term.var {
            weights[id.index()] += term.weight;
        }
    }
    let mut ids: Vec<_> = vocabulary.traits.ids().collect();
    ids.sort_by(|a, b| f64::total_cmp(&weights[b.index()], &weights[a.index()]));
    ids
}

/// All traits, the project's own before the Big Five, since its machines most likely weigh those.
pub fn own_traits_first(vocabulary: &Vocabulary) -> impl Iterator<Item = (TraitId, &Name)> {
    let traits = || vocabulary.traits.iter().map(|(id, name, _)| (id, name));
    traits().skip(BIG_FIVE.len()).chain(traits().take(BIG_FIVE.len()))
}
