//! The questions that are asked over the window, one at a time.

mod cast;
mod encoding;
mod export;
mod games;
mod help;
mod import;
mod motion;
mod name;
mod path;
mod rescue;
mod table_form;

use std::path::PathBuf;

use egui::{Context, Frame, Id, Modal, ScrollArea, Ui};
use mien_model::unstable::compile::uses_of;
use mien_model::unstable::diagnostic::{Diagnostic, Problem};
use mien_model::unstable::foreign::ExportFormat;
use mien_model::unstable::format::Kind;
use mien_model::unstable::link::Listing;
use mien_model::unstable::program::Symbol;
use mien_widgets::controls::{Button, Severity, TreeRow, banner, hint};
use mien_widgets::theme::space;

pub use self::import::ImportPrompt;
use super::command::Command;
use super::pieces::{from_right, title};
use super::session::Session;
use super::{Platform, Request, Wanted, words};
use crate::editor::Editor;
use crate::editor::rescue::Left;

pub enum Prompt {
    Path(path::PathPrompt),
    Name(name::NamePrompt),
    Cast(Box<cast::CastPrompt>),
    Import(Box<ImportPrompt>),
    Export(Box<export::ExportPrompt>),
    Games(games::GamesPrompt),
    Motion(Box<motion::MotionPrompt>),
    Unsaved(Departure),
    Rescue(Option<Left>),
    Uses(Symbol, Vec<(Kind, Diagnostic)>),
    Failure(String),
    Guide,
    Keys,
    About,
}

/// A way of leaving the open project.
#[derive(Clone, Debug)]
pub enum Departure {
    Open(PathBuf),
    Close,
    Quit,
}

pub enum Answer {
    Dismissed,
    Picked(Wanted, PathBuf),
    Requests(Vec<Request>),
    Attach(Listing),
    Restore(Left),
    /// What was done, for the top bar.
    Done(String),
    Depart {
        departure: Departure,
        saves_first: bool,
    },
}

impl Prompt {
    pub fn path(ctx: &Context, wanted: Wanted, platform: &Platform) -> Self {
        Self::Path(path::PathPrompt::new(ctx, wanted, platform.dialogs.clone()))
    }

    pub fn new_asset(editor: &Editor, kind: Kind) -> Self {
        Self::Name(name::NamePrompt::for_new(editor, kind))
    }

    pub fn games(platform: &Platform) -> Self {
        Self::Games(games::GamesPrompt::new(platform.games_folder.clone()))
    }

    pub fn export(ctx: &Context, session: &Session, format: ExportFormat, platform: &Platform) -> Option<Self> {
        let prompt = export::ExportPrompt::new(ctx, session, format, platform.dialogs.clone())?;
        Some(Self::Export(Box::new(prompt)))
    }

    pub fn motion(session: &Session, platform: &Platform) -> Self {
        Self::Motion(Box::new(motion::MotionPrompt::new(session, platform.dialogs.clone())))
    }

    pub fn rename(symbol: Symbol) -> Self {
        Self::Name(name::NamePrompt::for_rename(symbol))
    }

    pub fn cast(ctx: &Context, table: PathBuf, platform: &Platform) -> Self {
        Self::Cast(Box::new(cast::CastPrompt::new(ctx, table, platform.dialogs.clone())))
    }

    pub fn uses(editor: &Editor, symbol: Symbol) -> Self {
        let located = uses_of(editor.project(), &symbol).into_iter().filter_map(|found| {
            let document = editor.document(&found.file)?;
            Some((document.kind(), document.locate(Problem::warning(found.span, words::title(document), ""))))
        });
        let located = located.collect();
        Self::Uses(symbol, located)
    }

    pub fn show(&mut self, ctx: &Context, session: Option<&Session>) -> Option<Answer> {
        let width: f32 = match self {
            Self::Cast(_) | Self::Import(_) | Self::Export(_) | Self::Uses(..) | Self::Guide => 600.0,
            Self::Keys => 760.0,
            _ => 460.0,
        };
        let frame = Frame::popup(&ctx.global_style()).inner_margin(space::L + space::XS);
        let modal = Modal::new(Id::new(("prompt", std::mem::discriminant(self)))).frame(frame).show(ctx, |ui| {
            ui.set_width(width.min(ctx.content_rect().width() - 4.0 * space::XL));
            ui.spacing_mut().item_spacing.y = space::S;
            match self {
                Self::Path(prompt) => prompt.show(ui, session.map(|session| &session.editor)),
                Self::Games(prompt) => prompt.show(ui),
                Self::Rescue(left) => rescue::show(ui, left),
                Self::Motion(prompt) => prompt.show(ui),
                Self::Name(prompt) => {
                    session.map_or(Some(Answer::Dismissed), |session| prompt.show(ui, &session.editor))
                }
                Self::Cast(prompt) => session.map_or(Some(Answer::Dismissed), |session| prompt.show(ui, session)),
                Self::Import(prompt) => {
                    session.map_or(Some(Answer::Dismissed), |session| prompt.show(ui, &session.editor))
                }
                Self::Export(prompt) => prompt.show(ui),
                Self::Unsaved(departure) => unsaved(ui, departure, session),
                Self::Uses(symbol, uses) => list_uses(ui, symbol, uses),
                Self::Failure(why) => notice(ui, "That did not work", |ui| _ = banner(ui, Severity::Error, why, &[])),
                Self::Guide => notice(ui, &Command::Guide.label(), help::guide),
                Self::Keys => notice(ui, "Keys and gestures", help::keys),
                Self::About => notice(ui, concat!("Mien ", env!("CARGO_PKG_VERSION")), help::about),
            }
        });
        let is_dismissed = modal.should_close();
        modal.inner.or(is_dismissed.then_some(Answer::Dismissed))
    }
}

/// A row of buttons from the right. Gives the index of the one that was clicked.
fn buttons<const N: usize>(ui: &mut Ui, buttons: [Button<'_>; N]) -> Option<usize> {
    ui.add_space(space::XS);
    let add = |ui: &mut Ui| buttons.map(|button| ui.add(button.min_width(80.0)).clicked());
    from_right(ui, add).iter().position(|&clicked| clicked)
}

/// Scrolls what does not fit the window.
fn body<T>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> T) -> T {
    let most = ui.ctx().content_rect().height() - 200.0;
    ScrollArea::vertical()
        .max_height(most)
        .min_scrolled_height(most)
        .auto_shrink([false, true])
        .show(ui, contents)
        .inner
}

fn notice(ui: &mut Ui, heading: &str, contents: impl FnOnce(&mut Ui)) -> Option<Answer> {
    title(ui, heading);
    body(ui, contents);
    buttons(ui, [Button::primary("Close")]).map(|_| Answer::Dismissed)
}

fn unsaved(ui: &mut Ui, departure: &Departure, session: Option<&Session>) -> Option<Answer> {
    title(ui, "Save your changes first?");
    body(ui, |ui| {
        for path in session.map(|session| session.editor.unsaved()).unwrap_or_default() {
            hint(ui, &path.to_string_lossy());
        }
    });
    match buttons(ui, [Button::primary("Save"), Button::secondary("Don't save"), Button::secondary("Cancel")])? {
        2 => Some(Answer::Dismissed),
        choice => Some(Answer::Depart { departure: departure.clone(), saves_first: choice == 0 }),
    }
}

fn list_uses(ui: &mut Ui, symbol: &Symbol, uses: &[(Kind, Diagnostic)]) -> Option<Answer> {
    let mut chosen = None;
    let closed = notice(ui, &format!("Where {} is used", symbol.name), |ui| {
        if uses.is_empty() {
            hint(ui, &format!("Nothing uses this {}.", symbol.space.word()));
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        for (index, (kind, place)) in uses.iter().enumerate() {
            let name = format!("{}, line {}", place.cause, place.line);
            if ui
                .push_id(index, |ui| ui.add(TreeRow::new(words::icon(*kind), &name).detail(place.excerpt.trim())))
                .inner
                .clicked()
            {
                chosen = Some(Answer::Requests(vec![Request::GoTo(place.file.clone(), place.span)]));
            }
        }
    });
    chosen.or(closed)
}

/// A line to type in that keeps the keyboard. Says whether Enter was pressed.
fn line(ui: &mut Ui, label: &str, text: &mut String, is_new: &mut bool) -> bool {
    let edit = egui::TextEdit::singleline(text)
        .id_salt(label)
        .hint_text(label)
        .margin(egui::Margin::symmetric(8, 6))
        .desired_width(f32::INFINITY);
    let mut output = edit.show(ui);
    let id = output.response.id;
    ui.ctx().accesskit_node_builder(id, |node| node.set_label(label));
    let is_entered = output.response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
    if is_entered || !ui.is_sizing_pass() && std::mem::take(is_new) {
        output.response.request_focus();
        output.state.cursor.set_char_range(Some(egui::text::CCursorRange::select_all(&output.galley)));
        output.state.store(ui.ctx(), id);
    }
    is_entered
}
