//! Nothing that a controller, a world or a file can give makes a pose that cannot be drawn.

use glam::{Vec3, vec3};
use mien_base::ids::MotionId;
use mien_base::random::Rng;
use mien_program::compile::compile;
use mien_program::defs::body::{AnimationInput, AnimationState, FacialExpression, PoseParam, SkeletonPose};
use mien_program::files::project::ProjectFiles;
use serde_json::{Value, json};

struct Dice(Rng);

impl Dice {
    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.0.below(options.len())]
    }

    fn flip(&mut self) -> bool {
        self.pick(&[true, false])
    }

    fn number(&mut self) -> f32 {
        let odd = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, f32::MIN, 1e19, 1e-40, 0.0, -0.0, 1.0];
        if self.flip() { self.pick(&odd) } else { self.0.between(-1.0, 3.0) as f32 }
    }

    fn point(&mut self) -> Option<Vec3> {
        let any = vec3(self.number(), self.number(), self.number());
        self.pick(&[None, Some(any), Some(any), Some(Vec3::ZERO), Some(Vec3::Y * 1.61), Some(vec3(0.0, 1.61, 0.08))])
    }

    fn in_file(&mut self, [low, high]: [f64; 2]) -> f64 {
        let within = self.0.between(low, high);
        self.pick(&[low, high, within, within, 0.0, 1e-44, 1e300, -1e300])
    }

    fn shape(&mut self) -> Value {
        let mut shape = json!({});
        for param in PoseParam::all() {
            *param.path().into_iter().fold(&mut shape, |value, key| &mut value[key]) =
                json!(self.in_file(param.range()));
        }
        shape
    }

    fn gesture(&mut self) -> Value {
        let frame = |dice: &mut Self| {
            let mut frame = dice.shape();
            frame["at"] = json!(dice.in_file([0.0, 1.0]));
            frame
        };
        json!({
            "format": 1, "plays": self.pick(&["still", "talking", "walking", "always"]), "repeat": self.flip(),
            "seconds": self.in_file([0.0, 1.0]), "takes": [self.pick(&["left_arm", "right_arm"])],
            "gait": {"stride": self.in_file([0.0, 2.0]), "lift": self.in_file([0.0, 4.0])},
            "frames": (0..self.0.below(4)).map(|_| frame(self)).collect::<Vec<_>>(),
        })
    }
}

fn is_sound(pose: &SkeletonPose) -> bool {
    let FacialExpression { smile, frown, brows_up, mouth_open, eyes_closed, left_grip, right_grip } = pose.expression;
    [smile, frown, brows_up, mouth_open, eyes_closed, left_grip, right_grip]
        .iter()
        .all(|part| (0.0..=1.0).contains(part))
        && pose.rotations.iter().all(|rotation| rotation.is_normalized())
        && pose.frames().iter().all(|frame| frame.is_finite() && frame.translation.length() < 4.0)
        && pose.eyes_rad.is_finite()
}

#[test]
fn no_cue_and_no_file_puts_nan_or_infinity_into_a_pose() {
    for seed in 0..60 {
        let mut dice = Dice(Rng::new(seed, &["bodies"]));
        let texts = [dice.shape(), dice.gesture(), dice.gesture()].map(|mut file| {
            file["format"] = json!(1);
            file.to_string()
        });
        let files =
            ["a.posture.json", "b.gesture.json", "c.gesture.json"].into_iter().zip(texts.iter().map(String::as_str));
        let library = &compile(&ProjectFiles::from_texts(files)).program.motions;
        // Half of the time one of those files, or an id past the end.
        let motion = |dice: &mut Dice| {
            let among = dice.pick(&[4, library.len()]);
            MotionId((library.len() - dice.0.below(among)) as u32)
        };
        let mut animation_state = AnimationState::new(dice.pick(&[seed, u64::MAX]));
        for _ in 0..30 {
            let weights: Vec<_> = (0..dice.0.below(20)).map(|_| (motion(&mut dice), dice.number())).collect();
            let input = AnimationInput {
                weights: &weights,
                animation: dice.flip().then(|| motion(&mut dice)),
                is_playing: dice.flip(),
                animation_speed: dice.number(),
                speed_m_per_s: dice.number(),
                is_seated: dice.flip() && dice.flip(),
                is_talking: dice.flip(),
                attend_to_m: dice.point(),
                look_at_m: dice.point(),
            };
            for _ in 0..6 {
                if dice.0.below(8) == 0 {
                    animation_state.settle(&input, library)
                } else {
                    animation_state.advance(&input, library)
                }
                assert!(is_sound(&animation_state.pose(library)), "seed {seed}: {input:?}");
            }
        }
    }
}
