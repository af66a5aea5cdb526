use glam::DVec2;
use mien_base::geometry::heading;
use mien_base::ids::Name;
use mien_base::limits;
use mien_base::time::{TICKS_PER_SECOND, Tick, seconds};

use super::lines::{ABSENT, RecordedFrame, SpeechAndPoses};
use crate::history::TickLog;

pub(super) const FRAME_EVERY: Tick = TICKS_PER_SECOND / 5;

/// The recorded frames of a run, for showing it without simulating it.
#[derive(Debug, Default)]
pub struct FrameTrack {
    /// A new segment begins whenever the list of people changes.
    segments: Vec<FrameSegment>,
    /// The fewest ticks between the frames that are held, except before a segment's last.
    spacing: Tick,
    /// Added since the frames were last thinned.
    new_bytes: usize,
}

#[derive(Debug)]
struct FrameSegment {
    people: Vec<Name>,
    /// In tick order.
    frames: Vec<(Tick, Vec<[i32; 4]>)>,
    /// One for each person.
    shows: Vec<TickLog<SpeechAndPoses>>,
}

/// One person's position and pose at one tick, interpolated from the recorded frames.
#[derive(Clone, Debug)]
pub struct PersonFrame {
    pub name: Name,
    pub position_m: DVec2,
    pub facing: DVec2,
    pub speed_m_per_s: f64,
    pub is_seated: bool,
    pub is_talking: bool,
    pub says: Option<Name>,
    pub poses: Vec<(Name, f32)>,
}

impl FrameTrack {
    pub(super) fn begin_segment(&mut self, people: Vec<Name>) {
        self.segments.retain(|segment| !segment.frames.is_empty());
        self.segments.push(FrameSegment { shows: vec![TickLog::default(); people.len()], people, frames: Vec::new() });
    }

    /// Returns `None` if the frame does not match the current list of people.
    pub(super) fn add(&mut self, tick: Tick, frame: RecordedFrame) -> Option<()> {
        let segment = self.segments.last_mut().filter(|segment| segment.people.len() == frame.at.len())?;
        for (index, show) in frame.shows {
            segment.shows.get_mut(index)?.add(tick, show);
        }
        segment.frames.pop_if(|(last, _)| *last == tick);
        if let [.., (before, _), (last, _)] = segment.frames[..]
            && last - before < self.spacing
        {
            segment.frames.pop();
        } else {
            self.new_bytes += size_of_val(&*frame.at) + size_of::<(Tick, RecordedFrame)>();
        }
        segment.frames.push((tick, frame.at));
        // Thinning leaves half, so all that is held stays within twice this.
        if self.new_bytes > limits::FRAME_TRACK_BYTES / 2 {
            self.thin();
        }
        Some(())
    }

    /// Drops every other frame. Frames are shown only where the run cannot be simulated, and are interpolated then.
    fn thin(&mut self) {
        (self.spacing, self.new_bytes) = (self.spacing.max(FRAME_EVERY).saturating_mul(2), 0);
        for FrameSegment { frames, .. } in &mut self.segments {
            let (end, mut next) = (frames.last().map(|(tick, _)| *tick), 0);
            frames.retain(|&(tick, _)| {
                let stays = tick >= next || Some(tick) == end;
                if stays {
                    next = tick.saturating_add(self.spacing);
                }
                stays
            });
        }
    }

    /// Everyone who is present at a tick, interpolated between the two frames around it.
    pub fn at(&self, tick: Tick) -> Vec<PersonFrame> {
        let has_begun = |segment: &&FrameSegment| segment.frames.first().is_some_and(|(first, _)| *first <= tick);
        let Some(segment) = self.segments.iter().rfind(has_begun) else { return Vec::new() };
        let next = segment.frames.partition_point(|(at, _)| *at <= tick);
        let (before, after) =
            (&segment.frames[next - 1], segment.frames.get(next).unwrap_or(&segment.frames[next - 1]));
        let gap = (after.0 - before.0).max(1);
        let share = ((tick - before.0) as f64 / gap as f64).min(1.0);
        let person_frame = |(index, name): (usize, &Name)| {
            let [from, to] = [before, after].map(|(_, all)| all[index]);
            let to = if to == ABSENT { from } else { to };
            let [from_m, to_m] = [from, to].map(|[east, south, ..]| DVec2::new(east.into(), south.into()) / 100.0);
            let [facing, faced] = [from, to].map(|[.., turn, _]| heading(f64::from(turn).to_radians()));
            let show =
                segment.shows[index].within(0..tick + 1).next_back().map(|(_, show)| show.clone()).unwrap_or_default();
            PersonFrame {
                name: name.clone(),
                position_m: from_m.lerp(to_m, share),
                facing: facing.lerp(faced, share).normalize_or(facing),
                speed_m_per_s: from_m.distance(to_m) / seconds(gap),
                is_seated: from[3] & 1 != 0,
                is_talking: from[3] & 2 != 0,
                says: show.says,
                poses: show.poses.into_iter().map(|(name, tenths)| (name, f32::from(tenths) / 10.0)).collect(),
            }
        };
        segment.people.iter().enumerate().filter(|&(index, _)| before.1[index] != ABSENT).map(person_frame).collect()
    }
}
