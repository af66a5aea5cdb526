//! Where a machine's states, parents and marker go when its file does not say.

use egui::{Pos2, Rect, pos2};
use mien_base::ids::Id;
use mien_interop::layout::NestedLayout;
use mien_program::defs::machine::{Machine, State};
use mien_widgets::canvas::snap;

use crate::window::editors::graph::point;

/// From the outermost states to the marker for anywhere, which leaves room for a box and a label.
const MARKER_GAP: f32 = 160.0;

/// A centre for each state. A parent's is the middle of the states within it, whatever is known of it.
pub(super) fn completed(machine: &Machine, known: &[Option<[f64; 2]>]) -> Vec<Pos2> {
    let needed = machine.states.values().zip(known).map(|(state, at)| at.or(state.is_parent.then_some([0.0; 2])));
    let places =
        needed.collect::<Option<Vec<_>>>().unwrap_or_else(|| lay_out(machine, |layout| layout.place_missing(known)));
    let mut extents = vec![Rect::NOTHING; places.len()];
    for (id, ..) in machine.states.iter().filter(|(.., state)| !state.is_parent) {
        machine.lineage(id).for_each(|each| extents[each.index()].extend_with(point(places[id.index()])));
    }
    let centre =
        |(state, extent): (&State, Rect)| if state.is_parent { snap(extent.center()) } else { extent.center() };
    machine.states.values().zip(extents).map(centre).collect()
}

/// A new centre for each state, and then for the marker.
pub(super) fn arranged(machine: &Machine) -> Vec<[f64; 2]> {
    let known: Vec<_> = lay_out(machine, |layout| layout.arrange()).into_iter().map(Some).collect();
    let states = completed(machine, &known);
    states.iter().chain([&marker(machine, &states)]).map(|pos| [pos.x, pos.y].map(f64::from)).collect()
}

/// Above or below all the states, whichever is nearer to those that its transitions lead to.
pub(super) fn marker(machine: &Machine, states: &[Pos2]) -> Pos2 {
    let from_anywhere = machine.transitions.values().filter(|transition| transition.from.is_none());
    let targets: Vec<_> = from_anywhere.map(|transition| states[transition.named_to.index()]).collect();
    let Some(all) = Some(Rect::from_points(states)).filter(Rect::is_finite) else { return Pos2::ZERO };
    let middle = if targets.is_empty() { all } else { Rect::from_points(&targets) }.center();
    snap(pos2(middle.x, if middle.y < all.center().y { all.top() - MARKER_GAP } else { all.bottom() + MARKER_GAP }))
}

/// Gives `place` the machine as input for automatic layout.
fn lay_out(machine: &Machine, place: impl FnOnce(NestedLayout<'_>) -> Vec<[f64; 2]>) -> Vec<[f64; 2]> {
    let widths = machine.states.names().map(|name| (40.0 + 8.0 * name.chars().count() as f64).clamp(120.0, 240.0));
    let links =
        machine.transitions.values().filter_map(|transition| Some((transition.from?.index(), transition.to.index())));
    let parents: Vec<_> = machine.states.values().map(|state| state.parent.map(Id::index)).collect();
    let (widths, links): (Vec<_>, Vec<_>) = (widths.collect(), links.collect());
    place(NestedLayout::new(&widths, &parents, &links, machine.start.map(Id::index)))
}
