mod causes;
mod checks;
mod files;
mod tuning;

use std::sync::Arc;

use mien_analysis::scenes::CheckOptions;
use mien_analysis::suite::{Suite, SuiteTuner, SuiteTuning, TargetReport};
use mien_program::defs::Program;
use mien_program::files::format::Kind;
use mien_testing::{Files, ObstacleCourse};
use serde_json::{Value, json};

/// Two people, and one stage with this weight for falling against 1 for going on.
fn course(fall: f64) -> ObstacleCourse {
    ObstacleCourse { people: 2, stages: vec![[1.0, 0.5, fall]] }
}

fn falls(chance: f64) -> Value {
    json!({"seconds": 3, "happens": "at(course, down)", "chance": chance})
}

fn with_targets(files: Files, targets: Value) -> (Arc<Program>, Suite) {
    let program = files.set("t.targets/targets", targets).program();
    let mut suite = Suite::default();
    assert_eq!(suite.add(&program, program.source.find(Kind::Targets, "t").expect("a result"), None), []);
    (program, suite)
}

fn check(files: Files, targets: Value) -> Vec<TargetReport> {
    let (program, suite) = with_targets(files, targets);
    suite.check(&program, CheckOptions::default(), &|_| true).expect("a result")
}

fn tune(files: Files, targets: Value) -> SuiteTuning {
    let (program, suite) = with_targets(files, targets);
    let options = CheckOptions::default();
    SuiteTuner { program: &program, suite: &suite, only: None, may_add: false, options }
        .tune(&|_| true)
        .expect("a result")
}
