//! The transport controls: play, step, speed and seed, and the run's status.

use egui::{Align, Frame, Label, Layout, RichText, Ui, vec2};
use mien_base::time::seconds;
use mien_debug::runner::{self, StepUnit};
use mien_sim::scene::Setup;
use mien_widgets::controls::{Button, NamePicker, Pick, TextField, caption};
use mien_widgets::theme::{font, space};
use mien_widgets::{Icon, Theme};

use super::SPEEDS;
use crate::window::context::command::WindowCommand;
use crate::window::context::debug_command::DebugCommand;
use crate::window::context::pane::Pane;
use crate::window::context::workspace::Workspace;
use crate::window::context::{Cx, Request};
use crate::window::shared::task::show_bar;

const PLAY_CONTROLS_WIDTH: f32 = 184.0;

fn command_button(ui: &mut Ui, cx: Cx<'_>, button: Button<'_>, command: WindowCommand) {
    let keys = Some(command.shortcut_text(ui.ctx())).filter(|keys| !keys.is_empty()).map(|keys| format!(" ({keys})"));
    if ui.add(button.tooltip(&(command.label() + &keys.unwrap_or_default()))).clicked() {
        cx.ask(Request::Command(command));
    }
}

fn step_button(ui: &mut Ui, cx: Cx<'_>, icon: Icon, command: DebugCommand) {
    command_button(ui, cx, Button::icon(icon, &command.label()), WindowCommand::Debug(command));
}

fn restart_button(ui: &mut Ui, cx: Cx<'_>) {
    command_button(ui, cx, Button::icon(Icon::Restart, "Restart"), WindowCommand::Restart);
}

fn play_button(ui: &mut Ui, cx: Cx<'_>) {
    let (icon, label) = if cx.view.is_playing { (Icon::Pause, "Pause") } else { (Icon::Play, "Play") };
    command_button(ui, cx, Button::primary_icon(icon, label), WindowCommand::PlayOrPause);
}

fn basic_buttons(ui: &mut Ui, cx: Cx<'_>) {
    restart_button(ui, cx);
    step_button(ui, cx, Icon::StepBack, DebugCommand::Back(StepUnit::Tick));
    play_button(ui, cx);
    step_button(ui, cx, Icon::StepForward, DebugCommand::Step(StepUnit::Tick));
}

/// What stays of the controls, in the timeline's tab bar, while another tab is in front.
pub fn play_controls(ui: &mut Ui, cx: Cx<'_>) {
    ui.allocate_ui_with_layout(vec2(PLAY_CONTROLS_WIDTH, space::CONTROL), Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_width(PLAY_CONTROLS_WIDTH);
        ui.spacing_mut().item_spacing.x = space::XS;
        basic_buttons(ui, cx);
        ui.label(RichText::new(elapsed(cx)).font(font::strong()));
    });
}

fn elapsed(cx: Cx<'_>) -> String {
    let elapsed_s = seconds(cx.view.tick);
    format!("{}:{:04.1}", (elapsed_s / 60.0) as u64, (elapsed_s % 60.0 * 10.0).floor() / 10.0)
}

pub fn buttons(ui: &mut Ui, cx: Cx<'_>) {
    if cx.workspace != Workspace::Debug {
        basic_buttons(ui, cx);
        return command_button(
            ui,
            cx,
            Button::secondary("Next decision"),
            WindowCommand::Debug(DebugCommand::Step(StepUnit::Decision)),
        );
    }
    restart_button(ui, cx);
    play_button(ui, cx);
    for (stride, name) in DebugCommand::STRIDES {
        Frame::new().fill(Theme::of(ui.ctx()).card).corner_radius(space::RADIUS).show(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            step_button(ui, cx, Icon::ChevronLeft, DebugCommand::Back(stride));
            ui.label(RichText::new(name).size(12.0));
            step_button(ui, cx, Icon::ChevronRight, DebugCommand::Step(stride));
        });
    }
}

pub fn clock(ui: &mut Ui, cx: Cx<'_>) {
    let (view, clock) = (cx.view, elapsed(cx));
    let stage = view.stage.map(|stage| format!(", {}", stage.word())).unwrap_or_default();
    let tick = view.shown_tick().map_or("the start".to_owned(), |tick| format!("tick {tick}{stage}"));
    // Fixed widths keep the controls beside them from trembling as the digits change.
    for (width, text) in [
        (56.0, RichText::new(clock).font(font::heading())),
        (72.0, RichText::new(tick).color(Theme::of(ui.ctx()).muted)),
    ] {
        ui.allocate_ui_with_layout(vec2(width, space::CONTROL), *ui.layout(), |ui| {
            ui.set_min_width(width);
            ui.label(text);
        });
    }
}

/// Fills the rest of the row with the progress of a seek, or else the branch and the latest remark or breakpoint hit.
pub fn run_status(ui: &mut Ui, cx: Cx<'_>) {
    let (theme, view) = (Theme::of(ui.ctx()), cx.view);
    if let Some(progress) = cx.progress {
        if show_bar(ui, progress.doing, progress.share) {
            cx.run(runner::Command::Cancel);
        }
        return;
    }
    if view.branch.id != 0 {
        command_button(
            ui,
            cx,
            Button::link(&view.branch.name()).with_icon(Icon::Branch),
            WindowCommand::Show(Pane::WhatIf),
        );
    }
    if view.is_past() {
        command_button(ui, cx, Button::link("To the present"), WindowCommand::Debug(DebugCommand::ToEnd));
    }
    let news = view
        .remark
        .as_ref()
        .map(|remark| (remark, theme.warning))
        .or(view.hit.as_ref().map(|hit| (&hit.text, theme.error)));
    if let Some((text, color)) = news {
        ui.add(Label::new(RichText::new(text).color(color)).truncate());
    }
}

pub fn setup(ui: &mut Ui, cx: Cx<'_>) {
    let view = cx.view;
    let restart = |setup: Setup| cx.run(runner::Command::Restart(setup));
    let speeds = SPEEDS.map(|speed| format!("{speed}×"));
    caption(ui, "Speed");
    if let Some(Pick::Name(picked)) =
        NamePicker::new("Speed", Some(&format!("{}×", view.speed))).width(72.0).show(ui, &speeds)
    {
        let speed = speeds.iter().position(|speed| *speed == picked).map_or(1.0, |index| SPEEDS[index]);
        cx.run(runner::Command::SetSpeed(speed));
    }
    match &view.game {
        Some(game) if view.is_attached() => {
            let is_running = view.is_playing && !view.is_past() && view.branch.id == 0;
            command_button(ui, cx, Button::secondary("Detach"), WindowCommand::Debug(DebugCommand::Detach));
            let standing = format!("{} is {}", game.name, if is_running { "running" } else { "paused" });
            let color = if is_running { Theme::of(ui.ctx()).ok } else { Theme::of(ui.ctx()).warning };
            ui.add(Label::new(RichText::new(standing).color(color)).truncate());
            return;
        }
        _ if view.scene.is_hosted => return caption(ui, "Recorded in a game"),
        _ => {}
    }
    if view.recording.is_some() {
        return caption(ui, &format!("Recorded with seed {}", view.scene.seed));
    }
    caption(ui, "Seed");
    match TextField::new("Seed", &view.scene.seed.to_string()).width(72.0).show(ui).map(|typed| typed.trim().parse()) {
        Some(Ok(seed)) => restart(Setup { seed: Some(seed), ..view.setup.clone() }),
        Some(Err(_)) => {
            cx.ask(Request::Alert(Some("A seed is a whole number, 0 or more. Type one like 7.".to_owned())))
        }
        None => {}
    }
    if ui.add(Button::icon(Icon::Dice, &WindowCommand::NewSeed.label())).clicked() {
        cx.ask(Request::Command(WindowCommand::NewSeed));
    }
    let scenarios: Vec<_> = view.scene.program.scenarios.names().collect();
    if scenarios.len() > 1 {
        let picker = NamePicker::new("Running scenario", view.scene.scenario_name.as_deref())
            .width(ui.available_width().min(150.0));
        if let Some(Pick::Name(name)) = picker.show(ui, &scenarios) {
            restart(Setup { scenario: Some(name.into()), ..Setup::default() });
        }
    }
}
