//! The ground and all that stands on it. It is built once, and each picture takes the parts that it needs.

mod builder;
mod buildings;
mod furniture;
mod nature;
mod place;
mod shapes;
mod sight;

use std::collections::HashMap;
use std::sync::Arc;

use builder::{Builder, Form};
use buildings::ROOM_HEIGHT_M;
use glam::{Vec2, Vec3, Vec3Swizzles as _, vec2};
use nature::{GRASS, PAVING};
pub use place::{Place, PlaceKind, Prop};
use shapes::{Pattern, edges, outline};
pub use sight::Blockers;

use super::camera::raised;
use super::dice::Dice;
use super::mesh::{Mesh, Part};
use crate::theme::rgb;

const BOARDS: u32 = 0xc9a57c;
/// Past this, further kinds of thing are plain blocks, so that the mesh fits any graphics card.
const MOST_VERTICES: usize = 1_500_000;
const MOST_FORMS: usize = 20_000;
/// How far the land goes on beyond the ground. Fog hides its end.
const LAND_M: f32 = 3000.0;

pub struct Scenery {
    pub(super) mesh: Arc<Mesh>,
    pub(super) ground_m: Vec2,
    land: Part,
    /// The corners of the space that thin walls enclose, and its ceiling.
    room: Option<([Vec2; 2], Part)>,
    forms: Vec<Form>,
    items: Vec<Item>,
    hills: Vec<Item>,
}

/// A form, where it stands.
#[derive(Clone, Copy)]
struct Item {
    form: usize,
    prop: Prop,
    center_m: Vec2,
    axis: Vec2,
    half_size_m: Vec2,
    /// No part of it or of its shadow is farther from its centre.
    reach_m: f32,
}

impl Scenery {
    pub fn new(ground_m: Vec2, places: &[Place<'_>]) -> Self {
        let ground_m = ground_m.max(Vec2::ONE).min(Vec2::splat(1e6));
        let is_sound = |place: &&Place<'_>| {
            (place.center_m + place.axis + place.half_size_m).is_finite() && place.half_size_m.min_element() > 0.0
        };
        let trees = trees_around(ground_m);
        let mut props = HashMap::new();
        let props: Vec<_> = (places.iter().chain(&trees).filter(is_sound))
            .map(|place| (place, *props.entry(likeness(place)).or_insert_with(|| place.prop())))
            .collect();
        let room = room_of(&props);

        let (mut mesh, mut forms, mut known, mut items) = (Mesh::default(), Vec::new(), HashMap::new(), Vec::new());
        for &(place, prop) in props.iter().filter(|(_, prop)| *prop != Prop::Nothing) {
            let is_indoors = room.is_some_and(|room| is_within(room, place.center_m));
            let key = (likeness(place), is_indoors);
            if !known.contains_key(&key) && forms.len() < MOST_FORMS {
                let is_full =
                    mesh.vertices.len() > MOST_VERTICES && !matches!(place.kind, PlaceKind::Zone | PlaceKind::Ground);
                // A small patch lies on a large one.
                let sinking_m = 0.001 * place.half_size_m.element_product().ln_1p().min(12.0);
                let lift_m = 0.015 - sinking_m + 0.0002 * (forms.len() % 8) as f32;
                let builder = Builder { mesh: &mut mesh, place, dice: Dice::named(place.name), is_indoors, lift_m };
                known.insert(key, forms.len());
                forms.push(builder.build(if is_full { Prop::Block } else { prop }));
            }
            let Some(&form) = known.get(&key) else { continue };
            let Place { center_m, axis, half_size_m, .. } = *place;
            let widest_m = place.seats_m.iter().map(|seat_m| seat_m.length()).fold(half_size_m.length(), f32::max);
            items.push(Item {
                form,
                prop,
                center_m,
                axis,
                half_size_m,
                reach_m: widest_m + forms[form].height_m + 1.0,
            });
        }

        let area_of = |wanted: &[Prop]| -> f32 {
            items.iter().filter(|item| wanted.contains(&item.prop)).map(|item| item.half_size_m.element_product()).sum()
        };
        let is_country = area_of(&[Prop::Hill, Prop::Wood]) > area_of(&[Prop::Building]);
        let land = mesh.part(|mesh| add_land(mesh, ground_m, room, is_country));
        let room = room.map(|room| (room, mesh.part(|mesh| add_ceiling(mesh, room))));
        let hills = items.iter().filter(|item| item.prop == Prop::Hill).copied().collect();
        Self { mesh: Arc::new(mesh), ground_m, land, room, forms, items, hills }
    }

    /// Where someone's feet are, who stands at a point. Only hills lift them.
    pub(super) fn feet_m(&self, at_m: Vec2) -> Vec3 {
        let height_m = |hill: &Item| {
            self.forms[hill.form].height_m
                * nature::slope((hill.own(raised(at_m, 0.0)).xz() / hill.half_size_m).length())
        };
        let near = self.hills.iter().filter(|hill| hill.center_m.distance_squared(at_m) < hill.reach_m * hill.reach_m);
        raised(at_m, near.map(height_m).fold(0.0, f32::max))
    }
}

impl Item {
    /// A point of the world, in its own space.
    fn own(&self, point_m: Vec3) -> Vec3 {
        raised(vec2(self.axis.x, -self.axis.y).rotate(point_m.xz() - self.center_m), point_m.y)
    }
}

/// Equal for the copies of a place in a ground that was laid out again for a large crowd.
fn likeness<'a>(place: &Place<'a>) -> (&'a str, u8, [u32; 4]) {
    let numbers = [place.half_size_m.x, place.half_size_m.y, place.axis.x, place.axis.y];
    (place.name, place.kind as u8, numbers.map(f32::to_bits))
}

fn corners([low_m, high_m]: [Vec2; 2]) -> Vec<Vec2> {
    outline((high_m - low_m) / 2.0, false).into_iter().map(|corner| corner + low_m.midpoint(high_m)).collect()
}

fn is_within([low_m, high_m]: [Vec2; 2], point_m: Vec2) -> bool {
    point_m.cmpge(low_m).all() && point_m.cmple(high_m).all()
}

/// The box around the thin walls, if they are long enough to go most of the way round it.
fn room_of(props: &[(&Place<'_>, Prop)]) -> Option<[Vec2; 2]> {
    let walls: Vec<_> = props.iter().filter(|(_, prop)| *prop == Prop::Partition).map(|&(place, _)| place).collect();
    let bounds = walls.iter().map(|wall| {
        let reach_m = wall.axis.abs() * wall.half_size_m.x + wall.axis.perp().abs() * wall.half_size_m.y;
        [wall.center_m - reach_m, wall.center_m + reach_m]
    });
    let [low_m, high_m] = bounds.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
    let length_m: f32 = walls.iter().map(|wall| 2.0 * wall.half_size_m.max_element()).sum();
    let is_room = (high_m - low_m).min_element() > 2.5 && length_m > 0.6 * 2.0 * (high_m - low_m).element_sum();
    is_room.then_some([low_m, high_m])
}

/// Rings that do not overlap, so that no pixel of the ground is shaded twice.
fn add_land(mesh: &mut Mesh, ground_m: Vec2, room: Option<[Vec2; 2]>, is_country: bool) {
    let grown = |margin_m: f32| corners([Vec2::splat(-margin_m), ground_m + margin_m]);
    let surface = if is_country { Pattern::Turf.of(rgb(0xa3b57f)) } else { Pattern::Paving.of(rgb(PAVING)) };
    match room.map(|room| corners(room.map(|corner| corner.clamp(Vec2::ZERO, ground_m)))) {
        Some(floor) => {
            mesh.lid(&floor, 0.0, Pattern::Boards.of(rgb(BOARDS)));
            mesh.skirt(&grown(0.01), &floor, [0.0; 2], surface);
        }
        None => mesh.lid(&grown(0.01), 0.0, surface),
    }
    mesh.skirt(
        &grown(0.35),
        &grown(0.01),
        [0.0; 2],
        Pattern::Tiles.of(rgb(if is_country { 0x8a9f6c } else { 0xb3ab9c })),
    );
    for (outer_m, inner_m) in [(60.0, 0.35), (LAND_M, 60.0)] {
        mesh.skirt(&grown(outer_m), &grown(inner_m), [0.0; 2], Pattern::Turf.of(rgb(GRASS)));
    }
}

/// It is seen from below, but lit as if it faced the sky, since the lamps of a room keep it bright.
fn add_ceiling(mesh: &mut Mesh, room: [Vec2; 2]) {
    let first = mesh.indices.len();
    mesh.lid(&corners(room), ROOM_HEIGHT_M, rgb(0xe2ddd4));
    mesh.indices[first..].reverse();
}

/// Trees beyond the edge, which give the horizon some depth.
fn trees_around(ground_m: Vec2) -> Vec<Place<'static>> {
    let (mut dice, mut trees) = (Dice::named("trees"), Vec::new());
    for (from, to) in edges(&corners([Vec2::splat(-7.0), ground_m + 7.0])) {
        let count = ((from.distance(to) / 7.0) as usize).clamp(1, 16);
        for index in 0..count {
            let along_m = from.lerp(to, (index as f32 + 0.7 * dice.unit()) / count as f32);
            trees.push(Place {
                name: "outer tree",
                kind: PlaceKind::Object,
                center_m: along_m + (to - from).perp().normalize_or_zero() * 9.0 * dice.unit(),
                half_size_m: Vec2::splat(dice.pick(&[0.35, 0.5, 0.8])),
                axis: Vec2::X,
                ..Place::default()
            });
        }
    }
    trees
}
