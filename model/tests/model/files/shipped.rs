//! The examples, schemas and manual that come with Mien.

use std::fs;

use mien_model::unstable::compile::compile;
use mien_model::unstable::format::Kind;
use mien_model::unstable::project::{Document, Location};

use super::support::{example_folders, in_repository};

#[test]
fn every_example_loads_cleanly_and_saves_to_the_same_bytes() {
    for folder in example_folders() {
        let location = Location::of(&folder).unwrap();
        let project = location.load();
        assert!(project.manifest().is_some(), "{folder:?}");
        assert_eq!([compile(&project).diagnostics, location.misnamed()].concat(), [], "{folder:?}");
        for document in project.documents() {
            assert_eq!(document.to_bytes(), fs::read(folder.join(document.path())).unwrap());
            assert_eq!(document.edited(&[]).unwrap(), **document.text());
        }
    }
}

#[test]
fn the_schemas_are_those_of_the_types() {
    for kind in Kind::ALL {
        let path = format!("schemas/{}.schema.json", kind.word());
        let committed = fs::read_to_string(in_repository(&path)).unwrap();
        assert!(committed == format!("{:#}\n", kind.schema()), "run: mien schema {} > {path}", kind.word());
    }
}

#[test]
fn the_manual_shows_one_well_formed_file_of_each_kind() {
    use Kind::*;
    let pages: [(&str, &[Kind]); 6] = [
        ("files", &[Manifest, Machine, Character, Rules, Goal, Behaviour, Scenario, Cast]),
        ("controllers", &[Controller]),
        ("tuning", &[Targets]),
        ("controls", &[Scenario]),
        ("profiles", &[Profile]),
        ("bodies", &[Posture, Gesture]),
    ];
    for (page, kinds) in pages {
        let manual = fs::read_to_string(in_repository(&format!("docs/{page}.md"))).unwrap();
        let examples: Vec<_> = manual.split("```").filter_map(|block| block.strip_prefix("json")).collect();
        assert_eq!(examples.len(), kinds.len(), "{page}");
        for (kind, text) in kinds.iter().zip(examples) {
            let document = Document::from_bytes(kind.file_name("example").as_ref(), text.as_bytes()).unwrap();
            assert_eq!(document.problems(), [], "{text}");
        }
    }
}
