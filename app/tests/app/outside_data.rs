//! Published personality tables, which have their own licences. `MIEN_DATA` names the folder that holds `personality/`.

use std::path::Path;

use mien_model::unstable::table::TRAIT_NAMES;
use serde_json::Value;

use crate::cli::sandbox::{Outcome, Sandbox, assert_near};

/// Runs `mien`, with the table as its last argument.
fn with_table(arguments: &str, table: &str) -> Value {
    let data = std::env::var_os("MIEN_DATA").expect("MIEN_DATA names the folder of outside data");
    let table = Path::new(&data).join("personality").join(table).canonicalize().expect("the table is in MIEN_DATA");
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
