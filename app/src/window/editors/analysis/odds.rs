//! The page with a machine's odds: what `mien odds` prints.

use egui::Ui;
use mien_analysis::forecasts::{Counts, Forecast, ForecastBasis, ForecastQuery, Proviso, SampleSize, TriggerChances};
use mien_base::ids::{Id, TransitionId};
use mien_base::limits::written;
use mien_base::progress::Progress;
use mien_widgets::charts::{Bar, ValueKind};
use mien_widgets::controls::{NamePicker, Pick, caption, heading, hint, scrolling, section, toggle};

use super::case::{AnalysisCase, Population, PopulationChoice};
use super::outcome::{choose_within, tags, whole_number};
use super::{counted_bar, status};
use crate::window::context::Cx;
use crate::window::shared::task::LatestTask;

/// A longer list is cut to its largest figures.
const MAX_ROWS: usize = 12;

#[derive(Default)]
pub(super) struct OddsPage {
    whom: String,
    asked: OddsQuery,
    latest: LatestTask<(AnalysisCase, Option<PopulationChoice>, OddsQuery), OddsResult>,
}

#[derive(Clone, PartialEq)]
struct OddsQuery {
    /// The states to report the chance of reaching, in addition to every tag.
    states: Vec<String>,
    within: Option<u64>,
    is_checked: bool,
    runs: u64,
    seed: u64,
}

struct OddsResult {
    case: AnalysisCase,
    whom: String,
    destinations: Vec<String>,
    forecast: Forecast,
    check: Option<Counts>,
    triggers: TriggerChances,
}

impl Default for OddsQuery {
    fn default() -> Self {
        Self { states: Vec::new(), within: None, is_checked: false, runs: 10_000, seed: 1 }
    }
}

impl OddsPage {
    pub fn show(&mut self, ui: &mut Ui, cx: Cx<'_>, case: &AnalysisCase) {
        let whom = ui.horizontal(|ui| {
            caption(ui, "For");
            PopulationChoice::choose(ui, cx, &mut self.whom, Some(&case.name))
        });
        self.latest.follow(ui.ctx(), (case.clone(), whom.inner.clone(), self.asked.clone()), || {
            let (case, asked, group) = (case.clone(), self.asked.clone(), whom.inner.map(|whom| whom.population(cx)));
            move |report: Progress<'_>| OddsResult::work_out(case, group, &asked, report)
        });
        status(ui, &mut self.latest, |answer| match &answer.forecast.basis {
            ForecastBasis::Exact => format!("Exact, for {}.", answer.whom),
            ForecastBasis::Solved(Proviso::Stated) => format!("Solved with the stated chances, for {}.", answer.whom),
            ForecastBasis::Solved(Proviso::HeldStill) => format!("Solved with values held still, for {}.", answer.whom),
            ForecastBasis::Solved(Proviso::LeftOut) => {
                format!("Solved with transitions left out, for {}.", answer.whom)
            }
            ForecastBasis::Estimated => format!("Estimated, for {}: no accuracy could be proven.", answer.whom),
            ForecastBasis::Sampled(counts) => {
                format!("From {} sampled runs of {}, with 95% intervals.", written(counts.runs as usize), answer.whom)
            }
        });
        let Some(answer) = self.latest.answer() else { return };
        let sampled = if let ForecastBasis::Sampled(counts) = &answer.forecast.basis { Some(&**counts) } else { None };
        scrolling(ui, |ui| {
            section(ui, "How it ends");
            answer.endings(ui, sampled);
            section(ui, "Where it gets to");
            answer.arrivals(ui, sampled);
            ui.horizontal(|ui| self.asked.choose_destinations(ui, case));
            section(ui, "Uses in a run");
            answer.uses(ui, sampled);
            section(ui, if sampled.is_some() { "Sampling" } else { "Check by sampling" });
            ui.horizontal(|ui| self.asked.choose_sampling(ui, sampled.is_some()));
            if let Some(counts) = &answer.check {
                answer.endings(ui, Some(counts));
                answer.arrivals(ui, Some(counts));
            }
        });
    }
}

impl OddsQuery {
    fn choose_destinations(&mut self, ui: &mut Ui, case: &AnalysisCase) {
        choose_within(ui, &mut self.within);
        let states: Vec<_> = case.machine().states.names().collect();
        if let Some(Pick::Name(state)) = NamePicker::adder("Ask about a state").show(ui, &states) {
            self.states.retain(|known| *known != state);
            self.states.push(state);
        }
    }

    fn choose_sampling(&mut self, ui: &mut Ui, is_needed: bool) {
        if !is_needed && let Some(is_on) = toggle(ui, "Sample too", self.is_checked) {
            self.is_checked = is_on;
        }
        caption(ui, "Runs");
        whole_number(ui, "Runs to sample", &mut self.runs, [1, 100_000_000]);
        caption(ui, "Seed");
        whole_number(ui, "Seed of the sampled runs", &mut self.seed, [0, 999_999_999]);
    }
}

impl OddsResult {
    fn work_out(
        case: AnalysisCase,
        group: Option<Population>,
        asked: &OddsQuery,
        progress: Progress<'_>,
    ) -> Option<Self> {
        let (machine, tags) = (case.machine(), tags(case.machine()));
        let states =
            asked.states.iter().filter(|name| machine.states.id(name).is_some() && !tags.contains(name.as_str()));
        let destinations: Vec<_> =
            tags.iter().take(MAX_ROWS).map(|&tag| tag.to_owned()).chain(states.cloned()).collect();
        let marks: Vec<_> = destinations.iter().map(|name| machine.marked(name)).collect();
        let people = group.map(|group| group.people(&case.program).1);
        let whom = people
            .as_ref()
            .map_or(case.name.to_string(), |people| format!("{} people on average", written(people.len())));
        let alone = case.query();
        let query = ForecastQuery {
            people: people.as_deref().unwrap_or(alone.people),
            destinations: &marks,
            within: asked.within,
            ..alone
        };
        let size = SampleSize::Exactly(asked.runs);
        let forecast = query.forecast(size, asked.seed, progress)?;
        let is_checked = asked.is_checked && !matches!(forecast.basis, ForecastBasis::Sampled(_));
        let check = if is_checked { Some(query.sample(size, asked.seed, progress)?) } else { None };
        let triggers = TriggerChances::of(case.machine, &case.scope());
        Some(Self { case, whom, destinations, forecast, check, triggers })
    }

    fn endings(&self, ui: &mut Ui, counts: Option<&Counts>) {
        let (forecast, states) = (&self.forecast, self.case.machine().states.iter().enumerate());
        let ends = states.filter(|(_, (.., state))| state.is_end).map(|(index, (_, name, _))| (index, &**name));
        largest(ui, ends.collect(), &forecast.ends, |ui, index, name| {
            chance(ui, name, forecast.ends[index], counts.map(|counts| (counts, counts.ends[index])));
        });
        chance(ui, "Gets stuck", forecast.stuck, counts.map(|counts| (counts, counts.stuck)));
        chance(ui, "Never finishes", forecast.forever, counts.map(|counts| (counts, counts.forever)));
        if let Some(counts) = counts.filter(|counts| counts.cut_off > 0) {
            counted_bar(ui, "Cut off", counts.share(counts.cut_off));
            hint(ui, "Those runs were too long to follow, and might have ended anywhere.");
        }
    }

    fn arrivals(&self, ui: &mut Ui, counts: Option<&Counts>) {
        for (index, name) in self.destinations.iter().enumerate() {
            let name = format!("Reaches {name}");
            chance(ui, &name, self.forecast.reach[index], counts.map(|counts| (counts, counts.reached[index])));
        }
    }

    fn uses(&self, ui: &mut Ui, counts: Option<&Counts>) {
        let (uses, steps) = (&self.forecast.expected_uses, self.forecast.expected_steps);
        let range =
            |[low, high]: [f64; 2]| format!("{} to {}", ValueKind::Amount.format(low), ValueKind::Amount.format(high));
        if steps.is_finite() {
            let interval =
                counts.map(|counts| format!(" ({})", range(counts.mean(counts.steps).1))).unwrap_or_default();
            heading(ui, &ValueKind::Amount.format(steps), &format!("transitions in a run, on average{interval}"));
        } else if self.forecast.forever == 0.0 && self.forecast.cut_off > 0.0 {
            heading(ui, "Unknown", "since some runs were cut off");
        } else {
            heading(ui, "Unbounded", "since a run may never finish");
        }
        let most = uses.iter().copied().filter(|uses| uses.is_finite()).fold(1.0, f64::max);
        let machine = self.case.machine();
        largest(ui, machine.transitions.names().enumerate().collect(), uses, |ui, index, name| {
            let id = TransitionId::new(index);
            let is_shared = machine.transitions[id].from.is_none_or(|from| machine.states[from].is_parent);
            let detail = match (counts, self.forecast.chances[index]) {
                (_, Some(0.0)) if self.triggers.is_left_out(self.case.machine, id) => "left out".to_owned(),
                (Some(counts), _) => range(counts.mean(counts.uses[index]).1),
                (None, Some(chance)) if is_shared => format!("{} on average", ValueKind::Chance.format(chance)),
                (None, Some(chance)) => format!("{} from its state", ValueKind::Chance.format(chance)),
                (None, None) => "blocked".to_owned(),
            };
            let figure = &ValueKind::Amount.format(uses[index]);
            Bar { name, length: uses[index] / most, figure, detail: &detail, ..Bar::default() }.show(ui);
        });
    }
}

/// Shows the sampled count if there is one, and otherwise the exact chance.
fn chance(ui: &mut Ui, name: &str, exact: f64, counted: Option<(&Counts, u64)>) {
    match counted {
        Some((counts, count)) => counted_bar(ui, name, counts.share(count)),
        None => _ = Bar { name, length: exact, figure: &ValueKind::Chance.format(exact), ..Bar::default() }.show(ui),
    }
}

/// Shows the rows with the largest values. Each row is an index into `figures`, and a name.
fn largest(ui: &mut Ui, mut rows: Vec<(usize, &str)>, figures: &[f64], mut show: impl FnMut(&mut Ui, usize, &str)) {
    let left_out = rows.len().saturating_sub(MAX_ROWS);
    if left_out > 0 {
        let larger_first =
            |a: &(usize, &str), b: &(usize, &str)| figures[b.0].total_cmp(&figures[a.0]).then(a.0.cmp(&b.0));
        rows.select_nth_unstable_by(MAX_ROWS, larger_first);
        rows.truncate(MAX_ROWS);
        rows.sort_by(larger_first);
    }
    rows.into_iter().for_each(|(index, name)| show(ui, index, name));
    if left_out > 0 {
        hint(ui, &format!("And {} more, none of them larger.", written(left_out)));
    }
}
