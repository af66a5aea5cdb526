use std::path::PathBuf;
use std::sync::Arc;

use mien_base::ids::Id;
use mien_base::threads::Threads;
use mien_base::time::{TICK_S, TICKS_PER_SECOND, Tick};
use mien_program::defs::{Program, Scenario};
use mien_sim::host_batch::HostBatch;
use mien_sim::protocol::LEAP_M;
use mien_sim::protocol::host_input::{HostEvent, PackedTransform};
use mien_sim::scene::{Scene, Setup};
use mien_sim::simulation::{Input, Simulation};
use mien_sim::trace::TraceRecord;

use super::debugging::Debugger;
use super::error::{known, within};
use super::flight::FlightRecorder;
use super::pending::PendingInputs;
use super::registry::{CharacterRegistry, RegisteredCharacter};
use super::senses::FilterCalls;
use super::streaming::Memories;
use super::{Character, Error, Project, SenseFilter, StepId};

const LONGEST_FRAME_S: f64 = 3600.0;
/// A tolerance on the frame time, since frames of 1/30 or 1/60 s never add up exactly, least of all as `f32`.
const SLACK_S: f64 = 1e-6;

/// The minds of a game's characters. It can move between threads, and is used from one at a time.
pub struct Game {
    pub(super) simulation: Simulation,
    pub(super) folder: Option<PathBuf>,
    pub(super) registry: CharacterRegistry,
    pub(super) user: Character,
    pub(super) pending: PendingInputs,
    /// Elapsed time that does not yet add up to a tick.
    pub(super) leftover_s: f64,
    /// What is remembered between a character and someone who is out of the game.
    pub(super) dormant: Memories,
    /// `records`, `events` and `changed_steps` cover the last frame.
    pub(super) records: Vec<(Tick, Arc<Scene>, Vec<TraceRecord>)>,
    pub(super) events: Vec<HostEvent>,
    pub(super) changed_steps: Vec<Character>,
    pub(super) losses: Vec<String>,
    pub(super) threads: Threads,
    pub(super) debugger: Option<Debugger>,
    pub(super) flight: FlightRecorder,
    pub(super) filter: Option<Box<dyn SenseFilter + Send>>,
}

/// How a [`Game`] starts.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The same seed and the same calls give the same decisions, on any machine.
    pub seed: u64,
    /// A scenario that describes the game's world. It gives its walls, zones, facts, situations and timed events, and
    /// none of its people.
    pub scenario: Option<String>,
}

impl Options {
    /// Options with this [seed](field@Self::seed), and no scenario.
    pub fn seeded(seed: u64) -> Self {
        Self { seed, scenario: None }
    }

    /// Sets the [scenario](field@Self::scenario).
    #[must_use]
    pub fn in_scenario(self, name: &str) -> Self {
        Self { scenario: Some(name.to_owned()), ..self }
    }
}

impl Game {
    /// Starts a game with no characters yet: [add](Self::add) them, or [restore](Self::restore) a saved game.
    pub fn new(project: &Project, options: &Options) -> Result<Self, Error> {
        let scenario =
            options.scenario.as_ref().map(|name| known(&project.program.scenarios, "scenario", name)).transpose()?;
        let setup = Setup { scenario, seed: Some(options.seed), roster: Some(Default::default()), ..Setup::default() };
        let (simulation, mut registry) =
            (Simulation::new(project.program.clone(), setup), CharacterRegistry::default());
        let user = registry.add(Scenario::USER.into());
        registry.bind_to_scene(simulation.scene());
        Ok(Self {
            user,
            folder: project.folder.clone(),
            pending: PendingInputs::default(),
            leftover_s: 0.0,
            records: Vec::new(),
            events: Vec::new(),
            dormant: Memories::default(),
            changed_steps: Vec::new(),
            losses: Vec::new(),
            threads: Threads::default(),
            debugger: None,
            flight: FlightRecorder::default(),
            filter: None,
            simulation,
            registry,
        })
    }

    /// Says where the work of a tick runs.
    pub fn set_threads(&mut self, threads: Threads) {
        self.threads = threads;
    }

    /// Lets a frame of up to an hour pass, and gives how many ticks ran in it. It never waits: while an editor has the
    /// characters [paused](Self::paused), it runs only the ticks that the editor steps.
    pub fn advance(&mut self, seconds: f64) -> Result<u32, Error> {
        let mut filter = self.filter.take();
        let ticks = self.run_frame(seconds, filter.as_deref_mut().map(|filter| filter as _));
        self.filter = filter;
        ticks
    }

    /// Like [`advance`](Self::advance), with a filter that may borrow the game's world. It is called only on this thread,
    /// and in place of any that has been [set](Self::set_sense_filter).
    pub fn advance_with(&mut self, seconds: f64, filter: &mut dyn SenseFilter) -> Result<u32, Error> {
        self.run_frame(seconds, Some(filter))
    }

    fn run_frame(&mut self, seconds: f64, mut filter: Option<&mut dyn SenseFilter>) -> Result<u32, Error> {
        within(seconds, [0.0, LONGEST_FRAME_S], "The frame time")?;
        self.forget_frame();
        self.poll_editor();
        if self.paused().is_some() {
            return Ok(0);
        }
        self.leftover_s += seconds;
        let due = ((self.leftover_s + SLACK_S) * TICKS_PER_SECOND as f64) as u32;
        self.leftover_s = (self.leftover_s - f64::from(due) * TICK_S).max(0.0);
        let (mut done, threads) = (0, self.threads.clone());
        while done < due && self.paused().is_none() {
            threads.install(|| self.run_tick(due - done, filter.as_deref_mut()));
            done += 1;
        }
        if done > 0 {
            self.note_changed_steps();
        }
        Ok(done)
    }

    pub(super) fn forget_frame(&mut self) {
        self.records.clear();
        self.events.clear();
        self.changed_steps.clear();
    }

    fn note_changed_steps(&mut self) {
        for person in self.simulation.scene().people.ids() {
            let step = self.simulation.world().bodies()[person.index()].assignment().map(StepId::of);
            if let Some(member) = self.registry.member_mut(person).filter(|member| member.step != step) {
                member.step = step;
                self.changed_steps.push(member.handle);
            }
        }
    }

    /// How many ticks have run.
    pub fn ticks(&self) -> u64 {
        self.simulation.tick()
    }

    /// The newest version of the project.
    pub(super) fn program(&self) -> &Arc<Program> {
        self.pending.reload.as_ref().map_or(&self.simulation.scene().program, |(program, _)| program)
    }

    /// Runs one tick. `left` is the number of ticks that remain in the frame, including this one.
    fn run_tick(&mut self, left: u32, filter: Option<&mut (dyn SenseFilter + '_)>) {
        let (tick, mut inputs) = (self.ticks(), self.pending.take());
        for input in &inputs {
            self.simulation.apply(input);
            self.registry.follow(input, self.simulation.scene());
        }
        let ranked = (0..).zip(self.simulation.scene().people.ids());
        let moves: Vec<_> = ranked
            .filter_map(|(rank, person)| Some((rank, next_move(self.registry.member_mut(person)?, left)?)))
            .collect();
        if !moves.is_empty() {
            let moved = Input::HostBatch(Arc::new(HostBatch::Moved(moves)));
            self.simulation.apply(&moved);
            inputs.push(moved);
        }
        let scene = self.simulation.scene().clone();
        let records = match filter {
            Some(filter) => {
                let mut calls = FilterCalls::new(filter, &scene, &self.registry);
                let records = self.simulation.step_checked(&mut calls).to_vec();
                inputs.extend(calls.refusals().map(|host_batch| Input::HostBatch(Arc::new(host_batch))));
                records
            }
            None => self.simulation.step().to_vec(),
        };
        self.records.push((tick, scene, records));
        self.events.extend(self.simulation.world().pending_events());
        self.flight.follow(&inputs, &self.simulation);
        if let Some(debugger) = &mut self.debugger {
            debugger.follow(inputs, &self.simulation);
        }
    }
}

impl std::fmt::Debug for Game {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Game").field("ticks", &self.ticks()).finish_non_exhaustive()
    }
}

/// A character's position for the next tick. A frame's movement is spread over its ticks, so that characters do not
/// seem to stop and start at a low frame rate.
fn next_move(member: &mut RegisteredCharacter, ticks_left: u32) -> Option<PackedTransform> {
    let mut spot = member.spot.filter(|&spot| Some(spot) != member.last_sent)?;
    if let Some(last_sent) = member.last_sent.filter(|_| ticks_left > 1) {
        let stride_m = (spot.position_m() - last_sent.position_m()) / f64::from(ticks_left);
        if stride_m.length() < LEAP_M {
            spot = PackedTransform::new(last_sent.position_m() + stride_m, spot.facing_deg());
        }
    }
    Some(*member.last_sent.insert(spot))
}
