//! Graphviz's DOT.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use super::dot_tokens::{Sort, Token};
use super::sketch::Role;
use super::{Report, Sketch, offset_in};
use crate::diagnostic::quoted;
use crate::foreign::Exact;
use crate::limits;

/// Tells `graph G {` from Mermaid's `graph LR`.
pub fn is_dot(text: &str) -> bool {
    let (first, rest) = Token::first(text);
    let (kind, rest) = if first.is("strict") { Token::first(rest) } else { (first, rest) };
    let (second, rest) = Token::first(rest);
    kind.is("digraph") || kind.is("graph") && (second.is("{") || Token::first(rest).0.is("{"))
}

pub fn read<'a>(text: &'a str, sketch: &mut Sketch<'a>, report: &mut Report<'a>) {
    let (next, rest) = Token::first(text);
    let mut parser = Parser { next, rest, sketch, report, looks: Vec::new(), pairs: None };
    if parser.graph().is_some() {
        parser.settle_invisible_nodes();
    }
}

/// The attributes that mean something in a machine. Each is kept where it stands, so that defaults are cheap to copy.
#[derive(Clone, Copy, Default)]
struct Attributes<'a> {
    label: Option<&'a str>,
    is_point: bool,
    is_shapeless: bool,
    is_invisible: bool,
    goes_back: bool,
    goes_only_back: bool,
    exact: Option<Token<'a>>,
}

/// A method that gives nothing has reported why.
struct Parser<'a, 'r> {
    next: Token<'a>,
    rest: &'a str,
    sketch: &'r mut Sketch<'a>,
    report: &'r mut Report<'a>,
    /// Of each state.
    looks: Vec<Attributes<'a>>,
    /// The edges so far, in a strict graph.
    pairs: Option<BTreeSet<(usize, usize)>>,
}

/// The text of an id, which may be strings joined by `+`.
fn spelled(mut source: &str, is_label: bool) -> String {
    let tokens = std::iter::from_fn(|| {
        let (token, rest) = Token::first(source);
        source = rest;
        (token.sort != Sort::End).then_some(token)
    });
    tokens.filter(|token| token.is_id()).map(|token| token.value(is_label)).collect()
}

impl<'a> Parser<'a, '_> {
    fn take(&mut self) -> Token<'a> {
        let (next, rest) = Token::first(self.rest);
        self.rest = rest;
        std::mem::replace(&mut self.next, next)
    }

    fn take_if(&mut self, word: &str) -> Option<Token<'a>> {
        self.next.is(word).then(|| self.take())
    }

    fn expected<T>(&mut self, what: &str) -> Option<T> {
        let cause = match self.next.sort {
            Sort::Unclosed => "This string or comment is never closed".to_owned(),
            Sort::End => format!("Expected {what}, but the file ends"),
            _ => format!("Expected {what}, but found {}", quoted(self.next.text)),
        };
        self.report.error(self.next.text, cause, "Write it like digraph { a -> b [label=\"30%\"] }.");
        None
    }

    /// The source of an id.
    fn id(&mut self) -> Option<&'a str> {
        let (whole, mut length) = (&self.report.text[offset_in(self.report.text, self.next.text)..], 0);
        while length == 0 || self.take_if("+").is_some() {
            if !self.next.is_id() {
                return self.expected("a name");
            }
            length = offset_in(whole, self.next.text) + self.take().text.len();
        }
        Some(&whole[..length])
    }

    fn graph(&mut self) -> Option<()> {
        self.pairs = self.take_if("strict").map(|_| BTreeSet::new());
        let kind = self.take();
        if kind.is("graph") {
            let way_out = "Each edge is taken to lead both ways. Use a digraph and -> to give them a direction.";
            self.report.warning(kind.text, "This graph is not directed", way_out);
        }
        if self.next.is_id() {
            self.id()?;
        }
        self.block(Default::default(), 0)?;
        self.take_if(";");
        if self.next.sort != Sort::End {
            let way_out = "A machine is made from one graph. Put any other in a file of its own to import it.";
            self.report.warning(self.next.text, "What follows the first graph is not read", way_out);
        }
        Some(())
    }

    /// Gives the states that it mentions. `defaults` are for nodes and for edges.
    fn block(&mut self, mut defaults: [Attributes<'a>; 2], depth: usize) -> Option<Vec<usize>> {
        let opening = self.take_if("{").or_else(|| self.expected("{"))?;
        if depth > limits::NESTING {
            self.report.too_deep(opening.text);
            return None;
        }
        let mut members = IndexSet::new();
        while self.take_if("}").is_none() {
            if let Some(index) = ["node", "edge"].iter().position(|word| self.take_if(word).is_some()) {
                self.attribute_lists(&mut defaults[index])?;
            } else if self.next.is("graph") || self.next.is_id() && Token::first(self.rest).0.is("=") {
                let mut own = Attributes::default();
                if self.take_if("graph").is_some() {
                    self.attribute_lists(&mut own)
                } else {
                    self.attribute(&mut own)
                }?;
                self.sketch.notes.extend(own.label.map(|label| spelled(label, true)));
            } else if self.take_if(";").or_else(|| self.take_if(",")).is_none() {
                members.extend(self.statement(defaults, depth)?);
            }
        }
        Some(members.into_iter().collect())
    }

    /// Nodes, or a chain of edges. Gives the states that it mentions.
    fn statement(&mut self, defaults: [Attributes<'a>; 2], depth: usize) -> Option<Vec<usize>> {
        let (mut ends, mut arrows) = (vec![self.operand(defaults, depth)?], Vec::new());
        while let Some(arrow) = self.take_if("->").or_else(|| self.take_if("--")) {
            arrows.push(arrow);
            ends.push(self.operand(defaults, depth)?);
        }
        if arrows.is_empty() {
            let (next, rest) = (self.next, self.rest);
            for &state in ends[0].iter().filter(|_| next.is("[")) {
                (self.next, self.rest) = (next, rest);
                let mut look = self.looks[state];
                self.attribute_lists(&mut look)?;
                self.looks[state] = look;
            }
        } else {
            let mut look = defaults[1];
            self.attribute_lists(&mut look)?;
            arrows.iter().zip(ends.windows(2)).for_each(|(arrow, pair)| self.connect(pair, *arrow, look));
        }
        (!self.report.has_errors()).then(|| ends.concat())
    }

    fn connect(&mut self, pair: &[Vec<usize>], arrow: Token<'a>, look: Attributes<'a>) {
        if look.is_invisible && !pair[0].iter().all(|&from| self.looks[from].is_invisible) {
            return self.report.warning(arrow.text, "This invisible edge is left out", "Draw it to keep it.");
        }
        let (label, known) = (look.label.map(|label| spelled(label, true)), self.sketch.edges.len());
        let ways: &[_] = match (look.goes_only_back, look.goes_back || arrow.is("--")) {
            (true, _) => &[(1, 0)],
            (_, true) if pair[0] != pair[1] => &[(0, 1), (1, 0)],
            _ => &[(0, 1)],
        };
        for &(from, to) in ways {
            self.sketch.connect(&pair[from], &pair[to], label.as_deref().unwrap_or(""), arrow.text, self.report);
        }
        if let Some(exact) = look.exact.and_then(|exact| Exact::parse(&exact.value(false))) {
            self.sketch.edges[known..].iter_mut().for_each(|edge| edge.restore(&exact));
        }
        if let Some(pairs) = &mut self.pairs
            && self.sketch.edges.extract_if(known.., |edge| !pairs.insert((edge.from, edge.to))).count() > 0
        {
            self.report.warning(arrow.text, "This edge is left out, as a repeat in a strict graph", "Remove strict.");
        }
    }

    /// A subgraph, or nodes parted by commas.
    fn operand(&mut self, defaults: [Attributes<'a>; 2], depth: usize) -> Option<Vec<usize>> {
        if let Some(word) = self.take_if("subgraph") {
            self.report.styling(word.text);
            if self.next.is_id() {
                self.id()?;
            }
            return self.block(defaults, depth + 1);
        } else if self.next.is("{") {
            return self.block(defaults, depth + 1);
        }
        let mut states = Vec::new();
        while states.is_empty() || self.next.is(",") && Token::first(self.rest).0.is_id() && self.take().is(",") {
            let at = self.id()?;
            states.push(self.sketch.state(&spelled(at, false)));
            self.looks.resize(self.sketch.states.len(), defaults[0]);
            self.sketch.has_room(self.looks.len(), 0, at, self.report).then_some(())?;
            while let Some(port) = self.take_if(":") {
                self.report.styling(port.text);
                self.id()?;
            }
        }
        Some(states)
    }

    fn attribute_lists(&mut self, look: &mut Attributes<'a>) -> Option<()> {
        while self.take_if("[").is_some() {
            while self.take_if("]").is_none() {
                if self.take_if(",").or_else(|| self.take_if(";")).is_none() {
                    self.attribute(look)?;
                }
            }
        }
        Some(())
    }

    fn attribute(&mut self, look: &mut Attributes<'a>) -> Option<()> {
        let key = self.id()?;
        let source = if self.take_if("=").is_some() { self.id()? } else { "true" };
        let value = source.trim_matches('"');
        match key.trim_matches('"') {
            "label" => look.label = Some(source),
            "xlabel" if look.label.is_none() => look.label = Some(source),
            "mien" => look.exact = Some(Token::first(source).0),
            "dir" => (look.goes_back, look.goes_only_back) = (matches!(value, "both" | "back"), value == "back"),
            "rankdir" => {}
            key => {
                if key == "shape" {
                    (look.is_point, look.is_shapeless) =
                        (value == "point", value == "none" || value.starts_with("plain"));
                } else if key == "style" {
                    look.is_invisible = value.contains("invis");
                }
                self.report.styling(key);
            }
        }
        Some(())
    }

    /// An invisible node that nothing leads to points at the start.
    fn settle_invisible_nodes(&mut self) {
        let mut is_target = vec![false; self.looks.len()];
        self.sketch.edges.iter().for_each(|edge| is_target[edge.to] = true);
        let are_all_points = self.looks.iter().all(|look| look.is_point);
        for (((id, node), look), is_target) in self.sketch.states.iter_mut().zip(&self.looks).zip(is_target) {
            let label = look.label.map_or_else(|| id.clone(), |label| spelled(label, true).replace("\\N", id));
            let is_unseen = look.is_shapeless && label.trim().is_empty() || look.is_point && !are_all_points;
            if !is_target && (look.is_invisible || is_unseen) {
                node.role = Role::Hidden;
            }
            node.notes.push(label);
            look.exact.and_then(|exact| Exact::parse(&exact.value(false))).into_iter().for_each(|it| node.restore(it));
        }
        let entry = self.sketch.marker(Role::Entry, None);
        let Sketch { states, edges, .. } = &mut *self.sketch;
        edges.iter_mut().filter(|edge| states[edge.from].role == Role::Hidden).for_each(|edge| edge.from = entry);
    }
}
