use std::path::Path;

use mien_interop::diagrams::{ImportError, holds_a_machine, import_bytes};

use super::{check, read_as, refused};

pub const MOODS: &str = "state,calm,cross,gone\ncalm,0.6,0.3,0.1\ncross,0.2,0.5,0.3\ngone,0,0,1\n";
const AB: &str = "a | a>a 0.25, a>b 0.75, b>a 1 | ";

#[test]
fn rows_lead_to_columns() {
    let edges = "calm>calm 0.6, calm>cross 0.3, calm>gone 0.1, cross>calm 0.2, cross>cross 0.5, cross>gone 0.3";
    check(MOODS, None, &format!("calm | {edges} | gone"), &["only to itself"]);
}

#[test]
fn a_matrix_is_the_same_however_it_is_saved() {
    let spellings = [
        "\u{feff},a,b\r\na,0.25,0.75\r\nb,1,0\r\n",
        "sep=;\nfrom/to;a;b\na;0,25;0,75\nb;1,0;\n",
        "\ta\tb\na\t25%\t75%\nb\t100%\t-\n",
        "Moods,,,\n,,,\n,,a,b\n,a,25,75\n,b,100,0\nSource: us,,,\n",
        "\"a\",\"b\"\n\"a\",1/4,3/4\n\"b\",1,0\n",
        "a, b\n0.25, 0.75\n1, 0\n",
        ",a,b\n1,0.25,0.75\n2,1,0\n",
        "a,state,b\n0.25,a,0.75\n1,b,0\n",
        ",state,a,b\n0,a,0.25,0.75\n1,b,1,0\n",
        ",to a,to b\na,0.25,0.75\nb,1,0\n",
        "next,a,b\ncur,,\na,0.25,0.75\nb,1,0\n",
        "\"a\" \"b\"\n\"a\" 0.25 0.75\n\"b\" 1 0\n",
        ",a,b,Total\na,0.25,0.75,1\nb,1,0,1\nTotal,1.25,0.75,2\n",
    ];
    read_as(&spellings.map(|text| (text, AB)));
    read_as(&[
        ("0.25,0.75\n1,0\n", "1 | 1>1 0.25, 1>2 0.75, 2>1 1 | "),
        ("# Moods, by day\n2.5e-01  7.5e-01\n1.0e+00 0.0e+00\n", "1 | 1>1 0.25, 1>2 0.75, 2>1 1 | "),
        ("next,0,1\ncur,,\n0,0.25,0.75\n1,1,0\n", "0 | 0>0 0.25, 0>1 0.75, 1>0 1 | "),
        (",b,a\nb,,\na,0.75,0.25\n", "a | a>b 0.75, a>a 0.25 | b"),
        (",0,1\n0,0.25,0.75\n1,1,0\n", "0 | 0>0 0.25, 0>1 0.75, 1>0 1 | "),
        (",b,a\na,0.75,0.25\nb,0,1\n", "a | a>b 0.75, a>a 0.25, b>a 1 | "),
        (",a,won\nStart,1,0\na,0.5,0.5\n", "Start | Start>a 1, a>a 0.5, a>won 0.5 | won"),
    ]);
}

#[test]
fn columns_counts_and_rates_are_told_by_their_sums() {
    check(",a,b\na,0.25,1\nb,0.75,0\n", None, AB, &["from column to row"]);
    check(",a,b\na,1,3\nb,1,0\n", None, "a | a>a 1, a>b 3, b>a 1 | ", &["counts", "sum to 4"]);
    check(",a,b\na,-1,1\nb,0,0\n", None, "a | a>b 1 | b", &["rates"]);
    let counts = "a | a>a 9, a>b 1, b>a 5, b>b 5 | ";
    read_as(&[
        ("to\\from,a,b\na,9,5\nb,1,5\n", counts),
        ("next,a,b,All\ncur,,,\na,9,1,10\nb,5,5,10\nAll,14,6,20\n", counts),
        ("Next,A,B\ncur,,\na,9,1\nb,5,5\nAll,14,6\nTotal,28,12\n", &counts.to_uppercase()),
        ("cur,a,b\nnext,,\na,9,5\nb,1,5\n", counts),
        (",a,b\na,976.5,109.4\nb,144.7,0\n", "a | a>a 976.5, a>b 109.4, b>a 144.7 | "),
    ]);
}

#[test]
fn a_row_with_no_column_is_a_start_unless_it_may_be_a_slip() {
    let outline = "door | door>shop 1, shop>shop 0.6, shop>exit 0.4 | exit";
    check("from,shop,exit\ndoor,1,0\nshop,0.6,0.4\n", None, outline, &["\"door\" has no column"]);
    refused(",calm,cross\ncorss,1,0\ncalm,0.5,0.5\n", None, "\"corss\" has no column");
    refused(",calm,cross\ncalm,0.5,0.5\nangry,1,0\n", None, "\"angry\" has no column");
}

#[test]
fn a_list_of_transitions_is_refused_as_that() {
    for list in ["from,to,prob\na,b,0.9\na,c,0.1\n", "Source;Target\n1;2\n2;1\n", "a,b,0.9\na,c,0.1\nb,a,1\nc,b,1\n"] {
        let refusal = import_bytes(Path::new("t.csv"), list.as_bytes(), None).unwrap_err();
        assert!(format!("{refusal:?}").contains("a list of transitions"), "{refusal:?}");
    }
    read_as(&[(",source,target\nsource,0,1\ntarget,0,0\n", "source | source>target 1 | target")]);
}

#[test]
fn a_faulty_matrix_is_refused_at_its_row() {
    refused(",a,b\na,0.5,0.5\nb,0.7,0.7\n", None, ":3:1: The row of \"b\" sums to 1.4");
    refused(",a,b\na,0.5,5\nb,0.7,0.3\n", None, "sums to 5.5");
    refused("0.5 0.5\n0.7 0.7\n", None, "sums to 1.4");
    refused(",a,b\na,0.5,half\nb,1,0\n", None, "\"half\" is not a chance");
    refused(",a,b\na,0,5,0,5\nb,1,0\n", None, "4 numbers");
    refused(",calm,cross\ncalm,0.5,0.5\ncorss,1,0\n", None, "\"corss\" has no column");
    refused(",a,b\na,0.5,0.5\na,1,0\n", None, "already");
}

#[test]
fn a_table_of_people_is_never_taken_for_a_matrix() {
    let folder = tempfile::tempdir().unwrap();
    let holds = |name: &str, bytes: &[u8]| {
        std::fs::write(folder.path().join(name), bytes).unwrap();
        holds_a_machine(&folder.path().join(name))
    };
    for people in
        ["name,O,C\nAda,0.5,0.5\nBen,0.2,0.8\n", "O,C\n1,2\n3,4\n", "id,O,C\n1,1,2\n2,3,4\n", "1\t2\t3\n4\t5\t1\n"]
    {
        assert!(!holds("t.csv", people.as_bytes()) && !holds("t.txt", people.as_bytes()), "{people}");
        assert!(matches!(import_bytes(Path::new("t.csv"), people.as_bytes(), None), Err(ImportError::Faulty(_))));
    }
    assert!(holds("m.csv", MOODS.as_bytes()) && holds("m.csv", b",\xe0,\xe1\n\xe0,0.5,0.5\n\xe1,0.7,0.7\n"));
    assert!(holds("chart.xml", super::scxml::GUARD.as_bytes()) && holds("plan.txt", b"digraph { a -> b }"));
}
