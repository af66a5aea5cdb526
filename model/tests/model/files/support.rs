use std::fs;
use std::path::{Path, PathBuf};

use mien_model::unstable::compile::compile;
use mien_model::unstable::format::Kind;
use mien_model::unstable::project::ProjectFiles;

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

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

pub fn example_folders() -> Vec<PathBuf> {
    let entries = fs::read_dir(in_repository("projects")).expect("the examples").flatten();
    let mut folders: Vec<_> = entries.map(|entry| entry.path()).filter(|path| path.is_dir()).collect();
    folders.sort();
    assert!(!folders.is_empty());
    folders
}

/// The files that the manual shows.
pub fn manual_examples() -> Vec<(Kind, String)> {
    use Kind::*;
    let pages: [(&str, &[Kind]); 6] = [
        ("files", &[Manifest, Machine, Character, Rules, Goal, Behaviour, Scenario, Cast]),
        ("controllers", &[Controller]),
        ("tuning", &[Targets]),
        ("controls", &[Scenario]),
        ("profiles", &[Profile]),
        ("bodies", &[Posture, Gesture]),
    ];
    let on_page = |(page, kinds): (&str, &[Kind])| {
        let manual = fs::read_to_string(in_repository(&format!("docs/{page}.md"))).expect("a page");
        let examples: Vec<_> =
            manual.split("```").filter_map(|block| block.strip_prefix("json")).map(str::to_owned).collect();
        assert_eq!(examples.len(), kinds.len(), "{page}");
        kinds.iter().copied().zip(examples).collect::<Vec<_>>()
    };
    pages.into_iter().flat_map(on_page).collect()
}
