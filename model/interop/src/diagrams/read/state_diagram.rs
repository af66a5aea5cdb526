//! The statements of a Mermaid state diagram.

use std::mem;

use mien_json::diagnostic::quoted;

use super::graph::NodeRole;
use super::mermaid_parser::{MermaidParser, is_statement_over, plain, skip_spaces, up_to_end};
use super::scan::{is_among, lines, offset_in, split_line};
use crate::diagrams::exact::ExportMetadata;

/// What the last statement was about, for a brace on the next line, or the comment that an export puts there.
#[derive(Clone, Copy)]
enum LastStatement {
    Other,
    State(usize),
    Edge,
}

pub fn read<'a>(parser: &mut MermaidParser<'a, '_>, text: &'a str) {
    let mut last = LastStatement::Other;
    parser.statements(text, |parser, text| statement(parser, text, &mut last));
}

fn statement<'a>(parser: &mut MermaidParser<'a, '_>, text: &'a str, last: &mut LastStatement) -> Option<&'a str> {
    if text.starts_with("%%") || text.starts_with('#') {
        let (comment, rest) = split_line(text);
        match (comment.strip_prefix("%% mien ").and_then(ExportMetadata::parse), *last) {
            (Some(exact), LastStatement::State(state)) => parser.graph.states[state].restore(exact),
            (Some(exact), LastStatement::Edge) => parser.graph.edges.last_mut()?.restore(&exact),
            _ => {}
        }
        return Some(rest);
    }
    let before = mem::replace(last, LastStatement::Other);
    if let Some(rest) = text.strip_prefix('}') {
        return parser.close().map(|()| rest);
    }
    if let (Some(rest), LastStatement::State(state)) = (text.strip_prefix('{'), before) {
        parser.open(state, &text[..1]);
        return Some(rest);
    }
    if text.starts_with("--") && is_statement_over(skip_spaces(text.trim_start_matches('-'))) {
        let owner = parser.group().map_or("The diagram".to_owned(), |group| quoted(parser.graph.id(group)));
        parser
            .report
            .concurrent(&text[..2], &format!("{owner} has concurrent regions, which have no meaning in a machine"));
        return Some(split_line(text).1);
    }
    let (word, rest) = id(text)?;
    let is_keyword =
        |it: &str| word.eq_ignore_ascii_case(it) && !rest.starts_with(['-', ':']) && !is_statement_over(rest);
    if is_keyword("state") {
        declaration(parser, rest, last)
    } else if is_keyword("note") {
        note(parser, rest)
    } else {
        transitions(parser, text, last)
    }
}

/// An id, and what follows it and any spaces.
fn id(text: &str) -> Option<(&str, &str)> {
    let length = match text.strip_prefix('"') {
        Some(inner) => return inner.split_once('"').map(|(id, rest)| (id, skip_spaces(rest))),
        None if text.starts_with("[*]") => 3,
        None => {
            let ends = |&(at, c): &(usize, char)| {
                c.is_whitespace()
                    || ":;{}".contains(c)
                    || ["--", "->", "<<", "[[", "%%"].iter().any(|mark| text[at..].starts_with(mark))
            };
            text.char_indices().find(ends).map_or(text.len(), |(at, _)| at)
        }
    };
    (length > 0).then(|| (&text[..length], skip_spaces(&text[length..])))
}

fn after_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    id(text).filter(|(found, _)| found.eq_ignore_ascii_case(word)).map(|(_, rest)| rest)
}

/// A state belongs to the group that declares it or starts in it, or else to the last and innermost to mention it.
fn mention(parser: &mut MermaidParser<'_, '_>, id: &str, is_claimed: bool) -> usize {
    let state = parser.graph.state(id);
    if let Some(group) = parser.group() {
        let is_deeper = |known: usize| known != group && parser.graph.is_within(known, group);
        if !parser.graph.states[state].parent.is_some_and(is_deeper) {
            parser.graph.move_into(state, group, is_claimed);
        }
    }
    state
}

/// What follows `state`.
fn declaration<'a>(parser: &mut MermaidParser<'a, '_>, text: &'a str, last: &mut LastStatement) -> Option<&'a str> {
    let (first, rest) = id(text)?;
    let (name, label, rest) = match after_word(rest, "as").and_then(id) {
        Some((second, rest)) if text.starts_with('"') => (second, first, rest),
        Some((second, rest)) => (first, second, rest),
        None => (first, "", rest),
    };
    let state = mention(parser, name, true);
    parser.note(Some(state), label);
    *last = LastStatement::State(state);
    let mut rest = parser.after_class(rest);
    if let Some(marked) = rest.strip_prefix("<<").or(rest.strip_prefix("[[")) {
        let kind = split_line(marked).0.split_once(['>', ']'])?.0;
        if is_among(kind.trim(), "fork join") {
            parser.report.concurrent(kind, &format!("{} is a {} of concurrent branches", quoted(name), quoted(kind)));
        }
        parser.graph.states[state].is_pseudostate = is_among(kind.trim(), "choice");
        rest = skip_spaces(marked[kind.len()..].trim_start_matches(['>', ']']));
    }
    if let Some(inside) = rest.strip_prefix('{') {
        parser.open(state, name);
        return Some(inside);
    }
    let (words, rest) = label_in(parser, rest)?;
    parser.note(Some(state), words);
    Some(rest)
}

/// What follows `note`.
fn note<'a>(parser: &mut MermaidParser<'a, '_>, text: &'a str) -> Option<&'a str> {
    if text.starts_with('"') {
        let (words, rest) = id(text)?;
        parser.note(None, words);
        return Some(split_line(rest).1);
    }
    let (name, rest) = id(after_word(id(text)?.1, "of")?)?;
    let state = (name != "[*]").then(|| parser.graph.state(name));
    let last_line = || lines(rest).find(|line| *line == "end note" || line.ends_with(" end note"));
    let (words, rest) = if let Some(words) = rest.strip_prefix(':') {
        split_line(words)
    } else if let Some(line) = last_line() {
        let (words, rest) = rest.split_at(offset_in(rest, line) + line.len());
        (&words[..words.len() - "end note".len()], rest)
    } else {
        parser.report.error(name, "This note is never closed", "End it with end note.");
        parser.has_given_up = true;
        ("", "")
    };
    parser.note(state, words);
    Some(rest)
}

/// `A`, `A: words`, `A --> B: words`, and `A --> B --> C` too.
fn transitions<'a>(parser: &mut MermaidParser<'a, '_>, text: &'a str, last: &mut LastStatement) -> Option<&'a str> {
    let (mut names, mut rest) = (Vec::new(), text);
    loop {
        let (name, after) = id(rest)?;
        names.push(name);
        rest = parser.after_class(after);
        match rest.strip_prefix('-').and_then(|arrow| arrow.trim_start_matches('-').strip_prefix('>')) {
            Some(after) => rest = skip_spaces(after),
            None => break,
        }
    }
    let (words, rest) = label_in(parser, rest)?;
    let state = |parser: &mut MermaidParser<'a, '_>, name: &str, role, is_claimed| match (name, parser.group()) {
        ("[*]", group) => parser.graph.marker(role, group),
        _ => mention(parser, name, is_claimed),
    };
    if let [name] = names[..] {
        let state = state(parser, name, NodeRole::Entry, false);
        parser.note(Some(state), words);
        *last = LastStatement::State(state);
    }
    for (index, pair) in names.windows(2).enumerate() {
        let from = state(parser, pair[0], NodeRole::Entry, false);
        let to = state(parser, pair[1], NodeRole::Exit, pair[0] == "[*]");
        let label = if index + 2 == names.len() { plain(words) } else { String::new() };
        parser.graph.connect(&[from], &[to], &label, &text[..text.len() - rest.len()], parser.report);
        *last = LastStatement::Edge;
    }
    Some(rest)
}

/// The words after a colon, and all that follows. Gives nothing where the statement goes on in any other way.
fn label_in<'a>(parser: &MermaidParser<'a, '_>, text: &'a str) -> Option<(&'a str, &'a str)> {
    let Some(label) = text.strip_prefix(':') else {
        return (is_statement_over(text) || text.starts_with(['}', '#'])).then_some(("", text));
    };
    // `open; greet` is one label, and not a label and a state.
    let is_statement = |next: &str| next.is_empty() || next.starts_with(['}', '%']) || next.contains("-->");
    let words = up_to_end(label, is_statement).0.trim_end();
    let closes_group = parser.group().is_some() && words.ends_with('}') && !words.contains('{');
    Some(label.split_at(words.len() - usize::from(closes_group)))
}
