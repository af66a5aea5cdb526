//! The graph canvas. It owns the view, the selection, the gestures and the accessible labels.
//!
//! What it shows is a `CanvasGraph`: a state machine ([`MachineDiagram`]) or a controller ([`circuit::Circuit`]). Each supplies its
//! shapes, says what lies under the pointer and what a dropped wire means, and gets the same gestures.
//!
//! | Pointer | Does |
//! |---|---|
//! | Middle or right drag, Space and drag, scroll | Pan |
//! | Ctrl and scroll, pinch | Zoom to the pointer |
//! | Click, Shift and click, drag on empty space | Select |
//! | Drag a node or a note | Move. Alt frees it from the grid. A box is dragged by its title, with all that is in it |
//! | Drag from the rim of a state, or from a port | Connect |
//! | Drag an end of the selected edge, or a wired input | Reconnect. A wire that is dropped on nothing goes |
//! | Drag a transition's line or its label | Bend it, or move the label |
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
mod hit;
mod item;
mod keyboard;
mod machine;
mod measure;
mod overlay;
mod paint;
mod paint_context;
mod pending_edge;
mod prompt;
mod shapes;
mod state;

use diagram::CanvasGraph;
use egui::{Pos2, Rangef, Response, Sense, Ui, Vec2};
pub use item::{CanvasItem, EdgeEnd, MenuRequest, Note, PortRef, RouteEdit, RoutePart};
pub use machine::{EdgeTrigger, MachineAction, MachineDiagram, StateKind, StateNode, TransitionEdge};
pub use state::CanvasState;

use crate::input::pan_zoom::Camera2d;

/// The spacing of the grid that things snap to, in canvas units.
pub const GRID: f32 = 20.0;

const ZOOM_RANGE: Rangef = Rangef { min: 0.005, max: 3.0 };

/// An edit that the user asked for. Ids are the graph's, and positions are centres in canvas units.
#[derive(Clone, Debug, PartialEq)]
pub enum CanvasAction<Own = MachineAction> {
    /// New positions for nodes and notes.
    Move(Vec<(CanvasItem, Pos2)>),
    AddNote {
        text: String,
        pos: Pos2,
    },
    /// A new name for a node or a transition, or new text for a note.
    Rename {
        item: CanvasItem,
        text: String,
    },
    /// An action specific to this kind of graph.
    Own(Own),
}

/// The state of the canvas during one frame. Input, painting and accessibility are its methods, in separate files.
struct CanvasFrame<'a, D: CanvasGraph> {
    ui: &'a mut Ui,
    response: Response,
    state: &'a mut CanvasState,
    graph: D,
    camera: Camera2d,
    actions: Vec<CanvasAction<D::Action>>,
}

/// Shows a machine in the remaining space, labelled "Canvas". Returns an action for each gesture that ended.
pub fn show(ui: &mut Ui, state: &mut CanvasState, graph: MachineDiagram<'_>) -> Vec<CanvasAction<MachineAction>> {
    show_diagram(ui, state, graph)
}

fn show_diagram<D: CanvasGraph>(ui: &mut Ui, state: &mut CanvasState, graph: D) -> Vec<CanvasAction<D::Action>> {
    let (_, rect) = ui.allocate_space(ui.available_size().clamp(Vec2::splat(40.0), Vec2::splat(16_000.0)));
    let response = ui.interact(rect, ui.make_persistent_id("canvas"), Sense::click_and_drag());
    let camera = Camera2d::new(state.view, rect, ZOOM_RANGE);
    let mut frame = CanvasFrame { ui, response, state, graph, camera, actions: Vec::new() };
    let selection_before = frame.state.selection.clone();

    frame.update_geometry();
    frame.show_minimap_handle();
    frame.handle_pointer();
    frame.handle_keys();
    frame.apply_requests();
    if frame.state.gesture.displacement().is_some() {
        frame.update_geometry();
    }
    frame.paint();
    frame.expose_accessibility();
    frame.show_prompt();

    frame.state.view = frame.camera.view;
    if !frame.actions.is_empty() || frame.state.selection != selection_before {
        // Panels that were drawn earlier in this frame are now out of date.
        frame.ui.ctx().request_repaint();
    }
    frame.actions
}

impl<D: CanvasGraph> CanvasFrame<'_, D> {
    fn update_geometry(&mut self) {
        let CanvasState { geometry, selection, gesture, .. } = &mut *self.state;
        let displaced = gesture.displacement().map(|offset| (&*selection, offset));
        if geometry.update(self.ui.ctx(), &self.graph, displaced) {
            selection.retain(|&item| geometry.index_of(item).is_some());
        }
    }

    fn emit(&mut self, action: D::Action) {
        self.actions.push(CanvasAction::Own(action));
    }

    fn index_of_node(&self, id: u64) -> Option<usize> {
        self.state.geometry.index_of(CanvasItem::Node(id))
    }
}

/// The nearest point of the grid.
pub fn snap(pos: Pos2) -> Pos2 {
    (pos / GRID).round() * GRID
}
