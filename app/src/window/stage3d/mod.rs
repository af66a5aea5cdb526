//! The running scene in three dimensions.

mod scenery;

use std::cell::RefCell;

use egui::{Rect, Response, Ui, Vec2};
use mien_model::unstable::body::{Feet, Pose};
use mien_model::unstable::exchange::Stimulus;
use mien_model::unstable::ids::{Id, PersonId};
use mien_model::unstable::runner::View;
use mien_widgets::stage3d::{self, Action, Audience, Person, Scene, StageOutput, StageState, Viewpoint};
use scenery::SceneryCache;

use super::{Cx, Request, words};

/// One 3D view of the run.
#[derive(Clone, Default)]
pub struct Stage3d {
    state: StageState,
    scenery: SceneryCache,
    /// One pair for each person.
    feet: Vec<Feet>,
    wants_keyboard: bool,
}

impl Stage3d {
    /// Leaves what the user asks for to the caller.
    pub fn draw(
        &mut self,
        ui: &mut Ui,
        view: &View,
        selected: Option<PersonId>,
        viewpoint: Viewpoint,
        audience: Audience,
    ) -> StageOutput {
        let scene = &view.scene;
        self.state.audience = audience;
        let people = scene.people.iter().zip(&view.figures).map(|((id, name, person), figure)| Person {
            name,
            at_m: figure.position_m.as_vec2(),
            facing: figure.facing.as_vec2(),
            color: figure.looks.colour.map(words::color),
            tint: figure.looks.tint.map(|tint| (words::color(tint), figure.looks.tint_amount)),
            opacity: figure.looks.opacity,
            is_user: id == scene.user,
            is_named: person.is_placed,
            is_seated: figure.is_seated,
            speech: figure.speech.as_deref().unwrap_or_default(),
            conversation: figure.conversation,
            attends_to: figure.attending.map(Id::index),
        });
        self.feet.resize(view.figures.len(), Feet::default());
        let all_feet = RefCell::new(&mut self.feet);
        let pose_of = |index: usize| {
            let (figure, feet) = (&view.figures[index], &mut all_feet.borrow_mut()[index]);
            drawn(&figure.carriage.pose_on(feet, view.tick, figure.facing.as_vec2(), &scene.program.motions))
        };
        let shown = Scene {
            scenery: self.scenery.of(scene, view.ground_m),
            people: &people.collect::<Vec<_>>(),
            selected: selected.map(Id::index),
            pose_of: &pose_of,
        };
        let output = stage3d::show(ui, ui.available_size(), &mut self.state, shown, viewpoint);
        if std::mem::take(&mut self.wants_keyboard) && viewpoint == Viewpoint::FirstPerson {
            output.response.request_focus();
        }
        output
    }

    pub fn show(&mut self, ui: &mut Ui, cx: Cx<'_>, viewpoint: Viewpoint) -> Rect {
        let output = self.draw(ui, cx.view, cx.subject.person, viewpoint, Audience::User);
        let name = |index: usize| cx.view.scene.people.name(PersonId::new(index)).clone();
        for action in output.actions {
            match action {
                Action::Select(index) => cx.ask(Request::Focus(name(index))),
                Action::Touch(index) => {
                    cx.ask(Request::Focus(name(index)));
                    cx.stimulate(Stimulus::Touch { character: name(index) });
                }
                Action::Walk { to_m, heading_rad } => {
                    cx.stimulate(Stimulus::WalkUser {
                        to: to_m.as_dvec2().into(),
                        turn: heading_rad.to_degrees().into(),
                    });
                }
            }
        }
        output.response.rect
    }

    /// So that someone who has just chosen the first person can walk at once.
    pub fn take_keyboard(&mut self) {
        self.wants_keyboard = true;
    }

    pub fn fit(&mut self) {
        self.state.fit();
    }
}

/// One figure, or two who face each other, on a plain backdrop. A drag orbits, and the wheel zooms to the faces.
pub fn show_figures(ui: &mut Ui, id_salt: impl egui::AsIdSalt, size: Vec2, poses: &[Pose]) -> Response {
    let poses: Vec<_> = poses.iter().map(drawn).collect();
    stage3d::show_figures(ui, ui.make_persistent_id(id_salt), size, &poses)
}

fn drawn(pose: &Pose) -> stage3d::Pose {
    let face = pose.expression;
    stage3d::Pose {
        joints: pose.frames(),
        eyes_rad: pose.eyes_rad,
        eyes_closed: face.eyes_closed,
        mouth_open: face.mouth_open,
        smile: face.smile,
        frown: face.frown,
        brows_up: face.brows_up,
        grips: [face.left_grip, face.right_grip],
    }
}
