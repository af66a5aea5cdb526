//! Controllers on the canvas.

use egui::{Event, Key, Modifiers, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use mien_base::random::Rng;
use mien_editor::controller::NodeType;

use super::driver::Driver;
use super::{Launch, User, Window};
use crate::folder::Folder;

type Gesture = fn(&mut Window);

const FILE: &str = "manner.controller.json";
const OUTER: &str = "outer.controller.json";
const MANNER: &str = r#"{
  "format": 1,
  "nodes": {
    "warmth": {"type": "parameter", "default": 0.6, "range": [-1, 1]},
    "total": {"type": "sum", "terms": [{"of": "warmth", "weight": 0.5}]},
    "near": {"type": "positive", "of": "total"},
    "stance": {"type": "mix", "of": "near", "parts": ["tilt", "lean"]}
  },
  "outputs": {"approach": "stance.lean"}
}
"#;

/// The square, with a small controller that nobody runs, and another that uses it.
fn folder() -> Folder {
    let folder = Folder::of("square");
    folder.write(FILE, MANNER);
    let outer = r#"{"format": 1, "nodes": {"inner": {"type": "controller", "controller": "manner"}}, "outputs": {"gaze": "inner.approach"}}"#;
    folder.write(OUTER, outer);
    folder
}

fn open(folder: &Folder, file: &str) -> Window {
    Launch { path: Some(folder.path(file)), size: vec2(2400.0, 1800.0), ..Launch::project(folder) }.start()
}

fn description(window: &Window, label: &str) -> String {
    window.get_by_label(label).accesskit_node().description().unwrap_or_default()
}

/// On its header, clear of any number.
fn select(window: &mut Window, label: &str) {
    window.click_at(window.rect(label).center_top() + vec2(0.0, 8.0));
}

fn wire(window: &mut Window, source: &str, input: &str) {
    window.drag(window.at(&format!("Port from {source}")), window.at(&format!("Port into {input}")));
}

fn problems(window: &Window) -> Vec<String> {
    window.editor().diagnostics().iter().map(ToString::to_string).collect()
}

#[test]
fn opening_lays_the_nodes_out_writes_nothing_and_says_that_values_are_not_live() {
    let folder = folder();
    let window = open(&folder, FILE);
    let boxes =
        ["Node warmth", "Node total", "Node near", "Node stance", "Output approach"].map(|label| window.rect(label));
    assert!(boxes.windows(2).all(|pair| pair[0].right() < pair[1].left()), "{boxes:?}");
    assert_eq!(description(&window, "Node total"), "sum. 0.30");
    assert_eq!(description(&window, "Wire from stance.lean to output approach, value"), "0.15");
    assert!(window.label("Not live: Anna does not run this").is_some() && window.editor().unsaved().is_empty());
}

#[test]
fn each_gesture_is_one_undo_step_and_leaves_no_problem() {
    let folder = folder();
    let mut window = open(&folder, FILE);
    let gestures: [(&str, Gesture); 13] = [
        (r#"".approach": ["#, |window| window.drag(window.at("Node near"), window.at("Node near") + vec2(0.0, 160.0))),
        (r#""weight": 0.9}"#, |window| {
            let at = window.at("Number of total, weight 1: 0.5");
            window.drag(at, at + vec2(40.0, 0.0));
        }),
        (r#""default": 1,"#, |window| {
            window.click("Number of warmth, default: 0.6");
            window.enter("7");
        }),
        (r#"0.9}, {"of": "warmth"}]"#, |window| wire(window, "warmth", "total, new term")),
        (r#""product": {"type": "product", "of": ["total"]}"#, |window| {
            window.drag(window.at("Port from total"), window.within("Canvas", 0.5, 0.2));
            window.enter("product");
        }),
        (r#""gaze": "product""#, |window| {
            window.drag(window.at("Port from product"), window.within("Canvas", 0.8, 0.2));
            window.enter("output gaze");
        }),
        (r#""of": ["total", "warmth"]"#, |window| {
            window.drag(window.at("Port into total, term 2"), window.at("Port into product, new factor"));
        }),
        (r#""of": ["warmth"]"#, |window| {
            window.drag(window.at("Port into product, factor 1"), window.within("Canvas", 0.1, 0.1))
        }),
        (r#""of": "挨拶""#, |window| {
            window.double_click_at(window.at("Node near"));
            window.enter("挨拶");
        }),
        (r#""挨拶 2": {"type": "positive", "of": "total"}"#, |window| window.command(Key::D)),
        (r#""挨拶": {"type": "positive", "of": 0}"#, |window| {
            select(window, "Node total");
            window.press(Key::Delete);
        }),
        (r#""text": "Be kind""#, |window| {
            window.double_click_at(window.within("Canvas", 0.2, 0.8));
            window.write("Be kind");
            window.click("New note");
        }),
        (r#""layout""#, |window| window.click("Lay out automatically")),
    ];
    let mut texts = vec![window.text_of(FILE)];
    for (result, gesture) in gestures {
        gesture(&mut window);
        window.assert_file_has(FILE, result);
        assert_ne!(Some(&window.text_of(FILE)), texts.last(), "{result}");
        assert_eq!(problems(&window), [""; 0]);
        texts.push(window.text_of(FILE));
    }
    for earlier in texts.iter().rev().skip(1) {
        window.command(Key::Z);
        assert_eq!(window.text_of(FILE), *earlier);
    }
}

#[test]
fn values_follow_a_dragged_number_and_escape_puts_it_back() {
    let folder = folder();
    let mut window = open(&folder, FILE);
    let at = window.at("Number of total, weight 1: 0.5");
    window.pull(at, at - vec2(150.0, 0.0));
    assert_eq!(description(&window, "Node total"), "sum. −0.60");
    window.press(Key::Escape);
    window.let_go(at);
    assert!(window.text_of(FILE) == MANNER && window.editor().undo_label().is_none());
}

#[test]
fn a_cycle_is_refused_on_the_canvas_and_in_the_inspector() {
    const REASON: &str = "This wire would close a cycle: stance → total → near → stance.";
    let folder = folder();
    let mut window = open(&folder, FILE);
    wire(&mut window, "stance.tilt", "total, new term");
    window.run_steps(90);
    assert!(window.label(REASON).is_some());
    assert_eq!(window.get_all_by_label("Port into total, new term").count(), 1, "no tooltip covers it");
    select(&mut window, "Node total");
    assert!(window.label(REASON).is_none());
    window.choose("Weight 1 reads", "stance.lean");
    assert!(window.label(REASON).is_some() && window.text_of(FILE) == MANNER);
}

#[test]
fn every_type_of_node_can_be_added_and_inspected() {
    let folder = folder();
    let mut window = open(&folder, FILE);
    for (_, word, _) in NodeType::ALL {
        window.click("Add a state, node or note");
        window.enter(word);
        window.assert_file_has(FILE, &format!(r#"{{"type": "{word}""#));
        let name = if word == "controller" { "part" } else { word };
        assert!(window.has(&format!("{name} {word}")), "no heading for {word}");
        assert_eq!(problems(&window), [""; 0]);
    }
}

#[test]
fn a_node_changes_type_in_place_and_keeps_its_wires() {
    let folder = folder();
    folder.replace(FILE, r#""weight": 0.5}]"#, r#""weight": 0.5}, {"of": "warmth"}], "note": "Mine""#);
    let mut window = open(&folder, FILE);
    let before = window.text_of(FILE);
    select(&mut window, "Node total");
    window.choose("Type", "product");
    window.assert_file_has(FILE, r#"{"type": "product", "note": "Mine", "of": ["warmth", "warmth"]}"#);
    assert_eq!(description(&window, "Node total"), "product. 0.36");
    window.command(Key::Z);
    assert_eq!(window.text_of(FILE), before);

    select(&mut window, "Node stance");
    window.choose("Type", "smooth");
    window.assert_file_has(FILE, r#""stance": {"type": "smooth", "of": "near"}"#);
    window.assert_file_has(FILE, r#""approach": "stance""#);
    for (_, word, _) in NodeType::ALL.into_iter().filter(|&(node_type, ..)| node_type != NodeType::Controller) {
        window.choose("Type", word);
        assert!(window.has(&format!("stance {word}")), "{word}");
        assert_eq!(problems(&window), [""; 0]);
    }
}

#[test]
fn the_inspector_edits_parts_curves_and_channels_and_their_readers_follow() {
    let folder = folder();
    folder.replace(FILE, r#""positive", "of": "total""#, r#""curve", "of": "total", "points": [[0, 0], [1, 1]]"#);
    let mut window = open(&folder, FILE);
    select(&mut window, "Node near");
    window.drag(window.at("Point 2"), window.at("Point 1").lerp(window.at("Point 2"), 0.5));
    window.click("Add a point");
    window.assert_file_has(FILE, r#""points": [[0, 0], [0.25, 0.25], [0.5, 0.5]]"#);

    select(&mut window, "Node stance");
    window.fill("Part 2", "bow");
    window.assert_file_has(FILE, r#""approach": "stance.bow""#);
    window.fill("Part 1", "bow");
    window.click("Dismiss");
    window.click("Remove bow");
    window.assert_file_has(FILE, r#""approach": 0"#);

    select(&mut window, "Output approach");
    window.choose("Channel", "gaze");
    window.assert_file_has(OUTER, "inner.gaze");
    assert!(window.has("gaze output") && problems(&window).is_empty());
}

#[test]
fn a_pasted_copy_reads_its_own_nodes_and_a_double_click_opens_an_inner_controller() {
    let folder = folder();
    let mut window = open(&folder, OUTER);
    window.double_click_at(window.rect("Node inner").center_top() + vec2(0.0, 8.0));
    let around = window.rect("Node total").union(window.rect("Node stance")).expand(20.0);
    window.drag(around.left_top(), around.right_bottom());
    window.send([Event::Copy]);
    window.command(Key::D);
    window.assert_file_has(FILE, r#""total 2": {"type": "sum", "terms": [{"of": "warmth", "weight": 0.5}]}"#);
    window.assert_file_has(FILE, r#""stance 2": {"type": "mix", "of": "near 2""#);

    window.click("Tab outer");
    window.run_from_palette("Paste");
    window.assert_file_has(OUTER, r#""total": {"type": "sum", "terms": [{"of": 0, "weight": 0.5}]}"#);
    assert_eq!(problems(&window), [""; 0]);
}

#[test]
fn an_error_saved_elsewhere_is_marked_moves_nothing_and_is_reached_from_problems() {
    let folder = folder();
    let mut window = open(&folder, FILE);
    let before = window.at("Node stance") - window.at("Node warmth");
    folder.replace(FILE, r#""of": "total""#, r#""of": "totl""#);
    window.wait_for("Number of near, of: ?");
    assert!(description(&window, "Node near").contains("totl"));
    assert_eq!(window.at("Node stance") - window.at("Node warmth"), before);
    window.click("1 error");
    window.click(&problems(&window)[0]);
    window.choose("Of reads", "total");
    assert_eq!(window.text_of(FILE), MANNER);
    window.press_with(Modifiers::COMMAND, Key::K);
    window.enter("stance node");
    assert!(window.has("stance mix"));
}

#[test]
fn random_wiring_never_leaves_an_error_and_can_all_be_undone() {
    let (folder, mut random) = (folder(), Rng::new(1, &["wiring"]));
    let mut window = open(&folder, FILE);
    let mut steps = 0;
    for _ in 0..40 {
        let mut any = |window: &Window, start: &str| {
            let found: Vec<_> = window.query_all_by_label_contains(start).map(|node| node.rect().center()).collect();
            let elsewhere = window.within("Canvas", 0.1 + 0.8 * random.unit() as f32, 0.1 + 0.8 * random.unit() as f32);
            found.get(random.below(found.len() + 2)).copied().unwrap_or(elsewhere)
        };
        let (from, to, node) = (any(&window, "Port "), any(&window, "Port "), any(&window, "Node "));
        let before = window.text_of(FILE);
        window.drag(from, to);
        if window.has("Connect to") || window.has("Connect from") {
            window.enter(["sum", "product", "mix", "switch", "smooth"][random.below(5)]);
        } else if random.below(4) == 0 {
            window.click_at(node);
            if random.below(2) == 0 { window.command(Key::D) } else { window.press(Key::Delete) }
        }
        window.press(Key::Escape);
        steps += usize::from(window.text_of(FILE) != before);
        let errors = window.editor().diagnostics_in(FILE.as_ref()).iter().filter(|problem| problem.is_error());
        assert_eq!(errors.map(ToString::to_string).collect::<Vec<_>>(), [""; 0], "{}", window.text_of(FILE));
    }
    assert!(steps > 10, "only {steps} changes");
    while window.editor().undo_label().is_some() {
        window.command(Key::Z);
    }
    assert_eq!(window.text_of(FILE), MANNER);
}

#[test]
fn the_manuals_example_opens_without_problems() {
    let manual = include_str!("../../../../docs/controllers.md");
    let folder = Folder::of("square");
    folder.write(FILE, manual.split("```").find_map(|block| block.strip_prefix("json")).expect("an example"));
    assert_eq!(problems(&open(&folder, FILE)), [""; 0]);
}

#[test]
fn a_running_controller_shows_the_selected_characters_values_and_takes_edits() {
    let folder = folder();
    folder.write("characters/anna.character.json", r#"{"format": 1, "controller": "outer", "profile": "cosy"}"#);
    folder.write("cosy.profile.json", r#"{"format": 1, "kind": "main", "values": {"warmth": 0.8}}"#);
    let mut window = open(&folder, FILE);
    window.wait_seconds(2.0);
    assert!(window.label("Live: Anna, ").is_some(), "she runs it within another");
    assert_eq!(description(&window, "Node total"), "sum. 0.40");
    let early = description(&window, "Output approach");
    window.wait_seconds(9.0);
    assert_ne!(description(&window, "Output approach"), early, "the mix has drawn again");

    select(&mut window, "Node warmth");
    assert!(window.has("Anna has 0.8 now, from the profile “cosy”.") && window.has("History"));
    window.fill("Name", "glow");
    window.assert_file_has("cosy.profile.json", r#""glow": 0.8"#);
    window.click("Number of total, weight 1: 0.5");
    window.enter("-1");
    window.wait_seconds(0.1);
    assert_eq!(description(&window, "Node total"), "sum. −0.80");
}
