//! The grip of an item in a list, by which it is dragged and takes editing keys.

use egui::{Context, CursorIcon, Event, Id, Key, Modifiers, Response, Sense, Ui, WidgetType, vec2};

use super::focus_ring;
use crate::Theme;
use crate::input::{accessibility, keys};
use crate::theme::space;

const ADVICE: &str = "Drag to reorder. Or click, and then cut, copy, paste, duplicate or delete with the usual keys. \
    Alt and an arrow moves it.";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ItemCommand {
    Copy,
    Cut,
    Paste(String),
    Duplicate,
    Remove,
    MoveUp,
    MoveDown,
}

fn owner_id() -> Id {
    Id::new("the list that has the focus")
}

/// Whether editing keys and the clipboard are for a list, and so for nothing else.
pub fn list_has_focus(ctx: &Context) -> bool {
    ctx.data(|data| data.get_temp(owner_id())).is_some_and(|id| ctx.memory(|memory| memory.has_focus(id)))
}

/// Gives the focus to the handle with this id, once this frame's edit has been made and the handle exists.
pub fn focus_item_handle(ctx: &Context, id: Id) {
    let pass = ctx.cumulative_pass_nr();
    ctx.data_mut(|data| data.insert_temp(id.with("awaits the focus"), pass));
}

pub fn item_handle(ui: &mut Ui, id: Id, label: &str) -> Response {
    let theme = Theme::of(ui.ctx());
    let (_, rect) = ui.allocate_space(vec2(16.0, space::CONTROL));
    let response = ui.interact(rect, id, Sense::click_and_drag());
    let asked = ui.data(|data| data.get_temp::<u64>(id.with("awaits the focus")));
    if response.clicked()
        || response.drag_started()
        || asked.is_some_and(|pass| pass + 1 == ui.ctx().cumulative_pass_nr())
    {
        response.request_focus();
    }
    let color = if response.hovered() || response.has_focus() { theme.text } else { theme.muted };
    for offset in [-2.5, 2.5].into_iter().flat_map(|x| [-5.0, 0.0, 5.0].map(|y| vec2(x, y))) {
        ui.painter().circle_filled(rect.center() + offset, 1.2, color);
    }
    focus_ring(ui.painter(), &response, rect, space::RADIUS);
    accessibility::label(&response, WidgetType::Button, label);
    response.on_hover_cursor(CursorIcon::Grab).on_hover_text(ADVICE)
}

/// The command that was given while this widget has the focus. No other widget sees it.
pub fn item_command(response: &Response) -> Option<ItemCommand> {
    if !keys::hold_focus(response, keys::ARROWS) {
        return None;
    }
    response.ctx.data_mut(|data| data.insert_temp(owner_id(), response.id));
    let command = |event: &Event| match *event {
        Event::Copy => Some(ItemCommand::Copy),
        Event::Cut => Some(ItemCommand::Cut),
        Event::Paste(ref text) => Some(ItemCommand::Paste(text.clone())),
        Event::Key { key, pressed: true, modifiers, .. } => match key {
            Key::D if modifiers.command => Some(ItemCommand::Duplicate),
            Key::Delete | Key::Backspace if modifiers == Modifiers::NONE => Some(ItemCommand::Remove),
            Key::ArrowUp if modifiers.alt => Some(ItemCommand::MoveUp),
            Key::ArrowDown if modifiers.alt => Some(ItemCommand::MoveDown),
            _ => None,
        },
        _ => None,
    };
    response.ctx.input_mut(|input| {
        let first = input.events.iter().find_map(command);
        input.events.retain(|event| command(event).is_none());
        first
    })
}
