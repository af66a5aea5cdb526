//! Turns raw pointer events into clicks and drags.
//!
//! egui's own drag flags describe a whole frame, so they lose a quick gesture that starts and ends within a slow one.

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Response};

const DRAG_THRESHOLD: f32 = 4.0;
const DOUBLE_CLICK_S: f64 = 0.4;

/// Follows one button from press to release.
#[derive(Clone, Debug, Default)]
pub struct PointerTracker {
    press: Option<PointerPress>,
    is_dragging: bool,
    last_click: Option<(Pos2, f64)>,
    postponed: Vec<PointerStep>,
}

#[derive(Clone, Copy, Debug)]
pub struct PointerPress {
    pub pos: Pos2,
    pub button: PointerButton,
    pub modifiers: Modifiers,
}

#[derive(Clone, Copy, Debug)]
pub enum PointerStep {
    Click(PointerPress),
    /// Sent in place of the second click.
    DoubleClick(PointerPress),
    DragStart(PointerPress),
    DragTo(Pos2),
    DragEnd,
    /// Escape was pressed, or the release never arrived.
    DragCancel,
}

impl PointerTracker {
    /// What the pointer did to the widget in this frame, in order. A press also gives the widget the focus.
    pub fn steps(&mut self, response: &Response) -> Vec<PointerStep> {
        let is_target = response.enabled() && (response.hovered() || response.is_pointer_button_down_on());
        let mut steps = std::mem::take(&mut self.postponed);
        let mut was_pressed = false;
        response.ctx.input_mut(|input| {
            for event in &input.events {
                match *event {
                    Event::PointerButton { pos, button, pressed: true, modifiers }
                        if is_target && self.press.is_none() && response.interact_rect.contains(pos) =>
                    {
                        self.press = Some(PointerPress { pos, button, modifiers });
                        was_pressed = true;
                    }
                    Event::PointerButton { pos, button, pressed: false, .. }
                        if self.press.is_some_and(|press| press.button == button) =>
                    {
                        self.move_to(pos, &mut steps);
                        steps.extend(self.release(input.time));
                    }
                    Event::PointerMoved(pos) => self.move_to(pos, &mut steps),
                    _ => {}
                }
            }
            if let Some(press) = self.press
                && (input.consume_key(Modifiers::NONE, Key::Escape) || !input.pointer.button_down(press.button))
            {
                *self = Self::default();
                steps.push(PointerStep::DragCancel);
            }
        });
        if was_pressed && !response.has_focus() {
            if response.ctx.text_edit_focused() {
                // Delay the click by a frame, so that the text field losing focus can commit before the selection
                // changes.
                self.postponed = std::mem::take(&mut steps);
                response.ctx.request_repaint();
            }
            response.request_focus();
        }
        steps
    }

    /// Where the button went down, while it is held and has not yet moved far enough to be a drag.
    pub(crate) fn pending_press(&self) -> Option<Pos2> {
        self.press.filter(|_| !self.is_dragging).map(|press| press.pos)
    }

    fn move_to(&mut self, pos: Pos2, steps: &mut Vec<PointerStep>) {
        let Some(press) = self.press else { return };
        if !self.is_dragging && press.pos.distance(pos) > DRAG_THRESHOLD {
            self.is_dragging = true;
            steps.push(PointerStep::DragStart(press));
        }
        if self.is_dragging {
            steps.push(PointerStep::DragTo(pos));
        }
    }

    fn release(&mut self, now_s: f64) -> Option<PointerStep> {
        let press = self.press.take()?;
        let last_click = self.last_click.take();
        if std::mem::take(&mut self.is_dragging) {
            return Some(PointerStep::DragEnd);
        }
        if press.button == PointerButton::Primary && !press.modifiers.any() {
            let repeats = |(pos, time_s): (Pos2, f64)| {
                now_s - time_s < DOUBLE_CLICK_S && pos.distance(press.pos) <= DRAG_THRESHOLD
            };
            if last_click.is_some_and(repeats) {
                return Some(PointerStep::DoubleClick(press));
            }
            self.last_click = Some((press.pos, now_s));
        }
        Some(PointerStep::Click(press))
    }
}
