//! Rules and goals.

use egui::Ui;
use mien_json::Pointer;
use mien_program::compile::ExprContext;
use mien_program::defs::Dimension;
use mien_program::files::format::Kind;
use mien_widgets::controls::{Chip, NamePicker, Pick, hint, row, section, segmented};
use serde_json::json;

use super::lists::{CardList, ItemType};
use super::steps::{shared_fields, shared_variants, with_name};
use super::target_names::TargetKinds;
use super::{JsonForm, sentence};

const LONGEST_PAUSE_S: f64 = 1e9;

pub fn show(ui: &mut Ui, form: &JsonForm<'_>) {
    let draft = form.cx.draft();
    let goal = draft.goals.names().next();
    followers(ui, form);
    section(ui, "Feeling rules");
    hint(ui, "These run first, and push moods and attitudes.");
    let template = json!({"on": "touched", "then": [{"type": "push", "feeling": "joy", "by": 2}]});
    form.at("feeling").cards(
        ui,
        CardList { noun: "feeling rule", template, space: None, summary: &sentence::of_rule },
        rule,
    );
    section(ui, "Goal rules");
    hint(ui, "These take up, keep and drop goals.");
    let effects: Vec<_> =
        goal.map(|goal| json!({"type": "activate", "goal": goal, "target": "actor"})).into_iter().collect();
    let template = json!({"on": "entered_attention", "then": effects});
    form.at("goal").cards(ui, CardList { noun: "goal rule", template, space: None, summary: &sentence::of_rule }, rule);
    section(ui, "Action rules");
    hint(ui, "For a goal with no machine, the first of these that holds names the behaviour.");
    let unmachined = draft.goals.iter().find(|(.., goal)| goal.machine.is_none()).map(|(_, name, _)| &**name);
    let behaviour = form.cx.editor.project().of_kind(Kind::Behaviour).next().map(|document| &**document.name());
    let template = with_name(with_name(json!({}), "goal", unmachined), "do", behaviour);
    form.at("action").cards(
        ui,
        CardList { noun: "action rule", template, space: None, summary: &sentence::of_action_rule },
        action_rule,
    );
}

/// Lists the characters that use these rules. Rules do nothing until one does.
fn followers(ui: &mut Ui, form: &JsonForm<'_>) {
    let (cx, name) = (form.cx, &**form.document.name());
    let lists =
        cx.editor.project().of_kind(Kind::Character).map(|file| JsonForm::new(cx, file, Pointer::to(["rules"])));
    let place_in = |list: &JsonForm<'_>| list.items().iter().position(|item| item.text() == Some(name));
    let (following, others): (Vec<_>, Vec<_>) = lists.partition(|list| place_in(list).is_some());
    row(ui, "Used by", |ui| {
        ui.horizontal_wrapped(|ui| {
            for list in &following {
                if Chip::new(list.document.name()).removable().show(ui).removed
                    && let Some(index) = place_in(list)
                {
                    list.nth(index).remove();
                }
            }
            let names: Vec<_> = others.iter().map(|list| list.document.name()).collect();
            let picked = NamePicker::adder("Add a character").show(ui, &names).and_then(Pick::into_name);
            if let Some(list) = others.iter().find(|list| Some(&**list.document.name()) == picked.as_deref()) {
                list.push(json!(name));
            }
            if following.is_empty() {
                hint(ui, "Nobody uses these rules yet, so they do nothing.");
            }
        })
    });
}

fn for_each_field(ui: &mut Ui, form: &JsonForm<'_>, label: &str) -> bool {
    form.pick(
        ui,
        "for_each",
        label,
        &form.cx.draft().vocabulary.senses.names().collect::<Vec<_>>(),
        Some("No: just once"),
    );
    form.get("for_each").is_some()
}

fn rule(ui: &mut Ui, form: &JsonForm<'_>) {
    form.event(ui, "on", "On", Some("Every tick"));
    let context = ExprContext::Rule {
        has_event: form.get("on").is_some(),
        ranges: for_each_field(ui, form, "For each other in"),
    };
    form.condition(ui, "when", "Only when", context, None);
    hint(ui, &sentence::roles(form));
    let goal = form.cx.draft().goals.names().next();
    let mut effects = vec![
        ItemType { label: "Push a mood or attitude", template: json!({"type": "push", "feeling": "joy", "by": 2}) },
        ItemType { label: "Take up a goal", template: with_name(json!({"type": "activate"}), "goal", goal) },
        ItemType { label: "Keep a goal", template: json!({"type": "keep"}) },
        ItemType { label: "Drop a goal", template: json!({"type": "drop"}) },
    ];
    effects.extend(shared_variants(form));
    form.at("then").variants(ui, "effect", &effects, |ui, form, kind| effect(ui, form, kind, context));
}

fn effect(ui: &mut Ui, form: &JsonForm<'_>, kind: &str, context: ExprContext) {
    let vocabulary = &form.cx.draft().vocabulary;
    match kind {
        "push" => {
            let feelings =
                vocabulary.poles().filter(|pole| !matches!(pole.dimension, Dimension::Trait(_))).map(|pole| &pole.name);
            form.pick(ui, "feeling", "Feeling", &feelings.collect::<Vec<_>>(), None);
            form.formula(
                ui,
                "by",
                if matches!(context, ExprContext::Rule { has_event: true, .. }) { "By" } else { "By, each second" },
                context,
                "0",
            );
            if form
                .text_of("feeling")
                .and_then(|name| vocabulary.pole(name))
                .is_some_and(|pole| matches!(pole.dimension, Dimension::Attitude(_)))
            {
                form.target_picker(
                    ui,
                    "toward",
                    "Toward",
                    context,
                    TargetKinds::Parties,
                    context.subject().map_or("Choose…", |role| role.word()),
                );
            }
        }
        "activate" | "keep" | "drop" => {
            let is_new = kind == "activate";
            form.asset(ui, "goal", "Goal", Kind::Goal, (!is_new).then_some("All goals"));
            form.target_picker(
                ui,
                "target",
                "With target",
                context,
                TargetKinds::Parties,
                if is_new { "No target" } else { "Any target" },
            );
        }
        _ => shared_fields(ui, form, kind, context),
    }
    if form.get("note").is_some() {
        form.note(ui);
    }
}

fn action_rule(ui: &mut Ui, form: &JsonForm<'_>) {
    form.asset(ui, "goal", "Goal", Kind::Goal, None);
    let context = ExprContext::ActionRule { ranges: for_each_field(ui, form, "Nearest other in") };
    form.condition(ui, "when", "Only when", context, None);
    form.action(ui, "Do", None);
    form.switch(ui, "continues", "Continue the goal", false);
    form.steps_in_place(ui);
}

pub fn show_goal(ui: &mut Ui, form: &JsonForm<'_>) {
    form.asset(ui, "machine", "Machine", Kind::Machine, Some("Action rules"));
    form.formula(ui, "priority", "Priority", ExprContext::Goal, "1");
    form.switch(ui, "urgent", "Urgent", false);
    form.condition(ui, "while", "Only while", ExprContext::Goal, None);
    let is_once = form.text_of("repeat").is_some_and(|word| word.eq_ignore_ascii_case("once"));
    let current = if form.number_of("repeat").is_some() { 2 } else { usize::from(is_once) };
    if let Some(choice) = row(ui, "Repeats", |ui| segmented(ui, &["Always", "Once", "After a time"], current)) {
        form.set_or_clear("repeat", [None, Some(json!("once")), Some(json!(30))][choice].clone());
    }
    match current {
        2 => form.number(ui, "repeat", "After", 30.0, [0.0, LONGEST_PAUSE_S], "s"),
        _ => form.at("repeat").problems_within(ui),
    }
    hint(ui, "Repeats are remembered for each target, so that nobody greets the same person twice in a row.");
}
