//! The forecast for a whole run of a machine: the chance of each ending, and the flow through each transition.

use egui::Context;
use mien_analysis::forecasts::{Forecast, ForecastBasis, Proviso, SampleSize};
use mien_base::ids::Id;
use mien_base::limits::written;
use mien_base::percent::percent_interval;
use mien_base::progress::Progress;
use mien_program::defs::machine::Machine;
use mien_widgets::canvas::{StateNode, TransitionEdge};
use mien_widgets::charts::ValueKind;

use crate::window::editors::analysis::AnalysisCase;
use crate::window::shared::display::percent;
use crate::window::shared::task::LatestTask;

/// A machine whose states offer more transitions than this could cost a frame, and is solved on another thread.
const MAX_SOLVED_AT_ONCE: usize = 600;
const SAMPLED_RUNS: SampleSize = SampleSize::UpTo(4_000);

/// The forecast may be for the version before the one that is drawn, so its figures are found by name.
#[derive(Default)]
pub(super) struct MachineForecast {
    /// The last case, and whether it was quick to solve.
    asked: Option<(AnalysisCase, bool)>,
    quick: Option<(AnalysisCase, Forecast)>,
    slow: LatestTask<AnalysisCase, (AnalysisCase, Forecast)>,
}

impl MachineForecast {
    /// Returns whether there is a new forecast.
    pub fn follow(&mut self, ctx: &Context, case: &AnalysisCase) -> bool {
        let work = |case: AnalysisCase| {
            move |report: Progress<'_>| case.query().forecast(SAMPLED_RUNS, 1, report).map(|forecast| (case, forecast))
        };
        if self.asked.as_ref().is_none_or(|(asked, _)| asked != case) {
            let is_quick = case.machine().offers().count() <= MAX_SOLVED_AT_ONCE
                && !case.query().dependencies().is_self_changing();
            self.asked = Some((case.clone(), is_quick));
            if is_quick {
                (self.quick, self.slow) = (work(case.clone())(&|_| true), LatestTask::default());
                return true;
            }
            self.quick = None;
        }
        matches!(self.asked, Some((_, false))) && self.slow.follow(ctx, case.clone(), || work(case.clone()))
    }

    fn latest(&self) -> Option<(&Machine, &Forecast)> {
        self.quick.as_ref().or(self.slow.answer()).map(|(case, forecast)| (case.machine(), forecast))
    }

    /// The basis of the figures, such as "Exact".
    pub fn basis(&self) -> String {
        match self.latest().map(|(_, forecast)| &forecast.basis) {
            Some(ForecastBasis::Sampled(counts)) if counts.cut_off > 0 => {
                format!("From {} runs, {} cut off", written(counts.runs as usize), written(counts.cut_off as usize))
            }
            Some(ForecastBasis::Sampled(counts)) => format!("From {} sampled runs", written(counts.runs as usize)),
            Some(ForecastBasis::Estimated) => "Estimated".to_owned(),
            Some(ForecastBasis::Solved(proviso)) => proviso.title().to_owned(),
            Some(ForecastBasis::Exact) | None => "Exact".to_owned(),
        }
    }

    /// What the endings that are shown rest on, if they are solved and not exact.
    pub fn proviso(&self) -> Option<Proviso> {
        match self.latest()?.1.basis {
            ForecastBasis::Solved(proviso) if proviso != Proviso::LeftOut => Some(proviso),
            _ => None,
        }
    }

    pub fn show_endings(&self, nodes: &mut [StateNode]) {
        for node in nodes.iter_mut().filter(|node| node.is_end) {
            let caption = self.latest().and_then(|(machine, forecast)| {
                let index = machine.states.id(&node.name)?.index();
                Some(match &forecast.basis {
                    // The canvas has no room to say which, and the figure alone would mislead.
                    ForecastBasis::Solved(Proviso::LeftOut) => return None,
                    ForecastBasis::Exact | ForecastBasis::Solved(_) => {
                        format!("ends here {}", percent(forecast.ends[index]))
                    }
                    ForecastBasis::Estimated => format!("ends here about {}", percent(forecast.ends[index])),
                    ForecastBasis::Sampled(counts) => {
                        format!("sampled {}", percent_interval(counts.widest_interval(counts.ends[index]), 0))
                    }
                })
            });
            node.caption = caption.unwrap_or_default();
        }
    }

    /// Labels the edges with their expected uses, and returns the legend's label for the maximum.
    pub fn show_flow(&self, edges: &mut [TransitionEdge]) -> String {
        let all = self.latest().into_iter().flat_map(|(_, forecast)| &forecast.expected_uses);
        let most = all.copied().filter(|uses| uses.is_finite()).fold(1.0, f64::max);
        for edge in edges {
            let found = self
                .latest()
                .and_then(|(machine, forecast)| Some((machine.transitions.id(&edge.name)?.index(), forecast)));
            let Some((index, forecast)) = found else {
                (edge.heat, edge.value, edge.detail, edge.tooltip) = Default::default();
                continue;
            };
            let uses = forecast.expected_uses[index];
            (edge.heat, edge.value) = (Some((uses / most).min(1.0) as f32), times(uses));
            (edge.detail, edge.tooltip) = match &forecast.basis {
                ForecastBasis::Sampled(counts) => {
                    let [low, high] = counts.mean(counts.uses[index]).1.map(|bound| ValueKind::Amount.format(bound));
                    let [taken, runs] = [counts.uses[index].total, counts.runs].map(|count| written(count as usize));
                    let why = "The machine changes what it reads, so it has no exact odds.";
                    (format!("{low}–{high}"), format!("Taken {taken} times in {runs} sampled runs. {why}"))
                }
                _ if uses.is_finite() => {
                    (String::new(), format!("Taken {} times in a run, on average.", ValueKind::Amount.format(uses)))
                }
                _ => (String::new(), "Some runs take it for ever.".to_owned()),
            };
            // A sampled run may open a way that is blocked at first.
            edge.blocked.take_if(|_| uses > 0.0);
        }
        times(most)
    }
}

fn times(uses: f64) -> String {
    if uses.is_finite() { format!("{}×", ValueKind::Amount.format(uses)) } else { "∞".to_owned() }
}
