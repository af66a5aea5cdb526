//! The example hosts, and the library's files. Those that need more than a C compiler are left to `.ci/run`.

use std::collections::BTreeSet;
use std::process::Command;

use tempfile::tempdir;

use crate::building::{c_host, library, output_of, repository};

#[allow(dead_code, reason = "its main is not called")]
#[path = "../../../examples/host.rs"]
mod in_rust;

fn arguments(flags: &str) -> Vec<String> {
    let square = repository().join("projects/square").display().to_string();
    [square].into_iter().chain(flags.split(' ').map(str::to_owned)).collect()
}

fn played_in_rust(flags: &str) -> String {
    let mut out = Vec::new();
    in_rust::play(arguments(flags).into_iter(), &mut out).expect("a game");
    String::from_utf8(out).expect("UTF-8")
}

#[track_caller]
fn assert_plays_as_in_rust(host: impl Fn() -> Command) {
    let played = [1, 7, u64::MAX].map(|seed| {
        let flags = format!("--seed {seed} --seconds 150 --trace");
        let (ours, theirs) = (played_in_rust(&flags), output_of(host().args(arguments(&flags)).arg("--quicksave")));
        assert!(ours.matches(r#""kind":"decision""#).count() > 100);
        ours.lines().zip(theirs.lines()).for_each(|(ours, theirs)| assert_eq!(ours, theirs, "with seed {seed}"));
        assert_eq!(ours.len(), theirs.len());
        ours
    });
    assert!(played[0] != played[1]);
    for sign in ["Can I help you?", ": sit_down", ": talk", "event: hailed", r#""failed""#] {
        assert!(played.iter().any(|played| played.contains(sign)), "no run has {sign}");
    }
}

#[test]
fn the_c_host_plays_as_the_rust_one_does_with_either_library() {
    let folder = tempdir().unwrap();
    for program in ["libmien.a", "libmien.so"].map(|file| c_host(folder.path(), file)) {
        assert_plays_as_in_rust(|| Command::new(&program));
    }
}

#[test]
#[ignore = "needs Python 3.10"]
fn the_python_host_plays_as_the_rust_one_does() {
    assert_plays_as_in_rust(|| {
        let mut python = Command::new("python3");
        python.args(["-B", "model/examples/host.py", "--library"]).arg(library("libmien.so"));
        python
    });
}

#[test]
#[ignore = "needs valgrind"]
fn the_c_host_is_clean_under_valgrind() {
    let (folder, mut valgrind) = (tempdir().unwrap(), Command::new("valgrind"));
    let flight = folder.path().join("flight.mienrec");
    valgrind.args(["--error-exitcode=9", "--leak-check=full"]).arg(c_host(folder.path(), "libmien.so"));
    valgrind.args(arguments("--seconds 22 --trace --quicksave --listen --flight")).arg(&flight);
    let played = output_of(valgrind.env("MIEN_GAMES", folder.path()));
    assert!(played == played_in_rust("--seconds 22 --trace") && flight.is_file());
}

#[test]
#[ignore = "needs a C++ compiler and nm"]
fn the_header_is_good_c_plus_plus_and_declares_just_what_is_exported() {
    let header = "model/c/include/mien.h";
    output_of(Command::new("c++").args([
        "-std=c++11",
        "-pedantic",
        "-Wall",
        "-Wextra",
        "-Werror",
        "-fsyntax-only",
        "-xc++",
        header,
    ]));

    let code = output_of(Command::new("cc").args(["-E", "-P", header]));
    let words = code.split('(').filter_map(|before| before.rsplit([' ', '*', '\n']).next());
    let declared: BTreeSet<_> = words.filter(|word| word.starts_with("mien_") && !word.ends_with(')')).collect();
    let symbols = output_of(Command::new("nm").args(["--dynamic", "--defined-only"]).arg(library("libmien.so")));
    assert_eq!(declared, symbols.lines().filter_map(|line| line.rsplit(' ').next()).collect());
}

#[test]
fn a_game_builds_nothing_that_only_the_editor_needs() {
    let window = ["egui", "eframe", "epaint", "winit", "wgpu", "raw-window-handle", "rfd"];
    let tools = ["mien-debug", "mien-analysis", "mien-interop", "schemars", "calamine", "csv", "zip", "colorous"];
    let editor_only_under = |package| {
        let flags = ["tree", "--frozen", "--edges=normal,build", "--prefix=none", "--package", package];
        let tree = output_of(Command::new(env!("CARGO")).args(flags));
        window.iter().chain(&tools).filter(|name| tree.lines().any(|line| line.starts_with(**name))).count()
    };
    assert_eq!(["mien-model", "mien-c", "mien"].map(editor_only_under), [0, 0, window.len() + tools.len()]);
}
