//! The stage in three dimensions.

use egui::{Key, Modifiers, vec2};
use egui_kittest::kittest::Queryable;
use mien_base::ids::Id;
use mien_debug::runner::PersonView;
use mien_program::defs::body::SkeletonPose;

use super::driver::{Driver, key_event};
use super::{Launch, User, Window};
use crate::folder::Folder;

fn open(folder: &Folder) -> Window {
    Launch { size: vec2(1600.0, 900.0), ..Launch::project(folder) }.start()
}

fn user(window: &Window) -> &PersonView {
    &window.view().figures[window.view().scene.user.index()]
}

#[test]
fn the_meshes_have_their_joints_where_the_skeleton_does() {
    for (frame, drawn_m) in SkeletonPose::default().frames().into_iter().zip(mien_widgets::stage3d::JOINTS_AT_REST_M) {
        assert!(drawn_m.distance(frame.translation.into()) < 1e-4, "{drawn_m} against {}", frame.translation);
    }
}

#[test]
fn the_user_walks_in_the_first_person_until_a_wall_stops_them() {
    let folder = Folder::of("square");
    // Four metres south of the town hall, and facing it.
    folder.replace("scenarios/square.scenario.json", "[17, 21],\n    \"turn\": -150", "[5, 10],\n    \"turn\": -90");
    let mut window = open(&folder);
    window.click("First person");
    window.event(key_event(Key::W, true, Modifiers::NONE));
    window.run_steps(200);
    window.send([key_event(Key::W, false, Modifiers::NONE)]);
    let at_m = user(&window).position_m;
    assert!((6.0..7.0).contains(&at_m.y) && (at_m.x - 5.0).abs() < 0.01, "{at_m}");

    window.drag(window.within("3D stage", 0.2, 0.5), window.within("3D stage", 0.8, 0.5));
    assert!(user(&window).facing.x > 0.5, "a drag to the right turns them to the east");
}

#[test]
fn a_click_in_3d_selects_and_calls_a_character() {
    let folder = Folder::of("square");
    let mut window = open(&folder);
    window.click("Orbit");
    window.click("Character Paolo");
    window.wait_seconds(0.1);
    let (scene, mind_view) = (&window.view().scene, window.view().mind_view.as_ref().unwrap());
    assert_eq!(&**scene.people.name(mind_view.person), "Paolo");
    assert!(mind_view.goals.iter().any(|goal| &**scene.program.goals.name(goal.goal) == "answer_call"));
}

#[test]
fn enlarging_takes_the_camera_to_the_editor_and_leaves_a_map() {
    let folder = Folder::of("square");
    let mut window = open(&folder);
    assert!(!window.has("3D stage"), "with no GPU it opens from above");
    window.click("Close-up");
    let small = window.rect("3D stage");
    window.click("Enlarge the stage");
    let large = window.rect("3D stage");
    assert!(large.area() > 3.0 * small.area());
    let tallest = window.get_all_by_label("Character Anna").map(|node| node.rect().height()).fold(0.0, f32::max);
    assert!(tallest > large.height() / 2.0, "it is still a close-up");
    assert!(window.get_all_by_label("Stage").any(|node| node.rect().contains(small.center())));

    window.command(Key::W);
    window.step();
    assert_eq!(window.rect("3D stage"), small, "the panel takes its camera back");
}
