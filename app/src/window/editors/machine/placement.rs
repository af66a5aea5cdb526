//! Where a machine's states, parents and marker go when its file does not say.

use egui::{Pos2, Rect, Vec2, pos2, vec2};
use mien_base::ids::Id;
use mien_interop::layout::NestedLayout;
use mien_program::defs::machine::{Machine, State};
use mien_widgets::canvas::snap;

use crate::window::editors::graph::point;

/// From a state to the marker for anywhere, which leaves room for a box and a label.
const MARKER_GAP: Vec2 = vec2(320.0, 180.0);
const SPREAD: Vec2 = vec2(1.25, 1.75);

/// A centre for each state. A parent's is the middle of the states within it, whatever is known of it.
pub(super) fn completed(machine: &Machine, known: &[Option<[f64; 2]>]) -> Vec<Pos2> {
    let needed = machine.states.values().zip(known).map(|(state, at)| at.or(state.is_parent.then_some([0.0; 2])));
    let places = match needed.collect::<Option<Vec<_>>>() {
        Some(places) => places,
        None if known.iter().all(Option::is_none) => laid_out_afresh(machine),
        None => lay_out(machine, |layout| layout.place_missing(known)),
    };
    let extents = extents(machine, &places.into_iter().map(point).collect::<Vec<_>>());
    let centre =
        |(state, extent): (&State, Rect)| if state.is_parent { snap(extent.center()) } else { extent.center() };
    machine.states.values().zip(extents).map(centre).collect()
}

/// A new centre for each state, and then for the marker.
pub(super) fn arranged(machine: &Machine) -> Vec<[f64; 2]> {
    let known: Vec<_> = laid_out_afresh(machine).into_iter().map(Some).collect();
    let states = completed(machine, &known);
    states.iter().chain([&marker(machine, &states)]).map(|pos| [pos.x, pos.y].map(f64::from)).collect()
}

/// The nearest place to the states that its transitions lead to, that is clear of every state and box.
pub(super) fn marker(machine: &Machine, states: &[Pos2]) -> Pos2 {
    let from_anywhere = machine.transitions.values().filter(|transition| transition.from.is_none());
    let targets: Vec<_> = from_anywhere.map(|transition| states[transition.named_to.index()]).collect();
    let Some(all) = Some(Rect::from_points(states)).filter(Rect::is_finite) else { return Pos2::ZERO };
    let middle = if targets.is_empty() { all } else { Rect::from_points(&targets) }.center();
    let taken: Vec<_> = extents(machine, states).into_iter().map(|extent| extent.expand2(MARKER_GAP * 0.9)).collect();
    let ways = [Vec2::DOWN, Vec2::RIGHT, Vec2::UP, Vec2::LEFT];
    let mut places = (1..8).flat_map(|far| ways.map(|way| middle + way * MARKER_GAP * far as f32));
    let free = places.find(|&place| taken.iter().all(|rect| !rect.contains(place)));
    snap(free.unwrap_or(pos2(middle.x, all.top() - MARKER_GAP.y)))
}

/// For each state, the bounds of the centres of the innermost states that it has or is.
fn extents(machine: &Machine, centres: &[Pos2]) -> Vec<Rect> {
    let mut extents = vec![Rect::NOTHING; centres.len()];
    for (id, ..) in machine.states.iter().filter(|(.., state)| !state.is_parent) {
        machine.lineage(id).for_each(|each| extents[each.index()].extend_with(centres[id.index()]));
    }
    extents
}

/// Triggers make labels larger, and a box has to hold its labels too, so such a machine is spread out.
fn laid_out_afresh(machine: &Machine) -> Vec<[f64; 2]> {
    let places = lay_out(machine, |layout| layout.arrange());
    if machine.states.values().all(|state| !state.is_parent && state.reactions.is_empty()) {
        return places;
    }
    let spread = |at| snap((point(at).to_vec2() * SPREAD).to_pos2());
    places.into_iter().map(spread).map(|pos| [pos.x, pos.y].map(f64::from)).collect()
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
