//! Postures, gestures and poses.

mod blending;
mod files;
mod gaze;
mod hostile;
mod moving;

use mien_model::unstable::body::{Carriage, Cues, Joint, Library, Pose, animation_named};
use mien_model::unstable::compile::compile;
use mien_model::unstable::glam::Vec3;
use mien_model::unstable::ids::MotionId;
use mien_model::unstable::project::Project;

/// The built-in library with these files on top, which must be sound.
fn library(files: &[(&str, &str)]) -> Library {
    let compiled = compile(&Project::from_texts(files.iter().copied()));
    assert_eq!(compiled.diagnostics, []);
    compiled.program.motions.clone()
}

fn id(library: &Library, name: &str) -> MotionId {
    animation_named(library, name).unwrap_or_else(|| panic!("no {name}"))
}

fn weights(library: &Library, named: &[(&str, f32)]) -> Vec<(MotionId, f32)> {
    named.iter().map(|&(name, weight)| (id(library, name), weight)).collect()
}

fn settled(library: &Library, named: &[(&str, f32)], cues: Cues<'_>) -> Pose {
    let mut carriage = Carriage::new(0);
    carriage.settle(&Cues { weights: &weights(library, named), ..cues }, library);
    carriage.pose(library)
}

/// The pose after each of some ticks.
fn play(carriage: &mut Carriage, library: &Library, cues: Cues<'_>, ticks: usize) -> Vec<Pose> {
    let tick = |_| {
        carriage.advance(&Cues { animation_speed: 1.0, ..cues }, library);
        carriage.pose(library)
    };
    (0..ticks).map(tick).collect()
}

fn place_m(pose: &Pose, joint: Joint) -> Vec3 {
    pose.frames()[joint as usize].translation.into()
}

/// The farthest that any joint is in one pose from where it is in the other.
fn difference_m(a: &Pose, b: &Pose) -> f32 {
    a.frames().iter().zip(b.frames()).map(|(a, b)| a.translation.distance(b.translation)).fold(0.0, f32::max)
}

fn spread(values: impl Iterator<Item = f32> + Clone) -> f32 {
    values.clone().fold(f32::MIN, f32::max) - values.fold(f32::MAX, f32::min)
}
