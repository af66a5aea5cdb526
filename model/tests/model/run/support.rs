//! Projects written as JSON, and runs that are read by name.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use mien_model::unstable::DVec2;
use mien_model::unstable::compile::{Compiled, compile};
use mien_model::unstable::ids::{Id, PersonId};
use mien_model::unstable::mind::{BodyLanguageView, MindView};
use mien_model::unstable::profile::StackChange;
use mien_model::unstable::program::{Program, Renames};
use mien_model::unstable::project::{Location, ProjectFiles};
use mien_model::unstable::protocol::Stimulus;
use mien_model::unstable::scene::Setup;
use mien_model::unstable::simulation::{Input, Simulation};
use mien_model::unstable::time::ticks;
use mien_model::unstable::world::Body;
use serde_json::{Value, json};

/// A project's files, by their names without `.json`.
#[derive(Clone)]
pub struct Files(BTreeMap<String, Value>);

pub fn load_shipped(name: &str) -> ProjectFiles {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../projects").join(name);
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

    /// Everyone runs the shipped attitude controller.
    pub fn expressive(self) -> Self {
        self.set("attitude.controller", Self::shipped("cafe").get("attitude.controller").clone())
            .set("mien/controller", json!("attitude"))
    }

    /// Puts people in a ring 1.5 metres across, who talk for good. Each has a main profile with these values.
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

    #[track_caller]
    pub fn run(&self, seed: u64) -> Run {
        Run::new(self.program(), seed)
    }

    /// One run for each of the first `count` seeds.
    #[track_caller]
    pub fn runs(&self, count: u64) -> impl Iterator<Item = Run> + use<> {
        let program = self.program();
        (0..count).map(move |seed| Run::new(program.clone(), seed))
    }

    /// What happened in all those runs together.
    #[track_caller]
    pub fn traces(&self, count: u64, seconds: f64) -> Trace {
        Trace(self.runs(count).flat_map(|mut run| run.play(seconds).0).collect())
    }
}

pub struct Run(pub Simulation);

impl Run {
    pub fn new(program: Arc<Program>, seed: u64) -> Self {
        Self(Simulation::new(program, Setup { seed: Some(seed), ..Setup::default() }))
    }

    pub fn play(&mut self, seconds: f64) -> Trace {
        let mut lines = Vec::new();
        for _ in 0..ticks(seconds) {
            self.0.step();
            lines.extend(self.0.trace());
        }
        Trace(lines)
    }

    /// What `read` gives after each tick.
    pub fn sample<T>(&mut self, seconds: f64, read: impl Fn(&Self) -> T) -> Vec<T> {
        let step = |_| {
            self.0.step();
            read(self)
        };
        (0..ticks(seconds)).map(step).collect()
    }

    pub fn apply(&mut self, stimulus: Stimulus) {
        self.0.apply(&Input::Stimulus(stimulus));
    }

    pub fn click(&mut self, name: &str) {
        self.apply(Stimulus::Touch { character: name.into() });
    }

    pub fn reload(&mut self, program: Arc<Program>) {
        self.0.apply(&reload_of(&self.0, program));
    }

    pub fn person(&self, name: &str) -> PersonId {
        self.0.scene().people.id(name).expect("someone of that name")
    }

    pub fn body(&self, name: &str) -> &Body {
        &self.0.world().bodies()[self.person(name).index()]
    }

    pub fn position(&self, name: &str) -> DVec2 {
        self.body(name).position_m
    }

    pub fn distance(&self, from: &str, to: &str) -> f64 {
        self.position(from).distance(self.position(to))
    }

    pub fn mind_view(&self, name: &str) -> MindView {
        self.0.mind_view(self.person(name))
    }

    pub fn bearing(&self, name: &str) -> BodyLanguageView<'_> {
        self.0.minds().body_language(self.person(name))
    }

    pub fn looks_at(&self, name: &str, other: &str) -> bool {
        self.bearing(name).looks_at == Some(self.person(other))
    }

    /// A node of the controller that someone's posture follows.
    pub fn node(&self, name: &str, node: &str) -> f64 {
        let slot = self.0.scene().controller(self.person(name)).and_then(|controller| controller.slots.id(node));
        self.0.minds().signals(self.person(name)).0.values()[slot.expect("a node").index()]
    }

    /// The profiles that are loaded, from the bottom.
    pub fn stack(&self, name: &str) -> Vec<String> {
        let (mind_view, profiles) = (self.mind_view(name), &self.0.scene().program.profiles);
        mind_view
            .stack
            .layers()
            .iter()
            .filter(|layer| !layer.is_off)
            .map(|layer| profiles.name(layer.profile).to_string())
            .collect()
    }

    pub fn change_stack(&mut self, name: &str, profile: &str, change: StackChange) {
        self.apply(Stimulus::Stack { character: name.into(), profile: profile.into(), toward: None, change });
    }

    pub fn say(&mut self, text: &str) {
        self.apply(Stimulus::Say { text: text.into(), to: None });
    }

    /// How far a mood is from its resting value.
    pub fn stirred_mood(&self, name: &str, mood: &str) -> f64 {
        let id = self.0.scene().program.vocabulary.moods.id(mood).expect("a mood");
        let (value, rest) = self.mind_view(name).moods[id.index()];
        value - rest
    }

    /// The value of an attitude that has not settled.
    pub fn attitude(&self, name: &str, attitude: &str, toward: &str) -> Option<f64> {
        let scene = self.0.scene();
        let id = scene.program.vocabulary.attitudes.id(attitude);
        let mut stirred = self.mind_view(name).attitudes.into_iter();
        stirred.find(|held| Some(held.attitude) == id && **scene.name_of(held.toward) == *toward).map(|held| held.value)
    }

    pub fn fact(&self, name: &str, fact: &str) -> f64 {
        let id = self.0.scene().program.vocabulary.facts.id(fact);
        self.mind_view(name).facts.iter().find(|(held, _)| Some(*held) == id).expect("a lasting fact").1
    }

    pub fn goals(&self, name: &str) -> Vec<String> {
        self.mind_view(name).goals.iter().map(|held| self.0.scene().program.goals.name(held.goal).to_string()).collect()
    }
}

/// As when a text editor has saved a file.
pub fn reload_of(simulation: &Simulation, program: Arc<Program>) -> Input {
    Input::Reload { renames: Renames::inferred(&simulation.scene().program, &program), program }
}

/// Lines of a trace, as a user would read them.
#[derive(Debug, PartialEq)]
pub struct Trace(pub Vec<Value>);

impl Trace {
    /// The lines that have all of `pattern`'s fields.
    pub fn like(&self, pattern: Value) -> Self {
        let fields = pattern.as_object().expect("an object");
        Self(self.0.iter().filter(|line| fields.iter().all(|(key, value)| line[key] == *value)).cloned().collect())
    }

    pub fn count(&self, pattern: Value) -> usize {
        self.like(pattern).0.len()
    }

    /// One field of each line that has it.
    pub fn column(&self, key: &str) -> Vec<&str> {
        self.0.iter().filter_map(|line| line[key].as_str()).collect()
    }

    pub fn times_s(&self) -> Vec<f64> {
        self.0.iter().filter_map(|line| line["tick"].as_u64()).map(mien_model::unstable::time::seconds).collect()
    }

    /// The share of the lines that are like `pattern`.
    #[track_caller]
    pub fn share(&self, pattern: Value) -> f64 {
        assert!(self.0.len() >= 10, "only {} lines to take a share of", self.0.len());
        self.count(pattern) as f64 / self.0.len() as f64
    }
}

#[track_caller]
pub fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!((value - expected).abs() <= tolerance, "{value} is not within {tolerance} of {expected}");
}

/// The share of the samples that are true.
pub fn share_of(samples: impl IntoIterator<Item = bool>) -> f64 {
    let samples: Vec<_> = samples.into_iter().collect();
    samples.iter().filter(|&&holds| holds).count() as f64 / samples.len() as f64
}

/// How many seconds each unbroken run of true samples lasts.
pub fn spells_s(samples: &[bool]) -> Vec<f64> {
    samples.split(|holds| !holds).filter(|spell| !spell.is_empty()).map(|spell| spell.len() as f64 / 30.0).collect()
}
