use egui::{Key, Modifiers, PointerButton, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use mien_base::ids::Id;

use super::driver::Driver;
use super::{Launch, User, Window, open};
use crate::folder::{Folder, SMALL_TALK};

/// The square, stopped where someone has just chosen to avoid another.
fn at_a_breakpoint(folder: &Folder) -> Window {
    let mut window = open(folder);
    window.click(&window.label("Transition avoid").expect("the transition"));
    window.press(Key::F9);
    window.wait_seconds(60.0);
    window
}

fn has_breakpoint(window: &Window, start: &str) -> bool {
    let node = window.get_by_label(&window.label(start).expect("a part of the machine")).accesskit_node().description();
    node.is_some_and(|description| description.contains("Has a breakpoint"))
}

#[test]
fn a_breakpoint_is_hit_and_the_reason_read_and_the_other_choice_forced() {
    let folder = Folder::of("square");
    let mut window = at_a_breakpoint(&folder);
    let hit = window.view().hit.clone().unwrap();
    assert!(!window.view().is_playing && has_breakpoint(&window, "Transition avoid") && window.has(&hit.text));

    window.click("Step back one tick");
    assert!(window.has(&format!("tick {}", hit.tick - 1)) && !window.has("Force approach"));
    (0..4).for_each(|_| window.click("Step one stage"));
    assert!(window.has(&format!("tick {}, decide", hit.tick)));
    window.click("Step one tick");

    let decision = window.view().decision.clone().unwrap().decision.clone();
    let avoid = &decision.options[decision.chosen];
    assert!(
        window
            .label(&format!("{} chose “avoid” in small_talk, with a chance of", hit.character.as_deref().unwrap()))
            .is_some()
    );
    assert!(
        window.has(&format!("The draw was {:.3}", decision.roll))
            && window.label("Noticed “entered_attention” from").is_some()
    );
    let weight = avoid.weight.unwrap();
    assert!(window.has(&format!("1 × {weight:.2} introversion = {}", (weight * 100.0).round() / 100.0)), "{weight}");

    window.click("Force approach");
    assert!(window.has(&format!("They first differ at tick {}", hit.tick)));
    assert!(window.has(&format!("Original: {} chose “avoid” in small_talk.", hit.character.as_deref().unwrap())));
    assert!(window.has(&format!("What if 1: {} chose “approach” in small_talk.", hit.character.as_deref().unwrap())));
    window.run_from_palette("Clear all breakpoints");
    window.click("Play");
    window.wait_seconds(3.0);
    let (view, person) =
        (window.view(), window.view().scene.people.id(hit.character.as_deref().unwrap()).unwrap().index());
    assert!(
        view.figures[person].position_m.distance(view.comparison.as_ref().unwrap().view.figures[person].position_m)
            > 1.0
    );
    window.click("Discard What if 1");
    assert_eq!((window.view().branch.id, window.has("Discard Original")), (0, false));
}

#[test]
fn an_urgent_goal_is_shown_without_a_weight_and_a_rule_with_its_condition() {
    for is_urgent in [false, true] {
        let folder = Folder::of("square");
        folder.replace("goals/meet.goal.json", r#""priority": 2"#, &format!(r#""priority": 2, "urgent": {is_urgent}"#));
        let window = at_a_breakpoint(&folder);
        assert_eq!(window.has("It is urgent, so there was no draw."), is_urgent);
        assert_eq!(window.label("2 priority ×").is_some(), !is_urgent);
        assert!(window.label("“not actor_is_user and not busy").is_some_and(|label| label.contains("held, as")));
    }
}

#[test]
fn breakpoints_follow_renames_and_are_remembered() {
    let folder = Folder::of("square");
    let mut window = open(&folder);
    window.click_with(window.at("State near"), PointerButton::Secondary, Modifiers::NONE);
    window.click(&window.label("Set or clear a breakpoint").unwrap());
    window.fill("Name", "close by");
    window.command(Key::S);
    drop(window);

    let mut window = open(&folder);
    assert!(has_breakpoint(&window, "State close by") && !has_breakpoint(&window, "State noticed"));
    window.click("Debug");
    window.choose("Whom breakpoint 1 is for", "Anna");
    window.click("Run to the next breakpoint");
    assert!(window.has("Anna came to the state “close by” in small_talk."));
    window.click("Breakpoint 1 is on");
    window.click("On an expression");
    window.fill("Expression to stop at", "time > 2 ");
    window.click("Run back to the last breakpoint");
    assert!(window.has("tick 61"), "{:?}", window.view().hit);
}

#[test]
fn every_panel_shows_the_moment_that_is_scrubbed_to_with_the_files_that_it_had() {
    let folder = Folder::of("square");
    let mut window = open(&folder);
    window.wait_seconds(10.0);
    let (tick, place, before) =
        (window.view().tick, window.view().figures[0].position_m, window.label("Transition avoid").unwrap());
    window.wait_seconds(5.0);
    folder.replace(SMALL_TALK, r#"{"introversion": 1}"#, r#"{"introversion": 0}"#);
    window.wait_for("Transition avoid, 0%");
    window.wait_seconds(5.0);

    let ruler = window.rect("Playhead");
    window.drag(ruler.lerp_inside(vec2(0.39, 0.5)), ruler.lerp_inside(vec2((tick as f32 + 0.5) / 1500.0, 0.5)));
    assert_eq!(
        (window.view().tick, window.view().figures[0].position_m, window.view().is_playing),
        (tick, place, false)
    );
    assert!(window.has(&before));
    window.fill("Extraversion value", "5");
    assert!(window.has("These files are read-only") && window.editor().unsaved().is_empty());
    window.click("Use the latest files from here");
    assert!(window.has("Transition avoid, 0%") && window.has("What if 1"));
}

#[test]
fn why_not_watches_and_the_search_answer_for_the_selected_character() {
    let folder = Folder::of("square");
    let mut window = at_a_breakpoint(&folder);
    let hit = window.view().hit.clone().unwrap();
    window.click(&window.label("Transition approach").unwrap());
    window.press_with(Modifiers::SHIFT, Key::F9);
    assert!(
        window.label(&format!("At tick {} it had a chance of", hit.tick)).unwrap().ends_with("and lost to “avoid”.")
    );

    window.click("Watches");
    window.fill("Expression to watch", "time * 0 + 3");
    assert!(window.has("Now +3.00") && window.view().plots[0].points(0..hit.tick).count() == hit.tick as usize);

    window.run_from_palette("Go to the start");
    window.click("Filter people");
    window.enter(hit.character.as_deref().unwrap());
    assert!(window.has("Lane Events") && !window.has("Lane Marco") || hit.character.as_deref() == Some("Marco"));
    window.click("Events");
    assert!(!window.has("Lane Events") && window.has("Lane Goals"));
    window.click("Search the past");
    window.enter("AVOID");
    assert_eq!(window.view().shown_tick(), Some(hit.tick));
}

#[test]
fn a_saved_recording_opens_where_it_stopped_after_its_project_is_gone() {
    let folder = Folder::of("square");
    let mut window = at_a_breakpoint(&folder);
    let (hit, file) = (window.view().hit.clone().unwrap(), folder.beside("bug"));
    window.run_from_palette("Save this run as a recording");
    window.enter(file.to_str().unwrap());
    window.wait_for("Saved ");
    std::fs::remove_dir_all(folder.project()).unwrap();

    let mut window = Launch { path: Some(file.with_extension("mienrec")), ..Launch::project(&folder) }.start();
    window.wait_for(&format!("{} chose “avoid” in small_talk, with a chance of", hit.character.as_deref().unwrap()));
    assert_eq!(window.view().shown_tick(), Some(hit.tick));
    window.run_from_palette("Export as DOT");
    window.wait_for("Browse");
    let offered = window.get_by_label("Path").value().unwrap();
    assert!(offered.ends_with(".dot") && !offered.contains("bug.mienrec"), "{offered}");
    window.click("Cancel");
    window.click("Save as a project…");
    window.enter(folder.project().to_str().unwrap());
    assert_eq!(folder.read(SMALL_TALK), window.text_of(SMALL_TALK));

    let bytes = std::fs::read(file.with_extension("mienrec")).unwrap();
    std::fs::write(folder.beside("cut.mienrec"), &bytes[..bytes.len() - 200]).unwrap();
    window.run_from_palette("Open a recording");
    window.enter(folder.beside("cut.mienrec").to_str().unwrap());
    window.wait_for("The recording is cut short");
}
