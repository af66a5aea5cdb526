use std::sync::Arc;
use std::task::Poll;

use egui::{Context, Ui};
use mien_interop::diagrams::{ExportFormat, ExportRefusal, Exported, export};
use mien_program::defs::AssumedScope;
use mien_program::files::output::OutputKind;
use mien_widgets::controls::{Button, MessageLevel, banner, hint};

use super::path::{OutputPathField, refusal_of};
use super::{DialogResult, buttons};
use crate::window::platform::{FileDialogs, PathKind};
use crate::window::session::ProjectSession;
use crate::window::shared::task::BackgroundTask;
use crate::window::shared::ui_helpers::title;

const MAX_REMARKS: usize = 4;

/// Saves or copies the current machine in another format, with its chances for the selected character.
pub struct ExportDialog {
    format: ExportFormat,
    heading: String,
    explanation: String,
    writing: Option<BackgroundTask<Result<Exported, ExportRefusal>>>,
    exported: Option<Result<Exported, ExportRefusal>>,
    destination: OutputPathField,
    failure: Option<String>,
}

impl ExportDialog {
    pub fn new(
        ctx: &Context,
        session: &ProjectSession,
        format: ExportFormat,
        dialogs: Arc<dyn FileDialogs>,
    ) -> Option<Self> {
        let (program, machine, subject) =
            (session.editor.shared_draft().clone(), session.machine()?, session.subject());
        let (name, values) =
            (program.machines.name(machine).clone(), subject.variable_values(&session.view, &program, machine));
        let personality = subject.personality;
        let write = move || {
            export(machine, &AssumedScope { program: &program, personality: &personality, values: &values }, format)
        };
        Some(Self {
            heading: format!("Export {name} as {}", format.title()),
            explanation: format!("{}, with the chances that {} has now.", purpose_of(format), subject.name),
            writing: Some(BackgroundTask::start(ctx, move |_| Some(write()))),
            exported: None,
            destination: OutputPathField::new(&session.editor, &format!("{name}.{}", format.extension()), dialogs),
            failure: None,
            format,
        })
    }

    pub fn show(&mut self, ui: &mut Ui) -> Option<DialogResult> {
        if let Some(Poll::Ready(exported)) = self.writing.as_ref().map(BackgroundTask::poll) {
            (self.writing, self.exported) = (None, exported);
        }
        title(ui, &self.heading);
        hint(ui, &self.explanation);
        let Some(exported) = &self.exported else {
            return self
                .writing
                .as_ref()
                .is_none_or(|task| task.show(ui, "Working"))
                .then_some(DialogResult::Dismissed);
        };
        let exported = match exported {
            Ok(exported) => exported,
            Err(ExportRefusal(why)) => {
                banner(ui, MessageLevel::Error, why, &[]);
                return buttons(ui, [Button::secondary("Close")]).map(|_| DialogResult::Dismissed);
            }
        };

        if !exported.remarks.is_empty() {
            let more =
                exported.remarks.len().checked_sub(MAX_REMARKS + 1).map(|more| format!("And {} more.", more + 1));
            let remarks: Vec<_> = exported.remarks.iter().take(MAX_REMARKS).cloned().chain(more).collect();
            banner(ui, MessageLevel::Info, &remarks.join("\n"), &[]);
        }
        let is_entered = self.destination.show(ui);
        let path = self.destination.path();
        let kind = kind_of(self.format);
        // Writing to a pipe would hold up the window until somebody read it.
        let is_special = path.exists() && !path.is_file();
        let refusal = refusal_of(&self.destination.guard, &path, kind);
        let refusal = refusal.as_deref().or(is_special.then_some("Type the name of an ordinary file."));
        if let Some(message) = refusal.or(self.failure.as_deref()) {
            banner(ui, MessageLevel::Error, message, &[]);
        }
        let save =
            Button::primary(if path.is_file() && refusal.is_none() { "Replace" } else { "Save" }).disabled(refusal);
        let others = ["Browse…", "Copy", "Cancel"].map(Button::secondary);
        match buttons(ui, [save, others[0], others[1], others[2]]).or((is_entered && refusal.is_none()).then_some(0))? {
            0 => {
                let output = self.destination.guard.clone().claim(&path, kind);
                match output.and_then(|output| output.write(exported.text.as_bytes())) {
                    Ok(()) => return Some(DialogResult::Done(format!("Exported {}", path.display()))),
                    Err(error) => self.failure = Some(format!("{error} Choose another path.")),
                }
            }
            1 => self.destination.browse(ui.ctx(), PathKind::Export(self.format)),
            2 => {
                ui.ctx().copy_text(exported.text.clone());
                return Some(DialogResult::Done(format!("Copied as {}", self.format.title())));
            }
            _ => return Some(DialogResult::Dismissed),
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
