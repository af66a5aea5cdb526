use egui::Key;
use mien_base::ids::Id;

use super::*;

fn connect(window: &mut Window, from: &str, to: (f32, f32), offer: &str, name: &str) {
    window.drag(window.rect(&format!("State {from}")).right_center(), window.within("Canvas", to.0, to.1));
    window.write(name);
    window.click(&format!("{offer} “{name}”"));
}

fn select_transition(window: &mut Window, name: &str) {
    window.click(&window.label(&format!("Transition {name},")).unwrap());
}

/// A behaviour in which they say one line.
fn saying(window: &mut Window, name: &str, line: &str) {
    window.create("behaviour", name);
    window.click("Remove 1. Play the animation");
    window.pick("Add a step", "Say");
    window.fill("Line 1", line);
}

#[test]
fn a_shopkeeper_who_haggles_is_built_from_nothing_and_tuned() {
    let folder = Folder::empty();
    let mut window = Launch { picks: Some(folder.project()), ..launch(&folder, None) }.start();
    window.click("New project…");
    window.wait_for("Project settings");

    window.create("character", "shopkeeper");
    window.click("Tab stage");
    window.reach("Anna").click("Anna");
    window.pick("Character", "shopkeeper");
    window.fill("Name", "Mo");
    window.fill("Agreeableness value", "90");
    saying(&mut window, "name a price", "That is ten coins.");
    saying(&mut window, "give way", "For you, eight.");
    saying(&mut window, "stand firm", "Ten, and no less.");

    window.create("machine", "haggle");
    connect(&mut window, "start", (0.72, 0.5), "New state", "asked");
    window.run_from_palette("Fit in view");
    connect(&mut window, "asked", (0.85, 0.15), "New end state", "discount");
    connect(&mut window, "asked", (0.85, 0.85), "New end state", "full price");
    window.command(Key::L);
    select_transition(&mut window, "to asked");
    window.pick("Does", "name a price");
    assert!(window.has("It is the only open way out of its state."));
    for (transition, behaviour, pole) in
        [("to discount", "give way", "agreeableness"), ("to full price", "stand firm", "antagonism")]
    {
        select_transition(&mut window, transition);
        window.pick("Does", behaviour);
        window.pick("Add a trait or mood", pole);
    }
    assert!(window.has("Transition to discount, 90%"));
    window.picture("shopkeeper-machine");

    window.create("goal", "sell");
    window.pick("Machine", "haggle");
    window.create("rules", "trade");
    window.pick("Add a character", "shopkeeper");
    window.click("Add a feeling rule");
    window.click("Close new feeling rule");
    window.click("Add a goal rule");
    window.pick("On", "touched");

    window.create("controller", "manner");
    window.drag(window.at("Port from friendliness"), window.within("Canvas", 0.85, 0.3));
    window.enter("output smile");
    window.click("shopkeeper");
    window.pick("Controller", "manner");
    window.pick("Main profile", "genial");
    window.click("Open genial");
    window.pick("Add a value", "friendliness");
    window.fill("Friendliness value", "0.8");

    window.click("haggle");
    window.click("Tune");
    window.click("Add a target");
    window.pick("Trait or fact", "agreeableness");
    window.fill("agreeableness in target 1", "90");
    window.fill("Percentage of target 1", "70");
    window.wait_for("Target 1 is met: 90% now → 70% tuned");
    window.picture("shopkeeper-tuning");
    window.click("Apply these weights");
    window.command(Key::S);
    window.command(Key::W);
    window.run_from_palette("haggle machine");
    assert!(window.has("Transition to discount, 70%") && window.has("No problems"));

    window.press_with(egui::Modifiers::SHIFT, Key::F5);
    window.click("Character Mo");
    window.wait_seconds(0.5);
    let mo = window.view().figures[window.view().scene.people.id("Mo").unwrap().index()].clone();
    assert_eq!(mo.speech.as_deref(), Some("That is ten coins."));
    assert!(mo.animation_state.pose(&window.view().scene.program.motions).expression.smile > 0.2);
    assert!(window.view().mind_view.as_ref().unwrap().moods[0].0 > 1.0, "a customer cheers Mo up");
    window.wait_seconds(3.0);
    window.picture("shopkeeper-running");

    window.run_from_palette("shopkeeper character");
    window.reach("Add to standing goals").pick("Add to standing goals", "sell");
    window.run_from_palette("sell goal");
    window.click("After a time");
    window.fill("After", "2");
    window.press_with(egui::Modifiers::COMMAND | egui::Modifiers::SHIFT, Key::T);
    window.click("Add a target");
    window.pick("Measure of target 1", "Count of");
    window.fill("Value of target 1", "5");
    window.wait_for("Target 1. Missed");
    window.reach("Add a number").pick("Add a number", "sell: repeat");
    window.reach("Most of sell: repeat").fill("Most of sell: repeat", "10");
    window.reach("Tune the project").click("Tune the project");
    window.wait_for("sell, repeat: 2 → ");
    window.reach("Apply these numbers").click("Apply these numbers");
    window.wait_for("Target 1. Met");
    window.picture("shopkeeper-scene");
    window.command(Key::S);
    assert!(folder.read("scenarios/stage.targets.json").contains("at(haggle, discount)"));
    assert_eq!(folder.editor().diagnostics(), []);
    for file in ["machines/haggle.machine.json", "machines/haggle.targets.json", "rules/trade.rules.json"] {
        assert!(folder.project().join(file).is_file(), "{file}");
    }
}
