use glam::DVec2;
use mien_base::geometry::Shape;
use mien_base::ids::{CastId, Catalog, CharacterId, EventId, FactId, Name, PlaceId, SituationId, TraitId};
use mien_base::time::Tick;

use super::{BodyLanguageDef, Colour, Exposure, Situation};

#[derive(Clone, Debug)]
pub struct Scenario {
    pub size_m: DVec2,
    pub seed: u64,
    pub room_for: Option<usize>,
    pub user_at_m: DVec2,
    pub user_facing_rad: f64,
    pub placements: Vec<Placement>,
    pub crowds: Vec<Crowd>,
    pub areas: Vec<Area>,
    pub facts: Vec<(FactId, f64)>,
    pub schedule: Vec<ScheduledEvent>,
    pub user_body_language_def: BodyLanguageDef,
    pub situations: Catalog<SituationId, Situation>,
    pub exposure: Exposure,
}

#[derive(Clone, Debug)]
pub struct Placement {
    pub name: Name,
    pub character: CharacterId,
    pub at_m: Option<DVec2>,
    pub facing_rad: f64,
}

#[derive(Clone, Debug)]
pub struct Crowd {
    pub name: Name,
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
    /// Its name and tags, for a zone or an object.
    pub labels: Vec<PlaceId>,
    /// Seat positions, relative to the area's centre and before its rotation.
    pub seats_m: Vec<DVec2>,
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
}

impl Scenario {
    /// The name of the person who stands for the user.
    pub const USER: &str = "user";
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
            areas: Vec::new(),
            facts: Vec::new(),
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
