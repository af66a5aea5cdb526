use egui::Key;

use super::*;
use crate::cli::sandbox::Sandbox;

const HUNT: &str = "run town --seeds 20 --seconds 10 --character Marco --until taking(small_talk,avoid)";

#[test]
fn a_rare_event_is_caught_explained_mended_and_shown_to_be_gone() {
    let (sandbox, folder) = (Sandbox::new(), Folder::empty());
    sandbox.mien("new town --from square").exits(0);
    let caught = sandbox.json(HUNT);
    assert!((1..=4).contains(&caught["count"].as_u64().unwrap()), "{caught}");
    let recording = caught["hits"][0]["recording"].as_str().unwrap();
    assert!(recording.ends_with("seed-12.mienrec"), "the tutorial names another file than {recording}");

    let mut window = launch(&folder, Some(sandbox.path(recording))).start();
    window.wait_for("Marco chose “avoid” in small_talk, with a chance of 7.1%");
    assert!(window.has("1 × 0.10 introversion = 0.1"));
    window.picture("hunt-why");

    let mut window = launch(&folder, Some(sandbox.path("town"))).start();
    window.click(&window.label("Transition avoid").unwrap());
    window.fill("Only when", "introversion > 15");
    window.command(Key::S);
    window.click("Timeline");
    window.click("Lane Marco");
    window.picture("hunt-mended");
    assert!(window.shows("needs introversion > 15"));

    let replayed = sandbox.json(&format!("replay {recording} --project town"));
    assert_eq!(replayed["first_difference"]["replayed"], "chose “approach” in small_talk");
    assert_eq!(
        (&replayed["first_difference"]["tick"], &sandbox.json(HUNT)["count"]),
        (&caught["hits"][0]["tick"], &0.into())
    );
}
