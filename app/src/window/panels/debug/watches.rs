use egui::Ui;
use mien_debug::runner::{Plot, View, WatchSpec};
use mien_program::compile::compile_watch;
use mien_program::defs::expr::written;
use mien_widgets::Icon;
use mien_widgets::charts::Series;
use mien_widgets::controls::{Button, NamePicker, Pick, hint, scrolling, short_hint};

use crate::window::context::Cx;
use crate::window::editors::watch_field;
use crate::window::shared::ui_helpers::{from_left, from_right, plot_all};

const PLOT_HEIGHT: f32 = 76.0;

pub fn show(ui: &mut Ui, cx: Cx<'_>) {
    scrolling(ui, |ui| {
        let add = |expression: String| cx.update_marks(|marks| marks.watch(&cx.subject.name, expression));
        if let Some(person) = cx.subject.person {
            let typed = watch_field::field(
                ui,
                &cx.view.scene.program,
                "Expression to watch",
                "",
                &format!("Watch an expression of {}'s", cx.subject.name),
                false,
            );
            if let Some(picked) = typed.filter(|typed| !typed.is_empty()) {
                add(picked);
            }
            let nodes: Vec<_> =
                cx.view.scene.controller(person).into_iter().flat_map(|controller| controller.slots.names()).collect();
            if !nodes.is_empty() {
                let picked = NamePicker::adder("A node of their controller").show(ui, &nodes).and_then(Pick::into_name);
                if let Some(node) = picked {
                    add(format!("node({})", written(&node)));
                }
            }
        }
        if cx.marks.watches.is_empty() {
            hint(ui, "Type something like liking(user) or people_near. Its last minute is plotted at once.");
        }
        for (index, watched) in cx.marks.watches.iter().enumerate() {
            ui.push_id(index, |ui| show_one(ui, cx, index, watched));
        }
    });
}

fn show_one(ui: &mut Ui, cx: Cx<'_>, index: usize, watched: &WatchSpec) {
    let title = format!("{}: {}", watched.character, watched.expression);
    from_right(ui, |ui| {
        if ui.add(Button::icon(Icon::Trash, &format!("Stop watching {title}"))).clicked() {
            cx.update_marks(|marks| _ = marks.watches.remove(index));
        }
        from_left(ui, |ui| short_hint(ui, &title));
    });
    let fault = match compile_watch(&cx.view.scene.program, &watched.expression) {
        _ if cx.view.read_only.is_some() => Some("A read-only recording has no values to watch.".to_owned()),
        _ if cx.view.scene.people.id(&watched.character).is_none() => {
            Some(format!("{} is not on the stage.", watched.character))
        }
        compiled => compiled.err().map(|problem| problem.to_string()),
    };
    if let Some(fault) = fault {
        hint(ui, &fault);
        return;
    }
    let line = |view: &View| {
        let plot = view.plots.iter().find(|plot| plot.watched == *watched)?;
        let name = if cx.view.comparison.is_some() { view.branch.name() } else { "Now".to_owned() };
        Some((name, plot.points(view.tick.saturating_sub(Plot::REACH)..view.tick).collect::<Vec<_>>()))
    };
    let lines: Vec<_> =
        [cx.view].into_iter().chain(cx.view.comparison.iter().map(|other| &other.view)).filter_map(line).collect();
    let series = lines.iter().enumerate().map(|(color, (name, points))| Series { name, points, resting: None, color });
    plot_all(ui, &format!("Plot of {title}"), &series.collect::<Vec<_>>(), PLOT_HEIGHT);
}
