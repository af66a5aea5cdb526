//! The files in `cases/`, which are made up after the ways in which public files were once misread.

use std::path::Path;

use mien_interop::table::{Form, Questionnaire, ScoringKey, TableOptions};

use super::{LETTERS, assert_stops, error_with, keyed, missing, table, table_with, traits};

fn case(name: &str) -> Vec<u8> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/interop/tables/cases").join(name);
    std::fs::read(if name.contains('.') { path } else { path.with_extension("csv") }).unwrap()
}

#[test]
fn each_file_gives_its_scale_its_count_and_its_first_person() {
    for (name, scale, count, first) in [
        ("sums_10_50", "10-50", 6, [85.0, 50.0, 100.0, 70.0, 10.0]),
        ("scale_1_8", "1-8", 6, [100.0, 42.9, 0.0, 71.4, 28.6]),
        ("one_to_ten", "1-10", 6, [100.0; 5]),
        ("header_says_1_7", "1-7", 6, [50.0; 5]),
        ("tipi", "1-7", 6, [50.0; 5]),
        ("count_footer", "1-5", 6, [100.0; 5]),
        ("spss_footer", "1-5", 6, [100.0; 5]),
        ("country_sd", "1-5", 7, [75.0, 50.0, 25.0, 75.0, 0.0]),
        ("introvert", "1-5", 6, [100.0, 100.0, 0.0, 100.0, 100.0]),
        ("instability", "1-5", 6, [100.0; 5]),
        ("disagreeable", "1-5", 6, [100.0, 100.0, 100.0, 0.0, 100.0]),
        ("ipip_coded_0_4", "0-4", 6, [100.0; 5]),
        ("qualtrics_dropout", "1-5", 6, [60.0, 55.0, 50.0, 55.0, 65.0]),
        ("t_scores", "T", 6, [80.0; 5]),
        ("z_scores", "z", 40, [50.9, 53.5, 73.1, 56.2, 74.3]),
        ("tipi_items", "1-7", 6, [33.3, 58.3, 58.3, 41.7, 25.0]),
        ("prefixed_headers", "1-5", 5, [80.0, 57.5, 37.5, 75.0, 52.5]),
        ("char_column", "0-1", 5, [80.0, 40.0, 60.0, 30.0, 50.0]),
    ] {
        println!("{name}");
        let table = table(case(name));
        assert_eq!((table.scale_name().as_str(), table.people.len()), (scale, count), "{name}");
        let is_near = table.people[0].traits.iter().zip(first).all(|(actual, wanted)| (actual - wanted).abs() < 0.06);
        assert!(is_near, "{name}: {:?}", table.people[0]);
    }
    assert_eq!(traits(&table(case("ipip_coded_0_4")), 1), [0.0; 5]);
    assert_eq!(table(case("char_column")).people[4].name, "Thief");
    assert!(table(case("qualtrics_dropout")).skipped[2].why.contains("answered 5 of 50 items"));
    let worded = table(case("text_answers"));
    assert_eq!((worded.form, worded.people.len()), (Form::Answers(Questionnaire::Ipip50), 8));
    assert_eq!(traits(&worded, 0)[2], 45.0);
}

#[test]
fn a_code_for_no_answer_stops_the_reading_until_it_is_named() {
    for (name, code, place, lines) in [
        ("missing_code_0", "0", "line 7, column 9: \"0\" under \"extraversion\"", vec![7]),
        ("missing_code_9", "9", "line 7, column 9: \"9\" under \"extraversion\"", vec![7]),
        ("missing_999", "999", "line 6, column 12: \"999\" under \"N\"", vec![2, 4, 6]),
    ] {
        assert_stops(case(name), &[place, &format!("--missing {code}")]);
        let table = table_with(case(name), &missing(code));
        assert_eq!(table.scale_name(), "1-5");
        assert_eq!(table.skipped.iter().map(|row| row.line).collect::<Vec<_>>(), lines);
    }
}

#[test]
fn a_refusal_names_the_true_cause() {
    assert_stops(case("items_already_reversed"), &["reversed already", "--key as-is"]);
    assert_stops(case("other_50_items"), &["the IPIP-50 key does not fit", "--key FILE"]);
    assert_stops(case("own_25_items_1_5"), &["the bfi key does not fit", "--key FILE"]);
    assert_stops(case("mini_ipip_items"), &["the order of the items", "--key Mini-IPIP"]);
    assert_stops(case("numbered_items"), &["a questionnaire whose key Mien lacks"]);
    assert_stops(case("hexaco_letters"), &["HEXACO"]);
    assert_stops(case("cp1251"), &["line 2", "not UTF-8", "--encoding"]);
    assert_stops(case("form_with_key_sheet.xlsx"), &["whose key Mien lacks", "this is a scoring key"]);
}

#[test]
fn what_was_refused_is_read_once_the_user_has_answered() {
    let cyrillic = TableOptions { encoding: Some(encoding_rs::WINDOWS_1251), ..TableOptions::default() };
    assert_eq!(table_with(case("cp1251"), &cyrillic).people[0].name, "Иван");
    assert_eq!(traits(&table_with(case("items_already_reversed"), &keyed("as-is")), 0), [80.0, 76.0, 64.0, 72.0, 80.0]);
    assert_eq!(traits(&table_with(case("own_25_items_1_5"), &keyed("as-is")), 1), [100.0; 5]);
    assert_eq!(traits(&table_with(case("mini_ipip_items"), &keyed("mini-ipip")), 0), [25.0, 37.5, 37.5, 68.8, 62.5]);

    let key = |first_reversed: usize| {
        let item = |letter, item| format!("{}{letter}{item}", if item < first_reversed { "" } else { "-" });
        LETTERS
            .map(|letter| format!("{letter}: {}\n", (1..=10).map(|it| item(letter, it)).collect::<Vec<_>>().join(", ")))
    };
    let other = table_with(case("other_50_items"), &keyed(&key(6).concat()));
    assert_eq!((traits(&other, 0), traits(&other, 1)), ([100.0; 5], [0.0; 5]));
    assert!(error_with(case("other_50_items"), &keyed(&key(8).concat())).contains("the key does not fit"));
    assert!(ScoringKey::read(&case("form_with_key_sheet.xlsx"), None).is_ok());
}
