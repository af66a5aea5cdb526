//! Behaviours, and what a `do` makes of them. One with parameters is compiled again for each different `with`, so a tick
//! never looks up an argument.

use mien_base::ids::{BehaviourId, Name, free_name};
use mien_base::limits;
use mien_json::diagnostic::{Span, quoted, suggest};
use mien_json::{Either, Formula, Named, Scalar, Spanned, Text};

use super::ExprContext;
use super::file_compiler::FileCompiler;
use super::names::Argument;
use crate::defs::body::animation_named;
use crate::defs::expr::{Expr, ExprRole};
use crate::defs::{Behaviour, BehaviourOrigin, BehaviourStep, Namespace, Step, StepDuration};
use crate::files::format::{Asset, BehaviourFile, BehaviourParameterEntry, DoEntry, Holds, StepEntry};

/// A `do`, with the keys beside it.
#[derive(Clone, Copy)]
pub(super) struct Call<'a> {
    /// The name of the transition, the rule or the idle entry.
    pub owner: &'a Text,
    pub behaviour: &'a DoEntry,
    pub with: &'a Named<Formula>,
    pub interruptible: Option<&'a Spanned<bool>>,
}

impl FileCompiler<'_, '_> {
    /// `given` has a value for some of the parameters. The others take their defaults.
    pub fn behaviour(&mut self, given: &[(Name, Argument)]) -> Behaviour {
        let Some(Asset::Behaviour(file)) = self.document.asset() else { return Behaviour::default() };
        let argument = |(name, entry): (&Text, _)| {
            if ExprRole::named(name).is_some() {
                self.error(name.span, format!("{} is a role", quoted(name)), "Give the parameter another name.");
            }
            self.mention(&Namespace::Parameter(self.document.name().clone()), name);
            let (holds, default) = declared(entry);
            let given = given.iter().find(|(own, _)| **own == *name.value).map(|(_, value)| value.clone());
            let value = given.or_else(|| self.argument(default?, holds)).unwrap_or_else(|| Argument::stand_in(holds));
            (name.as_str().into(), value)
        };
        self.compiler.arguments = file.parameters.iter().map(argument).collect();
        self.compiler.arguments_of = Some(self.document.name().clone());
        let steps = self.steps(&file.steps);
        self.compiler.arguments.clear();
        file.animations.iter().for_each(|(name, _)| self.mention_motion(name));
        let own_name = file.animations.0.is_empty().then(|| &**self.document.name());
        let played = file.animations.iter().map(|(name, _)| name.as_str()).chain(own_name);
        Behaviour {
            origin: BehaviourOrigin::File,
            required_parameter: file
                .parameters
                .iter()
                .find(|(_, it)| declared(it).1.is_none())
                .map(|(name, _)| name.as_str().into()),
            steps,
            motions: played.map(|name| animation_named(&self.compiler.motions, name)).collect(),
            is_interruptible: file.interruptible.unwrap_or(true),
            animations: file
                .animations
                .iter()
                .map(|(name, ideal)| (name.as_str().into(), self.traits(ideal)))
                .collect(),
            colour: self.colour(&file.colour),
        }
    }

    fn steps(&mut self, entries: &[Spanned<StepEntry>]) -> Vec<Step> {
        let mut steps: Vec<_> = entries.iter().filter_map(|step| self.step(step)).collect();
        if steps.is_empty() {
            let duration = StepDuration { seconds: Expr::constant(1.0), up_to: None };
            steps.push(BehaviourStep::Play { duration, animation: None }.into());
        }
        steps
    }

    /// The behaviour that a `do` performs. An empty list of steps is none.
    pub fn call(&mut self, call: Call<'_>) -> Option<BehaviourId> {
        match call.behaviour {
            Either::Short(name) => {
                if let Some(flag) = call.interruptible {
                    let cause = "This applies only to a list of steps";
                    self.error(flag.span, cause, "Set \"interruptible\" in the behaviour's own file.");
                }
                self.require(name, "do", call.owner.span).then(|| self.called(name, call.with))?
            }
            Either::Full(steps) => {
                if let Some((name, _)) = call.with.0.first() {
                    self.error(name.span, "Steps in place have no parameters", "Write the value into the steps.");
                }
                let behaviour = Behaviour {
                    origin: BehaviourOrigin::InPlace,
                    steps: (!steps.is_empty()).then(|| self.steps(steps))?,
                    is_interruptible: call.interruptible.is_none_or(|flag| flag.value),
                    ..Behaviour::default()
                };
                let (name, all) =
                    (format!("{}: {}", self.document.name(), call.owner.value), &mut self.compiler.performed);
                Some(all.insert(free_name(&name, |name| all.id(name).is_some()), behaviour))
            }
        }
    }

    /// Like [`Self::call`], where there must be something to do.
    pub fn required_call(&mut self, call: Call<'_>) -> Option<BehaviourId> {
        if let Either::Full(steps) = call.behaviour
            && steps.is_empty()
        {
            self.error(steps.span, "There are no steps to do", "Add a step, or name a behaviour.");
        }
        self.call(call)
    }

    /// A behaviour's file, or its copy for these values.
    pub fn called(&mut self, name: &Text, with: &Named<Formula>) -> Option<BehaviourId> {
        let id = self.behaviour_named(name)?;
        let document = self.compiler.behaviours[id];
        let Some(Asset::Behaviour(file)) = document.asset() else { return Some(id) };
        let arguments = self.arguments(file, name, with);
        let words = &self.compiler.vocabulary;
        let spelled = arguments.iter().map(|(name, argument)| match argument {
            Argument::Number(value) => format!("{name}: {}", value.source()),
            Argument::Party(party) => format!("{name}: {}", words.name_party(*party)),
        });
        // A file's name has no slash, so this is no file's.
        let key = format!("{}/{:?}", name.value, spelled.collect::<Vec<_>>());
        if let Some(known) = self.compiler.performed.id(&key).or(arguments.is_empty().then_some(id)) {
            return Some(known);
        }
        self.count_copy(file, name.span)?;
        // The file's own problems and names have been reported already.
        let (known, owner) = (self.compiler.diagnostics.len(), self.compiler.owner.take());
        self.compiler.is_copying = true;
        let copy =
            Behaviour { origin: BehaviourOrigin::Copy(id), ..self.compiler.source(document).behaviour(&arguments) };
        self.compiler.diagnostics.truncate(known);
        (self.compiler.is_copying, self.compiler.owner) = (false, owner);
        Some(self.compiler.performed.insert(key, copy))
    }

    fn count_copy(&mut self, file: &BehaviourFile, span: Span) -> Option<()> {
        let was_within = self.compiler.copied_steps <= limits::COPIED_STEPS;
        self.compiler.copied_steps += file.steps.len();
        let is_within = self.compiler.copied_steps <= limits::COPIED_STEPS;
        if was_within && !is_within {
            let limit = limits::written(limits::COPIED_STEPS);
            let cause = format!("The uses of behaviours with different values pass the limit of {limit} steps");
            self.error(span, cause, "Let them share values, or have the behaviour read a fact.");
        }
        is_within.then_some(())
    }

    fn arguments(&mut self, file: &BehaviourFile, behaviour: &Text, with: &Named<Formula>) -> Vec<(Name, Argument)> {
        with.iter().for_each(|(name, _)| self.mention(&Namespace::Parameter(behaviour.as_str().into()), name));
        for (name, _) in with.iter().filter(|(name, _)| file.parameters.get(name).is_none()) {
            let known = file.parameters.iter().map(|(name, _)| name.as_str());
            let remedy = suggest(name, known, "add it under the behaviour's \"parameters\".");
            self.error(name.span, format!("{} has no parameter {}", quoted(behaviour), quoted(name)), remedy);
        }
        let argument = |(name, entry): (&Text, _)| {
            let (holds, default) = declared(entry);
            if with.get(name).is_none() && default.is_none() {
                let cause = format!("{} needs a value for {}", quoted(behaviour), quoted(name));
                self.error(behaviour.span, cause, "Give it one under \"with\", or give the parameter a \"default\".");
            }
            Some((name.as_str().into(), self.argument(with.get(name)?, holds)?))
        };
        file.parameters.iter().filter_map(argument).collect()
    }

    fn argument(&mut self, value: &Formula, holds: Holds) -> Option<Argument> {
        match (holds, &value.value) {
            (Holds::Number, _) => Some(Argument::Number(self.expr(value, ExprContext::Step))),
            (_, Scalar::Text(name)) => {
                self.toward(&Text { value: name.clone(), span: value.span }, ExprContext::Step).map(Argument::Party)
            }
            _ => {
                self.error(value.span, "This parameter holds who or where", "Name a role, a place, a path or a fact.");
                None
            }
        }
    }
}

/// What a parameter holds, and its default.
fn declared(entry: &Either<Formula, BehaviourParameterEntry>) -> (Holds, Option<&Formula>) {
    match entry {
        Either::Short(default) => (Holds::Number, Some(default)),
        Either::Full(entry) => (entry.holds, entry.default.as_ref()),
    }
}
