//! One mesh for thousands of lines and dots, which would be slow as separate shapes.

use std::f32::consts::TAU;

use egui::epaint::{Vertex, WHITE_UV};
use egui::{Color32, Mesh, Painter, Pos2, Rect, Vec2};

/// Collects anti-aliased lines and convex shapes, in screen points.
pub struct ShapeBatch {
    mesh: Mesh,
    /// The width of the soft edge: one pixel.
    feather: f32,
}

impl ShapeBatch {
    pub fn new(painter: &Painter) -> Self {
        Self { mesh: Mesh::default(), feather: 1.0 / painter.pixels_per_point() }
    }

    pub fn line(&mut self, points: &[Pos2], width: f32, color: Color32) {
        let core = ((width - self.feather) / 2.0).max(0.0);
        let rim = core + self.feather;
        let clear = Color32::TRANSPARENT;
        for (index, &point) in points.iter().enumerate() {
            let along = points[(index + 1).min(points.len() - 1)] - points[index.saturating_sub(1)];
            let across = unit(along).rot90();
            let first = self.next_vertex();
            for (offset, color) in [(-rim, clear), (-core, color), (core, color), (rim, clear)] {
                self.mesh.colored_vertex(point + across * offset, color);
            }
            if index > 0 {
                for vertex in first..first + 3 {
                    self.quad([vertex - 4, vertex - 3, vertex + 1, vertex]);
                }
            }
        }
    }

    pub(crate) fn dashed_line(&mut self, points: &[Pos2], width: f32, color: Color32) {
        let length: f32 = points.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
        if !length.is_finite() {
            return;
        }
        // Dashes grow on a very long line, to bound the work.
        let period = (length / 300.0).max(10.0);
        let mut phase = 0.0;
        for pair in points.windows(2) {
            let (length, along) = (pair[0].distance(pair[1]), unit(pair[1] - pair[0]));
            let mut start = -phase;
            while start < length {
                let (from, to) = (f32::max(start, 0.0), f32::min(start + period * 0.55, length));
                if from < to {
                    self.line(&[pair[0] + along * from, pair[0] + along * to], width, color);
                }
                start += period;
            }
            phase = (phase + length) % period;
        }
    }

    /// Fills a roundish convex polygon. Its soft edge points away from `center`.
    pub(crate) fn convex(&mut self, center: Pos2, corners: impl ExactSizeIterator<Item = Pos2>, color: Color32) {
        let (first, count) = (self.next_vertex(), corners.len() as u32);
        let (feather, vertex) = (self.feather, |pos, color| Vertex { pos, uv: WHITE_UV, color });
        self.mesh.vertices.extend(corners.flat_map(|corner| {
            let outward = unit(corner - center) * feather;
            [vertex(corner - outward * 0.4, color), vertex(corner + outward * 0.8, Color32::TRANSPARENT)]
        }));
        let rim = (0..count).flat_map(|index| {
            let (this, next) = (first + 2 * index, if index + 1 < count { first + 2 * index + 2 } else { first });
            [this, this + 1, next + 1, this, next + 1, next]
        });
        self.mesh.indices.extend(rim);
        self.mesh.indices.extend((2..count).flat_map(|index| [first, first + 2 * index - 2, first + 2 * index]));
    }

    pub fn disc(&mut self, center: Pos2, radius: f32, sides: usize, color: Color32) {
        let corners = (0..sides).map(|side| center + Vec2::angled(side as f32 * TAU / sides as f32) * radius);
        self.convex(center, corners, color);
    }

    pub(crate) fn arrowhead(&mut self, tip: Pos2, direction: Vec2, length: f32, color: Color32) {
        let (base, wing) = (tip - direction * length, direction.rot90() * length * 0.48);
        self.convex(tip - direction * length * 0.6, [tip, base + wing, base - wing].into_iter(), color);
    }

    /// Fills a rectangle with hard edges.
    pub fn rect(&mut self, rect: Rect, color: Color32) {
        self.mesh.add_colored_rect(rect, color);
    }

    /// Like [`Self::rect`], but at least `least_side` wide and high, so that it stays visible when zoomed out.
    pub(crate) fn rect_at_least(&mut self, rect: Rect, least_side: f32, color: Color32) {
        self.rect(Rect::from_center_size(rect.center(), rect.size().max(Vec2::splat(least_side))), color);
    }

    pub fn paint(self, painter: &Painter) {
        if !self.mesh.is_empty() {
            painter.add(self.mesh);
        }
    }

    fn next_vertex(&self) -> u32 {
        self.mesh.vertices.len() as u32
    }

    fn quad(&mut self, [a, b, c, d]: [u32; 4]) {
        self.mesh.indices.extend([a, b, c, a, c, d]);
    }
}

/// The direction of a vector, or zero. Several times faster than `Vec2::normalized`, which calls `hypot`.
pub fn unit(vector: Vec2) -> Vec2 {
    let length = vector.length_sq().sqrt();
    if length > 0.0 { vector / length } else { Vec2::ZERO }
}
