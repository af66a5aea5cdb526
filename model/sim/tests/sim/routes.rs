//! Which way one person takes, and which places they cannot reach.

use glam::DVec2;
use mien_base::random::Rng;
use mien_sim::scene::Setup;
use mien_sim::world::unreachable_places;
use mien_testing::{Files, Run};
use serde_json::{Value, json};

fn going(size: [f64; 2], from: [f64; 2], to: [f64; 2], walls: Value) -> Files {
    Files::stage()
        .set("stage.scenario/size", json!(size))
        .place("A", from, json!({}))
        .set("stage.scenario/zones/spot", json!({"at": to, "size": [0.05, 0.05]}))
        .set("stage.scenario/walls", walls)
        .performing(json!([{"type": "go_to", "target": "spot"}]))
}

/// Where "A" sets out to walk, from where they stand.
fn planned(files: &Files) -> Vec<DVec2> {
    let mut run = files.run(1);
    let start = run.position("A");
    run.play(0.3);
    [vec![start], run.0.world().route(run.person("A"))].concat()
}

fn length_m(points: &[DVec2]) -> f64 {
    points.windows(2).map(|leg| leg[0].distance(leg[1])).sum()
}

/// A wall across the ground at `x`, with a gap.
fn divided(side_m: f64, x: f64, gap_at: f64, gap_m: f64) -> Value {
    let (north, south) = (gap_at - gap_m / 2.0, side_m - gap_at - gap_m / 2.0);
    json!({
        "north": {"at": [x, north / 2.0], "size": [0.2, north]},
        "south": {"at": [x, side_m - south / 2.0], "size": [0.2, south]},
    })
}

#[test]
fn a_door_is_passable_wherever_it_is_and_however_large_the_ground() {
    for (side_m, step) in [20.0, 2_000.0, 10_000.0].into_iter().flat_map(|side| (0..10).map(move |step| (side, step))) {
        let (middle, shift) = (side_m / 2.0, 0.057 * f64::from(step));
        for (gap_m, change) in [(0.9, "achieved"), (0.55, "achieved"), (0.45, "failed")] {
            let walls = divided(side_m, middle + shift, middle + shift, gap_m);
            let files = going([side_m; 2], [middle - 3.0, middle + 2.0], [middle + 4.0, middle + 3.0], walls);
            assert_eq!(files.traces(1, 10.0).count(json!({"change": change})), 1, "{gap_m} on {side_m} at {shift}");
        }
    }
}

#[test]
fn the_way_round_a_lake_is_the_shortest() {
    let lake = |is_round| json!({"lake": {"at": [300, 280], "size": [200, 400], "round": is_round}});
    let route = planned(&going([600.0; 2], [50.0, 300.0], [550.0, 300.0], lake(false)));
    let shortest_m = 200.0 + 2.0 * f64::hypot(150.0, 180.0);
    assert!((shortest_m..shortest_m + 2.0).contains(&length_m(&route)), "{route:?}");

    let mut run = going([600.0; 2], [50.0, 300.0], [550.0, 300.0], lake(true)).set("A.character/pace", json!(6)).run(1);
    assert_eq!(run.play(110.0).count(json!({"change": "achieved"})), 1);
}

#[test]
fn a_route_through_a_large_town_is_nearly_straight() {
    let mut rng = Rng::new(5, &[]);
    let house = |index: usize| {
        let at = [rng.between(100.0, 900.0), rng.between(100.0, 900.0)];
        (format!("house {index}"), json!({"at": at, "size": [14, 9], "turn": rng.between(0.0, 90.0)}))
    };
    let files = going([1000.0; 2], [40.0, 60.0], [950.0, 930.0], Value::Object((0..1200).map(house).collect()));
    let route = planned(&files);
    let ratio = length_m(&route) / route[0].distance(DVec2::new(950.0, 930.0));
    assert!((1.0001..1.03).contains(&ratio), "{ratio}");
    let scene = files.run(1).0.scene().clone();
    for house in scene.areas.iter().filter(|area| area.blocks_walking()) {
        assert!(!route.windows(2).any(|leg| house.shape.grown(0.17).cuts(leg[0], leg[1])), "through {}", house.name);
    }
}

#[test]
fn reluctance_decides_between_crossing_costly_ground_and_going_round() {
    let crosses = |reluctance: f64| {
        let files = going([40.0, 30.0], [5.0, 15.0], [35.0, 15.0], json!({}))
            .set("stage.scenario/ground/mud", json!({"at": [20, 15], "size": [10, 16], "cost": 2}))
            .set("A.character/reluctance", json!(reluctance));
        planned(&files).iter().all(|point| (point.y - 15.0).abs() < 7.9)
    };
    // Going round is 5.6 m longer, and the mud is 10 m across.
    assert_eq!([0.0, 0.5, 0.65, 5.0].map(crosses), [true, true, false, false]);
}

#[test]
fn a_costly_strip_is_crossed_steeply() {
    let files = going([40.0, 30.0], [10.0, 3.0], [30.0, 27.0], json!({}))
        .set("stage.scenario/ground/river", json!({"at": [20, 15], "size": [6, 30], "cost": 10}));
    let route = planned(&files);
    let crossing = route.windows(2).find(|leg| leg[0].x < 20.0 && leg[1].x > 20.0).unwrap();
    assert!(crossing[0].distance(crossing[1]) < 6.6, "{route:?}");
}

#[test]
fn a_walk_crosses_the_copies_of_a_ground_that_has_grown() {
    let files = Files::stage()
        .set("stage.scenario/size", json!([10, 10]))
        .set("stage.scenario/user/at", json!([1, 9]))
        .set("stage.scenario/walls/bar", json!({"at": [9, 5], "size": [3, 7]}))
        .set("stage.scenario/walls/post", json!({"at": [4, 0], "size": [4, 3], "round": true}))
        .set("stage.scenario/crowds/A", json!({"count": 1, "types": {"A": 1}}))
        .set("A.character", json!({"like": "plain"}))
        .performing(json!([{"type": "go_to", "target": "user", "distance": 5}]));
    let mut run = Run::with(&files, Setup { crowd: Some(16), ..Setup::default() });
    let trails = run.sample(60.0, |run| run.0.world().bodies().iter().map(|body| body.position_m).collect::<Vec<_>>());
    assert_eq!(run.0.scene().size_m, DVec2::splat(40.0));
    assert!(trails[trails.len() - 1].iter().all(|spot| spot.distance(DVec2::new(1.0, 9.0)) < 7.5));
    for wall in run.0.scene().areas.iter() {
        assert!(!trails.iter().flatten().any(|&spot| wall.shape.grown(0.17).contains(spot)), "in {}", wall.name);
    }
}

#[test]
fn the_trace_says_that_there_is_no_way() {
    let files = going([20.0; 2], [3.0, 10.0], [17.0, 10.0], divided(20.0, 10.0, 10.0, 0.4));
    assert_eq!(files.traces(1, 2.0).like(json!({"change": "failed"})).column("reason"), ["no_route"]);
}

#[test]
fn places_that_nobody_can_reach_are_warned_of() {
    let warnings = |gap_m| {
        let files = going([20.0; 2], [3.0, 10.0], [17.0, 10.0], divided(20.0, 10.0, 10.0, gap_m))
            .set("stage.scenario/objects/statue", json!({"at": [15, 15], "solid": true}))
            .set("stage.scenario/objects/hatch", json!({"at": [10.5, 15], "solid": true}))
            .set("stage.scenario/objects/well", json!({"at": [15, 5], "solid": true}))
            .set("stage.scenario/objects/table", json!({"at": [10, 3], "solid": true, "places": [[-1, 0], [1, 0]]}))
            .set("stage.scenario/route/far", json!({"at": [18, 18]}))
            .set(
                "draw.behaviour",
                json!({"steps": [{"type": "go_to", "target": "well"}, {"type": "go_to", "target": "hatch"}]}),
            );
        unreachable_places(&files.program()).into_iter().map(|warning| warning.cause).collect::<Vec<_>>()
    };
    let expected = [
        "Nobody can walk to \"spot\"",
        "Nobody can walk to \"well\"",
        "Nobody can get to place 2 of \"table\" to sit",
        "The user cannot walk to the stop \"far\"",
    ];
    assert_eq!(warnings(0.4), expected);
    assert_eq!(warnings(0.6), [""; 0]);
    for project in ["battle", "cafe", "campus", "square", "starter", "talk"] {
        assert_eq!(unreachable_places(&Files::shipped(project).program()), []);
    }
}

#[test]
fn a_destination_that_only_the_user_can_reach_or_that_is_off_the_ground_is_warned_of() {
    let files = going([20.0; 2], [3.0, 10.0], [17.0, 10.0], divided(20.0, 10.0, 10.0, 0.4))
        .set("stage.scenario/user", json!({"at": [18, 18]}))
        .set("stage.scenario/zones/users", json!({"at": [18, 16], "size": [1, 1]}))
        .set("stage.scenario/zones/void", json!({"at": [40, 10], "size": [1, 1]}));
    let mut causes: Vec<_> = unreachable_places(&files.program()).into_iter().map(|warning| warning.cause).collect();
    causes.sort();
    assert_eq!(causes, ["Nobody can walk to \"spot\"", "Nobody can walk to \"void\", which is off the ground"]);
}
