use std::path::PathBuf;
use std::sync::Arc;
use std::task::Poll;

use egui::Ui;
use mien_model::unstable::bvh::{EXTENSION, Take};
use mien_model::unstable::history::Script;
use mien_model::unstable::output::{OutputError, OutputKind};
use mien_model::unstable::scene::Scene;
use mien_model::unstable::time::{seconds, ticks};
use mien_widgets::controls::{Button, Edit, NamePicker, NumberField, Pick, Severity, banner, hint, row};

use super::path::{Destination, refusal_of};
use super::{Answer, buttons};
use crate::window::pieces::title;
use crate::window::session::Session;
use crate::window::task::{Report, Task};
use crate::window::{Dialogs, Wanted};

/// Saves a part of one character's past as BVH.
pub struct MotionPrompt {
    /// Of the branch that was shown, as far as it had run.
    script: Script,
    scene: Arc<Scene>,
    character: String,
    span_s: [f64; 2],
    destination: Destination,
    /// Gives what was done, or why not.
    writing: Option<Task<Result<String, String>>>,
    failure: Option<String>,
}

impl MotionPrompt {
    pub fn new(session: &Session, dialogs: Arc<dyn Dialogs>) -> Self {
        let (script, scene) = (session.view.script.clone(), session.view.scene.clone());
        let character = session.focus().unwrap_or(scene.people.name(scene.user)).to_string();
        Self {
            span_s: whole_s(&script),
            destination: Destination::new(&session.editor, &file_name(&character), dialogs),
            writing: None,
            failure: None,
            script,
            scene,
            character,
        }
    }

    pub fn show(&mut self, ui: &mut Ui) -> Option<Answer> {
        match self.writing.as_ref().map(Task::poll) {
            Some(Poll::Ready(Some(Ok(done)))) => return Some(Answer::Done(done)),
            Some(Poll::Ready(failed)) => (self.writing, self.failure) = (None, failed.and_then(Result::err)),
            _ => {}
        }

        title(ui, Wanted::Motion.title());
        hint(
            ui,
            "Walking, postures, gestures and head turns, for an animation tool. It has 30 frames a second, in centimetres.",
        );
        let is_entered = ui.add_enabled_ui(self.writing.is_none(), |ui| self.fields(ui)).inner;
        if let Some(task) = &self.writing {
            self.writing = if task.show(ui, "Exporting") { None } else { self.writing.take() };
            return None;
        }

        let typed = self.destination.path();
        let is_named = typed.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION));
        let path = if is_named { typed.clone() } else { typed.with_added_extension(EXTENSION) };
        let refusal = Take::within(&self.script, ticks(self.span_s[0])..ticks(self.span_s[1])).err();
        let refusal = refusal.or_else(|| refusal_of(&self.destination.guard, &path, OutputKind::Motion));
        let refusal = refusal.as_deref().or(typed.is_dir().then_some("Type a file's name."));
        if let Some(message) = refusal.or(self.failure.as_deref()) {
            banner(ui, Severity::Error, message, &[]);
        }
        let save =
            Button::primary(if path.is_file() && refusal.is_none() { "Replace" } else { "Export" }).disabled(refusal);
        let clicked = buttons(ui, [save, Button::secondary("Browse…"), Button::secondary("Cancel")]);
        // The dialog has asked only about the name as it was given.
        let is_unasked = !is_named && path.is_file();
        match clicked.or((is_entered && refusal.is_none() && !is_unasked).then_some(0))? {
            0 => self.writing = Some(self.write(ui, path)),
            1 => self.destination.browse(ui.ctx(), Wanted::Motion),
            _ => return Some(Answer::Dismissed),
        }
        None
    }

    /// Says whether the path was entered or picked.
    fn fields(&mut self, ui: &mut Ui) -> bool {
        let names: Vec<_> = self.scene.people.names().collect();
        let picked = row(ui, "Character", |ui| NamePicker::new("Whose motion", Some(&self.character)).show(ui, &names));
        if let Some(character) = picked.and_then(Pick::into_name) {
            if let Some(folder) = self.destination.typed.strip_suffix(&file_name(&self.character)) {
                self.destination.typed = format!("{folder}{}", file_name(&character));
            }
            (self.character, self.failure) = (character, None);
        }
        let [first_s, last_s] = whole_s(&self.script);
        for (time_s, (word, label)) in self.span_s.iter_mut().zip([("From", "Motion from"), ("To", "Motion to")]) {
            let field = NumberField::new(label, *time_s).range(first_s..=last_s).step(0.1).suffix(" s");
            if let Some(Edit::Changed(edited_s) | Edit::Finished(edited_s)) = row(ui, word, |ui| field.show(ui)) {
                (*time_s, self.failure) = (edited_s, None);
            }
        }
        self.destination.show(ui)
    }

    fn write(&self, ui: &Ui, path: PathBuf) -> Task<Result<String, String>> {
        let (script, character, [from, to]) = (self.script.clone(), self.character.clone(), self.span_s.map(ticks));
        let mut guard = self.destination.guard.clone();
        let mut export = move |report: Report<'_>| {
            let unwritable = |error: OutputError| format!("{error} Choose another path.");
            let output = guard.claim(&path, OutputKind::Motion).map_err(unwritable)?;
            let script = Script { end: to.min(script.end), ..script.clone() };
            let take = Take::of(&script, &character, from..to, |run| report(script.share_before(run.tick())));
            let take = take.map_err(|error| error.to_string())?;
            output.write(take.to_string().as_bytes()).map_err(unwritable)?;
            let [from_s, to_s] = [take.ticks().start, take.ticks().end].map(seconds);
            Ok(format!("Exported {character} from {from_s:.1} to {to_s:.1} s as {}", path.display()))
        };
        Task::start(ui.ctx(), move |report| Some(export(report)))
    }
}

/// From start to end, rounded outward to tenths.
fn whole_s(script: &Script) -> [f64; 2] {
    [(seconds(script.start.tick()) * 10.0).floor() / 10.0, (seconds(script.end) * 10.0).ceil() / 10.0]
}

fn file_name(character: &str) -> String {
    format!("{}.{EXTENSION}", character.replace(|letter: char| !letter.is_alphanumeric() && letter != ' ', "-"))
}
