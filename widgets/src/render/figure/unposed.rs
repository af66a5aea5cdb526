//! Figures that are too far away for a pose to show.

use egui::Color32;
use glam::{Vec2, Vec3};

use super::{FigureMeshes, HEIGHT_M};
use crate::render::draw_list::{DrawList, Instance, Material, MeshSource};

/// The instances of each of the two distant levels of detail.
#[derive(Default)]
pub struct UnposedFigures([Vec<Instance>; 2]);

impl UnposedFigures {
    /// `scale` is screen points per metre at the figure. A very small figure is widened, so that it does not vanish
    /// between pixels.
    pub fn add(&mut self, feet_m: Vec3, facing: Vec2, top: Color32, opacity: f32, scale: f32) {
        let top = if opacity < 1.0 { top.lerp_to_gamma(Color32::LIGHT_GRAY, 1.0 - opacity.max(0.0)) } else { top };
        let instance = Instance::new(feet_m, -facing.normalize_or(Vec2::X).perp() * (2.5 / scale).clamp(1.0, 4.0));
        self.0[usize::from(scale * HEIGHT_M < 5.0)].push(instance.tinted(top, 1.0));
    }

    pub fn draw(self, frame: &mut DrawList) {
        for (part, instances) in FigureMeshes::get().unposed.into_iter().zip(self.0) {
            if !instances.is_empty() {
                frame.batches.insert((Material::Solid, MeshSource::Figures, part), instances);
            }
        }
    }
}
