//! In rooms with random furniture, whoever has a way gets there, and nobody overlaps.

use glam::{DVec2, IVec2};
use mien_base::geometry::{Shape, heading};
use mien_base::random::Rng;
use mien_testing::Files;
use serde_json::json;

use crate::crowding::{play_checked, with_errand};

const SIDE_M: f64 = 12.0;
/// The spacing of the points with which the tests find their own way.
const STEP_M: f64 = 0.06;
const POINTS: i32 = (SIDE_M / STEP_M) as i32;

fn furnished(rng: &mut Rng) -> (Files, Vec<Shape>) {
    let (mut files, mut shapes) = (Files::stage().set("stage.scenario/size", json!([SIDE_M, SIDE_M])), Vec::new());
    for index in 0..8 + rng.below(14) {
        let (centre, is_round) = (DVec2::new(rng.unit(), rng.unit()) * SIDE_M, rng.unit() < 0.25);
        let size = if is_round {
            DVec2::splat(rng.between(0.3, 2.5))
        } else {
            DVec2::new(rng.between(1.0, 6.0), rng.between(0.1, 1.0))
        };
        let turn: f64 = [0.0, 90.0, rng.between(0.0, 180.0)][rng.below(3)];
        let wall = json!({"at": centre.to_array(), "size": size.to_array(), "turn": turn, "round": is_round});
        files = files.set(&format!("stage.scenario/walls/w{index}"), wall);
        shapes.push(Shape { centre, half_size: size / 2.0, axis: heading(turn.to_radians()), is_round });
    }
    (files, shapes)
}

fn clearance_m(shapes: &[Shape], point: DVec2) -> f64 {
    shapes.iter().map(|shape| shape.nearest_point(point).distance(point)).fold(f64::MAX, f64::min)
}

fn open_point(rng: &mut Rng, shapes: &[Shape]) -> IVec2 {
    let mut points =
        std::iter::repeat_with(|| IVec2::new(rng.below(POINTS as usize) as i32, rng.below(POINTS as usize) as i32));
    points.find(|&point| clearance_m(shapes, metres(point)) > 0.4).expect("an endless search")
}

fn metres(point: IVec2) -> DVec2 {
    point.as_dvec2() * STEP_M
}

/// The points that can be reached while keeping `radius_m` from every shape.
fn flood(shapes: &[Shape], from: IVec2, radius_m: f64) -> Vec<IVec2> {
    let (mut is_seen, mut reached, mut next) = (vec![false; (POINTS + 1).pow(2) as usize], vec![from], 0);
    while let Some(&point) = reached.get(next) {
        next += 1;
        for near in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|step| point + step) {
            if near.min_element() >= 0
                && near.max_element() <= POINTS
                && !std::mem::replace(&mut is_seen[(near.y * (POINTS + 1) + near.x) as usize], true)
                && clearance_m(shapes, metres(near)) >= radius_m
            {
                reached.push(near);
            }
        }
    }
    reached
}

fn sending(files: Files, name: &str, from: IVec2, to: IVec2) -> Files {
    let zone = format!("for {name}");
    with_errand(files, name, json!([{"type": "go_to", "target": zone}]))
        .set(&format!("stage.scenario/zones/{zone}"), json!({"at": metres(to).to_array(), "size": [0.05, 0.05]}))
        .set(&format!("stage.scenario/characters/{name}"), json!({"character": name, "at": metres(from).to_array()}))
}

/// Puts the user in a cell of their own, since they make way for nobody.
fn without_user(files: Files) -> Files {
    files
        .set("stage.scenario/size", json!([SIDE_M + 5.0, SIDE_M]))
        .set("stage.scenario/user/at", json!([SIDE_M + 5.0, 0]))
        .set("stage.scenario/walls/east", json!({"at": [SIDE_M + 2.25, SIDE_M / 2.0], "size": [4, 2.0 * SIDE_M]}))
}

fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("MIEN_ROOMS").ok().and_then(|count| count.parse().ok()).unwrap_or(usual)
}

#[test]
fn one_walker_arrives_if_the_way_is_wide_enough_and_fails_if_it_is_too_narrow() {
    let (mut arrived, mut refused) = (0, 0);
    for seed in seeds(60) {
        let mut rng = Rng::new(seed, &["alone"]);
        let (files, shapes) = furnished(&mut rng);
        let (from, to) = (open_point(&mut rng, &shapes), open_point(&mut rng, &shapes));
        let pace = [0.8, 1.3, 4.0, 12.0][rng.below(4)];
        let mut run = sending(without_user(files), "A", from, to).set("A.character/pace", json!(pace)).run(seed);
        if flood(&shapes, from, 0.3).contains(&to) {
            play_checked(&mut run, 90.0, &format!("seed {seed}"));
            assert!(run.position("A").distance(metres(to)) < 0.55, "seed {seed}");
            arrived += 1;
        } else if flood(&shapes, from, 0.2).iter().all(|&point| metres(point).distance(metres(to)) > 0.5) {
            assert_eq!(run.play(1.0).count(json!({"change": "failed", "reason": "no_route"})), 1, "seed {seed}");
            refused += 1;
        }
    }
    assert!(arrived >= 30 && refused >= 3, "{arrived} and {refused}");
}

#[test]
fn ten_walkers_all_arrive_and_never_overlap() {
    // In the first four, the shortest way leads through a gap that is only a hair wider than a body. In the fifth, four
    // people jam at a bend. In the sixth, someone stands in the dead end that another must enter.
    [96, 404, 447, 582, 224, 1234].into_iter().chain(seeds(40)).for_each(|seed| assert_all_arrive(seed, 10));
}

#[test]
fn thirty_walkers_get_out_of_a_jam_in_which_each_waits_for_another() {
    [44, 166, 204, 274].into_iter().for_each(|seed| assert_all_arrive(seed, 30));
}

#[test]
fn a_walker_whom_others_have_set_back_has_time_to_arrive() {
    [141, 240, 338].into_iter().for_each(|seed| assert_all_arrive(seed, 30));
}

fn assert_all_arrive(seed: u64, walkers: usize) {
    let mut rng = Rng::new(seed, &["together"]);
    let (files, shapes) = furnished(&mut rng);
    let floods = (0..3).map(|_| flood(&shapes, open_point(&mut rng, &shapes), 0.3));
    let floor = floods.max_by_key(Vec::len).expect("three floods");
    let mut spot = || floor[rng.below(floor.len())];
    let files =
        (0..walkers).fold(without_user(files), |files, index| sending(files, &format!("p{index}"), spot(), spot()));
    let taken_s = play_checked(&mut files.run(seed), 150.0, &format!("seed {seed}"));
    assert!(taken_s < 150.0, "seed {seed}");
}
