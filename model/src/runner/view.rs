//! What the panels read of a run.

use std::sync::Arc;

use glam::DVec2;

use super::branch::BranchLabel;
use super::chat::ChatLog;
use super::findings::Findings;
use super::game_link::GameStatus;
use super::moment::{LastDecision, Notice};
use super::moods::MoodHistory;
use super::notable::Notable;
use super::plots::Plot;
use super::signals::SignalHistory;
use super::tally::Tally;
use crate::body::Carriage;
use crate::breakpoint::Hit;
use crate::controls::Controls;
use crate::history::{Difference, Lane, Log, Script};
use crate::ids::{Name, PersonId};
use crate::mind::{AttitudeInsight, Bearing, Insight, Looks};
use crate::recording::Recording;
use crate::scene::{Scene, Setup};
use crate::time::Tick;
use crate::trace::Stage;
use crate::world::{Body, Question};

/// One moment of a run: all that a panel may read. Its ids belong to its own scene.
#[derive(Clone, Debug)]
pub struct View {
    pub scene: Arc<Scene>,
    pub setup: Setup,
    /// How many ticks have run whole.
    pub tick: Tick,
    /// How far the next has run, if it has begun.
    pub stage: Option<Stage>,
    pub is_playing: bool,
    pub speed: f64,
    /// The size of the stage. Figures are placed from its corner.
    pub ground_m: DVec2,
    /// One for each person.
    pub figures: Vec<Figure>,
    /// These are of the whole branch, after this moment too.
    pub lanes: Vec<Arc<Lane>>,
    /// Earlier marks have given way to the memory budget.
    pub lanes_from: Tick,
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
    pub controls: Arc<Controls>,
    /// Whether the user is being walked along the route.
    pub is_on_route: bool,
    /// Up to this moment, in a scenario that has controls.
    pub notable: Log<Notable>,
    /// The latest.
    pub notice: Option<Notice>,
    pub branch: BranchLabel,
    /// All of them, by id.
    pub branches: Vec<BranchLabel>,
    /// Its `end` is where the past ends.
    pub script: Script,
    /// One for each watch.
    pub plots: Vec<Plot>,
    /// Whether the files have changed since this moment, or in another branch.
    pub is_outdated: bool,
    /// What the run has stopped at.
    pub hit: Option<Hit>,
    /// Why the last command came to nothing.
    pub remark: Option<String>,
    /// Only while paused, and if asked for. They may be a moment behind.
    pub findings: Option<Arc<Findings>>,
    pub comparison: Option<Box<Comparison>>,
    /// What the original branch replays.
    pub recording: Option<Arc<Recording>>,
    /// Why that can only be shown as it happened. There are then no minds to look into.
    pub read_only: Option<String>,
    /// The game that the original branch follows, or followed.
    pub game: Option<GameStatus>,
}

#[derive(Clone, Debug)]
pub struct Comparison {
    /// The other branch, at the same tick.
    pub view: View,
    /// The first mark is of the branch that is shown. Missing while they are alike.
    pub difference: Option<Difference>,
}

#[derive(Clone, Debug)]
pub struct Figure {
    /// Someone who is not is wholly transparent, and their position means nothing.
    pub is_present: bool,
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

impl Figure {
    pub(super) fn standing(looks: Looks, carriage: Carriage) -> Self {
        Self {
            is_present: looks.opacity > 0.0,
            position_m: DVec2::ZERO,
            facing: DVec2::X,
            is_seated: false,
            speech: None,
            question: None,
            attending: None,
            looks,
            carriage,
            is_talking: false,
            looks_at: None,
            conversation: None,
        }
    }

    pub(super) fn new(body: &Body, corner_m: DVec2, looks: Looks, bearing: Bearing<'_>) -> Self {
        Self {
            position_m: body.position_m - corner_m,
            facing: body.facing,
            is_seated: body.is_seated,
            speech: body.speech.as_ref().or(bearing.line).cloned(),
            question: body.question.clone(),
            attending: body.attending(),
            is_present: !body.is_absent(),
            looks: Looks { opacity: looks.opacity * body.presence, ..looks },
            carriage: bearing.carriage.clone(),
            is_talking: bearing.is_talking,
            looks_at: bearing.looks_at,
            conversation: bearing.conversation,
        }
    }
}

impl View {
    /// The tick whose effects are on show. Missing before the first.
    pub fn shown_tick(&self) -> Option<Tick> {
        if self.stage.is_some() {
            Some(self.tick)
        } else {
            self.tick.checked_sub(1).filter(|&tick| tick >= self.script.start.tick())
        }
    }

    /// Starts again with the same people and the same luck, and the controls as they stand.
    pub fn repeated(&self) -> Setup {
        self.controls.setup(&self.setup)
    }

    /// The same, with other luck.
    pub fn varied(&self) -> Setup {
        Setup { variation: self.setup.variation.wrapping_add(1), ..self.repeated() }
    }

    pub fn is_attached(&self) -> bool {
        self.game.as_ref().is_some_and(|game| game.farewell.is_none())
    }

    pub fn is_past(&self) -> bool {
        self.tick < self.script.end
    }
}
