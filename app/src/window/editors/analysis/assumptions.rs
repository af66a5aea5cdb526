//! The side panel of values that the analysis assumes. Changes here are never saved.

use std::collections::BTreeMap;

use egui::{Align, Label, Layout, RichText, Ui};
use mien_analysis::forecasts::{Dependencies, HeldStill};
use mien_base::ids::MachineId;
use mien_program::defs::expr::{Scope, Var};
use mien_program::defs::{AssumedScope, Program};
use mien_widgets::Theme;
use mien_widgets::controls::{Button, MessageLevel, NumberEdit, NumberField, banner, hint, section, toggle};

use super::AnalysisCase;
use crate::window::context::Cx;
use crate::window::shared::ui_helpers::from_left;

#[derive(Default)]
pub(super) struct AssumptionsPanel {
    /// The user's overrides, keyed by name because ids change when the project is edited.
    changed: BTreeMap<String, f64>,
    vars: Vec<(Var, String)>,
    /// Why the machine is sampled, if it is.
    feedback: Option<String>,
    /// A warning for each value that can change during a run, but that the analysis holds constant.
    held: Vec<String>,
}

impl AssumptionsPanel {
    /// Call this whenever the draft changes.
    pub fn refresh(&mut self, program: &Program, machine: MachineId) {
        let Dependencies { assumed, changes: changed, held, .. } = Dependencies::of(program, machine);
        self.vars = assumed.into_iter().map(|var| (var, program.vocabulary.spell(var))).collect();
        self.held = held.iter().map(HeldStill::sentence).collect();
        self.feedback = (!changed.is_empty()).then(|| {
            format!(
                "This machine changes {}, and then reads it. So its runs are sampled, not solved.",
                changed.join(" and ")
            )
        });
    }

    pub fn case(&self, cx: Cx<'_>, machine: MachineId) -> AnalysisCase {
        let changed = self.vars.iter().filter_map(|(var, name)| Some((*var, *self.changed.get(name)?)));
        AnalysisCase::new(cx, machine, cx.draft().assumptions_of(machine).into_iter().chain(changed).collect())
    }

    pub fn show(&mut self, ui: &mut Ui, cx: Cx<'_>, machine: MachineId) {
        self.show_values(ui, cx, machine);
        if !self.held.is_empty() {
            section(ui, "Held still");
            self.held.iter().for_each(|sentence| _ = hint(ui, sentence));
            hint(ui, "Many seeds runs the whole scenario, with nothing held still.");
        }
    }

    fn show_values(&mut self, ui: &mut Ui, cx: Cx<'_>, machine: MachineId) {
        section(ui, "Assuming");
        if let Some(why) = &self.feedback {
            banner(ui, MessageLevel::Info, why, &[]);
        }
        if self.vars.is_empty() {
            hint(ui, "Nothing. This machine reads only the character's own traits.");
            return;
        }
        hint(
            ui,
            if self.feedback.is_some() {
                "Each run starts from these. Try others."
            } else {
                "These hold still for a whole run. Try others."
            },
        );
        let case = self.case(cx, machine);
        for (var, name) in &self.vars {
            if let Some(value) = field(ui, &case, *var, name, self.changed.contains_key(name)) {
                self.changed.insert(name.clone(), value);
            }
        }
        let refusal = cx.subject.mind_view(cx.view).is_none().then_some("Nobody is on the stage.");
        if ui.add(Button::link("Take them from the run").disabled(refusal)).clicked() {
            let now =
                AssumedScope { values: &cx.subject.variable_values(cx.view, cx.draft(), machine), ..case.scope() };
            let differing = self.vars.iter().filter(|&&(var, _)| now.value(var) != case.scope().value(var));
            self.changed.extend(differing.map(|(var, name)| (name.clone(), now.value(*var))));
        }
        if !self.changed.is_empty() && ui.add(Button::link("Back to the machine's own")).clicked() {
            self.changed.clear();
        }
    }
}

fn field(ui: &mut Ui, case: &AnalysisCase, var: Var, name: &str, is_changed: bool) -> Option<f64> {
    let (words, value, label) = (&case.program.vocabulary, case.scope().value(var), format!("Assumed {name}"));
    let [low, high] = words.range(var).unwrap_or([f64::MIN, f64::MAX]);
    let row = |ui: &mut Ui| {
        let new = if words.is_truth(var) {
            toggle(ui, &label, value != 0.0).map(f64::from)
        } else if let Some(NumberEdit::Finished(new)) =
            NumberField::new(&label, value).range(low..=high).width(56.0).show(ui)
        {
            Some(new)
        } else {
            None
        };
        let theme = Theme::of(ui.ctx());
        let name = RichText::new(name).color(if is_changed { theme.accent } else { theme.text });
        from_left(ui, |ui| ui.add(Label::new(name).truncate()));
        new
    };
    ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), row).inner).inner
}
