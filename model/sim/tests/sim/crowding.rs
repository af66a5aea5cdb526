//! People who are in each other's way.

use glam::DVec2;
use mien_base::time::ticks;
use mien_sim::protocol::{OrderOutcome, Stimulus};
use mien_sim::scene::Setup;
use mien_sim::world::BODY_RADIUS_M;
use mien_testing::{Files, Run};
use serde_json::{Value, json};

/// Runs until nobody has a goal left, or for `seconds`, and gives the time that it took. Fails if two bodies overlap,
/// if one that is not at a seat touches an obstacle, or if a step fails.
#[track_caller]
pub fn play_checked(run: &mut Run, seconds: f64, what: &str) -> f64 {
    let scene = run.0.scene().clone();
    let obstacles: Vec<_> = scene.areas.iter().filter(|area| area.blocks_walking()).collect();
    let seats: Vec<_> =
        obstacles.iter().flat_map(|area| area.seats_m.iter().map(|&at| area.shape.to_world(at))).collect();
    for tick in 0..ticks(seconds) {
        let spots: Vec<_> =
            run.0.world().bodies().iter().filter(|body| !body.is_absent()).map(|body| body.position_m).collect();
        for (index, &spot) in spots.iter().enumerate() {
            let gap_m = spots[..index].iter().map(|other| other.distance(spot)).fold(f64::MAX, f64::min);
            assert!(gap_m > 2.0 * BODY_RADIUS_M - 0.01, "{what}: two are {gap_m} m apart at {spot} in tick {tick}");
            let is_at_seat = seats.iter().any(|seat| seat.distance(spot) < 0.8);
            let is_touching = |area: &&&mien_program::defs::Area| {
                area.shape.nearest_point(spot).distance(spot) < BODY_RADIUS_M - 1e-3
            };
            let touched = obstacles.iter().filter(|area| !is_at_seat || area.seats_m.is_empty()).find(is_touching);
            assert_eq!(touched.map(|area| &area.name), None, "{what}: at {spot} in tick {tick}");
        }
        run.0.step();
        for (person, percept) in scene.people.ids().zip(&run.0.report().percepts) {
            let (name, outcome) = (scene.people.name(person), percept.outcome);
            assert!(!matches!(outcome, Some(OrderOutcome::Failed(_))), "{what}: {name} {outcome:?} in tick {tick}");
        }
        if tick % 30 == 29 && scene.people.ids().all(|person| run.0.mind_view(person).goals.is_empty()) {
            return tick as f64 / 30.0;
        }
    }
    seconds
}

/// Gives the character `name` these steps to do once.
pub fn with_errand(files: Files, name: &str, steps: Value) -> Files {
    files
        .set(&format!("{name}.behaviour"), json!({"steps": steps}))
        .set(&format!("{name}.goal"), json!({"repeat": "once"}))
        .set(&format!("all.rules/action/{name}"), json!({"goal": name, "do": name}))
        .set(&format!("{name}.character"), json!({"like": "plain", "standing_goals": [name]}))
}

/// Two rooms, joined at y = 15 by a passage of this length and width.
fn rooms(length_m: f64, width_m: f64) -> Files {
    let half = |y: f64| json!({"at": [20, y], "size": [length_m, 15.0 - width_m / 2.0]});
    let walls = json!({"north": half(7.5 - width_m / 4.0), "south": half(22.5 + width_m / 4.0)});
    let files = Files::stage().set("stage.scenario/walls", walls);
    [("east", 34), ("west", 6)].into_iter().fold(files, |files, (side, x)| {
        let files = files.set(&format!("stage.scenario/zones/{side}"), json!({"at": [x, 15], "size": [4, 10]}));
        with_errand(files, side, json!([{"type": "go_to", "target": side}]))
    })
}

fn with_crowds(files: Files, eastward: usize, westward: usize) -> Files {
    [("east", 11, eastward), ("west", 29, westward)].into_iter().fold(files, |files, (side, x, count)| {
        let crowd = json!({"count": count, "types": {side: 1}, "at": [x, 15], "size": [4, 8]});
        files.set(&format!("stage.scenario/crowds/{side}"), crowd)
    })
}

#[track_caller]
fn assert_all_cross(files: &Files, seeds: u64, seconds: f64) {
    for (seed, mut run) in files.runs(seeds).enumerate() {
        let taken_s = play_checked(&mut run, seconds, &format!("seed {seed}"));
        for (_, name, _) in run.0.scene().people.iter() {
            let x = run.position(name).x;
            let is_across = if name.starts_with("east") { x > 28.0 } else { !name.starts_with("west") || x < 12.0 };
            assert!(is_across, "seed {seed}: {name} is at {} after {taken_s} s", run.position(name));
        }
    }
}

#[test]
fn a_crowd_files_through_a_door() {
    assert_all_cross(&with_crowds(rooms(0.2, 0.9), 30, 0), 4, 75.0);
}

#[test]
fn two_crowds_take_turns_at_a_door() {
    assert_all_cross(&with_crowds(rooms(0.2, 0.9), 1, 1), 12, 32.0);
    assert_all_cross(&with_crowds(rooms(0.2, 0.9), 12, 12), 6, 100.0);
}

#[test]
fn people_back_out_of_a_passage_that_is_too_narrow_for_two() {
    assert_all_cross(&with_crowds(rooms(8.0, 0.8), 1, 1), 8, 45.0);
    assert_all_cross(&with_crowds(rooms(8.0, 0.8), 4, 4), 6, 110.0);
}

#[test]
fn two_pass_in_a_passage_that_is_wide_enough() {
    assert_all_cross(&with_crowds(rooms(8.0, 1.25), 1, 1), 8, 28.0);
}

#[test]
fn someone_who_stands_in_the_way_steps_aside() {
    for (length_m, width_m) in [(0.2, 0.9), (6.0, 0.8), (6.0, 1.2)] {
        assert_all_cross(&with_crowds(rooms(length_m, width_m), 1, 0).place("idler", [20.0, 15.0], json!({})), 3, 35.0);
    }
}

#[test]
fn the_user_is_never_moved_and_is_walked_round_by_another_door() {
    let blocked = with_crowds(rooms(0.2, 0.9), 1, 0).set("stage.scenario/user/at", json!([20, 15]));
    let mut run = blocked.run(1);
    assert_eq!(run.play(90.0).like(json!({"change": "failed"})).column("reason"), ["too_slow"]);
    assert_eq!(run.position("user"), DVec2::new(20.0, 15.0));
    assert_all_cross(&blocked.set("stage.scenario/walls/south", json!({"at": [20, 17.45], "size": [0.2, 4]})), 3, 40.0);
}

#[test]
fn nobody_starts_or_is_put_on_top_of_another() {
    let crowd = json!({"count": 150, "types": {"plain": 1}, "at": [10, 10], "size": [2, 2]});
    let files = Files::stage().place("A", [5.0, 5.0], json!({})).place("B", [5.0, 5.0], json!({}));
    let mut run = files.clone().set("stage.scenario/crowds/crowd", crowd).run(1);
    assert_eq!(run.position("A"), DVec2::splat(5.0));
    run.apply(Stimulus::MoveUser { to: [5.0, 5.0] });
    play_checked(&mut run, 0.1, "at the start");

    let mut run = files.run(1);
    run.reload(files.place("C", [5.0, 5.0], json!({})).program());
    play_checked(&mut run, 0.1, "after a reload");
}

#[test]
fn a_bench_is_entered_from_the_front_and_a_chair_from_the_side() {
    let bench = json!({"at": [20, 15], "size": [3, 0.6], "solid": true, "places": [[0, 0]]});
    let table = json!({"at": [20, 16], "size": [1.2, 1.2], "solid": true, "round": true, "places": [[0, -1]]});
    for (object, side) in [(bench, DVec2::Y), (table, DVec2::NEG_X)] {
        let files = Files::stage().place("A", [19.0, 10.0], json!({})).set("stage.scenario/objects/seat", object);
        let steps = json!([{"type": "sit", "on": "seat", "seconds": 2}, {"type": "go_to", "target": "user"}]);
        let trail = files.performing(steps).run(1).sample(16.0, |run| run.body("A").clone());
        let seated: Vec<_> = trail.iter().filter(|body| body.is_seated).collect();
        assert!(seated.len() >= 60 && seated.iter().all(|body| body.position_m == DVec2::new(20.0, 15.0)));
        assert!(seated[16..].iter().all(|body| body.facing.y > 0.999));
        let offsets = trail.iter().map(|body| body.position_m - DVec2::new(20.0, 15.0));
        assert!(
            offsets
                .filter(|offset| (0.01..0.45).contains(&offset.length()))
                .all(|offset| offset.normalize().dot(side) > 0.95)
        );
        assert!(trail[trail.len() - 1].position_m.distance(DVec2::new(20.0, 15.0)) > 2.0);
    }
}

#[test]
fn an_audience_finds_its_seats_and_leaves_them() {
    for (project, scenario, most) in [("talk", "talk", 40), ("cafe", "ordering", 18)] {
        for seed in 0..3 {
            let files = Files::shipped(project);
            let mut run =
                Run::with(&files, Setup { scenario: Some(scenario.into()), seed: Some(seed), ..Setup::default() });
            for count in [1, most, 1] {
                run.apply(Stimulus::SetControls { values: [("people".into(), count as f64)].into() });
                for _ in 0..90 {
                    play_checked(&mut run, 0.9, &format!("{scenario}, seed {seed}"));
                }
                let seated = run.0.world().bodies().iter().filter(|body| body.is_seated).count();
                assert_eq!((run.crowd(), seated), (count, count), "{scenario}, seed {seed}");
            }
        }
    }
}

#[test]
fn nobody_overlaps_in_the_busiest_level_of_the_crossing() {
    let setup = Setup { scenario: Some("crossing".into()), level: Some(5), walks_route: true, ..Setup::default() };
    let mut run = Run::with(&Files::shipped("square"), setup);
    while run.0.world().is_on_route() {
        assert!(run.0.tick() < ticks(400.0), "the user is held up for good");
        run.0.step();
        let spots: Vec<_> = run.0.world().bodies().iter().map(|body| body.position_m).collect();
        assert!((0..spots.len()).all(|one| spots[..one].iter().all(|other| other.distance(spots[one]) > 0.49)));
    }
    assert!(run.0.tick() > ticks(60.0));
}
