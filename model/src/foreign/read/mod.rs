//! Each reader fills in a [`Sketch`], which then becomes a machine by one set of rules.

mod dot;
mod dot_tokens;
mod explicit;
mod finish;
mod flatten;
mod flowchart;
mod label;
mod markup;
mod mermaid;
mod report;
mod sketch;
mod state_diagram;

pub use explicit::{chain, is_chain, labels};
pub use report::Report;
pub use sketch::Sketch;

type Reader = for<'a> fn(&'a str, &mut Sketch<'a>, &mut Report<'a>);

/// Reads the file's diagram or, in Markdown, the first that can be a machine.
pub fn diagram<'a>(sketch: &mut Sketch<'a>, report: &mut Report<'a>) {
    let text = report.text;
    let blocks = if reader_of(text).is_some() { vec![text] } else { markup::fenced_diagrams(text) };
    let is_state_diagram = |block: &&str| mermaid::header(block).is_some_and(mermaid::is_state_header);
    let first_readable = || blocks.iter().position(|block| reader_of(block).is_some());
    let chosen = blocks.iter().position(is_state_diagram).or_else(first_readable);
    let Some((chosen, read)) = chosen.and_then(|index| Some((index, reader_of(blocks[index])?))) else {
        return refuse(blocks.first().unwrap_or(&text), report);
    };
    for (_, block) in blocks.iter().enumerate().filter(|(index, _)| *index != chosen) {
        let way_out = "A machine is made from one diagram. Put this one in a file of its own to import it.";
        report.warning(lines(block).next().unwrap_or(block), "This other diagram is not read", way_out);
    }
    read(blocks[chosen], sketch, report);
    if !report.has_errors() {
        sketch.flatten(report);
    }
}

fn reader_of(text: &str) -> Option<Reader> {
    if dot::is_dot(text) {
        return Some(dot::read);
    }
    mermaid::header(text).filter(|word| mermaid::is_known_header(word)).map(|_| mermaid::read as Reader)
}

fn refuse(text: &str, report: &mut Report<'_>) {
    let at = mermaid::header(text).unwrap_or_default();
    if text.contains("endmodule") {
        let way_out = "Build it with PRISM's -exportmodel NAME.tra,lab, and import the .tra.";
        return report.error(at, "This is a program in the PRISM language, not an explicit chain", way_out);
    }
    let way_out = "Give a Mermaid stateDiagram or flowchart, a DOT digraph, or a PRISM or Storm .tra.";
    report.error(at, "There is no diagram or chain here that can be a machine", way_out);
}

/// The lines that are not blank, trimmed, whatever ends them.
fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty())
}

/// Where `part` begins, which must be a slice of `text`.
fn offset_in(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// The first word, and what follows it, trimmed.
fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()));
    (word, rest.trim_start())
}
