//! Projects written as JSON.

use std::collections::BTreeMap;
use std::sync::Arc;

use mien_program::compile::{Compiled, compile};
use mien_program::defs::Program;
use mien_program::files::project::{Location, ProjectFiles};
use serde_json::{Value, json};

use crate::repository::in_repository;

/// A project's files, by their names without `.json`.
#[derive(Clone)]
pub struct Files(BTreeMap<String, Value>);

pub fn load_shipped(name: &str) -> ProjectFiles {
    let folder = in_repository("projects").join(name);
    Location::of(&folder).expect("a shipped project").load()
}

impl Files {
    pub fn shipped(name: &str) -> Self {
        let project = load_shipped(name);
        let files = project.documents().map(|document| {
            let name = document.path().file_stem().expect("a file name").to_string_lossy().into_owned();
            (name, serde_json::from_str(document.text()).expect("plain JSON"))
        });
        Self(files.collect())
    }

    /// An empty ground of 40 by 30 metres, with the user in a corner.
    pub fn stage() -> Self {
        Self(BTreeMap::new())
            .set("mien", json!({}))
            .set("stage.scenario", json!({"user": {"at": [0, 0]}}))
            .set("stand.behaviour", json!({"steps": [{"type": "wait", "seconds": 1}]}))
            .set("plain.character", json!({"idle": {"stand": {"do": "stand"}}, "rules": ["all"]}))
            .set("all.rules", json!({}))
    }

    /// `path` is a file, then keys, with slashes between.
    pub fn set(mut self, path: &str, value: Value) -> Self {
        let (file, keys) = path.split_once('/').unwrap_or((path, ""));
        let root = self.0.entry(file.to_owned()).or_default();
        *keys.split_terminator('/').fold(root, |parent, key| &mut parent[key]) = value;
        self
    }

    pub fn remove(mut self, path: &str) -> Self {
        let (parent, last) = path.rsplit_once('/').unwrap_or(("", path));
        let (file, keys) = parent.split_once('/').unwrap_or((parent, ""));
        match self.0.get_mut(file) {
            Some(root) => {
                let parent = keys.split_terminator('/').fold(root, |parent, key| &mut parent[key]);
                parent.as_object_mut().map(|members| members.shift_remove(last))
            }
            None => Some(self.0.remove(last)),
        };
        self
    }

    pub fn get(&self, file: &str) -> &Value {
        &self.0[file]
    }

    /// The path of each file, and of each named thing in one.
    pub fn paths(&self) -> Vec<String> {
        fn within(path: String, value: &Value, depth: usize) -> Vec<String> {
            let members = value.as_object().filter(|_| depth > 0).into_iter().flatten();
            let inner = members.flat_map(|(key, value)| within(format!("{path}/{key}"), value, depth - 1));
            inner.chain([path.clone()]).collect()
        }
        self.0.iter().flat_map(|(file, value)| within(file.clone(), value, 2)).collect()
    }

    /// Puts a plain character with some differences on the stage, facing east.
    pub fn place(self, name: &str, at: [f64; 2], mut differences: Value) -> Self {
        differences["like"] = json!("plain");
        self.set(&format!("{name}.character"), differences)
            .set(&format!("stage.scenario/characters/{name}"), json!({"character": name, "at": at}))
    }

    /// Gives "A" a behaviour with these steps, which it does once.
    pub fn performing(self, steps: Value) -> Self {
        self.set("task.behaviour", json!({"steps": steps}))
            .set("task.goal", json!({"repeat": "once"}))
            .set("all.rules/action/task", json!({"goal": "task", "do": "task"}))
            .set("A.character/standing_goals", json!(["task"]))
    }

    /// Gives "A" a goal with this machine, which it pursues once. It starts in the state "a".
    pub fn pursuing(self, states: Value, transitions: Value) -> Self {
        self.set("m.machine", json!({"start": "a", "states": states, "transitions": transitions}))
            .set("m.goal", json!({"machine": "m", "repeat": "once"}))
            .set("A.character/standing_goals", json!(["m"]))
    }

    /// Everyone notices `event` after so many seconds.
    pub fn happening(self, event: &str, after_s: f64) -> Self {
        self.set(&format!("stage.scenario/events/{event} at {after_s}"), json!({"event": event, "after": after_s}))
    }

    /// Everyone runs the shipped attitude controller.
    pub fn expressive(self) -> Self {
        self.set("attitude.controller", Self::shipped("cafe").get("attitude.controller").clone())
            .set("mien/controller", json!("attitude"))
    }

    /// Puts people in a ring 1.5 metres across, who never stop talking. Each has a main profile with these values.
    pub fn talking(self, people: &[(&str, Value)]) -> Self {
        let files = self.expressive().set(
            "talk.behaviour",
            json!({"steps": [{"type": "converse", "seconds": 1e6, "lines": ["So, {target}."]}]}),
        );
        people.iter().enumerate().fold(files, |files, (index, (name, values))| {
            let angle = std::f64::consts::TAU * index as f64 / people.len() as f64;
            let differences = json!({"idle": {"stand": {"do": "talk"}}, "profile": name});
            files
                .place(name, [20.0 + 0.75 * angle.cos(), 15.0 + 0.75 * angle.sin()], differences)
                .set(&format!("stage.scenario/characters/{name}/turn"), json!(angle.to_degrees() + 180.0))
                .set(&format!("{name}.profile"), json!({"kind": "main", "values": values}))
        })
    }

    /// Everyone takes up `goal` after so many seconds.
    pub fn wanting(self, goal: &str, after_s: f64) -> Self {
        self.set(&format!("stage.scenario/events/{goal}"), json!({"event": goal, "after": after_s}))
            .set(&format!("all.rules/goal/{goal}"), json!({"on": goal, "then": [{"type": "activate", "goal": goal}]}))
    }

    pub fn compiled(&self) -> Compiled {
        compile(&ProjectFiles::from_texts(self.texts().iter().map(|(path, text)| (&**path, &**text))))
    }

    /// Each file's path and text.
    pub fn texts(&self) -> Vec<(String, String)> {
        let text = |(name, value): (&String, &Value)| {
            let mut value = value.clone();
            value["format"] = json!(1);
            (format!("{name}.json"), value.to_string())
        };
        self.0.iter().map(text).collect()
    }

    #[track_caller]
    pub fn program(&self) -> Arc<Program> {
        let compiled = self.compiled();
        assert_eq!(compiled.errors().map(ToString::to_string).collect::<Vec<_>>(), [""; 0]);
        compiled.program
    }
}
