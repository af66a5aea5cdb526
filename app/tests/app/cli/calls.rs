//! What holds for every command.

use super::sandbox::{Outcome, REACT, Sandbox};

#[test]
fn a_wrong_call_exits_with_2_and_prints_no_result() {
    let sandbox = Sandbox::new();
    sandbox.mien("new game").exits(0);
    for (call, message) in [
        ("--colour", "--colour"),
        ("check", "PATH"),
        ("new other --from sqare", "square"),
        ("schema machin", "machine"),
        ("cast people.csv --scale 5-1", "such as 1-5"),
        ("odds react.machine.json --trait extraversion", "extraversion=80"),
        ("odds react.machine.json --trait extraversion=NaN", "like 80"),
        ("odds react.machine.json --trait extraversion=101", "0 to 100"),
        ("odds react.machine.json --trait extravertion=1", "\"extraversion\""),
        ("odds react.machine.json --trait joy=1", "--set"),
        ("odds react.machine.json --set fear=11", "-10 to 10"),
        ("odds react.machine.json --reach greted", "\"greeted\""),
        ("run game --seconds -1", "0 or more"),
        ("run game --threads 0", "--threads"),
        ("run game --scenario nowhere", "Unknown scenario"),
    ] {
        assert_eq!(sandbox.mien(call).exits(2).says(message).stdout, "", "{call}");
    }
}

#[test]
fn a_path_that_leads_nowhere_useful_exits_with_1() {
    let sandbox = Sandbox::new();
    sandbox.write("empty/notes.txt", "");
    for command in ["", "check", "odds", "run", "cast"] {
        for path in ["missing.machine.json", "empty", "empty/notes.txt"] {
            sandbox.mien(&format!("{command} {path}")).exits(1).says("error").never_says("display");
        }
    }
    sandbox.mien("chek").exits(1).says("mien check");
}

#[test]
fn attaching_to_a_process_with_no_game_exits_with_1_and_names_those_that_listen() {
    use mien_model::host::{Game, Options, Project};

    let sandbox = Sandbox::new();
    let attach = || Outcome::of(sandbox.command("--attach 0").env("MIEN_GAMES", sandbox.path("games")));
    attach().exits(1).says("No game is listening in process 0").says("mien_game_listen");
    let project = Project::from_files([("mien.json", r#"{"format": 1}"#)]).unwrap();
    let mut game = Game::new(&project, &Options::seeded(1)).unwrap();
    game.listen_in("Harbour", &sandbox.path("games")).unwrap();
    attach().exits(1).says(&format!("Harbour (process {})", std::process::id()));
    sandbox.mien("--attach 1 react.machine.json").exits(2);
}

#[test]
fn help_and_version_go_to_standard_output() {
    Sandbox::new().mien("--help").exits(0).prints("odds");
    Sandbox::new().mien("--version").exits(0).prints(env!("CARGO_PKG_VERSION"));
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_it_says_what_to_do_instead() {
    Sandbox::new().mien("react.machine.json").exits(1).says("no display").says("mien run");
}

#[test]
fn a_closed_pipe_leaves_the_exit_status_as_it_was() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.machine.json", "{");
    for (call, status) in [("odds react.machine.json", 0), ("schema machine", 0), ("check bad.machine.json", 1)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        Outcome::of(sandbox.command(call).stdout(writer.try_clone().unwrap()).stderr(writer)).exits(status);
    }
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let sandbox = Sandbox::new();
    sandbox.write("odd.machine.json", REACT.replace("gone", "go\\u001b[2J\u{9b}ne").replace("leave", "le\\r\u{7f}ave"));
    sandbox.write("odd.csv", "name,O,C,E,A,N\n\u{1b}[2J\u{9b},1,2,3,4,5\n");
    for call in ["odds odd.machine.json", "check odd.machine.json", "cast odd.csv"] {
        for flag in ["", "--json"] {
            let outcome = sandbox.mien(&format!("{call} {flag}")).exits(0);
            let all = outcome.stdout + &outcome.stderr;
            assert!(!all.contains(|c: char| c.is_control() && c != '\n'), "{all:?}");
        }
    }
    assert_eq!(sandbox.json("odds odd.machine.json")["ends"]["go\u{1b}[2J\u{9b}ne"], 0.5);
}

#[test]
fn every_example_starts_a_project_that_checks_and_runs() {
    let sandbox = Sandbox::new();
    for example in ["starter", "square", "battle", "campus", "talk", "tavern", "nightwatch"] {
        sandbox.mien(&format!("new {example} --from {example}")).exits(0);
        sandbox.mien(&format!("check {example}")).exits(0).prints("No problems");
        assert_eq!(sandbox.json(&format!("run {example} --seconds 1"))["ticks"], 30);
    }
    assert_eq!(sandbox.mien("schema goal").exits(0).stdout, sandbox.read("starter/.schemas/goal.schema.json"));
}

#[test]
fn a_new_project_never_overwrites_anything() {
    let sandbox = Sandbox::new();
    sandbox.write("game/mien.json", "mine").mien("new game").exits(1).says("not an empty folder");
    assert_eq!(sandbox.read("game/mien.json"), "mine");
}

#[test]
fn completions_name_the_commands_and_their_flags() {
    for shell in ["bash", "zsh", "fish"] {
        Sandbox::new().mien(&format!("completions {shell}")).exits(0).prints("replay").prints("until");
    }
}
