use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, TouchPhase, pos2, vec2};
use mien_widgets::canvas::{self, CanvasAction, CanvasItem, EdgeEnd, MachineAction, MachineDiagram};
use mien_widgets::controls::TextField;

use crate::driver::{self, Driver, key_event, primary};
use crate::machine::*;

#[test]
fn clicks_select_and_shift_clicks_toggle() {
    let mut window = open();
    window.click("State near");
    window.click_with(window.at("Transition greet, 80%"), PointerButton::Primary, Modifiers::SHIFT);
    assert_eq!(selection(&window), [CanvasItem::Node(NEAR), CanvasItem::Edge(GREET)]);
    window.click_with(window.at("State near"), PointerButton::Primary, Modifiers::SHIFT);
    assert_eq!(selection(&window), [CanvasItem::Edge(GREET)]);
    window.click_at(on_screen(&window, 0.0, 55.0));
    assert_eq!(selection(&window), [CanvasItem::Edge(LEAVE)], "the line is a target too");
    window.click_at(on_screen(&window, 300.0, 200.0));
    assert_eq!(selection(&window), []);
}

#[test]
fn a_box_selects_and_the_selection_moves_as_one_action() {
    let mut window = open();
    window.drag(on_screen(&window, -100.0, -60.0), on_screen(&window, 400.0, 60.0));
    assert_eq!(selection(&window), [CanvasItem::Node(NEAR), CanvasItem::Node(CHATTING), CanvasItem::Edge(GREET)]);
    let from = window.at("State near");
    window.pull(from, from + vec2(43.0, -18.0));
    assert_eq!(window.at("State near"), from + vec2(40.0, -20.0), "the drag is previewed, and snaps");
    assert_eq!(take_actions(&mut window), []);
    window.let_go(from + vec2(43.0, -18.0));
    let moves = vec![(CanvasItem::Node(NEAR), pos2(40.0, -20.0)), (CanvasItem::Node(CHATTING), pos2(340.0, -20.0))];
    assert_eq!(take_actions(&mut window), [CanvasAction::Move(moves)]);
}

#[test]
fn alt_frees_a_drag_from_the_grid() {
    let mut window = open();
    let from = window.at("Note Be kind");
    window.hold(Modifiers::ALT);
    window.drag(from, from + vec2(13.0, 7.0));
    assert_eq!(take_actions(&mut window), [CanvasAction::Move(vec![(CanvasItem::Note(NOTE), pos2(413.0, -153.0))])]);
}

#[test]
fn a_drag_within_one_frame_is_not_lost() {
    let mut window = open();
    let (from, to) = (window.at("State gone"), window.at("State gone") + vec2(100.0, 0.0));
    window.send([Event::PointerMoved(from)]);
    window.input_mut().events.extend([primary(from, true), Event::PointerMoved(to), primary(to, false)]);
    window.run();
    assert_eq!(take_actions(&mut window), [CanvasAction::Move(vec![(CanvasItem::Node(GONE), pos2(100.0, 200.0))])]);
}

#[test]
fn escape_aborts_every_drag() {
    let mut window = open();
    window.click("Transition greet, 80%");
    let (home, to) = (window.at("State near"), window.at("State gone"));
    for from in [window.at("Target handle"), window.rect("State near").center_top(), home] {
        window.pull(from, to);
        window.press(Key::Escape);
        window.let_go(to);
        assert_eq!(take_actions(&mut window), []);
        assert_eq!(window.at("State near"), home);
    }
}

#[test]
fn dragging_from_the_rim_connects() {
    let mut window = open();
    let rim = window.rect("State gone").right_center();
    window.drag(rim, window.at("State chatting"));
    window.drag(rim, window.at("State gone"));
    let expected = [
        CanvasAction::Own(MachineAction::Connect { from: GONE, to: CHATTING }),
        CanvasAction::Own(MachineAction::Connect { from: GONE, to: GONE }),
    ];
    assert_eq!(take_actions(&mut window), expected);

    window.drag(rim, on_screen(&window, 302.0, 198.0));
    window.enter("挨拶する");
    let added = CanvasAction::Own(MachineAction::AddState {
        parent: None,
        name: "挨拶する".into(),
        pos: pos2(300.0, 200.0),
        is_end: false,
        from: Some(GONE),
    });
    assert_eq!(take_actions(&mut window), [added]);
}

#[test]
fn either_end_of_the_selected_transition_reconnects() {
    let mut window = open();
    window.click("Transition greet, 80%");
    for (handle, end) in [("Source handle", EdgeEnd::From), ("Target handle", EdgeEnd::To)] {
        window.drag(window.at(handle), window.at("State gone"));
        assert_eq!(
            take_actions(&mut window),
            [CanvasAction::Own(MachineAction::Reconnect { edge: GREET, end, node: GONE })]
        );
    }
    window.drag(window.at("Target handle"), window.at("State chatting"));
    assert_eq!(take_actions(&mut window), [], "nothing changed");
}

#[test]
fn a_double_click_on_empty_space_adds_or_finds() {
    let mut window = open();
    let (empty, pos) = (on_screen(&window, 300.0, 200.0), pos2(300.0, 200.0));
    window.double_click_at(empty);
    window.write("Zoë");
    window.click("New end state “Zoë”");
    window.double_click_at(empty);
    window.write("Remember this");
    window.click("New note");
    let state =
        CanvasAction::Own(MachineAction::AddState { name: "Zoë".into(), pos, is_end: true, from: None, parent: None });
    assert_eq!(take_actions(&mut window), [state, CanvasAction::AddNote { text: "Remember this".into(), pos }]);

    window.double_click_at(empty);
    window.enter("chatting");
    assert_eq!((take_actions(&mut window), selection(&window)), (vec![], vec![CanvasItem::Node(CHATTING)]));
}

#[test]
fn a_double_click_renames_in_place() {
    let mut window = open();
    let targets = [
        ("State near", CanvasItem::Node(NEAR)),
        ("Transition greet, 80%", CanvasItem::Edge(GREET)),
        ("Note Be kind", CanvasItem::Note(NOTE)),
    ];
    for (label, item) in targets {
        window.double_click_at(window.at(label));
        window.enter("Walk away");
        assert_eq!(take_actions(&mut window), [CanvasAction::Rename { item, text: "Walk away".into() }]);

        window.double_click_at(window.at(label));
        window.write("never mind");
        window.press(Key::Escape);
        assert_eq!(take_actions(&mut window), []);
    }
    window.double_click_at(window.at("State gone"));
    window.write("left");
    window.click("State near");
    assert_eq!(take_actions(&mut window), [CanvasAction::Rename { item: CanvasItem::Node(GONE), text: "left".into() }]);
}

#[test]
fn a_right_click_selects_and_opens_the_menu() {
    let mut window = open();
    window.click_with(window.at("State gone"), PointerButton::Secondary, Modifiers::NONE);
    assert_eq!(selection(&window), [CanvasItem::Node(GONE)]);
    window.click("Delete");
    assert_eq!(window.state().menu_choice.unwrap().item, Some(CanvasItem::Node(GONE)));
    assert!(!window.has("Delete"));
}

#[test]
fn the_view_pans() {
    let mut window = open();
    let shift = vec2(50.0, 30.0);
    for button in [PointerButton::Middle, PointerButton::Secondary, PointerButton::Primary] {
        let from = window.at("State near");
        let event = |pos, pressed| Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE };
        window.send([key_event(Key::Space, button == PointerButton::Primary, Modifiers::NONE)]);
        window.send([
            Event::PointerMoved(from),
            event(from, true),
            Event::PointerMoved(from + shift),
            event(from + shift, false),
        ]);
        assert_eq!(window.at("State near"), from + shift);
    }
    let before = window.at("State near");
    let (unit, phase) = (MouseWheelUnit::Point, TouchPhase::Move);
    window.send([Event::MouseWheel { unit, delta: vec2(0.0, -60.0), phase, modifiers: Modifiers::NONE }]);
    assert!(window.at("State near").distance(before - vec2(0.0, 60.0)) < 1.0);
    assert_eq!(take_actions(&mut window), []);
}

#[test]
fn zoom_keeps_the_point_under_the_pointer() {
    let mut window = open();
    let before = window.rect("State chatting");
    window.send([Event::PointerMoved(before.center()), Event::Zoom(2.0)]);
    let after = window.rect("State chatting");
    assert!(after.center().distance(before.center()) < 0.01);
    assert_eq!(after.height(), 2.0 * before.height());
    assert!(window.state().canvas.pointer_pos().unwrap().distance(pos2(300.0, 0.0)) < 0.01);
}

#[test]
fn the_minimap_and_fit_reach_what_is_out_of_sight() {
    let mut machine = Machine::default();
    machine.nodes.push(node(13, "far", 4000.0, 0.0));
    let mut window = machine.open(1.0);
    assert!(!window.has("State far"));
    window.click_at(window.rect("Minimap").right_center() - vec2(10.0, 0.0));
    assert!(window.has("State far") && !window.has("State near"));
    window.state_mut().canvas.fit();
    window.run();
    assert!(window.has("State far") && window.has("State near"));
}

#[test]
fn a_quick_tap_on_another_state_first_commits_the_field_being_edited() {
    let mut window = driver::window(vec2(1000.0, 700.0), 1.0, Machine::default(), |ui, machine| {
        let graph = MachineDiagram { nodes: &machine.nodes, ..MachineDiagram::default() };
        ui.allocate_ui(vec2(900.0, 600.0), |ui| canvas::show(ui, &mut machine.canvas, graph));
        if let Some(item) = machine.canvas.sole_selection() {
            let text = ui.push_id(item, |ui| TextField::new("Name", "").show(ui)).inner;
            machine.actions.extend(text.map(|text| CanvasAction::Rename { item, text }));
        }
    });
    window.click("State near");
    window.click("Name");
    window.write("close");
    let other = window.at("State gone");
    window.input_mut().events.extend([Event::PointerMoved(other), primary(other, true), primary(other, false)]);
    window.run();
    assert_eq!(
        take_actions(&mut window),
        [CanvasAction::Rename { item: CanvasItem::Node(NEAR), text: "close".into() }]
    );
    assert_eq!(selection(&window), [CanvasItem::Node(GONE)]);
}

#[test]
fn a_drag_past_the_edge_pans_and_carries_the_state_along() {
    let mut window = open();
    let (from, canvas) = (window.at("State gone"), window.rect("Canvas"));
    let (beyond, back) = (pos2(canvas.right() + 50.0, from.y), pos2(canvas.right() - 100.0, from.y));
    window.pull(from, back);
    window.event(Event::PointerMoved(beyond));
    window.run_steps(30);
    window.send([Event::PointerMoved(back), primary(back, false)]);
    let [CanvasAction::Move(moves)] = &take_actions(&mut window)[..] else { panic!("one move") };
    assert!(moves[0].1.x > back.x - from.x + 150.0, "{moves:?}");
}
