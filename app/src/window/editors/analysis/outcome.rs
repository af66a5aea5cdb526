//! The outcome that the plots are about.

use std::collections::BTreeSet;

use egui::Ui;
use mien_analysis::forecasts::Metric;
use mien_program::defs::machine::Machine;
use mien_widgets::charts::ValueKind;
use mien_widgets::controls::{NamePicker, NumberEdit, NumberField, Pick, caption, segmented};

/// An outcome stored by name, so that it stays valid when the machine is edited.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum NamedOutcome {
    End(String),
    /// A state or a tag, ever or within so many transitions.
    Reach(String, Option<u64>),
    #[default]
    Stuck,
    Forever,
    Steps,
}

#[derive(Default)]
pub(super) struct OutcomePicker {
    offers: Vec<NamedOutcome>,
    titles: Vec<String>,
    chosen: String,
    within: Option<u64>,
}

impl NamedOutcome {
    pub fn title(&self) -> String {
        match self {
            Self::End(name) => format!("Ends in {name}"),
            Self::Reach(name, None) => format!("Reaches {name}"),
            Self::Reach(name, Some(steps)) => format!("Reaches {name} within {steps}"),
            Self::Stuck => "Gets stuck".to_owned(),
            Self::Forever => "Never finishes".to_owned(),
            Self::Steps => "Transitions in a run".to_owned(),
        }
    }

    pub fn measure(&self) -> ValueKind {
        if *self == Self::Steps { ValueKind::Amount } else { ValueKind::Chance }
    }

    pub fn outcome(&self, machine: &Machine) -> Metric {
        match self {
            Self::End(end) => {
                Metric::Reach { marked: machine.states.names().map(|name| name == end).collect(), within: None }
            }
            Self::Reach(name, within) => Metric::Reach { marked: machine.marked(name), within: *within },
            Self::Stuck => Metric::Stuck,
            Self::Forever => Metric::Forever,
            Self::Steps => Metric::Steps,
        }
    }
}

impl OutcomePicker {
    /// Call this whenever the draft changes.
    pub fn refresh(&mut self, machine: &Machine) {
        let ends = machine
            .states
            .iter()
            .filter(|(.., state)| state.is_end)
            .map(|(_, name, _)| NamedOutcome::End(name.to_string()));
        let tags = tags(machine);
        let states = machine.states.names().filter(|name| !tags.contains(name));
        let places = tags.iter().copied().chain(states).map(|name| NamedOutcome::Reach(name.to_owned(), None));
        self.offers =
            ends.chain([NamedOutcome::Steps, NamedOutcome::Stuck, NamedOutcome::Forever]).chain(places).collect();
        self.titles = self.offers.iter().map(NamedOutcome::title).collect();
    }

    pub fn choose(&mut self, ui: &mut Ui) -> NamedOutcome {
        let place = |chosen: &str| self.titles.iter().position(|title| title == chosen).unwrap_or(0);
        let current = self.titles.get(place(&self.chosen)).map(String::as_str);
        if let Some(Pick::Name(title)) = NamePicker::new("Outcome", current).width(168.0).show(ui, &self.titles) {
            self.chosen = title;
        }
        match self.offers.get(place(&self.chosen)).cloned().unwrap_or_default() {
            NamedOutcome::Reach(name, _) => NamedOutcome::Reach(name, choose_within(ui, &mut self.within)),
            other => other,
        }
    }
}

pub(super) fn tags(machine: &Machine) -> BTreeSet<&str> {
    machine.states.values().flat_map(|state| &state.tags).map(|tag| &**tag).collect()
}

pub(super) fn choose_within(ui: &mut Ui, within: &mut Option<u64>) -> Option<u64> {
    if let Some(index) = segmented(ui, &["Ever", "Within"], usize::from(within.is_some())) {
        *within = (index == 1).then_some(3);
    }
    if let Some(steps) = within {
        whole_number(ui, "Within how many transitions", steps, [0, 1_000_000]);
        caption(ui, "steps");
    }
    *within
}

pub(super) fn whole_number(ui: &mut Ui, label: &str, value: &mut u64, [low, high]: [u64; 2]) {
    let field = NumberField::new(label, *value as f64).range(low as f64..=high as f64).width(64.0);
    if let Some(NumberEdit::Finished(new)) = field.show(ui) {
        *value = new.round() as u64;
    }
}
