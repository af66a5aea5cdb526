//! New names: renames that reach every use, and facts that are declared by typing them.

use std::path::Path;

use mien_json::diagnostic::quoted;
use mien_json::{Edit, Pointer};
use mien_program::compile::{rewrite_uses, uses_of};
use mien_program::defs::expr::ExprRole;
use mien_program::defs::{Namespace, Renames, Scenario, Symbol};
use mien_program::files::format::Kind;
use mien_program::files::project::{Document, ProjectFiles, Storage};
use serde_json::json;

use super::assets::{new_path, pin_targets, with_article};
use super::controller::{renamed_bends, units_of};
use super::{Change, ProjectEditor};

/// Renames something everywhere: in every file, and inside expressions.
pub fn rename(editor: &ProjectEditor, symbol: &Symbol, new_name: &str) -> Result<Change, String> {
    let project = editor.project();
    let mut change = Change::new(format!("Rename {}", symbol.name));
    if *symbol.name == *new_name {
        return Ok(change);
    }
    check_new_name(editor, symbol, new_name)?;
    let is_local = matches!(
        symbol.space,
        Namespace::State(_) | Namespace::Transition(_) | Namespace::Person(_) | Namespace::Control(_)
    );
    if let Some(broken) = project.documents().find(|document| document.root().is_none()).filter(|_| !is_local) {
        return Err(format!("{} cannot be read, and may use this name. Mend it first.", broken.path().display()));
    }
    let mut texts = rewrite_uses(&with_bends_renamed(editor, symbol, new_name), symbol, new_name);
    texts.extend(match symbol.space {
        Namespace::Asset(Kind::Machine) => pin_targets(project, &symbol.name, new_name),
        Namespace::Asset(Kind::Targets) => pin_targets(project, &symbol.name, &symbol.name),
        _ => None,
    });
    if matches!(symbol.space, Namespace::Person(_)) {
        texts.iter_mut().for_each(|(path, text)| keep_seed_name(editor, path, text, &symbol.name, new_name));
    }
    if let Namespace::Asset(kind) = symbol.space
        && let Some(old) = project.find(kind, &symbol.name)
    {
        let own = texts.iter().position(|(path, _)| path == old.path()).map(|index| texts.remove(index).1);
        let path = old.path().with_file_name(kind.file_name(new_name));
        change = change.write(&path, own.unwrap_or_else(|| old.text().to_string())).delete(old.path());
    }
    let change = texts.into_iter().fold(change, |change, (path, text)| change.write(&path, text));
    // Nothing outside the files knows a parameter by its name.
    let is_followed = !matches!(symbol.space, Namespace::Parameter(_));
    Ok(if is_followed { change.renaming(Renames::of(symbol.clone(), new_name)) } else { change })
}

/// Writes down the name that has seeded a renamed character, crowd or arrival, so that they stay the same people.
/// `text` is the scenario's after the rename.
fn keep_seed_name(editor: &ProjectEditor, path: &Path, text: &mut String, old_name: &str, new_name: &str) {
    let Some(renamed) = Document::from_text(path, text.as_str().into(), Storage::Plain) else { return };
    let Some(scenario) = editor.draft().scenarios.get(renamed.name()) else { return };
    let seed_names = [
        ("characters", scenario.placements.iter().find(|it| *it.name == *old_name).map(|it| &it.seed_name)),
        ("crowds", scenario.crowds.iter().find(|it| *it.name == *old_name).map(|it| &it.seed_name)),
        ("arrivals", scenario.arrivals.get(old_name).map(|it| &it.seed_name)),
    ];
    let edits = seed_names.into_iter().filter_map(|(map, seed_name)| {
        let (key, seed_name) = (Pointer::to([map, new_name, "seed_name"]), seed_name?);
        Some(if **seed_name == *new_name { Edit::Remove(key) } else { Edit::Set(key, json!(**seed_name)) })
    });
    if let Some(edited) = renamed.edited(&edits.collect::<Vec<_>>()) {
        *text = edited;
    }
}

/// The compiler does not know that the key of a wire's bend names its ends.
fn with_bends_renamed(editor: &ProjectEditor, symbol: &Symbol, new_name: &str) -> ProjectFiles {
    let edits = editor.project().of_kind(Kind::Controller).flat_map(|document| {
        let prefix = match &symbol.space {
            Namespace::Node(controller) if controller == document.name() => "",
            Namespace::Asset(Kind::Posture | Kind::Gesture) => ".",
            _ => return Vec::new(),
        };
        let [old, new] = [&*symbol.name, new_name].map(|name| format!("{prefix}{name}"));
        let edits = renamed_bends(document.root(), &units_of(document, editor.draft()), &old, &new);
        edits.into_iter().map(|edit| (document.path(), edit)).collect()
    });
    editor.project().edited(edits)
}

/// Declares a number that is the same for everyone.
pub fn declare_fact(editor: &ProjectEditor, name: &str) -> Result<Change, String> {
    check_new_name(editor, &Namespace::Fact.of(""), name)?;
    let manifest = editor.project().manifest().filter(|manifest| manifest.root().is_some());
    let manifest =
        manifest.ok_or("A fact is declared in a project's mien.json, and there is none that can be read.")?;
    Ok(Change::new(format!("New fact {name}"))
        .edit(manifest.path(), [Edit::Set(Pointer::to(["facts", name]), json!({}))]))
}

fn check_new_name(editor: &ProjectEditor, symbol: &Symbol, name: &str) -> Result<(), String> {
    let (project, vocabulary) = (editor.project(), &editor.draft().vocabulary);
    let is_key = |kind: Kind, file: &str, map: &str| {
        project.find(kind, file).and_then(|document| document.root()?.at(&Pointer::to([map, name]))).is_some()
    };
    let is_taken = match &symbol.space {
        Namespace::Asset(kind) if name.to_lowercase() != symbol.name.to_lowercase() => {
            new_path(project, *kind, name).map(|_| false)?
        }
        Namespace::Asset(kind) => project.find(*kind, name).is_some(),
        Namespace::State(machine) => is_key(Kind::Machine, machine, "states"),
        Namespace::Transition(machine) => is_key(Kind::Machine, machine, "transitions"),
        Namespace::Node(controller) => is_key(Kind::Controller, controller, "nodes"),
        Namespace::Person(scenario) => {
            name == Scenario::USER
                || ["characters", "crowds", "arrivals"].iter().any(|map| is_key(Kind::Scenario, scenario, map))
        }
        Namespace::Control(scenario) => is_key(Kind::Scenario, scenario, "controls"),
        Namespace::Pole | Namespace::Fact => {
            vocabulary.pole(name).is_some_and(|pole| pole.name != symbol.name) || vocabulary.facts.id(name).is_some()
        }
        Namespace::Parameter(behaviour) => {
            // It would hide whatever else has the name.
            let is_word = vocabulary.pole(name).is_some()
                || vocabulary.facts.id(name).is_some()
                || ExprRole::named(name).is_some();
            if is_word {
                return Err(format!("{} already means something in expressions. Choose another name.", quoted(name)));
            }
            is_key(Kind::Behaviour, behaviour, "parameters")
        }
        Namespace::Event => vocabulary.events.id(name).is_some(),
        _ => !uses_of(project, &symbol.space.clone().of(name)).is_empty(),
    };
    let is_in_expressions = matches!(
        symbol.space,
        Namespace::Pole
            | Namespace::Fact
            | Namespace::Group
            | Namespace::Place
            | Namespace::Parameter(_)
            | Namespace::Action
            | Namespace::Result(_)
            | Namespace::Asset(Kind::Goal)
    );
    match name {
        _ if name.trim().is_empty() => Err("Type a name.".to_owned()),
        _ if is_taken => Err(format!(
            "There is already {} called {}. Choose another name.",
            with_article(symbol.space.word()),
            quoted(name)
        )),
        _ if matches!(symbol.space, Namespace::Node(_)) && name.contains('.') => {
            Err("A node's name cannot hold a dot. Leave it out.".to_owned())
        }
        _ if is_in_expressions && name.contains(['`', '{', '}']) => {
            Err("Expressions cannot spell a name with a backtick or a brace. Leave it out.".to_owned())
        }
        _ => Ok(()),
    }
}
