//! The statements of a Mermaid state diagram.

use super::mermaid::{Diagram, Last, plain, up_to_end};
use super::sketch::Role;
use crate::diagnostic::quoted;

const ONE_AT_A_TIME: &str = "A machine is in one state at a time. Make each branch a diagram of its own.";

/// Reads one statement, and gives the rest of the line.
pub fn statement<'a>(diagram: &mut Diagram<'a, '_>, text: &'a str) -> Option<&'a str> {
    if let Some(rest) = text.strip_prefix('}') {
        return diagram.close().map(|()| rest);
    }
    if let Some(rest) = text.strip_prefix('{') {
        // The brace is on the line after its state.
        let state = diagram.declared.take()?;
        diagram.open(state, text);
        return Some(rest);
    }
    if text.len() >= 2 && text.bytes().all(|byte| byte == b'-') {
        let owner = diagram.group().map_or("The diagram".to_owned(), |group| quoted(diagram.sketch.id(group)));
        let cause = format!("{owner} has concurrent regions, which have no meaning in a machine");
        diagram.report.error(text, cause, ONE_AT_A_TIME);
        return Some("");
    }
    let (word, rest) = id(text)?;
    let is_keyword = |keyword: &str| word.eq_ignore_ascii_case(keyword) && !rest.starts_with(['-', ':']);
    match rest {
        "" => transitions(diagram, text),
        _ if is_keyword("state") => declaration(diagram, rest),
        _ if is_keyword("note") => note(diagram, rest),
        _ => transitions(diagram, text),
    }
}

/// An id, and what follows it, trimmed.
fn id(text: &str) -> Option<(&str, &str)> {
    let length = match text.strip_prefix('"') {
        Some(inner) => return inner.split_once('"').map(|(id, rest)| (id, rest.trim_start())),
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
    (length > 0).then(|| (&text[..length], text[length..].trim_start()))
}

fn after_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    id(text).filter(|(found, _)| found.eq_ignore_ascii_case(word)).map(|(_, rest)| rest)
}

/// What follows `state`.
fn declaration<'a>(diagram: &mut Diagram<'a, '_>, text: &'a str) -> Option<&'a str> {
    let (first, rest) = id(text)?;
    let (name, label, rest) = match after_word(rest, "as").and_then(id) {
        Some((second, rest)) if text.starts_with('"') => (second, first, rest),
        Some((second, rest)) => (first, second, rest),
        None => (first, "", rest),
    };
    let state = diagram.mention(name);
    diagram.note(Some(state), label);
    diagram.declared = Some(state);
    let mut rest = diagram.after_class(rest);
    if let Some(marked) = rest.strip_prefix("<<").or(rest.strip_prefix("[[")) {
        let (kind, after) = marked.split_once(['>', ']'])?;
        if !kind.eq_ignore_ascii_case("choice") {
            let cause = format!("{} is a {} of concurrent branches", quoted(name), quoted(kind));
            diagram.report.error(kind, cause, ONE_AT_A_TIME);
        }
        rest = after.trim_start_matches(['>', ']']).trim_start();
    }
    if let Some(inside) = rest.strip_prefix('{') {
        diagram.open(state, name);
        return Some(inside);
    }
    let (words, rest) = label_in(diagram, rest)?;
    diagram.note(Some(state), words);
    Some(rest)
}

/// What follows `note`.
fn note<'a>(diagram: &mut Diagram<'a, '_>, text: &'a str) -> Option<&'a str> {
    if text.starts_with('"') {
        diagram.note(None, id(text)?.0);
        return Some("");
    }
    let (name, rest) = id(after_word(id(text)?.1, "of")?)?;
    let state = (name != "[*]").then(|| diagram.sketch.state(name));
    match rest.strip_prefix(':') {
        Some(words) => diagram.note(state, words),
        None => {
            diagram.note(state, rest);
            diagram.passage = Some(("end note", state, text));
        }
    }
    Some("")
}

/// `A`, `A: words`, `A --> B: words`, and `A --> B --> C` too.
fn transitions<'a>(diagram: &mut Diagram<'a, '_>, text: &'a str) -> Option<&'a str> {
    let (mut names, mut rest) = (Vec::new(), text);
    loop {
        let (name, after) = id(rest)?;
        names.push(name);
        rest = diagram.after_class(after);
        match rest.strip_prefix('-').and_then(|arrow| arrow.trim_start_matches('-').strip_prefix('>')) {
            Some(after) => rest = after.trim_start(),
            None => break,
        }
    }
    let (words, rest) = label_in(diagram, rest)?;
    let state = |diagram: &mut Diagram<'a, '_>, name: &str, role| match (name, diagram.group()) {
        ("[*]", group) => diagram.sketch.marker(role, group),
        _ => diagram.mention(name),
    };
    if let [name] = names[..] {
        let state = state(diagram, name, Role::Entry);
        diagram.note(Some(state), words);
    }
    for (index, pair) in names.windows(2).enumerate() {
        let (from, to) = (state(diagram, pair[0], Role::Entry), state(diagram, pair[1], Role::Exit));
        let label = if index + 2 == names.len() { plain(words) } else { String::new() };
        diagram.sketch.connect(&[from], &[to], &label, &text[..text.len() - rest.len()], diagram.report);
        diagram.last = Last::Edge;
    }
    Some(rest)
}

/// The words after a colon, and the rest of the line. Gives nothing where the statement goes on in any other way.
fn label_in<'a>(diagram: &Diagram<'a, '_>, text: &'a str) -> Option<(&'a str, &'a str)> {
    let Some(label) = text.strip_prefix(':') else {
        return (text.is_empty() || text.starts_with([';', '}', '%'])).then_some(("", text));
    };
    let (words, rest) = up_to_end(label);
    let closes_group = diagram.group().is_some() && rest.is_empty() && words.ends_with('}') && !words.contains('{');
    Some(if closes_group { words.split_at(words.len() - 1) } else { (words, rest) })
}
