//! The grammar of Graphviz's DOT: from text to nodes, edges and subgraphs with their attributes.

use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};
use mien_base::limits;
use mien_json::diagnostic::quoted;

use super::dot_tokens::{DotToken, DotTokenKind};
use super::graph::SourceGraph;
use super::report::ImportReport;
use super::scan::offset_in;

/// Tells `graph G {` from Mermaid's `graph LR`.
pub fn is_dot(text: &str) -> bool {
    let (first, rest) = DotToken::first(text);
    let (kind, rest) = if first.is("strict") { DotToken::first(rest) } else { (first, rest) };
    let (second, rest) = DotToken::first(rest);
    kind.is("digraph") || kind.is("graph") && (second.is("{") || DotToken::first(rest).0.is("{"))
}

/// The attributes that mean something in a machine.
#[derive(Clone, Copy)]
pub enum DotKey {
    Label,
    /// `xlabel`, `taillabel` or `headlabel`.
    SideLabel,
    Probability,
    Weight,
    Shape,
    Style,
    Dir,
    ArrowHead,
    ArrowTail,
    HeadCluster,
    TailCluster,
    Compound,
    /// Statechart tools put the kind of state here.
    Class,
    /// What an export puts out of sight.
    Mien,
}

/// Each value as it is written, so that defaults are cheap to copy. Most edges have none, and then take no room.
#[derive(Clone, Default)]
pub struct DotAttributes<'a>(Option<Box<[Option<&'a str>; DotKey::Mien as usize + 1]>>);

impl<'a> DotAttributes<'a> {
    pub fn source(&self, key: DotKey) -> Option<&'a str> {
        self.0.as_ref()?[key as usize]
    }

    /// For a value that is a keyword or a number. Empty if there is none.
    pub fn word(&self, key: DotKey) -> &'a str {
        self.source(key).unwrap_or_default().trim_matches('"')
    }

    pub fn text(&self, key: DotKey) -> Option<String> {
        self.source(key).map(|source| spelled(source, matches!(key, DotKey::Label | DotKey::SideLabel)))
    }

    fn set(&mut self, key: DotKey, source: &'a str) {
        self.0.get_or_insert_default()[key as usize] = Some(source);
    }

    fn update(&mut self, newer: &Self) {
        for (index, value) in newer.0.iter().flat_map(|values| values.iter().enumerate()).filter(|it| it.1.is_some()) {
            self.0.get_or_insert_default()[index] = *value;
        }
    }
}

/// The nodes are numbered as the states of the graph that was given to [`parse`].
#[derive(Default)]
pub struct DotGraph<'a> {
    pub attributes: DotAttributes<'a>,
    pub nodes: Vec<DotNode<'a>>,
    pub edges: Vec<DotEdge<'a>>,
    /// Those that have a name, by it.
    pub subgraphs: IndexMap<String, DotSubgraph<'a>>,
}

#[derive(Clone)]
pub struct DotNode<'a> {
    pub attributes: DotAttributes<'a>,
    pub cluster: Option<usize>,
}

pub struct DotEdge<'a> {
    pub tail: usize,
    pub head: usize,
    pub attributes: DotAttributes<'a>,
    /// The `->` or `--`.
    pub operator: &'a str,
}

#[derive(Default)]
pub struct DotSubgraph<'a> {
    pub attributes: DotAttributes<'a>,
    /// The cluster that it is drawn in, which comes before it.
    pub cluster: Option<usize>,
    pub at: &'a str,
    members: IndexSet<usize>,
}

impl DotGraph<'_> {
    /// A cluster and those around it, from the inside out.
    pub fn clusters_from(&self, cluster: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(cluster, |&inner| self.subgraphs[inner].cluster).take(limits::NESTING + 2)
    }

    pub fn is_in_cluster(&self, node: usize, cluster: usize) -> bool {
        self.clusters_from(self.nodes[node].cluster).any(|outer| outer == cluster)
    }
}

/// Adds a state to `graph` for each node. Gives nothing where it has reported an error.
pub fn parse<'a>(text: &'a str, graph: &mut SourceGraph<'a>, report: &mut ImportReport<'a>) -> Option<DotGraph<'a>> {
    let (next, rest) = DotToken::first(text);
    let mut parser = DotParser { text, next, rest, graph, report, dot: DotGraph::default(), strict_edges: None };
    parser.whole_graph().map(|()| parser.dot)
}

/// What a block hands down to its statements.
#[derive(Clone, Default)]
struct DotScope<'a> {
    node_defaults: DotAttributes<'a>,
    edge_defaults: DotAttributes<'a>,
    cluster: Option<usize>,
    depth: usize,
}

/// A method that gives nothing has reported why.
struct DotParser<'a, 'r> {
    text: &'a str,
    next: DotToken<'a>,
    rest: &'a str,
    graph: &'r mut SourceGraph<'a>,
    report: &'r mut ImportReport<'a>,
    dot: DotGraph<'a>,
    /// In a strict graph, the one edge between each pair.
    strict_edges: Option<BTreeMap<(usize, usize), usize>>,
}

/// The text of an id, which may be strings joined by `+`.
fn spelled(mut source: &str, is_label: bool) -> String {
    let tokens = std::iter::from_fn(|| {
        let (token, rest) = DotToken::first(source);
        source = rest;
        (token.kind != DotTokenKind::End).then_some(token)
    });
    tokens.filter(|token| token.is_id()).map(|token| token.value(is_label)).collect()
}

impl<'a> DotParser<'a, '_> {
    fn take(&mut self) -> DotToken<'a> {
        let (next, rest) = DotToken::first(self.rest);
        self.rest = rest;
        std::mem::replace(&mut self.next, next)
    }

    fn take_if(&mut self, word: &str) -> Option<DotToken<'a>> {
        self.next.is(word).then(|| self.take())
    }

    fn expected<T>(&mut self, what: &str) -> Option<T> {
        let cause = match self.next.kind {
            DotTokenKind::Unclosed => "This string or comment is never closed".to_owned(),
            DotTokenKind::End => format!("Expected {what}, but the file ends"),
            _ => format!("Expected {what}, but found {}", quoted(self.next.text)),
        };
        self.report.error(self.next.text, cause, "Write it like digraph { a -> b [label=\"30%\"] }.");
        None
    }

    /// The source of an id.
    fn id(&mut self) -> Option<&'a str> {
        let (whole, mut length) = (&self.text[offset_in(self.text, self.next.text)..], 0);
        while length == 0 || self.take_if("+").is_some() {
            if !self.next.is_id() {
                return self.expected("a name");
            }
            length = offset_in(whole, self.next.text) + self.take().text.len();
        }
        Some(&whole[..length])
    }

    fn whole_graph(&mut self) -> Option<()> {
        self.strict_edges = self.take_if("strict").map(|_| BTreeMap::new());
        self.take();
        if self.next.is_id() {
            self.id()?;
        }
        self.dot.attributes = self.block(DotScope::default())?.1;
        self.take_if(";");
        if self.next.kind != DotTokenKind::End {
            let remedy = "A machine is made from one graph. Put any other in a file of its own to import it.";
            self.report.warning(self.next.text, "What follows the first graph is not read", remedy);
        }
        Some(())
    }

    /// Gives the nodes that it mentions, and its own attributes.
    fn block(&mut self, mut scope: DotScope<'a>) -> Option<(Vec<usize>, DotAttributes<'a>)> {
        let opening = self.take_if("{").or_else(|| self.expected("{"))?;
        if scope.depth > limits::NESTING {
            self.report.too_deep(opening.text);
            return None;
        }
        let (mut members, mut own) = (IndexSet::new(), DotAttributes::default());
        while self.take_if("}").is_none() {
            if self.take_if("node").is_some() {
                self.attribute_lists(&mut scope.node_defaults)?;
            } else if self.take_if("edge").is_some() {
                self.attribute_lists(&mut scope.edge_defaults)?;
            } else if self.take_if("graph").is_some() {
                self.attribute_lists(&mut own)?;
            } else if self.next.is_id() && DotToken::first(self.rest).0.is("=") {
                self.attribute(&mut own)?;
            } else if self.take_if(";").or_else(|| self.take_if(",")).is_none() {
                members.extend(self.statement(&scope)?);
            }
        }
        Some((members.into_iter().collect(), own))
    }

    /// Nodes, or a chain of edges. Gives the nodes that it mentions.
    fn statement(&mut self, scope: &DotScope<'a>) -> Option<Vec<usize>> {
        let is_subgraph = self.next.is("subgraph") || self.next.is("{");
        let (mut ends, mut operators) = (vec![self.operand(scope, false)?], Vec::new());
        while let Some(operator) = self.take_if("->").or_else(|| self.take_if("--")) {
            operators.push(operator.text);
            ends.push(self.operand(scope, true)?);
        }
        let mut written = DotAttributes::default();
        self.attribute_lists(&mut written)?;
        if operators.is_empty() && !is_subgraph {
            ends[0].iter().for_each(|&node| self.dot.nodes[node].attributes.update(&written));
        }
        for (operator, pair) in operators.into_iter().zip(ends.windows(2)) {
            let edges = self.dot.edges.len().saturating_add(pair[0].len().saturating_mul(pair[1].len()));
            self.graph.has_room(0, edges, operator, self.report).then_some(())?;
            for (&tail, &head) in pair[0].iter().flat_map(|tail| pair[1].iter().map(move |head| (tail, head))) {
                let key = if operator == "--" { (tail.min(head), tail.max(head)) } else { (tail, head) };
                let new = self.dot.edges.len();
                let edge = self.strict_edges.as_mut().map_or(new, |edges| *edges.entry(key).or_insert(new));
                if edge == new {
                    self.dot.edges.push(DotEdge { tail, head, attributes: scope.edge_defaults.clone(), operator });
                }
                self.dot.edges[edge].attributes.update(&written);
            }
        }
        Some(ends.concat())
    }

    /// A subgraph, or nodes parted by commas.
    fn operand(&mut self, scope: &DotScope<'a>, follows_operator: bool) -> Option<Vec<usize>> {
        if self.take_if("subgraph").is_some() || self.next.is("{") {
            return self.subgraph(scope, follows_operator);
        }
        let mut nodes = Vec::new();
        while nodes.is_empty() || self.next.is(",") && DotToken::first(self.rest).0.is_id() && self.take().is(",") {
            let at = self.id()?;
            let node = self.graph.state(&spelled(at, false));
            if node == self.dot.nodes.len() {
                self.dot.nodes.push(DotNode { attributes: scope.node_defaults.clone(), cluster: None });
            }
            let known = self.dot.nodes[node].cluster;
            if known.is_none_or(|known| self.dot.clusters_from(scope.cluster).any(|outer| outer == known)) {
                self.dot.nodes[node].cluster = scope.cluster;
            }
            nodes.push(node);
            self.graph.has_room(self.dot.nodes.len(), 0, at, self.report).then_some(())?;
            while let Some(port) = self.take_if(":") {
                self.report.styling(port.text);
                self.id()?;
            }
        }
        Some(nodes)
    }

    /// What follows `subgraph`. A name that was used before means the same subgraph, with the nodes that it had.
    fn subgraph(&mut self, outer: &DotScope<'a>, follows_operator: bool) -> Option<Vec<usize>> {
        let mut scope = DotScope { depth: outer.depth + 1, ..outer.clone() };
        if !self.next.is_id() {
            return self.block(scope).map(|(members, _)| members);
        }
        let at = self.id()?;
        let name = spelled(at, false);
        let is_cluster = name.get(..7).is_some_and(|start| start.eq_ignore_ascii_case("cluster"));
        let entry = self.dot.subgraphs.entry(name);
        let index = entry.index();
        entry.or_insert_with(|| DotSubgraph { cluster: outer.cluster, at, ..DotSubgraph::default() });
        scope.cluster = is_cluster.then_some(index).or(scope.cluster);
        let (members, own) = if self.next.is("{") { self.block(scope)? } else { Default::default() };
        let is_operand = follows_operator || self.next.is("->") || self.next.is("--");
        let subgraph = &mut self.dot.subgraphs[index];
        subgraph.attributes.update(&own);
        subgraph.members.extend(&members);
        Some(if is_operand { subgraph.members.iter().copied().collect() } else { members })
    }

    fn attribute_lists(&mut self, attributes: &mut DotAttributes<'a>) -> Option<()> {
        while self.take_if("[").is_some() {
            while self.take_if("]").is_none() {
                if self.take_if(",").or_else(|| self.take_if(";")).is_none() {
                    self.attribute(attributes)?;
                }
            }
        }
        Some(())
    }

    fn attribute(&mut self, attributes: &mut DotAttributes<'a>) -> Option<()> {
        let name = self.id()?.trim_matches('"');
        let source = if self.take_if("=").is_some() { self.id()? } else { "true" };
        let key = match name {
            "label" => Some(DotKey::Label),
            "xlabel" | "taillabel" | "headlabel" => Some(DotKey::SideLabel),
            "p" | "prob" | "probability" => Some(DotKey::Probability),
            "weight" => Some(DotKey::Weight),
            "shape" => Some(DotKey::Shape),
            "style" => Some(DotKey::Style),
            "dir" => Some(DotKey::Dir),
            "arrowhead" => Some(DotKey::ArrowHead),
            "arrowtail" => Some(DotKey::ArrowTail),
            "lhead" => Some(DotKey::HeadCluster),
            "ltail" => Some(DotKey::TailCluster),
            "compound" => Some(DotKey::Compound),
            "class" => Some(DotKey::Class),
            "mien" => Some(DotKey::Mien),
            "rankdir" => return Some(()),
            _ => None,
        };
        if matches!(key, None | Some(DotKey::Shape | DotKey::Style | DotKey::Class)) {
            self.report.styling(name);
        }
        key.into_iter().for_each(|key| attributes.set(key, source));
        Some(())
    }
}
