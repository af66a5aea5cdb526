//! Shows an explanation. Each line links to its part of the project and to its tick.

use egui::{Align, Layout, RichText, Ui};
use mien_base::time::Tick;
use mien_debug::explain::{Explanation, ExplanationLine, OptionOdds, Section};
use mien_debug::runner::Command;
use mien_replay::part::ProjectPart;
use mien_widgets::Theme;
use mien_widgets::controls::{Button, card, draw_strip, hint, section, sentence_link};
use mien_widgets::theme::{font, space};

use crate::window::context::command::WindowCommand;
use crate::window::context::pane::Pane;
use crate::window::context::{Cx, DebugRequest, Request};
use crate::window::shared::display;
use crate::window::shared::ui_helpers::from_left;

/// A state may have thousands of transitions. Past this many, only the chosen one is listed.
const MAX_OPTIONS: usize = 40;

/// Returns the tick of a link that was followed.
pub fn show(ui: &mut Ui, cx: Cx<'_>, explanation: &Explanation) -> Option<Tick> {
    card(ui, |ui| ui.label(RichText::new(&explanation.summary).font(font::strong()).color(Theme::of(ui.ctx()).text)));
    let sections = explanation.sections.iter().enumerate();
    sections.filter_map(|(index, part)| ui.push_id(index, |ui| show_section(ui, cx, part)).inner).last()
}

fn show_section(ui: &mut Ui, cx: Cx<'_>, part: &Section) -> Option<Tick> {
    section(ui, &part.heading);
    let is_chosen = |line: &ExplanationLine| line.odds.as_ref().is_some_and(|odds| odds.is_chosen);
    if let Some(roll) = part.roll.filter(|_| part.lines.len() > 1) {
        let options: Vec<_> = part
            .lines
            .iter()
            .map(|line| (&*line.text, line.odds.as_ref().map_or(0.0, |odds| odds.chance as f32)))
            .collect();
        draw_strip(ui, &options, part.lines.iter().position(is_chosen), roll as f32);
    }
    let shown = part.lines.iter().enumerate().filter(|(index, line)| *index < MAX_OPTIONS || is_chosen(line));
    let followed = shown.filter_map(|(index, line)| ui.push_id(index, |ui| show_line(ui, cx, line, true)).inner).last();
    if part.lines.len() > MAX_OPTIONS {
        hint(ui, &format!("There are {} in all.", part.lines.len()));
    }
    followed
}

pub fn show_line(ui: &mut Ui, cx: Cx<'_>, line: &ExplanationLine, has_tick: bool) -> Option<Tick> {
    let (theme, mut followed) = (Theme::of(ui.ctx()), None);
    let height = if line.force.is_some() { space::CONTROL } else { 20.0 };
    ui.allocate_ui_with_layout(egui::vec2(ui.available_width(), height), Layout::right_to_left(Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = space::S;
        match &line.odds {
            Some(odds) => {
                let chance = odds.weight.map_or("blocked".to_owned(), |_| display::percent(odds.chance));
                ui.label(RichText::new(chance).font(font::strong()).color(if odds.is_chosen {
                    theme.accent
                } else {
                    theme.muted
                }));
            }
            None if has_tick => {
                let label = format!("tick {}", line.tick);
                followed = ui.add(Button::link(&label).tooltip("Go to this tick")).clicked().then_some(line.tick);
            }
            None => {}
        }
        if let Some(force) = &line.force {
            let button = ui.add(
                Button::link("Force")
                    .tooltip("Run on from here as a branch in which this is chosen. The original is kept."),
            );
            ui.ctx().accesskit_node_builder(button.id, |node| node.set_label(format!("Force {}", line.text)));
            if button.clicked() {
                cx.run(Command::Redo(line.tick, force.clone()));
            }
        }
        from_left(ui, |ui| show_text(ui, cx, line));
    });
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.add_space(-space::XS);
        line.odds
            .iter()
            .filter_map(|odds| sum(odds, line))
            .chain(line.details.iter().cloned())
            .for_each(|detail| _ = hint(ui, &detail));
    });
    followed
}

fn show_text(ui: &mut Ui, cx: Cx<'_>, line: &ExplanationLine) {
    let link = sentence_link(ui, &line.text, line.odds.as_ref().is_some_and(|odds| odds.is_chosen));
    match (&line.part, &line.person) {
        (Some(part), _) => {
            let link = link.on_hover_text(format!("Show the {part}. Right-click for more."));
            link.context_menu(|ui| part_menu(ui, cx, part));
            if link.clicked() {
                cx.ask(Request::Debug(DebugRequest::Visit(part.clone())));
            }
        }
        (_, Some(person)) if link.on_hover_text(format!("Look into {person}")).clicked() => {
            cx.ask(Request::Focus(person.clone()))
        }
        _ => {}
    }
}

fn part_menu(ui: &mut Ui, cx: Cx<'_>, part: &ProjectPart) {
    let verb =
        if cx.marks.on(|other| other == part).is_some() { "Clear its breakpoint" } else { "Set a breakpoint on it" };
    if ui.button(verb).clicked() {
        cx.update_marks(|marks| marks.toggle(part.clone()));
        cx.ask(Request::Command(WindowCommand::Show(Pane::Breakpoints)));
    }
    if part.has_why_not() && ui.button("Why not this?").clicked() {
        cx.ask(Request::Debug(DebugRequest::WhyNot(part.clone())));
    }
}

/// A weight, term by term. Nothing where no weight had a say.
fn sum(odds: &OptionOdds, line: &ExplanationLine) -> Option<String> {
    let weight = odds.weight.filter(|_| !odds.terms.is_empty())?;
    let number = display::number;
    let terms = odds.terms.iter().map(|term| match term.factors {
        Some([weight, level]) => {
            format!("{} × {} {}", number(weight), mien_widgets::numbers::fixed(level, 2), term.name)
        }
        None => format!("{} {}", number(term.value), term.name),
    });
    let joint = if matches!(line.part, Some(ProjectPart::Goal { .. })) { " × " } else { " + " };
    Some(format!("{} = {}", terms.collect::<Vec<_>>().join(joint), number(weight)))
}
