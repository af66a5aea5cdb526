//! The scene in three dimensions.
//!
//! Points of the ground are in metres, with x to the east and y to the south, as in the view from above. In space,
//! x is east, y is up and z is south. `docs/stage.md` lists the gestures and keys.
//!
//! Any number of views can be shown at once, in any window. Call [`install`] once, or they have no picture.

mod camera;
mod close_up;
mod crowd;
mod dice;
mod figure;
mod frame;
mod gpu;
mod handling;
mod mesh;
mod orbit;
mod picture;
mod scene;
mod scenery;
mod studio;
mod walker;
mod words;

use camera::{Camera, Shot};
use close_up::CloseUp;
use egui::{CursorIcon, Key, PointerButton, Pos2, Response, Sense, Ui, emath::GuiRounding as _};
pub use figure::{JOINTS_AT_REST_M, Pose};
use glam::{Vec2, Vec3, vec2};
pub use gpu::{can_draw, install};
use handling::{Nudge, presses};
use orbit::{Drag, Orbit};
use picture::Picture;
pub use scene::{Person, Scene};
pub use scenery::{Place, PlaceKind, Prop, Scenery};
pub use studio::{TALKING_DISTANCE_M, show_figures};
use walker::Walker;

use crate::keys;
use crate::pointer::{PointerStep, PointerTracker, Press};

/// A frame that took longer counts as this long, so that a hitch is no leap.
const LONGEST_FRAME_S: f32 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Viewpoint {
    Orbit,
    /// Of the selected person, and those they talk with.
    CloseUp,
    FirstPerson,
}

/// Who is looking, which decides the words over the picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Audience {
    #[default]
    User,
    /// Names only whoever is picked out, and calls the user "Client".
    Therapist,
    /// Names nobody, and sets speech large.
    Client,
}

/// What the user asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    /// A click on someone other than the user, or Enter for the selected one.
    Touch(usize),
    /// A click with Shift, or a choice by keyboard.
    Select(usize),
    /// The user wants to go toward a point, and to face a way that is clockwise from east.
    Walk { to_m: Vec2, heading_rad: f32 },
}

/// What one view remembers between frames. A clone shows the same.
#[derive(Clone, Debug, Default)]
pub struct StageState {
    pub audience: Audience,
    orbit: Orbit,
    close_up: CloseUp,
    walker: Option<Walker>,
    pointer: PointerTracker,
    /// The drag under way, and how far it has got.
    drag: Option<(Press, Pos2)>,
    has_pointer_focus: bool,
}

pub struct StageOutput {
    pub response: Response,
    pub actions: Vec<Action>,
    /// Where the camera is.
    pub eye_m: Vec3,
}

/// Shows the scene at the given size, labelled "3D stage".
pub fn show(ui: &mut Ui, size: egui::Vec2, state: &mut StageState, scene: Scene<'_>, from: Viewpoint) -> StageOutput {
    let response = allocate(ui, ui.make_persistent_id("3D stage"), size);
    let (drag, clicks) = state.follow_pointer(&response);
    let mut actions = Vec::new();
    let company = if from == Viewpoint::CloseUp { close_up::company(&scene) } else { Vec::new() };
    let shot = state.aim(&response, &scene, from, &company, drag, &mut actions);
    let (picture, mut frame) = Picture::take(scene, Camera::new(shot, response.rect), from, company);

    let is_other = |&index: &usize| scene.people.get(index).is_some_and(|person| !person.is_user);
    let hovered = response.hover_pos().filter(|_| state.drag.is_none()).and_then(|pos| picture.person_at(pos));
    if hovered.is_some_and(|index| is_other(&index)) {
        ui.ctx().set_cursor_icon(CursorIcon::PointingHand);
    }
    if let Some(selected) = scene.selected.and_then(|index| scene.people.get(index)) {
        picture.add_ring(&mut frame, selected.at_m, 0.46, if from == Viewpoint::Orbit { 0.95 } else { 0.55 });
    }
    if let Some(goal_m) = state.walker.as_ref().and_then(Walker::goal_m) {
        picture.add_ring(&mut frame, goal_m, 0.22, 0.7);
    }
    let notice = gpu::paint(ui, response.id, response.rect, frame, Some(&scene.scenery.mesh));
    let painter = ui.painter_at(response.rect);
    picture.paint_words(&painter, hovered, notice, state.audience);
    if response.has_focus() && !state.has_pointer_focus {
        picture.paint_focus(&painter);
    }

    for (press, is_double) in clicks {
        actions.extend(state.click(&picture, from, press, is_double));
    }
    let entered = scene.selected.filter(|_| presses(&response, Key::Enter) > 0.0);
    actions.extend(picture.expose(ui, &response).or(entered).filter(is_other).map(Action::Touch));
    if presses(&response, Key::N) > 0.0 {
        actions.extend(state.select_next(&picture, from, ui.input(|input| input.modifiers.shift)));
    }
    if !actions.is_empty() {
        ui.ctx().request_repaint();
    }
    StageOutput { response, actions, eye_m: picture.camera.eye_m }
}

/// On whole pixels, so that the picture is not resampled.
fn allocate(ui: &mut Ui, id: egui::Id, size: egui::Vec2) -> Response {
    let (_, rect) = ui.allocate_space(size.max(egui::Vec2::splat(40.0)).min(egui::Vec2::splat(8000.0)));
    ui.interact(rect.round_to_pixels(ui.pixels_per_point()), id, Sense::click_and_drag())
}

impl StageState {
    /// Undoes the user's turning and zooming.
    pub fn fit(&mut self) {
        self.orbit.fit();
        self.close_up.handling = Default::default();
    }

    /// Gives this frame's drag, and its clicks with whether each is the second of two.
    fn follow_pointer(&mut self, response: &Response) -> (Drag, Vec<(Press, bool)>) {
        let (mut drag, mut clicks) = (Drag::default(), Vec::new());
        let steps = self.pointer.steps(response);
        let is_used = !steps.is_empty() || self.pointer.pending_press().is_some();
        self.has_pointer_focus = is_used || (self.has_pointer_focus && response.has_focus());
        for step in steps {
            match (step, &mut self.drag) {
                (PointerStep::Click(press), _) => clicks.push((press, false)),
                (PointerStep::DoubleClick(press), _) => clicks.push((press, true)),
                (PointerStep::DragStart(press), _) => self.drag = Some((press, press.pos)),
                (PointerStep::DragTo(pos), Some((press, last))) => {
                    let moved = pos - std::mem::replace(last, pos);
                    let is_pan = press.button != PointerButton::Primary || press.modifiers.shift;
                    *(if is_pan { &mut drag.pan } else { &mut drag.turn }) += vec2(moved.x, moved.y);
                }
                _ => self.drag = None,
            }
        }
        if !clicks.is_empty() {
            response.ctx.request_repaint();
        }
        (drag, clicks)
    }

    /// With nobody to show or to be, the camera is the orbit.
    fn aim(
        &mut self,
        response: &Response,
        scene: &Scene<'_>,
        from: Viewpoint,
        company: &[usize],
        drag: Drag,
        actions: &mut Vec<Action>,
    ) -> Shot {
        let (nudge, screen) = (Nudge::take(response), response.rect);
        let elapsed_s = response.ctx.input(|input| input.stable_dt).min(LONGEST_FRAME_S);
        if let (Viewpoint::FirstPerson, Some(user)) = (from, scene.user()) {
            let walker = self.walker.get_or_insert_with(|| Walker::new(user));
            let look_rad = (drag.turn + drag.pan) * walker.shot(scene, user, screen).field_rad / screen.height();
            actions.extend(walker.follow(response, user, look_rad, elapsed_s));
            return walker.shot(scene, user, screen);
        }
        self.walker = None;
        if from == Viewpoint::CloseUp {
            self.close_up.handling.follow(drag.turn + drag.pan, nudge);
            if let Some((shot, is_moving)) = self.close_up.follow(scene, company, screen, elapsed_s) {
                if is_moving {
                    response.ctx.request_repaint();
                }
                return shot;
            }
        }
        self.orbit.follow(response, drag, nudge, scene.scenery.ground_m)
    }

    fn click(&mut self, picture: &Picture<'_>, from: Viewpoint, press: Press, is_double: bool) -> Option<Action> {
        let person = picture.person_at(press.pos).map(|index| (index, &picture.scene.people[index]));
        match (person, &mut self.walker) {
            _ if press.button != PointerButton::Primary => {}
            (Some((_, person)), _) if is_double && from == Viewpoint::Orbit => {
                self.orbit.close_in_on(person.at_m, picture.camera.shot);
            }
            (Some((_, person)), _) if is_double || person.is_user => {}
            (Some((index, _)), _) if press.modifiers.shift => return Some(Action::Select(index)),
            (Some((index, _)), _) => return Some(Action::Touch(index)),
            (None, Some(walker)) => walker.walk_to(picture.ground_at(press.pos)?),
            (None, None) if is_double => self.fit(),
            (None, None) => {}
        }
        None
    }

    /// In the first person it goes through those in sight, from left to right. Otherwise it goes through everyone.
    fn select_next(&mut self, picture: &Picture<'_>, from: Viewpoint, is_backward: bool) -> Option<Action> {
        let people = picture.scene.people;
        let mut order: Vec<_> =
            (0..people.len()).filter(|&index| !people[index].is_user && people[index].opacity > 0.0).collect();
        if from == Viewpoint::FirstPerson {
            let mut seen: Vec<_> = picture.seen.iter().filter(|seen| picture.is_in_sight(seen)).collect();
            seen.sort_by(|a, b| a.head.center().x.total_cmp(&b.head.center().x));
            order = seen.into_iter().map(|seen| seen.index).collect();
        }
        let next = keys::next_in(order, is_backward, |index| Some(index) == picture.scene.selected)?;
        if from == Viewpoint::Orbit && picture.seen.iter().all(|seen| seen.index != next) {
            self.orbit.close_in_on(people[next].at_m, picture.camera.shot);
        }
        Some(Action::Select(next))
    }
}
