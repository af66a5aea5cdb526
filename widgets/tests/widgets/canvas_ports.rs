//! Nodes with ports, and the wires between them.

use egui::{Key, Modifiers, Shape, pos2, vec2};
use egui_kittest::Harness;
use mien_widgets::canvas::circuit::{
    self, Circuit, CircuitAction, CircuitWire, InputPort, InputSource, NodeCard, NodeOffer, OutputPort, PortPlacement,
    SignalReadings,
};
use mien_widgets::canvas::{CanvasAction, CanvasItem, CanvasState, EdgeEnd, PortRef};
use mien_widgets::charts::{CurveEdit, curve_editor};
use mien_widgets::controls::NumberEdit;
use mien_widgets::{PanZoom, Theme};

use crate::driver::{self, Driver};

const MOOD: u64 = 0;
const TOTAL: u64 = 1;
const CLOSE: u64 = 2;
const SMILE: u64 = 3;
const FIRST_WIRE: u64 = 10;
const CYCLE: &str = "This wire would close a cycle: close → total → close. A node cannot depend on itself.";

struct Rig {
    cards: Vec<NodeCard>,
    values: Values,
    canvas: CanvasState,
    actions: Vec<CircuitAction>,
}

struct Values([f64; 4]);

impl SignalReadings for Values {
    fn now(&self, signal: usize) -> Option<f64> {
        self.0.get(signal).copied()
    }

    fn past(&self, _: usize) -> Vec<f32> {
        vec![0.0, 0.5]
    }

    fn capacity(&self) -> usize {
        4
    }
}

/// `mood` feeds the sum `total`, which feeds `close`. The output `smile` has no wire.
fn open(zoom: f32, scale: f32) -> Harness<'static, Rig> {
    let input = |name: &str, source, place| InputPort { name: name.into(), label: name.into(), source, place };
    let card = |id: u64, name: &str, x, y, inputs: Vec<InputPort>| NodeCard {
        id,
        name: name.into(),
        pos: pos2(x, y),
        signal: Some(id as usize),
        inputs: inputs.into_iter().collect(),
        outputs: Vec::from_iter((id != SMILE).then(|| OutputPort { part: String::new(), signal: Some(id as usize) })),
        opens: id == CLOSE,
        ..NodeCard::default()
    };
    let terms = vec![
        input("term", InputSource::Wired("mood".into()), PortPlacement::Row),
        input("weight", InputSource::Number(0.5), PortPlacement::Beside),
        input("spare", InputSource::Spare, PortPlacement::Row),
    ];
    let cards = vec![
        card(MOOD, "mood", -300.0, 0.0, vec![input("default", InputSource::Setting(0.0), PortPlacement::Row)]),
        card(TOTAL, "total", 0.0, 0.0, terms),
        card(CLOSE, "close", 300.0, 0.0, vec![input("of", InputSource::Wired("total".into()), PortPlacement::Header)]),
        card(SMILE, "smile", 300.0, 160.0, vec![input("value", InputSource::Number(0.0), PortPlacement::Row)]),
    ];
    let wires = [0, 1].map(|from| CircuitWire {
        id: FIRST_WIRE + from as u64,
        from: (from, 0),
        to: (from + 1, 0),
        bend: egui::Vec2::ZERO,
    });
    let offers = [("Parameter", false, true), ("Sum", true, true), ("Output gaze", true, false)]
        .map(|(label, has_input, has_output)| NodeOffer { label: label.into(), detail: "", has_input, has_output });
    let canvas = CanvasState::with_view(PanZoom { center: pos2(0.0, 60.0), zoom });
    let rig = Rig { cards, values: Values([0.8, 0.4, 0.4, 0.0]), canvas, actions: Vec::new() };
    driver::window(vec2(1400.0, 700.0), scale, rig, move |ui, rig| {
        let circuit = Circuit {
            cards: &rig.cards,
            groups: &[],
            wires: &wires,
            notes: &[],
            offers: &offers,
            readings: &rig.values,
        };
        let own = |action| if let CanvasAction::Own(action) = action { Some(action) } else { None };
        rig.actions.extend(circuit::show(ui, &mut rig.canvas, circuit).into_iter().filter_map(own));
    })
}

fn take_actions(window: &mut Harness<'_, Rig>) -> Vec<CircuitAction> {
    std::mem::take(&mut window.state_mut().actions)
}

fn connect(from: u64, (node, port): (u64, usize), moved: Option<u64>) -> CircuitAction {
    CircuitAction::Connect { from: PortRef { node: from, port: 0 }, to: PortRef { node, port }, moved }
}

#[test]
fn a_wire_lands_on_the_port_under_it_from_either_end_at_any_zoom() {
    for (zoom, scale) in [(0.45, 1.0), (1.0, 1.5), (1.6, 2.0)] {
        let mut window = open(zoom, scale);
        window.drag(window.at("Port from mood"), window.at("Port into total, spare"));
        window.drag(window.at("Port from mood"), window.at("Number of total, weight: 0.5"));
        window.drag(window.at("Port from mood"), window.rect("Node total").center_top() + vec2(0.0, 5.0));
        window.drag(window.at("Port into output smile, value"), window.at("Node close"));
        let expected = [(MOOD, (TOTAL, 2)), (MOOD, (TOTAL, 1)), (MOOD, (TOTAL, 2)), (CLOSE, (SMILE, 0))];
        assert_eq!(take_actions(&mut window), expected.map(|(from, to)| connect(from, to, None)), "at {zoom}");
    }
}

#[test]
fn a_wire_that_is_pulled_off_moves_or_goes() {
    let mut window = open(1.0, 1.0);
    let (port, nowhere) = (window.at("Port into total, term"), window.at("Node total") + vec2(0.0, 200.0));
    window.pull(port, nowhere);
    window.pull(nowhere, port);
    window.let_go(port);
    assert_eq!(take_actions(&mut window), [], "it is back where it was");
    window.drag(port, window.at("Output smile"));
    window.drag(port, nowhere);
    assert_eq!(
        take_actions(&mut window),
        [connect(MOOD, (SMILE, 0), Some(FIRST_WIRE)), CircuitAction::Disconnect(FIRST_WIRE)]
    );
}

#[test]
fn a_cycle_is_refused_with_its_path_on_the_way_and_on_the_drop() {
    let mut window = open(1.0, 1.0);
    let spare = window.at("Port into total, spare");
    window.pull(window.at("Port from close"), spare);
    assert!(window.shows(CYCLE));
    window.let_go(spare);
    assert!(window.has(CYCLE));
    window.drag(window.at("Port from close"), window.at("Node mood"));
    assert!(!window.has(CYCLE) && window.has("“mood” takes no input. Drop the wire on another node."));
    assert_eq!(take_actions(&mut window), []);
}

#[test]
fn a_number_is_dragged_typed_or_left_alone() {
    let mut window = open(1.0, 1.0);
    let at = window.at("Number of total, weight: 0.5");
    let edit = |edit| CircuitAction::Number(PortRef { node: TOTAL, port: 1 }, edit);
    window.drag(at, at - vec2(80.0, 0.0));
    assert_eq!(
        take_actions(&mut window),
        [NumberEdit::Changed(0.1), NumberEdit::Changed(-0.3), NumberEdit::Finished(-0.3)].map(edit)
    );
    window.pull(at, at + vec2(20.0, 0.0));
    window.press(Key::Escape);
    window.let_go(at);
    assert_eq!(take_actions(&mut window).last(), Some(&edit(NumberEdit::Cancelled)));
    window.click_at(at);
    window.enter("-1,25");
    assert_eq!(take_actions(&mut window), [edit(NumberEdit::Finished(-1.25))]);
    assert!(!window.has("New number"));
}

#[test]
fn the_search_offers_only_what_fits_the_wire() {
    let mut window = open(1.0, 1.0);
    let nowhere = window.at("Node total") + vec2(0.0, 200.0);
    window.drag(window.at("Port from close"), nowhere);
    assert!(window.has("Output gaze") && !window.has("Parameter"));
    window.enter("gaze");
    window.drag(window.at("Port into total, spare"), nowhere);
    assert!(window.has("Parameter") && !window.has("Output gaze"));
    window.press(Key::Enter);
    let add = |offer, node, port, end| CircuitAction::Add {
        offer,
        pos: pos2(if end == EdgeEnd::From { 110.0 } else { -110.0 }, 200.0),
        wired: Some((PortRef { node, port }, end)),
    };
    assert_eq!(take_actions(&mut window), [add(2, CLOSE, 0, EdgeEnd::From), add(0, TOTAL, 2, EdgeEnd::To)]);
}

#[test]
fn keys_alone_wire_nodes_and_refuse_a_cycle() {
    let mut window = open(1.0, 1.0);
    window.click("Node close");
    window.press(Key::C);
    window.enter("total, spare");
    assert!(window.shows("would close a cycle"));
    window.press(Key::Escape);
    window.press(Key::C);
    window.enter("smile");
    window.press_with(Modifiers::ALT, Key::ArrowLeft);
    window.press_with(Modifiers::SHIFT, Key::C);
    window.enter("mood weight");
    assert_eq!(take_actions(&mut window), [connect(CLOSE, (SMILE, 0), None), connect(MOOD, (TOTAL, 1), None)]);
    window.press(Key::T);
    assert_eq!(window.state().canvas.sole_selection(), Some(CanvasItem::Edge(FIRST_WIRE + 1)));
    window.double_click_at(window.at("Node close"));
    assert_eq!(take_actions(&mut window), [CircuitAction::Open(CLOSE)]);
}

#[test]
fn values_and_wires_follow_the_readings() {
    let mut window = open(1.0, 1.0);
    // The legend holds every colour, so look between the first two nodes.
    let gap = window.rect("Wire from mood to total, term").expand(20.0);
    let is_inked = |window: &Harness<'_, Rig>, value: f32| {
        let color = Theme::of(&window.ctx).signal(value);
        window.output().shapes.iter().any(|clipped| match &clipped.shape {
            Shape::Mesh(mesh) => mesh.vertices.iter().any(|vertex| vertex.color == color && gap.contains(vertex.pos)),
            _ => false,
        })
    };
    assert!(window.shows("0.80") && is_inked(&window, 0.8) && !is_inked(&window, -0.6));
    window.state_mut().values.0 = [-0.6, f64::MAX, 0.0, 0.0];
    window.run();
    assert!(window.shows("−0.60") && window.shows("2e308") && is_inked(&window, -0.6) && !is_inked(&window, 0.8));
}

#[test]
fn a_curve_has_its_points_dragged_added_and_removed() {
    let mut window = driver::window(vec2(400.0, 300.0), 1.0, Vec::new(), |ui, edits| {
        edits.extend(curve_editor(ui, "Curve", &[[0.0, 0.0], [1.0, 1.0]], Some([0.5, 0.5])));
    });
    let (first, last) = (window.at("Point 1"), window.at("Point 2"));
    window.drag(last, first.lerp(last, 0.5));
    assert_eq!(window.state().last(), Some(&CurveEdit::Dropped(1, [0.5, 0.5])));
    window.state_mut().clear();
    window.double_click_at(first.lerp(last, 0.25));
    window.click_with(first, egui::PointerButton::Secondary, Modifiers::NONE);
    assert_eq!(window.state(), &[CurveEdit::Add([0.25, 0.25]), CurveEdit::Remove(0)]);
}
