//! What every painting function of the canvas is given.

use egui::{Painter, Pos2};

use super::CanvasItem;
use super::hit::CanvasHit;
use super::shapes::ZoomDetail;
use crate::Theme;

/// The values shared by all painting in one frame.
pub(super) struct PaintContext {
    pub painter: Painter,
    pub theme: &'static Theme,
    pub detail: ZoomDetail,
    pub zoom: f32,
    pub hovered: Option<CanvasItem>,
    /// What is under the pointer, and the pointer's screen position. `None` during a gesture.
    pub pointed: Option<(CanvasHit, Pos2)>,
}
