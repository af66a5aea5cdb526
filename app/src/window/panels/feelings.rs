//! Moods and attitudes against their resting values, and who feels what about whom.

use egui::Ui;
use mien_base::ids::PersonId;
use mien_program::defs::Dimension;
use mien_sim::mind::{AttitudeView, MindView};
use mien_sim::protocol::Party;
use mien_widgets::Icon;
use mien_widgets::charts::{self, Series};
use mien_widgets::controls::{TreeRow, empty_state, heading, hint, section};

use super::mind::{NOBODY, party_name};
use crate::window::context::{Cx, Request};
use crate::window::shared::display;

const PLOT_HEIGHT: f32 = 130.0;
const MAX_ATTITUDES_PLOTTED: usize = 5;
const MAX_LISTED: usize = 30;

pub fn show(ui: &mut Ui, cx: Cx<'_>) {
    let Some(mind_view) = cx.subject.mind_view(cx.view) else {
        empty_state(ui, Icon::Character, NOBODY, None);
        return;
    };
    heading(ui, &cx.subject.name, "moods; dashed is at rest");
    let moods = cx.view.scene.program.vocabulary.moods.iter().zip(&mind_view.moods);
    plot(
        ui,
        "Moods",
        moods.map(|((id, name, _), &(_, rest))| (name.to_string(), cx.view.moods.points(id).collect(), rest)).collect(),
    );
    section(ui, "Attitudes");
    plot_attitudes(ui, cx, mind_view);
    section(ui, "Who feels what about whom");
    let mut stirred: Vec<_> = cx.view.attitudes.iter().collect();
    stirred.sort_by(|(_, a), (_, b)| distance_from_rest(b).total_cmp(&distance_from_rest(a)));
    if stirred.is_empty() {
        hint(ui, "Everyone's attitudes are at rest.");
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    for (index, (person, attitude)) in stirred.into_iter().take(MAX_LISTED).enumerate() {
        ui.push_id(index, |ui| relation_row(ui, cx, *person, attitude));
    }
}

fn distance_from_rest(attitude: &AttitudeView) -> f64 {
    (attitude.value - attitude.rest).abs()
}

/// Each line is a name, its points and its resting value.
fn plot(ui: &mut Ui, label: &str, lines: Vec<(String, Vec<[f64; 2]>, f64)>) {
    let series = lines.iter().enumerate().map(|(color, (name, points, rest))| Series {
        name,
        points,
        resting: Some(*rest),
        color,
    });
    charts::show(ui, label, &series.collect::<Vec<_>>(), PLOT_HEIGHT);
}

fn plot_attitudes(ui: &mut Ui, cx: Cx<'_>, mind_view: &MindView) {
    let mut strongest: Vec<_> = mind_view.attitudes.iter().collect();
    strongest.sort_by(|a, b| distance_from_rest(b).total_cmp(&distance_from_rest(a)));
    strongest.truncate(MAX_ATTITUDES_PLOTTED);
    strongest.sort_by_key(|attitude| (attitude.toward, attitude.attitude));
    if strongest.is_empty() {
        hint(ui, "All at rest. Feeling rules stir them.");
        return;
    }
    let scene = &cx.view.scene;
    let line = |attitude: &AttitudeView| {
        let name = format!(
            "{} of {}:",
            scene.program.vocabulary.attitudes.name(attitude.attitude),
            party_name(cx, attitude.toward)
        );
        (
            name,
            cx.view.moods.attitude_points(attitude.attitude, attitude.toward, attitude.rest).collect(),
            attitude.rest,
        )
    };
    plot(ui, "Attitudes", strongest.into_iter().map(line).collect());
}

fn relation_row(ui: &mut Ui, cx: Cx<'_>, person: PersonId, attitude: &AttitudeView) {
    let scene = &cx.view.scene;
    let mut poles =
        scene.program.vocabulary.poles().filter(|pole| pole.dimension == Dimension::Attitude(attitude.attitude));
    let pole = poles.clone().find(|pole| pole.is_opposite == (attitude.value < 0.0)).or_else(|| poles.next());
    let feeling = pole.map(|pole| format!("{} {:.1}", pole.name, pole.oriented(attitude.value))).unwrap_or_default();
    let pair = format!("{} → {}", party_name(cx, Party::Person(person)), party_name(cx, attitude.toward));
    let row = TreeRow::new(Icon::Character, &pair).detail(&feeling).selected(Some(person) == cx.subject.person);
    if ui.add(row).on_hover_text(format!("It rests at {}.", display::number(attitude.rest))).clicked() {
        cx.ask(Request::Focus(scene.people.name(person).clone()));
    }
}
