//! Telling Mien's earlier outputs from other tools' files of the same format.

use mien_interop::diagrams::{ExportFormat, export};
use mien_program::compile::compile;
use mien_program::defs::AssumedScope;
use mien_program::files::output::{OutputGuard, OutputKind};
use mien_testing::{Files, load_shipped};

fn may_replace(text: &str, kind: OutputKind) -> bool {
    let file = tempfile::NamedTempFile::new().expect("a file");
    std::fs::write(&file, text).expect("room");
    OutputGuard::default().check(file.path(), kind).is_ok()
}

#[test]
fn a_trace_is_known_by_any_of_its_lines_and_when_cut_short() {
    let lines = Files::shipped("cafe").run(1).play(20.0).0;
    let whole: String = lines.iter().map(|line| format!("{line}\n")).collect();
    assert!(may_replace(&whole, OutputKind::Trace) && may_replace(&whole[..1000], OutputKind::Trace));
    for kind in ["noticed", "rule", "goal", "decision", "act", "profile"] {
        let line = lines.iter().find(|line| line["kind"] == kind).unwrap();
        assert!(may_replace(&format!("{line}\n"), OutputKind::Trace), "{line}");
    }
    assert!(may_replace("{\"tick\":3,\"kind\":\"input\",\"input\":\"reload\"}\r\n", OutputKind::Trace));
}

#[test]
fn every_export_is_known_as_an_earlier_one() {
    let program = &compile(&load_shipped("square")).program;
    let scope = AssumedScope { program, personality: &program.vocabulary.default_personality(), values: &[] };
    for (machine, ..) in program.machines.iter() {
        for (format, kind) in [(ExportFormat::Dot, OutputKind::Dot), (ExportFormat::Mermaid, OutputKind::Mermaid)] {
            let text = export(machine, &scope, format).unwrap().text;
            assert!(may_replace(&text, kind), "{text}");
        }
    }
}

#[test]
fn a_file_that_only_begins_alike_is_kept() {
    for (text, kind) in [
        ("{\"tick\":1,\"kind\":\"spawn\",\"hp\":3}\n", OutputKind::Trace),
        ("{\"tick\":1,\"kind\":\"goal\",\"team\":\"red\"}\n", OutputKind::Trace),
        ("{\"tick\":1,\"kind\":\"input\",\"input\":\"jump\"}\n{\"tick\":2,\"kind\":\"hit\"}\n", OutputKind::Trace),
        ("// For the paper.\ndigraph \"g\" {\n  rankdir=LR;\n}\n", OutputKind::Dot),
        ("stateDiagram-v2\n    %% For the guard\n    direction LR\n    a --> b\n", OutputKind::Mermaid),
        ("{\"joints\":[\"hips\",\"knee\"]}", OutputKind::Joints),
    ] {
        assert!(!may_replace(text, kind), "{text}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_descriptor_is_written_to_only_if_it_was_opened_for_that() {
    use std::os::fd::AsRawFd;

    let file = tempfile::NamedTempFile::new().unwrap();
    let reader = std::fs::File::open(&file).unwrap();
    let check = |fd: i32| OutputGuard::default().check(format!("/dev/fd/{fd}").as_ref(), OutputKind::Trace);
    assert!(check(file.as_raw_fd()).is_ok());
    assert!(check(reader.as_raw_fd()).unwrap_err().to_string().contains("read-only"));
}
