use egui::{Pos2, Rect, Vec2};

use crate::paint::batch::unit;

/// A cubic Bézier curve.
#[derive(Clone, Copy, Debug, Default)]
pub struct Curve(pub [Pos2; 4]);

impl Curve {
    /// An arc whose midpoint is offset by `bulge` from the straight line's.
    pub(crate) fn arc(from: Pos2, to: Pos2, bulge: Vec2) -> Self {
        let pull = bulge * (4.0 / 3.0);
        Self([from, from.lerp(to, 1.0 / 3.0) + pull, from.lerp(to, 2.0 / 3.0) + pull, to])
    }

    pub fn start(&self) -> Pos2 {
        self.0[0]
    }

    pub fn end(&self) -> Pos2 {
        self.0[3]
    }

    pub fn at(&self, t: f32) -> Pos2 {
        let ([a, b, c, d], s) = (self.0, 1.0 - t);
        a + (b - a) * (3.0 * s * s * t) + (c - a) * (3.0 * s * t * t) + (d - a) * (t * t * t)
    }

    pub(crate) fn velocity(&self, t: f32) -> Vec2 {
        let ([a, b, c, d], s) = (self.0, 1.0 - t);
        ((b - a) * (s * s) + (c - b) * (2.0 * s * t) + (d - c) * (t * t)) * 3.0
    }

    pub fn map(&self, transform: impl Fn(Pos2) -> Pos2) -> Self {
        Self(self.0.map(transform))
    }

    /// The part between two values of the parameter.
    pub fn part(&self, from: f32, to: f32) -> Self {
        let (start, end, third) = (self.at(from), self.at(to), (to - from) / 3.0);
        Self([start, start + self.velocity(from) * third, end - self.velocity(to) * third, end])
    }

    /// The part after the curve leaves `source` and before it enters `target`.
    pub fn between(&self, source: Rect, target: Rect) -> Self {
        let crossing = |rect: Rect, mut inside: f32, mut outside: f32| {
            for _ in 0..14 {
                let middle = (inside + outside) / 2.0;
                if rect.contains(self.at(middle)) { inside = middle } else { outside = middle }
            }
            inside
        };
        let (from, to) = (crossing(source, 0.0, 1.0), crossing(target, 1.0, 0.0));
        if from < to { self.part(from, to) } else { *self }
    }

    /// A bounding rectangle of the curve.
    pub(crate) fn hull(&self) -> Rect {
        Rect::from_points(&self.0)
    }

    /// Points that follow the curve to within a fraction of a unit, with at most `max_segments` between them.
    pub fn points(&self, max_segments: usize) -> impl Iterator<Item = Pos2> {
        let [a, b, c, d] = self.0;
        let bend_sq = ((c - b) - (b - a)).length_sq().max(((d - c) - (c - b)).length_sq());
        let segments = ((bend_sq.sqrt() * 4.0).sqrt().ceil() as usize).clamp(1, max_segments);
        (0..=segments).map(move |step| self.at(step as f32 / segments as f32))
    }

    /// It goes by the bounding boxes of short pieces, and so may count a near miss.
    pub(crate) fn passes_through(&self, rect: Rect) -> bool {
        let at = |step: u8| self.at(f32::from(step) / 32.0);
        (0..32).any(|step| Rect::from_two_pos(at(step), at(step + 1)).intersects(rect))
    }

    /// The curve with the same ends, whose middle is moved by `offset`.
    pub(crate) fn bent(&self, offset: Vec2) -> Self {
        let ([a, b, c, d], pull) = (self.0, offset * (4.0 / 3.0));
        Self([a, b + pull, c + pull, d])
    }

    pub(crate) fn distance_to(&self, pos: Pos2) -> f32 {
        let to_segment = |(from, to): (Pos2, Pos2)| {
            let along = unit(to - from);
            let reach = (pos - from).dot(along).min((to - from).dot(along)).max(0.0);
            pos.distance_sq(from + along * reach)
        };
        self.points(32).zip(self.points(32).skip(1)).map(to_segment).fold(f32::INFINITY, f32::min).sqrt()
    }
}
