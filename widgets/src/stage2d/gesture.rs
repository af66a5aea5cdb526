//! Pointer input: selecting, moving, turning, resizing and placing.

use std::f32::consts::TAU;

use egui::{Key, PointerButton, Pos2, Rect, Vec2, pos2};

use super::transform::{CORNERS, MIN_SIZE_M};
use super::{ShapeKind, ShapeTransform, Stage2dAction, Stage2dFrame, StageFigure, StageItem, StageMode};
use crate::input::pointer::{PointerPress, PointerStep};

pub const TURN_STEP_RAD: f32 = TAU / 24.0;
/// How near the pointer must come to a handle or a small figure, in points.
const REACH: f32 = 8.0;

/// A drag in progress.
#[derive(Clone, Copy)]
pub enum StageGesture {
    Pan { grabbed_m: Pos2 },
    Adjust { item: StageItem, handle_kind: DragHandle, grabbed_m: Pos2, before: ShapeTransform, now: ShapeTransform },
    Draw { from_m: Pos2, to_m: Pos2 },
}

/// The part of an item that is being dragged.
#[derive(Clone, Copy, PartialEq)]
pub enum DragHandle {
    Body,
    Turn,
    /// The corner's direction from the centre, before rotation.
    Corner(Vec2),
}

impl Stage2dFrame<'_> {
    pub(super) fn handle_pointer(&mut self) {
        self.camera.handle_wheel(&self.response);
        for step in self.state.pointer.steps(&self.response) {
            match step {
                PointerStep::Click(press) if press.button == PointerButton::Primary => self.click(press.pos),
                PointerStep::Click(press) if self.mode == StageMode::Edit => self.select(self.item_at(press.pos)),
                PointerStep::DoubleClick(press) if self.item_at(press.pos).is_none() => self.fit(),
                PointerStep::Click(_) | PointerStep::DoubleClick(_) => {}
                PointerStep::DragStart(press) => self.state.gesture = Some(self.start_drag(press)),
                PointerStep::DragTo(pos) => self.drag_to(pos),
                PointerStep::DragEnd => self.finish_drag(),
                PointerStep::DragCancel => {
                    if let (StageMode::Live, Some(StageGesture::Adjust { before, .. })) =
                        (self.mode, self.state.gesture.take())
                    {
                        self.move_user(before.center_m);
                    }
                }
            }
        }
        if let Some(StageGesture::Adjust { item, now, .. }) = self.state.gesture {
            self.preview = Some((item, now));
        }
    }

    /// The nearest figure, or else, when editing, the topmost and smallest shape.
    pub(super) fn item_at(&self, pos: Pos2) -> Option<StageItem> {
        let pos_m = self.camera.unproject(pos);
        let reach_m = (self.figure_radius() + 2.0).max(REACH) / self.camera.zoom();
        let distance_sq = |figure: &StageFigure<'_>| figure.pos_m.distance_sq(pos_m);
        let near = self.scene.figures.iter().filter(|figure| distance_sq(figure) <= reach_m * reach_m);
        if let Some(figure) = near.min_by(|a, b| distance_sq(a).total_cmp(&distance_sq(b))) {
            return Some(StageItem::Figure(figure.id));
        }
        let margin_m = 3.0 / self.camera.zoom();
        let shapes = self.scene.shapes.iter().filter(|_| self.mode == StageMode::Edit);
        let under = shapes.filter(|shape| shape.placement.sanitized().contains(shape.outline, pos_m, margin_m));
        let area = |placement: ShapeTransform| placement.size_m.x * placement.size_m.y;
        under.min_by(|a, b| area(a.placement).total_cmp(&area(b.placement))).map(|shape| StageItem::Shape(shape.id))
    }

    /// The handles of the selection, on screen.
    pub(super) fn handles(&self) -> Vec<(DragHandle, Pos2)> {
        let selected = self.state.selection.filter(|_| self.mode == StageMode::Edit);
        let Some((item, placement)) = selected.and_then(|item| Some((item, self.scene.placement_of(item)?))) else {
            return Vec::new();
        };
        if self.scene.shapes.iter().any(|shape| shape.kind == ShapeKind::Point && item == StageItem::Shape(shape.id)) {
            return Vec::new();
        }
        let placement = self.shown(item, placement);
        let front = self.camera.project(placement.corner(Vec2::X));
        let stalk = if matches!(item, StageItem::Figure(_)) { self.figure_radius() + 18.0 } else { 20.0 };
        let mut handles = vec![(DragHandle::Turn, front + Vec2::angled(placement.rotation_rad) * stalk)];
        if matches!(item, StageItem::Shape(_)) {
            handles.extend(
                CORNERS.map(|corner| (DragHandle::Corner(corner), self.camera.project(placement.corner(corner)))),
            );
        }
        handles
    }

    pub(super) fn handle_at(&self, pos: Pos2) -> Option<DragHandle> {
        // In the middle of a small shape, a drag should move it even though a corner is within reach.
        let center = self.camera.project(self.scene.placement_of(self.state.selection?)?.center_m);
        let reach = REACH.min(center.distance(pos));
        let near = self.handles().into_iter().filter(|(_, handle)| handle.distance(pos) <= reach);
        near.min_by(|a, b| a.1.distance(pos).total_cmp(&b.1.distance(pos))).map(|(handle_kind, _)| handle_kind)
    }

    pub(super) fn user(&self) -> Option<&StageFigure<'_>> {
        self.scene.figures.iter().find(|figure| figure.is_user)
    }

    pub(super) fn is_user(&self, id: u64) -> bool {
        self.user().is_some_and(|user| user.id == id)
    }

    pub(super) fn click_figure(&mut self, id: u64) {
        if !self.is_user(id) {
            self.state.selection = Some(StageItem::Figure(id));
            self.actions.push(Stage2dAction::ClickFigure(id));
        }
    }

    pub(super) fn move_user(&mut self, pos_m: Pos2) {
        self.actions.retain(|action| !matches!(action, Stage2dAction::MoveUser(_)));
        self.actions.push(Stage2dAction::MoveUser(self.ground_m.clamp(pos_m)));
    }

    pub(super) fn place(&mut self, item: StageItem, placement: ShapeTransform) {
        self.preview = Some((item, placement));
        self.actions.push(match item {
            StageItem::Shape(id) => Stage2dAction::PlaceShape { id, placement },
            StageItem::Figure(id) => {
                Stage2dAction::PlaceFigure { id, pos_m: placement.center_m, facing_rad: placement.rotation_rad }
            }
        });
    }

    /// Rounds to 10 cm, or to 1 cm with Alt.
    pub(super) fn round(&self, length_m: f32) -> f32 {
        let steps_per_m = if self.is_free() { 100.0 } else { 10.0 };
        (length_m * steps_per_m).round() / steps_per_m
    }

    pub(super) fn round_pos(&self, pos_m: Pos2) -> Pos2 {
        pos2(self.round(pos_m.x), self.round(pos_m.y))
    }

    fn is_free(&self) -> bool {
        self.ui.input(|input| input.modifiers.alt)
    }

    fn click(&mut self, pos: Pos2) {
        match (self.mode, self.item_at(pos)) {
            (StageMode::Live, Some(StageItem::Figure(id))) => self.click_figure(id),
            (StageMode::Live, _) => {}
            (StageMode::Edit, item) if self.handle_at(pos).is_none() => self.select(item),
            (StageMode::Edit, _) => {}
            (StageMode::Place(_), _) => {
                self.actions
                    .push(Stage2dAction::Add { center_m: self.round_pos(self.camera.unproject(pos)), size_m: None });
            }
        }
    }

    fn start_drag(&mut self, press: PointerPress) -> StageGesture {
        let grabbed_m = self.camera.unproject(press.pos);
        let pan = StageGesture::Pan { grabbed_m };
        if press.button != PointerButton::Primary || self.ui.input(|input| input.key_down(Key::Space)) {
            return pan;
        }
        let held = match self.mode {
            StageMode::Place(_) => return StageGesture::Draw { from_m: self.round_pos(grabbed_m), to_m: grabbed_m },
            StageMode::Live => {
                // The user's figure can be grabbed even where others overlap it.
                let reach = self.figure_radius().max(REACH) + 5.0;
                let user = self.user().filter(|user| self.camera.project(user.pos_m).distance(press.pos) <= reach);
                user.map(|user| (StageItem::Figure(user.id), DragHandle::Body))
            }
            StageMode::Edit => {
                let by_handle = self.state.selection.zip(self.handle_at(press.pos));
                let held = by_handle.or_else(|| Some((self.item_at(press.pos)?, DragHandle::Body)));
                if let Some((item, _)) = held {
                    self.select(Some(item));
                }
                held
            }
        };
        let adjust = |(item, handle_kind)| {
            let before = self.scene.placement_of(item)?;
            Some(StageGesture::Adjust { item, handle_kind, grabbed_m, before, now: before })
        };
        held.and_then(adjust).unwrap_or(pan)
    }

    fn drag_to(&mut self, pos: Pos2) {
        let Some(mut gesture) = self.state.gesture else { return };
        let pos_m = self.camera.unproject(pos);
        match &mut gesture {
            StageGesture::Pan { grabbed_m } => self.camera.pin(*grabbed_m, pos),
            StageGesture::Draw { to_m, .. } => *to_m = self.round_pos(pos_m),
            StageGesture::Adjust { handle_kind: DragHandle::Body, grabbed_m, before, now, .. } => {
                let center_m = before.center_m + (pos_m - *grabbed_m);
                if self.mode == StageMode::Live {
                    now.center_m = self.ground_m.clamp(center_m);
                    self.move_user(center_m);
                } else {
                    now.center_m = self.ground_m.clamp(self.round_pos(center_m));
                }
            }
            StageGesture::Adjust { handle_kind: DragHandle::Turn, now, .. } => {
                let step = if self.is_free() { TAU / 360.0 } else { TURN_STEP_RAD };
                now.rotation_rad = snap_angle((pos_m - now.center_m).angle(), step);
            }
            StageGesture::Adjust { handle_kind: DragHandle::Corner(corner), before, now, .. } => {
                *now = before.resized(*corner, pos_m, |length_m| self.round(length_m));
            }
        }
        self.state.gesture = Some(gesture);
    }

    fn finish_drag(&mut self) {
        match self.state.gesture.take() {
            Some(StageGesture::Adjust { item, before, now, .. }) if self.mode != StageMode::Live && now != before => {
                self.place(item, now);
            }
            Some(StageGesture::Draw { from_m, to_m }) => {
                let rect_m = Rect::from_two_pos(from_m, to_m);
                let size_m = self.round_pos(rect_m.size().to_pos2()).to_vec2().max(Vec2::splat(MIN_SIZE_M));
                let center_m = (rect_m.center() * 1000.0).round() / 1000.0;
                self.actions.push(Stage2dAction::Add { center_m, size_m: Some(size_m) });
            }
            _ => {}
        }
    }
}

/// Rounds an angle to a multiple of `step_rad`, from 0 to just under a full turn.
pub fn snap_angle(angle_rad: f32, step_rad: f32) -> f32 {
    (angle_rad / step_rad).round().rem_euclid((TAU / step_rad).round()).abs() * step_rad
}
