//! What the pointer does.

use std::f32::consts::TAU;

use egui::{Key, PointerButton, Pos2, Rect, Vec2, pos2};

use super::placement::{CORNERS, MIN_SIZE_M};
use super::{Action, Figure, Mode, Pass, Placement, Thing};
use crate::pointer::{PointerStep, Press};

pub const TURN_STEP_RAD: f32 = TAU / 24.0;
/// How near the pointer must come to a handle or a small figure, in points.
const REACH: f32 = 8.0;

/// A drag in progress.
#[derive(Clone, Copy)]
pub enum Gesture {
    Pan { grabbed_m: Pos2 },
    Adjust { thing: Thing, grip: Grip, grabbed_m: Pos2, before: Placement, now: Placement },
    Draw { from_m: Pos2, to_m: Pos2 },
}

/// The part of a thing by which it is held.
#[derive(Clone, Copy, PartialEq)]
pub enum Grip {
    Body,
    Turn,
    /// In this direction from the centre, before turning.
    Corner(Vec2),
}

impl Pass<'_> {
    pub(super) fn follow_pointer(&mut self) {
        self.camera.follow_wheel(&self.response);
        for step in self.state.pointer.steps(&self.response) {
            match step {
                PointerStep::Click(press) if press.button == PointerButton::Primary => self.click(press.pos),
                PointerStep::Click(press) if self.mode == Mode::Edit => self.select(self.thing_at(press.pos)),
                PointerStep::DoubleClick(press) if self.thing_at(press.pos).is_none() => self.fit(),
                PointerStep::Click(_) | PointerStep::DoubleClick(_) => {}
                PointerStep::DragStart(press) => self.state.gesture = Some(self.start_drag(press)),
                PointerStep::DragTo(pos) => self.drag_to(pos),
                PointerStep::DragEnd => self.finish_drag(),
                PointerStep::DragCancel => {
                    if let (Mode::Live, Some(Gesture::Adjust { before, .. })) = (self.mode, self.state.gesture.take()) {
                        self.move_user(before.center_m);
                    }
                }
            }
        }
        if let Some(Gesture::Adjust { thing, now, .. }) = self.state.gesture {
            self.preview = Some((thing, now));
        }
    }

    /// The nearest figure, or else, when editing, the topmost and smallest shape.
    pub(super) fn thing_at(&self, pos: Pos2) -> Option<Thing> {
        let pos_m = self.camera.unproject(pos);
        let reach_m = (self.figure_radius() + 2.0).max(REACH) / self.camera.zoom();
        let distance_sq = |figure: &Figure<'_>| figure.pos_m.distance_sq(pos_m);
        let near = self.scene.figures.iter().filter(|figure| distance_sq(figure) <= reach_m * reach_m);
        if let Some(figure) = near.min_by(|a, b| distance_sq(a).total_cmp(&distance_sq(b))) {
            return Some(Thing::Figure(figure.id));
        }
        let margin_m = 3.0 / self.camera.zoom();
        let shapes = self.scene.shapes.iter().filter(|_| self.mode == Mode::Edit);
        let under = shapes.filter(|shape| shape.placement.tamed().contains(shape.outline, pos_m, margin_m));
        let area = |placement: Placement| placement.size_m.x * placement.size_m.y;
        under.min_by(|a, b| area(a.placement).total_cmp(&area(b.placement))).map(|shape| Thing::Shape(shape.id))
    }

    /// The handles of the selection, on screen.
    pub(super) fn handles(&self) -> Vec<(Grip, Pos2)> {
        let selected = self.state.selection.filter(|_| self.mode == Mode::Edit);
        let Some((thing, placement)) = selected.and_then(|thing| Some((thing, self.scene.placement_of(thing)?))) else {
            return Vec::new();
        };
        let placement = self.shown(thing, placement);
        let front = self.camera.project(placement.corner(Vec2::X));
        let stalk = if matches!(thing, Thing::Figure(_)) { self.figure_radius() + 18.0 } else { 20.0 };
        let mut handles = vec![(Grip::Turn, front + Vec2::angled(placement.rotation_rad) * stalk)];
        if matches!(thing, Thing::Shape(_)) {
            handles.extend(CORNERS.map(|corner| (Grip::Corner(corner), self.camera.project(placement.corner(corner)))));
        }
        handles
    }

    pub(super) fn handle_at(&self, pos: Pos2) -> Option<Grip> {
        // In the middle of a small shape, a drag should move it even though a corner is within reach.
        let center = self.camera.project(self.scene.placement_of(self.state.selection?)?.center_m);
        let reach = REACH.min(center.distance(pos));
        let near = self.handles().into_iter().filter(|(_, handle)| handle.distance(pos) <= reach);
        near.min_by(|a, b| a.1.distance(pos).total_cmp(&b.1.distance(pos))).map(|(grip, _)| grip)
    }

    pub(super) fn user(&self) -> Option<&Figure<'_>> {
        self.scene.figures.iter().find(|figure| figure.is_user)
    }

    pub(super) fn is_user(&self, id: u64) -> bool {
        self.user().is_some_and(|user| user.id == id)
    }

    pub(super) fn click_figure(&mut self, id: u64) {
        if !self.is_user(id) {
            self.state.selection = Some(Thing::Figure(id));
            self.actions.push(Action::ClickFigure(id));
        }
    }

    pub(super) fn move_user(&mut self, pos_m: Pos2) {
        self.actions.retain(|action| !matches!(action, Action::MoveUser(_)));
        self.actions.push(Action::MoveUser(self.ground_m.clamp(pos_m)));
    }

    pub(super) fn place(&mut self, thing: Thing, placement: Placement) {
        self.preview = Some((thing, placement));
        self.actions.push(match thing {
            Thing::Shape(id) => Action::PlaceShape { id, placement },
            Thing::Figure(id) => {
                Action::PlaceFigure { id, pos_m: placement.center_m, facing_rad: placement.rotation_rad }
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
        match (self.mode, self.thing_at(pos)) {
            (Mode::Live, Some(Thing::Figure(id))) => self.click_figure(id),
            (Mode::Live, _) => {}
            (Mode::Edit, thing) if self.handle_at(pos).is_none() => self.select(thing),
            (Mode::Edit, _) => {}
            (Mode::Place(_), _) => {
                self.actions.push(Action::Add { center_m: self.round_pos(self.camera.unproject(pos)), size_m: None });
            }
        }
    }

    fn start_drag(&mut self, press: Press) -> Gesture {
        let grabbed_m = self.camera.unproject(press.pos);
        let pan = Gesture::Pan { grabbed_m };
        if press.button != PointerButton::Primary || self.ui.input(|input| input.key_down(Key::Space)) {
            return pan;
        }
        let held = match self.mode {
            Mode::Place(_) => return Gesture::Draw { from_m: self.round_pos(grabbed_m), to_m: grabbed_m },
            Mode::Live => {
                // The user can be picked out of any crowd.
                let reach = self.figure_radius().max(REACH) + 5.0;
                let user = self.user().filter(|user| self.camera.project(user.pos_m).distance(press.pos) <= reach);
                user.map(|user| (Thing::Figure(user.id), Grip::Body))
            }
            Mode::Edit => {
                let by_handle = self.state.selection.zip(self.handle_at(press.pos));
                let held = by_handle.or_else(|| Some((self.thing_at(press.pos)?, Grip::Body)));
                if let Some((thing, _)) = held {
                    self.select(Some(thing));
                }
                held
            }
        };
        let adjust = |(thing, grip)| {
            let before = self.scene.placement_of(thing)?;
            Some(Gesture::Adjust { thing, grip, grabbed_m, before, now: before })
        };
        held.and_then(adjust).unwrap_or(pan)
    }

    fn drag_to(&mut self, pos: Pos2) {
        let Some(mut gesture) = self.state.gesture else { return };
        let pos_m = self.camera.unproject(pos);
        match &mut gesture {
            Gesture::Pan { grabbed_m } => self.camera.pin(*grabbed_m, pos),
            Gesture::Draw { to_m, .. } => *to_m = self.round_pos(pos_m),
            Gesture::Adjust { grip: Grip::Body, grabbed_m, before, now, .. } => {
                let center_m = before.center_m + (pos_m - *grabbed_m);
                if self.mode == Mode::Live {
                    now.center_m = self.ground_m.clamp(center_m);
                    self.move_user(center_m);
                } else {
                    now.center_m = self.ground_m.clamp(self.round_pos(center_m));
                }
            }
            Gesture::Adjust { grip: Grip::Turn, now, .. } => {
                let step = if self.is_free() { TAU / 360.0 } else { TURN_STEP_RAD };
                now.rotation_rad = turned((pos_m - now.center_m).angle(), step);
            }
            Gesture::Adjust { grip: Grip::Corner(corner), before, now, .. } => {
                *now = before.resized(*corner, pos_m, |length_m| self.round(length_m));
            }
        }
        self.state.gesture = Some(gesture);
    }

    fn finish_drag(&mut self) {
        match self.state.gesture.take() {
            Some(Gesture::Adjust { thing, before, now, .. }) if self.mode != Mode::Live && now != before => {
                self.place(thing, now);
            }
            Some(Gesture::Draw { from_m, to_m }) => {
                let rect_m = Rect::from_two_pos(from_m, to_m);
                let size_m = self.round_pos(rect_m.size().to_pos2()).to_vec2().max(Vec2::splat(MIN_SIZE_M));
                let center_m = (rect_m.center() * 1000.0).round() / 1000.0;
                self.actions.push(Action::Add { center_m, size_m: Some(size_m) });
            }
            _ => {}
        }
    }
}

/// The nearest whole number of steps, from 0 to just under a full turn.
pub fn turned(angle_rad: f32, step_rad: f32) -> f32 {
    (angle_rad / step_rad).round().rem_euclid((TAU / step_rad).round()).abs() * step_rad
}
