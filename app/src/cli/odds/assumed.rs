use indexmap::{IndexMap, IndexSet};
use mien_analysis::forecasts::{Dependencies, ForecastQuery, HeldStill};
use mien_program::defs::AssumedScope;
use mien_program::defs::expr::Scope;
use serde::Serialize;

use crate::cli::columns::{decimal, table};

/// What an answer takes for granted.
#[derive(Serialize)]
pub struct AssumedValues {
    /// Null where it differs between the people, as a resting mood can.
    assumed: IndexMap<String, Option<f64>>,
    /// What the machine changes and then reads.
    changes: Vec<String>,
    held_still: IndexMap<String, Vec<String>>,
    #[serde(skip)]
    are_truths: Vec<bool>,
}

impl AssumedValues {
    pub fn of(&ForecastQuery { program, machine, people, values, .. }: &ForecastQuery<'_>) -> Self {
        let Dependencies { assumed: vars, changes, held, .. } = Dependencies::given(program, machine, values);
        let words = &program.vocabulary;
        let shared_value = |var| {
            let mut all = people.iter().map(|personality| AssumedScope { program, personality, values }.value(var));
            all.next().filter(|&first| all.all(|value| value == first))
        };
        Self {
            assumed: vars.iter().map(|&var| (words.spell(var), shared_value(var))).collect(),
            changes,
            held_still: held_still(&held),
            are_truths: vars.iter().map(|&var| words.is_truth(var)).collect(),
        }
    }

    /// The names of all that solving holds still, though it can change.
    pub fn changing(&self) -> String {
        let names: IndexSet<_> = self.changes.iter().chain(self.held_still.keys()).map(String::as_str).collect();
        Vec::from_iter(names).join(", ")
    }

    pub fn readable(&self) -> Vec<String> {
        let rows = self.assumed.iter().zip(&self.are_truths).map(|((name, value), &is_truth)| {
            let shown = |value: f64| if is_truth { (value != 0.0).to_string() } else { decimal(value) };
            [name.clone(), value.map_or_else(|| "each one's own".to_owned(), shown)]
        });
        table(["Assumed (change with --set)", "Value"], 1, rows)
    }
}

/// For JSON: each name, with all that can change it.
pub fn held_still(held: &[HeldStill]) -> IndexMap<String, Vec<String>> {
    held.iter().map(|held| (held.name.clone(), held.changers.iter().map(ToString::to_string).collect())).collect()
}
