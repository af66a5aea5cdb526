//! The map, and the table of facts and feelings.

use egui::{Event, Key, Modifiers, PointerButton, Rect, Shape, vec2};
use egui_kittest::kittest::{NodeT, Queryable};

use super::driver::Driver;
use super::{Launch, User, Window, open};
use crate::folder::Folder;

const DRINK: &str = "Feeling rule “enjoy a drink” in feelings";

fn times_shown(window: &Window, text: &str) -> usize {
    window.painted_text().iter().filter(|shape| shape.galley.text() == text).count()
}

fn liveness(window: &Window, label: &str) -> Option<String> {
    window.get_by_label(label).accesskit_node().description()
}

/// The labels of a column's cells, from the top.
fn column(window: &Window, title: &str) -> Vec<String> {
    let part = format!(", {title}: ");
    let mut cells: Vec<_> = window.query_all_by_label_contains(&part).collect();
    cells.sort_by(|a, b| a.rect().top().total_cmp(&b.rect().top()));
    cells.iter().filter_map(|cell| cell.accesskit_node().label()).collect()
}

#[test]
fn the_map_brings_out_links_and_opens_what_is_clicked() {
    let folder = Folder::of("tavern");
    let mut window = open(&folder);
    window.click("View");
    window.click("Map of the scene");
    window.send([Event::PointerGone]);
    assert_eq!(times_shown(&window, "hears it"), 0);
    window.send([Event::PointerMoved(window.at("Event “punch”"))]);
    assert_eq!((times_shown(&window, "hears it"), times_shown(&window, "sends it")), (3, 1));

    window.click_with(window.at(DRINK), PointerButton::Secondary, Modifiers::NONE);
    window.send([Event::PointerMoved(window.at("Event “punch”"))]);
    assert_eq!((times_shown(&window, "written by it"), times_shown(&window, "hears it")), (2, 0));
    window.press(Key::Escape);
    assert_eq!(times_shown(&window, "written by it"), 0);

    window.click("Behaviour “pick a fight” in evening");
    assert!(!window.has("Map") && window.view().overview.query.is_none());
    let transition = window.label("Transition pick a fight").expect("the machine's canvas");
    assert_eq!(window.get_by_label(&transition).accesskit_node().toggled(), Some(egui::accesskit::Toggled::True));

    // The selected transition is out of sight, and so out of reach.
    window.click("Tab Map");
    window.press(Key::Delete);
    window.assert_file_has("machines/evening.machine.json", "pick a fight");
    window.command(Key::W);
    assert!(!window.has("Tab Map") && window.label("Transition pick a fight").is_some());
}

#[test]
fn the_map_is_filtered_narrowed_to_a_character_and_walked_with_keys() {
    let folder = Folder::of("tavern");
    let mut window = open(&folder);
    window.run_from_palette("Map of the scene");
    window.wait_seconds(1.0);
    assert_eq!(liveness(&window, "Machine “evening”").as_deref(), Some("Live: 3"));
    assert_eq!(liveness(&window, "Fact “brawls”"), None);

    window.choose("What to map", "guard");
    assert!(window.has("Machine “keep_order”") && !window.has("Machine “evening”"));
    window.choose("What to map", "The whole scene");
    window.fill("Filter the map", "brawls");
    assert!(window.has("Behaviour “pick a fight” in evening") && !window.has(DRINK));

    window.click_at(window.within("Map", 0.5, 0.9));
    window.press(Key::ArrowDown);
    assert_eq!(times_shown(&window, "written by it"), 1);
    window.press(Key::ArrowRight);
    assert_eq!(times_shown(&window, "writes it"), 1);
    window.press(Key::Enter);
    assert!(window.has("Tab Project settings") && !window.has("Map"));
}

#[test]
fn no_two_labels_of_a_map_overlap_in_a_small_window() {
    for example in ["tavern", "nightwatch", "square"] {
        let folder = Folder::of(example);
        let mut window = Launch { size: vec2(1280.0, 720.0), ..Launch::project(&folder) }.start();
        window.run_from_palette("Map of the scene");
        window.click_at(window.rect("Map").min + vec2(4.0, 4.0));
        for key in [Key::ArrowDown, Key::ArrowRight, Key::ArrowRight, Key::ArrowRight] {
            window.press(key);
            let area = window.rect("Map");
            let texts = window.painted_text().into_iter().map(|shape| shape.visual_bounding_rect());
            let rects: Vec<_> = texts.filter(|rect| area.contains_rect(*rect)).collect();
            assert!(rects.len() > 20, "{example}");
            for (index, rect) in rects.iter().enumerate() {
                assert!(!rects[..index].iter().any(|other| other.intersects(*rect)), "{example}: {rect}");
            }
        }
    }
}

#[test]
fn a_value_leads_to_its_tick_its_person_and_its_rule() {
    let folder = Folder::of("tavern");
    let mut window = open(&folder);
    window.command(Key::Num2);
    window.wait_seconds(60.0);
    window.run_from_palette("Table of facts and feelings");
    let present = window.view().tick;
    window.click("Odile, drinks: 0");
    assert!(window.has("Nothing has written Odile's “drinks” since the run began."));
    assert_eq!((window.view().tick, window.view().is_playing), (present, false));

    window.click("Sort by drinks");
    let most = column(&window, "drinks").remove(0);
    let (name, drinks) = most.split_once(", drinks: ").unwrap();
    window.click(&most);
    let (view, tick) = (window.view(), window.view().shown_tick().unwrap());
    assert_eq!(view.mind_view.as_ref().map(|mind| mind.person), view.scene.people.id(name));
    let said = window.label(&format!("The last write of {name}'s “drinks” was at tick {tick} (")).expect("an answer");
    assert!(said.ends_with("by the rule “enjoy a drink” in feelings, on the event “poured”."), "{said}");
    assert!(window.has(&most));
    window.press_with(Modifiers::SHIFT, Key::F6);
    assert!(window.has(&format!("{name}, drinks: {}", drinks.parse::<u32>().unwrap() - 1)));

    window.click(&format!("Return to tick {}", present - 1));
    assert_eq!(window.view().tick, present);
    window.click("Open the rule");
    assert!(window.has("Tab feelings") && !window.has("Sort by drinks"));
}

#[test]
fn a_fact_of_the_world_leads_to_whoever_wrote_it_and_places_have_names() {
    let folder = Folder::of("nightwatch");
    let mut window = open(&folder);
    window.run_from_palette("Table of facts and feelings");
    let has_prize = |window: &Window| column(window, "prize").into_iter().find(|cell| !cell.ends_with("nowhere"));
    let prize = (0..60).find_map(|_| {
        window.wait_seconds(1.0);
        has_prize(&window)
    });
    let place = prize.expect("a thief with a prize").split_once("prize: ").unwrap().1.to_owned();
    assert!(window.view().scene.program.vocabulary.places.id(&place).is_some(), "{place}");

    let has_stolen = (0..60).any(|_| {
        window.wait_seconds(5.0);
        !window.has("thefts: 0")
    });
    assert!(has_stolen);
    window.click(&window.label("thefts: ").unwrap());
    let view = window.view();
    let thief = view.scene.people.name(view.mind_view.as_ref().unwrap().person);
    let said = window.label("The last write of the world's “thefts”").expect("an answer");
    assert!(said.ends_with(&format!("by step 4 of {thief}'s “force the lid” in steal.")), "{said}");
}

#[test]
fn a_crowd_is_drawn_only_where_it_shows_and_is_filtered_and_walked_with_keys() {
    let folder = Folder::of("tavern");
    folder.replace("scenarios/tavern.scenario.json", r#""count": 3"#, r#""count": 300"#);
    let mut window = Launch { size: vec2(1280.0, 720.0), ..Launch::project(&folder) }.start();
    window.run_from_palette("Table of facts and feelings");
    assert!(window.shows("302 people") && (5..30).contains(&column(&window, "drinks").len()));
    window.click("Moods");
    assert!(!window.has("Sort by drinks") && window.has("Sort by joy"));

    window.fill("Filter the people", "barkeep");
    assert_eq!(column(&window, "joy"), ["Odile, joy: 0"]);
    window.click("Sort by Name");
    [Key::ArrowDown, Key::ArrowRight, Key::Enter].into_iter().for_each(|key| window.press(key));
    assert!(window.has("Nothing has written Odile's “joy” since the run began."));
}

#[test]
fn a_map_cuts_no_name_and_draws_no_link_behind_a_node() {
    for example in ["tavern", "square"] {
        let folder = Folder::of(example);
        let mut window = Launch { size: vec2(1440.0, 1400.0), ..Launch::project(&folder) }.start();
        window.run_from_palette("Map of the scene");
        let area = window.rect("Map");
        let mut names = window.painted_text().into_iter().filter(|shape| area.contains(shape.pos));
        assert!(names.all(|shape| !shape.galley.elided), "{example}");
        let nodes: Vec<_> = window.query_all_by_label_contains("“").map(|node| node.rect().shrink(1.0)).collect();
        let lines = window.output().shapes.iter().filter_map(|clipped| match &clipped.shape {
            Shape::Path(path) if !path.closed && area.contains(path.points[0]) => Some(&path.points),
            _ => None,
        });
        // An icon's lines lie within its node.
        let links: Vec<_> = lines.filter(|points| !nodes.iter().any(|node| node.contains(points[0]))).collect();
        assert!(links.len() > 20 && nodes.len() > 15, "{example}");
        for piece in links.iter().flat_map(|points| points.windows(2)) {
            assert!(!nodes.iter().any(|node| node.intersects(Rect::from_points(piece))), "{example}: {piece:?}");
        }
    }
}

#[test]
fn a_map_zooms_by_wheel_button_and_key() {
    let folder = Folder::of("tavern");
    let mut window = open(&folder);
    window.run_from_palette("Map of the scene");
    let height = |window: &Window| window.rect("Event “punch”").height();
    let usual = height(&window);
    window.send([Event::PointerMoved(window.at("Event “punch”")), Event::Zoom(0.5)]);
    assert!((height(&window) - usual / 2.0).abs() < 0.1);
    window.click("Zoom the map in");
    assert!((height(&window) - usual * 0.625).abs() < 0.1);
    window.click_at(window.within("Map", 0.5, 0.95));
    window.press(Key::F);
    assert_eq!(height(&window), usual);
}
