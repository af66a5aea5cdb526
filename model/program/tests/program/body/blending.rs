use glam::{Vec3, vec3};
use mien_base::ids::MotionId;
use mien_program::defs::body::{AnimationInput, AnimationState, Joint, SkeletonPose};

use super::{difference_m, id, library, place_m, play, settled, spread, weights};

const WRISTS: [Joint; 2] = [Joint::LeftHand, Joint::RightHand];

fn bowing(degrees: u8) -> String {
    format!(r#"{{"format": 1, "joints": {{"spine": {{"bend": {degrees}}}}}}}"#)
}

#[test]
fn postures_add_up_by_weight_and_are_scaled_down_past_a_total_of_one() {
    let library = library(&[("a.posture.json", &bowing(20)), ("b.posture.json", &bowing(40))]);
    for (named, expected) in [
        (&[("a", 0.5)][..], 10.0),
        (&[("a", 0.5), ("b", 0.25)], 20.0),
        (&[("a", 1.0), ("b", 1.0)], 30.0),
        (&[("a", 1.0), ("smile", 1.0)], 20.0),
    ] {
        let spine = settled(&library, named, AnimationInput::default()).rotations[Joint::Spine as usize];
        assert!((spine.to_scaled_axis().x.to_degrees() - expected).abs() < 0.01, "{named:?}");
    }
}

#[test]
fn the_same_angles_on_both_sides_mirror_each_other() {
    let side = |side: &str| {
        format!(
            r#""{side}_shoulder": {{"bend": 9, "tilt": 12}}, "{side}_arm": {{"bend": 40, "tilt": 30, "turn": 20}},
            "{side}_forearm": {{"bend": 50, "turn": 30}}, "{side}_thigh": {{"bend": 20, "tilt": 9, "turn": 15}}"#
        )
    };
    let text = format!(r#"{{"format": 1, "joints": {{{}, {}}}}}"#, side("left"), side("right"));
    let pose = settled(&library(&[("a.posture.json", &text)]), &[("a", 1.0)], AnimationInput::default());
    for joint in Joint::all() {
        // Swaying is all that is not symmetrical.
        assert!(
            place_m(&pose, joint).distance(place_m(&pose, joint.opposite()) * vec3(-1.0, 1.0, 1.0)) < 0.04,
            "{joint:?}"
        );
    }
    let wrist_m = place_m(&pose, Joint::LeftHand);
    assert!(wrist_m.x > 0.35 && wrist_m.z > 0.25, "{wrist_m}");
}

#[test]
fn the_strongest_claim_takes_an_arm_whole_and_a_faint_one_leaves_it_hanging() {
    let library = library(&[]);
    let elbow = |named: &[(&str, f32)]| {
        settled(&library, named, AnimationInput::default()).rotations[Joint::LeftForearm as usize]
    };
    assert_eq!(elbow(&[("arms_crossed", 0.4), ("hands_on_hips", 0.3)]), elbow(&[("arms_crossed", 1.0)]));
    assert_eq!(elbow(&[("arms_crossed", 0.3), ("hands_on_hips", 0.4)]), elbow(&[("hands_on_hips", 1.0)]));
    assert_eq!(elbow(&[("arms_crossed", 0.1)]), elbow(&[]));
    assert_ne!(elbow(&[("arms_crossed", 1.0)]), elbow(&[]));
}

#[test]
fn near_equals_do_not_snatch_an_arm_back_and_forth() {
    let (library, mut animation_state) = (library(&[]), AnimationState::new(0));
    let mut elbow_after = |crossed: f32| {
        let weights = weights(&library, &[("arms_crossed", crossed), ("hands_on_hips", 0.4)]);
        play(&mut animation_state, &library, AnimationInput { weights: &weights, ..AnimationInput::default() }, 30)[29]
            .rotations[Joint::LeftForearm as usize]
    };
    let crossed = elbow_after(0.42);
    assert_eq!(elbow_after(0.38), crossed);
    assert_ne!(elbow_after(0.3), crossed);
}

/// Takes the trunk as an upright oval, 30 cm wide and 22 cm deep.
fn is_in_trunk(pose: &SkeletonPose, point_m: Vec3) -> bool {
    [Joint::Hips, Joint::Chest].into_iter().any(|joint| {
        let local = pose.frames()[joint as usize].inverse().transform_point3(point_m);
        (-0.1..0.16).contains(&local.y) && (local.x / 0.15).hypot(local.z / 0.11) < 1.0
    })
}

#[test]
fn from_any_hold_to_any_other_the_hands_move_smoothly_and_stay_out_of_the_trunk() {
    let library = library(&[]);
    let holds = ["smile", "arms_crossed", "hands_on_hips", "hands_together", "talk_open", "talk_point", "talk_small"];
    for trunk in ["hunched", "lean_back", "lean_forward", "full_height"] {
        for (from, to) in holds.into_iter().flat_map(|from| holds.map(|to| (from, to))) {
            let [before, after] = [from, to].map(|hold| weights(&library, &[(hold, 0.5), (trunk, 0.5)]));
            let (mut animation_state, input) =
                (AnimationState::new(3), AnimationInput { is_talking: true, ..AnimationInput::default() });
            animation_state.settle(&AnimationInput { weights: &before, ..input }, &library);
            let poses = [
                vec![animation_state.pose(&library)],
                play(&mut animation_state, &library, AnimationInput { weights: &after, ..input }, 24),
            ];
            for pair in poses.concat().windows(2) {
                assert!(difference_m(&pair[0], &pair[1]) < 0.09, "{from} to {to}");
                let is_inside = WRISTS.iter().any(|&wrist| is_in_trunk(&pair[1], place_m(&pair[1], wrist)));
                assert!(!is_inside, "{from} to {to}, {trunk}");
            }
        }
    }
}

#[test]
fn a_talking_gesture_and_the_mouth_move_only_while_talking() {
    let (library, mut animation_state) = (library(&[]), AnimationState::new(1));
    let weights = weights(&library, &[("talk_beat", 0.5)]);
    for is_talking in [false, true, false] {
        let poses = play(
            &mut animation_state,
            &library,
            AnimationInput { weights: &weights, is_talking, ..AnimationInput::default() },
            300,
        );
        let late = poses[200..].iter();
        assert_eq!(spread(late.clone().map(|pose| place_m(pose, Joint::RightHand).y)) > 0.05, is_talking);
        assert_eq!(spread(late.map(|pose| pose.expression.mouth_open)) > 0.3, is_talking);
    }
}

#[test]
fn an_animation_takes_an_arm_from_any_posture_when_its_time_comes() {
    let library = library(&[]);
    for (is_playing, is_talking) in [(false, false), (true, false), (false, true)] {
        let input = AnimationInput {
            animation: Some(id(&library, "big wave")),
            is_playing,
            is_talking,
            ..AnimationInput::default()
        };
        let pose = settled(&library, &[("hands_on_hips", 1.0)], input);
        assert_eq!(place_m(&pose, Joint::RightHand).y > 1.7, is_playing || is_talking);
        assert!(place_m(&pose, Joint::LeftForearm).x > 0.33);
    }
}

#[test]
fn attitudes_differ_in_lean_and_in_the_room_that_they_take() {
    let library = library(&[]);
    let [close, distant, dominant, submissive] = [
        ["lean_forward", "head_cock", "turn_towards"],
        ["lean_back", "arms_crossed", "turn_away"],
        ["full_height", "hands_on_hips", "relaxed"],
        ["hunched", "hands_together", "head_down"],
    ]
    .map(|[a, b, c]| settled(&library, &[(a, 0.4), (b, 0.3), (c, 0.2)], AnimationInput::default()));
    let width_m = |pose| place_m(pose, Joint::LeftForearm).distance(place_m(pose, Joint::RightForearm));
    assert!(place_m(&close, Joint::Head).z > place_m(&distant, Joint::Head).z + 0.12);
    assert!(width_m(&dominant) > width_m(&submissive) + 0.3);
}

#[test]
fn a_pose_survives_a_reload_that_renumbers_or_removes_its_postures() {
    let before = library(&[("b.posture.json", &bowing(40))]);
    let after = library(&[("a.posture.json", &bowing(5)), ("b.posture.json", &bowing(40))]);
    let mut animation_state = AnimationState::new(0);
    animation_state
        .settle(&AnimationInput { weights: &weights(&before, &[("b", 1.0)]), ..AnimationInput::default() }, &before);
    let pose = animation_state.pose(&before);
    animation_state.migrate(|id: MotionId| after.id(before.name(id)));
    assert_eq!(animation_state.pose(&after), pose);
    animation_state.migrate(|_| None);
    assert_eq!(animation_state.pose(&after), settled(&after, &[], AnimationInput::default()));
}
