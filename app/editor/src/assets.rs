//! Changes to the project as a whole: new assets, copies, and renames that reach every use.

use std::path::{Path, PathBuf};

use mien_base::ids::free_name;
use mien_json::diagnostic::quoted;
use mien_json::{Edit, Pointer, pretty};
use mien_program::compile::{rewrite_uses, uses_of};
use mien_program::defs::expr::ExprRole;
use mien_program::defs::{Namespace, Renames, Scenario, Symbol};
use mien_program::files::format::{Asset, FORMAT, Kind};
use mien_program::files::project::{Document, ProjectFiles, Storage};
use serde_json::{Value, json};

use super::controller::{renamed_bends, units_of};
use super::{Change, ProjectEditor};

/// Leaves room for `.behaviour.json` within the 255 bytes that file systems allow.
const LONGEST_NAME_BYTES: usize = 200;
const NOT_IN_FILE_NAMES: [char; 9] = ['/', '\\', ':', '*', '?', '"', '<', '>', '|'];

/// The text of a new file: the format version, then `content`.
pub fn file_text(content: Value) -> String {
    let mut file = json!({"format": FORMAT});
    if let (Value::Object(file), Value::Object(content)) = (&mut file, content) {
        file.extend(content);
    }
    pretty(&file)
}

/// The text of a new asset of this kind. Every template compiles without errors.
pub fn template(kind: Kind) -> String {
    file_text(match kind {
        Kind::Machine => {
            json!({"start": "start", "states": {"start": {}}, "transitions": {}, "layout": {"start": [0, 0]}})
        }
        Kind::Scenario => json!({"size": [40, 30]}),
        Kind::Behaviour => json!({"steps": [{"type": "play", "seconds": 2}]}),
        Kind::Goal => json!({"priority": 1}),
        Kind::Controller => {
            json!({"nodes": {"friendliness": {"type": "parameter", "default": 0, "range": [-1, 1]}}, "outputs": {}})
        }
        Kind::Profile => json!({"kind": "main"}),
        Kind::Targets => json!({"targets": []}),
        Kind::Translation => json!({"lines": {}}),
        Kind::Posture | Kind::Gesture | Kind::Manifest | Kind::Character | Kind::Rules | Kind::Cast => json!({}),
    })
}

/// The path for a new asset. Fails if `name` is not a valid file name, or is taken.
pub fn new_path(project: &ProjectFiles, kind: Kind, name: &str) -> Result<PathBuf, String> {
    check_file_name(name)?;
    // A body channel can name a posture or a gesture, so the two share one namespace.
    let is_motion = |kind| matches!(kind, Kind::Posture | Kind::Gesture);
    let mut rivals =
        project.documents().filter(|other| other.kind() == kind || is_motion(kind) && is_motion(other.kind()));
    if let Some(other) = rivals.find(|other| other.name().to_lowercase() == name.to_lowercase()) {
        return Err(format!(
            "There is already a {} called {}. Choose another name.",
            other.kind().word(),
            quoted(name)
        ));
    }
    Ok(folder_for(project, kind).join(kind.file_name(name)))
}

/// The folder of the other assets of this kind. The first of a kind gets its own folder, if other kinds have theirs.
fn folder_for(project: &ProjectFiles, kind: Kind) -> PathBuf {
    let own_folder = |kind: Kind| PathBuf::from(format!("{}s", kind.word().trim_end_matches('s')));
    match project.of_kind(kind).next().and_then(|other| other.path().parent()) {
        Some(folder) => folder.to_owned(),
        None if project.documents().any(|other| other.path().starts_with(own_folder(other.kind()))) => own_folder(kind),
        None => PathBuf::new(),
    }
}

/// A valid, unused asset name based on `wanted`.
pub fn free_asset_name(project: &ProjectFiles, kind: Kind, wanted: &str) -> String {
    let plain = wanted.replace(|c: char| NOT_IN_FILE_NAMES.contains(&c) || c.is_control(), " ");
    let plain = plain[..plain.floor_char_boundary(LONGEST_NAME_BYTES - 20)]
        .trim_matches(|c: char| c == '.' || c.is_whitespace());
    free_name(if plain.is_empty() { kind.word() } else { plain }, |name| new_path(project, kind, name).is_err())
}

fn check_file_name(name: &str) -> Result<(), String> {
    match name.chars().find(|c| NOT_IN_FILE_NAMES.contains(c) || c.is_control()) {
        Some(forbidden) => Err(format!("A file's name cannot hold {}. Leave it out.", forbidden.escape_debug())),
        None if name.trim().is_empty() => Err("Type a name.".to_owned()),
        None if name.starts_with('.') => {
            Err("A name that begins with a dot would hide the file. Leave the dot out.".to_owned())
        }
        None if name.len() > LONGEST_NAME_BYTES => Err("This name is too long for a file. Shorten it.".to_owned()),
        None => Ok(()),
    }
}

pub fn create(project: &ProjectFiles, kind: Kind, name: &str) -> Result<(Change, PathBuf), String> {
    let path = new_path(project, kind, name)?;
    Ok((Change::new(format!("New {}", kind.word())).write(&path, template(kind)), path))
}

pub fn duplicate(project: &ProjectFiles, original: &Document) -> (Change, PathBuf) {
    let name = free_asset_name(project, original.kind(), original.name());
    let path = original.path().with_file_name(original.kind().file_name(&name));
    let pinned = pin_targets(project, original.name(), original.name()).filter(|(path, _)| path == original.path());
    let text = pinned.map_or_else(|| original.text().to_string(), |(_, text)| text);
    (Change::new(format!("Duplicate {}", original.name())).write(&path, text), path)
}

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

pub fn with_article(noun: &str) -> String {
    format!("{} {noun}", if noun.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" })
}

/// Adds a goal and a rule that make `character` run the machine with whoever they notice.
pub fn add_goal_and_rule(project: &ProjectFiles, machine: &str, character: &Document) -> Result<Change, String> {
    let (goal, rules) = (free_asset_name(project, Kind::Goal, machine), free_asset_name(project, Kind::Rules, machine));
    let effect = json!({"type": "activate", "goal": goal, "target": "actor"});
    let rule_file = json!({"goal": {"on noticing someone": {"on": "entered_attention", "then": [effect]}}});
    Ok(Change::new(format!("Put {machine} to use"))
        .edit(character.path(), [Edit::Set(Pointer::to(["rules"]).index(usize::MAX), json!(rules))])
        .write(
            &new_path(project, Kind::Goal, &goal)?,
            file_text(json!({"machine": machine, "priority": 2, "repeat": 10})),
        )
        .write(&new_path(project, Kind::Rules, &rules)?, file_text(rule_file)))
}

/// A targets file with no `machine` key is linked to the machine of the same name, which a rename or a copy would
/// break. Returns such a file's path, and its text with `machine` written in.
fn pin_targets(project: &ProjectFiles, shared_name: &str, machine: &str) -> Option<(PathBuf, String)> {
    let document = project.find(Kind::Machine, shared_name).and(project.find(Kind::Targets, shared_name))?;
    let edit = Edit::Set(Pointer::to(["machine"]), json!(machine));
    let is_tied_by_name =
        matches!(document.asset(), Some(Asset::Targets(file)) if file.machine.is_none() && !file.is_for_scenes());
    Some((document.path().to_owned(), document.edited(&[edit]).filter(|_| is_tied_by_name)?))
}

/// Adds a goal that runs a machine, and which a character has from the start.
pub fn add_standing_goal(project: &ProjectFiles, machine: &str, character: &Document) -> Result<Change, String> {
    let goal = free_asset_name(project, Kind::Goal, machine);
    Ok(Change::new(format!("Put {machine} to use"))
        .edit(character.path(), [Edit::Set(Pointer::to(["standing_goals"]).index(usize::MAX), json!(goal))])
        .write(&new_path(project, Kind::Goal, &goal)?, file_text(json!({"machine": machine, "repeat": 10}))))
}
