//! What Mermaid's state diagrams and flowcharts have in common.

use super::{Report, Sketch, first_word, flowchart, lines, markup, offset_in, state_diagram};
use crate::diagnostic::quoted;
use crate::foreign::Exact;
use crate::limits;

const STYLING: [&str; 8] = ["direction", "classDef", "class", "style", "linkStyle", "click", "scale", "hide"];

/// A diagram that is being read.
pub struct Diagram<'a, 'r> {
    pub sketch: &'r mut Sketch<'a>,
    pub report: &'r mut Report<'a>,
    /// The groups that are open, each with where it began.
    groups: Vec<(usize, &'a str)>,
    /// What the last statement was about, for the comment that an export puts after it.
    pub last: Last,
    /// The state that a brace on a line of its own would open.
    pub declared: Option<usize>,
    /// The text being gathered over several lines: what ends it, the state that it is about, and where it began.
    pub passage: Option<(&'static str, Option<usize>, &'a str)>,
    /// Set where nothing more can be made of the text.
    pub is_lost: bool,
}

#[derive(Clone, Copy)]
pub enum Last {
    Nothing,
    State(usize),
    Edge,
}

/// The front matter, and the lines from the header on.
fn parts(text: &str) -> (Vec<&str>, impl Iterator<Item = &str>) {
    let (mut lines, mut front) = (lines(text).peekable(), Vec::new());
    while let Some(line) = lines.next_if(|line| *line == "---" || line.starts_with("%%")) {
        if line == "---" {
            front.extend(lines.by_ref().take_while(|line| *line != "---"));
        } else if line.starts_with("%%{") {
            front.push(line);
            if !line.ends_with("}%%") {
                lines.find(|line| line.ends_with("}%%"));
            }
        }
    }
    (front, lines)
}

/// The word that says what kind of diagram this is.
pub fn header(text: &str) -> Option<&str> {
    first_word(parts(text).1.next()?).0.split(';').next()
}

pub fn is_state_header(word: &str) -> bool {
    ["stateDiagram", "stateDiagram-v2"].iter().any(|known| known.eq_ignore_ascii_case(word))
}

pub fn is_known_header(word: &str) -> bool {
    is_state_header(word) || ["flowchart", "flowchart-elk", "flowchart-v2", "graph"].contains(&word)
}

pub fn read<'a>(text: &'a str, sketch: &mut Sketch<'a>, report: &mut Report<'a>) {
    let (front, mut lines) = parts(text);
    for line in front {
        match line.split_once(':') {
            Some(("title", title)) => sketch.notes.push(plain(title)),
            Some((key, value)) if !value.is_empty() => report.styling(key.trim_start_matches(['%', '{'])),
            _ => {}
        }
    }
    let first = lines.next().unwrap_or_default();
    let (word, rest) = first.split_at(first.find([' ', '\t', ';']).unwrap_or(first.len()));
    let is_states = is_state_header(word);
    let ways = ["TB", "TD", "BT", "LR", "RL"];
    let rest = ways.iter().find_map(|way| rest.trim_start().strip_prefix(way)).unwrap_or(rest);
    let mut diagram = Diagram {
        sketch,
        report,
        groups: Vec::new(),
        last: Last::Nothing,
        declared: None,
        passage: None,
        is_lost: false,
    };
    let mut lines = [rest].into_iter().chain(lines);
    while let Some(mut line) = lines.next().filter(|_| !diagram.is_lost) {
        if !is_states && diagram.passage.is_none() && !line.starts_with("%%") {
            line = with_its_quotes_closed(text, line, &mut lines);
        }
        diagram.line(line, if is_states { state_diagram::statement } else { flowchart::statement });
    }
    let unclosed = diagram.passage.map(|(.., at)| at).or(diagram.groups.last().map(|&(_, at)| at));
    if let Some(at) = unclosed.filter(|_| !diagram.is_lost) {
        let way_out = "End a state with }, a subgraph with end, and a note with end note.";
        diagram.report.error(at, "This is never closed", way_out);
    }
}

/// A flowchart's label may run over several lines of `text`.
fn with_its_quotes_closed<'a>(text: &'a str, line: &'a str, next: &mut impl Iterator<Item = &'a str>) -> &'a str {
    let is_odd = |line: &&str| line.matches('"').count() % 2 == 1;
    let last = if is_odd(&line) { next.find(is_odd) } else { None };
    last.map_or(line, |last| &text[offset_in(text, line)..offset_in(text, last) + last.len()])
}

/// A label as it is seen.
pub fn plain(label: &str) -> String {
    let label = label.trim();
    let unwrapped = |text, mark| str::strip_prefix(text, mark).and_then(|inner| inner.strip_suffix(mark));
    let label = unwrapped(label, '"').map_or(label, |inner| unwrapped(inner, '`').unwrap_or(inner));
    markup::plain(&label.replace("\\n", "\n"), &['#', '&'])
}

/// The text up to where its statement ends, and the rest. The `;` of an entity ends nothing.
pub fn up_to_end(text: &str) -> (&str, &str) {
    let is_end = |&(at, mark): &(usize, &str)| match mark {
        ";" => !text[..at].trim_end_matches(char::is_alphanumeric).ends_with(['#', '&']),
        _ => text[at..].starts_with("%%") && text[..at].ends_with([' ', '\t']),
    };
    text.split_at(text.match_indices([';', '%']).find(is_end).map_or(text.len(), |(at, _)| at))
}

impl<'a> Diagram<'a, '_> {
    /// `statement` reads one statement, and gives the rest of the line.
    fn line(&mut self, mut rest: &'a str, statement: fn(&mut Self, &'a str) -> Option<&'a str>) {
        if let Some((end, state, _)) = self.passage {
            let words = rest.strip_suffix(end).inspect(|_| self.passage = None).unwrap_or(rest);
            return self.note(state, words);
        }
        while !self.is_lost {
            rest = rest.trim_start_matches(|c: char| c == ';' || c.is_whitespace());
            if rest.is_empty() || rest.starts_with("%%") {
                return self.comment(rest);
            }
            self.last = Last::Nothing;
            let Some(after) = self.aside(rest).or_else(|| statement(self, rest)) else {
                let way_out = "Write a transition like A --> B, with no space in an id.";
                return self.report.error(rest, format!("Cannot read {}", quoted(rest)), way_out);
            };
            self.is_lost |= !self.sketch.has_room(self.sketch.states.len(), 0, rest, self.report);
            rest = after;
        }
    }

    fn comment(&mut self, comment: &str) {
        match (comment.strip_prefix("%% mien ").and_then(Exact::parse), self.last) {
            (Some(exact), Last::State(state)) => self.sketch.states[state].restore(exact),
            (Some(exact), Last::Edge) => self.sketch.edges.last_mut().into_iter().for_each(|it| it.restore(&exact)),
            _ => {}
        }
    }

    /// Styling and descriptions, which both kinds of diagram have.
    fn aside(&mut self, text: &'a str) -> Option<&'a str> {
        if let Some(rest) = ["accTitle", "accDescr"].iter().find_map(|word| text.strip_prefix(word)) {
            match rest.trim_start().split_at_checked(1)? {
                (":", words) => self.note(None, words),
                ("{", words) => {
                    self.passage = (!words.ends_with('}')).then_some(("}", None, text));
                    self.note(None, words.trim_end_matches('}'));
                }
                _ => return None,
            }
            return Some("");
        }
        let (word, rest) = first_word(&text[..text.floor_char_boundary(32)]);
        let is_styling = STYLING.contains(&word) && rest.starts_with(char::is_alphanumeric);
        is_styling.then(|| {
            // Mien lays the machine out afresh, as its manual says.
            if word != "direction" {
                self.report.styling(word);
            }
            text.split_once(';').filter(|_| word != "click").map_or("", |(_, rest)| rest)
        })
    }

    pub fn note(&mut self, state: Option<usize>, words: &str) {
        state.map_or(&mut self.sketch.notes, |state| &mut self.sketch.states[state].notes).push(plain(words));
    }

    pub fn group(&self) -> Option<usize> {
        self.groups.last().map(|&(group, _)| group)
    }

    /// A state belongs to the first group that mentions it.
    pub fn mention(&mut self, id: &str) -> usize {
        let state = self.sketch.state(id);
        let is_around = |group| self.sketch.ancestry(group).any(|outer| outer == state);
        if self.sketch.states[state].parent.is_none() && !self.group().is_some_and(is_around) {
            self.sketch.states[state].parent = self.group();
        }
        self.last = Last::State(state);
        state
    }

    pub fn open(&mut self, group: usize, at: &'a str) {
        self.groups.push((group, at));
        self.sketch.places.entry(group).or_insert(at);
        if self.groups.len().max(self.sketch.ancestry(group).count()) > limits::NESTING {
            self.report.too_deep(at);
            self.is_lost = true;
        }
    }

    pub fn close(&mut self) -> Option<()> {
        self.groups.pop().map(drop)
    }

    /// Passes over `:::class`.
    pub(crate) fn after_class(&mut self, text: &'a str) -> &'a str {
        let Some(class) = text.trim_start().strip_prefix(":::") else { return text.trim_start() };
        self.report.styling(&text.trim_start()[..3]);
        let class = class.trim_start();
        let ends =
            |&(at, c): &(usize, char)| !(c.is_alphanumeric() || "_-".contains(c)) || class[at..].starts_with("--");
        class[class.char_indices().find(ends).map_or(class.len(), |(at, _)| at)..].trim_start()
    }
}
