//! Says what last wrote the value that was clicked, and leads to it.

use egui::{Align, Frame, Label, Layout, Margin, RichText, Ui, vec2};
use mien_base::time::{Tick, clock, seconds};
use mien_debug::runner::{Command, View};
use mien_debug::values::{NamedValue, WriteReport, Writer};
use mien_program::defs::Scenario;
use mien_sim::protocol::host_input::NamedParty;
use mien_widgets::controls::{Button, hint};
use mien_widgets::theme::{font, space};
use mien_widgets::{Icon, Theme};

use super::open;
use crate::window::context::Cx;
use crate::window::shared::ui_helpers::from_left;

/// It is the same with an answer as without, so that the table does not move under the pointer.
const HEIGHT: f32 = 38.0;

pub fn show(ui: &mut Ui, cx: Cx<'_>) {
    Frame::new().inner_margin(Margin::symmetric(space::M as i8, space::XS as i8)).show(ui, |ui| {
        ui.allocate_ui_with_layout(vec2(ui.available_width(), HEIGHT), Layout::right_to_left(Align::Center), |ui| {
            ui.set_min_height(HEIGHT);
            ui.spacing_mut().item_spacing.x = space::S;
            match &cx.view.overview.write {
                Some(report) => show_report(ui, cx, report),
                None => {
                    _ = from_left(ui, |ui| hint(ui, "Click a value to go to the tick and the rule that last wrote it."))
                }
            }
        });
    });
}

fn show_report(ui: &mut Ui, cx: Cx<'_>, report: &WriteReport) {
    if cx.view.tick < report.asked_at {
        let label = format!("Return to tick {}", report.asked_at - 1);
        if ui.add(Button::icon(Icon::Undo, &label)).clicked() {
            cx.run(Command::Seek(report.asked_at));
        }
    }
    let label = match report.last.writer {
        Writer::Rule { .. } => "Open the rule",
        Writer::Control(_) => "Open the control",
        _ => "Open the step",
    };
    if let Some(site) = report.last.site.as_ref().filter(|_| ui.add(Button::secondary(label)).clicked()) {
        open(cx, site);
    }
    let sentence = RichText::new(sentence(report, cx.view)).font(font::regular(12.5));
    from_left(ui, |ui| ui.add(Label::new(sentence.color(Theme::of(ui.ctx()).text)).wrap()));
}

fn sentence(WriteReport { value, last, .. }: &WriteReport, view: &View) -> String {
    let (what, when) = (subject(value), moment(last.tick));
    let who = last.person.as_ref().filter(|&name| Some(name) != value.owner.as_ref());
    let cause = match &last.writer {
        Writer::Nothing if last.tick == 0 => return format!("Nothing has written {what} since the run began."),
        Writer::Nothing if last.tick <= view.input_log.start.tick() => {
            return format!("Nothing has written {what} since {when}, which is as far back as the history goes.");
        }
        Writer::Nothing => return format!("Nothing has written {what} since it first appeared, at {when}."),
        Writer::NoGoal => return format!("Nothing has written {what} in any goal that they now have."),
        Writer::Rule { file, name, event, .. } => {
            let event = event.as_ref().map(|event| format!(", on the event “{event}”")).unwrap_or_default();
            let whose = who.map_or("the".to_owned(), |name| format!("{name}'s"));
            format!("at {when}, by {whose} rule “{name}” in {file}{event}")
        }
        Writer::Step { behaviour, file, number } => {
            let file = file.as_ref().map(|file| format!(" in {file}")).unwrap_or_default();
            let whose = who.map(|name| format!("{name}'s ")).unwrap_or_default();
            format!("at {when}, by step {number} of {whose}“{behaviour}”{file}")
        }
        Writer::Input if view.scene.is_hosted => format!("before {when}, by the game or by you"),
        Writer::Input => format!("before {when}, by you"),
        Writer::Control(title) => format!("before {when}, by the control “{title}”"),
        Writer::Reload => format!("before {when}, by an edit of the files"),
        Writer::Departure(name) => format!("at {when}, when {name} left"),
    };
    format!("The last write of {what} was {cause}.")
}

fn moment(tick: Tick) -> String {
    format!("tick {tick} ({})", clock(seconds(tick)))
}

fn subject(NamedValue { quantity, owner, toward }: &NamedValue) -> String {
    let whose = owner.as_ref().map_or("the world", |name| name);
    let party = match toward {
        Some(NamedParty::Person(name)) if &**name == Scenario::USER => "you",
        Some(NamedParty::Person(name) | NamedParty::Group(name) | NamedParty::Place(name)) => name,
        Some(NamedParty::Spot(_)) | None => return format!("{whose}'s “{}”", quantity.name),
    };
    format!("{whose}'s “{}” {} {party}", quantity.name, if quantity.is_feeling() { "toward" } else { "about" })
}
