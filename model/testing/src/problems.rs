//! Checks the problems that some files compile to.

use std::path::PathBuf;

use mien_program::compile::compile;
use mien_program::files::project::ProjectFiles;

pub const MANIFEST: (&str, &str) = ("mien.json", r#"{"format": 1}"#);

/// Checks all the problems of some files, in order. `§` marks the place of each.
/// Each is expected as its severity, then parts of its message, with ` … ` between them.
#[track_caller]
pub fn check(files: &[(&str, &str)], expected: &[&str]) {
    let texts: Vec<_> = files.iter().map(|(path, text)| (*path, text.replace('§', ""))).collect();
    let found = compile(&ProjectFiles::from_texts(texts.iter().map(|(path, text)| (*path, text.as_str())))).diagnostics;
    let messages: Vec<_> = found.iter().map(|problem| format!("{:?} {problem}", problem.severity)).collect();
    let places: Vec<_> = found.iter().map(|problem| (problem.file.clone(), problem.line, problem.column)).collect();
    let mut marks: Vec<_> = files.iter().flat_map(|(path, text)| marks(path, text)).collect();
    marks.sort();
    assert_eq!((places, found.len()), (marks, expected.len()), "{messages:#?}");
    for ((message, expected), problem) in messages.iter().zip(expected).zip(&found) {
        assert!(expected.split(" … ").all(|part| message.contains(part)), "{message:?} is not {expected:?}");
        assert!(!problem.cause.is_empty() && problem.remedy.ends_with(['.', '?']), "{message}");
        assert!(problem.excerpt.chars().count() <= 200, "{message}");
    }
}

fn marks(path: &str, text: &str) -> Vec<(PathBuf, usize, usize)> {
    let mut marks = Vec::new();
    for (index, line) in text.lines().enumerate() {
        let marked = line.chars().enumerate().filter(|&(_, c)| c == '§').enumerate();
        marks.extend(marked.map(|(earlier, (column, _))| (path.into(), index + 1, column + 1 - earlier)));
    }
    marks
}

/// The text of a machine that starts in the state `a`.
pub fn machine(states: &str, transitions: &str) -> String {
    format!(r#"{{"format": 1, "start": "a", "states": {{{states}}}, "transitions": {{{transitions}}}}}"#)
}
