//! An outcome as traits and weights vary.

use mien_analysis::forecasts::{Lever, Metric, MetricStudy};
use mien_base::ids::{TraitId, TransitionId};
use mien_program::defs::AssumedScope;

use super::support::{EXTRAVERSION, drawn};

/// It ends in `y` with the chance of extraversion times openness.
const TWO_GATES: &str = r#"a>b "weights": {"extraversion": 1}
    a>z "weights": {"introversion": 1}
    b>y "weights": {"openness": 1}
    b>z "weights": {"conventionality": 1}"#;

fn study<T>(machine: &str, ask: impl FnOnce(MetricStudy<'_>) -> Option<T>) -> Option<T> {
    let (program, id) = drawn(&[machine]);
    let scope = AssumedScope { program: &program, personality: &program.vocabulary.default_personality(), values: &[] };
    ask(MetricStudy::new(id, scope, &Metric::Reach { marked: program.machines[id].marked("y"), within: None }))
}

#[test]
fn sweeps_go_through_one_trait_or_two() {
    let line = study(TWO_GATES, |study| study.against_trait(EXTRAVERSION, 3, &|_| true)).unwrap();
    assert_eq!(
        line.iter().map(|it| (it.value, it.interval)).collect::<Vec<_>>(),
        [(0.0, None), (0.25, None), (0.5, None)]
    );
    let map = study(TWO_GATES, |study| study.against_two([TraitId(1), EXTRAVERSION], 2, &|_| true)).unwrap();
    assert_eq!(map.iter().map(|figure| figure.value).collect::<Vec<_>>(), [0.0, 0.0, 0.5, 0.5]);
    assert_eq!(study(TWO_GATES, |study| study.against_trait(EXTRAVERSION, 9, &|done| done < 0.5)), None);
}

#[test]
fn only_what_moves_an_outcome_is_a_lever() {
    let levers = study(TWO_GATES, |study| study.leverage(&|_| true)).unwrap();
    let changes =
        |lever: Lever| levers.iter().find(|it| it.lever == lever).unwrap().changes.map(|it| (it * 1200.0).round());
    assert_eq!(levers.len(), 6);
    assert!(matches!(levers[0].lever, Lever::Trait(_)));
    assert_eq!(changes(Lever::Trait(EXTRAVERSION)), [-120.0, 120.0]);
    assert_eq!(changes(Lever::Weight(TransitionId(1), Some("introversion".into()))), [100.0, -100.0]);
}

#[test]
fn a_machine_that_changes_what_it_reads_is_sampled() {
    let haggle = r#"a>a "do": "lower", "when": "price > 0", "weights": {"extraversion": 1}
        a>z "when": "price > 0", "weights": {"introversion": 1}
        a>y "when": "price == 0""#;
    let line = study(haggle, |study| study.against_trait(EXTRAVERSION, 3, &|_| true)).unwrap();
    let [low, high] = line[1].interval.unwrap();
    assert!(
        line[0].value == 0.0 && line[2].value == 1.0 && (line[1].value - 0.125).abs() < high - low && high - low < 0.04,
        "{line:?}"
    );
}
