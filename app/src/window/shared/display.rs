//! Display names, icons, colours and number formats for the model's types.

use egui::Color32;
pub use mien_base::words::counted;
use mien_json::diagnostic::Diagnostic;
use mien_program::defs::Colour;
use mien_program::defs::expr::shown;
use mien_program::files::format::Kind;
use mien_program::files::project::Document;
use mien_sim::scene::Scene;
use mien_widgets::controls::MessageLevel;
pub use mien_widgets::text::percent;
use mien_widgets::{Icon, numbers};

pub use super::advice::remedy;

pub fn icon(kind: Kind) -> Icon {
    match kind {
        Kind::Manifest => Icon::Settings,
        Kind::Machine => Icon::Machine,
        Kind::Character => Icon::Character,
        Kind::Scenario => Icon::Scenario,
        Kind::Rules => Icon::Rules,
        Kind::Goal => Icon::Goal,
        Kind::Behaviour => Icon::Behaviour,
        Kind::Cast => Icon::Cast,
        Kind::Controller => Icon::Controller,
        Kind::Profile => Icon::Profile,
        Kind::Posture => Icon::Posture,
        Kind::Gesture => Icon::Gesture,
        Kind::Targets => Icon::Targets,
        Kind::Translation => Icon::Translation,
    }
}

pub fn plural(kind: Kind) -> String {
    if matches!(kind, Kind::Rules | Kind::Targets) { kind.word().to_owned() } else { format!("{}s", kind.word()) }
}

pub fn title(document: &Document) -> &str {
    if document.kind() == Kind::Manifest { "Project settings" } else { document.name() }
}

/// What to say while the user is alone in a scene.
pub fn nobody_here(scene: &Scene) -> &'static str {
    if !scene.scenario.arrivals.is_empty() {
        "Nobody is on the stage now. People arrive as the scene plays."
    } else if scene.scenario.characters().next().is_some() {
        "Nobody is on the stage now. Step back or restart to see those who were."
    } else {
        "Nobody is on the stage yet. Open a scenario, choose Edit, and place a character."
    }
}

pub fn severity(diagnostic: &Diagnostic) -> MessageLevel {
    if diagnostic.is_error() { MessageLevel::Error } else { MessageLevel::Warning }
}

pub fn message(diagnostic: &Diagnostic) -> String {
    format!("{}. {}", diagnostic.cause, remedy(&diagnostic.remedy))
}

/// A typed number in full, and any other to two decimals or two significant digits.
pub fn number(value: f64) -> String {
    match value.abs() {
        size if size >= f64::MAX => shown(value, 0),
        size if size >= 1e9 => format!("{value:.2e}"),
        _ => numbers::brief(value),
    }
}

pub fn color([red, green, blue]: Colour) -> Color32 {
    Color32::from_rgb(red, green, blue)
}
