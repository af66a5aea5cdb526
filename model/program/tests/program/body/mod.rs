//! Postures, gestures and poses.

mod blending;
mod files;
mod gaze;
mod hostile;
mod moving;

use glam::Vec3;
use mien_base::ids::MotionId;
use mien_program::compile::compile;
use mien_program::defs::body::{AnimationInput, AnimationState, Joint, MotionLibrary, SkeletonPose, animation_named};
use mien_program::files::project::ProjectFiles;

/// The built-in library with these files on top, which must be sound.
fn library(files: &[(&str, &str)]) -> MotionLibrary {
    let compiled = compile(&ProjectFiles::from_texts(files.iter().copied()));
    assert_eq!(compiled.diagnostics, []);
    compiled.program.motions.clone()
}

fn id(library: &MotionLibrary, name: &str) -> MotionId {
    animation_named(library, name).unwrap_or_else(|| panic!("no {name}"))
}

fn weights(library: &MotionLibrary, named: &[(&str, f32)]) -> Vec<(MotionId, f32)> {
    named.iter().map(|&(name, weight)| (id(library, name), weight)).collect()
}

fn settled(library: &MotionLibrary, named: &[(&str, f32)], input: AnimationInput<'_>) -> SkeletonPose {
    let mut animation_state = AnimationState::new(0);
    animation_state.settle(&AnimationInput { weights: &weights(library, named), ..input }, library);
    animation_state.pose(library)
}

/// The pose after each of some ticks.
fn play(
    animation_state: &mut AnimationState,
    library: &MotionLibrary,
    input: AnimationInput<'_>,
    ticks: usize,
) -> Vec<SkeletonPose> {
    let tick = |_| {
        animation_state.advance(&AnimationInput { animation_speed: 1.0, ..input }, library);
        animation_state.pose(library)
    };
    (0..ticks).map(tick).collect()
}

fn place_m(pose: &SkeletonPose, joint: Joint) -> Vec3 {
    pose.frames()[joint as usize].translation.into()
}

/// The farthest that any joint is in one pose from where it is in the other.
fn difference_m(a: &SkeletonPose, b: &SkeletonPose) -> f32 {
    a.frames().iter().zip(b.frames()).map(|(a, b)| a.translation.distance(b.translation)).fold(0.0, f32::max)
}

fn spread(values: impl Iterator<Item = f32> + Clone) -> f32 {
    values.clone().fold(f32::MIN, f32::max) - values.fold(f32::MAX, f32::min)
}
