use schemars::transform::{RecursiveTransform, Transform};
use schemars::{Schema, schema_for};
use serde_json::{Value, json};

use super::{
    BehaviourFile, CastFile, CharacterFile, ControllerFile, FORMAT, GestureFile, GoalFile, MachineFile, Manifest,
    PostureFile, ProfileFile, RulesFile, ScenarioFile, TargetsFile,
};
use crate::diagnostic::Problem;
use crate::json::{self, JsonNode};

/// A kind of file: `mien.json`, or the KIND in `NAME.KIND.json`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Manifest,
    Machine,
    Targets,
    Controller,
    Character,
    Profile,
    Scenario,
    Rules,
    Goal,
    Behaviour,
    Posture,
    Gesture,
    Cast,
}

/// The typed content of a file.
#[derive(Debug)]
pub enum Asset {
    Manifest(Box<Manifest>),
    Machine(MachineFile),
    Character(Box<CharacterFile>),
    Scenario(Box<ScenarioFile>),
    Rules(RulesFile),
    Goal(GoalFile),
    Behaviour(BehaviourFile),
    Cast(CastFile),
    Controller(ControllerFile),
    Profile(ProfileFile),
    Posture(PostureFile),
    Gesture(GestureFile),
    Targets(TargetsFile),
}

impl Kind {
    pub const ALL: [Self; 13] = [
        Self::Manifest,
        Self::Machine,
        Self::Targets,
        Self::Controller,
        Self::Character,
        Self::Profile,
        Self::Scenario,
        Self::Rules,
        Self::Goal,
        Self::Behaviour,
        Self::Posture,
        Self::Gesture,
        Self::Cast,
    ];
    /// All but the manifest.
    pub const ASSETS: &[Self] = Self::ALL.split_at(1).1;

    pub fn word(self) -> &'static str {
        match self {
            Self::Manifest => "project",
            Self::Machine => "machine",
            Self::Character => "character",
            Self::Scenario => "scenario",
            Self::Rules => "rules",
            Self::Goal => "goal",
            Self::Behaviour => "behaviour",
            Self::Cast => "cast",
            Self::Controller => "controller",
            Self::Profile => "profile",
            Self::Posture => "posture",
            Self::Gesture => "gesture",
            Self::Targets => "targets",
        }
    }

    pub fn file_name(self, name: &str) -> String {
        match self {
            Self::Manifest => "mien.json".to_owned(),
            _ => format!("{name}.{}.json", self.word()),
        }
    }

    /// The kind and asset name that a file's name gives.
    pub fn of_file(file_name: &str) -> Option<(Self, &str)> {
        if file_name == Self::Manifest.file_name("") {
            return Some((Self::Manifest, Self::Manifest.word()));
        }
        let (stem, _) = file_name.rsplit_once('.').filter(|(_, extension)| extension.eq_ignore_ascii_case("json"))?;
        let (name, word) = stem.rsplit_once('.').filter(|(name, _)| !name.is_empty())?;
        let kind = Self::ASSETS.iter().find(|kind| kind.word().eq_ignore_ascii_case(word))?;
        Some((*kind, name))
    }

    pub(crate) fn decode(self, root: &JsonNode, problems: &mut Vec<Problem>) -> Asset {
        match self {
            Self::Manifest => Asset::Manifest(json::decode(root, problems)),
            Self::Machine => Asset::Machine(json::decode(root, problems)),
            Self::Character => Asset::Character(json::decode(root, problems)),
            Self::Scenario => Asset::Scenario(json::decode(root, problems)),
            Self::Rules => Asset::Rules(json::decode(root, problems)),
            Self::Goal => Asset::Goal(json::decode(root, problems)),
            Self::Behaviour => Asset::Behaviour(json::decode(root, problems)),
            Self::Cast => Asset::Cast(json::decode(root, problems)),
            Self::Controller => Asset::Controller(json::decode(root, problems)),
            Self::Profile => Asset::Profile(json::decode(root, problems)),
            Self::Posture => Asset::Posture(json::decode(root, problems)),
            Self::Gesture => Asset::Gesture(json::decode(root, problems)),
            Self::Targets => Asset::Targets(json::decode(root, problems)),
        }
    }

    /// The JSON Schema by which a text editor completes and checks this kind of file.
    pub fn schema(self) -> Value {
        let mut schema = match self {
            Self::Manifest => schema_for!(Manifest),
            Self::Machine => schema_for!(MachineFile),
            Self::Character => schema_for!(CharacterFile),
            Self::Scenario => schema_for!(ScenarioFile),
            Self::Rules => schema_for!(RulesFile),
            Self::Goal => schema_for!(GoalFile),
            Self::Behaviour => schema_for!(BehaviourFile),
            Self::Cast => schema_for!(CastFile),
            Self::Controller => schema_for!(ControllerFile),
            Self::Profile => schema_for!(ProfileFile),
            Self::Posture => schema_for!(PostureFile),
            Self::Gesture => schema_for!(GestureFile),
            Self::Targets => schema_for!(TargetsFile),
        };
        RecursiveTransform(allow_note).transform(&mut schema);
        let mut schema = schema.to_value();
        schema["title"] = json!(format!("Mien {}", self.word()));
        schema["properties"]["format"] = json!({"description": "The version of the file format.", "const": FORMAT});
        let required = schema["required"].as_array().into_iter().flatten().cloned();
        schema["required"] = [json!("format")].into_iter().chain(required).collect();
        schema
    }
}

fn allow_note(schema: &mut Schema) {
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        properties.insert("note".to_owned(), json!({"description": "A remark for people.", "type": "string"}));
    }
}
