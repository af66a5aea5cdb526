//! All that one picture shows, ready for the graphics card.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};
use egui::Color32;
use glam::{Vec2, Vec3};

use super::camera::Camera;
use super::figure::Rig;
use super::mesh::Part;

/// Two frames that are equal give the same picture, so the second is not drawn.
#[derive(PartialEq)]
pub struct Frame {
    pub globals: Globals,
    pub rigs: Vec<Rig>,
    pub batches: BTreeMap<(Material, Source, Part), Vec<Instance>>,
}

/// In the order of drawing: what is likely to be in front goes first, so that little is shaded twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Material {
    Body,
    Face,
    Solid,
    Ground,
    Sky,
    /// Shadows and rings.
    Decal,
    /// A see-through figure fills the depth buffer first, so that its insides do not show.
    GhostDepth,
    GhostBody,
    GhostFace,
}

/// The mesh that a part is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    Figures,
    Scenery,
}

#[repr(C)]
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
pub struct Globals {
    clip_from_world: [f32; 16],
    ahead: [f32; 4],
    right: [f32; 4],
    up: [f32; 4],
    zenith: [f32; 4],
    horizon: [f32; 4],
    /// Where the fog starts, and how much thicker it gets with each metre.
    fog: [f32; 4],
}

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Instance {
    pub at_m: [f32; 3],
    /// Where the part's own x axis lies on the ground. Its length scales the part's plan.
    pub axis: [f32; 2],
    pub tint: [u8; 4],
    /// Its place in [`Frame::rigs`], for a figure.
    pub rig: u32,
}

/// What lies behind everything.
#[derive(Clone, Copy)]
pub struct Air {
    pub zenith: Color32,
    pub horizon: Color32,
    /// How far behind the camera's focus things vanish.
    pub sight_m: f32,
}

impl Frame {
    pub fn new(camera: &Camera, air: Air) -> Self {
        let globals = Globals {
            clip_from_world: camera.clip_from_world().to_cols_array(),
            ahead: camera.ahead.extend(0.0).into(),
            right: (camera.right * camera.spread.x).extend(0.0).into(),
            up: (camera.up * camera.spread.y).extend(0.0).into(),
            zenith: air.zenith.to_normalized_gamma_f32(),
            horizon: air.horizon.to_normalized_gamma_f32(),
            fog: [camera.shot.distance_m + air.sight_m * 0.08, 1.0 / air.sight_m, 0.0, 0.0],
        };
        Self { globals, rigs: Vec::new(), batches: BTreeMap::new() }
    }

    pub fn add(&mut self, material: Material, source: Source, part: Part, instance: Instance) {
        if part.start < part.end {
            self.batches.entry((material, source, part)).or_default().push(instance);
        }
    }

    pub(crate) fn horizon(&self) -> [f32; 4] {
        self.globals.horizon
    }
}

impl Instance {
    pub fn new(at_m: Vec3, axis: Vec2) -> Self {
        Self { at_m: at_m.into(), axis: axis.into(), tint: [255; 4], rig: 0 }
    }

    pub(crate) fn tinted(self, color: Color32, opacity: f32) -> Self {
        Self { tint: [color.r(), color.g(), color.b(), (opacity * 255.0) as u8], ..self }
    }
}
