//! A recording that this build would simulate differently, shown from its frames and its trace.

use std::sync::Arc;

use mien_base::ids::Name;
use mien_base::random::hash;
use mien_base::time::Tick;
use mien_program::compile::compile;
use mien_program::defs::body::{AnimationInput, AnimationState};
use mien_replay::history::LoggedInput;
use mien_replay::recording::{Mismatch, PersonFrame, Recording};
use mien_sim::mind::Appearance;
use mien_sim::scene::Scene;

use super::command::{Command, StepUnit};
use super::stepping::NoEffect;
use super::view::PersonView;

/// About how many ticks a walk cycle takes.
const WALK_CYCLE: Tick = 29;

#[derive(Debug)]
pub(super) struct FramePlayer {
    pub recording: Arc<Recording>,
    pub reason: String,
    /// With the files and the people of the tick shown.
    pub scene: Arc<Scene>,
    /// The tick of the reload that gave those files.
    reloaded: Option<Tick>,
    tick: Tick,
    person_frames: Vec<PersonFrame>,
}

impl FramePlayer {
    pub fn new(recording: Arc<Recording>, mismatch: &Mismatch, tick: Tick) -> Self {
        let (reason, scene) = (recording.explain(mismatch), recording.input_log.start.scene().clone());
        let mut player = Self { recording, reason, scene, reloaded: None, tick: 0, person_frames: Vec::new() };
        player.seek(tick);
        player
    }

    /// Carries out a command that only moves through the recording, and refuses any other.
    pub fn obey(&mut self, command: &Command, focus: Option<&Name>) -> Result<(), NoEffect> {
        let (now, recording) = (self.tick, self.recording.clone());
        let lanes = recording.lanes.iter().filter(|(name, _)| focus.is_none_or(|focus| focus == *name));
        let choices = |ticks: std::ops::Range<Tick>| {
            lanes
                .flat_map(move |(_, lane)| lane.within(ticks.clone()))
                .filter(|(_, mark)| mark.kind.is_choice())
                .map(|(tick, _)| tick + 1)
        };
        let tick = match command {
            Command::Seek(tick) => *tick,
            Command::Restart(_) => 0,
            Command::Step(StepUnit::Tick | StepUnit::Stage) => now + 1,
            Command::Back(StepUnit::Tick | StepUnit::Stage) => now.saturating_sub(1),
            Command::Step(StepUnit::Decision) => choices(now..Tick::MAX).min().unwrap_or(now),
            Command::Back(StepUnit::Decision) => choices(0..now.saturating_sub(1)).max().unwrap_or(now),
            _ => return Err("This recording is read-only: it can be played, stepped and scrubbed."),
        };
        self.seek(tick);
        Ok(())
    }

    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// Says whether the recording goes that far.
    pub fn seek(&mut self, tick: Tick) -> bool {
        let input_log = &self.recording.input_log;
        self.tick = tick.clamp(input_log.start.tick(), input_log.end);
        self.person_frames = self.recording.frame_track.at(self.tick);
        let reload = input_log.inputs.within(0..self.tick + 1).rfind(|(_, logged_input)| logged_input.is_reload());
        let has_same_people =
            self.person_frames.iter().all(|person_frame| self.scene.people.id(&person_frame.name).is_some());
        if std::mem::replace(&mut self.reloaded, reload.map(|(tick, _)| tick)) != self.reloaded || !has_same_people {
            let program = match reload {
                Some((_, LoggedInput::Reload { source, .. })) => compile(source).program,
                _ => input_log.start.scene().program.clone(),
            };
            // A game may have added them since, or this build may draw a crowd with other names.
            let recorded = self.person_frames.iter().map(|person_frame| &person_frame.name);
            self.scene = Arc::new(Scene::new(program, input_log.start.setup()).with_strangers(recorded));
        }
        tick <= input_log.end
    }

    /// One for each person of the scene.
    pub fn figures(&self) -> Vec<PersonView> {
        let (scene, library) = (&self.scene, &self.scene.program.motions);
        let figure = |person| {
            let name = scene.people.name(person);
            let person_frame = self
                .person_frames
                .binary_search_by_key(&name, |person_frame| &person_frame.name)
                .ok()
                .map(|index| &self.person_frames[index]);
            let colour = scene.character(person).and_then(|character| character.colour);
            let appearance =
                Appearance { colour, tint: None, tint_amount: 0.0, opacity: f32::from(person_frame.is_some()) };
            let mut figure = PersonView::standing(
                &scene.people,
                person,
                appearance,
                AnimationState::new(hash(&[scene.people.seed_name(person)])),
            );
            let Some(PersonFrame { position_m, facing, speed_m_per_s, is_seated, is_talking, says, poses, .. }) =
                person_frame.cloned()
            else {
                return figure;
            };
            let weights: Vec<_> =
                poses.iter().filter_map(|(name, weight)| Some((library.id(name)?, *weight))).collect();
            let inputs = AnimationInput {
                weights: &weights,
                speed_m_per_s: speed_m_per_s as f32,
                is_seated,
                is_talking,
                animation_speed: 1.0,
                ..AnimationInput::default()
            };
            figure.animation_state.settle(&inputs, library);
            (0..self.tick % WALK_CYCLE).for_each(|_| figure.animation_state.advance(&inputs, library));
            PersonView { position_m, facing, is_seated, is_talking, speech: says, ..figure }
        };
        scene.people.slots().map(figure).collect()
    }
}
