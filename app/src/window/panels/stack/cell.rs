use egui::{Align2, Popup, PopupCloseBehavior, Rect, Sense, Ui, WidgetInfo, WidgetType, vec2};
use mien_json::Pointer;
use mien_program::defs::profile::{ProfileValue, Setting};
use mien_program::files::format::{Kind, Priority};
use mien_widgets::controls::hint;
use mien_widgets::theme::{font, space};
use mien_widgets::{Icon, Theme, text};

use crate::window::context::Cx;
use crate::window::context::stack_layers::StackLayers;
use crate::window::editors::forms::JsonForm;
use crate::window::shared::display;

const SWITCH_WIDTH: f32 = 24.0;

/// One layer's value for one parameter or trait, with its switch between required and optional.
pub struct StackCell<'a> {
    pub cx: Cx<'a>,
    pub layers: &'a StackLayers<'a>,
    pub index: usize,
    pub setting: Setting,
    /// The initial value when the user sets an empty cell.
    pub start: f64,
}

impl StackCell<'_> {
    pub fn show(&self, ui: &mut Ui, rect: Rect) {
        let (theme, row) = (Theme::of(ui.ctx()), &self.layers.rows[self.index]);
        let Some(document) = self.cx.editor.project().find(Kind::Profile, row.name) else { return };
        let (profile, given) =
            (JsonForm::new(self.cx, document, Pointer::default()), row.profile.values.get(&self.setting).copied());
        let place = format!("{} in {}", self.cx.draft().vocabulary.name_of(self.setting), row.name);
        let (id, rect) = (ui.id().with((self.index, row.name)), rect.shrink(2.0));
        let value_rect = if given.is_some() { rect.with_max_x(rect.right() - SWITCH_WIDTH) } else { rect };
        let response = ui.interact(value_rect, id, Sense::click());
        let is_lit = response.hovered() || response.has_focus();
        let is_winner = self.layers.winner(self.setting).is_some_and(|(winner, _)| winner == self.index);
        if is_winner || is_lit {
            let fill = if is_winner { theme.tint(theme.accent, if is_lit { 0.42 } else { 0.3 }) } else { theme.hover };
            ui.painter().rect_filled(rect, space::RADIUS, fill);
        }
        let Some(given) = given else {
            response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Set {place}")));
            if is_lit {
                Icon::Plus.paint(ui.painter(), rect.left_center() + vec2(12.0, 0.0), 13.0, theme.muted);
            }
            if response.on_hover_text(format!("Set {place}")).clicked() {
                profile.set_value(self.setting, ProfileValue { value: self.start, priority: Priority::Optional });
                Popup::open_id(ui.ctx(), id.with("popup"));
            }
            return;
        };
        let (shown, why) = (display::number(given.value), self.why(given));
        let (font, color) = if is_winner { (font::strong(), theme.text) } else { (font::body(), theme.muted) };
        let used =
            text::paint(ui.painter(), value_rect.shrink2(vec2(6.0, 0.0)), Align2::LEFT_CENTER, &shown, font, color);
        if !is_winner {
            strike(ui, used);
        }
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("{place}: {shown}. {why}")));
        let popup = Popup::from_toggle_button_response(&response).id(id.with("popup"));
        popup.close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
            ui.set_width(380.0);
            profile.value_row(ui, self.setting, given);
            hint(ui, &format!("{why} A change here is to the file, and so to everyone who loads it."));
        });
        response.on_hover_text(&why);
        if priority_switch(ui, rect.with_min_x(value_rect.right()), id.with("switch"), &place, given.priority) {
            profile.flip_priority(self.setting, given);
        }
    }

    fn why(&self, given: ProfileValue) -> String {
        let (rows, is_required) = (&self.layers.rows, given.priority == Priority::Required);
        match self.layers.winner(self.setting) {
            _ if rows[self.index].layer.is_off => "Unused: this profile is unloaded.".to_owned(),
            Some((winner, _)) if winner == self.index && is_required => {
                "Wins: it is the topmost required value.".to_owned()
            }
            Some((winner, _)) if winner == self.index => {
                "Wins: it is the topmost value, and none is required.".to_owned()
            }
            Some((winner, theirs)) if rows[self.index].layer.counts_toward(self.layers.toward) => {
                let reason = match (theirs.priority == Priority::Required, is_required) {
                    (true, true) => "is required too, and lies higher",
                    (true, false) => "is required",
                    (false, _) => "lies higher",
                };
                format!("Overridden by “{}”, whose {} {reason}.", rows[winner].name, display::number(theirs.value))
            }
            _ => format!("Unused for now: it holds only {}.", rows[self.index].cause(&self.cx.view.scene)),
        }
    }
}

pub fn strike(ui: &Ui, text: Rect) {
    if text.width() > 0.0 {
        // Slanted, so that it does not hide a minus sign, but never so steep that it joins a lone digit.
        let reach = vec2(3.0, (0.14 * text.width()).min(4.0));
        let ends = [text.left_center() + vec2(-reach.x, reach.y), text.right_center() + vec2(reach.x, -reach.y)];
        ui.painter().line_segment(ends, (1.0, Theme::of(ui.ctx()).muted));
    }
}

/// Returns whether it was flipped.
fn priority_switch(ui: &Ui, rect: Rect, id: egui::Id, place: &str, priority: Priority) -> bool {
    let (theme, response, is_required) =
        (Theme::of(ui.ctx()), ui.interact(rect, id, Sense::click()), priority == Priority::Required);
    response.widget_info(|| WidgetInfo::selected(WidgetType::Checkbox, true, is_required, format!("Require {place}")));
    let quiet = if response.hovered() || response.has_focus() { theme.text } else { theme.muted.gamma_multiply(0.6) };
    let (icon, color) = if is_required { (Icon::Lock, theme.warning) } else { (Icon::Unlock, quiet) };
    if response.has_focus() {
        ui.painter().rect_stroke(rect, space::RADIUS, (1.5, theme.accent), egui::StrokeKind::Inside);
    }
    icon.paint(ui.painter(), rect.center(), 14.0, color);
    let tooltip = if is_required { "Required. Click to make it optional." } else { "Optional. Click to require it." };
    response.on_hover_text(tooltip).clicked()
}
