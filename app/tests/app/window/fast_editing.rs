//! Editing several things at once, lists, groups, routes, and forms that hold still.

use egui::{Event, Key, Modifiers, OutputCommand, PointerButton, Pos2, vec2};
use egui_kittest::kittest::Queryable;
use serde_json::{Value, json};

use super::driver::{Driver, primary};
use super::{Launch, User, Window, open};
use crate::folder::{Folder, SMALL_TALK, eventually};

const GREET: &str = "behaviours/greet_user.behaviour.json";
const MANNER: &str = "manner.controller.json";

fn open_file(folder: &Folder, file: &str) -> Window {
    Launch { path: Some(folder.path(file)), ..Launch::project(folder) }.start()
}

fn json_of(window: &Window, file: &str) -> Value {
    serde_json::from_str(&window.text_of(file)).unwrap()
}

fn transition(window: &Window, name: &str) -> String {
    window.label(&format!("Transition {name},")).unwrap_or_else(|| panic!("no transition {name}"))
}

/// Near the top of each, clear of any number.
fn select(window: &mut Window, labels: &[&str]) {
    for (index, label) in labels.iter().enumerate() {
        let (pos, modifiers) =
            (window.rect(label).center_top(), if index == 0 { Modifiers::NONE } else { Modifiers::SHIFT });
        window.hold(modifiers);
        window.click_with(
            pos + vec2(0.0, window.rect(label).height().min(40.0) / 3.0),
            PointerButton::Primary,
            modifiers,
        );
        window.hold(Modifiers::NONE);
    }
}

/// What these events put on the system's clipboard.
fn copied(window: &mut Window, events: impl IntoIterator<Item = Event>) -> String {
    let mut texts = Vec::new();
    for event in events {
        window.event(event);
        window.step();
        for command in &window.output().platform_output.commands {
            texts.extend(if let OutputCommand::CopyText(text) = command { Some(text.clone()) } else { None });
        }
    }
    window.run();
    texts.pop().expect("a copy")
}

fn step_types(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|step| step["type"].as_str().unwrap()).collect()
}

#[test]
fn several_transitions_show_what_they_share_and_each_edit_sets_all_as_one_step() {
    let folder = Folder::of("square");
    let mut window = open(&folder);
    let labels = ["approach", "avoid"].map(|name| transition(&window, name));
    select(&mut window, &[&labels[0], &labels[1]]);
    assert_eq!(window.get_by_label("Does").value().as_deref(), Some("Mixed"));
    assert_eq!(window.get_by_label("Introversion value").value().as_deref(), Some(""));
    window.choose("Does", "wave");
    window.fill("Introversion value", "0");
    window.fill("Only when", "fear < 5");
    window.click("Locked");
    let file = json_of(&window, SMALL_TALK);
    for entry in ["approach", "avoid"].map(|name| &file["transitions"][name]) {
        let fields = json!([entry["do"], entry["weights"]["introversion"], entry["when"], entry["locked"]]);
        assert_eq!(fields, json!(["wave", 0, "fear < 5", true]));
    }
    (0..4).for_each(|_| window.command(Key::Z));
    assert!(window.editor().unsaved().is_empty());
}

#[test]
fn a_tag_that_some_states_have_is_given_to_the_rest() {
    let folder = Folder::of("square");
    let mut window = open(&folder);
    select(&mut window, &["State near", "State chatting"]);
    assert!(window.has("talked (1 of 2)"));
    window.choose("Add to tags", "talked");
    let states = &json_of(&window, SMALL_TALK)["states"];
    assert_eq!([&states["near"]["tags"], &states["chatting"]["tags"]], [&json!(["talked"]); 2]);
}

#[test]
fn steps_are_dragged_moved_and_duplicated_with_the_keyboard_following() {
    let folder = Folder::of("square");
    let mut window = open_file(&folder, GREET);
    let order = |window: &Window| step_types(&json_of(window, GREET)["steps"]).join(" ");
    window.drag(window.at("Grip of 3. Go away"), window.at("Grip of 1. Go to"));
    assert_eq!(order(&window), "go_away go_to say");
    window.press_with(Modifiers::ALT, Key::ArrowDown);
    assert_eq!(order(&window), "go_to go_away say");
    window.command(Key::D);
    assert_eq!(order(&window), "go_to go_away go_away say");
    window.press(Key::Delete);
    assert_eq!(order(&window), "go_to go_away say");
    window.drag(window.at("Grip of 1. Go to"), window.at("Grip of 3. Say"));
    assert_eq!(order(&window), "go_away say go_to");
    (0..5).for_each(|_| window.command(Key::Z));
    assert!(window.editor().unsaved().is_empty());
}

#[test]
fn a_step_goes_through_the_clipboard_into_a_transition_and_the_canvas_keeps_out() {
    let folder = Folder::of("square");
    let mut window = open_file(&folder, GREET);
    let pos = window.at("Copy 2. Say");
    let step = copied(&mut window, [Event::PointerMoved(pos), primary(pos, true), primary(pos, false)]);
    window.run_from_palette("small_talk machine");
    window.click(&transition(&window, "avoid"));
    window.click("Write steps in place of the behaviour");
    window.click("Paste a step");
    window.send([Event::Paste(step.clone())]);
    window.send([Event::Paste(step)]);
    let steps = |window: &Window| json_of(window, SMALL_TALK)["transitions"]["avoid"]["do"].clone();
    let original = json_of(&window, GREET)["steps"][1].clone();
    assert_eq!(steps(&window), json!([original, original]));
    assert!(!window.has("Dismiss"));
    copied(&mut window, [Event::Cut]);
    assert_eq!(steps(&window), json!([original]), "the step is cut, and not its transition");
}

#[test]
fn a_rule_is_pasted_after_another_under_a_free_name_and_only_where_it_fits() {
    const RULES: &str = "mood.rules.json";
    let folder = Folder::of("starter");
    let rule = json!({"on": "touched", "then": [{"type": "push", "feeling": "joy", "by": 2}]});
    folder.write(RULES, json!({"format": 1, "feeling": {"cheer": rule, "last": rule}}).to_string());
    let mut window = open_file(&folder, RULES);
    window.click("Grip of cheer");
    let text = copied(&mut window, [Event::Copy]);
    window.send([Event::Paste(text.clone())]);
    let file = json_of(&window, RULES);
    assert_eq!(Vec::from_iter(file["feeling"].as_object().unwrap().keys()), ["cheer", "cheer 2", "last"]);
    window.click("Paste an action rule");
    window.send([Event::Paste(text)]);
    assert!(window.has("Dismiss") && json_of(&window, RULES) == file);
}

fn open_manner(folder: &Folder) -> Window {
    let nodes = json!({
        "warmth": {"type": "parameter", "default": 0.008},
        "pride": {"type": "parameter", "default": 0.5, "range": [0, 1]},
        "near": {"type": "positive", "of": "warmth"},
    });
    let layout = json!({"warmth": [0, 0], "pride": [0, 160], "near": [400, 0], ".approach": [700, 0]});
    let file = json!({"format": 1, "nodes": nodes, "outputs": {"approach": "near"}, "layout": layout});
    folder.write(MANNER, file.to_string());
    open_file(folder, MANNER)
}

#[test]
fn a_number_is_set_on_several_nodes_within_the_range_of_each() {
    let folder = Folder::of("square");
    let mut window = open_manner(&folder);
    assert!(window.has("Number of warmth, default: 0.008") && !window.shows("0.01"));
    select(&mut window, &["Node warmth", "Node pride"]);
    window.fill("Default", "2");
    let nodes = &json_of(&window, MANNER)["nodes"];
    assert_eq!([&nodes["warmth"]["default"], &nodes["pride"]["default"]], [2, 1]);
}

#[test]
fn a_group_of_nodes_moves_together_and_follows_renames_copies_and_deletions() {
    let folder = Folder::of("square");
    let mut window = open_manner(&folder);
    let groups = |window: &Window| json_of(window, MANNER)["groups"].clone();
    select(&mut window, &["Node warmth", "Node pride"]);
    window.command(Key::G);
    window.enter("temper");
    assert_eq!(groups(&window), json!({"temper": ["pride", "warmth"]}));

    window.drag(window.at("Group temper"), window.at("Group temper") + vec2(0.0, 200.0));
    let layout = &json_of(&window, MANNER)["layout"];
    let y = |name: &str| layout[name][1].as_i64().unwrap();
    assert!(y("warmth") > 0 && y("pride") == y("warmth") + 160 && y("near") == 0, "{layout}");

    select(&mut window, &["Node pride"]);
    window.fill("Name", "vanity");
    window.click("Group temper");
    window.command(Key::D);
    assert_eq!(groups(&window), json!({"temper": ["vanity", "warmth"], "temper 2": ["vanity 2", "warmth 2"]}));
    window.press(Key::Delete);
    assert!(!window.has("Node warmth 2"));
    window.click("Group temper");
    window.press_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::G);
    assert!(groups(&window) == json!({}) && window.has("Node vanity"));
    assert_eq!(window.editor().diagnostics(), []);
}

#[test]
fn a_bend_and_a_label_are_dragged_and_follow_their_transition() {
    let folder = Folder::of("square");
    let mut window = open(&folder);
    let routes = |window: &Window| json_of(window, SMALL_TALK)["routes"].clone();
    let (label, by) = (transition(&window, "avoid"), vec2(-30.0, 120.0));
    let start = window.at(&label);
    window.pull(start, start + by);
    window.press(Key::Escape);
    window.let_go(start + by);
    assert!(window.editor().unsaved().is_empty());
    window.drag(start, start + by);
    assert!(window.at(&label).distance(start + by) < 3.0, "the label stays under the pointer");
    let handle = window.at("Bend handle");
    window.drag(handle, handle + vec2(0.0, 60.0));
    let route = routes(&window)["avoid"].clone();
    assert!(route["bend"].is_array() && window.at("Bend handle").y > handle.y + 30.0, "{route}");

    window.fill("Name", "shun");
    assert_eq!(routes(&window), json!({"shun": route}));
    select(&mut window, &["State noticed", "State walked off"]);
    window.command(Key::D);
    assert_eq!(routes(&window), json!({"shun": route, "shun 2": route}));
    window.press(Key::Delete);
    assert_eq!(routes(&window), json!({"shun": route}));
    window.click(&transition(&window, "shun"));
    window.click("Reset the curve and label");
    assert_eq!(routes(&window), json!({}));
    assert_eq!(window.editor().diagnostics(), []);
}

#[test]
fn a_second_way_into_a_state_is_named_by_its_ends_and_then_by_what_it_does() {
    let folder = Folder::of("square");
    let mut window = open(&folder);
    for from in ["noticed", "near"] {
        window.drag(window.rect(&format!("State {from}")).left_center(), window.at("State parted well"));
    }
    let has = |window: &Window, name: &str| json_of(window, SMALL_TALK)["transitions"].get(name).is_some();
    assert!(has(&window, "to parted well") && has(&window, "near to parted well"));
    window.choose("Does", "shrug_off");
    assert!(has(&window, "shrug off") && !has(&window, "near to parted well"));
    window.choose("Does", "wave");
    assert_eq!(json_of(&window, SMALL_TALK)["transitions"]["shrug off"]["do"], "wave");
    (0..2).for_each(|_| window.command(Key::Z));
    assert_eq!(json_of(&window, SMALL_TALK)["transitions"]["near to parted well"].get("do"), None);
}

#[test]
fn a_problem_moves_no_field_until_the_pointer_leaves_the_form() {
    let folder = Folder::of("square");
    let mut window = open(&folder);
    window.click(&transition(&window, "avoid"));
    let next = window.rect("Introversion");
    window.fill("Only when", "feer > 2");
    assert_eq!(window.rect("Introversion"), next);
    window.send([Event::PointerMoved(Pos2::ZERO)]);
    let lower = window.rect("Introversion");
    assert!(lower.top() > next.top(), "the problem is now written out");
    window.fill("Only when", "fear > 2");
    assert_eq!(window.rect("Introversion"), lower);
}

#[test]
fn a_small_weight_is_shown_as_it_is_and_survives_a_visit_to_its_field() {
    let folder = Folder::of("square");
    let mut window = open(&folder);
    window.click(&transition(&window, "avoid"));
    for (typed, in_field) in [("0.008", "0.008"), ("0.0004", "0.0004"), ("0.123456", "~0.123")] {
        window.fill("Introversion value", typed);
        let text = window.text_of(SMALL_TALK);
        window.click("Introversion value");
        assert!(window.shows(typed));
        window.press(Key::Enter);
        assert!(window.shows(in_field) && window.label(&format!("{typed} × ")).is_some(), "{typed}");
        assert_eq!(window.text_of(SMALL_TALK), text);
    }
}

#[test]
fn a_crowd_gets_a_new_type_by_its_name_in_one_step() {
    const PARK: &str = "park.scenario.json";
    let folder = Folder::of("starter");
    folder.write(PARK, r#"{"format": 1, "size": [20, 20], "crowds": {"folk": {"count": 3, "types": {"anna": 1}}}}"#);
    let mut window = open_file(&folder, PARK);
    window.click("folk");
    window.choose("Add a type", "jogger");
    assert_eq!(json_of(&window, PARK)["crowds"]["folk"]["types"], json!({"anna": 1, "jogger": 1}));
    assert!(window.editor().draft().characters.get("jogger").is_some());
    window.command(Key::Z);
    assert!(window.editor().unsaved().is_empty());
}

#[test]
fn several_transitions_get_one_trigger_and_one_source() {
    let folder = Folder::of("square");
    let mut window = open(&folder);
    let labels = ["approach", "avoid"].map(|name| transition(&window, name));
    select(&mut window, &[&labels[0], &labels[1]]);
    let both = |window: &Window, key: &str| {
        json!(["approach", "avoid"].map(|name| json_of(window, SMALL_TALK)["transitions"][name][key].clone()))
    };
    window.choose("Trigger", "A time in the state");
    window.fill("Delay (s)", "7");
    assert_eq!(both(&window, "after"), json!([7, 7]));
    window.choose("Trigger", "An event");
    window.choose("On", "whistle");
    window.choose("From", "Anywhere");
    let fields = ["after", "on", "from", "anywhere"].map(|key| both(&window, key));
    assert_eq!(json!(fields), json!([[null, null], ["whistle", "whistle"], [null, null], [true, true]]));
    (0..5).for_each(|_| window.command(Key::Z));
    assert!(window.editor().unsaved().is_empty());
}

#[test]
fn several_states_get_one_parent() {
    let folder = Folder::of("tavern");
    let mut window = open(&folder);
    select(&mut window, &["State brawling", "State going home"]);
    window.choose("Parent", "peaceful");
    let states = &json_of(&window, "machines/evening.machine.json")["states"];
    assert_eq!([&states["brawling"]["in"], &states["going home"]["in"]], ["peaceful"; 2]);
    window.command(Key::Z);
    assert!(window.editor().unsaved().is_empty());
}

#[test]
fn a_wire_is_bent_and_its_bend_follows_renames_and_goes_with_it() {
    let folder = Folder::of("square");
    let mut window = open_manner(&folder);
    let bends = |window: &Window| -> Vec<String> {
        let file = json_of(window, MANNER);
        file["layout"].as_object().unwrap().keys().filter(|key| key.ends_with(".bend")).cloned().collect()
    };
    let wire = window.label("Wire from warmth to near").unwrap();
    let (start, by) = (window.at(&wire), vec2(0.0, -60.0));
    for times in [1.0, 2.0] {
        window.drag(window.at(&wire), window.at(&wire) + by);
        assert!(window.at(&wire).distance(start + by * times) < 3.0, "its middle stays under the pointer");
    }
    window.click("Reset the curve");
    assert!(bends(&window).is_empty() && window.at(&wire) == start);
    window.command(Key::Z);

    for (old, new) in [("Node warmth", "heat"), ("Node near", "close")] {
        select(&mut window, &[old]);
        window.fill("Name", new);
    }
    assert_eq!(bends(&window), ["heat → close.bend"]);
    assert_eq!(window.editor().diagnostics(), []);
    window.press(Key::Escape);
    select(&mut window, &["Node heat"]);
    for (modifiers, key) in [(Modifiers::NONE, Key::Delete), (Modifiers::COMMAND, Key::L)] {
        window.press_with(modifiers, key);
        assert!(bends(&window).is_empty(), "{key:?}");
        window.command(Key::Z);
    }
}

#[test]
fn automatic_layout_keeps_other_nodes_out_of_a_group() {
    let folder = Folder::of("square");
    let mut window = open_manner(&folder);
    select(&mut window, &["Node warmth", "Output approach"]);
    window.command(Key::G);
    window.enter("ends");
    window.command(Key::L);
    let frame = ["Group ends", "Node warmth", "Output approach"].map(|label| window.rect(label));
    let frame = frame[0].union(frame[1]).union(frame[2]);
    assert!(!frame.intersects(window.rect("Node near")) && !frame.intersects(window.rect("Node pride")));
}

#[test]
fn a_step_declares_the_fact_that_is_typed_into_it() {
    let folder = Folder::of("square");
    let mut window = open_file(&folder, GREET);
    window.choose("Add a step", "Set a fact");
    let place = window.rect("Fact");
    window.choose("Fact", "a{b");
    assert!(window.has("Dismiss") && window.rect("Fact") == place, "an alert moves nothing");
    window.choose("Fact", "greetings");
    assert!(!window.has("Dismiss"));
    assert_eq!(json_of(&window, GREET)["steps"][3]["fact"], "greetings");
    assert_eq!(json_of(&window, "mien.json")["facts"]["greetings"], json!({}));
    assert_eq!(window.editor().diagnostics(), []);
    (0..2).for_each(|_| window.command(Key::Z));
    assert!(window.editor().unsaved().is_empty());
}

#[test]
fn an_ending_is_not_written_over_an_arrow_from_below() {
    let folder = Folder::of("square");
    let machine = json!({
        "format": 1, "start": "low", "states": {"low": {}, "high": {"end": true}},
        "transitions": {"climb": {"from": "low", "to": "high"}}, "layout": {"low": [0, 240], "high": [0, 0]},
    });
    folder.write("climb.machine.json", machine.to_string());
    let mut window = open_file(&folder, "climb.machine.json");
    let caption = |window: &Window| window.painted_text().into_iter().find(|it| it.galley.text() == "ends here 100%");
    eventually("the ending", || {
        window.step();
        caption(&window).is_some()
    });
    assert!(caption(&window).unwrap().visual_bounding_rect().bottom() < window.rect("State high").top());
}
