use egui::{Event, Key, Modifiers, pos2};
use egui_kittest::kittest::Queryable;
use mien_widgets::canvas::{CanvasAction, CanvasItem, EdgeEnd, MachineAction};

use crate::driver::{Driver, key_event};
use crate::machine::*;

fn focused() -> Window {
    let mut window = open();
    window.press(Key::Tab);
    window
}

#[test]
fn keys_walk_states_and_transitions() {
    let mut window = focused();
    let steps = [
        (Modifiers::NONE, Key::N, CanvasItem::Node(NEAR)),
        (Modifiers::NONE, Key::T, CanvasItem::Edge(GREET)),
        (Modifiers::NONE, Key::T, CanvasItem::Edge(LEAVE)),
        (Modifiers::NONE, Key::N, CanvasItem::Node(GONE)),
        (Modifiers::ALT, Key::ArrowUp, CanvasItem::Node(NEAR)),
        (Modifiers::ALT, Key::ArrowRight, CanvasItem::Node(CHATTING)),
        (Modifiers::SHIFT, Key::N, CanvasItem::Node(NEAR)),
    ];
    for (modifiers, key, expected) in steps {
        window.press_with(modifiers, key);
        assert_eq!(selection(&window), [expected], "after {key:?}");
    }
    window.press(Key::Escape);
    assert_eq!(selection(&window), []);
}

#[test]
fn keys_nudge_rename_connect_and_reconnect() {
    let mut window = focused();
    window.press(Key::N);
    window.press(Key::ArrowDown);
    window.press(Key::F2);
    window.enter("close");
    window.press(Key::C);
    window.enter("gon");
    window.press(Key::T);
    window.press_with(Modifiers::SHIFT, Key::C);
    window.enter("gone");
    let expected = [
        CanvasAction::Move(vec![(CanvasItem::Node(NEAR), pos2(0.0, 20.0))]),
        CanvasAction::Rename { item: CanvasItem::Node(NEAR), text: "close".into() },
        CanvasAction::Own(MachineAction::Connect { from: NEAR, to: GONE }),
        CanvasAction::Own(MachineAction::Reconnect { edge: GREET, end: EdgeEnd::From, node: GONE }),
    ];
    assert_eq!(take_actions(&mut window), expected);
}

#[test]
fn shift_a_opens_an_empty_search_at_the_pointer() {
    let mut window = focused();
    window.send([Event::PointerMoved(on_screen(&window, 300.0, 200.0))]);
    window.input_mut().events.extend([key_event(Key::A, true, Modifiers::SHIFT), Event::Text("A".into())]);
    window.run();
    window.enter("idle");
    let added = CanvasAction::Own(MachineAction::AddState {
        parent: None,
        name: "idle".into(),
        pos: pos2(300.0, 200.0),
        is_end: false,
        from: None,
    });
    assert_eq!(take_actions(&mut window), [added]);
}

#[test]
fn the_menu_opens_from_the_keyboard() {
    let mut window = focused();
    window.press(Key::N);
    window.press_with(Modifiers::SHIFT, Key::F10);
    window.press(Key::Enter);
    assert_eq!(window.state().menu_choice.unwrap().item, Some(CanvasItem::Node(NEAR)));
    assert!(!window.has("New name"));
}

#[test]
fn assistive_technology_selects_and_removed_items_leave_the_selection() {
    let mut window = open();
    window.get_by_label("State gone").click_accesskit();
    window.run();
    assert_eq!(selection(&window), [CanvasItem::Node(GONE)]);
    window.state_mut().canvas.select_all();
    window.run();
    assert_eq!(selection(&window).len(), 6);
    window.state_mut().nodes.pop();
    window.run();
    assert!(!selection(&window).contains(&CanvasItem::Node(GONE)));
}
