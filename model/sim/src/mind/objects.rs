//! One character's dealings with objects: queueing, reserving and sitting.

use glam::DVec2;
use mien_base::ids::PlaceId;
use mien_base::time::Tick;
use mien_program::defs::Area;

use super::goal_state::{Activity, Progress, Queueing};
use super::mind_tick::MindTick;
use super::occupancy::Claims;
use super::schedule::WATCHFUL_EVERY;
use super::state::{Claim, Mind};
use crate::protocol::{BodyAction, FailureReason, OrderOutcome, Party, Spot};
use crate::saved::QueuePhase;
use crate::scene::{AreaId, gap_m};

/// Someone this near the end of a line has joined it.
const JOINING_M: f64 = 1.2;
/// How exactly people stand in their place.
const IN_PLACE_M: f64 = 0.1;
/// Someone who sits this near one of an object's places sits at that object.
const ON_SEAT_M: f64 = 0.5;

/// What a queueing character does next.
pub(super) enum QueueMove {
    GoOn(Queueing, Option<BodyAction>),
    Served,
    GiveUp,
}

impl MindTick<'_> {
    fn here_m(&self) -> DVec2 {
        self.status().position_m
    }

    /// Of the objects that a party names, the best of those that fit: the lowest rank, and then the nearest.
    fn best_object(
        &self,
        party: Option<Party>,
        rank: impl Fn(AreaId, &Area) -> Option<usize>,
    ) -> Result<Option<AreaId>, FailureReason> {
        let Some(Party::Place(label)) = party else { return Err(FailureReason::NoTarget) };
        let objects = self.context.scene.objects_near(self.here_m(), label);
        objects.clone().next().ok_or(FailureReason::NoPlace)?;
        let ranked = objects.filter_map(|(id, area)| Some((rank(id, area)?, gap_m(area, self.here_m()), id)));
        Ok(ranked.min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|(.., id)| id))
    }

    /// The nearest with room, unless the character uses one already.
    pub(super) fn object_with_room(&self, party: Option<Party>) -> Result<Option<AreaId>, FailureReason> {
        self.best_object(party, |id, area| {
            let usage = self.context.occupancy.of(id);
            usage.admits(self.me, area.room()).then(|| usize::from(!usage.is_used_by(self.me)))
        })
    }

    pub(super) fn party_of(&self, object: AreaId) -> Option<Party> {
        self.context.scene.area(object).labels.first().copied().map(Party::Place)
    }

    /// Where to sit. The world finds the nearest free seat, so one object is singled out only where claims rule some out.
    pub(super) fn seating(&self, party: Option<Party>) -> Result<PlaceId, FailureReason> {
        let Some(Party::Place(label)) = party else { return Err(FailureReason::NoTarget) };
        let is_limited = |(id, area): (AreaId, &Area)| {
            let usage = self.context.occupancy.of(id);
            area.capacity.is_some() || !(usage.reserved.is_empty() && usage.served.is_empty())
        };
        if !self.context.scene.objects_near(self.here_m(), label).any(is_limited) {
            return Ok(label);
        }
        let object = self.object_with_room(party)?.ok_or(FailureReason::NoSeat)?;
        self.context.scene.area(object).labels.first().copied().ok_or(FailureReason::NoPlace)
    }

    pub(super) fn start_queueing(
        &mut self,
        party: Option<Party>,
        deadline: Tick,
    ) -> Result<(Queueing, BodyAction), FailureReason> {
        let wait = |id, area: &Area| {
            let usage = self.context.occupancy.of(id);
            Some(usage.line.len() + usize::from(usage.user_count() >= area.room()))
        };
        let object = self.best_object(party, wait)?.ok_or(FailureReason::NoPlace)?;
        let ahead = self.context.occupancy.of(object).line.len() as u32;
        self.mind.turn = None;
        self.wake_at(self.now() + 1);
        Ok((
            Queueing { object, joined: None, deadline, phase: QueuePhase::Walking(ahead) },
            self.walk_in_line(object, ahead),
        ))
    }

    fn walk_in_line(&self, object: AreaId, ahead: u32) -> BodyAction {
        let spot = Spot::at(self.context.scene.area(object).line_spot_m(ahead as usize));
        BodyAction::GoTo { target: Some(Party::Spot(spot)), within_m: Some(IN_PLACE_M), hurry: 1.0 }
    }

    /// A place in line that cannot be reached is kept from where the walk ended, so `outcome` may be a failure.
    pub(super) fn move_in_queue(&mut self, queueing: Queueing, outcome: Option<OrderOutcome>) -> QueueMove {
        let (area, usage) = (self.context.scene.area(queueing.object), self.context.occupancy.of(queueing.object));
        let go_on = |phase, action| QueueMove::GoOn(Queueing { phase, ..queueing }, Some(action));
        let (stay, stand) = (QueueMove::GoOn(queueing, None), BodyAction::Stand { ticks: Tick::MAX });
        if queueing.phase == QueuePhase::Called {
            return if outcome.is_some() { QueueMove::Served } else { stay };
        }
        if queueing.joined.is_some() && usage.served.contains(&self.me) {
            let target = self.party_of(queueing.object);
            return go_on(QueuePhase::Called, BodyAction::GoTo { target, within_m: None, hurry: 1.0 });
        }
        if self.now() >= queueing.deadline {
            return QueueMove::GiveUp;
        }
        self.wake_at(queueing.deadline);
        let place = usage.line.iter().position(|&other| other == self.me).filter(|_| queueing.joined.is_some());
        let ahead = place.unwrap_or(usage.line.len());
        let (spot_m, number) = (area.line_spot_m(ahead), ahead as u32);
        if place.is_none() {
            let is_near = self.here_m().distance(spot_m) <= JOINING_M
                || ahead == 0 && gap_m(area, self.here_m()) <= gap_m(area, spot_m);
            if is_near || outcome.is_some() && queueing.phase == QueuePhase::Walking(number) {
                self.wake_at(self.now() + 1);
                // No place has this number, so the next tick sets off for the right one.
                let phase = QueuePhase::Standing(u32::MAX);
                return QueueMove::GoOn(
                    Queueing { joined: Some(self.now()), phase, ..queueing },
                    outcome.map(|_| stand),
                );
            }
            self.wake_at(self.schedule.phase.next_due(self.now(), WATCHFUL_EVERY));
        }
        match queueing.phase {
            QueuePhase::Walking(own) | QueuePhase::Turning(own) | QueuePhase::Standing(own) if own != number => {
                go_on(QueuePhase::Walking(number), self.walk_in_line(queueing.object, number))
            }
            _ if outcome.is_none() => stay,
            QueuePhase::Walking(_) => {
                let ahead_m =
                    ahead.checked_sub(1).map_or(area.shape.nearest_point(spot_m), |next| area.line_spot_m(next));
                go_on(QueuePhase::Turning(number), BodyAction::Face { target: Some(Party::Spot(Spot::at(ahead_m))) })
            }
            _ => go_on(QueuePhase::Standing(number), stand),
        }
    }

    /// Gives up the turn at an object, if this action walks anywhere else.
    pub(super) fn leave_turn_for(&mut self, action: &BodyAction) {
        let Some(labels) = self.mind.turn.map(|turn| &self.context.scene.area(turn.object).labels) else { return };
        let stays = match action {
            BodyAction::GoTo { target: Some(Party::Place(place)), .. } | BodyAction::Sit { on: place, .. } => {
                labels.contains(place)
            }
            BodyAction::GoTo { .. }
            | BodyAction::GoAway { .. }
            | BodyAction::Wander { .. }
            | BodyAction::WalkIn
            | BodyAction::WalkOut => false,
            _ => true,
        };
        self.mind.turn.take_if(|_| !stays);
    }

    /// Drops a reservation that the last tick refused.
    pub(super) fn check_reservation(&mut self) {
        let (occupancy, me) = (self.context.occupancy, self.me);
        self.mind.reservation.take_if(|claim| !occupancy.of(claim.object).reserved.contains(&me));
    }

    /// The claims before and after this tick, if they differ.
    pub(super) fn state_claims(&mut self, was_roused: bool) -> Option<[Claims; 2]> {
        let (before, status) = (self.mind.claims, self.status());
        let seat = match before.seat {
            _ if !status.is_seated => None,
            None if status.changes.body || was_roused => self.seat_under(),
            known => known,
        };
        self.mind.claims = Claims { seat, ..self.mind.own_claims() };
        (self.mind.claims != before).then_some([before, self.mind.claims])
    }

    fn seat_under(&self) -> Option<AreaId> {
        let is_under =
            |area: &Area| area.seats_m.iter().any(|&at| area.shape.to_world(at).distance(self.here_m()) <= ON_SEAT_M);
        self.context.scene.areas_near(self.here_m()).find(|(_, area)| is_under(area)).map(|(id, _)| id)
    }
}

impl Mind {
    /// What it claims by its own doing, which leaves out its seat. A claim ends with its goal.
    pub(super) fn own_claims(&mut self) -> Claims {
        let is_over = |claim: &mut Claim| {
            claim.goal_key.is_some_and(|key| {
                self.active_goals.iter().all(|goal| goal.goal_key != key || goal.since > claim.since)
            })
        };
        self.turn.take_if(is_over);
        self.reservation.take_if(is_over);
        let dated = |claim: Claim| (claim.object, claim.since);
        let in_line = match self.activity {
            Some(Activity { progress: Some(Progress::Queueing(queueing)), .. }) => {
                Some(queueing.object).zip(queueing.joined)
            }
            _ => None,
        };
        Claims { queue: in_line.or(self.turn.map(dated)), reservation: self.reservation.map(dated), seat: None }
    }
}
