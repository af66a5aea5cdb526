//! Runs a behaviour's steps. Steps that take time become orders for the body.

use mien_base::ids::Name;
use mien_base::limits;
use mien_base::time::ticks;
use mien_program::defs::expr::{Expr, ExprRole, PartyRef, shown};
use mien_program::defs::{BehaviourStep, CharacterDef, SpeechLine, SpeechPart, StepDuration};

use super::mind_tick::MindTick;
use super::scope::RoleBindings;
use super::state::{Activity, Appearance};
use super::talk::reading_time_s;
use crate::protocol::{BodyAction, BodyOrder, OrderOutcome, Party, WalkSettings};
use crate::trace::{GoalChange, ProbeEvent, Stage, TraceEntry};

impl MindTick<'_> {
    pub(super) fn begin(&mut self, activity: Activity, is_resumed: bool) {
        if self.last_stage < Stage::Act {
            // The probe stops before `Act`. Setting the activity keeps the character from drawing again.
            self.mind.activity = Some(activity);
            return;
        }
        let Activity { behaviour, target, goal_key, .. } = activity;
        self.probe_event(|mind_tick| {
            let behaviour = &mind_tick.program().behaviours[behaviour];
            let names = behaviour.animations.iter().map(|(name, _)| name.clone());
            Some(ProbeEvent::Animations(
                names.zip(behaviour.animation_distances(&mind_tick.mind.personality)).collect(),
            ))
        });
        let animation = self.program().behaviours[behaviour].animation_for(&self.mind.personality).cloned();
        self.mind.body_language.animation = self.program().behaviours[behaviour].motion_for(&self.mind.personality);
        self.record(TraceEntry::Act {
            behaviour,
            goal: goal_key.map(|goal_key| goal_key.goal),
            target,
            animation,
            is_resumed,
        });
        self.perform(activity);
    }

    /// Moves on to the next step, once the body has finished its order.
    pub(super) fn conclude_step(&mut self, outcome: OrderOutcome) {
        let Some(activity) = self.mind.activity.take() else { return };
        if let Some(BehaviourStep::Ask { choices, unanswered, .. }) =
            self.program().behaviours[activity.behaviour].steps.get(activity.step)
        {
            let answer = if let OrderOutcome::Answered(choice) = outcome { choices.get(choice) } else { None };
            self.change_fact(answer.map_or(unanswered, |(_, change)| change), activity.roles(), 1.0);
        }
        self.perform(Activity { step: activity.step + 1, pause_ends: None, ..activity });
    }

    /// Does steps until one takes time, or the behaviour ends.
    fn perform(&mut self, mut activity: Activity) {
        while let Some(step) = self.program().behaviours[activity.behaviour].steps.get(activity.step) {
            let (now, resumed_end) = (self.context.report.tick, activity.pause_ends.take());
            if let Some(mut action) = self.start_step(step, activity.roles()) {
                // An interrupted pause resumes with its remaining time. If it restarted, it might never end.
                if let BodyAction::Stand { ticks } | BodyAction::Converse { ticks } = &mut action {
                    *ticks = activity
                        .pause_ends
                        .insert(resumed_end.unwrap_or(now.saturating_add(*ticks)))
                        .saturating_sub(now);
                }
                let animation =
                    self.program().behaviours[activity.behaviour].animation_for(&self.mind.personality).cloned();
                self.intent.order = Some(BodyOrder { behaviour: activity.behaviour, animation, action });
                self.mind.activity = Some(activity);
                return;
            }
            activity.step += 1;
        }
        match activity.goal_key {
            Some(goal_key) if activity.achieves => self.end_goal(goal_key, GoalChange::Achieved),
            Some(goal_key) => self.finish_transition(goal_key),
            None => {}
        }
    }

    /// Starts a step, and returns its action for the body. `None` for a step that takes no time.
    fn start_step(&mut self, step: &BehaviourStep, roles: RoleBindings) -> Option<BodyAction> {
        let roll = self.mind.rngs.acting.unit();
        let scope = self.scope(roles);
        let value = |expr: &Expr| expr.value(&scope);
        let metres = |expr: &Expr| value(expr).clamp(0.0, limits::GROUND_SIDE_M);
        let seconds = |duration: &StepDuration| {
            let least = value(&duration.seconds);
            duration.up_to.as_ref().map_or(least, |most| least + (value(most) - least).clamp(f64::MIN, f64::MAX) * roll)
        };
        Some(match step {
            BehaviourStep::Wait(duration) => BodyAction::Stand { ticks: ticks(seconds(duration)) },
            BehaviourStep::Play(duration) => {
                BodyAction::Stand { ticks: ticks(seconds(duration) / self.mind.trait_settings.animation_speed) }
            }
            BehaviourStep::GoTo { target, within_m, hurry } => BodyAction::GoTo {
                target: scope.party(*target),
                within_m: within_m.as_ref().map(metres),
                hurry: value(hurry),
            },
            BehaviourStep::GoAway { target, distance_m, hurry } => {
                BodyAction::GoAway { target: scope.party(*target), distance_m: metres(distance_m), hurry: value(hurry) }
            }
            BehaviourStep::Wander { distance_m, hurry } => {
                BodyAction::Wander { distance_m: metres(distance_m), hurry: value(hurry) }
            }
            BehaviourStep::Face(target) => BodyAction::Face { target: scope.party(*target) },
            BehaviourStep::Say { lines, seconds } => {
                let line = self.fill_in(lines.get((roll * lines.len() as f64) as usize)?, roles);
                let reading_s = reading_time_s(&line);
                BodyAction::Say {
                    line,
                    to: roles.target.and_then(Party::person),
                    ticks: ticks(seconds.as_ref().map_or(reading_s, value)),
                }
            }
            BehaviourStep::Ask { line, choices, seconds, .. } => {
                let choices = choices.iter().map(|(answer, _)| self.fill_in(answer, roles)).collect();
                BodyAction::Ask { line: self.fill_in(line, roles), choices, ticks: ticks(value(seconds)) }
            }
            BehaviourStep::Sit { on, duration } => BodyAction::Sit { on: *on, ticks: ticks(seconds(duration)) },
            BehaviourStep::WalkIn => BodyAction::WalkIn,
            BehaviourStep::WalkOut => BodyAction::WalkOut,
            BehaviourStep::Converse { duration, .. } => {
                let ticks = ticks(seconds(duration));
                self.begin_conversing(roles.target.and_then(Party::person));
                BodyAction::Converse { ticks }
            }
            BehaviourStep::Stack(change) => {
                self.change_stack(*change);
                return None;
            }
            BehaviourStep::Emit(emit) => {
                self.emit(emit, roles);
                return None;
            }
            BehaviourStep::Change(change) => {
                self.change_fact(change, roles, 1.0);
                return None;
            }
        })
    }

    pub(super) fn fill_in(&self, line: &SpeechLine, roles: RoleBindings) -> Name {
        let (scope, scene) = (self.scope(roles), self.context.scene);
        let name_of = |role: ExprRole| match scope.party(PartyRef::Role(role)) {
            Some(party) if party != Party::Person(scene.user) => scene.name_of(party).to_string(),
            _ => "you".to_owned(),
        };
        let part = |part: &SpeechPart| match part {
            SpeechPart::Text(text) => text.clone(),
            SpeechPart::NameOf(role) => name_of(*role),
            SpeechPart::Value(expr) => shown(expr.value(&scope), 2),
        };
        line.iter().map(part).collect::<String>().into()
    }

    /// Recomputes pace, personal distance and appearance, which can depend on traits and moods.
    pub(super) fn update_pace_and_appearance(&mut self, character: &CharacterDef) {
        let scope = self.scope(RoleBindings::default());
        let share = |expr: &Expr| expr.value(&scope).clamp(0.0, 1.0) as f32;
        let (tint_amount, opacity) = (share(&character.tint_amount), share(&character.opacity));
        self.intent.gait = WalkSettings {
            pace_m_per_s: character.pace_m_per_s.value(&scope).clamp(0.0, WalkSettings::FASTEST_M_PER_S),
            personal_distance_m: self.mind.trait_settings.personal_distance_m,
            reluctance: character.reluctance.value(&scope).clamp(0.0, 1000.0),
        };
        self.mind.appearance = Appearance { colour: character.colour, tint: character.tint, tint_amount, opacity };
    }
}

impl Activity {
    fn roles(&self) -> RoleBindings {
        RoleBindings { goal_key: self.goal_key, target: self.target, ..RoleBindings::default() }
    }
}
