use egui::Ui;
use mien_program::compile::{ExprContext, Watch, compile_watch, completions};
use mien_program::defs::Program;
use mien_program::defs::expr::{FUNCTIONS, QUESTIONS};
use mien_replay::part::ProjectPart;
use mien_widgets::controls::{ExpressionField, NameCompletion};

use super::result_completions::result_completions;
use crate::window::shared::display;

/// The most project parts offered as completions.
const MAX_PARTS: usize = 2000;

/// A field for a watch, a breakpoint or a scene target. Returns its text when that is committed.
pub fn field(ui: &mut Ui, program: &Program, label: &str, text: &str, hint: &str, takes_focus: bool) -> Option<String> {
    let mut names = Vec::new();
    // There may be thousands, so they are gathered only while something is being typed.
    if ui.ctx().text_edit_focused() {
        let known =
            completions(&program.vocabulary, ExprContext::Watch).into_iter().map(|found| (found.name, found.meaning));
        let functions = FUNCTIONS.into_iter().chain(QUESTIONS).map(|name| (name.to_owned(), "function".to_owned()));
        let results = result_completions(&program.vocabulary).into_iter();
        let signs = Watch::FUNCTIONS.map(|(name, arguments)| (name.to_owned(), format!("{name}({arguments})")));
        let machines = program.machines.names().map(|name| (name.to_owned(), "machine".to_owned()));
        let parts = ProjectPart::all(program)
            .into_iter()
            .filter(|part| !matches!(part, ProjectPart::Rule { .. }))
            .take(MAX_PARTS);
        let all = known
            .chain(functions)
            .chain(results.map(|(name, meaning)| (name.to_owned(), meaning.to_owned())))
            .chain(signs)
            .chain(machines)
            .chain(parts.map(|part| (part.name().to_string(), part.noun().to_owned())));
        names.extend(all.map(|(name, description)| NameCompletion { name, description }));
    }
    let check = |source: &str| match source.trim() {
        "" => Ok(None),
        _ => compile_watch(program, source).map(|_| None).map_err(|problem| display::remedy(&problem.to_string())),
    };
    ExpressionField::new(label, text, &names, &check)
        .hint(hint)
        .take_focus(takes_focus)
        .show(ui)
        .map(|text| text.trim().to_owned())
}
