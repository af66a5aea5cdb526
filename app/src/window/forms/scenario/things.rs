//! A scenario's things, between their entries in the file and their shapes on the stage.

use egui::{Vec2, vec2};
use mien_model::unstable::json::Pointer;
use mien_model::unstable::program::{AreaKind, Program, Scenario, Space};
use mien_widgets::Icon;
use mien_widgets::stage::{self, Figure, Shape, ShapeKind};

use crate::window::panels::stage::{placement, point, seats, shape};
use crate::window::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Sort {
    User,
    Character,
    Crowd,
    Wall,
    Zone,
    Ground,
    Object,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Thing {
    pub sort: Sort,
    pub name: String,
}

/// A scenario laid out for the stage. An id is a place in `things`: areas, then crowds, then characters, then the user.
pub(super) struct Staged<'a> {
    scenario: &'a Scenario,
    things: Vec<Thing>,
    seats: Vec<Vec<Vec2>>,
}

impl Sort {
    pub const PLACED: [Self; 6] = [Self::Character, Self::Crowd, Self::Wall, Self::Zone, Self::Ground, Self::Object];

    /// Its key in the file, what one is called, and its icon.
    fn facts(self) -> (&'static str, &'static str, Icon) {
        match self {
            Self::User => ("user", "user", Icon::User),
            Self::Character => ("characters", "character", Icon::Character),
            Self::Crowd => ("crowds", "crowd", Icon::Crowd),
            Self::Wall => ("walls", "wall", Icon::Wall),
            Self::Zone => ("zones", "zone", Icon::Zone),
            Self::Ground => ("ground", "ground", Icon::Ground),
            Self::Object => ("objects", "object", Icon::Object),
        }
    }

    pub fn key(self) -> &'static str {
        self.facts().0
    }

    pub fn noun(self) -> &'static str {
        self.facts().1
    }

    pub fn icon(self) -> Icon {
        self.facts().2
    }

    pub fn usual_size_m(self) -> Vec2 {
        match self {
            Self::Wall => vec2(6.0, 0.5),
            Self::Object => vec2(2.0, 0.6),
            _ => vec2(6.0, 6.0),
        }
    }

    /// Where other entries refer to things of this sort by name.
    pub fn space(self, scenario: &str) -> Option<Space> {
        match self {
            Self::Character => Some(Space::Person(scenario.into())),
            Self::Zone | Self::Object => Some(Space::Place),
            _ => None,
        }
    }
}

impl Thing {
    pub fn pointer(&self) -> Pointer {
        let map = Pointer::to([self.sort.key()]);
        if self.sort == Sort::User { map } else { map.key(&self.name) }
    }
}

impl<'a> Staged<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        let areas = scenario.areas.iter().map(|area| {
            let sort = match area.kind {
                AreaKind::Wall { .. } => Sort::Wall,
                AreaKind::Zone => Sort::Zone,
                AreaKind::Ground { .. } => Sort::Ground,
                AreaKind::Object { .. } => Sort::Object,
            };
            (sort, &*area.name)
        });
        let crowds = scenario.crowds.iter().map(|crowd| (Sort::Crowd, &*crowd.name));
        let people = scenario
            .placements
            .iter()
            .map(|placed| (Sort::Character, &*placed.name))
            .chain([(Sort::User, Scenario::USER)]);
        let things = areas.chain(crowds).chain(people).map(|(sort, name)| Thing { sort, name: name.to_owned() });
        Self { scenario, things: things.collect(), seats: seats(&scenario.areas) }
    }

    pub fn thing(&self, id: u64) -> Option<&Thing> {
        self.things.get(id as usize)
    }

    pub fn on_stage(&self, thing: &Thing) -> Option<stage::Thing> {
        let id = self.things.iter().position(|staged| staged == thing)? as u64;
        Some(if matches!(thing.sort, Sort::User | Sort::Character) {
            stage::Thing::Figure(id)
        } else {
            stage::Thing::Shape(id)
        })
    }

    /// A crowd that starts anywhere has no shape. The inspector lists it.
    pub fn shapes(&self) -> Vec<Shape<'_>> {
        let areas = (0..).zip(&self.scenario.areas).zip(&self.seats).map(|((id, area), seats)| shape(id, area, seats));
        let crowds = (self.scenario.areas.len() as u64..).zip(&self.scenario.crowds).filter_map(|(id, crowd)| {
            Some(Shape {
                id,
                kind: ShapeKind::Crowd,
                placement: placement(crowd.area?),
                label: &crowd.name,
                ..Shape::default()
            })
        });
        areas.chain(crowds).collect()
    }

    pub fn figures(&self, program: &Program) -> Vec<Figure<'a>> {
        let scenario = self.scenario;
        let placed = ((scenario.areas.len() + scenario.crowds.len()) as u64..).zip(&scenario.placements).filter_map(
            |(id, placed)| {
                let tint = program.characters[placed.character].colour.map(words::color);
                Some(Figure {
                    id,
                    name: &placed.name,
                    pos_m: point(placed.at_m?),
                    facing_rad: placed.facing_rad as f32,
                    tint,
                    is_named: true,
                    ..Figure::default()
                })
            },
        );
        let (pos_m, facing_rad) = (point(scenario.user_at_m), scenario.user_facing_rad as f32);
        placed
            .chain([Figure {
                id: self.things.len() as u64 - 1,
                name: Scenario::USER,
                pos_m,
                facing_rad,
                is_user: true,
                ..Figure::default()
            }])
            .collect()
    }
}
