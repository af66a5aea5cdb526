use super::Joint;
use crate::format::Arm;

/// One number that a posture or a key frame can set. At 0, each is as in someone standing at ease.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dial {
    /// In degrees.
    Angle(Joint, Axis),
    Smile,
    Frown,
    BrowsUp,
    MouthOpen,
    EyesClosed,
    LeftGrip,
    RightGrip,
    /// In metres, like the next two.
    ShiftLeft,
    ShiftUp,
    ShiftForward,
    /// Degrees from the other person.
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

impl Dial {
    pub(crate) const COUNT: usize = ANGLES + 11;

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

    /// The keys that lead to it in a posture or a key frame.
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

    /// What a message calls it: "left arm bend".
    pub fn words(self) -> String {
        let words = match self.path()[..] {
            ["joints", joint, axis] => format!("{joint} {axis}"),
            ["face", part] => part.to_owned(),
            ["grips", side] => format!("{side} grip"),
            ref path => path.join(" "),
        };
        words.replace('_', " ")
    }

    /// As far as a person can go.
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

    /// Whether it is an axis about which its joint does not move.
    pub fn is_fixed(self) -> bool {
        self.range() == [0.0; 2]
    }

    /// The dial that does the same in a mirror, and the sign that a value takes there.
    pub fn mirrored(self) -> (Self, f64) {
        match self {
            Self::Angle(joint, axis) if joint.twin() != joint => (Self::Angle(joint.twin(), axis), 1.0),
            Self::Angle(_, Axis::Tilt | Axis::Turn) | Self::ShiftLeft => (self, -1.0),
            Self::LeftGrip => (Self::RightGrip, 1.0),
            Self::RightGrip => (Self::LeftGrip, 1.0),
            _ => (self, 1.0),
        }
    }

    /// The arm that it belongs to. Shoulders go with the trunk.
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

    /// Whether it places the legs, which walking and sitting have other uses for.
    pub(super) fn is_stance(self) -> bool {
        match self {
            Self::Angle(joint, _) => joint >= Joint::LeftThigh,
            _ => matches!(self, Self::ShiftLeft | Self::ShiftUp | Self::ShiftForward),
        }
    }
}

/// Bend, tilt and turn, in degrees.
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
