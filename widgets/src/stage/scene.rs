//! What the stage is given to draw.

use egui::{Color32, Pos2, Vec2};

use super::Placement;

#[derive(Clone, Copy, Debug, Default)]
pub struct Scene<'a> {
    pub ground_m: Vec2,
    pub shapes: &'a [Shape<'a>],
    pub figures: &'a [Figure<'a>],
    pub relations: &'a [Relation],
    /// The field of view of the selected figure.
    pub view_field: Option<Field>,
    /// The field of attention of the selected figure.
    pub attention_field: Option<Field>,
}

/// Labelled "Wall LABEL", "Zone LABEL", "Ground LABEL", "Object LABEL" or "Crowd LABEL".
#[derive(Clone, Copy, Debug, Default)]
pub struct Shape<'a> {
    pub id: u64,
    pub kind: ShapeKind,
    pub outline: Outline,
    pub placement: Placement,
    pub label: &'a str,
    pub color: Option<Color32>,
    /// Places to sit, as offsets from the centre before the shape is turned.
    pub seats_m: &'a [Vec2],
    /// Fields of view end at it.
    pub blocks_sight: bool,
}

/// In the order in which they are drawn, from the bottom up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum ShapeKind {
    Ground,
    Crowd,
    Zone,
    #[default]
    Wall,
    Object,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Outline {
    #[default]
    Rectangle,
    Ellipse,
}

/// A person, labelled "Character NAME", or "You" if it is the user.
#[derive(Clone, Copy, Debug, Default)]
pub struct Figure<'a> {
    pub id: u64,
    pub name: &'a str,
    pub pos_m: Pos2,
    pub facing_rad: f32,
    pub tint: Option<Color32>,
    /// From 0 to 1. `None` is opaque.
    pub opacity: Option<f32>,
    pub is_user: bool,
    /// Not one of a crowd: its name is shown whenever there is room.
    pub is_named: bool,
    /// Shown in a bubble, unless it is empty.
    pub speech: &'a str,
    /// Where the one that it attends to stands.
    pub attends_to_m: Option<Pos2>,
}

/// An arrow that shows what one character feels about another.
#[derive(Clone, Copy, Debug)]
pub struct Relation {
    pub from_m: Pos2,
    pub to_m: Pos2,
    pub color: Color32,
}

/// A sector centred on the way that a figure faces.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    /// From edge to edge.
    pub angle_rad: f32,
    pub reach_m: f32,
}

/// Something that can be selected, by its id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Thing {
    Shape(u64),
    Figure(u64),
}

impl Figure<'_> {
    pub(super) fn placement(&self) -> Placement {
        Placement { center_m: self.pos_m, size_m: Vec2::ZERO, rotation_rad: self.facing_rad }
    }
}

impl Scene<'_> {
    pub(super) fn placement_of(&self, thing: Thing) -> Option<Placement> {
        let placement = match thing {
            Thing::Shape(id) => self.shapes.iter().find(|shape| shape.id == id)?.placement,
            Thing::Figure(id) => self.figures.iter().find(|figure| figure.id == id)?.placement(),
        };
        Some(placement.tamed())
    }
}
