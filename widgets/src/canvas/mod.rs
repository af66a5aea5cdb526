//! The graph canvas. It owns the view, the selection, the gestures and the accessible labels.
//!
//! What it shows is a `Diagram`: a state machine ([`Graph`]) or a controller ([`circuit::Circuit`]). Each supplies its
//! shapes, says what lies under the pointer and what a dropped wire means, and gets the same gestures.
//!
//! | Pointer | Does |
//! |---|---|
//! | Middle or right drag, Space and drag, scroll | Pan |
//! | Ctrl and scroll, pinch | Zoom to the pointer |
//! | Click, Shift and click, drag on empty space | Select |
//! | Drag a node or a note | Move. Alt frees it from the grid |
//! | Drag from the rim of a state, or from a port | Connect |
//! | Drag an end of the selected edge, or a wired input | Reconnect. A wire that is dropped on nothing goes |
//! | Drag or click a number on a node | Change it. Shift goes further |
//! | Double-click | Rename, or add by search on empty space |
//!
//! | Key | Does |
//! |---|---|
//! | N, T | Select the next node or note, or the next edge. Shift goes back |
//! | Alt and an arrow | Select the nearest node in that direction |
//! | Arrows | Nudge the selection, or pan if nothing can move. Shift goes further |
//! | Shift+A | Add or find by search |
//! | C | Connect the selected node, or give the selected edge a new target (with Shift, a new source) |
//! | F2, Enter | Rename |
//! | F, +, − | Fit, zoom in, zoom out |
//! | Shift+F10 | Context menu |
//! | Escape | Abort the gesture, or select nothing |

mod accessibility;
mod arrows;
pub mod circuit;
mod curve;
mod diagram;
mod geometry;
mod gesture;
mod keyboard;
mod machine;
mod measure;
mod overlay;
mod paint;
mod prompt;
mod state;

use egui::{Pos2, Rangef, Response, Sense, Ui, Vec2};

use diagram::Diagram;
pub use diagram::{EdgeEnd, Item, Note, Socket};
pub use machine::{Edge, Graph, MachineAction, Node};
pub use state::{CanvasState, MenuRequest};

use crate::view::Camera;

/// The spacing of the grid that things snap to, in canvas units.
pub const GRID: f32 = 20.0;

const ZOOM_RANGE: Rangef = Rangef { min: 0.005, max: 3.0 };

/// What a gesture asks for. Ids are those of the diagram, and positions are centres in canvas units.
#[derive(Clone, Debug, PartialEq)]
pub enum Action<Own = MachineAction> {
    /// New positions for nodes and notes.
    Move(Vec<(Item, Pos2)>),
    AddNote {
        text: String,
        pos: Pos2,
    },
    /// A new name for a node or a transition, or new text for a note.
    Rename {
        item: Item,
        text: String,
    },
    /// Something that only this kind of diagram knows.
    Own(Own),
}

/// One frame of the canvas: what every part of it reads and writes.
struct Pass<'a, D: Diagram> {
    ui: &'a mut Ui,
    response: Response,
    state: &'a mut CanvasState,
    graph: D,
    camera: Camera,
    actions: Vec<Action<D::Action>>,
}

/// Shows a machine in all the space that is left, labelled "Canvas". Gives an action for each gesture that ended.
pub fn show(ui: &mut Ui, state: &mut CanvasState, graph: Graph<'_>) -> Vec<Action<MachineAction>> {
    show_diagram(ui, state, graph)
}

fn show_diagram<D: Diagram>(ui: &mut Ui, state: &mut CanvasState, graph: D) -> Vec<Action<D::Action>> {
    let (_, rect) = ui.allocate_space(ui.available_size().clamp(Vec2::splat(40.0), Vec2::splat(16_000.0)));
    let response = ui.interact(rect, ui.make_persistent_id("canvas"), Sense::click_and_drag());
    let camera = Camera::new(state.view, rect, ZOOM_RANGE);
    let mut pass = Pass { ui, response, state, graph, camera, actions: Vec::new() };
    let selection_before = pass.state.selection.clone();

    pass.update_geometry();
    pass.show_minimap_handle();
    pass.follow_pointer();
    pass.follow_keys();
    pass.serve_requests();
    if pass.state.gesture.displacement().is_some() {
        pass.update_geometry();
    }
    pass.paint();
    pass.expose();
    pass.show_prompt();

    pass.state.view = pass.camera.view;
    if !pass.actions.is_empty() || pass.state.selection != selection_before {
        // Panels that were drawn earlier in this frame are now out of date.
        pass.ui.ctx().request_repaint();
    }
    pass.actions
}

impl<D: Diagram> Pass<'_, D> {
    fn update_geometry(&mut self) {
        let CanvasState { geometry, selection, gesture, .. } = &mut *self.state;
        let displaced = gesture.displacement().map(|offset| (&*selection, offset));
        if geometry.update(self.ui.ctx(), &self.graph, displaced) {
            selection.retain(|&item| geometry.index_of(item).is_some());
        }
    }

    fn ask(&mut self, action: D::Action) {
        self.actions.push(Action::Own(action));
    }

    fn index_of_node(&self, id: u64) -> Option<usize> {
        self.state.geometry.index_of(Item::Node(id))
    }
}

/// The nearest point of the grid.
pub fn snap(pos: Pos2) -> Pos2 {
    (pos / GRID).round() * GRID
}
