//! Which parts of the scenery a camera draws, which it cuts down, and what the rest hides.

use glam::{Vec2, Vec3, Vec3Swizzles as _};

use super::buildings::ROOM_HEIGHT_M;
use super::{Item, Prop, Scenery, is_within};
use crate::stage3d::camera::{Camera, raised};
use crate::stage3d::frame::{Frame, Instance, Material, Source};

/// With fewer points than this for a metre, windows and chairs are left out.
const DETAIL_SCALE: f32 = 3.0;

/// Tall things, each with the corners of its bulk.
#[derive(Default)]
pub struct Blockers(Vec<(Item, [Vec3; 2])>);

impl Blockers {
    pub fn hide(&self, eye_m: Vec3, point_m: Vec3) -> bool {
        self.0.iter().any(|(item, bulk_m)| item.is_between(*bulk_m, eye_m, point_m))
    }
}

impl Scenery {
    pub(in crate::stage3d) fn blockers_near(&self, point_m: Vec2, reach_m: f32) -> Blockers {
        let near = self.items.iter().filter(|item| item.center_m.distance(point_m) < item.reach_m + reach_m);
        Blockers(near.filter_map(|item| Some((*item, self.forms[item.form].bulk_m?))).collect())
    }

    /// Adds what the camera sees, but cuts down whatever hides one of `subjects_m`. Returns what is left standing.
    pub(in crate::stage3d) fn draw(&self, frame: &mut Frame, camera: &Camera, subjects_m: &[Vec3]) -> Blockers {
        let (eye_m, mut standing) = (camera.eye_m, Blockers::default());
        // From far above, the patches on the land need more room to stay clear of it.
        let land = Instance::new(Vec3::NEG_Y * eye_m.y * 1e-4, Vec2::X);
        frame.add(Material::Ground, Source::Scenery, self.land, land);
        if let Some((room, ceiling)) = self.room
            && eye_m.y < ROOM_HEIGHT_M
            && (is_within(room, eye_m.xz()) || subjects_m.iter().any(|subject_m| is_within(room, subject_m.xz())))
        {
            frame.add(Material::Solid, Source::Scenery, ceiling, Instance::new(Vec3::ZERO, Vec2::X));
        }
        for item in &self.items {
            let (form, center_m) = (&self.forms[item.form], raised(item.center_m, 0.0));
            let scale = camera.scale_at(camera.depth_m(center_m) - item.reach_m);
            if !camera.sees(center_m, item.reach_m) || scale * item.reach_m < 2.0 {
                continue;
            }
            let mut add =
                |material, part| frame.add(material, Source::Scenery, part, Instance::new(center_m, item.axis));
            add(Material::Ground, form.ground);
            let screens = |bulk_m| subjects_m.iter().any(|&subject_m| item.screens(bulk_m, eye_m, subject_m));
            if form.bulk_m.is_some_and(screens) || self.hides_room(item, eye_m) {
                add(Material::Solid, form.stump);
                continue;
            }
            add(Material::Solid, form.solid);
            if scale > DETAIL_SCALE {
                add(Material::Solid, form.detail);
                add(Material::Decal, form.shadow);
                standing.0.extend(form.bulk_m.map(|bulk_m| (*item, bulk_m)));
            }
        }
        standing
    }

    /// As in a doll's house, a camera from above sees only the walls that have nothing of the room behind them.
    fn hides_room(&self, item: &Item, eye_m: Vec3) -> bool {
        let across = if item.half_size_m.x > item.half_size_m.y { item.axis.perp() } else { item.axis };
        let behind_m = item.center_m + across * (item.center_m - eye_m.xz()).dot(across).signum();
        item.prop == Prop::Partition
            && eye_m.y > ROOM_HEIGHT_M
            && self.room.is_some_and(|(room, _)| is_within(room, behind_m))
    }
}

impl Item {
    /// Whether it must go for a subject to be seen well.
    fn screens(&self, [low_m, high_m]: [Vec3; 2], eye_m: Vec3, subject_m: Vec3) -> bool {
        // Wide at the camera's end, where it would fill much of the picture, and exact at the subject's.
        let margin_m = raised(Vec2::splat(0.8), 0.3);
        self.is_between([low_m, high_m], eye_m, subject_m)
            || self.is_between([low_m - margin_m, high_m + margin_m], eye_m, eye_m.midpoint(subject_m))
    }

    fn is_between(&self, [low_m, high_m]: [Vec3; 2], from_m: Vec3, to_m: Vec3) -> bool {
        let from_m = self.own(from_m);
        let pace = (self.own(to_m) - from_m).map(|part| if part == 0.0 { f32::MAX } else { part.recip() });
        let (first, second) = ((low_m - from_m) * pace, (high_m - from_m) * pace);
        first.min(second).max_element().max(0.0) <= first.max(second).min_element().min(1.0)
    }
}
