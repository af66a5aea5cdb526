//! A user's hands and eyes.

use egui::epaint::TextShape;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, Shape, Ui, Vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

/// A window with the theme installed.
pub fn window<S>(
    size: Vec2,
    scale: f32,
    state: S,
    mut show: impl FnMut(&mut Ui, &mut S) + 'static,
) -> Harness<'static, S> {
    let mut is_installed = false;
    let frame = move |ui: &mut Ui, state: &mut S| {
        if std::mem::replace(&mut is_installed, true) {
            show(ui, state);
        } else {
            mien_widgets::theme::install(ui.ctx());
        }
    };
    let builder = Harness::builder().with_size(size).with_pixels_per_point(scale);
    let mut harness = builder.with_step_dt(1.0 / 60.0).with_max_steps(60).build_ui_state(frame, state);
    harness.run();
    harness
}

/// Each action runs frames until nothing asks for another, and so fails if a widget repaints for ever.
pub trait Driver {
    fn send(&mut self, events: impl IntoIterator<Item = Event>);
    fn rect(&self, label: &str) -> Rect;
    fn has(&self, label: &str) -> bool;
    fn painted_text(&self) -> Vec<TextShape>;

    fn at(&self, label: &str) -> Pos2 {
        self.rect(label).center()
    }

    fn hold(&mut self, modifiers: Modifiers) {
        self.send([Event::ModifiersChanged(modifiers)]);
    }

    fn click_with(&mut self, pos: Pos2, button: PointerButton, modifiers: Modifiers) {
        let event = |pressed| Event::PointerButton { pos, button, pressed, modifiers };
        self.send([Event::PointerMoved(pos), event(true), event(false)]);
    }

    fn click_at(&mut self, pos: Pos2) {
        self.click_with(pos, PointerButton::Primary, Modifiers::NONE);
    }

    fn click(&mut self, label: &str) {
        self.click_at(self.at(label));
    }

    fn double_click_at(&mut self, pos: Pos2) {
        self.send(
            [Event::PointerMoved(pos)].into_iter().chain([true, false, true, false].map(|down| primary(pos, down))),
        );
    }

    /// Drags, and keeps the button down.
    fn pull(&mut self, from: Pos2, to: Pos2) {
        self.send([Event::PointerMoved(from), primary(from, true)]);
        self.send([from.lerp(to, 0.5), to].map(Event::PointerMoved));
    }

    fn let_go(&mut self, pos: Pos2) {
        self.send([primary(pos, false)]);
    }

    fn drag(&mut self, from: Pos2, to: Pos2) {
        self.pull(from, to);
        self.let_go(to);
    }

    fn press_with(&mut self, modifiers: Modifiers, key: Key) {
        self.hold(modifiers);
        self.send([true, false].map(|pressed| key_event(key, pressed, modifiers)));
        self.hold(Modifiers::NONE);
    }

    fn press(&mut self, key: Key) {
        self.press_with(Modifiers::NONE, key);
    }

    fn write(&mut self, text: &str) {
        self.send([Event::Text(text.to_owned())]);
    }

    fn enter(&mut self, text: &str) {
        self.write(text);
        self.press(Key::Enter);
    }

    fn shows(&self, text: &str) -> bool {
        self.painted_text().iter().any(|shape| shape.galley.text() == text)
    }
}

pub fn primary(pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE }
}

pub fn key_event(key: Key, pressed: bool, modifiers: Modifiers) -> Event {
    Event::Key { key, physical_key: None, pressed, repeat: false, modifiers }
}

impl<S> Driver for Harness<'_, S> {
    fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        events.into_iter().for_each(|event| self.event(event));
        self.run();
    }

    fn rect(&self, label: &str) -> Rect {
        self.get_by_label(label).rect()
    }

    fn has(&self, label: &str) -> bool {
        self.query_by_label(label).is_some()
    }

    fn painted_text(&self) -> Vec<TextShape> {
        let text = |shape: &Shape| if let Shape::Text(text) = shape { Some(text.clone()) } else { None };
        self.output().shapes.iter().filter_map(|clipped| text(&clipped.shape)).collect()
    }
}
