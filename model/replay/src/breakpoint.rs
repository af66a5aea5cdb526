//! Breakpoints: the conditions at which a run stops.

use std::collections::BTreeSet;
use std::sync::Arc;

use mien_base::ids::{Name, PersonId};
use mien_base::percent::{Precision, percent};
use mien_base::time::Tick;
use mien_program::compile::{Watch, compile_watch, renamed_watch};
use mien_program::defs::{Program, Renames, Scenario};
use mien_sim::scene::Scene;
use mien_sim::simulation::Simulation;
use mien_sim::trace::{GoalChange, TraceEntry, TraceRecord};
use serde::{Deserialize, Serialize};

use crate::history::Mark;
use crate::part::ProjectPart;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Breakpoint {
    pub on: Trigger,
    /// The character that it applies to. `None` is everyone.
    pub character: Option<Name>,
    pub is_enabled: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trigger {
    /// A state is entered, a transition drawn, a rule fired or a behaviour begun, or a goal or a profile changes.
    Part(ProjectPart),
    /// A watch expression becomes true.
    Expression(String),
    /// A transition, an idle behaviour or a goal is drawn with less than this chance.
    Unlikely(f64),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BreakpointHit {
    /// The breakpoint's index in the list.
    pub breakpoint: usize,
    pub tick: Tick,
    /// `None` if the world came to meet a condition by nobody's doing.
    pub character: Option<Name>,
    /// What happened, as a sentence.
    pub text: String,
}

/// The enabled breakpoints, with the state that is needed to check them on each tick.
#[derive(Clone, Debug, Default)]
pub struct ActiveBreakpoints {
    states: Vec<BreakpointState>,
    /// The program that the expressions were compiled for.
    program: Option<Arc<Program>>,
    /// The tick that should be checked next. Any other means that the run has jumped.
    next: Option<Tick>,
}

#[derive(Clone, Debug)]
struct BreakpointState {
    index: usize,
    breakpoint: Breakpoint,
    watch: Option<Watch>,
    /// The characters for whom the expression was true at the last check.
    holds_for: BTreeSet<Name>,
}

impl Breakpoint {
    pub fn on(trigger: Trigger) -> Self {
        Self { on: trigger, character: None, is_enabled: true }
    }

    /// The reason why this breakpoint can never be hit in `scene`, if there is one.
    pub fn fault(&self, scene: &Scene) -> Option<String> {
        match (&self.on, &self.character) {
            (_, Some(name)) if scene.people.id(name).is_none() => {
                Some(format!("Nobody called {name} is on the stage."))
            }
            (Trigger::Part(part), _) => {
                (!part.is_in(&scene.program)).then(|| format!("There is no {part} in this run."))
            }
            (Trigger::Expression(source), _) => {
                compile_watch(&scene.program, source).err().map(|problem| problem.to_string())
            }
            (Trigger::Unlikely(_), _) => None,
        }
    }
}

impl Trigger {
    #[must_use]
    pub fn renamed(&self, renames: &Renames) -> Self {
        match self {
            Self::Part(part) => Self::Part(part.renamed(renames)),
            Self::Expression(source) => Self::Expression(renamed_watch(source, renames)),
            Self::Unlikely(_) => self.clone(),
        }
    }

    fn is_set_off_by(&self, entry: &TraceEntry, program: &Program) -> bool {
        match (self, entry) {
            (Self::Unlikely(limit), _) => chance_of(entry).is_some_and(|chance| chance < *limit),
            (Self::Part(ProjectPart::State { machine, name }), &TraceEntry::Arrived(id, state)) => {
                program.machines.name(id) == machine && program.machines[id].states.name(state) == name
            }
            (Self::Part(ProjectPart::Transition { machine, name }), TraceEntry::Decision(decision)) => {
                decision.site.is_some_and(|(_, id, _)| program.machines.name(id) == machine)
                    && decision.options[decision.chosen].name == *name
            }
            (Self::Part(ProjectPart::Goal { name }), TraceEntry::Goal { goal, .. }) => {
                program.goals.name(*goal) == name
            }
            (
                Self::Part(ProjectPart::Rule { file, base, name }),
                TraceEntry::Rule { file: of, base: fired_in, name: fired },
            ) => (file, base, name) == (of, fired_in, fired),
            (Self::Part(ProjectPart::Profile { name }), TraceEntry::Profile { profile, .. }) => {
                program.profiles.name(*profile) == name
            }
            (Self::Part(ProjectPart::Behaviour { name }), TraceEntry::Act { behaviour, .. }) => {
                program.behaviours.name(*behaviour) == name
            }
            _ => false,
        }
    }
}

fn chance_of(entry: &TraceEntry) -> Option<f64> {
    match entry {
        TraceEntry::Decision(decision) if !decision.is_forced => Some(decision.options[decision.chosen].chance),
        TraceEntry::Goal { change: GoalChange::Chosen { chance }, .. } => Some(*chance),
        _ => None,
    }
}

impl ActiveBreakpoints {
    pub fn new(breakpoints: &[Breakpoint]) -> Self {
        let enabled = breakpoints.iter().cloned().enumerate().filter(|(_, breakpoint)| breakpoint.is_enabled);
        let states = enabled.map(|(index, breakpoint)| BreakpointState {
            index,
            breakpoint,
            watch: None,
            holds_for: BTreeSet::new(),
        });
        Self { states: states.collect(), program: None, next: None }
    }

    pub fn is_empty(&self) -> bool {
        self.states.is_empty()
    }

    /// Call this when the next tick may belong to another run.
    pub fn forget(&mut self) {
        self.next = None;
    }

    /// Prepares for the simulation's next tick. An expression that is already true does not count as a hit.
    pub fn arm(&mut self, simulation: &Simulation) {
        if self.next != Some(simulation.tick()) {
            self.check(simulation);
            self.states.iter_mut().filter(|_| simulation.tick() == 0).for_each(|state| state.holds_for.clear());
        }
    }

    /// The first hit in the tick that a simulation has just run.
    pub fn check(&mut self, simulation: &Simulation) -> Option<BreakpointHit> {
        let (scene, tick) = (simulation.scene(), simulation.report().tick);
        if !self.states.is_empty() && self.program.as_ref().is_none_or(|program| !Arc::ptr_eq(program, &scene.program))
        {
            self.program = Some(scene.program.clone());
            for state in &mut self.states {
                let Trigger::Expression(source) = &state.breakpoint.on else { continue };
                state.watch = compile_watch(&scene.program, source).ok();
            }
        }
        self.next = Some(simulation.tick());
        let hits = self.states.iter_mut().filter_map(|state| {
            let (person, text) = state.check_expression(simulation).or_else(|| state.check_records(simulation))?;
            let character = person.map(|person| scene.people.name(person).clone());
            Some(BreakpointHit { breakpoint: state.index, tick, character, text })
        });
        // `reduce` and not `next`, since every breakpoint must update its state on every tick.
        hits.reduce(|first, _| first)
    }
}

impl BreakpointState {
    fn check_expression(&mut self, simulation: &Simulation) -> Option<(Option<PersonId>, String)> {
        let (watch, scene) = (self.watch.as_ref()?, simulation.scene());
        // The user is always there, so that someone who arrives later does not set off an impersonal one again.
        let whom = if watch.is_impersonal { Some(Scenario::USER) } else { self.breakpoint.character.as_deref() };
        let values = simulation.watch(watch, whom);
        let holding = values.iter().filter(|(_, value)| *value != 0.0).map(|&(person, _)| person);
        let names = holding.clone().map(|person| scene.people.name(person).clone()).collect();
        let before = std::mem::replace(&mut self.holds_for, names);
        let fresh: Vec<_> = holding.filter(|&person| !before.contains(scene.people.name(person))).collect();
        let (person, source) = (simulation.person_behind(watch, &fresh), watch.expr.source());
        let text = match person.map(|person| scene.people.name(person)) {
            _ if fresh.is_empty() => return None,
            Some(name) if watch.is_impersonal => format!("{name} made “{source}” true."),
            Some(name) => format!("{name} came to meet “{source}”."),
            None => format!("“{source}” became true."),
        };
        Some((person, text))
    }

    fn check_records(&self, simulation: &Simulation) -> Option<(Option<PersonId>, String)> {
        let (scene, Breakpoint { on, character, .. }) = (simulation.scene(), &self.breakpoint);
        simulation.records().iter().find_map(|record| {
            let TraceRecord::Of(person, entry) = record else { return None };
            let is_hit = on.is_set_off_by(entry, &scene.program)
                && character.as_ref().is_none_or(|name| name == scene.people.name(*person));
            let verb_phrase = match (is_hit.then_some(on)?, Mark::of(entry, scene), chance_of(entry)) {
                (Trigger::Unlikely(_), Some(mark), Some(chance)) => {
                    format!("{}, with a chance of {}", mark.verb_phrase(), percent(chance, Precision::Decimals(1)))
                }
                (Trigger::Part(part), None, _) => format!("came to the {part}"),
                (_, mark, _) => mark?.verb_phrase(),
            };
            Some((Some(*person), format!("{} {verb_phrase}.", scene.people.name(*person))))
        })
    }
}
