use indexmap::IndexMap;
use mien_analysis::forecasts::Counts;
use mien_base::observation::Observation;
use mien_program::defs::machine::Machine;
use serde::Serialize;

use crate::cli::columns::{interval, percent, table};

/// The counts of endings and reached states in sampled runs.
#[derive(Serialize)]
pub struct ObservedRuns<'a> {
    runs: u64,
    ends: IndexMap<&'a str, u64>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    reach: IndexMap<&'a str, u64>,
    #[serde(skip)]
    mishaps: [(&'a str, u64); 3],
}

pub fn by_end<'a, T: Copy>(machine: &'a Machine, by_state: &[T]) -> IndexMap<&'a str, T> {
    let states = machine.states.iter().zip(by_state);
    states.filter(|((.., state), _)| state.is_end).map(|((_, name, _), &value)| (&**name, value)).collect()
}

impl<'a> ObservedRuns<'a> {
    pub fn new(machine: &'a Machine, destinations: &'a [String], counts: &Counts) -> Self {
        Self {
            runs: counts.runs,
            ends: by_end(machine, &counts.ends),
            reach: destinations.iter().map(String::as_str).zip(counts.reached.iter().copied()).collect(),
            mishaps: [("(stuck)", counts.stuck), ("(never stops)", counts.forever), ("(cut off)", counts.cut_off)],
        }
    }

    pub fn readable(&self, within: &str) -> Vec<String> {
        let row = |(&name, &taken): (&&str, &u64)| {
            let seen = Observation { draws: self.runs, taken, ..Observation::default() };
            Some([
                name.to_owned(),
                format!("{taken} of {}", self.runs),
                percent(seen.frequency()?),
                interval(seen.interval()),
            ])
        };
        let mishaps = self.mishaps.iter().filter(|(_, count)| *count > 0).map(|(name, count)| (name, count));
        let header = |first| [first, "Runs", "Frequency", "95% interval"];
        [
            table(header("Observed ending"), 1, self.ends.iter().chain(mishaps).filter_map(row)),
            table(header(&format!("Observed to reach{within}")), 1, self.reach.iter().filter_map(row)),
        ]
        .concat()
    }
}
