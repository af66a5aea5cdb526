//! `mien lines`.

use std::path::{Path, PathBuf};

use clap::ArgGroup;
use encoding_rs::Encoding;
use mien_base::words::counted;
use mien_editor::{ProjectEditor, lines};
use mien_interop::lines::{ImportOptions, LinesError};
use mien_json::diagnostic::{Diagnostic, Severity};
use mien_program::files::output::OutputKind;
use mien_program::files::project::{Location, read_limited};

use super::failure::Failure;
use super::{output, report};

#[derive(clap::Args)]
#[command(group(ArgGroup::new("direction").required(true).args(["out", "from"])))]
pub struct LinesArgs {
    /// A project's folder
    project: PathBuf,
    /// The CSV file to write every line to
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The CSV file whose texts and translations go into the project
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// A language that the project does not have yet, such as de. It gets a column
    #[arg(long = "language", value_name = "NAME", value_parser = trimmed)]
    languages: Vec<String>,
    /// The sheet's encoding, such as windows-1252, if it is not UTF-8
    #[arg(long, value_name = "LABEL", value_parser = super::encoding::parse, conflicts_with = "out")]
    encoding: Option<&'static Encoding>,
    /// With --from, overwrite texts that the project has changed too. With --out, replace a sheet that has been edited
    #[arg(long)]
    force: bool,
}

fn trimmed(name: &str) -> Result<String, std::convert::Infallible> {
    Ok(name.trim().to_owned())
}

pub fn execute(options: &LinesArgs) -> Result<(), Failure> {
    let editor = ProjectEditor::open(Location::of(&options.project).map_err(Failure::input)?);
    // The lines in a folder that cannot be read would be missing.
    if let Some(problem) = editor.location().unreadable_folders().first() {
        return Err(Failure::input(problem));
    }
    match (&options.out, &options.from) {
        (Some(out), _) => export(&editor, out, options),
        (_, Some(sheet)) => import(editor, sheet, options),
        (None, None) => Err(Failure::WrongCall("Give --out or --from.".to_owned())),
    }
}

fn export(editor: &ProjectEditor, path: &Path, options: &LinesArgs) -> Result<(), Failure> {
    let out = editor.output_guard().claim(path, OutputKind::Lines)?;
    let sheet = lines::export(editor.project(), &options.languages).map_err(|error| match error {
        LinesError::Language(why) => Failure::WrongCall(why),
        error => refusal(editor, path, error),
    })?;
    if out.replaces() && !options.force && lines::holds_unimported_work(editor.project(), path) {
        return Err(Failure::Input(format!(
            "{} has edits that the project lacks. Bring them in with --from, give --out another path, or add --force.",
            path.display()
        )));
    }
    out.write(&sheet.bytes)?;
    let languages =
        if sheet.languages.is_empty() { String::new() } else { format!(", with {}", sheet.languages.join(", ")) };
    output::lines(&[format!("Wrote {}: {}{languages}.", path.display(), counted(sheet.lines, "line", "lines"))])
}

fn import(mut editor: ProjectEditor, path: &Path, options: &LinesArgs) -> Result<(), Failure> {
    let bytes = read_limited(path).map_err(|error| {
        Failure::Input(format!("Cannot read {}: {error}. Check the path and its permissions.", path.display()))
    })?;
    let asked = ImportOptions {
        encoding: options.encoding,
        new_languages: options.languages.clone(),
        overwrites: options.force,
    };
    let imported = lines::import(editor.project(), &bytes, &asked).map_err(|error| refusal(&editor, path, error))?;
    imported.warnings.iter().for_each(|issue| report::table_issue(Severity::Warning, path, issue));
    if imported.files.is_empty() {
        return output::lines(&["The sheet changes nothing."]);
    }
    editor.apply(lines::change(&imported)).map_err(Failure::Input)?;
    let failures = editor.save_all();
    if !failures.is_empty() {
        failures.iter().for_each(|failure| report::error(failure));
        // Saving first takes in what has changed on disk, as an undo step of its own.
        let is_restored = editor.conflicts().next().is_none()
            && editor.undo().is_some_and(|undone| undone.label == lines::LABEL)
            && editor.save_all().is_empty();
        let fate = if is_restored { "Nothing was changed" } else { "Only some files were changed" };
        return Err(Failure::Input(format!("{fate}. Import the sheet again once that is put right.")));
    }
    let written = imported.files.iter().map(|(file, _)| format!("Wrote {}.", file.display()));
    output::lines(&written.chain([format!("{}.", imported.summary())]).collect::<Vec<_>>())
}

fn refusal(editor: &ProjectEditor, sheet: &Path, error: LinesError) -> Failure {
    match &error {
        LinesError::Project(problems) => {
            let rooted = |it: &Diagnostic| Diagnostic { file: editor.location().root.join(&it.file), ..it.clone() };
            problems.iter().for_each(|problem| report::diagnostic(&rooted(problem)));
        }
        LinesError::Sheet(faults) | LinesError::Conflicts(faults) => {
            faults.issues.iter().for_each(|issue| report::table_issue(Severity::Error, sheet, issue));
        }
        LinesError::Language(_) => {}
    }
    let or_else = if matches!(error, LinesError::Conflicts(_)) { " To let it, add --force." } else { "" };
    Failure::Input(format!("{error}{or_else}"))
}
