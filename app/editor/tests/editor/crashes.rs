use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use mien_base::random::Rng;
use mien_editor::{ProjectEditor, naming};
use mien_program::compile::compile;
use mien_program::defs::Namespace;
use mien_program::files::format::Kind;
use mien_program::files::project::{Changes, Location, ProjectFiles};

use super::{base_in, greet_base};
use crate::folder::{Folder, REACT, texts};

const PROJECT: &str = "MIEN_TEST_SAVE_FOREVER";
const NAMES: [&str; 2] = ["go_away", "walk_off"];

/// Renames a behaviour that several machines use, there or back.
fn rename(editor: &mut ProjectEditor) {
    let from = usize::from(editor.project().find(Kind::Behaviour, NAMES[0]).is_none());
    let change = naming::rename(editor, &Namespace::Asset(Kind::Behaviour).of(NAMES[from]), NAMES[1 - from]);
    editor.apply(change.expect("a rename")).expect("an edit");
}

#[test]
#[ignore = "other tests run this as a process to kill"]
fn save_until_killed() {
    let Some(project) = std::env::var_os(PROJECT) else { return };
    let mut editor = ProjectEditor::open(Location::of(Path::new(&project)).unwrap());
    loop {
        rename(&mut editor);
        eprintln!("saving");
        assert_eq!(editor.save_all(), [""; 0]);
    }
}

/// A process that is about to make its first save.
fn saving_forever(folder: &Folder) -> Child {
    let mut command = Command::new(std::env::current_exe().expect("this program"));
    command.args(["--ignored", "--nocapture", "save_until_killed"]).env(PROJECT, folder.project());
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().expect("a process");
    let mut said = BufReader::new(child.stderr.as_mut().expect("a pipe")).lines();
    assert_eq!(said.next().expect("a line").expect("text"), "saving");
    child
}

#[test]
fn killing_a_save_that_spans_files_200_times_never_leaves_a_broken_project() {
    let (folder, mut rng, mut caught_midway) = (Folder::of("square"), Rng::new(1, &[]), 0);
    let (location, mut editor) = (Location::of(&folder.project()).unwrap(), folder.editor());
    let versions = [(); 2].map(|()| {
        rename(&mut editor);
        editor.project().clone()
    });
    for kill in 0..200 {
        let mut child = saving_forever(&folder);
        // Aimed by what is on disk, and not by the clock, so that most land in the middle on any machine.
        let journal = folder.path(".mien-saving");
        while kill % 4 != 0 && !journal.exists() && child.try_wait().unwrap().is_none() {}
        std::thread::sleep(Duration::from_micros(rng.below(2000) as u64));
        child.kill().unwrap();
        child.wait().unwrap();

        assert!(versions.iter().any(|version| version.has_texts_of(&location.load())), "after kill {kill}");
        caught_midway += usize::from(!location.read_all().has_texts_of(&location.load()));
    }
    assert!(caught_midway > 0, "no kill fell within a save");
    let mut editor = folder.editor();
    assert!(editor.save_all().is_empty() && !folder.path(".mien-saving").exists());
    assert_eq!(compile(&location.read_all()).diagnostics, []);
}

#[test]
fn killing_a_save_of_one_file_does_not_mix_it_with_an_earlier_cut_save() {
    for kill in 0..50 {
        let folder = Folder::of("square");
        let (location, mut editor) = (Location::of(&folder.project()).unwrap(), folder.editor());
        let (before, old_text) = (editor.project().clone(), folder.read(REACT));
        rename(&mut editor);
        let after = editor.project();
        // One file has the new name already, and a cut save holds the rest. So renaming back writes only that file.
        folder.write(REACT, after.get(Path::new(REACT)).unwrap().text().to_string());
        assert_ne!(folder.read(REACT), old_text);
        let rest = editor.unsaved().into_iter().filter(|&path| path != Path::new(REACT));
        location.begin_save(&Changes::of(rest, &before, after)).unwrap();

        let mut child = saving_forever(&folder);
        while folder.read(REACT) != old_text && child.try_wait().unwrap().is_none() {}
        child.kill().unwrap();
        child.wait().unwrap();
        assert!([&before, after].iter().any(|version| version.has_texts_of(&location.load())), "after kill {kill}");
    }
}

#[test]
fn a_cut_save_yields_to_a_later_edit_and_cannot_name_a_file_outside_the_project() {
    let folder = Folder::of("square");
    let (location, mut editor) = (Location::of(&folder.project()).unwrap(), folder.editor());
    editor.apply(greet_base(7.0)).unwrap();
    location.begin_save(&editor.unsaved_changes()).unwrap();
    assert_eq!((base_in(folder.editor().draft()), folder.editor().unsaved().len()), (7.0, 1));
    folder.write(REACT, folder.read(REACT) + "\n");
    assert!(folder.editor().unsaved().is_empty());

    let outside = folder.beside("b.goal.json");
    let mut paths = vec!["../a.goal.json", outside.to_str().unwrap(), ".git/c.goal.json"];
    #[cfg(unix)]
    paths.extend(std::os::unix::fs::symlink(folder.beside(""), folder.path("link")).map(|()| "link/d.goal.json"));
    let (strays, before) = (ProjectFiles::from_texts(paths.iter().map(|&path| (path, "{}"))), texts(&folder.editor()));
    location.begin_save(&Changes::of(paths.iter().map(Path::new), &ProjectFiles::default(), &strays)).unwrap();
    assert_eq!(texts(&folder.editor()), before);
}
