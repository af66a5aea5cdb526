//! An output may replace an earlier output of its own kind, and nothing else.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::sandbox::{Outcome, Sandbox};

const TARGETS: &str = include_str!("inputs/small_talk.targets.json");
const CONFLICTING: &str =
    r#"{"format": 1, "targets": [{"reach": "talked", "chance": 0.9}, {"reach": "chatting", "chance": 0.5}]}"#;
const PEOPLE: &str = "O,C,E,A,N\n1,2,3,4,5\n5,4,3,2,1\n2,2,5,5,1\n3,3,3,3,3\n4,1,4,1,4\n";
const RUN: &str = "run square --seconds 1";
const BVH: &str = "bvh square --character Anna --to 1";
const TUNE: &str = "tune small_talk.machine.json t.json";

fn square() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.mien("new square --from square").exits(0);
    sandbox.write("people.csv", PEOPLE).write("plan.dot", "digraph { a -> b }").write("t.json", TARGETS);
    sandbox
}

/// Every file and folder, with its bytes.
fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut found = BTreeMap::new();
    for path in fs::read_dir(folder).expect("a folder").map(|entry| entry.expect("an entry").path()) {
        if path.is_dir() && !path.is_symlink() {
            found.extend(contents(&path));
        }
        found.insert(path.clone(), fs::read(&path).unwrap_or_default());
    }
    found
}

#[track_caller]
fn touches_nothing(sandbox: &Sandbox, run: impl FnOnce() -> Outcome) -> Outcome {
    let before = contents(&sandbox.path(""));
    let outcome = run().exits(1);
    assert!(contents(&sandbox.path("")) == before, "{}", outcome.stderr);
    outcome
}

#[track_caller]
fn refused(sandbox: &Sandbox, arguments: &str) -> Outcome {
    touches_nothing(sandbox, || sandbox.mien(arguments))
}

/// `script` is for `sh`, in which `mien` is the program.
fn in_shell(sandbox: &Sandbox, script: &str) -> Outcome {
    let script = format!("mien() {{ \"$0\" \"$@\"; }}; {script}");
    Outcome::of(Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_mien")]).current_dir(sandbox.path("")))
}

/// As on a disk with room for so many blocks of 512 bytes in each file.
fn with_room(sandbox: &Sandbox, blocks: u32, arguments: &str) -> Outcome {
    in_shell(sandbox, &format!("trap '' XFSZ; ulimit -f {blocks}; mien {arguments}"))
}

#[test]
fn no_flag_replaces_a_project_file_or_a_strangers_by_any_spelling_or_link() {
    let sandbox = square();
    sandbox
        .write("notes.txt", "mine")
        .write("log.jsonl", "{\"tick\":1}\n")
        .write("dance.bvh", "HIERARCHY\nROOT Hips\n");
    symlink("square/mien.json", sandbox.path("soft")).unwrap();
    symlink("square/new.goal.json", sandbox.path("dangling")).unwrap();
    fs::hard_link(sandbox.path("square/mien.json"), sandbox.path("hard")).unwrap();
    let flags = [
        format!("{RUN} --trace"),
        format!("{RUN} --record"),
        format!("{BVH} --out"),
        format!("{BVH} --out new.bvh --joints"),
        format!("{TUNE} --force --out"),
        "import plan.dot --force --out".to_owned(),
    ];
    let victims =
        "square/mien.json nowhere/../square/mien.json soft hard dangling notes.txt log.jsonl dance.bvh t.json";
    for flag in &flags {
        for victim in victims.split(' ') {
            refused(&sandbox, &format!("{flag} {victim}")).says("another path");
        }
    }
}

#[test]
fn an_input_is_named_as_such() {
    let sandbox = square();
    sandbox.mien(&format!("{RUN} --record run.mienrec")).exits(0);
    fs::hard_link(sandbox.path("run.mienrec"), sandbox.path("twin")).unwrap();
    for (arguments, input) in [
        ("replay run.mienrec --trace twin", "run.mienrec"),
        ("bvh run.mienrec --character Anna --out ./run.mienrec", "run.mienrec"),
        ("run square --cast people.csv --record people.csv", "people.csv"),
        ("import plan.dot --force --out plan.dot", "plan.dot"),
    ] {
        refused(&sandbox, arguments).says(&format!("replace {input}, which is an input"));
    }
}

#[test]
fn each_output_replaces_its_own_kind_and_no_other() {
    let sandbox = square();
    let writers = [
        ("a", format!("{RUN} --trace")),
        ("b", format!("{RUN} --record")),
        ("c", format!("{BVH} --out")),
        ("d", format!("{BVH} --out /dev/null --joints")),
    ];
    for (file, writer) in &writers {
        sandbox.write(file, "").mien(&format!("{writer} {file}")).exits(0);
        let first = fs::read(sandbox.path(file)).unwrap();
        sandbox.mien(&format!("{writer} {file} --seed 99")).exits(0);
        assert!(!first.is_empty() && first != fs::read(sandbox.path(file)).unwrap(), "{writer}");
    }
    for (own, writer) in &writers {
        for (other, _) in writers.iter().filter(|(other, _)| other != own) {
            refused(&sandbox, &format!("{writer} {other}")).says("is not an earlier");
        }
    }
}

#[test]
fn two_flags_cannot_name_one_file() {
    let sandbox = square();
    symlink("out", sandbox.path("link")).unwrap();
    for other in ["out", "./square/../out", "link"] {
        refused(&sandbox, &format!("{RUN} --trace out --record {other}")).says("the trace goes to the same file");
        refused(&sandbox, &format!("{BVH} --out out --joints {other}")).says("goes to the same file");
    }
    sandbox.mien(&format!("{RUN} --trace /dev/null --record /dev/null")).exits(0);
}

#[test]
fn pipes_and_standard_output_are_written_to() {
    let sandbox = square();
    let summary = sandbox.mien(&format!("{RUN} --trace file")).exits(0).stdout;
    let both = sandbox.read("file") + &summary;
    assert_eq!(sandbox.mien(&format!("{RUN} --trace /dev/stdout")).exits(0).stdout, both);
    let script =
        format!("mien {RUN} --trace /dev/stdout > all; mkfifo pipe; cat pipe > got & mien {RUN} --trace pipe; wait");
    in_shell(&sandbox, &script).exits(0);
    assert_eq!([sandbox.read("all"), sandbox.read("got")], [both, sandbox.read("file")]);
    sandbox.mien("import plan.dot --out /dev/stdout").exits(0).prints("\"states\"");
}

#[test]
fn import_replaces_a_machine_only_with_force() {
    let sandbox = square();
    refused(&sandbox, "import plan.dot --out react.machine.json").says("add --force");
    sandbox.mien("import plan.dot --out react.machine.json --force").exits(0);
    assert_eq!(sandbox.json("odds react.machine.json --reach b")["reach"]["b"], 1.0);
    sandbox.write("react.machine.json", r#"{"format": 2, "states": {}}"#);
    refused(&sandbox, "import plan.dot --out react.machine.json --force").says("newer format");
}

#[test]
fn tune_replaces_its_own_machine_or_a_tuning_of_it_unless_it_misses() {
    let sandbox = square();
    sandbox.write("hard.json", CONFLICTING);
    refused(&sandbox, &format!("{TUNE} --out react.machine.json")).says("add --force");
    for out in ["tuned.machine.json", "tuned.machine.json", "./small_talk.machine.json"] {
        sandbox.mien(&format!("{TUNE} --out {out}")).exits(0);
        let missed = refused(&sandbox, &format!("tune small_talk.machine.json hard.json --out {out}"));
        missed.says("is left as it was").prints("The nearest result would change");
    }
    assert_eq!(sandbox.read("small_talk.machine.json"), sandbox.read("tuned.machine.json"));
}

#[test]
fn a_hunt_keeps_earlier_hits() {
    let sandbox = square();
    let hunt = |until: &str| sandbox.json(&format!("run square --seeds 1 --seed 4 --seconds 1 --until {until}"));
    assert_eq!(hunt("time>0.1")["hits"][0]["recording"], "hits/seed-4.mienrec");
    assert_eq!(hunt("time>0.5")["hits"][0]["recording"], "hits/seed-4-2.mienrec");
    sandbox.mien("replay hits/seed-4.mienrec").exits(0).prints("time>0.1");
    sandbox.mien("replay hits/seed-4-2.mienrec").exits(0).prints("time>0.5");
}

#[test]
fn a_full_disk_is_reported_before_work_that_would_never_end() {
    let sandbox = square();
    for arguments in [
        "run square --seconds 1e9 --seeds 1000000 --until false",
        "run square --seconds 1e9 --record run.mienrec",
        "bvh square --character Anna --from 1e9 --out far.bvh",
    ] {
        touches_nothing(&sandbox, || with_room(&sandbox, 8, arguments)).says("Cannot write the");
    }
    refused(&sandbox, "run square --seconds 1e9 --seeds 1000000 --until false --record people.csv");
    refused(&sandbox, &format!("{RUN} --trace new.jsonl --record missing/run.mienrec"));
}

#[test]
fn a_run_that_fails_midway_leaves_the_earlier_outputs() {
    let sandbox = square();
    let flags = "--trace run.jsonl --record run.mienrec";
    sandbox.mien(&format!("{RUN} {flags}")).exits(0);
    let long = format!("run square --crowd 200 --seconds 1e6 {flags}");
    touches_nothing(&sandbox, || with_room(&sandbox, 400, &long)).says("Cannot write the");
}

#[test]
fn a_new_project_is_whole_or_not_there() {
    let sandbox = Sandbox::new();
    sandbox.write("clone/.git/HEAD", "main").write("clone/.vscode/settings.json", "mine");
    for folder in ["fresh/game", "clone"] {
        touches_nothing(&sandbox, || with_room(&sandbox, 8, &format!("new {folder}"))).says("Cannot write");
        sandbox.mien(&format!("new {folder}")).exits(0);
        sandbox.mien(&format!("check {folder}")).exits(0).prints("No problems");
    }
    assert_eq!(sandbox.read("clone/.vscode/settings.json"), "mine");
}

#[test]
fn a_pipe_or_a_broken_link_in_a_project_is_an_error() {
    let sandbox = square();
    in_shell(&sandbox, "mkfifo square/a.goal.json square/.mien-saving; ln -s gone square/b.goal.json").exits(0);
    sandbox.mien("check square").exits(1).says("it is a pipe").says("leads nowhere").prints("2 errors");
    in_shell(&sandbox, "rm square/mien.json; mkfifo square/mien.json").exits(0);
    sandbox.mien("run square").exits(1).says("square/mien.json");
}

#[test]
#[cfg(target_os = "linux")]
fn a_folder_that_cannot_be_read_is_an_error() {
    // Permissions do not stop the root user, but a path that is too long does.
    let (sandbox, name) = (square(), "d".repeat(250));
    fs::create_dir(sandbox.path("deep")).unwrap();
    for _ in 0..20 {
        fs::create_dir(sandbox.path("outer")).unwrap();
        fs::rename(sandbox.path("deep"), sandbox.path("outer").join(&name)).unwrap();
        fs::rename(sandbox.path("outer"), sandbox.path("deep")).unwrap();
    }
    fs::rename(sandbox.path("deep"), sandbox.path("square/deep")).unwrap();
    for command in ["check square", RUN] {
        sandbox.mien(command).exits(1).says("The folder cannot be read");
    }
    let error = mien_model::host::Project::load(sandbox.path("square")).unwrap_err();
    assert!(error.to_string().contains("The folder cannot be read"));
}
