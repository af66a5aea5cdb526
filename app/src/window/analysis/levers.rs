//! The page that ranks the traits and weights by how far they move an outcome.

use egui::Ui;
use mien_model::unstable::analysis::{Lever, Leverage, TRAIT_NUDGE};
use mien_model::unstable::diagnostic::capitalised;
use mien_widgets::Theme;
use mien_widgets::controls::{Chip, hint, scrolling, short_hint};
use mien_widgets::plot::{Measure, Swing};

use super::case::Case;
use super::outcome::{Outcomes, Wanted};
use super::status;
use super::studied::Studied;
use crate::window::task::Latest;

const MOST_ROWS: usize = 40;

#[derive(Default)]
pub(super) struct Levers(Latest<(Case, Wanted), Studied<Vec<Leverage>>>);

impl Levers {
    /// Gives the name of a transition that was clicked.
    pub fn show(&mut self, ui: &mut Ui, case: &Case, outcomes: &mut Outcomes) -> Option<String> {
        let wanted = ui.horizontal_wrapped(|ui| outcomes.choose(ui)).inner;
        self.0.follow(ui.ctx(), (case.clone(), wanted.clone()), || {
            Studied::work(case, wanted, |study, progress| study.leverage(progress))
        });
        status(ui, &mut self.0, |answer| {
            format!("{}. {} now. Click a weight to edit it.", answer.basis(), answer.own_words())
        });
        let Studied { case, wanted, own, found, .. } = self.0.answer()?;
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
            let [lowered, raised] = Swing::colors(Theme::of(ui.ctx()));
            Chip::new(&format!("Trait −{TRAIT_NUDGE}, weight halved")).color(lowered).show(ui);
            Chip::new(&format!("Trait +{TRAIT_NUDGE}, weight doubled")).color(raised).show(ui);
            short_hint(ui, if wanted.measure() == Measure::Chance { "in percentage points" } else { "in transitions" });
        });
        let widest = found.iter().flat_map(|leverage| leverage.changes).map(f64::abs).fold(0.0, f64::max);
        let mut clicked = None;
        scrolling(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for Leverage { lever, changes } in found.iter().take(MOST_ROWS) {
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
                    Swing { name: &name, detail: &detail, changes: *changes, widest, measure: wanted.measure() };
                if swing.show(ui).clicked() && matches!(lever, Lever::Weight(..)) {
                    clicked = Some(name);
                }
            }
            if found.len() > MOST_ROWS {
                hint(ui, &format!("And {} more, which move it less.", found.len() - MOST_ROWS));
            }
        });
        clicked
    }
}
