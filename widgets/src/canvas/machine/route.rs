//! Routes each transition as a curve, and places its label.

use std::collections::HashMap;

use egui::{Pos2, Rect, Vec2, pos2, vec2};

use super::measure::TITLE_HEIGHT;
use super::{MachineDiagram, StateKind};
use crate::canvas::curve::Curve;
use crate::canvas::shapes::EdgeRoute;
use crate::paint::batch::unit;
use crate::paint::occupancy::Occupancy;

/// In a larger graph, curves do not steer round states and labels try fewer places.
const MAX_EDGES_ROUTED_WITH_CARE: usize = 300;
/// The least distance between transitions that lie one above the other.
const LANE: f32 = 44.0;
/// How far inside a box its transitions aim, which keeps them off its corners.
const BOX_INSET: Vec2 = vec2(50.0, 30.0);

/// An edge, by its index, and the nodes that it is drawn between.
#[derive(Clone, Copy)]
pub struct Link {
    pub edge: usize,
    pub from: usize,
    pub to: usize,
    pub label_size: Vec2,
}

/// Routes edges in batches. A batch keeps clear of the nodes and the labels that came before it.
pub struct Router<'a> {
    graph: MachineDiagram<'a>,
    with_care: bool,
    outlines: Vec<Rect>,
    /// What curves steer round.
    obstacles: Occupancy,
    /// What labels keep off.
    taken: Occupancy,
    routes: Vec<Option<EdgeRoute>>,
}

/// The transitions between one pair of states, in either direction.
#[derive(Default)]
struct Bundle {
    count: usize,
    routed: usize,
    largest_label: Vec2,
}

impl<'a> Router<'a> {
    pub fn new(graph: MachineDiagram<'a>, notes: &[Rect]) -> Self {
        let mut router = Self {
            graph,
            with_care: graph.edges.len() <= MAX_EDGES_ROUTED_WITH_CARE,
            outlines: vec![Rect::NOTHING; graph.nodes.len()],
            obstacles: Occupancy::default(),
            taken: Occupancy::default(),
            routes: vec![None; graph.edges.len()],
        };
        notes.iter().for_each(|&note| router.block(note));
        router
    }

    /// `footprint` includes the start marker and the caption.
    pub fn add_node(&mut self, index: usize, outline: Rect, footprint: Rect) {
        self.outlines[index] = outline;
        if self.graph.nodes[index].kind != StateKind::Open {
            return self.block(footprint);
        }
        let (title, inner) = (footprint.with_max_y(outline.top() + TITLE_HEIGHT), outline.shrink(4.0));
        let sides =
            [outline.with_max_x(inner.left()), outline.with_min_x(inner.right()), outline.with_min_y(inner.bottom())];
        sides.into_iter().chain([title]).for_each(|side| self.taken.insert(side));
    }

    fn block(&mut self, rect: Rect) {
        self.taken.insert(rect);
        if self.with_care {
            self.obstacles.insert(rect);
        }
    }

    /// Returns the bounds of the new curves and labels.
    pub fn route(&mut self, links: &[Link]) -> Rect {
        let pair = |link: &Link| (link.from.min(link.to), link.from.max(link.to));
        let mut bundles: HashMap<_, Bundle> = HashMap::default();
        for link in links {
            let bundle = bundles.entry(pair(link)).or_default();
            bundle.count += 1;
            bundle.largest_label = bundle.largest_label.max(link.label_size);
        }
        let mut bounds = Rect::NOTHING;
        for link in links {
            let bundle = bundles.entry(pair(link)).or_default();
            let curve = self.curve(link, bundle);
            bundle.routed += 1;
            let (label, anchor) = place_label(&curve, link.label_size, &self.taken, self.with_care);
            self.taken.insert(label);
            bounds = bounds.union(label);
            bounds.extend_with(curve.at(0.5));
            self.routes[link.edge] = Some(EdgeRoute { curve, label, anchor, bounds: curve.hull().union(label) });
        }
        bounds
    }

    pub fn into_routes(self) -> Vec<Option<EdgeRoute>> {
        self.routes
    }

    fn curve(&self, link: &Link, bundle: &Bundle) -> Curve {
        let (from, to) = (self.outlines[link.from], self.outlines[link.to]);
        let (lane, pitch) = (bundle.routed as f32, LANE.max(bundle.largest_label.y + 6.0));
        if link.from == link.to {
            return self_loop(from, lane, pitch);
        } else if self.graph.is_within(link.to, link.from) {
            return return_loop(from, to, lane, pitch);
        } else if self.graph.is_within(link.from, link.to) {
            let [a, b, c, d] = return_loop(to, from, lane, pitch).0;
            return Curve([d, c, b, a]);
        }
        let [start, end] = self.aims(link);
        if bundle.count == 1 {
            return lone_arc([start, end], [from, to], self.with_care.then_some(&self.obstacles));
        }
        // Both directions must agree on which side is which.
        let across = unit(end - start).rot90() * if link.from < link.to { 1.0 } else { -1.0 };
        let across = if across == Vec2::ZERO { Vec2::UP } else { across };
        let spacing = ((bundle.largest_label.x + 10.0) / across.x.abs()).min(pitch / across.y.abs());
        let offset = (lane - (bundle.count - 1) as f32 / 2.0) * spacing;
        Curve::arc(start, end, across * offset).between(from, to)
    }

    /// The points that a curve runs between: a state's centre, or the part of a box that is nearest to the other end.
    fn aims(&self, link: &Link) -> [Pos2; 2] {
        let [from, to] = [link.from, link.to].map(|index| {
            let outline = self.outlines[index];
            let is_box = self.graph.nodes[index].kind == StateKind::Open;
            Rect::from_center_size(
                outline.center(),
                if is_box { (outline.size() - 2.0 * BOX_INSET).max(Vec2::ZERO) } else { Vec2::ZERO },
            )
        });
        // The middle of the gap between them or, along an axis on which they overlap, of the overlap.
        let middle = from.min.max(to.min).lerp(from.max.min(to.max), 0.5);
        [from.clamp(middle), to.clamp(middle)]
    }
}

/// Loops nest above their state.
pub fn self_loop(node: Rect, lane: f32, pitch: f32) -> Curve {
    let (x, y) = (node.center().x, node.top());
    let foot = (18.0 + 9.0 * lane).min(node.width() / 2.0 - 8.0);
    let (spread, rise) = (52.0 + 75.0 * lane, (16.0 + pitch * (lane + 1.0)) / 0.75);
    Curve([pos2(x - foot, y), pos2(x - spread, y - rise), pos2(x + spread, y - rise), pos2(x + foot, y)])
}

/// From a box to a state within it. It goes out through the nearer of the top and the bottom, where its label has room.
fn return_loop(outer: Rect, inner: Rect, lane: f32, pitch: f32) -> Curve {
    let is_above = inner.top() - outer.top() < outer.bottom() - inner.bottom();
    let (rim, side, outward) =
        if is_above { (outer.top(), inner.top(), -1.0) } else { (outer.bottom(), inner.bottom(), 1.0) };
    let (x, spread) = (inner.center().x, 30.0 + 60.0 * lane);
    let foot = (24.0 + 9.0 * lane).min(inner.width() / 2.0 - 8.0);
    let y = rim + outward * ((pitch * (lane + 1.0)) / 0.75 + (rim - side).abs() / 6.0);
    Curve([pos2(x - foot, rim), pos2(x - foot - spread, y), pos2(x + foot + spread, y), pos2(x + foot, side)])
}

/// The curve of the only transition between two states: straight along an axis, slightly bowed on a diagonal, and bowed
/// further to avoid an obstacle.
fn lone_arc([start, end]: [Pos2; 2], [from, to]: [Rect; 2], obstacles: Option<&Occupancy>) -> Curve {
    let along = unit(end - start);
    let bow = ((end - start).dot(along) * 0.16).min(50.0) * along.x * along.y;
    let arc = |detour: f32| Curve::arc(start, end, along.rot90() * (detour - bow)).between(from, to);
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

/// Tries positions along the curve and then ever farther beside it, and picks the one with the least overlap.
fn place_label(curve: &Curve, size: Vec2, taken: &Occupancy, with_care: bool) -> (Rect, Pos2) {
    let along = [0.5, 0.4, 0.6, 0.3, 0.7, 0.22, 0.78].into_iter().map(|t| (curve.at(t), Vec2::ZERO));
    let beside = [-12.0, 6.0, 26.0, 52.0, 82.0, 120.0, 170.0].into_iter().flat_map(|gap| {
        [0.5, 0.3, 0.7].into_iter().flat_map(move |t| {
            let across = unit(curve.velocity(t)).rot90();
            [1.0, -1.0].map(|side| (curve.at(t), across * side * ((size / 2.0).dot(across.abs()) + gap)))
        })
    });
    let arrowhead = Rect::from_center_size(curve.end(), Vec2::splat(24.0));

    let mut best = (f32::INFINITY, Rect::from_center_size(curve.at(0.5), size), curve.at(0.5));
    for (anchor, offset) in along.chain(beside).take(if with_care { usize::MAX } else { 3 }) {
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
