use std::path::PathBuf;
use std::sync::Arc;

use mien_base::ids::{Id, Name};
use mien_base::limits;
use mien_base::time::{TICK_S, TICKS_PER_SECOND, Tick};
use mien_json::diagnostic::quoted;
use mien_program::defs::{Program, Renames, Scenario};
use mien_sim::protocol::host_input::{HostBatch, HostEvent, PackedTransform};
use mien_sim::protocol::{LEAP_M, SensedPerson, WorldReport};
use mien_sim::scene::{Scene, Setup};
use mien_sim::simulation::{Input, Simulation};
use mien_sim::trace::TraceRecord;
use mien_sim::world::hide_sightings;

use super::debugging::Debugger;
use super::error::{known, within};
use super::flight::FlightRecorder;
use super::pending::PendingInputs;
use super::registry::{CharacterRegistry, RegisteredCharacter};
use super::{Character, Error, Project};

const LONGEST_FRAME_S: f64 = 3600.0;
/// A tolerance on the frame time, since frames of 1/30 or 1/60 s never add up exactly, least of all as `f32`.
const SLACK_S: f64 = 1e-6;

type SenseFilter = Box<dyn FnMut(Sighting<'_>) -> bool + Send>;

/// The minds of a game's characters. It can move between threads, and is used from one at a time.
pub struct Game {
    pub(super) simulation: Simulation,
    pub(super) folder: Option<PathBuf>,
    pub(super) registry: CharacterRegistry,
    pub(super) user: Character,
    pub(super) pending: PendingInputs,
    /// Elapsed time that does not yet add up to a tick.
    pub(super) leftover_s: f64,
    /// `records` and `events` cover the last frame.
    pub(super) records: Vec<(Tick, Arc<Scene>, Vec<TraceRecord>)>,
    pub(super) events: Vec<HostEvent>,
    pub(super) debugger: Option<Debugger>,
    pub(super) flight: FlightRecorder,
    filter: Option<SenseFilter>,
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

/// Someone who is within the reach and angle of another's sense.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Sighting<'a> {
    /// Whose sense it is.
    pub observer: Character,
    /// Whom it would perceive.
    pub other: Character,
    /// `view`, `attention`, or one that the project declares.
    pub sense: &'a str,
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
        let user = registry.add(Scenario::USER.into(), None);
        registry.bind_to_scene(simulation.scene());
        Ok(Self {
            user,
            folder: project.folder.clone(),
            pending: PendingInputs::default(),
            leftover_s: 0.0,
            records: Vec::new(),
            events: Vec::new(),
            debugger: None,
            flight: FlightRecorder::default(),
            filter: None,
            simulation,
            registry,
        })
    }

    /// Adds a person who uses the project's `character` file. Their `name` must be unique, and seeds their random
    /// numbers. The order in which people are added changes nothing.
    pub fn add(&mut self, name: &str, character: &str) -> Result<Character, Error> {
        let character = known(&self.program().characters, "character", character)?;
        if name.is_empty() || self.registry.find(name).is_some() {
            return Err(Error::invalid(format!(
                "The name {} is taken, or empty. Give each character their own.",
                quoted(name)
            )));
        }
        if self.registry.handles().len() > limits::CHARACTERS {
            let limit = limits::written(limits::CHARACTERS);
            return Err(Error::invalid(format!(
                "There are {limit} characters, which is the limit. Remove some first."
            )));
        }
        let name = Name::from(name);
        self.pending.added.insert(name.clone(), character);
        Ok(self.registry.add(name, Some(PackedTransform::default())))
    }

    /// Takes someone out. The others forget them, and drop the goals that were about them.
    ///
    /// An event that names them, and has yet to take effect, is dropped too. For others to notice it, let a tick run first.
    pub fn remove(&mut self, character: Character) -> Result<(), Error> {
        let name = self.registry.get(character)?.name.clone();
        if character == self.user {
            return Err(Error::invalid("The user cannot be removed. Place them far from everyone instead."));
        }
        self.registry.remove(&name);
        self.pending.forget(&name);
        if self.pending.added.remove(&name).is_none() {
            self.pending.removed.insert(name);
        }
        Ok(())
    }

    /// The player, whom the project's files call `user`. Nobody perceives them until they are [placed](Self::place).
    pub fn user(&self) -> Character {
        self.user
    }

    /// Whoever has this name.
    pub fn find(&self, name: &str) -> Option<Character> {
        self.registry.find(name)
    }

    /// The name that someone was added with.
    pub fn name(&self, character: Character) -> Result<&str, Error> {
        Ok(&self.registry.get(character)?.name)
    }

    /// Everyone but the user, in the order of their names.
    pub fn characters(&self) -> impl Iterator<Item = Character> {
        self.registry.handles().filter(|&handle| handle != self.user)
    }

    /// Goes on with another version of the project. Characters keep their feelings, and their place in each machine.
    pub fn reload(&mut self, project: &Project) {
        let renames = Renames::inferred(self.program(), &project.program);
        self.pending.reload(project.program.clone(), renames);
        self.folder.clone_from(&project.folder);
    }

    /// Lets the game refuse sightings, as for its own walls or darkness. Whenever a character looks round, which
    /// is at least every 0.2 s, `filter` is asked about every sense that has someone within its reach and angle. Whoever
    /// is not in `view` has no `attention` either.
    pub fn set_sense_filter(&mut self, filter: impl FnMut(Sighting<'_>) -> bool + Send + 'static) {
        self.filter = Some(Box::new(filter));
    }

    /// Removes the sense filter.
    pub fn clear_sense_filter(&mut self) {
        self.filter = None;
    }

    /// Lets a frame of up to an hour pass, and gives how many ticks ran in it. It never waits: while an editor has the
    /// characters [paused](Self::paused), it runs none.
    pub fn advance(&mut self, seconds: f64) -> Result<u32, Error> {
        within(seconds, [0.0, LONGEST_FRAME_S], "The frame time")?;
        self.records.clear();
        self.events.clear();
        self.poll_editor();
        if self.paused().is_some() {
            return Ok(0);
        }
        self.leftover_s += seconds;
        let due = ((self.leftover_s + SLACK_S) * TICKS_PER_SECOND as f64) as u32;
        self.leftover_s = (self.leftover_s - f64::from(due) * TICK_S).max(0.0);
        let mut done = 0;
        while done < due && self.paused().is_none() {
            self.run_tick(due - done);
            done += 1;
        }
        Ok(done)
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
    fn run_tick(&mut self, left: u32) {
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
        let (scene, mut hidden) = (self.simulation.scene().clone(), Vec::new());
        let records = self.simulation.step_filtered(|report| {
            if let Some(filter) = &mut self.filter {
                hidden = hide_refused(filter, report, &scene, &self.registry);
            }
        });
        self.records.push((tick, scene, records.to_vec()));
        self.events.extend(self.simulation.world().pending_events());
        inputs.extend((!hidden.is_empty()).then(|| Input::HostBatch(Arc::new(HostBatch::Hidden(hidden)))));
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

/// Asks the game about the sightings of those who scanned in this tick, and hides those that it refuses. Gives them as
/// [`HostBatch::Hidden`] lists them.
fn hide_refused(
    filter: &mut SenseFilter,
    report: &mut WorldReport,
    scene: &Scene,
    registry: &CharacterRegistry,
) -> Vec<(u32, u32, u16)> {
    let (people, mut hidden) = (&scene.people, Vec::new());
    let mut ranks = vec![0; people.slot_count()];
    (0..).zip(people.ids()).for_each(|(rank, person)| ranks[person.index()] = rank);
    for person in people.ids() {
        if !report.statuses[person.index()].changes.has_scanned {
            continue;
        }
        // By name, so that a filter which draws random numbers gives the same run whoever was added first.
        let mut sightings = report.percepts[person.index()].sightings.clone();
        sightings.sort_unstable_by_key(|sighting| ranks[sighting.person.index()]);
        let refusals = sightings.into_iter().filter_map(|sighting| {
            let (observer, other) = registry.handle(person).zip(registry.handle(sighting.person))?;
            let senses = scene.program.vocabulary.senses.iter().filter(|&(id, ..)| sighting.by(id));
            let refused = senses.filter(|(_, sense, _)| !filter(Sighting { observer, other, sense }));
            let bits = refused.fold(0, |bits, (id, ..)| bits | 1 << id.0);
            hidden.extend((bits != 0).then(|| (ranks[person.index()], ranks[sighting.person.index()], bits)));
            (bits != 0).then_some(SensedPerson { senses: bits, ..sighting })
        });
        hide_sightings(report, person, refusals);
    }
    hidden
}
