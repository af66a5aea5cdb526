//! The card of one scene target: a sentence with fields in it, its verdict, and its runs.

use egui::{Align, Color32, Label, Layout, RichText, Ui, WidgetInfo, WidgetType, vec2};
use mien_analysis::suite::Unit;
use mien_json::Edit;
use mien_json::diagnostic::Diagnostic;
use mien_program::defs::Scenario;
use mien_program::defs::expr::written;
use mien_program::files::format::{Asset, Measure, TargetEntry};
use mien_widgets::controls::{NamePicker, NumberField, Pick, caption, card, hint};
use mien_widgets::theme::{font, space};
use mien_widgets::{Icon, Theme};
use serde_json::{Value, json};

use super::checker::Figures;
use super::histogram;
use crate::window::context::Cx;
use crate::window::editors::forms::JsonForm;
use crate::window::editors::forms::targets::card::first_row;
use crate::window::editors::watch_field;
use crate::window::shared::display;

const FIELD_WIDTH: f32 = 66.0;
/// Kept free while the runs are made, so that the next card does not move under the pointer.
const RESULTS_HEIGHT: f32 = 180.0;

fn title(measure: Measure) -> &'static str {
    match measure {
        Measure::Happens => "Chance of",
        Measure::Never => "Never",
        Measure::Count => "Count of",
        Measure::Lasts => "Duration of",
        Measure::Mean => "Average of",
    }
}

/// A new target is about an end of a machine in the running scene or, with none, about any state.
pub fn template(cx: Cx<'_>) -> Value {
    let program = cx.draft();
    let scenario = cx.view.scene.scenario_name.as_ref().and_then(|name| program.scenarios.id(name));
    let machines = scenario.into_iter().flat_map(|id| program.machines_in(id)).chain(program.machines.ids());
    let states = machines
        .flat_map(|id| program.machines[id].states.iter().map(move |(_, name, state)| (id, name, state.is_end)));
    let state = states.min_by_key(|&(.., is_end)| !is_end);
    let at = state.map(|(id, name, _)| format!("at({}, {})", written(program.machines.name(id)), written(name)));
    json!({"seconds": 60, "happens": at.as_deref().unwrap_or("time > 30"), "chance": 0.5})
}

pub fn show(
    ui: &mut Ui,
    target: &JsonForm<'_>,
    number: usize,
    entry: &TargetEntry,
    figures: Option<Figures<'_>>,
    causes: impl FnOnce(&mut Ui, Figures<'_>),
) {
    let measure = entry.measures().next().map_or(Measure::Happens, |(measure, _)| measure);
    card(ui, |ui| {
        first_row(ui, target, number, |ui| {
            ui.with_layout(Layout::left_to_right(Align::Min), |ui| what(ui, target, number, measure));
        });
        ui.horizontal_wrapped(|ui| {
            how_much(ui, target, number, measure);
            where_and_who(ui, target, number);
        });
        if let Some(note) = target.text_of("note") {
            hint(ui, note);
        }
        // The expression's field shows its own problem.
        let expression = target.at(measure.key()).diagnostics().len();
        if target.diagnostics().len() > expression || target.is_revealed() {
            target.problems_within(ui);
        }
        ui.vertical(|ui| {
            ui.set_min_height(RESULTS_HEIGHT);
            ui.add_space(space::XS);
            match (target.diagnostics().iter().find(|problem| problem.is_error()), figures) {
                (Some(error), _) => not_checked(ui, number, error),
                (None, Some(figures)) => {
                    verdict(ui, number, figures);
                    histogram::show(ui, target.cx, number, figures);
                    causes(ui, figures);
                }
                (None, None) => _ = hint(ui, "No runs yet."),
            }
        });
    });
}

fn what(ui: &mut Ui, target: &JsonForm<'_>, number: usize, measure: Measure) {
    ui.add_sized(vec2(16.0, space::CONTROL), Label::new(RichText::new(format!("{number}.")).font(font::strong())));
    let (label, source) = (format!("Measure of target {number}"), target.text_of(measure.key()).unwrap_or_default());
    let picked = NamePicker::new(&label, Some(title(measure))).width(112.0).show(ui, &Measure::ALL.map(title));
    let picked =
        picked.and_then(Pick::into_name).and_then(|name| Measure::ALL.into_iter().find(|&it| title(it) == name));
    if let Some(new) = picked.filter(|&new| new != measure) {
        let wanted = match new {
            Measure::Never => None,
            Measure::Happens => Some(("chance", 0.5)),
            Measure::Count | Measure::Lasts | Measure::Mean => {
                Some(("about", target.number_of("about").unwrap_or(1.0)))
            }
        };
        let old = [measure.key(), "chance", "about", "within"].into_iter();
        let gone = old.filter(|key| target.get(key).is_some() && wanted.is_none_or(|(kept, _)| kept != *key));
        let new =
            [(new.key(), json!(source))].into_iter().chain(wanted.map(|(key, value)| (key, mien_json::number(value))));
        let edits = new.map(|(key, value)| Edit::Set(target.pointer.key(key), value));
        target.cx.apply(target.change("Change", edits.chain(gone.map(|key| Edit::Remove(target.pointer.key(key))))));
    }
    let label = format!("Expression of target {number}");
    if let Some(typed) = watch_field::field(ui, target.cx.draft(), &label, source, "brawls > 0", false) {
        target.set(measure.key(), json!(typed));
    }
}

fn how_much(ui: &mut Ui, target: &JsonForm<'_>, number: usize, measure: Measure) {
    let (scale, suffix, most) = match Unit::of(measure) {
        Unit::Chance => (100.0, "%", 100.0),
        Unit::Seconds => (1.0, " s", f64::MAX),
        Unit::Plain => (1.0, "", f64::MAX),
    };
    let field = |ui: &mut Ui, key: &str, name: &str, value: f64, least: f64| {
        let label = format!("{name} of target {number}");
        let field = NumberField::new(&label, value * scale).range(least..=most).suffix(suffix).width(FIELD_WIDTH);
        target
            .at(key)
            .follow(field.show(ui), |typed| mien_json::number(mien_base::percent::significant(typed / scale, 12)));
    };
    let key = if measure.is_chance() { "chance" } else { "about" };
    let wanted = target.number_of(key).unwrap_or(0.0);
    let within = target.number_of("within").unwrap_or_else(|| measure.usual_tolerance(wanted));
    if measure == Measure::Never {
        caption(ui, "ruling out a chance of");
    } else {
        caption(ui, "should be");
        field(ui, key, "Value", wanted, if measure == Measure::Mean { f64::MIN } else { 0.0 });
        caption(ui, "±");
    }
    field(ui, "within", "Tolerance", within, 0.0);
}

fn where_and_who(ui: &mut Ui, target: &JsonForm<'_>, number: usize) {
    let program = target.cx.draft();
    caption(ui, "in runs of");
    let label = format!("Seconds of target {number}");
    let field = NumberField::new(&label, target.number_of("seconds").unwrap_or(0.0))
        .range(0.1..=mien_base::limits::TARGET_SECONDS);
    target.at("seconds").follow(field.suffix(" s").width(FIELD_WIDTH).show(ui), mien_json::number);
    let pick = |ui: &mut Ui, key: &str, none: &str, names: &[&str], current: Option<&str>| {
        let label = format!("Which {key} target {number} is for");
        NamePicker::new(&label, current)
            .placeholder(none)
            .allow_none(none)
            .width(124.0)
            .show(ui, names)
            .map(Pick::into_name)
    };
    if let Some(own) = target.text_of("scenario") {
        let picked = pick(ui, "scenario", "the file's scenario", &Vec::from_iter(program.scenarios.names()), Some(own));
        picked.into_iter().for_each(|name| target.set_or_clear("scenario", name.map(Value::from)));
    }
    let Some(scenario) = scenario_of(target) else { return };
    if !scenario.exposure.levels.is_empty() {
        let names: Vec<String> =
            (1..=scenario.exposure.levels.len()).map(|level| format!("at level {level}")).collect();
        let current = target.number_of("level").map(|level| format!("at level {level}"));
        if let Some(name) =
            pick(ui, "level", "at no level", &Vec::from_iter(names.iter().map(String::as_str)), current.as_deref())
        {
            target.set_or_clear(
                "level",
                names.iter().position(|it| Some(it) == name.as_ref()).map(|index| json!(index + 1)),
            );
        }
    }
    if !scenario.placements.is_empty() {
        let names: Vec<&str> = scenario.placements.iter().map(|placed| &*placed.name).collect();
        let picked = pick(ui, "character", "for anyone", &names, target.text_of("character"));
        picked.into_iter().for_each(|name| target.set_or_clear("character", name.map(Value::from)));
    }
}

fn scenario_of<'a>(target: &JsonForm<'a>) -> Option<&'a Scenario> {
    let (program, Asset::Targets(file)) = (target.cx.draft(), target.document.asset()?) else { return None };
    match target.text_of("scenario").or(file.scenario.as_ref().map(|name| name.as_str())) {
        Some(name) => program.scenarios.get(name),
        None => program.default_scenario.map(|id| &program.scenarios[id]),
    }
}

fn headline(ui: &mut Ui, number: usize, icon: Icon, color: Color32, said: &str) {
    icon.show(ui, space::ICON, color);
    let response = ui.label(RichText::new(said).font(font::strong()).color(color));
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, format!("Target {number}. {said}")));
}

fn not_checked(ui: &mut Ui, number: usize, error: &Diagnostic) {
    let color = Theme::of(ui.ctx()).error;
    ui.horizontal(|ui| headline(ui, number, Icon::Error, color, "Not checked, since it has an error"));
    // The field itself shows only a badge until the pointer leaves.
    if ui.rect_contains_pointer(ui.clip_rect()) {
        hint(ui, &display::message(error));
    }
}

fn verdict(ui: &mut Ui, number: usize, Figures { now, before, is_open, .. }: Figures<'_>) {
    let theme = Theme::of(ui.ctx());
    let (icon, color, word) = match (is_open, now.passed) {
        (true, _) => (Icon::Info, theme.muted, "So far"),
        (_, true) => (Icon::Check, theme.ok, "Met"),
        (_, false) => (Icon::Error, theme.error, "Missed"),
    };
    ui.horizontal_wrapped(|ui| {
        headline(ui, number, icon, color, &format!("{word}: {}", now.observed_text()));
        let (plain, tilted) = now.scene.as_ref().map_or((0, 0), |(_, result)| (result.runs.len(), result.tilted_runs));
        let more = if tilted > 0 { format!(", and {tilted} with raised weights") } else { String::new() };
        let runs = hint(ui, &format!("from {}{more}", display::counted(plain, "run", "runs")));
        runs.on_hover_text(match tilted {
            0 => "The figure allows for the luck of each run's draws, so it can differ from the chart's count.",
            _ => "Raised weights draw out the rarer result. Such runs count for less, and are not in the chart.",
        });
    });
    before.into_iter().for_each(|before| _ = hint(ui, &format!("Before: {}", before.observed_text())));
    now.remark.iter().filter(|_| !is_open).for_each(|remark| _ = hint(ui, remark));
}
