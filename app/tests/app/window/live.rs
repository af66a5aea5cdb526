use std::fs;

use egui::{Key, Modifiers, PointerButton, vec2};
use egui_kittest::kittest::Queryable;
use mien_base::ids::Id;
use mien_base::observation::Observation;

use super::driver::Driver;
use super::{Launch, User, Window, open};
use crate::folder::{Folder, REACT, SMALL_TALK};

fn observed(window: &Window, transition: &str) -> Observation {
    let (view, machines) = (window.view(), &window.view().scene.program.machines);
    let id = machines.id("small_talk").expect("the machine");
    view.tallies[id.index()].of(machines[id].transitions.id(transition).expect("the transition"))
}

#[test]
fn a_transition_that_is_drawn_is_used_by_the_running_characters() {
    let folder = Folder::of("square");
    let mut window = open(&folder);
    window.wait_seconds(20.0);
    window.drag(window.rect("State noticed").center_top(), window.at("State parted well"));
    assert_eq!(observed(&window, "approach").draws, 0, "the counts of its state start again");
    window.wait_seconds(90.0);
    let drawn = observed(&window, "to parted well");
    assert!(drawn.taken > 0);
    window.click("Observed");
    assert!(window.has(&format!("Transition to parted well, {} of {}", drawn.taken, drawn.draws)));
    let [low, high] = drawn.interval().map(|bound| bound * 100.0);
    let (low, high) = (low.floor(), high.ceil());
    assert!(
        window.painted_text().iter().any(|text| text.galley.text().starts_with(&format!("{low}–{high}%, expected ")))
    );
    assert!(!window.shows("ends here 61%"), "no exact figure stands among the observed ones");
}

#[test]
fn a_weight_saved_elsewhere_reaches_the_canvas_and_the_next_decisions() {
    let folder = Folder::of("square");
    let mut window = open(&folder);
    let never = folder.read(SMALL_TALK).replace(r#"{"introversion": 1}"#, r#"{"introversion": 0}"#);
    // As most editors save: to a new file, which then takes the old one's name.
    folder.write("machines/draft.tmp", never);
    fs::rename(folder.path("machines/draft.tmp"), folder.path(SMALL_TALK)).unwrap();
    window.wait_for("Transition avoid, 0%");
    assert!(window.has("Reloaded small_talk.machine.json"));

    let whole = folder.read(SMALL_TALK);
    folder.write(SMALL_TALK, &whole[..whole.len() / 2]);
    window.wait_for("Text of the file");
    window.wait_seconds(60.0);
    let avoid = observed(&window, "avoid");
    assert!(avoid.draws > 10 && avoid.taken == 0, "the last good version runs: {avoid:?}");
    folder.write(SMALL_TALK, whole);
    window.wait_for("State near");
}

#[test]
fn a_state_added_elsewhere_moves_no_other_even_with_no_layout() {
    let folder = Folder::empty();
    fs::create_dir(folder.project()).unwrap();
    folder.write("small_talk.machine.json", include_str!("../cli/inputs/small_talk.machine.json"));
    let mut window = Launch { path: Some(folder.path("small_talk.machine.json")), ..Launch::project(&folder) }.start();
    let places =
        |window: &Window| ["noticed", "near", "chatting", "walked off"].map(|name| window.at(&format!("State {name}")));
    let before = places(&window);
    folder.replace("small_talk.machine.json", "\"near\": {},", "\"near\": {}, \"new\": {},");
    window.wait_for("Reloaded");
    assert_eq!(places(&window), before);
    assert!(window.editor().unsaved().is_empty());

    window.fill("Extraversion value", "90");
    window.fill("Agreeableness value", "80");
    assert!(window.shows("ends here 36%"), "a file that stands alone has heat too");
}

#[test]
fn a_conflict_is_put_to_the_user() {
    let folder = Folder::of("square");
    let mut window = Launch { path: Some(folder.path(REACT)), ..Launch::project(&folder) }.start();
    window.click("Transition greet, 80%");
    window.fill("Base weight value", "1");
    folder.replace(REACT, r#"{"introversion": 1}"#, r#"{"introversion": 4}"#);
    window.wait_for("Use the version on disk");
    assert!(window.has("Transition greet, 90%"));
    window.click("Use the version on disk");
    assert!(window.has("Transition greet, 50%") && !window.has("Keep my version"));
    window.command(Key::Z);
    assert!(window.has("Transition greet, 90%") && window.has("Keep my version"));
}

#[test]
fn the_timeline_plays_pauses_steps_and_restarts() {
    let folder = Folder::of("square");
    let mut window = open(&folder);
    window.choose("Speed", "4×");
    window.wait_seconds(1.0);
    assert_eq!(window.view().tick, 120);
    window.click("Pause");
    window.wait_seconds(1.0);
    window.click("Step one tick");
    assert_eq!(window.view().tick, 121);
    window.click("Next decision");
    window.click("Mind");
    let last = window.view().decision.clone().unwrap();
    assert_eq!(last.tick + 1, window.view().tick);
    let chosen = &last.decision.options[last.decision.chosen];
    assert!(window.has(&format!("Chose “{}”", chosen.name)) && window.label("From ").is_some());
    assert!(window.label("At ").unwrap().ends_with(&format!("The draw was {:.3}.", last.decision.roll)));
    assert!(window.has(&format!("{}, {}", chosen.name, mien_widgets::text::percent(chosen.chance as f32))));
    window.fill("Seed", "11");
    assert_eq!((window.view().tick, window.view().scene.seed), (0, 11));
}

#[test]
fn the_user_is_dragged_and_a_click_calls_a_character() {
    let folder = Folder::of("square");
    let mut window = open(&folder);
    let user = |window: &Window| window.view().figures[window.view().scene.user.index()].position_m;
    let before = user(&window);
    window.drag(window.at("You"), window.at("You") + vec2(0.0, 30.0));
    assert!(user(&window).y > before.y + 1.0);

    let is_called = |window: &Window| {
        let goals = &window.view().mind_view.as_ref().unwrap().goals;
        goals.iter().any(|goal| &**window.view().scene.program.goals.name(goal.goal) == "answer_call")
    };
    window.click_with(window.at("Character Paolo"), PointerButton::Primary, Modifiers::SHIFT);
    window.click("Character Marco");
    window.wait_seconds(0.1);
    window.click("Mind");
    assert!(is_called(&window) && window.label("answer_call, ").is_some());
    window.click("Feelings");
    assert!(window.has("Moods") && window.has("Marco moods; dashed is at rest"));
}

#[test]
fn one_of_a_crowd_is_adjusted_for_the_run_and_the_grid_shows_the_cast() {
    let folder = Folder::of("square");
    let mut window = Launch { path: Some(folder.path(REACT)), ..Launch::project(&folder) }.start();
    window.choose("Selected character", "citizen 3");
    window.fill("Extraversion value", "35");
    assert!(
        window.has("Transition greet, 35%") && window.shows("citizen 3, 35") && window.editor().unsaved().is_empty()
    );
    assert_eq!(window.view().mind_view.as_ref().unwrap().personality.values()[2], 35.0);

    window.choose("Chance against", "The cast");
    assert!(window.shows("24 people"));
    window.click_at(window.rect("Heat of greet").right_center() - vec2(20.0, 0.0));
    let people = window.view().scene.people.iter().filter(|(_, name, _)| &***name != "citizen 3");
    let highest = people.map(|(.., person)| person.personality.values()[2]).fold(0.0, f64::max);
    assert_eq!(window.view().mind_view.as_ref().unwrap().personality.values()[2], highest);
    assert!(window.has("greet noticed → greeted"));
}

#[test]
fn a_trait_that_was_adjusted_for_the_run_keeps_its_value_when_renamed() {
    let folder = Folder::of("starter");
    folder.replace("mien.json", "\"scenario\"", r#""traits": {"courage": {}}, "scenario""#);
    let mut window = open(&folder);
    window.choose("Selected character", "user");
    window.fill("Courage value", "35");
    window.click("Project settings");
    window.click("Edit courage");
    window.fill("Name", "nerve");
    assert_eq!(window.get_by_label("Nerve value").value().as_deref(), Some("35"));
}

#[test]
fn a_question_is_answered_on_the_stage() {
    let folder = Folder::of("starter");
    folder.replace("mien.json", "\"scenario\"", r#""facts": {"tea": {"scope": "character"}}, "scenario""#);
    folder.write("behaviours/wander.behaviour.json", r#"{"format": 1, "steps": [{"type": "ask", "line": "Tea?", "choices": {"Please": 5}, "fact": "tea", "seconds": 99}]}"#);
    folder.replace("characters/anna.character.json", "\"look_around\"", "\"wander\"");
    let mut window = open(&folder);
    window.wait_seconds(0.5);

    window.click("Please");
    window.wait_seconds(0.2);
    assert_eq!(window.view().mind_view.as_ref().unwrap().facts[0].1, 5.0);
}

#[test]
fn the_canvas_marks_every_copy_of_a_goal() {
    let folder = Folder::of("starter");
    let pause = serde_json::json!([{"type": "wait", "seconds": 60}]);
    let machine = serde_json::json!({
        "format": 1, "start": "first", "states": {"first": {}, "last": {"end": true}},
        "transitions": {"go": {"from": "first", "to": "last", "do": pause}},
    });
    folder.write("both.machine.json", machine.to_string());
    for goal in ["one", "two"] {
        folder.write(&format!("{goal}.goal.json"), r#"{"format": 1, "machine": "both"}"#);
    }
    folder.write("characters/anna.character.json", r#"{"format": 1, "standing_goals": ["one", "two"]}"#);
    let mut window = open(&folder);
    window.wait_seconds(1.0);
    assert!(window.shows("Anna ×2"));
}
