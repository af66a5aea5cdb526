use mien_json::diagnostic::{Problem, Severity, Span, quoted};
use mien_json::{Formula, Spanned, Text};

use super::ExprContext;
use super::file_compiler::FileCompiler;
use super::names::NameResolver;
use crate::defs::body::{MotionLibrary, animation_named};
use crate::defs::expr::{Expr, ExprRole, PartyRef, SpannedName};
use crate::defs::{Behaviour, BehaviourStep, Emit, FactChange, ProfileChange, SpeechLine, SpeechPart, StepDuration};
use crate::files::format::{AskEntry, Asset, EmitEntry, FactChangeEntry, FactScope, ProfileKind, SayEntry, StepEntry};

const HERE: ExprContext = ExprContext::Goal;

impl FileCompiler<'_, '_> {
    pub fn behaviour(&mut self, library: &MotionLibrary) -> Behaviour {
        let Some(Asset::Behaviour(file)) = self.document.asset() else { return Behaviour::default() };
        let mut steps: Vec<_> = file.steps.iter().filter_map(|step| self.step(step)).collect();
        if steps.is_empty() {
            steps.push(BehaviourStep::Play(self.duration(&None, &None, 1.0)));
        }
        file.animations.iter().for_each(|(name, _)| self.mention_motion(name));
        let own_name = file.animations.0.is_empty().then(|| &**self.document.name());
        let played = file.animations.iter().map(|(name, _)| name.as_str()).chain(own_name);
        Behaviour {
            steps,
            motions: played.map(|name| animation_named(library, name)).collect(),
            is_interruptible: file.interruptible.unwrap_or(true),
            animations: file
                .animations
                .iter()
                .map(|(name, ideal)| (name.as_str().into(), self.traits(ideal)))
                .collect(),
            colour: self.colour(&file.colour),
        }
    }

    fn step(&mut self, step: &Spanned<StepEntry>) -> Option<BehaviourStep> {
        self.refuse_negative(match &step.value {
            StepEntry::Wait(pause) | StepEntry::Play(pause) => [&pause.seconds, &pause.up_to],
            StepEntry::Sit(sit) => [&sit.seconds, &sit.up_to],
            StepEntry::Converse(talk) => [&talk.seconds, &talk.up_to],
            StepEntry::GoTo(walk) | StepEntry::GoAway(walk) => [&walk.distance, &walk.hurry],
            StepEntry::Wander(walk) => [&walk.distance, &walk.hurry],
            StepEntry::Say(SayEntry { seconds, .. }) | StepEntry::Ask(AskEntry { seconds, .. }) => [seconds, &None],
            _ => [&None, &None],
        });
        Some(match &step.value {
            StepEntry::Wait(pause) => BehaviourStep::Wait(self.duration(&pause.seconds, &pause.up_to, 1.0)),
            StepEntry::Play(pause) => BehaviourStep::Play(self.duration(&pause.seconds, &pause.up_to, 1.0)),
            StepEntry::GoTo(walk) => BehaviourStep::GoTo {
                within_m: self.optional_expr(&walk.distance, HERE),
                hurry: self.expr_or(&walk.hurry, HERE, 1.0),
                target: self.destination(&walk.target)?,
            },
            StepEntry::GoAway(walk) => BehaviourStep::GoAway {
                distance_m: self.expr_or(&walk.distance, HERE, 10.0),
                hurry: self.expr_or(&walk.hurry, HERE, 1.0),
                target: self.destination(&walk.target)?,
            },
            StepEntry::Wander(walk) => BehaviourStep::Wander {
                distance_m: self.expr_or(&walk.distance, HERE, 8.0),
                hurry: self.expr_or(&walk.hurry, HERE, 1.0),
            },
            StepEntry::Face(face) => BehaviourStep::Face(self.destination(&face.target)?),
            StepEntry::Say(say) => {
                if say.lines.is_empty() {
                    self.error(step.span, "There is nothing to say", "Add at least one line under \"lines\".");
                }
                let lines = say.lines.iter().map(|line| self.line(line)).collect();
                BehaviourStep::Say { lines, seconds: self.optional_expr(&say.seconds, HERE) }
            }
            StepEntry::Ask(ask) => self.ask(ask, step.span)?,
            StepEntry::Converse(talk) => BehaviourStep::Converse {
                lines: talk.lines.iter().map(|line| self.line(line)).collect(),
                duration: self.duration(&talk.seconds, &talk.up_to, 20.0),
                profile: self.optional_profile(&talk.profile, ProfileKind::Conversation),
            },
            StepEntry::Load(entry) => {
                BehaviourStep::Stack(ProfileChange::Load(self.changed_profile(entry, step.span)?))
            }
            StepEntry::Unload(entry) => {
                BehaviourStep::Stack(ProfileChange::Unload(self.changed_profile(entry, step.span)?))
            }
            StepEntry::Sit(sit) => BehaviourStep::Sit {
                duration: self.duration(&sit.seconds, &sit.up_to, 10.0),
                on: self.require(&sit.on, "on", step.span).then(|| self.seating_named(&sit.on))?,
            },
            StepEntry::Emit(emit) => BehaviourStep::Emit(self.emit(emit, HERE, step.span)?),
            StepEntry::Set(change) => BehaviourStep::Change(self.fact_change(change, false, HERE, step.span)?),
            StepEntry::Add(change) => BehaviourStep::Change(self.fact_change(change, true, HERE, step.span)?),
        })
    }

    fn duration(&mut self, seconds: &Option<Formula>, up_to: &Option<Formula>, default_s: f64) -> StepDuration {
        StepDuration { seconds: self.expr_or(seconds, HERE, default_s), up_to: self.optional_expr(up_to, HERE) }
    }

    fn destination(&mut self, name: &Option<Text>) -> Option<PartyRef> {
        let Some(name) = name else { return Some(PartyRef::Role(ExprRole::Target)) };
        let toward = self.toward(name, HERE)?;
        if matches!(toward, PartyRef::Group(_) | PartyRef::GroupOf(_)) {
            self.error(
                name.span,
                format!("{} is a group, and has no position", quoted(name)),
                "Name a person or a place.",
            );
        }
        Some(toward)
    }

    fn line(&mut self, text: &Text) -> SpeechLine {
        self.within(text, HERE, true, |names| line_parts(names, text))
    }

    /// One whose gaps make no sense is shown as it is written, since format 1 allowed any text here.
    fn answer_line(&mut self, text: &Text) -> SpeechLine {
        self.within(text, HERE, true, |names| {
            let mut parts = line_parts(names, text);
            for problem in names.problems.iter_mut().filter(|problem| problem.severity == Severity::Error) {
                problem.severity = Severity::Warning;
                problem.cause.push_str(", so this choice is shown as it is written");
                parts = vec![SpeechPart::Text(text.value.clone())];
            }
            parts
        })
    }

    fn ask(&mut self, ask: &AskEntry, span: Span) -> Option<BehaviourStep> {
        if ask.choices.0.is_empty() {
            self.error(span, "There is nothing to answer", "Add at least one answer under \"choices\".");
        }
        self.require(&ask.line, "line", span);
        let line = self.line(&ask.line);
        let fact = self.require(&ask.fact, "fact", span).then(|| self.fact_named(&ask.fact))??;
        let setting =
            |value: Expr| FactChange { fact, value, adds: false, about: Some(PartyRef::Role(ExprRole::User)) };
        let choices =
            ask.choices.iter().map(|(answer, value)| (self.answer_line(answer), setting(self.expr(value, HERE))));
        Some(BehaviourStep::Ask {
            line,
            choices: choices.collect(),
            unanswered: setting(self.expr_or(&ask.unanswered, HERE, 0.0)),
            seconds: self.expr_or(&ask.seconds, HERE, 10.0),
        })
    }

    pub fn emit(&mut self, emit: &EmitEntry, context: ExprContext, span: Span) -> Option<Emit> {
        let strength = self.expr_or(&emit.strength, context, 1.0);
        let target = match &emit.target {
            Some(name) => Some(self.within(name, context, false, |names| names.role(SpannedName::whole(name)))?),
            None => context.subject(),
        };
        let event = self.require(&emit.event, "event", span).then_some(&emit.event)?;
        Some(Emit { event: self.event_named(event)?, target, strength })
    }

    pub fn fact_change(
        &mut self,
        change: &FactChangeEntry,
        adds: bool,
        context: ExprContext,
        span: Span,
    ) -> Option<FactChange> {
        self.require_at(change.value.span, "value", span);
        let value = self.expr(&change.value, context);
        let fact = self.require(&change.fact, "fact", span).then(|| self.fact_named(&change.fact))??;
        let named = change.about.as_ref().and_then(|name| self.toward(name, context));
        let about = named.or(context.subject().map(PartyRef::Role));
        match self.compiler.vocabulary.facts[fact].scope {
            FactScope::Pair if about.is_none() => {
                self.error(span, "A pair fact is about someone", "Say whom, with \"about\".")
            }
            FactScope::Goal if context != ExprContext::Goal => {
                let cause = format!("{} belongs to one run of a goal, and a rule has none", quoted(&change.fact));
                self.error(change.fact.span, cause, "Set it in a behaviour, or give the fact another scope.");
            }
            _ => {}
        }
        Some(FactChange { fact, value, adds, about })
    }
}

fn line_parts(names: &mut NameResolver<'_>, text: &str) -> SpeechLine {
    let (mut parts, mut done) = (Vec::new(), 0);
    while let Some(open) = text[done..].find('{').map(|offset| done + offset) {
        let Some(close) = text[open..].find('}').map(|offset| open + offset) else {
            names.report(Problem::warning(Span::new(open..text.len()), "This { is never closed", "Add a }."));
            break;
        };
        let role = ExprRole::named(text[open + 1..close].trim());
        if let Some(role) = role.filter(|&role| !HERE.has(role)) {
            let cause = format!("A behaviour has no {}, so this always reads \"you\"", quoted(role.word()));
            names.report(Problem::warning(Span::new(open..close + 1), cause, "Write {target}, {self} or {user}."));
        }
        parts.push(SpeechPart::Text(text[done..open].to_owned()));
        parts.push(role.map_or_else(|| SpeechPart::Value(names.expression(text, open + 1..close)), SpeechPart::NameOf));
        done = close + 1;
    }
    parts.push(SpeechPart::Text(text[done..].to_owned()));
    parts
}
