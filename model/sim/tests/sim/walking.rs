use glam::DVec2;
use mien_testing::Files;
use serde_json::{Value, json};

/// "A" walks from the west side to a spot in the east.
fn crossing(walls: Value) -> Files {
    Files::stage()
        .place("A", [5.0, 15.0], json!({}))
        .set("stage.scenario/zones/spot", json!({"at": [35, 15], "size": [0.2, 0.2]}))
        .set("stage.scenario/walls", walls)
        .performing(json!([{"type": "go_to", "target": "spot"}]))
}

#[test]
fn a_walker_finds_the_way_round_walls_and_never_enters_one() {
    let mut run = crossing(json!({
        "north": {"at": [12, 12], "size": [0.1, 24]},
        "south": {"at": [20, 19], "size": [0.1, 26], "turn": 15},
        "pillar": {"at": [29, 12], "size": [6, 9], "round": true},
    }))
    .run(1);
    let trail = run.sample(60.0, |run| run.position("A"));
    assert!(run.position("A").distance([35.0, 15.0].into()) < 1.0);
    for wall in run.0.scene().areas.iter().filter(|area| area.blocks_walking()) {
        assert!(!trail.windows(2).any(|stride| wall.shape.cuts(stride[0], stride[1])), "through {}", wall.name);
    }
}

#[test]
fn an_unreachable_destination_fails_the_goal_at_once() {
    let trace = crossing(json!({"across": {"at": [20, 15], "size": [0.1, 40]}})).traces(1, 2.0);
    assert_eq!(trace.like(json!({"event": "failed"})).column("character"), ["A"]);
    assert_eq!(trace.column("change"), ["activated", "chosen", "failed"]);
    assert!(trace.column("behaviour").contains(&"stand"));
}

#[test]
fn someone_behind_a_wall_has_not_been_reached() {
    let mut run = crossing(json!({"screen": {"at": [6, 15], "size": [0.1, 8]}}))
        .set("stage.scenario/user/at", json!([7, 15]))
        .performing(json!([{"type": "go_to", "target": "user", "distance": 2.5}]))
        .run(1);
    assert_eq!(run.play(15.0).count(json!({"change": "achieved"})), 1);
    assert!(run.position("A").x > 6.0);
}

#[test]
fn two_who_meet_head_on_pass_each_other() {
    let mut run = crossing(json!({}))
        .place("B", [30.0, 15.0], json!({"idle": {"stand": {"do": "cross"}}}))
        .set("cross.behaviour", json!({"steps": [{"type": "go_to", "target": "user"}, {"type": "wait"}]}))
        .set("stage.scenario/user/at", json!([1, 15]))
        .run(1);
    let nearest_m = run.sample(28.0, |run| run.distance("A", "B")).into_iter().fold(f64::MAX, f64::min);
    assert!((0.5..2.0).contains(&nearest_m), "{nearest_m}");
    assert!(run.position("A").x > 34.0 && run.position("B").x < 3.0);
}

#[test]
fn a_crowd_bound_for_one_spot_gathers_round_it_without_shaking() {
    let crowd = json!({"count": 8, "types": {"A": 1}, "at": [28, 15], "size": [6, 12]});
    let files = crossing(json!({})).remove("stage.scenario/characters").set("stage.scenario/crowds/crowd", crowd);
    for mut run in files.runs(8) {
        let spots = run.sample(20.0, |run| run.0.world().bodies().iter().map(|b| b.position_m).collect::<Vec<_>>());
        let turns_back = |three: &[Vec<_>], index: usize| {
            let [a, b, c]: [DVec2; 3] = [0, 1, 2].map(|tick| three[tick][index]);
            (b - a).dot(c - b) < -1e-4
        };
        assert!(!spots.windows(3).any(|three| (0..8).any(|index| turns_back(three, index))));
        let last = &spots[spots.len() - 1][..8];
        assert!(spots[spots.len() - 60][..8] == *last, "someone is still circling");
        for (index, spot) in last.iter().enumerate() {
            assert!(spot.distance([35.0, 15.0].into()) < 3.0);
            assert!(last[..index].iter().all(|other| other.distance(*spot) > 0.4));
        }
    }
}
