//! Who is in the picture, in how much detail, and where on the screen.

use egui::{Rect, pos2};
use glam::{Vec2, Vec3, Vec3Swizzles as _};

use super::camera::Camera;
use super::figure::{Detail, HEIGHT_M, MAX_POSED};
use super::frame::Frame;
use super::scene::Scene;

/// Someone who is less high than this, in points, has no joints.
const POSED_HEIGHT: f32 = 11.0;
/// How many of the nearest may have each of the finer levels of detail.
const MOST_FINE: usize = 6;
const MOST_FAIR: usize = 30;
/// The opacity of someone who stands between the close-up and its people.
const IN_THE_WAY: f32 = 0.16;

/// Someone in the picture.
#[derive(Clone, Copy)]
pub struct Seen {
    pub index: usize,
    pub depth_m: f32,
    pub head_m: Vec3,
    /// On the screen.
    pub head: Rect,
    pub body: Rect,
    /// Faded, so as not to hide the close-up's people.
    pub is_in_the_way: bool,
}

/// Adds all whom the camera sees, and gives them from the nearest to the farthest.
pub fn draw(frame: &mut Frame, scene: &Scene<'_>, camera: &Camera, company: &[usize], shows_user: bool) -> Vec<Seen> {
    let in_view = scene.people.iter().enumerate().filter_map(|(index, person)| {
        let feet_m = scene.scenery.feet_m(person.at_m);
        let middle_m = feet_m + Vec3::Y * HEIGHT_M / 2.0;
        let is_seen = (shows_user || !person.is_user) && person.opacity > 0.01 && camera.sees(middle_m, 1.2);
        is_seen.then(|| (camera.depth_m(middle_m), index, feet_m))
    });
    let mut in_view: Vec<_> = in_view.collect();
    in_view.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));

    let mut seen = Vec::with_capacity(in_view.len());
    for (rank, (depth_m, index, feet_m)) in in_view.into_iter().enumerate() {
        let (person, scale) = (&scene.people[index], camera.scale_at(depth_m));
        let covers = |&member: &usize| is_between(person.at_m, camera.eye_m.xz(), scene.people[member].at_m);
        let is_in_the_way = !company.contains(&index) && company.iter().any(covers);
        let mut model = person.model(feet_m);
        let mut head_m = feet_m + Vec3::Y * (person.height_m() - 0.15);
        if is_in_the_way {
            model.opacity = model.opacity.min(IN_THE_WAY);
        }
        if rank < MAX_POSED && scale * HEIGHT_M >= POSED_HEIGHT {
            let pose = (scene.pose_of)(index);
            let detail = match scale * HEIGHT_M {
                150.0.. if company.contains(&index) => Detail::Fine,
                230.0.. if rank < MOST_FINE => Detail::Fine,
                60.0.. if rank < MOST_FAIR => Detail::Fair,
                _ => Detail::Coarse,
            };
            model.add_posed(frame, &pose, detail);
            head_m = model.head_m(&pose);
        } else {
            model.add_stiff(frame, scale);
        }
        let Some(middle) = camera.project(head_m) else { continue };
        // Perspective stretches what is near the edge of a wide picture.
        let stretch = (head_m.distance(camera.eye_m) / camera.depth_m(head_m)).min(1.5);
        let head = Rect::from_center_size(middle, egui::vec2(0.24 * stretch, 0.31) * scale * stretch);
        let feet = camera.project(feet_m).unwrap_or(pos2(middle.x, camera.screen.bottom()));
        let body = Rect::from_two_pos(head.center_top(), feet).expand2(egui::vec2((0.26 * scale).max(4.0), 2.0));
        if body.intersects(camera.screen) {
            seen.push(Seen { index, depth_m, head_m, head, body, is_in_the_way });
        }
    }
    seen
}

fn is_between(at_m: Vec2, eye_m: Vec2, subject_m: Vec2) -> bool {
    let (way, offset_m) = ((subject_m - eye_m).normalize_or_zero(), at_m - eye_m);
    offset_m.dot(way) < eye_m.distance(subject_m) - 0.3 && offset_m.perp_dot(way).abs() < 0.5
}
