//! Encodings, separators, workbooks, limits and faults.

use mien_base::limits;
use mien_interop::table::{TableOptions, TableQuestion, read};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rust_xlsxwriter::Workbook;

use super::{error, questionnaire, table};

const CLEAN: &str = "name,O,C,E,A,N\nZoë,1,2,3,4,5\nMax,1.5,2.5,3.5,4.5,5\n";
const TRAITS: [[f64; 5]; 2] = [[0.0, 25.0, 50.0, 75.0, 100.0], [12.5, 37.5, 62.5, 87.5, 100.0]];

#[track_caller]
fn assert_reads_clean(bytes: impl AsRef<[u8]>) {
    let people: Vec<_> = table(bytes).people.into_iter().map(|person| (person.name, person.traits)).collect();
    assert_eq!(people, [("Zoë".to_owned(), TRAITS[0]), ("Max".to_owned(), TRAITS[1])]);
}

fn workbook(sheets: &[&str]) -> Workbook {
    let mut workbook = Workbook::new();
    for text in sheets {
        let sheet = workbook.add_worksheet();
        for (line, row) in text.lines().zip(2..) {
            for (cell, column) in line.split(',').zip(1..) {
                match cell.parse::<f64>() {
                    Ok(number) => sheet.write(row, column, number).unwrap(),
                    Err(_) => sheet.write(row, column, cell).unwrap(),
                };
            }
        }
    }
    workbook
}

#[test]
fn a_byte_order_mark_names_the_encoding_and_nothing_else_is_guessed() {
    let marked = format!("\u{feff}{CLEAN}");
    assert_reads_clean(CLEAN);
    assert_reads_clean(&marked);
    assert_reads_clean(marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_reads_clean(marked.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>());
    for (bytes, encoding) in [
        (encoding_rs::WINDOWS_1252.encode(CLEAN).0.into_owned(), encoding_rs::WINDOWS_1252),
        (CLEAN.encode_utf16().flat_map(u16::to_le_bytes).collect(), encoding_rs::UTF_16LE),
    ] {
        assert_eq!(read(&bytes, &TableOptions::default()).unwrap_err().question, Some(TableQuestion::Encoding));
        let options = TableOptions { encoding: Some(encoding), ..TableOptions::default() };
        assert_eq!(read(&bytes, &options).unwrap().people[0].name, "Zoë");
    }
}

#[test]
fn every_layout_reads_alike() {
    for (from, to) in [
        (",", ";"),
        (",", "\t"),
        (",", " | "),
        (",", "   "),
        (",", "\u{a0},\u{a0}"),
        (",", ",,"),
        ("\n", "\r"),
        ("\n", "\r\n"),
        ("\n", ",\n\n,,,\n"),
        ("1.5", "\"1,5\" "),
        ("Max,1.5", "\"Max\", \"1.5\""),
        ("name,", ""),
        ("name,", ","),
        ("name,O", "name,\"Openness\n(1-5)\""),
        ("name", "Our cast\nO, C, E, A, N\n\nname"),
        ("Max", "name,O,C,E,A,N\nMax"),
        ("4.5,5\n", "4.5,5,a note\nTotal,2.5,4.5,6.5,8.5,10\nMax,9,9,9,9,9\nAsked in May, 2020\n"),
    ] {
        println!("{from:?} as {to:?}");
        assert_reads_clean(CLEAN.replace(from, to));
    }
    assert_reads_clean(CLEAN.replace(',', ";").replace('.', ","));
    assert_reads_clean(format!("sep=~\n{}", CLEAN.replace(',', "~")));
}

#[test]
fn headers_are_known_in_many_forms() {
    for header in [
        "Op,Co,Ex,Ag,Ne",
        "OPN,CSN,EXT,AGR,NEU",
        "openness_score,ConscientiousnessScore,extroversion,agreeable_score,BFI_N",
        "Openness to Experience,C (1-5),E - Extraversion,Agreeableness [mean],Negative Emotionality",
        "bfopen,bfcon,bfext,bfagree,bfneur",
        "self_o,self_c,self_e,self_a,self_n",
        "Score (Openness),Score (Conscientiousness),Score (Extraversion),Score (Agreeableness),Score (Neuroticism)",
        "Intellect/Imagination,Conscientousness,self_extraversion,a,n",
    ] {
        let text = format!("age,sex,case_id,country,No,openness_sd,{header}\n30,1,7,NZ,1,2,1,2,3,4,5");
        assert_eq!(table(text).people[0].traits, TRAITS[0], "{header}");
    }
    for stability in ["ES", "Emotional Stability"] {
        assert_eq!(table(format!("O,C,E,A,{stability}\n1,2,3,4,1\n5,5,5,5,5")).people[0].traits, TRAITS[0]);
    }
}

#[test]
fn rows_keep_their_true_lines() {
    let table =
        table("Title\r\n\r\nnote,O,C,E,A,N\r\n\"two\r\nlines\",1,2,3,4,5\r\n\r\nst\"ray,1,NA,3,4,\r\n,1,2,3,4,5");
    assert_eq!([&table.people[0].name, &table.people[1].name], ["4", "8"]);
    assert_eq!(
        (table.skipped[0].line, table.skipped[0].why.as_str()),
        (7, "no value for conscientiousness, neuroticism")
    );
}

#[test]
fn faults_and_ambiguities_say_where_and_why() {
    for (text, message) in [
        (String::new(), "the table is empty"),
        ("1,2,3,4,5".to_owned(), "names the five traits"),
        ("O,C,E,A,N".to_owned(), "no rows below the header"),
        (CLEAN.replace(",A,", ",age,"), "no column holds agreeableness"),
        (CLEAN.replace("name", "ES"), "both \"ES\" and \"N\" could be neuroticism"),
        (CLEAN.replace(",N", ",EST"), "line 1, column 14: scores headed \"EST\""),
        (CLEAN.replace(",2,", ",high,"), "line 2, column 7: \"high\" under \"C\" is not a number"),
        (CLEAN.replace(",2,", ",200,"), "\"200\" under \"C\" stands apart"),
        (CLEAN.replace(",2,", ",2%,"), "mixes percentages"),
        (CLEAN.replace("1.5", "1,5"), "the row has 7 cells"),
        (CLEAN.replace("Zoë", "\"Zoë"), "line 2, column 1: a quote opens here"),
        (CLEAN.replace("Zoë", "\"Zoë").replace("Max", "\"Max"), "a quote opens here"),
        ("$FL2@(#) IBM SPSS".to_owned(), "an SPSS .sav file"),
        (
            "trait,Ada\nopenness,1\nconscientiousness,2\nextraversion,3\nagreeableness,4\nneuroticism,5".to_owned(),
            "in rows",
        ),
        (questionnaire(["O", "C", "E", "A", "N"], 10, "3").replace("C7", "age"), "no column for C7"),
        (format!("{CLEAN}name,N,A,E,C,O"), "a second table"),
        (questionnaire(["O", "C", "E", "A", "N"], 9, "3"), "whose key Mien lacks"),
        (questionnaire(["O", "C", "E", "A", "N"], 10, "6"), "outside the scale 1-5"),
    ] {
        assert!(error(&text).contains(message), "{message:?} is not in {:?}", error(&text));
    }
}

#[test]
fn one_pass_reports_every_fault_with_a_short_excerpt() {
    let text = format!("name,O,C,E,A,N\n{},1,2,3,4,x\nb,y,2,3,4,5", "é".repeat(500));
    let issues = read(text.as_bytes(), &TableOptions::default()).unwrap_err().issues;
    assert_eq!(issues.len(), 2);
    assert_eq!(issues[0].column, Some(510));
    assert_eq!(issues[0].excerpt.chars().nth(510 - issues[0].excerpt_column), Some('x'));
}

#[test]
fn limits_are_refused_with_their_number() {
    assert!(error(vec![0; limits::FILE_BYTES as usize + 1]).contains("256 MB"));
    assert!(error(format!("O,C,E,A,N\n{}", "1\n".repeat(limits::TABLE_ROWS + 1_000))).contains("2,000,000"));

    let mut bytes = workbook(&[CLEAN]).save_to_buffer().unwrap();
    let entry = bytes.windows(4).position(|signature| signature == b"PK\x01\x02").unwrap();
    bytes[entry + 24..entry + 28].copy_from_slice(&1_000_000_000u32.to_le_bytes());
    assert!(error(bytes).contains("256 MB"));
}

#[test]
fn a_workbook_gives_its_first_table() {
    let mut workbook = workbook(&["Read me", CLEAN, CLEAN]);
    workbook.worksheet_from_index(1).unwrap().write(1_048_575, 16_383, "far away").unwrap();
    let bytes = workbook.save_to_buffer().unwrap();
    assert_reads_clean(&bytes);
    let table = table(&bytes);
    assert_eq!((table.sheet.as_deref(), table.skipped[0].line), (Some("Sheet2"), 1_048_576));
    assert!(table.warnings.iter().any(|warning| warning.cause.contains("Sheet3")));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_bytes_cause_a_panic(
        is_workbook in prop::bool::weighted(0.1),
        noise in prop::collection::vec(any::<u8>(), 0..40),
        splices in prop::collection::vec((any::<prop::sample::Index>(), "[\",;\t\r\n %é(0-9eN-]{1,3}"), 0..6),
    ) {
        let mut bytes = if is_workbook { workbook(&[CLEAN]).save_to_buffer().unwrap() } else { CLEAN.into() };
        for (place, text) in splices {
            let place = place.index(bytes.len());
            bytes.splice(place..=place, text.bytes());
        }
        for bytes in [bytes, noise] {
            match read(&bytes, &TableOptions::default()) {
                Ok(table) => prop_assert!(table.means().iter().all(|mean| (0.0..=100.0).contains(mean))),
                Err(error) => prop_assert!(!error.issues.is_empty()),
            }
        }
    }
}
