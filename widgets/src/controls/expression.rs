use std::ops::Range;

use egui::{Align2, Area, EventFilter, Frame, Id, Key, Order, Rect, Response, RichText, TextEdit, Ui, vec2};

use super::draft::{self, TextDraft};
use super::search::{self, SearchRow};
use super::text_field::multiline_edit;
use super::{MessageLevel, field_messages};
use crate::Theme;
use crate::input::keys;
use crate::theme::{font, space};

const MAX_SUGGESTIONS: usize = 8;

/// Checks an expression. Returns an error message, or an optional status such as "true now".
type ExpressionCheck<'a> = &'a dyn Fn(&str) -> Result<Option<String>, String>;

/// A field for an expression, which completes names and shows errors as they are typed.
///
/// Tab or Enter accepts a suggestion and Escape closes the list. With no list, Enter commits and Escape reverts.
#[must_use]
#[derive(Clone, Copy)]
pub struct ExpressionField<'a> {
    label: &'a str,
    value: &'a str,
    hint: &'a str,
    names: &'a [NameCompletion],
    check: ExpressionCheck<'a>,
    takes_focus: bool,
}

/// A name that an expression can use.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NameCompletion {
    pub name: String,
    pub description: String,
}

/// The list under the field, as it was last shown.
#[derive(Clone, Default)]
struct Suggestions {
    is_open: bool,
    highlighted: usize,
    /// Each name on offer, and where its row is.
    rows: Vec<(String, Rect)>,
}

impl<'a> ExpressionField<'a> {
    pub fn new(label: &'a str, value: &'a str, names: &'a [NameCompletion], check: ExpressionCheck<'a>) -> Self {
        Self { label, value, hint: "", names, check, takes_focus: false }
    }

    /// Shown while the field is empty. Empty text is never checked.
    pub fn hint(self, hint: &'a str) -> Self {
        Self { hint, ..self }
    }

    /// Takes the keyboard. Pass true in one frame only.
    pub fn take_focus(self, takes_focus: bool) -> Self {
        Self { takes_focus, ..self }
    }

    /// Returns the new text when a change is committed, even if it has errors, so that typing is never lost.
    pub fn show(self, ui: &mut Ui) -> Option<String> {
        let id = ui.make_persistent_id(("expression", self.label));
        let mut draft = TextDraft::load(ui.ctx(), id, self.value);
        let mut suggestions = Suggestions::default();
        if draft.is_open() {
            suggestions = ui.data(|data| data.get_temp(id)).unwrap_or_default();
        }
        let accepted = suggestions.accepted(ui);
        if let Some(name) = &accepted {
            complete(ui, id, &mut draft.text, name);
        }

        let response = ui.vertical(|ui| self.show_field(ui, id, &mut draft.text, suggestions.is_open)).inner;
        if self.takes_focus {
            response.request_focus();
            response.scroll_to_me(None);
        }
        if accepted.is_some() {
            // Restoring the focus interrupts text input, so do it only if a press on the list took it away.
            if !response.has_focus() {
                response.request_focus();
            }
            suggestions = Suggestions::default();
        } else if response.changed() {
            suggestions = Suggestions { is_open: true, ..Suggestions::default() };
        }
        let found = if suggestions.is_open && response.has_focus() { self.find(ui, id, &draft.text) } else { vec![] };
        suggestions.show(ui, &response, &found);
        ui.data_mut(|data| data.insert_temp(id, suggestions));
        draft.finish(ui.ctx())?.committed()
    }

    fn show_field(&self, ui: &mut Ui, id: Id, text: &mut String, is_suggesting: bool) -> Response {
        let theme = Theme::of(ui.ctx());
        // A name that is still being completed is not yet wrong.
        let is_unfinished = is_suggesting && !self.find(ui, id, text).is_empty();
        let verdict = if text.trim().is_empty() { Ok(None) } else { (self.check)(text) };
        let verdict = if is_unfinished { verdict.or(Ok(None)) } else { verdict };
        let width = ui.available_width();
        let text_width = crate::text::width(ui.painter(), text, font::body());
        let filter =
            EventFilter { tab: is_suggesting, escape: is_suggesting, horizontal_arrows: true, vertical_arrows: true };
        let is_long = text_width + space::XL > width;
        let edit =
            if is_long { multiline_edit(text, id, width).desired_rows(1) } else { draft::line_edit(text, id, width) };
        let mut edit = edit.hint_text(self.hint).event_filter(filter);
        let mut footnote = None;
        match &verdict {
            Ok(Some(status)) => {
                let color = if status.starts_with("false") { theme.muted } else { theme.ok };
                let font = font::semibold(font::SMALL);
                let fits = text_width + crate::text::width(ui.painter(), status, font.clone()) + space::XL < width;
                if fits {
                    edit = edit.suffix(RichText::new(status).font(font).color(color));
                } else {
                    footnote = Some((MessageLevel::Info, status.clone()));
                }
            }
            Ok(None) => {}
            Err(message) => {
                let visuals = ui.visuals_mut();
                visuals.widgets.inactive.bg_stroke.color = theme.error;
                visuals.widgets.hovered.bg_stroke.color = theme.error;
                footnote = Some((MessageLevel::Error, message.clone()));
            }
        }
        let response = ui.add(edit);
        draft::name(&response, self.label);
        if is_long && response.has_focus() && keys::take(ui.ctx(), Key::Enter) {
            response.surrender_focus();
        }
        if let Ok(Some(status)) = &verdict {
            crate::input::accessibility::describe(&response, status);
        }
        if !field_messages(ui, id, footnote.as_slice())
            && let Err(message) = &verdict
            && (response.has_focus() || response.hovered())
        {
            show_above(ui, &response, message);
        }
        if response.changed() {
            // The check above ran on the text from before this key.
            ui.ctx().request_repaint();
        }
        response
    }

    fn find(&self, ui: &Ui, id: Id, text: &str) -> Vec<&'a NameCompletion> {
        let typed = text[name_around(text, cursor(ui, id, text))].trim_matches('`');
        let is_complete = self.names.iter().any(|completion| completion.name == typed);
        if typed.is_empty() || is_complete || typed.starts_with(|letter: char| letter.is_ascii_digit()) {
            return Vec::new();
        }
        // Only starts of words count: a looser match would turn Enter after "or" or "true" into a completion.
        let lowercase = typed.to_lowercase();
        let starts_a_word = |completion: &&NameCompletion| {
            let name = completion.name.to_lowercase();
            name.match_indices(&lowercase).any(|(at, _)| !name[..at].ends_with(char::is_alphanumeric))
        };
        let ranked = search::rank(typed, self.names.iter().map(|completion| &completion.name));
        ranked.into_iter().map(|index| &self.names[index]).filter(starts_a_word).take(MAX_SUGGESTIONS).collect()
    }
}

impl Suggestions {
    /// Handles the keys and presses meant for the list, before the field can see them.
    fn accepted(&mut self, ui: &Ui) -> Option<String> {
        if self.rows.is_empty() {
            return None;
        }
        if keys::take(ui.ctx(), Key::Escape) {
            *self = Self::default();
            return None;
        }
        let steps = keys::take_steps(ui, Key::ArrowUp, Key::ArrowDown);
        self.highlighted = (self.highlighted as isize + steps).rem_euclid(self.rows.len() as isize) as usize;
        let press = ui.input(|input| input.pointer.interact_pos().filter(|_| input.pointer.primary_pressed()));
        let pressed = self.rows.iter().find(|(_, rect)| press.is_some_and(|pos| rect.contains(pos)));
        let keyed = keys::take(ui.ctx(), Key::Tab) || keys::take(ui.ctx(), Key::Enter);
        pressed.or(self.rows.get(self.highlighted).filter(|_| keyed)).map(|(name, _)| name.clone())
    }

    fn show(&mut self, ui: &Ui, field: &Response, found: &[&NameCompletion]) {
        self.rows.clear();
        self.is_open = !found.is_empty();
        if !self.is_open {
            return;
        }
        let area = Area::new(field.id.with("suggestions")).order(Order::Foreground).fade_in(false);
        area.fixed_pos(field.rect.left_bottom() + vec2(0.0, space::XS)).show(ui.ctx(), |ui| {
            Frame::popup(ui.style()).inner_margin(4).show(ui, |ui| {
                ui.set_width(field.rect.width().clamp(280.0, 460.0));
                ui.spacing_mut().item_spacing.y = 0.0;
                for (index, completion) in found.iter().enumerate() {
                    let row = SearchRow { detail: &completion.description, ..SearchRow::new(&completion.name, None) };
                    self.rows.push((completion.name.clone(), row.show(ui, index == self.highlighted).rect));
                }
            });
        });
    }
}

/// Floats a message over the form, where it hides neither the field nor the next one.
fn show_above(ui: &Ui, field: &Response, message: &str) {
    let area = Area::new(field.id.with("message")).order(Order::Tooltip).interactable(false).fade_in(false);
    area.pivot(Align2::RIGHT_BOTTOM).fixed_pos(field.rect.right_top() - vec2(0.0, space::XS)).show(ui.ctx(), |ui| {
        Frame::popup(ui.style()).show(ui, |ui| {
            // It is only painted, since the field's badge already has it as its accessible label.
            let (color, width) = (Theme::of(ui.ctx()).error, field.rect.width().max(240.0));
            let galley = ui.painter().layout(message.to_owned(), font::regular(12.0), color, width);
            let (_, rect) = ui.allocate_space(galley.size());
            ui.painter().galley(rect.min, galley, color);
        });
    });
}

/// Replaces the name under the cursor, and puts the cursor after the new one.
fn complete(ui: &Ui, id: Id, text: &mut String, name: &str) {
    let is_plain = name.chars().all(is_name_letter) && !name.starts_with(|letter: char| letter.is_ascii_digit());
    let written = if is_plain { name.to_owned() } else { format!("`{name}`") };
    let range = name_around(text, cursor(ui, id, text));
    let end = text[..range.start].chars().count() + written.chars().count();
    text.replace_range(range, &written);
    draft::select(ui.ctx(), id, end, end);
}

/// The cursor, as a byte offset.
fn cursor(ui: &Ui, id: Id, text: &str) -> usize {
    let range = TextEdit::load_state(ui.ctx(), id).and_then(|state| state.cursor.char_range());
    range.and_then(|range| text.char_indices().nth(range.primary.index.0)).map_or(text.len(), |(offset, _)| offset)
}

/// The bytes of the name that the cursor touches, with its backticks if it has any.
fn name_around(text: &str, cursor: usize) -> Range<usize> {
    let (before, after) = text.split_at(cursor);
    let is_odd = |part: &str| part.matches('`').count() % 2 == 1;
    if let Some(opening) = before.rfind('`').filter(|_| is_odd(before)) {
        let closing = after.find('`').filter(|_| is_odd(after));
        return opening..closing.map_or(cursor, |offset| cursor + offset + 1);
    }
    before.trim_end_matches(is_name_letter).len()..text.len() - after.trim_start_matches(is_name_letter).len()
}

fn is_name_letter(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '.')
}
