//! Name tags and speech bubbles, placed so that they overlap neither each other nor the subjects' faces.

use egui::{Align2, Painter, Rect, Stroke, Vec2, vec2};

use super::crowd::VisiblePerson;
use super::{Audience, ProjectedScene};
use crate::paint::bubble;
use crate::paint::occupancy::Occupancy;
use crate::theme::font;
use crate::{Theme, text};

const MAX_NAMES: usize = 24;
/// Labels avoid only this many of the nearest faces.
const MAX_FACES: usize = 150;
/// A stage has room for one bubble in this many square points.
const AREA_PER_BUBBLE: f32 = 45_000.0;
/// A character's name is left out where a metre takes fewer points than this.
const NAMED_SCALE: f32 = 7.0;

impl ProjectedScene<'_> {
    /// Labels also avoid the `notice` rectangle.
    pub(super) fn paint_labels(
        &self,
        painter: &Painter,
        hovered: Option<usize>,
        notice: Option<Rect>,
        audience: Audience,
    ) {
        let (theme, screen, people) = (Theme::of(painter.ctx()), self.camera.screen, self.scene.people);
        let mut taken = Occupancy::default();
        // In a close-up, labels avoid only the subjects. One that dodged a passer-by would seem to belong to them.
        let matters = |seen: &&VisiblePerson| {
            self.subjects.is_empty() || self.subjects.contains(&seen.index) || people[seen.index].is_user
        };
        let faces =
            self.seen.iter().take(MAX_FACES).filter(|seen| !seen.is_in_the_way).filter(matters).map(|seen| seen.head);
        faces
            .chain(notice)
            .map(|face| face.intersect(screen))
            .filter(Rect::is_positive)
            .for_each(|face| taken.insert(face));

        let is_prominent = |index: usize| {
            [self.scene.selected, hovered].contains(&Some(index))
                || self.subjects.contains(&index)
                || people[index].is_user
        };
        let is_background =
            |seen: &VisiblePerson| !self.subjects.is_empty() || self.camera.scale_at(seen.depth_m) < NAMED_SCALE;
        let has_name = |seen: &VisiblePerson| match audience {
            Audience::User => is_prominent(seen.index) || (people[seen.index].is_named && !is_background(seen)),
            Audience::Therapist => is_prominent(seen.index),
            Audience::Client => false,
        };
        let user = if audience == Audience::User { "You" } else { "Client" };
        let has_speech = |seen: &VisiblePerson| {
            !people[seen.index].speech.is_empty() && (is_prominent(seen.index) || !is_background(seen))
        };
        let mut notable: Vec<_> = self.seen.iter().filter(|seen| has_name(seen) || has_speech(seen)).collect();
        let rank = |seen: &VisiblePerson| (self.scene.selected != Some(seen.index), !is_prominent(seen.index));
        notable.sort_by(|a, b| rank(a).cmp(&rank(b)).then(a.depth_m.total_cmp(&b.depth_m)));
        notable.truncate(4 * MAX_NAMES);
        notable.retain(|seen| screen.intersects(seen.head) && self.is_in_sight(seen));
        notable.truncate(MAX_NAMES);

        // Each bubble goes over its speaker's name, or else over their head.
        let mut anchors: Vec<_> = notable.iter().map(|seen| seen.head).collect();
        for (seen, anchor) in notable.iter().zip(&mut anchors).filter(|(seen, _)| has_name(seen)) {
            let (person, is_selected) = (&people[seen.index], self.scene.selected == Some(seen.index));
            let galley =
                text::line(painter, if person.is_user { user } else { person.name }, font::semibold(11.0), 120.0);
            let Some(tag) = taken.claim(around(seen.head, galley.size() + vec2(12.0, 4.0), 3.0, screen)) else {
                continue;
            };
            let (fill, foreground) = if is_selected {
                (theme.accent, theme.on_accent)
            } else {
                (theme.popup.gamma_multiply(0.85), theme.text)
            };
            painter.rect_filled(tag.shrink(0.5), tag.height() / 2.0, fill);
            text::place(painter, tag.center(), Align2::CENTER_CENTER, galley, foreground);
            if tag.bottom() <= seen.head.top() {
                *anchor = anchor.with_min_y(tag.top());
            }
        }
        let is_large = screen.height() > 320.0;
        let speakers = notable.iter().zip(anchors).filter(|(seen, _)| has_speech(seen));
        for (seen, anchor) in speakers.take(1 + (screen.area() / AREA_PER_BUBBLE) as usize) {
            let (size, width) = match is_large {
                true if audience == Audience::Client => (18.0, 300.0),
                true => (13.0, 200.0),
                false => (11.0, 130.0),
            };
            let galley = text::wrapped(painter, people[seen.index].speech, font::regular(size), width, 3);
            if let Some(rect) = taken.claim(around(anchor, galley.size() + vec2(18.0, 12.0), 6.0, screen)) {
                bubble::paint(painter, rect.shrink(1.0), seen.head.center(), galley);
            }
        }
    }

    /// Paints the focus ring round the whole picture.
    pub(super) fn paint_focus(&self, painter: &Painter) {
        let stroke = Stroke::new(1.5, Theme::of(painter.ctx()).accent);
        painter.rect_stroke(self.camera.screen, crate::theme::space::RADIUS, stroke, egui::StrokeKind::Inside);
    }
}

/// Candidate rectangles beside `owner`, best first, each clamped to the screen.
fn around(owner: Rect, size: Vec2, gap: f32, screen: Rect) -> impl Iterator<Item = Rect> {
    let inside = screen.shrink2(size / 2.0 + Vec2::splat(3.0));
    let reach = (owner.size() + size) / 2.0 + Vec2::splat(gap);
    let sides = [(0.0, -1.0), (-0.6, -1.0), (0.6, -1.0), (-1.0, -0.3), (1.0, -0.3), (0.0, 1.0)];
    let places = sides.into_iter().map(move |side| owner.center() + Vec2::from(side) * reach);
    places.map(move |center| Rect::from_center_size(center.max(inside.min).min(inside.max), size))
}
