use indexmap::{IndexMap, IndexSet};
use mien_analysis::forecasts::{Dependencies, ForecastQuery, HeldStill, TriggerChances};
use mien_program::defs::AssumedScope;
use mien_program::defs::expr::Scope;
use serde::Serialize;

use crate::cli::columns::{decimal, percent, table};

/// What an answer takes for granted.
#[derive(Serialize)]
pub struct AssumedValues {
    /// Null where it differs between the people, as a resting mood can.
    assumed: IndexMap<String, Option<f64>>,
    /// What the machine changes and then reads.
    changes: Vec<String>,
    held_still: IndexMap<String, Vec<String>>,
    #[serde(flatten)]
    pub triggers: TriggerReport,
    #[serde(skip)]
    are_truths: Vec<bool>,
}

/// How events, timers and failures were counted.
#[derive(Serialize)]
pub struct TriggerReport {
    pub stated_chances: IndexMap<String, f64>,
    /// Each transition, with the trigger that has no chance.
    pub left_out: IndexMap<String, String>,
}

impl TriggerReport {
    pub fn of(triggers: &TriggerChances) -> Self {
        Self {
            stated_chances: triggers.stated().map(|(name, chance)| (name.to_string(), chance)).collect(),
            left_out: triggers.left_out.iter().map(|it| (it.name.clone(), it.trigger.to_string())).collect(),
        }
    }
}

impl AssumedValues {
    pub fn of(&ForecastQuery { program, machine, people, values, .. }: &ForecastQuery<'_>) -> Self {
        let Dependencies { assumed: vars, changes, held, triggers, .. } = Dependencies::given(program, machine, values);
        let words = &program.vocabulary;
        let shared_value = |var| {
            let mut all = people.iter().map(|personality| AssumedScope { program, personality, values }.value(var));
            all.next().filter(|&first| all.all(|value| value == first))
        };
        Self {
            assumed: vars.iter().map(|&var| (words.spell(var), shared_value(var))).collect(),
            changes,
            held_still: held_still(&held),
            triggers: TriggerReport::of(&triggers),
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
        let TriggerReport { stated_chances, left_out } = &self.triggers;
        let stated = stated_chances.iter().map(|(name, &chance)| [name.clone(), percent(chance)]);
        let left_out = left_out.iter().map(|(transition, trigger)| [transition.clone(), trigger.clone()]);
        [
            table(["Assumed (change with --set)", "Value"], 1, rows),
            table(["Stated (change with --set)", "Chance"], 1, stated),
            table(["Left out", "Needs a chance for"], 2, left_out),
        ]
        .concat()
    }
}

/// For JSON: each name, with all that can change it.
pub fn held_still(held: &[HeldStill]) -> IndexMap<String, Vec<String>> {
    held.iter().map(|held| (held.name.clone(), held.changers.iter().map(ToString::to_string).collect())).collect()
}
