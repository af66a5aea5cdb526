//! Shapes on the ground. Metres, x to the east, y to the south, and angles clockwise from east.

use glam::DVec2;

/// A rotated rectangle or ellipse.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    pub centre: DVec2,
    pub half_size: DVec2,
    /// The unit vector along its own x axis.
    pub axis: DVec2,
    pub is_round: bool,
}

/// The unit vector at an angle.
pub fn heading(angle_rad: f64) -> DVec2 {
    DVec2::new(libm::cos(angle_rad), libm::sin(angle_rad))
}

pub fn angle_of(direction: DVec2) -> f64 {
    libm::atan2(direction.y, direction.x)
}

impl Shape {
    fn to_local(self, point: DVec2) -> DVec2 {
        let offset = point - self.centre;
        DVec2::new(offset.dot(self.axis), self.axis.perp_dot(offset))
    }

    pub fn to_world(self, local: DVec2) -> DVec2 {
        self.centre + self.axis.rotate(local)
    }

    #[must_use]
    pub fn grown(self, margin: f64) -> Self {
        Self { half_size: self.half_size + margin, ..self }
    }

    /// The corners of the shape's axis-aligned bounding box.
    pub fn bounds(self) -> (DVec2, DVec2) {
        let reach = self.axis.abs() * self.half_size.x + self.axis.perp().abs() * self.half_size.y;
        (self.centre - reach, self.centre + reach)
    }

    #[inline]
    pub fn contains(self, point: DVec2) -> bool {
        let unit = self.to_local(point) / self.half_size;
        if self.is_round { unit.length_squared() <= 1.0 } else { unit.abs().max_element() <= 1.0 }
    }

    /// `point` itself if it is inside the shape, and otherwise a point of the border that faces it.
    pub fn nearest_point(self, point: DVec2) -> DVec2 {
        let unit = self.to_local(point) / self.half_size;
        let inside = if self.is_round { unit.clamp_length_max(1.0) } else { unit.clamp(-DVec2::ONE, DVec2::ONE) };
        self.to_world(inside * self.half_size)
    }

    /// A point inside the shape. Uniform `u` and `v` in 0..1 give uniform points.
    pub fn point_at(self, u: f64, v: f64) -> DVec2 {
        let unit =
            if self.is_round { heading(std::f64::consts::TAU * u) * v.sqrt() } else { DVec2::new(u, v) * 2.0 - 1.0 };
        self.to_world(unit * self.half_size)
    }

    /// Whether the segment between two points touches the shape.
    pub fn cuts(self, from: DVec2, to: DVec2) -> bool {
        let (from, to) = (self.to_local(from), self.to_local(to));
        if self.is_round {
            let (from, along) = (from / self.half_size, (to - from) / self.half_size);
            let nearest = (-from.dot(along) / along.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
            return (from + along * nearest).length_squared() <= 1.0;
        }
        // They touch unless the box's axes or the segment's normal separate them.
        let (middle, half) = ((from + to) * 0.5, (to - from) * 0.5);
        middle.abs().cmple(self.half_size + half.abs()).all()
            && middle.perp_dot(half).abs() <= self.half_size.dot(half.perp().abs())
    }
}
