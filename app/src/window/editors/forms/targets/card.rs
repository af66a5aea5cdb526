//! The card of one target: a sentence with fields in it, and its chance before and after tuning.

use egui::{Align, Align2, Layout, Rect, RichText, Sense, Stroke, Ui, WidgetInfo, WidgetType, pos2, vec2};
use indexmap::IndexSet;
use mien_analysis::forecasts::Dependencies;
use mien_analysis::odds::Odds;
use mien_analysis::tune::{TargetResult, Verdict};
use mien_base::ids::MachineId;
use mien_base::percent::percent_interval;
use mien_json::Content;
use mien_program::compile::{ExprContext, parse_setting};
use mien_program::defs::expr::{ExprRole, Scope, Var};
use mien_program::defs::machine::Machine;
use mien_program::defs::{AssumedScope, Dimension};
use mien_widgets::controls::{Button, NamePicker, NumberField, Pick, caption, card, hint, toggle};
use mien_widgets::theme::{font, space};
use mien_widgets::{Icon, Theme, text};
use serde_json::{Value, json};

use crate::window::context::Cx;
use crate::window::editors::forms::JsonForm;
use crate::window::shared::display;
use crate::window::shared::trait_order::own_traits_first;

const NUMBER_WIDTH: f32 = 46.0;
/// The initial value of a trait added to a target. Most targets are about someone high in that trait.
const MARKED_TRAIT: u8 = 80;

/// Tags, then ends, then the other states.
fn places(machine: &Machine) -> Vec<&str> {
    let tags = machine.states.values().flat_map(|state| &state.tags).map(|tag| &**tag);
    let ends = machine.states.iter().filter(|(.., state)| state.is_end).map(|(_, name, _)| &**name);
    tags.chain(ends).chain(machine.states.names()).collect::<IndexSet<_>>().into_iter().collect()
}

/// A new target starts out as what happens now, or else at even odds.
pub fn template(cx: Cx<'_>, id: MachineId) -> Value {
    let (program, machine) = (cx.draft(), &cx.draft().machines[id]);
    let place = places(machine).first().copied().unwrap_or_default();
    let (personality, values) = (&program.vocabulary.default_personality(), &program.assumptions_of(id));
    // A machine that changes what it reads would have to be sampled, which is too slow for a click.
    let is_solvable = !Dependencies::of(program, id).is_self_changing();
    let odds = Odds::of(id, &AssumedScope { program, personality, values }).filter(|_| is_solvable);
    let chance = odds.map_or(0.5, |odds| odds.reach(&machine.marked(place), None).chance);
    json!({"traits": {}, "reach": place, "chance": mien_json::number((chance * 100.0).round() / 100.0)})
}

pub fn show(ui: &mut Ui, target: &JsonForm<'_>, number: usize, machine: MachineId, outcome: Option<&TargetResult>) {
    card(ui, |ui| {
        first_row(ui, target, number, |ui| {
            ui.vertical(|ui| ui.horizontal_wrapped(|ui| who(ui, target, number, machine)));
        });
        ui.horizontal_wrapped(|ui| what(ui, target, number, &target.cx.draft().machines[machine]));
        comparison(ui, number, outcome);
        if let Some(note) = target.text_of("note") {
            hint(ui, note);
        }
        target.problems_within(ui);
    });
}

/// Sets a card's spacing, and shows its first row, which ends with the button that removes the target.
pub fn first_row(ui: &mut Ui, target: &JsonForm<'_>, number: usize, contents: impl FnOnce(&mut Ui)) {
    ui.spacing_mut().item_spacing = vec2(space::XS + 2.0, space::XS);
    let size = vec2(ui.available_width(), space::CONTROL);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Min), |ui| {
        if ui.add(Button::icon(Icon::Trash, &format!("Remove target {number}"))).clicked() {
            target.remove();
        }
        contents(ui);
    });
}

fn who(ui: &mut Ui, target: &JsonForm<'_>, number: usize, machine: MachineId) {
    let (program, vocabulary) = (target.cx.draft(), &target.cx.draft().vocabulary);
    let (traits, settings) = (target.at("traits"), target.at("set"));
    ui.label(RichText::new(format!("{number}.")).font(font::strong()));
    caption(
        ui,
        if traits.members().count() + settings.members().count() > 0 { "Someone with" } else { "Someone typical" },
    );
    for form in [&traits, &settings] {
        for member in form.members() {
            let range = parse_setting(vocabulary, ExprContext::Goal, &member.key, 0.0)
                .ok()
                .and_then(|(var, _)| vocabulary.range(var));
            setting_field(ui, form, &member.key, number, range);
        }
    }
    let is_given =
        |id| traits.members().any(|it| vocabulary.pole(&it.key).is_some_and(|it| it.dimension == Dimension::Trait(id)));
    let mut offers: Vec<_> = own_traits_first(vocabulary)
        .filter(|(id, _)| !is_given(*id))
        .map(|(_, name)| (name.to_string(), None))
        .collect();
    let read = program.machines_within(machine).into_iter().flat_map(|id| &program.machines[id].reads);
    for &var in read.filter(|var| !matches!(var, Var::Trait(ExprRole::Me, _))).collect::<IndexSet<_>>() {
        let spelled = vocabulary.spell(var);
        let key = spelled.strip_prefix('`').and_then(|inner| inner.strip_suffix('`')).unwrap_or(&spelled);
        offers.extend(settings.get(key).is_none().then(|| (key.to_owned(), Some(var))));
    }
    let names: Vec<_> = offers.iter().map(|(name, _)| name).collect();
    let picked = NamePicker::adder("Trait or fact").show(ui, &names).and_then(Pick::into_name);
    match offers.iter().find(|(name, _)| Some(name) == picked.as_ref()) {
        Some((name, None)) => traits.set(name, json!(MARKED_TRAIT)),
        Some((name, Some(var))) => {
            let (personality, values) = (&vocabulary.default_personality(), &program.assumptions_of(machine));
            let value = AssumedScope { program, personality, values }.value(*var);
            settings.set(name, if vocabulary.is_truth(*var) { json!(value != 0.0) } else { mien_json::number(value) });
        }
        None => {}
    }
}

/// A name, its value and a cross, which stay on one line.
fn setting_field(ui: &mut Ui, form: &JsonForm<'_>, name: &str, number: usize, range: Option<[f64; 2]>) {
    let Some(node) = form.get(name) else { return };
    let name_width = text::width(ui.painter(), name, font::body()).min(180.0).ceil() + 5.0;
    let size = vec2(name_width + NUMBER_WIDTH + space::CONTROL, space::CONTROL);
    ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let (rect, _) = ui.allocate_exact_size(vec2(name_width, space::CONTROL), Sense::hover());
        text::paint(ui.painter(), rect, Align2::LEFT_CENTER, name, font::body(), Theme::of(ui.ctx()).text);
        let (label, [low, high]) = (format!("{name} in target {number}"), range.unwrap_or([f64::MIN, f64::MAX]));
        if let Content::Truth(is_on) = node.content {
            toggle(ui, &label, is_on).into_iter().for_each(|is_on| form.set(name, json!(is_on)));
        } else {
            let field = NumberField::new(&label, node.number().unwrap_or_default()).range(low..=high);
            form.at(name).follow(field.width(NUMBER_WIDTH).show(ui), mien_json::number);
        }
        if ui.add(Button::icon(Icon::Close, &format!("Remove {label}"))).clicked() {
            form.at(name).remove();
        }
    });
}

fn what(ui: &mut Ui, target: &JsonForm<'_>, number: usize, machine: &Machine) {
    caption(ui, "should reach");
    let label = format!("What target {number} should reach");
    let picked = NamePicker::new(&label, target.text_of("reach")).width(150.0).show(ui, &places(machine));
    picked.and_then(Pick::into_name).into_iter().for_each(|name| target.set("reach", json!(name)));
    caption(ui, "in");
    let (label, percent) =
        (format!("Percentage of target {number}"), target.number_of("chance").unwrap_or(0.0) * 100.0);
    let gesture = NumberField::new(&label, percent).range(0.0..=100.0).suffix("%").width(62.0).show(ui);
    target.at("chance").follow(gesture, |percent| mien_json::number((percent * 1e6).round() / 1e8));
    caption(ui, "of runs");
}

/// A track from 0 to 100%: a tick at what is wanted, a ring at the chance now, and a dot at the proposed one.
fn comparison(ui: &mut Ui, number: usize, outcome: Option<&TargetResult>) {
    let theme = Theme::of(ui.ctx());
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 22.0), Sense::hover());
    let (room, words_room) = rect.split_left_right_at_x(rect.right() - 176.0);
    let (painter, track) =
        (ui.painter(), Rect::from_center_size(room.center(), vec2((room.width() - 20.0).max(0.0), 4.0)));
    painter.rect_filled(track, 2.0, theme.border);
    let Some(outcome) = outcome else { return };
    let is_met = outcome.verdict == Verdict::Met;
    let (icon, color) = if is_met { (Icon::Check, theme.ok) } else { (Icon::Warning, theme.warning) };
    let verdict = outcome.verdict.word();
    let at = |chance: f64| pos2(track.left() + track.width() * chance as f32, track.center().y);
    painter.line_segment([at(outcome.before), at(outcome.after)], Stroke::new(4.0, theme.tint(color, 0.5)));
    painter.vline(at(outcome.wanted).x, rect.y_range(), Stroke::new(1.5, theme.text));
    painter.circle(at(outcome.before), 4.5, theme.card, Stroke::new(1.5, theme.muted));
    painter.circle_filled(at(outcome.after), 5.5, color);
    let [before, after] = [outcome.before, outcome.after].map(display::percent);
    let said = if outcome.before == outcome.after {
        format!("{before} now")
    } else {
        format!("{before} now → {after} tuned")
    };
    icon.paint(painter, words_room.right_center() - vec2(13.0, 0.0), space::ICON, color);
    text::paint(
        painter,
        words_room.with_max_x(words_room.right() - 28.0),
        Align2::RIGHT_CENTER,
        &said,
        font::body(),
        theme.text,
    );
    response
        .widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, format!("Target {number} is {verdict}: {said}")));
    if let Some(interval) = outcome.interval {
        hint(ui, &format!("Sampled, with a 95% interval of {}.", percent_interval(interval, 1)));
    }
}
