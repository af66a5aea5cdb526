//! People: their meshes, their looks, and how a pose moves them.

mod body;
mod head;
mod kit;
mod look;
mod rig;

use egui::Color32;
use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles as _};
pub use kit::{Detail, Kit};
pub use look::Look;
pub use rig::{JOINTS_AT_REST_M, Pose, Rig};

use super::camera::raised;
use super::frame::{Frame, Instance, Material, Source};

/// The most figures with joints in one picture. The rest, who are the farthest, are stiff.
pub const MAX_POSED: usize = 300;
pub const HEIGHT_M: f32 = 1.77;

/// Shadows and rings float this far above the ground, to clear the patches on it.
pub const DECAL_LIFT_M: f32 = 0.02;

/// A person as they are drawn.
#[derive(Clone, Copy)]
pub struct Model {
    pub look: Look,
    pub feet_m: Vec3,
    pub facing: Vec2,
    pub opacity: f32,
}

impl Model {
    /// Its own +z is ahead, and its own +x is to its left.
    pub(crate) fn world_from_own(&self) -> Affine3A {
        let left = raised(-self.facing.perp(), 0.0);
        Affine3A::from_cols(left.into(), Vec3::Y.into(), raised(self.facing, 0.0).into(), self.feet_m.into())
    }

    pub(crate) fn add_posed(&self, frame: &mut Frame, pose: &Pose, detail: Detail) {
        let (kit, rig) = (Kit::get(), frame.rigs.len() as u32);
        frame.rigs.push(Rig::new(self, pose));
        let instance = Instance { rig, ..self.instance() };
        let (face, others) = kit.parts(&self.look, detail);
        let is_ghost = self.opacity < 0.99;
        let materials =
            if is_ghost { [Material::GhostFace, Material::GhostBody] } else { [Material::Face, Material::Body] };
        for (material, part) in others.map(|part| (materials[1], part)).into_iter().chain([(materials[0], face)]) {
            frame.add(material, Source::Figures, part, instance);
            if is_ghost {
                frame.add(Material::GhostDepth, Source::Figures, part, instance);
            }
        }

        let mut shadow = |joint: usize, ahead_m: f32, radius_m: f32, darkness: f32| {
            let at_m = self.world_from_own().transform_point3(Vec3::from(pose.joints[joint].translation));
            let at_m = raised(at_m.xz() + self.facing * ahead_m, self.feet_m.y + DECAL_LIFT_M);
            let blot = Instance::new(at_m, Vec2::X * radius_m).tinted(Color32::BLACK, darkness * self.opacity);
            frame.add(Material::Decal, Source::Figures, kit.blot, blot);
        };
        shadow(rig::HIPS, 0.03, 0.52, 0.3);
        for foot in [rig::LEGS[0] + 2, rig::LEGS[1] + 2].into_iter().filter(|_| detail == Detail::Fine) {
            let lift_m = pose.joints[foot].translation.y - JOINTS_AT_REST_M[foot].y;
            shadow(foot, 0.05, 0.19, 0.3 * (1.0 - lift_m * 5.0).clamp(0.0, 1.0));
        }
    }

    /// `scale` is how many points a metre takes where it stands. It is widened so as not to vanish between pixels.
    pub(crate) fn add_stiff(&self, frame: &mut Frame, scale: f32) {
        let part = Kit::get().stiff[usize::from(scale * HEIGHT_M < 5.0)];
        let top = self.look.top.lerp_to_gamma(Color32::LIGHT_GRAY, 1.0 - self.opacity);
        let instance = Instance::new(self.feet_m, -self.facing.perp() * (2.5 / scale).clamp(1.0, 4.0));
        frame.add(Material::Solid, Source::Figures, part, instance.tinted(top, 1.0));
    }

    /// The middle of its head.
    pub(crate) fn head_m(&self, pose: &Pose) -> Vec3 {
        (self.world_from_own() * pose.joints[rig::HEAD]).transform_point3(Vec3::Y * 0.11)
    }

    fn instance(&self) -> Instance {
        Instance::new(self.feet_m, -self.facing.perp()).tinted(self.look.top, self.opacity)
    }
}
