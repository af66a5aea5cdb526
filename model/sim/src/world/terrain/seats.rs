//! Places to sit, and the spots from which each is entered.

use std::ops::ControlFlow;

use glam::DVec2;
use mien_base::geometry::{Shape, heading};
use mien_base::ids::PlaceId;
use mien_program::defs::{Area, AreaKind};
use smallvec::SmallVec;

use super::nav_mesh::NavMesh;
use super::outline::nearest_on_segment;
use super::tiles::Tiles;
use super::{BODY_RADIUS_M, SEARCH_REACHES_M};
use crate::scene::SpatialGrid;

/// The least and the most that someone moves between standing and sitting.
const ENTRY_M: [f64; 2] = [2.0 * BODY_RADIUS_M + 0.06, 1.5];
/// The directions from which a seat is entered, in degrees to either side of where it faces, the best first.
const BENCH_SIDES: [&[f64]; 4] = [&[0.0], &[45.0], &[90.0], &[135.0, 180.0]];
const CHAIR_SIDES: [&[f64]; 4] = [&[90.0], &[120.0], &[150.0, 180.0], &[60.0, 30.0, 0.0]];

#[derive(Debug)]
pub(in crate::world) struct Seats {
    tiles: Tiles,
    /// Those of the first tile.
    seats: Vec<TileSeat>,
    grid: SpatialGrid<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::world) struct SeatId(u32);

#[derive(Clone, Copy, Debug)]
pub(in crate::world) struct Seat {
    pub position_m: DVec2,
    pub facing: DVec2,
}

#[derive(Debug)]
struct TileSeat {
    seat: Seat,
    labels: SmallVec<[PlaceId; 4]>,
    /// Each with its rank, from 0 for the best, and its offset from the seat.
    entrances: Vec<(usize, DVec2)>,
}

impl SeatId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The chairs that stand beside a solid object, which are solid too.
pub(super) fn chairs(area: &Area) -> impl Iterator<Item = Shape> {
    let spots = area.seats_m.iter().map(|&offset| area.shape.to_world(offset));
    let beside = spots.filter(|&spot| area.blocks_walking() && !area.shape.contains(spot));
    beside.map(|centre| Shape { centre, half_size: DVec2::splat(BODY_RADIUS_M), axis: DVec2::X, is_round: true })
}

impl Seats {
    pub(super) fn new(tiles: Tiles, areas: &[Area], mesh: &NavMesh) -> Self {
        let on_ground = |area: &Area, offset| area.shape.to_world(offset).clamp(DVec2::ZERO, tiles.tile_m);
        let spots: Vec<_> =
            areas.iter().flat_map(|area| area.seats_m.iter().map(move |&at| (area, on_ground(area, at)))).collect();
        let (mut grid, mut obstacles) = (SpatialGrid::new(tiles.tile_m), SpatialGrid::new(tiles.tile_m));
        grid.fill(spots.iter().enumerate().map(|(index, &(_, spot))| ((spot, spot), index)));
        if !spots.is_empty() {
            obstacles.fill(areas.iter().filter(|area| area.blocks_walking()).map(|area| (area.shape.bounds(), area)));
        }
        let seat = |(index, &(area, position_m)): (usize, &(&Area, DVec2))| {
            // A seat beside an object faces it, as at a table. One on it faces the object's own south, as on a bench.
            let is_bench = area.shape.contains(position_m);
            let toward = if is_bench { area.shape.axis.perp() } else { area.shape.centre - position_m };
            let seat = Seat { position_m, facing: toward.normalize_or(DVec2::Y) };
            let is_open = |&(_, entrance): &(usize, DVec2)| {
                let is_sat_on =
                    |area: &Area| matches!(area.kind, AreaKind::Object { .. }) && area.shape.contains(position_m);
                let is_crossed = |area: &&Area| area.shape.cuts(position_m, entrance) && !is_sat_on(area);
                let is_passed = |&other: &usize| {
                    let there = spots[other].1;
                    let room_m = (2.0 * BODY_RADIUS_M).min(there.distance(position_m) - 1e-6);
                    other != index && nearest_on_segment(position_m, entrance, there).distance(there) < room_m
                };
                !obstacles.near(position_m, ENTRY_M[1]).any(is_crossed) && !grid.near(position_m, 2.0).any(is_passed)
            };
            let sides = if is_bench { BENCH_SIDES } else { CHAIR_SIDES };
            // A seat on open ground can be stepped onto from anywhere.
            let itself = mesh.cost_at(position_m).map(|_| (sides.len(), position_m));
            let open = seat.free_spots(sides, mesh).filter(is_open).chain(itself);
            let entrances = open.map(|(rank, entrance)| (rank, entrance - position_m)).collect();
            TileSeat { seat, labels: SmallVec::from_slice(&area.labels), entrances }
        };
        let seats = spots.iter().enumerate().map(seat).collect();
        Self { tiles, seats, grid }
    }

    pub fn count(&self) -> usize {
        self.seats.len() * self.tiles.count()
    }

    /// The first tile's seats, in the order of their areas.
    pub fn in_first_tile(&self) -> impl Iterator<Item = SeatId> + use<> {
        (0..self.seats.len() as u32).map(SeatId)
    }

    pub fn get(&self, id: SeatId) -> Seat {
        let (tile, seat) = (self.tiles.with_index(id.index() / self.seats.len()), self.in_tile(id).seat);
        Seat { position_m: seat.position_m + self.tiles.origin_m(tile), ..seat }
    }

    fn in_tile(&self, id: SeatId) -> &TileSeat {
        &self.seats[id.index() % self.seats.len()]
    }

    /// The best of the usable spots from which to sit down, and among equals the nearest to `from`.
    pub fn entrance(&self, id: SeatId, from: DVec2, is_usable: impl Fn(DVec2) -> bool) -> Option<DVec2> {
        let position_m = self.get(id).position_m;
        self.in_tile(id).entrances.chunk_by(|a, b| a.0 == b.0).find_map(|equals| {
            let usable = equals.iter().map(|&(_, offset)| position_m + offset).filter(|&spot| is_usable(spot));
            usable.min_by(|a, b| a.distance_squared(from).total_cmp(&b.distance_squared(from)))
        })
    }

    /// The nearest seat of a place for which `entrance` gives a spot, and that spot.
    pub fn nearest(
        &self,
        from: DVec2,
        place: PlaceId,
        entrance: impl Fn(SeatId) -> Option<DVec2>,
    ) -> Option<(SeatId, DVec2)> {
        SEARCH_REACHES_M.into_iter().find_map(|mut reach_m| {
            let mut found = None;
            // A search that went on through every copy of a tile would cost each person as much as the crowd is large.
            for tile in self.tiles.near(from, self.tiles.tile_m.min(DVec2::splat(reach_m))) {
                let (local, first) = (from - self.tiles.origin_m(tile), self.tiles.index(tile) * self.seats.len());
                for &index in self.grid.near(local, reach_m) {
                    let (TileSeat { seat, labels, .. }, id) = (&self.seats[index], SeatId((first + index) as u32));
                    let distance_m = seat.position_m.distance(local);
                    if distance_m < reach_m
                        && labels.contains(&place)
                        && let Some(spot) = entrance(id)
                    {
                        (found, reach_m) = (Some((id, spot)), distance_m);
                    }
                }
            }
            found
        })
    }
}

impl Seat {
    /// In each direction, the first spot on which someone can stand, with the direction's rank.
    fn free_spots(self, sides: [&[f64]; 4], mesh: &NavMesh) -> impl Iterator<Item = (usize, DVec2)> {
        let ranked = (0..).zip(sides).flat_map(|(rank, angles)| angles.iter().map(move |&angle| (rank, angle)));
        let mirrored = ranked.flat_map(|(rank, angle)| {
            [(rank, angle), (rank, -angle)].into_iter().take(if angle % 180.0 == 0.0 { 1 } else { 2 })
        });
        mirrored.filter_map(move |(rank, angle)| {
            let direction = self.facing.rotate(heading(angle.to_radians()));
            let [near, far] = ENTRY_M.map(|distance_m| self.position_m + direction * distance_m);
            let free = mesh.along(near, far, |cost, span| match cost {
                Some(_) if span.end - span.start > 1e-3 => ControlFlow::Break(span),
                _ => ControlFlow::Continue(()),
            });
            let span = free.break_value()?;
            let spot = near.lerp(far, span.start + ((span.end - span.start) / 2.0).min(0.02));
            mesh.cost_at(spot).map(|_| (rank, spot))
        })
    }
}
