use glam::{Quat, Vec3, vec3};
use mien_program::defs::body::{
    AnimationInput, AnimationState, EYES_IN_HEAD_M, HALO_POINTS, Joint, SkeletonPose, halo_point,
};

use super::{library, play, settled};

const OTHER_M: Vec3 = vec3(0.0, 1.61, 1.2);

fn facing(look_at_m: Vec3) -> AnimationInput<'static> {
    AnimationInput { attend_to_m: Some(OTHER_M), look_at_m: Some(look_at_m), ..AnimationInput::default() }
}

fn miss_deg(pose: &SkeletonPose, target_m: Vec3) -> f32 {
    let head = pose.frames()[Joint::Head as usize];
    let in_head = Quat::from_rotation_y(pose.eyes_rad.x) * Quat::from_rotation_x(-pose.eyes_rad.y) * Vec3::Z;
    head.transform_vector3(in_head).angle_between(target_m - head.transform_point3(EYES_IN_HEAD_M)).to_degrees()
}

fn heading_deg(pose: &SkeletonPose, joint: Joint) -> f32 {
    let ahead = pose.frames()[joint as usize].transform_vector3(Vec3::Z);
    ahead.x.atan2(ahead.z).to_degrees()
}

#[test]
fn the_eyes_find_the_other_whatever_a_posture_does_to_the_head() {
    let library = library(&[]);
    for name in library.iter().filter(|(.., motion)| !motion.is_gesture).map(|(_, name, _)| &**name) {
        for (x, is_seated) in [(0.0, false), (0.9, false), (-0.7, true)] {
            let other_m = Some(OTHER_M.with_x(x));
            let input =
                AnimationInput { attend_to_m: other_m, look_at_m: other_m, is_seated, ..AnimationInput::default() };
            assert!(miss_deg(&settled(&library, &[(name, 0.7)], input), OTHER_M.with_x(x)) < 0.2, "{name} at {x}");
        }
    }
}

#[test]
fn the_eyes_avert_at_once_and_the_head_follows_only_a_little() {
    let library = library(&[]);
    for index in 0..HALO_POINTS {
        let (mut animation_state, halo_m) = (AnimationState::new(0), halo_point(OTHER_M, index));
        animation_state.settle(&facing(OTHER_M), &library);
        let before = heading_deg(&animation_state.pose(&library), Joint::Head);
        let poses = play(&mut animation_state, &library, facing(halo_m), 30);
        assert!(poses.iter().all(|pose| miss_deg(pose, halo_m) < 0.2 && miss_deg(pose, OTHER_M) > 15.0));
        assert!((heading_deg(&poses[0], Joint::Head) - before).abs() < 1.0);
        assert!((1.0..9.0).contains(&(heading_deg(&poses[29], Joint::Head) - before).abs()), "{index}");
    }
}

#[test]
fn people_stand_a_little_oblique_until_they_turn_towards_or_away() {
    let library = library(&[]);
    let [towards, plain, away] = [("turn_towards", 0.6), ("smile", 1.0), ("turn_away", 0.6)]
        .map(|posture| heading_deg(&settled(&library, &[posture], facing(OTHER_M)), Joint::Chest).abs());
    assert!(towards < 1.0 && (10.0..20.0).contains(&plain) && away > 40.0, "{towards} {plain} {away}");
}

#[test]
fn the_head_and_eyes_keep_within_human_limits() {
    let library = library(&[]);
    for degrees in (-180..180).step_by(15) {
        let target_m = Quat::from_rotation_y((degrees as f32).to_radians()) * vec3(0.0, 4.0, 1.0);
        let pose = settled(&library, &[], AnimationInput { look_at_m: Some(target_m), ..AnimationInput::default() });
        assert!(heading_deg(&pose, Joint::Head).abs() < 85.0 && pose.eyes_rad.abs().max_element() < 0.8, "{degrees}");
    }
}
