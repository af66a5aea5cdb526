//! The one mesh that holds every part of every figure.

use std::sync::LazyLock;

use egui::Color32;
use glam::vec3;

use super::head::Hair;
use super::{Look, body, head};
use crate::stage3d::mesh::{Brush, Mesh, Part};

pub struct Kit {
    pub mesh: Mesh,
    /// A soft round shadow, one metre in radius.
    pub blot: Part,
    /// A triangle that covers the screen.
    pub sky: Part,
    /// One metre in radius.
    pub ring: Part,
    /// A figure with no joints, and one that is only a speck.
    pub(super) stiff: [Part; 2],
    levels: [Level; 3],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    Fine,
    Fair,
    Coarse,
}

struct Level {
    body: Part,
    face: Part,
    jacket: Part,
    hair: [Part; Hair::ALL.len()],
}

impl Detail {
    /// One of three values, from fine to coarse.
    pub(super) fn of(self, values: [usize; 3]) -> usize {
        values[self as usize]
    }
}

impl Kit {
    pub fn get() -> &'static Self {
        static KIT: LazyLock<Kit> = LazyLock::new(Kit::new);
        &KIT
    }

    fn new() -> Self {
        let mut mesh = Mesh::default();
        let levels = [Detail::Fine, Detail::Fair, Detail::Coarse].map(|detail| Level {
            body: mesh.part(|mesh| {
                body::add(mesh, detail);
                head::add_nose_and_ears(mesh, detail);
            }),
            face: mesh.part(|mesh| head::add_skull(mesh, detail)),
            jacket: mesh.part(|mesh| body::add_jacket(mesh, detail)),
            hair: Hair::ALL.map(|style| mesh.part(|mesh| style.add(mesh, detail))),
        });
        let white = Brush::from(Color32::WHITE);
        let fade = [(1.0, 0.0), (0.72, 0.3), (0.4, 0.85), (0.0, 1.0)];
        Self {
            blot: mesh.part(|mesh| mesh.halo(&fade.map(|(radius, alpha)| (radius, white.with_alpha(alpha))), 12)),
            sky: mesh
                .part(|mesh| mesh.face(&[vec3(-1.0, -1.0, 0.0), vec3(3.0, -1.0, 0.0), vec3(-1.0, 3.0, 0.0)], white)),
            ring: mesh.part(|mesh| mesh.halo(&[(1.0, white), (0.88, white)], 40)),
            stiff: [mesh.part(body::add_stiff), mesh.part(body::add_speck)],
            mesh,
            levels,
        }
    }

    /// The part that the face is painted on, and the others.
    pub(super) fn parts(&self, look: &Look, detail: Detail) -> (Part, [Part; 3]) {
        let level = &self.levels[detail as usize];
        let jacket = if look.has_jacket { level.jacket } else { Part::default() };
        (level.face, [level.body, level.hair[look.hair_style as usize], jacket])
    }
}
