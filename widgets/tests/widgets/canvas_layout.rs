use egui::{Rect, pos2};
use egui_kittest::kittest::Queryable;
use mien_widgets::PanZoom;
use mien_widgets::canvas::{CanvasItem, CanvasState, TransitionEdge};

use crate::driver::Driver;
use crate::machine::*;

#[test]
fn parallel_opposite_and_looping_transitions_each_have_a_label_and_a_target() {
    for (x, y) in [(320.0, 0.0), (0.0, 260.0), (260.0, 200.0), (160.0, 0.0)] {
        let ends = [(0, 1), (0, 1), (1, 0), (0, 0), (0, 0), (1, 1)];
        let edges = (0..).zip(ends).map(|(id, (from, to))| edge(id, &format!("way {id}"), from, to)).collect();
        let nodes = vec![node(NEAR, "near", 0.0, 0.0), node(GONE, "gone", x, y)];
        let mut window = Machine { nodes, edges, notes: vec![], ..Machine::default() }.open(1.0);
        let mut taken = vec![window.rect("State near"), window.rect("State gone")];
        for id in 0..6 {
            let label = window.rect(&format!("Transition way {id}, 80%"));
            assert!(taken.iter().all(|other| !other.intersects(label)), "way {id} is covered at {x}, {y}");
            taken.push(label);
            window.click_at(label.center());
            assert_eq!(selection(&window), [CanvasItem::Edge(id)]);
        }
    }
}

#[test]
fn text_is_sharp_and_clicks_land_at_every_zoom_and_scale() {
    for scale in [1.0, 1.5, 2.0] {
        let mut window = Machine::default().open(scale);
        for zoom in [0.1, 0.25, 0.45, 0.77, 1.0, 1.6, 3.0] {
            window.state_mut().canvas.view = PanZoom { center: pos2(100.0, 0.0), zoom };
            window.run();
            for (label, item) in
                [("State near", CanvasItem::Node(NEAR)), ("Transition greet, 80%", CanvasItem::Edge(GREET))]
            {
                window.click(label);
                assert_eq!(selection(&window), [item], "at zoom {zoom} and scale {scale}");
            }
            let texts = window.painted_text();
            let name = texts.iter().find(|text| text.galley.text() == "near");
            assert_eq!(name.is_some(), zoom > 0.3);
            let Some(name) = name else { continue };
            assert!(window.rect("State near").contains_rect(name.visual_bounding_rect()));
            assert!(texts.iter().all(|text| !text.galley.elided), "at zoom {zoom} and scale {scale}");
            // A glyph is sharp when each of its texels covers exactly one pixel.
            for glyph in name.galley.rows[0].visuals.mesh.vertices.chunks(4) {
                let (pixels, texels) = ((glyph[3].pos - glyph[0].pos) * scale, glyph[3].uv - glyph[0].uv);
                assert!((pixels - texels).length() < 0.01, "at zoom {zoom} and scale {scale}");
            }
        }
    }
}

#[test]
fn a_blocked_transition_says_why_and_new_values_move_nothing() {
    let mut window = open();
    let before = window.rect("Transition greet, 80%");
    window.state_mut().edges[0].value = "100%".into();
    window.state_mut().edges[1].blocked = Some("needs target_sees_me".into());
    window.run();
    assert_eq!(window.rect("Transition greet, 100%"), before);
    assert!(window.shows("needs target_sees_me"));
}

#[test]
fn a_large_machine_drops_detail_when_far_and_culls_when_near() {
    let place = |id: u64| node(id, &format!("s{id}"), (id % 40) as f32 * 260.0, (id / 40) as f32 * 160.0);
    let link = |id: usize| edge(id as u64, "go", id / 3, (id / 3 + [1, 40, 41][id % 3]) % 1000);
    let (nodes, edges) = ((0..1000).map(place).collect(), (0..3000).map(link).collect());
    let mut window = Machine { nodes, edges, canvas: CanvasState::default(), ..Machine::default() }.open(1.0);
    assert!(window.output().shapes.len() < 50);
    assert!(window.query_all_by_label_contains("State s").count() <= 150);

    window.state_mut().canvas.reveal(CanvasItem::Node(999));
    window.run();
    assert!(window.shows("s999") && window.has("State s999"));
    assert!(window.output().shapes.len() < 300);
}

#[test]
fn nonsense_is_drawn_somewhere_finite() {
    let mut machine = Machine { canvas: CanvasState::default(), ..Machine::default() };
    machine.nodes.extend([
        node(1, "", f32::NAN, f32::INFINITY),
        node(1, &"挨".repeat(5000), -1.0e30, 0.0),
        node(2, "twin", 0.0, 0.0),
    ]);
    let blocked =
        TransitionEdge { heat: Some(f32::NAN), pulse: f32::NAN, blocked: Some(String::new()), ..edge(2, "", 3, 4) };
    machine.edges.extend([edge(1, "dangling", 0, 99), blocked, edge(3, "a", 0, 5), edge(4, "b", 5, 0)]);
    let mut window = machine.open(1.0);
    for zoom in [f32::NAN, 0.0, 1.0e9] {
        window.state_mut().canvas.view = PanZoom { center: pos2(f32::NAN, 0.0), zoom };
        window.click("Canvas");
        let meshes = window.ctx.tessellate(window.output().shapes.clone(), 1.0);
        let bounds = meshes.iter().map(|clipped| match &clipped.primitive {
            egui::epaint::Primitive::Mesh(mesh) if mesh.vertices.iter().all(|vertex| vertex.pos.is_finite()) => {
                mesh.calc_bounds()
            }
            _ => Rect::EVERYTHING,
        });
        assert!(bounds.reduce(Rect::union).unwrap().is_finite());
    }
}
