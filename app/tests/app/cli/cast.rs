use serde_json::json;

use super::sandbox::Sandbox;

const TABLE: &str = "name;O;C;E;A;N\nZoë;1;2;3;4;5\n挨拶;1,5;;3;4;5\n";

#[test]
fn the_result_gives_the_scale_the_people_and_the_skipped_rows() {
    let sandbox = Sandbox::new();
    let outcome = sandbox.write("people.csv", TABLE).mien("cast people.csv --json").exits(0).never_says("warning");
    let result = outcome.json();
    assert_eq!(result["scale"], json!([1.0, 5.0]));
    let zoe = json!({
        "name": "Zoë", "openness": 0.0, "conscientiousness": 25.0, "extraversion": 50.0, "agreeableness": 75.0,
        "neuroticism": 100.0,
    });
    assert_eq!(result["people"], json!([zoe]));
    assert_eq!(result["skipped"], json!([{"line": 3, "why": "no value for conscientiousness"}]));
    sandbox
        .mien("cast people.csv")
        .exits(0)
        .prints("scale 1-5 (from the values)")
        .prints("no value for conscientiousness");
}

#[test]
fn a_given_scale_outweighs_the_values() {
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

#[test]
fn a_stray_value_stops_every_command_until_it_is_explained() {
    let sandbox = Sandbox::new();
    sandbox.write("people.csv", "O,C,E,A,N\n1,2,3,4,5\n5,4,-99,2,1\n2,2,2,9,2\n");
    sandbox.mien("new square --from square").exits(0);
    for call in ["cast people.csv", "run square --seconds 0 --cast people.csv"] {
        sandbox.mien(call).exits(1).says("people.csv:3:5").says("people.csv:4:7").says("--missing -99,9");
        sandbox.mien(&format!("{call} --missing -99,9")).exits(0);
    }
    assert_eq!(sandbox.json("cast people.csv --missing -99 --missing 9")["skipped"].as_array().unwrap().len(), 2);
    for flag in ["--scale 1-5", "--missing 9", "--key tipi", "--encoding latin1"] {
        sandbox.mien(&format!("run square --seconds 0 {flag}")).exits(2).says("--cast");
    }
}

#[test]
fn another_encoding_is_named_by_its_label() {
    let sandbox = Sandbox::new();
    sandbox.write("people.csv", b"name,O,C,E,A,N\n\xc8\xe2\xe0\xed,1,2,3,4,5\n");
    sandbox.mien("cast people.csv").exits(1).says("not UTF-8").says("--encoding");
    assert_eq!(sandbox.json("cast people.csv --encoding windows-1251")["people"][0]["name"], "Иван");
    sandbox.mien("cast people.csv --encoding klingon").exits(2).says("no encoding has that label");
}

#[test]
fn a_key_is_read_from_its_own_file() {
    let sandbox = Sandbox::new();
    sandbox.write("people.csv", "Q1,Q2,Q3,Q4,Q5,Q6\n5,1,2,3,4,5\n").write("bad.txt", "O: Q1\nH: Q2");
    sandbox.write("key.txt", "O: Q1, -Q2\nC: Q3\nE: Q4\nA: Q5\nN: -Q6");
    sandbox.mien("cast people.csv").exits(1).says("--key FILE");
    let means = &sandbox.json("cast people.csv --key key.txt")["means"];
    assert_eq!([&means["openness"], &means["neuroticism"]], [100.0, 0.0]);
    sandbox.mien("cast people.csv --key bad.txt").exits(1).says("bad.txt:2");
    sandbox.mien("cast people.csv --key neo").exits(1).says("mini-ipip");
}
