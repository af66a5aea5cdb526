use egui::Ui;
use mien_editor::{ProjectEditor, assets, naming};
use mien_program::defs::Symbol;
use mien_program::files::format::Kind;
use mien_widgets::controls::{Button, MessageLevel, banner, hint};

use super::{DialogResult, buttons, line};
use crate::window::context::Request;
use crate::window::shared::ui_helpers::title;

/// Asks what to call something.
pub struct NameDialog {
    purpose: NamePurpose,
    name: String,
    refusal: Option<String>,
    is_new: bool,
}

enum NamePurpose {
    New(Kind),
    Rename(Symbol),
}

impl NameDialog {
    pub fn for_new(editor: &ProjectEditor, kind: Kind) -> Self {
        let name = assets::free_asset_name(editor.project(), kind, kind.word());
        Self { purpose: NamePurpose::New(kind), name, refusal: None, is_new: true }
    }

    pub fn for_rename(symbol: Symbol) -> Self {
        Self { name: symbol.name.to_string(), purpose: NamePurpose::Rename(symbol), refusal: None, is_new: true }
    }

    pub fn show(&mut self, ui: &mut Ui, editor: &ProjectEditor) -> Option<DialogResult> {
        let (heading, explanation, verb) = match &self.purpose {
            NamePurpose::New(kind) => (format!("New {}", kind.word()), purpose_of(*kind), "Create"),
            NamePurpose::Rename(symbol) => {
                (format!("Rename {}", symbol.name), "Every use of it, in every file, is renamed too.", "Rename")
            }
        };
        title(ui, &heading);
        hint(ui, explanation);
        let is_entered = line(ui, "Name", &mut self.name, &mut self.is_new);
        if let Some(refusal) = &self.refusal {
            banner(ui, MessageLevel::Error, refusal, &[]);
        }
        match buttons(ui, [Button::primary(verb), Button::secondary("Cancel")]) {
            Some(1) => return Some(DialogResult::Dismissed),
            None if !is_entered => return None,
            _ => {}
        }
        let name = self.name.trim();
        let requests = match &self.purpose {
            NamePurpose::New(kind) => assets::create(editor.project(), *kind, name)
                .map(|(change, path)| vec![Request::Apply(Ok(change)), Request::Open(path)]),
            NamePurpose::Rename(symbol) => {
                naming::rename(editor, symbol, name).map(|change| vec![Request::Apply(Ok(change))])
            }
        };
        requests.map(DialogResult::Requests).map_err(|why| self.refusal = Some(why)).ok()
    }
}

fn purpose_of(kind: Kind) -> &'static str {
    match kind {
        Kind::Controller => "A controller turns parameters and feelings into posture, gesture and gaze.",
        Kind::Profile => "A profile gives values to controller parameters and traits, while it is loaded.",
        Kind::Posture => "A posture is one way to hold the body. Controllers blend them.",
        Kind::Gesture => "A gesture is a movement in key frames, for a controller or a behaviour to play.",
        Kind::Machine => "The ways in which a goal can be pursued, as states and weighted transitions.",
        Kind::Character => "One person, or a type that many share: traits, rules and idle behaviours.",
        Kind::Scenario => "A place, and who is in it.",
        Kind::Rules => "What moves a character's feelings, and what makes them take up goals.",
        Kind::Targets => "What a machine or a scene should do. Mien finds the weights that make it so.",
        Kind::Translation => "The project's lines in another language. Name it for the language, such as de.",
        Kind::Goal => "Something that a character can want.",
        Kind::Behaviour => "Something that a character does, step by step.",
        Kind::Cast | Kind::Manifest => "People and their traits. To read them from a table, use Import cast instead.",
    }
}
