//! Which scale is taken, and when the reader asks.

use mien_base::random::Rng;
use mien_interop::table::{Scale, ScaleSource, TableOptions};

use super::{assert_stops, error, missing, table, table_with, traits};

/// Scores as a real sample has them: a little above the middle, and rounded to `step`.
fn sample(people: usize, [low, high]: [f64; 2], step: f64, seed: u64) -> String {
    let mut random = Rng::new(seed, &["scores"]);
    let mut score = || {
        let value = low + (high - low) * random.normal(0.6, 0.2).clamp(0.0, 1.0);
        format!("{:.3}", (value / step).round() * step)
    };
    let rows = (0..people).map(|_| [(); 5].map(|()| score()).join(",") + "\n");
    "O,C,E,A,N\n".to_owned() + &rows.collect::<String>()
}

#[test]
fn a_real_sample_is_read_on_its_own_scale() {
    for (scale, step) in [
        ("0-1", 0.01),
        ("0-4", 0.1),
        ("1-5", 0.1),
        ("1-5", 1.0),
        ("0-5", 0.1),
        ("1-6", 0.2),
        ("0-6", 0.1),
        ("1-7", 0.5),
        ("1-9", 0.125),
        ("0-10", 0.1),
        ("4-20", 1.0),
        ("10-50", 1.0),
        ("0-48", 1.0),
        ("0-100", 1.0),
        ("24-120", 1.0),
    ] {
        let ends = scale.parse::<Scale>().unwrap().ends();
        assert_eq!(table(sample(400, ends, step, 1)).scale_name(), scale);
    }
}

#[test]
fn a_stray_value_never_rescales_the_others() {
    for (ends, step, strays) in [
        ([1.0, 5.0], 0.1, &["0", "0.5", "6", "7", "9", "44", "99", "-1", "-99", "999"][..]),
        ([1.0, 7.0], 0.5, &["0", "8", "9", "77", "-9"]),
        ([0.0, 1.0], 0.01, &["5", "9", "-1"]),
        ([10.0, 50.0], 1.0, &["0", "99", "999"]),
        ([0.0, 100.0], 1.0, &["-1", "999"]),
    ] {
        for (people, stray) in [8, 200].into_iter().flat_map(|people| strays.iter().map(move |stray| (people, stray))) {
            let clean = sample(people, ends, step, 2) + &format!("{0},{0},{1},{1},{1}\n", ends[0], ends[1]);
            let text = format!("{clean}{stray},{0},{0},{0},{0}\n", ends[1]);
            println!("{stray} among {people} on {ends:?}");
            assert_stops(&text, &[&format!("line {}, column 1: \"{stray}\" under \"O\"", people + 3)]);
            assert_eq!(table_with(&text, &missing(stray)).people, table(clean).people);
        }
    }
}

#[test]
fn values_that_leave_several_readings_name_them() {
    for (rows, candidates) in [
        ("2,3,4,5.5,6\n3,3,2,4,5", &["1-6", "1-7"][..]),
        ("1,2,3,4,4\n3,3,2,4,1", &["1-4", "1-5"]),
        ("1,8,3,9,4\n3,8,2,4,6", &["1-9", "1-10"]),
        ("22,31,44,38,19\n35,41,28,33,47", &["10-50", "0-48"]),
        ("42,51,64,38,49\n55,61,48,33,77", &["T", "0-100"]),
        ("-1.2,0.4,1.9,0.3,-0.5", &["z", "-2..2"]),
    ] {
        assert_stops(format!("O,C,E,A,N\n{rows}"), &[candidates, &["--scale"]].concat());
    }
    // The BFI-44's sums have three different ranges.
    let unequal = "O,C,E,A,N\n50,45,40,45,40\n10,20,12,22,10\n30,33,25,31,22\n41,28,30,36,18\n35,39,21,40,29\n";
    assert!(error(unequal).contains("state each column's in its header"));
    let stated = table(unequal.replace("O,C,E,A,N", "O (10-50),C (9-45),E (8-40),A (9-45),N (8-40)"));
    assert_eq!(traits(&stated, 0), [100.0; 5]);
}

/// Whole numbers that are bunched round `mean`, and cut off at `ends`.
fn sums(people: usize, mean: f64, deviation: f64, [low, high]: [f64; 2], seed: u64) -> String {
    let mut random = Rng::new(seed, &["sums"]);
    let mut sum = || random.normal(mean, deviation).clamp(low, high).round().to_string();
    "O,C,E,A,N\n".to_owned() + &(0..people).map(|_| [(); 5].map(|()| sum()).join(",") + "\n").collect::<String>()
}

#[test]
fn sums_that_only_happen_to_end_at_a_scales_top_raise_a_question() {
    let short = sums(60, 30.0, 6.0, [14.0, 44.0], 1);
    assert_stops(format!("{short}45,30,14,30,30"), &["9-45", "10-50"]);
    assert_eq!(table(format!("{short}45,45,14,45,30")).scale_name(), "9-45");
    assert_stops(sums(12, 66.0, 12.0, [20.0, 100.0], 1) + "35,95,60,60,60", &["20-100", "0-100"]);
    let round = "70,55,60,80,45\n65,75,50,60,40\n".repeat(5);
    assert_eq!(table(format!("O,C,E,A,N\n{round}")).scale_name(), "0-100");
}

#[test]
fn the_tail_of_long_sums_is_not_taken_for_codes() {
    let body = sums(60, 76.0, 12.0, [24.0, 100.0], 1) + "100,76,76,76,76\n";
    for tail in ["103,104,105,107,76", "115,112,76,76,76"] {
        let message = error(format!("{body}{tail}"));
        assert!(message.contains("24-120") && !message.contains("--missing"), "{message}");
    }
}

#[test]
fn a_lone_row_of_zeros_may_be_no_answer() {
    let people = sums(40, 55.0, 22.0, [1.0, 98.0], 1);
    assert_stops(format!("{people}0,0,0,0,0"), &["line 42", "--missing 0"]);
    assert_eq!(table(format!("{people}100,100,100,100,100\n0,0,0,0,0")).people.len(), 42);
}

#[test]
fn a_skipped_rows_values_still_show_the_scale() {
    assert_eq!(table("O,C,E,A,N\n,7,6.5,7,6\n1,2,3,4,5").scale_name(), "1-7");
}

#[test]
fn the_manuals_two_people_need_no_question() {
    let table = table("name,O,C,E,A,N\nAnna,4.2,3.1,4.6,3.9,1.8\nBruno,2.5,4.4,1.7,3.0,3.6");
    assert_eq!(
        (table.scale_name().as_str(), table.scale_source, table.warnings.len()),
        ("1-5", ScaleSource::Values, 0)
    );
}

#[test]
fn a_stated_scale_outweighs_the_values() {
    for (above, below, scale) in [
        ("O_1_7,C_1_7,E_1_7,A_1_7,N_1_7".replace("O_", "openness_").replace("C_", "conscientiousness_"), "", "1-7"),
        ("O [0 to 10],C,E,A,N".to_owned(), "", "0-10"),
        ("O (-5 to +5),C,E,A,N".to_owned(), "", "-5..5"),
        ("Class of 2019-2020, rated on a scale of 1–7\nO,C,E,A,N".to_owned(), "", "1-7"),
        ("O,C,E,A,N\n0-10,0-10,0-10,0-10,0-10".to_owned(), "", "0-10"),
        ("O,C,E,A,N".to_owned(), "Scores are on a 7-point scale", "1-7"),
        ("Scores for weeks 1-10\nO,C,E,A,N".to_owned(), "", "1-5"),
        ("\"Openness (1=low, 7=high)\",C,E,A,N".to_owned(), "", "1-7"),
        ("O,C,E,A,N".to_owned(), "Scale: 0-10,,,,", "0-10"),
        ("O %,C %,E %,A %,N %".to_owned(), "", "0-100"),
    ] {
        assert_eq!(table(format!("{above}\n1,2,3,4,5\n{below}")).scale_name(), scale, "{above}");
    }
    assert_stops("O (1-5),C,E,A,N\n1,2,3,4,7", &["\"7\" under \"N\" is outside the scale 1-5"]);
    assert_stops("1 = strongly agree; 5 = strongly disagree\nO,C,E,A,N\n1,2,3,4,5", &["1 is the top"]);
    assert_stops("O (1-5),C (1-7),E,A,N\n1,2,3,4,5", &["different scales"]);
    assert_eq!(table("O,C,E,A,N\n1%,2%,3%,4%,5 %").scale_name(), "0-100");
}

#[test]
fn a_deviation_is_fifteen_points_in_z_and_in_t() {
    let wanted = [0.0, 35.0, 50.0, 65.0, 80.0];
    assert_eq!(traits(&table("ZOpenness,ZCons,ZExtraversion,ZAgree,ZNeuroticism\n-4,-1,0,1,2"), 0), wanted);
    assert_eq!(traits(&table("O (T),C (T),E (T),A (T),N (T)\n10,40,50,60,70"), 0), wanted);
    let given = TableOptions { scale: "z".parse().ok(), ..TableOptions::default() };
    assert_eq!(traits(&table_with("O,C,E,A,N\n-4,-1,0,1,2", &given), 0), wanted);
    assert_stops("O_z,C,E,A,N\n-1,2,3,4,5", &["no column holds openness"]);
    assert_stops("openness_z,C,E,A,N\n-1,2,3,4,5", &["different scales"]);
    assert_eq!(table("O_T,C_T,E_T,A_T,N_T\n10,20,30,40,50").scale_name(), "10-50");
    assert!(["5-1", "1", "1-inf", ""].iter().all(|text| text.parse::<Scale>().is_err()));
}
