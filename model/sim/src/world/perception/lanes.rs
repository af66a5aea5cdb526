//! Geometry on up to sixteen offsets at once. Scans take more of a crowd's time than anything else, and a loop of fixed
//! length has no branch to mispredict.

use glam::{BVec4A, DVec2, Vec2, Vec4};
use mien_base::geometry::Shape;

use crate::protocol::MM_PER_M;
use crate::protocol::SenseCone;

pub(super) const LANES: usize = 16;
/// Widens a cone, so that rounding never loses someone on its edge.
const EDGE: f64 = 1e-6;

/// A bit for each lane.
pub(super) type Mask = u32;

/// `QUADS` times four offsets from an observer, in millimetres.
#[derive(Clone, Copy)]
pub(super) struct Offsets<'a, const QUADS: usize> {
    pub east: &'a [f32],
    pub south: &'a [f32],
}

impl<const QUADS: usize> Offsets<'_, QUADS> {
    #[inline(always)]
    fn quads<T>(self, of: impl Fn(Vec4, Vec4) -> T) -> [T; QUADS] {
        std::array::from_fn(|quad| {
            of(Vec4::from_slice(&self.east[4 * quad..]), Vec4::from_slice(&self.south[4 * quad..]))
        })
    }

    #[inline(always)]
    pub fn within(self, cone: SenseCone, facing: Vec2) -> Mask {
        // Comparing squares that keep their sign saves a square root.
        let (reach, cos) = ((cone.reach_m * MM_PER_M) as f32, (cone.half_angle_cos - EDGE) as f32);
        let (reach_squared, cos_squared) = (Vec4::splat(reach * reach), cos * cos.abs());
        mask_of(self.quads(|east, south| {
            let (squared, ahead) = (east * east + south * south, east * facing.x + south * facing.y);
            squared.cmple(reach_squared) & (ahead * ahead.abs()).cmpge(squared * cos_squared)
        }))
    }

    /// Those whose line from `observer_m` touches any of the shapes, as in [`Shape::cuts`].
    #[inline]
    pub fn behind<'s>(self, shapes: impl Iterator<Item = &'s Shape>, observer_m: DVec2) -> Mask {
        let mut hidden = [BVec4A::FALSE; QUADS];
        let mut add = |cuts: [BVec4A; QUADS]| hidden.iter_mut().zip(cuts).for_each(|(all, more)| *all |= more);
        // Most walls are not turned, and these serve them all.
        let unturned = self.quads(|east, south| [east, south].map(|part| part * MM_PER_M.recip() as f32 * 0.5));
        for shape in shapes {
            let (offset_m, size) = (observer_m - shape.centre, shape.half_size.as_vec2());
            if !shape.is_round && shape.axis == DVec2::X {
                add(std::array::from_fn(|quad| cuts_box(offset_m.as_vec2(), unturned[quad], size)));
                continue;
            }
            let from = DVec2::new(offset_m.dot(shape.axis), shape.axis.perp_dot(offset_m)).as_vec2();
            let axis = (shape.axis * MM_PER_M.recip()).as_vec2();
            let local = |east: Vec4, south: Vec4| [east * axis.x + south * axis.y, south * axis.x - east * axis.y];
            add(match shape.is_round {
                true => self.quads(|east, south| cuts_ellipse(from, local(east, south), size)),
                false => self.quads(|east, south| cuts_box(from, local(east, south).map(|part| part * 0.5), size)),
            });
        }
        mask_of(hidden)
    }
}

#[inline(always)]
fn mask_of<const QUADS: usize>(quads: [BVec4A; QUADS]) -> Mask {
    (0..QUADS).fold(0, |mask, quad| mask | quads[quad].bitmask() << (4 * quad))
}

/// Whether lines touch a box round the origin. Each line is given by the way from its start to its middle.
#[inline(always)]
fn cuts_box(from: Vec2, [x, y]: [Vec4; 2], half_size: Vec2) -> BVec4A {
    (x + from.x).abs().cmple(x.abs() + half_size.x)
        & (y + from.y).abs().cmple(y.abs() + half_size.y)
        & (y * from.x - x * from.y).abs().cmple(y.abs() * half_size.x + x.abs() * half_size.y)
}

/// Whether lines touch an ellipse round the origin. Each line is given by the way from its start to its end.
#[inline(always)]
fn cuts_ellipse(from: Vec2, [x, y]: [Vec4; 2], half_size: Vec2) -> BVec4A {
    let (from, scale) = (from / half_size, half_size.recip());
    let (x, y) = (x * scale.x, y * scale.y);
    let nearest = -(x * from.x + y * from.y) / (x * x + y * y).max(Vec4::splat(f32::MIN_POSITIVE));
    let nearest = nearest.clamp(Vec4::ZERO, Vec4::ONE);
    let (x, y) = (x * nearest + from.x, y * nearest + from.y);
    (x * x + y * y).cmple(Vec4::ONE)
}

/// The first `count` lanes, or all.
#[inline]
pub(super) fn first(count: usize) -> Mask {
    (1 << count.min(LANES)) - 1
}

#[cfg(test)]
mod tests {
    use mien_base::geometry::heading;
    use mien_base::random::Rng;

    use super::*;

    #[test]
    fn lanes_are_hidden_by_the_shapes_that_cut_their_lines() {
        let (mut rng, mut hidden) = (Rng::new(1, &[]), 0);
        for round in 0..2000 {
            let mut point = |least: f64, most: f64| DVec2::new(rng.between(least, most), rng.between(least, most));
            let (centre, half_size, observer_m) = (point(900.0, 920.0), point(0.05, 6.0), point(900.0, 920.0));
            let axis = if round % 3 == 0 { DVec2::X } else { heading(point(0.0, 7.0).x) };
            let shape = Shape { centre, half_size, axis, is_round: round % 2 == 0 };
            let offsets_mm: [_; LANES] = std::array::from_fn(|_| point(-25e3, 25e3).round());
            let (east, south) = (&offsets_mm.map(|at| at.x as f32), &offsets_mm.map(|at| at.y as f32));
            let mask = Offsets::<4> { east, south }.behind([&shape].into_iter(), observer_m);
            for (lane, offset_mm) in offsets_mm.into_iter().enumerate() {
                let cuts = |margin_m| shape.grown(margin_m).cuts(observer_m, observer_m + offset_mm / MM_PER_M);
                assert!(
                    if mask >> lane & 1 == 1 { cuts(1e-3) } else { !cuts(-1e-3) },
                    "{shape:?} {observer_m} {offset_mm}"
                );
            }
            hidden += mask.count_ones();
        }
        assert!(hidden > 3000);
    }
}
