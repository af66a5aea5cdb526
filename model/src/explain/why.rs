use super::words::percent;
use super::{Explanation, Line, Past, Section, Transcript};
use crate::exchange::Party;
use crate::history::Mark;
use crate::ids::GoalId;
use crate::part::Part;
use crate::time::Tick;
use crate::trace::{Aside, Base, Entry, GoalChange};

/// Explains a character's choice in one tick, from the triggering event to the animation.
pub fn why(transcript: &Transcript, past: Past<'_>) -> Explanation {
    let (mut events, mut rules) = (Vec::new(), Vec::new());
    let origin = transcript.pursued();
    if let Some((goal, target, since)) = origin.filter(|&(.., since)| since < transcript.tick)
        && let Some(then) = past(since)
    {
        then.prompts(Some((goal, target)), &mut events, &mut rules);
    }
    let taken_up = origin.filter(|&(.., since)| since == transcript.tick).map(|(goal, target, _)| (goal, target));
    transcript.prompts(taken_up, &mut events, &mut rules);

    let failures = transcript.failures();
    events.retain(|event| !failures.contains(event));

    let mut sections = vec![
        Section::of("What went wrong", failures),
        Section::of("What they noticed", events),
        Section::of("Rules that fired", rules),
    ];
    let (mut goal_draw, mut acts) = (None, Vec::new());
    for (index, entry) in transcript.entries.iter().enumerate() {
        match entry {
            Entry::Aside(_) => goal_draw = transcript.goal_draw(index).or(goal_draw),
            Entry::Decision(_) => sections.extend(goal_draw.take().into_iter().chain(transcript.draw(index))),
            Entry::Rule { base: Base::Action, .. } | Entry::Act { .. } => {
                sections.extend(goal_draw.take());
                acts.extend(transcript.line(index));
            }
            _ => {}
        }
    }
    sections.push(Section::of("What they did", acts));
    Explanation::new(transcript.summary(), sections)
}

impl Transcript {
    fn summary(&self) -> String {
        let last = |is_wanted: fn(&Entry) -> bool| self.entries.iter().rfind(|entry| is_wanted(entry));
        let choice = last(|entry| matches!(entry, Entry::Decision(_) | Entry::Rule { base: Base::Action, .. }));
        let choice = choice.or_else(|| last(|entry| matches!(entry, Entry::Act { .. })));
        let deed = choice
            .and_then(|entry| Mark::of(entry, &self.scene))
            .map_or("made no choice".to_owned(), |mark| mark.deed());
        let how = match choice {
            Some(Entry::Decision(decision)) if decision.is_forced => ", because you forced it".to_owned(),
            Some(Entry::Decision(decision)) => {
                format!(", with a chance of {}", percent(decision.options[decision.chosen].chance))
            }
            _ => String::new(),
        };
        format!("{} {deed}{how}.", self.name())
    }

    /// The goal that was last drawn, and when it was taken up.
    fn pursued(&self) -> Option<(GoalId, Option<Party>, Tick)> {
        (0..self.entries.len()).rev().find_map(|index| match self.aside(index)? {
            Aside::GoalDraw { goals, chosen, .. } => {
                goals.get((*chosen)?).map(|drawn| (drawn.goal, drawn.target, drawn.since))
            }
            _ => None,
        })
    }

    /// Adds the rules that began to fire in this tick or that activated the goal, and the events that triggered them.
    fn prompts(&self, taken_up: Option<(GoalId, Option<Party>)>, events: &mut Vec<Line>, rules: &mut Vec<Line>) {
        let activation = taken_up.and_then(|(goal, target)| {
            self.entries.iter().position(|entry| *entry == Entry::Goal { goal, target, change: GoalChange::Activated })
        });
        let is_goal_stage =
            |index: usize| (index..activation.unwrap_or(0)).all(|at| !matches!(self.aside(at), Some(Aside::Stage(_))));
        let activator = self
            .trials()
            .map(|(index, _)| index)
            .rfind(|&index| Some(index) < activation)
            .filter(|&index| is_goal_stage(index));
        let is_news = |index: usize| matches!(self.entries.get(index + 1), Some(Entry::Rule { .. }));
        let fired = self.trials().filter(|(_, trial)| trial.blockage.is_none() && trial.base != Base::Action);
        let fired: Vec<_> = fired.filter(|&(index, _)| is_news(index) || Some(index) == activator).collect();
        for (index, entry) in self.entries.iter().enumerate() {
            let Entry::Noticed(event, _) = entry else { continue };
            events.extend(self.line(index).filter(|_| fired.iter().any(|(_, trial)| trial.event == Some(*event))));
        }
        let aim = taken_up.map(|(goal, target)| self.aim(goal, target)).unwrap_or_default();
        for (index, _) in fired {
            let Some(mut line) = self.trial(index) else { continue };
            line.details.extend((Some(index) == activator).then(|| format!("It took up the goal “{aim}”.")));
            rules.push(line);
        }
        if let Some((goal, _)) = taken_up.filter(|_| activation.is_some() && activator.is_none()) {
            let part = Some(Part::Goal { name: self.scene.program.goals.name(goal).clone() });
            rules.push(Line { part, ..self.says(format!("“{aim}” is a standing goal, so it needs no rule")) });
        }
    }
}
