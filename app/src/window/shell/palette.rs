//! The palette: one search over every command, and everything in the project.

use egui::Context;
use mien_editor::outline::{self, OutlineEntry};
use mien_program::files::format::Kind;
use mien_widgets::Icon;
use mien_widgets::controls::{CommandPalette, PaletteItem};

use super::menus::refusal;
use crate::window::context::Request;
use crate::window::context::command::WindowCommand;
use crate::window::session::ProjectSession;
use crate::window::shared::display;

/// Its offers are gathered once, as it opens. Of those that match equally well, the earlier come first.
#[derive(Default)]
pub struct Palette {
    widget: CommandPalette,
    items: Vec<PaletteItem>,
    /// One for each item.
    requests: Vec<Request>,
}

impl Palette {
    pub fn open(&mut self, ctx: &Context, session: Option<&ProjectSession>) {
        *self = Self::default();
        self.widget.open();
        for command in WindowCommand::all().filter(|&command| command != WindowCommand::Palette) {
            self.items.push(PaletteItem {
                label: command.label(),
                shortcut: command.shortcut_text(ctx),
                disabled_reason: refusal(command, session).map(str::to_owned),
                ..Default::default()
            });
            self.requests.push(Request::Command(command));
        }
        session.into_iter().for_each(|session| self.offer_project(session));
    }

    pub fn is_open(&self) -> bool {
        self.widget.is_open()
    }

    pub fn show(&mut self, ctx: &Context) -> Option<Request> {
        let chosen = self.widget.show(ctx, &self.items).map(|index| self.requests.swap_remove(index));
        if !self.is_open() {
            *self = Self::default();
        }
        chosen
    }

    fn offer_project(&mut self, session: &ProjectSession) {
        let editor = session.shown_editor();
        for document in editor.project().documents() {
            let detail = match document.kind() {
                Kind::Manifest => "facts, traits, moods, attitudes, groups, senses, events, actions",
                kind => kind.word(),
            };
            let open = Request::Open(document.path().to_owned());
            self.offer(display::title(document), detail.to_owned(), display::icon(document.kind()), open);
        }
        let (placed, others): (Vec<_>, Vec<_>) =
            session.view.scene.people.iter().partition(|(.., person)| person.is_placed);
        placed.into_iter().for_each(|(_, name, _)| self.offer_person(name));

        let in_files = editor.project().documents().flat_map(|document| outline::entries_in(document));
        let mut entries: Vec<_> = in_files.chain(outline::entries_by_use(editor.draft())).collect();
        let front = session.tabs.current(editor.project()).map(|document| document.path());
        entries.sort_by_cached_key(|entry| Some(entry.document.path()) != front);
        for entry in entries {
            let (detail, icon) = (format!("{} in {}", entry.noun, display::title(entry.document)), icon(&entry));
            self.offer(entry.name, detail, icon, Request::Reveal(entry.document.path().to_owned(), entry.pointer));
        }
        others.into_iter().for_each(|(_, name, _)| self.offer_person(name));
    }

    fn offer_person(&mut self, name: &str) {
        self.offer(name, "on the stage".to_owned(), Icon::User, Request::Focus(name.into()));
    }

    fn offer(&mut self, label: &str, detail: String, icon: Icon, request: Request) {
        self.items.push(PaletteItem { label: label.to_owned(), detail, icon: Some(icon), ..Default::default() });
        self.requests.push(request);
    }
}

fn icon(entry: &OutlineEntry<'_>) -> Icon {
    match entry.noun {
        "state" => Icon::State,
        "transition" => Icon::Transition,
        "note" => Icon::Note,
        "line" => Icon::Translation,
        "event" | "scheduled event" => Icon::Event,
        "character" | "person" => Icon::Character,
        "crowd" => Icon::Crowd,
        "arrival" => Icon::Arrival,
        "action" | "argument" | "result" => Icon::Play,
        "zone" => Icon::Zone,
        "object" => Icon::Object,
        "path" => Icon::Path,
        "wall" => Icon::Wall,
        "door" => Icon::Door,
        _ => display::icon(entry.document.kind()),
    }
}
