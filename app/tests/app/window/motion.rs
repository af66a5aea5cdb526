use std::fs;

use super::driver::Driver;
use super::{Launch, User};
use crate::folder::Folder;

#[test]
fn a_part_of_a_characters_past_is_exported_as_bvh() {
    let folder = Folder::of("square");
    let mut window = Launch::project(&folder).start();
    window.wait_seconds(4.0);
    window.run_from_palette("motion as BVH");
    window.choose("Whose motion", "Marco");
    window.fill("Motion from", "3");
    window.fill("Motion to", "2");
    assert!(window.has("The end is not after the start. Give a later end."));
    window.fill("Motion from", "0.5");
    window.start_with_a_click("Export");
    window.wait_for("Exported Marco from 0.5 to 2.0 s");

    // He starts 31 m east, and has not gone far.
    let text = folder.read("Marco.bvh");
    let east_cm: f64 = text.lines().last().unwrap().split(' ').next().unwrap().parse().unwrap();
    assert!(text.contains("\nFrames: 45\n") && (east_cm - 3100.0).abs() < 400.0, "{east_cm}");
}

#[test]
fn a_path_that_cannot_be_written_is_explained_and_another_can_be_picked() {
    let folder = Folder::of("square");
    let mut window = Launch { picks: Some(folder.beside("take")), ..Launch::project(&folder) }.start();
    window.wait_seconds(1.0);
    window.run_from_palette("motion as BVH");
    window.write("mien.json/take");
    window.start_with_a_click("Export");
    window.wait_for("Cannot write ");
    window.start_with_a_click("Browse…");
    window.wait_for("Exported ");
    assert!(fs::read_to_string(folder.beside("take.bvh")).unwrap().starts_with("HIERARCHY"));
}

#[test]
fn a_name_that_gains_its_extension_replaces_no_file_unasked() {
    for (command, file, earlier, done) in [
        ("motion as BVH", "take.bvh", "HIERARCHY\nROOT hips\n\tJOINT left_forearm\n", "Exported "),
        ("Save this run as a recording", "take.mienrec", "{\"mienrec\":1}\n", "Saved "),
    ] {
        let folder = Folder::of("square");
        fs::write(folder.beside(file), earlier).unwrap();
        let mut window = Launch { picks: Some(folder.beside("take")), ..Launch::project(&folder) }.start();
        window.wait_seconds(1.0);
        window.run_from_palette(command);
        if window.has("Browse…") {
            window.start_with_a_click("Browse…");
        }
        window.wait_for("Replace");
        assert_eq!(fs::read(folder.beside(file)).unwrap(), earlier.as_bytes());
        window.start_with_a_click("Replace");
        window.wait_for(done);
        assert_ne!(fs::read(folder.beside(file)).unwrap(), earlier.as_bytes());
    }
}
