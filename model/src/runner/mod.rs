//! Owns a simulation and what is remembered of it. It takes commands, and gives views of one tick.

mod chat;
mod lanes;
mod moods;
mod observed;
mod signals;
mod view;

use std::sync::Arc;

pub use chat::{ChatLine, ChatLog};
pub use lanes::{Lane, LaneSpan};
pub use moods::MoodHistory;
pub use observed::{Observation, Tally};
use signals::Samples;
pub use signals::SignalHistory;
pub use view::{Figure, LastDecision, Notice, View};

use crate::diagnostic::quoted;
use crate::exchange::Stimulus;
use crate::ids::{Id, Name, PersonId};
use crate::program::{Program, Renames, Space};
use crate::scene::{Migration, Scene, Setup};
use crate::simulation::{Input, Simulation};
use crate::time::{TICK_S, TICKS_PER_SECOND, Tick};
use crate::trace::{Entry, Record};

const MOST_ATTITUDES: usize = 2000;
/// A search for the next decision stops here, in case there is none.
const LONGEST_SEARCH: Tick = 120 * TICKS_PER_SECOND;
/// A run that cannot keep up owes at most this much simulated time, so it slows down and does not spiral.
const MOST_OWED_S: f64 = 1.0;

#[derive(Clone, Debug)]
pub enum Command {
    Play(bool),
    /// Simulated seconds to a real one.
    SetSpeed(f64),
    StepTick,
    /// Runs until the character in focus, or anyone if there is none, has drawn again.
    StepDecision,
    Restart(Setup),
    Input(Input),
    /// Whose mind the view shows.
    Focus(Option<Name>),
}

#[derive(Debug)]
pub struct Runner {
    simulation: Simulation,
    is_playing: bool,
    speed: f64,
    owed_s: f64,
    focus: Option<Name>,
    /// One for each person.
    histories: Vec<History>,
    /// One for each machine.
    tallies: Vec<Arc<Tally>>,
    notice: Option<Notice>,
    chat: Arc<ChatLog>,
    /// Of the character in focus.
    signals: Samples,
}

/// What is remembered of one person. Every part of it is bounded.
#[derive(Clone, Debug, Default)]
struct History {
    lane: Arc<Lane>,
    moods: Arc<MoodHistory>,
    decision: Option<Arc<LastDecision>>,
}

impl Runner {
    /// Starts paused.
    pub fn new(program: Arc<Program>, setup: Setup) -> Self {
        let simulation = Simulation::new(program, setup);
        let scene = simulation.scene();
        Self {
            histories: vec![History::default(); scene.people.len()],
            tallies: scene.program.machines.values().map(|machine| Arc::new(Tally::new(machine))).collect(),
            is_playing: false,
            speed: 1.0,
            owed_s: 0.0,
            focus: None,
            notice: None,
            chat: Arc::default(),
            signals: Samples::default(),
            simulation,
        }
    }

    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    pub fn handle(&mut self, command: Command) {
        match command {
            Command::Play(is_playing) => (self.is_playing, self.owed_s) = (is_playing, 0.0),
            Command::SetSpeed(speed) => self.speed = speed.clamp(0.01, 1000.0),
            Command::StepTick => {
                self.is_playing = false;
                self.step();
            }
            Command::StepDecision => {
                self.is_playing = false;
                (0..LONGEST_SEARCH).find(|_| self.step());
            }
            Command::Restart(setup) => {
                let fresh = Self::new(self.simulation.scene().program.clone(), setup);
                *self = Self { is_playing: self.is_playing, speed: self.speed, focus: self.focus.take(), ..fresh };
            }
            Command::Input(input) => {
                let old = self.simulation.scene().clone();
                let tick = self.simulation.apply(&input);
                match input {
                    Input::Reload { renames, .. } => self.migrate(&old, &renames),
                    Input::Stimulus(Stimulus::Say { text, .. }) => {
                        Arc::make_mut(&mut self.chat).add(ChatLine { tick, speaker: None, text })
                    }
                    Input::Stimulus(_) => {}
                }
            }
            Command::Focus(focus) if focus != self.focus => (self.focus, self.signals) = (focus, Samples::default()),
            Command::Focus(_) => {}
        }
    }

    /// Lets real time pass. The ticks that it brings are run by `run_due_tick`.
    pub fn elapse(&mut self, real_s: f64) {
        if self.is_playing {
            self.owed_s = (self.owed_s + real_s * self.speed).min(MOST_OWED_S.max(self.speed / 10.0));
        }
    }

    /// Real seconds until a tick is due; nothing while paused.
    pub fn next_tick_in_s(&self) -> Option<f64> {
        self.is_playing.then(|| (TICK_S - self.owed_s).max(0.0) / self.speed)
    }

    /// Says whether there was one.
    pub fn run_due_tick(&mut self) -> bool {
        let is_due = self.is_playing && self.owed_s >= TICK_S;
        if is_due {
            self.owed_s -= TICK_S;
            self.step();
        }
        is_due
    }

    fn focused(&self) -> Option<PersonId> {
        self.simulation.scene().people.id(self.focus.as_ref()?)
    }

    /// Says whether the character in focus, or anyone if there is none, made a decision.
    fn step(&mut self) -> bool {
        let (scene, tick, focused) = (self.simulation.scene().clone(), self.simulation.tick(), self.focused());
        let mut has_decided = false;
        for record in self.simulation.step() {
            let Record::Of(person, entry) = record else { continue };
            let history = &mut self.histories[person.index()];
            match entry {
                Entry::Act { behaviour, goal, target, .. } => {
                    Arc::make_mut(&mut history.lane).begin(LaneSpan::new(&scene, tick, *behaviour, *goal, *target));
                }
                Entry::Decision(decision) => {
                    if let Some((_, machine, state)) = decision.site {
                        Arc::make_mut(&mut self.tallies[machine.index()]).count(
                            &scene.program.machines[machine],
                            state,
                            decision,
                            tick,
                        );
                    }
                    history.decision = Some(Arc::new(LastDecision {
                        tick,
                        program: scene.program.clone(),
                        decision: (**decision).clone(),
                    }));
                    has_decided |= focused.is_none_or(|focused| focused == *person);
                }

                _ => {}
            }
        }
        ChatLog::listen(&mut self.chat, &self.simulation);
        if let Some(person) = focused.filter(|_| Samples::is_due(tick)) {
            self.signals.add(self.simulation.minds().signals(person).0.values());
        }
        if MoodHistory::is_due(tick) {
            let is_small = scene.people.len() <= moods::MOST_PEOPLE;
            for (person, ..) in
                scene.people.iter().filter(|(id, _, person)| is_small || person.is_placed || focused == Some(*id))
            {
                Arc::make_mut(&mut self.histories[person.index()].moods).sample(tick, self.simulation.minds(), person);
            }
        }
        has_decided
    }

    fn migrate(&mut self, old: &Scene, renames: &Renames) {
        let new = self.simulation.scene();
        let migration = Migration::new(old, new, renames);
        let mut histories = vec![History::default(); new.people.len()];
        migration.people.carry(self.histories.drain(..), &mut histories);
        histories.iter_mut().for_each(|history| Arc::make_mut(&mut history.moods).migrate(&migration));
        self.histories = histories;
        let mut tallies: Vec<_> = new.program.machines.values().map(Tally::new).collect();
        for (was, now) in migration.machines.pairs() {
            tallies[now.index()].inherit(&self.tallies[was.index()], (was, now), &migration);
        }
        self.tallies = tallies.into_iter().map(Arc::new).collect();
        let mut restarted = self.simulation.minds().restarted();
        if let Some((person, goal)) = restarted.next() {
            let others = Some(restarted.count()).filter(|&count| count > 0).map(|count| format!(" and {count} more"));
            let (person, goal) = (new.people.name(person), quoted(new.program.goals.name(goal)));
            let text =
                format!("{person}{} began {goal} again, because their place in it is gone", others.unwrap_or_default());
            self.notice = Some(Notice { tick: self.simulation.tick(), text });
        }
        match self
            .focus
            .as_ref()
            .and_then(|name| old.people.id(name))
            .and_then(|was| Some([was, migration.people.get(was)?]))
        {
            Some(person) => self.signals.migrate(person, &migration),
            None => self.signals = Samples::default(),
        }
        let people = Space::Person(old.scenario_name.clone().unwrap_or_default());
        self.focus = self.focus.take().map(|name| renames.follow(people.of(&name)).name);
    }

    pub fn view(&self) -> View {
        let (simulation, focused) = (&self.simulation, self.focused());
        let history = focused.map(|person| self.histories[person.index()].clone()).unwrap_or_default();
        let foreseen = (!self.is_playing && simulation.has_fresh_inputs())
            .then(|| simulation.minds().foreseen(simulation.report()));
        let minds = foreseen.as_ref().unwrap_or(simulation.minds());
        let signals = focused.and_then(|person| {
            let (controller, (now, other)) = (simulation.scene().demeanour(person).controller?, minds.signals(person));
            Some(SignalHistory { controller, other, now: now.values().to_vec(), samples: self.signals.clone() })
        });
        let bodies = simulation.scene().people.ids().zip(simulation.world().bodies());
        View {
            scene: simulation.scene().clone(),
            setup: simulation.setup().clone(),
            tick: simulation.tick(),
            is_playing: self.is_playing,
            speed: self.speed,
            figures: bodies
                .map(|(person, body)| Figure::new(body, minds.looks(person), minds.bearing(person)))
                .collect(),
            lanes: self.histories.iter().map(|history| history.lane.clone()).collect(),
            tallies: self.tallies.clone(),
            attitudes: simulation.minds().stirred_attitudes(simulation.report(), MOST_ATTITUDES),
            insight: focused.map(|person| minds.insight(person, simulation.report())),
            moods: history.moods,
            signals,
            chat: self.chat.clone(),
            decision: history.decision,
            notice: self.notice.clone(),
        }
    }
}
