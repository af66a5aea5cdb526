use std::collections::VecDeque;
use std::sync::Arc;

use mien_base::ids::{Id, Name};
use mien_base::time::Tick;
use mien_sim::simulation::Simulation;

/// The latest lines of the user's conversations. It holds names, which outlive a reload.
#[derive(Clone, Debug, Default)]
pub struct ChatLog {
    pub lines: VecDeque<ChatLine>,
    /// Who was saying what in the last tick.
    heard: Vec<(Name, Name)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ChatLine {
    pub tick: Tick,
    /// Missing for the user.
    pub speaker: Option<Name>,
    pub text: Name,
}

impl ChatLog {
    const CAPACITY: usize = 100;

    pub(super) fn add(&mut self, line: ChatLine) {
        if self.lines.len() == Self::CAPACITY {
            self.lines.pop_front();
        }
        self.lines.push_back(line);
    }

    /// Logs each line that someone in the user's conversation began in the last tick.
    pub(super) fn listen(log: &mut Arc<Self>, simulation: &Simulation) {
        let (scene, minds) = (simulation.scene(), simulation.minds());
        let speaking = minds.company(scene.user).filter(|&person| person != scene.user).filter_map(|person| {
            let line =
                simulation.world().bodies()[person.index()].speech.as_ref().or(minds.body_language(person).line)?;
            Some((scene.people.name(person).clone(), line.clone()))
        });
        let speaking: Vec<_> = speaking.collect();
        if speaking != log.heard {
            let log = Arc::make_mut(log);
            let before = std::mem::replace(&mut log.heard, speaking.clone());
            for (speaker, text) in speaking.into_iter().filter(|said| !before.contains(said)) {
                log.add(ChatLine { tick: simulation.tick(), speaker: Some(speaker), text });
            }
        }
    }
}
