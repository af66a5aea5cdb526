use std::fs;

use super::driver::Driver;
use super::{Launch, User, open};
use crate::folder::{Folder, REACT};

#[test]
fn an_export_replaces_an_earlier_export_of_its_format_and_nothing_else() {
    let folder = Folder::of("square");
    folder.write("drawn.dot", "// By hand.\ndigraph \"mine\" { a -> b }");
    fs::hard_link(folder.path(REACT), folder.path("twin.dot")).unwrap();
    let (mut window, machine) = (open(&folder), folder.read(REACT));
    for title in ["PRISM", "DOT", "Mermaid", "SVG"] {
        for button in ["Save", "Replace"] {
            window.run_from_palette(&format!("Export as {title}"));
            window.wait_for("Browse");
            window.click(button);
            assert!(window.label("Browse").is_none(), "{title}");
        }
    }
    window.run_from_palette("Export as DOT");
    window.wait_for("Browse");
    for (path, refusal) in
        [("drawn.dot", "The file that is there is not an earlier"), ("twin.dot", "That would replace")]
    {
        window.fill("Path", path);
        assert!(window.label(refusal).is_some(), "{path}");
    }
    assert!(folder.read("drawn.dot").contains("By hand") && folder.read("twin.dot") == machine);
}

#[test]
fn a_picked_file_of_another_kind_is_left_as_it_is() {
    for (command, file, refusal) in [
        ("motion as BVH", "take.bvh", "The file that is there is not an earlier BVH export"),
        ("Save this run as a recording", "take.mienrec", "Cannot write the recording"),
    ] {
        let folder = Folder::of("square");
        fs::write(folder.beside(file), "precious").unwrap();
        let mut window = Launch { picks: Some(folder.beside(file)), ..Launch::project(&folder) }.start();
        window.wait_seconds(1.0);
        window.run_from_palette(command);
        if window.has("Browse…") {
            window.start_with_a_click("Browse…");
        }
        window.wait_for(refusal);
        assert_eq!(fs::read(folder.beside(file)).unwrap(), b"precious");
    }
}

#[test]
fn a_recording_is_not_saved_over_the_one_that_is_open() {
    let folder = Folder::of("square");
    let (mut window, file) = (open(&folder), folder.beside("run.mienrec"));
    window.wait_seconds(1.0);
    window.run_from_palette("Save this run as a recording");
    window.enter(file.to_str().unwrap());
    window.wait_for("Saved ");

    let mut window = Launch { path: Some(file.clone()), ..Launch::project(&folder) }.start();
    window.wait_for("Save as a project…");
    window.run_from_palette("Save this run as a recording");
    window.enter(file.to_str().unwrap());
    window.wait_for("That would replace");
}
