//! Where the middle of a body can be: the ground less every obstacle, each grown by a body's radius.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use glam::{DVec2, IVec2};
use mien_base::geometry::Shape;

use super::BODY_RADIUS_M;
use super::disjoint_sets::DisjointSets;
use super::outline::{Outline, area_m2, edges, least_on, nearest_on_segment};
use super::partition::{Patch, Span};
use super::tile_mesh::{BORDERS, Portal, TileMesh, shared};
use super::tiles::{Tiles, between};

/// How closely a round obstacle and a round patch of costly ground are followed.
const OBSTACLE_TOLERANCE_M: f64 = 0.03;
const GROUND_TOLERANCE_M: f64 = 0.15;
/// A segment that is blocked for less than this only grazes an obstacle.
const GRAZE_M: f64 = 1e-6;
/// The gap that is left to an obstacle, so that rounding never puts anyone inside.
const SKIN_M: f64 = 2e-3;
/// A region smaller than this is a nook between obstacles, where nobody is put by chance.
const NOOK_M2: f64 = 1.0;
/// The step to the tile beyond each of `BORDERS`.
const BEYOND: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

#[derive(Debug)]
pub(in crate::world) struct NavMesh {
    size_m: DVec2,
    tiles: Tiles,
    /// Tiles differ only in which neighbours' obstacles reach into them, so most share one mesh.
    meshes: Vec<TileMesh>,
    entries: Vec<TileEntry>,
    /// For each region of each tile.
    regions: Vec<u32>,
    region_areas_m2: Vec<f64>,
    pub least_cost: f64,
}

#[derive(Clone, Copy, Debug)]
struct TileEntry {
    mesh: u32,
    first_region: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct CellId {
    tile: u32,
    cell: u32,
}

/// A connected part of the ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::world) struct Region(u32);

/// A convex piece of the ground on which the middle of a body can be.
#[derive(Clone, Debug, PartialEq)]
pub struct WalkableCell {
    pub corners_m: Vec<DVec2>,
    pub cost: f64,
}

impl NavMesh {
    /// `surfaces` are the first tile's shapes, each with its cost or with nothing for an obstacle.
    pub(super) fn new(size_m: DVec2, tiles: Tiles, surfaces: &[(Shape, Option<f64>)]) -> Self {
        let overhang_m = tiles.overhang_m(surfaces.iter().map(|(shape, _)| shape.grown(BODY_RADIUS_M).bounds()));
        let reach = (overhang_m / tiles.tile_m).ceil().as_ivec2();
        let (mut meshes, mut known, mut region_count) = (Vec::<TileMesh>::new(), BTreeMap::new(), 0);
        let mut entry = |tile: IVec2| {
            let (before, after) = (tile.min(reach), (tiles.per_side - 1 - tile).min(reach));
            let mesh = *known.entry((before.to_array(), after.to_array())).or_insert_with(|| {
                let copies = between(-before, after).flat_map(|step| patches(surfaces, tiles.origin_m(step)));
                meshes.push(TileMesh::new(tiles.tile_m, &copies.collect::<Vec<_>>()));
                meshes.len() as u32 - 1
            });
            let first_region = region_count;
            region_count += meshes[mesh as usize].region_areas_m2.len() as u32;
            TileEntry { mesh, first_region }
        };
        let entries = (0..tiles.count()).map(|index| entry(tiles.with_index(index))).collect();
        let costs = meshes.iter().flat_map(|mesh| &mesh.partition.cells).map(|cell| cell.cost);
        let least_cost = costs.reduce(f64::min).unwrap_or(1.0);
        let mut mesh =
            Self { size_m, tiles, meshes, entries, regions: Vec::new(), region_areas_m2: Vec::new(), least_cost };
        mesh.join_regions(region_count as usize);
        mesh
    }

    fn join_regions(&mut self, count: usize) {
        let mut connected = DisjointSets::new(count);
        for (tile, side) in (0..self.tiles.count() as u32).flat_map(|tile| [(tile, 0), (tile, 1)]) {
            self.across_border(tile, side, |from, portal| {
                connected.join(self.tile_region(from), self.tile_region(portal.to));
            });
        }
        let (regions, count) = connected.numbered();
        let mut region_areas_m2 = vec![0.0; count];
        let areas_m2 = self.entries.iter().flat_map(|entry| &self.meshes[entry.mesh as usize].region_areas_m2);
        regions.iter().zip(areas_m2).for_each(|(&region, area_m2)| region_areas_m2[region as usize] += area_m2);
        (self.regions, self.region_areas_m2) = (regions, region_areas_m2);
    }

    fn mesh_of(&self, tile: u32) -> &TileMesh {
        &self.meshes[self.entries[tile as usize].mesh as usize]
    }

    fn tile_region(&self, id: CellId) -> u32 {
        self.entries[id.tile as usize].first_region + self.mesh_of(id.tile).regions[id.cell as usize]
    }

    fn region_of(&self, id: CellId) -> Region {
        Region(self.regions[self.tile_region(id) as usize])
    }

    /// Visits each portal in one border of a tile, with the cell that it leads out of.
    fn across_border(&self, tile: u32, side: usize, mut visit: impl FnMut(CellId, Portal<CellId>)) {
        let here = self.tiles.with_index(tile as usize);
        if !self.tiles.has(here + BEYOND[side]) {
            return;
        }
        let beyond = self.tiles.index(here + BEYOND[side]) as u32;
        let [from, to] = BORDERS[side].map(|end| self.tiles.origin_m(here) + end * self.tiles.tile_m);
        let (ours, theirs) = (&self.mesh_of(tile).borders[side], &self.mesh_of(beyond).borders[(side + 2) % 4]);
        for ([our, their], shares) in shared(ours, theirs, from.distance(to)) {
            let [start, end] = shares.map(|share| from.lerp(to, share));
            let ends = if BEYOND[side].as_dvec2().perp_dot(to - from) > 0.0 { [end, start] } else { [start, end] };
            visit(CellId { tile, cell: our }, Portal { to: CellId { tile: beyond, cell: their }, ends });
        }
    }

    pub(super) fn for_each_portal(&self, id: CellId, mut visit: impl FnMut(Portal<CellId>)) {
        let (mesh, origin_m) = (self.mesh_of(id.tile), self.tiles.origin_m(self.tiles.with_index(id.tile as usize)));
        for portal in mesh.portals(id.cell) {
            visit(Portal { to: CellId { cell: portal.to, ..id }, ends: portal.ends.map(|end| end + origin_m) });
        }
        for side in (0..4).filter(|side| mesh.border_bits[id.cell as usize] >> side & 1 == 1) {
            self.across_border(id.tile, side, |from, portal| {
                if from == id {
                    visit(portal);
                }
            });
        }
    }

    pub fn on_ground(&self, point: DVec2) -> DVec2 {
        point.clamp(DVec2::ZERO, self.size_m)
    }

    /// Nothing where the point is blocked, or off the ground.
    pub(super) fn cell_at(&self, point: DVec2) -> Option<CellId> {
        let at = (point == self.on_ground(point)).then(|| self.tiles.at(point))?;
        let tile = self.tiles.index(at) as u32;
        Some(CellId { tile, cell: self.mesh_of(tile).partition.cell_at(point - self.tiles.origin_m(at))? })
    }

    pub(super) fn cost_of(&self, id: CellId) -> f64 {
        self.mesh_of(id.tile).partition.cells[id.cell as usize].cost
    }

    pub fn cost_at(&self, point: DVec2) -> Option<f64> {
        self.cell_at(point).map(|id| self.cost_of(id))
    }

    pub fn region_at(&self, point: DVec2) -> Option<Region> {
        self.cell_at(point).map(|id| self.region_of(id))
    }

    pub fn is_roomy(&self, region: Region) -> bool {
        self.region_areas_m2[region.0 as usize] >= NOOK_M2
    }

    /// Visits in order each span of a segment, with its cost, or with nothing where it is blocked.
    pub(super) fn along<B>(
        &self,
        from: DVec2,
        to: DVec2,
        mut visit: impl FnMut(Option<f64>, Span) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let (way, mut tile, last, mut span) = (to - from, self.tiles.at(from), self.tiles.at(to), Span::WHOLE);
        let is_graze = |span: Span| (span.end - span.start).powi(2) * way.length_squared() < GRAZE_M * GRAZE_M;
        loop {
            let (origin_m, step) = (self.tiles.origin_m(tile), (last - tile).signum());
            let exit = |axis: usize| match step[axis] {
                0 => f64::INFINITY,
                step => (origin_m[axis] + f64::from(step.max(0)) * self.tiles.tile_m[axis] - from[axis]) / way[axis],
            };
            let exits = [exit(0), exit(1)];
            let (axis, end) = (usize::from(exits[1] < exits[0]), exits[0].min(exits[1]).min(1.0).max(span.start));
            let partition = &self.mesh_of(self.tiles.index(tile) as u32).partition;
            partition.along(
                partition.root,
                (from - origin_m, way),
                Span { end, ..span },
                &mut |cell, span| match cell {
                    None if is_graze(span) => ControlFlow::Continue(()),
                    _ => visit(cell.map(|cell| partition.cells[cell as usize].cost), span),
                },
            )?;
            if tile == last {
                return ControlFlow::Continue(());
            }
            tile[axis] += step[axis];
            span = Span { start: end, end: 1.0, normal: DVec2::AXES[axis] * -f64::from(step[axis]) };
        }
    }

    fn first_blocked(&self, from: DVec2, to: DVec2) -> Option<Span> {
        let stop = |cost: Option<f64>, span| cost.map_or(ControlFlow::Break(span), |_| ControlFlow::Continue(()));
        self.along(from, to, stop).break_value()
    }

    /// Whether all of a segment lies on ground of cost 1.
    pub fn is_plain(&self, from: DVec2, to: DVec2) -> bool {
        let stop =
            |cost: Option<f64>, _| if cost == Some(1.0) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
        self.along(from, to, stop).is_continue()
    }

    pub fn is_clear(&self, from: DVec2, to: DVec2) -> bool {
        to == self.on_ground(to) && self.first_blocked(from, to).is_none()
    }

    /// How far someone can go in a direction, up to `most_m`.
    pub fn room_m(&self, from: DVec2, direction: DVec2, most_m: f64) -> f64 {
        let to = from + direction * most_m;
        let on_ground = |axis: usize| match self.on_ground(to)[axis] {
            edge_m if edge_m == to[axis] => most_m,
            edge_m => (edge_m - from[axis]) / direction[axis],
        };
        self.first_blocked(from, to).map_or(most_m, |span| span.start * most_m).min(on_ground(0)).min(on_ground(1))
    }

    /// What is left of a straight step, once it is turned along whatever it runs into.
    pub fn slide(&self, from: DVec2, mut step: DVec2) -> DVec2 {
        if from + step != self.on_ground(from + step) {
            step = self.on_ground(from + step) - from;
        }
        for turns_left in [2, 1, 0] {
            // Looking a little farther keeps the end out of the obstacle.
            let probe = step * 1.001;
            let Some(span) = self.first_blocked(from, from + probe) else { return step };
            if span.start == 0.0 && self.cell_at(from).is_none() {
                // Rounding has put the body a hair inside.
                return self.nearest(from, SKIN_M, |_| true).map_or(DVec2::ZERO, |spot| spot - from);
            }
            let turned = step + span.normal * (SKIN_M - probe.dot(span.normal) * (1.0 - span.start));
            if turns_left == 0 || span.normal == DVec2::ZERO || from + turned != self.on_ground(from + turned) {
                return step * (span.start - SKIN_M / step.length()).max(0.0);
            }
            step = turned;
        }
        DVec2::ZERO
    }

    /// The nearest spot within `reach_m` of a point whose region is wanted.
    pub fn nearest(&self, point: DVec2, mut reach_m: f64, is_wanted: impl Fn(Region) -> bool) -> Option<DVec2> {
        if self.region_at(point).is_some_and(&is_wanted) {
            return Some(point);
        }
        let mut found = None;
        // What is nowhere in the tiles round the point is not in their copies either.
        for at in self.tiles.near(self.on_ground(point), self.tiles.tile_m.min(DVec2::splat(reach_m))) {
            let (tile, origin_m) = (self.tiles.index(at) as u32, self.tiles.origin_m(at));
            let (partition, local) = (&self.mesh_of(tile).partition, point - origin_m);
            partition.near(partition.root, local, &mut reach_m, &mut |cell, reach_m| {
                let polygon = partition.polygon(cell);
                let spots = edges(polygon).map(|(from, to)| nearest_on_segment(from, to, local));
                let nearest = spots.min_by(|a, b| a.distance_squared(local).total_cmp(&b.distance_squared(local)));
                if let Some(spot) = nearest.filter(|spot| spot.distance(local) <= *reach_m)
                    && is_wanted(self.region_of(CellId { tile, cell }))
                    && area_m2(polygon) > SKIN_M * SKIN_M
                {
                    let middle = polygon.iter().sum::<DVec2>() / polygon.len() as f64;
                    *reach_m = spot.distance(local);
                    found = Some(self.on_ground(origin_m + spot.move_towards(middle, SKIN_M)));
                }
            });
        }
        found
    }

    /// A spot within `reach_m` of a shape whose region is wanted.
    pub(super) fn spot_near_shape(
        &self,
        shape: Shape,
        reach_m: f64,
        is_wanted: impl Fn(Region) -> bool,
    ) -> Option<DVec2> {
        let is_near = |spot: &DVec2| shape.nearest_point(*spot).distance(*spot) <= reach_m;
        let centre = self.region_at(shape.centre).filter(|&region| is_wanted(region)).map(|_| shape.centre);
        centre.or_else(|| {
            let cells = self.cells_near(shape.centre, shape.half_size.length() + reach_m);
            cells.map(|cell| cell.corners_m).find_map(|polygon| {
                let middle = polygon.iter().sum::<DVec2>() / polygon.len() as f64;
                self.region_at(middle).filter(|&region| is_wanted(region))?;
                let spots = edges(&polygon).map(|(from, to)| nearest_to(shape, from, to));
                spots.filter(is_near).map(|spot| spot.move_towards(middle, SKIN_M)).next()
            })
        })
    }

    /// The cells that may reach into a circle.
    pub fn cells_near(&self, point: DVec2, reach_m: f64) -> impl Iterator<Item = WalkableCell> {
        self.tiles.near(point, DVec2::splat(reach_m)).flat_map(move |at| {
            let (partition, origin_m) = (&self.mesh_of(self.tiles.index(at) as u32).partition, self.tiles.origin_m(at));
            let mut cells = Vec::new();
            partition.near(partition.root, point - origin_m, &mut { reach_m }, &mut |cell, _| cells.push(cell));
            cells.into_iter().map(move |cell| WalkableCell {
                corners_m: partition.polygon(cell).iter().map(|&corner| corner + origin_m).collect(),
                cost: partition.cells[cell as usize].cost,
            })
        })
    }
}

fn patches(surfaces: &[(Shape, Option<f64>)], offset_m: DVec2) -> impl Iterator<Item = Patch> {
    surfaces.iter().map(move |&(shape, cost)| {
        let shape = Shape { centre: shape.centre + offset_m, ..shape };
        let (margin_m, tolerance_m) = cost.map_or((BODY_RADIUS_M, OBSTACLE_TOLERANCE_M), |_| (0.0, GROUND_TOLERANCE_M));
        Patch { outline: Outline::new(shape, margin_m, tolerance_m), cost }
    })
}

/// The point of a segment that is nearest to a shape.
fn nearest_to(shape: Shape, from: DVec2, to: DVec2) -> DVec2 {
    least_on([from, to], |point| shape.nearest_point(point).distance(point))
}
