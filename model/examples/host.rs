//! A small game with Mien's characters in it: a yard with a bench and a smoking brazier, and a player who now and then
//! taps someone on the shoulder. `host.c` and `host.py` are the same game, and print the same. See `docs/embedding.md`.
//!
//!     cargo run -p mien-model --example host -- projects/square --seed 7

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use mien_model::host::{Action, Character, Game, Options, Project, Step, StepId, Target};

const USAGE: &str = "Usage: host PROJECT [--seed N] [--seconds N] [--trace] [--quicksave] [--flight FILE] [--listen]";
const FRAMES_PER_S: u64 = 60;
const FRAME_S: f64 = 1.0 / FRAMES_PER_S as f64;
const YARD: Point = [24.0, 16.0];
const PLAYER: Point = [12.0, 8.0];
const BENCH: Point = [12.0, 15.0];
const BRAZIER: Point = [18.0, 5.0];
const SMOKE_M: f64 = 3.0;
/// Each name, with the project's character that they are.
const CAST: [(&str, &str); 8] = [
    ("Anna", "anna"),
    ("Marco", "marco"),
    ("Lucia", "lucia"),
    ("Paolo", "paolo"),
    ("Ines", "citizen"),
    ("Omar", "citizen"),
    ("Rosa", "citizen"),
    ("Tom", "citizen"),
];

/// Metres east and south.
type Point = [f64; 2];
type Outcome<T = ()> = Result<T, Box<dyn Error>>;

#[derive(Default)]
struct Flags {
    project: String,
    seed: u64,
    seconds: f64,
    traces: bool,
    quicksaves: bool,
    flight: Option<String>,
    listens: bool,
}

#[derive(Clone, Copy)]
struct Person {
    name: &'static str,
    character: Character,
    at: Point,
    facing_deg: f64,
    step: Option<StepId>,
    goal: Point,
    sat_s: f64,
}

struct Yard {
    people: Vec<Person>,
    dice: u32,
}

fn main() -> ExitCode {
    let played = play(std::env::args().skip(1), &mut io::stdout());
    played.inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

pub fn play(arguments: impl Iterator<Item = String>, out: &mut impl Write) -> Outcome {
    let flags = Flags::read(arguments).ok_or(USAGE)?;
    let mut game = Game::new(&Project::load(&flags.project)?, &Options::seeded(flags.seed))?;
    let mut yard = Yard::new(&mut game, flags.seed)?;
    if flags.flight.is_some() {
        game.keep_flight(120.0)?;
    }
    if flags.listens {
        game.listen("The yard, in Rust")?;
    }

    let (mut frame, mut was_paused) = (0, false);
    while (frame as f64) < flags.seconds * FRAMES_PER_S as f64 {
        if flags.listens {
            std::thread::sleep(Duration::from_secs_f64(FRAME_S));
        }
        let in_smoke = yard.people.iter().filter(|person| distance(person.at, BRAZIER) < SMOKE_M);
        let in_smoke: Vec<_> = in_smoke.map(|person| person.character).collect();
        game.set_sense_filter(move |sighting| !in_smoke.contains(&sighting.other));

        let ticks = game.advance(FRAME_S)?;
        if flags.traces {
            game.trace().try_for_each(|line| writeln!(out, "{line}"))?;
        }
        if game.paused().is_some() != was_paused {
            was_paused = !was_paused;
            writeln!(out, "{}", game.paused().unwrap_or("The game goes on."))?;
        }
        // The world stands still with the characters, and moves when the editor steps them.
        if was_paused && ticks == 0 {
            continue;
        }
        frame += 1;

        for event in game.events() {
            writeln!(out, "{:6} event: {}", game.ticks(), event.name)?;
        }
        (0..CAST.len()).try_for_each(|index| yard.carry_out(index, &mut game, out))?;
        if frame % (20 * FRAMES_PER_S) == 0 {
            let index = (roll(&mut yard.dice) * CAST.len() as f64) as usize;
            game.touch(game.user(), yard.people[index].character)?;
        }
        if flags.quicksaves && frame % (5 * FRAMES_PER_S) == 0 {
            game.restore(&game.save())?;
        }
    }

    for &Person { name, character, at: [east, south], .. } in &yard.people {
        writeln!(out, "{name} ends at {east:.2}, {south:.2} with joy {:.2}", game.value(character, "joy")?)?;
    }
    Ok(flags.flight.map_or(Ok(()), |path| game.save_flight(path))?)
}

impl Yard {
    fn new(game: &mut Game, seed: u64) -> Outcome<Self> {
        let (mut people, mut dice) = (Vec::new(), seed as u32);
        for (name, character) in CAST {
            let (character, at) = (game.add(name, character)?, YARD.map(|side| side * roll(&mut dice)));
            game.place(character, at, 0.0)?;
            people.push(Person { name, character, at, facing_deg: 0.0, step: None, goal: at, sat_s: 0.0 });
        }
        game.place(game.user(), PLAYER, 0.0)?;
        Ok(Self { people, dice })
    }

    /// Does one frame of whatever someone's mind asks for.
    fn carry_out(&mut self, index: usize, game: &mut Game, out: &mut impl Write) -> Outcome {
        let character = self.people[index].character;
        let Some(step) = game.step(character)? else { return Ok(()) };
        let Step { id, action, seconds, distance_m, .. } = step;
        let target = step.target.and_then(|target| self.locate(target));
        let is_lost = step.target.is_some() && target.is_none();
        let person = &mut self.people[index];
        if person.step.replace(id) != Some(id) {
            let line = step.line.map_or(String::new(), |line| format!(" \"{line}\""));
            writeln!(out, "{:6} {}: {}{line}", game.ticks(), person.name, step.behaviour)?;
            (person.goal, person.sat_s) = (first_goal(&step, person.at, target, &mut self.dice), 0.0);
            if action == Action::Ask {
                game.answer(character, 0)?;
            }
        }
        if is_lost {
            return Ok(game.fail(character, id)?);
        }

        person.goal = target.filter(|_| action != Action::GoAway).unwrap_or(person.goal);
        let (way, gap_m) = ([0, 1].map(|axis| person.goal[axis] - person.at[axis]), distance(person.at, person.goal));
        if gap_m > 0.0 {
            // In whole degrees, since maths libraries differ in the last digit.
            person.facing_deg = (way[1].atan2(way[0]).to_degrees() + 0.5).floor();
        }
        if action.is_timed() {
            // Mien ends it. This is where a game would play `step.animation`.
        } else if gap_m > 0.1 + if action == Action::GoTo { distance_m } else { 0.0 } {
            let share = game.bearing(character)?.speed_m_per_s * FRAME_S / gap_m;
            person.at = [0, 1].map(|axis| person.at[axis] + way[axis] * share);
        } else if action == Action::Sit && person.sat_s < seconds {
            person.sat_s += FRAME_S;
        } else {
            game.finish(character, id)?;
        }
        game.set_seated(character, person.sat_s > 0.0)?;
        Ok(game.place(character, person.at, person.facing_deg)?)
    }

    /// The yard has only one of the project's places.
    fn locate(&self, target: Target<'_>) -> Option<Point> {
        match target {
            Target::Character(other) => {
                Some(self.people.iter().find(|person| person.character == other).map_or(PLAYER, |person| person.at))
            }
            Target::Place("bench") => Some(BENCH),
            _ => None,
        }
    }
}

fn first_goal(step: &Step<'_>, at: Point, target: Option<Point>, dice: &mut u32) -> Point {
    let way = match (step.action, target) {
        (Action::GoAway, Some(target)) => [0, 1].map(|axis| (at[axis] - target[axis]) / distance(at, target).max(0.1)),
        (Action::GoAway | Action::Wander, _) => [0, 1].map(|_| (roll(dice) - 0.5) * 1.4),
        _ => return at,
    };
    [0, 1].map(|axis| (at[axis] + way[axis] * step.distance_m).clamp(0.0, YARD[axis]))
}

fn distance(a: Point, b: Point) -> f64 {
    ((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1])).sqrt()
}

/// The game's own luck, from 0 to below 1.
fn roll(dice: &mut u32) -> f64 {
    *dice = dice.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
    f64::from(*dice) / 4_294_967_296.0
}

impl Flags {
    fn read(mut arguments: impl Iterator<Item = String>) -> Option<Self> {
        let project = arguments.next().filter(|project| !project.starts_with('-'))?;
        let mut flags = Self { project, seed: 1, seconds: 60.0, ..Self::default() };
        while let Some(flag) = arguments.next() {
            match flag.as_str() {
                "--seed" => flags.seed = arguments.next()?.parse().ok()?,
                "--seconds" => flags.seconds = arguments.next()?.parse().ok()?,
                "--trace" => flags.traces = true,
                "--quicksave" => flags.quicksaves = true,
                "--flight" => flags.flight = Some(arguments.next()?),
                "--listen" => flags.listens = true,
                _ => return None,
            }
        }
        Some(flags)
    }
}
