//! The table of everyone's facts and feelings.

use std::sync::{Arc, Weak};

use egui::{Color32, ScrollArea, Ui};
use mien_base::ids::Name;
use mien_debug::runner::Command;
use mien_debug::values::{NamedValue, Quantity, QuantityKind, RowOrder, ValueTable};
use mien_program::defs::{Dimension, FEELING_RANGE, Scenario};
use mien_program::files::format::{FactScope, Holds};
use mien_sim::mind::Reading;
use mien_widgets::charts::data_table::{Cell, Column, DataTable, TableAction};
use mien_widgets::controls::{Button, NamePicker, Pick, caption, empty_state, hint, segmented};
use mien_widgets::{Icon, Theme};

use super::{filter_field, last_write, toolbar};
use crate::window::context::{Cx, Request};
use crate::window::panels::mind::party_name;
use crate::window::shared::display;

const GROUPS: [&str; 4] = ["All", "Facts", "Moods", "Attitudes"];
/// The world's facts scroll when they need more than two rows.
const WORLD_HEIGHT: f32 = 68.0;

#[derive(Default)]
pub struct ValuesPage {
    filter: String,
    order: RowOrder,
    /// An index into [`GROUPS`].
    group: usize,
    /// `None` is the user.
    toward: Option<Name>,
    sorted: SortedRows,
}

/// Sorting a crowd takes too long to do in every frame.
#[derive(Default)]
struct SortedRows {
    table: Weak<ValueTable>,
    filter: String,
    order: RowOrder,
    rows: Vec<usize>,
}

impl ValuesPage {
    pub fn toward(&self) -> Name {
        self.toward.clone().unwrap_or_else(|| Scenario::USER.into())
    }

    pub fn show(&mut self, ui: &mut Ui, cx: Cx<'_>) {
        if cx.view.read_only.is_some() {
            empty_state(ui, Icon::Lock, "A read-only recording holds no facts or feelings.", None);
            return;
        }
        let Some(table) = &cx.view.overview.values else { return };
        toolbar(ui, |ui| self.show_controls(ui, cx, table));
        if !table.world.is_empty() {
            let area = ScrollArea::vertical().id_salt("world").max_height(WORLD_HEIGHT).min_scrolled_height(0.0);
            area.auto_shrink([false, true]).show(ui, |ui| toolbar(ui, |ui| show_world(ui, cx, table)));
        }
        last_write::show(ui, cx);
        let sorted = &mut self.sorted;
        if !(sorted.table.ptr_eq(&Arc::downgrade(table)) && sorted.filter == self.filter && sorted.order == self.order)
        {
            let (filter, order) = (self.filter.clone(), self.order.clone());
            *sorted = SortedRows { table: Arc::downgrade(table), rows: table.rows(&filter, &order), filter, order };
        }
        if table.people.is_empty() {
            empty_state(ui, Icon::Character, display::nobody_here(&table.scene), None);
        } else if sorted.rows.is_empty() {
            empty_state(ui, Icon::Search, "Nobody has this in their name, or in their character's.", None);
        } else {
            self.show_table(ui, cx, table);
        }
    }

    fn show_controls(&mut self, ui: &mut Ui, cx: Cx<'_>, table: &ValueTable) {
        filter_field(ui, "Filter the people", &mut self.filter);
        self.group = segmented(ui, &GROUPS, self.group).unwrap_or(self.group);
        caption(ui, "Toward");
        let scene = &table.scene;
        let people = table.people.iter().map(|&person| &**scene.people.name(person));
        let names: Vec<_> = scene.program.vocabulary.groups.names().chain(people).collect();
        let current = Some(party_name(cx, table.toward)).filter(|_| table.toward != scene.user.into());
        let picker = NamePicker::new("Whom attitudes are toward", current).allow_none("You").placeholder("You");
        if let Some(pick) = picker.width(130.0).show(ui, &names) {
            self.toward = Pick::into_name(pick).map(Name::from);
            ui.ctx().request_repaint();
        }
    }

    fn show_table(&mut self, ui: &mut Ui, cx: Cx<'_>, table: &ValueTable) {
        let (theme, rows) = (Theme::of(ui.ctx()), &self.sorted.rows);
        let is_shown = |&column: &usize| self.group == 0 || self.group == group_of(&table.columns[column]);
        let shown: Vec<_> = (0..table.columns.len()).filter(is_shown).collect();
        let details: Vec<_> = shown.iter().map(|&column| detail(cx, table, &table.columns[column])).collect();
        let count = match (rows.len(), table.people.len()) {
            (found, all) if found < all => format!("{found} of {all}"),
            (_, all) => display::counted(all, "person", "people"),
        };
        let mut columns = vec![Column { title: "Name", detail: &count, min_width: 124.0 }];
        columns.extend(shown.iter().zip(&details).map(|(&column, detail)| {
            let quantity = &table.columns[column];
            let fact = table.scene.program.vocabulary.facts.get(&quantity.name).filter(|_| !quantity.is_feeling());
            let holds_name = fact.is_some_and(|fact| fact.holds != Holds::Number);
            Column { title: &quantity.name, detail, min_width: if holds_name { 124.0 } else { 60.0 } }
        }));
        let cell = |row: usize, column: usize| match column.checked_sub(1).map(|index| shown[index]) {
            None => Cell { text: table.name(rows[row]).to_string(), highlight: None },
            Some(column) => Cell {
                text: table.text(rows[row], column),
                highlight: highlight(theme, &table.columns[column], table.reading(rows[row], column)),
            },
        };
        let place_of =
            |quantity: &Quantity| Some(shown.iter().position(|&column| table.columns[column] == *quantity)? + 1);
        let row_of = |name: &str| {
            let person = table.scene.people.id(name)?;
            rows.iter().position(|&row| table.people[row] == person)
        };
        let asked = cx.view.overview.write.as_ref().map(|report| &report.value);
        let action = DataTable {
            label: "Facts and feelings",
            columns: &columns,
            rows: rows.len(),
            cell: &cell,
            sorted_by: self
                .order
                .by
                .as_ref()
                .map_or(Some(0), place_of)
                .map(|column| (column, self.order.is_descending)),
            selected_row: row_of(&cx.subject.name),
            marked: asked.and_then(|value| row_of(value.owner.as_ref()?).zip(place_of(&value.quantity))),
        }
        .show(ui);
        match action {
            Some(TableAction::Sort(column)) => {
                let by = column.checked_sub(1).map(|index| table.columns[shown[index]].clone());
                // Numbers start with the highest, and names with A.
                let is_descending = if by == self.order.by { !self.order.is_descending } else { by.is_some() };
                self.order = RowOrder { by, is_descending };
                ui.ctx().request_repaint();
            }
            Some(TableAction::Pick { row, column: 0 }) => cx.ask(Request::Focus(table.name(rows[row]).clone())),
            Some(TableAction::Pick { row, column }) => {
                cx.run(Command::GoToWrite(table.value(rows[row], shown[column - 1]), cx.view.tick))
            }
            None => {}
        }
    }
}

fn show_world(ui: &mut Ui, cx: Cx<'_>, table: &ValueTable) {
    hint(ui, "The world");
    for (quantity, reading) in &table.world {
        let label = format!("{}: {}", quantity.name, quantity.spell(*reading, &table.scene));
        let is_asked = cx.view.overview.write.as_ref().is_some_and(|report| report.value.quantity == *quantity);
        if ui.add(Button::secondary(&label).selected(is_asked).tooltip("Go to where this was last written")).clicked() {
            let value = NamedValue { quantity: quantity.clone(), owner: None, toward: None };
            cx.run(Command::GoToWrite(value, cx.view.tick));
        }
    }
}

fn group_of(quantity: &Quantity) -> usize {
    match quantity.kind {
        QuantityKind::Fact(_) => 1,
        QuantityKind::Mood => 2,
        QuantityKind::Attitude => 3,
    }
}

/// Says what a column is. For a mood, it names what a number below 0 means.
fn detail(cx: Cx<'_>, table: &ValueTable, quantity: &Quantity) -> String {
    let words = &table.scene.program.vocabulary;
    match quantity.kind {
        QuantityKind::Fact(FactScope::Pair) => format!("about {}", party_name(cx, table.toward)),
        QuantityKind::Attitude => format!("toward {}", party_name(cx, table.toward)),
        QuantityKind::Fact(FactScope::Goal) => "goal fact".to_owned(),
        QuantityKind::Fact(_) => "fact".to_owned(),
        QuantityKind::Mood => {
            let dimension = words.moods.id(&quantity.name).map(Dimension::Mood);
            let opposite = words.poles().find(|pole| pole.is_opposite && Some(pole.dimension) == dimension);
            opposite.map_or("mood".to_owned(), |pole| format!("− {}", pole.name))
        }
    }
}

fn highlight(theme: &Theme, quantity: &Quantity, reading: Reading) -> Option<Color32> {
    let moved = ((reading.value - reading.rest) / FEELING_RANGE[1]).clamp(-1.0, 1.0) as f32;
    quantity.is_stirred(reading).then(|| match quantity.is_feeling() {
        true => theme.tint(if moved < 0.0 { theme.negative } else { theme.positive }, 0.1 + 0.35 * moved.abs().sqrt()),
        false => theme.tint(theme.accent, 0.22),
    })
}
