//! Random small scenes whose results have closed forms.

use mien_base::random::Rng;
use serde_json::{Value, json};

use crate::Files;

/// People cross a few stages one by one. At each they go on, rest and draw again, or fall and stay down.
#[derive(Clone, Debug)]
pub struct ObstacleCourse {
    pub people: usize,
    /// The weights of going on, of resting and of falling.
    pub stages: Vec<[f64; 3]>,
}

impl ObstacleCourse {
    /// Long enough for nearly everyone to finish, while resting weighs no more than going on.
    const SECONDS: f64 = 3.0;
    const REST_S: f64 = 0.1;

    /// Someone falls in from about one run in 300 to nine in ten.
    pub fn random(seed: u64) -> Self {
        let mut rng = Rng::new(seed, &["course"]);
        let (people, stages) = (1 + rng.below(4), 1 + rng.below(3));
        let risk = libm::exp(rng.between(-5.7, 0.8)) / (people * stages) as f64;
        let stage = |_| {
            let on = rng.between(0.5, 3.0);
            [on, on * rng.between(0.2, 1.0), on * risk * rng.between(0.3, 1.7)]
        };
        Self { people, stages: (0..stages).map(stage).collect() }
    }

    /// The same course with other weights: falls up to 150 times likelier or rarer, and rests up to 3 times rarer.
    #[must_use]
    pub fn detuned(&self, seed: u64) -> Self {
        let mut rng = Rng::new(seed, &["detuned"]);
        let risk = libm::exp(rng.between(-5.0, 5.0));
        let stage =
            |&[on, rest, fall]: &[f64; 3]| [on, rest * rng.between(0.33, 1.0), fall * risk * rng.between(0.5, 2.0)];
        Self { people: self.people, stages: self.stages.iter().map(stage).collect() }
    }

    /// The course that these files hold.
    pub fn read(&self, machine: &str) -> Self {
        let machine: Value = serde_json::from_str(machine).expect("a machine");
        let weight = |name: String| machine["transitions"][name]["base"].as_f64().expect("a weight");
        let stage = |stage| ["on", "rest", "fall"].map(|way| weight(format!("{way} {stage}")));
        Self { people: self.people, stages: (0..self.stages.len()).map(stage).collect() }
    }

    pub fn files(&self, seed: u64) -> Files {
        let (mut states, mut transitions) = (json!({"down": {}, "over": {"end": true}}), json!({}));
        let name = |stage| if stage < self.stages.len() { format!("stage {stage}") } else { "over".to_owned() };
        for (stage, [on, rest, fall]) in self.stages.iter().enumerate() {
            let from = name(stage);
            states[&from] = json!({});
            let rests =
                json!([{"type": "add", "fact": "rests", "value": 1}, {"type": "wait", "seconds": Self::REST_S}]);
            transitions[format!("on {stage}")] = json!({"from": from, "to": name(stage + 1), "base": on});
            transitions[format!("rest {stage}")] = json!({"from": from, "to": from, "base": rest, "do": rests});
            transitions[format!("fall {stage}")] = json!({"from": from, "to": "down", "base": fall});
        }
        transitions["get up"] = json!({"from": "down", "to": "over", "after": 1000});
        let files = Files::stage()
            .set("mien/facts/rests", json!({"scope": "character"}))
            .set("stage.scenario/seed", json!(seed))
            .set("course.machine", json!({"start": "stage 0", "states": states, "transitions": transitions}))
            .set("course.goal", json!({"machine": "course", "repeat": "once"}))
            .set("plain.character/standing_goals", json!(["course"]));
        (0..self.people).fold(files, |files, person| {
            files.place(&format!("P{person}"), [3.0 + 2.0 * person as f64, 5.0], json!({}))
        })
    }

    /// Targets that these weights meet exactly: the chance of a fall, and the counts of falls and of rests.
    pub fn targets(&self) -> [Value; 3] {
        let [chance, falls, rests] = self.figures();
        [
            json!({"seconds": Self::SECONDS, "happens": "at(course, down)", "chance": chance}),
            json!({"seconds": Self::SECONDS, "count": "at(course, down)", "about": falls}),
            json!({"seconds": Self::SECONDS, "count": "rests", "about": rests}),
        ]
    }

    /// The true figures of [`Self::targets`].
    pub fn figures(&self) -> [f64; 3] {
        let (mut standing, mut rests) = (1.0, 0.0);
        for [on, rest, fall] in &self.stages {
            rests += standing * rest / (on + fall);
            standing *= on / (on + fall);
        }
        let people = self.people as f64;
        [1.0 - libm::pow(standing, people), people * (1.0 - standing), people * rests]
    }
}
