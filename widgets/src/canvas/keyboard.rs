//! Keyboard input.

use egui::{Event, Key, Modifiers, Vec2};

use super::gesture::CanvasGesture;
use super::{CanvasFrame, CanvasGraph, CanvasItem, EdgeEnd, GRID, MenuRequest};
use crate::input::keys;

const ZOOM_STEP: f32 = 1.25;

impl<D: CanvasGraph> CanvasFrame<'_, D> {
    pub(super) fn handle_keys(&mut self) {
        let has_focus = keys::hold_focus(&self.response, keys::ARROWS_AND_ESCAPE);
        let is_pointed_at = self.response.hovered() && self.ui.memory(|memory| memory.focused().is_none());
        if !(has_focus || is_pointed_at) || self.state.prompt.is_some() || self.state.menu.is_some() {
            return;
        }
        if !matches!(self.state.gesture, CanvasGesture::None) {
            return;
        }

        let mut events = self.ui.input_mut(|input| std::mem::take(&mut input.events));
        let mut was_taken = false;
        events.retain(|event| match *event {
            // One edit a frame: a second would start from positions that the first has not yet changed.
            Event::Key { key, pressed: true, modifiers, .. } if !was_taken => {
                was_taken = !modifiers.command && !modifiers.ctrl && self.press(key, modifiers);
                !was_taken
            }
            // The letter of a shortcut must not be typed into the search that it opens.
            Event::Text(_) => !std::mem::take(&mut was_taken),
            _ => true,
        });
        self.ui.input_mut(|input| input.events = events);
    }

    /// Returns whether the key was handled.
    fn press(&mut self, key: Key, modifiers: Modifiers) -> bool {
        let selected = self.state.sole_selection();
        match key {
            Key::ArrowLeft => self.arrow(Vec2::LEFT, modifiers),
            Key::ArrowRight => self.arrow(Vec2::RIGHT, modifiers),
            Key::ArrowUp => self.arrow(Vec2::UP, modifiers),
            Key::ArrowDown => self.arrow(Vec2::DOWN, modifiers),
            _ if modifiers.alt => return false,
            Key::A if modifiers.shift => self.state.open_add_search(),
            Key::C => self.open_connect_search(if modifiers.shift { EdgeEnd::From } else { EdgeEnd::To }),
            Key::N => self.walk_nodes(modifiers.shift),
            Key::T => self.walk_edges(modifiers.shift),
            Key::F => self.state.fit(),
            Key::Plus | Key::Equals => self.state.zoom_by(ZOOM_STEP),
            Key::Minus => self.state.zoom_by(1.0 / ZOOM_STEP),
            Key::F2 | Key::Enter if let Some(item) = selected => self.state.begin_rename(item),
            Key::F10 if modifiers.shift => {
                let item = self.state.selection.first().copied();
                let rect = item.and_then(|item| self.state.geometry.rect_of(item));
                let pos_in_canvas = rect.map_or(self.camera.view.center, |rect| rect.center());
                let pos_on_screen = self.camera.screen.clamp(self.camera.project(pos_in_canvas));
                self.state.menu = Some((MenuRequest { item, pos_in_canvas }, pos_on_screen));
                self.state.menu_wants_focus = true;
                self.response.surrender_focus();
            }
            Key::Escape if !self.state.selection.is_empty() => self.state.selection.clear(),
            _ => return false,
        }
        true
    }

    fn arrow(&mut self, direction: Vec2, modifiers: Modifiers) {
        let stride = if modifiers.shift { 5.0 } else { 1.0 };
        let step = if self.state.snap { GRID } else { 2.0 };
        if modifiers.alt {
            self.select_toward(direction);
        } else if let Some(action) = self.move_selection(direction * step * stride) {
            self.actions = vec![action];
        } else {
            self.camera.view.center += direction * stride * 40.0 / self.camera.zoom();
        }
    }

    fn select_toward(&mut self, direction: Vec2) {
        let geometry = &self.state.geometry;
        let Some(origin) = self.state.selection.first().and_then(|&item| geometry.rect_of(item)) else {
            return self.walk_nodes(false);
        };
        let candidates = self.graph.nodes().zip(&geometry.nodes).filter_map(|(node, rect)| {
            let offset = rect.center() - origin.center();
            let (ahead, aside) = (offset.dot(direction), offset.dot(direction.rot90()).abs());
            (ahead > 1.0).then_some((node.id, ahead + 2.0 * aside))
        });
        if let Some((id, _)) = candidates.min_by(|a, b| a.1.total_cmp(&b.1)) {
            self.state.reveal(CanvasItem::Node(id));
        }
    }

    /// From an edge, follows it to the node at its end. Otherwise goes through the nodes and notes in order.
    fn walk_nodes(&mut self, backward: bool) {
        if let Some(CanvasItem::Edge(edge)) = self.state.sole_selection()
            && let Some(socket) = self.socket_at_end(edge, if backward { EdgeEnd::From } else { EdgeEnd::To })
        {
            return self.state.reveal(CanvasItem::Node(socket.node));
        }
        self.walk(self.graph.items().filter(|item| !matches!(item, CanvasItem::Edge(_))).collect(), backward);
    }

    /// Goes through the edges that leave the selected node, or through all of them.
    fn walk_edges(&mut self, backward: bool) {
        self.state.walk_origin = match self.state.sole_selection() {
            Some(CanvasItem::Node(id)) => Some(id),
            Some(CanvasItem::Edge(id)) => self
                .state
                .walk_origin
                .filter(|&origin| self.socket_at_end(id, EdgeEnd::From).is_some_and(|from| from.node == origin)),
            _ => None,
        };
        let origin = self.state.walk_origin.and_then(|id| self.index_of_node(id));
        let edges = self.graph.edges().filter(|edge| origin.is_none_or(|origin| edge.from.0 == origin));
        self.walk(edges.map(|edge| CanvasItem::Edge(edge.id)).collect(), backward);
    }

    fn walk(&mut self, mut items: Vec<CanvasItem>, backward: bool) {
        items.retain(|&item| self.state.geometry.rect_of(item).is_some());
        if let Some(next) = keys::next_in(items, backward, |item| self.state.selection.contains(&item)) {
            self.state.reveal(next);
        }
    }
}
