//! The workspace's first page: the clients, and for one of them the scenes and the earlier visits.

use egui::Ui;
use mien_therapy::{Client, Clients, RecordError, Scale};
use mien_widgets::controls::{Button, MessageLevel, TextField, TreeRow, banner, caption, hint, segmented};
use mien_widgets::theme::{font, space};
use mien_widgets::{Icon, Theme};

use super::history::History;
use super::scenes::Scenes;
use super::{Go, parts};
use crate::window::platform::fonts::FallbackFonts;
use crate::window::shared::{display, ui_helpers};

const STEPS: [(&str, &str); 4] = [
    ("Add a client", "Under a pseudonym, on the left. Records stay on this computer."),
    ("Pick a scene and a level", "Then adjust its people with a few sliders, also while it runs."),
    ("Run it together", "Esc pauses and fades the scene at once. Add ratings and notes as you go."),
    ("Finish", "You get a report, and can replay, repeat and compare visits."),
];

pub struct Home {
    clients: Vec<Client>,
    /// Why the others cannot be read.
    failures: Vec<String>,
    /// No records are shown until a client is picked, since another client may be in the room.
    picked: Option<(Client, History)>,
    pseudonym: String,
    wants_first_client: bool,
    is_deleting: bool,
    has_new_words: bool,
}

impl Home {
    /// With no client to pick, it picks one whose visit was interrupted.
    pub fn new(store: &Clients, picked: Option<&Client>) -> Self {
        let (mut clients, mut failures) = (Vec::new(), Vec::new());
        for client in store.all() {
            client.map_or_else(|error| failures.push(error.to_string()), |client| clients.push(client));
        }
        clients.sort_by_key(|client| client.pseudonym.to_lowercase());
        let interrupted =
            || store.interrupted().into_iter().max_by_key(|(_, record)| record.heading.began).map(|(client, _)| client);
        let picked = picked
            .cloned()
            .or_else(interrupted)
            .and_then(|picked| clients.iter().find(|client| client.folder() == picked.folder()));
        let picked = picked.map(|client| (client.clone(), History::of(client)));
        Self {
            wants_first_client: clients.is_empty(),
            clients,
            failures,
            picked,
            pseudonym: String::new(),
            is_deleting: false,
            has_new_words: true,
        }
    }

    pub fn show(&mut self, ui: &mut Ui, store: &Clients, scenes: &mut Scenes, fonts: &mut FallbackFonts) -> Option<Go> {
        if std::mem::take(&mut self.has_new_words) {
            let entries: Vec<_> = self
                .picked
                .iter()
                .flat_map(|(_, history)| &history.records)
                .map(|record| (&record.heading, &record.entries))
                .collect();
            fonts.cover(ui.ctx(), serde_json::to_string(&(&self.clients, entries)).as_deref());
        }
        let whole = ui.available_rect_before_wrap();
        let (left, right) = parts::beside(whole, parts::side_width(whole));
        let listed = parts::sheet(ui, "clients", left, |ui| self.show_clients(ui, store));
        let chosen = parts::sheet(ui, "client", right, |ui| {
            let Some((client, history)) = &mut self.picked else {
                show_steps(ui, self.clients.is_empty());
                return None;
            };
            let headed = ui
                .push_id(client.folder().to_owned(), |ui| show_heading(ui, store, client, &mut self.is_deleting))
                .inner;
            parts::scroll(ui, |ui| {
                let unfinished = history.show_unfinished(ui, client);
                parts::subtitle(ui, "Begin a visit");
                let begun = scenes.show(ui, client).map(|start| Go::Begin(client.clone(), start));
                ui.add_space(space::S);
                history.show(ui, client).or(begun).or(unfinished).or(headed)
            })
        });
        self.confirm_deleting(ui, store).or(listed).or(chosen)
    }

    fn show_clients(&mut self, ui: &mut Ui, store: &Clients) -> Option<Go> {
        ui_helpers::title(ui, "Clients");
        let is_added = ui_helpers::from_right(ui, |ui| {
            let is_clicked = ui.add(Button::primary("Add client")).clicked();
            let (field, is_entered) = parts::line(ui, "Pseudonym", "Pseudonym", &mut self.pseudonym, f32::INFINITY);
            if std::mem::take(&mut self.wants_first_client) {
                field.request_focus();
            }
            is_entered || is_clicked
        });
        hint(ui, "A code like P-014, not a real name.");
        let mut go = is_added.then(|| store.add(&self.pseudonym).map_or_else(Go::from, Go::Home));
        if matches!(go, Some(Go::Home(_))) {
            ui.memory_mut(egui::Memory::stop_text_input);
        }
        parts::over_disclaimer(ui, |ui| {
            self.failures.iter().for_each(|why| _ = banner(ui, MessageLevel::Warning, why, &[]));
            ui.spacing_mut().item_spacing.y = 2.0;
            for client in &self.clients {
                let is_picked = self.picked.as_ref().is_some_and(|(picked, _)| picked.folder() == client.folder());
                if ui.add(TreeRow::new(Icon::User, &client.pseudonym).selected(is_picked)).clicked() {
                    go = Some(Go::Home(client.clone()));
                }
            }
        });
        go
    }

    fn confirm_deleting(&mut self, ui: &Ui, store: &Clients) -> Option<Go> {
        let (client, history) = self.picked.as_ref().filter(|_| self.is_deleting)?;
        let visits = display::counted(history.records.len(), "visit", "visits");
        let consequence = format!("This removes {visits}, with every note, replay and report.");
        let is_deleted = parts::confirm_deleting(ui.ctx(), &client.pseudonym, &consequence)?;
        self.is_deleting = false;
        let deleted = is_deleted.then(|| client.delete().map(|()| format!("{} is deleted.", client.pseudonym)))?;
        *self = Self { picked: None, ..Self::new(store, None) };
        Some(deleted.map_or_else(Go::from, |words| Go::Say(MessageLevel::Info, words)))
    }
}

fn show_heading(ui: &mut Ui, store: &Clients, client: &mut Client, is_deleting: &mut bool) -> Option<Go> {
    let mut changed: Option<Result<(), RecordError>> = None;
    let is_exported = ui_helpers::from_right(ui, |ui| {
        *is_deleting |= ui.add(Button::icon(Icon::Trash, "Delete this client…")).clicked();
        let is_exported =
            ui.add(Button::secondary("Export…").tooltip("Copy all of this client's records to a folder")).clicked();
        ui.add_space(space::S);
        let switch = |ui: &mut Ui| segmented(ui, &["0–10", "0–100"], usize::from(client.scale == Scale::Hundred));
        if let Some(index) = ui.allocate_ui(egui::vec2(120.0, space::CONTROL), switch).inner {
            changed = Some(client.change(|client| client.scale = [Scale::Ten, Scale::Hundred][index]));
        }
        caption(ui, "Ratings");
        ui_helpers::from_left(ui, |ui| {
            ui.style_mut().override_font_id = Some(font::semibold(17.0));
            ui.visuals_mut().text_edit_bg_color = Some(egui::Color32::TRANSPARENT);
            let renamed = TextField::new("This client's pseudonym", &client.pseudonym).width(220.0).show(ui);
            changed = renamed.map(|pseudonym| store.rename(client, &pseudonym)).or(changed.take());
        });
        is_exported
    });
    ui.add_space(space::XS);
    let changed = changed.map(|result| result.map_or_else(Go::from, |()| Go::Home(client.clone())));
    is_exported.then(|| Go::Export(client.clone(), None)).or(changed)
}

fn show_steps(ui: &mut Ui, is_first_time: bool) {
    let place = egui::Rect::from_center_size(ui.max_rect().center(), egui::vec2(520.0, 400.0)).intersect(ui.max_rect());
    parts::within(ui, "steps", place, |ui| {
        ui_helpers::title(
            ui,
            if is_first_time {
                "Practise a social scene with a client"
            } else {
                "Pick a client on the left, or add one"
            },
        );
        ui.add_space(space::S);
        for (index, (title, detail)) in STEPS.into_iter().enumerate() {
            ui.horizontal(|ui| {
                let (theme, (_, disc)) = (Theme::of(ui.ctx()), ui.allocate_space(egui::Vec2::splat(32.0)));
                ui.painter().circle_filled(disc.center(), 16.0, theme.selected);
                ui.painter().text(disc.center(), egui::Align2::CENTER_CENTER, index + 1, font::heading(), theme.accent);
                ui.add_space(space::S);
                ui.vertical(|ui| {
                    ui.spacing_mut().item_spacing.y = 2.0;
                    parts::subtitle(ui, title);
                    hint(ui, detail);
                });
            });
            ui.add_space(space::S);
        }
    });
}
