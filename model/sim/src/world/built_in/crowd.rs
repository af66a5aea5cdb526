//! Where everyone is and how they move, as their neighbours see it.

use glam::{DVec2, UVec2, Vec2};
use mien_base::ids::{Id, PersonId};
use smallvec::SmallVec;

use crate::world::terrain::BODY_RADIUS_M;

/// The middles of two bodies come no nearer than this.
pub(super) const TOUCHING_M: f64 = 2.0 * BODY_RADIUS_M;
/// How far a walker looks out for others, and for how many.
const LOOKOUT_M: f64 = 3.5;
const MOST_NEIGHBOURS: usize = 10;
/// The side of a cell of the grid, in a dense crowd and in a sparse one.
const CELL_M: [f64; 2] = [2.0, 5.0];
const NONE: u32 = u32::MAX;

/// All that a tick needs of someone who only stands, or walks straight on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Motion {
    pub position_m: DVec2,
    /// The move in the last tick, and in each of the next `coasting`.
    pub stride_m: Vec2,
    /// For how many more ticks the body goes on as it is, with no new decision.
    pub coasting: u8,
    pub stance: Stance,
    /// Where a walker is heading, even while they wait, in 127ths of a unit vector.
    heading: [i8; 2],
    /// The bucket of the grid that lists it.
    bucket: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stance {
    Standing,
    Walking,
    GivingWay,
    /// Between a seat and its entrance.
    Shuffling,
    Seated,
    /// Does not make way: the user, or someone who is going through a door.
    Fixed,
}

#[derive(Clone, Debug)]
pub(super) struct Crowd {
    /// By person, as of the start of the tick.
    pub motions: Vec<Motion>,
    cells_per_m: f64,
    /// Powers of two. Where the ground has more cells than this, they wrap round and share buckets.
    buckets: UVec2,
    /// Each bucket is a linked list of people, so that only those who change buckets cost anything.
    firsts: Vec<u32>,
    nexts: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Neighbour {
    pub person: PersonId,
    pub offset_m: DVec2,
    pub distance_m: f64,
    pub stride_m: DVec2,
    pub heading: DVec2,
    pub coasting: u8,
    pub stance: Stance,
}

/// The nearest others, nearest first.
pub(super) struct Neighbours {
    pub list: SmallVec<[Neighbour; 16]>,
    /// Nobody nearer than this is missing from the list.
    pub reach_m: f64,
}

impl Motion {
    pub fn at(position_m: DVec2) -> Self {
        Self { position_m, stride_m: Vec2::ZERO, coasting: 0, stance: Stance::Standing, heading: [0; 2], bucket: NONE }
    }

    pub fn heading(&self) -> DVec2 {
        DVec2::from(self.heading.map(f64::from)) * (1.0 / 127.0)
    }

    pub fn set_heading(&mut self, direction: DVec2) {
        self.heading = direction.to_array().map(|part| (part * 127.0) as i8);
    }
}

impl Crowd {
    /// Nobody is listed yet.
    pub fn new(ground_m: DVec2, positions: impl Iterator<Item = DVec2>) -> Self {
        let motions: Vec<_> = positions.map(Motion::at).collect();
        let cells_per_m =
            (ground_m.element_product() / motions.len() as f64).sqrt().clamp(CELL_M[0], CELL_M[1]).recip();
        let mut buckets = ((ground_m * cells_per_m).as_uvec2() + 1).map(u32::next_power_of_two);
        while buckets.as_u64vec2().element_product() > 1024.max(8 * motions.len() as u64) {
            let longer = usize::from(buckets.y > buckets.x);
            buckets[longer] /= 2;
        }
        let (firsts, nexts) = (vec![NONE; buckets.element_product() as usize], vec![NONE; motions.len()]);
        Self { motions, cells_per_m, buckets, firsts, nexts }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.motions[..]) + size_of_val(&self.firsts[..]) + size_of_val(&self.nexts[..])
    }

    pub fn position_m(&self, person: PersonId) -> DVec2 {
        self.motions[person.index()].position_m
    }

    fn cell_at(&self, point: DVec2) -> UVec2 {
        (point * self.cells_per_m).as_uvec2()
    }

    fn bucket_of(&self, cell: UVec2) -> u32 {
        let wrapped = cell & (self.buckets - 1);
        wrapped.y * self.buckets.x + wrapped.x
    }

    /// Whether a body has left the bucket that lists it.
    pub fn needs_listing(&self, motion: &Motion) -> bool {
        self.bucket_of(self.cell_at(motion.position_m)) != motion.bucket
    }

    /// Empties a slot, or adds the next one.
    pub fn make_room(&mut self, person: PersonId) {
        if person.index() == self.motions.len() {
            self.motions.push(Motion::at(DVec2::ZERO));
            self.nexts.push(NONE);
        }
        self.remove(person);
    }

    /// Lists someone where they now are.
    pub fn list(&mut self, person: PersonId) {
        self.unlist(person);
        let bucket = self.bucket_of(self.cell_at(self.position_m(person)));
        self.motions[person.index()].bucket = bucket;
        self.nexts[person.index()] = std::mem::replace(&mut self.firsts[bucket as usize], person.0);
    }

    /// Stops someone who is now absent, and lists them nowhere.
    pub fn remove(&mut self, person: PersonId) {
        self.unlist(person);
        self.motions[person.index()] = Motion::at(self.position_m(person));
    }

    fn unlist(&mut self, person: PersonId) {
        let (bucket, next) = (self.motions[person.index()].bucket, self.nexts[person.index()]);
        if bucket != NONE {
            let earlier = self.in_bucket(bucket).take_while(|&other| other != person).last();
            *earlier.map_or(&mut self.firsts[bucket as usize], |other| &mut self.nexts[other.index()]) = next;
            self.motions[person.index()].bucket = NONE;
        }
    }

    /// Sets how someone moves, and lists them.
    pub fn put(&mut self, person: PersonId, motion: Motion) {
        self.unlist(person);
        self.motions[person.index()] = Motion { bucket: NONE, ..motion };
        self.list(person);
    }

    /// Puts someone down where nobody expects them, so that the walkers nearby must steer again.
    pub fn put_suddenly(&mut self, person: PersonId, position_m: DVec2) {
        self.put(person, Motion::at(position_m));
        for other in self.near(position_m, LOOKOUT_M).map(|(other, _)| other).collect::<Vec<_>>() {
            if self.motions[other.index()].stride_m != Vec2::ZERO {
                self.wake(other);
            }
        }
    }

    pub fn wake(&mut self, person: PersonId) {
        self.motions[person.index()].coasting = 0;
    }

    fn in_bucket(&self, bucket: u32) -> impl Iterator<Item = PersonId> {
        let listed = |index: u32| (index != NONE).then_some(PersonId(index));
        std::iter::successors(listed(self.firsts[bucket as usize]), move |person| listed(self.nexts[person.index()]))
    }

    /// Everyone within `reach_m`, in an order that no result may depend on.
    pub fn near(&self, point: DVec2, reach_m: f64) -> impl Iterator<Item = (PersonId, &Motion)> {
        let low = self.cell_at(point - reach_m);
        let end = (self.cell_at(point + reach_m) + 1).min(low + self.buckets);
        let cells = (low.y..end.y).flat_map(move |y| (low.x..end.x).map(move |x| UVec2::new(x, y)));
        let listed = cells.flat_map(|cell| self.in_bucket(self.bucket_of(cell)));
        let motions = listed.map(|person| (person, &self.motions[person.index()]));
        motions.filter(move |(_, motion)| motion.position_m.distance_squared(point) < reach_m * reach_m)
    }

    /// Whether nobody but `me` is within `room_m` of a point.
    pub fn has_room(&self, me: PersonId, point: DVec2, room_m: f64) -> bool {
        self.near(point, room_m).all(|(other, _)| other == me)
    }

    pub fn find_neighbours(&self, me: PersonId, found: &mut Neighbours) {
        let (here, list) = (self.position_m(me), &mut found.list);
        // Plain loops compile to quicker code than `near` does.
        let low = self.cell_at(here - LOOKOUT_M);
        let end = (self.cell_at(here + LOOKOUT_M) + 1).min(low + self.buckets);
        for y in low.y..end.y {
            for x in low.x..end.x {
                for person in self.in_bucket(self.bucket_of(UVec2::new(x, y))) {
                    let motion = &self.motions[person.index()];
                    let offset_m = motion.position_m - here;
                    if offset_m.length_squared() < LOOKOUT_M * LOOKOUT_M && person != me {
                        let &Motion { stride_m, coasting, stance, .. } = motion;
                        let (distance_m, stride_m, heading) =
                            (offset_m.length(), stride_m.as_dvec2(), motion.heading());
                        list.push(Neighbour { person, offset_m, distance_m, stride_m, heading, coasting, stance });
                    }
                }
            }
        }
        let nearness = |neighbour: &Neighbour| (neighbour.distance_m.to_bits(), neighbour.person);
        if list.len() > MOST_NEIGHBOURS {
            found.reach_m = list.select_nth_unstable_by_key(MOST_NEIGHBOURS, nearness).1.distance_m;
            list.truncate(MOST_NEIGHBOURS);
        }
        list.sort_unstable_by_key(nearness);
    }
}

impl Neighbours {
    pub fn none() -> Self {
        Self { list: SmallVec::new(), reach_m: LOOKOUT_M }
    }
}

impl Neighbour {
    /// How far one may move toward them: half of the gap that their own committed strides leave. They keep to the same
    /// rule, so two bodies never meet, even if both decide in the same tick.
    pub fn allowance_m(&self) -> f64 {
        let committed_m = (-self.stride_m.dot(self.direction())).max(0.0) * f64::from(self.coasting);
        ((self.distance_m - TOUCHING_M - committed_m) / 2.0).max(0.0)
    }

    pub fn direction(&self) -> DVec2 {
        self.offset_m / self.distance_m.max(f64::MIN_POSITIVE)
    }
}

/// Of two who head the same way or for the same gap, whether the other is ahead. `None` if they head against each other.
pub(super) fn is_ahead(offset_m: DVec2, own_heading: DVec2, their_heading: DVec2) -> Option<bool> {
    (own_heading.dot(their_heading) > -0.3).then(|| offset_m.dot(own_heading + their_heading) > 0.0)
}
