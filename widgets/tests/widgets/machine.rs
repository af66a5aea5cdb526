//! A small machine on a canvas, which records what is asked of it.

use egui::{Pos2, pos2, vec2};
use egui_kittest::Harness;
use mien_widgets::PanZoom;
use mien_widgets::canvas::{
    self, CanvasAction, CanvasItem, CanvasState, MachineDiagram, MenuRequest, Note, StateNode, TransitionEdge,
};

use crate::driver::{self, Driver};

pub const NEAR: u64 = 10;
pub const CHATTING: u64 = 11;
pub const GONE: u64 = 12;
pub const GREET: u64 = 20;
pub const LEAVE: u64 = 21;
pub const NOTE: u64 = 30;

pub struct Machine {
    pub nodes: Vec<StateNode>,
    pub edges: Vec<TransitionEdge>,
    pub notes: Vec<Note>,
    pub canvas: CanvasState,
    pub actions: Vec<CanvasAction>,
    pub menu_choice: Option<MenuRequest>,
}

pub type Window = Harness<'static, Machine>;

pub fn node(id: u64, name: &str, x: f32, y: f32) -> StateNode {
    StateNode { id, name: name.to_owned(), pos: pos2(x, y), ..StateNode::default() }
}

pub fn edge(id: u64, name: &str, from: usize, to: usize) -> TransitionEdge {
    TransitionEdge {
        id,
        from,
        to,
        name: name.to_owned(),
        heat: Some(0.8),
        value: "80%".to_owned(),
        ..TransitionEdge::default()
    }
}

impl Default for Machine {
    fn default() -> Self {
        Self {
            nodes: vec![
                node(NEAR, "near", 0.0, 0.0),
                node(CHATTING, "chatting", 300.0, 0.0),
                node(GONE, "gone", 0.0, 200.0),
            ],
            edges: vec![edge(GREET, "greet", 0, 1), edge(LEAVE, "leave", 0, 2)],
            notes: vec![Note { id: NOTE, text: "Be kind".to_owned(), pos: pos2(400.0, -160.0) }],
            canvas: CanvasState::with_view(PanZoom { center: pos2(150.0, 50.0), zoom: 1.0 }),
            actions: Vec::new(),
            menu_choice: None,
        }
    }
}

impl Machine {
    pub fn open(self, scale: f32) -> Window {
        driver::window(vec2(1000.0, 700.0), scale, self, |ui, machine| {
            let graph =
                MachineDiagram { nodes: &machine.nodes, edges: &machine.edges, notes: &machine.notes, hottest: None };
            machine.actions.extend(canvas::show(ui, &mut machine.canvas, graph));
            machine.canvas.context_menu(ui, |ui, request| {
                if ui.button("Delete").clicked() {
                    machine.menu_choice = Some(request);
                }
            });
        })
    }
}

pub fn open() -> Window {
    Machine::default().open(1.0)
}

pub fn take_actions(window: &mut Window) -> Vec<CanvasAction> {
    std::mem::take(&mut window.state_mut().actions)
}

pub fn selection(window: &Window) -> Vec<CanvasItem> {
    window.state().canvas.selection.iter().copied().collect()
}

/// Where a point of the canvas is on screen.
pub fn on_screen(window: &Window, x: f32, y: f32) -> Pos2 {
    let view = window.state().canvas.view;
    window.at("Canvas") + (pos2(x, y) - view.center) * view.zoom
}
