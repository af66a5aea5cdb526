use std::collections::BTreeSet;

use egui::{Align, Id, Layout, Popup, PopupKind, Pos2, Ui, Vec2, vec2};

use super::geometry::Geometry;
use super::gesture::Gesture;
use super::prompt::{Prompt, Purpose};
use super::{Diagram, EdgeEnd, GRID, Item, Pass};
use crate::View;
use crate::pointer::PointerTracker;

const FIT_MARGIN: Vec2 = vec2(16.0, 12.0);
const READABLE_ZOOM: f32 = 0.8;

/// What one canvas remembers between frames. Requests such as [`Self::fit`] take effect when it is next shown.
pub struct CanvasState {
    pub view: View,
    /// Items that leave the graph are dropped from it.
    pub selection: BTreeSet<Item>,
    /// Whether moved and added things land on the grid.
    pub snap: bool,
    pub(super) geometry: Geometry,
    pub(super) pointer: PointerTracker,
    pub(super) gesture: Gesture,
    pub(super) prompt: Option<Prompt>,
    pub(super) menu: Option<(MenuRequest, Pos2)>,
    /// The menu was opened by a key, so its first entry should take the keyboard.
    pub(super) menu_wants_focus: bool,
    pub(super) pointer_in_canvas: Option<Pos2>,
    /// Why the last wire was refused, and where. It is shown until the next press.
    pub(super) refusal: Option<(Pos2, String)>,
    /// The node whose edges the keyboard is walking.
    pub(super) walk_origin: Option<u64>,
    /// The last fit, and the size that it was for. It is repeated on a resize, until the view moves.
    fitted: Option<(View, Vec2)>,
    requests: Vec<Request>,
}

/// What a context menu is about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MenuRequest {
    /// The item under the pointer, which is also selected.
    pub item: Option<Item>,
    pub pos_in_canvas: Pos2,
}

enum Request {
    FirstView,
    Fit,
    Zoom(f32),
    Reveal(Item),
    Rename(Item),
    AddSearch(Option<Pos2>),
    Connect,
    SelectAll,
    Focus,
}

impl Default for CanvasState {
    /// Starts with the whole graph in view, unless it is a controller too large to read that way.
    fn default() -> Self {
        Self { requests: vec![Request::FirstView], ..Self::with_view(View::default()) }
    }
}

impl CanvasState {
    /// Starts from a remembered view.
    pub fn with_view(view: View) -> Self {
        Self {
            view,
            selection: BTreeSet::new(),
            snap: true,
            geometry: Geometry::default(),
            pointer: PointerTracker::default(),
            gesture: Gesture::None,
            prompt: None,
            menu: None,
            menu_wants_focus: false,
            pointer_in_canvas: None,
            refusal: None,
            walk_origin: None,
            fitted: None,
            requests: Vec::new(),
        }
    }

    /// Selects this and nothing else.
    pub fn select(&mut self, item: Item) {
        self.selection = BTreeSet::from([item]);
    }

    pub fn select_all(&mut self) {
        self.requests.push(Request::SelectAll);
    }

    /// The selected item, if there is exactly one.
    pub fn sole_selection(&self) -> Option<Item> {
        self.selection.first().copied().filter(|_| self.selection.len() == 1)
    }

    /// Brings the whole graph into view.
    pub fn fit(&mut self) {
        self.requests.push(Request::Fit);
    }

    pub fn zoom_by(&mut self, factor: f32) {
        self.requests.push(Request::Zoom(factor));
    }

    /// Selects the item, and moves the view if it cannot be read from here.
    pub fn reveal(&mut self, item: Item) {
        self.select(item);
        self.requests.push(Request::Reveal(item));
    }

    pub fn begin_rename(&mut self, item: Item) {
        self.reveal(item);
        self.requests.push(Request::Rename(item));
    }

    /// Opens the search that adds or finds a node, at the pointer or else in the middle.
    pub fn open_add_search(&mut self) {
        self.requests.push(Request::AddSearch(None));
    }

    pub fn open_add_search_at(&mut self, pos_in_canvas: Pos2) {
        self.requests.push(Request::AddSearch(Some(pos_in_canvas)));
    }

    /// Opens the search for a target, for the selected node or edge.
    pub fn begin_connect(&mut self) {
        self.requests.push(Request::Connect);
    }

    /// Gives the canvas the keyboard.
    pub fn focus(&mut self) {
        self.requests.push(Request::Focus);
    }

    /// Where the pointer is in canvas units, if it is over the canvas.
    pub fn pointer_pos(&self) -> Option<Pos2> {
        self.pointer_in_canvas
    }

    /// Whether a drag, a rename or a search is under way. Commands on the selection should wait.
    pub fn is_busy(&self) -> bool {
        self.prompt.is_some() || !matches!(self.gesture, Gesture::None)
    }

    /// Shows the context menu if the user has asked for it. Call this after [`show`](super::show), in every frame.
    pub fn context_menu(&mut self, ui: &Ui, add_entries: impl FnOnce(&mut Ui, MenuRequest)) {
        let Some((request, pos_on_screen)) = self.menu else { return };
        let mut is_open = true;
        // With the place in the id, a second right click opens a new menu instead of closing the first.
        let id = Id::new(("canvas menu", pos_on_screen.x.to_bits(), pos_on_screen.y.to_bits()));
        Popup::new(id, ui.ctx().clone(), pos_on_screen, ui.layer_id())
            .kind(PopupKind::Menu)
            .layout(Layout::top_down_justified(Align::Min))
            .style(egui::containers::menu::menu_style)
            .open_bool(&mut is_open)
            .show(|ui| {
                if self.menu_wants_focus && !ui.is_sizing_pass() {
                    self.menu_wants_focus = false;
                    ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::Next));
                }
                add_entries(ui, request);
            });
        if !is_open {
            self.menu = None;
            self.requests.insert(0, Request::Focus);
            ui.ctx().request_repaint();
        }
    }
}

impl<D: Diagram> Pass<'_, D> {
    pub(super) fn serve_requests(&mut self) {
        let size = self.camera.screen.size();
        if self.state.fitted.is_some_and(|(view, fitted_size)| view == self.camera.view && fitted_size != size) {
            self.fit();
        }
        for request in std::mem::take(&mut self.state.requests) {
            match request {
                Request::FirstView => self.first_view(),
                Request::Fit => self.fit(),
                Request::Zoom(factor) if factor > 0.0 => self.camera.zoom_about(self.camera.screen.center(), factor),
                Request::Zoom(_) => {}
                Request::Reveal(item) => self.reveal(item),
                Request::Rename(item) => self.open_rename(item),
                Request::AddSearch(pos) => {
                    let pos = pos.or(self.state.pointer_in_canvas).unwrap_or(self.camera.view.center);
                    self.open_search(Purpose::Add, self.state.geometry.free_place_near(pos, D::NEW_NODE_SIZE));
                }
                Request::Connect => self.open_connect_search(EdgeEnd::To),
                Request::SelectAll => self.state.selection = self.graph.items().collect(),
                Request::Focus if self.ui.ctx().text_edit_focused() => {}
                Request::Focus => self.response.request_focus(),
            }
        }
    }

    fn first_view(&mut self) {
        self.fit();
        let geometry = &self.state.geometry;
        let Some(bounds) = geometry.bounds.filter(|_| D::OPENS_READABLE && self.camera.zoom() < geometry.least_zooms.0)
        else {
            return;
        };
        let mut edge_counts = vec![0; geometry.nodes.len()];
        for node in self.graph.edges().flat_map(|edge| [edge.from.0, edge.to.0]) {
            edge_counts.get_mut(node).into_iter().for_each(|count| *count += 1);
        }
        let Some((busiest, _)) = geometry.nodes.iter().zip(edge_counts).rev().max_by_key(|(_, count)| *count) else {
            return;
        };
        // No room is wasted beyond the graph's edge.
        let reach = (self.camera.screen.size() / READABLE_ZOOM / 2.0 - Vec2::splat(GRID)).min(bounds.size() / 2.0);
        let center = busiest.center().max(bounds.min + reach).min(bounds.max - reach);
        self.camera.view = View { center, zoom: READABLE_ZOOM };
    }

    fn fit(&mut self) {
        match self.state.geometry.bounds {
            Some(bounds) => {
                self.camera.fit(bounds, FIT_MARGIN, 1.0);
                let legend = self.legend_rect();
                if self.state.geometry.nodes.iter().any(|&node| self.camera.project_rect(node).intersects(legend)) {
                    let lift = legend.height() / 2.0;
                    self.camera.fit(bounds, FIT_MARGIN + vec2(0.0, lift), 1.0);
                    self.camera.view.center.y += lift / self.camera.zoom();
                }
            }
            None => self.camera.view = View::default(),
        }
        self.state.fitted = Some((self.camera.view, self.camera.screen.size()));
    }

    fn reveal(&mut self, item: Item) {
        let Some(rect) = self.state.geometry.rect_of(item) else { return };
        if !self.state.geometry.detail(&self.camera).has_labels {
            self.camera.view = View { center: rect.center(), zoom: self.camera.zoom().max(1.0) };
        } else if !self.camera.visible().contains_rect(rect) {
            self.camera.view.center = rect.center();
        }
    }
}
