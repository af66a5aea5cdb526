use egui::{Key, Pos2, pos2, vec2};
use mien_widgets::PanZoom;
use mien_widgets::canvas::{
    CanvasAction, CanvasItem, CanvasState, EdgeTrigger, MachineAction, StateKind, StateNode, TransitionEdge,
};

use crate::driver::Driver;
use crate::machine::*;

const CALM: u64 = 13;
const ANYWHERE: u64 = 14;

/// `near` and `chatting` lie within `calm`.
fn nested(kind: StateKind) -> Machine {
    let mut machine = Machine { notes: Vec::new(), ..Machine::default() };
    machine.nodes[2].pos.y = 260.0;
    machine.nodes[..2].iter_mut().for_each(|node| node.parent = Some(3));
    machine.nodes.push(StateNode { kind, ..node(CALM, "calm", 160.0, 0.0) });
    machine.nodes.push(StateNode { kind: StateKind::Anywhere, ..node(ANYWHERE, "anywhere", 400.0, 260.0) });
    machine
}

fn box_foot(window: &Window, x: f32) -> Pos2 {
    on_screen(window, x, 40.0)
}

#[test]
fn labels_with_triggers_and_actions_cover_nothing_among_boxes() {
    let mut machine = nested(StateKind::Open);
    let ends = [(0, 1), (1, 0), (0, 0), (3, 2), (2, 3), (3, 1), (0, 3), (3, 3), (4, 2), (4, 3)];
    let reaction = |(id, (from, to))| TransitionEdge {
        trigger: Some(EdgeTrigger { text: format!("on event {id}"), is_timer: false }),
        action: format!("say, emit {id}"),
        ..edge(id, &format!("way {id}"), from, to)
    };
    machine.edges = (0..).zip(ends).map(reaction).collect();
    machine.canvas = CanvasState::default();
    let mut window = machine.open(1.0);
    let mut taken = ["State near", "State chatting", "State gone", "State calm", "Marker for anywhere"]
        .map(|label| window.rect(label))
        .to_vec();
    for id in 0..10 {
        let label = window.rect(&format!("Transition way {id}, 80%"));
        assert!(taken.iter().all(|other| !other.intersects(label)), "way {id} is covered");
        assert!(window.shows(&format!("on event {id}")) && window.shows(&format!("say, emit {id}")));
        taken.push(label);
        window.click_at(label.center());
        assert_eq!(selection(&window), [CanvasItem::Edge(id)]);
    }
    assert!(window.painted_text().iter().all(|text| !text.galley.elided));
}

#[test]
fn a_box_moves_with_its_states_and_follows_them() {
    let mut window = nested(StateKind::Open).open(1.0);
    let (title, child) = (window.rect("State calm"), window.rect("State near"));
    assert!(
        title.bottom() < child.top()
            && title.left() < child.left()
            && title.right() > window.rect("State chatting").right()
    );
    let to = title.center() + vec2(40.0, 20.0);
    window.pull(title.center(), to);
    assert_eq!(window.rect("State near"), child.translate(vec2(40.0, 20.0)));
    window.let_go(to);
    let moved = [(NEAR, 40.0), (CHATTING, 340.0), (CALM, 200.0)].map(|(id, x)| (CanvasItem::Node(id), pos2(x, 20.0)));
    assert_eq!(take_actions(&mut window), [CanvasAction::Move(moved.into())]);

    window.state_mut().nodes[0].pos.x -= 100.0;
    window.run();
    assert_eq!(window.rect("State calm").left(), title.left() - 100.0);
}

#[test]
fn transitions_are_drawn_from_and_to_a_box_and_only_from_anywhere() {
    let mut window = nested(StateKind::Open).open(1.0);
    let (gone, anywhere) = (window.rect("State gone"), window.rect("Marker for anywhere"));
    window.drag(box_foot(&window, 200.0), gone.center());
    window.drag(gone.right_center(), on_screen(&window, 90.0, 26.0));
    window.drag(anywhere.left_center(), window.at("State calm"));
    let connect = |(from, to)| CanvasAction::Own(MachineAction::Connect { from, to });
    assert_eq!(take_actions(&mut window), [(CALM, GONE), (GONE, CALM), (ANYWHERE, CALM)].map(connect));

    window.click_at(gone.center());
    window.press(Key::C);
    window.write("anywh");
    assert!(!window.has("Connect “anywhere”"));
    window.press(Key::Escape);

    window.drag(window.rect("State near").right_center(), on_screen(&window, 90.0, 26.0));
    window.enter("dozing");
    let added = MachineAction::AddState {
        name: "dozing".into(),
        pos: pos2(100.0, 20.0),
        is_end: false,
        from: Some(NEAR),
        parent: Some(CALM),
    };
    assert_eq!(take_actions(&mut window), [CanvasAction::Own(added)]);
}

#[test]
fn a_folded_parent_stands_for_its_states() {
    let mut machine = nested(StateKind::Folded);
    machine.nodes[1].badge = "Anna".into();
    let mut window = machine.open(1.0);
    assert!(!window.has("State near") && !window.has("Transition greet, 80%"));
    assert!(window.has("Transition leave, 80%") && window.shows("Anna") && window.shows("at chatting"));
    window.click("Unfold calm");
    assert_eq!(take_actions(&mut window), [CanvasAction::Own(MachineAction::SwitchFold(CALM))]);
    let walked = [0; 3].map(|_| {
        window.press(Key::N);
        selection(&window)[0]
    });
    assert_eq!(walked, [ANYWHERE, GONE, CALM].map(CanvasItem::Node));
}

#[test]
fn parents_in_a_circle_and_empty_boxes_are_drawn_somewhere_finite() {
    let mut machine = nested(StateKind::Open);
    (machine.nodes[3].parent, machine.nodes[2].kind, machine.nodes[4].parent) = (Some(0), StateKind::Open, Some(99));
    machine.canvas = CanvasState::default();
    let window = machine.open(1.0);
    let PanZoom { center, zoom } = window.state().canvas.view;
    assert!(center.is_finite() && zoom > 0.3 && window.has("State gone"));
}

#[test]
fn a_small_machine_that_is_too_wide_to_read_opens_on_its_start() {
    let mut machine = Machine { canvas: CanvasState::default(), ..Machine::default() };
    (machine.nodes[1].pos.x, machine.nodes[1].is_start) = (4000.0, true);
    let mut window = machine.open(1.0);
    assert!(window.shows("chatting") && !window.has("State near"));
    window.click("State chatting");
    window.press(Key::F);
    assert!(window.has("State near"));
}
