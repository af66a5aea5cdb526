use indexmap::IndexMap;
use mien_model::unstable::analysis::{Inquiry, assumed_vars, feedback};
use mien_model::unstable::expr::Scope;
use mien_model::unstable::program::Assumed;
use serde::Serialize;

use crate::cli::columns::{decimal, table};

/// What an answer takes for granted.
#[derive(Serialize)]
pub struct Assumptions {
    /// Null where it differs between the people, as a resting mood can.
    assumed: IndexMap<String, Option<f64>>,
    /// The facts that the machine changes and then reads.
    changes: Vec<String>,
    #[serde(skip)]
    are_truths: Vec<bool>,
}

impl Assumptions {
    pub fn of(&Inquiry { program, machine, people, values, .. }: &Inquiry<'_>) -> Self {
        let (vars, words) = (assumed_vars(program, machine), &program.vocabulary);
        let shared_value = |var| {
            let mut all = people.iter().map(|personality| Assumed { program, personality, values }.value(var));
            all.next().filter(|&first| all.all(|value| value == first))
        };
        Self {
            assumed: vars.iter().map(|&var| (words.spell(var), shared_value(var))).collect(),
            changes: feedback(program, machine).iter().map(|found| words.spell(found.var)).collect(),
            are_truths: vars.iter().map(|&var| words.is_truth(var)).collect(),
        }
    }

    pub fn readable(&self) -> Vec<String> {
        let rows = self.assumed.iter().zip(&self.are_truths).map(|((name, value), &is_truth)| {
            let shown = |value: f64| if is_truth { (value != 0.0).to_string() } else { decimal(value) };
            [name.clone(), value.map_or_else(|| "each one's own".to_owned(), shown)]
        });
        table(["Assumed (change with --set)", "Value"], 1, rows)
    }
}
