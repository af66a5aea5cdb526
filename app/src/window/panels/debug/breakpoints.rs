use egui::{Frame, Ui};
use mien_json::diagnostic::capitalised;
use mien_replay::breakpoint::{Breakpoint, Trigger};
use mien_widgets::controls::{
    Button, NamePicker, NumberEdit, NumberField, Pick, caption, hint, scrolling, sentence_link, toggle,
};
use mien_widgets::theme::space;
use mien_widgets::{Icon, Theme};

use super::why::pick_part;
use crate::window::context::{Cx, DebugRequest, Request};
use crate::window::editors::watch_field;
use crate::window::shared::ui_helpers::{from_left, from_right};

const EVERYONE: &str = "Everyone";

/// `just_added` is the index of a new breakpoint whose field is yet to get the keyboard.
pub fn show(ui: &mut Ui, cx: Cx<'_>, just_added: &mut Option<usize>) {
    scrolling(ui, |ui| {
        let add = |trigger| cx.update_marks(|marks| marks.breakpoints.push(Breakpoint::on(trigger)));
        for (index, breakpoint) in cx.marks.breakpoints.iter().enumerate() {
            let is_hit = cx.view.hit.as_ref().is_some_and(|hit| hit.breakpoint == index);
            let theme = Theme::of(ui.ctx());
            let frame = Frame::new()
                .fill(if is_hit { theme.tint(theme.error, 0.16) } else { theme.card })
                .corner_radius(space::RADIUS)
                .inner_margin(4);
            let is_new = just_added.take_if(|added| *added == index).is_some();
            ui.push_id(index, |ui| frame.show(ui, |ui| show_one(ui, cx, index, breakpoint, is_new)));
        }
        if cx.marks.breakpoints.is_empty() {
            hint(ui, "None yet. Select a state or a transition on the canvas and press F9, or add one here.");
        }
        if let Some(picked) =
            pick_part(ui, cx, NamePicker::adder("On a state, transition, goal, rule or profile"), |_| true)
                .map(Trigger::Part)
        {
            add(picked);
        }
        ui.horizontal_wrapped(|ui| {
            if ui.add(Button::link("On an expression").with_icon(Icon::Plus)).clicked() {
                add(Trigger::Expression(String::new()));
                *just_added = Some(cx.marks.breakpoints.len());
            }
            if ui.add(Button::link("On an unlikely choice").with_icon(Icon::Plus)).clicked() {
                add(Trigger::Unlikely(0.05));
            }
        });
    });
}

fn show_one(ui: &mut Ui, cx: Cx<'_>, index: usize, breakpoint: &Breakpoint, is_new: bool) {
    let change = |new: Breakpoint| cx.update_marks(|marks| marks.breakpoints[index] = new);
    let set_trigger = |on| change(Breakpoint { on, ..breakpoint.clone() });
    let number = index + 1;
    from_right(ui, |ui| {
        ui.spacing_mut().item_spacing.x = space::XS;
        if ui.add(Button::icon(Icon::Trash, &format!("Remove breakpoint {number}"))).clicked() {
            cx.update_marks(|marks| _ = marks.breakpoints.remove(index));
        }
        let (label, names) =
            (format!("Whom breakpoint {number} is for"), cx.view.scene.people.names().collect::<Vec<_>>());
        let picker = NamePicker::new(&label, breakpoint.character.as_deref())
            .allow_none(EVERYONE)
            .placeholder(EVERYONE)
            .width(96.0);
        if let Some(pick) = picker.show(ui, &names) {
            change(Breakpoint { character: Pick::into_name(pick).map(Into::into), ..breakpoint.clone() });
        }
        from_left(ui, |ui| {
            if let Some(is_enabled) = toggle(ui, &format!("Breakpoint {number} is on"), breakpoint.is_enabled) {
                change(Breakpoint { is_enabled, ..breakpoint.clone() });
            }
            match &breakpoint.on {
                Trigger::Part(part) => {
                    if sentence_link(ui, &capitalised(&part.to_string()), false).clicked() {
                        cx.ask(Request::Debug(DebugRequest::Visit(part.clone())));
                    }
                }
                Trigger::Expression(_) => caption(ui, "Becomes true"),
                Trigger::Unlikely(limit) => {
                    caption(ui, "Under");
                    let field = NumberField::new("Chance to stop under", (limit * 1e6).round() / 1e4)
                        .range(0.0..=100.0)
                        .suffix("%")
                        .width(64.0);
                    if let Some(NumberEdit::Changed(percent) | NumberEdit::Finished(percent)) = field.show(ui) {
                        set_trigger(Trigger::Unlikely(percent / 100.0));
                    }
                }
            }
        });
    });
    match (&breakpoint.on, breakpoint.fault(&cx.view.scene)) {
        (Trigger::Expression(source), _) => {
            if let Some(picked) = watch_field::field(
                ui,
                &cx.view.scene.program,
                "Expression to stop at",
                source,
                "fear > 5 and doing(flee)",
                is_new,
            )
            .map(Trigger::Expression)
            {
                set_trigger(picked);
            }
        }
        (_, Some(fault)) => _ = ui.colored_label(Theme::of(ui.ctx()).warning, fault),
        _ => {}
    }
}
