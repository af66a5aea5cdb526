use glam::{DVec2, IVec2};
use mien_base::geometry::Shape;
use mien_base::ids::PlaceId;
use mien_program::defs::{Area, AreaKind};

use super::occluders::Occluders;
use super::spatial_grid::SpatialGrid;

const CELL_M: f64 = 0.5;
const MAX_CELLS: f64 = 8e6;
/// How far a spot that is blocked may be from the free one that stands in for it.
const NUDGE_M: f64 = 3.0;
/// How near counts as at an object or a seat.
pub(super) const ARMS_REACH_M: f64 = 1.2;
/// A search for the nearest of something widens in these steps, so that its cost does not grow with the ground.
const SEARCH_REACHES_M: [f64; 3] = [20.0, 80.0, f64::MAX];
/// The surface index of a blocked cell.
const BLOCKED: u8 = u8::MAX;

/// The ground as a grid for path finding, with its seats and occluders. It never changes during a run.
#[derive(Debug)]
pub(super) struct Terrain {
    pub size_m: DVec2,
    pub cell_m: f64,
    pub size: IVec2,
    /// Each cell's place in `costs`. With a byte a cell, even a large ground stays in the processor's cache.
    surfaces: Vec<u8>,
    costs: Vec<f64>,
    /// Cells with the same number are connected. Blocked cells have 0.
    regions: Vec<u32>,
    areas: Vec<Area>,
    pub occluders: Occluders,
    places: SpatialGrid<Place>,
    pub seats: Vec<Seat>,
    seating: SpatialGrid<usize>,
}

/// A zone or an object, under one of its names. Everyone reads these in every tick, so they are small and flat.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub shape: Shape,
    pub is_zone: bool,
    label: PlaceId,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Seat {
    pub position_m: DVec2,
    pub facing: DVec2,
    area: usize,
}

impl Seat {
    fn all_of(area: &Area, index: usize) -> impl Iterator<Item = Self> {
        area.seats_m.iter().map(move |&offset| {
            // A seat beside an object faces it, as at a table. One on it faces the object's own south, as on a bench.
            let (shape, position_m) = (area.shape, area.shape.to_world(offset));
            let toward = if shape.contains(position_m) { shape.axis.perp() } else { shape.centre - position_m };
            Self { position_m, facing: toward.normalize_or(DVec2::Y), area: index }
        })
    }
}

impl Terrain {
    pub fn new(size_m: DVec2, areas: Vec<Area>) -> Self {
        let cell_m = CELL_M.max((size_m.element_product() / MAX_CELLS).sqrt());
        let size = (size_m / cell_m).ceil().as_ivec2();
        let mut places = SpatialGrid::new(size_m);
        places.fill(areas.iter().flat_map(|Area { shape, kind, labels, .. }| {
            let is_zone = *kind == AreaKind::Zone;
            labels.iter().map(move |&label| (shape.bounds(), Place { shape: *shape, is_zone, label }))
        }));
        let seats: Vec<_> = areas.iter().enumerate().flat_map(|(index, area)| Seat::all_of(area, index)).collect();
        let mut seating = SpatialGrid::new(size_m);
        seating.fill(seats.iter().enumerate().map(|(index, seat)| ((seat.position_m, seat.position_m), index)));
        let mut terrain = Self {
            surfaces: vec![0; size.element_product() as usize],
            costs: vec![1.0],
            regions: Vec::new(),
            occluders: Occluders::new(size_m, areas.iter().filter(|area| area.blocks_sight()).map(|area| area.shape)),
            places,
            seats,
            seating,
            areas: Vec::new(),
            size_m,
            cell_m,
            size,
        };
        for area in &areas {
            match area.kind {
                AreaKind::Ground { cost } => {
                    let surface = terrain.surface_costing(cost);
                    terrain.paint(area.shape, surface);
                }
                // Grown by half a cell's diagonal, even the thinnest wall has no gaps.
                _ if area.blocks_walking() => terrain.paint(area.shape.grown(cell_m * 0.71), BLOCKED),
                _ => {}
            }
        }
        terrain.regions = terrain.find_regions();
        Self { areas, ..terrain }
    }

    /// Once all surfaces are in use, the one of the nearest cost stands in.
    fn surface_costing(&mut self, cost: f64) -> u8 {
        if !self.costs.contains(&cost) && self.costs.len() < usize::from(BLOCKED) {
            self.costs.push(cost);
        }
        let gaps = self.costs.iter().map(|known| (known - cost).abs()).zip(0..=BLOCKED);
        gaps.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, surface)| surface)
    }

    fn paint(&mut self, shape: Shape, surface: u8) {
        let (low, high) = shape.bounds();
        for cell in cells_between(self.cell_at(low), self.cell_at(high)) {
            let index = self.index(cell);
            if shape.contains(self.centre_of(cell)) && self.surfaces[index] != BLOCKED {
                self.surfaces[index] = surface;
            }
        }
    }

    fn find_regions(&self) -> Vec<u32> {
        let mut regions = vec![0; self.surfaces.len()];
        let mut pending = std::collections::VecDeque::new();
        for (seed, number) in cells_between(IVec2::ZERO, self.size - 1).zip(1..) {
            pending.push_back(seed);
            while let Some(cell) = pending.pop_front() {
                if self.cost(cell).is_some() && regions[self.index(cell)] == 0 {
                    regions[self.index(cell)] = number;
                    pending.extend([IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|step| cell + step));
                }
            }
        }
        regions
    }

    fn index(&self, cell: IVec2) -> usize {
        (cell.y * self.size.x + cell.x) as usize
    }

    /// The nearest cell, for a point off the ground.
    pub fn cell_at(&self, point: DVec2) -> IVec2 {
        (point / self.cell_m).as_ivec2().clamp(IVec2::ZERO, self.size - 1)
    }

    pub fn centre_of(&self, cell: IVec2) -> DVec2 {
        ((cell.as_dvec2() + 0.5) * self.cell_m).min(self.size_m)
    }

    /// Nothing where the cell is blocked, or off the ground.
    pub fn cost(&self, cell: IVec2) -> Option<f64> {
        let is_on_ground = cell.cmpge(IVec2::ZERO).all() && cell.cmplt(self.size).all();
        let surface = is_on_ground.then(|| self.surfaces[self.index(cell)])?;
        self.costs.get(usize::from(surface)).copied()
    }

    pub fn cost_at(&self, point: DVec2) -> Option<f64> {
        (point == self.on_ground(point)).then(|| self.cost(self.cell_at(point)))?
    }

    pub fn on_ground(&self, point: DVec2) -> DVec2 {
        point.clamp(DVec2::ZERO, self.size_m)
    }

    pub fn region_at(&self, point: DVec2) -> u32 {
        self.regions[self.index(self.cell_at(point))]
    }

    /// The nearest spot within `reach_m` whose region is wanted.
    fn nearest_in(&self, point: DVec2, reach_m: f64, is_wanted: impl Fn(u32) -> bool) -> Option<DVec2> {
        let point = self.on_ground(point);
        if is_wanted(self.region_at(point)) {
            return Some(point);
        }
        let cells = cells_between(self.cell_at(point - reach_m), self.cell_at(point + reach_m));
        let spots = cells.filter(|&cell| is_wanted(self.regions[self.index(cell)])).map(|cell| self.centre_of(cell));
        spots.min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point)))
    }

    /// `point`, or the nearest spot to it on which someone can stand.
    pub fn standable_near(&self, point: DVec2) -> DVec2 {
        let reaches = [NUDGE_M, 10.0 * NUDGE_M, self.size_m.max_element()];
        reaches
            .into_iter()
            .find_map(|reach_m| self.nearest_in(point, reach_m, |region| region != 0))
            .unwrap_or(self.on_ground(point))
    }

    /// The spot nearest to `point`, and within `reach_m` of it, that someone at `from` can walk to.
    pub fn reachable_near(&self, from: DVec2, point: DVec2, reach_m: f64) -> Option<DVec2> {
        let own = self.region_at(self.standable_near(from));
        let spot = self.nearest_in(point, reach_m.min(10.0 * NUDGE_M), |region| region == own && region != 0)?;
        (spot.distance(point) <= reach_m).then_some(spot)
    }

    pub fn places_at(&self, point: DVec2) -> impl Iterator<Item = PlaceId> {
        self.places.near(point, 0.0).filter(move |place| place.shape.contains(point)).map(|place| place.label)
    }

    pub fn nearest_place(&self, from: DVec2, label: PlaceId) -> Option<&Place> {
        let distance = |place: &Place| place.shape.nearest_point(from).distance(from);
        SEARCH_REACHES_M.into_iter().find_map(|reach_m| {
            let near = self.places.near(from, reach_m);
            near.filter(|place| place.label == label && distance(place) <= reach_m)
                .min_by(|a, b| distance(a).total_cmp(&distance(b)))
        })
    }

    /// The nearest free seat that someone at `from` can walk to.
    pub fn nearest_seat(&self, from: DVec2, place: PlaceId, taken: &[bool]) -> Option<usize> {
        let distance = |index: usize| self.seats[index].position_m.distance(from);
        let is_usable = |&index: &usize| {
            let seat = self.seats[index];
            !taken[index]
                && self.areas[seat.area].labels.contains(&place)
                && self.reachable_near(from, seat.position_m, ARMS_REACH_M.max(self.cell_m)).is_some()
        };
        SEARCH_REACHES_M.into_iter().find_map(|reach_m| {
            let near = self.seating.near(from, reach_m).copied().filter(|&index| distance(index) <= reach_m);
            near.filter(is_usable).min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
        })
    }
}

/// Row by row, both corners included.
fn cells_between(low: IVec2, high: IVec2) -> impl Iterator<Item = IVec2> {
    (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| IVec2::new(x, y)))
}
