//! The walkable ground and routes on the stage, and the warning of a place that nobody can reach.

use egui::{Pos2, Shape, pos2};
use egui_kittest::kittest::Queryable;

use super::driver::Driver;
use super::{User, Window, open};
use crate::folder::Folder;

const SWITCH: &str = "Show the walkable ground and the route";

/// Anna walks from the west to a well in the east, round a wall of this length.
fn walled(length_m: f64) -> Folder {
    let folder = Folder::of("starter");
    let scenario = format!(
        r#"{{"format": 1, "size": [20, 14], "user": {{"at": [1, 13]}},
            "characters": {{"Anna": {{"character": "anna", "at": [2, 7]}}}},
            "walls": {{"screen": {{"at": [10, 7], "size": [2, {length_m}]}}}},
            "zones": {{"well": {{"at": [18, 7], "size": [0.1, 0.1]}}}}}}"#
    );
    folder.write("scenarios/stage.scenario.json", scenario);
    folder.write("characters/anna.character.json", r#"{"format": 1, "pace": 0.05, "idle": {"go": {"do": "fetch"}}}"#);
    folder.write("behaviours/fetch.behaviour.json", r#"{"format": 1, "steps": [{"type": "go_to", "target": "well"}]}"#);
    folder
}

/// Whether a translucent green triangle covers a point.
fn is_shaded(window: &Window, point: Pos2) -> bool {
    let shade = mien_widgets::Theme::of(&window.ctx).ok.gamma_multiply(0.25);
    window.output().shapes.iter().any(|clipped| {
        let Shape::Mesh(mesh) = &clipped.shape else { return false };
        mesh.triangles().map(|triangle| triangle.map(|index| mesh.vertices[index as usize])).any(|[a, b, c]| {
            let is_inside = |(from, to): (Pos2, Pos2)| (to - from).rot90().dot(point - from) <= 0.0;
            a.color == shade && [(a.pos, b.pos), (b.pos, c.pos), (c.pos, a.pos)].into_iter().all(is_inside)
        })
    })
}

#[test]
fn the_stage_shows_the_walkable_ground_and_a_route_when_asked() {
    let folder = walled(10.0);
    let mut window = open(&folder);
    window.wait_seconds(1.0);
    assert_eq!(window.label("Route of"), None);
    let switch = window.get_all_by_label(SWITCH).next().expect("the switch").rect().center();
    window.click_at(switch);
    // Straight there is 16 m.
    assert_eq!(window.label("Route of").as_deref(), Some("Route of 20 m"));
    let wall = window.get_all_by_label("Wall screen").next().expect("the wall").rect();
    let beside = |metres: f32| pos2(wall.center().x + wall.height() / 10.0 * metres, wall.center().y + 3.0);
    assert_eq!([0.0, 1.1, 1.5].map(|metres| is_shaded(&window, beside(metres))), [false, false, true]);
    window.click_at(switch);
    assert!(window.label("Route of").is_none() && !is_shaded(&window, beside(1.5)));
}

#[test]
fn a_place_that_nobody_can_reach_is_among_the_problems() {
    let causes = |length_m| -> Vec<_> {
        open(&walled(length_m)).editor().diagnostics().iter().map(|problem| problem.cause.clone()).collect()
    };
    assert_eq!(causes(14.0), ["Nobody can walk to \"well\""]);
    assert_eq!(causes(10.0), [""; 0]);
}
