//! What stands before the records: setting a passphrase, unlocking, and restoring a backup.

use std::path::PathBuf;
use std::task::Poll;

use egui::{Context, Label, Rect, RichText, Ui, vec2};
use mien_therapy::{Clients, Clinician, LOSS_WARNING, NewClinician, RecordError, Restored, Vault};
use mien_widgets::Icon;
use mien_widgets::controls::{Button, MessageLevel, NamePicker, Pick, banner, card, hint, toggle};
use mien_widgets::theme::{font, space};

use super::parts;
use crate::window::shared::task::BackgroundTask;
use crate::window::shared::{display, ui_helpers};

const SIZE: egui::Vec2 = vec2(460.0, 470.0);

pub struct SignIn {
    vault: Vault,
    clinicians: Vec<Clinician>,
    /// Whether format 1's records can still be opened as they are.
    has_plain_clients: bool,
    step: SignInStep,
    name: String,
    secret: String,
    repeated: String,
    wants_focus: bool,
    refusal: Option<String>,
    /// Deriving a key takes about a second.
    task: Option<BackgroundTask<Result<SignInOutcome, RecordError>>>,
}

enum SignInStep {
    /// With the place of the clinician who is picked.
    Unlock(usize),
    SetUp,
    /// With whether the key is said to be kept.
    RecoveryKey(NewClinician, bool),
    /// After the recovery key was used.
    NewPassphrase(Clients, Option<String>),
    /// The passphrase is asked for again, since the workspace may have been left unlocked.
    ConfirmPassphrase(Clinician),
    Restore(PathBuf),
}

enum SignInOutcome {
    Step(SignInStep),
    Unlocked(Clients, Option<String>),
}

pub enum SignInRequest {
    /// With what there is to say about it.
    Open(Clients, Option<String>),
    /// Back to the records that were open, or to format 1's.
    Cancel,
    SaveRecoveryKey(NewClinician),
    PickBackup,
}

impl SignIn {
    /// Asks for the passphrase of `last`, or of the first clinician. With no clinician yet, it sets one up.
    pub fn new(vault: &Vault, last: Option<&Clinician>) -> Self {
        let clinicians = vault.clinicians();
        let picked = clinicians.iter().position(|clinician| last.is_some_and(|last| last.is(clinician)));
        let (name, secret, repeated, refusal, task) = Default::default();
        Self {
            step: if clinicians.is_empty() { SignInStep::SetUp } else { SignInStep::Unlock(picked.unwrap_or(0)) },
            has_plain_clients: vault.plain_clients().is_some(),
            vault: vault.clone(),
            wants_focus: true,
            clinicians,
            name,
            secret,
            repeated,
            refusal,
            task,
        }
    }

    pub fn changing_passphrase(vault: &Vault, clinician: &Clinician) -> Self {
        Self { step: SignInStep::ConfirmPassphrase(clinician.clone()), ..Self::new(vault, None) }
    }

    pub fn restoring(vault: &Vault, backup: PathBuf) -> Self {
        Self { step: SignInStep::Restore(backup), ..Self::new(vault, None) }
    }

    fn go_to(&mut self, step: SignInStep) {
        *self = Self { step, ..Self::new(&self.vault, None) };
    }

    fn start(
        &mut self,
        ctx: &Context,
        work: impl FnOnce(&Vault, &str) -> Result<SignInOutcome, RecordError> + Send + 'static,
    ) {
        let (vault, secret) = (self.vault.clone(), self.secret.clone());
        (self.task, self.refusal) = (Some(BackgroundTask::start(ctx, move |_| Some(work(&vault, &secret)))), None);
    }

    pub fn show(&mut self, ui: &mut Ui) -> Option<SignInRequest> {
        if let Some(Poll::Ready(outcome)) = self.task.as_ref().map(BackgroundTask::poll) {
            self.task = None;
            match outcome? {
                Ok(SignInOutcome::Unlocked(clients, words)) => return Some(SignInRequest::Open(clients, words)),
                Ok(SignInOutcome::Step(step)) => self.go_to(step),
                Err(error) => {
                    (self.refusal, self.wants_focus) = (Some(error.to_string()), true);
                    if matches!(error, RecordError::WrongPassphrase) {
                        self.secret.clear();
                    }
                }
            }
        }
        let whole = ui.available_rect_before_wrap();
        let height = if matches!(self.step, SignInStep::SetUp | SignInStep::RecoveryKey(..)) { SIZE.y } else { 350.0 };
        let place = Rect::from_center_size(whole.center(), vec2(SIZE.x, height)).intersect(whole);
        parts::sheet(ui, "sign in", place, |ui| {
            parts::over_disclaimer(ui, |ui| {
                let request = ui.add_enabled_ui(self.task.is_none(), |ui| self.show_step(ui)).inner;
                self.refusal.iter().for_each(|why| _ = banner(ui, MessageLevel::Error, why, &[]));
                self.task.iter().for_each(|_| _ = hint(ui, "One moment…"));
                request
            })
        })
    }

    fn show_step(&mut self, ui: &mut Ui) -> Option<SignInRequest> {
        let ctx = &ui.ctx().clone();
        match &mut self.step {
            &mut SignInStep::Unlock(picked) => return self.show_unlock(ui, picked),
            SignInStep::SetUp => return self.show_set_up(ui),
            SignInStep::RecoveryKey(new, is_kept) => {
                let (new, (is_saved, is_confirmed)) = (new.clone(), show_recovery_key(ui, new, is_kept));
                if is_saved {
                    return Some(SignInRequest::SaveRecoveryKey(new));
                } else if is_confirmed {
                    self.start(ctx, |vault, _| Ok(SignInOutcome::Unlocked(vault.add_clinician(new)?, None)));
                }
            }
            SignInStep::NewPassphrase(clients, words) => {
                let (clients, words) = (clients.clone(), words.clone());
                heading(
                    ui,
                    "Choose a new passphrase",
                    "Your recovery key stays as it is. Earlier backups still open with the old passphrase.",
                );
                if self.ask_new_passphrase(ui, "Change the passphrase") {
                    self.start(ctx, move |vault, secret| {
                        vault.change_passphrase(&clients, secret)?;
                        Ok(SignInOutcome::Unlocked(
                            clients,
                            Some(format!("Your passphrase is changed. {}", words.unwrap_or_default())),
                        ))
                    });
                }
            }
            SignInStep::ConfirmPassphrase(clinician) => {
                let clinician = clinician.clone();
                heading(ui, "Change your passphrase", "First give the present one, or your recovery key.");
                if self.ask_secret(ui, "Continue") {
                    self.start(ctx, move |vault, secret| {
                        Ok(SignInOutcome::Step(SignInStep::NewPassphrase(vault.unlock(&clinician, secret)?, None)))
                    });
                }
            }
            SignInStep::Restore(backup) => {
                let backup = backup.clone();
                let about = "Give the passphrase from when it was made, or the recovery key. It adds clients who are missing here, erased ones too, and repairs damaged files.";
                heading(ui, "Restore a backup", about);
                if self.ask_secret(ui, "Restore") {
                    self.start(ctx, move |vault, secret| {
                        let (clients, Restored { added, repaired, kept }) = vault.restore(&backup, secret)?;
                        let added = display::counted(added, "client", "clients");
                        let words = format!(
                            "Restored: {added} added, {repaired} repaired or completed, and {kept} left unchanged."
                        );
                        Ok(unlocked(clients, secret, Some(words)))
                    });
                }
            }
        }
        ui.add(Button::link("Cancel")).clicked().then_some(SignInRequest::Cancel)
    }

    fn show_unlock(&mut self, ui: &mut Ui, picked: usize) -> Option<SignInRequest> {
        let clinician = self.clinicians[picked].clone();
        heading(
            ui,
            "The records are locked",
            "If you have forgotten your passphrase, type your recovery key in its place.",
        );
        if self.clinicians.len() == 1 {
            parts::subtitle(ui, &clinician.name);
        } else {
            let names = parts::distinct(self.clinicians.iter().map(|clinician| &*clinician.name));
            if let Some(Pick::Name(name)) = NamePicker::new("Clinician", Some(&names[picked])).show(ui, &names) {
                self.go_to(SignInStep::Unlock(names.iter().position(|other| *other == name)?));
            }
        }
        if self.ask_secret(ui, "Unlock") {
            self.start(ui.ctx(), move |vault, secret| Ok(unlocked(vault.unlock(&clinician, secret)?, secret, None)));
        }
        ui.horizontal(|ui| {
            if ui.add(Button::link("Add a clinician").with_icon(Icon::Plus)).clicked() {
                self.go_to(SignInStep::SetUp);
            }
            restore_link(ui)
        })
        .inner
    }

    fn show_set_up(&mut self, ui: &mut Ui) -> Option<SignInRequest> {
        let existing =
            if self.has_plain_clients { " The records that are already on this computer become yours." } else { "" };
        let about = format!("Everything about your clients is encrypted with it, and only you can see them.{existing}");
        heading(ui, "Set a passphrase", &about);
        let (field, is_entered) =
            parts::line(ui, "Your name", "Your name, as colleagues know it", &mut self.name, f32::INFINITY);
        if self.name.is_empty() && std::mem::take(&mut self.wants_focus) {
            field.request_focus();
        }
        self.wants_focus |= is_entered;
        if self.ask_new_passphrase(ui, "Continue") {
            let name = self.name.clone();
            self.start(ui.ctx(), move |vault, secret| {
                Ok(SignInOutcome::Step(SignInStep::RecoveryKey(vault.new_clinician(&name, secret)?, false)))
            });
        }
        hint(ui, &format!("Next you get a recovery key to print. {LOSS_WARNING}"));
        ui.horizontal(|ui| {
            let can_leave = self.has_plain_clients || !self.clinicians.is_empty();
            let is_cancelled = can_leave && ui.add(Button::link("Cancel")).clicked();
            restore_link(ui).or(is_cancelled.then_some(SignInRequest::Cancel))
        })
        .inner
    }

    /// Says whether it was given.
    fn ask_secret(&mut self, ui: &mut Ui, verb: &str) -> bool {
        // A recovery key is too long to type blind.
        let is_hidden = !Vault::is_recovery_key(&self.secret);
        let (field, is_entered) = parts::secret(ui, "Passphrase", &mut self.secret, is_hidden);
        if ui.is_enabled() && std::mem::take(&mut self.wants_focus) {
            field.request_focus();
        }
        let refusal = self.secret.is_empty().then_some("Type the passphrase first.");
        (parts::wide(ui, Button::primary(verb).disabled(refusal)) || is_entered) && refusal.is_none()
    }

    /// Says whether it was given twice, and alike.
    fn ask_new_passphrase(&mut self, ui: &mut Ui, verb: &str) -> bool {
        let (first, is_first_entered) = parts::secret(ui, "New passphrase", &mut self.secret, true);
        let (second, is_entered) = parts::secret(ui, "The same again", &mut self.repeated, true);
        if ui.is_enabled() && std::mem::take(&mut self.wants_focus) {
            first.request_focus();
        } else if is_first_entered {
            second.request_focus();
        }
        let is_given = parts::wide(ui, Button::primary(verb)) || is_entered && !is_first_entered;
        if is_given && self.secret != self.repeated {
            self.refusal = Some("The two passphrases differ. Type both again.".to_owned());
            (self.secret, self.repeated, self.wants_focus) = (String::new(), String::new(), true);
            return false;
        }
        is_given
    }
}

/// Whoever needed their recovery key needs a new passphrase.
fn unlocked(clients: Clients, secret: &str, words: Option<String>) -> SignInOutcome {
    if Vault::is_recovery_key(secret) {
        SignInOutcome::Step(SignInStep::NewPassphrase(clients, words))
    } else {
        SignInOutcome::Unlocked(clients, words)
    }
}

fn heading(ui: &mut Ui, title: &str, about: &str) {
    ui.add_space(space::XS);
    ui.horizontal(|ui| {
        Icon::Lock.show(ui, 20.0, mien_widgets::Theme::of(ui.ctx()).accent);
        ui_helpers::title(ui, title);
    });
    hint(ui, about);
    ui.add_space(space::XS);
}

fn restore_link(ui: &mut Ui) -> Option<SignInRequest> {
    ui.add(Button::link("Restore a backup…").with_icon(Icon::Folder)).clicked().then_some(SignInRequest::PickBackup)
}

/// Says whether it is to be saved for printing, and whether to go on.
fn show_recovery_key(ui: &mut Ui, new: &NewClinician, is_kept: &mut bool) -> (bool, bool) {
    heading(
        ui,
        "Your recovery key",
        "It opens your records if you forget your passphrase. Print it or write it down, and lock it away. It is shown only now.",
    );
    card(ui, |ui| {
        ui.add(Label::new(RichText::new(new.grouped_recovery_key()).font(font::semibold(15.0))).wrap().selectable(true))
    });
    let is_saved = ui.add(Button::secondary("Save a page to print…").with_icon(Icon::Save)).clicked();
    banner(ui, MessageLevel::Warning, LOSS_WARNING, &[]);
    ui.horizontal(|ui| {
        *is_kept = toggle(ui, "I have kept the key", *is_kept).unwrap_or(*is_kept);
        ui.label("I have printed the key, or written it down");
    });
    let refusal = (!*is_kept).then_some("First keep the key, and say so above.");
    (is_saved, parts::wide(ui, Button::primary("Protect the records").disabled(refusal)))
}
