//! The ground and its props. The mesh is built once, and each picture draws the visible ranges.

mod area;
mod builder;
mod buildings;
mod furniture;
mod nature;
mod shapes;
mod visibility;

use std::collections::HashMap;
use std::sync::Arc;

pub use area::{Prop, SceneryArea, SceneryKind};
use builder::{PropBuilder, PropModel};
use buildings::ROOM_HEIGHT_M;
use glam::{Vec2, Vec3, Vec3Swizzles as _, vec2};
use nature::{GRASS, PAVING};
use shapes::{Pattern, edges, outline};
pub use visibility::SightBlockers;

use super::camera::at_height;
use super::mesh::{Mesh, MeshRange};
use super::rng::NameRng;
use crate::theme::rgb;

const BOARDS: u32 = 0xc9a57c;
/// Past this, new props are plain blocks, so that the mesh fits any graphics card.
const MAX_VERTICES: usize = 1_500_000;
const MAX_MODELS: usize = 20_000;
/// How far the land goes on beyond the ground. Fog hides its end.
const LAND_M: f32 = 3000.0;

pub struct Scenery {
    pub(crate) mesh: Arc<Mesh>,
    pub(crate) ground_m: Vec2,
    land: MeshRange,
    /// The corners of the space that thin walls enclose, and its ceiling.
    room: Option<([Vec2; 2], MeshRange)>,
    models: Vec<PropModel>,
    items: Vec<PropInstance>,
    hills: Vec<PropInstance>,
}

/// A prop placed in the world.
#[derive(Clone, Copy)]
struct PropInstance {
    model: usize,
    prop: Prop,
    center_m: Vec2,
    axis: Vec2,
    half_size_m: Vec2,
    /// The radius of a circle that contains the prop and its shadow.
    reach_m: f32,
}

impl Scenery {
    pub fn new(ground_m: Vec2, areas: &[SceneryArea<'_>]) -> Self {
        let ground_m = ground_m.max(Vec2::ONE).min(Vec2::splat(1e6));
        let is_sound = |area: &&SceneryArea<'_>| {
            (area.center_m + area.axis + area.half_size_m).is_finite() && area.half_size_m.min_element() > 0.0
        };
        let trees = trees_around(ground_m);
        let mut props = HashMap::new();
        let props: Vec<_> = (areas.iter().chain(&trees).filter(is_sound))
            .map(|area| (area, *props.entry(mesh_key(area)).or_insert_with(|| area.prop())))
            .collect();
        let room = room_of(&props);

        let (mut mesh, mut models, mut known, mut items) = (Mesh::default(), Vec::new(), HashMap::new(), Vec::new());
        for &(area, prop) in props.iter().filter(|(_, prop)| *prop != Prop::Nothing) {
            let is_indoors = room.is_some_and(|room| is_within(room, area.center_m));
            let key = (mesh_key(area), is_indoors);
            if !known.contains_key(&key) && models.len() < MAX_MODELS {
                let is_full =
                    mesh.vertices.len() > MAX_VERTICES && !matches!(area.kind, SceneryKind::Zone | SceneryKind::Ground);
                // Larger patches sit lower, so that a small patch is drawn over a large one.
                let sinking_m = 0.001 * area.half_size_m.element_product().ln_1p().min(12.0);
                let lift_m = 0.015 - sinking_m + 0.0002 * (models.len() % 8) as f32;
                let builder = PropBuilder { mesh: &mut mesh, area, rng: NameRng::named(area.name), is_indoors, lift_m };
                known.insert(key, models.len());
                models.push(builder.build(if is_full { Prop::Block } else { prop }));
            }
            let Some(&model) = known.get(&key) else { continue };
            let SceneryArea { center_m, axis, half_size_m, .. } = *area;
            let widest_m = area.seats_m.iter().map(|seat_m| seat_m.length()).fold(half_size_m.length(), f32::max);
            items.push(PropInstance {
                model,
                prop,
                center_m,
                axis,
                half_size_m,
                reach_m: widest_m + models[model].height_m + 1.0,
            });
        }

        let area_of = |wanted: &[Prop]| -> f32 {
            items.iter().filter(|item| wanted.contains(&item.prop)).map(|item| item.half_size_m.element_product()).sum()
        };
        let is_country = area_of(&[Prop::Hill, Prop::Wood]) > area_of(&[Prop::Building]);
        let land = mesh.part(|mesh| add_land(mesh, ground_m, room, is_country));
        let room = room.map(|room| (room, mesh.part(|mesh| add_ceiling(mesh, room))));
        let hills = items.iter().filter(|item| item.prop == Prop::Hill).copied().collect();
        Self { mesh: Arc::new(mesh), ground_m, land, room, models, items, hills }
    }

    /// The point on the terrain at a ground position. Only hills are above zero.
    pub(crate) fn feet_m(&self, at_m: Vec2) -> Vec3 {
        let height_m = |hill: &PropInstance| {
            self.models[hill.model].height_m
                * nature::slope((hill.local_point(at_height(at_m, 0.0)).xz() / hill.half_size_m).length())
        };
        let near = self.hills.iter().filter(|hill| hill.center_m.distance_squared(at_m) < hill.reach_m * hill.reach_m);
        at_height(at_m, near.map(height_m).fold(0.0, f32::max))
    }
}

impl PropInstance {
    /// Converts a world point to the prop's own space.
    fn local_point(&self, point_m: Vec3) -> Vec3 {
        at_height(vec2(self.axis.x, -self.axis.y).rotate(point_m.xz() - self.center_m), point_m.y)
    }
}

/// The key by which areas share meshes. It is equal for the copies made when the ground is tiled for a large crowd.
fn mesh_key<'a>(area: &SceneryArea<'a>) -> (&'a str, u8, [u32; 4]) {
    let numbers = [area.half_size_m.x, area.half_size_m.y, area.axis.x, area.axis.y];
    (area.name, area.kind as u8, numbers.map(f32::to_bits))
}

fn corners([low_m, high_m]: [Vec2; 2]) -> Vec<Vec2> {
    outline((high_m - low_m) / 2.0, false).into_iter().map(|corner| corner + low_m.midpoint(high_m)).collect()
}

fn is_within([low_m, high_m]: [Vec2; 2], point_m: Vec2) -> bool {
    point_m.cmpge(low_m).all() && point_m.cmple(high_m).all()
}

/// The box around the thin walls, if they are long enough to go most of the way round it.
fn room_of(props: &[(&SceneryArea<'_>, Prop)]) -> Option<[Vec2; 2]> {
    let walls: Vec<_> = props.iter().filter(|(_, prop)| *prop == Prop::Partition).map(|&(area, _)| area).collect();
    let bounds = walls.iter().map(|wall| {
        let reach_m = wall.axis.abs() * wall.half_size_m.x + wall.axis.perp().abs() * wall.half_size_m.y;
        [wall.center_m - reach_m, wall.center_m + reach_m]
    });
    let [low_m, high_m] = bounds.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
    let length_m: f32 = walls.iter().map(|wall| 2.0 * wall.half_size_m.max_element()).sum();
    let is_room = (high_m - low_m).min_element() > 2.5 && length_m > 0.6 * 2.0 * (high_m - low_m).element_sum();
    is_room.then_some([low_m, high_m])
}

/// Adds the land as concentric rings that do not overlap, so that no pixel is shaded twice.
fn add_land(mesh: &mut Mesh, ground_m: Vec2, room: Option<[Vec2; 2]>, is_country: bool) {
    let grown = |margin_m: f32| corners([Vec2::splat(-margin_m), ground_m + margin_m]);
    let surface = if is_country { Pattern::Turf.of(rgb(0xa3b57f)) } else { Pattern::Paving.of(rgb(PAVING)) };
    match room.map(|room| corners(room.map(|corner| corner.clamp(Vec2::ZERO, ground_m)))) {
        Some(floor) => {
            mesh.top_face(&floor, 0.0, Pattern::Boards.of(rgb(BOARDS)));
            mesh.side_faces(&grown(0.01), &floor, [0.0; 2], surface);
        }
        None => mesh.top_face(&grown(0.01), 0.0, surface),
    }
    mesh.side_faces(
        &grown(0.35),
        &grown(0.01),
        [0.0; 2],
        Pattern::Tiles.of(rgb(if is_country { 0x8a9f6c } else { 0xb3ab9c })),
    );
    for (outer_m, inner_m) in [(60.0, 0.35), (LAND_M, 60.0)] {
        mesh.side_faces(&grown(outer_m), &grown(inner_m), [0.0; 2], Pattern::Turf.of(rgb(GRASS)));
    }
}

/// It is seen from below, but lit as if it faced the sky, since the lamps of a room keep it bright.
fn add_ceiling(mesh: &mut Mesh, room: [Vec2; 2]) {
    let first = mesh.indices.len();
    mesh.top_face(&corners(room), ROOM_HEIGHT_M, rgb(0xe2ddd4));
    mesh.indices[first..].reverse();
}

/// Trees beyond the edge, which give the horizon some depth.
fn trees_around(ground_m: Vec2) -> Vec<SceneryArea<'static>> {
    let (mut rng, mut trees) = (NameRng::named("trees"), Vec::new());
    for (from, to) in edges(&corners([Vec2::splat(-7.0), ground_m + 7.0])) {
        let count = ((from.distance(to) / 7.0) as usize).clamp(1, 16);
        for index in 0..count {
            let along_m = from.lerp(to, (index as f32 + 0.7 * rng.unit()) / count as f32);
            trees.push(SceneryArea {
                name: "outer tree",
                kind: SceneryKind::Object,
                center_m: along_m + (to - from).perp().normalize_or_zero() * 9.0 * rng.unit(),
                half_size_m: Vec2::splat(rng.pick(&[0.35, 0.5, 0.8])),
                axis: Vec2::X,
                ..SceneryArea::default()
            });
        }
    }
    trees
}
