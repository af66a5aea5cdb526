//! A recording that this build would simulate differently, shown from its frames and its trace.

use std::sync::Arc;

use super::command::{Command, Stride};
use super::stepping::NoEffect;
use super::view::Figure;
use crate::body::{Carriage, Cues};
use crate::compile::compile;
use crate::history::Cue;
use crate::ids::Name;
use crate::mind::Looks;
use crate::program::Scenario;
use crate::random::hash;
use crate::recording::{Mismatch, Recording, Still};
use crate::scene::{Person, Scene, Start};
use crate::time::Tick;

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
    stills: Vec<Still>,
}

impl FramePlayer {
    pub fn new(recording: Arc<Recording>, mismatch: &Mismatch, tick: Tick) -> Self {
        let (reason, scene) = (recording.explain(mismatch), recording.script.start.scene().clone());
        let mut player = Self { recording, reason, scene, reloaded: None, tick: 0, stills: Vec::new() };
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
            Command::Step(Stride::Tick | Stride::Stage) => now + 1,
            Command::Back(Stride::Tick | Stride::Stage) => now.saturating_sub(1),
            Command::Step(Stride::Decision) => choices(now..Tick::MAX).min().unwrap_or(now),
            Command::Back(Stride::Decision) => choices(0..now.saturating_sub(1)).max().unwrap_or(now),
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
        let script = &self.recording.script;
        self.tick = tick.clamp(script.start.tick(), script.end);
        self.stills = self.recording.film.at(self.tick);
        let reload = script.cues.within(0..self.tick + 1).rfind(|(_, cue)| cue.is_reload());
        let has_same_people = self.stills.iter().all(|still| self.scene.people.id(&still.name).is_some());
        if std::mem::replace(&mut self.reloaded, reload.map(|(tick, _)| tick)) != self.reloaded || !has_same_people {
            let program = match reload {
                Some((_, Cue::Reload { source, .. })) => compile(source).program,
                _ => script.start.scene().program.clone(),
            };
            self.scene = Arc::new(with_recorded_people(Scene::new(program, script.start.setup()), &self.stills));
        }
        tick <= script.end
    }

    /// One for each person of the scene.
    pub fn figures(&self) -> Vec<Figure> {
        let (scene, library) = (&self.scene, &self.scene.program.motions);
        let figure = |(person, name, _): (_, &Arc<str>, _)| {
            let still =
                self.stills.binary_search_by_key(&name, |still| &still.name).ok().map(|index| &self.stills[index]);
            let colour = scene.character(person).and_then(|character| character.colour);
            let looks = Looks { colour, tint: None, tint_amount: 0.0, opacity: f32::from(still.is_some()) };
            let mut figure = Figure::standing(looks, Carriage::new(hash(&[name])));
            let Some(Still { position_m, facing, speed_m_per_s, is_seated, is_talking, says, poses, .. }) =
                still.cloned()
            else {
                return figure;
            };
            let weights: Vec<_> =
                poses.iter().filter_map(|(name, weight)| Some((library.id(name)?, *weight))).collect();
            let cues = Cues {
                weights: &weights,
                speed_m_per_s: speed_m_per_s as f32,
                is_seated,
                is_talking,
                animation_speed: 1.0,
                ..Cues::default()
            };
            figure.carriage.settle(&cues, library);
            (0..self.tick % WALK_CYCLE).for_each(|_| figure.carriage.advance(&cues, library));
            Figure { position_m, facing, is_seated, is_talking, speech: says, ..figure }
        };
        scene.people.iter().map(figure).collect()
    }
}

/// This build may draw a crowd with other names than the recorded ones, who are then added.
fn with_recorded_people(mut scene: Scene, stills: &[Still]) -> Scene {
    for still in stills {
        if scene.people.id(&still.name).is_none() {
            let (personality, start) = (
                scene.program.vocabulary.default_personality(),
                Start::At { position_m: still.position_m, facing_rad: 0.0 },
            );
            scene.people.insert(
                still.name.clone(),
                Person { character: None, personality, start, is_placed: false, turn: None },
            );
        }
    }
    scene.people.sort_by_name();
    Scene { user: scene.people.id(Scenario::USER).unwrap_or_default(), ..scene }
}
