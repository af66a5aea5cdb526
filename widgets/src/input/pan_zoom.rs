//! Pan and zoom.

use egui::{Pos2, Rangef, Rect, Response, Vec2};

/// Which part of a plane is on screen. The plane is in canvas units for a graph, and in metres for the stage.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PanZoom {
    /// The point of the plane that is in the middle of the widget.
    pub center: Pos2,
    /// Screen points for each unit of the plane.
    pub zoom: f32,
}

impl Default for PanZoom {
    fn default() -> Self {
        Self { center: Pos2::ZERO, zoom: 1.0 }
    }
}

/// Beyond this, an `f32` can no longer hold a position to within a pixel.
const MAX_COORDINATE: f32 = 1.0e6;

/// Replaces NaN with 0, and clamps to the range in which `f32` is precise enough.
pub(crate) fn sanitize_pos(pos: Pos2) -> Pos2 {
    let sanitize_pos = |value: f32| if value.is_nan() { 0.0 } else { value.clamp(-MAX_COORDINATE, MAX_COORDINATE) };
    Pos2::new(sanitize_pos(pos.x), sanitize_pos(pos.y))
}

/// A view, and the part of the screen that shows it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Camera2d {
    pub view: PanZoom,
    pub screen: Rect,
    zoom_range: Rangef,
}

impl Camera2d {
    pub fn new(view: PanZoom, screen: Rect, zoom_range: Rangef) -> Self {
        let zoom = zoom_range.clamp(if view.zoom.is_nan() { 1.0 } else { view.zoom });
        Self { view: PanZoom { center: sanitize_pos(view.center), zoom }, screen, zoom_range }
    }

    pub fn zoom(&self) -> f32 {
        self.view.zoom
    }

    pub fn project(&self, pos: Pos2) -> Pos2 {
        self.screen.center() + (pos - self.view.center) * self.view.zoom
    }

    pub fn project_rect(&self, rect: Rect) -> Rect {
        Rect::from_min_max(self.project(rect.min), self.project(rect.max))
    }

    pub fn unproject(&self, pos_on_screen: Pos2) -> Pos2 {
        self.view.center + (pos_on_screen - self.screen.center()) / self.view.zoom
    }

    /// The part of the plane that can be seen.
    pub fn visible(&self) -> Rect {
        Rect::from_center_size(self.view.center, self.screen.size() / self.view.zoom)
    }

    /// Moves the plane so that its point `pos` lies under `pos_on_screen`.
    pub fn pin(&mut self, pos: Pos2, pos_on_screen: Pos2) {
        self.view.center = pos - (pos_on_screen - self.screen.center()) / self.view.zoom;
    }

    pub fn zoom_about(&mut self, pos_on_screen: Pos2, factor: f32) {
        let pos = self.unproject(pos_on_screen);
        self.view.zoom = self.zoom_range.clamp(self.view.zoom * factor);
        self.pin(pos, pos_on_screen);
    }

    /// Shows all of `bounds`, with `margin` points to spare on each side.
    pub fn fit(&mut self, bounds: Rect, margin: Vec2, max_zoom: f32) {
        let room = (self.screen.size() - 2.0 * margin).max(self.screen.size() / 2.0);
        let zoom = (room / bounds.size().max(Vec2::splat(0.01))).min_elem().min(max_zoom);
        self.view = PanZoom { center: bounds.center(), zoom: self.zoom_range.clamp(zoom) };
    }

    /// Pans by scrolling, and zooms to the pointer by pinching or Ctrl and scrolling. Returns whether it moved.
    pub fn handle_wheel(&mut self, response: &Response) -> bool {
        let pointer = response.ctx.pointer_hover_pos();
        let Some(pointer) = pointer.filter(|_| response.contains_pointer()) else { return false };
        let (scroll, factor) =
            response.ctx.input_mut(|input| (std::mem::take(&mut input.smooth_scroll_delta), input.zoom_delta()));
        self.view.center -= scroll / self.view.zoom;
        if factor != 1.0 {
            self.zoom_about(pointer, factor);
        }
        scroll != Vec2::ZERO || factor != 1.0
    }
}
