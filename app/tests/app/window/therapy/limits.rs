//! Levels, the ceiling, and changes to one person.

use egui_kittest::kittest::{NodeT, Queryable};
use mien_base::ids::{Id, PersonId};

use super::*;

fn level_names(window: &Window) -> Vec<String> {
    window.visit(|visit| visit.levels().into_iter().map(|level| level.name).collect())
}

fn next_visit(window: &mut Window, scene: &str) {
    window.press(Key::Escape);
    window.click(FINISH);
    window.click("All visits");
    window.click(scene);
}

#[test]
fn a_clients_own_levels_are_kept_for_them_alone() {
    let folder = Folder::of("square");
    let mut window = first_visit(Launch { path: Some(folder.project()), ..welcome(&folder) }, SQUARE);
    let shipped = level_names(&window);
    window.slide("People", 0.5);
    let people = window.value("people");
    window.click("Save these settings as a level");
    window.enter("Tuesday");
    for place in (2..=6).rev() {
        window.click(&format!("Move level {place} up"));
    }
    window.click("Remove level 6");
    window.fill("Name of level 2", "Easy");
    window.click("Done");
    let own = [&["Tuesday".to_owned(), "Easy".to_owned()], &shipped[1..4]].concat();

    next_visit(&mut window, SQUARE);
    assert_eq!((level_names(&window), window.value("people")), (own, people));
    assert!(window.editor().unsaved().is_empty());
    window.click(FINISH);
    window.click("All visits");
    window.fill("Pseudonym", "P-015");
    window.click(SQUARE);
    assert_eq!(level_names(&window), shipped);
}

#[test]
fn nothing_passes_the_ceiling_in_this_visit_or_the_next() {
    let folder = Folder::empty();
    let mut window = first_visit(welcome(&folder), SQUARE);
    window.pick_level(5);
    window.click(START);
    window.click("Ceiling");
    window.slide("People, at most", 0.1);
    window.slide("Warmth, at least", 0.7);
    window.slide("Eye contact, at most", 0.0);
    let ceiling = window.visit(|visit| visit.view().controls.ceiling().clone());
    let is_at_the_ceiling = |window: &Window| ceiling.iter().all(|(name, &limit)| window.value(name) == limit);
    assert!(ceiling.len() == 3 && is_at_the_ceiling(&window) && window.has_entry("Change: Ceiling on People set at"));

    window.click("Everyone");
    window.slide("People", 1.0);
    assert!(window.label("This client's ceiling holds People").is_some());
    window.pick_level(1);
    window.pick_level(5);
    assert!(is_at_the_ceiling(&window));

    window.click(PAUSE);
    window.click("Repeat exactly");
    let name = window.pick_someone();
    assert!(window.get_by_label("Look at the client").accesskit_node().is_disabled());
    window.slide("Agreeableness", 0.0);
    assert!(window.label(&format!("That would take {name} past this client's ceiling")).is_some());

    next_visit(&mut window, SQUARE);
    window.pick_level(5);
    assert!(is_at_the_ceiling(&window));

    // It follows the client to another scene, and lifting it there leaves it here.
    next_visit(&mut window, "Begin: Giving a talk");
    window.pick_level(5);
    assert_eq!(window.value("warmth"), ceiling["warmth"]);
    window.click("Ceiling");
    window.slide("Warmth, at least", 0.0);
    assert_eq!(window.value("warmth"), ceiling["warmth"], "nothing gets harder by itself");
    window.pick_level(5);
    assert!(window.value("warmth") < ceiling["warmth"]);
    next_visit(&mut window, SQUARE);
    window.pick_level(5);
    assert!(is_at_the_ceiling(&window));
}

#[test]
fn one_person_is_changed_called_over_and_sent_away() {
    let folder = Folder::empty();
    let mut window = first_visit(welcome(&folder), SQUARE);
    window.click("Follow the set route");
    window.click(START);
    let name = window.pick_someone();
    let person = window.visit(|visit| visit.view().scene.people.id(&name)).unwrap();
    let figure = |visit: &Visit, person: PersonId| visit.view().figures[person.index()].clone();
    window.slide("Extraversion", 1.0);
    assert_eq!(window.visit(|visit| visit.view().controls.adjustment(person, "extraversion")), 100.0);
    window.click("Come over");
    window.run_until("they come", |visit| {
        figure(visit, person).position_m.distance(figure(visit, visit.view().scene.user).position_m) < 2.5
    });
    window.click("Leave");
    window.run_until("they leave", |visit| !figure(visit, person).is_present);
    window.click("Come back");
    window.run_until("they are back", |visit| figure(visit, person).is_present);
    for deed in ["was given more extraversion", "was asked to come over", "was asked to leave"] {
        assert!(window.has_entry(&format!("Change: {name} {deed}")), "{deed}");
    }
}
