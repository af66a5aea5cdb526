use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use glam::DVec2;
use mien_base::geometry::{angle_of, heading};
use mien_base::random::Rng;
use mien_model::host::{Action, Character, Detail, Game, Options, Percept, Project, StepId, Target};
use mien_testing::Files;
use serde_json::{Value, json};

pub const TICK_S: f64 = 1.0 / 30.0;

pub fn project(files: &Files) -> Project {
    Project::from_files(files.texts().iter().map(|(path, text)| (&**path, &**text))).unwrap()
}

pub fn stage() -> Files {
    Files::stage().place("A", [0.0, 0.0], json!({}))
}

/// "A" is at the origin, facing east, and has had a tick.
pub fn with_a(files: &Files) -> (Game, Character) {
    let mut game = Game::new(&project(files), &Options::seeded(1)).unwrap();
    let a = enter(&mut game, "A", "A", 0.0);
    game.advance(TICK_S).unwrap();
    (game, a)
}

/// Adds someone on the line that runs east from the origin, facing east.
pub fn enter(game: &mut Game, name: &str, file: &str, east_m: f64) -> Character {
    let character = game.add(name, file).unwrap();
    game.place(character, [east_m, 0.0], 0.0).map(|()| character).unwrap()
}

/// Lets time pass, and gives the lines of the trace that are of this kind and about this character.
pub fn traced(game: &mut Game, seconds: f64, kind: &str, name: &str) -> Vec<Value> {
    game.advance(seconds).unwrap();
    let lines = game.trace().map(|line| serde_json::from_str::<Value>(&line).unwrap());
    lines.filter(|line| line["kind"] == kind && line["character"] == name).collect()
}

/// A game's own world: open ground west of the origin, on which people walk straight.
#[derive(Clone)]
pub struct Town {
    walkers: BTreeMap<String, Walker>,
    characters: Vec<String>,
    behaviour: String,
    rng: Rng,
    added: usize,
}

#[derive(Clone)]
struct Walker {
    at: DVec2,
    facing_rad: f64,
    heading_for: Option<(StepId, DVec2)>,
}

impl Town {
    pub fn new(files: &Files, seed: u64, people: usize) -> (Self, Game) {
        Self::with(files, &Options::seeded(seed), people)
    }

    pub fn with(files: &Files, options: &Options, people: usize) -> (Self, Game) {
        let (mut game, seed) = (Game::new(&project(files), options).unwrap(), options.seed);
        let characters = files.program().characters.names().map(str::to_owned).collect();
        let behaviour = project(files).behaviours().next().unwrap_or_default().to_owned();
        let mut town =
            Self { walkers: BTreeMap::new(), characters, behaviour, rng: Rng::new(seed, &["town"]), added: 0 };
        (0..people).for_each(|_| town.admit(&mut game));
        game.place(game.user(), [-95.0, 5.0], 0.0).unwrap();
        (town, game)
    }

    pub fn admit(&mut self, game: &mut Game) {
        self.added += 1;
        let (name, at) = (format!("P{}", self.added), self.spot());
        let character = game.add(&name, &self.characters[self.added % self.characters.len()]).unwrap();
        game.place(character, at.into(), 0.0).unwrap();
        game.set_detail(character, if self.added.is_multiple_of(3) { Detail::Full } else { Detail::Reduced }).unwrap();
        self.walkers.insert(name, Walker { at, facing_rad: 0.0, heading_for: None });
    }

    fn spot(&mut self) -> DVec2 {
        DVec2::new(self.rng.between(-100.0, -90.0), self.rng.between(0.0, 10.0))
    }

    /// Lets a frame pass, and then carries out the steps. Gives all that could be read in it.
    pub fn frame(&mut self, game: &mut Game, seconds: f64) -> Vec<String> {
        let ticks = game.advance(seconds).unwrap();
        let mut seen: Vec<_> = game.trace().collect();
        seen.extend(game.events().map(|event| event.name.to_owned()));
        for name in self.walkers.keys().cloned().collect::<Vec<_>>().into_iter().filter(|_| ticks > 0) {
            self.carry_out(game, &name, f64::from(ticks) * TICK_S);
        }
        seen
    }

    fn carry_out(&mut self, game: &mut Game, name: &str, seconds: f64) {
        let character = game.find(name).unwrap();
        let Some(step) = game.step(character).unwrap() else { return };
        let (id, action, within_m) =
            (step.id, step.action, if step.action == Action::GoTo { step.distance_m } else { 0.0 });
        let quarry = match step.target {
            Some(Target::Character(other)) => {
                Some(self.walkers.get(game.name(other).unwrap()).map_or(DVec2::new(-95.0, 5.0), |other| other.at))
            }
            Some(Target::Spot(spot)) => Some(spot.position_m().into()),
            _ => None,
        };
        let (spot, speed) = (self.spot(), game.bearing(character).unwrap().speed_m_per_s);
        let walker = self.walkers.get_mut(name).unwrap();
        walker.heading_for = walker.heading_for.filter(|(old, _)| *old == id).or(Some((id, spot)));
        let to = quarry.filter(|_| action != Action::GoAway).unwrap_or(walker.heading_for.unwrap().1);
        walker.facing_rad = angle_of(to - walker.at);
        if !action.is_timed() && to.distance(walker.at) > within_m + 0.2 {
            walker.at += heading(walker.facing_rad) * speed * seconds;
        } else if action == Action::Sit {
            game.fail(character, id).unwrap();
        } else if action == Action::Game {
            game.use_stand_in(character, id).unwrap();
        } else if !action.is_timed() {
            game.finish(character, id).unwrap();
        }
        game.place(character, walker.at.into(), walker.facing_rad.to_degrees()).unwrap();
    }

    /// Now and then does something else that a game can do.
    pub fn meddle(&mut self, game: &mut Game) {
        let people: Vec<_> = game.characters().collect();
        let someone = people[self.rng.below(people.len())];
        match self.rng.below(400) {
            0 => self.admit(game),
            1 if people.len() > 4 => {
                self.walkers.remove(game.name(someone).unwrap());
                game.remove(someone).unwrap();
            }
            2 => game.touch(game.user(), someone).unwrap(),
            3 => game.say("Hello :)", Some(someone)).unwrap(),
            4 => game.set_trait(someone, "introversion", self.rng.between(0.0, 100.0)).unwrap(),
            5 => _ = game.load_profile(someone, "angry"),
            6 => game.set_seated(someone, self.rng.below(2) == 0).unwrap(),
            7 => game.suspend(someone).unwrap(),
            8 | 9 => people.iter().for_each(|&everyone| game.resume(everyone).unwrap()),
            10 => game.set_feeling(someone, "dislike", Some(people[0]), 6.0).unwrap(),
            11 => game.set_thought_interval(someone, self.rng.between(0.0, 3.0)).unwrap(),
            12 if someone != people[0] => {
                game.set_percepts(someone, &[Percept::new(people[0], "view").with_strength(0.3)]).unwrap()
            }
            13 => game.clear_percepts(someone).unwrap(),
            14 => game.place_thing("spill", "addressed", self.spot().into()).unwrap(),
            15 => {
                let saved = game.save_character(someone).unwrap();
                game.remove(someone).and_then(|()| game.restore_character(&saved)).unwrap();
            }
            16 => game.perform(someone, &self.behaviour, None).unwrap_or_default(),
            17..60 => _ = game.answer(someone, 0),
            _ => {}
        }
    }
}

/// All that a game can read of everyone, by name.
pub fn readings(game: &Game) -> Vec<String> {
    let reading = |character| {
        let (step, mut bearing) = (game.step(character).unwrap(), game.bearing(character).unwrap());
        let step = step.map(|step| (step.id, step.behaviour, step.action, step.line, step.animation, step.distance_m));
        let gaze = bearing.gaze.take().and_then(|other| game.name(other).ok());
        let weights: Vec<_> = game.weights(character).unwrap().map(|(name, weight)| (name, weight + 0.0)).collect();
        format!("{:?} {step:?} {bearing:?} {gaze:?} {weights:?} {:?}", game.name(character), game.pose(character))
    };
    game.characters().map(reading).collect()
}

/// Waits for something that another thread does. The limit only keeps a failure from hanging.
#[track_caller]
pub fn eventually(mut has_happened: impl FnMut() -> bool) {
    let start = Instant::now();
    while !has_happened() {
        assert!(start.elapsed().as_secs() < 120, "it never happened");
        std::thread::sleep(Duration::from_millis(2));
    }
}
