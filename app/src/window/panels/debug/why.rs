//! "Why this?", "Why not?", and the tick stage by stage.

use std::sync::{Arc, Weak};

use egui::{RichText, Ui};
use mien_base::ids::Id;
use mien_base::time::Tick;
use mien_debug::explain::Explanation;
use mien_debug::runner::{Command, Findings, StepUnit};
use mien_json::diagnostic::capitalised;
use mien_program::defs::Program;
use mien_replay::history::{Mark, MarkKind};
use mien_replay::part::ProjectPart;
use mien_sim::trace::Stage;
use mien_widgets::controls::{Button, NamePicker, Pick, empty_state, hint, scrolling};
use mien_widgets::theme::{font, space};
use mien_widgets::{Icon, Theme};

use super::explanation;
use crate::window::context::{Cx, DebugRequest, Request};
use crate::window::panels::mind::NOBODY;
use crate::window::panels::personality::subject_picker;
use crate::window::shared::display;

pub fn show_why(ui: &mut Ui, cx: Cx<'_>, return_link: &mut Option<[Tick; 2]>) {
    ui.horizontal(|ui| {
        subject_picker(ui, cx, "Character to explain", (ui.available_width() * 0.5).min(170.0));
        let tick = cx.view.findings.as_ref().and_then(|findings| findings.why.as_ref()).map(|(tick, _)| *tick);
        if let Some(tick) = tick
            .filter(|&tick| ui.add(Button::link(&format!("chose at tick {tick}")).tooltip("Go to this tick")).clicked())
        {
            follow(cx, tick, return_link);
        }
    });
    match findings(ui, cx, "why they last chose as they did").map(|findings| &findings.why) {
        Some(Some((_, why))) => show_answer(ui, cx, why, return_link),
        Some(None) if empty_state(ui, Icon::Why, "They have made no choice yet.", Some("Go to their first")) => {
            cx.run(Command::Step(StepUnit::Decision))
        }
        _ => {}
    }
}

pub fn show_why_not(ui: &mut Ui, cx: Cx<'_>, return_link: &mut Option<[Tick; 2]>) {
    let asked = cx.view.findings.as_ref().and_then(|findings| findings.why_not.as_ref());
    let current = asked.map(|(part, _)| capitalised(&part.to_string()));
    let picker =
        NamePicker::new("Why not what?", current.as_deref()).placeholder("Pick a transition, a goal or a rule");
    if let Some(part) = pick_part(ui, cx, picker, ProjectPart::has_why_not) {
        cx.ask(Request::Debug(DebugRequest::WhyNot(part)));
    }
    match findings(ui, cx, "why something did not happen").map(|findings| &findings.why_not) {
        Some(Some((_, answer))) => show_answer(ui, cx, answer, return_link),
        Some(None) => {
            _ = empty_state(
                ui,
                Icon::Why,
                "Pick what you expected to happen, or right-click a transition on the canvas.",
                None,
            )
        }
        None => {}
    }
}

pub fn show_tick(ui: &mut Ui, cx: Cx<'_>) {
    let Some(findings) = findings(ui, cx, "what they did in each stage of a tick") else { return };
    let theme = Theme::of(ui.ctx());
    scrolling(ui, |ui| {
        for stage in Stage::ALL {
            let lines = findings.stages.iter().find(|(reached, _)| *reached == stage).map(|(_, lines)| lines);
            let is_current = findings.stages.last().is_some_and(|(last, _)| *last == stage);
            let color = if is_current { theme.accent } else { lines.map_or(theme.border_strong, |_| theme.muted) };
            ui.add_space(space::XS);
            ui.label(RichText::new(capitalised(stage.word())).font(font::strong()).color(color));
            match lines {
                Some(lines) if lines.is_empty() => _ = hint(ui, "Nothing new."),
                Some(lines) => lines.iter().enumerate().for_each(|(index, line)| {
                    _ = ui.push_id((stage.word(), index), |ui| explanation::show_line(ui, cx, line, false))
                }),
                None => {}
            }
        }
    });
}

/// A picker of the running project's parts.
pub fn pick_part(
    ui: &mut Ui,
    cx: Cx<'_>,
    picker: NamePicker<'_>,
    is_offered: fn(&ProjectPart) -> bool,
) -> Option<ProjectPart> {
    // A large machine has thousands, so they are listed once for each version of the project.
    let (program, id) = (&cx.view.scene.program, ui.id().with("parts"));
    let mut offers = ui.data_mut(|data| data.remove_temp::<PartChoices>(id)).unwrap_or_default();
    if !offers.program.ptr_eq(&Arc::downgrade(program)) {
        let parts: Vec<_> = ProjectPart::all(program).into_iter().filter(is_offered).collect();
        let labels = parts.iter().map(|part| capitalised(&part.to_string())).collect();
        offers = PartChoices { program: Arc::downgrade(program), parts, labels };
    }
    let picked = picker.show(ui, &offers.labels).and_then(Pick::into_name);
    let part =
        offers.labels.iter().position(|label| Some(label) == picked.as_ref()).map(|index| offers.parts[index].clone());
    ui.data_mut(|data| data.insert_temp(id, offers));
    part
}

#[derive(Clone, Default)]
struct PartChoices {
    program: Weak<Program>,
    parts: Vec<ProjectPart>,
    labels: Vec<String>,
}

/// The explanations for the current moment. If there are none, shows how to get them.
fn findings<'a>(ui: &mut Ui, cx: Cx<'a>, purpose: &str) -> Option<&'a Findings> {
    match (&cx.view.findings, cx.subject.person) {
        (_, None) => _ = empty_state(ui, Icon::Character, NOBODY, None),
        (_, Some(person)) if cx.view.read_only.is_some() => {
            let last = cx.view.lanes[person.index()]
                .within(0..cx.view.tick)
                .rfind(|(_, mark)| mark.kind == MarkKind::Decision);
            let told = |(tick, mark): (Tick, &Mark)| {
                format!(
                    "At tick {tick}, {} {}, with a chance of {}. ",
                    cx.subject.name,
                    mark.verb_phrase(),
                    display::percent(mark.chance)
                )
            };
            empty_state(
                ui,
                Icon::Lock,
                &format!(
                    "{}A read-only recording holds what happened, but not why.",
                    last.map(told).unwrap_or_default()
                ),
                None,
            );
        }
        (Some(findings), _) => return Some(findings),
        _ if !cx.view.is_playing => _ = hint(ui, "Working it out…"),
        _ if empty_state(ui, Icon::Why, &format!("Pause to see {purpose}."), Some("Pause here")) => {
            cx.run(Command::Play(false))
        }
        _ => {}
    }
    None
}

fn show_answer(ui: &mut Ui, cx: Cx<'_>, answer: &Explanation, return_link: &mut Option<[Tick; 2]>) {
    if let Some([_, from]) = return_link.filter(|[to, from]| *to == cx.view.tick && to != from)
        && ui.add(Button::link(&format!("Return to tick {}", from.saturating_sub(1))).with_icon(Icon::Undo)).clicked()
    {
        cx.run(Command::Seek(from));
    }
    scrolling(ui, |ui| explanation::show(ui, cx, answer).into_iter().for_each(|tick| follow(cx, tick, return_link)));
}

fn follow(cx: Cx<'_>, tick: Tick, return_link: &mut Option<[Tick; 2]>) {
    *return_link = Some([tick + 1, cx.view.tick]);
    cx.run(Command::Seek(tick + 1));
}
