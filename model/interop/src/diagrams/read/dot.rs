//! What a DOT drawing means: which of its nodes are states, and where each edge leads.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use mien_json::diagnostic::quoted;

use super::dot_syntax::{self, DotEdge, DotGraph, DotKey};
use super::graph::{NodeRole, SourceEdge, SourceGraph};
use super::nesting::is_legend_name;
use super::report::ImportReport;
use super::scan::first_word;
use super::start::is_start_name;
use super::{label, number};
use crate::diagrams::exact::ExportMetadata;

/// What a node is drawn as.
#[derive(Clone, Copy, PartialEq, Eq)]
enum NodeLook {
    State,
    /// Nothing, or a dot: a start, a bend in an edge, or a cluster's anchor.
    Point,
    /// A shape with no text.
    Blank,
    Note,
    /// Text with no shape around it.
    Text,
}

pub fn read<'a>(text: &'a str, graph: &mut SourceGraph<'a>, report: &mut ImportReport<'a>) {
    let Some(mut dot) = dot_syntax::parse(text, graph, report) else { return };
    let looks = read_nodes(&dot, graph);
    graph.notes.extend(dot.attributes.text(DotKey::Label));
    drop_invisible_edges(&mut dot, &looks, graph, report);
    read_notes(&mut dot, &looks, graph);
    let anchors = anchors(&dot, &looks, graph);
    let groups = read_clusters(&dot, &looks, &anchors, graph);
    refuse_by_class(&dot, report);
    read_edges(&dot, &anchors, &groups, graph, report);
    refuse_choice_points(&looks, graph, report);
    if !report.has_errors() {
        join_edges_at_points(&looks, graph);
        read_start_marks(&looks, graph);
    }
}

/// Gives each state its label. A look that every node has marks nothing.
fn read_nodes(dot: &DotGraph<'_>, graph: &mut SourceGraph<'_>) -> Vec<NodeLook> {
    let mut looks = Vec::new();
    for ((id, state), node) in graph.states.iter_mut().zip(&dot.nodes) {
        let label = node.attributes.text(DotKey::Label).map_or_else(|| id.clone(), |label| label.replace("\\N", id));
        let shape = node.attributes.word(DotKey::Shape);
        let is_shapeless = shape == "none" || shape.starts_with("plain");
        looks.push(match (label.trim().is_empty(), is_shapeless) {
            _ if shape == "point" || node.attributes.word(DotKey::Style).contains("invis") => NodeLook::Point,
            _ if shape == "note" => NodeLook::Note,
            (true, true) => NodeLook::Point,
            (true, false) => NodeLook::Blank,
            (false, true) => NodeLook::Text,
            (false, false) => NodeLook::State,
        });
        state.notes.push(label);
        state.notes.extend(node.attributes.text(DotKey::SideLabel));
        if let Some(exact) = node.attributes.text(DotKey::Mien).and_then(|exact| ExportMetadata::parse(&exact)) {
            state.restore(exact);
        }
    }
    let usual = [NodeLook::State, NodeLook::Text, NodeLook::Note, NodeLook::Blank, NodeLook::Point];
    let usual = usual.into_iter().find(|look| looks.contains(look));
    looks.into_iter().map(|look| if Some(look) == usual { NodeLook::State } else { look }).collect()
}

fn drop_invisible_edges(
    dot: &mut DotGraph<'_>,
    looks: &[NodeLook],
    graph: &SourceGraph<'_>,
    report: &mut ImportReport<'_>,
) {
    let marks_start = |edge: &DotEdge<'_>| looks[edge.tail] == NodeLook::Point && is_start_name(graph.id(edge.tail));
    let is_dropped =
        |edge: &mut DotEdge<'_>| edge.attributes.word(DotKey::Style).contains("invis") && !marks_start(edge);
    for edge in dot.edges.extract_if(.., is_dropped) {
        report.warning(edge.operator, "This invisible edge is left out", "Draw it to keep it.");
    }
}

/// Whether it is drawn with an arrow at its head, and at its tail.
fn arrows(edge: &DotEdge<'_>) -> (bool, bool) {
    let (at_head, at_tail) = match edge.attributes.word(DotKey::Dir) {
        "forward" => (true, false),
        "back" => (false, true),
        "both" => (true, true),
        "none" => (false, false),
        _ => (edge.operator == "->", false),
    };
    let is_drawn = |key| edge.attributes.word(key) != "none";
    (at_head && is_drawn(DotKey::ArrowHead), at_tail && is_drawn(DotKey::ArrowTail))
}

/// A note that no plain arrow touches is a remark. So is bare text that no edge touches, such as a title.
fn read_notes(dot: &mut DotGraph<'_>, looks: &[NodeLook], graph: &mut SourceGraph<'_>) {
    let mut is_remark: Vec<bool> = looks.iter().map(|look| matches!(look, NodeLook::Note | NodeLook::Text)).collect();
    for edge in &dot.edges {
        let style = edge.attributes.word(DotKey::Style);
        let is_leader = arrows(edge) == (false, false) || style.contains("dashed") || style.contains("dotted");
        for node in [edge.tail, edge.head] {
            is_remark[node] &= is_leader && looks[node] == NodeLook::Note;
        }
    }
    let mut subjects = BTreeMap::new();
    for edge in dot.edges.extract_if(.., |edge| is_remark[edge.tail] || is_remark[edge.head]) {
        let pairs = [(edge.tail, edge.head), (edge.head, edge.tail)];
        subjects.extend(pairs.into_iter().filter(|&(_, subject)| looks[subject] == NodeLook::State));
    }
    for remark in (0..looks.len()).filter(|&node| is_remark[node]) {
        graph.states[remark].role = NodeRole::Hidden;
        let words = mem::take(&mut graph.states[remark].notes);
        subjects.get(&remark).map_or(&mut graph.notes, |&state| &mut graph.states[state].notes).extend(words);
    }
}

/// The cluster at whose border an edge is cut off, at its tail and at its head.
fn cut_off_at(dot: &DotGraph<'_>, edge: &DotEdge<'_>) -> [Option<usize>; 2] {
    [(DotKey::TailCluster, edge.tail, edge.head), (DotKey::HeadCluster, edge.head, edge.tail)].map(
        |(key, near, far)| {
            let cluster = dot.subgraphs.get_index_of(&edge.attributes.text(key)?)?;
            let is_compound = matches!(dot.attributes.word(DotKey::Compound), "true" | "True" | "yes" | "1");
            (is_compound && dot.is_in_cluster(near, cluster) && !dot.is_in_cluster(far, cluster)).then_some(cluster)
        },
    )
}

/// An edge cannot end at a cluster, so it ends at an unseen node within. Gives the cluster that each stands for.
fn anchors(dot: &DotGraph<'_>, looks: &[NodeLook], graph: &SourceGraph<'_>) -> BTreeMap<usize, usize> {
    let by_name = (0..looks.len()).filter(|&node| looks[node] == NodeLook::Point).filter_map(|node| {
        let cluster = dot.subgraphs.get_index_of(&format!("cluster_{}", graph.id(node)))?;
        dot.is_in_cluster(node, cluster).then_some((node, cluster))
    });
    let ends = dot.edges.iter().flat_map(|edge| [edge.tail, edge.head].into_iter().zip(cut_off_at(dot, edge)));
    let by_edges = ends.filter(|&(node, _)| looks[node] == NodeLook::Point);
    by_edges.filter_map(|(node, cluster)| Some((node, cluster?))).chain(by_name).collect()
}

/// Makes a group of each cluster that an edge joins or that has a start of its own, and of a legend.
/// Any other is only a frame.
fn read_clusters<'a>(
    dot: &DotGraph<'a>,
    looks: &[NodeLook],
    anchors: &BTreeMap<usize, usize>,
    graph: &mut SourceGraph<'a>,
) -> BTreeMap<usize, usize> {
    let mut wanted: BTreeSet<usize> = dot.edges.iter().flat_map(|edge| cut_off_at(dot, edge)).flatten().collect();
    wanted.extend(anchors.values());
    let tails = dot.edges.iter().map(|edge| edge.tail);
    let mut marks: BTreeSet<usize> =
        tails.filter(|&node| matches!(looks[node], NodeLook::Point | NodeLook::Blank)).collect();
    dot.edges.iter().for_each(|edge| _ = marks.remove(&edge.head));
    if marks.len() > 1 {
        wanted.extend(marks.iter().filter_map(|&mark| dot.nodes[mark].cluster));
    }
    let mut groups = BTreeMap::new();
    for (cluster, (id, subgraph)) in dot.subgraphs.iter().enumerate() {
        let name = id.strip_prefix("cluster").map_or(&**id, |name| name.trim_start_matches(['_', '-', ' ']));
        let title = subgraph.attributes.text(DotKey::Label);
        let is_legend = name != id && (is_legend_name(name) || title.as_deref().is_some_and(is_legend_name));
        if wanted.contains(&cluster) || is_legend {
            let group = graph.anonymous_state(if name.contains(char::is_alphabetic) { name } else { id });
            graph.states[group].notes.extend(title);
            graph.states[group].parent = dot.clusters_from(subgraph.cluster).find_map(|it| groups.get(&it).copied());
            graph.places.insert(group, subgraph.at);
            groups.insert(cluster, group);
        } else {
            graph.notes.extend(title);
        }
    }
    for (state, node) in graph.states.values_mut().zip(&dot.nodes) {
        state.parent = dot.clusters_from(node.cluster).find_map(|cluster| groups.get(&cluster).copied());
    }
    for (&anchor, cluster) in anchors {
        graph.states[anchor].role = NodeRole::Hidden;
        // An export keeps a parent's name and tags on the anchor that its cluster is named for.
        if dot.subgraphs.get_index_of(&format!("cluster_{}", graph.id(anchor))) == Some(*cluster) {
            let (name, tags) = (graph.name(anchor).to_owned(), mem::take(&mut graph.states[anchor].tags));
            (graph.states[groups[cluster]].name, graph.states[groups[cluster]].tags) = (Some(name), tags);
        }
    }
    groups
}

fn read_edges<'a>(
    dot: &DotGraph<'a>,
    anchors: &BTreeMap<usize, usize>,
    groups: &BTreeMap<usize, usize>,
    graph: &mut SourceGraph<'a>,
    report: &mut ImportReport<'a>,
) {
    let mut first_undirected = None;
    for edge in &dot.edges {
        let labels = [DotKey::Label, DotKey::SideLabel].into_iter().filter_map(|key| edge.attributes.text(key));
        let label = labels.collect::<Vec<_>>().join("\n");
        let [tail_cluster, head_cluster] = cut_off_at(dot, edge);
        let end =
            |node: usize, cut_off: Option<usize>| anchors.get(&node).or(cut_off.as_ref()).map_or(node, |it| groups[it]);
        // An edge leaves a whole cluster, but enters it at the node that it names.
        let forward = (end(edge.tail, tail_cluster), end(edge.head, None));
        let back = (end(edge.head, head_cluster), end(edge.tail, None));
        let is_inward = |cluster: &usize| label.trim().is_empty() && dot.is_in_cluster(edge.head, *cluster);
        let ways = match arrows(edge) {
            _ if edge.tail == edge.head => vec![forward],
            _ if anchors.get(&edge.tail).is_some_and(is_inward) => {
                vec![(graph.marker(NodeRole::Entry, Some(forward.0)), forward.1)]
            }
            (false, true) => vec![back],
            (true, true) => vec![forward, back],
            (false, false) if edge.operator == "--" => {
                first_undirected.get_or_insert(edge.operator);
                vec![forward, back]
            }
            _ => vec![forward],
        };
        for (from, to) in ways {
            let mut new = SourceEdge::new(from, to, &label, edge.operator);
            let stated = edge.attributes.source(DotKey::Probability).map(|source| source.trim_matches('"'));
            new.base = stated.and_then(|word| number::required(word, report));
            let weight = edge.attributes.word(DotKey::Weight);
            new.layout_weight = number::parse(weight);
            new.unseen_number = new.layout_weight.filter(|value| weight.contains('.') && *value <= 1.0);
            if let Some(exact) = edge.attributes.text(DotKey::Mien).and_then(|exact| ExportMetadata::parse(&exact)) {
                new.restore(&exact);
            }
            graph.edges.push(new);
        }
    }
    if let Some(at) = first_undirected {
        let remedy = "Each such edge is taken to lead both ways. Use a digraph and -> to give them a direction.";
        report.warning(at, "This edge is not directed", remedy);
    }
}

/// State Machine Cat, for one, gives a class such as `state fork` to what a machine cannot hold.
fn refuse_by_class(dot: &DotGraph<'_>, report: &mut ImportReport<'_>) {
    let nodes = dot.nodes.iter().map(|node| &node.attributes);
    for attributes in nodes.chain(dot.subgraphs.values().map(|subgraph| &subgraph.attributes)) {
        let class = attributes.word(DotKey::Class);
        match class.strip_prefix("state ").map(|kind| first_word(kind).0) {
            Some("parallel" | "fork" | "join" | "forkjoin") => {
                report.concurrent(class, "This state has concurrent branches, which have no meaning in a machine");
            }
            Some("history" | "deephistory") => report.history(class),
            _ => {}
        }
    }
}

/// PRISM and Storm draw each action of an MDP as a point, with its chances beyond it.
fn refuse_choice_points(looks: &[NodeLook], graph: &SourceGraph<'_>, report: &mut ImportReport<'_>) {
    let exits = graph.exits();
    let number_on = |edge: usize| label::number_in(&graph.edges[edge].name);
    let is_action = |state: usize| {
        looks.get(state).is_some_and(|look| matches!(look, NodeLook::Point | NodeLook::Blank))
            && !exits[state].is_empty()
            && exits[state].iter().all(|&edge| number_on(edge).is_some())
    };
    let is_action: Vec<bool> = (0..exits.len()).map(is_action).collect();
    let is_choice = |&edge: &usize| is_action[graph.edges[edge].to] && number_on(edge).is_none_or(|it| it.is_whole);
    let state = exits.iter().position(|siblings| siblings.iter().copied().filter(is_choice).count() > 1);
    if let Some(state) = state {
        let evidence = format!("{} has a choice of actions, each with its own chances", quoted(graph.name(state)));
        report.not_a_chain(graph.edges[exits[state][0]].at, &evidence, "an MDP");
    }
}

/// A point with one way on only bends or merges edges, and one that is a state's only way on only splits its edge.
fn join_edges_at_points(looks: &[NodeLook], graph: &mut SourceGraph<'_>) {
    let mut exits = graph.exits();
    let mut entries = vec![Vec::new(); exits.len()];
    graph.edges.iter().enumerate().for_each(|(index, edge)| entries[edge.to].push(index));
    let mut is_joined = vec![false; graph.edges.len()];
    for point in (0..looks.len()).filter(|&node| looks[node] == NodeLook::Point) {
        entries[point].retain(|&edge| !is_joined[edge]);
        match (&entries[point][..], &exits[point][..]) {
            (&[_, ..], &[onward]) if graph.edges[onward].to != point => {
                let SourceEdge { to, name, .. } = graph.edges[onward].clone();
                let name = if number::parse(&name) == Some(1.0) { "" } else { &name };

                for edge in mem::take(&mut entries[point]) {
                    (graph.edges[edge].to, graph.edges[edge].name) =
                        (to, format!("{}\n{name}", graph.edges[edge].name));
                    entries[to].push(edge);
                }
                is_joined[onward] = true;
            }
            (&[lead], &[_, _, ..]) if exits[graph.edges[lead].from] == [lead] => {
                let SourceEdge { from, name, .. } = graph.edges[lead].clone();
                exits[from] = mem::take(&mut exits[point]);
                for &edge in &exits[from] {
                    let label = format!("{name}\n{}", graph.edges[edge].name);
                    (graph.edges[edge].from, graph.edges[edge].name) = (from, label);
                }
                is_joined[lead] = true;
            }
            _ => continue,
        }
        graph.states[point].role = NodeRole::Hidden;
    }
    let mut is_joined = is_joined.into_iter();
    graph.edges.retain(|_| is_joined.next() == Some(false));
}

/// A point or a blank shape that nothing leads to points at the start of its group, or of the whole.
fn read_start_marks(looks: &[NodeLook], graph: &mut SourceGraph<'_>) {
    let exits = graph.exits();
    let mut is_target = vec![false; exits.len()];
    graph.edges.iter().for_each(|edge| is_target[edge.to] = true);
    for node in (0..looks.len()).filter(|&node| !is_target[node]) {
        if looks[node] == NodeLook::Point || looks[node] == NodeLook::Blank && exits[node].len() <= 1 {
            graph.states[node].role = NodeRole::Hidden;
            for &edge in &exits[node] {
                let group = graph.states[node].parent.filter(|&group| graph.is_within(graph.edges[edge].to, group));
                graph.edges[edge].from = graph.marker(NodeRole::Entry, group);
            }
        }
    }
}
