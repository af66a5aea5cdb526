//! The values that `--trait` and `--set` give.

use std::str::FromStr;

use mien_base::ids::TraitId;
use mien_json::diagnostic::{nearest, quoted, suggest};
use mien_program::compile::{ExprContext, completions, parse_setting};
use mien_program::defs::expr::{ExprRole, Var};
use mien_program::defs::personality::{Personality, TRAIT_RANGE};
use mien_program::defs::{Dimension, Program, Vocabulary};

use crate::cli::failure::Failure;
use crate::cli::loaded::LoadedProject;
use crate::cli::report;

/// `NAME=VALUE`.
#[derive(Clone)]
pub struct NameValue {
    pub name: String,
    pub value: f64,
}

pub struct FlagValues {
    traits: Vec<(TraitId, f64)>,
    pub values: Vec<(Var, f64)>,
}

impl FromStr for NameValue {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text.rsplit_once('=').filter(|(name, _)| !name.trim().is_empty());
        let (name, value) = parts.ok_or("write a name, = and a value, such as extraversion=80")?;
        let value = match value.trim().to_ascii_lowercase().as_str() {
            "true" => Some(1.0),
            "false" => Some(0.0),
            digits => digits.parse().ok().filter(|number: &f64| number.is_finite()),
        };
        Ok(Self { name: name.trim().to_owned(), value: value.ok_or("write the value like 80, 0.5, true or false")? })
    }
}

impl NameValue {
    fn require_within(&self, [low, high]: [f64; 2]) -> Result<(), Failure> {
        if (low..=high).contains(&self.value) {
            return Ok(());
        }
        let (name, value) = (quoted(&self.name), self.value);
        Err(Failure::WrongCall(format!("{name} cannot be {value}. Use a number from {low} to {high}.")))
    }

    /// Advice, if this is nearest to the name of an event or a timer whose chance could be set.
    fn as_mistyped_trigger(&self, vocabulary: &Vocabulary, context: ExprContext) -> Option<String> {
        let variables = completions(vocabulary, context);
        let names = variables.iter().map(|found| &*found.name).chain(vocabulary.triggers.names());
        let (name, _) = nearest(&self.name, names).filter(|&(name, likeness)| likeness >= 0.5 && name != self.name)?;
        matches!(parse_setting(vocabulary, context, name, 0.0), Ok((Var::Chance(_), _)))
            .then(|| format!("Unknown name {}. Did you mean the event or timer {}?", quoted(&self.name), quoted(name)))
    }

    fn as_trait(&self, vocabulary: &Vocabulary) -> Result<(TraitId, f64), Failure> {
        let found = vocabulary.trait_value(&self.name, self.value).ok_or_else(|| {
            let traits = vocabulary.poles().filter(|pole| matches!(pole.dimension, Dimension::Trait(_)));
            let otherwise = "use --set for a fact, a mood or an attitude.";
            let remedy = suggest(&self.name, traits.map(|pole| &*pole.name), otherwise);
            Failure::WrongCall(format!("Unknown trait {}. {remedy}", quoted(&self.name)))
        })?;
        self.require_within(TRAIT_RANGE).map(|()| found)
    }
}

impl FlagValues {
    pub fn resolve(
        loaded: &LoadedProject,
        traits: &[NameValue],
        settings: &[NameValue],
        context: ExprContext,
    ) -> Result<Self, Failure> {
        let vocabulary = &loaded.program.vocabulary;
        let traits = traits.iter().map(|given| given.as_trait(vocabulary)).collect::<Result<_, _>>()?;
        let mut given = Self { traits, values: Vec::new() };
        for setting in settings {
            match parse_setting(vocabulary, context, &setting.name, setting.value) {
                Ok((var, value)) => {
                    vocabulary.range(var).map_or(Ok(()), |range| setting.require_within(range))?;
                    match var {
                        Var::Trait(ExprRole::Me, id) => given.traits.push((id, value)),
                        _ => given.values.push((var, value)),
                    }
                }
                // With no project, nothing says which facts there are.
                Err(problem) if loaded.location.stands_alone => {
                    report::warning(&format!("--set has no effect: {problem}"))
                }
                Err(problem) => {
                    let why = setting.as_mistyped_trigger(vocabulary, context).unwrap_or_else(|| problem.to_string());
                    return Err(Failure::WrongCall(format!("--set: {why}")));
                }
            }
        }
        Ok(given)
    }

    /// A personality with the `own` traits, overridden by the flags.
    pub fn personality(&self, program: &Program, own: Vec<(TraitId, f64)>) -> Personality {
        program.vocabulary.default_personality().with(own).with(self.traits.iter().copied())
    }
}
