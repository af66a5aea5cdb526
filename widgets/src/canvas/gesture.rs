//! What the pointer does.

use std::collections::BTreeSet;

use egui::{Key, PointerButton, Pos2, Rect, Vec2};

use super::geometry::Hit;
use super::prompt::Purpose;
use super::{Action, EdgeEnd, Item, MenuRequest, Pass, snap};
use crate::pointer::{PointerStep, Press};
use crate::view::tame;

const EDGE_PAN_PER_S: f32 = 8.0;

/// A drag in progress. Positions are in canvas units.
pub enum Gesture {
    None,
    Pan {
        grabbed: Pos2,
    },
    BoxSelect {
        from: Pos2,
        to: Pos2,
        before: BTreeSet<Item>,
        adds: bool,
    },
    /// `anchor` is where the grabbed item began. It is what snaps, and the rest keep their distance from it.
    Move {
        grabbed: Pos2,
        anchor: Pos2,
        offset: Vec2,
    },
    /// A line from the state `fixed` to the pointer: a new transition, or one end of an old one.
    Wire {
        fixed: u64,
        loose: Pos2,
        rewires: Option<(u64, EdgeEnd)>,
    },
}

impl Gesture {
    /// How far the selection is being dragged.
    pub fn displacement(&self) -> Option<Vec2> {
        match self {
            Self::Move { offset, .. } => Some(*offset),
            _ => None,
        }
    }
}

impl Pass<'_> {
    pub(super) fn follow_pointer(&mut self) {
        self.camera.follow_wheel(&self.response);
        for step in self.state.pointer.steps(&self.response) {
            match step {
                PointerStep::Click(press) => self.click(press),
                PointerStep::DoubleClick(press) => match self.hit(press.pos) {
                    Some(hit) => self.state.begin_rename(hit.item()),
                    None => self.open_search(Purpose::Add, self.camera.unproject(press.pos)),
                },
                PointerStep::DragStart(press) => self.state.gesture = self.start_drag(press),
                PointerStep::DragTo(pos) => self.drag_to(pos),
                PointerStep::DragEnd => self.finish_drag(),
                PointerStep::DragCancel => self.cancel_drag(),
            }
        }
        self.follow_past_edge();
        let pointer = self.ui.ctx().pointer_hover_pos().filter(|_| self.response.contains_pointer());
        self.state.pointer_in_canvas = pointer.map(|pos| self.camera.unproject(pos));
    }

    /// A drag that leaves the canvas pans it, the faster the farther out it is.
    fn follow_past_edge(&mut self) {
        let is_carrying = !matches!(self.state.gesture, Gesture::None | Gesture::Pan { .. });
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

    pub(super) fn hit(&self, pos_on_screen: Pos2) -> Option<Hit> {
        let pos = self.camera.unproject(pos_on_screen);
        self.state.geometry.hit(self.graph, &self.camera, self.state.sole_selection(), pos)
    }

    /// The index of the state that a wire dropped at `pos` would attach to.
    pub(super) fn drop_target(&self, pos: Pos2) -> Option<usize> {
        self.state.geometry.node_at(pos, 10.0 / self.camera.zoom())
    }

    /// The action that moves the selected states and notes, if there are any.
    pub(super) fn move_selection(&self, offset: Vec2) -> Option<Action> {
        let moved = |&item: &Item| Some((item, self.position_of(item)? + offset));
        let moves: Vec<_> = self.state.selection.iter().filter_map(moved).collect();
        (!moves.is_empty() && offset != Vec2::ZERO).then_some(Action::Move(moves))
    }

    fn position_of(&self, item: Item) -> Option<Pos2> {
        let index = self.state.geometry.index_of(item)?;
        match item {
            Item::Node(_) => Some(tame(self.graph.nodes[index].pos)),
            Item::Note(_) => Some(tame(self.graph.notes[index].pos)),
            Item::Edge(_) => None,
        }
    }

    fn click(&mut self, press: Press) {
        let item = self.hit(press.pos).map(Hit::item);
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

    fn start_drag(&mut self, press: Press) -> Gesture {
        let grabbed = self.camera.unproject(press.pos);
        if press.button != PointerButton::Primary || self.ui.input(|input| input.key_down(Key::Space)) {
            return Gesture::Pan { grabbed };
        }
        match self.hit(press.pos) {
            Some(Hit::Rim(fixed)) => Gesture::Wire { fixed, loose: grabbed, rewires: None },
            Some(Hit::EdgeEnd(edge, end)) => {
                let other = if end == EdgeEnd::To { EdgeEnd::From } else { EdgeEnd::To };
                let wire = |fixed| Gesture::Wire { fixed, loose: grabbed, rewires: Some((edge, end)) };
                self.node_at_end(edge, other).map_or(Gesture::None, wire)
            }
            Some(Hit::Item(item)) if let Some(anchor) = self.position_of(item) => {
                if !adds(press) && !self.state.selection.contains(&item) {
                    self.state.selection.clear();
                }
                self.state.selection.insert(item);
                Gesture::Move { grabbed, anchor, offset: Vec2::ZERO }
            }
            _ => {
                let before = self.state.selection.clone();
                Gesture::BoxSelect { from: grabbed, to: grabbed, before, adds: adds(press) }
            }
        }
    }

    fn drag_to(&mut self, pos_on_screen: Pos2) {
        let pos = self.camera.unproject(pos_on_screen);
        let snaps = self.state.snap && !self.ui.input(|input| input.modifiers.alt);
        match &mut self.state.gesture {
            Gesture::None => {}
            Gesture::Pan { grabbed } => self.camera.pin(*grabbed, pos_on_screen),
            Gesture::Wire { loose, .. } => *loose = pos,
            Gesture::Move { grabbed, anchor, offset } => {
                let free = *anchor + (pos - *grabbed);
                *offset = if snaps { snap(free) } else { free.round() } - *anchor;
            }
            Gesture::BoxSelect { from, to, before, adds } => {
                *to = pos;
                let (area, geometry) = (Rect::from_two_pos(*from, *to), &self.state.geometry);
                let is_caught = |&item: &Item| {
                    geometry.rect_of(item).is_some_and(|rect| match item {
                        Item::Edge(_) => area.contains(rect.center()),
                        _ => area.intersects(rect),
                    })
                };
                let kept = before.iter().copied().filter(|_| *adds);
                self.state.selection = self.graph.items().filter(is_caught).chain(kept).collect();
            }
        }
    }

    fn finish_drag(&mut self) {
        match std::mem::replace(&mut self.state.gesture, Gesture::None) {
            Gesture::Move { offset, .. } => {
                self.actions.extend(self.move_selection(offset));
                self.ui.ctx().request_repaint();
            }
            Gesture::Wire { fixed, loose, rewires } => {
                let target = self.drop_target(loose).map(|index| self.graph.nodes[index].id);
                match (rewires, target) {
                    (None, Some(to)) => self.actions.push(Action::Connect { from: fixed, to }),
                    (None, None) if self.camera.visible().contains(loose) => {
                        self.open_search(Purpose::Extend(fixed), loose);
                    }
                    (Some((edge, end)), Some(node)) => self.reconnect(edge, end, node),
                    _ => {}
                }
            }
            _ => {}
        }
    }

    fn cancel_drag(&mut self) {
        if let Gesture::BoxSelect { before, .. } = std::mem::replace(&mut self.state.gesture, Gesture::None) {
            self.state.selection = before;
        }
        self.update_geometry();
    }

    pub(super) fn reconnect(&mut self, edge: u64, end: EdgeEnd, node: u64) {
        if self.node_at_end(edge, end).is_some_and(|current| current != node) {
            self.actions.push(Action::Reconnect { edge, end, node });
        }
    }

    pub(super) fn node_at_end(&self, edge: u64, end: EdgeEnd) -> Option<u64> {
        let edge = &self.graph.edges[self.state.geometry.index_of(Item::Edge(edge))?];
        Some(self.graph.nodes.get(if end == EdgeEnd::From { edge.from } else { edge.to })?.id)
    }
}

fn adds(press: Press) -> bool {
    press.modifiers.shift || press.modifiers.command
}
