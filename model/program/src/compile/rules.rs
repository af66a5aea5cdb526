use std::sync::Arc;

use mien_base::ids::{Catalog, GoalId, RuleId, SenseId};
use mien_base::time::{Tick, ticks};
use mien_json::diagnostic::{Span, quoted};
use mien_json::{Formula, Scalar, Spanned, Text};

use super::ExprContext;
use super::behaviour::Call;
use super::file_compiler::FileCompiler;
use crate::defs::expr::{PartyRef, SpannedName};
use crate::defs::{ActionRule, Dimension, Effect, Goal, Namespace, ProfileChange, Rule};
use crate::files::format::{ActionRuleEntry, Asset, EffectEntry, GoalEffectEntry, GoalFile, PushEntry, RuleEntry};
use crate::files::project::Document;

/// The feeling, goal and action rules of one file.
#[derive(Default)]
pub(super) struct RuleBases {
    pub feeling: Vec<Arc<Rule>>,
    pub goal: Vec<Arc<Rule>>,
    pub action: Vec<Arc<ActionRule>>,
}

impl FileCompiler<'_, '_> {
    pub fn goal(&mut self) -> Goal {
        let blank = GoalFile::default();
        let file = match self.document.asset() {
            Some(Asset::Goal(file)) => file,
            _ => &blank,
        };
        Goal {
            machine: file.machine.as_ref().and_then(|name| self.machine_named(name)),
            priority: self.expr_or(&file.priority, ExprContext::Goal, 1.0),
            pause: file.repeat.as_ref().map_or(0, |repeat| self.pause(repeat)),
            is_urgent: file.urgent,
            holds_while: self.optional_expr(&file.holds_while, ExprContext::Goal),
        }
    }

    /// Warns if an activated goal has neither a machine nor an action rule. It stays silent if a file cannot be read,
    /// since that may have one.
    pub fn check_pursued(&mut self, goal: &Text) {
        let has_no_machine =
            |file: &&Document| matches!(file.asset(), Some(Asset::Goal(file)) if file.machine.is_none());
        let has_no_rule = |file: &&Document| match file.asset() {
            Some(Asset::Rules(file)) => file.action.iter().all(|(_, rule)| rule.goal.value != goal.value),
            _ => false,
        };
        if self.compiler.goals.get(goal).is_some_and(has_no_machine) && self.compiler.rules.values().all(has_no_rule) {
            let cause = format!("Nothing pursues the goal {}, so it never moves", quoted(goal));
            self.warning(goal.span, cause, "Give it a machine, or write an action rule for it.");
        }
    }

    fn pause(&mut self, repeat: &Formula) -> Tick {
        match &repeat.value {
            Scalar::Number(seconds) if *seconds >= 0.0 => ticks(*seconds),
            Scalar::Text(word) if word.eq_ignore_ascii_case("once") => Tick::MAX,
            Scalar::Text(word) if word.eq_ignore_ascii_case("always") => 0,
            _ => {
                self.error(
                    repeat.span,
                    "This does not say when to repeat",
                    "Write \"always\", \"once\", or a number of seconds.",
                );
                0
            }
        }
    }

    /// `count` numbers the rules across all files.
    pub fn rules(&mut self, goals: &Catalog<GoalId, Goal>, count: &mut u32) -> RuleBases {
        let Some(Asset::Rules(file)) = self.document.asset() else { return RuleBases::default() };
        let mut rule = |(name, entry): (&Text, &RuleEntry)| {
            *count += 1;
            self.part(name, |source| source.rule(RuleId(*count), name, entry)).map(Arc::new)
        };
        RuleBases {
            feeling: file.feeling.iter().filter_map(&mut rule).collect(),
            goal: file.goal.iter().filter_map(&mut rule).collect(),
            action: file
                .action
                .iter()
                .filter_map(|(name, entry)| self.part(name, |source| source.action_rule(name, entry, goals)))
                .map(Arc::new)
                .collect(),
        }
    }

    fn rule(&mut self, id: RuleId, name: &Text, entry: &RuleEntry) -> Option<Rule> {
        let context = ExprContext::Rule { has_event: entry.on.is_some(), ranges: entry.for_each.is_some() };
        let on = entry.on.as_ref().map(|event| self.awaited_event(event));
        let condition = self.optional_expr(&entry.when, context);
        let effects: Vec<_> = entry.then.iter().filter_map(|effect| self.effect(effect, context)).collect();
        if effects.iter().any(|effect| matches!(effect, Effect::Emit(emit) if Some(emit.event) == on)) {
            let cause = format!("The rule {} emits the event that it answers, so it can feed itself", quoted(name));
            self.warning(name.span, cause, "Emit another event, or add a condition that ends it.");
        }
        let for_each = self.sense(&entry.for_each)?;
        Some(Rule {
            id,
            file: self.document.name().clone(),
            name: name.as_str().into(),
            on,
            for_each,
            condition,
            effects,
        })
    }

    /// Returns `None` for an unknown sense, and `Some(None)` if no sense is named.
    fn sense(&mut self, name: &Option<Text>) -> Option<Option<SenseId>> {
        let Some(name) = name else { return Some(None) };
        self.look_up(&Namespace::Sense, name, |compiler| &compiler.vocabulary.senses).map(Some)
    }

    fn effect(&mut self, effect: &Spanned<EffectEntry>, context: ExprContext) -> Option<Effect> {
        let until = match &effect.value {
            EffectEntry::Emit(entry) => &entry.until,
            EffectEntry::Set(entry) | EffectEntry::Add(entry) => &entry.until,
            EffectEntry::Load(entry) | EffectEntry::Unload(entry) => &entry.until,
            _ => &None,
        };
        if let Some(until) = until {
            self.warning(until.span, "Only a step has an \"until\", so this has no effect", "Use the rule's \"when\".");
        }
        Some(match &effect.value {
            EffectEntry::Push(push) => self.push(push, context, effect.span)?,
            EffectEntry::Activate(entry) => {
                match &entry.goal {
                    Some(goal) => self.check_pursued(goal),
                    None => _ = self.require(&Text::default(), "goal", effect.span),
                }
                let (goal, target) = self.goal_and_target(entry, context)?;
                Effect::Activate { goal: goal?, target }
            }
            EffectEntry::Keep(entry) => {
                self.goal_and_target(entry, context).map(|(goal, target)| Effect::Keep { goal, target })?
            }
            EffectEntry::Drop(entry) => {
                self.goal_and_target(entry, context).map(|(goal, target)| Effect::Drop { goal, target })?
            }
            EffectEntry::Emit(emit) => Effect::Emit(self.emit(emit, context, effect.span)?),
            EffectEntry::Load(entry) => Effect::Stack(ProfileChange::Load(self.changed_profile(entry, effect.span)?)),
            EffectEntry::Unload(entry) => {
                Effect::Stack(ProfileChange::Unload(self.changed_profile(entry, effect.span)?))
            }
            EffectEntry::Set(change) => Effect::Change(self.fact_change(change, false, context, effect.span)?),
            EffectEntry::Add(change) => Effect::Change(self.fact_change(change, true, context, effect.span)?),
        })
    }

    /// Returns `None` if either name is unknown.
    fn goal_and_target(
        &mut self,
        entry: &GoalEffectEntry,
        context: ExprContext,
    ) -> Option<(Option<GoalId>, Option<PartyRef>)> {
        let goal = entry.goal.as_ref().map(|name| self.goal_named(name));
        let target = entry.target.as_ref().map(|name| self.toward(name, context));
        (goal != Some(None) && target != Some(None)).then(|| (goal.flatten(), target.flatten()))
    }

    fn push(&mut self, push: &PushEntry, context: ExprContext, span: Span) -> Option<Effect> {
        self.require_at(push.by.span, "by", span);
        let by = self.expr(&push.by, context);
        let name = self.require(&push.feeling, "feeling", span).then_some(&push.feeling)?;
        let pole = self.within(name, context, false, |names| names.known_pole(SpannedName::whole(name)))?;
        let sign = if pole.is_opposite { -1.0 } else { 1.0 };
        match (pole.dimension, &push.toward, context.subject()) {
            (Dimension::Mood(mood), ..) => return Some(Effect::PushMood { mood, by, sign }),
            (Dimension::Attitude(attitude), Some(toward), _) => {
                return Some(Effect::PushAttitude { attitude, by, sign, toward: self.toward(toward, context)? });
            }
            (Dimension::Attitude(attitude), None, Some(role)) => {
                return Some(Effect::PushAttitude { attitude, by, sign, toward: PartyRef::Role(role) });
            }
            (Dimension::Attitude(_), None, None) => {
                self.error(span, "An attitude is about someone", "Say whom, with \"toward\".")
            }
            (Dimension::Trait(_), ..) => {
                self.error(
                    name.span,
                    format!("{} is a trait, and rules never change those", quoted(name)),
                    "Push a mood instead.",
                );
            }
        }
        None
    }

    fn action_rule(
        &mut self,
        name: &Text,
        entry: &ActionRuleEntry,
        goals: &Catalog<GoalId, Goal>,
    ) -> Option<ActionRule> {
        let condition = self.optional_expr(&entry.when, ExprContext::ActionRule { ranges: entry.for_each.is_some() });
        let goal = self.require(&entry.goal, "goal", name.span).then(|| self.goal_named(&entry.goal)).flatten();
        let behaviour = self.required_call(Call {
            owner: name,
            behaviour: &entry.behaviour,
            with: &entry.with,
            interruptible: None,
        });
        if goal.is_some_and(|goal| goals[goal].machine.is_some()) {
            let cause = format!("The goal {} has a machine, so this rule never fires", quoted(&entry.goal));
            self.warning(entry.goal.span, cause, "Remove the rule, or the goal's machine.");
        }
        Some(ActionRule {
            file: self.document.name().clone(),
            name: name.as_str().into(),
            for_each: self.sense(&entry.for_each)?,
            goal: goal?,
            behaviour: behaviour?,
            condition,
            achieves: !entry.continues,
        })
    }
}
