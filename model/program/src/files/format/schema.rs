//! The JSON Schema of each kind of file.

use mien_base::skeleton::Joint;
use schemars::transform::{RecursiveTransform, Transform};
use schemars::{Schema, SchemaGenerator, json_schema, schema_for};
use serde_json::{Value, json};

use super::{
    AnglesEntry, BehaviourFile, CastFile, CharacterFile, ControllerFile, FORMAT, GestureFile, GoalFile, Kind,
    MachineFile, Manifest, PostureFile, ProfileFile, RulesFile, ScenarioFile, TargetsFile, TranslationFile,
};

impl Kind {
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
            Self::Translation => schema_for!(TranslationFile),
        };
        RecursiveTransform(allow_common_keys).transform(&mut schema);
        let mut schema = schema.to_value();
        schema["title"] = json!(format!("Mien {}", self.word()));
        schema["properties"]["format"] = json!({"description": "The version of the file format.", "const": FORMAT});
        let required = schema["required"].as_array().into_iter().flatten().cloned();
        schema["required"] = [json!("format")].into_iter().chain(required).collect();
        schema
    }
}

fn allow_common_keys(schema: &mut Schema) {
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        properties.insert("note".to_owned(), json!({"description": "A remark for people.", "type": "string"}));
        let description = "The numbers beside it that the tuner may move, each with its range.";
        properties.insert(mien_json::tunable::KEY.to_owned(), json!({"description": description, "type": "object"}));
    }
}

/// Names every joint, so that a text editor can complete them.
pub(super) fn joints(generator: &mut SchemaGenerator) -> Schema {
    let angles = generator.subschema_for::<AnglesEntry>().to_value();
    let joints: serde_json::Map<_, _> = Joint::all().map(|joint| (joint.name().to_owned(), angles.clone())).collect();
    json_schema!({"type": "object", "properties": joints, "additionalProperties": false})
}
