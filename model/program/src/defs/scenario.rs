use glam::DVec2;
use mien_base::geometry::Shape;
use mien_base::ids::{ArrivalId, CastId, Catalog, CharacterId, EventId, FactId, Name, PlaceId, SituationId, TraitId};
use mien_base::time::Tick;

use super::{BodyLanguageDef, Colour, Exposure, Situation};
use crate::defs::expr::Expr;

#[derive(Clone, Debug)]
pub struct Scenario {
    pub size_m: DVec2,
    pub seed: u64,
    pub room_for: Option<usize>,
    pub user_at_m: DVec2,
    pub user_facing_rad: f64,
    pub placements: Vec<Placement>,
    pub crowds: Vec<Crowd>,
    pub arrivals: Catalog<ArrivalId, Arrival>,
    pub areas: Vec<Area>,
    pub paths: Vec<Path>,
    pub facts: Vec<(FactId, f64)>,
    /// The places with which facts that hold where start.
    pub held: Vec<(FactId, PlaceId)>,
    pub schedule: Vec<ScheduledEvent>,
    pub user_body_language_def: BodyLanguageDef,
    pub situations: Catalog<SituationId, Situation>,
    pub exposure: Exposure,
}

#[derive(Clone, Debug)]
pub struct Placement {
    pub name: Name,
    /// The name that seeds their looks and random numbers. It outlasts a rename.
    pub seed_name: Name,
    pub character: CharacterId,
    pub at_m: Option<DVec2>,
    pub facing_rad: f64,
}

#[derive(Clone, Debug)]
pub struct Crowd {
    pub name: Name,
    /// As in a [`Placement`]. A member's is this and their number.
    pub seed_name: Name,
    pub count: usize,
    /// Each character, with its share of the crowd.
    pub types: Vec<(CharacterId, f64)>,
    pub cast: Option<CastId>,
    /// The traits that are drawn at random, each with its mean and deviation.
    pub spreads: Vec<(TraitId, f64, f64)>,
    /// Where the members start. `None` is the whole ground.
    pub area: Option<Shape>,
    /// The members start seated on objects with this name or tag, while there are free seats.
    pub sit_on: Option<PlaceId>,
}

/// People who come in one by one.
#[derive(Clone, Debug)]
pub struct Arrival {
    /// `seed_name`, `types` and `spreads` are as in a [`Crowd`].
    pub seed_name: Name,
    pub types: Vec<(CharacterId, f64)>,
    pub spreads: Vec<(TraitId, f64, f64)>,
    pub first: Tick,
    /// The least and the most seconds from one to the next.
    pub gap_s: [f64; 2],
    /// `None` is a door.
    pub at_m: Option<DVec2>,
    pub facing_rad: f64,
    pub count: Option<u64>,
    /// How many of them may be there at once.
    pub most: usize,
    pub condition: Option<Expr>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    pub label: PlaceId,
    /// Never empty.
    pub points_m: Vec<DVec2>,
    pub is_loop: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Cast {
    pub people: Vec<(Name, Vec<(TraitId, f64)>)>,
}

/// A wall, a zone, a patch of ground or an object.
#[derive(Clone, Debug, PartialEq)]
pub struct Area {
    pub name: Name,
    pub kind: AreaKind,
    pub shape: Shape,
    pub colour: Option<Colour>,
    pub height_m: Option<f64>,
    /// Its name and then its tags, for a zone or an object.
    pub labels: Vec<PlaceId>,
    /// Seat positions, relative to the area's centre and before its rotation.
    pub seats_m: Vec<DVec2>,
    /// As the file gives it. See [`Self::room`].
    pub capacity: Option<usize>,
    /// The course of its queue, relative like the seats.
    pub line_m: Vec<DVec2>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AreaKind {
    Wall { is_low: bool },
    Zone,
    Ground { cost: f64 },
    Object { is_solid: bool },
}

#[derive(Clone, Debug)]
pub struct ScheduledEvent {
    pub event: EventId,
    pub first: Tick,
    pub every: Option<Tick>,
    pub actor: Option<Name>,
    pub target: Option<Name>,
    pub strength: f64,
    pub at_m: Option<DVec2>,
}

impl Scenario {
    /// The name of the person who stands for the user.
    pub const USER: &str = "user";

    /// The character of everyone who is in it or may come, with repeats.
    pub fn characters(&self) -> impl Iterator<Item = CharacterId> {
        let types = self.crowds.iter().map(|crowd| &crowd.types).chain(self.arrivals.values().map(|each| &each.types));
        self.placements.iter().map(|placed| placed.character).chain(types.flatten().map(|&(id, _)| id))
    }
}

impl Default for Scenario {
    /// An empty ground, with the user in the middle.
    fn default() -> Self {
        let size_m = DVec2::new(40.0, 30.0);
        Self {
            size_m,
            seed: 1,
            room_for: None,
            user_at_m: size_m / 2.0,
            user_facing_rad: 0.0,
            placements: Vec::new(),
            crowds: Vec::new(),
            arrivals: Catalog::default(),
            areas: Vec::new(),
            paths: Vec::new(),
            facts: Vec::new(),
            held: Vec::new(),
            schedule: Vec::new(),
            user_body_language_def: BodyLanguageDef::default(),
            situations: Catalog::default(),
            exposure: Exposure::default(),
        }
    }
}

impl Cast {
    /// Builds a cast from names and Big Five scores, in the order of `BIG_FIVE`.
    pub fn of_big_five<'a>(people: impl IntoIterator<Item = (&'a str, [f64; 5])>) -> Self {
        let by_id = |traits: [f64; 5]| (0..).map(TraitId).zip(traits).collect();
        Self { people: people.into_iter().map(|(name, traits)| (name.into(), by_id(traits))).collect() }
    }
}

impl Area {
    /// The metres from one person in a queue to the next.
    const LINE_SPACING_M: f64 = 0.8;
    /// How far from its side a queue begins, which leaves room for whoever has the turn.
    const LINE_GAP_M: f64 = 2.0;

    /// How many can use it at once.
    pub fn room(&self) -> usize {
        self.capacity.unwrap_or(self.seats_m.len().max(1))
    }

    /// Where someone stands with so many ahead of them. A queue that outgrows its course goes straight on.
    pub fn line_spot_m(&self, ahead: usize) -> DVec2 {
        let head = self.line_m.first().copied().unwrap_or(DVec2::Y * (self.shape.half_size.y + Self::LINE_GAP_M));
        let (mut at, mut direction) = (head, head.normalize_or(DVec2::Y));
        let mut left_m = ahead as f64 * Self::LINE_SPACING_M;
        for &next in self.line_m.iter().skip(1) {
            direction = (next - at).normalize_or(direction);
            if at.distance(next) >= left_m {
                break;
            }
            (left_m, at) = (left_m - at.distance(next), next);
        }
        self.shape.to_world(at + direction * left_m)
    }

    pub fn blocks_walking(&self) -> bool {
        matches!(self.kind, AreaKind::Wall { .. } | AreaKind::Object { is_solid: true })
    }

    pub fn blocks_sight(&self) -> bool {
        self.kind == AreaKind::Wall { is_low: false }
    }
}

impl ScheduledEvent {
    pub fn is_due(&self, tick: Tick) -> bool {
        tick.checked_sub(self.first).is_some_and(|since| self.every.map_or(since, |every| since % every.max(1)) == 0)
    }
}
