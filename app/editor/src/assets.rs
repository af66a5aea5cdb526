//! Changes to the project as a whole: new assets and copies.

use std::path::PathBuf;

use mien_base::ids::free_name;
use mien_json::diagnostic::quoted;
use mien_json::{Edit, Pointer, pretty};
use mien_program::files::format::{Asset, FORMAT, Kind};
use mien_program::files::project::{Document, ProjectFiles};
use serde_json::{Value, json};

use super::Change;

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
pub(super) fn pin_targets(project: &ProjectFiles, shared_name: &str, machine: &str) -> Option<(PathBuf, String)> {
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
