//! Verdicts as JUnit XML, with a suite for each targets file.

use std::io::{self, Write};

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::Case;
use crate::cli::escape::printable;

pub fn write(out: impl Write, cases: &[Case<'_>]) -> io::Result<()> {
    let mut xml = Writer::new_with_indent(out, b' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    group(&mut xml, "testsuites", "mien test", cases, |xml| {
        cases.chunk_by(|a, b| a.report.file == b.report.file).try_for_each(|cases| {
            let file = text(&cases[0].report.file.to_string_lossy());
            group(xml, "testsuite", &file, cases, |xml| cases.iter().try_for_each(|case| test_case(xml, &file, case)))
        })
    })?;
    writeln!(xml.get_mut())
}

fn group<W: Write>(
    xml: &mut Writer<W>,
    tag: &str,
    name: &str,
    cases: &[Case<'_>],
    content: impl FnOnce(&mut Writer<W>) -> io::Result<()>,
) -> io::Result<()> {
    let [tests, failures] =
        [cases.len(), cases.iter().filter(|case| !case.report.passed).count()].map(|it| it.to_string());
    let attributes = [("name", name), ("tests", &tests), ("failures", &failures), ("errors", "0")];
    xml.create_element(tag).with_attributes(attributes).write_inner_content(content).map(drop)
}

fn test_case(xml: &mut Writer<impl Write>, file: &str, Case { report, recording }: &Case<'_>) -> io::Result<()> {
    let name = text(&format!("{}. {}", report.index + 1, report.description));
    let figures = format!("Wanted {}, and observed {}.", report.wanted_text(), report.observed_text());
    let recording = recording.as_ref().map(|path| format!("Recording: {}", path.display()));
    let lines = [Some(figures.clone()), report.remark.clone(), recording].into_iter().flatten();
    let details = lines.map(|line| text(&line)).collect::<Vec<_>>().join("\n");
    let case = xml.create_element("testcase").with_attributes([("name", &*name), ("classname", file)]);
    let content = |xml: &mut Writer<_>| {
        let element = match report.passed {
            true => xml.create_element("system-out"),
            false => xml.create_element("failure").with_attribute(("message", &*figures)),
        };
        element.write_text_content(BytesText::new(&details)).map(drop)
    };
    case.write_inner_content(content).map(drop)
}

/// XML cannot hold control characters or these two, even escaped.
fn text(words: &str) -> String {
    printable(words).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
