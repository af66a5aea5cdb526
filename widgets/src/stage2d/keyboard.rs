//! Keyboard input.

use egui::{Event, Key, Modifiers, Vec2};

use super::gesture::{TURN_STEP_RAD, snap_angle};
use super::transform::MIN_SIZE_M;
use super::{ShapeTransform, Stage2dAction, Stage2dFrame, StageItem, StageMode};
use crate::input::keys;

const ZOOM_STEP: f32 = 1.25;

impl Stage2dFrame<'_> {
    pub(super) fn handle_keys(&mut self) {
        if !keys::hold_focus(&self.response, keys::ARROWS_AND_ESCAPE) {
            return;
        }
        let mut events = self.ui.input_mut(|input| std::mem::take(&mut input.events));
        events.retain(|event| match *event {
            // One edit a frame: a second would start from a scene that the first has not yet changed.
            Event::Key { key, pressed: true, modifiers, .. } if self.actions.is_empty() => {
                self.state.gesture.is_some() || modifiers.command || modifiers.ctrl || !self.press(key, modifiers)
            }
            _ => true,
        });
        self.ui.input_mut(|input| input.events = events);
    }

    /// Returns whether the key was handled.
    fn press(&mut self, key: Key, modifiers: Modifiers) -> bool {
        match (key, self.mode, self.state.selection) {
            (Key::ArrowLeft, ..) => self.arrow(Vec2::LEFT, modifiers),
            (Key::ArrowRight, ..) => self.arrow(Vec2::RIGHT, modifiers),
            (Key::ArrowUp, ..) => self.arrow(Vec2::UP, modifiers),
            (Key::ArrowDown, ..) => self.arrow(Vec2::DOWN, modifiers),
            _ if modifiers.alt => return false,
            (Key::F, ..) => self.fit(),
            (Key::Plus | Key::Equals, ..) => self.camera.zoom_about(self.camera.screen.center(), ZOOM_STEP),
            (Key::Minus, ..) => self.camera.zoom_about(self.camera.screen.center(), 1.0 / ZOOM_STEP),
            (Key::N, ..) => self.select_next(modifiers.shift),
            (Key::R, StageMode::Edit, _) => self.adjust(|placement| {
                let turn = if modifiers.shift { -TURN_STEP_RAD } else { TURN_STEP_RAD };
                placement.rotation_rad = snap_angle(placement.rotation_rad + turn, TURN_STEP_RAD);
            }),
            (Key::Enter, StageMode::Live, Some(StageItem::Figure(id))) => {
                self.actions.push(Stage2dAction::ClickFigure(id))
            }
            (Key::Enter, StageMode::Place(_), _) => {
                self.actions
                    .push(Stage2dAction::Add { center_m: self.round_pos(self.camera.view.center), size_m: None });
            }
            (Key::Escape, StageMode::Edit, Some(_)) => self.select(None),
            _ => return false,
        }
        true
    }

    fn arrow(&mut self, direction: Vec2, modifiers: Modifiers) {
        let step_m = direction * if modifiers.shift { 1.0 } else { 0.1 };
        let tidy = |vector: Vec2| (vector * 1000.0).round() / 1000.0;
        match (self.mode, self.state.selection) {
            (StageMode::Live, _) if let Some(user) = self.user() => self.move_user(user.pos_m + step_m * 4.0),
            (StageMode::Edit, Some(StageItem::Shape(_))) if modifiers.alt => {
                self.adjust(|placement| {
                    placement.size_m = tidy(placement.size_m + step_m).max(Vec2::splat(MIN_SIZE_M))
                });
            }
            (StageMode::Edit, Some(_)) => {
                let ground_m = self.ground_m;
                self.adjust(|placement| {
                    placement.center_m = ground_m.clamp(tidy(placement.center_m.to_vec2() + step_m).to_pos2())
                });
            }
            _ => self.camera.view.center += direction * 40.0 / self.camera.zoom(),
        }
    }

    fn adjust(&mut self, change: impl FnOnce(&mut ShapeTransform)) {
        if let Some(item) = self.state.selection
            && let Some(mut placement) = self.scene.placement_of(item)
        {
            change(&mut placement);
            self.place(item, placement);
        }
    }

    fn select_next(&mut self, backward: bool) {
        let is_live = self.mode == StageMode::Live;
        let figures = self.scene.figures.iter().filter(|figure| !(is_live && figure.is_user));
        let shapes = self.scene.shapes.iter().filter(|_| !is_live).map(|shape| StageItem::Shape(shape.id));
        let items = figures.map(|figure| StageItem::Figure(figure.id)).chain(shapes).collect();
        let next = keys::next_in(items, backward, |item| Some(item) == self.state.selection);
        self.select(next);
        if let Some(placement) = next.and_then(|item| self.scene.placement_of(item))
            && !self.camera.visible().contains(placement.center_m)
        {
            self.camera.view.center = placement.center_m;
        }
    }
}
