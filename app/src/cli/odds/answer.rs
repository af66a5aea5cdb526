use indexmap::IndexMap;
use mien_model::unstable::runner::Observation;
use serde::Serialize;

use crate::cli::columns::{interval, percent, table};

/// The result of `mien odds`. What is unbounded is infinite here, and null in JSON.
#[derive(Serialize)]
pub struct Answer<'a> {
    pub transitions: IndexMap<&'a str, TransitionOdds<'a>>,
    pub ends: IndexMap<&'a str, f64>,
    pub stuck: f64,
    pub forever: f64,
    pub expected_steps: f64,
    pub reach: IndexMap<&'a str, f64>,
    #[serde(skip)]
    pub within: Option<u64>,
    pub people: usize,
    pub exact: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed: Option<Observed<'a>>,
}

#[derive(Serialize)]
pub struct TransitionOdds<'a> {
    #[serde(skip)]
    pub from: &'a str,
    #[serde(skip)]
    pub to: &'a str,
    pub chance: f64,
    pub expected_uses: f64,
    /// For everyone.
    #[serde(skip)]
    pub blocked: bool,
}

#[derive(Serialize)]
pub struct Observed<'a> {
    pub runs: u64,
    pub ends: IndexMap<&'a str, u64>,
}

impl Answer<'_> {
    /// Adds other people's figures for the same question.
    pub fn add(&mut self, mut other: Self) {
        self.figures().zip(other.figures()).for_each(|(sum, figure)| *sum += *figure);
        for (own, other) in self.transitions.values_mut().zip(other.transitions.values()) {
            own.blocked &= other.blocked;
        }
        self.people += other.people;
        self.exact &= other.exact;
    }

    pub fn averaged(mut self) -> Self {
        let people = self.people as f64;
        self.figures().for_each(|sum| *sum /= people);
        self
    }

    fn figures(&mut self) -> impl Iterator<Item = &mut f64> {
        let transitions = self.transitions.values_mut().flat_map(|odds| [&mut odds.chance, &mut odds.expected_uses]);
        let totals = [&mut self.stuck, &mut self.forever, &mut self.expected_steps];
        transitions.chain(self.ends.values_mut()).chain(self.reach.values_mut()).chain(totals)
    }

    pub fn readable(&self) -> Vec<String> {
        let transitions = self.transitions.iter().map(|(&name, odds)| {
            let chance = if odds.blocked { "blocked".to_owned() } else { percent(odds.chance) };
            [name.to_owned(), odds.from.to_owned(), odds.to.to_owned(), chance, amount(odds.expected_uses)]
        });
        let row = |(name, chance): (&&str, &f64)| [(*name).to_owned(), percent(*chance)];
        let mishaps = [(&"(stuck)", &self.stuck), (&"(never stops)", &self.forever)];
        let endings = self.ends.iter().chain(mishaps.into_iter().filter(|(_, chance)| **chance > 0.0));
        let reaching = self.within.map_or_else(|| "Reaches".to_owned(), |steps| format!("Reaches within {steps}"));
        let whom = if self.people == 1 { String::new() } else { format!(", averaged over {} people", self.people) };
        let sort = if self.exact { "Exact" } else { "Estimated" };
        [
            vec![format!("{sort} odds{whom}. Transitions in a run: {}.", amount(self.expected_steps))],
            table(["Transition", "From", "To", "Chance", "Uses in a run"], 3, transitions),
            table(["Ending", "Chance"], 1, endings.map(row)),
            table([&reaching, "Chance"], 1, self.reach.iter().map(row)),
            self.observed.as_ref().map(Observed::readable).unwrap_or_default(),
        ]
        .concat()
    }
}

impl Observed<'_> {
    fn readable(&self) -> Vec<String> {
        let unfinished =
            Some(("(no end)", self.runs - self.ends.values().sum::<u64>())).filter(|&(_, count)| count > 0);
        let rows =
            self.ends.iter().map(|(&name, &count)| (name, count)).chain(unfinished).filter_map(|(name, taken)| {
                let seen = Observation { draws: self.runs, taken, ..Observation::default() };
                Some([
                    name.to_owned(),
                    format!("{taken} of {}", self.runs),
                    percent(seen.frequency()?),
                    interval(seen.interval()),
                ])
            });
        table(["Observed ending", "Runs", "Frequency", "95% interval"], 1, rows)
    }
}

fn amount(mean: f64) -> String {
    if mean.is_finite() { format!("{mean:.3}") } else { "unbounded".to_owned() }
}
