//! Moves a saved person to an earlier time, for a game whose clock has not come as far as the one that saved them.

use mien_base::time::Tick;

use super::{SavedMemory, SavedPerson, SavedProgress};

impl SavedPerson {
    pub fn rewind(&mut self, by: Tick) {
        let (mind, earlier) = (&mut self.mind, |tick: &mut Tick| *tick = tick.saturating_sub(by));
        self.body.step.iter_mut().for_each(|step| {
            // A timed step keeps its end, also if its start would lie before the first tick.
            let end = step.since.saturating_add(step.ticks).saturating_sub(by);
            earlier(&mut step.since);
            if step.action.is_timed() {
                step.ticks = end.saturating_sub(step.since);
            }
        });
        mind.mood_pushes.clear();
        mind.attitudes.iter_mut().for_each(|(.., since)| earlier(since));
        mind.barred_until.iter_mut().for_each(|(_, until)| earlier(until));
        mind.last_seen.values_mut().for_each(|(_, tick)| earlier(tick));
        mind.turn.iter_mut().chain(&mut mind.reservation).for_each(|claim| earlier(&mut claim.since));
        for goal in &mut mind.goals {
            goal.entered.iter_mut().chain([&mut goal.since]).for_each(earlier);
            for timer in &mut goal.timers {
                timer.due.iter_mut().map(|(due, _)| due).chain([&mut timer.since]).for_each(earlier);
            }
        }
        if let Some(activity) = &mut mind.activity {
            activity.pause_ends.iter_mut().for_each(earlier);
            if let Some(SavedProgress::Queueing { joined, deadline, .. }) = &mut activity.progress {
                joined.iter_mut().chain([deadline]).for_each(earlier);
            }
        }
        let (gaze, talk) = (&mut mind.body_language.gaze, &mut mind.body_language.talk);
        [&mut gaze.since, &mut gaze.until, &mut talk.step_began].into_iter().for_each(earlier);
    }
}

impl SavedMemory {
    pub fn rewind(&mut self, by: Tick) {
        let ticks = self.attitudes.values_mut().map(|(_, since)| since).chain(self.barred_until.values_mut());
        ticks.chain(self.last_seen.iter_mut().map(|(_, tick)| tick)).for_each(|tick| *tick = tick.saturating_sub(by));
    }
}
