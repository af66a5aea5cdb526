//! Routes each transition as a curve, and places its label.

use std::collections::HashMap;

use egui::{Pos2, Rect, Vec2, vec2};

use super::label_places::{SampledLine, pinned_label, place_label};
use super::loops::{bent_loop, return_loop, self_loop, side_point};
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
    /// For each node, the directions in which its transitions leave and arrive. Empty in a large graph.
    directions: Vec<Vec<Vec2>>,
    lines: Vec<SampledLine>,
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
    pub fn new(graph: MachineDiagram<'a>, centres: &[Pos2], notes: &[Rect]) -> Self {
        let with_care = graph.edges.len() <= MAX_EDGES_ROUTED_WITH_CARE;
        let mut directions = vec![Vec::new(); graph.nodes.len()];
        let is_beside = |&(from, to): &(usize, usize)| !graph.is_within(from, to) && !graph.is_within(to, from);
        for (from, to) in
            graph.edges.iter().filter(|_| with_care).filter_map(|edge| graph.drawn_ends(edge)).filter(is_beside)
        {
            let direction = unit(centres[to] - centres[from]);
            directions[from].push(direction);
            directions[to].push(-direction);
        }
        let mut router = Self {
            graph,
            with_care,
            outlines: vec![Rect::NOTHING; graph.nodes.len()],
            directions,
            lines: Vec::new(),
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
        let curve_of = |link: &Link| {
            let bundle = bundles.entry(pair(link)).or_default();
            let curve = self.curve(link, bundle);
            bundle.routed += 1;
            self.graph.edges[link.edge].bend.map_or(curve, |bend| self.bent(link, curve, bend))
        };
        let curves: Vec<_> = links.iter().map(curve_of).collect();
        let first = self.lines.len();
        self.lines.extend(curves.iter().filter(|_| self.with_care).map(SampledLine::of));

        let edges = self.graph.edges;
        let pinned = |link: &Link, curve: &Curve| {
            edges[link.edge].label_offset.map(|offset| pinned_label(curve, link.label_size, offset))
        };
        for (label, _) in links.iter().zip(&curves).filter_map(|(link, curve)| pinned(link, curve)) {
            self.taken.insert(label);
        }

        let mut bounds = Rect::NOTHING;
        for (index, (link, curve)) in links.iter().zip(curves).enumerate() {
            let others = self.lines.iter().enumerate().filter(|&(line, _)| line != first + index).map(|(_, line)| line);
            let (label, anchor) = pinned(link, &curve)
                .unwrap_or_else(|| place_label(&curve, link.label_size, &self.taken, self.with_care.then_some(others)));
            self.taken.insert(label);
            bounds = bounds.union(label);
            bounds.extend_with(curve.at(0.5));
            let bend = edges[link.edge].bend.unwrap_or_else(|| curve.at(0.5) - self.halfway(link));
            self.routes[link.edge] = Some(EdgeRoute { curve, bend, label, anchor, bounds: curve.hull().union(label) });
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
            return self_loop(from, self.loop_side(link.from), lane, pitch);
        } else if self.graph.is_within(link.to, link.from) {
            return return_loop(from, to, self.return_side(link.from, link.to), lane, bundle.largest_label);
        } else if self.graph.is_within(link.from, link.to) {
            let [a, b, c, d] =
                return_loop(to, from, self.return_side(link.to, link.from), lane, bundle.largest_label).0;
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

    fn halfway(&self, link: &Link) -> Pos2 {
        let [start, end] = self.aims(link);
        start.lerp(end, 0.5)
    }

    /// The curve of a transition that was dragged. `automatic` is the one that it would have had.
    fn bent(&self, link: &Link, automatic: Curve, bend: Vec2) -> Curve {
        let (from, to) = (self.outlines[link.from], self.outlines[link.to]);
        if link.from == link.to {
            bent_loop(from, bend)
        } else if self.graph.is_within(link.to, link.from) || self.graph.is_within(link.from, link.to) {
            let ([a, b, c, d], pull) = (automatic.0, (self.halfway(link) + bend - automatic.at(0.5)) / 0.75);
            Curve([a, b + pull, c + pull, d])
        } else {
            let [start, end] = self.aims(link);
            Curve::arc(start, end, bend).between(from, to)
        }
    }

    /// Above a state, unless that is where its other transitions mostly run.
    fn loop_side(&self, node: usize) -> Vec2 {
        if self.directions[node].iter().map(|direction| direction.y).sum::<f32>() < -0.4 {
            Vec2::DOWN
        } else {
            Vec2::UP
        }
    }

    /// The side of a box with the shortest free way to a state within it.
    fn return_side(&self, outer: usize, inner: usize) -> Vec2 {
        let (outer, state) = (self.outlines[outer], self.outlines[inner]);
        let has_loops = self.with_care && self.graph.edges.iter().any(|edge| (edge.from, edge.to) == (inner, inner));
        let cost = |&side: &Vec2| {
            let [from, to] = [state, outer].map(|rect| side_point(rect, state.center(), side));
            let way = Rect::from_two_pos(from + side * 8.0, to).expand2(side.rot90().abs() * 20.0);
            let is_in_use = (has_loops && side == self.loop_side(inner))
                || (side == Vec2::LEFT && self.graph.nodes[inner].is_inner_start);
            let penalties = [(self.obstacles.overlap(way) > 0.0, 1000.0), (is_in_use, 800.0), (side.x != 0.0, 100.0)];
            let penalty: f32 = penalties.into_iter().filter(|(applies, _)| *applies).map(|(_, cost)| cost).sum();
            let crossed = self.directions[inner].iter().filter(|direction| direction.dot(side) > 0.8).count();
            from.distance(to) + penalty + 300.0 * crossed as f32
        };
        [Vec2::DOWN, Vec2::UP, Vec2::RIGHT, Vec2::LEFT]
            .into_iter()
            .min_by(|a, b| cost(a).total_cmp(&cost(b)))
            .unwrap_or(Vec2::DOWN)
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
