//! Typing on the canvas: names and numbers in place, and the search that adds, finds and connects.

use egui::{Align, Key, Pos2, Rect, UiBuilder, vec2};

use super::diagram::SearchChoice;
use super::hit::NumberBox;
use super::measure::{self, font_size};
use super::pending_edge::{PendingEdge, SearchPurpose};
use super::{CanvasAction, CanvasFrame, CanvasGraph, CanvasItem, EdgeEnd, PortRef, snap};
use crate::Icon;
use crate::controls::search::{self, SearchBox, SearchOutcome, SearchRow};
use crate::controls::{NumberField, draft, text_field};
use crate::input::keys;
use crate::theme::{font, space};

const SEARCH_WIDTH: f32 = 340.0;
/// The most existing nodes or ports that a search lists.
pub const MAX_FOUND: usize = 100;

pub enum CanvasPrompt {
    Rename {
        item: CanvasItem,
        text: String,
        has_had_focus: bool,
    },
    Number {
        number: NumberBox,
        has_had_focus: bool,
    },
    /// `pos` is where a new thing would go, in canvas units.
    Search {
        search: SearchBox,
        purpose: SearchPurpose,
        pos: Pos2,
    },
}

impl<D: CanvasGraph> CanvasFrame<'_, D> {
    pub(super) fn open_rename(&mut self, item: CanvasItem) {
        let text = self.text_of(item).map(str::to_owned);
        self.state.prompt = text.map(|text| CanvasPrompt::Rename { item, text, has_had_focus: false });
    }

    pub(super) fn open_search(&mut self, purpose: SearchPurpose, pos: Pos2) {
        let pos = if self.state.snap { snap(pos) } else { pos.round() };
        self.state.prompt = Some(CanvasPrompt::Search { search: SearchBox::default(), purpose, pos });
    }

    pub(super) fn open_connect_search(&mut self, end: EdgeEnd) {
        let Some(item) = self.state.sole_selection() else { return };
        let Some(rect) = self.state.geometry.rect_of(item) else { return };
        match item {
            CanvasItem::Node(node) => {
                let side = if end == EdgeEnd::To { 1.0 } else { -1.0 };
                let beside = rect.center() + vec2(side * (rect.width() / 2.0 + 240.0), 0.0);
                let pos = self.state.geometry.free_place_near(beside, D::NEW_NODE_SIZE);
                let wire = PendingEdge { fixed: PortRef { node, port: 0 }, loose_end: end, pos, rewires: None };
                self.open_search(SearchPurpose::Connect(wire), pos);
            }
            CanvasItem::Edge(id) => {
                if let Some(wire) = self.detach_edge(id, end, rect.center_bottom()) {
                    self.open_search(SearchPurpose::Connect(wire), wire.pos);
                }
            }
            CanvasItem::Note(_) => {}
        }
    }

    pub(super) fn show_prompt(&mut self) {
        let Some(mut prompt) = self.state.prompt.take() else { return };
        let stays_open = match &mut prompt {
            CanvasPrompt::Rename { item, text, has_had_focus } => {
                self.show_rename(*item, text, !std::mem::replace(has_had_focus, true))
            }
            CanvasPrompt::Number { number, has_had_focus } => {
                self.show_number(*number, !std::mem::replace(has_had_focus, true))
            }
            CanvasPrompt::Search { search, purpose, pos } => self.show_search(search, *purpose, *pos),
        };
        if stays_open {
            self.state.prompt = Some(prompt);
            return;
        }
        if !self.ui.input(|input| input.pointer.any_pressed()) || self.response.hovered() {
            self.response.request_focus();
        }
        self.ui.ctx().request_repaint();
    }

    fn text_of(&self, item: CanvasItem) -> Option<&str> {
        let index = self.state.geometry.index_of(item)?;
        Some(match item {
            CanvasItem::Node(_) => self.graph.node(index).name,
            CanvasItem::Edge(_) => self.graph.edge(index).name?,
            CanvasItem::Note(_) => &self.graph.notes()[index].text,
        })
    }

    /// Returns whether the editor stays open.
    fn show_rename(&mut self, item: CanvasItem, text: &mut String, is_new: bool) -> bool {
        let Some(rect) = self.state.geometry.rect_of(item) else { return false };
        let (id, ctx) = (self.response.id.with("rename"), self.ui.ctx().clone());
        let (rect, is_note) = (self.camera.project_rect(rect), matches!(item, CanvasItem::Note(_)));
        let size = font_size(measure::LABEL_FONT + 1.0, self.camera.zoom().max(1.0));
        let width = (rect.width() - space::S).max(140.0);
        let (place, edit) = if is_note {
            let place = Rect::from_center_size(rect.center(), rect.size().max(vec2(width, 0.0)));
            (place, text_field::multiline_edit(text, id, place.width()).min_size(place.size()).desired_rows(2))
        } else {
            let place = Rect::from_center_size(rect.center(), vec2(width, (size * 1.2 + 8.0).max(space::CONTROL)));
            (place, draft::line_edit(text, id, width).horizontal_align(Align::Center))
        };
        let mut child = self.ui.new_child(UiBuilder::new().max_rect(place));
        child.shrink_clip_rect(self.camera.screen);
        let response = child.add(edit.font(font::regular(size)));
        draft::name(&response, if is_note { "Note text" } else { "New name" });
        if is_new {
            response.request_focus();
            draft::select(&ctx, id, 0, text.chars().count());
            return true;
        }
        let is_entered = !ctx.input(|input| input.modifiers.shift) && keys::take(&ctx, Key::Enter);
        if ctx.memory(|memory| memory.has_focus(id)) && !is_entered {
            return true;
        }
        let text = text.trim();
        if !keys::take(&ctx, Key::Escape) && (is_note || !text.is_empty()) && self.text_of(item) != Some(text) {
            self.actions.push(CanvasAction::Rename { item, text: text.to_owned() });
        }
        false
    }

    /// Returns whether the field stays open.
    fn show_number(&mut self, number: NumberBox, is_new: bool) -> bool {
        const LABEL: &str = "New number";
        let rect = self.camera.project_rect(number.rect);
        let place = Rect::from_center_size(rect.center(), vec2(rect.width().max(64.0), space::CONTROL));
        let mut child = self.ui.new_child(UiBuilder::new().max_rect(place).id_salt(number.input));
        child.shrink_clip_rect(self.camera.screen);
        let edit = NumberField::new(LABEL, number.value).step(0.01).width(place.width()).show(&mut child);
        let id = child.make_persistent_id(("number", LABEL));
        if is_new {
            child.memory_mut(|memory| memory.request_focus(id));
            child.ctx().request_repaint();
        }
        edit.into_iter().for_each(|edit| self.edit_number(number.input, edit));
        edit.is_none() && child.memory(|memory| memory.has_focus(id))
    }

    /// Returns whether the search stays open.
    fn show_search(&mut self, search: &mut SearchBox, purpose: SearchPurpose, pos: Pos2) -> bool {
        let label = match purpose.wire().map(|wire| wire.loose_end) {
            None => &format!("Add or find a {}", D::NOUN),
            Some(EdgeEnd::From) => "Connect from",
            Some(EdgeEnd::To) => "Connect to",
        };
        let corner = self.camera.screen.clamp(self.camera.project(pos) - vec2(space::M, space::L));
        let id = self.response.id.with("search");
        match search.popup(self.ui, id, (corner, SEARCH_WIDTH), label, |query| D::find(self, purpose, pos, query)) {
            SearchOutcome::Open => return true,
            SearchOutcome::Dismissed => {}
            SearchOutcome::Chosen(SearchChoice::Act(action)) => self.actions.push(action),
            SearchOutcome::Chosen(SearchChoice::Attach(wire, target)) => D::attach(self, &wire, Some(target)),
            SearchOutcome::Chosen(SearchChoice::GoTo(node)) => self.state.reveal(CanvasItem::Node(node)),
        }
        false
    }

    pub(super) fn offer_note(&self, pos: Pos2, query: &str) -> (SearchChoice<D>, SearchRow<'static>) {
        let text = if query.is_empty() { "Note" } else { query }.to_owned();
        (SearchChoice::Act(CanvasAction::AddNote { text, pos }), SearchRow::new("New note", Some(Icon::Note)))
    }

    /// The nodes whose names match, to jump to or else to attach a wire to.
    pub(super) fn offer_nodes(
        &self,
        wire: Option<PendingEdge>,
        query: &str,
    ) -> Vec<(SearchChoice<D>, SearchRow<'static>)> {
        let offer = |index| {
            let node = self.graph.node(index);
            let (choice, verb, icon) = match wire {
                Some(wire) => {
                    (SearchChoice::Attach(wire, PortRef { node: node.id, port: 0 }), "Connect", Icon::Transition)
                }
                None => (SearchChoice::GoTo(node.id), "Go to", Icon::Search),
            };
            (choice, SearchRow::new(format!("{verb} “{}”", node.name), Some(icon)))
        };
        search::rank(query, self.graph.nodes().map(|node| node.name)).into_iter().take(MAX_FOUND).map(offer).collect()
    }
}
