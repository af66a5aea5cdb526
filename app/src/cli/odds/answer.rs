use indexmap::IndexMap;
use mien_analysis::forecasts::{Counts, Forecast, ForecastBasis, ForecastQuery, Proviso};
use mien_base::ids::Id;
use mien_base::words::counted;
use serde::Serialize;

use super::assumed::AssumedValues;
use super::observed::{ObservedRuns, by_end};
use crate::cli::columns::{percent, table};

/// The result of `mien odds`. What is unbounded is infinite here, and null in JSON.
#[derive(Serialize)]
pub struct OddsReport<'a> {
    transitions: IndexMap<&'a str, TransitionOdds<'a>>,
    ends: IndexMap<&'a str, f64>,
    stuck: f64,
    forever: f64,
    /// The share of sampled runs that were given up for their length.
    cut_off: f64,
    expected_steps: f64,
    reach: IndexMap<&'a str, f64>,
    #[serde(skip)]
    within: Option<u64>,
    people: usize,
    exact: bool,
    /// Whether every figure comes from the observed runs.
    sampled: bool,
    #[serde(skip)]
    proviso: Option<Proviso>,
    #[serde(flatten)]
    assumptions: AssumedValues,
    #[serde(skip_serializing_if = "Option::is_none")]
    observed: Option<ObservedRuns<'a>>,
}

#[derive(Serialize)]
struct TransitionOdds<'a> {
    #[serde(skip)]
    from: &'a str,
    #[serde(skip)]
    to: &'a str,
    chance: f64,
    expected_uses: f64,
    /// For everyone.
    #[serde(skip)]
    blocked: bool,
}

impl<'a> OddsReport<'a> {
    /// `destinations` has the names of the query's destinations.
    pub fn new(
        query: &ForecastQuery<'a>,
        destinations: &'a [String],
        forecast: &Forecast,
        counts: Option<&Counts>,
    ) -> Self {
        let machine = &query.program.machines[query.machine];
        let transitions = machine.transitions.iter().map(|(id, name, transition)| {
            let from = transition.from.map_or("(anywhere)", |from| machine.states.name(from));
            let to = &**machine.states.name(transition.named_to);
            let (chance, expected_uses) = (forecast.chances[id.index()], forecast.expected_uses[id.index()]);
            (
                &**name,
                TransitionOdds { from, to, chance: chance.unwrap_or(0.0), expected_uses, blocked: chance.is_none() },
            )
        });
        Self {
            transitions: transitions.collect(),
            ends: by_end(machine, &forecast.ends),
            stuck: forecast.stuck,
            forever: forecast.forever,
            cut_off: forecast.cut_off,
            expected_steps: forecast.expected_steps,
            reach: destinations.iter().map(String::as_str).zip(forecast.reach.iter().copied()).collect(),
            within: query.within,
            people: query.people.len(),
            exact: forecast.basis == ForecastBasis::Exact,
            sampled: matches!(forecast.basis, ForecastBasis::Sampled(_)),
            proviso: if let ForecastBasis::Solved(proviso) = forecast.basis { Some(proviso) } else { None },
            assumptions: AssumedValues::of(query),
            observed: counts.map(|counts| ObservedRuns::new(machine, destinations, counts)),
        }
    }

    pub fn readable(&self) -> Vec<String> {
        let transitions = self.transitions.iter().map(|(&name, odds)| {
            let chance = match odds.chance {
                _ if odds.blocked => "blocked".to_owned(),
                0.0 if self.assumptions.triggers.left_out.contains_key(name) => "left out".to_owned(),
                chance => percent(chance),
            };
            [name.to_owned(), odds.from.to_owned(), odds.to.to_owned(), chance, amount(odds.expected_uses)]
        });
        let row = |(name, chance): (&&str, &f64)| [(*name).to_owned(), percent(*chance)];
        let mishaps = [(&"(stuck)", &self.stuck), (&"(never stops)", &self.forever)];
        let endings = self.ends.iter().chain(mishaps.into_iter().filter(|(_, chance)| **chance > 0.0));
        let within = self.within.map(|steps| format!(" within {steps}")).unwrap_or_default();
        let whom = if self.people == 1 { String::new() } else { format!(", averaged over {} people", self.people) };
        let (changing, triggers) = (self.assumptions.changing(), &self.assumptions.triggers);
        let provisos = [
            (!changing.is_empty()).then(|| format!("{changing} held still")),
            (!triggers.stated_chances.is_empty()).then(|| "the stated chances".to_owned()),
            (!triggers.left_out.is_empty())
                .then(|| format!("{} left out", counted(triggers.left_out.len(), "transition", "transitions"))),
        ];
        let sort = match self.proviso {
            Some(_) => format!("Odds with {}", Vec::from_iter(provisos.into_iter().flatten()).join(", and with ")),
            None if self.sampled => "Sampled odds".to_owned(),
            None if self.exact => "Exact odds".to_owned(),
            None => "Estimated odds".to_owned(),
        };
        // Runs that all stop have an infinite mean only where some were cut off, or where it overflows.
        let is_unknown = self.expected_steps.is_infinite() && self.forever == 0.0;
        let steps = match is_unknown {
            true if self.cut_off > 0.0 => "unknown".to_owned(),
            true => "too many to count".to_owned(),
            false => amount(self.expected_steps),
        };
        // A sampled chance is shown only with its count and its interval.
        let solved = (!self.sampled).then(|| {
            let reach = table([&format!("Reaches{within}"), "Chance"], 1, self.reach.iter().map(row));
            [table(["Ending", "Chance"], 1, endings.map(row)), reach].concat()
        });
        let chance = if self.sampled { "Frequency" } else { "Chance" };
        [
            vec![format!("{sort}{whom}. Transitions in a run: {steps}.")],
            table(["Transition", "From", "To", chance, "Uses in a run"], 3, transitions),
            solved.unwrap_or_default(),
            self.observed.as_ref().map(|observed| observed.readable(&within)).unwrap_or_default(),
            self.assumptions.readable(),
        ]
        .concat()
    }
}

fn amount(mean: f64) -> String {
    match mean {
        ..1e12 => format!("{mean:.3}"),
        _ if mean.is_finite() => format!("{mean:.3e}"),
        _ => "unbounded".to_owned(),
    }
}
