use mien_base::ids::{EventId, GoalId, Id, MachineId, Name, PersonId, TransitionId};
use mien_base::time::Tick;
use mien_json::diagnostic::capitalised;
use mien_program::defs::machine::{Transition, Weighing};
use mien_program::defs::{AssumedScope, CharacterDef, Effect, Rule};
use mien_replay::history::{Lane, Mark, MarkKind};
use mien_replay::part::ProjectPart;
use mien_sim::mind::MindView;
use mien_sim::simulation::Simulation;
use mien_sim::trace::{Clause, ProbeEvent, RuleBase, TraceEntry};

use super::words::{failed, percent};
use super::{Explanation, ExplanationLine, RerunTick, Section, Transcript};

/// A `for_each` rule is explained for at most this many people.
const MAX_TRIALS: usize = 6;

/// The character and the moment that a "why not?" question is about.
pub struct WhyNotSubject<'a> {
    pub simulation: &'a Simulation,
    pub person: PersonId,
    pub lane: &'a Lane,
}

struct WhyNotQuery<'a> {
    simulation: &'a Simulation,
    name: &'a Name,
    character: &'a CharacterDef,
    mind_view: MindView,
    lane: &'a Lane,
    past: RerunTick<'a>,
}

/// Explains why a transition was not taken, a goal not pursued or a rule not fired, the last time that it could have
/// been.
pub fn why_not<'a>(part: &ProjectPart, witness: &WhyNotSubject<'a>, past: RerunTick<'a>) -> Explanation {
    let WhyNotSubject { simulation, person, lane } = *witness;
    let (scene, plainly) = (simulation.scene(), |summary: String| Explanation::new(summary, []));
    let Some(character) = scene.character(person) else {
        return plainly("You decide for yourself. Pick a character.".to_owned());
    };
    let mut query = WhyNotQuery {
        simulation,
        name: scene.people.name(person),
        character,
        mind_view: simulation.mind_view(person),
        lane,
        past,
    };
    let answer = match part {
        ProjectPart::Transition { machine, name } => scene.program.machines.id(machine).and_then(|machine| {
            Some(query.transition(part, machine, scene.program.machines[machine].transitions.id(name)?))
        }),
        ProjectPart::Goal { name } => scene.program.goals.id(name).map(|goal| query.goal(part, goal)),
        ProjectPart::Rule { file, base, name } => Some(query.rule(file, *base, name)),
        _ => return plainly("Ask about a transition, a goal or a rule.".to_owned()),
    };
    answer.unwrap_or_else(|| plainly(format!("There is no {part} at this moment of the run.")))
}

impl WhyNotQuery<'_> {
    fn last_tick(&self) -> Tick {
        self.simulation.tick().saturating_sub(1)
    }

    fn last_mark(&self, is_wanted: impl Fn(&Mark) -> bool) -> Option<(Tick, Mark)> {
        self.lane
            .within(0..self.simulation.tick())
            .rfind(|(_, mark)| is_wanted(mark))
            .map(|(tick, mark)| (tick, mark.clone()))
    }

    fn transition(&mut self, part: &ProjectPart, id: MachineId, transition: TransitionId) -> Explanation {
        let (name, program) = (self.name, &self.simulation.scene().program);
        let machine = &program.machines[id];
        let own = &machine.transitions[transition];
        let mut places =
            self.mind_view.goals.iter().flat_map(|goal| &goal.machine_positions).filter(|place| place.machine == id);
        let place = places.next().map(|place| place.state);
        let homes: Vec<_> = machine.states.ids().filter(|&state| machine.offers_in(state, transition)).collect();
        let is_rival = |other: TransitionId| {
            let alike = |transition: &Transition| (transition.event(), transition.trigger.is_some());
            alike(&machine.transitions[other]) == alike(own)
                && homes.iter().any(|&state| machine.offers_in(state, other))
        };
        let drawn_there = self.last_mark(|mark| {
            mark.kind == MarkKind::Decision
                && mark.source.as_ref() == Some(program.machines.name(id))
                && machine.transitions.id(&mark.name).is_some_and(is_rival)
        });
        let has_it = |section: &Section| section.lines.iter().any(|line| line.part.as_ref() == Some(part));
        let draw = drawn_there
            .and_then(|(tick, _)| (self.past)(tick))
            .and_then(|then| (0..then.entries.len()).rev().filter_map(|index| then.draw(index)).find(has_it));
        let at = own.from.map_or("in any state".to_owned(), |from| format!("at “{}”", machine.states.name(from)));
        let never = || match (own.event(), own.delay_s()) {
            (Some(EventId::FAILED), _) => {
                format!("It waits for a step to fail {at}, and none that it could catch has.")
            }
            (Some(event), _) => {
                let event = program.vocabulary.events.name(event);
                match self.last_mark(|mark| mark.kind == MarkKind::Noticed && mark.name == *event) {
                    Some((tick, _)) => format!(
                        "It waits for “{event}” {at}. {name} last noticed that at tick {tick}, but was elsewhere, \
                        could not be interrupted, or did not meet its condition."
                    ),
                    None => format!("It waits for the event “{event}”, which {name} has not noticed."),
                }
            }
            (_, Some(delay_s)) => format!("It waits for {} s {at}, and has not been offered yet.", delay_s.source()),
            _ => format!("{name} has made no draw {at}, where it begins."),
        };
        let summary = draw.as_ref().and_then(|draw| verdict(name, part, draw)).unwrap_or_else(never);

        let scope = AssumedScope {
            program,
            personality: &self.mind_view.personality,
            values: &self.mind_view.readings[id.index()],
        };
        let (text, lead) = match place {
            Some(state) => (format!("{name} is at “{}”", machine.states.name(state)), "As things stand"),
            None => (format!("{name} has no goal that is running {}", program.machines.name(id)), "With no target"),
        };
        let state = place.filter(|state| homes.contains(state)).or(homes.first().copied());
        let offered = state.into_iter().flat_map(|state| machine.states[state].offered());
        let rivals: Vec<_> =
            offered.filter(|&other| other == transition || own.delay_s().is_none() && is_rival(other)).collect();
        let mut weighing = Weighing::default();
        weighing.weigh(rivals.iter().map(|&rival| &machine.transitions[rival].choice), &scope);
        let chance = rivals.iter().zip(weighing.chances()).find(|(rival, _)| **rival == transition);
        let chance =
            chance.and_then(|(_, chance)| chance).filter(|_| state.is_some_and(|state| !machine.states[state].is_end));
        let once = if own.trigger.is_some() { ", once it is offered" } else { "" };
        let odds = match (Clause::failing(own.choice.condition.as_ref(), &scope, &program.vocabulary), chance) {
            (Some(failed_clause), _) => format!("be blocked: {}", failed(&failed_clause)),
            (None, Some(chance)) => format!("have a chance of {}{once}", percent(chance)),
            (None, None) => "not be drawn, since nothing leaves an end".to_owned(),
        };
        let at = state.map_or(at, |state| format!("at “{}”", machine.states.name(state)));
        let details = vec![format!("{lead}, {at} it would {odds}.")];
        let now = ExplanationLine {
            text,
            details,
            tick: self.last_tick(),
            part: Some(part.clone()),
            ..ExplanationLine::default()
        };
        Explanation::new(summary, draw.into_iter().chain([Section::of("Now", vec![now])]))
    }

    fn goal(&mut self, part: &ProjectPart, goal: GoalId) -> Explanation {
        let (name, goal_name) = (self.name, part.name());
        if self.mind_view.goals.iter().any(|held| held.goal == goal) {
            let drawn = self
                .last_mark(|mark| matches!(mark.kind, MarkKind::Act | MarkKind::Decision | MarkKind::GoalActivated));
            let draw = drawn
                .and_then(|(tick, _)| (self.past)(tick))
                .and_then(|then| (0..then.entries.len()).rev().find_map(|index| then.goal_draw(index)));
            let waiting = || {
                format!("{name} has this goal, but has drawn no goal since: what they are doing cannot be interrupted.")
            };
            return Explanation::new(
                draw.as_ref().and_then(|draw| verdict(name, part, draw)).unwrap_or_else(waiting),
                draw,
            );
        }
        let ended = self.last_mark(|mark| mark.kind.is_goal() && mark.name == *goal_name);
        let failed_then = ended.as_ref().filter(|(_, mark)| mark.kind == MarkKind::GoalFailed);
        let failures = failed_then.and_then(|(tick, _)| (self.past)(*tick)).map(|then| then.failures());
        let ended = failures.unwrap_or_else(|| {
            let line = |(tick, mark): (Tick, Mark)| ExplanationLine {
                text: capitalised(&mark.verb_phrase()),
                tick,
                part: Some(part.clone()),
                ..ExplanationLine::default()
            };
            ended.map(line).into_iter().collect()
        });
        let activates = |rule: &Rule| {
            rule.effects.iter().any(|effect| matches!(effect, Effect::Activate { goal: id, .. } if *id == goal))
        };
        let character = self.character;
        let bases = [(RuleBase::Feeling, &character.feeling_rules), (RuleBase::Goal, &character.goal_rules)];
        let rules = bases
            .into_iter()
            .flat_map(|(base, rules)| rules.iter().filter(|rule| activates(rule)).map(move |rule| (base, rule)));
        let mut lines: Vec<_> = rules.flat_map(|(base, rule)| self.trials_of(base, rule)).collect();
        if character.standing_goals.contains(&goal)
            && let Some(then) = (self.past)(self.mind_view.thought_at)
        {
            let is_refusal = |&index: &usize| matches!(then.probe_event(index), Some(ProbeEvent::Refused { goal: id, .. }) if *id == goal);
            let details =
                (0..then.entries.len()).find(is_refusal).and_then(|index| then.effect(index)).into_iter().collect();
            lines.push(ExplanationLine {
                details,
                part: Some(part.clone()),
                ..then.says("It is a standing goal".to_owned())
            });
        }
        let summary = match &lines[..] {
            [] => format!("{name} has no rule that takes up “{goal_name}”, and it is not one of their standing goals."),
            [only] => format!("{name} does not have the goal “{goal_name}”. {}", sentence(only)),
            _ => format!("{name} does not have the goal “{goal_name}”."),
        };
        Explanation::new(
            summary,
            [Section::of("When they last had it", ended), Section::of("What could take it up", lines)],
        )
    }

    fn rule(&mut self, file: &Name, base: RuleBase, name: &Name) -> Explanation {
        let character = self.character;
        let rules = if base == RuleBase::Feeling { &character.feeling_rules } else { &character.goal_rules };
        let lines = match rules.iter().find(|rule| (&rule.file, &rule.name) == (file, name)) {
            _ if !character.has_rule(file, base, name) => {
                return Explanation::new(
                    format!("{} does not have this rule: their character does not use “{file}”.", self.name),
                    [],
                );
            }
            Some(rule) if base != RuleBase::Action => self.trials_of(base, rule),
            _ => self.action_trials(file, name),
        };
        let fired = self.last_mark(|mark| {
            mark.kind == MarkKind::Rule(base) && (mark.source.as_ref(), &mark.name) == (Some(file), name)
        });
        let fired = fired.map(|(tick, mark)| ExplanationLine {
            text: capitalised(&mark.verb_phrase()),
            tick,
            ..ExplanationLine::default()
        });
        let summary = lines.first().map(sentence).unwrap_or_default();
        Explanation::new(
            summary,
            [
                Section::of("When it was last tried", lines),
                Section::of("When it last fired", fired.into_iter().collect()),
            ],
        )
    }

    /// The lines for a feeling or goal rule, from the last tick in which it could have fired.
    fn trials_of(&mut self, base: RuleBase, rule: &Rule) -> Vec<ExplanationLine> {
        let vocabulary = &self.simulation.scene().program.vocabulary;
        let tick = match rule.on.map(|event| vocabulary.events.name(event)) {
            None => Ok(self.mind_view.thought_at),
            Some(event) => self
                .last_mark(|mark| mark.kind == MarkKind::Noticed && mark.name == *event)
                .map(|(tick, _)| tick)
                .ok_or(event),
        };
        let lines = tick
            .ok()
            .and_then(|tick| (self.past)(tick))
            .map(|then| without_results(then.trials_named(&rule.file, base, &rule.name)));
        lines.filter(|lines| !lines.is_empty()).unwrap_or_else(|| {
            let reason = match (tick, rule.for_each) {
                (Err(event), _) => format!("It waits for the event “{event}”, which {} has not noticed.", self.name),
                (_, Some(sense)) => {
                    format!("It looks at each person in their {}, and there was nobody.", vocabulary.senses.name(sense))
                }
                _ => "It was not there yet when it could last have been tried.".to_owned(),
            };
            vec![self.untried(&rule.file, base, &rule.name, reason)]
        })
    }

    fn action_trials(&mut self, file: &Name, name: &Name) -> Vec<ExplanationLine> {
        let drawn = self.last_mark(|mark| mark.kind == MarkKind::Act).and_then(|(tick, _)| (self.past)(tick));
        let Some(rule) = self.character.action_rules.iter().find(|rule| (&rule.file, &rule.name) == (file, name))
        else {
            return Vec::new();
        };
        let goal = self.simulation.scene().program.goals.name(rule.goal);
        let mut trials = drawn.as_ref().map(|then| then.trials_named(file, RuleBase::Action, name)).unwrap_or_default();
        let followed = drawn.iter().flat_map(|then| &then.entries).find_map(|entry| match entry {
            TraceEntry::Rule { base: RuleBase::Action, name, .. } => Some(name),
            _ => None,
        });
        for (line, _) in trials.iter_mut().filter(|(_, has_held)| *has_held && followed != Some(name)) {
            let is_rival = |other: &&Name| {
                self.character.action_rules.iter().any(|rival| rival.name == **other && rival.goal == rule.goal)
            };
            line.details.push(match followed.filter(is_rival) {
                Some(first) => format!("But “{first}” comes before it, and held too."),
                None => format!("But the draw did not fall on its goal, “{goal}”."),
            });
        }
        let mut lines = without_results(trials);
        if lines.is_empty() {
            let reason = match self.mind_view.goals.iter().any(|held| held.goal == rule.goal) && rule.for_each.is_some()
            {
                true => "It looks at each person whom they perceive, and there was nobody.".to_owned(),
                false => format!("It serves the goal “{goal}”, which {} did not have when they last chose.", self.name),
            };
            lines.push(self.untried(file, RuleBase::Action, name, reason));
        }
        lines
    }

    fn untried(&self, file: &Name, base: RuleBase, name: &Name, reason: String) -> ExplanationLine {
        ExplanationLine {
            text: format!("The {} rule “{name}” was not tried", base.word()),
            details: vec![reason],
            tick: self.last_tick(),
            part: Some(ProjectPart::Rule { file: file.clone(), base, name: name.clone() }),
            ..ExplanationLine::default()
        }
    }
}

impl Transcript {
    /// The lines for one rule's tests, each with whether its condition held.
    fn trials_named(&self, file: &Name, base: RuleBase, name: &Name) -> Vec<(ExplanationLine, bool)> {
        let named = self.trials().filter(|(_, trial)| (&trial.file, trial.base, &trial.name) == (file, base, name));
        let mut lines: Vec<_> =
            named.filter_map(|(index, trial)| Some((self.trial(index)?, trial.failed_clause.is_none()))).collect();
        lines.dedup();
        lines.truncate(MAX_TRIALS);
        lines
    }
}

fn without_results(trials: Vec<(ExplanationLine, bool)>) -> Vec<ExplanationLine> {
    trials.into_iter().map(|(line, _)| line).collect()
}

fn sentence(line: &ExplanationLine) -> String {
    [format!("{}.", line.text)].into_iter().chain(line.details.iter().cloned()).collect::<Vec<_>>().join(" ")
}

/// A sentence on what happened to one option in a draw.
fn verdict(name: &str, part: &ProjectPart, draw: &Section) -> Option<String> {
    let is_chosen = |line: &&ExplanationLine| line.odds.as_ref().is_some_and(|odds| odds.is_chosen);
    let its_own = || draw.lines.iter().filter(|line| line.part.as_ref() == Some(part));
    let line = its_own().find(is_chosen).or_else(|| its_own().next())?;
    let (odds, tick) = (line.odds.as_ref()?, line.tick);
    Some(match (odds.weight, draw.lines.iter().find(is_chosen)) {
        (Some(_), _) if draw.roll.is_none() && odds.terms.is_empty() => {
            let result = if odds.is_chosen { "won" } else { "lost" };
            format!("At tick {tick} it {result}. {}", line.details.join(" "))
        }
        _ if odds.is_chosen => {
            format!("{name} did choose it, at tick {tick}, with a chance of {}.", percent(odds.chance))
        }
        (Some(_), Some(winner)) => {
            format!("At tick {tick} it had a chance of {}, and lost to “{}”.", percent(odds.chance), winner.text)
        }
        _ => format!("At tick {tick} it was not in the draw. {}", line.details.join(" ")),
    })
}
