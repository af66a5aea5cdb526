//! The client's window: the scene through their own eyes, and nothing of the therapist's.

use std::sync::{Arc, Mutex};

use egui::{Context, Id, Key, Label, RichText, Ui, UiBuilder, ViewportBuilder};
use mien_base::ids::{Id as _, PersonId};
use mien_sim::protocol::Stimulus;
use mien_therapy::Act;
use mien_widgets::Theme;
use mien_widgets::stage3d::{Audience, CameraMode, Stage3dAction};
use mien_widgets::theme::{font, space};

use super::pause::{PAUSE_KEY, calm_color, fade};
use super::question;
use super::room::{Room, fill_screen, locked, second_screen_id, wake};
use super::steering::walk;
use crate::window::shared::question::PendingQuestion;
use crate::window::shared::stage3d::Stage3d;

const TITLE: &str = "The scene";
const SIZE: [f32; 2] = [1024.0, 576.0];
const ANSWER_KEYS: [Key; 9] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9];

/// Call it in every frame, with the room unlocked.
pub fn show(ctx: &Context, room: &Arc<Mutex<Room>>) {
    if locked(room).second_screen.is_some() {
        let (room, window) = (Arc::downgrade(room), ViewportBuilder::default().with_title(TITLE).with_app_id("mien"));
        ctx.show_viewport_deferred(second_screen_id(), window.with_inner_size(SIZE), move |ui, _| {
            room.upgrade().into_iter().for_each(|room| draw(ui, &mut locked(&room)));
        });
    }
}

fn draw(ui: &mut Ui, room: &mut Room) {
    let (is_closing, is_full) =
        ui.input(|input| (input.viewport().close_requested(), input.viewport().fullscreen == Some(true)));
    if is_closing || ui.input(|input| input.key_pressed(PAUSE_KEY)) {
        room.visit.act(Act::Pause);
    }
    if ui.input(|input| input.key_pressed(Key::F11)) {
        fill_screen(ui.ctx(), !is_full);
    }
    room.poll_updates();
    room.second_screen.take_if(|_| is_closing);
    let Room { visit, steering, second_screen: Some(screen) } = room else { return };
    if std::mem::replace(&mut screen.is_full, is_full) != is_full {
        wake(ui.ctx());
    }

    let (view, rect) = (visit.view().clone(), ui.available_rect_before_wrap());
    let faded = fade(ui, Id::new("the client's fade"), !visit.is_running());
    if faded < 1.0 {
        // The stage's rounded corners and its focus ring fall outside the window.
        let mut whole = ui.new_child(UiBuilder::new().max_rect(rect.expand(space::XS)));
        let output = screen.stage.draw(&mut whole, &view, None, CameraMode::FirstPerson, Audience::Client);
        if ui.memory(|memory| memory.focused().is_none()) {
            output.response.request_focus();
        }
        for action in output.actions {
            visit.act(match action {
                Stage3dAction::Walk { to_m, heading_rad } => walk(to_m.into(), heading_rad),
                Stage3dAction::Touch(index) => {
                    Act::Client(Stimulus::Touch { character: view.scene.people.name(PersonId::new(index)).clone() })
                }
                Stage3dAction::Select(_) => continue,
            });
        }
    } else {
        // It may have been turned as it faded.
        screen.stage = Stage3d::default();
    }
    ui.painter().rect_filled(rect, 0.0, calm_color(ui).gamma_multiply(faded));
    if !visit.is_running() {
        let ink = Theme::of(ui.ctx()).muted.gamma_multiply(faded);
        let words = RichText::new(if visit.has_started() { "Paused" } else { "Ready when you are" });
        ui.place(rect, Label::new(words.font(font::regular(26.0)).color(ink)).selectable(false));
    }
    if let Some(asked) = PendingQuestion::nearest(&view).filter(|_| visit.is_running()) {
        let typed =
            ANSWER_KEYS[..asked.choices.len().min(9)].iter().position(|&key| ui.input(|input| input.key_pressed(key)));
        let answer = question::show(ui, &asked, rect, steering.choice(), true)
            .or(typed.map(|choice| Act::Client(asked.answer(choice))));
        answer.into_iter().for_each(|act| visit.act(act));
    }
}
