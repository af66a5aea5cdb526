//! Most of a scan's work is in the far part of the view, which few minds in a crowd watch. Their scans leave it out.

use mien_base::ids::{Id, PersonId, SenseId};
use mien_base::time::Tick;
use smallvec::SmallVec;

use super::grid::PeopleGrid;
use super::scan::{MAX_SIGHTINGS, bounds};
use crate::protocol::{BodyStatus, Intent, Percept, Phase, SCAN_EVERY, SenseCone, SensedPerson};

/// The near part reaches as far as any other sense, and at least so far, which covers those whom one might join in talk.
const NEAR_VIEW_M: f64 = 5.0;

/// Gives the view if a scan can leave out its far part. `cones` are then those that it is to cover.
#[inline]
pub(super) fn split_view(
    intent: &Intent,
    status: &BodyStatus,
    (last, tick): (&Percept, Tick),
    grid: &PeopleGrid,
    cones: &mut SmallVec<[SenseCone; 3]>,
) -> Option<SenseCone> {
    const { assert!(SenseId::VIEW.0 == 0) };
    let (&view, others) = intent.fields.split_first().filter(|_| intent.skips_far_view && !status.is_absent)?;
    let near_m =
        others.iter().fold(NEAR_VIEW_M, |near_m, cone| if cone.reach_m > near_m { cone.reach_m } else { near_m });
    let is_in_throng = || {
        let ((low_m, high_m), mut count) = (bounds(view, status.facing), 0);
        grid.for_each_run(status.position_m + low_m, status.position_m + high_m, |run| count += run.len());
        count > MAX_SIGHTINGS
    };
    // In a throng, only a whole scan can tell who are the nearest. One gathers slowly, so it is looked for every 2 s.
    if view.reach_m <= near_m || (last.far_view.is_none() || tick % Phase::PERIOD < SCAN_EVERY) && is_in_throng() {
        return None;
    }
    cones.clear();
    cones.extend_from_slice(&intent.fields);
    cones[SenseId::VIEW.index()].reach_m = near_m;
    Some(view)
}

/// Lists someone in the far view, until the next scan.
pub(super) fn add_to_view(percept: &mut Percept, person: PersonId) {
    if let Err(place) = percept.sightings.binary_search_by_key(&person, |sighting| sighting.person) {
        percept.sightings.insert(place, SensedPerson { person, senses: 1 << SenseId::VIEW.0 });
    }
}
