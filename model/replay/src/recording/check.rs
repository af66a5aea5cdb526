use mien_base::ids::{Id, PersonId};
use mien_base::random::fnv1a;
use mien_sim::simulation::Simulation;

/// A hash of everyone's position, facing and moods. Recordings store it, so what it covers must never change.
pub fn value(simulation: &Simulation) -> u64 {
    let of_person = |person: PersonId| {
        let body = &simulation.world().bodies()[person.index()];
        [body.position_m, body.facing]
            .into_iter()
            .flat_map(|pair| pair.to_array())
            .chain(simulation.minds().moods(person))
    };
    fnv1a(simulation.scene().people.ids().flat_map(of_person).flat_map(f64::to_le_bytes))
}
