//! Diagrams inside Markdown, and the HTML inside their labels.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use super::scan::{is_among, lines, offset_in};

const LANGUAGES: &str = "mermaid mmd dot graphviz gv plantuml puml uml scxml";
const FORMATTING_TAGS: &str = "b i u o s em strong sub sup small font span code center table tr color size back";
/// No tag is looked for beyond this many bytes, which keeps a label of a million `<` quick.
const LONGEST_TAG: usize = 300;

pub struct FencedDiagram {
    /// In lower case.
    pub language: String,
    pub content: Range<usize>,
}

/// Each fenced block that is marked as a diagram. The `>` of a quotation around one is blanked in `text`.
pub fn fenced_diagrams(text: &mut String) -> Vec<FencedDiagram> {
    let (mut blocks, mut open, mut margins) = (Vec::new(), None, Vec::new());
    for (event, range) in Parser::new(&with_colon_fences_as_tildes(text)).into_offset_iter() {
        match (event, &mut open) {
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))), _) => {
                open = language(&info).map(|language| FencedDiagram { language, content: range.start..range.start });
            }
            (Event::Text(_), Some(block)) if block.content.is_empty() => block.content = range,
            (Event::Text(_), Some(block)) => {
                margins.push(block.content.end..range.start.max(block.content.end));
                block.content.end = range.end;
            }
            (Event::End(TagEnd::CodeBlock), _) => blocks.extend(open.take()),
            _ => {}
        }
    }
    for margin in margins {
        let blanked = text[margin.clone()].replace('>', " ");
        text.replace_range(margin, &blanked);
    }
    blocks
}

fn language(info: &str) -> Option<String> {
    let word = info.split(|c: char| !c.is_alphanumeric()).find(|word| !word.is_empty())?;
    is_among(word, LANGUAGES).then(|| word.to_lowercase())
}

/// Azure DevOps fences a diagram with `:::`, which CommonMark does not know. No offset changes.
fn with_colon_fences_as_tildes(text: &str) -> String {
    let (mut changed, mut is_open) = (text.to_owned(), false);
    for line in lines(text).filter(|line| line.starts_with(":::")) {
        let info = line.trim_start_matches(':');
        if is_open && info.is_empty() || !is_open && language(info).is_some() {
            let (start, length) = (offset_in(text, line), line.len() - info.len());
            changed.replace_range(start..start + length, &"~".repeat(length));
            is_open = !is_open;
        }
    }
    changed
}

/// A label as it is seen: without formatting tags, and with its entities spelled out. Other `<...>` is text.
pub fn plain(label: &str) -> String {
    let (mut seen, mut rest) = (String::new(), label);
    while let Some((text, after)) = rest.split_once('<') {
        let inner = after[..after.floor_char_boundary(LONGEST_TAG)].split_once('>').map(|(inner, _)| inner);
        let (shown, length) = inner.and_then(|inner| Some((tag(inner)?, inner.len() + 1))).unwrap_or(("<", 0));
        seen.extend([text, shown]);
        rest = &after[length..];
    }
    html_escape::decode_html_entities(&(seen + rest)).into_owned()
}

/// What a known tag leaves in its place. `a<b and c>d` holds none, since an attribute has a value.
fn tag(inner: &str) -> Option<&'static str> {
    let inner = inner.trim_matches('/').trim_end();
    let (name, attributes) = inner.split_once([' ', '\n', '\t', ':']).unwrap_or((inner, ""));
    if inner.contains('<') || attributes.contains(' ') && !attributes.contains('=') {
        return None;
    }
    match &*name.to_ascii_lowercase() {
        "br" => Some("\n"),
        "td" | "p" | "div" => Some(" "),
        name => is_among(name, FORMATTING_TAGS).then_some(""),
    }
}
