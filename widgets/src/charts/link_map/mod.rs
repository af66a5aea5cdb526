//! Things in columns, with links between them. One thing's links can be brought out, and then they say their kind.
//!
//! | Input | Does |
//! |---|---|
//! | Hover | Brings out a thing's links, unless one is selected |
//! | Click, Enter | Opens it |
//! | Shift and click, right-click, arrows | Selects it |
//! | Escape, click on empty space | Selects nothing |
//! | Scroll, drag | Pans |
//! | Ctrl and scroll, pinch, +, − | Zooms |
//! | F | Fits the width |

mod layout;
mod paint;

use egui::style::ScrollAnimation;
use egui::{Key, Rangef, Response, ScrollArea, Sense, Ui, WidgetType, vec2};
use layout::{ColumnWidths, MapLayout};

use crate::Icon;
use crate::input::{accessibility, keys};

const ZOOM_RANGE: Rangef = Rangef { min: 0.3, max: 2.0 };
const ZOOM_STEP: f32 = 1.25;

/// How large a map is drawn. By default it fits the width, as far as its names can still be read.
#[derive(Clone, Copy, Debug, Default)]
pub struct MapZoom {
    chosen: Option<f32>,
    shown: f32,
}

impl MapZoom {
    /// Zooms in by so many steps, or out.
    pub fn step(&mut self, steps: isize) {
        self.multiply(ZOOM_STEP.powi(steps as i32));
    }

    pub fn fit(&mut self) {
        self.chosen = None;
    }

    fn multiply(&mut self, factor: f32) {
        if factor != 1.0 {
            self.chosen = Some(ZOOM_RANGE.clamp(self.shown * factor));
        }
    }
}

pub struct Node {
    pub title: String,
    pub icon: Icon,
    /// Its accessible label and its tooltip.
    pub label: String,
}

pub struct Link {
    /// The nodes at the arrow's tail and at its head.
    pub ends: [usize; 2],
    /// What each end is tagged with, while the other is brought out.
    pub tags: [String; 2],
    /// An index into the theme's palette.
    pub color: usize,
}

#[derive(Clone, Copy, Debug)]
pub enum Entry {
    Heading(&'static str),
    Node(usize),
}

/// A node that is in no column is left out, with its links.
#[derive(Clone, Copy)]
pub struct LinkMap<'a> {
    pub nodes: &'a [Node],
    pub links: &'a [Link],
    pub columns: &'a [Vec<Entry>],
    /// One for each node. It glows if this is above 0, and shows it if it is above 1.
    pub counts: &'a [usize],
}

impl LinkMap<'_> {
    /// Fills the space that is left. Returns the node to open.
    pub fn show(self, ui: &mut Ui, selected: &mut Option<usize>, zoom: &mut MapZoom) -> Option<usize> {
        let room = ui.available_size();
        let area = ScrollArea::both().id_salt("link map").auto_shrink(false);
        let shown = area.show(ui, |ui| {
            let (widths, corner) = (ColumnWidths::of(self, ui.painter()), ui.cursor().min);
            let pointer = ui.ctx().pointer_hover_pos().filter(|_| ui.rect_contains_pointer(ui.clip_rect()));
            zoom.multiply(pointer.map_or(1.0, |_| ui.input(|input| input.zoom_delta())));
            let now = zoom.chosen.unwrap_or_else(|| widths.fitted_zoom(room.x));
            let before = std::mem::replace(&mut zoom.shown, now);
            if before != now && before > 0.0 {
                // What is under the pointer stays there.
                let pivot = pointer.unwrap_or(ui.clip_rect().min);
                ui.scroll_with_delta_animation((pivot - corner) * (1.0 - now / before), ScrollAnimation::none());
                ui.ctx().request_repaint();
            }
            let layout = MapLayout::new(self, &widths, corner, room.x, now);
            let (_, rect) = ui.allocate_space(layout.size.max(ui.available_size()));
            let response = ui.interact(rect.intersect(ui.clip_rect()), ui.id().with("map"), Sense::click_and_drag());
            accessibility::label(&response, WidgetType::Other, "Map");
            ui.scroll_with_delta_animation(response.drag_delta(), ScrollAnimation::none());
            selected.take_if(|&mut node| layout.rect(node).is_none());
            let hovered = response.hover_pos().and_then(|pos| layout.node_at(pos));
            handle_zoom_keys(ui, &response, zoom);
            let opened = handle_keys(ui, &response, &layout, selected).or(handle_pointer(&response, hovered, selected));
            paint::paint(ui, self, &layout, selected.or(hovered), hovered);
            let opened = opened.or(self.expose(ui, &response, &layout, *selected));
            if let Some(node) = hovered {
                ui.ctx().set_cursor_icon(egui::CursorIcon::PointingHand);
                response.on_hover_text_at_pointer(&self.nodes[node].label);
            }
            opened
        });
        shown.inner
    }

    /// Returns the node that assistive technology asked to open.
    fn expose(self, ui: &Ui, response: &Response, layout: &MapLayout, selected: Option<usize>) -> Option<usize> {
        accessibility::is_on(response).then_some(())?;
        let in_view = layout.nodes().filter(|(_, rect)| ui.clip_rect().intersects(*rect));
        let asked = in_view.filter(|&(node, rect)| {
            let id = response.id.with(node);
            let is_asked = accessibility::expose_part(ui, id, rect, &self.nodes[node].label, selected == Some(node));
            if self.counts[node] > 0 {
                ui.ctx().accesskit_node_builder(id, |own| own.set_description(format!("Live: {}", self.counts[node])));
            }
            is_asked
        });
        asked.fold(None, |_, (node, _)| Some(node))
    }
}

fn handle_pointer(response: &Response, hovered: Option<usize>, selected: &mut Option<usize>) -> Option<usize> {
    let is_click = response.clicked_by(egui::PointerButton::Primary);
    if !is_click && !response.secondary_clicked() {
        return None;
    }
    response.request_focus();
    if is_click && hovered.is_some() && !response.ctx.input(|input| input.modifiers.shift) {
        return hovered;
    }
    *selected = hovered.filter(|_| hovered != *selected);
    None
}

fn handle_zoom_keys(ui: &Ui, response: &Response, zoom: &mut MapZoom) {
    if !response.has_focus() {
        return;
    }
    let before = zoom.chosen;
    zoom.step(keys::take_steps(ui, Key::Minus, Key::Plus) + isize::from(keys::take(ui.ctx(), Key::Equals)));
    if keys::take(ui.ctx(), Key::F) {
        zoom.fit();
    }
    if zoom.chosen != before {
        ui.ctx().request_repaint();
    }
}

fn handle_keys(ui: &Ui, response: &Response, layout: &MapLayout, selected: &mut Option<usize>) -> Option<usize> {
    keys::hold_focus(response, if selected.is_some() { keys::ARROWS_AND_ESCAPE } else { keys::ARROWS }).then_some(())?;
    let across = keys::take_steps(ui, Key::ArrowLeft, Key::ArrowRight);
    let down = keys::take_steps(ui, Key::ArrowUp, Key::ArrowDown);
    if across != 0 || down != 0 {
        *selected = layout.neighbour(*selected, across, down);
        if let Some(rect) = selected.and_then(|node| layout.rect(node)) {
            ui.scroll_to_rect(rect.expand2(vec2(12.0, 32.0)), None);
        }
    }
    selected.take_if(|_| keys::take(ui.ctx(), Key::Escape));
    selected.filter(|_| keys::take(ui.ctx(), Key::Enter))
}
