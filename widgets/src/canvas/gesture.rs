//! Pointer input: clicks, drags and zooming.

use std::collections::BTreeSet;

use egui::{Event, Key, PointerButton, Pos2, Rect, Vec2};

use super::hit::{CanvasHit, NumberBox};
use super::pending_edge::{PendingEdge, SearchPurpose};
use super::prompt::CanvasPrompt;
use super::{
    CanvasAction, CanvasFrame, CanvasGraph, CanvasItem, EdgeEnd, MenuRequest, PortRef, RouteEdit, RoutePart, snap,
};
use crate::controls::NumberEdit;
use crate::input::pan_zoom::sanitize_pos;
use crate::input::pointer::{PointerPress, PointerStep};

const EDGE_PAN_PER_S: f32 = 8.0;

/// A drag in progress. Positions are in canvas units.
pub enum CanvasGesture {
    None,
    Pan {
        grabbed: Pos2,
    },
    BoxSelect {
        from: Pos2,
        to: Pos2,
        before: BTreeSet<CanvasItem>,
        adds: bool,
    },
    /// `anchor` is the grabbed item's starting position. That item snaps to the grid, and the rest of the selection
    /// keeps its offset from it.
    Move {
        grabbed: Pos2,
        anchor: Pos2,
        offset: Vec2,
    },
    Wire(PendingEdge),
    /// The part's offset is the pointer's from `origin`.
    Route {
        edge: u64,
        part: RoutePart,
        origin: Pos2,
        offset: Vec2,
    },
    /// A horizontal drag that changes a number. `travel` is in steps.
    Scrub {
        number: NumberBox,
        last_x_on_screen: f32,
        travel: f64,
    },
}

impl CanvasGesture {
    /// How far the selection is being dragged.
    pub(crate) fn displacement(&self) -> Option<Vec2> {
        match self {
            Self::Move { offset, .. } => Some(*offset),
            _ => None,
        }
    }
}

impl<D: CanvasGraph> CanvasFrame<'_, D> {
    pub(super) fn handle_pointer(&mut self) {
        self.camera.handle_wheel(&self.response);
        let is_press = |event: &Event| {
            matches!(event, Event::PointerButton { pressed: true, .. } | Event::Key { pressed: true, .. })
        };
        self.state.refusal.take_if(|_| self.ui.input(|input| input.events.iter().any(is_press)));
        for step in self.state.pointer.steps(&self.response) {
            match step {
                PointerStep::Click(press) => self.click(press),
                PointerStep::DoubleClick(press) => self.double_click(press),
                PointerStep::DragStart(press) => self.state.gesture = self.start_drag(press),
                PointerStep::DragTo(pos) => self.drag_to(pos),
                PointerStep::DragEnd => self.finish_drag(),
                PointerStep::DragCancel => self.cancel_drag(),
            }
        }
        self.pan_at_edge();
        let pointer = self.ui.ctx().pointer_hover_pos().filter(|_| self.response.contains_pointer());
        self.state.pointer_in_canvas = pointer.map(|pos| self.camera.unproject(pos));
    }

    /// A drag that leaves the canvas pans it, the faster the farther out it is.
    fn pan_at_edge(&mut self) {
        let is_carrying = !matches!(
            self.state.gesture,
            CanvasGesture::None | CanvasGesture::Pan { .. } | CanvasGesture::Scrub { .. }
        );
        let Some(pos) =
            self.ui.ctx().pointer_latest_pos().filter(|&pos| is_carrying && !self.camera.screen.contains(pos))
        else {
            return;
        };
        let (overshoot, elapsed_s) =
            (pos - self.camera.screen.clamp(pos), self.ui.input(|input| input.stable_dt).min(0.1));
        self.camera.view.center += overshoot * EDGE_PAN_PER_S * elapsed_s / self.camera.zoom();
        self.drag_to(pos);
        self.ui.ctx().request_repaint();
    }

    /// The action that moves the selected nodes and notes, if there are any.
    pub(super) fn move_selection(&self, offset: Vec2) -> Option<CanvasAction<D::Action>> {
        let mut carried = self.state.selection.clone();
        let within = (0..self.graph.node_count()).filter(|&index| self.graph.is_carried(index, &self.state.selection));
        carried.extend(within.map(|index| CanvasItem::Node(self.graph.node(index).id)));
        let moves: Vec<_> =
            carried.into_iter().filter_map(|item| Some((item, self.position_of(item)? + offset))).collect();
        (!moves.is_empty() && offset != Vec2::ZERO).then_some(CanvasAction::Move(moves))
    }

    fn position_of(&self, item: CanvasItem) -> Option<Pos2> {
        let index = self.state.geometry.index_of(item)?;
        match item {
            CanvasItem::Node(_) => Some(sanitize_pos(self.graph.node(index).pos)),
            CanvasItem::Note(_) => Some(sanitize_pos(self.graph.notes()[index].pos)),
            CanvasItem::Edge(_) => None,
        }
    }

    fn click(&mut self, press: PointerPress) {
        let hit = self.hit(press.pos);
        if let (Some(CanvasHit::Number(number)), PointerButton::Primary, false) = (hit, press.button, adds(press)) {
            self.state.prompt = Some(CanvasPrompt::Number { number, has_had_focus: false });
        }
        if let (Some(CanvasHit::Fold(node)), PointerButton::Primary) = (hit, press.button) {
            self.actions.extend(D::fold(node).map(CanvasAction::Own));
        }
        let item = hit.map(CanvasHit::item);
        let selection = &mut self.state.selection;
        match (press.button, item) {
            (PointerButton::Primary, Some(item)) if adds(press) => {
                *selection = &*selection ^ &BTreeSet::from([item]);
            }
            (PointerButton::Primary, _) if !adds(press) => *selection = item.into_iter().collect(),
            (PointerButton::Secondary, _) => {
                if let Some(item) = item.filter(|item| !selection.contains(item)) {
                    self.state.select(item);
                }
                let request = MenuRequest { item, pos_in_canvas: self.camera.unproject(press.pos) };
                self.state.menu = Some((request, press.pos));
            }
            _ => {}
        }
    }

    fn double_click(&mut self, press: PointerPress) {
        match self.hit(press.pos) {
            Some(CanvasHit::Number(_) | CanvasHit::Fold(_)) => self.click(press),
            Some(hit) => {
                let index = if let CanvasItem::Node(id) = hit.item() { self.index_of_node(id) } else { None };
                match index.and_then(|index| self.graph.open(index)) {
                    Some(action) => self.emit(action),
                    None => self.state.begin_rename(hit.item()),
                }
            }
            None => self.open_search(SearchPurpose::Add, self.camera.unproject(press.pos)),
        }
    }

    fn start_drag(&mut self, press: PointerPress) -> CanvasGesture {
        let grabbed = self.camera.unproject(press.pos);
        if press.button != PointerButton::Primary || self.ui.input(|input| input.key_down(Key::Space)) {
            return CanvasGesture::Pan { grabbed };
        }
        match self.hit(press.pos) {
            Some(CanvasHit::Socket(fixed, end)) => {
                CanvasGesture::Wire(PendingEdge { fixed, loose_end: end.opposite(), pos: grabbed, rewires: None })
            }
            Some(CanvasHit::EdgeEnd(edge, end)) => {
                self.detach_edge(edge, end, grabbed).map_or(CanvasGesture::None, CanvasGesture::Wire)
            }
            Some(CanvasHit::Number(number)) => {
                CanvasGesture::Scrub { number, last_x_on_screen: press.pos.x, travel: 0.0 }
            }
            Some(CanvasHit::Item(CanvasItem::Edge(edge))) if let Some(gesture) = self.grab_route(edge, grabbed) => {
                self.state.select(CanvasItem::Edge(edge));
                gesture
            }
            Some(hit) if let Some(anchor) = self.position_of(hit.item()) => {
                let item = hit.item();
                if !adds(press) && !self.state.selection.contains(&item) {
                    self.state.selection.clear();
                }
                self.state.selection.insert(item);
                CanvasGesture::Move { grabbed, anchor, offset: Vec2::ZERO }
            }
            _ => {
                let before = self.state.selection.clone();
                CanvasGesture::BoxSelect { from: grabbed, to: grabbed, before, adds: adds(press) }
            }
        }
    }

    fn grab_route(&self, edge: u64, grabbed: Pos2) -> Option<CanvasGesture> {
        let (geometry, route) = (&self.state.geometry, self.state.geometry.route_of(edge)?);
        let has_label = self.is_named(edge) && geometry.detail(&self.camera).has_labels;
        let (part, offset) = match has_label && route.label.contains(grabbed) {
            true => (RoutePart::Label, route.label.center() - route.curve.at(0.5)),
            false => (RoutePart::Bend, route.bend),
        };
        Some(CanvasGesture::Route { edge, part, origin: grabbed - offset, offset })
    }

    fn edit_route(&mut self, edge: u64, part: RoutePart, edit: RouteEdit) {
        // Only the last step in a frame is sent, since each one recompiles the project.
        self.actions = vec![CanvasAction::Own(D::edit_route(edge, part, edit))];
    }

    fn drag_to(&mut self, pos_on_screen: Pos2) {
        let pos = self.camera.unproject(pos_on_screen);
        let snaps = self.state.snap && !self.ui.input(|input| input.modifiers.alt);
        match &mut self.state.gesture {
            CanvasGesture::None => {}
            CanvasGesture::Pan { grabbed } => self.camera.pin(*grabbed, pos_on_screen),
            CanvasGesture::Wire(wire) => wire.pos = pos,
            CanvasGesture::Route { edge, part, origin, offset } => {
                let (edge, part, new) = (*edge, *part, (pos - *origin).round());
                if std::mem::replace(offset, new) != new {
                    self.edit_route(edge, part, RouteEdit::Dragged(new));
                }
            }
            CanvasGesture::Scrub { number, last_x_on_screen, travel } => {
                let stride = if self.ui.input(|input| input.modifiers.shift) { 10.0 } else { 1.0 };
                let before = scrubbed(number.value, *travel);
                *travel += stride * f64::from(pos_on_screen.x - std::mem::replace(last_x_on_screen, pos_on_screen.x));
                let (input, value) = (number.input, scrubbed(number.value, *travel));
                if value != before {
                    // Only the last value in a frame is sent, since each one recompiles the project.
                    self.actions.clear();
                    self.edit_number(input, NumberEdit::Changed(value));
                }
            }
            CanvasGesture::Move { grabbed, anchor, offset } => {
                let free = *anchor + (pos - *grabbed);
                *offset = if snaps { snap(free) } else { free.round() } - *anchor;
            }
            CanvasGesture::BoxSelect { from, to, before, adds } => {
                *to = pos;
                let (area, geometry) = (Rect::from_two_pos(*from, *to), &self.state.geometry);
                let kept: Vec<_> = before.iter().copied().filter(|_| *adds).collect();
                let is_caught = |&item: &CanvasItem| {
                    geometry.rect_of(item).is_some_and(|rect| match item {
                        CanvasItem::Edge(id) if !self.is_named(id) => {
                            geometry.route_of(id).is_some_and(|route| area.contains_rect(route.bounds))
                        }
                        CanvasItem::Edge(_) => area.contains(rect.center()),
                        _ => area.intersects(rect),
                    })
                };
                self.state.selection = self.graph.items().filter(is_caught).chain(kept).collect();
            }
        }
    }

    fn finish_drag(&mut self) {
        match std::mem::replace(&mut self.state.gesture, CanvasGesture::None) {
            CanvasGesture::Move { offset, .. } => {
                self.actions.extend(self.move_selection(offset));
                self.ui.ctx().request_repaint();
            }
            CanvasGesture::Wire(wire) => match D::drop_target(self, &wire) {
                None if !self.camera.visible().contains(wire.pos) => {}
                None if wire.rewires.is_none() => self.open_search(SearchPurpose::Extend(wire), wire.pos),
                target => D::attach(self, &wire, target),
            },
            CanvasGesture::Route { edge, part, offset, .. } => self.edit_route(edge, part, RouteEdit::Dropped(offset)),
            CanvasGesture::Scrub { number, travel, .. } => {
                self.edit_number(number.input, NumberEdit::Finished(scrubbed(number.value, travel)));
            }
            _ => {}
        }
    }

    fn cancel_drag(&mut self) {
        match std::mem::replace(&mut self.state.gesture, CanvasGesture::None) {
            CanvasGesture::Route { edge, part, .. } => self.edit_route(edge, part, RouteEdit::Cancelled),
            CanvasGesture::BoxSelect { before, .. } => self.state.selection = before,
            CanvasGesture::Scrub { number, .. } => self.edit_number(number.input, NumberEdit::Cancelled),
            _ => {}
        }
        self.update_geometry();
    }

    pub(super) fn edit_number(&mut self, input: PortRef, edit: NumberEdit) {
        self.actions.extend(D::edit_number(input, edit).map(CanvasAction::Own));
    }

    fn is_named(&self, edge: u64) -> bool {
        self.state.geometry.index_of(CanvasItem::Edge(edge)).is_some_and(|index| self.graph.edge(index).name.is_some())
    }

    /// Starts dragging one end of an existing edge.
    pub(super) fn detach_edge(&self, edge: u64, loose_end: EdgeEnd, pos: Pos2) -> Option<PendingEdge> {
        Some(PendingEdge {
            fixed: self.socket_at_end(edge, loose_end.opposite())?,
            loose_end,
            pos,
            rewires: Some(edge),
        })
    }

    pub(super) fn socket_at_end(&self, edge: u64, end: EdgeEnd) -> Option<PortRef> {
        let edge = self.graph.edge(self.state.geometry.index_of(CanvasItem::Edge(edge))?);
        let (node, port) = if end == EdgeEnd::From { edge.from } else { edge.to };
        (node < self.graph.node_count()).then(|| PortRef { node: self.graph.node(node).id, port })
    }
}

/// The value after dragging `travel` steps. A step is 0.01 for values under 10, 0.1 under 100, and so on.
fn scrubbed(start: f64, travel: f64) -> f64 {
    let steps_per_unit = 100.0 / 10_f64.powf(start.abs().max(1.0).log10().floor());
    let value = ((start * steps_per_unit).round() + travel.round()) / steps_per_unit + 0.0;
    if travel.round() == 0.0 || !value.is_finite() { start } else { value }
}

fn adds(press: PointerPress) -> bool {
    press.modifiers.shift || press.modifiers.command
}
