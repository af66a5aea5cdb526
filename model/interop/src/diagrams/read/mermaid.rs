//! A Mermaid diagram's front matter and header.

use super::graph::SourceGraph;
use super::mermaid_parser::{MermaidParser, plain};
use super::report::ImportReport;
use super::scan::{first_word, is_among, lines, offset_in};
use super::{flowchart, state_diagram};

const STATE_HEADERS: &str = "statediagram statediagram-v2";
const FLOWCHART_HEADERS: [&str; 4] = ["flowchart", "flowchart-elk", "flowchart-v2", "graph"];

/// The lines of the front matter, and the text from the header on.
fn parts(text: &str) -> (Vec<&str>, &str) {
    let (mut lines, mut front) = (lines(text).peekable(), Vec::new());
    while let Some(line) = lines.next_if(|line| *line == "---" || line.starts_with("%%")) {
        if line == "---" {
            front.extend(lines.by_ref().take_while(|line| *line != "---"));
        } else if line.starts_with("%%{") {
            front.push(line);
            if !line.contains("}%%") {
                lines.find(|line| line.contains("}%%"));
            }
        }
    }
    (front, &text[lines.next().map_or(text.len(), |line| offset_in(text, line))..])
}

/// The word that says what kind of diagram this is.
pub fn header(text: &str) -> Option<&str> {
    first_word(parts(text).1).0.split(';').next()
}

pub fn is_state_diagram(text: &str) -> bool {
    header(text).is_some_and(|word| is_among(word, STATE_HEADERS))
}

pub fn is_mermaid(text: &str) -> bool {
    is_state_diagram(text) || header(text).is_some_and(|word| FLOWCHART_HEADERS.contains(&word))
}

pub fn read<'a>(text: &'a str, graph: &mut SourceGraph<'a>, report: &mut ImportReport<'a>) {
    let (front, body) = parts(text);
    for line in front {
        match line.split_once(':') {
            Some(("title", title)) => graph.notes.push(plain(title)),
            Some((key, value)) if !value.is_empty() => report.styling(key.trim_start_matches(['%', '{'])),
            _ => {}
        }
    }
    let word_end = |text: &str| text.find(|c: char| c.is_whitespace() || c == ';').unwrap_or(text.len());
    let body = body[word_end(body)..].trim_start_matches([' ', '\t']);
    let (word, rest) = body.split_at(word_end(body));
    let body = if is_among(word, "tb td bt lr rl br v ^ < >") { rest } else { body };
    let mut parser = MermaidParser::new(graph, report);
    if is_state_diagram(text) {
        state_diagram::read(&mut parser, body);
    } else {
        flowchart::read(&mut parser, body);
    }
    parser.finish();
}
