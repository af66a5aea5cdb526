//! The options of each draw in a transcript, with what decided among them.

use mien_base::time::seconds;
use mien_replay::part::ProjectPart;
use mien_sim::protocol::Stimulus;
use mien_sim::trace::{Considered, DecisionTrigger, GoalWeight, ProbeEvent, TraceEntry, WeightBreakdown};

use super::words::{failed, held, number};
use super::{ExplanationLine, OptionOdds, Section, Transcript, WeightContribution};

const EQUAL_SHARES: &str = "Every weight was 0, so all were equally likely.";

impl Transcript {
    /// The options of a draw of a goal. Where an urgent goal won, neither the weights nor the roll had a say.
    pub(super) fn goal_draw(&self, index: usize) -> Option<Section> {
        let ProbeEvent::GoalDraw { goals, roll, chosen } = self.probe_event(index)? else { return None };
        let urgent_winner = chosen.map(|place| &goals[place]).filter(|winner| self.is_urgent(winner));
        let weights = goals.iter().map(|goal| goal.weight.map(|(weight, _)| weight));
        let line = |(place, goal): (usize, &GoalWeight)| {
            let names = ["priority", "novelty", "persistence"].into_iter().zip(goal.factors);
            let terms = names.map(|(name, value)| WeightContribution { name: name.into(), factors: None, value });
            let blocked =
                goal.blocked.iter().map(|(name, clause)| format!("“{name}” was blocked: {}.", failed(clause)));
            let is_chosen = *chosen == Some(place);
            let mut details = match (goal.weight, urgent_winner) {
                (None, _) if goal.is_listening => {
                    blocked.chain(["It is waiting for an event or a timer.".to_owned()]).collect()
                }
                (None, _) if goal.blocked.is_empty() => {
                    vec!["It could not move: no action rule held, or no transition leads on.".to_owned()]
                }
                (None, _) => blocked.collect(),
                (Some(_), Some(winner)) if is_chosen => vec![self.urgent_win(winner, goals)],
                (Some(_), Some(winner)) => vec![self.loss_to_urgent(goal, winner)],
                (Some(_), None) if is_chosen && are_all_zero(weights.clone()) => vec![EQUAL_SHARES.to_owned()],
                (Some(_), None) => Vec::new(),
            };
            details.extend(goal.held.iter().map(|clause| format!("Still wanted: {}.", held(clause))));
            ExplanationLine {
                details,
                part: Some(ProjectPart::Goal { name: self.scene.program.goals.name(goal.goal).clone() }),
                odds: Some(OptionOdds {
                    weight: goal.weight.map(|(weight, _)| weight),
                    chance: goal.weight.map_or(0.0, |(_, chance)| chance),
                    is_chosen,
                    terms: terms.filter(|_| urgent_winner.is_none()).collect(),
                }),
                ..self.says(self.goal_label(goal.goal, goal.target))
            }
        };
        Some(Section {
            heading: "Which goal".to_owned(),
            lines: goals.iter().enumerate().map(line).collect(),
            roll: roll.filter(|_| urgent_winner.is_none()),
        })
    }

    fn is_urgent(&self, goal: &GoalWeight) -> bool {
        self.scene.program.goals[goal.goal].is_urgent && goal.weight.is_some()
    }

    fn urgent_win(&self, winner: &GoalWeight, goals: &[GoalWeight]) -> String {
        match goals.iter().filter(|goal| self.is_urgent(goal)).count() {
            1 => "It is urgent, so there was no draw.".to_owned(),
            _ => format!(
                "It is urgent, so there was no draw. No urgent goal had a priority above its {}.",
                number(winner.priority())
            ),
        }
    }

    fn loss_to_urgent(&self, loser: &GoalWeight, winner: &GoalWeight) -> String {
        let (name, [own, theirs]) =
            (self.goal_label(winner.goal, winner.target), [loser, winner].map(GoalWeight::priority));
        match self.is_urgent(loser) {
            false => format!("“{name}” is urgent, and this goal is not."),
            true if own < theirs => {
                format!(
                    "It is urgent too, but its priority of {} is below the {} of “{name}”.",
                    number(own),
                    number(theirs)
                )
            }
            true if winner.is_current => format!("It is as urgent as “{name}”, which was already under way."),
            true => format!("It is as urgent as “{name}”, which was taken up first."),
        }
    }

    /// The options of a draw of a transition or an idle behaviour.
    pub(super) fn draw(&self, index: usize) -> Option<Section> {
        let (TraceEntry::Decision(decision), ProbeEvent::Weighed(breakdowns)) =
            (&self.entries[index], self.probe_event(index.checked_sub(1)?)?)
        else {
            return None;
        };
        let program = &self.scene.program;
        let machine = decision.site.map(|(_, machine, _)| program.machines.name(machine));
        let line = |(place, WeightBreakdown { base, terms, times, failed_clause, held: allowance }): (
            usize,
            &WeightBreakdown,
        )| {
            let (option, is_chosen) = (&decision.options[place], place == decision.chosen);
            let base = (*base != 0.0 || terms.is_empty()).then(|| WeightContribution {
                name: "base".into(),
                factors: None,
                value: *base,
            });
            let terms = terms.iter().map(|(name, weight, level)| WeightContribution {
                name: name.clone(),
                factors: Some([*weight, *level]),
                value: weight * level,
            });
            let idled = || Some(self.scene.character(self.person)?.idle.get(place)?.behaviour);
            let multiplied = times.as_ref().filter(|_| option.weight.is_some()).map(|(source, factor)| {
                format!("Its weight was multiplied by “{source}”, which came to {}.", number(*factor))
            });
            let how = match decision.is_forced {
                true => Some("You forced this choice."),
                false => are_all_zero(decision.options.iter().map(|option| option.weight)).then_some(EQUAL_SHARES),
            };
            let force = Stimulus::Force {
                character: self.name().clone(),
                machine: machine.cloned(),
                option: option.name.clone(),
            };
            ExplanationLine {
                details: failed_clause
                    .iter()
                    .map(|failed_clause| format!("Blocked: {}.", failed(failed_clause)))
                    .chain(allowance.iter().map(|clause| format!("Allowed: {}.", held(clause))))
                    .chain(multiplied)
                    .chain(how.filter(|_| is_chosen).map(str::to_owned))
                    .collect(),
                part: match machine {
                    Some(machine) => {
                        Some(ProjectPart::Transition { machine: machine.clone(), name: option.name.clone() })
                    }
                    None => idled().map(|behaviour| ProjectPart::of_behaviour(program, behaviour)),
                },
                odds: Some(OptionOdds {
                    weight: option.weight,
                    chance: option.chance,
                    is_chosen,
                    terms: base.into_iter().chain(terms).collect(),
                }),
                force: (!is_chosen).then_some(force),
                ..self.says(option.name.to_string())
            }
        };
        let trigger = decision.trigger.map(|trigger| match trigger {
            DecisionTrigger::Event { event, actor } => {
                let from = actor.map(|actor| format!(" from {}", self.scene.people.name(actor))).unwrap_or_default();
                format!(", on “{}”{from}", program.vocabulary.events.name(event))
            }
            DecisionTrigger::Failure(reason) => format!(", after a step failed because {}", reason.phrase()),
            DecisionTrigger::Timer(ticks) => format!(", after {:.1} s", seconds(ticks)),
        });
        let heading = decision.site.map_or("Which idle behaviour".to_owned(), |(_, machine, state)| {
            format!(
                "Which way from “{}” in {}{}",
                program.machines[machine].states.name(state),
                program.machines.name(machine),
                trigger.unwrap_or_default()
            )
        });
        Some(Section {
            heading,
            lines: breakdowns.iter().enumerate().map(line).collect(),
            roll: (!decision.is_forced).then_some(decision.roll),
        })
    }

    /// Those among whom a `pick` chose.
    pub(super) fn pick(&self, index: usize) -> Option<Section> {
        let ProbeEvent::Considered(all) = self.probe_event(index)? else { return None };
        let line = |(rank, Considered { party, distance_m, score, failed_clause }): (usize, &Considered)| {
            let scored = score.map(|score| format!("Scored {}, and was", number(score))).unwrap_or("Was".to_owned());
            let detail = match failed_clause {
                Some(clause) => format!("Ruled out: {}.", failed(clause)),
                None if *distance_m == f64::MAX => format!("{scored} not on this ground."),
                None => format!("{scored} {distance_m:.1} m away."),
            };
            let verdict = if rank == 0 && failed_clause.is_none() { ", who was picked" } else { "" };
            let verdict = if party.person().is_some() { verdict.to_owned() } else { verdict.replace("who", "which") };
            ExplanationLine {
                details: vec![detail],
                person: party.person().map(|person| self.scene.people.name(person).clone()),
                ..self.says(format!("{}{verdict}", self.scene.name_of(*party)))
            }
        };
        let mut lines: Vec<_> = all.iter().enumerate().map(line).collect();
        lines.extend(all.is_empty().then(|| self.says("There was nobody and nothing to consider".to_owned())));
        Some(Section::of("Whom or what to pick", lines))
    }
}

/// Whether several options were open, and none had any weight.
fn are_all_zero(weights: impl Iterator<Item = Option<f64>> + Clone) -> bool {
    weights.clone().flatten().count() > 1 && weights.flatten().all(|weight| weight == 0.0)
}
