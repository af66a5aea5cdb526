//! What the workspace's pages are laid out with.

use egui::{
    Align, Context, Frame, Id, Key, Label, Layout, Margin, Modal, Rect, Response, RichText, TextEdit, Ui, UiBuilder,
    vec2,
};
use mien_therapy::{Chart, DISCLAIMER, Journal, RatingScale, VisitEvent, VisitRecord, number};
use mien_widgets::charts::Ratings;
use mien_widgets::controls::{Button, MessageLevel, NamePicker, Pick, TextField, banner, hint};
use mien_widgets::theme::{font, space};
use mien_widgets::{Theme, text};

use crate::window::shared::ui_helpers::{from_left, from_right, title};

pub const MODAL_MARGIN: f32 = space::L + space::XS;

/// The places of a visit's page, and of a look back at one.
pub struct PageLayout {
    pub left: Rect,
    pub stage: Rect,
    pub chart: Rect,
    pub right: Rect,
}

impl PageLayout {
    pub fn of(ui: &Ui) -> Self {
        let whole = ui.available_rect_before_wrap();
        let (left, rest) = beside(whole, side_width(whole));
        let (middle, right) =
            beside(rest, rest.width() - (whole.width() * 0.235).clamp(270.0, 350.0).round() - space::M);
        let (stage, chart) =
            middle.split_top_bottom_at_y(middle.bottom() - (whole.height() * 0.33).clamp(190.0, 300.0).round());
        Self { left, stage: stage.with_max_y(stage.bottom() - space::M), chart, right }
    }
}

pub fn side_width(whole: Rect) -> f32 {
    (whole.width() * 0.21).clamp(230.0, 310.0).round()
}

/// The first `width` of a place, and the rest after a gap.
pub fn beside(whole: Rect, width: f32) -> (Rect, Rect) {
    (whole.with_max_x(whole.left() + width), whole.with_min_x(whole.left() + width + space::M))
}

/// Lays things out within a place, from the top.
pub fn within<R>(ui: &mut Ui, name: &str, rect: Rect, add: impl FnOnce(&mut Ui) -> R) -> R {
    let id = Id::new(("therapy", name));
    let mut ui = ui.new_child(UiBuilder::new().id(id).max_rect(rect).layout(Layout::top_down(Align::Min)));
    ui.shrink_clip_rect(rect.expand(space::XS));
    ui.spacing_mut().item_spacing = vec2(space::S, space::S);
    add(&mut ui)
}

/// The same, on a rounded panel.
pub fn sheet<R>(ui: &mut Ui, name: &str, rect: Rect, add: impl FnOnce(&mut Ui) -> R) -> R {
    ui.painter().rect_filled(rect, space::RADIUS_LARGE, Theme::of(ui.ctx()).panel);
    within(ui, name, rect.shrink2(vec2(space::L, 14.0)), add)
}

/// Fills the height that is left, and scrolls. Its bar keeps to the sheet's margin.
pub fn scroll<R>(ui: &mut Ui, add: impl FnOnce(&mut Ui) -> R) -> R {
    let (width, room) = (ui.available_width(), ui.available_rect_before_wrap());
    let mut ui = ui.new_child(UiBuilder::new().id_salt("scroll").max_rect(room.with_max_x(room.right() + space::M)));
    ui.set_clip_rect(ui.max_rect().expand2(vec2(space::XS, 0.0)));
    let area = egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0);
    area.show(&mut ui, |ui| {
        ui.set_max_width(width);
        add(ui)
    })
    .inner
}

pub fn subtitle(ui: &mut Ui, words: &str) {
    ui.add(Label::new(RichText::new(words).font(font::strong()).color(Theme::of(ui.ctx()).text)).wrap());
}

pub fn wide(ui: &mut Ui, button: Button<'_>) -> bool {
    ui.add(button.width(ui.available_width())).clicked()
}

/// Two buttons that share a row. Gives which was clicked.
pub fn pair(ui: &mut Ui, buttons: [Button<'_>; 2]) -> Option<usize> {
    let width = ((ui.available_width() - ui.spacing().item_spacing.x) / 2.0).floor();
    ui.horizontal(|ui| buttons.map(|button| ui.add(button.width(width)).clicked()))
        .inner
        .iter()
        .position(|&clicked| clicked)
}

/// Side by side, with `share` of the width on the left. Both may edit `state`. Gives what the right one does.
pub fn two_columns<T, R>(
    ui: &mut Ui,
    share: f32,
    state: &mut T,
    left: impl FnOnce(&mut Ui, &mut T),
    right: impl FnOnce(&mut Ui, &mut T) -> R,
) -> R {
    let whole = ui.available_rect_before_wrap();
    let divide = (whole.left() + whole.width() * share).round();
    let places = [("left", whole.with_max_x(divide - space::M)), ("right", whole.with_min_x(divide + space::M))];
    let [mut left_ui, mut right_ui] =
        places.map(|(name, rect)| ui.new_child(UiBuilder::new().id_salt(name).max_rect(rect)));
    left(&mut left_ui, state);
    let result = right(&mut right_ui, state);
    ui.advance_cursor_after_rect(left_ui.min_rect().union(right_ui.min_rect()));
    result
}

/// A dialog whose first button changes nothing. Gives whether the second was chosen, once either is.
fn confirm(
    ctx: &Context,
    heading: &str,
    [cancel, act]: [&str; 2],
    contents: impl FnOnce(&mut Ui) -> Option<&'static str>,
) -> Option<bool> {
    let frame = Frame::popup(&ctx.global_style()).inner_margin(MODAL_MARGIN);
    let asked = Modal::new(Id::new("confirm about records")).frame(frame).show(ctx, |ui| {
        ui.set_width(420.0);
        ui.spacing_mut().item_spacing.y = space::M;
        title(ui, heading);
        let buttons = [Button::primary(cancel), Button::secondary(act).disabled(contents(ui))];
        from_right(ui, |ui| buttons.map(|button| ui.add(button.min_width(80.0)).clicked()))
    });
    let [is_cancelled, is_confirmed] = asked.inner;
    (is_cancelled || is_confirmed || asked.should_close()).then_some(is_confirmed)
}

/// Gives the answer, once there is one.
pub fn confirm_erasing(ctx: &Context, what: &str, consequence: &str) -> Option<bool> {
    confirm(ctx, &format!("Erase {what}?"), ["Keep", "Erase for good"], |ui| {
        ui.label(format!("{consequence} It cannot be undone. Exports and backups that you have made are not touched."));
        None
    })
}

/// Asks to whom something is to go. Gives the place of that name, or none for a cancel, once there is an answer.
pub fn confirm_recipient(
    ctx: &Context,
    [heading, about, verb]: [&str; 3],
    names: &[String],
    picked: &mut Option<usize>,
) -> Option<Option<usize>> {
    let is_confirmed = confirm(ctx, heading, ["Cancel", verb], |ui| {
        ui.label(about);
        let picker = NamePicker::new("To whom", picked.and_then(|index| names.get(index)).map(String::as_str));
        if let Some(Pick::Name(name)) = picker.placeholder("Choose").show(ui, names) {
            *picked = names.iter().position(|other| *other == name);
        }
        picked.is_none().then_some("Choose to whom first.")
    })?;
    Some(picked.filter(|_| is_confirmed))
}

/// Numbers the repeats, so that a picker can tell them apart.
pub fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let names: Vec<_> = names.collect();
    let numbered = names.iter().enumerate().map(|(index, name)| {
        match names[..index].iter().filter(|other| *other == name).count() {
            0 => (*name).to_owned(),
            earlier => format!("{name} ({})", earlier + 1),
        }
    });
    numbered.collect()
}

/// Shows the field, and stores what is committed in it.
pub fn edit(ui: &mut Ui, field: TextField<'_>, text: &mut String) {
    field.show(ui).into_iter().for_each(|typed| typed.trim().clone_into(text));
}

/// The empty field that adds to a list. Enter leaves the keyboard in it, for the next item.
pub fn new_item(ui: &mut Ui, label: &str, prompt: &str) -> Option<String> {
    let id = ui.make_persistent_id(("was entered", label));
    let was_entered = ui.data_mut(|data| data.remove_temp::<()>(id)).is_some();
    let is_entered = ui.input(|input| input.key_pressed(Key::Enter));
    let typed = TextField::new(label, "").hint(prompt).focus(was_entered).show(ui)?;
    if is_entered {
        ui.data_mut(|data| data.insert_temp(id, ()));
    }
    Some(typed.trim().to_owned()).filter(|typed| !typed.is_empty())
}

/// An empty field is no rating.
pub fn optional_rating(scale: RatingScale, typed: &str) -> Result<Option<f64>, String> {
    (!typed.trim().is_empty()).then(|| scale.parse(typed)).transpose()
}

/// Scrolls, over a foot that says what Mien is and is not.
pub fn over_disclaimer<R>(ui: &mut Ui, add: impl FnOnce(&mut Ui) -> R) -> R {
    let room = ui.available_rect_before_wrap();
    let height = text::wrapped(ui.painter(), DISCLAIMER, font::regular(12.0), room.width(), 6).size().y;
    let (upper, foot) = room.split_top_bottom_at_y(room.bottom() - height);
    within(ui, "disclaimer", foot, |ui| hint(ui, DISCLAIMER));
    ui.scope_builder(UiBuilder::new().max_rect(upper.with_max_y(upper.bottom() - space::S)), |ui| scroll(ui, add)).inner
}

/// A line that is typed and then sent. Also says whether Enter was pressed, which leaves the keyboard in it.
pub fn line(ui: &mut Ui, label: &str, prompt: &str, text: &mut String, width: f32) -> (Response, bool) {
    sent_line(ui, label, TextEdit::singleline(text).hint_text(prompt), width)
}

/// The same, for a passphrase.
pub fn secret(ui: &mut Ui, label: &str, text: &mut String, is_hidden: bool) -> (Response, bool) {
    let sent = sent_line(ui, label, TextEdit::singleline(text).hint_text(label).password(is_hidden), f32::INFINITY);
    // Else Undo in the emptied field would bring the passphrase back, for whoever comes next.
    if let Some(mut state) = TextEdit::load_state(ui.ctx(), sent.0.id) {
        state.clear_undoer();
        state.store(ui.ctx(), sent.0.id);
    }
    sent
}

fn sent_line(ui: &mut Ui, label: &str, edit: TextEdit<'_>, width: f32) -> (Response, bool) {
    let edit = edit.id(ui.make_persistent_id(label)).margin(Margin::symmetric(8, 4));
    let response = ui.add(edit.desired_width(width).min_size(vec2(0.0, space::CONTROL)).vertical_align(Align::Center));
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_label(label));
    let is_entered = response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    if is_entered {
        response.request_focus();
    }
    (response, is_entered)
}

pub fn ratings(chart: &Chart) -> Ratings<'_> {
    let Chart { top, end_s, lines, expected, marks } = chart;
    Ratings { top: *top, end_s: *end_s, lines, expected: *expected, marks, cursor_s: None }
}

/// What the client expects, in words and as a rating. Gives a change, or why a rating is refused.
pub fn expectation(ui: &mut Ui, record: &VisitRecord) -> Option<Result<VisitEvent, String>> {
    let (scale, expected) = (record.heading.scale, record.expected().map(number).unwrap_or_default());
    subtitle(ui, "Beforehand");
    let words =
        TextField::new("What the client expects", record.expectation()).hint("What does the client expect to happen?");
    let words = words.multiline(2).show(ui).map(|text| Ok(VisitEvent::Expectation { text }));
    let rating = from_right(ui, |ui| {
        let typed =
            TextField::new("Expected distress", &expected).hint(&format!("0–{}", scale.top())).width(56.0).show(ui);
        from_left(ui, |ui| hint(ui, "Distress that they expect"));
        typed
    });
    words.or(rating.map(|typed| optional_rating(scale, &typed).map(|value| VisitEvent::ExpectedRating { value })))
}

/// Says whether to try again.
pub fn save_failure(ui: &mut Ui, journal: &Journal) -> bool {
    let words = journal.failure().map(|why| format!("The latest entries are not saved yet. {why}"));
    words.is_some_and(|words| banner(ui, MessageLevel::Error, &words, &["Try again"]).is_some())
}

/// Drops every text field's undo history, which would bring one client's notes back on another's page.
pub fn forget_typing(ctx: &Context) {
    ctx.data_mut(|data| data.remove_by_type::<egui::text_edit::TextEditState>());
}
