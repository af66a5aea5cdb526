//! Paints the lines in which people wait.

use egui::{Painter, Pos2, Rect, Stroke};

use super::{Stage2dFrame, StageQueue};
use crate::Theme;
use crate::input::accessibility::{self, MAX_EXPOSED};
use crate::paint::batch::ShapeBatch;

impl Stage2dFrame<'_> {
    fn queues_in_view(&self) -> impl Iterator<Item = (&StageQueue<'_>, Vec<Pos2>)> {
        let on_screen =
            |queue: &StageQueue<'_>| queue.spots_m.iter().map(|&spot| self.camera.project(spot)).collect::<Vec<_>>();
        let all = self.scene.queues.iter().map(move |queue| (queue, on_screen(queue)));
        all.filter(|(_, spots)| spots.len() > 1 && Rect::from_points(spots).intersects(self.camera.screen))
    }

    /// A band under those who wait, and a dashed line from its head to what they wait for.
    pub(super) fn paint_queues(&self, painter: &Painter, theme: &Theme) {
        let radius = self.figure_radius() + 3.0;
        let band = theme.ground.lerp_to_gamma(theme.positive, 0.3);
        for (_, spots) in self.queues_in_view() {
            let mut batch = ShapeBatch::new(painter);
            batch.dashed_line(&spots[..2], 1.5, theme.positive);
            batch.paint(painter);
            spots[1..]
                .windows(2)
                .for_each(|leg| _ = painter.line_segment([leg[0], leg[1]], Stroke::new(2.0 * radius, band)));
            spots[1..].iter().for_each(|&spot| _ = painter.circle_filled(spot, radius, band));
        }
    }

    pub(super) fn expose_queues(&self) {
        for (index, (queue, spots)) in self.queues_in_view().take(MAX_EXPOSED).enumerate() {
            let (id, label) =
                (self.response.id.with(("queue", index)), format!("Line of {} at {}", spots.len() - 1, queue.label));
            accessibility::expose_part(self.ui, id, Rect::from_points(&spots).expand(4.0), &label, false);
        }
    }
}
