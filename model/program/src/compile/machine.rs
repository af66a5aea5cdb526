use mien_base::ids::{Catalog, EventId, Id, MachineId, ProfileId, StateId};
use mien_base::limits;
use mien_json::diagnostic::{Diagnostic, Problem, Span, quoted};
use mien_json::{Formula, Named, Spanned, Text};

use super::behaviour::Call;
use super::file_compiler::FileCompiler;
use super::names::is_plain_name;
use super::{Compiler, ExprContext};
use crate::defs::Namespace;
use crate::defs::expr::{ExprRole, SpannedName, Var};
use crate::defs::machine::{
    Machine, State, Transition, Trigger, TriggerKind, Weight, WeightTerm, WeightedChoice, vars_of,
};
use crate::defs::profile::Profile;
use crate::files::format::{Asset, MachineFile, TransitionEntry};

impl FileCompiler<'_, '_> {
    pub fn machine(&mut self, profiles: &Catalog<ProfileId, Profile>) -> Machine {
        let mut machine = Machine::default();
        let Some(Asset::Machine(file)) = self.document.asset() else { return machine };
        if let Some((name, _)) = file.states.0.get(limits::STATES) {
            let cause = format!("The machine has more states than the limit of {}", limits::written(limits::STATES));
            self.error(name.span, cause, "Split it into machines that run each other.");
            return machine;
        }
        let (states, known) = (Namespace::State(self.document.name().clone()), self.compiler.diagnostics.len());
        for (name, entry) in file.states.iter() {
            self.mention(&states, name);
            entry.tags.iter().for_each(|tag| self.mention(&Namespace::Tag(self.document.name().clone()), tag));
            let tags = entry.tags.iter().map(|tag| tag.as_str().into()).collect();
            machine.states.insert(name.as_str(), State { is_end: entry.end, tags, ..State::default() });
        }
        self.nest_states(&mut machine, file);
        let start = self.state(&machine, &file.start, "start", self.opening());
        machine.start = start.map(|start| self.entered(&machine, start, &file.start));
        let reacts = file.transitions.iter().any(|(_, entry)| entry.on.is_some());
        let context = if reacts { ExprContext::Step } else { ExprContext::Goal };
        for (name, entry) in file.transitions.iter() {
            self.mention(&Namespace::Transition(self.document.name().clone()), name);
            if let Some(transition) = self.part(name, |source| source.transition(&machine, name, entry, context)) {
                machine.transitions.insert(name.as_str(), transition);
            }
        }
        self.list_offers(&mut machine);
        machine.awaited = machine.transitions.values().filter_map(Transition::event).collect();
        machine.awaited.sort_unstable();
        machine.awaited.dedup();
        file.layout.iter().for_each(|(name, _)| self.mention(&states, name));
        let transitions = Namespace::Transition(self.document.name().clone());
        file.routes.iter().for_each(|(name, _)| self.mention(&transitions, name));
        machine.assumed = self.assumptions(file);
        machine.reads = vars_of(machine.transitions.values().map(|transition| &transition.choice));
        // Structure warnings are skipped after an error, since missing parts would make them misleading.
        let is_sound = !self.compiler.diagnostics[known..].iter().any(Diagnostic::is_error)
            && !self.document.problems().iter().any(Problem::is_error);
        if is_sound && !self.compiler.is_vocabulary_lost && machine.transitions.len() == file.transitions.0.len() {
            self.check_structure(&machine, file, profiles);
        }
        machine
    }

    pub fn state(&mut self, machine: &Machine, name: &Text, key: &str, owner: Span) -> Option<StateId> {
        let space = Namespace::State(self.document.name().clone());
        self.mention(&space, name);
        let id = self.require(name, key, owner).then(|| machine.states.id(name))?;
        if id.is_none() {
            self.report(self.unknown(&space, name, machine.states.names()));
        }
        id
    }

    fn transition(
        &mut self,
        machine: &Machine,
        name: &Text,
        entry: &TransitionEntry,
        context: ExprContext,
    ) -> Option<Transition> {
        let from = if entry.anywhere.value {
            if !entry.from.span.is_empty() {
                self.error(entry.anywhere.span, "It leaves from a state, or from anywhere", "Keep one of the two.");
            }
            Some(None)
        } else if entry.from.value == "anywhere" && machine.states.id(&entry.from).is_none() {
            self.error(
                entry.from.span,
                "There is no state called \"anywhere\"",
                "Write \"anywhere\": true in place of \"from\".",
            );
            None
        } else {
            self.state(machine, &entry.from, "from", name.span).map(Some)
        };
        let named_to = self.state(machine, &entry.to, "to", name.span);
        let to = named_to.map(|to| self.entered(machine, to, &entry.to));
        let trigger = self.trigger(name, entry, context);
        let behaviour = entry.behaviour.as_ref().and_then(|behaviour| {
            self.call(Call { owner: name, behaviour, with: &entry.with, interruptible: entry.interruptible.as_ref() })
        });
        if let Some((parameter, _)) = entry.with.0.first().filter(|_| entry.behaviour.is_none()) {
            self.error(parameter.span, "There is no behaviour to give this to", "Name one under \"do\".");
        }
        let inner = entry.run.as_ref().and_then(|name| self.machine_named(name));
        let has_actor =
            matches!(trigger, Some(Trigger { kind: TriggerKind::Event(event), .. }) if event != EventId::FAILED);
        let context = if has_actor { ExprContext::Reaction } else { context };
        let choice = self.choice([&entry.when, &entry.times], &entry.base, &entry.weights, context);
        Some(Transition { from: from?, to: to?, named_to: named_to?, trigger, behaviour, inner, choice })
    }

    fn trigger(&mut self, name: &Text, entry: &TransitionEntry, context: ExprContext) -> Option<Trigger> {
        self.refuse_negative([&entry.after]);
        let timer = self.optional_expr(&entry.after, context).map(TriggerKind::Timer);
        if let Some(after) = entry.after.as_ref().filter(|_| entry.on.is_some()) {
            let remedy = "Make it two transitions, and whichever comes first is taken.";
            self.error(after.span, "A transition waits for an event or for a time, and not for both", remedy);
        }
        let kind = entry.on.as_ref().map(|event| TriggerKind::Event(self.awaited_event(event))).or(timer)?;
        let chance = self.compiler.vocabulary.triggers.insert(entry.on.as_ref().unwrap_or(name).as_str(), ());
        Some(Trigger { kind, chance: Var::Chance(chance) })
    }

    pub fn choice(
        &mut self,
        [when, times]: [&Option<Formula>; 2],
        base: &Spanned<f64>,
        weights: &Named<Spanned<f64>>,
        context: ExprContext,
    ) -> WeightedChoice {
        let mut terms: Vec<WeightTerm> = Vec::new();
        for (name, weight) in weights.iter() {
            let weight = self.weight(weight);
            let Some(term) = self.weight_term(name, weight, context) else { continue };
            if terms.iter().any(|earlier| earlier.pole == term.pole) {
                self.error(name.span, format!("{} is weighed twice", quoted(&term.pole)), "Keep one of the two.");
            }
            terms.push(term);
        }
        let weight = Weight::new(self.weight(base), terms);
        if let Some(times) = times.as_ref().filter(|_| weight.is_zero()) {
            self.warning(times.span, "There is no weight for this to multiply", "Give it a \"base\", such as 1.");
        }
        WeightedChoice {
            condition: self.optional_expr(when, context),
            weight,
            times: self.optional_expr(times, context),
        }
    }

    pub fn weight(&mut self, weight: &Spanned<f64>) -> f64 {
        if weight.value < 0.0 {
            let remedy = "Use 0 or more. To make this less likely with a trait, weigh its opposite pole.";
            self.error(weight.span, "A weight cannot be negative", remedy);
        } else if weight.value > limits::WEIGHT {
            let cause = format!("This weight is over the limit of {:e}", limits::WEIGHT);
            self.error(weight.span, cause, "Scale the weights down: only their ratios count.");
        }
        weight.clamp(0.0, limits::WEIGHT)
    }

    fn weight_term(&mut self, name: &Text, weight: f64, context: ExprContext) -> Option<WeightTerm> {
        let is_fact = self.compiler.vocabulary.facts.id(name).is_some();
        let (var, pole) = self.within(name, context, false, |names| {
            let is_known = is_fact || names.known_pole(SpannedName::whole(name)).is_some();
            is_known.then(|| names.variable(ExprRole::Me, SpannedName::whole(name), None))?
        })?;
        let Some(range) = self.compiler.vocabulary.range(var) else {
            let cause = format!("The fact {} has no range, so it cannot be weighed", quoted(name));
            self.error(name.span, cause, "Give it a \"range\" in mien.json.");
            return None;
        };
        let is_opposite = pole.as_ref().is_some_and(|pole| pole.is_opposite);
        Some(WeightTerm {
            pole: pole.map_or_else(|| name.as_str().into(), |pole| pole.name),
            var,
            range,
            is_opposite,
            weight,
        })
    }

    pub fn given_value(&mut self, name: &Text, formula: &Formula) -> Option<(Var, f64)> {
        let given = Spanned { value: self.amount(formula), span: formula.span };
        let is_code = !is_plain_name(&self.compiler.vocabulary, name);
        let (var, value) = self.within(name, ExprContext::Step, is_code, |names| names.setting(name, given.value))?;
        if let Some(range) = self.compiler.vocabulary.range(var) {
            self.bounded(&given, "The assumed value", range);
        }
        Some((var, value))
    }

    fn assumptions(&mut self, file: &MachineFile) -> Vec<(Var, f64)> {
        let assumption = |(name, formula): (&Text, &Formula)| {
            let (var, value) = self.given_value(name, formula)?;
            if let Var::Trait(ExprRole::Me, _) = var {
                self.warning(
                    name.span,
                    "A character's own trait is never assumed",
                    "Set it on a character, or with --trait.",
                );
            }
            Some((var, value))
        };
        file.assume.iter().filter_map(assumption).collect()
    }
}

impl Compiler<'_> {
    /// Reports and removes each `run` that forms a cycle or nests deeper than the limit, so that later code need not
    /// check.
    pub(super) fn refuse_endless_nesting(&mut self, machines: &mut Catalog<MachineId, Machine>) {
        let runs: Vec<Vec<MachineId>> =
            machines.values().map(|machine| machine.transitions.values().filter_map(|t| t.inner).collect()).collect();
        let mut depths = vec![1; machines.len()];
        for _ in 0..limits::NESTING {
            depths =
                runs.iter().map(|inner| 1 + inner.iter().map(|id| depths[id.index()]).max().unwrap_or(0)).collect();
        }
        for id in machines.ids().filter(|id| depths[id.index()] > limits::NESTING) {
            let (document, machine) = (self.machines[id], &mut machines[id]);
            for exit in machine.transitions.ids() {
                if machine.transitions[exit].inner.take_if(|inner| depths[inner.index()] >= limits::NESTING).is_some() {
                    let entry =
                        document.root().and_then(|root| root.get("transitions")?.get(machine.transitions.name(exit)));
                    let span = entry.and_then(|entry| entry.get("run")).map(|run| run.span).unwrap_or_default();
                    let cause =
                        format!("Machines run each other in a circle, or deeper than the limit of {}", limits::NESTING);
                    self.diagnostics.push(document.locate(Problem::error(
                        span,
                        cause,
                        "Remove a \"run\", and loop with a transition.",
                    )));
                }
            }
        }
    }
}
