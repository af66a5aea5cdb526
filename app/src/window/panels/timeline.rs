//! Play, pause, step, speed and seed, over a lane for each character.

use std::ops::Range;

use egui::{RichText, Ui};
use mien_model::unstable::history::{Mark, MarkKind};
use mien_model::unstable::ids::{Id, PersonId};
use mien_model::unstable::random::hash;
use mien_model::unstable::runner;
use mien_model::unstable::scene::Setup;
use mien_model::unstable::time::{TICKS_PER_SECOND, seconds};
use mien_widgets::controls::{Button, NamePicker, Pick, TextField, caption, hint};
use mien_widgets::lanes::{Lane, Lanes, Span};
use mien_widgets::theme::{font, space};
use mien_widgets::{Icon, Theme};

use crate::window::command::Command;
use crate::window::{Cx, Request, words};

pub const SPEEDS: [f64; 8] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 64.0];
const SECONDS_SHOWN: f32 = 50.0;

pub fn show(ui: &mut Ui, cx: Cx<'_>) {
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.horizontal(|ui| {
        transport(ui, cx);
        ui.add_space(space::S);
        setup(ui, cx);
    });
    let (theme, view, scene) = (Theme::of(ui.ctx()), cx.view, &cx.view.scene);
    let mut people: Vec<PersonId> = scene.people.ids().filter(|&person| person != scene.user).collect();
    if people.is_empty() {
        hint(ui, "Nobody is on the stage yet. Open a scenario, choose Edit, and place a character.");
        return;
    }
    people.sort_by_key(|&person| !scene.people[person].is_placed);
    let color = |mark: &Mark| {
        let own = scene.program.behaviours.get(&mark.name).and_then(|behaviour| behaviour.colour);
        own.map(words::color).or(mark.source.as_ref().map(|goal| theme.category(hash(&[goal]) as usize % 8)))
    };
    let lane = |row: usize, shown: Range<u64>| {
        let acts =
            view.lanes[people[row].index()].within(0..shown.end).rev().filter(|(_, mark)| mark.kind == MarkKind::Act);
        let mut end = view.tick;
        let spans = acts.map_while(|(start_tick, mark)| {
            let end_tick = std::mem::replace(&mut end, start_tick);
            (end_tick >= shown.start).then(|| Span {
                start_tick,
                end_tick,
                label: (&*mark.name).into(),
                color: color(mark),
            })
        });
        Lane { name: (&**scene.people.name(people[row])).into(), spans: spans.collect() }
    };
    let lanes = Lanes {
        rows: people.len(),
        lane: &lane,
        now_tick: view.tick,
        ticks_per_second: TICKS_PER_SECOND as f32,
        window_s: SECONDS_SHOWN,
        selected_row: people.iter().position(|&person| Some(person) == cx.subject.person),
    };
    if let Some(click) = lanes.show(ui) {
        cx.ask(Request::Focus(scene.people.name(people[click.row]).clone()));
    }
}

fn transport(ui: &mut Ui, cx: Cx<'_>) {
    let (theme, view) = (Theme::of(ui.ctx()), cx.view);
    let play = if view.is_playing {
        Button::primary_icon(Icon::Pause, "Pause")
    } else {
        Button::primary_icon(Icon::Play, "Play")
    };
    for (button, command) in [
        (Button::icon(Icon::Restart, "Restart"), Command::Restart),
        (play, Command::PlayOrPause),
        (Button::icon(Icon::StepForward, "Step one tick"), Command::StepTick),
        (Button::secondary("Next decision"), Command::StepDecision),
    ] {
        let tooltip = format!("{} ({})", command.label(), command.shortcut_text(ui.ctx()));
        if ui.add(button.tooltip(&tooltip)).clicked() {
            cx.ask(Request::Command(command));
        }
    }
    let elapsed_s = seconds(view.tick);
    let clock = format!("{}:{:04.1}", (elapsed_s / 60.0) as u64, (elapsed_s % 60.0 * 10.0).floor() / 10.0);
    // Fixed widths keep the controls beside them from trembling as the digits change.
    for (width, text) in [
        (60.0, RichText::new(clock).font(font::heading())),
        (80.0, RichText::new(format!("tick {}", view.tick)).color(theme.muted)),
    ] {
        ui.allocate_ui_with_layout(egui::vec2(width, space::CONTROL), *ui.layout(), |ui| {
            ui.set_min_width(width);
            ui.label(text);
        });
    }
}

fn setup(ui: &mut Ui, cx: Cx<'_>) {
    let view = cx.view;
    let restart = |setup: Setup| cx.ask(Request::Run(runner::Command::Restart(setup)));
    let speeds = SPEEDS.map(|speed| format!("{speed}×"));
    caption(ui, "Speed");
    if let Some(Pick::Name(picked)) =
        NamePicker::new("Speed", Some(&format!("{}×", view.speed))).width(72.0).show(ui, &speeds)
    {
        let speed = speeds.iter().position(|speed| *speed == picked).map_or(1.0, |index| SPEEDS[index]);
        cx.ask(Request::Run(runner::Command::SetSpeed(speed)));
    }
    caption(ui, "Seed");
    match TextField::new("Seed", &view.scene.seed.to_string()).width(72.0).show(ui).map(|typed| typed.trim().parse()) {
        Some(Ok(seed)) => restart(Setup { seed: Some(seed), ..view.setup.clone() }),
        Some(Err(_)) => {
            cx.ask(Request::Alert(Some("A seed is a whole number, 0 or more. Type one like 7.".to_owned())))
        }
        None => {}
    }
    if ui.add(Button::icon(Icon::Dice, &Command::NewSeed.label())).clicked() {
        cx.ask(Request::Command(Command::NewSeed));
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
