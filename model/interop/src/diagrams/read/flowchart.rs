//! The statements of a Mermaid flowchart. Each node is a state, whatever its shape.

use std::collections::BTreeSet;

use super::graph::NodeRole;
use super::mermaid_parser::{MermaidParser, is_statement_over, plain, skip_spaces, up_to_end};
use super::scan::split_line;

pub fn read<'a>(parser: &mut MermaidParser<'a, '_>, text: &'a str) {
    let mut link_ids = BTreeSet::new();
    parser.statements(text, |parser, text| statement(parser, text, &mut link_ids));
    // A subgraph with nothing in it is a state only if a link makes it one.
    let graph = &mut *parser.graph;
    let mut unused: BTreeSet<usize> = graph.places.keys().copied().collect();
    let linked = graph.edges.iter().flat_map(|edge| [edge.from, edge.to]);
    let plain_states = (0..graph.states.len()).filter(|state| !graph.places.contains_key(state));
    for used in linked.chain(plain_states).take_while(|_| !graph.places.is_empty()) {
        graph.ancestry(used).for_each(|group| _ = unused.remove(&group));
    }
    unused.into_iter().for_each(|group| graph.states[group].role = NodeRole::Hidden);
}

fn statement<'a>(
    parser: &mut MermaidParser<'a, '_>,
    text: &'a str,
    link_ids: &mut BTreeSet<&'a str>,
) -> Option<&'a str> {
    if text.starts_with("%%") {
        return Some(split_line(text).1);
    }
    match id(text)? {
        ("end", rest) if is_statement_over(skip_spaces(rest)) => return parser.close().map(|()| rest),
        ("subgraph", rest) => return Some(subgraph(parser, skip_spaces(rest))),
        (name, rest) if link_ids.contains(name) && rest.starts_with("@{") => return Some(shape(parser, rest)?.1),
        _ => {}
    }
    let (mut sources, mut rest) = nodes(parser, text)?;
    // A link may begin on the line after its source.
    while !is_statement_over(rest) || ["--", "==", "-.", "~~~"].iter().any(|it| rest.trim_start().starts_with(it)) {
        let start = rest.trim_start();
        let (link, after) = FlowLink::read(start)?;
        let (targets, after) = nodes(parser, after)?;
        let (label, at) = (plain(link.label), &start[..start.len() - after.len()]);
        link_ids.extend(link.id);
        if let Some(stroke) = link.invisible {
            parser.report.styling(stroke);
        } else {
            if link.has_head || !link.has_tail {
                parser.graph.connect(&sources, &targets, &label, at, parser.report);
            }
            if link.has_tail {
                parser.graph.connect(&targets, &sources, &label, at, parser.report);
            } else if !link.has_head {
                let remedy = "It is taken to lead from the first to the second. Draw it with --> to say so.";
                parser.report.warning(at, "This link has no arrow", remedy);
            }
        }
        (sources, rest) = (targets, after);
    }
    Some(rest)
}

/// Without spaces around them, `&` and `:` are part of an id.
fn id(text: &str) -> Option<(&str, &str)> {
    let ends = |&(at, c): &(usize, char)| {
        c.is_whitespace()
            || "[](){}<>|;@\"~=%".contains(c)
            || "&:".contains(c) && (at == 0 || !text[at + 1..].starts_with(char::is_alphanumeric))
            || ["--", "-.", "->"].iter().any(|mark| text[at..].starts_with(mark))
    };
    let length = text.char_indices().find(ends).map_or(text.len(), |(at, _)| at);
    (length > 0).then(|| text.split_at(length))
}

/// A node belongs to the first subgraph that mentions it, or to one within that.
fn mention(parser: &mut MermaidParser<'_, '_>, id: &str) -> usize {
    let state = parser.graph.state(id);
    let known = parser.graph.states[state].parent;
    if let Some(group) = parser.group().filter(|&group| known.is_none_or(|known| parser.graph.is_within(group, known)))
    {
        parser.graph.move_into(state, group, false);
    }
    state
}

/// `ID`, `ID [title]`, a title alone, or nothing.
fn subgraph<'a>(parser: &mut MermaidParser<'a, '_>, text: &'a str) -> &'a str {
    let title_start =
        text.find(['[', ';', '\r', '\n']).filter(|&at| text[at..].starts_with('[') && !text.starts_with('"'));
    let titled = title_start.and_then(|at| Some((&text[..at], bracketed(&text[at + 1..], ']')?)));
    let (name, title, rest) = match titled {
        Some((name, (title, rest))) => (name, title, parser.after_class(rest.trim_start_matches(']'))),
        None => {
            let (name, rest) = up_to_end(text, |_| true);
            (name, "", rest)
        }
    };
    let group = match plain(name) {
        id if id.trim().is_empty() => {
            let group = parser.graph.anonymous_state("");
            parser.graph.states[group].parent = parser.group();
            group
        }
        id => mention(parser, &id),
    };
    // It is where it is written, wherever it is linked from.
    if let Some(outer) = parser.group() {
        parser.graph.move_into(group, outer, true);
    }
    parser.note(Some(group), title);
    parser.open(group, name);
    rest
}

/// `A`, or `A[label] & B`.
fn nodes<'a>(parser: &mut MermaidParser<'a, '_>, mut text: &'a str) -> Option<(Vec<usize>, &'a str)> {
    let mut states = Vec::new();
    loop {
        let (name, rest) = id(text.trim_start())?;
        let rest = parser.after_class(rest);
        let (label, rest) = shape(parser, rest)?;
        let state = mention(parser, name);
        parser.note(Some(state), label);
        states.push(state);
        text = parser.after_class(rest);
        if text.starts_with("@{") {
            text = skip_spaces(shape(parser, text)?.1);
        }
        match text.strip_prefix('&') {
            Some(more) => text = more,
            None => return Some((states, text)),
        }
    }
}

/// The label within a node's brackets, if it has any, and what follows them.
fn shape<'a>(parser: &mut MermaidParser<'a, '_>, text: &'a str) -> Option<(&'a str, &'a str)> {
    if let Some(fields) = text.strip_prefix("@{") {
        parser.report.styling(&text[..2]);
        let (fields, rest) = split_outside_quotes(fields, &['}'])?;
        let label = fields.split_once("label:").map_or("", |(_, label)| label);
        return Some((split_outside_quotes(label, &[',', '\n']).map_or(label, |(label, _)| label), rest));
    }
    let depth = if text.starts_with('>') { 1 } else { text.len() - text.trim_start_matches(['[', '(', '{']).len() };
    let closing = match text[..depth].chars().last() {
        None => return Some(("", text)),
        Some('(') => ')',
        Some('{') => '}',
        Some(_) => ']',
    };
    let (label, rest) = bracketed(&text[depth..], closing)?;
    Some((label.trim_matches(['/', '\\']), rest.trim_start_matches([']', ')', '}'])))
}

/// A label up to its closing mark. It may run over several lines, but not over what are plainly other statements.
fn bracketed(text: &str, closing: char) -> Option<(&str, &str)> {
    let has_statements = |part: &str| part.contains('\n') && (part.contains("--") || part.contains(['[', '(', '{']));
    split_outside_quotes(text, &[closing]).filter(|(label, _)| !label.split('"').step_by(2).any(has_statements))
}

fn split_outside_quotes<'a>(text: &'a str, marks: &[char]) -> Option<(&'a str, &'a str)> {
    let mut is_quoted = false;
    text.split_once(|c| {
        is_quoted ^= c == '"';
        marks.contains(&c) && !is_quoted
    })
}

#[derive(Default)]
struct FlowLink<'a> {
    id: Option<&'a str>,
    label: &'a str,
    has_head: bool,
    has_tail: bool,
    /// The `~~~` of a link that only shapes the drawing.
    invisible: Option<&'a str>,
}

impl<'a> FlowLink<'a> {
    /// `-->`, `-.->`, `==>`, `--o`, `--x`, `<-->` or `---`, with a label as in `-- label -->` or `-->|label|`.
    fn read(text: &'a str) -> Option<(Self, &'a str)> {
        let named = id(text).and_then(|(name, rest)| Some((name, rest.strip_prefix('@')?)));
        let (id, text) = named.map_or((None, text), |(name, rest)| (Some(name), rest));
        let tail = text.chars().next().filter(|mark| "<xo".contains(*mark));
        let (stroke, mut rest) = split_stroke(&text[usize::from(tail.is_some())..]);
        let invisible = stroke.get(..3).filter(|start| *start == "~~~");
        let mut link = Self { id, invisible, ..Self::default() };
        let head = |rest: &str| rest.chars().next().filter(|mark| ">xo".contains(*mark) && invisible.is_none());
        let closing = [("--", "--"), ("==", "=="), ("-.", ".-")].into_iter().find(|(opening, _)| *opening == stroke);
        if let Some((_, closing)) = closing.filter(|_| stroke == "-." && !rest.starts_with('>') || head(rest).is_none())
        {
            let quote = rest.trim_start().strip_prefix('"').and_then(|inner| inner.split_once('"'));
            let searched = quote.map_or(rest, |(_, after)| after);
            let end = searched.find(closing).filter(|&end| !searched[..end].contains('\n'))?;
            let (label, after) = rest.split_at(rest.len() - searched.len() + end);
            (link.label, rest) =
                (if stroke == "-." { label.trim_end_matches('.') } else { label }, split_stroke(after).1);
        } else if stroke.is_empty() {
            return None;
        }
        // As in Mermaid, `A---oB` leads to B, and an `o` or `x` at the tail counts only with its like at the head.
        let head = head(rest);
        (link.has_head, link.has_tail) = (head.is_some(), tail == Some('<') || tail.is_some() && tail == head);
        rest = &rest[usize::from(link.has_head)..];
        if let Some(inside) = rest.trim_start().strip_prefix('|') {
            (link.label, rest) = bracketed(inside, '|')?;
        }
        Some((link, rest))
    }
}

fn split_stroke(text: &str) -> (&str, &str) {
    text.split_at(text.len() - text.trim_start_matches(['-', '=', '.', '~']).len())
}
