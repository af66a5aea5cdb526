//! Published tables, chains and diagrams, which have their own licences. `MIEN_DATA` names the folder that holds
//! `personality/`, `chains/` and `diagrams/`.

use std::path::{Path, PathBuf};

use mien_interop::table::TRAIT_NAMES;
use serde_json::Value;

use crate::cli::sandbox::{Outcome, Sandbox, assert_near};

fn outside(folder: &str, file: &str) -> PathBuf {
    let data = std::env::var_os("MIEN_DATA").expect("MIEN_DATA names the folder of outside data");
    Path::new(&data).join(folder).join(file).canonicalize().expect("the file is in MIEN_DATA")
}

/// Imports a file as `m.machine.json`.
fn import(folder: &str, file: &str) -> (Sandbox, Outcome) {
    let sandbox = Sandbox::new();
    let outcome = Outcome::of(sandbox.command("import --out m.machine.json").arg(outside(folder, file)));
    (sandbox, outcome)
}

/// Imports a file, checks what is said of it and the chance of reaching each place, and gives its odds.
#[track_caller]
fn reaches(folder: &str, file: &str, said: &str, places: &[(&str, f64)]) -> (Sandbox, Value) {
    let (sandbox, outcome) = import(folder, file);
    outcome.exits(0).says(said);
    let flags: String = places.iter().map(|(place, _)| format!(" --reach {place}")).collect();
    let odds = sandbox.json(&format!("odds m.machine.json{flags}"));
    places.iter().for_each(|(place, chance)| assert_near(&odds["reach"][place], *chance, 1e-9));
    (sandbox, odds)
}

/// Runs `mien`, with the table as its last argument.
fn with_table(arguments: &str, table: &str) -> Value {
    let table = outside("personality", table);
    let sandbox = Sandbox::new();
    sandbox.mien("new square --from square").exits(0);
    Outcome::of(sandbox.command(arguments).arg(table)).exits(0).json()
}

#[test]
#[ignore = "needs MIEN_DATA"]
fn every_table_gives_its_count_and_means() {
    for (table, count, skipped, means) in [
        ("psych_bfi.csv", 2800, 0, [71.73, 65.31, 62.90, 73.04, 43.25]),
        ("openpsych_BIG5_3000.tsv", 3000, 0, [72.54, 59.09, 50.36, 70.94, 52.58]),
        ("jamovi_Big5_dolan.csv", 500, 0, [64.83, 55.19, 62.17, 60.87, 45.66]),
        ("psyteachr_scores_3000.csv", 2912, 88, [69.71, 52.89, 54.61, 66.55, 47.06]),
        ("ipip300_top_agree.csv", 307, 0, [77.30, 80.14, 66.61, 93.72, 52.49]),
    ] {
        let result = with_table("cast --json", table);
        let people = result["people"].as_array().unwrap();
        assert_eq!((people.len(), result["skipped"].as_array().unwrap().len()), (count, skipped), "{table}");
        for (name, mean) in TRAIT_NAMES.into_iter().zip(means) {
            let sum: f64 = people.iter().map(|person| person[name].as_f64().unwrap()).sum();
            assert_near(&(sum / count as f64).into(), mean, 0.005);
        }
    }
}

#[test]
#[ignore = "needs MIEN_DATA"]
fn the_square_runs_with_all_2800_people_of_the_bfi() {
    let summary = with_table("run square --seconds 15 --json --cast", "psych_bfi.csv");
    assert_eq!(summary["crowd"], 2800);
    assert!(summary["decisions"].as_u64().unwrap() > 2800);
}

#[test]
#[ignore = "needs MIEN_DATA"]
fn the_people_of_the_bfi_greet_with_chance_0_629() {
    let odds = with_table("odds react.machine.json --json --cast", "psych_bfi.csv");
    assert_near(&odds["transitions"]["greet"]["chance"], 0.629, 0.0005);
}

#[test]
#[ignore = "needs MIEN_DATA"]
fn the_chains_of_storm_and_prism_give_their_known_answers() {
    let (_, die) = reaches("chains", "die.tra", "self-loops", &[("one", 1.0 / 6.0)]);
    assert_near(&die["expected_steps"], 11.0 / 3.0, 1e-9);
    reaches("chains", "dice.tra", "self-loops", &[("six", 1.0 / 6.0)]);
    let (lecture, _) = reaches("chains", "lec3.tra", "self-loop", &[("2", 1.0 / 6.0)]);
    assert_near(&lecture.json("odds m.machine.json --reach 2 --within 10")["reach"]["2"], 0.16650390625, 1e-9);
    let observed = [
        ("observe0Greater1", 0.33287974147),
        ("observeIGreater1", 0.15221949648),
        ("observeOnlyTrueSender", 0.32153693744),
    ];
    reaches("chains", "crowds5_5.tra", "self-loops", &observed);
    for (file, states) in [("die.tra", 13), ("dice.tra", 13), ("lec3.tra", 6), ("crowds5_5.tra", 8607)] {
        import("chains", file).1.prints(&format!(": {states} states"));
    }
}

#[test]
#[ignore = "needs MIEN_DATA"]
fn published_diagrams_are_read_by_the_rules() {
    let faces = ["7", "8", "9", "10", "11", "12"].map(|face| (face, 1.0 / 6.0));
    reaches("diagrams", "prism_dice.dot", "self-loops", &faces);
    reaches("diagrams", "margin_weather.dot", "sum to 1.2", &[("sunny", 0.5 / 1.2), ("snow", 0.7 / 1.2)]);
    reaches("diagrams", "docs_simple.mmd", "", &[("Crash", 1.0 / 3.0)]);
    reaches("diagrams", "docs_choice.mmd", "not as conditions", &[("True", 0.5), ("False", 0.5)]);
    let (coffee, odds) = reaches("diagrams", "aalpy_coffee_mealy.dot", "Styling", &[("s1", 1.0)]);
    assert!(
        coffee.read("m.machine.json").contains("\"start\": \"s0\"")
            && !coffee.read("m.machine.json").contains("__start")
    );
    assert_near(&odds["transitions"]["button/ coffee"]["chance"], 0.5, 1e-9);
    let (_, spy) = reaches("diagrams", "unityhfsm_spy.mmd", "end within", &[("Send", 1.0), ("Flee", 1.0)]);
    let names: Vec<_> = spy["transitions"].as_object().unwrap().keys().collect();
    assert_eq!(names.len(), 6);
    for wanted in ["Follow to Extract", "Flee to Extract", "Extract to Flee", "Extract to Follow"] {
        assert!(names.iter().any(|name| *name == wanted), "{names:?}");
    }
    import("diagrams", "docs_concurrent.mmd").1.exits(1).says("\"Active\" has concurrent regions");
}
