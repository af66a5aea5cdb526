//! Positions and angles, from a file's numbers.

use glam::DVec2;
use mien_base::limits;

/// Clamps a position that is far off the ground, so that no distance overflows.
pub(super) fn point(at: [f64; 2]) -> DVec2 {
    let reach = DVec2::splat(2.0 * limits::GROUND_SIDE_M);
    DVec2::from(at).clamp(-reach, reach)
}

pub(super) fn radians(degrees: f64) -> f64 {
    (degrees % 360.0).to_radians()
}
