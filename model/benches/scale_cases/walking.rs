//! Cases of the `scale` benchmark that load the ground: its walls, its routes and its tiles.

use std::fmt::Write;

use mien_base::random::Rng;
use mien_sim::scene::Setup;
use mien_sim::simulation::Simulation;

use crate::{Fallible, sound, square};

const HOUSES_PER_KM2: f64 = 2_000.0;
const WALKERS: usize = 50;

/// A town that grows with its houses, and which fifty people cross from corner to corner.
pub fn town(houses: usize) -> Fallible<()> {
    let (side_m, mut rng, mut walls) =
        (1000.0 * (houses as f64 / HOUSES_PER_KM2).sqrt(), Rng::new(1, &[]), String::new());
    for house in 0..houses {
        let [x, y] = [(); 2].map(|()| rng.between(30.0, side_m - 30.0));
        write!(walls, r#""{house}": {{"at": [{x:.1}, {y:.1}], "size": [12, 8], "turn": {}}},"#, house % 4 * 25)?;
    }
    let scenario = format!(
        r#"{{"format": 1, "size": [{side_m}, {side_m}], "walls": {{{walls}}},
            "crowds": {{"p": {{"count": {WALKERS}, "types": {{"c": 1}}, "at": [10, 10], "size": [20, 20]}}}},
            "zones": {{"far": {{"at": [{0}, {0}], "size": [20, 20]}}}}}}"#,
        side_m - 10.0
    );
    let program = sound(&[
        ("mien.json".into(), r#"{"format": 1}"#.into()),
        ("s.scenario.json".into(), scenario),
        ("c.character.json".into(), r#"{"format": 1, "idle": {"go": {"do": "go"}}}"#.into()),
        ("go.behaviour.json".into(), r#"{"format": 1, "steps": [{"type": "go_to", "target": "far"}]}"#.into()),
    ])?;
    let mut simulation = Simulation::new(program, Setup::default());
    (0..300).for_each(|_| _ = simulation.step());
    let on_their_way = simulation.scene().people.ids().filter(|&person| !simulation.world().route(person).is_empty());
    if on_their_way.count() == WALKERS { Ok(()) } else { Err("someone found no route".into()) }
}

/// The square, for a crowd that does not fill whole tiles, so that the ground is stretched.
pub fn stretched_square(crowd: usize) -> Fallible<()> {
    let mut simulation = square(Some(crowd))?;
    (0..90).for_each(|_| _ = simulation.step());
    Ok(())
}
