//! One person's look round: whom each of their senses perceives.

use glam::DVec2;
use mien_base::ids::{PersonId, SenseId};

use super::grid::PeopleGrid;
use crate::protocol::{BodyStatus, SenseCone, SensedPerson};
use crate::scene::People;
use crate::world::occluders::Occluders;

/// In a dense crowd, a character perceives only the nearest so many.
const MAX_SIGHTINGS: usize = 64;
/// Widens a cone, so that rounding never loses someone on its edge.
const EDGE: f64 = 1e-12;

/// Keeps its buffers from one scan to the next.
pub(super) struct Scanner<'a> {
    people: &'a People,
    grid: &'a PeopleGrid,
    occluders: &'a Occluders,
    candidates: Vec<(PersonId, DVec2)>,
    /// A person in the high half and their senses in the low, so that they sort as plain numbers.
    found: Vec<u64>,
    sightings: Vec<SensedPerson>,
}

impl<'a> Scanner<'a> {
    pub fn new(people: &'a People, grid: &'a PeopleGrid, occluders: &'a Occluders) -> Self {
        Self { people, grid, occluders, candidates: Vec::new(), found: Vec::new(), sightings: Vec::new() }
    }

    /// Whom someone perceives, sorted by id.
    pub fn scan(&mut self, me: PersonId, status: &BodyStatus, cones: &[SenseCone]) -> &[SensedPerson] {
        self.found.clear();
        if let Some(widest) = cones.iter().copied().reduce(enclosing).filter(|_| !status.is_absent) {
            let count = self.gather(me, status, widest);
            self.sift(count, status, cones);
        }
        self.found.sort_unstable();
        self.sightings.clear();
        self.sightings
            .extend(self.found.iter().map(|&key| SensedPerson { person: person_of(key), senses: key as u16 }));
        &self.sightings
    }

    /// Puts everyone in `cone` at the start of the candidates, and says how many they are.
    fn gather(&mut self, me: PersonId, status: &BodyStatus, cone: SenseCone) -> usize {
        let (here, facing, mut kept) = (status.position_m, status.facing, 0);
        let (low_m, high_m) = bounds(cone, facing);
        self.grid.for_each_run(here + low_m, here + high_m, |run| {
            if self.candidates.len() < kept + run.len() {
                self.candidates.resize(2 * (kept + run.len()), Default::default());
            }
            // Writing each and then perhaps counting it avoids a branch that no processor can predict.
            for &(person, there) in run {
                self.candidates[kept] = (person, there);
                kept += usize::from(covers(cone, facing, there - here) & (person != me));
            }
        });
        kept
    }

    /// Works out which senses perceive each candidate, and keeps the nearest of those whom any does.
    fn sift(&mut self, count: usize, status: &BodyStatus, cones: &[SenseCone]) {
        let (here, candidates) = (status.position_m, &mut self.candidates[..count]);
        if count > MAX_SIGHTINGS {
            candidates.sort_unstable_by(|a, b| {
                here.distance_squared(a.1)
                    .total_cmp(&here.distance_squared(b.1))
                    .then_with(|| self.people.order(a.0, b.0))
            });
        }
        let bounds = candidates.iter().fold((here, here), |(low, high), &(_, there)| (low.min(there), high.max(there)));
        let occluders = self.occluders.within(bounds);
        let unblockable = bits(cones, |cone| cone.through_walls);
        for &(person, there) in &*candidates {
            let mut senses = bits(cones, |cone| covers(cone, status.facing, there - here));
            if occluders.iter().any(|occluder| occluder.hides(here, there)) {
                senses &= unblockable;
            }
            // Attention is a part of view.
            if senses >> SenseId::VIEW.0 & 1 == 0 {
                senses &= !(1 << SenseId::ATTENTION.0);
            }
            if senses != 0 {
                self.found.push(u64::from(person.0) << 32 | u64::from(senses));
                if self.found.len() == MAX_SIGHTINGS {
                    break;
                }
            }
        }
    }
}

fn person_of(key: u64) -> PersonId {
    PersonId((key >> 32) as u32)
}

fn enclosing(a: SenseCone, b: SenseCone) -> SenseCone {
    SenseCone { reach_m: a.reach_m.max(b.reach_m), half_angle_cos: a.half_angle_cos.min(b.half_angle_cos), ..a }
}

/// The low and high corners of a box round a cone, from its tip.
fn bounds(cone: SenseCone, facing: DVec2) -> (DVec2, DVec2) {
    const MARGIN_M: f64 = 0.01;
    let cos = cone.half_angle_cos;
    let sideways = (1.0 - cos * cos).max(0.0).sqrt() * facing.perp().abs();
    let extent = |ahead: DVec2| {
        let edge = (ahead * cos + sideways).max(DVec2::ZERO);
        DVec2::select(ahead.cmpge(DVec2::splat(cos)), DVec2::ONE, edge) * cone.reach_m + MARGIN_M
    };
    (-extent(-facing), extent(facing))
}

#[inline]
fn covers(cone: SenseCone, facing: DVec2, offset: DVec2) -> bool {
    // Comparing squares that keep their sign saves a square root.
    let squared = |value: f64| value * value.abs();
    let distance_squared = offset.length_squared();
    (distance_squared <= squared(cone.reach_m))
        & (squared(facing.dot(offset)) >= squared(cone.half_angle_cos - EDGE) * distance_squared)
}

/// A bit for each cone that passes.
#[inline]
fn bits(cones: &[SenseCone], passes: impl Fn(SenseCone) -> bool) -> u16 {
    cones.iter().rev().fold(0, |bits, &cone| bits << 1 | u16::from(passes(cone)))
}

#[cfg(test)]
mod tests {
    use mien_base::geometry::heading;
    use mien_base::random::Rng;

    use super::*;

    #[test]
    fn a_cones_box_holds_all_that_it_covers() {
        let mut rng = Rng::new(1, &[]);
        for _ in 0..20_000 {
            let cone = SenseCone { reach_m: 10.0, half_angle_cos: rng.between(-1.0, 1.0), through_walls: false };
            let (facing, offset) =
                (heading(rng.between(0.0, 7.0)), heading(rng.between(0.0, 7.0)) * rng.between(8.0, 10.0));
            let (low, high) = bounds(cone, facing);
            assert!(!covers(cone, facing, offset) || offset.clamp(low, high) == offset, "{cone:?} {facing} {offset}");
        }
    }
}
