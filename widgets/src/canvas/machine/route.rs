//! Routes each transition as a curve, and places its label.

use std::collections::HashMap;

use egui::{Pos2, Rect, Vec2, pos2, vec2};

use super::TransitionEdge;
use crate::canvas::curve::Curve;
use crate::canvas::shapes::EdgeRoute;
use crate::paint::batch::unit;
use crate::paint::occupancy::Occupancy;

/// In a larger graph, curves do not steer round states and labels try fewer places.
const MAX_EDGES_ROUTED_WITH_CARE: usize = 300;
/// The distance between transitions that lie one above the other: the height of the tallest label, and a gap.
const LANE: f32 = 44.0;

/// `taken` holds the rectangles that labels should avoid. An edge with a missing end gets no route.
pub fn route_all(
    edges: &[TransitionEdge],
    label_sizes: &[Vec2],
    nodes: &[Rect],
    mut taken: Occupancy,
) -> Vec<Option<EdgeRoute>> {
    let with_care = edges.len() <= MAX_EDGES_ROUTED_WITH_CARE;
    let pair = |edge: &TransitionEdge| (edge.from.min(edge.to), edge.from.max(edge.to));
    let mut bundles: HashMap<_, Bundle> = HashMap::default();
    for (edge, size) in edges.iter().zip(label_sizes) {
        let bundle = bundles.entry(pair(edge)).or_default();
        bundle.count += 1;
        bundle.widest_label = bundle.widest_label.max(size.x);
    }

    let curve_of = |edge: &TransitionEdge| {
        let (from, to) = (*nodes.get(edge.from)?, *nodes.get(edge.to)?);
        let bundle = bundles.get_mut(&pair(edge))?;
        let lane = bundle.routed;
        bundle.routed += 1;
        Some(if edge.from == edge.to {
            self_loop(from, lane)
        } else if bundle.count == 1 {
            lone_arc(from, to, with_care.then_some(&taken))
        } else {
            // Both directions must agree on which side is which.
            let across = unit(to.center() - from.center()).rot90() * if edge.from < edge.to { 1.0 } else { -1.0 };
            let across = if across == Vec2::ZERO { Vec2::UP } else { across };
            let spacing = ((bundle.widest_label + 10.0) / across.x.abs()).min(LANE / across.y.abs());
            let offset = (lane as f32 - (bundle.count - 1) as f32 / 2.0) * spacing;
            Curve::arc(from.center(), to.center(), across * offset).between(from, to)
        })
    };
    let curves: Vec<_> = edges.iter().map(curve_of).collect();

    let with_label = |(curve, &size): (Option<Curve>, &Vec2)| {
        let curve = curve?;
        let (label, anchor) = place_label(&curve, size, &taken, with_care);
        taken.insert(label);
        Some(EdgeRoute { curve, label, anchor, bounds: curve.hull().union(label) })
    };
    curves.into_iter().zip(label_sizes).map(with_label).collect()
}

/// The transitions between one pair of states, in either direction.
#[derive(Default)]
struct Bundle {
    count: usize,
    routed: usize,
    widest_label: f32,
}

/// Loops nest above their state.
pub fn self_loop(node: Rect, lane: usize) -> Curve {
    let lane = lane as f32;
    let (x, y) = (node.center().x, node.top());
    let foot = (18.0 + 9.0 * lane).min(node.width() / 2.0 - 8.0);
    let (spread, rise) = (52.0 + 75.0 * lane, (60.0 + LANE * lane) / 0.75);
    Curve([pos2(x - foot, y), pos2(x - spread, y - rise), pos2(x + spread, y - rise), pos2(x + foot, y)])
}

/// The curve of the only transition between two states: straight along an axis, slightly bowed on a diagonal, and bowed
/// further to avoid an obstacle.
fn lone_arc(from: Rect, to: Rect, obstacles: Option<&Occupancy>) -> Curve {
    let span = to.center() - from.center();
    let along = unit(span);
    let bow = (span.dot(along) * 0.16).min(50.0) * along.x * along.y;
    let arc = |detour: f32| Curve::arc(from.center(), to.center(), along.rot90() * (detour - bow)).between(from, to);
    let Some(obstacles) = obstacles else { return arc(0.0) };
    let (near_from, near_to) = (from.expand2(vec2(48.0, 36.0)), to.expand2(vec2(48.0, 36.0)));
    let is_clear = |curve: &Curve| {
        let samples = (1..24).map(|step| curve.at(step as f32 / 24.0));
        samples
            .filter(|&pos| !near_from.contains(pos) && !near_to.contains(pos))
            .all(|pos| obstacles.overlap(Rect::from_center_size(pos, Vec2::splat(12.0))) <= 0.0)
    };
    [0.0, -60.0, 60.0, -110.0, 110.0, -170.0, 170.0].into_iter().map(arc).find(is_clear).unwrap_or_else(|| arc(0.0))
}

/// Tries positions along the curve and then beside it, and picks the one with the least overlap.
fn place_label(curve: &Curve, size: Vec2, taken: &Occupancy, with_care: bool) -> (Rect, Pos2) {
    let along = [0.5, 0.4, 0.6, 0.3, 0.7, 0.22, 0.78].into_iter().map(|t| (curve.at(t), Vec2::ZERO));
    let across = unit(curve.velocity(0.5)).rot90();
    let clearance = (size / 2.0).dot(across.abs()) + 6.0;
    let beside = [0.0, 20.0, 46.0, 76.0].into_iter().flat_map(|gap| [1.0, -1.0].map(|side| side * (clearance + gap)));
    let candidates = along.chain(beside.map(|distance| (curve.at(0.5), across * distance)));
    let arrowhead = Rect::from_center_size(curve.end(), Vec2::splat(24.0));

    let mut best = (f32::INFINITY, Rect::from_center_size(curve.at(0.5), size), curve.at(0.5));
    for (anchor, offset) in candidates.take(if with_care { usize::MAX } else { 3 }) {
        let label = Rect::from_center_size(anchor + offset, size);
        let cost = taken.overlap(label.expand(2.0)) + if label.intersects(arrowhead) { 10.0 } else { 0.0 };
        if cost < best.0 {
            best = (cost, label, anchor);
        }
        if cost <= 0.0 {
            break;
        }
    }
    (best.1, best.2)
}
