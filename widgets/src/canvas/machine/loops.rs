//! The curves of transitions that come back: to their own state, or from a box to a state within it.

use egui::{Pos2, Rect, Vec2, pos2};

use crate::canvas::curve::Curve;
use crate::paint::batch::unit;

/// The point of a rectangle's side that is level with `near`. `side` points out of it, along an axis.
pub fn side_point(rect: Rect, near: Pos2, side: Vec2) -> Pos2 {
    rect.clamp(near + side * rect.size())
}

/// Loops nest, above or below their state, `pitch` apart.
pub fn self_loop(node: Rect, side: Vec2, lane: f32, pitch: f32) -> Curve {
    let Pos2 { x, y } = side_point(node, node.center(), side);
    let foot = (18.0 + 9.0 * lane).min(node.width() / 2.0 - 8.0);
    let (spread, far) = (52.0 + 75.0 * lane, y + side.y * (16.0 + pitch * (lane + 1.0)) / 0.75);
    Curve([pos2(x - foot, y), pos2(x - spread, far), pos2(x + spread, far), pos2(x + foot, y)])
}

/// A loop whose middle is `bend` from its state's centre, or further if that would be inside the state.
pub fn bent_loop(node: Rect, bend: Vec2) -> Curve {
    let rim = |way: Vec2| way / (way.abs() / (node.size() / 2.0)).max_elem();
    let out = if bend.length() < 1.0 { Vec2::UP } else { unit(bend) };
    let (across, reach) = (out.rot90(), bend.length().max(rim(out).length() + 30.0));
    let [start, end] = [1.0, -1.0].map(|side| node.center() + rim(rim(out) + across * 18.0 * side));
    let base = start.lerp(end, 0.5);
    let far = base + (node.center() + out * reach - base) / 0.75;
    Curve([start, far + across * 52.0, far - across * 52.0, end])
}

/// It goes out through one side of the box, where its label has room, and comes back to the state.
pub fn return_loop(outer: Rect, inner: Rect, side: Vec2, lane: f32, label_size: Vec2) -> Curve {
    let [rim, end] = [outer, inner].map(|rect| side_point(rect, inner.center(), side));
    let (along, depth) = (side.rot90().abs(), label_size.dot(side.abs()) + 6.0);
    let foot = along * (24.0 + 9.0 * lane).min(inner.size().dot(along) / 2.0 - 8.0);
    let spread = foot + along * (30.0 + 60.0 * lane);
    let far = rim + side * ((22.0 + depth * (lane + 0.5)) / 0.75 + rim.distance(end) / 6.0);
    Curve([rim - foot, far - spread, far + spread, end + foot])
}
