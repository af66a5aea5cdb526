use egui::{Grid, RichText, Ui};
use mien_program::files::format::Kind;
use mien_widgets::Theme;
use mien_widgets::controls::{hint, section};
use mien_widgets::theme::{font, space};

use crate::window::context::command::WindowCommand;
use crate::window::shared::display;

const PARTS: [(Kind, &str, &str); 9] = [
    (
        Kind::Scenario,
        "A scenario places characters",
        "It also holds the walls, the zones, the things to sit on, and the crowds.",
    ),
    (
        Kind::Character,
        "A character has traits, and follows rules",
        "With nothing else to do, they draw one of their idle behaviours.",
    ),
    (Kind::Rules, "Rules answer what a character notices", "They move moods and attitudes, and take up goals."),
    (
        Kind::Goal,
        "A goal is pursued by a machine",
        "Or, if it has none, by action rules. Among several goals, one is drawn by priority.",
    ),
    (
        Kind::Machine,
        "A machine draws one transition after another",
        "Traits, moods and attitudes weigh on each draw. That is where personality shows.",
    ),
    (
        Kind::Behaviour,
        "A transition does a behaviour",
        "Its steps walk, speak and sit. They can emit events, which other characters' rules answer.",
    ),
    (
        Kind::Controller,
        "A controller turns attitude into body language",
        "Its nodes weigh parameters, feelings and the other's manner. Its outputs drive postures, gestures and gaze.",
    ),
    (
        Kind::Profile,
        "Profiles set its parameters",
        "They stack up: the character's own, then roles, situations and passing moods.",
    ),
    (
        Kind::Manifest,
        "Project settings hold your own words",
        "Facts, traits, moods, attitudes, groups and senses, for conditions and weights to use.",
    ),
];
const CANVAS: [(&str, &str); 12] = [
    ("Add or find", "Double-click"),
    ("Connect", "Drag from a rim or port"),
    ("Reconnect", "Drag an end of it"),
    ("Disconnect a wire", "Drag its end away"),
    ("Change a number", "Drag it, or click it"),
    ("Select several", "Drag, or Shift+click"),
    ("Fold a parent", "Click its arrow"),
    ("Move off the grid", "Alt+drag"),
    ("Pan", "Scroll, or right-drag"),
    ("Zoom", "Ctrl+scroll, or pinch"),
    ("Next node, edge", "N, T"),
    ("Nudge", "Arrows"),
];
const STAGE: [(&str, &str); 5] = [
    ("Move the user", "Drag, or arrows"),
    ("Call a character", "Click, or N and Enter"),
    ("Only watch them", "Shift+click"),
    ("Turn, when editing", "R"),
    ("Resize, when editing", "Alt+arrows"),
];
const PAPERS: [&str; 3] = [
    "Luca Chittaro and Milena Serra: Behavioral Programming of Autonomous Characters based on Probabilistic Automata and Personality",
    "Danielle R. Silva and others: A Synthetic Actor Model for Long-Term Computer Games",
    "M. Gillies, I. B. Crabtree and D. Ballin: Individuality and Contextual Variation of Character Behaviour for Interactive Narrative",
];

pub fn guide(ui: &mut Ui) {
    let theme = Theme::of(ui.ctx());
    for (kind, title, role) in PARTS {
        ui.horizontal_top(|ui| {
            display::icon(kind).show(ui, 22.0, theme.accent);
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                ui.label(RichText::new(title).font(font::strong()));
                hint(ui, role);
            });
        });
    }
}

pub fn keys(ui: &mut Ui) {
    let bound: Vec<_> = WindowCommand::all()
        .filter(|command| command.shortcut().is_some())
        .map(|command| (command.label(), command.shortcut_text(ui.ctx())))
        .collect();
    ui.columns_const(|[left, right]| {
        table(left, "Commands", bound.iter().map(|(label, keys)| (label.trim_end_matches('…'), keys.as_str())));
        table(right, "On the canvas", CANVAS);
        table(right, "On the stage", STAGE);
    });
}

fn table<'a>(ui: &mut Ui, title: &str, rows: impl IntoIterator<Item = (&'a str, &'a str)>) {
    section(ui, title);
    Grid::new(title).spacing([space::L, 2.0]).min_row_height(space::L).show(ui, |ui| {
        for (what, how) in rows {
            ui.label(what);
            ui.label(RichText::new(how).color(Theme::of(ui.ctx()).muted));
            ui.end_row();
        }
    });
}

pub fn about(ui: &mut Ui) {
    ui.label("An editor and live debugger for virtual characters with personality. Licensed under MIT or Apache-2.0.");
    section(ui, "It stands on three papers");
    for paper in PAPERS {
        hint(ui, paper);
    }
    section(ui, "Type");
    hint(ui, "Inter, by the Inter Project Authors, under the SIL Open Font License.");
}
