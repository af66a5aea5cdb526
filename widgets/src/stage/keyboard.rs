//! What the keys do.

use egui::{Event, Key, Modifiers, Vec2};

use super::gesture::{TURN_STEP_RAD, turned};
use super::placement::MIN_SIZE_M;
use super::{Action, Mode, Pass, Placement, Thing};
use crate::keys;

const ZOOM_STEP: f32 = 1.25;

impl Pass<'_> {
    pub(super) fn follow_keys(&mut self) {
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

    /// Returns whether the key means something here.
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
            (Key::R, Mode::Edit, _) => self.adjust(|placement| {
                let turn = if modifiers.shift { -TURN_STEP_RAD } else { TURN_STEP_RAD };
                placement.rotation_rad = turned(placement.rotation_rad + turn, TURN_STEP_RAD);
            }),
            (Key::Enter, Mode::Live, Some(Thing::Figure(id))) => self.actions.push(Action::ClickFigure(id)),
            (Key::Enter, Mode::Place(_), _) => {
                self.actions.push(Action::Add { center_m: self.round_pos(self.camera.view.center), size_m: None });
            }
            (Key::Escape, Mode::Edit, Some(_)) => self.select(None),
            _ => return false,
        }
        true
    }

    fn arrow(&mut self, direction: Vec2, modifiers: Modifiers) {
        let step_m = direction * if modifiers.shift { 1.0 } else { 0.1 };
        let tidy = |vector: Vec2| (vector * 1000.0).round() / 1000.0;
        match (self.mode, self.state.selection) {
            (Mode::Live, _) if let Some(user) = self.user() => self.move_user(user.pos_m + step_m * 4.0),
            (Mode::Edit, Some(Thing::Shape(_))) if modifiers.alt => {
                self.adjust(|placement| {
                    placement.size_m = tidy(placement.size_m + step_m).max(Vec2::splat(MIN_SIZE_M))
                });
            }
            (Mode::Edit, Some(_)) => {
                let ground_m = self.ground_m;
                self.adjust(|placement| {
                    placement.center_m = ground_m.clamp(tidy(placement.center_m.to_vec2() + step_m).to_pos2())
                });
            }
            _ => self.camera.view.center += direction * 40.0 / self.camera.zoom(),
        }
    }

    fn adjust(&mut self, change: impl FnOnce(&mut Placement)) {
        if let Some(thing) = self.state.selection
            && let Some(mut placement) = self.scene.placement_of(thing)
        {
            change(&mut placement);
            self.place(thing, placement);
        }
    }

    fn select_next(&mut self, backward: bool) {
        let is_live = self.mode == Mode::Live;
        let figures = self.scene.figures.iter().filter(|figure| !(is_live && figure.is_user));
        let shapes = self.scene.shapes.iter().filter(|_| !is_live).map(|shape| Thing::Shape(shape.id));
        let things = figures.map(|figure| Thing::Figure(figure.id)).chain(shapes).collect();
        let next = keys::next_in(things, backward, |thing| Some(thing) == self.state.selection);
        self.select(next);
        if let Some(placement) = next.and_then(|thing| self.scene.placement_of(thing))
            && !self.camera.visible().contains(placement.center_m)
        {
            self.camera.view.center = placement.center_m;
        }
    }
}
