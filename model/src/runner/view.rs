use std::sync::Arc;

use glam::DVec2;

use super::{ChatLog, Lane, MoodHistory, SignalHistory, Tally};
use crate::body::Carriage;
use crate::ids::{Name, PersonId};
use crate::mind::{AttitudeInsight, Bearing, Insight, Looks};
use crate::program::Program;
use crate::scene::{Scene, Setup};
use crate::time::Tick;
use crate::trace::Decision;
use crate::world::{Body, Question};

/// One moment of a run: all that a panel may read. Its ids belong to its own scene.
#[derive(Clone, Debug)]
pub struct View {
    pub scene: Arc<Scene>,
    pub setup: Setup,
    pub tick: Tick,
    pub is_playing: bool,
    pub speed: f64,
    /// One for each person.
    pub figures: Vec<Figure>,
    pub lanes: Vec<Arc<Lane>>,
    /// One for each machine.
    pub tallies: Vec<Arc<Tally>>,
    /// Who feels what about whom.
    pub attitudes: Vec<(PersonId, AttitudeInsight)>,
    /// These four are of the character in focus.
    pub insight: Option<Insight>,
    pub moods: Arc<MoodHistory>,
    /// Missing for someone with no controller.
    pub signals: Option<SignalHistory>,
    pub decision: Option<Arc<LastDecision>>,
    pub chat: Arc<ChatLog>,
    /// The latest.
    pub notice: Option<Notice>,
}

#[derive(Clone, Debug)]
pub struct Figure {
    pub position_m: DVec2,
    pub facing: DVec2,
    pub is_seated: bool,
    pub speech: Option<Name>,
    pub question: Option<Arc<Question>>,
    pub attending: Option<PersonId>,
    pub looks: Looks,
    /// Gives the pose.
    pub carriage: Carriage,
    pub is_talking: bool,
    pub looks_at: Option<PersonId>,
    /// The same for all who are in one conversation.
    pub conversation: Option<u64>,
}

#[derive(Clone, Debug)]
pub struct LastDecision {
    pub tick: Tick,
    /// The program that it was made under, to which its ids belong.
    pub program: Arc<Program>,
    pub decision: Decision,
}

/// Something that a reload did to the run.
#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub tick: Tick,
    pub text: String,
}

impl Figure {
    pub(super) fn new(body: &Body, looks: Looks, bearing: Bearing<'_>) -> Self {
        Self {
            position_m: body.position_m,
            facing: body.facing,
            is_seated: body.is_seated,
            speech: body.speech.as_ref().or(bearing.line).cloned(),
            question: body.question.clone(),
            attending: body.attending(),
            looks,
            carriage: bearing.carriage.clone(),
            is_talking: bearing.is_talking,
            looks_at: bearing.looks_at,
            conversation: bearing.conversation,
        }
    }
}
