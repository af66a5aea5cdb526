//! "What moves this?" under a target.

use std::task::Poll;

use egui::Ui;
use mien_analysis::scenes::{Causes, Factor, causes};
use mien_analysis::suite::Unit;
use mien_widgets::Theme;
use mien_widgets::charts::Bar;
use mien_widgets::controls::{Button, hint};

use super::checker::Figures;
use crate::window::context::{Cx, Request};
use crate::window::shared::task::{BackgroundTask, in_own_pool};

const SEEDS: usize = 150;
const MAX_LISTED: usize = 8;

#[derive(Default)]
pub struct CausesPanel {
    /// The target that was asked about, and the state of the project then.
    question: Option<(String, u64)>,
    task: Option<BackgroundTask<Causes>>,
    answer: Option<Causes>,
}

impl CausesPanel {
    pub fn show(&mut self, ui: &mut Ui, cx: Cx<'_>, figures: Figures<'_>) {
        let Some((target, _)) = &figures.now.scene else { return };
        if let Some(Poll::Ready(answer)) = self.task.as_ref().map(BackgroundTask::poll) {
            (self.task, self.answer) = (None, answer);
        }
        let question = Some((figures.now.description.clone(), figures.inputs.project));
        match (self.question == question, &self.task, &self.answer) {
            (true, Some(task), _) if task.show(ui, "Looking for causes") => *self = Self::default(),
            (true, Some(_), _) => {}
            (true, _, Some(answer)) => list(ui, cx, figures.now.unit, answer),
            _ if ui.add(Button::link("What moves this?")).clicked() => {
                let (program, target) = (cx.editor.shared_draft().clone(), target.clone());
                let task = BackgroundTask::start(ui.ctx(), move |report| {
                    in_own_pool(|| causes(&program, &target, SEEDS, report))
                });
                *self = Self { question, task: Some(task), answer: None };
            }
            _ => {}
        }
    }
}

fn list(ui: &mut Ui, cx: Cx<'_>, unit: Unit, found: &Causes) {
    let Some(strongest) = found.ranked.first().map(|cause| cause.effect.abs()) else {
        hint(ui, &format!("No weight or trait clearly moves this, in {} runs.", found.runs));
        return;
    };
    hint(ui, "The effect of 10% more weight, or of 5 points more of a trait for everyone:");
    let theme = Theme::of(ui.ctx());
    for cause in found.ranked.iter().take(MAX_LISTED) {
        let (name, detail) = match &cause.factor {
            Factor::Weight(site) => (&site.name, format!("in {}", site.owner)),
            Factor::Trait(name) => (name, "a trait".to_owned()),
        };
        let (figure, length) = (unit.show_change(cause.effect), cause.effect.abs() / strongest);
        let color = Some(if cause.effect < 0.0 { theme.negative } else { theme.positive });
        let response = Bar { name, length, color, figure: &figure, detail: &detail, interval: None }.show(ui);
        if let Factor::Weight(site) = &cause.factor
            && response.interact(egui::Sense::click()).on_hover_cursor(egui::CursorIcon::PointingHand).clicked()
            && let Some(node) =
                cx.editor.project().get(&site.file).and_then(|document| document.root()?.at(&site.pointer))
        {
            cx.ask(Request::GoTo(site.file.clone(), node.span));
        }
    }
}
