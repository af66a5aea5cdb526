//! The statements of a PlantUML state diagram.

use std::collections::BTreeSet;

use mien_base::limits;
use mien_json::diagnostic::quoted;

use super::graph::{NodeRole, SourceGraph};
use super::markup;
use super::plantuml_syntax::{self, PlantUmlArrow, decorations, name};
use super::report::ImportReport;
use super::scan::{first_word, is_among, lines};

const STYLING: &str = "skinparam skinparamlocked skin scale hide show remove restore set sprite url mainframe \
    allowmixing allow_mixing newpage";
const HARMLESS_DIRECTIVES: &str = "!theme !pragma !option !log !assert";
const EXPAND_MACROS: &str = "Expand the file with plantuml -preproc, and import the result.";

pub fn read<'a>(text: &'a str, graph: &mut SourceGraph<'a>, report: &mut ImportReport<'a>) {
    if !plantuml_syntax::is_state_diagram(text) {
        let (cause, remedy) = if plantuml_syntax::may_be_state_diagram(text) {
            (
                "Nothing here shows whether this is a state diagram or a sequence diagram",
                "If it is a state diagram, mark its start, as in [*] --> Idle.",
            )
        } else {
            (
                "This PlantUML diagram is not a state diagram, but a sequence, activity, class or other one",
                "Give a state diagram. If this is meant as one, mark its start, as in [*] --> Idle.",
            )
        };
        return report.error(lines(text).next().unwrap_or(text), cause, remedy);
    }
    let mut parser = PlantUmlParser {
        graph,
        report,
        blocks: Vec::new(),
        last_state: None,
        note_ids: BTreeSet::new(),
        macros: BTreeSet::new(),
        histories: BTreeSet::new(),
    };
    let mut lines = plantuml_syntax::statements(text);
    while let Some(line) = lines.next().filter(|_| !parser.report.has_errors()) {
        if parser.statement(line, &mut lines).is_none() && !parser.report.has_errors() {
            let remedy = "Write a transition like A --> B : label, with no space or hyphen in a name.";
            parser.report.error(line, format!("Cannot read {}", quoted(line)), remedy);
        }
        parser.graph.has_room(parser.graph.states.len(), 0, line, parser.report);
    }
    if let Some(&(_, at)) = parser.blocks.last().filter(|_| !parser.report.has_errors()) {
        parser.report.error(at, "This is never closed", "End it with }.");
    }
    if let Some(edge) = parser.graph.edges.iter().find(|edge| parser.histories.contains(&edge.to)) {
        parser.report.history(edge.at);
    }
}

struct PlantUmlParser<'a, 'r> {
    graph: &'r mut SourceGraph<'a>,
    report: &'r mut ImportReport<'a>,
    /// The braces that are open: the group that each is or lies in, and where it began.
    blocks: Vec<(Option<usize>, &'a str)>,
    /// What a brace on a line of its own would open, unless it follows a `skinparam`.
    last_state: Option<usize>,
    note_ids: BTreeSet<&'a str>,
    macros: BTreeSet<&'a str>,
    histories: BTreeSet<usize>,
}

/// A label as it is seen.
fn plain(label: &str) -> String {
    let label = ["\\n", "\\l", "\\r", "\\t"].iter().fold(label.to_owned(), |label, escape| label.replace(escape, "\n"));
    markup::plain(label.replace("**", "").replace("\"\"", "").trim())
}

/// Whether a line is `end note` or `endnote`, for the word `note`.
fn is_end_of(line: &str, word: &str) -> bool {
    line.split_at_checked(3)
        .is_some_and(|(end, rest)| end.eq_ignore_ascii_case("end") && rest.trim().eq_ignore_ascii_case(word))
}

impl<'a> PlantUmlParser<'a, '_> {
    /// Reads one line, and any of `next` that belong to it. Gives nothing if it cannot.
    fn statement(&mut self, line: &'a str, next: &mut dyn Iterator<Item = &'a str>) -> Option<()> {
        let (word, rest) = first_word(line);
        let is_source = PlantUmlArrow::read(rest).is_some_and(|(arrow, _)| arrow.has_head || arrow.has_tail);
        let is_keyword = |list: &str| is_among(word, list) && !rest.starts_with(':') && !is_source;
        if line == "}" || is_end_of(line, "state") {
            self.blocks.pop()?;
        } else if line == "{" {
            match self.last_state {
                Some(state) => self.open(Some(state), line),
                None => self.styling(line, next)?,
            }
        } else if line.len() >= 2 && line.bytes().all(|byte| b"-|".contains(&byte)) {
            let owner = self.group().map_or("The diagram".to_owned(), |group| quoted(self.graph.name(group)));
            self.report
                .concurrent(line, &format!("{owner} has concurrent regions, which have no meaning in a machine"));
        } else if line.starts_with('!') {
            self.directive(line);
        } else if line.starts_with("<style>") {
            self.report.styling(word);
            if !line.ends_with("</style>") {
                self.lines_until(line, next, &mut |line| line.ends_with("</style>"))?;
            }
        } else if is_keyword(STYLING) {
            self.report.styling(word);
            self.styling(line, next)?;
        } else if is_keyword("left top") && line.ends_with("direction") {
            // Mien lays the machine out afresh, as its manual says.
        } else if is_keyword("left right center") && is_among(first_word(rest).0, "header footer") {
            self.caption(rest, next)?;
        } else if is_among(word.trim_end_matches(':'), "title") && !is_source
            || is_keyword("caption header footer legend")
        {
            self.caption(line, next)?;
        } else if is_keyword("note") {
            self.note(line, next)?;
        } else if is_keyword("frame package together") && line.ends_with('{') {
            self.open(self.group(), line);
        } else if is_keyword("state") {
            self.refuse_macros(line)?;
            self.declaration(rest)?;
        } else {
            self.refuse_macros(line)?;
            self.transition_or_description(line, next)?;
        }
        Some(())
    }

    fn group(&self) -> Option<usize> {
        self.blocks.last().and_then(|&(group, _)| group)
    }

    fn open(&mut self, group: Option<usize>, at: &'a str) {
        self.blocks.push((group, at));
        group.into_iter().for_each(|group| _ = self.graph.places.entry(group).or_insert(at));
        if self.blocks.len() > limits::NESTING {
            self.report.too_deep(at);
        }
    }

    /// The lines before the one that `is_last`, as one text.
    fn lines_until(
        &mut self,
        opening: &str,
        next: &mut dyn Iterator<Item = &'a str>,
        is_last: &mut dyn FnMut(&str) -> bool,
    ) -> Option<String> {
        let mut text = String::new();
        for line in next {
            if is_last(line) {
                return Some(text);
            }
            text.extend([line, "\n"]);
        }
        self.report.error(opening, "This is never closed", "End it with its closing line, such as end note or }.");
        None
    }

    fn styling(&mut self, line: &'a str, next: &mut dyn Iterator<Item = &'a str>) -> Option<()> {
        self.last_state = None;
        let mut depth = usize::from(line.ends_with('{'));
        if depth > 0 {
            self.lines_until(line, next, &mut |line| {
                depth = (depth + line.matches('{').count()).saturating_sub(line.matches('}').count());
                depth == 0
            })?;
        }
        Some(())
    }

    /// A title, a legend or the like, on one line or up to its end.
    fn caption(&mut self, line: &'a str, next: &mut dyn Iterator<Item = &'a str>) -> Option<()> {
        let (word, rest) = first_word(line);
        let is_place = |it| word.eq_ignore_ascii_case("legend") && is_among(it, "left right top bottom center");
        let words = match rest.split_whitespace().all(is_place) {
            true => self.lines_until(line, next, &mut |line| is_end_of(line, word))?,
            false => rest.trim_start_matches(':').to_owned(),
        };
        self.graph.notes.push(plain(&words));
        Some(())
    }

    fn directive(&mut self, line: &'a str) {
        let (word, rest) = first_word(line);
        if is_among(word, HARMLESS_DIRECTIVES) {
            self.report.styling(word);
        } else if word.starts_with("!include") || word == "!import" {
            self.report.warning(line, "The included file is not read", format!("If it holds states: {EXPAND_MACROS}"));
        } else if word == "!define" || word.starts_with("!$") {
            let defined = if word == "!define" { rest } else { &word[1..] };
            self.macros.extend(defined.split(['(', '=', '?', ' ', '\t']).next().filter(|name| !name.is_empty()));
        } else {
            self.report.error(word, format!("The preprocessor's {} is not run", quoted(word)), EXPAND_MACROS);
        }
    }

    /// A macro may stand for a colour, but in a name or a label it would be misread.
    fn refuse_macros(&mut self, line: &'a str) -> Option<()> {
        let mut words = line.split(|c: char| !c.is_alphanumeric() && !"_$#".contains(c));
        let Some(word) = words.find(|word| self.macros.contains(word)) else { return Some(()) };
        self.report.error(word, format!("The macro {} is not expanded", quoted(word)), EXPAND_MACROS);
        None
    }

    /// `note left of A : words`, `note "words" as N`, `note on link`, and their forms of several lines.
    fn note(&mut self, line: &'a str, next: &mut dyn Iterator<Item = &'a str>) -> Option<()> {
        let text = first_word(line).1;
        if text.starts_with('"') {
            let (words, rest) = name(text)?;
            self.note_ids.extend(name(first_word(rest).1).map(|(id, _)| id));
            self.graph.notes.push(plain(words));
            return Some(());
        }
        let (subject, rest) = match first_word(text) {
            ("as", rest) => {
                let (id, rest) = name(rest)?;
                self.note_ids.insert(id);
                (None, rest)
            }
            (_, rest) if first_word(rest).0 == "of" => {
                let (id, rest) = name(first_word(rest).1)?;
                (self.find(id), rest)
            }
            _ => (None, text),
        };
        let words = match decorations(rest).1.split_once(':') {
            Some((_, words)) => words.to_owned(),
            None if line.ends_with('{') => self.lines_until(line, next, &mut |line| line == "}")?,
            None => self.lines_until(line, next, &mut |line| is_end_of(line, "note"))?,
        };
        subject.map_or(&mut self.graph.notes, |state| &mut self.graph.states[state].notes).push(plain(&words));
        Some(())
    }

    /// `Work.Desk` is the `Desk` within `Work`.
    fn find(&self, id: &str) -> Option<usize> {
        let index = |id: &str| self.graph.states.get_index_of(id);
        let in_this_group = self.group().and_then(|group| index(&format!("{}.{id}", self.graph.id(group))));
        let by_path = || {
            let (path, last) = id.rsplit_once('.')?;
            let group = index(path).or(index(path.rsplit('.').next()?))?;
            index(last).filter(|&state| self.graph.states[state].parent == Some(group))
        };
        in_this_group.or(index(id)).or_else(by_path)
    }

    /// A state belongs to the first group that declares it or starts in it, or else to where it is first mentioned.
    fn mention(&mut self, id: &'a str, stereotypes: &[&'a str], is_claimed: bool) -> usize {
        let (known, count) = (self.find(id), self.graph.states.len());
        let state = known.unwrap_or_else(|| self.graph.state(id));
        let by_path = id.rsplit_once('.').and_then(|(path, _)| self.find(path));
        if let Some(group) = by_path.or(self.group()).filter(|_| state == count || is_claimed) {
            self.graph.move_into(state, group, is_claimed || by_path.is_some());
        }
        if id.starts_with("==") {
            self.report.concurrent(id, &format!("{} is a bar that joins concurrent branches", quoted(id)));
        }
        if id.ends_with(']') {
            self.histories.insert(state);
        }
        for &kind in stereotypes {
            match &*kind.to_lowercase() {
                "fork" | "join" => {
                    self.report
                        .concurrent(kind, &format!("{} is a {} of concurrent branches", quoted(id), quoted(kind)));
                }
                "history" | "history*" => _ = self.histories.insert(state),
                "start" => {
                    self.graph.states[state].is_pseudostate = true;
                    let entry = self.graph.marker(NodeRole::Entry, self.graph.states[state].parent);
                    self.graph.connect(&[entry], &[state], "", id, self.report);
                }
                "choice" | "entrypoint" | "exitpoint" | "inputpin" | "outputpin" | "expansioninput"
                | "expansionoutput" => self.graph.states[state].is_pseudostate = true,
                "end" => {}
                _ => self.graph.states[state].tags.push(kind.to_owned()),
            }
        }
        state
    }

    /// What follows `state`.
    fn declaration(&mut self, text: &'a str) -> Option<()> {
        let (first, rest) = name(text)?;
        let (id, label, rest) = match name(rest).filter(|(word, _)| word.eq_ignore_ascii_case("as")) {
            Some((_, after)) if after.starts_with('"') => name(after).map(|(label, rest)| (first, label, rest))?,
            Some((_, after)) => name(after).map(|(id, rest)| (id, first, rest))?,
            None => (first, "", rest),
        };
        let (stereotypes, rest) = decorations(rest);
        let state = self.mention(id, &stereotypes, true);
        self.last_state = Some(state);
        self.graph.states[state].notes.push(plain(label));
        match rest.strip_prefix(':') {
            Some(words) => self.graph.states[state].notes.push(plain(words)),
            None if rest == "{" || rest.eq_ignore_ascii_case("begin") => self.open(Some(state), id),
            None if rest.trim_matches(['{', '}', ' ']).is_empty() => {}
            None => return None,
        }
        Some(())
    }

    /// `A --> B : label`, or `A : words`.
    fn transition_or_description(&mut self, line: &'a str, next: &mut dyn Iterator<Item = &'a str>) -> Option<()> {
        let mut continued = |words: &str| {
            let mut words = words.to_owned();
            while words.ends_with('\\')
                && let Some(more) = next.next()
            {
                words.pop();
                words += more;
            }
            plain(&words)
        };
        let (left, rest) = name(line)?;
        let (left_kinds, rest) = decorations(rest);
        if let Some(words) = rest.strip_prefix(':') {
            let state = self.mention(left, &left_kinds, false);
            self.graph.states[state].notes.push(continued(words));
            return Some(());
        }
        let (arrow, rest) = PlantUmlArrow::read(rest)?;
        let (right, rest) = name(rest)?;
        let (right_kinds, rest) = decorations(rest);
        let label = continued(if rest.is_empty() || rest.starts_with('\'') { "" } else { rest.strip_prefix(':')? });
        if self.note_ids.contains(left) || self.note_ids.contains(right) {
            return Some(());
        }
        if arrow.is_hidden {
            self.report.warning(line, "This invisible edge is left out", "Draw it to keep it.");
            return Some(());
        }
        let (left, right) = ((left, &left_kinds), (right, &right_kinds));
        let ways = [(arrow.has_head, left, right), (arrow.has_tail, right, left)];
        for (_, (from, from_kinds), (to, to_kinds)) in ways.into_iter().filter(|(is_drawn, ..)| *is_drawn) {
            let mut end = |id: &'a str, kinds: &[&'a str], role, is_claimed| match (id, self.group()) {
                ("[*]", group) => self.graph.marker(role, group),
                _ => self.mention(id, kinds, is_claimed),
            };
            let ends =
                [end(from, from_kinds, NodeRole::Entry, false), end(to, to_kinds, NodeRole::Exit, from == "[*]")];
            self.graph.connect(&ends[..1], &ends[1..], &label, line, self.report);
        }
        (arrow.has_head || arrow.has_tail).then_some(())
    }
}
