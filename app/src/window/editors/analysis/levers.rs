//! The page that ranks the traits and weights by how far they move an outcome.

use egui::Ui;
use mien_analysis::forecasts::{Lever, LeverEffect, TRAIT_NUDGE};
use mien_json::diagnostic::capitalised;
use mien_widgets::Theme;
use mien_widgets::charts::{TornadoBar, ValueKind};
use mien_widgets::controls::{Chip, hint, scrolling, short_hint};

use super::case::AnalysisCase;
use super::outcome::{NamedOutcome, OutcomePicker};
use super::status;
use super::study_result::StudyResult;
use crate::window::shared::task::LatestTask;

const MAX_ROWS: usize = 40;

#[derive(Default)]
pub(super) struct LeversPage(LatestTask<(AnalysisCase, NamedOutcome), StudyResult<Vec<LeverEffect>>>);

impl LeversPage {
    /// Returns the name of a transition that was clicked.
    pub fn show(&mut self, ui: &mut Ui, case: &AnalysisCase, outcomes: &mut OutcomePicker) -> Option<String> {
        let wanted = ui.horizontal_wrapped(|ui| outcomes.choose(ui)).inner;
        self.0.follow(ui.ctx(), (case.clone(), wanted.clone()), || {
            StudyResult::work(case, wanted, |study, progress| study.leverage(progress))
        });
        status(ui, &mut self.0, |answer| {
            format!("{}. {} now. Click a weight to edit it.", answer.basis(), answer.own_words())
        });
        let StudyResult { case, wanted, own, found, .. } = self.0.answer()?;
        if found.is_empty() {
            hint(
                ui,
                if own.value.is_finite() {
                    "No trait or weight moves this outcome."
                } else {
                    "Some runs never finish or were cut off, so their length has no mean."
                },
            );
            return None;
        }
        ui.horizontal(|ui| {
            let [lowered, raised] = TornadoBar::colors(Theme::of(ui.ctx()));
            Chip::new(&format!("Trait −{TRAIT_NUDGE}, weight halved")).color(lowered).show(ui);
            Chip::new(&format!("Trait +{TRAIT_NUDGE}, weight doubled")).color(raised).show(ui);
            short_hint(
                ui,
                if wanted.measure() == ValueKind::Chance { "in percentage points" } else { "in transitions" },
            );
        });
        let widest = found.iter().flat_map(|leverage| leverage.changes).map(f64::abs).fold(0.0, f64::max);
        let mut clicked = None;
        scrolling(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for LeverEffect { lever, changes } in found.iter().take(MAX_ROWS) {
                let (name, detail) = match lever {
                    Lever::Trait(id) => {
                        let name = capitalised(case.program.vocabulary.traits.name(*id));
                        (name, format!("trait, now {}", case.personality.get(*id).round()))
                    }
                    Lever::Weight(id, pole) => {
                        let detail = pole.as_ref().map_or("base weight".to_owned(), |pole| format!("weight on {pole}"));
                        (case.machine().transitions.name(*id).to_string(), detail)
                    }
                };
                let swing =
                    TornadoBar { name: &name, detail: &detail, changes: *changes, widest, measure: wanted.measure() };
                if swing.show(ui).clicked() && matches!(lever, Lever::Weight(..)) {
                    clicked = Some(name);
                }
            }
            if found.len() > MAX_ROWS {
                hint(ui, &format!("And {} more, which move it less.", found.len() - MAX_ROWS));
            }
        });
        clicked
    }
}
