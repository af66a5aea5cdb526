//! One character's motion as BVH, for an animator's own tools. It is in centimetres, with x east, y up and z south.

use std::fmt::{self, Display, Formatter};
use std::ops::Range;

use glam::{DQuat, DVec2, DVec3, EulerRot, Vec3, dvec3, vec3};
use mien_base::ids::Id;
use mien_base::time::{TICK_S, TICKS_PER_SECOND, Tick, seconds};
use mien_json::diagnostic::{quoted, suggest};
use mien_program::defs::body::{FootPlanter, Joint, SkeletonPose};
use mien_replay::history::InputLog;
use mien_sim::simulation::Simulation;

pub const EXTENSION: &str = "bvh";
/// An hour, which makes a file of about 50 MB.
const LONGEST: Tick = 3600 * TICKS_PER_SECOND;
const CM_PER_M: f64 = 100.0;

/// One character's motion, with a frame for each tick, as the 3D stage shows it. `Display` writes the BVH file.
#[derive(Clone, Debug)]
pub struct BvhClip {
    first: Tick,
    frames: Vec<BvhFrame>,
}

#[derive(Clone, Debug)]
struct BvhFrame {
    position_m: DVec2,
    facing: DVec2,
    pose: SkeletonPose,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum BvhError {
    #[error("{0}")]
    Refused(String),
    #[error("The export was cancelled.")]
    Cancelled,
}

impl BvhClip {
    /// Replays an input log, and records the character during `ticks`, from when they first appear until they leave.
    /// `keep_going` is called after each tick, and cancels by returning false.
    pub fn of(
        input_log: &InputLog,
        character: &str,
        ticks: Range<Tick>,
        mut keep_going: impl FnMut(&Simulation) -> bool,
    ) -> Result<Self, BvhError> {
        let ticks = Self::within(input_log, ticks).map_err(BvhError::Refused)?;
        let (mut simulation, mut feet) = ((*input_log.start).clone(), FootPlanter::default());
        let mut take = Self { first: ticks.start, frames: Vec::new() };
        for tick in simulation.tick()..ticks.end {
            input_log.inputs_at(tick).for_each(|input| _ = simulation.apply(&input));
            simulation.step();
            keep_going(&simulation).then_some(()).ok_or(BvhError::Cancelled)?;
            // The feet are tracked from the start of the log, so that a frame is the same in every clip that contains
            // it.
            match BvhFrame::of(&simulation, character, &mut feet) {
                _ if tick < ticks.start => {}
                Some(frame) => take.frames.push(frame),
                None if take.frames.is_empty() => take.first = tick + 1,
                None => break,
            }
        }
        if take.frames.is_empty() {
            let others = simulation.scene().people.names().filter(|&name| name != character);
            let (remedy, span) = (suggest(character, others, "choose another name or time."), span(&ticks));
            return Err(BvhError::Refused(format!("Nobody called {} is there {span}. {remedy}", quoted(character))));
        }
        Ok(take)
    }

    /// The part of `ticks` that the input log covers, or why it cannot be exported.
    pub fn within(input_log: &InputLog, ticks: Range<Tick>) -> Result<Range<Tick>, String> {
        let whole = input_log.start.tick()..input_log.end;
        let part = ticks.start.max(whole.start)..ticks.end.min(whole.end);
        match part.end.saturating_sub(part.start) {
            _ if ticks.is_empty() => Err("The end is not after the start. Give a later end.".to_owned()),
            0 => Err(format!("The run goes {}. Choose a time within it.", span(&whole))),
            1..=LONGEST => Ok(part),
            _ => Err(format!("That is over the limit of {} seconds. Export it in parts.", seconds(LONGEST))),
        }
    }

    pub fn ticks(&self) -> Range<Tick> {
        self.first..self.first + self.frames.len() as Tick
    }

    /// For each frame, where a reader of the file should find each joint.
    pub fn joints_cm(&self) -> impl Iterator<Item = [DVec3; Joint::COUNT]> {
        self.frames.iter().map(|frame| frame.pose.frames().map(|joint| frame.placed_cm(joint.translation.into())))
    }
}

impl BvhFrame {
    fn of(simulation: &Simulation, character: &str, feet: &mut FootPlanter) -> Option<Self> {
        let (scene, world) = (simulation.scene(), simulation.world());
        let person = scene.people.id(character)?;
        let body = Some(&world.bodies()[person.index()]).filter(|body| !body.is_absent())?;
        let animation_state = simulation.minds().animation_state(person);
        let pose = animation_state.pose_on(feet, simulation.tick(), body.facing.as_vec2(), &scene.program.motions);
        Some(Self { position_m: body.position_m, facing: body.facing, pose })
    }

    /// Converts a point from the figure's local space to the scene's.
    fn placed_cm(&self, point_m: Vec3) -> DVec3 {
        let (left, point_m) = (-self.facing.perp(), point_m.as_dvec3());
        let ground_m = self.position_m + left * point_m.x + self.facing * point_m.z;
        dvec3(ground_m.x, point_m.y, ground_m.y) * CM_PER_M
    }

    fn turn_of(&self, joint: Joint) -> DQuat {
        let turn = self.pose.rotations[joint as usize].as_dquat().normalize();
        if joint == Joint::Hips {
            DQuat::from_rotation_y(libm::atan2(self.facing.x, self.facing.y)) * turn
        } else {
            turn
        }
    }
}

impl Display for BvhClip {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let mut joints = Vec::new();
        writeln!(out, "HIERARCHY")?;
        write_joint(out, Joint::Hips, 0, &mut joints)?;
        writeln!(out, "MOTION\nFrames: {}\nFrame Time: {TICK_S:.7}", self.frames.len())?;
        let mut angles_deg = vec![DVec3::ZERO; joints.len()];
        for frame in &self.frames {
            write!(out, "{}", BvhTriple(frame.placed_cm(Joint::Hips.offset_m() + frame.pose.shift_m)))?;
            for (&joint, angles_deg) in joints.iter().zip(&mut angles_deg) {
                *angles_deg = angles_near(frame.turn_of(joint), *angles_deg);
                write!(out, " {}", BvhTriple(*angles_deg))?;
            }
            writeln!(out)?;
        }
        Ok(())
    }
}

/// `order` collects the joints as they are written, which is the order of their channels.
fn write_joint(out: &mut Formatter<'_>, joint: Joint, depth: usize, order: &mut Vec<Joint>) -> fmt::Result {
    order.push(joint);
    let (indent, in_cm) = ("\t".repeat(depth), |offset_m: Vec3| BvhTriple(offset_m.as_dvec3() * CM_PER_M));
    // The root's offset is zero, since some readers add it to the position and others replace it.
    let (word, offset_m, channels) = match depth {
        0 => ("ROOT", Vec3::ZERO, "6 Xposition Yposition Zposition"),
        _ => ("JOINT", joint.offset_m(), "3"),
    };
    writeln!(out, "{indent}{word} {}\n{indent}{{\n{indent}\tOFFSET {}", joint.name(), in_cm(offset_m))?;
    writeln!(out, "{indent}\tCHANNELS {channels} Zrotation Xrotation Yrotation")?;
    for (child, ..) in Joint::TABLE.into_iter().filter(|&(_, _, parent, _)| parent == Some(joint)) {
        write_joint(out, child, depth + 1, order)?;
    }
    if let Some(tip_m) = tip_m(joint) {
        writeln!(out, "{indent}\tEnd Site\n{indent}\t{{\n{indent}\t\tOFFSET {}\n{indent}\t}}", in_cm(tip_m))?;
    }
    writeln!(out, "{indent}}}")
}

/// The offset of a BVH `End Site`: the top of the head, the fingertips or the toes.
fn tip_m(joint: Joint) -> Option<Vec3> {
    match joint {
        Joint::Head => Some(vec3(0.0, 0.21, 0.0)),
        Joint::LeftHand | Joint::RightHand => Some(vec3(0.0, -0.17, 0.0)),
        Joint::LeftFoot | Joint::RightFoot => Some(vec3(0.0, -0.08, 0.16)),
        _ => None,
    }
}

/// The ZXY Euler angles of a rotation that are nearest to the last frame's. Otherwise a tool that interpolates angles
/// would spin the joint wherever they wrap.
fn angles_near(turn: DQuat, last_deg: DVec3) -> DVec3 {
    let plain_deg = DVec3::from(turn.to_euler(EulerRot::ZXY)).map(f64::to_degrees);
    let flipped_deg = dvec3(plain_deg.x + 180.0, 180.0 - plain_deg.y, plain_deg.z + 180.0);
    let [plain_deg, flipped_deg] = [plain_deg, flipped_deg].map(|deg| deg + ((last_deg - deg) / 360.0).round() * 360.0);
    if plain_deg.distance(last_deg) <= flipped_deg.distance(last_deg) { plain_deg } else { flipped_deg }
}

fn span(ticks: &Range<Tick>) -> String {
    format!("from {:.1} to {:.1} s", seconds(ticks.start), seconds(ticks.end))
}

struct BvhTriple(DVec3);

impl Display for BvhTriple {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        // Adding 0 takes the sign off -0.
        let DVec3 { x, y, z } = (self.0 * 1e4).round() / 1e4 + 0.0;
        write!(out, "{x:.4} {y:.4} {z:.4}")
    }
}
