//! The client's gamepad and window. Here that window is drawn inside the therapist's.

use std::sync::{Arc, Mutex};

use mien_app::window::{GamepadButton, GamepadState};
use mien_base::ids::Id;

use super::*;

fn with_gamepad(folder: &Folder, scene: &str) -> (Window, Arc<Mutex<GamepadState>>) {
    let (pad, mut launch) = (Arc::new(Mutex::new(GamepadState::default())), welcome(folder));
    let held = pad.clone();
    launch.gamepad = Arc::new(move || {
        let mut pad = held.lock().expect("a pad");
        Ok(GamepadState { presses: std::mem::take(&mut pad.presses), ..*pad })
    });
    (first_visit(launch, scene), pad)
}

#[test]
fn the_client_walks_and_pauses_with_a_gamepad_while_the_therapist_types() {
    let folder = Folder::empty();
    let (mut window, pad) = with_gamepad(&folder, SQUARE);
    let user = |window: &Window| window.visit(|visit| visit.view().figures[visit.view().scene.user.index()].clone());
    let hold = |window: &mut Window, held: GamepadState| {
        *pad.lock().unwrap() = held;
        (0..10).for_each(|_| window.wait_seconds(0.1));
    };
    hold(&mut window, GamepadState { presses: vec![GamepadButton::Pause], ..GamepadState::default() });
    window.click(START);
    window.click("Note");
    window.write("walks ");
    hold(&mut window, GamepadState { ahead: 0.1, ..GamepadState::default() });
    assert!(window.visit(|visit| visit.is_running() && visit.view().is_on_route), "a stick at rest does nothing");

    let before = user(&window);
    hold(&mut window, GamepadState { ahead: 1.0, ..GamepadState::default() });
    let walked_m = (user(&window).position_m - before.position_m).dot(before.facing);
    assert!((1.0..2.0).contains(&walked_m) && !window.visit(|visit| visit.view().is_on_route), "{walked_m}");
    hold(&mut window, GamepadState { turn: 1.0, ..GamepadState::default() });
    assert!(before.facing.perp_dot(user(&window).facing) > 0.8, "to the right");

    hold(&mut window, GamepadState { presses: vec![GamepadButton::Pause], ..GamepadState::default() });
    let paused = user(&window).position_m;
    hold(&mut window, GamepadState { ahead: 1.0, ..GamepadState::default() });
    assert!(window.has(GO_ON) && user(&window).position_m == paused);
    window.enter("steadily");
    assert!(window.has_entry("Note: walks steadily"));
}

#[test]
fn the_client_answers_when_asked() {
    let folder = Folder::empty();
    let (mut window, pad) = with_gamepad(&folder, "Begin: Ordering in a cafe");
    let question = |visit: &Visit| visit.view().figures.iter().find_map(|figure| figure.question.clone());
    for is_by_gamepad in [true, false] {
        window.run_steps(60);
        window.click(START);
        window.run_until("someone asks", |visit| question(visit).is_some());
        let answer = window.visit(question).unwrap().choices[usize::from(is_by_gamepad)].clone();
        if is_by_gamepad {
            pad.lock().unwrap().presses = vec![GamepadButton::Next, GamepadButton::Confirm];
            window.run();
        } else {
            window.click(&answer);
        }
        window.wait_seconds(0.2);
        assert!(window.has_entry(&format!("In the scene: The client answered: “{answer}”")), "{answer}");
        window.click("Repeat exactly");
    }
}

#[test]
fn the_client_rates_with_the_gamepad_when_asked() {
    let folder = Folder::empty();
    let (mut window, pad) = with_gamepad(&folder, SQUARE);
    window.click("Plan");
    window.choose("Rating interval", "Every 30 seconds");
    window.click("Follow the set route");
    window.click(START);
    window.run_until("a rating is due", |visit| {
        visit.is_rating_due() && visit.view().figures.iter().all(|figure| figure.question.is_none())
    });
    assert!(window.label("How distressed are you now?").is_some());
    pad.lock().unwrap().presses =
        vec![GamepadButton::Confirm, GamepadButton::Next, GamepadButton::Next, GamepadButton::Confirm];
    window.run();
    assert_eq!(window.visit(|visit| visit.record().summary()), "peak 60 · last 60");
    assert!(window.has_entry("Self-rated distress: 60") && window.label("How distressed").is_none());
}

#[test]
fn no_question_takes_the_place_of_a_rating_that_is_being_chosen() {
    let folder = Folder::empty();
    let (mut window, pad) = with_gamepad(&folder, "Begin: Giving a talk");
    let is_asked = |visit: &Visit| visit.view().figures.iter().any(|figure| figure.question.is_some());
    let press = |window: &mut Window, button| {
        pad.lock().unwrap().presses = vec![button];
        window.run();
    };
    window.pick_level(4);
    window.click("Plan");
    window.choose("Rating interval", "Every 30 seconds");
    window.click(START);
    window.run_until("a rating is due", |visit| visit.is_rating_due() && !is_asked(visit));
    let was_asked = (0..60).any(|_| {
        press(&mut window, GamepadButton::Next);
        window.wait_seconds(2.0);
        window.visit(is_asked)
    });
    assert!(was_asked);
    press(&mut window, GamepadButton::Confirm);
    window.wait_seconds(0.1);
    assert!(window.has_entry("Self-rated distress") && !window.has_entry("In the scene: The client answered"));
    press(&mut window, GamepadButton::Confirm);
    window.wait_seconds(0.1);
    assert!(window.has_entry("In the scene: The client answered"));
}

#[test]
fn no_digit_answers_in_the_clients_window_and_it_outlasts_the_visit() {
    let folder = Folder::empty();
    let mut window = first_visit(welcome(&folder), "Begin: Ordering in a cafe");
    window.click("Open on second screen");
    window.run_steps(60);
    assert!(window.label("Arrow keys: walk").is_some());
    window.click(START);
    window.run_until("someone asks", |visit| visit.view().figures.iter().any(|figure| figure.question.is_some()));
    let is_answered_after = |window: &mut Window, keys: [Key; 2]| {
        keys.into_iter().for_each(|key| window.press(key));
        window.wait_seconds(0.1);
        window.has_entry("In the scene: The client answered")
    };
    assert!(!is_answered_after(&mut window, [Key::Num1, Key::Enter]));
    assert!(is_answered_after(&mut window, [Key::ArrowRight, Key::Enter]));
    window.press(Key::Escape);
    window.click(FINISH);
    assert!(window.shows("Thank you"));
    window.click("Close second screen");
    assert!(!window.shows("Thank you"));
}

#[test]
fn each_press_counts_when_several_fall_in_one_frame() {
    let folder = Folder::empty();
    let mut window = first_visit(welcome(&folder), "Begin: Giving a talk");
    window.click("Plan");
    window.choose("Rating interval", "Every 30 seconds");
    window.click("Open on second screen");
    window.click(START);
    window.run_until("only a rating is asked for", |visit| {
        visit.is_rating_due() && visit.view().figures.iter().all(|figure| figure.question.is_none())
    });
    for key in [Key::ArrowRight, Key::ArrowRight, Key::ArrowRight, Key::Enter] {
        let tap = [true, false].map(|is_down| crate::window::driver::key_event(key, is_down, egui::Modifiers::NONE));
        window.input_mut().events.extend(tap);
    }
    window.step();
    assert!(window.has_entry("Self-rated distress: 70"));
}
