//! The areas that scenery is built from, and how each one's prop is chosen from its name and tags.

use egui::Color32;
use glam::Vec2;

/// A wall that is thicker than this is a building.
const THIN_M: f32 = 1.2;

/// A wall, a zone, a patch of ground or an object.
#[derive(Clone, Debug, Default)]
pub struct SceneryArea<'a> {
    pub name: &'a str,
    pub tags: Vec<&'a str>,
    pub kind: SceneryKind,
    pub center_m: Vec2,
    pub half_size_m: Vec2,
    /// The unit vector along its own x axis.
    pub axis: Vec2,
    pub is_round: bool,
    pub color: Option<Color32>,
    pub height_m: Option<f32>,
    /// Offsets from the centre, before rotation.
    pub seats_m: Vec<Vec2>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SceneryKind {
    #[default]
    Wall,
    LowWall,
    Zone,
    Ground,
    Object,
}

/// What an area is drawn as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prop {
    Building,
    Tower,
    Partition,
    Parapet,
    Hedge,
    Fountain,
    Tree,
    Plant,
    Bench,
    Table,
    Counter,
    Stove,
    Shelves,
    Fire,
    Block,
    Hill,
    Wood,
    Water,
    Turf,
    Floor,
    Nothing,
}

const SOLID_WORDS: [(Prop, &str); 10] = [
    (Prop::Fountain, "fountain pool well pond"),
    (Prop::Tree, "tree oak elm pine palm willow"),
    (Prop::Hedge, "hedge bush shrub"),
    (Prop::Plant, "plant planter fern flower"),
    (Prop::Bench, "bench sofa couch seat chair stool"),
    (Prop::Table, "table desk"),
    (Prop::Counter, "counter bar worktop sink till"),
    (Prop::Stove, "stove oven cooker"),
    (Prop::Shelves, "shelf shelves bookcase"),
    (Prop::Fire, "fire campfire"),
];

const FLAT_WORDS: [(Prop, &str); 4] = [
    (Prop::Hill, "hill mound"),
    (Prop::Wood, "wood forest grove orchard"),
    (Prop::Water, "water pond lake river spring stream"),
    (Prop::Turf, "lawn grass meadow garden park quad"),
];

impl SceneryArea<'_> {
    pub fn prop(&self) -> Prop {
        let is_thin = self.half_size_m.min_element() * 2.0 <= THIN_M;
        // A "kitchen counter wall" is a wall, and "Oak Hall" a building: only what could stand for a wall replaces one.
        let walled = &SOLID_WORDS[..if self.is_round || is_thin { 3 } else { 0 }];
        let flat = self.named(&FLAT_WORDS);
        match self.kind {
            SceneryKind::Wall => self.named(walled).unwrap_or(match (self.is_round, is_thin) {
                (true, _) => Prop::Tower,
                (_, true) => Prop::Partition,
                _ => Prop::Building,
            }),
            SceneryKind::LowWall => self.named(&SOLID_WORDS).unwrap_or(Prop::Parapet),
            SceneryKind::Object => self.named(&SOLID_WORDS).unwrap_or(match self.seats_m.first() {
                Some(&seat_m) if self.contains(seat_m) => Prop::Bench,
                Some(_) => Prop::Table,
                None => Prop::Block,
            }),
            SceneryKind::Ground => flat.unwrap_or(Prop::Floor),
            SceneryKind::Zone => match flat {
                Some(prop @ (Prop::Water | Prop::Turf)) => prop,
                _ if self.color.is_some() => Prop::Floor,
                _ => Prop::Nothing,
            },
        }
    }

    /// Looks up the name's words before the tags, and the last word first: a "bar table" is a table.
    fn named(&self, table: &[(Prop, &str)]) -> Option<Prop> {
        self.words().find_map(|word| table.iter().find(|(_, known)| is_among(word, known))).map(|&(prop, _)| prop)
    }

    /// Whether its name or tags have one of the words.
    pub(super) fn has_word(&self, known: &str) -> bool {
        self.words().any(|word| is_among(word, known))
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        [&self.name].into_iter().chain(&self.tags).flat_map(|text| text.rsplit(|letter: char| !letter.is_alphabetic()))
    }

    /// Whether a point, in its own space, is within it.
    pub(super) fn contains(&self, own_m: Vec2) -> bool {
        let unit = own_m / self.half_size_m;
        if self.is_round { unit.length_squared() <= 1.0 } else { unit.abs().max_element() <= 1.0 }
    }
}

fn is_among(word: &str, known: &str) -> bool {
    let singular = word.strip_suffix('s').unwrap_or(word);
    known.split(' ').any(|known| known.eq_ignore_ascii_case(word) || known.eq_ignore_ascii_case(singular))
}
