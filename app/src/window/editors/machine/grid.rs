//! A machine's transitions against a trait from 0 to 100, or against everyone in the cast.

use egui::Ui;
use mien_base::ids::{Id, MachineId, PersonId, TraitId, TransitionId};
use mien_editor::graph_document::PartKind;
use mien_editor::machine::MachinePartKind;
use mien_json::diagnostic::capitalised;
use mien_program::defs::AssumedScope;
use mien_program::defs::expr::Var;
use mien_program::defs::machine::Weighing;
use mien_program::defs::personality::Personality;
use mien_program::files::project::Document;
use mien_widgets::charts::heat_grid::{HeatCell, HeatGrid};
use mien_widgets::controls::{NamePicker, Pick, caption, hint};

use super::MachineEditor;
use super::chances::{state_for, varies, weigh_in};
use super::heat::current_state;
use crate::window::context::{Cx, Request};
use crate::window::shared::display;
use crate::window::shared::trait_order::traits_by_weight;

const CAST: &str = "The cast";
const TRAIT_COLUMNS: usize = 41;
const TRAIT_STEP: f64 = 100.0 / (TRAIT_COLUMNS - 1) as f64;

#[derive(Default)]
pub struct HeatGridPanel {
    /// The trait along the grid, or by which the cast is sorted. Until one is chosen, the one that weighs most.
    along: Option<String>,
    is_against_cast: bool,
}

/// The people along the grid.
struct HeatColumns<'a> {
    count: usize,
    personality: &'a dyn Fn(usize) -> Personality,
    name: &'a dyn Fn(usize) -> String,
    axis: [&'a str; 3],
    marker: Option<(f32, &'a str)>,
    /// The variable values shared by all columns.
    variable_values: &'a [(Var, f64)],
}

impl HeatGridPanel {
    pub fn show(&mut self, ui: &mut Ui, cx: Cx<'_>, document: &Document, editor: &mut MachineEditor) {
        let Some(machine) = cx.draft().machines.id(document.name()) else { return };
        ui.spacing_mut().item_spacing.y = 0.0;

        let (vocabulary, scene, subject) = (&cx.draft().vocabulary, &cx.view.scene, cx.subject);
        let chosen = self.along.as_ref().and_then(|name| vocabulary.traits.id(name));
        let along = chosen.unwrap_or_else(|| traits_by_weight(&cx.draft().machines[machine], vocabulary)[0]);
        let title = capitalised(vocabulary.traits.name(along));
        ui.horizontal(|ui| self.choose_axis(ui, cx, &title));
        let marker = format!("{}, {}", subject.name, subject.personality.get(along).round());
        if cx.draft().machines[machine].transitions.is_empty() {
            hint(ui, "Drag from the rim of a state to draw a transition, and its chances appear here.");
        } else if !self.is_against_cast {
            let columns = HeatColumns {
                count: TRAIT_COLUMNS,
                personality: &|column| subject.personality.clone().with([(along, column as f64 * TRAIT_STEP)]),
                name: &|column| format!("{title} {}", column as f64 * TRAIT_STEP),
                axis: ["0", "50", "100"],
                variable_values: &subject.variable_values(cx.view, cx.draft(), machine),
                marker: Some(((subject.personality.get(along) / TRAIT_STEP) as f32, &marker)),
            };
            show_cells(ui, cx, machine, editor, &columns);
        } else if scene.people.len() > 1 {
            let people = sorted_cast(cx, along);
            let ends = [
                format!("Lowest {}", vocabulary.traits.name(along)),
                format!("{} people", people.len()),
                "Highest".to_owned(),
            ];
            let columns = HeatColumns {
                count: people.len(),
                personality: &|column| people[column].1.clone(),
                name: &|column| scene.people.name(people[column].0).to_string(),
                axis: [&ends[0], &ends[1], &ends[2]],
                // The machine's assumptions, not the subject's live values, so that the columns differ only in
                // personality.
                variable_values: &cx.draft().assumptions_of(machine),
                marker: people
                    .iter()
                    .position(|&(person, _)| Some(person) == subject.person)
                    .map(|column| (column as f32, &*subject.name)),
            };
            if let Some(column) = show_cells(ui, cx, machine, editor, &columns).and_then(|cell| cell.column) {
                cx.ask(Request::Focus(scene.people.name(people[column].0).clone()));
            }
        } else {
            hint(ui, display::nobody_here(scene));
        }
    }

    fn choose_axis(&mut self, ui: &mut Ui, cx: Cx<'_>, current: &str) {
        let traits: Vec<_> = cx.draft().vocabulary.traits.names().collect();
        let titles: Vec<_> = traits.iter().map(|name| capitalised(name)).collect();

        caption(ui, "Chance against");
        let picker =
            NamePicker::new("Chance against", Some(if self.is_against_cast { CAST } else { current })).width(160.0);
        let mut picked = picker.show(ui, &[&titles[..], &[CAST.to_owned()]].concat()).and_then(Pick::into_name);
        self.is_against_cast = picked.as_ref().map_or(self.is_against_cast, |picked| picked == CAST);
        if self.is_against_cast {
            caption(ui, "sorted by");
            picked =
                NamePicker::new("Sorted by", Some(current)).width(160.0).show(ui, &titles).and_then(Pick::into_name);
        }
        if let Some(index) = titles.iter().position(|title| Some(title) == picked.as_ref()) {
            self.along = Some(traits[index].to_owned());
        }
    }
}

/// Everyone on the stage but the user, from the lowest in a trait to the highest.
fn sorted_cast(cx: Cx<'_>, along: TraitId) -> Vec<(PersonId, Personality)> {
    let (scene, vocabulary) = (&cx.view.scene, &cx.draft().vocabulary);
    let people = scene.people.ids().filter(|&person| person != scene.user);
    let mut cast: Vec<_> =
        people.map(|person| (person, cx.subject.personality_of(person, scene, vocabulary))).collect();
    cast.sort_by_cached_key(|(_, personality)| personality.get(along).abs().to_bits());
    cast
}

fn show_cells(
    ui: &mut Ui,
    cx: Cx<'_>,
    id: MachineId,
    editor: &mut MachineEditor,
    columns: &HeatColumns<'_>,
) -> Option<HeatCell> {
    let (program, machine) = (cx.draft(), &cx.draft().machines[id]);
    let name = |row: usize| machine.transitions.name(TransitionId::new(row)).to_string();

    let (current, states) = (current_state(cx, id), vec![std::cell::OnceCell::new(); machine.transitions.len()]);
    let state = |row: usize| *states[row].get_or_init(|| state_for(machine, TransitionId::new(row), current));
    let scope = AssumedScope { program, personality: &cx.subject.personality, values: columns.variable_values };
    // Where a chance depends on the state, its row says which it is for.
    let title = |row: usize| match state(row).filter(|&state| varies(machine, TransitionId::new(row), state, &scope)) {
        Some(state) => format!("{}, in {}", name(row), machine.states.name(state)),
        None => name(row),
    };

    let personalities = vec![std::cell::OnceCell::new(); columns.count];
    let chance = |row: usize, column: usize| {
        let personality = personalities[column].get_or_init(|| (columns.personality)(column));
        let scope = AssumedScope { program, personality, values: columns.variable_values };
        weigh_in(machine, state(row)?, TransitionId::new(row), &scope, &mut Weighing::default())
            .map(|(_, chance)| chance as f32)
    };
    let selected = editor.graph_editor.selected().pop_first().filter(|(kind, _)| *kind == MachinePartKind::Transition);
    let grid = HeatGrid {
        rows: machine.transitions.len(),
        columns: columns.count,
        row_name: &title,
        column_name: columns.name,
        chance: &chance,
        axis: columns.axis,
        marker: columns.marker,
        selected_row: selected.and_then(|(_, name)| machine.transitions.id(&name)).map(Id::index),
    };
    let cell = grid.show(ui)?;
    editor.reveal(&MachinePartKind::Transition.pointer(&name(cell.row)));
    ui.ctx().request_repaint();
    Some(cell)
}
