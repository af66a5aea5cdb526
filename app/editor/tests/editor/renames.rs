use mien_editor::{assets, naming};
use mien_program::defs::{Namespace, Symbol};
use mien_program::files::format::Kind;

use crate::folder::{Folder, texts};

#[test]
fn everything_in_every_example_can_be_renamed_as_one_step() {
    for example in ["square", "battle", "campus", "talk", "tavern", "nightwatch"] {
        let folder = Folder::of(example);
        let mut editor = folder.editor();
        let (original, words) = (texts(&editor), &editor.draft().vocabulary);
        let assets = editor.project().documents().filter(|document| document.kind() != Kind::Manifest);
        let symbols: Vec<Symbol> = (assets.map(|document| Namespace::Asset(document.kind()).of(document.name())))
            .chain(words.poles().filter(|pole| !pole.is_built_in()).map(|pole| Namespace::Pole.of(&pole.name)))
            .chain(words.facts.names().map(|name| Namespace::Fact.of(name)))
            .chain(words.groups.names().map(|name| Namespace::Group.of(name)))
            .chain(words.places.names().map(|name| Namespace::Place.of(name)))
            .collect();
        for (number, symbol) in symbols.iter().enumerate() {
            editor.apply(naming::rename(&editor, symbol, &format!("Zoë 挨拶 {number}")).unwrap()).unwrap();
            assert_eq!(editor.diagnostics(), [], "after renaming {symbol:?}");
        }
        assert!(editor.save_all().is_empty());
        assert_eq!(folder.editor().diagnostics(), []);
        assert_eq!(std::iter::from_fn(|| editor.undo()).count(), symbols.len());
        assert_eq!(texts(&editor), original);
    }
}

#[test]
fn a_name_that_is_taken_or_could_leave_the_folder_is_refused() {
    let editor = Folder::of("square").editor();
    for name in ["small_talk", "SMALL_TALK", "../out", "a/b", "a\\b", ".hidden", "", &"x".repeat(300)] {
        assert!(naming::rename(&editor, &Namespace::Asset(Kind::Machine).of("react"), name).is_err(), "{name}");
        assert!(assets::create(editor.project(), Kind::Machine, name).is_err(), "{name}");
    }
    assert!(naming::rename(&editor, &Namespace::State("react".into()).of("gone"), "greeted").is_err());
    assert!(naming::rename(&editor, &Namespace::Fact.of("reply"), "Fear").is_err());
}

#[test]
fn a_rename_that_only_changes_case_keeps_the_file() {
    let folder = Folder::of("square");
    let mut editor = folder.editor();
    editor.apply(naming::rename(&editor, &Namespace::Asset(Kind::Machine).of("react"), "React").unwrap()).unwrap();
    assert!(editor.save_all().is_empty());
    assert_eq!(texts(&folder.editor()), texts(&editor));
}

#[test]
fn every_new_asset_is_free_of_errors() {
    let mut editor = Folder::of("starter").editor();
    for &kind in Kind::ASSETS {
        editor.apply(assets::create(editor.project(), kind, &format!("fresh {}", kind.word())).unwrap().0).unwrap();
        assert!(editor.diagnostics().iter().all(|diagnostic| !diagnostic.is_error()), "{:?}", editor.diagnostics());
    }
}
