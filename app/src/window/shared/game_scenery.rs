//! A game's walls and things, as the stages take them.

use mien_base::geometry::Shape;
use mien_debug::runner::GameScenery;
use mien_widgets::stage2d::{Outline, ShapeKind, StageShape};
use mien_widgets::stage3d::{SceneryArea, SceneryKind};

use super::coordinates::{placement, point};

/// Shifts a scenario's shapes to their place on the stage, and adds the game's.
pub fn add_to_shapes<'a>(game: &'a GameScenery, shapes: &mut Vec<StageShape<'a>>) {
    shapes.iter_mut().for_each(|shape| shape.placement.center_m -= point(game.corner_m).to_vec2());
    let walls = game.walls().map(|wall| StageShape { placement: placement(wall), ..StageShape::default() });
    let things = game.things().map(|(name, thing)| StageShape {
        kind: ShapeKind::Point,
        outline: Outline::Ellipse,
        placement: placement(thing),
        label: name,
        ..StageShape::default()
    });
    shapes.extend((shapes.len() as u64..).zip(walls.chain(things)).map(|(id, shape)| StageShape { id, ..shape }));
}

/// The same for the 3D stage.
pub fn add_to_areas<'a>(game: &'a GameScenery, areas: &mut Vec<SceneryArea<'a>>) {
    areas.iter_mut().for_each(|area| area.center_m -= game.corner_m.as_vec2());
    let area = |name, kind, shape: Shape| SceneryArea {
        name,
        kind,
        center_m: shape.centre.as_vec2(),
        half_size_m: shape.half_size.as_vec2(),
        axis: shape.axis.as_vec2(),
        is_round: shape.is_round,
        ..SceneryArea::default()
    };
    areas.extend(game.walls().map(|wall| area("", SceneryKind::Wall, wall)));
    areas.extend(game.things().map(|(name, thing)| area(name, SceneryKind::Object, thing)));
}
