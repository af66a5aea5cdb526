//! Diagrams inside Markdown, and the HTML inside their labels.

use super::{first_word, lines, offset_in};

const LANGUAGES: [&str; 5] = ["mermaid", "mmd", "dot", "graphviz", "gv"];
const FORMATTING_TAGS: [&str; 18] = [
    "b", "i", "u", "o", "s", "em", "strong", "sub", "sup", "small", "font", "span", "code", "p", "div", "table", "tr",
    "td",
];
const ENTITIES: [(&str, char); 6] =
    [("amp", '&'), ("lt", '<'), ("gt", '>'), ("quot", '"'), ("apos", '\''), ("nbsp", ' ')];
/// No tag or entity is looked for beyond this many bytes, which keeps a label of a million `<` quick.
const LONGEST_TAG: usize = 300;

/// What stands in each fenced block that is marked as a diagram. The last may be left open.
pub fn fenced_diagrams(text: &str) -> Vec<&str> {
    // The open block's fence and, if it is a diagram, where its content begins.
    let (mut blocks, mut open) = (Vec::new(), None::<(&str, Option<usize>)>);
    for line in lines(text) {
        let Some(mark) = line.chars().next().filter(|mark| "`~:".contains(*mark)) else { continue };
        let (fence, info) = line.split_at(line.len() - line.trim_start_matches(mark).len());
        match open {
            Some((opening, start)) if fence.starts_with(opening) && info.is_empty() => {
                blocks.extend(start.map(|start| &text[start..offset_in(text, line)]));
                open = None;
            }
            None if fence.len() >= 3 => {
                let language = first_word(info.trim_start_matches([' ', '{', '.'])).0.trim_end_matches(['}', ',']);
                let is_diagram = LANGUAGES.iter().any(|known| known.eq_ignore_ascii_case(language));
                // Between colons there may be more Markdown.
                open = (is_diagram || mark != ':')
                    .then(|| (fence, is_diagram.then(|| offset_in(text, line) + line.len())));
            }
            _ => {}
        }
    }
    blocks.extend(open.and_then(|(_, start)| start).map(|start| &text[start..]));
    blocks
}

/// A label as it is seen: without formatting, and with the entities that begin with one of `marks` spelled out.
pub fn plain(label: &str, marks: &[char]) -> String {
    let (mut seen, mut rest) = (String::new(), label);
    while let Some(first) = rest.chars().next() {
        let after = &rest[first.len_utf8()..];
        let until = |end: char| after[..after.floor_char_boundary(LONGEST_TAG)].split_once(end).map(|(inner, _)| inner);
        let special = match first {
            '<' => until('>').and_then(|inner| Some((inner, tag(inner)?))),
            _ if marks.contains(&first) => until(';').and_then(|inner| Some((inner, Some(entity(inner)?)))),
            _ => None,
        };
        seen.extend(special.map_or(Some(first), |(_, shown)| shown));
        rest = &after[special.map_or(0, |(inner, _)| inner.len() + 1)..];
    }
    seen
}

/// What a known tag leaves in its place.
fn tag(inner: &str) -> Option<Option<char>> {
    match &*first_word(inner.trim_matches('/')).0.to_ascii_lowercase() {
        "br" => Some(Some('\n')),
        "td" | "p" | "div" => Some(Some(' ')),
        name => FORMATTING_TAGS.contains(&name).then_some(None),
    }
}

fn entity(inner: &str) -> Option<char> {
    let digits = inner.trim_start_matches('#');
    let code = digits.strip_prefix(['x', 'X']).map_or_else(|| digits.parse(), |hex| u32::from_str_radix(hex, 16));
    let named = || ENTITIES.iter().find(|(name, _)| *name == inner).map(|&(_, character)| character);
    code.ok().and_then(char::from_u32).or_else(named)
}
