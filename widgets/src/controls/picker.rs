use egui::{Align2, Response, Sense, Stroke, StrokeKind, Ui, WidgetType, vec2};

use super::Button;
use super::search::{self, SearchBox, SearchOutcome, SearchRow};
use crate::input::accessibility;
use crate::theme::{font, space};
use crate::{Icon, Theme, text};

/// A drop-down of names, searched by typing. Its search field is labelled "Search LABEL".
#[must_use]
#[derive(Clone, Copy, Debug)]
pub struct NamePicker<'a> {
    label: &'a str,
    current: Option<&'a str>,
    none_label: Option<&'a str>,
    placeholder: &'a str,
    allows_new: bool,
    is_link: bool,
    width: f32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pick {
    /// One of the names offered.
    Name(String),
    /// A name that was typed, and is not among those offered.
    New(String),
    None,
}

impl Pick {
    /// The name, whether old or new.
    pub fn into_name(self) -> Option<String> {
        match self {
            Self::Name(name) | Self::New(name) => Some(name),
            Self::None => None,
        }
    }
}

impl<'a> NamePicker<'a> {
    pub fn new(label: &'a str, current: Option<&'a str>) -> Self {
        let (placeholder, width) = ("Choose…", f32::INFINITY);
        Self { label, current, none_label: None, placeholder, allows_new: false, is_link: false, width }
    }

    /// A picker that looks like a link with a plus, for adding to a list.
    pub fn adder(label: &'a str) -> Self {
        Self { is_link: true, ..Self::new(label, None) }
    }

    /// Adds an entry for choosing no name, with a label such as "Nothing".
    pub fn allow_none(self, label: &'a str) -> Self {
        Self { none_label: Some(label), placeholder: label, ..self }
    }

    pub fn allow_new(self) -> Self {
        Self { allows_new: true, ..self }
    }

    /// Shown while there is no current name.
    pub fn placeholder(self, placeholder: &'a str) -> Self {
        Self { placeholder, ..self }
    }

    /// Without this, the picker fills the row.
    pub fn width(self, width: f32) -> Self {
        Self { width, ..self }
    }

    /// Returns a choice other than the current one.
    pub fn show(self, ui: &mut Ui, names: &[impl AsRef<str>]) -> Option<Pick> {
        let button =
            if self.is_link { ui.add(Button::link(self.label).with_icon(Icon::Plus)) } else { self.button(ui) };
        let id = button.id.with("picker");
        let pass = ui.ctx().cumulative_pass_nr();
        // Drop a search that was still open when its form was hidden, so that it does not reappear with the form.
        let stored = ui.data_mut(|data| data.remove_temp::<(SearchBox, u64)>(id)).filter(|(_, last)| last + 1 >= pass);
        let mut search = match stored {
            Some((search, _)) if !button.clicked() => search,
            None if button.clicked() => {
                let current = names.iter().position(|name| Some(name.as_ref()) == self.current);
                let hint = if self.allows_new { "Search, or type a new name" } else { "Search" };
                SearchBox::starting_at(current.map_or(0, |index| index + usize::from(self.none_label.is_some())), hint)
            }
            _ => return None,
        };

        let longest = names.iter().map(AsRef::as_ref).max_by_key(|name: &&str| name.len()).unwrap_or_default();
        let width = button.rect.width().max(text::width(ui.painter(), longest, font::body()) + 2.0 * space::XL);
        let place = (button.rect.left_bottom() + vec2(0.0, space::XS), width.clamp(220.0, 420.0));
        let outcome = search.popup(ui, id, place, &format!("Search {}", self.label), |query| self.find(query, names));
        let pick = match outcome {
            SearchOutcome::Chosen(pick) => Some(pick),
            // A press on the button is ignored here: the click that follows closes the search.
            SearchOutcome::Dismissed if !button.is_pointer_button_down_on() => None,
            _ => {
                ui.data_mut(|data| data.insert_temp(id, (search, pass)));
                return None;
            }
        };
        if !ui.input(|input| input.pointer.any_pressed()) {
            button.request_focus();
        }
        ui.ctx().request_repaint();
        pick.filter(|pick| pick.clone().into_name().as_deref() != self.current)
    }

    fn find<'n>(&'n self, query: &str, names: &'n [impl AsRef<str>]) -> Vec<(Pick, SearchRow<'n>)> {
        let mut rows = Vec::new();
        if let Some(label) = self.none_label.filter(|label| !search::rank(query, [label]).is_empty()) {
            rows.push((Pick::None, SearchRow::new(label, None)));
        }
        rows.extend(search::rank(query, names).into_iter().map(|index| {
            let name = names[index].as_ref();
            (Pick::Name(name.to_owned()), SearchRow::new(name, None))
        }));
        if !query.is_empty() && rows.first().is_some_and(|(pick, _)| *pick == Pick::None) {
            rows.rotate_left(1);
        }
        if self.allows_new && !query.is_empty() && names.iter().all(|name| name.as_ref() != query) {
            rows.push((Pick::New(query.to_owned()), SearchRow::new(format!("New “{query}”"), Some(Icon::Plus))));
        }
        rows
    }

    fn button(&self, ui: &mut Ui) -> Response {
        let theme = Theme::of(ui.ctx());
        let (_, rect) = ui.allocate_space(vec2(self.width.min(ui.available_width()).max(48.0), space::CONTROL));
        let response = ui.interact(rect, ui.make_persistent_id(("picker", self.label)), Sense::click());
        let painter = ui.painter();
        let outline = if response.hovered() { theme.border_strong } else { theme.border };
        painter.rect(rect, space::RADIUS, theme.field, Stroke::new(1.0, outline), StrokeKind::Inside);
        Icon::ChevronDown.paint(painter, rect.right_center() - vec2(13.0, 0.0), 14.0, theme.muted);
        let (shown, color) = self.current.map_or((self.placeholder, theme.muted), |name| (name, theme.text));
        let room = rect.with_min_x(rect.left() + space::S).with_max_x(rect.right() - 22.0);
        text::paint(painter, room, Align2::LEFT_CENTER, shown, font::body(), color);
        super::focus_ring(painter, &response, rect, space::RADIUS);
        accessibility::label(&response, WidgetType::ComboBox, self.label);
        ui.ctx().accesskit_node_builder(response.id, |node| node.set_value(shown));
        response
    }
}
