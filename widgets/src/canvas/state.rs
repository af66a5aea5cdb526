use std::collections::BTreeSet;

use egui::{Align, Id, Layout, Popup, PopupKind, Pos2, Ui, Vec2, vec2};

use super::geometry::Geometry;
use super::gesture::CanvasGesture;
use super::item::MenuRequest;
use super::pending_edge::SearchPurpose;
use super::prompt::CanvasPrompt;
use super::{CanvasFrame, CanvasGraph, CanvasItem, EdgeEnd, GRID};
use crate::PanZoom;
use crate::input::pointer::PointerTracker;

const FIT_MARGIN: Vec2 = vec2(16.0, 12.0);
const READABLE_ZOOM: f32 = 0.8;
const MIN_READABLE_ZOOM: f32 = 0.5;

/// What one canvas remembers between frames. Requests such as [`Self::fit`] take effect when it is next shown.
pub struct CanvasState {
    pub view: PanZoom,
    /// Items that leave the graph are dropped from it.
    pub selection: BTreeSet<CanvasItem>,
    /// Whether moved and added things land on the grid.
    pub snap: bool,
    pub(super) geometry: Geometry,
    pub(super) pointer: PointerTracker,
    pub(super) gesture: CanvasGesture,
    pub(super) prompt: Option<CanvasPrompt>,
    pub(super) menu: Option<(MenuRequest, Pos2)>,
    /// The menu was opened by a key, so its first entry should take the keyboard.
    pub(super) menu_wants_focus: bool,
    pub(super) pointer_in_canvas: Option<Pos2>,
    /// Why the last wire was refused, and where. It is shown until the next press.
    pub(super) refusal: Option<(Pos2, String)>,
    /// The node whose outgoing edges the T key is cycling through.
    pub(super) walk_origin: Option<u64>,
    /// The view and canvas size of the last fit. A resize fits again, unless the user has moved the view since.
    fitted: Option<(PanZoom, Vec2)>,
    requests: Vec<CanvasRequest>,
}

enum CanvasRequest {
    FirstView,
    Fit,
    Zoom(f32),
    Reveal(CanvasItem),
    Rename(CanvasItem),
    AddSearch(Option<Pos2>),
    Connect,
    SelectAll,
    Focus,
}

impl Default for CanvasState {
    /// Starts with the whole graph in view, unless it is too large to read that way.
    fn default() -> Self {
        Self { requests: vec![CanvasRequest::FirstView], ..Self::with_view(PanZoom::default()) }
    }
}

impl CanvasState {
    /// Starts from a remembered view.
    pub fn with_view(view: PanZoom) -> Self {
        Self {
            view,
            selection: BTreeSet::new(),
            snap: true,
            geometry: Geometry::default(),
            pointer: PointerTracker::default(),
            gesture: CanvasGesture::None,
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

    /// The view, unless it only fits the graph or is yet to be chosen.
    pub fn chosen_view(&self) -> Option<PanZoom> {
        let is_unshown = self.requests.iter().any(|request| matches!(request, CanvasRequest::FirstView));
        (!is_unshown && self.fitted.is_none_or(|(view, _)| view != self.view)).then_some(self.view)
    }

    /// Selects this and nothing else.
    pub fn select(&mut self, item: CanvasItem) {
        self.selection = BTreeSet::from([item]);
    }

    pub fn select_all(&mut self) {
        self.requests.push(CanvasRequest::SelectAll);
    }

    /// The selected item, if there is exactly one.
    pub fn sole_selection(&self) -> Option<CanvasItem> {
        self.selection.first().copied().filter(|_| self.selection.len() == 1)
    }

    /// Brings the whole graph into view.
    pub fn fit(&mut self) {
        self.requests.push(CanvasRequest::Fit);
    }

    pub fn zoom_by(&mut self, factor: f32) {
        self.requests.push(CanvasRequest::Zoom(factor));
    }

    /// Selects the item, and moves the view if it cannot be read from here.
    pub fn reveal(&mut self, item: CanvasItem) {
        self.select(item);
        self.requests.push(CanvasRequest::Reveal(item));
    }

    pub fn begin_rename(&mut self, item: CanvasItem) {
        self.reveal(item);
        self.requests.push(CanvasRequest::Rename(item));
    }

    /// Opens the search that adds or finds a node, at the pointer or else in the middle.
    pub fn open_add_search(&mut self) {
        self.requests.push(CanvasRequest::AddSearch(None));
    }

    pub fn open_add_search_at(&mut self, pos_in_canvas: Pos2) {
        self.requests.push(CanvasRequest::AddSearch(Some(pos_in_canvas)));
    }

    /// Opens the search for a target, for the selected node or edge.
    pub fn begin_connect(&mut self) {
        self.requests.push(CanvasRequest::Connect);
    }

    /// Requests keyboard focus for the canvas.
    pub fn focus(&mut self) {
        self.requests.push(CanvasRequest::Focus);
    }

    /// Where the pointer is in canvas units, if it is over the canvas.
    pub fn pointer_pos(&self) -> Option<Pos2> {
        self.pointer_in_canvas
    }

    /// Whether a drag, a rename or a search is under way. Commands on the selection should wait.
    pub fn is_busy(&self) -> bool {
        self.prompt.is_some() || !matches!(self.gesture, CanvasGesture::None)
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
            self.requests.insert(0, CanvasRequest::Focus);
            ui.ctx().request_repaint();
        }
    }
}

impl<D: CanvasGraph> CanvasFrame<'_, D> {
    pub(super) fn apply_requests(&mut self) {
        let size = self.camera.screen.size();
        if self.state.fitted.is_some_and(|(view, fitted_size)| view == self.camera.view && fitted_size != size) {
            self.fit();
        }
        for request in std::mem::take(&mut self.state.requests) {
            match request {
                CanvasRequest::FirstView => self.first_view(),
                CanvasRequest::Fit => self.fit(),
                CanvasRequest::Zoom(factor) if factor > 0.0 => {
                    self.camera.zoom_about(self.camera.screen.center(), factor)
                }
                CanvasRequest::Zoom(_) => {}
                CanvasRequest::Reveal(item) => self.reveal(item),
                CanvasRequest::Rename(item) => self.open_rename(item),
                CanvasRequest::AddSearch(pos) => {
                    let pos = pos.or(self.state.pointer_in_canvas).unwrap_or(self.camera.view.center);
                    self.open_search(SearchPurpose::Add, self.state.geometry.free_place_near(pos, D::NEW_NODE_SIZE));
                }
                CanvasRequest::Connect => self.open_connect_search(EdgeEnd::To),
                CanvasRequest::SelectAll => self.state.selection = self.graph.items().collect(),
                CanvasRequest::Focus if self.ui.ctx().text_edit_focused() => {}
                CanvasRequest::Focus => self.response.request_focus(),
            }
        }
    }

    fn first_view(&mut self) {
        self.fit();
        let geometry = &self.state.geometry;
        let Some(bounds) = geometry.bounds.filter(|_| {
            self.graph.opens_readable() && self.camera.zoom() < geometry.min_zooms.0.max(MIN_READABLE_ZOOM)
        }) else {
            return;
        };
        let mut edge_counts = vec![0; geometry.nodes.len()];
        for node in self.graph.edges().flat_map(|edge| [edge.from.0, edge.to.0]) {
            edge_counts.get_mut(node).into_iter().for_each(|count| *count += 1);
        }
        let Some((busiest, _)) = geometry.nodes.iter().zip(edge_counts).rev().max_by_key(|(_, count)| *count) else {
            return;
        };
        let focus = self.graph.start_node().map_or(busiest, |start| &geometry.nodes[start]);
        // Keep the view inside the graph's bounds.
        let reach = (self.camera.screen.size() / READABLE_ZOOM / 2.0 - Vec2::splat(GRID)).min(bounds.size() / 2.0);
        let center = focus.center().max(bounds.min + reach).min(bounds.max - reach);
        self.camera.view = PanZoom { center, zoom: READABLE_ZOOM };
    }

    fn fit(&mut self) {
        match self.state.geometry.bounds {
            Some(bounds) => {
                self.camera.fit(bounds, FIT_MARGIN, 1.0);
                let legend = self.legend_rect();
                if self
                    .state
                    .geometry
                    .nodes
                    .iter()
                    .any(|&node| node.is_finite() && self.camera.project_rect(node).intersects(legend))
                {
                    let lift = legend.height() / 2.0;
                    self.camera.fit(bounds, FIT_MARGIN + vec2(0.0, lift), 1.0);
                    self.camera.view.center.y += lift / self.camera.zoom();
                }
            }
            None => self.camera.view = PanZoom::default(),
        }
        self.state.fitted = Some((self.camera.view, self.camera.screen.size()));
    }

    fn reveal(&mut self, item: CanvasItem) {
        let Some(rect) = self.state.geometry.rect_of(item) else { return };
        if !self.state.geometry.detail(&self.camera).has_labels {
            self.camera.view = PanZoom { center: rect.center(), zoom: self.camera.zoom().max(1.0) };
        } else if !self.camera.visible().contains_rect(rect) {
            self.camera.view.center = rect.center();
        }
    }
}
