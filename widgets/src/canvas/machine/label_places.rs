//! Finds a place for a transition's label.

use egui::{Pos2, Rect, Vec2};

use crate::canvas::curve::Curve;
use crate::paint::batch::unit;
use crate::paint::occupancy::Occupancy;

const SAMPLES: usize = 32;
/// A place beside the curve costs this much, and any overlap with a state or a label costs more.
const DETACHED: f32 = 1.0;

/// Points along a curve, by which to tell how much of it a label would hide.
pub struct SampledLine {
    hull: Rect,
    points: [Pos2; SAMPLES],
}

impl SampledLine {
    pub fn of(curve: &Curve) -> Self {
        Self { hull: curve.hull(), points: std::array::from_fn(|step| curve.at(step as f32 / (SAMPLES - 1) as f32)) }
    }

    fn points_under(&self, label: Rect) -> usize {
        if self.hull.intersects(label) { self.points.iter().filter(|&&point| label.contains(point)).count() } else { 0 }
    }
}

/// Like [`place_label`], for a label that was put `offset` from the middle of its curve.
pub fn pinned_label(curve: &Curve, size: Vec2, offset: Vec2) -> (Rect, Pos2) {
    let centre = curve.at(0.5) + offset;
    let nearest =
        SampledLine::of(curve).points.into_iter().min_by(|a, b| a.distance(centre).total_cmp(&b.distance(centre)));
    (Rect::from_center_size(centre, size), nearest.unwrap_or(centre))
}

/// Returns the label, and the point of the curve that it belongs to. It takes the free place on the curve that hides the
/// least of the `other_lines`, or else the nearest free one beside it. Without `other_lines`, it tries only a few.
pub fn place_label<'a>(
    curve: &Curve,
    size: Vec2,
    taken: &Occupancy,
    other_lines: Option<impl Iterator<Item = &'a SampledLine> + Clone>,
) -> (Rect, Pos2) {
    let along = [0.5, 0.4, 0.6, 0.3, 0.7, 0.22, 0.78, 0.45, 0.55, 0.35, 0.65, 0.15, 0.85]
        .into_iter()
        .map(|t| (curve.at(t), Vec2::ZERO));
    let beside = [-12.0, 6.0, 26.0, 52.0, 82.0, 120.0, 170.0].into_iter().flat_map(|gap| {
        [0.5, 0.3, 0.7].into_iter().flat_map(move |t| {
            let across = unit(curve.velocity(t)).rot90();
            [1.0, -1.0].map(|side| (curve.at(t), across * side * ((size / 2.0).dot(across.abs()) + gap)))
        })
    });
    let arrowhead = Rect::from_center_size(curve.end(), Vec2::splat(24.0));

    let mut best = (f32::INFINITY, Rect::from_center_size(curve.at(0.5), size), curve.at(0.5));
    for (anchor, offset) in along.chain(beside).take(if other_lines.is_some() { usize::MAX } else { 3 }) {
        let least = if offset == Vec2::ZERO { 0.0 } else { DETACHED };
        if best.0 <= least {
            break;
        }
        let label = Rect::from_center_size(anchor + offset, size);
        let overlap = taken.overlap(label.expand(2.0)) + if label.intersects(arrowhead) { 10.0 } else { 0.0 };
        // A leader that ended under another label would seem to belong to that.
        let overlap = overlap + taken.overlap(Rect::from_center_size(anchor, Vec2::splat(4.0)));
        let hidden =
            || other_lines.clone().into_iter().flatten().map(|line| line.points_under(label)).sum::<usize>() as f32;
        let cost = match overlap {
            0.0 if offset == Vec2::ZERO => DETACHED * (1.0 - 1.0 / (1.0 + hidden())),
            _ => DETACHED + overlap,
        };
        if cost < best.0 {
            best = (cost, label, anchor);
        }
    }
    (best.1, best.2)
}
