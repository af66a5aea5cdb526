//! Runs a behaviour's steps. Steps that take time become orders for the body.

use super::Turn;
use super::state::{Activity, Looks};
use super::talk::reading_time_s;
use super::viewpoint::Roles;
use crate::exchange::{Action, Gait, Order, Outcome, Party};
use crate::expr::{Expr, Role, Toward, shown};
use crate::ids::Name;
use crate::limits;
use crate::program::{Character, Duration, Line, LinePart, Step};
use crate::time::ticks;
use crate::trace::{Aside, Entry, GoalChange, Stage};

impl Turn<'_> {
    pub(super) fn begin(&mut self, activity: Activity, is_resumed: bool) {
        if self.last_stage < Stage::Act {
            // The probe stops before `Act`. Setting the activity keeps the character from drawing again.
            self.mind.activity = Some(activity);
            return;
        }
        let Activity { behaviour, target, aim, .. } = activity;
        self.aside(|turn| {
            let behaviour = &turn.program().behaviours[behaviour];
            let names = behaviour.animations.iter().map(|(name, _)| name.clone());
            Some(Aside::Animations(names.zip(behaviour.animation_distances(&turn.mind.personality)).collect()))
        });
        let animation = self.program().behaviours[behaviour].animation_for(&self.mind.personality).cloned();
        self.mind.manner.animation = self.program().behaviours[behaviour].motion_for(&self.mind.personality);
        self.record(Entry::Act { behaviour, goal: aim.map(|aim| aim.goal), target, animation, is_resumed });
        self.perform(activity);
    }

    /// Moves on to the next step, once the body has finished its order.
    pub(super) fn conclude_step(&mut self, outcome: Outcome) {
        let Some(activity) = self.mind.activity.take() else { return };
        if let Some(Step::Ask { choices, unanswered, .. }) =
            self.program().behaviours[activity.behaviour].steps.get(activity.step)
        {
            let answer = if let Outcome::Answered(choice) = outcome { choices.get(choice) } else { None };
            self.change_fact(answer.map_or(unanswered, |(_, change)| change), activity.roles(), 1.0);
        }
        self.perform(Activity { step: activity.step + 1, pause_ends: None, ..activity });
    }

    /// Does steps until one takes time, or the behaviour ends.
    fn perform(&mut self, mut activity: Activity) {
        while let Some(step) = self.program().behaviours[activity.behaviour].steps.get(activity.step) {
            let (now, resumed_end) = (self.around.report.tick, activity.pause_ends.take());
            if let Some(mut action) = self.start_step(step, activity.roles()) {
                // An interrupted pause resumes with its remaining time. If it restarted, it might never end.
                if let Action::Stand { ticks } | Action::Converse { ticks } = &mut action {
                    *ticks = activity
                        .pause_ends
                        .insert(resumed_end.unwrap_or(now.saturating_add(*ticks)))
                        .saturating_sub(now);
                }
                let animation =
                    self.program().behaviours[activity.behaviour].animation_for(&self.mind.personality).cloned();
                self.intent.order = Some(Order { behaviour: activity.behaviour, animation, action });
                self.mind.activity = Some(activity);
                return;
            }
            activity.step += 1;
        }
        match activity.aim {
            Some(aim) if activity.achieves => self.end_goal(aim, GoalChange::Achieved),
            Some(aim) => self.finish_transition(aim),
            None => {}
        }
    }

    /// Starts a step, and returns its action for the body. `None` for a step that takes no time.
    fn start_step(&mut self, step: &Step, roles: Roles) -> Option<Action> {
        let roll = self.mind.streams.acting.unit();
        let scope = self.scope(roles);
        let value = |expr: &Expr| expr.value(&scope);
        let metres = |expr: &Expr| value(expr).clamp(0.0, limits::GROUND_SIDE_M);
        let seconds = |duration: &Duration| {
            let least = value(&duration.seconds);
            duration.up_to.as_ref().map_or(least, |most| least + (value(most) - least).clamp(f64::MIN, f64::MAX) * roll)
        };
        Some(match step {
            Step::Wait(duration) => Action::Stand { ticks: ticks(seconds(duration)) },
            Step::Play(duration) => {
                Action::Stand { ticks: ticks(seconds(duration) / self.mind.temperament.animation_speed) }
            }
            Step::GoTo { target, within_m, hurry } => Action::GoTo {
                target: scope.party(*target),
                within_m: within_m.as_ref().map(metres),
                hurry: value(hurry),
            },
            Step::GoAway { target, distance_m, hurry } => {
                Action::GoAway { target: scope.party(*target), distance_m: metres(distance_m), hurry: value(hurry) }
            }
            Step::Wander { distance_m, hurry } => {
                Action::Wander { distance_m: metres(distance_m), hurry: value(hurry) }
            }
            Step::Face(target) => Action::Face { target: scope.party(*target) },
            Step::Say { lines, seconds } => {
                let line = self.fill_in(lines.get((roll * lines.len() as f64) as usize)?, roles);
                let reading_s = reading_time_s(&line);
                Action::Say {
                    line,
                    to: roles.target.and_then(Party::person),
                    ticks: ticks(seconds.as_ref().map_or(reading_s, value)),
                }
            }
            Step::Ask { line, choices, seconds, .. } => {
                let choices = choices.iter().map(|(answer, _)| self.fill_in(answer, roles)).collect();
                Action::Ask { line: self.fill_in(line, roles), choices, ticks: ticks(value(seconds)) }
            }
            Step::Sit { on, duration } => Action::Sit { on: *on, ticks: ticks(seconds(duration)) },
            Step::WalkIn => Action::WalkIn,
            Step::WalkOut => Action::WalkOut,
            Step::Converse { duration, .. } => {
                let ticks = ticks(seconds(duration));
                self.begin_conversing(roles.target.and_then(Party::person));
                Action::Converse { ticks }
            }
            Step::Stack(change) => {
                self.change_stack(*change);
                return None;
            }
            Step::Emit(emit) => {
                self.emit(emit, roles);
                return None;
            }
            Step::Change(change) => {
                self.change_fact(change, roles, 1.0);
                return None;
            }
        })
    }

    pub(super) fn fill_in(&self, line: &Line, roles: Roles) -> Name {
        let (scope, scene) = (self.scope(roles), self.around.scene);
        let name_of = |role: Role| match scope.party(Toward::Role(role)) {
            Some(party) if party != Party::Person(scene.user) => scene.name_of(party).to_string(),
            _ => "you".to_owned(),
        };
        let part = |part: &LinePart| match part {
            LinePart::Text(text) => text.clone(),
            LinePart::NameOf(role) => name_of(*role),
            LinePart::Value(expr) => shown(expr.value(&scope), 2),
        };
        line.iter().map(part).collect::<String>().into()
    }

    /// Recomputes pace, personal distance and appearance, which can depend on traits and moods.
    pub(super) fn carry_self(&mut self, character: &Character) {
        let scope = self.scope(Roles::default());
        let share = |expr: &Expr| expr.value(&scope).clamp(0.0, 1.0) as f32;
        let (tint_amount, opacity) = (share(&character.tint_amount), share(&character.opacity));
        self.intent.gait = Gait {
            pace_m_per_s: character.pace_m_per_s.value(&scope).clamp(0.0, Gait::FASTEST_M_PER_S),
            personal_distance_m: self.mind.temperament.personal_distance_m,
            reluctance: character.reluctance.value(&scope).clamp(0.0, 1000.0),
        };
        self.mind.looks = Looks { colour: character.colour, tint: character.tint, tint_amount, opacity };
    }
}

impl Activity {
    fn roles(&self) -> Roles {
        Roles { aim: self.aim, target: self.target, ..Roles::default() }
    }
}
