//! One frame of the 3D stage: what is in it, and who is where.

use egui::{Pos2, Response, Ui, WidgetType};
use glam::{Vec2, Vec3};

use super::Viewpoint;
use super::camera::Camera;
use super::crowd::{self, Seen};
use super::figure::{DECAL_LIFT_M, Kit};
use super::frame::{Air, Frame, Instance, Material, Source};
use super::scene::Scene;
use super::scenery::Blockers;
use crate::Theme;
use crate::access::{self, MAX_EXPOSED};
use crate::theme::rgb;

pub struct Picture<'a> {
    pub scene: Scene<'a>,
    pub camera: Camera,
    /// Who the close-up is of. Empty for the other cameras.
    pub company: Vec<usize>,
    /// From the nearest to the farthest.
    pub seen: Vec<Seen>,
    blockers: Blockers,
}

impl<'a> Picture<'a> {
    pub fn take(scene: Scene<'a>, camera: Camera, viewpoint: Viewpoint, company: Vec<usize>) -> (Self, Frame) {
        let subjects_m: Vec<_> = match viewpoint {
            Viewpoint::Orbit => vec![camera.shot.focus_m],
            _ => company.iter().map(|&index| scene.head_m(&scene.people[index])).collect(),
        };
        let sight_m = (3.0 * camera.shot.distance_m).max(220.0);
        let mut frame = Frame::new(&camera, Air { zenith: rgb(0x86b6e6), horizon: rgb(0xdfebf3), sight_m });
        frame.add(Material::Sky, Source::Figures, Kit::get().sky, Instance::new(Vec3::ZERO, Vec2::X));
        let blockers = scene.scenery.draw(&mut frame, &camera, &subjects_m);
        let seen = crowd::draw(&mut frame, &scene, &camera, &company, viewpoint != Viewpoint::FirstPerson);
        (Self { scene, camera, company, seen, blockers }, frame)
    }

    /// A ring on the ground, which is never too small to see.
    pub(crate) fn add_ring(&self, frame: &mut Frame, at_m: Vec2, radius_m: f32, opacity: f32) {
        let at_m = self.scene.scenery.feet_m(at_m) + Vec3::Y * 1.5 * DECAL_LIFT_M;
        let radius_m = radius_m.max(7.0 / self.camera.scale_at(self.camera.depth_m(at_m)));
        // The ground is light in either theme.
        let ring = Instance::new(at_m, Vec2::X * radius_m).tinted(Theme::LIGHT.accent, opacity);
        frame.add(Material::Decal, Source::Figures, Kit::get().ring, ring);
    }

    pub fn is_in_sight(&self, seen: &Seen) -> bool {
        !seen.is_in_the_way && !self.blockers.hide(self.camera.eye_m, seen.head_m)
    }

    pub(crate) fn person_at(&self, pointer: Pos2) -> Option<usize> {
        let under = self.seen.iter().filter(|seen| seen.body.contains(pointer) && self.is_in_sight(seen));
        // Small figures have room to spare round them, which must not take a click from the one behind.
        let miss = |seen: &Seen| ((pointer.x - seen.body.center().x).abs() - 0.75 * seen.head.width()).max(0.0);
        under.min_by(|a, b| miss(a).total_cmp(&miss(b))).map(|seen| seen.index)
    }

    /// The point of the ground that shows under the pointer, or the nearest one to it.
    pub(crate) fn ground_at(&self, pointer: Pos2) -> Option<Vec2> {
        Some(self.camera.level_point_m(pointer, 0.0)?.clamp(Vec2::ZERO, self.scene.scenery.ground_m))
    }

    /// Tells assistive technology who is in sight, and gives whom it asked to click.
    pub(crate) fn expose(&self, ui: &Ui, response: &Response) -> Option<usize> {
        access::label(response, WidgetType::Other, "3D stage");
        if !access::is_on(response) {
            return None;
        }
        let mut requested = None;
        for seen in self.seen.iter().take(MAX_EXPOSED).filter(|seen| self.is_in_sight(seen)) {
            let person = &self.scene.people[seen.index];
            let label = if person.is_user { "You".to_owned() } else { format!("Character {}", person.name) };
            let (id, rect) = (response.id.with(seen.index), seen.body.intersect(self.camera.screen));
            if access::expose_part(ui, id, rect, &label, self.scene.selected == Some(seen.index)) {
                requested = Some(seen.index);
            }
            if !person.speech.is_empty() {
                ui.ctx().accesskit_node_builder(id, |node| node.set_description(person.speech));
            }
        }
        requested
    }
}
