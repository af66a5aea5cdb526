//! Breakpoints: the conditions at which a run stops.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::compile::{Watch, compile_watch, renamed_watch};
use crate::history::Mark;
use crate::ids::{Name, PersonId};
use crate::part::Part;
use crate::program::{Program, Renames};
use crate::scene::Scene;
use crate::simulation::Simulation;
use crate::time::Tick;
use crate::trace::{Entry, GoalChange, Record};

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
    Part(Part),
    /// A watch expression becomes true.
    Expression(String),
    /// A transition, an idle behaviour or a goal is drawn with less than this chance.
    Unlikely(f64),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hit {
    /// The breakpoint's index in the list.
    pub breakpoint: usize,
    pub tick: Tick,
    pub character: Name,
    /// What happened, as a sentence.
    pub text: String,
}

/// The enabled breakpoints, with the state that is needed to check them on each tick.
#[derive(Clone, Debug, Default)]
pub struct Tripwires {
    wires: Vec<Wire>,
    /// The program that the expressions were compiled for.
    program: Option<Arc<Program>>,
    /// The tick that should be checked next. Any other means that the run has jumped.
    next: Option<Tick>,
}

#[derive(Clone, Debug)]
struct Wire {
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

    fn is_set_off_by(&self, entry: &Entry, program: &Program) -> bool {
        match (self, entry) {
            (Self::Unlikely(limit), _) => chance_of(entry).is_some_and(|chance| chance < *limit),
            (Self::Part(Part::State { machine, name }), &Entry::Arrived(id, state)) => {
                program.machines.name(id) == machine && program.machines[id].states.name(state) == name
            }
            (Self::Part(Part::Transition { machine, name }), Entry::Decision(decision)) => {
                decision.site.is_some_and(|(_, id, _)| program.machines.name(id) == machine)
                    && decision.options[decision.chosen].name == *name
            }
            (Self::Part(Part::Goal { name }), Entry::Goal { goal, .. }) => program.goals.name(*goal) == name,
            (Self::Part(Part::Rule { file, base, name }), Entry::Rule { file: of, base: fired_in, name: fired }) => {
                (file, base, name) == (of, fired_in, fired)
            }
            (Self::Part(Part::Profile { name }), Entry::Profile { profile, .. }) => {
                program.profiles.name(*profile) == name
            }
            (Self::Part(Part::Behaviour { name }), Entry::Act { behaviour, .. }) => {
                program.behaviours.name(*behaviour) == name
            }
            _ => false,
        }
    }
}

fn chance_of(entry: &Entry) -> Option<f64> {
    match entry {
        Entry::Decision(decision) if !decision.is_forced => Some(decision.options[decision.chosen].chance),
        Entry::Goal { change: GoalChange::Chosen { chance }, .. } => Some(*chance),
        _ => None,
    }
}

impl Tripwires {
    pub fn new(breakpoints: &[Breakpoint]) -> Self {
        let enabled = breakpoints.iter().cloned().enumerate().filter(|(_, breakpoint)| breakpoint.is_enabled);
        let wires =
            enabled.map(|(index, breakpoint)| Wire { index, breakpoint, watch: None, holds_for: BTreeSet::new() });
        Self { wires: wires.collect(), program: None, next: None }
    }

    pub fn is_empty(&self) -> bool {
        self.wires.is_empty()
    }

    /// Call this when the next tick may belong to another run.
    pub fn forget(&mut self) {
        self.next = None;
    }

    /// Prepares for the simulation's next tick. An expression that is already true does not count as a hit.
    pub fn arm(&mut self, simulation: &Simulation) {
        if self.next != Some(simulation.tick()) {
            self.check(simulation);
            self.wires.iter_mut().filter(|_| simulation.tick() == 0).for_each(|wire| wire.holds_for.clear());
        }
    }

    /// The first hit in the tick that a simulation has just run.
    pub fn check(&mut self, simulation: &Simulation) -> Option<Hit> {
        let (scene, tick) = (simulation.scene(), simulation.report().tick);
        if !self.wires.is_empty() && self.program.as_ref().is_none_or(|program| !Arc::ptr_eq(program, &scene.program)) {
            self.program = Some(scene.program.clone());
            for wire in &mut self.wires {
                let Trigger::Expression(source) = &wire.breakpoint.on else { continue };
                wire.watch = compile_watch(&scene.program, source).ok();
            }
        }
        self.next = Some(simulation.tick());
        let hits = self.wires.iter_mut().filter_map(|wire| {
            let (person, deed) = wire.check_expression(simulation).or_else(|| wire.check_records(simulation))?;
            let character = scene.people.name(person).clone();
            Some(Hit { breakpoint: wire.index, tick, text: format!("{character} {deed}."), character })
        });
        // `reduce` and not `next`, since every breakpoint must update its state on every tick.
        hits.reduce(|first, _| first)
    }
}

impl Wire {
    fn check_expression(&mut self, simulation: &Simulation) -> Option<(PersonId, String)> {
        let (watch, people) = (self.watch.as_ref()?, &simulation.scene().people);
        let values = simulation.watch(watch, self.breakpoint.character.as_deref());
        let holding = values.iter().filter(|(_, value)| *value != 0.0).map(|&(person, _)| person);
        let before =
            std::mem::replace(&mut self.holds_for, holding.clone().map(|person| people.name(person).clone()).collect());
        let person = holding.into_iter().find(|&person| !before.contains(people.name(person)))?;
        Some((person, format!("came to meet “{}”", watch.expr.source())))
    }

    fn check_records(&self, simulation: &Simulation) -> Option<(PersonId, String)> {
        let (scene, Breakpoint { on, character, .. }) = (simulation.scene(), &self.breakpoint);
        simulation.records().iter().find_map(|record| {
            let Record::Of(person, entry) = record else { return None };
            let is_hit = on.is_set_off_by(entry, &scene.program)
                && character.as_ref().is_none_or(|name| name == scene.people.name(*person));
            let deed = match (is_hit.then_some(on)?, Mark::of(entry, scene), chance_of(entry)) {
                (Trigger::Unlikely(_), Some(mark), Some(chance)) => {
                    format!("{}, with a chance of {:.1}%", mark.deed(), 100.0 * chance)
                }
                (Trigger::Part(part), None, _) => format!("came to the {part}"),
                (_, mark, _) => mark?.deed(),
            };
            Some((*person, deed))
        })
    }
}
