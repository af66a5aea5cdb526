//! The joints of a figure 1.72 m tall. In its local space, +x is to its left, +y is up, and +z is ahead.

use glam::{Vec3, vec3};

/// Each joint is listed after its parent. At rest no joint is rotated, and the arms and legs hang straight down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Joint {
    Hips,
    Spine,
    Chest,
    Neck,
    Head,
    LeftShoulder,
    LeftArm,
    LeftForearm,
    LeftHand,
    RightShoulder,
    RightArm,
    RightForearm,
    RightHand,
    LeftThigh,
    LeftShin,
    LeftFoot,
    RightThigh,
    RightShin,
    RightFoot,
}

impl Joint {
    pub const COUNT: usize = 19;

    /// Each joint with its name, its parent, and its offset from that parent in metres.
    pub const TABLE: [(Self, &str, Option<Self>, Vec3); Self::COUNT] = [
        (Self::Hips, "hips", None, vec3(0.0, 0.96, 0.0)),
        (Self::Spine, "spine", Some(Self::Hips), vec3(0.0, 0.09, 0.0)),
        (Self::Chest, "chest", Some(Self::Spine), vec3(0.0, 0.16, 0.0)),
        (Self::Neck, "neck", Some(Self::Chest), vec3(0.0, 0.23, 0.0)),
        (Self::Head, "head", Some(Self::Neck), vec3(0.0, 0.07, 0.0)),
        (Self::LeftShoulder, "left_shoulder", Some(Self::Chest), vec3(0.03, 0.18, 0.0)),
        (Self::LeftArm, "left_arm", Some(Self::LeftShoulder), vec3(0.16, 0.0, 0.0)),
        (Self::LeftForearm, "left_forearm", Some(Self::LeftArm), vec3(0.0, -0.29, 0.0)),
        (Self::LeftHand, "left_hand", Some(Self::LeftForearm), vec3(0.0, -0.25, 0.0)),
        (Self::RightShoulder, "right_shoulder", Some(Self::Chest), vec3(-0.03, 0.18, 0.0)),
        (Self::RightArm, "right_arm", Some(Self::RightShoulder), vec3(-0.16, 0.0, 0.0)),
        (Self::RightForearm, "right_forearm", Some(Self::RightArm), vec3(0.0, -0.29, 0.0)),
        (Self::RightHand, "right_hand", Some(Self::RightForearm), vec3(0.0, -0.25, 0.0)),
        (Self::LeftThigh, "left_thigh", Some(Self::Hips), vec3(0.09, -0.05, 0.0)),
        (Self::LeftShin, "left_shin", Some(Self::LeftThigh), vec3(0.0, -0.42, 0.0)),
        (Self::LeftFoot, "left_foot", Some(Self::LeftShin), vec3(0.0, -0.41, 0.0)),
        (Self::RightThigh, "right_thigh", Some(Self::Hips), vec3(-0.09, -0.05, 0.0)),
        (Self::RightShin, "right_shin", Some(Self::RightThigh), vec3(0.0, -0.42, 0.0)),
        (Self::RightFoot, "right_foot", Some(Self::RightShin), vec3(0.0, -0.41, 0.0)),
    ];

    pub fn all() -> impl Iterator<Item = Self> + Clone {
        Self::TABLE.iter().map(|(joint, ..)| *joint)
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|joint| joint.name() == name)
    }

    pub fn name(self) -> &'static str {
        Self::TABLE[self as usize].1
    }

    /// Its name in the standard humanoid, which VRM, Godot and Unity share.
    pub fn humanoid_name(self) -> &'static str {
        match self {
            Self::Hips => "Hips",
            Self::Spine => "Spine",
            Self::Chest => "Chest",
            Self::Neck => "Neck",
            Self::Head => "Head",
            Self::LeftShoulder => "LeftShoulder",
            Self::LeftArm => "LeftUpperArm",
            Self::LeftForearm => "LeftLowerArm",
            Self::LeftHand => "LeftHand",
            Self::RightShoulder => "RightShoulder",
            Self::RightArm => "RightUpperArm",
            Self::RightForearm => "RightLowerArm",
            Self::RightHand => "RightHand",
            Self::LeftThigh => "LeftUpperLeg",
            Self::LeftShin => "LeftLowerLeg",
            Self::LeftFoot => "LeftFoot",
            Self::RightThigh => "RightUpperLeg",
            Self::RightShin => "RightLowerLeg",
            Self::RightFoot => "RightFoot",
        }
    }

    /// The joint's offset from its parent.
    pub fn offset_m(self) -> Vec3 {
        Self::TABLE[self as usize].3
    }

    /// The same joint on the other side of the body. A joint of the trunk or head is its own opposite.
    pub fn opposite(self) -> Self {
        let step = match self {
            Self::LeftShoulder | Self::LeftArm | Self::LeftForearm | Self::LeftHand => 4,
            Self::RightShoulder | Self::RightArm | Self::RightForearm | Self::RightHand => -4,
            Self::LeftThigh | Self::LeftShin | Self::LeftFoot => 3,
            Self::RightThigh | Self::RightShin | Self::RightFoot => -3,
            Self::Hips | Self::Spine | Self::Chest | Self::Neck | Self::Head => 0,
        };
        Self::TABLE[(self as usize).saturating_add_signed(step)].0
    }

    /// -1 for a joint on the right, and 1 for any other.
    pub fn side(self) -> f32 {
        if self.opposite() < self { -1.0 } else { 1.0 }
    }
}

/// The height of the eyes above the ground. A seat is taken to be 0.45 m high.
pub fn eye_height_m(is_seated: bool) -> f32 {
    if is_seated { 1.22 } else { 1.61 }
}
