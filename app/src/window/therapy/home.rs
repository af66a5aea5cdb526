//! The workspace's first page: the list of clients, beside the page of the one who is picked.

use egui::{Context, Ui};
use jiff::civil::Date;
use mien_therapy::{Client, Clients, Clinician, Vault};
use mien_widgets::controls::{Button, MessageLevel, TreeRow, banner, hint};
use mien_widgets::theme::{font, space};
use mien_widgets::{Icon, Theme};

use super::client_page::{ClientDialog, ClientPage};
use super::parts;
use super::request::PageRequest;
use super::scenes::Scenes;
use crate::window::platform::fonts::FallbackFonts;
use crate::window::shared::{display, ui_helpers};

const STEPS: [(&str, &str); 4] = [
    ("Add a client", "Under a pseudonym, on the left. Records stay on this computer."),
    ("Plan, or pick a scene at once", "Set goals and a ladder of steps. Adjust a scene's people with a few sliders."),
    ("Run it together", "Esc pauses and fades the scene at once. Add ratings and notes as you go."),
    ("Finish", "You get a report of the visit, and one of the whole course."),
];
const NOT_ENCRYPTED: &str =
    "These records are not encrypted. Set a passphrase to protect them, and to add clients, plans and visits.";

pub struct Home {
    clients: Vec<Client>,
    /// Why the others cannot be read.
    failures: Vec<String>,
    /// No records are shown until a client is picked, since another client may be in the room.
    picked: Option<ClientPage>,
    /// Read when a hand-over is first asked for.
    colleagues: Option<Vec<Clinician>>,
    pseudonym: String,
    wants_first_client: bool,
    has_new_words: bool,
}

impl Home {
    /// With no client to pick, it picks one whose visit was interrupted.
    pub fn new(store: &Clients, picked: Option<&Client>) -> Self {
        let (mut clients, mut failures) = (Vec::new(), Vec::new());
        for client in store.all() {
            client.map_or_else(|error| failures.push(error.to_string()), |client| clients.push(client));
        }
        let folder = picked.map(|client| client.path().to_owned()).or_else(|| store.interrupted().pop());
        let picked =
            clients.iter().find(|client| Some(client.path()) == folder.as_deref()).cloned().map(ClientPage::new);
        let wants_first_client = clients.is_empty();
        Self {
            clients,
            failures,
            picked,
            colleagues: None,
            pseudonym: String::new(),
            wants_first_client,
            has_new_words: true,
        }
    }

    /// Finds fonts for the scripts that the pseudonyms and the picked client's records are written in.
    pub fn load_fonts(&mut self, ctx: &Context, fonts: &mut FallbackFonts) {
        if std::mem::take(&mut self.has_new_words) {
            fonts.cover(ctx, self.clients.iter().map(|client| &*client.pseudonym));
            let Some(page) = &self.picked else { return };
            let records: Vec<_> =
                page.history.records.iter().map(|record| (&record.heading, &record.entries)).collect();
            fonts.cover(ctx, serde_json::to_string(&(&page.client, records)).as_deref());
        }
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        vault: &Vault,
        store: &Clients,
        scenes: &mut Scenes,
        today: Date,
    ) -> Option<PageRequest> {
        let is_protected = store.clinician().is_none() && {
            let is_chosen = banner(ui, MessageLevel::Warning, NOT_ENCRYPTED, &["Set a passphrase"]).is_some();
            ui.add_space(space::XS);
            is_chosen
        };
        let whole = ui.available_rect_before_wrap();
        let (left, right) = parts::beside(whole, parts::side_width(whole));
        let listed = parts::sheet(ui, "clients", left, |ui| self.show_clients(ui, store));
        let chosen = parts::sheet(ui, "client", right, |ui| {
            let Some(page) = &mut self.picked else {
                show_steps(ui, self.clients.is_empty());
                return None;
            };
            ui.push_id(page.client.path().to_owned(), |ui| page.show(ui, store, scenes, today)).inner
        });
        self.show_dialog(ui.ctx(), vault, store)
            .or(listed)
            .or(chosen)
            .or(is_protected.then_some(PageRequest::SetPassphrase))
    }

    fn show_clients(&mut self, ui: &mut Ui, store: &Clients) -> Option<PageRequest> {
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
        let mut request = is_added.then(|| match store.clinician() {
            Some(_) => store.add(&self.pseudonym).map_or_else(PageRequest::from, PageRequest::Home),
            None => PageRequest::SetPassphrase,
        });
        if matches!(request, Some(PageRequest::Home(_))) {
            ui.memory_mut(egui::Memory::stop_text_input);
        }
        parts::over_disclaimer(ui, |ui| {
            self.failures.iter().for_each(|why| _ = banner(ui, MessageLevel::Warning, why, &[]));
            ui.spacing_mut().item_spacing.y = 2.0;
            for client in &self.clients {
                // The picked one may have been renamed.
                let picked =
                    self.picked.as_ref().map(|page| &page.client).filter(|picked| picked.path() == client.path());
                if ui
                    .add(TreeRow::new(Icon::User, &picked.unwrap_or(client).pseudonym).selected(picked.is_some()))
                    .clicked()
                {
                    request = Some(PageRequest::Home(client.clone()));
                }
            }
        });
        request
    }

    fn show_dialog(&mut self, ctx: &Context, vault: &Vault, store: &Clients) -> Option<PageRequest> {
        let ClientPage { client, history, dialog, .. } = self.picked.as_mut()?;
        let outcome = match dialog.as_mut()? {
            ClientDialog::Erase => {
                let visits = display::counted(history.records.len(), "visit", "visits");
                let consequence = format!("This removes their plan and {visits}, with every note and replay.");
                let is_erased = parts::confirm_erasing(ctx, &client.pseudonym, &consequence)?;
                is_erased.then(|| client.erase().map(|()| format!("{} is erased.", client.pseudonym)))
            }
            ClientDialog::HandOver(picked) => {
                let is_colleague = |other: &Clinician| store.clinician().is_some_and(|own| !own.is(other));
                let colleagues = self
                    .colleagues
                    .get_or_insert_with(|| vault.clinicians().into_iter().filter(is_colleague).collect());
                let about = if colleagues.is_empty() {
                    "No other clinician has a passphrase on this computer. Lock the workspace, and have them choose “Add a clinician”."
                } else {
                    "They get the plan and every visit, and you no longer see this client. Only they can hand the client back."
                };
                let names = parts::distinct(colleagues.iter().map(|colleague| &*colleague.name));
                let chosen = parts::confirm_recipient(
                    ctx,
                    [&format!("Hand over {}?", client.pseudonym), about, "Hand over"],
                    &names,
                    picked,
                )?;
                chosen.map(|index| {
                    store
                        .hand_over(client, &colleagues[index])
                        .map(|()| format!("{} is now with {}.", client.pseudonym, names[index]))
                })
            }
        };
        (*dialog, self.colleagues) = (None, None);
        let outcome = outcome?;
        *self = Self { picked: None, ..Self::new(store, None) };
        Some(outcome.map_or_else(PageRequest::from, |words| PageRequest::Say(MessageLevel::Info, words)))
    }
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
