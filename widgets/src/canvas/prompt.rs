//! Typing on the canvas: renaming in place, and the search that adds, finds and connects.

use egui::{Align, Key, Pos2, Rect, UiBuilder, vec2};

use super::measure::{self, font_size};
use super::{Action, EdgeEnd, Item, Pass, snap};
use crate::Icon;
use crate::controls::search::{self, Outcome, Row, Search};
use crate::controls::{draft, text_field};
use crate::theme::{font, space};

const SEARCH_WIDTH: f32 = 270.0;

pub enum Prompt {
    Rename {
        item: Item,
        text: String,
        has_had_focus: bool,
    },
    /// `pos` is where a new thing would go, in canvas units.
    Search {
        search: Search,
        purpose: Purpose,
        pos: Pos2,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Add a state or a note, or jump to a state.
    Add,
    /// A wire from this state was dropped on empty space, so a new state is likeliest.
    Extend(u64),
    /// Connect this state, most likely to an existing one.
    Connect(u64),
    Reconnect(u64, EdgeEnd),
}

enum Choice {
    Existing(u64),
    State { name: String, is_end: bool },
    Note(String),
}

impl Pass<'_> {
    pub(super) fn open_rename(&mut self, item: Item) {
        let text = self.text_of(item).map(str::to_owned);
        self.state.prompt = text.map(|text| Prompt::Rename { item, text, has_had_focus: false });
    }

    pub(super) fn open_search(&mut self, purpose: Purpose, pos: Pos2) {
        let pos = if self.state.snap { snap(pos) } else { pos.round() };
        self.state.prompt = Some(Prompt::Search { search: Search::default(), purpose, pos });
    }

    pub(super) fn open_connect_search(&mut self, end: EdgeEnd) {
        let Some(item) = self.state.sole_selection() else { return };
        let Some(rect) = self.state.geometry.rect_of(item) else { return };
        match item {
            Item::Node(id) => {
                let pos = self.state.geometry.free_place_near(rect.right_center() + vec2(240.0, 0.0));
                self.open_search(Purpose::Connect(id), pos);
            }
            Item::Edge(id) => self.open_search(Purpose::Reconnect(id, end), rect.center_bottom()),
            Item::Note(_) => {}
        }
    }

    pub(super) fn show_prompt(&mut self) {
        let Some(mut prompt) = self.state.prompt.take() else { return };
        let stays_open = match &mut prompt {
            Prompt::Rename { item, text, has_had_focus } => {
                self.show_rename(*item, text, !std::mem::replace(has_had_focus, true))
            }
            Prompt::Search { search, purpose, pos } => self.show_search(search, *purpose, *pos),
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

    fn text_of(&self, item: Item) -> Option<&str> {
        let index = self.state.geometry.index_of(item)?;
        Some(match item {
            Item::Node(_) => &self.graph.nodes[index].name,
            Item::Edge(_) => &self.graph.edges[index].name,
            Item::Note(_) => &self.graph.notes[index].text,
        })
    }

    /// Returns whether the editor stays open.
    fn show_rename(&mut self, item: Item, text: &mut String, is_new: bool) -> bool {
        let Some(rect) = self.state.geometry.rect_of(item) else { return false };
        let (id, ctx) = (self.response.id.with("rename"), self.ui.ctx().clone());
        let (rect, is_note) = (self.camera.project_rect(rect), matches!(item, Item::Note(_)));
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
        let is_entered = !ctx.input(|input| input.modifiers.shift) && draft::take_key(&ctx, Key::Enter);
        if ctx.memory(|memory| memory.has_focus(id)) && !is_entered {
            return true;
        }
        let text = text.trim();
        if !draft::take_key(&ctx, Key::Escape) && (is_note || !text.is_empty()) && self.text_of(item) != Some(text) {
            self.actions.push(Action::Rename { item, text: text.to_owned() });
        }
        false
    }

    /// Returns whether the search stays open.
    fn show_search(&mut self, search: &mut Search, purpose: Purpose, pos: Pos2) -> bool {
        let label = match purpose {
            Purpose::Add => "Add or find a state",
            Purpose::Reconnect(_, EdgeEnd::From) => "Connect from",
            _ => "Connect to",
        };
        let corner = self.camera.screen.clamp(self.camera.project(pos) - vec2(space::M, space::L));
        let (id, graph) = (self.response.id.with("search"), self.graph);
        let choice = match search.popup(self.ui, id, (corner, SEARCH_WIDTH), label, |query| find(graph, purpose, query))
        {
            Outcome::Open => return true,
            Outcome::Dismissed => return false,
            Outcome::Chosen(choice) => choice,
        };
        let from = match purpose {
            Purpose::Extend(from) | Purpose::Connect(from) => Some(from),
            _ => None,
        };
        match (choice, purpose, from) {
            (Choice::State { name, is_end }, ..) => self.actions.push(Action::AddState { name, pos, is_end, from }),
            (Choice::Note(text), ..) => self.actions.push(Action::AddNote { text, pos }),
            (Choice::Existing(to), _, Some(from)) => self.actions.push(Action::Connect { from, to }),
            (Choice::Existing(node), Purpose::Reconnect(edge, end), _) => self.reconnect(edge, end, node),
            (Choice::Existing(node), ..) => self.state.reveal(Item::Node(node)),
        }
        false
    }
}

fn find<'a>(graph: super::Graph<'a>, purpose: Purpose, query: &'_ str) -> Vec<(Choice, Row<'a>)> {
    let is_taken = |name: &str| graph.nodes.iter().any(|node| node.name == name);
    let mut fresh = Vec::new();
    if !matches!(purpose, Purpose::Reconnect(..)) && !is_taken(query) {
        let numbered =
            || (graph.nodes.len() + 1..).map(|number| format!("state {number}")).find(|name| !is_taken(name));
        let name = if query.is_empty() { numbered().unwrap_or_default() } else { query.to_owned() };
        for (kind, icon, is_end) in [("state", Icon::State, false), ("end state", Icon::EndState, true)] {
            let row = Row::new(format!("New {kind} “{name}”"), Some(icon));
            fresh.push((Choice::State { name: name.clone(), is_end }, row));
        }
    }
    if purpose == Purpose::Add {
        let text = if query.is_empty() { "Note" } else { query };
        fresh.push((Choice::Note(text.to_owned()), Row::new("New note", Some(Icon::Note))));
    }

    let (verb, icon) = if purpose == Purpose::Add { ("Go to", Icon::Search) } else { ("Connect", Icon::Transition) };
    let existing = search::rank(query, graph.nodes.iter().map(|node| &node.name)).into_iter().take(100).map(|index| {
        let node = &graph.nodes[index];
        (Choice::Existing(node.id), Row::new(format!("{verb} “{}”", node.name), Some(icon)))
    });
    if is_taken(query) || matches!(purpose, Purpose::Connect(_)) {
        existing.chain(fresh).collect()
    } else {
        fresh.into_iter().chain(existing).collect()
    }
}
