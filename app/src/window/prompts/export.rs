use std::sync::Arc;
use std::task::Poll;

use egui::{Context, Ui};
use mien_model::unstable::foreign::{ExportFormat, ExportRefusal, Exported, export};
use mien_model::unstable::output::OutputKind;
use mien_model::unstable::program::Assumed;
use mien_widgets::controls::{Button, Severity, banner, hint};

use super::path::{Destination, refusal_of};
use super::{Answer, buttons};
use crate::window::pieces::title;
use crate::window::session::Session;
use crate::window::task::Task;
use crate::window::{Dialogs, Wanted};

const MOST_REMARKS: usize = 4;

/// Saves or copies the current machine in another format, with its chances for the selected character.
pub struct ExportPrompt {
    format: ExportFormat,
    heading: String,
    explanation: String,
    writing: Option<Task<Result<Exported, ExportRefusal>>>,
    exported: Option<Result<Exported, ExportRefusal>>,
    destination: Destination,
    failure: Option<String>,
}

impl ExportPrompt {
    pub fn new(ctx: &Context, session: &Session, format: ExportFormat, dialogs: Arc<dyn Dialogs>) -> Option<Self> {
        let (program, machine, subject) =
            (session.editor.shared_draft().clone(), session.machine()?, session.subject());
        let (name, values) =
            (program.machines.name(machine).clone(), subject.circumstances(&session.view, &program, machine));
        let personality = subject.personality;
        let write =
            move || export(machine, &Assumed { program: &program, personality: &personality, values: &values }, format);
        Some(Self {
            heading: format!("Export {name} as {}", format.title()),
            explanation: format!("{}, with the chances that {} has now.", purpose_of(format), subject.name),
            writing: Some(Task::start(ctx, move |_| Some(write()))),
            exported: None,
            destination: Destination::new(&session.editor, &format!("{name}.{}", format.extension()), dialogs),
            failure: None,
            format,
        })
    }

    pub fn show(&mut self, ui: &mut Ui) -> Option<Answer> {
        if let Some(Poll::Ready(exported)) = self.writing.as_ref().map(Task::poll) {
            (self.writing, self.exported) = (None, exported);
        }
        title(ui, &self.heading);
        hint(ui, &self.explanation);
        let Some(exported) = &self.exported else {
            return self.writing.as_ref().is_none_or(|task| task.show(ui, "Working")).then_some(Answer::Dismissed);
        };
        let exported = match exported {
            Ok(exported) => exported,
            Err(ExportRefusal(why)) => {
                banner(ui, Severity::Error, why, &[]);
                return buttons(ui, [Button::secondary("Close")]).map(|_| Answer::Dismissed);
            }
        };

        if !exported.remarks.is_empty() {
            let more =
                exported.remarks.len().checked_sub(MOST_REMARKS + 1).map(|more| format!("And {} more.", more + 1));
            let remarks: Vec<_> = exported.remarks.iter().take(MOST_REMARKS).cloned().chain(more).collect();
            banner(ui, Severity::Info, &remarks.join("\n"), &[]);
        }
        let is_entered = self.destination.show(ui);
        let path = self.destination.path();
        let kind = kind_of(self.format);
        // Writing to a pipe would hold up the window until somebody read it.
        let is_special = path.exists() && !path.is_file();
        let refusal = refusal_of(&self.destination.guard, &path, kind);
        let refusal = refusal.as_deref().or(is_special.then_some("Type the name of an ordinary file."));
        if let Some(message) = refusal.or(self.failure.as_deref()) {
            banner(ui, Severity::Error, message, &[]);
        }
        let save =
            Button::primary(if path.is_file() && refusal.is_none() { "Replace" } else { "Save" }).disabled(refusal);
        let others = ["Browse…", "Copy", "Cancel"].map(Button::secondary);
        match buttons(ui, [save, others[0], others[1], others[2]]).or((is_entered && refusal.is_none()).then_some(0))? {
            0 => {
                let output = self.destination.guard.clone().claim(&path, kind);
                match output.and_then(|output| output.write(exported.text.as_bytes())) {
                    Ok(()) => return Some(Answer::Done(format!("Exported {}", path.display()))),
                    Err(error) => self.failure = Some(format!("{error} Choose another path.")),
                }
            }
            1 => self.destination.browse(ui.ctx(), Wanted::Export(self.format)),
            2 => {
                ui.ctx().copy_text(exported.text.clone());
                return Some(Answer::Done(format!("Copied as {}", self.format.title())));
            }
            _ => return Some(Answer::Dismissed),
        }
        None
    }
}

fn kind_of(format: ExportFormat) -> OutputKind {
    match format {
        ExportFormat::Prism => OutputKind::Prism,
        ExportFormat::Dot => OutputKind::Dot,
        ExportFormat::Mermaid => OutputKind::Mermaid,
        ExportFormat::Svg => OutputKind::Svg,
    }
}

fn purpose_of(format: ExportFormat) -> &'static str {
    match format {
        ExportFormat::Prism => "A Markov chain for the PRISM and Storm model checkers",
        ExportFormat::Dot => "A graph for Graphviz",
        ExportFormat::Mermaid => "A state diagram for a wiki or a Markdown page",
        ExportFormat::Svg => "A picture in heat colours",
    }
}
