//! Builds the meshes of one prop, in its own space.

use egui::Color32;
use glam::{Vec2, Vec3};

use super::area::{Prop, SceneryArea};
use super::shapes::outline;
use crate::render::mesh::{Mesh, MeshRange};
use crate::render::rng::NameRng;
use crate::theme::rgb;

/// The meshes of a prop. Areas that differ only in position share one.
#[derive(Clone, Copy, Debug, Default)]
pub struct PropModel {
    pub solid: MeshRange,
    /// Not drawn at a distance.
    pub detail: MeshRange,
    pub ground: MeshRange,
    pub shadow: MeshRange,
    /// Drawn in place of the prop when it would hide the camera's subject.
    pub stump: MeshRange,
    /// The corners of its occlusion box.
    pub bounds_m: Option<[Vec3; 2]>,
    pub height_m: f32,
}

pub struct PropBuilder<'a> {
    pub mesh: &'a mut Mesh,
    pub area: &'a SceneryArea<'a>,
    pub rng: NameRng,
    pub is_indoors: bool,
    /// How far above the ground its flat parts lie, so that those which overlap do not flicker.
    pub lift_m: f32,
}

impl PropBuilder<'_> {
    pub fn build(mut self, prop: Prop) -> PropModel {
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
            Prop::Nothing => PropModel::default(),
        }
    }

    /// The prop's outline, grown by a margin on every side.
    pub fn outline(&self, margin_m: f32) -> Vec<Vec2> {
        let half_m = self.area.half_size_m;
        let scale = (half_m + margin_m).max(half_m * 0.1) / half_m;
        outline(half_m, self.area.is_round).into_iter().map(|corner| corner * scale).collect()
    }

    pub(crate) fn color_or(&self, usual: u32) -> Color32 {
        self.area.color.unwrap_or(rgb(usual))
    }

    pub(crate) fn height_or(&self, usual_m: f32) -> f32 {
        self.area.height_m.unwrap_or(usual_m).clamp(0.05, 500.0)
    }

    /// The parts common to upright props: a shadow and, for tall ones, a stump and an occlusion box.
    pub(crate) fn upright(&mut self, height_m: f32, color: Color32) -> PropModel {
        let (outline, half_m) = (self.outline(0.0), self.area.half_size_m);
        let reach_m = if self.is_indoors { height_m.min(0.7) } else { height_m };
        let shadow = self.mesh.part(|mesh| mesh.cast_shadow(&outline, reach_m, self.area.axis));
        if height_m < 1.3 {
            return PropModel { shadow, height_m, ..PropModel::default() };
        }
        PropModel {
            stump: self.mesh.part(|mesh| mesh.prism(&outline, [0.0, 0.3 + self.lift_m], color)),
            bounds_m: Some([Vec3::new(-half_m.x, 0.0, -half_m.y), Vec3::new(half_m.x, height_m, half_m.y)]),
            shadow,
            height_m,
            ..PropModel::default()
        }
    }

    fn plain(&mut self, usual_m: f32, usual: u32) -> PropModel {
        let (height_m, color, outline) = (self.height_or(usual_m), self.color_or(usual), self.outline(0.0));
        let solid = self.mesh.part(|mesh| mesh.prism(&outline, [0.0, height_m], color));
        PropModel { solid, detail: self.chairs(), ..self.upright(height_m, color) }
    }
}
