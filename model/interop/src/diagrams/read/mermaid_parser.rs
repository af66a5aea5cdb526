//! What Mermaid's state diagrams and flowcharts have in common.

use mien_base::limits;
use mien_json::diagnostic::quoted;

use super::graph::SourceGraph;
use super::markup;
use super::report::ImportReport;
use super::scan::{first_word, split_line};

const STYLING: [&str; 8] = ["direction", "classDef", "class", "style", "linkStyle", "click", "scale", "hide"];

pub struct MermaidParser<'a, 'r> {
    pub graph: &'r mut SourceGraph<'a>,
    pub report: &'r mut ImportReport<'a>,
    /// The groups that are open, each with where it began.
    groups: Vec<(usize, &'a str)>,
    /// Set where nothing more can be made of the text.
    pub has_given_up: bool,
}

/// A label as it is seen.
pub fn plain(label: &str) -> String {
    let label = label.trim();
    let unwrapped = |text, mark| str::strip_prefix(text, mark).and_then(|inner| inner.strip_suffix(mark));
    let label = unwrapped(label, '"').map_or(label, |inner| unwrapped(inner, '`').unwrap_or(inner));
    markup::plain(&with_html_entities(&label.replace("\\n", "\n").replace("**", "")))
}

/// Mermaid writes `#quot;` and `#59;` for `&quot;` and `&#59;`.
fn with_html_entities(label: &str) -> String {
    let mut parts = label.split('#');
    let mut html = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let name = part.split_once(';').map(|(name, _)| name).filter(|_| !html.ends_with('&'));
        html += match name.filter(|name| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric())) {
            Some(name) if name.starts_with(|c: char| c.is_ascii_digit()) => "&#",
            Some(_) => "&",
            None => "#",
        };
        html += part;
    }
    html
}

/// The text up to the end of the line, a comment, or a `;` before something that `is_statement`; and the rest.
pub fn up_to_end(text: &str, is_statement: impl Fn(&str) -> bool) -> (&str, &str) {
    let is_end = |&(at, mark): &(usize, &str)| match mark {
        ";" => {
            let is_entity = text[..at].trim_end_matches(char::is_alphanumeric).ends_with(['#', '&']);
            let next = text[at + 1..].split([';', '\r', '\n']).next().unwrap_or_default().trim();
            // A colour such as `#f9f;` looks like an entity.
            (!is_entity || next.contains("--")) && is_statement(next)
        }
        "%" => text[at..].starts_with("%%") && text[..at].ends_with([' ', '\t']),
        _ => true,
    };
    text.split_at(text.match_indices([';', '%', '\r', '\n']).find(is_end).map_or(text.len(), |(at, _)| at))
}

impl<'a, 'r> MermaidParser<'a, 'r> {
    pub fn new(graph: &'r mut SourceGraph<'a>, report: &'r mut ImportReport<'a>) -> Self {
        Self { graph, report, groups: Vec::new(), has_given_up: false }
    }

    /// Reads every statement of `text`. `statement` reads one or a comment, and gives all that follows it.
    pub fn statements(&mut self, mut text: &'a str, mut statement: impl FnMut(&mut Self, &'a str) -> Option<&'a str>) {
        while !self.has_given_up {
            text = text.trim_start_matches(|c: char| c == ';' || c.is_whitespace());
            if text.is_empty() {
                return;
            }
            let Some(rest) = self.styling_or_description(text).or_else(|| statement(self, text)) else {
                let (line, remedy) = (split_line(text).0, "Write a transition like A --> B, with no space in an id.");
                self.has_given_up = true;
                return self.report.error(line, format!("Cannot read {}", quoted(line)), remedy);
            };
            self.has_given_up |= !self.graph.has_room(self.graph.states.len(), 0, text, self.report);
            text = rest;
        }
    }

    pub fn finish(self) {
        if let Some(&(_, at)) = self.groups.last().filter(|_| !self.has_given_up) {
            self.report.error(at, "This is never closed", "End a state with }, and a subgraph with end.");
        }
    }

    fn styling_or_description(&mut self, text: &'a str) -> Option<&'a str> {
        if let Some(directive) = text.strip_prefix("%%{") {
            return Some(directive.split_once("}%%").map_or(split_line(text).1, |(_, rest)| rest));
        }
        if let Some(rest) = ["accTitle", "accDescr"].iter().find_map(|word| text.strip_prefix(word)) {
            let (words, rest) = match rest.trim_start().split_at_checked(1)? {
                (":", words) => split_line(words),
                ("{", words) => words.split_once('}')?,
                _ => return None,
            };
            self.note(None, words);
            return Some(rest);
        }
        let (word, rest) = first_word(split_line(&text[..text.floor_char_boundary(32)]).0);
        if !rest.starts_with(|c: char| c.is_alphanumeric() || c == '_') || word != "title" && !STYLING.contains(&word) {
            return None;
        }
        // A style's properties may be parted by `;` too.
        let (line, rest) = up_to_end(text, |next| word != "click" && (!next.contains(':') || next.contains("--")));
        match word {
            "title" => self.note(None, &line[word.len()..]),
            // Mien lays the machine out afresh, as its manual says.
            "direction" => {}
            _ => self.report.styling(word),
        }
        Some(rest)
    }

    pub fn note(&mut self, state: Option<usize>, words: &str) {
        let words = plain(words).lines().map(str::trim).collect::<Vec<_>>().join("\n");
        let notes = state.map_or(&mut self.graph.notes, |state| &mut self.graph.states[state].notes);
        if notes.last() != Some(&words) && !words.is_empty() {
            notes.push(words);
        }
    }

    pub fn group(&self) -> Option<usize> {
        self.groups.last().map(|&(group, _)| group)
    }

    pub fn open(&mut self, group: usize, at: &'a str) {
        self.groups.push((group, at));
        self.graph.places.entry(group).or_insert(at);
        if self.groups.len().max(self.graph.ancestry(group).count()) > limits::NESTING {
            self.report.too_deep(at);
            self.has_given_up = true;
        }
    }

    pub fn close(&mut self) -> Option<()> {
        self.groups.pop().map(drop)
    }

    /// Passes over `:::class`, and the spaces around it.
    pub fn after_class(&mut self, text: &'a str) -> &'a str {
        let text = skip_spaces(text);
        let Some(class) = text.strip_prefix(":::").map(skip_spaces) else { return text };
        self.report.styling(&text[..3]);
        let ends = |&(at, c): &(usize, char)| {
            !(c.is_alphanumeric() || "_-".contains(c)) || class[at..].starts_with("--") || class[at..].starts_with("-.")
        };
        skip_spaces(&class[class.char_indices().find(ends).map_or(class.len(), |(at, _)| at)..])
    }
}

/// Stops at the end of the line.
pub fn skip_spaces(text: &str) -> &str {
    text.trim_start_matches(|c: char| c.is_whitespace() && c != '\r' && c != '\n')
}

pub fn is_statement_over(rest: &str) -> bool {
    rest.is_empty() || rest.starts_with([';', '\r', '\n']) || rest.starts_with("%%")
}
