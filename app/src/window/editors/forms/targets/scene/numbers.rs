//! The numbers that the tuner may move besides weights, each with its range.

use egui::{Label, Ui};
use mien_editor::tunable::{self, NumberPlace};
use mien_json::tunable::Tunable;
use mien_widgets::Icon;
use mien_widgets::controls::{Button, NamePicker, Pick, caption, hint, section};

use crate::window::context::{Cx, Request};
use crate::window::editors::forms::JsonForm;

const MAX_OFFERED: usize = 2000;

#[derive(Default)]
pub struct NumbersPanel {
    /// Of the project, when the lists were made.
    revision: Option<u64>,
    marked: Vec<(NumberPlace, Tunable)>,
    unmarked: Vec<NumberPlace>,
}

impl NumbersPanel {
    pub fn show(&mut self, ui: &mut Ui, cx: Cx<'_>) {
        let project = cx.editor.project();
        if self.revision.replace(cx.editor.revision()) != Some(cx.editor.revision()) {
            (self.marked, self.unmarked) = (tunable::marked(project), tunable::unmarked(project, MAX_OFFERED));
        }
        section(ui, "What may move");
        hint(ui, "The weights of transitions and idle behaviours, unless they are locked, and these numbers:");
        for (place, mark) in &self.marked {
            let Some(document) = project.get(&place.file) else { continue };
            ui.add(Label::new(format!("{} = {}", place.label, mark.value)).truncate());
            ui.horizontal(|ui| {
                caption(ui, "between");
                let ends = [format!("Least of {}", place.label), format!("Most of {}", place.label)];
                JsonForm::new(cx, document, mark.mark.clone()).pair_fields(ui, mark.range, [&ends[0], &ends[1]], "");
                if ui.add(Button::icon(Icon::Close, &format!("Keep {} as it is", place.label))).clicked() {
                    cx.apply(tunable::unmark(project, &place.file, mark));
                }
            });
        }
        let labels: Vec<&str> = self.unmarked.iter().map(|place| &*place.label).collect();
        let picked = NamePicker::adder("Add a number").show(ui, &labels).and_then(Pick::into_name);
        if let Some(place) = self.unmarked.iter().find(|place| Some(&place.label) == picked.as_ref()) {
            cx.ask(Request::Apply(tunable::mark(project, place)));
        }
    }
}
