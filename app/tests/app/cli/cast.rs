use serde_json::json;

use super::sandbox::Sandbox;

const TABLE: &str = "name;O;C;E;A;N\nZoë;1;2;3;4;5\n挨拶;1,5;;3;4;5\n";

#[test]
fn the_result_gives_the_scale_the_people_and_the_skipped_rows() {
    let sandbox = Sandbox::new();
    let outcome = sandbox.write("people.csv", TABLE).mien("cast people.csv --json").exits(0).says("warning");
    let result = outcome.json();
    assert_eq!(result["scale"], json!([1.0, 5.0]));
    let zoe = json!({
        "name": "Zoë", "openness": 0.0, "conscientiousness": 25.0, "extraversion": 50.0, "agreeableness": 75.0,
        "neuroticism": 100.0,
    });
    assert_eq!(result["people"], json!([zoe]));
    assert_eq!(result["skipped"], json!([{"line": 3, "why": "no value for conscientiousness"}]));
    sandbox.mien("cast people.csv").exits(0).prints("scale 1-5 (guessed)").prints("no value for conscientiousness");
}

#[test]
fn a_given_scale_overrides_the_guess() {
    let sandbox = Sandbox::new();
    sandbox.write("people.csv", TABLE);
    assert_eq!(sandbox.json("cast people.csv --scale -5-5")["people"][0]["openness"], 60.0);
    sandbox.mien("cast people.csv --scale 0-4").exits(1).says("people.csv:2:13");
}

#[test]
fn wide_letters_keep_the_columns_in_line() {
    let sandbox = Sandbox::new();
    sandbox.write("people.csv", "name,O,C,E,A,N\nZoë,1,2,3,4,5\n挨拶する,1,2,3,4,5\n");
    sandbox.mien("cast people.csv").exits(0).prints("\nZoë       0.0  25.0").prints("\n挨拶する  0.0  25.0");
}
