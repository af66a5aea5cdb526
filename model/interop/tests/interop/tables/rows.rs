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
        "Highest,5,5,5,4,5\nLowest,1,1,1,1,2\nMax possible,5,5,5,5,5",
        "Mode,3,3,3,3,3",
        "25%,2.5,1.8,3.3,1.8,2.8\n75%,4.4,3.5,4.6,3.3,4.5",
        "Class norm,3.2,3.2,3.2,3.2,3.2",
        "Mediana,3.6,2.5,4.2,2.5,3.65",
        ",3.6,2.5,4.2,2.5,3.65",
    ] {
        let table = table(format!("{FOUR}{footer}"));
        assert_eq!((table.people.len(), table.skipped.len()), (4, footer.lines().count()), "{footer}");
    }
}

#[test]
fn statistics_under_unknown_labels_are_known_by_their_values() {
    let six = format!("{FOUR}Eli,2.2,4.1,2.5,3.3,1.4\nFay,3.7,1.5,3.1,4.6,2.6\n");
    let footer = "Keskiluku,3.35,2.5,3.55,3.15,2.8\nSuurin,5,5,5,4.6,5\n";
    assert_eq!(table(format!("{six}{}", footer.lines().next().unwrap())).people.len(), 6);
    assert_eq!(table(format!("{six}{}", footer.replace("Suurin", "Highest"))).people.len(), 6);
    // Only the last rows can be statistics, and someone may well be in the middle of everything.
    assert_eq!(table(format!("{six}{footer}Gus,2,3,4,2,3")).people.len(), 9);
    let middle = "name,O,C,E,A,N\nAda,5,5,5,5,5\nBen,1,1,1,1,1\nDee,4,2,4,2,4\nEli,2,4,2,4,2\nCy,3,3,3,3,3";
    assert_eq!(table(middle).people.len(), 5);
    assert_eq!(table("done,O,C,E,A,N\n100%,1,2,3,4,5\n100%,5,4,3,2,1\n50%,2,2,3,4,4").people.len(), 3);
}

#[test]
fn a_legend_in_a_header_must_run_the_way_of_its_name() {
    let text = |legend: &str| format!("O,C,E,A,\"Neuroticism {legend}\"\n1,2,3,4,5");
    for legend in ["(low = anxious)", "(-)", "(high = calm)", "(higher = better)", "(1 = neurotic, 5 = stable)"] {
        assert_stops(text(legend), &["neuroticism or its opposite"]);
    }
    for legend in ["(high = anxious)", "(higher = more)", "(low = less neurotic)", "(1 = calm, 5 = anxious)", "(n = 9)"]
    {
        assert_eq!(traits(&table(text(legend)), 0)[4], 100.0, "{legend}");
    }
}

#[test]
fn people_may_have_a_statistics_name() {
    for rows in [
        "Max,2,3,4,3,2",
        "Max S.,2,3,4,3,2",
        "Norm,2,3,4,3,2",
        "Average Joe,3,3,3,3,3",
        "SD,2,3,4,3,2\nMean,3,3,3,3,3",
        "Subtotal,9,9,9,9,9\nMin,2,3,4,3,2",
    ] {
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
