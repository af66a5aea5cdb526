//! The contract with a game, and the steps that ask for its actions.

use mien_base::ids::{ActionId, Name};
use mien_base::limits;
use mien_json::diagnostic::{Span, quoted, suggest};
use mien_json::{Formula, Named, Scalar, Text};

use super::ExprContext;
use super::file_compiler::{FileCompiler, SECONDS_RANGE};
use crate::defs::expr::Expr;
use crate::defs::{ActionStep, ArgumentExpr, ArgumentValue, EventRole, GameAction, Namespace};
use crate::files::format::{ActionStepEntry, ContractEntry, EventEntry, GameActionEntry, Holds};

impl FileCompiler<'_, '_> {
    pub fn declare_contract(&mut self, contract: &ContractEntry) {
        for (name, entry) in contract.actions.iter() {
            self.mention(&Namespace::Action, name);
            let action = self.game_action(name, entry);
            self.compiler.vocabulary.contract.actions.insert(name.as_str(), action);
        }
        for name in &contract.facts {
            let Some(id) = self.look_up(&Namespace::Fact, name, |all| &all.vocabulary.facts) else { continue };
            if self.compiler.vocabulary.facts[id].holds != Holds::Number {
                let cause = format!("{} holds who or where, which a game cannot set", quoted(name));
                self.error(name.span, cause, "Have the game send an event, and set the fact in a rule.");
            }
            self.compiler.vocabulary.contract.facts.push(id);
        }
        for name in &contract.events {
            self.mention(&Namespace::Event, name);
            let id = self.compiler.vocabulary.event(name);
            self.compiler.vocabulary.contract.events.push(id);
        }
    }

    fn game_action(&mut self, name: &Text, entry: &GameActionEntry) -> GameAction {
        let (owner, mut action) = (Name::from(name.as_str()), GameAction::default());
        for (argument, default) in entry.arguments.iter() {
            self.mention(&Namespace::Argument(owner.clone()), argument);
            let default = match &default.value {
                Scalar::Text(text) => ArgumentValue::Text(text.as_str().into()),
                _ => ArgumentValue::Number(self.amount(default)),
            };
            action.arguments.insert(argument.as_str(), default);
        }
        for (result, weight) in entry.results.iter() {
            self.mention(&Namespace::Result(owner.clone()), result);
            if weight.value < 0.0 {
                self.error(weight.span, "A weight cannot be negative", "Use 0 or more.");
            }
            action.results.insert(result.as_str(), weight.clamp(0.0, limits::WEIGHT));
        }
        GameAction {
            seconds: entry.seconds.as_ref().map_or(1.0, |seconds| self.bounded(seconds, "The time", SECONDS_RANGE)),
            failure_chance: entry.fails.as_ref().map_or(0.0, |fails| self.bounded(fails, "The chance", [0.0, 1.0])),
            ..action
        }
    }

    /// Warns of an event that is awaited, and that neither the project nor the game sends.
    pub fn check_contract(&mut self, events: &Named<EventEntry>) {
        for (name, _) in events.iter() {
            let (words, uses) = (&self.compiler.vocabulary, &self.compiler.event_uses);
            let Some(id) = words.events.id(name).filter(|id| !words.contract.events.contains(id)) else { continue };
            let has = |role| uses.iter().any(|it| (it.event, it.role) == (id, role));
            if has(EventRole::Listener) && !has(EventRole::Sender) {
                let remedy = "If the game sends it, list it under the \"events\" of \"game\".";
                self.warning(name.span, format!("Nothing sends {}", quoted(name)), remedy);
            }
        }
    }

    pub fn action_step(&mut self, entry: &ActionStepEntry, span: Span) -> Option<ActionStep> {
        let target = self.destination(&entry.target);
        self.require(&entry.action, "action", span).then_some(())?;
        let action = self.look_up(&Namespace::Action, &entry.action, |all| &all.vocabulary.contract.actions)?;
        let arguments = self.action_arguments(action, &entry.action, &entry.with);
        Some(ActionStep { action, target: target?, needs_target: entry.target.is_some(), arguments })
    }

    fn action_arguments(&mut self, action: ActionId, name: &Text, with: &Named<Formula>) -> Vec<ArgumentExpr> {
        let declared = self.compiler.vocabulary.contract.actions[action].arguments.clone();
        for (argument, _) in with.iter() {
            self.mention(&Namespace::Argument(name.as_str().into()), argument);
            if declared.id(argument).is_none() {
                let remedy = suggest(argument, declared.names(), "add it to the action's \"arguments\" in mien.json.");
                self.error(argument.span, format!("{} has no argument {}", quoted(name), quoted(argument)), remedy);
            }
        }
        let argument = |(_, name, default): (_, &Name, &ArgumentValue)| match (default, with.get(name)) {
            (ArgumentValue::Number(_), Some(given)) => ArgumentExpr::Number(self.expr(given, ExprContext::Step)),
            (ArgumentValue::Number(number), None) => ArgumentExpr::Number(Expr::constant(*number)),
            (ArgumentValue::Text(_), Some(Formula { value: Scalar::Text(text), .. })) => {
                ArgumentExpr::Text(text.as_str().into())
            }
            (ArgumentValue::Text(text), given) => {
                if let Some(given) = given {
                    self.error(given.span, format!("The argument {} is a text", quoted(name)), "Put it in quotes.");
                }
                ArgumentExpr::Text(text.clone())
            }
        };
        declared.iter().map(argument).collect()
    }
}
