//! Makes the form of one place, in its own space.

use egui::Color32;
use glam::{Vec2, Vec3};

use super::place::{Place, Prop};
use super::shapes::outline;
use crate::stage3d::dice::Dice;
use crate::stage3d::mesh::{Mesh, Part};
use crate::theme::rgb;

/// The parts of a prop. Places that differ only in where they are share one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Form {
    pub solid: Part,
    /// Left out from afar.
    pub detail: Part,
    pub ground: Part,
    pub shadow: Part,
    /// What is left when it is cut down to let the camera see.
    pub stump: Part,
    /// The corners of the box that hides what is behind it.
    pub bulk_m: Option<[Vec3; 2]>,
    pub height_m: f32,
}

pub struct Builder<'a> {
    pub mesh: &'a mut Mesh,
    pub place: &'a Place<'a>,
    pub dice: Dice,
    pub is_indoors: bool,
    /// How far above the ground its flat parts lie, so that those which overlap do not flicker.
    pub lift_m: f32,
}

impl Builder<'_> {
    pub fn build(mut self, prop: Prop) -> Form {
        match prop {
            Prop::Building => self.building(),
            Prop::Tower => self.tower(),
            Prop::Partition => self.partition(),
            Prop::Parapet => self.plain(0.9, 0xb5ac9c),
            Prop::Block => self.plain(0.8, 0xa88f6c),
            Prop::Hedge => self.hedge(),
            Prop::Fountain => self.fountain(),
            Prop::Tree => self.tree(),
            Prop::Plant => self.plant(),
            Prop::Fire => self.fire(),
            Prop::Bench => self.bench(),
            Prop::Table => self.table(),
            Prop::Counter => self.counter(),
            Prop::Stove => self.stove(),
            Prop::Shelves => self.shelves(),
            Prop::Hill => self.hill(),
            Prop::Wood => self.wood(),
            Prop::Water | Prop::Turf | Prop::Floor => self.patch(prop),
            Prop::Nothing => Form::default(),
        }
    }

    /// Its own outline, wider on every side by a margin.
    pub fn outline(&self, margin_m: f32) -> Vec<Vec2> {
        let half_m = self.place.half_size_m;
        let scale = (half_m + margin_m).max(half_m * 0.1) / half_m;
        outline(half_m, self.place.is_round).into_iter().map(|corner| corner * scale).collect()
    }

    pub(crate) fn color_or(&self, usual: u32) -> Color32 {
        self.place.color.unwrap_or(rgb(usual))
    }

    pub(crate) fn height_or(&self, usual_m: f32) -> f32 {
        self.place.height_m.unwrap_or(usual_m).clamp(0.05, 500.0)
    }

    /// What all upright things have: a shadow and, if they are tall, a stump and a bulk.
    pub(crate) fn upright(&mut self, height_m: f32, color: Color32) -> Form {
        let (outline, half_m) = (self.outline(0.0), self.place.half_size_m);
        let reach_m = if self.is_indoors { height_m.min(0.7) } else { height_m };
        let shadow = self.mesh.part(|mesh| mesh.cast_shadow(&outline, reach_m, self.place.axis));
        if height_m < 1.3 {
            return Form { shadow, height_m, ..Form::default() };
        }
        Form {
            stump: self.mesh.part(|mesh| mesh.prism(&outline, [0.0, 0.3 + self.lift_m], color)),
            bulk_m: Some([Vec3::new(-half_m.x, 0.0, -half_m.y), Vec3::new(half_m.x, height_m, half_m.y)]),
            shadow,
            height_m,
            ..Form::default()
        }
    }

    fn plain(&mut self, usual_m: f32, usual: u32) -> Form {
        let (height_m, color, outline) = (self.height_or(usual_m), self.color_or(usual), self.outline(0.0));
        let solid = self.mesh.part(|mesh| mesh.prism(&outline, [0.0, height_m], color));
        Form { solid, detail: self.chairs(), ..self.upright(height_m, color) }
    }
}
