//! Questionnaires, their keys, and answers in words.

use mien_base::random::Rng;
use mien_interop::table::{Form, Questionnaire, ScoringKey, TableOptions, read};

use super::{LETTERS, assert_stops, keyed, lettered, missing, questionnaire, table, table_with, traits};

/// Each item's trait, in capitals where it is reversed.
const IPIP_50: &str = "oOoOoOoooocCcCcCcCcceEeEeEeEeEAaAaAaAaaanNnNnnnnnn";
const IPIP_50_AS_ASKED: &str = "eAcnoEaCNOeAcnoEaCNOeAcnoEaCnOeAcnoEaCnoeacnoEacno";
const MINI_IPIP_AS_ASKED: &str = "eacnoEACNOeacnOEACNO";
const TIPI: &str = "eAcnoEaCNO";
const TIPI_STATEMENTS: [&str; 10] = [
    "Extraverted, enthusiastic.",
    "Critical, quarrelsome.",
    "Dependable, self-disciplined.",
    "Anxious, easily upset.",
    "Open to new experiences, complex.",
    "Reserved, quiet.",
    "Sympathetic, warm.",
    "Disorganised, careless.",
    "Calm, emotionally stable.",
    "Conventional, uncreative.",
];

const MINI_IPIP_STATEMENTS: &str = "Am the life of the party|Sympathise with others’ feelings|\
    Get chores done right away|Have frequent mood swings|Have a vivid imagination|Don't talk a lot|\
    Am not interested in other people's problems|Often forget to put things back in their proper place|\
    Am relaxed most of the time|Am not interested in abstract ideas|Talk to a lot of different people at parties|\
    Feel others' emotions|Like order|Get upset easily|Have difficulty understanding abstract ideas|\
    Keep in the background|Am not really interested in others|Make a mess of things|Seldom feel blue|\
    Don't have a good imagination";

/// Answers from 1 to `top`, about as consistent as real ones. The first person is highest in every trait.
fn answers(key: &str, top: u8, people: usize, seed: u64) -> String {
    let (mut random, top) = (Rng::new(seed, &["answers"]), f64::from(top));
    let row = |person| {
        let levels = [(); 5].map(|()| if person == 0 { 9.0 } else { random.normal(0.0, 0.2) });
        let answer = |item: char| {
            let level = levels["ocean".find(item.to_ascii_lowercase()).unwrap()] + random.normal(0.0, 0.25);
            let share = (0.5 + if item.is_uppercase() { -level } else { level }).clamp(0.0, 1.0);
            (1.0 + share * (top - 1.0)).round().to_string()
        };
        key.chars().map(answer).collect::<Vec<_>>().join(",") + "\n"
    };
    (0..people).map(row).collect()
}

fn numbered(stem: &str, count: usize) -> Vec<String> {
    (1..=count).map(|item| format!("{stem}{item}")).collect()
}

fn file(headers: &[String], rows: &str) -> String {
    format!("{}\n{rows}", headers.join(","))
}

fn in_words(rows: &str, words: &[&str]) -> String {
    rows.chars().map(|c| c.to_digit(10).map_or(c.to_string(), |step| words[step as usize - 1].to_owned())).collect()
}

#[test]
fn one_answer_to_everything_shows_the_keys() {
    for prefixes in [LETTERS, ["OPN", "CSN", "EXT", "AGR", "EST"]] {
        assert_eq!(traits(&table(questionnaire(prefixes, 10, "5")), 0), [70.0, 60.0, 50.0, 60.0, 80.0]);
    }
    let bfi = table(questionnaire(LETTERS, 5, "6").replace("\n6,6,", "\n0,NA,"));
    assert_eq!(traits(&bfi, 0), [66.7, 60.0, 60.0, 80.0, 100.0]);
}

#[test]
fn published_questionnaires_are_known_however_their_items_are_headed() {
    let forms = TIPI_STATEMENTS.map(|statement| format!("\"I see myself as: [{statement}]\"")).to_vec();
    for (headers, key, top, questionnaire) in [
        (lettered(LETTERS, 10), IPIP_50, 5, Questionnaire::Ipip50),
        (numbered("IPIP_", 50), IPIP_50_AS_ASKED, 5, Questionnaire::Ipip50),
        (numbered("MiniIPIP_", 20), MINI_IPIP_AS_ASKED, 5, Questionnaire::MiniIpip),
        (lettered(["i", "c", "e", "a", "n"], 4), "oOOOcCcCeEeEaAaAnNnN", 5, Questionnaire::MiniIpip),
        (lettered(LETTERS, 4), "oOOOccCCeeEEaaAAnnNN", 5, Questionnaire::MiniIpip),
        (MINI_IPIP_STATEMENTS.split('|').map(str::to_owned).collect(), MINI_IPIP_AS_ASKED, 5, Questionnaire::MiniIpip),
        (numbered("tipi.", 10), TIPI, 7, Questionnaire::Tipi),
        (forms, TIPI, 7, Questionnaire::Tipi),
    ] {
        for seed in 0..10 {
            let table = table(file(&headers, &answers(key, top, 60, seed)));
            assert_eq!((table.form, traits(&table, 0)), (Form::Answers(questionnaire), [100.0; 5]), "{headers:?}");
            assert_eq!(table.warnings, []);
        }
    }
}

#[test]
fn a_key_that_is_not_the_answers_own_is_found_out() {
    for seed in 0..10 {
        let stops = |headers: &[String], key: &str, top, people, cause| {
            assert_stops(file(headers, &answers(key, top, people, seed)), &["does not fit", cause]);
        };
        stops(&lettered(LETTERS, 10), &IPIP_50.to_lowercase(), 5, 15, "reversed already");
        stops(&lettered(LETTERS, 10), "oooooOOOOOcccccCCCCCeeeeeEEEEEaaaaaAAAAAnnnnnNNNNN", 5, 20, "should go");
        stops(&lettered(LETTERS, 10), &IPIP_50.replacen('e', "E", 1), 5, 150, "\"E1\"");
        stops(&numbered("TIPI", 10), &TIPI.to_lowercase(), 7, 100, "reversed already");
        stops(&numbered("TIPI", 10), "oOcCeEaAnN", 7, 400, "TIPI");
    }
    // Without the first person, whose extreme answers make any key easy to judge.
    let is_found_out = |&seed: &u64| {
        let rows = answers(&IPIP_50.to_lowercase(), 5, 13, seed);
        let text = file(&lettered(LETTERS, 10), rows.split_once('\n').unwrap().1);
        read(text.as_bytes(), &TableOptions::default()).is_err_and(|error| error.to_string().contains("does not fit"))
    };
    assert!((0..20).filter(is_found_out).count() >= 18);
    let insisted = table_with(file(&numbered("TIPI", 10), &answers(&TIPI.to_lowercase(), 7, 100, 0)), &keyed("tipi"));
    assert!(insisted.warnings[0].cause.contains("does not fit"));
}

#[test]
fn a_questionnaire_on_another_scale_is_not_given_its_own() {
    assert_stops(file(&numbered("TIPI", 10), &answers(TIPI, 5, 40, 0)), &["no value is above 5", "--scale 1-5"]);
    assert_stops(file(&lettered(LETTERS, 10), &answers(IPIP_50, 7, 40, 0)), &["outside the scale 1-5", "--scale 1-7"]);
    let coded = file(&lettered(LETTERS, 10), &answers(IPIP_50, 5, 40, 0).replacen("5,1,", "5,-99,", 1));
    assert_stops(&coded, &["\"-99\" under \"O2\"", "--missing -99"]);
    assert_eq!(traits(&table_with(&coded, &missing("-99")), 0), [100.0; 5]);
}

#[test]
fn answers_in_words_score_as_their_numbers_do() {
    let five = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly Agree"];
    let labelled = ["1 - Strongly disagree", "2", "Neutral (3)", "4", "5 = Strongly agree"];
    let six = [
        "Very Inaccurate",
        "Moderately Inaccurate",
        "Slightly Inaccurate",
        "Slightly Accurate",
        "Moderately Accurate",
        "Very Accurate",
    ];
    let seven = [
        "Disagree strongly",
        "Disagree moderately",
        "Disagree a little",
        "Neither agree nor disagree",
        "Agree a little",
        "Agree moderately",
        "Agree strongly",
    ];
    for words in [&five[..], &labelled, &six, &seven] {
        let (headers, rows) = (numbered("TIPI", 10), answers(TIPI, words.len() as u8, 40, 0));
        let mut options = keyed("tipi");
        options.scale = format!("1-{}", words.len()).parse().ok();
        let wanted = table_with(file(&headers, &rows), &options).people;
        let worded = file(&headers, &in_words(&rows, words));
        assert_eq!(table_with(&worded, &options).people, wanted, "{words:?}");
        if words != labelled {
            assert_eq!(table(&worded).people, wanted, "{words:?}");
        }
    }
    let (headers, mild) = (numbered("TIPI", 10), answers(TIPI, 7, 40, 0).replace('1', "2").replace('7', "6"));
    let wanted = table(file(&headers, &mild)).people;
    assert_eq!(table(file(&headers, &in_words(&mild, &seven))).people, wanted, "nobody chose \"strongly\"");
    let plain = ["", "Disagree", "Somewhat disagree", "Neutral", "Somewhat agree", "Agree", ""];
    let plain = file(&headers, &in_words(&mild, &plain));
    assert_stops(&plain, &["5 steps"]);
    assert_eq!(table(format!("Rated on a 7-point scale\n{plain}")).people[0].traits, wanted[0].traits);
    let two = file(&numbered("TIPI", 10), &in_words(&answers(TIPI, 2, 3, 0), &["Disagree", "Agree"]));
    assert_stops(two, &["2 steps"]);
    let odd =
        file(&numbered("TIPI", 10), &in_words(&answers(TIPI, 5, 3, 0), &five).replacen("Strongly Agree", "Often", 1));
    assert_stops(odd, &["\"Often\" under \"TIPI1\""]);
}

#[test]
fn a_users_key_may_be_written_in_three_ways() {
    let text = file(&numbered("Q", 10), &answers(TIPI, 5, 40, 0));
    assert_stops(&text, &["\"Q1\" to \"Q10\" are items of a questionnaire whose key Mien lacks"]);
    let rows =
        |row: &dyn Fn(usize, char) -> String| TIPI.chars().zip(1..).map(|(of, item)| row(item, of)).collect::<String>();
    let sign = |of: char| if of.is_uppercase() { -1 } else { 1 };
    let matrix_row = |item, of: char| {
        let cells =
            ['o', 'c', 'e', 'a', 'n'].map(|it| (sign(of) * i32::from(of.eq_ignore_ascii_case(&it))).to_string());
        format!("{item};{}\n", cells.join(";"))
    };
    for key in [
        "Extraversion: 1, 6R\nAgreeableness: 2R, 7\nConscientiousness: 3, 8R\nEmotional Stability: 4R, 9\nOpenness: 5, 10R".to_owned(),
        "# Ours\nE,Q1,-Q6\nA,-q2,q7\nC,Q3,-Q8\nN,Q4,-Q9\nO,Q5,-Q10\n".to_owned(),
        "item,trait,reversed\n".to_owned() + &rows(&|item, of| format!("Q{item},{of},{}\n", of.is_uppercase())),
        "Item\tScale\tKeyed\n".to_owned() + &rows(&|item, of| format!("Q_{item}\t{of}\t{}\n", sign(of))),
        "item;O;C;E;A;N\n".to_owned() + &rows(&matrix_row),
    ] {
        let table = table_with(&text, &keyed(&key));
        assert_eq!((table.form, traits(&table, 0)), (Form::AnswersByOwnKey, [100.0; 5]), "{key}");
    }
}

#[test]
fn a_faulty_key_says_what_is_wrong() {
    for (key, cause) in [
        ("hello", "not a scoring key"),
        ("O: 1\nC: 2\nE: 3\nA: 4", "no item for neuroticism"),
        ("O: 1\nC: 2\nE: 3\nA: 4\nN: -1", "\"1\" twice"),
        ("O: 1\nHonesty: 2", "line 2"),
        ("item,trait\nQ1,O", "which items are reversed"),
        ("item,trait,reversed\nQ1,O,-1", "\"-1\" does not say"),
    ] {
        let message = ScoringKey::read(key.as_bytes(), None).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
