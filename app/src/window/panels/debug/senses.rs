//! Whom the selected character perceives by each sense, or why not.

use egui::{Label, RichText, Ui};
use mien_debug::runner::{Command, SightedPerson};
use mien_json::diagnostic::capitalised;
use mien_program::defs::expr::shown;
use mien_widgets::controls::{NamePicker, empty_state, hint, row, scrolling};
use mien_widgets::theme::{font, space};
use mien_widgets::{Icon, Theme};

use crate::window::context::Cx;
use crate::window::panels::mind::{NOBODY, party_name};

pub fn show(ui: &mut Ui, cx: Cx<'_>) {
    let (people, sightings) = (&cx.view.scene.people, &cx.view.sightings);
    let refusal = match cx.subject.person {
        _ if cx.view.read_only.is_some() => Some("A read-only recording does not hold what anyone perceived."),
        None => Some(NOBODY),
        Some(_) => None,
    };
    if let Some(refusal) = refusal {
        empty_state(ui, Icon::Watch, refusal, None);
        return;
    }
    scrolling(ui, |ui| {
        let others: Vec<_> = people.names().filter(|&name| name != &*cx.subject.name).collect();
        let asked_about = sightings.asked_about.as_deref().filter(|name| others.contains(name));
        let picker = NamePicker::new("Ask about", asked_about).allow_none("The nearest");
        if let Some(pick) = row(ui, &format!("{} senses", cx.subject.name), |ui| picker.show(ui, &others)) {
            cx.run(Command::AskAbout(pick.into_name().map(Into::into)));
        }
        if sightings.people.is_empty() {
            hint(ui, "Nothing is sensed before the first tick. Step, or play.");
        }
        sightings.people.iter().for_each(|sighted| show_person(ui, cx, sighted));
    });
}

fn show_person(ui: &mut Ui, cx: Cx<'_>, sighted: &SightedPerson) {
    let (theme, name) = (Theme::of(ui.ctx()), party_name(cx, sighted.person.into()));
    let name = if sighted.person == cx.view.scene.user { capitalised(name) } else { name.to_owned() };
    let distance = sighted.distance_m.map(|distance_m| format!(", {} m away", shown(distance_m, 1)));
    ui.add(Label::new(RichText::new(name + &distance.unwrap_or_default()).font(font::strong())).truncate());
    for alike in sighted.verdicts.chunk_by(|a, b| a.words == b.words) {
        let senses: Vec<_> = alike.iter().map(|verdict| &*verdict.sense).collect();
        let (icon, color) = if alike[0].is_perceived { (Icon::Check, theme.ok) } else { (Icon::Minus, theme.muted) };
        ui.horizontal_top(|ui| {
            ui.spacing_mut().item_spacing.x = space::XS;
            icon.show(ui, space::ICON, color);
            let words = RichText::new(format!("{} – {}", senses.join(", "), alike[0].words)).size(12.0);
            ui.add(Label::new(words.color(if alike[0].is_perceived { theme.text } else { theme.muted })).wrap());
        });
    }
}
