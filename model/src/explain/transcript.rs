use std::sync::Arc;

use super::Line;
use super::words::{failed, held, number, refused};
use crate::diagnostic::capitalised;
use crate::exchange::Party;
use crate::history::Mark;
use crate::ids::{GoalId, Name, PersonId};
use crate::part::Part;
use crate::scene::Scene;
use crate::simulation::Simulation;
use crate::time::Tick;
use crate::trace::{Aside, Base, Entry, FailedStep, GoalChange, Probe, Stage, Trial, entries_of};

/// What one mind did in one tick, including its probe events.
#[derive(Clone, Debug)]
pub struct Transcript {
    pub tick: Tick,
    pub(super) scene: Arc<Scene>,
    pub(super) person: PersonId,
    pub(super) entries: Vec<Entry>,
    /// Lines that describe the character's body language at the end of the tick.
    bearing: Vec<Line>,
}

impl Transcript {
    /// Runs a simulation's next tick as far as `last_stage`.
    pub fn take(simulation: &mut Simulation, character: &str, last_stage: Stage) -> Option<Self> {
        let (scene, tick) = (simulation.scene().clone(), simulation.tick());
        let person = scene.people.id(character)?;
        let entries =
            entries_of(simulation.step_probed(Probe { person: Some(person), last_stage }), person).cloned().collect();
        let bearing = if last_stage == Stage::Express { bearing(simulation, person, tick) } else { Vec::new() };
        Some(Self { tick, scene, person, entries, bearing })
    }

    pub(crate) fn has_choice(&self) -> bool {
        self.entries.iter().any(|entry| {
            matches!(entry, Entry::Decision(_) | Entry::Act { .. } | Entry::Rule { base: Base::Action, .. })
        })
    }

    /// What happened in each stage that has run.
    pub(crate) fn by_stage(&self) -> Vec<(Stage, Vec<Line>)> {
        let mut stages: Vec<(Stage, Vec<Line>)> = Vec::new();
        let mut begun = Vec::new();
        for (index, entry) in self.entries.iter().enumerate() {
            match (self.aside(index), entry) {
                (Some(Aside::Stage(stage)), _) => stages.push((*stage, Vec::new())),
                (_, Entry::Act { .. }) => begun.extend(self.line(index)),
                _ => stages.last_mut().into_iter().for_each(|(_, lines)| lines.extend(self.line(index))),
            }
        }
        for (stage, lines) in &mut stages {
            match stage {
                Stage::Act => lines.append(&mut begun),
                Stage::Express => lines.extend(self.bearing.iter().cloned()),
                _ => {}
            }
        }
        stages
    }

    pub(super) fn name(&self) -> &Name {
        self.scene.people.name(self.person)
    }

    pub(super) fn aside(&self, index: usize) -> Option<&Aside> {
        if let Entry::Aside(aside) = self.entries.get(index)? { Some(aside) } else { None }
    }

    /// The step that failed in this tick, and the goal that ended with it.
    pub(super) fn failures(&self) -> Vec<Line> {
        let step = self.entries.iter().position(|entry| matches!(entry, Entry::Noticed(_, Some(_))));
        let goal =
            self.entries.iter().position(|entry| matches!(entry, Entry::Goal { change: GoalChange::Failed(_), .. }));
        // The step's line gives the reason already.
        let goal = goal.and_then(|index| self.line(index)).map(|line| Line { details: Vec::new(), ..line });
        step.and_then(|index| self.line(index)).into_iter().chain(goal).collect()
    }

    pub(super) fn trials(&self) -> impl DoubleEndedIterator<Item = (usize, &Trial)> {
        (0..self.entries.len())
            .filter_map(|index| if let Aside::Tried(trial) = self.aside(index)? { Some((index, trial)) } else { None })
    }

    pub(super) fn says(&self, text: String) -> Line {
        Line { text, tick: self.tick, ..Line::default() }
    }

    pub(super) fn aim(&self, goal: GoalId, target: Option<Party>) -> String {
        let name = self.scene.program.goals.name(goal);
        target.map_or_else(|| name.to_string(), |target| format!("{name} → {}", self.scene.name_of(target)))
    }

    /// The line for an entry, if it is worth showing. A feeling or goal rule is described from its `RuleTest`, which
    /// has more detail.
    pub(super) fn line(&self, index: usize) -> Option<Line> {
        let (program, entry) = (&self.scene.program, &self.entries[index]);
        let mark = match (self.aside(index), entry) {
            (Some(Aside::Tried(trial)), _) if trial.blockage.is_none() && trial.base != Base::Action => {
                return self.trial(index);
            }
            (_, Entry::Rule { base: Base::Feeling | Base::Goal, .. }) => return None,
            (_, &Entry::Arrived(id, state)) => {
                let part = Part::State {
                    machine: program.machines.name(id).clone(),
                    name: program.machines[id].states.name(state).clone(),
                };
                let line = self.says(format!("Came to the {part}"));
                return Some(Line { part: Some(part), ..line });
            }
            (_, &Entry::Noticed(_, Some(failure))) => return Some(self.failure(failure)),
            _ => Mark::of(entry, &self.scene)?,
        };
        let (name, mut line) = (mark.name.clone(), self.says(capitalised(&mark.deed())));
        line.person = mark.target.filter(|name| self.scene.people.id(name).is_some());
        match entry {
            Entry::Noticed(event, _) => {
                line.person = mark.source;
                line.details
                    .extend((event.strength != 1.0).then(|| format!("Its strength was {}.", number(event.strength))));
            }
            Entry::Rule { base, file, .. } => {
                line.part = Some(Part::Rule { file: file.clone(), base: *base, name });
                if let Some(Aside::Held(clause)) = index.checked_sub(1).and_then(|index| self.aside(index)) {
                    line.details.push(format!("{}.", held(clause)));
                }
            }
            Entry::Goal { change, .. } => {
                line.part = Some(Part::Goal { name });
                if let GoalChange::Failed(reason) = change {
                    line.details.push(format!("A step failed, because {}.", reason.phrase()));
                }
            }
            Entry::Decision(_) => line.part = mark.source.map(|machine| Part::Transition { machine, name }),
            Entry::Profile { .. } => line.part = Some(Part::Profile { name }),
            Entry::Act { animation, is_resumed, .. } => {
                line.part = Some(Part::Behaviour { name });
                line.details.extend(
                    is_resumed.then(|| "It had been interrupted, so it was taken up again without a draw.".to_owned()),
                );
                line.details.extend(animation.as_ref().map(|animation| self.animation(index, animation)));
            }
            Entry::Arrived(..) | Entry::Aside(_) => {}
        }
        Some(line)
    }

    fn failure(&self, FailedStep { behaviour, number, reason }: FailedStep) -> Line {
        let name = self.scene.program.behaviours.name(behaviour);
        Line {
            details: vec![format!("{}.", capitalised(reason.phrase()))],
            part: Some(Part::Behaviour { name: name.clone() }),
            ..self.says(format!("Step {number} of “{name}” failed"))
        }
    }

    fn animation(&self, act: usize, chosen: &Name) -> String {
        match act.checked_sub(1).and_then(|index| self.aside(index)) {
            Some(Aside::Animations(all)) if all.len() > 1 => {
                let distance = |(name, distance): &(Name, f64)| match distance.is_finite() {
                    true => format!("{name} {distance:.1}"),
                    false => format!("{name} is the fallback"),
                };
                let distances = all.iter().map(distance).collect::<Vec<_>>().join(", ");
                format!("With the animation “{chosen}”, the nearest to their traits: {distances}.")
            }
            _ => format!("With the animation “{chosen}”."),
        }
    }

    /// The line for one test of a rule, with its effects.
    pub(super) fn trial(&self, index: usize) -> Option<Line> {
        let Aside::Tried(Trial { base, file, name, event, other, blockage, held: allowance }) = self.aside(index)?
        else {
            return None;
        };
        let person = other.or(event.and_then(|event| event.actor)).map(|person| self.scene.people.name(person).clone());
        let whom = person.as_ref().map(|name| format!(" for {name}")).unwrap_or_default();
        let is_next =
            |&at: &usize| matches!(self.aside(at), Some(Aside::Tried(_) | Aside::Stage(_) | Aside::GoalDraw { .. }));
        let effects = (index + 1..self.entries.len()).take_while(|at| !is_next(at)).filter_map(|at| self.effect(at));
        let (verb, details) = match blockage {
            Some(blockage) => ("did not fire", vec![format!("{}.", failed(blockage))]),
            None => {
                let details = allowance.iter().map(|clause| format!("{}.", held(clause))).chain(effects);
                (if *base == Base::Action { "held" } else { "fired" }, details.collect())
            }
        };
        let part = Some(Part::Rule { file: file.clone(), base: *base, name: name.clone() });
        Some(Line { details, part, person, ..self.says(format!("The {} rule “{name}” {verb}{whom}", base.word())) })
    }

    pub(super) fn effect(&self, index: usize) -> Option<String> {
        Some(match self.aside(index)? {
            Aside::Felt { feeling, toward, from, to } => {
                let what = toward
                    .map_or(feeling.to_string(), |party| format!("{feeling} toward {}", self.scene.name_of(party)));
                match from == to {
                    true => format!("{} stayed at {}.", capitalised(&what), number(*from)),
                    false => format!("{} went from {} to {}.", capitalised(&what), number(*from), number(*to)),
                }
            }
            Aside::Refused { goal, target, refusal } => {
                format!("The goal “{}” was not taken up: {}.", self.aim(*goal, *target), refused(refusal, self.tick))
            }
            _ => return None,
        })
    }
}

fn bearing(simulation: &Simulation, person: PersonId, tick: Tick) -> Vec<Line> {
    const LEAST_SEEN: f64 = 0.05;
    let (scene, minds) = (simulation.scene(), simulation.minds());
    let (signals, _) = minds.signals(person);
    let weights = scene.controller(person).into_iter().flat_map(|controller| controller.motion_weights(signals));
    let seen = weights.filter(|&(_, weight)| weight >= LEAST_SEEN);
    let shown = seen.map(|(motion, weight)| format!("{} {weight:.2}", scene.program.motions.name(motion)));
    let shown = Some(shown.collect::<Vec<_>>().join(", ")).filter(|shown| !shown.is_empty());
    let looked_at = minds.bearing(person).looks_at.map(|other| scene.people.name(other).clone());
    let gaze =
        looked_at.map(|name| Line { text: format!("Looked at {name}"), person: Some(name), tick, ..Line::default() });
    gaze.into_iter()
        .chain(shown.map(|shown| Line { text: format!("Showed {shown}"), tick, ..Line::default() }))
        .collect()
}
