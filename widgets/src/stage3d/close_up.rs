//! The camera that frames a conversation.

use egui::Rect;
use glam::{Vec2, Vec3};

use super::camera_input::CameraAdjustment;
use super::scene::{Scene3d, StagePerson};
use crate::render::camera::{CameraShot, at_height, turn_between};
use crate::render::mesh::turn;

/// A person who is farther than this from the selected one is not framed with them.
const SUBJECT_RANGE_M: f32 = 4.5;
const MAX_SUBJECTS: usize = 8;
/// A face reads best when it is turned about this far from the camera.
const THREE_QUARTERS_RAD: f32 = 0.6;
const HEADINGS: usize = 36;
/// The camera changes side only if that lowers the cost by at least this much.
const MIN_GAIN_TO_MOVE: f32 = 0.45;
const EASE_S: f32 = 0.25;
/// The camera cuts to subjects farther away than this, and glides to nearer ones.
const CUT_M: f32 = 8.0;

#[derive(Clone, Debug, Default)]
pub struct CloseUpCamera {
    pub adjustment: CameraAdjustment,
    /// The chosen heading, and the current, eased shot.
    held: Option<(f32, CameraShot)>,
}

/// Who is in the close-up: first the selected person, then those they talk with or attend to.
pub fn subjects(scene: &Scene3d<'_>) -> Vec<usize> {
    let people = scene.people;
    let first = scene.selected.filter(|&index| index < people.len()).or((!people.is_empty()).then_some(0));
    let Some(first) = first else { return Vec::new() };
    let distance_m = |other: usize| people[other].at_m.distance(people[first].at_m);
    let talks_along =
        |&other: &usize| people[first].conversation.is_some_and(|id| people[other].conversation == Some(id));
    let is_near = |&other: &usize| other != first && other < people.len() && distance_m(other) < SUBJECT_RANGE_M;
    let mut others: Vec<_> = (0..people.len()).filter(talks_along).filter(is_near).collect();
    if others.is_empty() {
        others.extend(people[first].attends_to.filter(is_near));
    }
    others.sort_by(|&a, &b| distance_m(a).total_cmp(&distance_m(b)));
    [first].into_iter().chain(others).take(MAX_SUBJECTS).collect()
}

impl CloseUpCamera {
    /// Returns the shot, and whether the camera is still moving.
    pub fn follow(
        &mut self,
        scene: &Scene3d<'_>,
        subjects: &[usize],
        screen: Rect,
        elapsed_s: f32,
    ) -> Option<(CameraShot, bool)> {
        let members: Vec<_> = subjects.iter().map(|&index| &scene.people[index]).collect();
        let first = *members.first()?;
        // A small picture shows faces better without the feet.
        let lowest_m = if screen.height() < 300.0 { 0.45 } else { -0.1 };
        let points_m = members.iter().flat_map(|person| {
            let feet_m = scene.scenery.feet_m(person.at_m);
            let sides = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|side| at_height(side * 0.5, 1.0));
            // There is room over the head for a name and a bubble.
            [Vec3::Y * lowest_m, Vec3::Y * (person.height_m() + 0.42)]
                .into_iter()
                .chain(sides)
                .map(move |offset| feet_m + offset)
        });
        let (low_m, high_m) =
            points_m.clone().fold((Vec3::MAX, Vec3::MIN), |(low, high), at| (low.min(at), high.max(at)));
        let (focus_m, pitch_rad) = (low_m.midpoint(high_m), if members.len() > 2 { 0.24 } else { 0.12 });
        let from = |heading_rad: f32| {
            CameraShot { focus_m, heading_rad, pitch_rad, distance_m: 0.0, fov_rad: 0.52 }
                .framing(points_m.clone(), screen.aspect_ratio())
        };

        let held = self.held.filter(|(_, shot)| shot.focus_m.distance(focus_m) < CUT_M);
        let heading_rad = match held {
            // Once the user has chosen a side, the camera keeps to it.
            Some((heading_rad, _)) if self.adjustment.turn_rad != Vec2::ZERO => heading_rad,
            _ => best_heading(scene, subjects, from(held.map_or(0.0, |held| held.0)), held.map(|held| held.0)),
        };
        let wanted = from(heading_rad);
        let shot = held.map_or(wanted, |(_, shot)| eased(shot, wanted, elapsed_s));
        self.held = Some((heading_rad, shot));
        Some((self.adjustment.applied_to(shot, scene.head_m(first)), shot != wanted))
    }
}

/// The side from which faces show best, and the fewest people and walls are in the way.
fn best_heading(scene: &Scene3d<'_>, subjects: &[usize], shot: CameraShot, held_rad: Option<f32>) -> f32 {
    let (first, reach_m) = (&scene.people[subjects[0]], shot.distance_m + SUBJECT_RANGE_M);
    let blockers = scene.scenery.blockers_near(first.at_m, reach_m);
    let is_near = |person: &&StagePerson<'_>| person.at_m.distance_squared(first.at_m) < reach_m * reach_m;
    let near: Vec<_> = scene.people.iter().filter(is_near).take(200).collect();
    let cost = |heading_rad: f32| {
        let (eye_m, back) = (CameraShot { heading_rad, ..shot }.eye_m(), -Vec2::from_angle(heading_rad));
        let of_member = |(rank, &index): (usize, &usize)| {
            let member = &scene.people[index];
            // The head turns most of the way to whom they attend.
            let attended = member.attends_to.and_then(|other| scene.people.get(other));
            let toward = attended.map_or(Vec2::ZERO, |other| (other.at_m - member.at_m).normalize_or_zero());
            let turned_rad = (member.facing + 2.0 * toward).normalize_or(Vec2::X).angle_to(back).abs();
            let cover = |other: &&StagePerson<'_>| {
                let offset_m = other.at_m - member.at_m;
                let is_before = (0.05..shot.distance_m).contains(&offset_m.dot(back));
                if is_before { (1.0 - offset_m.perp_dot(back).abs() / 0.6).max(0.0) } else { 0.0 }
            };
            let is_walled = blockers.hide(eye_m, scene.head_m(member));
            let cost = (turned_rad - THREE_QUARTERS_RAD).powi(2) + 3.0 * near.iter().map(cover).sum::<f32>();
            (cost + if is_walled { 0.6 } else { 0.0 }) * if rank == 0 { 2.0 } else { 1.0 }
        };
        subjects.iter().enumerate().map(of_member).sum::<f32>()
    };
    let move_cost =
        |heading_rad: f32| held_rad.map_or(0.0, |held| MIN_GAIN_TO_MOVE + 0.3 * turn_between(held, heading_rad).abs());
    let others =
        (0..HEADINGS).map(|step| turn(step, HEADINGS)).map(|heading| (heading, cost(heading) + move_cost(heading)));
    let all = held_rad.map(|held| (held, cost(held))).into_iter().chain(others);
    all.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0.0, |(heading_rad, _)| heading_rad)
}

/// Exponential easing with a minimum speed, so that it arrives.
fn eased(from: CameraShot, to: CameraShot, elapsed_s: f32) -> CameraShot {
    let turn_rad = turn_between(from.heading_rad, to.heading_rad);
    let gap = from.focus_m.distance(to.focus_m) + (to.distance_m - from.distance_m).abs() + turn_rad.abs();
    let share = (1.0 - (-elapsed_s / EASE_S).exp()).max(0.2 * elapsed_s / gap);
    if share >= 1.0 || !gap.is_normal() {
        return to;
    }
    CameraShot {
        focus_m: from.focus_m.lerp(to.focus_m, share),
        heading_rad: from.heading_rad + turn_rad * share,
        pitch_rad: egui::lerp(from.pitch_rad..=to.pitch_rad, share),
        distance_m: egui::lerp(from.distance_m..=to.distance_m, share),
        ..to
    }
}
