//! Splices changed texts into a project's files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use mien_json::diagnostic::Span;
use mien_json::{Content, Edit, JsonNode, Pointer, Segment, pretty, splice};
use mien_program::files::format::{FORMAT, Kind};
use mien_program::files::project::{Document, Storage};
use serde_json::json;

use super::merge::TextChange;
use super::project_lines::ProjectLines;

/// The files after `changes`. `new_paths` has a path for each language that has no file yet.
pub fn rewrite(
    project: &ProjectLines<'_>,
    changes: &[TextChange<'_>],
    new_paths: &BTreeMap<&str, PathBuf>,
) -> Vec<Document> {
    let mut edits = BTreeMap::<&Path, Vec<Edit>>::new();
    for TextChange { id, language, text, .. } in changes {
        let known = project.translations.get(language).map(|file| file.path());
        if let Some(path) = known.or(new_paths.get(language).map(PathBuf::as_path)) {
            let entry = Pointer::to(["lines", id]);
            let edit = if text.is_empty() { Edit::Remove(entry) } else { Edit::Set(entry, json!(text)) };
            edits.entry(path).or_default().push(edit);
        } else {
            for site in project.line(id).into_iter().flat_map(|line| &line.sites) {
                let root = project.files.get(&site.file).and_then(|file| file.root());
                let reworded = root.and_then(|root| reword(root, site.span, id, text));
                edits.entry(&site.file).or_default().extend(reworded.into_iter().flatten());
            }
        }
    }
    let edited = |(path, edits): (&Path, Vec<Edit>)| {
        let document = |text: String| Document::from_text(path, text.into(), Storage::Plain);
        let old = project.files.get(path).map(|file| file.text().to_string());
        let mut file = document(old.unwrap_or_else(|| pretty(&json!({"format": FORMAT}))))?;
        if file.kind() == Kind::Translation && file.root()?.get("lines").is_none() {
            file = document(file.edited(&[Edit::Set(Pointer::to(["lines"]), json!({}))])?)?;
        }
        if let Some(text) = with_lines_spread(&file) {
            file = document(text)?;
        }
        document(file.edited(&edits)?)
    };
    edits.into_iter().filter_map(edited).collect()
}

/// Breaks a translation's `"lines": {}` open, so that each entry that is added gets a line of its own.
fn with_lines_spread(file: &Document) -> Option<String> {
    let lines = file.root()?.get("lines").filter(|_| file.kind() == Kind::Translation)?.span.range();
    let newline = if file.text().contains("\r\n") { "\r\n" } else { "\n" };
    (&file.text()[lines.clone()] == "{}").then(|| splice(file.text(), vec![(lines, format!("{{{newline}  }}"))]))
}

/// Gives the line at `span` a new text, and writes its id beside it, since one that follows from the text would change.
fn reword(root: &JsonNode, span: Span, id: &str, text: &str) -> Option<Vec<Edit>> {
    let pointer = root.pointer_to(span);
    let node = root.at(&pointer)?;
    let (last, above) = pointer.0.split_last()?;
    let is_answer = node.span != span;
    Some(if is_answer {
        let with_id = match node.content {
            Content::Object(_) => Edit::Set(pointer.key("id"), json!(id)),
            _ => Edit::Set(pointer.clone(), json!({"id": id, "value": node.to_value()})),
        };
        vec![with_id, Edit::RenameKey(pointer, text.to_owned())]
    } else if matches!(last, Segment::Key(key) if key == "text") {
        vec![Edit::Set(Pointer(above.to_vec()).key("id"), json!(id)), Edit::Set(pointer, json!(text))]
    } else {
        vec![Edit::Set(pointer, json!({"id": id, "text": text}))]
    })
}
