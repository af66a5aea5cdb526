//! Accessible labels for things that are painted by hand.

use egui::accesskit::Action;
use egui::{Id, Rect, Response, Sense, Ui, WidgetInfo, WidgetType};

/// The most things of one kind that a zoomable view tells a screen reader about.
pub const MAX_EXPOSED: usize = 150;

pub fn label(response: &Response, kind: WidgetType, label: &str) {
    response.widget_info(|| WidgetInfo::labeled(kind, response.enabled(), label));
}

pub fn selectable(response: &Response, kind: WidgetType, label: &str, selected: bool) {
    response.widget_info(|| WidgetInfo::selected(kind, response.enabled(), selected, label));
}

/// Adds detail that is read out after the label.
pub fn describe(response: &Response, description: &str) {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_description(description));
}

/// Whether anything is reading the accessibility tree.
pub fn is_on(response: &Response) -> bool {
    response.ctx.accesskit_node_builder(response.id, |_| ()).is_some()
}

/// Adds an accessibility node for a part of a larger widget, which still handles the pointer and focus itself. Returns
/// whether assistive technology asked to select the part.
pub fn expose_part(ui: &Ui, id: Id, rect: Rect, label: &str, selected: bool) -> bool {
    if !rect.is_finite() {
        return false;
    }
    selectable(&ui.interact(rect, id, Sense::hover()), WidgetType::SelectableLabel, label, selected);
    let actions = [Action::Click, Action::Focus];
    ui.ctx().accesskit_node_builder(id, |node| actions.into_iter().for_each(|action| node.add_action(action)));
    ui.input(|input| actions.into_iter().any(|action| input.has_accesskit_action_request(id, action)))
}
