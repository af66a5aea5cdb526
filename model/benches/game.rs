//! A game whose citizens all move in every tick: what Mien's tools cost it, and what it costs that people come and go.
//!
//!     cargo bench --workspace --bench game -- [tools] [turnover]

mod support;

use std::error::Error;
use std::path::Path;
use std::time::Instant;

use mien_base::random::Rng;
use mien_base::time::TICK_S;
use mien_debug::runner::Runner;
use mien_model::host::{Character, Game, Options, Project};
use mien_replay::link::{GameConnection, Listing};

type Fallible<T> = Result<T, Box<dyn Error>>;
type Case = fn(&Project) -> Fallible<()>;

const CASES: [(&str, Case); 2] = [("tools", tools), ("turnover", turnover)];
/// About the square's density.
const SPACING_M: f64 = 6.0;

fn main() -> Fallible<()> {
    let project = Project::load(Path::new(env!("CARGO_MANIFEST_DIR")).join("../projects/square"))?;
    support::selected(&CASES, |(name, _)| name)?.into_iter().try_for_each(|(_, case)| case(&project))
}

/// An editor, the flight recorder and a saved game.
fn tools(project: &Project) -> Fallible<()> {
    const CHARACTERS: usize = 1000;
    const TICKS: usize = 1800;
    let town = || town(project, CHARACTERS);
    let (folder, mut games) = (tempfile::tempdir()?, [town()?, town()?, town()?]);
    games[1].0.listen_in("Benchmark", folder.path())?;
    games[2].0.keep_flight(180.0)?;
    let mut editor = attach(&mut games[1].0, folder.path())?;

    // The games take turns, so that a busy spell slows all. The editor catches up in between, as it does in real time.
    let (mut spent_s, link_before_s) = ([0.0; 3], link_cpu_s());
    for _ in 0..TICKS {
        for (index, (game, people)) in games.iter_mut().enumerate() {
            spent_s[index] += timed(|| frame(game, people))?.0;
            while index == 1 && editor.is_attached() && editor.simulation().tick() < game.ticks() {
                if !editor.run_due_tick() {
                    std::thread::sleep(std::time::Duration::from_micros(100));
                }
            }
        }
    }
    assert!(editor.is_attached(), "{:?}", editor.view().game);
    let [alone, attached, kept] = spent_s.map(|seconds| 1000.0 * seconds / TICKS as f64);
    println!("a tick of {CHARACTERS} characters: {alone:.2} ms");
    println!("with an editor: {:+.1}%", 100.0 * (attached / alone - 1.0));
    if let Some((after, before)) = link_cpu_s().zip(link_before_s) {
        println!("  and on the link's own threads: {:.1}% of a tick", 100.0 * (after - before) / spent_s[0]);
    }
    println!("with the flight recorder: {:+.1}%", 100.0 * (kept / alone - 1.0));

    let (game, _) = &mut games[0];
    let (saving_s, saved) = timed(|| Ok(game.save()))?;
    let (restoring_s, ()) = timed(|| Ok(game.restore(&saved)?))?;
    println!(
        "saving: {:.0} ms and {} kB; restoring: {:.0} ms",
        1000.0 * saving_s,
        saved.len() / 1000,
        1000.0 * restoring_s
    );
    Ok(())
}

/// Two games take turns. In one, ten people leave and ten arrive in every tick, and those calls are timed with it.
fn turnover(project: &Project) -> Fallible<()> {
    const CHARACTERS: usize = 5000;
    const REPLACED: usize = 10;
    const WARM_UP_TICKS: usize = 90;
    const TICKS: usize = 150;
    let mut games = [town(project, CHARACTERS)?, town(project, CHARACTERS)?];
    for (game, people) in &mut games {
        // With a user, those far off are in reduced detail, and a quiet tick is as cheap as it can be.
        game.place(game.user(), [200.0, 200.0], 0.0)?;
        (0..WARM_UP_TICKS).try_for_each(|_| frame(game, people))?;
    }
    let ([(quiet, residents), (busy, people)], mut rng) = (&mut games, Rng::new(1, &["turnover"]));
    let mut spent_s = [0.0; 2];
    for tick in 0..TICKS {
        spent_s[0] += timed(|| frame(quiet, residents))?.0;
        let replace_and_run = || {
            for number in 0..REPLACED {
                let index = rng.below(CHARACTERS);
                busy.remove(people[index])?;
                people[index] = busy.add(&format!("citizen {index:04}, {tick}.{number}"), "citizen")?;
            }
            frame(busy, people)
        };
        spent_s[1] += timed(replace_and_run)?.0;
    }
    let [quiet_ms, busy_ms] = spent_s.map(|seconds| 1000.0 * seconds / TICKS as f64);
    println!("a quiet tick of {CHARACTERS} characters: {quiet_ms:.2} ms");
    println!("with {REPLACED} added and {REPLACED} removed: {busy_ms:.2} ms, or {:.2} times that", busy_ms / quiet_ms);
    Ok(())
}

fn town(project: &Project, characters: usize) -> Fallible<(Game, Vec<Character>)> {
    let mut game = Game::new(project, &Options::seeded(1))?;
    let people = (0..characters)
        .map(|index| game.add(&format!("citizen {index:04}"), "citizen"))
        .collect::<Result<Vec<_>, _>>()?;
    frame(&mut game, &people)?;
    Ok((game, people))
}

/// Everyone walks a circle of their own, and a walk is over after three seconds.
fn frame(game: &mut Game, people: &[Character]) -> Fallible<()> {
    let (tick, row) = (game.ticks(), people.len().isqrt());
    for (index, &character) in people.iter().enumerate() {
        let turn = index as f64 + tick as f64 * TICK_S * 0.4;
        let at =
            [(index % row) as f64 * SPACING_M + 3.0 * turn.cos(), (index / row) as f64 * SPACING_M + 3.0 * turn.sin()];
        game.place(character, at, turn.to_degrees() + 90.0)?;
        if let Some(step) =
            game.step(character)?.filter(|step| !step.action.is_timed() && tick >= step.id.to_bits() + 90)
        {
            game.finish(character, step.id)?;
        }
    }
    Ok(game.advance(TICK_S).map(drop)?)
}

fn attach(game: &mut Game, folder: &Path) -> Fallible<Runner> {
    let listing = Listing::all(folder).pop().ok_or("the game is not listed")?;
    let opening = std::thread::spawn(move || GameConnection::open(&listing, || true));
    while !opening.is_finished() {
        game.advance(0.0)?;
    }
    let (connection, greeting) = opening.join().map_err(|_| "attaching failed")??;
    Ok(Runner::attached(connection, greeting.start))
}

fn timed<T>(work: impl FnOnce() -> Fallible<T>) -> Fallible<(f64, T)> {
    let start = Instant::now();
    work().map(|result| (start.elapsed().as_secs_f64(), result))
}

/// Of the game's end of the link, where the system says.
fn link_cpu_s() -> Option<f64> {
    let threads = std::fs::read_dir("/proc/self/task").ok()?.flatten().map(|entry| entry.path());
    let read = |thread: &Path, file| std::fs::read_to_string(thread.join(file)).unwrap_or_default();
    let ours = threads.filter(|thread| read(thread, "comm").starts_with("mien "));
    ours.map(|thread| Some(read(&thread, "schedstat").split(' ').next()?.parse::<f64>().ok()? / 1e9)).sum()
}
