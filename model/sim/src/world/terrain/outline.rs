//! Convex outlines of shapes, and the polygons that they are cut from.

use std::f64::consts::{PI, TAU};

use glam::DVec2;
use mien_base::geometry::{Shape, heading};
use smallvec::SmallVec;

/// A line does not cut a polygon that reaches less far than this across it.
const SLIVER_M: f64 = 1e-4;
const MOST_SIDES: usize = 256;

/// The points whose `distance` is 0. Its front is the side that the normal points to.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line {
    pub normal: DVec2,
    pub offset_m: f64,
}

/// The corners of a convex polygon, in the order of rising angle.
pub(super) type Polygon = SmallVec<[DVec2; 8]>;

/// A convex polygon that encloses a shape and a margin round it.
#[derive(Debug)]
pub(super) struct Outline {
    /// Their normals point outward. The four of the bounding box come first, so that each later one cuts only a corner.
    sides: Vec<Line>,
    pub low: DVec2,
    pub high: DVec2,
}

/// Where a polygon lies, relative to an outline.
pub(super) enum Overlap {
    Outside,
    Inside,
    /// The first side that cuts it.
    CutBy(Line),
}

impl Line {
    pub fn distance(self, point: DVec2) -> f64 {
        self.normal.dot(point) - self.offset_m
    }

    /// The least and the greatest distance of a polygon's corners.
    fn extent(self, polygon: &[DVec2]) -> (f64, f64) {
        let distances = polygon.iter().map(|&corner| self.distance(corner));
        distances.fold((f64::MAX, f64::MIN), |(least, most), distance| (least.min(distance), most.max(distance)))
    }

    pub fn cuts(self, polygon: &[DVec2]) -> bool {
        let (least, most) = self.extent(polygon);
        least < -SLIVER_M && most > SLIVER_M
    }

    /// The parts in front and behind, and the ends of the cut in the direction of `normal.perp()`.
    pub fn split(self, polygon: &[DVec2]) -> ([Polygon; 2], [DVec2; 2]) {
        let (mut parts, mut cut) = ([Polygon::new(), Polygon::new()], [DVec2::ZERO; 2]);
        for (from, to) in edges(polygon) {
            let (here, there) = (self.distance(from), self.distance(to));
            let side = usize::from(here < 0.0);
            parts[side].push(from);
            if (here < 0.0) != (there < 0.0) {
                let crossing = from.lerp(to, here / (here - there));
                parts.iter_mut().for_each(|part| part.push(crossing));
                cut[1 - side] = crossing;
            }
        }
        parts.iter_mut().for_each(|part| part.dedup_by(|a, b| a.distance_squared(*b) < 1e-18));
        (parts, cut)
    }
}

impl Outline {
    /// A round shape's outline is about `tolerance_m` too large at its corners.
    pub fn new(shape: Shape, margin_m: f64, tolerance_m: f64) -> Self {
        let grown = shape.half_size + margin_m;
        let count = match shape.is_round {
            true => {
                let wanted = PI * (grown.max_element() / (2.0 * tolerance_m)).sqrt();
                (wanted as usize).clamp(8, MOST_SIDES).next_power_of_two()
            }
            false if margin_m > 0.0 => 8,
            false => 4,
        };
        let side = |index: usize| {
            let turn = heading(TAU * (index.reverse_bits() >> (usize::BITS - count.ilog2())) as f64 / count as f64);
            let normal = if shape.is_round { (turn / grown).normalize() } else { turn };
            let scaled = normal * shape.half_size;
            let reach_m = if shape.is_round { scaled.length() } else { scaled.abs().element_sum() };
            let normal = shape.axis.rotate(normal);
            Line { normal, offset_m: normal.dot(shape.centre) + reach_m + margin_m }
        };
        let (low, high) = shape.grown(margin_m).bounds();
        Self { sides: (0..count).map(side).collect(), low, high }
    }

    pub fn overlap(&self, polygon: &[DVec2], (low, high): (DVec2, DVec2)) -> Overlap {
        if (self.low + SLIVER_M).cmpge(high).any() || (self.high - SLIVER_M).cmple(low).any() {
            return Overlap::Outside;
        }
        let mut overlap = Overlap::Inside;
        for &side in &self.sides {
            let (least, most) = side.extent(polygon);
            if least >= -SLIVER_M {
                return Overlap::Outside;
            }
            if most > SLIVER_M && matches!(overlap, Overlap::Inside) {
                overlap = Overlap::CutBy(side);
            }
        }
        overlap
    }
}

pub(super) fn edges(polygon: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> {
    polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1))
}

pub(super) fn bounds_of(polygon: &[DVec2]) -> (DVec2, DVec2) {
    polygon.iter().fold((DVec2::MAX, DVec2::MIN), |(low, high), &corner| (low.min(corner), high.max(corner)))
}

pub(super) fn area_m2(polygon: &[DVec2]) -> f64 {
    edges(polygon).map(|(from, to)| (from - polygon[0]).perp_dot(to - polygon[0])).sum::<f64>() / 2.0
}

pub(in crate::world) fn nearest_on_segment(from: DVec2, to: DVec2, point: DVec2) -> DVec2 {
    let along = to - from;
    from + along * ((point - from).dot(along) / along.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0)
}

/// Where on a segment a convex function is least, to within a few centimetres.
pub(super) fn least_on([mut start, mut end]: [DVec2; 2], value: impl Fn(DVec2) -> f64) -> DVec2 {
    while start.distance_squared(end) > 0.01 {
        let [a, b] = [0.45, 0.55].map(|share| start.lerp(end, share));
        (start, end) = if value(a) < value(b) { (start, b) } else { (a, end) };
    }
    start.midpoint(end)
}
