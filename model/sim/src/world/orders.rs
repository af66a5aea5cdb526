//! Turns a mind's order into a body's task: where exactly to go, and for how long.

use std::f64::consts::{PI, TAU};
use std::sync::Arc;

use glam::DVec2;
use mien_base::geometry::heading;
use mien_base::ids::Id;
use mien_base::limits;
use mien_base::random::Rng;
use mien_base::time::{TICKS_PER_SECOND, Tick};

use super::body::{Body, BodyTask, Question};
use super::environment::Environment;
use super::terrain::ARMS_REACH_M;
use super::walk::Walk;
use crate::protocol::{BodyAction, FailureReason, OrderOutcome, Party, WalkSettings};

/// Long enough to turn right round.
pub(super) const TURNING: Tick = TICKS_PER_SECOND / 2;
/// How many random spots are tried before a walk to one of them fails.
const TRIES: usize = 32;

impl Body {
    pub(super) fn obey(&mut self, action: &BodyAction, gait: WalkSettings, environment: &Environment<'_>) {
        (self.outcome, self.speech, self.question) = (None, None, None);
        let stays_seated = self.is_seated
            && !matches!(
                action,
                BodyAction::GoTo { .. }
                    | BodyAction::GoAway { .. }
                    | BodyAction::Wander { .. }
                    | BodyAction::WalkIn
                    | BodyAction::WalkOut
            );
        if !stays_seated && !matches!(action, BodyAction::Sit { .. }) {
            self.leave_seat();
        }
        self.task = self
            .task_for(action, gait, environment)
            .unwrap_or_else(|| self.failing(environment, self.failure_reason(action, environment)));
    }

    /// Why an action gave no task.
    fn failure_reason(&self, action: &BodyAction, environment: &Environment<'_>) -> FailureReason {
        match *action {
            BodyAction::GoTo { target: None | Some(Party::Group(_)), .. } => FailureReason::NoTarget,
            BodyAction::GoTo { target: Some(Party::Place(place)), .. } | BodyAction::Sit { on: place, .. }
                if environment.terrain.nearest_place(self.position_m, place).is_none() =>
            {
                FailureReason::NoPlace
            }
            BodyAction::Sit { .. } => FailureReason::NoSeat,
            _ => FailureReason::NoRoute,
        }
    }

    /// Gives nothing where the action cannot be done.
    fn task_for(&mut self, action: &BodyAction, gait: WalkSettings, environment: &Environment<'_>) -> Option<BodyTask> {
        Some(match action {
            BodyAction::Stand { ticks } => self.stand(environment, *ticks, None),
            BodyAction::Converse { ticks } => BodyTask::Converse { until: environment.tick.saturating_add(*ticks) },
            BodyAction::Say { line, to, ticks } => {
                self.speech = Some(line.clone());
                self.stand(environment, *ticks, *to)
            }
            BodyAction::Ask { line, choices, ticks } => {
                self.speech = Some(line.clone());
                self.question = Some(Arc::new(Question { line: line.clone(), choices: choices.clone() }));
                self.stand(environment, *ticks, Some(environment.scene.user))
            }
            BodyAction::Face { target } => {
                let look = self
                    .direction_to(*target, environment)
                    .unwrap_or_else(|| self.facing.rotate(heading(self.rng.between(-2.0, 2.0))));
                BodyTask::Stand {
                    until: environment.tick + TURNING,
                    attend: target.and_then(Party::person),
                    look,
                    then: OrderOutcome::Done,
                }
            }
            BodyAction::GoTo { target, within_m, hurry } => {
                BodyTask::Walk(Walk { hurry: *hurry, ..self.walk_to((*target)?, *within_m, gait, environment)? })
            }
            BodyAction::GoAway { target, distance_m, hurry } => {
                let away = -self.direction_to(*target, environment).unwrap_or(-self.facing).normalize_or(self.facing);
                // Directly away at first, and more to the side with each failed try.
                let spot = self.random_spot(environment, |rng, share| {
                    away.rotate(heading(rng.between(-PI, PI) * (0.15 + 0.85 * share)))
                        * *distance_m
                        * (1.0 - 0.8 * share)
                });
                BodyTask::Walk(Walk { hurry: *hurry, ..Walk::to(spot?, 0.0) })
            }
            BodyAction::Wander { distance_m, hurry } => {
                let spot = self.random_spot(environment, |rng, share| {
                    heading(rng.between(0.0, TAU)) * *distance_m * rng.between(0.4, 1.0) * (1.0 - 0.8 * share)
                });
                BodyTask::Walk(Walk { hurry: *hurry, ..Walk::to(spot?, 0.0) })
            }
            BodyAction::WalkIn => BodyTask::Walk(Walk::to(self.home_m, 0.0)),
            BodyAction::WalkOut => self.remedy(environment),
            BodyAction::Sit { ticks, .. } => {
                let seat = environment.terrain.seats[self.seat?];
                self.is_seated = false;
                BodyTask::Walk(Walk { then_sit: Some(*ticks), ..Walk::to(seat.position_m, ARMS_REACH_M) })
            }
        })
    }

    fn direction_to(&self, target: Option<Party>, environment: &Environment<'_>) -> Option<DVec2> {
        let there = match target? {
            Party::Person(person) => environment.positions[person.index()],
            Party::Place(place) => environment.terrain.nearest_place(self.position_m, place)?.shape.centre,
            Party::Group(_) => return None,
        };
        Some(there - self.position_m)
    }

    fn walk_to(
        &mut self,
        target: Party,
        within_m: Option<f64>,
        gait: WalkSettings,
        environment: &Environment<'_>,
    ) -> Option<Walk> {
        let (here, terrain) = (self.position_m, environment.terrain);
        match target {
            Party::Person(person) => Some(Walk {
                target_person: Some(person),
                ..Walk::to(environment.positions[person.index()], within_m.unwrap_or(gait.personal_distance_m))
            }),
            Party::Place(place) => {
                let area = terrain.nearest_place(here, place)?;
                if !area.is_zone {
                    return Some(Walk::to(area.shape.nearest_point(here), within_m.unwrap_or(ARMS_REACH_M)));
                }
                let spot = self.random_spot(environment, |rng, _| area.shape.point_at(rng.unit(), rng.unit()) - here);
                Some(Walk::to(spot?, within_m.unwrap_or(0.0)))
            }
            Party::Group(_) => None,
        }
    }

    /// The first reachable spot among those that `offset` proposes. It is told what share of the tries is used up.
    fn random_spot(&mut self, environment: &Environment<'_>, offset: impl Fn(&mut Rng, f64) -> DVec2) -> Option<DVec2> {
        let (here, farthest) = (self.position_m, DVec2::splat(limits::GROUND_SIDE_M));
        let mut spots = (0..TRIES)
            .map(|tried| here + offset(&mut self.rng, tried as f64 / TRIES as f64).clamp(-farthest, farthest));
        spots.find_map(|spot| environment.terrain.reachable_near(here, spot, 0.0))
    }
}
