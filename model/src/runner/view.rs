use std::sync::Arc;

use glam::DVec2;

use super::branch::Branch;
use super::moment::Moment;
use super::{BranchLabel, ChatLog, Findings, GameStatus, MoodHistory, Notable, Plot, Runner, SignalHistory, Tally};
use crate::body::Carriage;
use crate::breakpoint::Hit;
use crate::controls::Controls;
use crate::history::{Difference, Lane, Lanes, Log, Script};
use crate::ids::{Id, Name, PersonId};
use crate::mind::{AttitudeInsight, Bearing, Insight, Looks};
use crate::program::Program;
use crate::recording::Recording;
use crate::scene::{Scene, Setup};
use crate::simulation::Simulation;
use crate::time::Tick;
use crate::trace::{Decision, Stage};
use crate::world::{Body, Question};

const MOST_ATTITUDES: usize = 2000;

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

    fn new(body: &Body, corner_m: DVec2, looks: Looks, bearing: Bearing<'_>) -> Self {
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

impl Runner {
    pub fn view(&self) -> View {
        let simulation = self.partial.as_ref().map_or(&self.moment.simulation, |(_, simulation)| simulation);
        let comparison = self.twin.as_ref().and_then(|twin| {
            let branch = self.others.iter().find(|branch| branch.label.id == twin.id)?;
            let view = self.view_of(branch, &twin.moment, &twin.moment.simulation);
            Some(Box::new(Comparison { view, difference: twin.difference.clone() }))
        });
        let view = View {
            stage: self.stage(),
            hit: self.hit.clone(),
            remark: self.remark.clone(),
            findings: self.findings.clone().filter(|_| !self.wishes.is_playing),
            comparison,
            ..self.view_of(&self.branch, &self.moment, simulation)
        };
        let Some(frozen) = &self.frozen else { return view };
        View {
            scene: frozen.scene.clone(),
            tick: frozen.tick(),
            ground_m: frozen.scene.size_m,
            figures: frozen.figures(),
            lanes: lanes_in(&frozen.scene, &frozen.recording.lanes),
            lanes_from: 0,
            tallies: frozen.scene.program.machines.values().map(|machine| Arc::new(Tally::new(machine))).collect(),
            attitudes: Vec::new(),
            insight: None,
            moods: Arc::default(),
            signals: None,
            decision: None,
            chat: Arc::default(),
            controls: Arc::new(Controls::new(frozen.scene.clone())),
            notable: Log::default(),
            script: frozen.recording.script.clone(),
            plots: Vec::new(),
            read_only: Some(frozen.reason.clone()),
            ..view
        }
    }

    fn view_of(&self, branch: &Branch, moment: &Moment, simulation: &Simulation) -> View {
        let (scene, wishes) = (simulation.scene(), &self.wishes);
        let focused = wishes.focus.as_ref().and_then(|name| scene.people.id(name));
        let memory = focused.map(|person| moment.memories[person.index()].clone()).unwrap_or_default();
        let is_waiting = !wishes.is_playing && self.partial.is_none() && simulation.has_fresh_inputs();
        let foreseen = is_waiting.then(|| simulation.minds().foreseen(simulation.report()));
        let minds = foreseen.as_ref().unwrap_or(simulation.minds());
        let signals = focused.and_then(|person| {
            let (controller, (now, other)) = (scene.demeanour(person).controller?, minds.signals(person));
            let samples = if moment.signals.0 == wishes.focus { moment.signals.1.clone() } else { Default::default() };
            Some(SignalHistory { controller, other, now: now.values().to_vec(), samples })
        });
        let bodies = scene.people.ids().zip(simulation.world().bodies());
        let (corner_m, ground_m) = moment.ground.placed(simulation);
        let mut branches: Vec<_> = self.branches().map(|branch| branch.label.clone()).collect();
        branches.sort_by_key(|label| label.id);
        // Until a replay has come to its end, its recording knows more of it.
        let recorded = branch.recording.as_ref().filter(|recording| branch.script.end < recording.script.end);
        let lanes = recorded.map_or(&branch.lanes, |recording| &recording.lanes);
        View {
            scene: scene.clone(),
            setup: simulation.setup().clone(),
            tick: simulation.tick(),
            stage: None,
            ground_m,
            is_playing: wishes.is_playing,
            speed: wishes.speed,
            figures: bodies
                .map(|(person, body)| Figure::new(body, corner_m, minds.looks(person), minds.bearing(person)))
                .collect(),
            lanes: lanes_in(scene, lanes),
            lanes_from: lanes.known_from(),
            tallies: moment.tallies.clone(),
            attitudes: simulation.minds().stirred_attitudes(simulation.report(), MOST_ATTITUDES),
            insight: focused.map(|person| minds.insight(person, simulation.report())),
            moods: memory.moods,
            signals,
            decision: memory.decision,
            chat: moment.chat.clone(),
            controls: simulation.minds().controls().clone(),
            is_on_route: simulation.world().is_on_route(),
            notable: moment.notable.clone(),
            notice: moment.notice.clone(),
            branch: branch.label.clone(),
            branches,
            script: Script { end: branch.end(), ..branch.script.clone() },
            plots: branch.plots.clone(),
            is_outdated: !scene.runs_files_of(&self.latest),
            hit: None,
            remark: None,
            findings: None,
            comparison: None,
            recording: self.branches().find_map(|branch| branch.recording.clone()),
            read_only: None,
            game: self.game.as_ref().map(|game| game.status.clone()),
        }
    }
}

fn lanes_in(scene: &Scene, lanes: &Lanes) -> Vec<Arc<Lane>> {
    scene.people.names().map(|name| lanes.of(name)).collect()
}
