//! Which rows are people, and which way a column runs.

use super::{assert_stops, table, traits};

const FOUR: &str = "name,O,C,E,A,N\nAda,5,5,5,4,5\nBen,1,1,1,1,2\nCy,3,3,4,3,3\nDee,4.2,2,4.4,2,4.3\n";

#[test]
fn rows_of_statistics_are_no_people() {
    for footer in [
        "SD,1.74,1.71,1.78,1.29,1.34\nMean,3.3,2.75,3.6,2.5,3.58",
        "M,3.3,2.75,3.6,2.5,3.58\nSD,1.7,1.7,1.8,1.3,1.3",
        ",3.3,2.75,3.6,2.5,3.575",
        "Keskiarvo,3.3,2.75,3.6,2.5,3.58",
        "Valid N (listwise),4,4,4,4,4\nStd. Error of Mean,.87,.85,.89,.65,.67\nMode,1,1,1,1,2\nRange,4,4,4,3,3",
        "count,4,4,4,4,4\nmean,3,3,3,3,3\nstd,1,1,1,1,1\nmin,1,1,1,1,2\n25%,2,2,2,2,2\nmax,5,5,5,4,5",
        "Max,5,5,5,4,5\nMin,1,1,1,1,2",
        "Average score:,3,3,3,3,3",
    ] {
        let table = table(format!("{FOUR}{footer}"));
        assert_eq!((table.people.len(), table.skipped.len()), (4, footer.lines().count()), "{footer}");
    }
}

#[test]
fn people_may_have_a_statistics_name() {
    for rows in
        ["Max,2,3,4,3,2", "Average Joe,3,3,3,3,3", "SD,2,3,4,3,2\nMean,3,3,3,3,3", "Subtotal,9,9,9,9,9\nMin,2,3,4,3,2"]
    {
        assert_eq!(table(format!("{FOUR}{rows}")).people.len(), 5, "{rows}");
    }
}

#[test]
fn opposites_are_reversed() {
    let opposites = "Closedness,Unconscientious,Intraversion,self_disagreeableness,Emotionally Stable";
    assert_eq!(traits(&table(format!("{opposites}\n5,5,5,5,1")), 0), [0.0, 0.0, 0.0, 0.0, 100.0]);
}

#[test]
fn a_column_that_could_run_either_way_stops_the_reading() {
    for header in ["Introversion-Extraversion", "Extraversion (reversed)", "extraversion_r", "low extraversion"] {
        assert_stops(format!("O,C,{header},A,N\n1,2,3,4,5"), &["extraversion or its opposite"]);
    }
}

#[test]
fn tables_that_only_look_like_people_are_refused() {
    let names = ["openness", "conscientiousness", "extraversion", "agreeableness", "neuroticism"];
    let correlations = names.map(|name| format!("{name},1,0.2,0.3,0.1,0.4\n")).concat();
    assert_stops(format!(",O,C,E,A,N\n{correlations}"), &["correlations"]);
    assert_stops("A,B,C,D,E,F,N,O\n1,2,3,4,5,1,2,3", &["alphabet"]);
    assert_stops(
        "pre_o,pre_c,pre_e,pre_a,pre_n,post_o,post_c,post_e,post_a,post_n\n1,2,3,4,5,5,4,3,2,1",
        &["several sets"],
    );
    assert_stops(
        "Honesty,Emotionality,Extraversion,Agreeableness,Conscientiousness,Openness\n1,2,3,4,5,3",
        &["HEXACO"],
    );
}
