//! The branches of a run, and two of them side by side.

use std::cell::RefCell;

use egui::{RichText, Ui, UiBuilder, vec2};
use mien_base::ids::Id;
use mien_debug::runner::{BranchLabel, Command, Comparison, View};
use mien_replay::history::MarkKind;
use mien_widgets::controls::{Button, TreeRow, empty_state, hint, scrolling, sentence_link, short_hint};
use mien_widgets::stage2d::Stage2dState;
use mien_widgets::theme::{font, space};
use mien_widgets::{Icon, Theme};

use crate::window::context::subject::Subject;
use crate::window::context::{Cx, Request};
use crate::window::shared::stage2d::show_from_above;
use crate::window::shared::ui_helpers::from_right;

pub fn show(ui: &mut Ui, cx: Cx<'_>, stages: &mut [Stage2dState; 2]) {
    if cx.view.branches.len() < 2 {
        let advice = "Go back to any moment. Then force another choice in “Why”, or change a trait, a fact or a file. The run goes on as a branch.";
        empty_state(ui, Icon::Branch, advice, None);
        return;
    }
    let room = ui.available_rect_before_wrap();
    let (list, rest) = room.split_left_right_at_x(room.left() + (room.width() * 0.38).clamp(200.0, 330.0));
    let mut part = |rect, add: &mut dyn FnMut(&mut Ui)| {
        _ = ui.scope_builder(UiBuilder::new().max_rect(rect).id_salt(rect.left() as i32), |ui| add(ui))
    };
    part(list, &mut |ui| {
        scrolling(ui, |ui| {
            cx.view.comparison.iter().for_each(|comparison| show_difference(ui, cx, comparison));
            ui.spacing_mut().item_spacing.y = 0.0;
            cx.view.branches.iter().for_each(|branch| _ = ui.push_id(branch.id, |ui| show_branch(ui, cx, branch)));
        });
    });
    let Some(comparison) = &cx.view.comparison else {
        return part(rest, &mut |ui| {
            _ = empty_state(ui, Icon::Watch, "Click the eye of another branch to see it beside this one.", None)
        });
    };
    let mut views = [cx.view, &comparison.view];
    views.sort_by_key(|view| view.branch.id);
    let (left, right) = rest.split_left_right_at_fraction(0.5);
    for ((rect, view), stage) in [left, right].into_iter().zip(views).zip(stages) {
        part(rect.shrink2(vec2(space::XS, 0.0)), &mut |ui| show_side(ui, cx, view, stage));
    }
}

fn show_difference(ui: &mut Ui, cx: Cx<'_>, comparison: &Comparison) {
    let Some(difference) = &comparison.difference else {
        hint(ui, "So far, everyone has done the same in both. Play on to see whether they part.");
        return;
    };
    if sentence_link(ui, &format!("They first differ at tick {}", difference.tick), true)
        .on_hover_text("Go there")
        .clicked()
    {
        cx.ask(Request::Focus(difference.character.clone()));
        cx.run(Command::Seek(difference.tick + 1));
    }
    let mut sides: Vec<_> =
        [&cx.view.branch, &comparison.view.branch].into_iter().zip(difference.verb_phrases()).collect();
    sides.sort_by_key(|(branch, _)| branch.id);
    sides
        .into_iter()
        .for_each(|(branch, deed)| _ = hint(ui, &format!("{}: {} {deed}.", branch.name(), difference.character)));
}

fn show_branch(ui: &mut Ui, cx: Cx<'_>, branch: &BranchLabel) {
    let (name, is_shown) = (branch.name(), *branch == cx.view.branch);
    let is_compared = cx.view.comparison.as_ref().is_some_and(|comparison| comparison.view.branch == *branch);
    from_right(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let refusal = (branch.id == 0).then_some("The original is always kept.");
        if ui.add(Button::icon(Icon::Trash, &format!("Discard {name}")).disabled(refusal)).clicked() {
            cx.run(Command::Discard(branch.id));
        }
        let refusal = is_shown.then_some("This is the one that every panel shows.");
        if ui
            .add(Button::icon(Icon::Watch, &format!("Compare with {name}")).selected(is_compared).disabled(refusal))
            .clicked()
        {
            cx.run(Command::Compare((!is_compared).then_some(branch.id)));
        }
        let row = ui.add(TreeRow::new(Icon::Branch, &name).detail(&branch.change).selected(is_shown));
        let words = branch.since.map_or("The run as it first went".to_owned(), |tick| {
            format!("{}. It parts from the original at tick {tick}.", branch.change)
        });
        if row.on_hover_text(words).clicked() {
            cx.run(Command::Switch(branch.id));
        }
    });
}

fn show_side(ui: &mut Ui, cx: Cx<'_>, view: &View, stage: &mut Stage2dState) {
    let (theme, requests) = (Theme::of(ui.ctx()), RefCell::default());
    let subject = Subject::find(cx.editor, view, Some(&cx.subject.name), &Default::default());
    let doing = subject.person.and_then(|person| {
        view.lanes[person.index()].within(0..view.tick).rfind(|(_, mark)| mark.kind == MarkKind::Act)
    });
    ui.horizontal(|ui| {
        let color = if view.branch == cx.view.branch { theme.accent } else { theme.text };
        ui.label(RichText::new(view.branch.name()).font(font::strong()).color(color));
        if let Some((_, mark)) = doing {
            short_hint(ui, &format!("{}: {}", subject.name, mark.name));
        }
    });
    show_from_above(ui, Cx { view, subject: &subject, requests: &requests, ..cx }, stage, false);
    // The two stages are read-only: a click selects someone, and changes neither run.
    requests
        .into_inner()
        .into_iter()
        .filter(|request| matches!(request, Request::Focus(_)))
        .for_each(|request| cx.ask(request));
}
