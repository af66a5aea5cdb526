//! The side panel of values that the analysis assumes. Changes here are never saved.

use std::collections::BTreeMap;

use egui::{Align, Label, Layout, RichText, Ui};
use mien_analysis::forecasts::{Dependencies, HeldStill, TriggerChance, TriggerChances};
use mien_base::ids::MachineId;
use mien_program::defs::expr::{Scope, Var};
use mien_program::defs::{AssumedScope, Program};
use mien_widgets::Theme;
use mien_widgets::controls::{Button, MessageLevel, NumberEdit, NumberField, banner, hint, section, toggle};

use super::AnalysisCase;
use crate::window::context::Cx;
use crate::window::shared::ui_helpers::from_left;

/// What a trigger is given to start from.
const FIRST_CHANCE: f64 = 0.1;

#[derive(Default)]
pub(super) struct AssumptionsPanel {
    /// The user's overrides, keyed by name because ids change when the project is edited.
    changed: BTreeMap<String, f64>,
    vars: Vec<(Var, String)>,
    /// Why the machine is sampled, if it is.
    feedback: Option<String>,
    /// A warning for each value that can change during a run, but that the analysis holds constant.
    held: Vec<String>,
    /// The events, timers and failures, under the machine's own assumptions.
    triggers: Vec<(TriggerChance, String)>,
    /// The same under the user's, until those or the draft change.
    stated: Option<TriggerChances>,
}

impl AssumptionsPanel {
    /// Call this whenever the draft changes.
    pub fn refresh(&mut self, program: &Program, machine: MachineId) {
        let Dependencies { assumed, changes: changed, held, triggers, .. } = Dependencies::of(program, machine);
        let spelled = |trigger: TriggerChance| (trigger.clone(), program.vocabulary.spell(trigger.var));
        (self.triggers, self.stated) = (triggers.triggers.into_iter().map(spelled).collect(), None);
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
        let triggers = self.triggers.iter().map(|(trigger, name)| (trigger.var, name));
        let vars = self.vars.iter().map(|(var, name)| (*var, name)).chain(triggers);
        let changed = vars.filter_map(|(var, name)| Some((var, *self.changed.get(name)?)));
        AnalysisCase::new(cx, machine, cx.draft().assumptions_of(machine).into_iter().chain(changed).collect())
    }

    pub fn show(&mut self, ui: &mut Ui, cx: Cx<'_>, machine: MachineId) {
        if !self.triggers.is_empty() {
            self.show_triggers(ui, cx, machine);
        }
        if self.triggers.is_empty() || !self.vars.is_empty() || self.feedback.is_some() {
            self.show_values(ui, cx, machine);
        }
        if !self.changed.is_empty() && ui.add(Button::link("Back to the machine's own")).clicked() {
            (self.changed, self.stated) = Default::default();
        }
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
    }

    fn show_triggers(&mut self, ui: &mut Ui, cx: Cx<'_>, machine: MachineId) {
        section(ui, "Stated chances");
        hint(ui, "How often each comes first, in a state that offers it.");
        for (trigger, key) in &self.triggers {
            let changed = self.changed.get(key).copied();
            if let Some(chance) = chance_field(ui, &trigger.name, changed.or(trigger.stated), changed.is_some()) {
                self.changed.insert(key.clone(), chance);
                self.stated = None;
            }
        }
        let stated = self.stated.get_or_insert_with(|| {
            // A trigger that is given a chance can cut a behaviour short, so more may be held still.
            let changed = self.triggers.iter().filter_map(|(it, key)| Some((it.var, *self.changed.get(key)?)));
            let values: Vec<_> = cx.draft().assumptions_of(machine).into_iter().chain(changed).collect();
            let Dependencies { held, triggers, .. } = Dependencies::given(cx.draft(), machine, &values);
            self.held = held.iter().map(HeldStill::sentence).collect();
            triggers
        });
        for sentence in [stated.left_out_sentence(), stated.overfull_sentence()].into_iter().flatten() {
            banner(ui, MessageLevel::Warning, &sentence, &[]);
        }
    }
}

fn field(ui: &mut Ui, case: &AnalysisCase, var: Var, name: &str, is_changed: bool) -> Option<f64> {
    let (words, value, label) = (&case.program.vocabulary, case.scope().value(var), format!("Assumed {name}"));
    let [low, high] = words.range(var).unwrap_or([f64::MIN, f64::MAX]);
    row(ui, name, is_changed, |ui| {
        if words.is_truth(var) {
            toggle(ui, &label, value != 0.0).map(f64::from)
        } else {
            finished(NumberField::new(&label, value).range(low..=high).width(56.0).show(ui))
        }
    })
}

/// A trigger with no chance has a link that gives it one.
fn chance_field(ui: &mut Ui, name: &str, chance: Option<f64>, is_changed: bool) -> Option<f64> {
    row(ui, name, is_changed, |ui| match chance {
        Some(chance) => {
            let label = format!("Chance of {name}");
            finished(NumberField::new(&label, chance).range(0.0..=1.0).step(0.05).width(56.0).show(ui))
        }
        None => ui.add(Button::link("Give one")).clicked().then_some(FIRST_CHANCE),
    })
}

fn finished(edit: Option<NumberEdit>) -> Option<f64> {
    if let NumberEdit::Finished(new) = edit? { Some(new) } else { None }
}

fn row(ui: &mut Ui, name: &str, is_changed: bool, control: impl FnOnce(&mut Ui) -> Option<f64>) -> Option<f64> {
    let row = |ui: &mut Ui| {
        let new = control(ui);
        let theme = Theme::of(ui.ctx());
        let name = RichText::new(name).color(if is_changed { theme.accent } else { theme.text });
        from_left(ui, |ui| ui.add(Label::new(name).truncate()));
        new
    };
    ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), row).inner).inner
}
