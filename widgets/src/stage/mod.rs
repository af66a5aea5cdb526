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
mod names;
mod paint;
mod paint_figures;
mod placement;
mod scene;

use egui::{Pos2, Rangef, Rect, Response, Sense, Ui, Vec2};

pub use placement::Placement;
pub use scene::{Field, Figure, Outline, Relation, Scene, Shape, ShapeKind, Thing};

use crate::View;
use crate::pointer::PointerTracker;
use crate::view::{Camera, tame};

/// In points for each metre.
const ZOOM_RANGE: Rangef = Rangef { min: 0.01, max: 240.0 };

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// The user can be dragged, and characters clicked.
    Live,
    /// Things can be selected, moved, turned and resized.
    Edit,
    /// A click or a dragged-out rectangle places something.
    Place(Outline),
}

/// What the user asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    /// Live: sent all through a drag, so that characters react as it happens. It stays on the ground.
    MoveUser(Pos2),
    /// Live: a character was clicked, and is now selected.
    ClickFigure(u64),
    /// Editing: the selection changed. Live: the keyboard chose a character.
    Select(Option<Thing>),
    /// Editing: a shape was moved, turned or resized.
    PlaceShape { id: u64, placement: Placement },
    /// Editing: a figure was moved or turned.
    PlaceFigure { id: u64, pos_m: Pos2, facing_rad: f32 },
    /// Placing: a click has no size, and a dragged-out rectangle has.
    Add { center_m: Pos2, size_m: Option<Vec2> },
}

/// What one stage remembers between frames.
#[derive(Default)]
pub struct StageState {
    /// `None` fits the ground to the widget, at any size.
    pub view: Option<View>,
    pub selection: Option<Thing>,
    pointer: PointerTracker,
    gesture: Option<gesture::Gesture>,
}

impl StageState {
    pub fn fit(&mut self) {
        self.view = None;
    }
}

pub struct StageOutput {
    pub response: Response,
    pub actions: Vec<Action>,
}

/// One frame of the stage: what every part of it reads and writes.
struct Pass<'a> {
    ui: &'a Ui,
    response: Response,
    state: &'a mut StageState,
    scene: Scene<'a>,
    mode: Mode,
    camera: Camera,
    ground_m: Rect,
    /// Where a thing is drawn while it is dragged, and until the caller has had a frame to move it.
    preview: Option<(Thing, Placement)>,
    actions: Vec<Action>,
}

/// Shows the scene at the given size, labelled "Stage".
pub fn show(ui: &mut Ui, size: Vec2, state: &mut StageState, scene: Scene<'_>, mode: Mode) -> StageOutput {
    let (_, rect) = ui.allocate_space(size.max(Vec2::splat(40.0)).min(Vec2::splat(16_000.0)));
    let response = ui.interact(rect, ui.make_persistent_id("stage"), Sense::click_and_drag());
    let ground_m = Rect::from_min_max(Pos2::ZERO, tame(scene.ground_m.to_pos2()).max(Pos2::new(1.0, 1.0)));
    let mut camera = Camera::new(state.view.unwrap_or_default(), rect, ZOOM_RANGE);
    if state.view.is_none() {
        camera.fit(ground_m, Vec2::splat(if mode == Mode::Live { 6.0 } else { 28.0 }), ZOOM_RANGE.max);
    }

    let mut pass = Pass { ui, response, state, scene, mode, camera, ground_m, preview: None, actions: Vec::new() };
    pass.follow_pointer();
    pass.follow_keys();
    if pass.camera.view != camera.view {
        pass.state.view = Some(pass.camera.view);
    }
    pass.paint();
    pass.expose();
    if !pass.actions.is_empty() {
        ui.ctx().request_repaint();
    }
    StageOutput { response: pass.response, actions: pass.actions }
}

impl Pass<'_> {
    fn fit(&mut self) {
        self.state.fit();
        self.ui.ctx().request_repaint();
    }

    fn select(&mut self, thing: Option<Thing>) {
        if std::mem::replace(&mut self.state.selection, thing) != thing {
            self.actions.push(Action::Select(thing));
        }
    }

    /// Where a thing is to be drawn, given where the scene has it.
    fn shown(&self, thing: Thing, placement: Placement) -> Placement {
        self.preview.filter(|&(previewed, _)| previewed == thing).map_or(placement, |(_, preview)| preview).tamed()
    }

    /// The radius of a figure on screen. It is never too small to see, unless the crowd would become a blot.
    fn figure_radius(&self) -> f32 {
        let area = (self.ground_m.size() * self.camera.zoom()).to_pos2();
        let spacing = (area.x * area.y / self.scene.figures.len().max(1) as f32).sqrt();
        (0.3 * self.camera.zoom()).max((spacing * 0.15).clamp(1.0, 7.0))
    }
}
