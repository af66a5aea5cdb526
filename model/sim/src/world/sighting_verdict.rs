//! Why one person does not perceive another.

use mien_base::ids::{Id, PersonId, SenseId};

use super::perception::MAX_SIGHTINGS;
use super::{World, WorldDriver};
use crate::protocol::{Intents, SenseCone, WorldReport};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SightingVerdict {
    Perceived,
    /// One of the two is not in the scene, or has not been placed.
    Nowhere(PersonId),
    /// The game says whom the observer perceives, and has left them out.
    NotGiven,
    TooFar {
        distance_m: f64,
        reach_m: f64,
    },
    /// Both angles are from straight ahead.
    OffToTheSide {
        angle_deg: f64,
        limit_deg: f64,
    },
    BehindWall,
    /// By the game's sense filter.
    Refused,
    /// Attention is a part of view.
    NotInView,
    /// The observer perceives this many who are nearer, which is the limit.
    Crowded(usize),
    /// They have come within the sense since the observer's last scan.
    NotScanned,
}

impl World {
    /// As of the last tick.
    pub fn sighting_verdict(
        &self,
        [observer, other]: [PersonId; 2],
        sense: SenseId,
        intents: &Intents,
        report: &WorldReport,
    ) -> SightingVerdict {
        let (percept, cone) =
            (&report.percepts[observer.index()], intents.each[observer.index()].fields[sense.index()]);
        let (status, there_m) = (&report.statuses[observer.index()], report.statuses[other.index()].position_m);
        let nowhere = [observer, other].into_iter().find(|person| !report.statuses[person.index()].is_on_ground());
        let distance_m = status.position_m.distance(there_m);
        let occluders = &self.state.terrain.occluders;
        let is_far_in_view =
            nowhere.is_none() && percept.far_view.is_some_and(|view| occluders.is_within_sense(status, view, there_m));
        let perceives = |sense| percept.lists(other, sense) || sense == SenseId::VIEW && is_far_in_view;
        if perceives(sense) {
            SightingVerdict::Perceived
        } else if let Some(person) = nowhere {
            SightingVerdict::Nowhere(person)
        } else if report.given.contains_key(&observer) {
            SightingVerdict::NotGiven
        } else if distance_m > cone.reach_m {
            SightingVerdict::TooFar { distance_m, reach_m: cone.reach_m }
        } else if !occluders.is_within_sense(status, SenseCone { through_walls: true, ..cone }, there_m) {
            let degrees = |cos: f64| libm::acos(cos.clamp(-1.0, 1.0)).to_degrees();
            let angle_deg = degrees((there_m - status.position_m).normalize_or_zero().dot(status.facing));
            SightingVerdict::OffToTheSide { angle_deg, limit_deg: degrees(cone.half_angle_cos) }
        } else if !cone.through_walls && occluders.hide(status.position_m, there_m) {
            SightingVerdict::BehindWall
        } else if matches!(&self.driver, WorldDriver::Hosted(driver) if driver.has_refused(observer, other, sense)) {
            SightingVerdict::Refused
        } else if sense == SenseId::ATTENTION && !perceives(SenseId::VIEW) {
            SightingVerdict::NotInView
        } else if percept.sightings.len() >= MAX_SIGHTINGS {
            SightingVerdict::Crowded(MAX_SIGHTINGS)
        } else {
            SightingVerdict::NotScanned
        }
    }
}
