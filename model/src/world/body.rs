use std::f64::consts::TAU;
use std::sync::Arc;

use glam::DVec2;

use super::Ground;
use super::doors::FADE;
use super::terrain::Terrain;
use super::walk::Walk;
use crate::exchange::{Company, FailureReason, Intent, Outcome};
use crate::feed::Assignment;
use crate::geometry::heading;
use crate::ids::{Id, Name, PersonId, PlaceId};
use crate::random::Stream;
use crate::scene::{Scene, Start};
use crate::time::{TICK_S, TICKS_PER_SECOND, Tick};

/// The cosine and sine of the most that a body turns in a tick: 12 degrees.
const TURN_PER_TICK: DVec2 = DVec2::new(0.978_147_600_733_805_7, 0.207_911_690_817_759_34);
/// A step fails after a moment, so that one which always fails is not retried in every tick.
const HESITATION: Tick = TICKS_PER_SECOND / 2;

/// Two who lean in and gesture would touch if they stepped nearer than this.
const GESTURE_ROOM_M: f64 = 1.05;
/// The farthest that someone steps toward their company or back, and how fast.
const STEP_M: f64 = 0.4;
const SHUFFLE_M_PER_S: f64 = 0.35;

#[derive(Clone, Debug)]
pub struct Body {
    pub position_m: DVec2,
    /// A unit vector.
    pub facing: DVec2,
    pub is_seated: bool,
    /// 0 for someone who is absent, and less than 1 in a doorway.
    pub presence: f32,
    pub speech: Option<Name>,
    pub question: Option<Arc<Question>>,
    pub(super) task: Task,
    /// The places that a game says it is in.
    pub(super) places: Vec<PlaceId>,
    /// Where it starts, or walks to when it arrives.
    pub(super) home_m: DVec2,
    /// Claimed, though perhaps not yet reached.
    pub(super) seat: Option<usize>,
    pub(super) outcome: Option<Outcome>,
    pub(super) stream: Stream,
    /// How far it has stepped toward its company since it last walked.
    stepped_m: f64,
}

/// What a character is asking the user.
#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    pub line: Name,
    pub choices: Vec<Name>,
}

#[derive(Clone, Debug)]
pub(super) enum Task {
    Nothing,
    /// Stays put, turning to someone or else to `look`.
    Stand {
        until: Tick,
        attend: Option<PersonId>,
        look: DVec2,
        then: Outcome,
    },
    Walk(Walk),
    /// A game carries it out. With whom it is toward.
    Assigned(Arc<Assignment>, Option<PersonId>),
    /// Goes through a door.
    Vanish,
    /// Faces its company, and steps toward them or back.
    Converse {
        until: Tick,
    },
}

impl Body {
    pub(super) fn new(scene: &Scene, terrain: &Terrain, person: PersonId) -> Self {
        let mut stream = Stream::new(scene.luck, &[scene.people.name(person), "movement"]);
        let (position_m, facing_rad) = match scene.people[person].start {
            Start::At { position_m, facing_rad } => (position_m, facing_rad),
            Start::Within(area) | Start::Seated(area, _) => {
                let mut spots = std::iter::repeat_with(|| area.point_at(stream.unit(), stream.unit())).take(20);
                (spots.find(|&spot| terrain.cost_at(spot).is_some()).unwrap_or(area.centre), stream.between(0.0, TAU))
            }
        };
        let position_m = terrain.standable_near(position_m);
        Self {
            position_m,
            home_m: position_m,
            presence: f32::from(scene.starts_present(person) && !scene.is_hosted),
            facing: heading(facing_rad),
            is_seated: false,
            speech: None,
            question: None,
            task: Task::Nothing,
            places: Vec::new(),
            seat: None,
            outcome: None,
            stream,
            stepped_m: 0.0,
        }
    }

    /// Whom it is speaking to, facing or walking up to.
    pub fn attending(&self) -> Option<PersonId> {
        match &self.task {
            Task::Nothing | Task::Vanish | Task::Converse { .. } => None,
            Task::Stand { attend, .. } | Task::Assigned(_, attend) => *attend,
            Task::Walk(walk) => walk.quarry,
        }
    }

    pub(super) fn advance(&mut self, me: PersonId, intent: &Intent, ground: &Ground<'_>) {
        self.presence = (self.presence + if matches!(self.task, Task::Vanish) { -FADE } else { FADE }).clamp(0.0, 1.0);
        match &self.task {
            Task::Vanish if self.is_absent() => self.task = Task::Nothing,
            Task::Nothing | Task::Vanish | Task::Assigned(..) => {}
            Task::Walk(_) => {
                self.stepped_m = 0.0;
                self.walk(me, intent.gait, ground);
            }
            &Task::Converse { until } => {
                if let Some(company) = intent.company.filter(|_| !self.is_seated) {
                    self.keep_company(me, company, ground);
                }
                if ground.tick + 1 >= until {
                    self.finish(Outcome::Done);
                }
            }
            &Task::Stand { until, attend, look, then } => {
                self.turn_to(attend.map_or(look, |other| ground.positions[other.index()] - self.position_m));
                if ground.tick + 1 >= until {
                    self.finish(then);
                }
            }
        }
    }

    fn keep_company(&mut self, me: PersonId, company: Company, ground: &Ground<'_>) {
        let toward = (company.centre_m - self.position_m).normalize_or(self.facing);
        self.turn_to(toward);
        // Whole half-steps, since feet that crept with every small change of heart would slide.
        let wanted_m = (2.0 * company.approach).round() / 2.0 * STEP_M;
        let stride_m = (wanted_m - self.stepped_m).clamp(-SHUFFLE_M_PER_S * TICK_S, SHUFFLE_M_PER_S * TICK_S);
        if stride_m.abs() > 1e-9
            && ground.has_room(me, self.position_m, self.position_m + toward * stride_m, GESTURE_ROOM_M)
        {
            self.position_m += toward * stride_m;
            self.stepped_m += stride_m;
        }
    }

    pub(super) fn turn_to(&mut self, direction: DVec2) {
        let wanted = direction.normalize_or(self.facing);
        let turn = TURN_PER_TICK * DVec2::new(1.0, self.facing.perp_dot(wanted).signum());
        self.facing =
            if self.facing.dot(wanted) >= TURN_PER_TICK.x { wanted } else { self.facing.rotate(turn).normalize() };
    }

    pub(super) fn stand(&self, ground: &Ground<'_>, ticks: Tick, attend: Option<PersonId>) -> Task {
        Task::Stand { until: ground.tick.saturating_add(ticks), attend, look: self.facing, then: Outcome::Done }
    }

    pub(super) fn failing(&self, ground: &Ground<'_>, reason: FailureReason) -> Task {
        Task::Stand { until: ground.tick + HESITATION, attend: None, look: self.facing, then: Outcome::Failed(reason) }
    }

    pub(super) fn finish(&mut self, outcome: Outcome) {
        (self.task, self.outcome, self.speech, self.question) = (Task::Nothing, Some(outcome), None, None);
        if matches!(outcome, Outcome::Failed(_)) {
            self.leave_seat();
        }
    }

    pub(super) fn leave_seat(&mut self) {
        (self.seat, self.is_seated) = (None, false);
    }

    /// The ground has changed under it, or it was put elsewhere, so its seat and its route no longer hold.
    pub(super) fn adapt_to(&mut self, terrain: &Terrain) {
        if self.seat.is_some() && !matches!(self.task, Task::Nothing) {
            self.finish(Outcome::Done);
        }
        self.leave_seat();
        self.position_m = terrain.standable_near(self.position_m);
        if let Task::Walk(walk) = &mut self.task {
            walk.forget_route();
        }
    }
}
