//! The statements of a Mermaid flowchart. Each node is a state, whatever its shape.

use super::mermaid::{Diagram, plain, up_to_end};

/// Reads one statement, and gives the rest of the line.
pub fn statement<'a>(diagram: &mut Diagram<'a, '_>, text: &'a str) -> Option<&'a str> {
    match id(text)? {
        ("end", rest) if is_over(rest.trim_start()) && diagram.close().is_some() => return Some(rest),
        ("subgraph", rest) => return subgraph(diagram, rest.trim_start()),
        _ => {}
    }
    let (mut sources, mut rest) = nodes(diagram, text)?;
    while !is_over(rest) {
        let (link, after) = Link::read(rest)?;
        let (targets, after) = nodes(diagram, after)?;
        let (label, at) = (plain(link.label), &rest[..rest.len() - after.len()]);
        if let Some(stroke) = link.invisible {
            diagram.report.styling(stroke);
        } else {
            diagram.sketch.connect(&sources, &targets, &label, at, diagram.report);
            if link.goes_back {
                diagram.sketch.connect(&targets, &sources, &label, at, diagram.report);
            } else if !link.has_head {
                let way_out = "It is taken to lead from the first to the second. Draw it with --> to say so.";
                diagram.report.warning(at, "This link has no arrow", way_out);
            }
        }
        (sources, rest) = (targets, after);
    }
    Some(rest)
}

fn is_over(rest: &str) -> bool {
    rest.is_empty() || rest.starts_with([';', '%'])
}

fn id(text: &str) -> Option<(&str, &str)> {
    let ends = |&(at, c): &(usize, char)| {
        c.is_whitespace()
            || "[](){}<>|&;:@\"~=%".contains(c)
            || ["--", "-.", "->"].iter().any(|mark| text[at..].starts_with(mark))
    };
    let length = text.char_indices().find(ends).map_or(text.len(), |(at, _)| at);
    (length > 0).then(|| text.split_at(length))
}

/// `ID`, `ID [title]`, or a title alone.
fn subgraph<'a>(diagram: &mut Diagram<'a, '_>, text: &'a str) -> Option<&'a str> {
    let (heading, rest) = up_to_end(text);
    let (name, title) = heading.split_once('[').unwrap_or((heading, ""));
    let group = diagram.mention(&plain(name));
    diagram.note(Some(group), title.trim_end().trim_end_matches(']'));
    diagram.open(group, heading);
    Some(rest)
}

/// `A`, or `A[label] & B`.
fn nodes<'a>(diagram: &mut Diagram<'a, '_>, mut text: &'a str) -> Option<(Vec<usize>, &'a str)> {
    let mut states = Vec::new();
    loop {
        let (name, rest) = id(text.trim_start())?;
        let (label, rest) = shape(diagram, rest.trim_start())?;
        let state = diagram.mention(name);
        if !label.is_empty() && diagram.sketch.states[state].notes.last() != Some(&plain(label)) {
            diagram.note(Some(state), label);
        }
        states.push(state);
        text = diagram.after_class(rest);
        match text.strip_prefix('&') {
            Some(more) => text = more,
            None => return Some((states, text)),
        }
    }
}

/// The label within a node's brackets, if it has any, and what follows them.
fn shape<'a>(diagram: &mut Diagram<'a, '_>, text: &'a str) -> Option<(&'a str, &'a str)> {
    if let Some(fields) = text.strip_prefix("@{") {
        diagram.report.styling(&text[..2]);
        let (fields, rest) = split_outside_quotes(fields, '}')?;
        let label = fields.split_once("label:").map(|(_, label)| label);
        return Some((label.map_or("", |label| split_outside_quotes(label, ',').map_or(label, |it| it.0)), rest));
    }
    let depth = if text.starts_with('>') { 1 } else { text.len() - text.trim_start_matches(['[', '(', '{']).len() };
    let Some(innermost) = text[..depth].chars().last() else { return Some(("", text)) };
    let closing = match innermost {
        '(' => ')',
        '{' => '}',
        _ => ']',
    };
    let (label, rest) = split_outside_quotes(&text[depth..], closing)?;
    Some((label.trim_matches(['/', '\\']), rest.trim_start_matches([']', ')', '}'])))
}

fn split_outside_quotes(text: &str, mark: char) -> Option<(&str, &str)> {
    let mut is_quoted = false;
    text.split_once(|c| {
        is_quoted ^= c == '"';
        c == mark && !is_quoted
    })
}

#[derive(Default)]
struct Link<'a> {
    label: &'a str,
    has_head: bool,
    goes_back: bool,
    /// The `~~~` of a link that only shapes the drawing.
    invisible: Option<&'a str>,
}

impl<'a> Link<'a> {
    /// `-->`, `-.->`, `==>`, `<-->` or `---`, with a label as in `-- label -->` or `-->|label|`.
    fn read(text: &'a str) -> Option<(Self, &'a str)> {
        // A link may have an id of its own.
        let text = id(text).and_then(|(_, rest)| rest.strip_prefix('@')).unwrap_or(text);
        let (goes_back, text) = text.strip_prefix(['<', 'x', 'o']).map_or((false, text), |rest| (true, rest));
        let (stroke, mut rest) = split_stroke(text);
        let mut link =
            Self { goes_back, invisible: stroke.get(..3).filter(|start| *start == "~~~"), ..Self::default() };
        let head = |rest: &'a str| {
            let is_mark = |after: &&str| after.starts_with([' ', '|']);
            rest.strip_prefix('>').or(rest.strip_prefix(['x', 'o']).filter(is_mark))
        };
        let closing = [("--", "--"), ("==", "=="), ("-.", ".-")].into_iter().find(|(opening, _)| *opening == stroke);
        if let Some((_, closing)) = closing.filter(|_| head(rest).is_none()) {
            let quote = rest.trim_start().strip_prefix('"').and_then(|inner| inner.split_once('"'));
            let searched = quote.map_or(rest, |(_, after)| after);
            let (label, after) = rest.split_at(rest.len() - searched.len() + searched.find(closing)?);
            (link.label, rest) = (label, split_stroke(after).1);
        } else if stroke.is_empty() {
            return None;
        }
        (link.has_head, rest) = head(rest).map_or((false, rest), |after| (true, after));
        if let Some(inside) = rest.trim_start().strip_prefix('|') {
            (link.label, rest) = split_outside_quotes(inside, '|')?;
        }
        Some((link, rest))
    }
}

fn split_stroke(text: &str) -> (&str, &str) {
    text.split_at(text.len() - text.trim_start_matches(['-', '=', '.', '~']).len())
}
