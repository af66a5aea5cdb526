//! The data from which the 2D stage is drawn.

use std::fmt::Debug;
use std::ops::ControlFlow;

use egui::{Color32, Pos2, Rect, Vec2};

use super::ShapeTransform;
use super::transform::Outline;

#[derive(Clone, Copy, Debug, Default)]
pub struct Scene2d<'a> {
    pub ground_m: Vec2,
    pub shapes: &'a [StageShape<'a>],
    pub figures: &'a [StageFigure<'a>],
    pub relations: &'a [RelationArrow],
    /// The field of view of the selected figure.
    pub view_field: Option<ViewCone>,
    /// The field of attention of the selected figure.
    pub attention_field: Option<ViewCone>,
    pub walkable: Option<&'a dyn Walkable>,
    /// The selected figure's position, then the points that it will walk through. Labelled "Route of N m".
    pub route_m: &'a [Pos2],
    pub queues: &'a [StageQueue<'a>],
}

/// A line of people who wait, labelled "Line of N at LABEL".
#[derive(Clone, Debug)]
pub struct StageQueue<'a> {
    pub label: &'a str,
    /// The middle of what they wait for, then each waiting place from the head.
    pub spots_m: Vec<Pos2>,
}

/// Ground that can be walked on. It is asked only for what is in view, since it may have millions of pieces.
pub trait Walkable: Debug {
    /// Gives the corners of each convex piece that may reach into `area_m`, and whether it is costly to cross.
    fn visit_pieces(&self, area_m: Rect, visit: &mut dyn FnMut(&[Pos2], bool) -> ControlFlow<()>) -> ControlFlow<()>;
}

/// Labelled "Wall LABEL", "Zone LABEL", "Ground LABEL", "Object LABEL", "Crowd LABEL" or "Point LABEL".
#[derive(Clone, Copy, Debug, Default)]
pub struct StageShape<'a> {
    pub id: u64,
    pub kind: ShapeKind,
    pub outline: Outline,
    pub placement: ShapeTransform,
    pub label: &'a str,
    pub color: Option<Color32>,
    /// Places to sit, as offsets from the centre before the shape is turned.
    pub seats_m: &'a [Vec2],
    /// Whether it cuts off the view cones.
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
    /// A spot that can be moved, and has no size or direction to edit.
    Point,
}

/// A person, labelled "Character NAME", or "You" if it is the user.
#[derive(Clone, Copy, Debug, Default)]
pub struct StageFigure<'a> {
    pub id: u64,
    pub name: &'a str,
    pub pos_m: Pos2,
    /// A direction. Its angle is worked out only for those who are large enough to show it.
    pub facing: Vec2,
    pub tint: Option<Color32>,
    /// From 0 to 1. `None` is opaque.
    pub opacity: Option<f32>,
    pub is_user: bool,
    /// Whether its name is shown whenever there is room. False for members of a crowd.
    pub is_named: bool,
    /// Shown in a bubble, unless it is empty.
    pub speech: &'a str,
    /// The position of the person that it attends to.
    pub attends_to_m: Option<Pos2>,
}

/// An arrow that shows what one character feels about another.
#[derive(Clone, Copy, Debug)]
pub struct RelationArrow {
    pub from_m: Pos2,
    pub to_m: Pos2,
    pub color: Color32,
}

/// A sector centred on the way that a figure faces.
#[derive(Clone, Copy, Debug)]
pub struct ViewCone {
    /// From edge to edge.
    pub angle_rad: f32,
    pub reach_m: f32,
}

/// Something that can be selected, by its id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StageItem {
    Shape(u64),
    Figure(u64),
}

impl StageFigure<'_> {
    pub(super) fn placement(&self) -> ShapeTransform {
        ShapeTransform { center_m: self.pos_m, size_m: Vec2::ZERO, rotation_rad: self.facing.angle() }
    }
}

impl Scene2d<'_> {
    pub(super) fn placement_of(&self, item: StageItem) -> Option<ShapeTransform> {
        let placement = match item {
            StageItem::Shape(id) => self.shapes.iter().find(|shape| shape.id == id)?.placement,
            StageItem::Figure(id) => self.figures.iter().find(|figure| figure.id == id)?.placement(),
        };
        Some(placement.sanitized())
    }
}
