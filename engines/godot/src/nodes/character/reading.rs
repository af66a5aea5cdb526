//! What scripts ask a character.

use godot::prelude::*;
use mien_model::host::skeleton;

use super::MienCharacter;
use crate::engine::label;
use crate::runtime::step::MienStep;

#[godot_api(secondary)]
impl MienCharacter {
    /// Whether it is in a running [MienWorld]. It is from just before it is ready, until it leaves.
    #[func]
    fn has_mind(&self) -> bool {
        self.membership().is_some()
    }

    /// The name that it has in the world.
    #[func]
    fn get_mind_name(&self) -> GString {
        self.call(|game, me| game.name(me).map(GString::from)).unwrap_or_default()
    }

    /// What it is doing, or `null` between two steps.
    #[func]
    fn get_step(&self) -> Option<Gd<MienStep>> {
        let (session, member) = self.require()?;
        MienStep::current(&session, &member)
    }

    /// Evaluates an expression, such as `fear`, `liking(user)` or `at(watch, chasing)`. True is 1. Each is compiled only
    /// once.
    #[func]
    fn get_value(&self, expression: GString) -> f64 {
        let Some((session, member)) = self.require() else { return 0.0 };
        let value = session.evaluate(member.handle.get(), &expression.to_string());
        value.inspect_err(|error| godot_error!("{}: {error}", label(&member.node))).unwrap_or(0.0)
    }

    /// Whether [method suspend] holds.
    #[func]
    fn is_suspended(&self) -> bool {
        self.call(|game, me| game.is_suspended(me)).unwrap_or(false)
    }

    /// What it is saying, or nothing.
    #[func]
    fn get_line(&self) -> GString {
        self.call(|game, me| Ok(game.bearing(me)?.line.unwrap_or_default().into())).unwrap_or_default()
    }

    /// Whose eyes it looks at, or `null`.
    #[func]
    fn get_gaze(&self) -> Option<Gd<MienCharacter>> {
        let gaze = self.call(|game, me| Ok(game.bearing(me)?.gaze))?;
        self.membership()?.0.node_of(gaze).try_to().ok()
    }

    /// Which way it faces, as a unit vector on the ground: x and z in 3D.
    #[func]
    fn get_facing(&self) -> Vector2 {
        self.require().map_or(Vector2::ZERO, |(_, member)| member.read_placement().ahead.normalized_or_zero())
    }

    /// How fast its body moved in the last physics frame, in metres per second.
    #[func]
    fn get_speed(&self) -> f32 {
        self.require().map_or(0.0, |(_, member)| member.speed_m_per_s.get())
    }

    /// How fast it wants to walk, in metres per second. For a script that carries out a walk.
    #[func]
    fn get_pace(&self) -> f64 {
        self.call(|game, me| Ok(game.bearing(me)?.speed_m_per_s)).unwrap_or(0.0)
    }

    /// Its body language: a weight for each posture and gesture, by name.
    #[func]
    fn get_weights(&self) -> VarDictionary {
        let mut weights = VarDictionary::new();
        self.call(|game, me| game.weights(me).map(|all| all.for_each(|(name, weight)| weights.set(name, weight))));
        weights
    }

    /// Its whole body at this moment, which [MienPose] lays over a skeleton. `rotations` has a quaternion for each of
    /// [method get_joints], `shift` moves the hips, and `eyes` is radians to the left and up. These go from 0 to 1:
    /// `left_grip`, `right_grip`, `smile`, `frown`, `brows_up`, `mouth_open` and `eyes_closed`.
    #[func]
    fn get_pose(&self) -> VarDictionary {
        let mut all = VarDictionary::new();
        let Some(pose) = self.call(|game, me| game.smooth_pose(me)) else { return all };
        let rotations: Array<_> = pose.rotations.iter().map(|&[x, y, z, w]| Quaternion::new(x, y, z, w)).collect();
        all.set("rotations", &rotations);
        all.set("shift", Vector3::from_array(pose.shift_m));
        all.set("eyes", Vector2::from_array(pose.eyes_rad));
        let parts = [
            ("left_grip", pose.grips[0]),
            ("right_grip", pose.grips[1]),
            ("smile", pose.face.smile),
            ("frown", pose.face.frown),
            ("brows_up", pose.face.brows_up),
            ("mouth_open", pose.face.mouth_open),
            ("eyes_closed", pose.face.eyes_closed),
        ];
        parts.into_iter().for_each(|(name, value)| all.set(name, value));
        all
    }

    /// Mien's joints. Each has the `bone` of [SkeletonProfileHumanoid] that it is, the index of its `parent` or -1, and its
    /// `offset` from that parent. At rest no joint is turned, the limbs hang down, +X is left and +Z is ahead.
    #[func]
    fn get_joints() -> Array<VarDictionary> {
        let joints = skeleton().map(|bone| {
            let mut joint = VarDictionary::new();
            joint.set("bone", bone.humanoid);
            joint.set("parent", bone.parent.map_or(-1, |parent| parent as i64));
            joint.set("offset", Vector3::from_array(bone.offset_m));
            joint
        });
        joints.collect()
    }
}
