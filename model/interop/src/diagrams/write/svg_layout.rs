//! Where an SVG export puts the states, and the frames of their parents.

use glam::{DVec2, dvec2};
use mien_base::ids::{Id, StateId};
use mien_program::files::format::{Asset, Kind};

use super::MachineExport;
use super::routes::Rect;
use crate::diagrams::widths::state_width;
use crate::layout::place_missing;

const FURTHEST: f64 = 1e7;
const HALF_HEIGHT: f64 = 24.0;
/// Between a frame and what it holds.
const PADDING: f64 = 18.0;
/// Room for an arrow and its label.
const GAP: f64 = 64.0;

pub struct SvgLayout {
    /// For each state, then for "anywhere" if a transition leaves from there. A parent's is its heading, where its
    /// arrows begin and end.
    pub boxes: Vec<Rect>,
    /// Each comes before those within it.
    pub frames: Vec<Rect>,
}

impl SvgLayout {
    pub fn of(snapshot: &MachineExport<'_>) -> Self {
        let mut layout = Self { boxes: innermost_boxes(snapshot), frames: Vec::new() };
        let all = layout.frame(snapshot, None);
        layout.frames.reverse();
        if snapshot.machine.transitions.values().any(|transition| transition.from.is_none()) {
            let half = dvec2(state_width("anywhere") / 2.0, HALF_HEIGHT * 0.7);
            layout.boxes.push(Rect { centre: dvec2(all.centre.x, all.corners()[1].y + GAP + half.y), half });
        }
        layout
    }

    /// Frames the parents within `parent`, and gives the bounds of all that it holds. A frame that would cover
    /// something else is moved below it.
    fn frame(&mut self, snapshot: &MachineExport<'_>, parent: Option<StateId>) -> Rect {
        let (parents, others): (Vec<_>, Vec<_>) =
            snapshot.within(parent).iter().partition(|&&id| snapshot.machine.states[id].is_parent);
        let mut placed: Vec<_> = others.iter().map(|id: &StateId| self.boxes[id.index()]).collect();
        for id in parents {
            let first_frame = self.frames.len();
            let (content, heading) = (self.frame(snapshot, Some(id)), &mut self.boxes[id.index()]);
            heading.centre = content.corners()[0] + dvec2(heading.half.x, -heading.half.y - GAP / 2.0);
            let held = bounds([content, *heading]);
            self.frames.push(Rect { half: held.half + PADDING, ..held });
            let frame = self.frames[self.frames.len() - 1];
            if placed.iter().any(|other| other.is_near(frame.centre, frame.half)) {
                let drop = bounds(placed.iter().copied()).corners()[1].y + GAP - frame.corners()[0].y;
                self.frames[first_frame..].iter_mut().for_each(|frame| frame.centre.y += drop);
                self.lower(snapshot, id, drop);
            }
            placed.extend(self.frames.last());
        }
        bounds(placed)
    }

    fn lower(&mut self, snapshot: &MachineExport<'_>, state: StateId, drop: f64) {
        self.boxes[state.index()].centre.y += drop;
        snapshot.within(Some(state)).iter().for_each(|&child| self.lower(snapshot, child, drop));
    }
}

/// Where the designer put them, or else in the order of their links. The parents are not yet placed.
fn innermost_boxes(snapshot: &MachineExport<'_>) -> Vec<Rect> {
    let machine = snapshot.machine;
    let innermost: Vec<_> = machine.states.ids().filter(|&id| !machine.states[id].is_parent).collect();
    let (place, mut known) = (|id: StateId| innermost.binary_search(&id).ok(), vec![None; innermost.len()]);
    let document = snapshot.scope.program.source.find(Kind::Machine, snapshot.name);
    if let Some(Asset::Machine(file)) = document.and_then(|document| document.asset()) {
        for (place, at) in file.layout.iter().filter_map(|(name, at)| Some((place(machine.states.id(name)?)?, at))) {
            known[place] = Some(at.map(|coordinate| coordinate.clamp(-FURTHEST, FURTHEST)));
        }
    }
    let boxes = machine.states.iter().map(|(_, name, state)| {
        // There must be room for the line below the name.
        let start = state.start.map_or(0.0, |start| state_width(machine.states.name(start)) + 64.0);
        let least = if state.is_end { 124.0 } else { start };
        Rect { centre: DVec2::ZERO, half: dvec2(state_width(name).max(least) / 2.0, HALF_HEIGHT) }
    });
    let mut boxes: Vec<_> = boxes.collect();
    let widths: Vec<_> = innermost.iter().map(|id| 2.0 * boxes[id.index()].half.x).collect();
    let links = machine.transitions.values().filter_map(|transition| {
        let entered = std::iter::successors(transition.from, |&id| snapshot.within(Some(id)).first().copied());
        Some((place(entered.last()?)?, place(transition.to)?))
    });
    let centres = place_missing(&widths, &links.collect::<Vec<_>>(), place(snapshot.start), &known);
    innermost.iter().zip(centres).for_each(|(id, at)| boxes[id.index()].centre = at.into());
    boxes
}

fn bounds(rects: impl IntoIterator<Item = Rect>) -> Rect {
    let corners = rects.into_iter().map(Rect::corners).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
    let [low, high] = corners.unwrap_or_default();
    Rect { centre: low.midpoint(high), half: (high - low) / 2.0 }
}
