use std::sync::Arc;

use mien_base::ids::{Id, Name};
use mien_base::time::Tick;
use mien_json::diagnostic::quoted;
use mien_program::defs::{Program, Renames};
use mien_replay::history::TickLog;
use mien_sim::protocol::Stimulus;
use mien_sim::scene::{Migration, Scene};
use mien_sim::simulation::{Input, Simulation};
use mien_sim::trace::{Decision, TraceEntry, TraceRecord};

use super::chat::{ChatLine, ChatLog};
use super::moods::{self, MoodHistory};
use super::notable::{self, NotableEvent};
use super::signals::Samples;
use super::stage_bounds::StageBounds;
use super::tally::TransitionTally;

/// A simulation between two ticks, with all that the panels show of how it came there.
#[derive(Clone, Debug)]
pub(super) struct Snapshot {
    pub simulation: Simulation,
    /// One for each person.
    pub memories: Vec<PersonHistory>,
    /// One for each machine.
    pub tallies: Vec<Arc<TransitionTally>>,
    pub notice: Option<ReloadNotice>,
    pub bounds: StageBounds,
    pub chat: Arc<ChatLog>,
    pub notable: TickLog<NotableEvent>,
    /// Of the character who was in focus, by name.
    pub signals: (Option<Name>, Samples),
}

/// What is remembered of one person. Every part of it is bounded.
#[derive(Clone, Debug, Default)]
pub(super) struct PersonHistory {
    pub moods: Arc<MoodHistory>,
    pub decision: Option<Arc<LastDecision>>,
    /// When they last drew, or began a behaviour.
    pub chose_at: Option<Tick>,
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
pub struct ReloadNotice {
    pub tick: Tick,
    pub text: String,
}

impl Snapshot {
    pub fn new(simulation: Simulation) -> Self {
        let (scene, mut bounds) = (simulation.scene(), StageBounds::default());
        bounds.follow(&simulation);
        Self {
            bounds,
            memories: vec![PersonHistory::default(); scene.people.slot_count()],
            tallies: scene.program.machines.values().map(|machine| Arc::new(TransitionTally::new(machine))).collect(),
            notice: None,
            chat: Arc::default(),
            notable: TickLog::default(),
            signals: Default::default(),
            simulation,
        }
    }

    pub fn tick(&self) -> Tick {
        self.simulation.tick()
    }

    pub fn step(&mut self, focus: Option<&Name>) {
        let (scene, tick) = (self.simulation.scene().clone(), self.tick());
        let before = notable::BeforeTick::of(&self.simulation);
        for record in self.simulation.step() {
            let TraceRecord::Of(person, entry @ (TraceEntry::Act { .. } | TraceEntry::Decision(_))) = record else {
                continue;
            };
            let memory = &mut self.memories[person.index()];
            memory.chose_at = Some(tick);
            let TraceEntry::Decision(decision) = entry else { continue };
            if let Some((_, machine, _)) = decision.site.filter(|_| !decision.is_forced) {
                Arc::make_mut(&mut self.tallies[machine.index()]).count(decision, tick);
            }
            memory.decision =
                Some(Arc::new(LastDecision { tick, program: scene.program.clone(), decision: (**decision).clone() }));
        }
        if !Arc::ptr_eq(&scene, self.simulation.scene()) {
            self.follow_turnover(&scene);
        }
        let scene = self.simulation.scene().clone();
        self.bounds.follow(&self.simulation);
        ChatLog::listen(&mut self.chat, &self.simulation);
        notable::follow(&mut self.notable, &self.simulation, &before);
        let focused = focus.and_then(|name| scene.people.id(name));
        if self.signals.0.as_ref() != focus {
            self.signals = (focus.cloned(), Samples::default());
        }
        if let Some(person) = focused.filter(|_| Samples::is_due(tick)) {
            self.signals.1.add(self.simulation.minds().signals(person).0.values());
        }
        if MoodHistory::is_due(tick) {
            let is_small = scene.people.len() <= moods::MAX_PEOPLE;
            for (person, ..) in
                scene.people.iter().filter(|(id, _, person)| is_small || person.is_placed || focused == Some(*id))
            {
                Arc::make_mut(&mut self.memories[person.index()].moods).sample(tick, self.simulation.minds(), person);
            }
        }
    }

    pub fn apply(&mut self, input: &Input) {
        let old = self.simulation.scene().clone();
        if let Input::Stimulus(stimulus) = input {
            notable::hear(&mut self.notable, &self.simulation, stimulus);
        }
        let tick = self.simulation.apply(input);
        match input {
            Input::Reload { renames, .. } => self.migrate(&old, renames),
            Input::Stimulus(Stimulus::Say { text, .. }) => {
                Arc::make_mut(&mut self.chat).add(ChatLine { tick, speaker: None, text: text.clone() })
            }
            Input::HostBatch(_) if !Arc::ptr_eq(&old, self.simulation.scene()) => {
                self.migrate(&old, &Renames::default())
            }
            Input::Stimulus(_) | Input::HostBatch(_) => {}
        }
    }

    /// Someone has arrived or left. Nobody else's id has changed.
    fn follow_turnover(&mut self, old: &Scene) {
        let people = &self.simulation.scene().people;
        self.memories.resize(people.slot_count(), PersonHistory::default());
        if old.people.ids().any(|person| !people.has(person)) {
            self.migrate(old, &Renames::default());
        }
    }

    fn migrate(&mut self, old: &Scene, renames: &Renames) {
        let new = self.simulation.scene();
        let migration = Migration::new(old, new, renames);
        let mut memories = vec![PersonHistory::default(); new.people.slot_count()];
        migration.people.carry(self.memories.drain(..), &mut memories);
        memories.iter_mut().for_each(|memory| MoodHistory::migrate(&mut memory.moods, &migration));
        self.memories = memories;

        let mut tallies: Vec<_> = new.program.machines.values().map(TransitionTally::new).collect();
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
            self.notice = Some(ReloadNotice { tick: self.simulation.tick(), text });
        }

        let (whose, samples) = &mut self.signals;
        let person =
            whose.as_ref().and_then(|name| old.people.id(name)).and_then(|was| Some([was, migration.people.get(was)?]));
        *whose = person.map(|[_, now]| new.people.name(now).clone());
        if let Some(person) = person {
            samples.migrate(person, &migration);
        }
    }

    /// About how much memory a copy takes: what is its own, and the mood plots that it shares with its neighbours.
    pub fn bytes(&self) -> [usize; 2] {
        const DECISION_BYTES: usize = 400;
        let own = self.simulation.bytes() + self.memories.len() * (size_of::<PersonHistory>() + DECISION_BYTES);
        [own, self.memories.iter().map(|memory| memory.moods.bytes()).sum()]
    }
}
