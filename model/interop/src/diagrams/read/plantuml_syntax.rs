//! The words of a PlantUML state diagram: its lines without comments, its names and its arrows.

use std::ops::Range;

use super::scan::{first_word, is_among, lines, offset_in};

const DIRECTIONS: &str = "up u down do d left le l right ri r";
const OTHER_DIAGRAMS_WORDS: &str = "participant actor boundary control entity database collections queue activate \
    deactivate autonumber alt opt loop class interface enum abstract object usecase component node start stop";

/// From each `@startuml` to its `@enduml`.
pub fn diagrams(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut open) = (Vec::new(), None);
    for line in lines(text) {
        if line.starts_with("@startuml") {
            open.get_or_insert(offset_in(text, line));
        } else if line.starts_with("@enduml") {
            found.extend(open.take().map(|start| start..offset_in(text, line) + line.len()));
        }
    }
    found.extend(open.map(|start| start..text.len()));
    found
}

/// The lines of one diagram that are not comments.
pub fn statements(text: &str) -> impl Iterator<Item = &str> {
    let mut is_in_comment = false;
    let uncommented = lines(text).filter_map(move |mut line| {
        while is_in_comment || line.starts_with("/'") {
            let inside = if is_in_comment { line } else { &line[2..] };
            is_in_comment = !inside.contains("'/");
            line = inside.split_once("'/")?.1.trim_start();
        }
        let before_comment = line.strip_suffix("'/").and_then(|line| line.rsplit_once("/'"));
        Some(before_comment.map_or(line, |(before, _)| before.trim_end()))
    });
    let is_statement = |line: &&str| !line.is_empty() && !line.starts_with('\'') && !line.starts_with("@startuml");
    uncommented.filter(is_statement).take_while(|line| !line.starts_with("@enduml"))
}

/// `A -> B : hello` alone is a sequence diagram. It takes a line that only a state diagram has.
pub fn is_state_diagram(text: &str) -> bool {
    statements(text).any(|line| {
        let after_name = name(line).map_or("", |(_, rest)| rest);
        line.split(':').next().is_some_and(|lead| lead.contains("[*]"))
            || first_word(line).0.eq_ignore_ascii_case("state")
            || line.eq_ignore_ascii_case("hide empty description")
            || after_name.starts_with(':') && !line.starts_with("title")
            || PlantUmlArrow::read(after_name).is_some_and(|(arrow, _)| arrow.has_direction)
    })
}

/// Whether it has arrows between names, and nothing that only another kind of diagram has.
pub fn may_be_state_diagram(text: &str) -> bool {
    let is_arrow = |line| {
        let arrow = name(line).and_then(|(_, rest)| PlantUmlArrow::read(rest));
        arrow.is_some_and(|(arrow, rest)| (arrow.has_head || arrow.has_tail) && name(rest).is_some())
    };
    let is_other = |line| !is_arrow(line) && is_among(first_word(line).0, OTHER_DIAGRAMS_WORDS);
    statements(text).any(is_arrow) && !statements(text).any(is_other)
}

/// `Idle`, `"At rest"`, `[*]`, `[H]`, `Work[H*]` or `==bar==`, and what follows it, trimmed.
pub fn name(text: &str) -> Option<(&str, &str)> {
    if let Some(inner) = text.strip_prefix('"') {
        return inner.split_once('"').map(|(name, rest)| (name, rest.trim_start()));
    }
    let is_letter = |c: char| c.is_alphanumeric() || "_.=$".contains(c) || !c.is_ascii() && !c.is_whitespace();
    let rest = text.trim_start_matches(is_letter);
    let rest = ["[*]", "[H]", "[H*]", "[h]", "[h*]"].iter().find_map(|mark| rest.strip_prefix(mark)).unwrap_or(rest);
    (rest.len() < text.len()).then(|| (&text[..text.len() - rest.len()], rest.trim_start()))
}

/// Passes over the colours, links and tags that may follow a name. Gives the stereotypes among them, and the rest.
pub fn decorations(mut text: &str) -> (Vec<&str>, &str) {
    let mut stereotypes = Vec::new();
    loop {
        if let Some((stereotype, rest)) = text.strip_prefix("<<").and_then(|inner| inner.split_once(">>")) {
            stereotypes.push(stereotype.trim());
            text = rest;
        } else if let Some((_, rest)) = text.strip_prefix("[[").and_then(|inner| inner.split_once("]]")) {
            text = rest;
        } else if text.starts_with(['#', '$']) {
            // A colon within `#line:red;text:blue` begins no label.
            let ends = |&(at, c): &(usize, char)| {
                let is_in_style =
                    || ["line", "text", "back", "bold", "dashed", "dotted"].iter().any(|it| text[..at].ends_with(it));
                c.is_whitespace()
                    || c == '{'
                    || c == ':' && !is_in_style()
                    || text[at..].starts_with("--")
                    || text[at..].starts_with("->")
            };
            text = &text[text.char_indices().find(ends).map_or(text.len(), |(at, _)| at)..];
        } else {
            return (stereotypes, text);
        }
        text = text.trim_start();
    }
}

pub struct PlantUmlArrow {
    pub has_head: bool,
    pub has_tail: bool,
    /// It only shapes the drawing.
    pub is_hidden: bool,
    has_direction: bool,
}

impl PlantUmlArrow {
    /// `->`, `-->`, `-left->`, `-[#red,dashed]->`, `<--` or `x-->o`, and what follows it, trimmed.
    pub fn read(text: &str) -> Option<(Self, &str)> {
        let text = text.strip_prefix("o<").map_or(text, |_| &text[1..]);
        let has_tail = text.starts_with('<');
        let mut rest = text.strip_prefix(['<', 'x']).unwrap_or(text).strip_prefix(['-', '.'])?;
        let (mut is_hidden, mut has_direction) = (false, false);
        loop {
            rest = rest.trim_start_matches(['-', '.']);
            let after_word = rest.trim_start_matches(|c: char| c.is_ascii_alphabetic());
            if let Some((style, after)) = rest.strip_prefix('[').and_then(|inner| inner.split_once(']'))
                && !is_among(style, "* h h*")
            {
                (is_hidden, rest) = (is_hidden || style.contains("hidden"), after);
            } else if is_among(&rest[..rest.len() - after_word.len()], DIRECTIONS)
                && after_word.starts_with(['-', '.', '[', '>'])
            {
                (has_direction, rest) = (true, after_word);
            } else {
                break;
            }
        }
        let has_head = rest.starts_with('>');
        let rest = rest.strip_prefix(">o ").or(rest.strip_prefix('>')).unwrap_or(rest);
        Some((Self { has_head, has_tail, is_hidden, has_direction }, rest.trim_start()))
    }
}
