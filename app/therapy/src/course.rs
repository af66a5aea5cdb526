//! A client's course of treatment: all that is planned or kept outside any one visit.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Course {
    pub goals: Vec<String>,
    pub anchors: Vec<Anchor>,
    /// Those that the client is to drop.
    pub safety_behaviours: Vec<String>,
    /// From the easiest, across all scenes.
    pub ladder: Vec<LadderStep>,
    pub next_visit: Option<PreparedVisit>,
    pub homework: Vec<Homework>,
    pub scores: Vec<Score>,
    /// How often the client is asked for a rating, in the scene's time.
    pub rating_interval_s: Option<u32>,
}

/// What a point of the rating scale means, in the client's words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Anchor {
    /// Out of 100, whatever the client's scale.
    pub distress: f64,
    pub words: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LadderStep {
    pub what: String,
    /// Missing for a step in real life.
    pub scene: Option<StepScene>,
    /// Out of 100, whatever the client's scale.
    pub expected_distress: Option<f64>,
    pub is_done: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StepScene {
    /// As in a visit's heading.
    pub key: String,
    pub title: String,
    /// The name of a level.
    pub level: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PreparedVisit {
    pub step: LadderStep,
    pub feared: String,
    /// The therapist's own. It becomes the visit's first note.
    pub notes: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Homework {
    pub set_on: Date,
    pub task: String,
    /// Empty until it is reported.
    pub result: String,
}

/// A questionnaire's total.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Score {
    pub name: String,
    pub date: Date,
    pub value: f64,
}

impl Course {
    /// A change that lowers this has removed something.
    pub fn item_count(&self) -> usize {
        let lists = [self.goals.len(), self.anchors.len(), self.safety_behaviours.len(), self.ladder.len()];
        lists.iter().sum::<usize>() + self.homework.len() + self.scores.len() + usize::from(self.next_visit.is_some())
    }

    pub fn open_homework(&self) -> impl Iterator<Item = &Homework> {
        self.homework.iter().filter(|homework| homework.result.is_empty())
    }

    /// Each questionnaire's scores, by date.
    pub fn scores_by_name(&self) -> Vec<Vec<&Score>> {
        let mut scores: Vec<_> = self.scores.iter().collect();
        scores.sort_by_key(|score| (score.name.to_lowercase(), score.date));
        scores.chunk_by(|a, b| a.name.to_lowercase() == b.name.to_lowercase()).map(<[_]>::to_vec).collect()
    }
}

impl LadderStep {
    /// Such as "Giving a talk, A full class".
    pub fn place(&self) -> String {
        match &self.scene {
            Some(StepScene { title, level: Some(level), .. }) => format!("{title}, {level}"),
            Some(scene) => scene.title.clone(),
            None => "In real life".to_owned(),
        }
    }
}
