use super::Joint;
use crate::files::format::Arm;

/// One number that a posture or a key frame can set. 0 is the value in the relaxed standing pose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PoseParam {
    /// In degrees.
    Angle(Joint, Axis),
    Smile,
    Frown,
    BrowsUp,
    MouthOpen,
    EyesClosed,
    LeftGrip,
    RightGrip,
    /// The three shifts move the hips, in metres.
    ShiftLeft,
    ShiftUp,
    ShiftForward,
    /// How far the body turns away from the other person, in degrees.
    Away,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    Bend,
    Tilt,
    Turn,
}

impl Axis {
    pub const ALL: [Self; 3] = [Self::Bend, Self::Tilt, Self::Turn];

    pub fn word(self) -> &'static str {
        ["bend", "tilt", "turn"][self as usize]
    }
}

const ANGLES: usize = 3 * Joint::COUNT;

impl PoseParam {
    pub const COUNT: usize = ANGLES + 11;

    /// In the order of [`Self::index`].
    pub fn all() -> impl Iterator<Item = Self> {
        let face = [Self::Smile, Self::Frown, Self::BrowsUp, Self::MouthOpen, Self::EyesClosed];
        let others = [Self::LeftGrip, Self::RightGrip, Self::ShiftLeft, Self::ShiftUp, Self::ShiftForward, Self::Away];
        Joint::all().flat_map(|joint| Axis::ALL.map(|axis| Self::Angle(joint, axis))).chain(face).chain(others)
    }

    #[inline]
    pub(super) fn index(self) -> usize {
        match self {
            Self::Angle(joint, axis) => 3 * joint as usize + axis as usize,
            Self::Smile => ANGLES,
            Self::Frown => ANGLES + 1,
            Self::BrowsUp => ANGLES + 2,
            Self::MouthOpen => ANGLES + 3,
            Self::EyesClosed => ANGLES + 4,
            Self::LeftGrip => ANGLES + 5,
            Self::RightGrip => ANGLES + 6,
            Self::ShiftLeft => ANGLES + 7,
            Self::ShiftUp => ANGLES + 8,
            Self::ShiftForward => ANGLES + 9,
            Self::Away => ANGLES + 10,
        }
    }

    /// The JSON keys that lead to this parameter in a posture or a key frame.
    pub fn path(self) -> Vec<&'static str> {
        match self {
            Self::Angle(joint, axis) => vec!["joints", joint.name(), axis.word()],
            Self::Smile => vec!["face", "smile"],
            Self::Frown => vec!["face", "frown"],
            Self::BrowsUp => vec!["face", "brows_up"],
            Self::MouthOpen => vec!["face", "mouth_open"],
            Self::EyesClosed => vec!["face", "eyes_closed"],
            Self::LeftGrip => vec!["grips", "left"],
            Self::RightGrip => vec!["grips", "right"],
            Self::ShiftLeft => vec!["shift", "left"],
            Self::ShiftUp => vec!["shift", "up"],
            Self::ShiftForward => vec!["shift", "forward"],
            Self::Away => vec!["away"],
        }
    }

    /// The parameter's name in messages, such as "left arm bend".
    pub fn words(self) -> String {
        let words = match self.path()[..] {
            ["joints", joint, axis] => format!("{joint} {axis}"),
            ["face", part] => part.to_owned(),
            ["grips", side] => format!("{side} grip"),
            ref path => path.join(" "),
        };
        words.replace('_', " ")
    }

    /// The limits of human movement for this parameter.
    pub fn range(self) -> [f64; 2] {
        match self {
            Self::Angle(joint, axis) => angle_ranges(joint)[axis as usize].map(f64::from),
            Self::LeftGrip | Self::RightGrip => [-1.0, 1.0],
            Self::ShiftLeft | Self::ShiftForward => [-0.5, 0.5],
            Self::ShiftUp => [-0.8, 0.5],
            Self::Away => [-90.0, 90.0],
            Self::Smile | Self::Frown | Self::BrowsUp | Self::MouthOpen | Self::EyesClosed => [0.0, 1.0],
        }
    }

    /// Whether this is an axis about which the joint cannot rotate.
    pub fn is_fixed(self) -> bool {
        self.range() == [0.0; 2]
    }

    /// The matching parameter on the other side of the body, and the sign to multiply its value by.
    pub fn mirrored(self) -> (Self, f64) {
        match self {
            Self::Angle(joint, axis) if joint.opposite() != joint => (Self::Angle(joint.opposite(), axis), 1.0),
            Self::Angle(_, Axis::Tilt | Axis::Turn) | Self::ShiftLeft => (self, -1.0),
            Self::LeftGrip => (Self::RightGrip, 1.0),
            Self::RightGrip => (Self::LeftGrip, 1.0),
            _ => (self, 1.0),
        }
    }

    /// The arm that this parameter belongs to. Shoulders count as part of the trunk.
    pub(super) fn arm(self) -> Option<Arm> {
        match self {
            Self::Angle(Joint::LeftArm | Joint::LeftForearm | Joint::LeftHand, _) | Self::LeftGrip => {
                Some(Arm::LeftArm)
            }
            Self::Angle(Joint::RightArm | Joint::RightForearm | Joint::RightHand, _) | Self::RightGrip => {
                Some(Arm::RightArm)
            }
            _ => None,
        }
    }

    /// Whether this parameter places the legs. Walking and sitting override those.
    pub(super) fn is_stance(self) -> bool {
        match self {
            Self::Angle(joint, _) => joint >= Joint::LeftThigh,
            _ => matches!(self, Self::ShiftLeft | Self::ShiftUp | Self::ShiftForward),
        }
    }
}

/// The limits of a joint's bend, tilt and turn, in degrees.
fn angle_ranges(joint: Joint) -> [[i16; 2]; 3] {
    const FIXED: [i16; 2] = [0, 0];
    match joint {
        Joint::Hips => [[-100, 100], [-100, 100], [-180, 180]],
        Joint::Spine | Joint::Chest => [[-30, 50], [-30, 30], [-40, 40]],
        Joint::Neck | Joint::Head => [[-40, 45], [-30, 30], [-45, 45]],
        Joint::LeftShoulder | Joint::RightShoulder => [[-25, 30], [-15, 35], FIXED],
        Joint::LeftArm | Joint::RightArm => [[-70, 170], [-50, 170], [-110, 110]],
        Joint::LeftForearm | Joint::RightForearm => [[-15, 135], FIXED, [-110, 110]],
        Joint::LeftHand | Joint::RightHand => [[-45, 45], [-80, 80], FIXED],
        Joint::LeftThigh | Joint::RightThigh => [[-45, 125], [-30, 60], [-45, 60]],
        Joint::LeftShin | Joint::RightShin => [[-5, 140], FIXED, FIXED],
        Joint::LeftFoot | Joint::RightFoot => [[-70, 90], [-30, 30], [-45, 45]],
    }
}
