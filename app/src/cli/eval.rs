//! `mien eval`.

use std::path::PathBuf;

use indexmap::IndexMap;
use mien_base::ids::{Id, Name};
use mien_json::diagnostic::{Diagnostic, quoted, suggest};
use mien_program::compile::ExprContext;
use mien_program::defs::controller::{Controller, Signals, Timing};
use mien_program::defs::profile::Setting;
use mien_program::defs::{AssumedScope, Vocabulary};
use mien_program::files::format::Kind;
use serde::Serialize;

use super::columns::{decimal, table};
use super::failure::Failure;
use super::given::{FlagValues, NameValue};
use super::loaded::LoadedProject;
use super::stack::{ResolvedValue, settle};
use super::{output, report};

#[derive(clap::Args)]
pub struct EvalArgs {
    /// A NAME.controller.json file
    controller: PathBuf,
    /// Load a NAME.profile.json file. They are loaded in the order given
    #[arg(long = "profile", value_name = "FILE")]
    profiles: Vec<PathBuf>,
    /// Give a parameter, or a fact, trait, mood or attitude that an input reads, a number, true or false
    #[arg(long = "set", value_name = "NAME=VALUE")]
    settings: Vec<NameValue>,
    /// Give a node of the partner's controller a value. The others are 0
    #[arg(long = "other", value_name = "NODE=VALUE")]
    others: Vec<NameValue>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct EvalReport<'a> {
    nodes: IndexMap<&'a str, f64>,
    outputs: IndexMap<&'a str, f64>,
}

pub fn execute(options: &EvalArgs) -> Result<(), Failure> {
    let loaded = LoadedProject::at(&options.controller)?;
    let (program, vocabulary) = (&*loaded.program, &loaded.program.vocabulary);
    let mut shown = Vec::new();
    let name = loaded.sound_asset(Kind::Controller, &options.controller, &mut shown)?;
    let controller = program.controllers.get(name).ok_or(Failure::Reported)?;
    let stack = settle(&options.profiles, &mut shown)?;
    warn_of_unmatched(&stack, controller, vocabulary, &shown);
    check_others(&options.others, controller)?;

    let is_parameter = |given: &NameValue| vocabulary.parameters.get(&given.name) == Some(&true);
    let (parameters, read): (Vec<_>, Vec<_>) = options.settings.iter().cloned().partition(is_parameter);
    // A parameter and a fact can share a name, and then both get the value.
    let shared = parameters.iter().filter(|given| vocabulary.facts.id(&given.name).is_some()).cloned();
    let given = FlagValues::resolve(&loaded, &[], &[read, shared.collect()].concat(), ExprContext::Controller)?;
    let masks = stack.iter().filter_map(|(name, settled)| vocabulary.trait_value(name, settled.value));
    let personality = given.personality(program, masks.collect());

    let mut signals = Signals::new(controller);
    signals.set_parameters(controller, |setting| match (setting, vocabulary.name_of(setting)) {
        (Setting::Trait(id), _) => Some(personality.get(id)),
        (_, name) => value_of(&parameters, name).or(stack.get(name).map(|settled| settled.value)),
    });
    let scope = AssumedScope { program, personality: &personality, values: &given.values };
    signals.read(controller, &scope, |echo| value_of(&options.others, &echo.node).unwrap_or_default());
    signals.evaluate(controller, Timing::Settled);
    let values = EvalReport {
        nodes: controller.own_slots().map(|(slot, name)| (&**name, signals.values()[slot.index()])).collect(),
        outputs: controller.outputs.iter().map(|output| (&*output.name, signals.of(output.value))).collect(),
    };
    output::result(&values, options.json, |values| values.readable(name))
}

fn value_of(assignments: &[NameValue], name: &str) -> Option<f64> {
    assignments.iter().rfind(|given| given.name == name).map(|given| given.value)
}

fn warn_of_unmatched(
    stack: &IndexMap<Name, ResolvedValue>,
    controller: &Controller,
    vocabulary: &Vocabulary,
    shown: &[Diagnostic],
) {
    let parameters = controller.parameters.iter().map(|parameter| &**vocabulary.name_of(parameter.setting));
    let known = parameters.chain(vocabulary.traits.names());
    for (name, settled) in stack.iter().filter(|(name, _)| !known.clone().any(|known| *known == ***name)) {
        // A profile's own project has warned already, if no controller there has the name either.
        if shown.iter().any(|problem| problem.cause.starts_with(&format!("{} matches no", quoted(name)))) {
            continue;
        }
        let remedy = suggest(name, known.clone(), "it has no effect on this controller.");
        report::warning(&format!("{} in {} matches no parameter. {remedy}", quoted(name), quoted(&settled.from)));
    }
}

fn check_others(others: &[NameValue], controller: &Controller) -> Result<(), Failure> {
    let read = controller.partner_inputs.iter().map(|echo| &*echo.node);
    for given in others.iter().filter(|given| !read.clone().any(|node| node == given.name)) {
        let remedy = suggest(&given.name, read.clone(), "name one that an \"other\" node reads.");
        let message = format!("--other: the controller does not read {} of its partner. {remedy}", quoted(&given.name));
        // The partner has every node that this controller has, whether or not it is read.
        match controller.slots.id(&given.name) {
            Some(_) => report::warning(&message),
            None => return Err(Failure::WrongCall(message)),
        }
    }
    Ok(())
}

impl EvalReport<'_> {
    fn readable(&self, name: &str) -> Vec<String> {
        let rows = |values: &IndexMap<&str, f64>| {
            values.iter().map(|(&name, &value)| [name.to_owned(), decimal(value)]).collect::<Vec<_>>()
        };
        let summary = format!("The controller {}, with each mix in equal shares.", quoted(name));
        [
            vec![summary],
            table(["Node", "Value"], 1, rows(&self.nodes)),
            table(["Channel", "Value"], 1, rows(&self.outputs)),
        ]
        .concat()
    }
}
