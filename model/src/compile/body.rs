use std::sync::LazyLock;

use super::library::built_in_files;
use super::source::Source;
use super::{Assets, Compiler, assets};
use crate::body::{Axis, Dial, Gait, Joint, KeyFrame, Library, Motion, Shape};
use crate::diagnostic::{Span, capitalised, quoted, suggest};
use crate::format::{Asset, GaitEntry, GestureFile, Kind, Plays, ShapeEntry};
use crate::ids::{MotionId, Name};
use crate::json::Spanned;

/// The built-in motions, compiled once because a project is recompiled on every edit. This is a `Vec` because valgrind
/// reports a static hash table as a leak.
static BUILT_IN: LazyLock<Vec<(Name, Motion)>> = LazyLock::new(|| {
    let library = Compiler::new(built_in_files(), None).motions_over(Library::default());
    library.iter().map(|(_, name, motion)| (name.clone(), motion.clone())).collect()
});

impl Compiler<'_> {
    /// The built-in postures and gestures, and the project's own.
    pub(super) fn motions(&mut self) -> Library {
        self.motions_over(BUILT_IN.iter().cloned().collect())
    }

    fn motions_over(&mut self, mut library: Library) -> Library {
        let [postures, gestures]: [Assets<'_, MotionId>; 2] =
            [Kind::Posture, Kind::Gesture].map(|kind| assets(self.project, kind, &mut self.diagnostics));
        for document in postures.values().chain(gestures.values()) {
            let mut source = self.source(document);
            let motion = source.motion();
            match postures.get(document.name()).filter(|_| document.kind() == Kind::Gesture) {
                Some(posture) => source.error(
                    Span::default(),
                    format!("{} is a posture of the same name", posture.path().display()),
                    "Rename one of the two files.",
                ),
                None => _ = library.insert(document.name().clone(), motion),
            }
        }
        library
    }
}

impl Source<'_, '_> {
    fn motion(&mut self) -> Motion {
        match self.document.asset() {
            Some(Asset::Posture(file)) => Motion::posture(self.shape(file.shape()), &file.takes),
            Some(Asset::Gesture(file)) => self.gesture(file),
            _ => Motion::default(),
        }
    }

    fn gesture(&mut self, file: &GestureFile) -> Motion {
        let seconds = file.seconds.as_ref().map(|seconds| self.bounded(seconds, "The length", Motion::LENGTH_RANGE_S));
        let mut frames: Vec<KeyFrame> = Vec::new();
        for frame in &file.frames {
            let at = frame.at.clone().unwrap_or(Spanned { value: 0.0, span: frame.span.opening() });
            let at_s = self.bounded(&at, "This frame's time", [0.0, seconds.unwrap_or(Motion::LENGTH_RANGE_S[1])]);
            let frame = KeyFrame { at_s: at_s as f32, shape: self.shape(frame.shape()) };
            match frames.last().filter(|before| before.at_s >= frame.at_s) {
                Some(before) => self.error(
                    at.span,
                    "This frame is not later than the one before it",
                    format!("Give it an \"at\" above {}, or move it up the list.", before.at_s),
                ),
                None => frames.push(frame),
            }
        }
        let length_s = seconds.map_or(frames.last().map_or(1.0, |last| last.at_s + 0.5), |seconds| seconds as f32);
        let mut motion = Motion::gesture(frames, length_s, &file.takes);
        (motion.plays, motion.repeats, motion.gait) = (file.plays, file.repeat.unwrap_or(true), self.gait(file));
        motion
    }

    fn gait(&mut self, file: &GestureFile) -> Gait {
        let GaitEntry { stride, lift, swing } = &file.gait;
        let given = [stride, lift, swing];
        let [stride, lift, swing] = std::array::from_fn(|index| {
            let (word, range) = Gait::RANGES[index];
            given[index].as_ref().map_or(1.0, |scale| self.bounded(scale, &format!("The {word}"), range) as f32)
        });
        if let Some(first) = given.into_iter().flatten().next().filter(|_| file.plays != Plays::Walking) {
            self.warning(first.span, "A gait has no effect here", "Set \"plays\" to \"walking\", or leave it out.");
        }
        Gait { stride, lift, swing }
    }

    fn shape(&mut self, ShapeEntry { joints, face, grips, shift, away }: ShapeEntry<'_>) -> Shape {
        let mut given = vec![
            (Dial::Smile, &face.smile),
            (Dial::Frown, &face.frown),
            (Dial::BrowsUp, &face.brows_up),
            (Dial::MouthOpen, &face.mouth_open),
            (Dial::EyesClosed, &face.eyes_closed),
            (Dial::LeftGrip, &grips.left),
            (Dial::RightGrip, &grips.right),
            (Dial::ShiftLeft, &shift.left),
            (Dial::ShiftUp, &shift.up),
            (Dial::ShiftForward, &shift.forward),
            (Dial::Away, away),
        ];
        for (name, angles) in joints.iter() {
            let Some(joint) = Joint::named(name) else {
                let way_out = suggest(name, Joint::all().map(Joint::name), "use one of the skeleton's joints.");
                self.error(name.span, format!("Unknown joint {}", quoted(name)), way_out);
                continue;
            };
            let dials = Axis::ALL.map(|axis| Dial::Angle(joint, axis));
            given.extend(dials.into_iter().zip([&angles.bend, &angles.tilt, &angles.turn]));
        }
        let mut shape = Shape::default();
        for (dial, amount) in given.into_iter().filter_map(|(dial, amount)| Some((dial, amount.as_ref()?))) {
            match dial {
                Dial::Angle(joint, axis) if dial.is_fixed() && amount.value != 0.0 => self.error(
                    amount.span,
                    format!("The joint {} cannot {}", quoted(joint.name()), axis.word()),
                    "Leave this angle out, and move the joint above it.",
                ),
                _ => shape[dial] = self.bounded(amount, &capitalised(&dial.words()), dial.range()) as f32,
            }
        }
        shape
    }
}
