//! The switch between the stage's cameras.

use egui::{Align, Layout, Rect, Ui, vec2};
use mien_model::unstable::format::Kind;
use mien_widgets::Icon;
use mien_widgets::controls::{Button, segmented};
use mien_widgets::stage::StageState;
use mien_widgets::stage3d::{Viewpoint, can_draw};
use mien_widgets::theme::space;

use super::show_from_above;
use crate::window::Cx;
use crate::window::stage3d::Stage3d;

const CAMERAS: [(&str, Option<Viewpoint>); 4] = [
    ("Above", None),
    ("Orbit", Some(Viewpoint::Orbit)),
    ("Close-up", Some(Viewpoint::CloseUp)),
    ("First person", Some(Viewpoint::FirstPerson)),
];

/// What the stage remembers between frames.
#[derive(Default)]
pub struct LiveStage {
    /// With none, the scene is shown from above.
    viewpoint: Option<Viewpoint>,
    /// Whether the first camera has been chosen.
    has_opened: bool,
    /// The camera that the panel takes back when the large view is out of sight.
    lent: Option<Viewpoint>,
    above: StageState,
    solid: Stage3d,
}

/// A camera on its way from the panel to the scenario's editor.
#[derive(Clone, Default)]
struct Handover {
    viewpoint: Option<Viewpoint>,
    solid: Stage3d,
}

/// The last pass in which the large view was drawn.
#[derive(Clone, Copy)]
struct LargeSeen(u64);

impl LiveStage {
    /// The panel: its switch, and the scene under it.
    pub fn show(&mut self, ui: &mut Ui, cx: Cx<'_>) -> Rect {
        self.open(ui, cx, Viewpoint::CloseUp);
        let seen = ui.data(|data| data.get_temp::<LargeSeen>(egui::Id::NULL));
        if seen.is_some_and(|LargeSeen(pass)| pass + 1 < ui.ctx().cumulative_pass_nr()) {
            self.viewpoint = self.lent.take().or(self.viewpoint);
        }
        ui.spacing_mut().item_spacing = vec2(space::XS, 2.0);
        ui.horizontal(|ui| {
            ui.scope(|ui| {
                ui.set_max_width((ui.available_width() - space::CONTROL - space::XS).max(0.0));
                self.show_switch(ui);
            });
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| self.offer_enlarging(ui, cx));
        });
        self.show_scene(ui, cx)
    }

    /// Characters with controllers have body language, which only shows in 3D.
    fn open(&mut self, ui: &Ui, cx: Cx<'_>, viewpoint: Viewpoint) {
        if let Some(person) = cx.subject.person
            && !std::mem::replace(&mut self.has_opened, true)
        {
            let has_controller =
                cx.view.scene.character(person).is_some_and(|character| character.demeanour.controller.is_some());
            self.viewpoint = (has_controller && can_draw(ui.ctx())).then_some(viewpoint);
        }
    }

    /// For the large view. It takes over the camera that the panel has handed on, and says whether there was one.
    pub fn open_large(&mut self, ui: &Ui, cx: Cx<'_>) -> bool {
        self.open(ui, cx, Viewpoint::Orbit);
        note_large(ui, 0);
        let Some(handover) = ui.data_mut(|data| data.remove_temp::<Handover>(egui::Id::NULL)) else { return false };
        (self.viewpoint, self.solid, self.has_opened) = (handover.viewpoint, handover.solid, true);
        true
    }

    fn offer_enlarging(&mut self, ui: &mut Ui, cx: Cx<'_>) {
        let running = cx.view.scene.scenario_name.as_ref();
        let document = running.and_then(|name| cx.editor.project().find(Kind::Scenario, name));
        let button = Button::icon(Icon::Enlarge, "Enlarge the stage")
            .disabled(document.is_none().then_some("There is no scenario to show. Add one to the project."));
        if let (true, Some(document)) = (ui.add(button).clicked(), document) {
            // The panel becomes the map beside the large view, so that the same picture is not drawn twice.
            let handover = Handover { viewpoint: self.viewpoint.take(), solid: self.solid.clone() };
            self.lent = handover.viewpoint;
            note_large(ui, 1);
            ui.data_mut(|data| data.insert_temp(egui::Id::NULL, handover));
            cx.open(document.path());
        }
    }

    pub fn show_switch(&mut self, ui: &mut Ui) {
        let current = CAMERAS.iter().position(|&(_, viewpoint)| viewpoint == self.viewpoint).unwrap_or_default();
        if let Some(choice) = segmented(ui, &CAMERAS.map(|(label, _)| label), current) {
            (self.viewpoint, self.lent, self.has_opened) = (CAMERAS[choice].1, None, true);
            self.solid.take_keyboard();
        }
    }

    pub fn show_scene(&mut self, ui: &mut Ui, cx: Cx<'_>) -> Rect {
        match self.viewpoint {
            Some(viewpoint) => self.solid.show(ui, cx, viewpoint),
            None => show_from_above(ui, cx, &mut self.above),
        }
    }

    pub fn advice(&self) -> &'static str {
        match self.viewpoint {
            None => "Drag yourself about. Click someone to touch them.",
            Some(Viewpoint::Orbit) => "Drag to turn, Shift+drag to pan, scroll to zoom.",
            Some(Viewpoint::CloseUp) => "N goes to the next person. Drag to turn, scroll to zoom.",
            Some(Viewpoint::FirstPerson) => "Walk with W, A, S, D or a click. Drag to look.",
        }
    }

    pub fn fit(&mut self) {
        self.above.fit();
        self.solid.fit();
    }
}

fn note_large(ui: &Ui, passes_ahead: u64) {
    let seen = LargeSeen(ui.ctx().cumulative_pass_nr() + passes_ahead);
    ui.data_mut(|data| data.insert_temp(egui::Id::NULL, seen));
}
