//! A scenario's things, between their entries in the file and their shapes on the stage.

use egui::{Color32, Vec2, vec2};
use mien_model::unstable::json::Pointer;
use mien_model::unstable::program::{AreaKind, Program, Scenario, Space};
use mien_widgets::Icon;
use mien_widgets::stage::{self, Figure, Outline, Placement, Relation, Shape, ShapeKind};

use crate::window::panels::stage::{placement, point, seats, shape};
use crate::window::words;

/// A door is a spot, drawn about as large as a doorway.
const DOOR_M: Vec2 = Vec2::splat(1.4);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Sort {
    User,
    Character,
    Crowd,
    Wall,
    Zone,
    Ground,
    Object,
    Door,
    /// Of the user's route.
    Stop,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Thing {
    pub sort: Sort,
    pub name: String,
}

/// A scenario laid out for the stage. An id is a place in `things`: areas, crowds, doors, stops, characters, and the user.
pub(super) struct Staged<'a> {
    scenario: &'a Scenario,
    things: Vec<Thing>,
    seats: Vec<Vec<Vec2>>,
}

impl Sort {
    pub const PLACED: [Self; 8] =
        [Self::Character, Self::Crowd, Self::Wall, Self::Zone, Self::Ground, Self::Object, Self::Door, Self::Stop];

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
            Self::Door => ("doors", "door", Icon::Door),
            Self::Stop => ("route", "route stop", Icon::Route),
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
            Self::Character | Self::Crowd => Some(Space::Person(scenario.into())),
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
        let doors = scenario.exposure.doors.iter().map(|(name, _)| (Sort::Door, &**name));
        let stops = scenario.exposure.route.iter().map(|stop| (Sort::Stop, &*stop.name));
        let things = areas
            .chain(crowds)
            .chain(doors)
            .chain(stops)
            .chain(people)
            .map(|(sort, name)| Thing { sort, name: name.to_owned() });
        Self { scenario, things: things.collect(), seats: seats(&scenario.areas) }
    }

    pub fn thing(&self, id: u64) -> Option<&Thing> {
        self.things.get(id as usize)
    }

    pub fn on_stage(&self, thing: &Thing) -> Option<stage::Thing> {
        let id = self.things.iter().position(|staged| staged == thing)? as u64;
        Some(if matches!(thing.sort, Sort::User | Sort::Character | Sort::Stop) {
            stage::Thing::Figure(id)
        } else {
            stage::Thing::Shape(id)
        })
    }

    /// The ids of the things of one sort.
    fn ids(&self, sort: Sort) -> impl Iterator<Item = u64> {
        (0..).zip(&self.things).filter(move |(_, thing)| thing.sort == sort).map(|(id, _)| id)
    }

    /// A crowd that starts anywhere has no shape. The inspector lists it.
    pub fn shapes(&self) -> Vec<Shape<'_>> {
        let areas = (0..).zip(&self.scenario.areas).zip(&self.seats).map(|((id, area), seats)| shape(id, area, seats));
        let crowds = self.ids(Sort::Crowd).zip(&self.scenario.crowds).filter_map(|(id, crowd)| {
            Some(Shape {
                id,
                kind: ShapeKind::Crowd,
                placement: placement(crowd.area?),
                label: &crowd.name,
                ..Shape::default()
            })
        });
        let doors = self.ids(Sort::Door).zip(&self.scenario.exposure.doors).map(|(id, (label, at_m))| Shape {
            id,
            kind: ShapeKind::Zone,
            outline: Outline::Ellipse,
            placement: Placement { center_m: point(*at_m), size_m: DOOR_M, rotation_rad: 0.0 },
            label,
            ..Shape::default()
        });
        areas.chain(crowds).chain(doors).collect()
    }

    /// An arrow for each leg of the route.
    pub fn legs(&self, color: Color32) -> Vec<Relation> {
        let stops = || self.scenario.exposure.route.iter().map(|stop| point(stop.at_m));
        let starts = [point(self.scenario.user_at_m)].into_iter().chain(stops());
        starts.zip(stops()).map(|(from_m, to_m)| Relation { from_m, to_m, color }).collect()
    }

    /// A stop is a faint figure, where the user will stand.
    pub fn figures(&self, program: &Program, route_color: Color32) -> Vec<Figure<'a>> {
        let scenario = self.scenario;
        let placed = self.ids(Sort::Character).zip(&scenario.placements).filter_map(|(id, placed)| {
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
        });
        let (pos_m, facing_rad) = (point(scenario.user_at_m), scenario.user_facing_rad as f32);
        let stops = self.ids(Sort::Stop).zip(&scenario.exposure.route).map(|(id, stop)| Figure {
            id,
            name: &stop.name,
            pos_m: point(stop.at_m),
            facing_rad: stop.facing_rad.unwrap_or_default() as f32,
            tint: Some(route_color),
            opacity: Some(0.55),
            is_named: true,
            ..Figure::default()
        });
        stops
            .chain(placed)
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
