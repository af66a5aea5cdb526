//! A parameter's fields, and the profiles that set it.

use egui::Ui;
use mien_editor::controller::ControllerUnit;
use mien_program::files::format::Kind;
use mien_widgets::Icon;
use mien_widgets::controls::{Button, hint, section};

use super::fields::pair;
use super::inspector::ControllerInspector;
use crate::window::editors::forms::JsonForm;
use crate::window::shared::display;

impl ControllerInspector<'_> {
    pub(super) fn parameter(&self, ui: &mut Ui, unit: &ControllerUnit, form: &JsonForm<'_>) {
        let default = form.number_of("default").unwrap_or_default();
        if form.optional(ui, "range", "Limit range", pair([default.min(-1.0), default.max(1.0)])) {
            form.pair(ui, "range", "Range", [-1.0, 1.0], ["Minimum", "Maximum"], "");
        }
        section(ui, "From the profile stack");
        self.stack_verdict(&unit.name).iter().for_each(|verdict| _ = ui.label(verdict));
        let (draft, controller) = (self.cx.draft(), self.values.controller);
        let slot = controller.slots.id(&unit.name);
        let Some(parameter) = controller.parameters.iter().find(|parameter| Some(parameter.slot) == slot) else {
            return;
        };
        let setters = draft
            .profiles
            .iter()
            .filter_map(|(_, name, profile)| Some((name, profile.values.get(&parameter.setting)?)));
        let mut setters = setters.peekable();
        if setters.peek().is_none() {
            hint(ui, "No profile sets it yet.");
            return;
        }
        hint(ui, "These profiles set it:");
        ui.horizontal_wrapped(|ui| {
            for (name, given) in setters {
                let label = format!("{name} {}", display::number(given.value));
                if ui.add(Button::link(&label).with_icon(Icon::Profile)).clicked() {
                    self.cx
                        .editor
                        .project()
                        .find(Kind::Profile, name)
                        .iter()
                        .for_each(|file| self.cx.open(file.path()));
                }
            }
        });
    }

    /// Which value the running stack gives a parameter, and from which profile.
    fn stack_verdict(&self, parameter: &str) -> Option<String> {
        let (view, value) = (self.cx.view, display::number(self.value_of(parameter)?));
        let (running, mind_view) = (&view.scene.program, self.cx.subject.mind_view(view)?);
        let verdict = match self.values.setting_in_run(self.cx, parameter)? {
            None => "from the controller that holds this one".to_owned(),
            Some(setting) => match mind_view.stack.winner(&running.profiles, setting, view.signals.as_ref()?.other) {
                Some((layer, _)) => {
                    format!("from the profile “{}”", running.profiles.name(mind_view.stack.layers()[layer].profile))
                }
                None => "the default, since no loaded profile sets it".to_owned(),
            },
        };
        Some(format!("{} has {value} now, {verdict}.", self.cx.subject.name))
    }
}
