//! Layers against parameters and traits, with the top of the stack on top.

use std::collections::BTreeSet;

use egui::{Align, Align2, Layout, Rect, ScrollArea, Sense, Ui, UiBuilder, WidgetInfo, WidgetType, vec2};
use mien_program::defs::controller::Parameter;
use mien_program::defs::profile::{Setting, StackChange};
use mien_program::files::format::Kind;
use mien_sim::protocol::Stimulus;
use mien_widgets::controls::{Button, hint};
use mien_widgets::theme::{font, space};
use mien_widgets::{Icon, Theme, text};

use super::cell::StackCell;
use crate::window::context::Cx;
use crate::window::context::stack_layers::{StackLayers, StackRow};
use crate::window::shared::display;

const ROW_HEIGHT: f32 = space::CONTROL;
const HEADER_HEIGHT: f32 = 32.0;
const COLUMN_WIDTH: f32 = 92.0;
const NAMES_WIDTH: f32 = 216.0;

/// `added` is a column that the user has just added. It stays although no layer sets it.
pub fn show(ui: &mut Ui, cx: Cx<'_>, layers: &StackLayers<'_>, added: Option<String>) {
    let (vocabulary, id) = (&cx.draft().vocabulary, ui.id().with("added columns"));
    let mut extra: Vec<String> = ui.data(|memory| memory.get_temp(id)).unwrap_or_default();
    extra.extend(added);
    let named = layers.rows.iter().flat_map(|row| row.profile.values.keys().copied());
    let columns: BTreeSet<Setting> = named.chain(extra.iter().filter_map(|name| vocabulary.setting(name))).collect();
    ui.data_mut(|memory| memory.insert_temp(id, extra));
    if layers.rows.is_empty() {
        ui.add_space(space::S);
        hint(ui, "No profile is loaded, so every parameter has its default.");
        return;
    }
    let names_width = NAMES_WIDTH.min(ui.available_width() * 0.5);
    ScrollArea::vertical().id_salt("layers").auto_shrink(false).show(ui, |ui| {
        ui.horizontal_top(|ui| {
            ui.spacing_mut().item_spacing = vec2(0.0, 0.0);
            ui.vertical(|ui| names(ui, cx, layers, names_width));
            ScrollArea::horizontal().id_salt("columns").show(ui, |ui| {
                for setting in columns {
                    ui.push_id(vocabulary.name_of(setting), |ui| ui.vertical(|ui| column(ui, cx, layers, setting)));
                }
            });
        });
    });
}

fn names(ui: &mut Ui, cx: Cx<'_>, layers: &StackLayers<'_>, width: f32) {
    let theme = Theme::of(ui.ctx());
    let title = |ui: &mut Ui, title: &str, font, color| {
        let (_, rect) = ui.allocate_space(vec2(width, ROW_HEIGHT));
        text::paint(ui.painter(), rect, Align2::LEFT_CENTER, title, font, color);
    };
    ui.allocate_space(vec2(width, HEADER_HEIGHT));
    title(ui, "Holds now", font::strong(), theme.text);
    for (index, row) in layers.rows.iter().enumerate().rev() {
        let (_, rect) = ui.allocate_space(vec2(width, ROW_HEIGHT));
        let builder = UiBuilder::new().id_salt(index).max_rect(rect).layout(Layout::right_to_left(Align::Center));
        layer_name(&mut ui.new_child(builder), cx, row, row.layer.counts_toward(layers.toward));
    }
    title(ui, "Without profiles", font::body(), theme.muted);
}

fn layer_name(ui: &mut Ui, cx: Cx<'_>, row: &StackRow<'_>, counts: bool) {
    let (theme, scene, name) = (Theme::of(ui.ctx()), &cx.view.scene, row.name);
    let switch = match row.layer.is_off {
        true => (Icon::Plus, format!("Load {name} again"), StackChange::Load),
        false => (Icon::Close, format!("Unload {name}"), StackChange::Unload),
    };
    let lower = row.can_sink.then(|| (Icon::ArrowDown, format!("Move {name} down"), StackChange::Lower));
    let raise = row.can_rise.then(|| (Icon::ArrowUp, format!("Move {name} up"), StackChange::Raise));
    for button in [Some(switch), lower, raise] {
        let Some((icon, label, change)) = button else {
            // Leave a gap for a missing arrow, so that the arrows stay aligned.
            ui.add_space(if row.can_rise { space::CONTROL } else { 0.0 });
            continue;
        };
        if ui.add(Button::icon(icon, &label)).clicked() {
            let toward = row.layer.cause.person().map(|other| scene.people.name(other).clone());
            cx.stimulate(Stimulus::Stack { character: cx.subject.name.clone(), profile: name.clone(), toward, change });
        }
    }
    let (rect, cause) = (ui.available_rect_before_wrap(), row.cause(scene));
    let response = ui.interact(rect, ui.id().with("name"), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Link, true, format!("Layer {name}, {cause}")));
    let color = if response.hovered() || response.has_focus() {
        theme.accent
    } else if counts {
        theme.text
    } else {
        theme.muted
    };
    let used = text::paint(ui.painter(), rect, Align2::LEFT_CENTER, name, font::body(), color);
    text::paint(
        ui.painter(),
        rect.with_min_x(used.right() + 6.0),
        Align2::LEFT_CENTER,
        &cause,
        font::small(),
        theme.muted,
    );
    let tooltip = format!("{name}: {} profile, {cause}. Click to open it.", row.profile.kind.word());
    if let Some(document) =
        cx.editor.project().find(Kind::Profile, name).filter(|_| response.on_hover_text(tooltip).clicked())
    {
        cx.open(document.path());
    }
}

fn column(ui: &mut Ui, cx: Cx<'_>, layers: &StackLayers<'_>, setting: Setting) {
    let (theme, name) = (Theme::of(ui.ctx()), &**cx.draft().vocabulary.name_of(setting));
    let parameter = parameter_of(cx, setting);
    let underneath = match setting {
        Setting::Trait(id) => Some(cx.subject.own_personality.get(id)),
        Setting::Parameter(_) => parameter.map(|parameter| parameter.value(None)),
    };
    let given = layers.winner(setting).map(|(_, given)| given.value);
    let holds = given.map(|value| parameter.map_or(value, |parameter| parameter.value(Some(value)))).or(underneath);

    let (_, header) = ui.allocate_space(vec2(COLUMN_WIDTH, HEADER_HEIGHT));
    let title = text::wrapped(ui.painter(), &name.replace('_', " "), font::small(), COLUMN_WIDTH - space::S - 2.0, 2);
    text::place(ui.painter(), header.left_bottom() + vec2(space::S, -1.0), Align2::LEFT_BOTTOM, title, theme.muted);

    let (rect, response) = ui.allocate_exact_size(vec2(COLUMN_WIDTH, ROW_HEIGHT), Sense::hover());
    let (shown, color) = match holds.filter(|_| underneath.is_some()) {
        Some(value) => (display::number(value), theme.text),
        None => ("unused".to_owned(), theme.warning),
    };
    text::paint(ui.painter(), inset(rect), Align2::LEFT_CENTER, &shown, font::strong(), color);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, format!("{name} holds {shown}")));
    match (underneath, given) {
        (None, _) => _ = response.on_hover_text(format!("This character's controller has no parameter “{name}”.")),
        (_, Some(value)) if Some(value) != holds => _ = response.on_hover_text("Kept within the parameter's range."),
        _ => {}
    }

    for index in (0..layers.rows.len()).rev() {
        let (_, rect) = ui.allocate_space(vec2(COLUMN_WIDTH, ROW_HEIGHT));
        ui.painter().hline(rect.x_range(), rect.top(), (1.0, theme.border));
        StackCell { cx, layers, index, setting, start: holds.unwrap_or_default() }.show(ui, rect);
    }

    let (_, rect) = ui.allocate_space(vec2(COLUMN_WIDTH, ROW_HEIGHT));
    ui.painter().hline(rect.x_range(), rect.top(), (1.0, theme.border));
    let shown = underneath.map(display::number).unwrap_or_default();
    let used = text::paint(ui.painter(), inset(rect), Align2::LEFT_CENTER, &shown, font::body(), theme.muted);
    if given.is_some() {
        super::cell::strike(ui, used);
    }
}

fn inset(rect: Rect) -> Rect {
    rect.shrink2(vec2(space::S, 0.0))
}

/// The parameter for `setting` in the draft of the selected character's controller.
fn parameter_of(cx: Cx<'_>, setting: Setting) -> Option<&Parameter> {
    let scene = &cx.view.scene;
    let name = scene.program.controllers.name(scene.body_language_def(cx.subject.person?).controller?);
    cx.draft().controllers.get(name)?.parameters.iter().find(|parameter| parameter.setting == setting)
}
