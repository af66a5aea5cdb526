//! The live stage, with a switch between the 2D view and the 3D cameras.

use egui::{Align, Layout, Rect, Ui, vec2};
use mien_program::files::format::Kind;
use mien_widgets::Icon;
use mien_widgets::controls::{Button, segmented};
use mien_widgets::stage2d::Stage2dState;
use mien_widgets::stage3d::{CameraMode, can_draw};
use mien_widgets::theme::space;

use super::stage2d::show_from_above;
use super::stage3d::Stage3d;
use crate::window::context::Cx;
use crate::window::context::editor_state::StageState;

const CAMERAS: [(&str, Option<CameraMode>); 4] = [
    ("Above", None),
    ("Orbit", Some(CameraMode::Orbit)),
    ("Close-up", Some(CameraMode::CloseUp)),
    ("First person", Some(CameraMode::FirstPerson)),
];

/// What the stage remembers between frames.
#[derive(Default)]
pub struct LiveStage {
    /// `None` is the 2D view.
    camera_mode: Option<CameraMode>,
    /// Whether the first camera has been chosen.
    has_opened: bool,
    /// The camera to restore in the panel once the enlarged view is closed.
    saved_camera: Option<CameraMode>,
    /// Whether the 2D view shows the walkable ground and the selected character's route.
    shows_walking: bool,
    view_2d: Stage2dState,
    view_3d: Stage3d,
}

/// Passes the panel's camera to the enlarged view in the scenario editor, through egui's memory.
#[derive(Clone, Default)]
struct CameraHandover {
    camera_mode: Option<CameraMode>,
    view_3d: Stage3d,
}

/// The last pass in which the large view was drawn.
#[derive(Clone, Copy)]
struct LargeViewPass(u64);

impl LiveStage {
    /// The panel: its switch, and the scene under it.
    pub fn show(&mut self, ui: &mut Ui, cx: Cx<'_>) -> Rect {
        self.open(ui, cx, CameraMode::CloseUp);
        let seen = ui.data(|data| data.get_temp::<LargeViewPass>(egui::Id::NULL));
        if seen.is_some_and(|LargeViewPass(pass)| pass + 1 < ui.ctx().cumulative_pass_nr()) {
            self.camera_mode = self.saved_camera.take().or(self.camera_mode);
        }
        ui.spacing_mut().item_spacing = vec2(space::XS, 2.0);
        ui.horizontal(|ui| {
            ui.scope(|ui| {
                ui.set_max_width((ui.available_width() - 2.0 * (space::CONTROL + space::XS)).max(0.0));
                self.show_switch(ui);
            });
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                self.offer_enlarging(ui, cx);
                self.offer_walking(ui, cx);
            });
        });
        self.show_scene(ui, cx)
    }

    /// Picks the first camera. It is 3D if the character has a controller, since body language shows only there.
    fn open(&mut self, ui: &Ui, cx: Cx<'_>, camera_mode: CameraMode) {
        if let Some(person) = cx.subject.person
            && !std::mem::replace(&mut self.has_opened, true)
        {
            let has_controller = cx
                .view
                .scene
                .character(person)
                .is_some_and(|character| character.body_language_def.controller.is_some());
            self.camera_mode = (has_controller && can_draw(ui.ctx())).then_some(camera_mode);
        }
    }

    /// Prepares the enlarged view. Returns whether it took over a camera from the panel.
    pub fn open_large(&mut self, ui: &Ui, cx: Cx<'_>) -> bool {
        self.open(ui, cx, CameraMode::Orbit);
        note_large(ui, 0);
        let Some(handover) = ui.data_mut(|data| data.remove_temp::<CameraHandover>(egui::Id::NULL)) else {
            return false;
        };
        (self.camera_mode, self.view_3d, self.has_opened) = (handover.camera_mode, handover.view_3d, true);
        true
    }

    fn offer_enlarging(&mut self, ui: &mut Ui, cx: Cx<'_>) {
        let running = cx.view.scene.scenario_name.as_ref();
        let document = running.and_then(|name| cx.editor.project().find(Kind::Scenario, name));
        let button = Button::icon(Icon::Enlarge, "Enlarge the stage")
            .disabled(document.is_none().then_some("There is no scenario to show. Add one to the project."));
        if let (true, Some(document)) = (ui.add(button).clicked(), document) {
            // The panel becomes the map beside the large view, so that the same picture is not drawn twice.
            let handover = CameraHandover { camera_mode: self.camera_mode.take(), view_3d: self.view_3d.clone() };
            self.saved_camera = handover.camera_mode;
            note_large(ui, 1);
            ui.data_mut(|data| data.insert_temp(egui::Id::NULL, handover));
            cx.open(document.path());
        }
    }

    /// The switch for the walkable ground and the route. They are drawn from above, so it goes to that view.
    pub fn offer_walking(&mut self, ui: &mut Ui, cx: Cx<'_>) {
        let is_shown = self.shows_walking && self.camera_mode.is_none();
        let button = Button::icon(Icon::Route, "Show the walkable ground and the route")
            .selected(is_shown)
            .disabled(cx.view.walkable.is_none().then_some("Mien does not move these people, so it has no routes."));
        if ui.add(button).clicked() {
            (self.shows_walking, self.camera_mode, self.saved_camera, self.has_opened) = (!is_shown, None, None, true);
        }
    }

    pub fn show_switch(&mut self, ui: &mut Ui) {
        let current = CAMERAS.iter().position(|&(_, camera_mode)| camera_mode == self.camera_mode).unwrap_or_default();
        if let Some(choice) = segmented(ui, &CAMERAS.map(|(label, _)| label), current) {
            (self.camera_mode, self.saved_camera, self.has_opened) = (CAMERAS[choice].1, None, true);
            self.view_3d.take_keyboard();
        }
    }

    pub fn show_scene(&mut self, ui: &mut Ui, cx: Cx<'_>) -> Rect {
        match self.camera_mode {
            Some(camera_mode) => self.view_3d.show(ui, cx, camera_mode),
            None => show_from_above(ui, cx, &mut self.view_2d, self.shows_walking),
        }
    }

    pub fn advice(&self) -> &'static str {
        match self.camera_mode {
            None => "Drag yourself about. Click others to touch.",
            Some(CameraMode::Orbit) => "Drag to turn, Shift+drag to pan, scroll to zoom.",
            Some(CameraMode::CloseUp) => "N: next person. Drag to turn, scroll to zoom.",
            Some(CameraMode::FirstPerson) => "Walk with W, A, S, D or a click. Drag to look.",
        }
    }

    pub fn state(&self) -> StageState {
        let camera =
            CAMERAS.iter().find(|&&(_, mode)| self.has_opened && mode == self.saved_camera.or(self.camera_mode));
        StageState { camera: camera.map(|&(label, _)| label.to_owned()), view: self.view_2d.view.map(Into::into) }
    }

    pub fn restore(&mut self, state: &StageState) {
        if let Some(&(_, camera_mode)) = CAMERAS.iter().find(|(label, _)| state.camera.as_deref() == Some(*label)) {
            (self.camera_mode, self.has_opened) = (camera_mode, true);
        }
        self.view_2d.view = state.view.map(Into::into);
    }

    pub fn fit(&mut self) {
        self.view_2d.fit();
        self.view_3d.fit();
    }
}

fn note_large(ui: &Ui, passes_ahead: u64) {
    let seen = LargeViewPass(ui.ctx().cumulative_pass_nr() + passes_ahead);
    ui.data_mut(|data| data.insert_temp(egui::Id::NULL, seen));
}
