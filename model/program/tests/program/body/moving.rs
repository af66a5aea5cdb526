use glam::{Quat, Vec2, Vec3, vec3};
use mien_base::time::TICK_S;
use mien_program::defs::body::{
    AnimationInput, AnimationState, EYES_IN_HEAD_M, FootPlanter, Joint, SkeletonPose, eye_height_m,
};

use super::{difference_m, id, library, place_m, play, settled, spread, weights};

fn heel_and_toes_m(pose: &SkeletonPose, foot: Joint) -> [Vec3; 2] {
    [-0.05, 0.14].map(|ahead_m| pose.frames()[foot as usize].transform_point3(vec3(0.0, -0.08, ahead_m)))
}

fn lowest_m(pose: &SkeletonPose) -> f32 {
    let points = [Joint::LeftFoot, Joint::RightFoot].into_iter().flat_map(|foot| heel_and_toes_m(pose, foot));
    points.map(|point| point.y).fold(f32::MAX, f32::min)
}

#[test]
fn at_any_speed_and_in_any_gait_a_planted_foot_does_not_slide() {
    let library = library(&[]);
    for gait in ["walk", "stride", "march", "shuffle", "creep", "edge closer", "roar"] {
        for speed_m_per_s in [-0.35, 0.4, 1.3, 2.0, 3.2] {
            let input =
                AnimationInput { animation: Some(id(&library, gait)), speed_m_per_s, ..AnimationInput::default() };
            let poses = play(&mut AnimationState::new(5), &library, input, 200);
            let step_m = speed_m_per_s * TICK_S as f32;
            let mut slips_m = Vec::new();
            for pair in poses[40..].windows(2) {
                let [before, after] = [0, 1].map(|index| heel_and_toes_m(&pair[index], Joint::LeftFoot));
                let planted = before.into_iter().zip(after).filter(|(a, b)| a.y.max(b.y) < 0.0005);
                slips_m.extend(planted.map(|(a, b)| (b + Vec3::Z * step_m).distance(a)));
                assert!(lowest_m(&pair[1]) > -0.005, "{gait} at {speed_m_per_s}");
            }
            let mean_m = slips_m.iter().sum::<f32>() / slips_m.len() as f32;
            assert!(
                slips_m.len() > 25 && mean_m < 0.1 * step_m.abs(),
                "{gait} at {speed_m_per_s}: {mean_m} of {step_m}"
            );
        }
    }
}

#[test]
fn someone_who_turns_on_the_spot_steps_round_with_one_foot_always_planted() {
    let (library, animation_state) = (library(&[]), AnimationState::new(0));
    for per_tick_rad in [0.01, -0.04] {
        let mut feet = FootPlanter::default();
        let left_rad = |tick: u32| per_tick_rad * tick.min(60) as f32;
        let toes_m = |pose: &SkeletonPose, tick| {
            let on_ground = |foot| Quat::from_rotation_y(left_rad(tick)) * heel_and_toes_m(pose, foot)[1];
            [Joint::LeftFoot, Joint::RightFoot].map(on_ground)
        };
        let seen = |tick: u32| {
            toes_m(&animation_state.pose_on(&mut feet, tick.into(), Vec2::from_angle(-left_rad(tick)), &library), tick)
        };
        let track: Vec<_> = (0..=90).map(seen).collect();
        for pair in track.windows(2) {
            assert!((0..2).any(|foot| pair[0][foot].distance(pair[1][foot]) < 0.0005), "{pair:?}");
        }
        let unstepped = toes_m(&animation_state.pose(&library), 90);
        for foot in 0..2 {
            assert!(track.iter().any(|toes_m| toes_m[foot].y > 0.02));
            assert!(track[90][foot].distance(unstepped[foot]) < 0.04);
        }
    }
}

#[test]
fn each_arm_swings_with_the_other_leg_and_comes_out_of_a_posture_to_do_so() {
    let library = library(&[]);
    let weights = weights(&library, &[("hands_on_hips", 1.0)]);
    let input = AnimationInput { weights: &weights, speed_m_per_s: 1.3, ..AnimationInput::default() };
    let poses = play(&mut AnimationState::new(0), &library, input, 90);
    let lead_m = |pose, joint: Joint| place_m(pose, joint).z - place_m(pose, joint.opposite()).z;
    let at_full_stretch: Vec<_> = poses[30..].iter().filter(|pose| lead_m(*pose, Joint::LeftFoot) > 0.45).collect();
    assert!(!at_full_stretch.is_empty());
    assert!(at_full_stretch.into_iter().all(|pose| lead_m(pose, Joint::RightHand) > 0.15));
}

#[test]
fn someone_who_edges_away_keeps_their_arms_crossed() {
    let library = library(&[]);
    let elbow = |speed_m_per_s| {
        let pose =
            settled(&library, &[("arms_crossed", 0.5)], AnimationInput { speed_m_per_s, ..AnimationInput::default() });
        pose.rotations[Joint::LeftForearm as usize]
    };
    assert_eq!(elbow(-0.35), elbow(0.0));
    assert_ne!(elbow(1.3), elbow(0.0));
}

#[test]
fn no_posture_lifts_the_feet_or_sinks_them() {
    let library = library(&[]);
    for name in library.iter().filter(|(.., motion)| !motion.is_gesture).map(|(_, name, _)| &**name) {
        for is_seated in [false, true] {
            let pose = settled(&library, &[(name, 1.0)], AnimationInput { is_seated, ..AnimationInput::default() });
            assert!(lowest_m(&pose).abs() < 0.015, "{name}: {}", lowest_m(&pose));
        }
    }
}

#[test]
fn sitting_down_and_rising_are_smooth_and_end_at_the_right_eye_height() {
    let (library, mut animation_state) = (library(&[]), AnimationState::new(0));
    for is_seated in [true, false] {
        let poses = play(&mut animation_state, &library, AnimationInput { is_seated, ..AnimationInput::default() }, 40);
        assert!(poses.windows(2).all(|pair| difference_m(&pair[0], &pair[1]) < 0.06));
        let eyes_m = poses[39].frames()[Joint::Head as usize].transform_point3(EYES_IN_HEAD_M);
        assert!((eyes_m.y - eye_height_m(is_seated)).abs() < 0.015, "{eyes_m}");
        assert_eq!(place_m(&poses[39], Joint::LeftShin).z > 0.35, is_seated);
    }
}

#[test]
fn someone_who_only_stands_still_sways_and_blinks_in_a_rhythm_of_their_own() {
    let library = library(&[]);
    let minute = |quirk| play(&mut AnimationState::new(quirk), &library, AnimationInput::default(), 1800);
    let poses = minute(1);
    let is_shut = |pose: &SkeletonPose| pose.expression.eyes_closed > 0.9;
    let blinks = poses.windows(2).filter(|pair| !is_shut(&pair[0]) && is_shut(&pair[1])).count();
    assert!((10..25).contains(&blinks), "{blinks}");
    assert!((0.01..0.08).contains(&spread(poses.iter().map(|pose| place_m(pose, Joint::Hips).x))));
    assert!(spread(poses.iter().map(|pose| place_m(pose, Joint::LeftFoot).x)) < 0.001);
    assert!(poses == minute(1) && poses != minute(3));
}
