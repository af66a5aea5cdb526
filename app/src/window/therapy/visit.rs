//! The page of a visit under way.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use egui::{Context, Event, Id, Ui};
use mien_therapy::{Act, Visit};
use mien_widgets::Icon;
use mien_widgets::controls::Button;
use mien_widgets::theme::space;

use super::adjust::Adjust;
use super::distress::Distress;
use super::levels::Levels;
use super::parts::{self, Places};
use super::pause::PAUSE_KEY;
use super::room::{Room, locked};
use super::stage::{self, Camera};
use super::{Go, second_screen};
use crate::window::platform::gamepad::Gamepad;

const BUTTONS_HEIGHT: f32 = 4.0 * space::CONTROL + 2.0 * space::S;

pub struct VisitPage {
    room: Arc<Mutex<Room>>,
    levels: Levels,
    camera: Camera,
    distress: Distress,
    adjust: Adjust,
    /// The text field that had the keyboard in the last frame.
    typing_in: Option<Id>,
}

impl VisitPage {
    pub fn new(visit: Visit, gamepad: Arc<dyn Gamepad>) -> Self {
        let (levels, camera, distress, adjust) = Default::default();
        Self { room: Room::shared(visit, gamepad), levels, camera, distress, adjust, typing_in: None }
    }

    pub fn room(&self) -> MutexGuard<'_, Room> {
        locked(&self.room)
    }

    /// The client's window holds the room only while it is drawn, so this gives nothing only from within that.
    pub fn into_visit(mut self) -> Option<Visit> {
        self.keep_unsent();
        Arc::into_inner(self.room).map(|room| room.into_inner().unwrap_or_else(PoisonError::into_inner).visit)
    }

    /// The pause key is heard here, before any field or dialog can take it.
    pub fn poll_updates(&mut self, ctx: &Context) {
        if ctx.input(|input| input.key_pressed(PAUSE_KEY)) && self.room().visit.is_running() {
            self.room().visit.act(Act::Pause);
            if let Some(field) = self.typing_in {
                ctx.input_mut(|input| input.events.retain(|event| !matches!(event, Event::Key { key: PAUSE_KEY, .. })));
                ctx.memory_mut(|memory| memory.request_focus(field));
            }
        }
        if ctx.input(|input| input.viewport().close_requested()) {
            self.room().visit.act(Act::Pause);
            self.keep_unsent();
        }
        self.room().poll_updates();
    }

    fn keep_unsent(&mut self) {
        let visit = &mut locked(&self.room).visit;
        self.distress.take_unsent(visit.record().heading.scale).for_each(|event| visit.act(Act::Write(event)));
    }

    pub fn show_second_screen(&self, ctx: &Context) {
        second_screen::show(ctx, &self.room);
    }

    pub fn show(&mut self, ui: &mut Ui) -> Option<Go> {
        let (places, room, mut acts) = (Places::of(ui), &mut *locked(&self.room), Vec::new());
        let is_dropped = parts::sheet(ui, "levels", places.left, |ui| {
            parts::over_disclaimer(ui, |ui| {
                self.levels.show(ui, &room.visit, &mut acts);
                ui.add_space(space::XS);
                let change = parts::expectation(ui, room.visit.record());
                acts.extend(change.map(|change| change.map_or_else(|why| Act::Notify(Some(why)), Act::Write)));
                let back = Button::link("Leave without a record").with_icon(Icon::ChevronLeft);
                room.visit.record().is_blank() && ui.add(back).clicked()
            })
        });
        let clicked = parts::within(ui, "stage", places.stage, |ui| {
            stage::show(ui, room, &mut self.camera, self.adjust.person(), &mut acts)
        });
        clicked.into_iter().for_each(|name| self.adjust.pick(name));
        parts::sheet(ui, "distress", places.chart, |ui| self.distress.show(ui, &room.visit, &mut acts));
        let is_finished = parts::sheet(ui, "right", places.right, |ui| {
            let (upper, lower) = ui.max_rect().split_top_bottom_at_y(ui.max_rect().bottom() - BUTTONS_HEIGHT);
            parts::within(ui, "adjust", upper.with_max_y(upper.bottom() - space::M), |ui| {
                self.adjust.show(ui, &room.visit, &mut acts)
            });
            parts::within(ui, "buttons", lower, |ui| buttons(ui, &room.visit, &mut acts))
        });
        acts.into_iter().for_each(|act| room.visit.act(act));
        self.typing_in = ui.memory(egui::Memory::focused).filter(|_| ui.ctx().text_edit_focused());
        is_finished.then_some(Go::Finish).or(is_dropped.then_some(Go::Delete))
    }
}

/// Says whether the visit is to be finished.
fn buttons(ui: &mut Ui, visit: &Visit, acts: &mut Vec<Act>) -> bool {
    let refusal = (!visit.has_started()).then_some("The scene has not started yet.");
    let exact = Button::secondary("Repeat exactly").tooltip("From the start, with the same people doing the same");
    let varied =
        Button::secondary("Repeat, varied").tooltip("From the start, with the same people making other choices");
    acts.extend(
        parts::pair(ui, [exact.disabled(refusal), varied.disabled(refusal)])
            .map(|index| Act::Repeat { is_varied: index == 1 }),
    );

    let (label, icon, act) = match (visit.is_running(), visit.has_started()) {
        (true, _) => ("Pause the scene (Esc)", Icon::Pause, Act::Pause),
        (false, true) => ("Go on with the scene", Icon::Play, Act::Play),
        (false, false) => ("Start the scene", Icon::Play, Act::Play),
    };
    let response = ui.add(Button::primary(label).with_icon(icon).large().width(ui.available_width()));
    // Someone who is in a hurry to pause may click twice.
    let is_second_click = response.double_clicked() || response.triple_clicked();
    acts.extend((response.clicked() && (visit.is_running() || !is_second_click)).then_some(act));
    parts::wide(
        ui,
        Button::secondary("Finish and write the report")
            .disabled(visit.is_running().then_some("Pause the scene first.")),
    )
}
