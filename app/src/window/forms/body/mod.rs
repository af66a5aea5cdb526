//! The editor for postures and gestures: a figure, and beside it the fields that pose it.

mod dials;
mod frames;
mod joints;
mod preview;
mod settings;
mod sources;

use egui::{Layout, Rect, Ui, UiBuilder};
use mien_model::unstable::body::{Joint, Motion};
use mien_model::unstable::format::Kind;
use mien_widgets::controls;
use mien_widgets::theme::space;

use super::Form;
use frames::Frames;

const WIDEST_FIELDS: f32 = 440.0;
const PAGES_WIDTH: f32 = 240.0;

/// A group of fields.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Page {
    #[default]
    Joints,
    Face,
    Settings,
}

/// What is chosen and previewed in one file. None of it is saved.
#[derive(Clone)]
struct Desk {
    page: Page,
    joint: Joint,
    frame: usize,
    playhead_s: f64,
    is_playing: bool,
    weight: f64,
    is_seated: bool,
    has_partner: bool,
}

impl Default for Desk {
    fn default() -> Self {
        Self {
            page: Page::default(),
            joint: Joint::Head,
            frame: 0,
            playhead_s: 0.0,
            is_playing: false,
            weight: 1.0,
            is_seated: false,
            has_partner: false,
        }
    }
}

impl Desk {
    /// Turns to the page and the joint that the user was just sent to.
    fn follow_spotlight(&mut self, form: &Form<'_>) {
        let Some((_, pointer)) = form.cx.spotlight.filter(|_| form.is_in_spotlight()) else { return };
        let depth = if pointer.key_at(0) == Some("frames") { 2 } else { 0 };
        self.joint = pointer.key_at(depth + 1).and_then(Joint::named).unwrap_or(self.joint);
        self.page = match pointer.key_at(depth) {
            Some("face" | "grips") => Page::Face,
            Some("joints" | "shift" | "away") => Page::Joints,
            _ if depth > 0 => Page::Joints,
            _ => Page::Settings,
        };
    }
}

pub fn show(ui: &mut Ui, form: &Form<'_>) {
    let id = ui.make_persistent_id("desk");
    let mut desk: Desk = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    let (library, unreadable) = (&form.cx.draft().motions, Motion::default());
    let motion = library.get(form.document.name()).unwrap_or(&unreadable);
    let frames = (form.document.kind() == Kind::Gesture).then(|| Frames::new(form, motion));

    let whole = ui.available_rect_before_wrap().shrink2(egui::vec2(space::M, space::S));
    let (top, rest) = whole.split_top_bottom_at_y(whole.top() + space::CONTROL + space::S);
    let (middle, bottom) = rest.split_top_bottom_at_y(rest.bottom() - frames.as_ref().map_or(0.0, |_| Frames::HEIGHT));
    let (left, right) = middle.split_left_right_at_x(middle.right() - (middle.width() * 0.55).min(WIDEST_FIELDS));

    desk.follow_spotlight(form);
    let (title, pages) = top.split_left_right_at_x(top.right() - PAGES_WIDTH.min(top.width() / 2.0));
    within(ui, "sources", title.with_max_x(title.right() - space::S), |ui| sources::show(ui, form));
    within(ui, "pages", pages, |ui| {
        if let Some(index) = controls::segmented(ui, &["Joints", "Face and grips", "Settings"], desk.page as usize) {
            desk.page = [Page::Joints, Page::Face, Page::Settings][index];
        }
    });
    if let Some(frames) = &frames {
        within(ui, "frames", bottom, |ui| frames.show(ui, &mut desk));
    }
    within(ui, "preview", left.with_max_x(left.right() - space::M), |ui| preview::show(ui, form, &mut desk));
    within(ui, ("fields", desk.page as usize), right, |ui| {
        controls::scrolling(ui, |ui| match &frames {
            _ if desk.page == Page::Settings => settings::show(ui, form, frames.as_ref()),
            None => _ = dials::show(ui, form, &mut desk),
            Some(frames) => frames.show_chosen(ui, &mut desk),
        });
    });
    ui.data_mut(|data| data.insert_temp(id, desk));
}

fn within(ui: &mut Ui, name: impl egui::AsIdSalt, rect: Rect, contents: impl FnOnce(&mut Ui)) {
    // A very small panel turns its parts inside out.
    let rect = Rect::from_min_size(rect.min, rect.size().max(egui::Vec2::splat(space::CONTROL)));
    let builder = UiBuilder::new().id_salt(name).max_rect(rect).layout(Layout::top_down(egui::Align::Min));
    let mut part = ui.new_child(builder);
    part.spacing_mut().item_spacing.y = space::XS;
    contents(&mut part);
}
