//! The graph canvas. It owns the view, the selection, the gestures and the accessible labels.
//!
//! `geometry`, `route` and `paint` know what a state machine looks like. The gestures only ask them what lies
//! under the pointer, so another kind of graph needs other shapes and the same gestures.
//!
//! | Pointer | Does |
//! |---|---|
//! | Middle or right drag, Space and drag, scroll | Pan |
//! | Ctrl and scroll, pinch | Zoom to the pointer |
//! | Click, Shift and click, drag on empty space | Select |
//! | Drag a state or a note | Move. Alt frees it from the grid |
//! | Drag from the rim of a state | Connect |
//! | Drag an end of the selected transition | Reconnect |
//! | Double-click | Rename, or add by search on empty space |
//!
//! | Key | Does |
//! |---|---|
//! | N, T | Select the next state or note, or the next transition. Shift goes back |
//! | Alt and an arrow | Select the nearest state in that direction |
//! | Arrows | Nudge the selection, or pan if nothing can move. Shift goes further |
//! | Shift+A | Add or find by search |
//! | C | Connect the selected state, or give the selected transition a new target (with Shift, a new source) |
//! | F2, Enter | Rename |
//! | F, +, − | Fit, zoom in, zoom out |
//! | Shift+F10 | Context menu |
//! | Escape | Abort the gesture, or select nothing |

mod accessibility;
mod curve;
mod geometry;
mod gesture;
mod graph;
mod keyboard;
mod measure;
mod overlay;
mod paint;
mod paint_edges;
mod prompt;
mod route;
mod state;

use egui::{Pos2, Rangef, Response, Sense, Ui, Vec2};

pub use graph::{Edge, Graph, Item, Node, Note};
pub use state::{CanvasState, MenuRequest};

use crate::view::Camera;

/// The spacing of the grid that things snap to, in canvas units.
pub const GRID: f32 = 20.0;

const ZOOM_RANGE: Rangef = Rangef { min: 0.005, max: 3.0 };

/// What a finished gesture asks for. Ids are those of the [`Graph`], and positions are centres in canvas units.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// New positions for states and notes.
    Move(Vec<(Item, Pos2)>),
    /// A state whose name is not yet in use, with a transition to it from the state `from`, if any.
    AddState {
        name: String,
        pos: Pos2,
        is_end: bool,
        from: Option<u64>,
    },
    AddNote {
        text: String,
        pos: Pos2,
    },
    Connect {
        from: u64,
        to: u64,
    },
    /// Attach one end of a transition to another state.
    Reconnect {
        edge: u64,
        end: EdgeEnd,
        node: u64,
    },
    /// A new name for a state or a transition, or new text for a note.
    Rename {
        item: Item,
        text: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EdgeEnd {
    From,
    To,
}

pub struct CanvasOutput {
    pub response: Response,
    /// One for each gesture that ended in this frame.
    pub actions: Vec<Action>,
}

/// One frame of the canvas: what every part of it reads and writes.
struct Pass<'a> {
    ui: &'a mut Ui,
    response: Response,
    state: &'a mut CanvasState,
    graph: Graph<'a>,
    camera: Camera,
    actions: Vec<Action>,
}

/// Shows the graph in all the space that is left, labelled "Canvas".
pub fn show(ui: &mut Ui, state: &mut CanvasState, graph: Graph<'_>) -> CanvasOutput {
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
    CanvasOutput { response: pass.response, actions: pass.actions }
}

impl Pass<'_> {
    fn update_geometry(&mut self) {
        let CanvasState { geometry, selection, gesture, .. } = &mut *self.state;
        let displaced = gesture.displacement().map(|offset| (&*selection, offset));
        if geometry.update(self.ui.ctx(), self.graph, displaced) {
            selection.retain(|&item| geometry.index_of(item).is_some());
        }
    }

    fn node_name(&self, index: usize) -> &str {
        self.graph.nodes.get(index).map_or("", |node| &node.name)
    }
}

/// The nearest point of the grid.
pub fn snap(pos: Pos2) -> Pos2 {
    (pos / GRID).round() * GRID
}
