//! The scene from above.
//!
//! Positions are in metres from the ground's top left corner, with x to the right and y down. Angles are in
//! radians from +x, clockwise on screen.
//!
//! A drag on empty ground, a middle or right drag, and scrolling all pan. Ctrl and scrolling zooms to the pointer,
//! and a double click on empty ground fits. When editing, Alt frees a drag from its steps of 10 cm and 15°.
//!
//! | Key | Live | Editing |
//! |---|---|---|
//! | N, Shift+N | Select the next or the previous character | Select the next or the previous thing |
//! | Arrows | Walk the user | Move the selection; with Alt, resize it |
//! | R, Shift+R | | Turn the selection |
//! | Enter | Click the selected character | Place with the tool, in the middle |
//! | F, +, − | Fit, zoom in, zoom out | The same |

mod accessibility;
mod gesture;
mod keyboard;
mod labels;
mod paint;
mod paint_figures;
mod paint_queues;
mod paint_walking;
mod scene;
mod transform;

use egui::{Pos2, Rangef, Rect, Response, Sense, Ui, Vec2};
pub use scene::{
    RelationArrow, Scene2d, ShapeKind, StageFigure, StageItem, StageQueue, StageShape, ViewCone, Walkable,
};
pub use transform::{Outline, ShapeTransform};

use crate::PanZoom;
use crate::input::pan_zoom::{Camera2d, sanitize_pos};
use crate::input::pointer::PointerTracker;

/// In points for each metre.
const ZOOM_RANGE: Rangef = Rangef { min: 0.01, max: 240.0 };

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StageMode {
    /// The user can be dragged, and characters clicked.
    Live,
    /// Things can be selected, moved, turned and resized.
    Edit,
    /// A click or a dragged-out rectangle places something.
    Place(Outline),
}

/// What the user asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage2dAction {
    /// Live: sent all through a drag, so that characters react as it happens. It stays on the ground.
    MoveUser(Pos2),
    /// Live: a character was clicked, and is now selected.
    ClickFigure(u64),
    /// Editing: the selection changed. Live: the keyboard chose a character.
    Select(Option<StageItem>),
    /// Editing: a shape was moved, turned or resized.
    PlaceShape { id: u64, placement: ShapeTransform },
    /// Editing: a figure was moved or turned.
    PlaceFigure { id: u64, pos_m: Pos2, facing_rad: f32 },
    /// Placing: `size_m` is `None` for a click, and the size of the rectangle for a drag.
    Add { center_m: Pos2, size_m: Option<Vec2> },
}

/// What one stage remembers between frames.
#[derive(Default)]
pub struct Stage2dState {
    /// `None` fits the ground to the widget, at any size.
    pub view: Option<PanZoom>,
    pub selection: Option<StageItem>,
    pointer: PointerTracker,
    gesture: Option<gesture::StageGesture>,
}

impl Stage2dState {
    pub fn fit(&mut self) {
        self.view = None;
    }
}

pub struct Stage2dOutput {
    pub response: Response,
    pub actions: Vec<Stage2dAction>,
}

/// The state of the stage during one frame. Input, painting and accessibility are its methods, in separate files.
struct Stage2dFrame<'a> {
    ui: &'a Ui,
    response: Response,
    state: &'a mut Stage2dState,
    scene: Scene2d<'a>,
    mode: StageMode,
    camera: Camera2d,
    ground_m: Rect,
    /// Where a dragged item is drawn, until the caller has applied the move in the next frame.
    preview: Option<(StageItem, ShapeTransform)>,
    actions: Vec<Stage2dAction>,
}

/// Shows the scene at the given size, labelled "Stage".
pub fn show(ui: &mut Ui, size: Vec2, state: &mut Stage2dState, scene: Scene2d<'_>, mode: StageMode) -> Stage2dOutput {
    let (_, rect) = ui.allocate_space(size.max(Vec2::splat(40.0)).min(Vec2::splat(16_000.0)));
    let response = ui.interact(rect, ui.make_persistent_id("stage"), Sense::click_and_drag());
    let ground_m = Rect::from_min_max(Pos2::ZERO, sanitize_pos(scene.ground_m.to_pos2()).max(Pos2::new(1.0, 1.0)));
    let mut camera = Camera2d::new(state.view.unwrap_or_default(), rect, ZOOM_RANGE);
    if state.view.is_none() {
        camera.fit(ground_m, Vec2::splat(if mode == StageMode::Live { 6.0 } else { 28.0 }), ZOOM_RANGE.max);
    }

    let mut frame =
        Stage2dFrame { ui, response, state, scene, mode, camera, ground_m, preview: None, actions: Vec::new() };
    frame.handle_pointer();
    frame.handle_keys();
    if frame.camera.view != camera.view {
        frame.state.view = Some(frame.camera.view);
    }
    frame.paint();
    frame.expose_accessibility();
    if !frame.actions.is_empty() {
        ui.ctx().request_repaint();
    }
    Stage2dOutput { response: frame.response, actions: frame.actions }
}

impl Stage2dFrame<'_> {
    fn fit(&mut self) {
        self.state.fit();
        self.ui.ctx().request_repaint();
    }

    fn select(&mut self, item: Option<StageItem>) {
        if std::mem::replace(&mut self.state.selection, item) != item {
            self.actions.push(Stage2dAction::Select(item));
        }
    }

    /// Where to draw an item: its drag preview if it has one, or else `placement`.
    fn shown(&self, item: StageItem, placement: ShapeTransform) -> ShapeTransform {
        self.preview.filter(|&(previewed, _)| previewed == item).map_or(placement, |(_, preview)| preview).sanitized()
    }

    /// The radius of a figure on screen. It has a minimum, which is lower in a dense crowd so that figures stay
    /// distinct.
    fn figure_radius(&self) -> f32 {
        let area = (self.ground_m.size() * self.camera.zoom()).to_pos2();
        let spacing = (area.x * area.y / self.scene.figures.len().max(1) as f32).sqrt();
        (0.3 * self.camera.zoom()).max((spacing * 0.15).clamp(1.0, 7.0))
    }
}
