use mien_json::JsonNode;
use mien_json::diagnostic::Problem;

use super::{
    BehaviourFile, CastFile, CharacterFile, ControllerFile, GestureFile, GoalFile, MachineFile, Manifest, PostureFile,
    ProfileFile, RulesFile, ScenarioFile, TargetsFile, TranslationFile,
};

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
    Translation,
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
    Translation(TranslationFile),
}

impl Kind {
    pub const ALL: [Self; 14] = [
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
        Self::Translation,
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
            Self::Translation => "translation",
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

    pub fn decode(self, root: &JsonNode, problems: &mut Vec<Problem>) -> Asset {
        match self {
            Self::Manifest => Asset::Manifest(mien_json::decode(root, problems)),
            Self::Machine => Asset::Machine(mien_json::decode(root, problems)),
            Self::Character => Asset::Character(mien_json::decode(root, problems)),
            Self::Scenario => Asset::Scenario(mien_json::decode(root, problems)),
            Self::Rules => Asset::Rules(mien_json::decode(root, problems)),
            Self::Goal => Asset::Goal(mien_json::decode(root, problems)),
            Self::Behaviour => Asset::Behaviour(mien_json::decode(root, problems)),
            Self::Cast => Asset::Cast(mien_json::decode(root, problems)),
            Self::Controller => Asset::Controller(mien_json::decode(root, problems)),
            Self::Profile => Asset::Profile(mien_json::decode(root, problems)),
            Self::Posture => Asset::Posture(mien_json::decode(root, problems)),
            Self::Gesture => Asset::Gesture(mien_json::decode(root, problems)),
            Self::Targets => Asset::Targets(mien_json::decode(root, problems)),
            Self::Translation => Asset::Translation(mien_json::decode(root, problems)),
        }
    }
}
