//! What the selected character wants and does, and their last draw.

use egui::{RichText, Ui};
use mien_base::time::{clock, seconds};
use mien_debug::runner::LastDecision;
use mien_program::files::format::{FactScope, Holds, Kind};
use mien_sim::mind::{GoalView, MindView};
use mien_sim::protocol::{Party, Stimulus};
use mien_sim::trace::DecisionTrigger;
use mien_widgets::Icon;
use mien_widgets::controls::{
    Button, NumberEdit, NumberField, caption, card, chance_bar, empty_state, heading, hint, row, section, toggle,
};
use mien_widgets::theme::font;

use crate::window::context::Cx;
use crate::window::shared::display;

pub const NOBODY: &str = "Click a character on the stage to look into their mind.";

pub fn show(ui: &mut Ui, cx: Cx<'_>) {
    let Some(mind_view) = cx.subject.mind_view(cx.view) else {
        empty_state(ui, Icon::Character, NOBODY, None);
        return;
    };
    let program = &cx.view.scene.program;
    let doing = mind_view.doing.map(|(behaviour, target)| with_target(cx, program.behaviours.name(behaviour), target));
    heading(ui, &cx.subject.name, &doing.unwrap_or_default());
    if let Some(animation) =
        mind_view.doing.and_then(|(id, _)| program.behaviours[id].animation_for(&mind_view.personality))
    {
        hint(ui, &format!("With the animation “{animation}”, the nearest to their personality."));
    }
    if !mind_view.gaze_shares.is_empty() {
        section(ui, "Share of their gaze");
    }
    for &(other, share) in &mind_view.gaze_shares {
        chance_bar(ui, party_name(cx, other.into()), share as f32);
    }

    section(ui, "Goals, and their chance of being next");
    if mind_view.goals.is_empty() {
        hint(ui, "None now, so they idle. Rules give them goals.");
    }
    for (index, goal) in mind_view.goals.iter().enumerate() {
        ui.push_id(index, |ui| show_goal(ui, cx, goal));
    }
    if let Some(last) = &cx.view.decision {
        section(ui, "Last decision");
        card(ui, |ui| show_decision(ui, last));
    }
    show_facts(ui, cx, mind_view);
}

/// The display name of a party. The user is "you".
pub fn party_name(cx: Cx<'_>, party: Party) -> &str {
    if party == Party::Person(cx.view.scene.user) { "you" } else { cx.view.scene.name_of(party) }
}

fn with_target(cx: Cx<'_>, what: &str, target: Option<Party>) -> String {
    target.map_or_else(|| what.to_owned(), |target| format!("{what} → {}", party_name(cx, target)))
}

fn show_goal(ui: &mut Ui, cx: Cx<'_>, goal: &GoalView) {
    let program = &cx.view.scene.program;
    chance_bar(ui, program.goals.name(goal.goal), goal.chance.unwrap_or_default() as f32);
    let standing = match goal.chance {
        None => "cannot move, ",
        Some(_) if goal.is_current => "current, ",
        Some(_) => "",
    };
    ui.horizontal_wrapped(|ui| {
        hint(ui, &with_target(cx, &format!("{standing}priority {}", display::number(goal.priority)), goal.target));
        let Some(place) = goal.machine_positions.last() else { return };
        let (name, machine) = (program.machines.name(place.machine), &program.machines[place.machine]);
        if ui
            .add(Button::link(&format!("at “{}”", machine.states.name(place.state))).tooltip(&format!("Open {name}")))
            .clicked()
            && let Some(document) = cx.editor.project().find(Kind::Machine, name)
        {
            cx.open(document.path());
        }
    });
}

/// Shows the last decision, with the weights and inputs that it used.
fn show_decision(ui: &mut Ui, last: &LastDecision) {
    let (program, decision) = (&last.program, &last.decision);
    let site = decision.site.map_or("while idle".to_owned(), |(_, machine, state)| {
        format!("at “{}” in {}", program.machines[machine].states.name(state), program.machines.name(machine))
    });
    let site = match decision.trigger {
        Some(DecisionTrigger::Event { event, .. }) => format!("{site}, on “{}”", program.vocabulary.events.name(event)),
        Some(DecisionTrigger::Failure(reason)) => format!("{site}, after a step failed because {}", reason.phrase()),
        Some(DecisionTrigger::Timer(ticks)) => format!("{site}, after {:.1} s there", seconds(ticks)),
        None => site,
    };
    ui.label(RichText::new(format!("Chose “{}”", decision.options[decision.chosen].name)).font(font::strong()));
    hint(
        ui,
        &format!("At {} (tick {}), {site}. The draw was {:.3}.", clock(seconds(last.tick)), last.tick, decision.roll),
    );
    for option in &decision.options {
        match option.weight {
            Some(weight) => {
                _ = chance_bar(ui, &option.name, option.chance as f32)
                    .on_hover_text(format!("Weight {}", display::number(weight)))
            }
            None => _ = hint(ui, &format!("{} was blocked", option.name)),
        }
    }
    let inputs = decision.inputs.iter().map(|&(var, value)| {
        let value = if program.vocabulary.is_truth(var) { (value != 0.0).to_string() } else { display::number(value) };
        format!("{} {value}", program.vocabulary.spell(var))
    });
    if !decision.inputs.is_empty() {
        hint(ui, &format!("From {}.", inputs.collect::<Vec<_>>().join(", ")));
    }
}

fn show_facts(ui: &mut Ui, cx: Cx<'_>, mind_view: &MindView) {
    let facts = &cx.view.scene.program.vocabulary.facts;
    if !mind_view.facts.is_empty() {
        section(ui, "Facts, in this run");
    }
    for &(id, value) in &mind_view.facts {
        let (name, fact) = (facts.name(id), facts[id]);
        if fact.holds != Holds::Number {
            let held = mind_view.held.iter().find(|&&(own, _)| own == id);
            row(ui, name, |ui| caption(ui, held.map_or("nothing", |&(_, party)| party_name(cx, party))));
            continue;
        }
        let new = row(ui, name, |ui| match fact.is_truth {
            true => toggle(ui, name, value != 0.0).map(f64::from),
            false => NumberField::new(name, ((value * 100.0).round() / 100.0).clamp(f64::MIN, f64::MAX))
                .show(ui)
                .and_then(|edit| if let NumberEdit::Finished(new) = edit { Some(new) } else { None }),
        });
        let character = (fact.scope == FactScope::Character).then(|| cx.subject.name.clone());
        if let Some(value) = new {
            cx.stimulate(Stimulus::SetFact { character, name: name.clone(), value });
        }
    }
}
