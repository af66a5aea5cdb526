use std::process::Command;

use super::sandbox::{Outcome, Sandbox};

#[test]
fn each_limit_is_refused_within_a_gigabyte() {
    let (sandbox, million) = (Sandbox::new(), || 0..=1_000_000);
    let states: String = million().map(|state| format!("\"{state}\":{{}},")).collect();
    sandbox
        .write(
            "a/many.machine.json",
            format!(r#"{{"format": 1, "start": "0", "states": {{{states}}}, "transitions": {{}}}}"#),
        )
        .write("b/deep.goal.json", "[".repeat(10_000_000))
        .write("c/deep.goal.json", format!(r#"{{"format": 1, "priority": "{}"}}"#, "(".repeat(10_000_000)))
        .write("rows.csv", "O,C,E,A,N\n".to_owned() + &"1,2,3,4,5\n".repeat(2_000_001))
        .write(
            "chain.tra",
            million().fold("dtmc\n".to_owned(), |text, state| text + &format!("{state} {} 1\n", state + 1)),
        )
        .write("d/huge.goal.json", "");
    std::fs::File::create(sandbox.path("d/huge.goal.json")).unwrap().set_len(2 << 30).unwrap();
    sandbox.mien("new game --from square").exits(0);
    sandbox.mien("replay d/huge.goal.json").exits(1).says("is not a recording");
    let cases = [
        ("check a", "1,000,000"),
        ("check b", "64"),
        ("check c", "64"),
        ("check d", "256 MB"),
        ("cast rows.csv", "2,000,000"),
        ("import chain.tra --out chain.machine.json", "1,000,000"),
        ("run game --crowd 1000001", "1000000"),
    ];
    for (arguments, limit) in cases {
        let mut capped = Command::new("sh");
        capped
            .args(["-c", "ulimit -d 1048576 && exec \"$@\"", "sh", env!("CARGO_BIN_EXE_mien")])
            .args(arguments.split(' '));
        let outcome = Outcome::of(capped.current_dir(sandbox.path("")));
        assert!(
            (outcome.stdout + &outcome.stderr).contains(&format!("limit of {limit}")),
            "{arguments}: {}",
            outcome.stderr
        );
    }
}
