//! Counts what happens in one run, from its trace, from watches and from where the bodies are.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;
use mien_base::ids::{Id, Name, PersonId};
use mien_base::time::{Tick, seconds};
use mien_program::compile::{Watch, compile_watch};
use mien_program::defs::Program;
use mien_sim::simulation::Simulation;
use serde_json::Value;

use crate::figures::{Estimate, Figures};

const SAMPLE_EVERY: Tick = 10;

// The wholes that a count can be a part of.
const MINUTE: &str = "per character-minute";
const BEHAVIOURS: &str = "share of behaviours";
const GOALS: &str = "share of goals ended";
const SAMPLES: &str = "mean";

/// One run's sums, by the whole that they are parts of.
#[derive(Default)]
pub struct Tally(BTreeMap<String, Whole>);

#[derive(Default)]
struct Whole {
    size: f64,
    parts: BTreeMap<String, f64>,
}

pub struct Observer {
    pub tally: Tally,
    means: Vec<(String, Watch)>,
    conversing: Watch,
    user_distance: Watch,
    /// The rules that a sense sets off, as `FILE/NAME`.
    sighting_rules: BTreeSet<String>,
    /// At the last sample: where each character was, and whether they were in a conversation.
    last: BTreeMap<Name, (DVec2, bool)>,
}

impl Tally {
    pub fn add(&mut self, whole: &str, part: &str, amount: f64) {
        *self.0.entry(whole.to_owned()).or_default().parts.entry(part.to_owned()).or_default() += amount;
    }

    pub fn add_to_whole(&mut self, whole: &str, amount: f64) {
        self.0.entry(whole.to_owned()).or_default().size += amount;
    }
}

/// Each part over its whole, for all the runs together. A part that is 0 in every run is left out.
pub fn figures(runs: &[Tally]) -> Figures {
    let wholes = runs.iter().flat_map(|run| &run.0);
    let parts = wholes.flat_map(|(name, whole)| whole.parts.iter().map(move |(part, sum)| (name, part, *sum)));
    let seen: BTreeSet<_> = parts.filter(|&(.., sum)| sum != 0.0).map(|(whole, part, _)| (whole, part)).collect();
    let figure = |(whole, part): (&String, &String)| {
        let in_run = |run: &Tally| {
            run.0.get(whole).map_or([0.0; 2], |whole| [whole.parts.get(part).copied().unwrap_or(0.0), whole.size])
        };
        (format!("{whole}: {part}"), Estimate::of_ratio(&runs.iter().map(in_run).collect::<Vec<_>>()))
    };
    seen.into_iter().map(figure).collect()
}

impl Observer {
    pub fn new(program: &Program) -> Self {
        let watch = |source: &str| compile_watch(program, source).expect("a watch of built-in names");
        let states = ["walking", "seated", "conversing", "talking", "busy", "people_near", "people_in_view"];
        let states = states.map(|name| (name.to_owned(), watch(name)));
        let moods = program.vocabulary.moods.names().map(|name| (format!("mood {name}"), watch(&format!("`{name}`"))));
        let sense_events: Vec<_> = program.vocabulary.senses.values().flatten().copied().collect();
        let rules = program.characters.values().flat_map(|it| it.feeling_rules.iter().chain(&it.goal_rules));
        let sighting_rules =
            rules.filter(|rule| rule.on.map_or(rule.for_each.is_some(), |event| sense_events.contains(&event)));
        Self {
            tally: Tally::default(),
            means: states.into_iter().chain(moods).collect(),
            conversing: watch("conversing"),
            user_distance: watch("user_distance"),
            sighting_rules: sighting_rules.map(|rule| format!("{}/{}", rule.file, rule.name)).collect(),
            last: BTreeMap::new(),
        }
    }

    pub fn nearest_to_user(&self, simulation: &Simulation) -> Option<Name> {
        let (person, _) = simulation.watch(&self.user_distance, None).into_iter().min_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(simulation.scene().people.name(person).clone())
    }

    /// Call it after each tick.
    pub fn observe(&mut self, simulation: &Simulation) {
        simulation.trace().for_each(|line| self.count(&line));
        if simulation.tick().is_multiple_of(SAMPLE_EVERY) {
            self.sample(simulation);
        }
    }

    fn count(&mut self, line: &Value) {
        let (tally, field) = (&mut self.tally, |key: &str| line[key].as_str().unwrap_or_default());
        match field("kind") {
            "decision" => tally.add(MINUTE, "decisions", 1.0),
            "noticed" => {
                tally.add(MINUTE, &format!("event {}", field("event")), 1.0);
                if !field("reason").is_empty() {
                    tally.add(BEHAVIOURS, &format!("a step failed, {}", field("reason")), 1.0);
                }
            }
            "rule" => {
                let rule = format!("{}/{}", field("rules"), field("rule"));
                tally.add(MINUTE, &format!("rule {rule}"), 1.0);
                tally.add(MINUTE, "sightings that fire a rule", f64::from(self.sighting_rules.contains(&rule)));
            }
            "act" if line["resumed"].is_null() => {
                tally.add(MINUTE, "behaviours begun", 1.0);
                tally.add_to_whole(BEHAVIOURS, 1.0);
                tally.add(BEHAVIOURS, field("behaviour"), 1.0);
            }
            "goal" if matches!(field("change"), "achieved" | "dropped" | "failed") => {
                tally.add(MINUTE, "goals ended", 1.0);
                tally.add_to_whole(GOALS, 1.0);
                tally.add(GOALS, &format!("{} {}", field("goal"), field("change")), 1.0);
            }
            _ => {}
        }
    }

    fn sample(&mut self, simulation: &Simulation) {
        let body = |person: PersonId| simulation.world().bodies()[person.index()].position_m;
        let present = simulation.watch(&self.conversing, None).into_iter();
        let now: BTreeMap<_, _> = present
            .map(|(person, value)| (simulation.scene().people.name(person).clone(), (body(person), value != 0.0)))
            .collect();
        let (mut moved_m, mut joined) = (0.0, 0.0);
        for (person, &(position_m, is_conversing)) in &now {
            let (last_m, was_conversing) = self.last.get(person).copied().unwrap_or((position_m, false));
            moved_m += position_m.distance(last_m);
            joined += f64::from(is_conversing && !was_conversing);
        }
        self.tally.add(MINUTE, "metres moved", moved_m);
        self.tally.add(MINUTE, "conversations begun or joined", joined);
        self.tally.add_to_whole(MINUTE, now.len() as f64 * seconds(SAMPLE_EVERY) / 60.0);
        self.tally.add_to_whole(SAMPLES, now.len() as f64);
        for (name, watch) in &self.means {
            self.tally.add(SAMPLES, name, simulation.watch(watch, None).iter().map(|(_, value)| value).sum());
        }
        self.last = now;
    }
}
