//! DOT and Mermaid. Each transition is labelled with its name or its trigger, and its chance, as an import reads them.

use mien_base::ids::{Id, StateId, TransitionId, free_name};
use mien_base::percent::{Precision, percent, significant};
use mien_json::diagnostic::quoted;
use mien_program::defs::machine::{State, Transition};

use super::labels::Standing;
use super::{MachineExport, identifiers, one_line};
use crate::diagrams::ExportMetadata;

const MERMAID_KEYWORDS: &str = "state statediagram note end as of left right class classdef style linkstyle default \
    click href scale hide direction acctitle accdescr root root_start root_end";

struct ExportedEdge {
    from: StateId,
    to: StateId,
    title: String,
    /// The text that follows the title in the label.
    chance: String,
    exact: ExportMetadata,
}

fn edges(snapshot: &MachineExport<'_>, remarks: &mut Vec<String>) -> Vec<ExportedEdge> {
    let machine = snapshot.machine;
    let mut edges = Vec::new();
    for ((id, name, transition), &standing) in machine.transitions.iter().zip(&snapshot.standings) {
        if transition.from.is_some_and(|from| machine.states[from].is_end) {
            remarks.push(format!("{} is left out, since it leaves an end.", quoted(name)));
            continue;
        }
        let losses = [
            (transition.inner.is_some(), "runs another machine, which is not drawn"),
            (transition.from.is_none(), "leaves from anywhere, which is drawn as an arrow from each state"),
        ];
        let losses = losses.into_iter().filter(|(is_lost, _)| *is_lost);
        remarks.extend(losses.map(|(_, loss)| format!("{} {loss}.", quoted(name))));
        let (title, (chance, exact)) = (snapshot.title(id), chance_of(transition, standing));
        let sources = sources(snapshot, id);
        let exact = ExportMetadata {
            name: (*title != **name).then(|| name.to_string()),
            on: transition.event().map(|event| snapshot.scope.program.vocabulary.events.name(event).to_string()),
            after: transition.delay_s().map(|delay_s| delay_s.source().to_string()),
            anywhere: if transition.from.is_none() { sources.len() } else { 0 },
            ..exact
        };
        let edge = |from| {
            let (title, chance, exact) = (title.clone(), chance.clone(), exact.clone());
            ExportedEdge { from, to: transition.named_to, title, chance, exact }
        };
        edges.extend(sources.into_iter().map(edge));
    }
    if machine.transitions.ids().any(|id| snapshot.steps_in_place(id).is_some()) {
        remarks.push("Of steps in place, only the types are drawn.".to_owned());
    }
    if snapshot.standings.iter().flatten().any(|standing| standing.needs_weight) {
        let why = "since a transition that several states offer has another chance in each";
        remarks.push(format!("Some labels give this person's weights, {why}."));
    }
    edges
}

/// From anywhere is from each outermost state. A timer from anywhere counts in each innermost one, though.
fn sources(snapshot: &MachineExport<'_>, id: TransitionId) -> Vec<StateId> {
    let (machine, transition) = (snapshot.machine, &snapshot.machine.transitions[id]);
    match transition.from {
        Some(from) => vec![from],
        None if transition.delay_s().is_some() => {
            machine.states.ids().filter(|&it| machine.offers_in(it, id)).collect()
        }
        None => snapshot.within(None).iter().copied().filter(|&state| !machine.states[state].is_end).collect(),
    }
}

fn chance_of(transition: &Transition, standing: Option<Standing>) -> (String, ExportMetadata) {
    let none = ExportMetadata::default();
    match standing {
        None => (format!("{} (0%)", ExportMetadata::BLOCKED), ExportMetadata { blocked: true, ..none }),
        Some(Standing { needs_weight: true, weight, .. }) => {
            (format!(" (weight {})", significant(weight, 12)), ExportMetadata { weighted: true, ..none })
        }
        Some(Standing { has_rivals: false, .. }) if transition.trigger.is_some() => (String::new(), none),
        Some(Standing { chances: [chance, _], .. }) => {
            let shown = percent(chance, Precision::Digits(4));
            let is_rounded = shown != percent(chance, Precision::Digits(15));
            (format!(" ({shown})"), ExportMetadata { chance: is_rounded.then_some(chance), ..none })
        }
    }
}

/// One line of a diagram's states, in the order in which they nest.
enum Outline {
    State,
    Open,
    Close,
}

/// Each with its state and its depth.
fn outline(snapshot: &MachineExport<'_>, parent: Option<StateId>, depth: usize) -> Vec<(Outline, StateId, usize)> {
    let lines = snapshot.within(parent).iter().flat_map(|&id| match snapshot.machine.states[id].is_parent {
        true => {
            let within = outline(snapshot, Some(id), depth + 1);
            [(Outline::Open, id, depth)].into_iter().chain(within).chain([(Outline::Close, id, depth)]).collect()
        }
        false => vec![(Outline::State, id, depth)],
    });
    lines.collect()
}

/// `id` is what the diagram calls the state.
fn exact_state(name: &str, id: &str, state: &State, has_anywhere: bool) -> Option<String> {
    let end = state.is_end && (has_anywhere || state.parent.is_some());
    let tags = state.tags.iter().map(|tag| tag.to_string()).collect();
    ExportMetadata { name: (name != id).then(|| name.to_owned()), tags, end, ..ExportMetadata::default() }.written()
}

pub fn dot(snapshot: &MachineExport<'_>, remarks: &mut Vec<String>) -> String {
    let states = &snapshot.machine.states;
    let has_anywhere = snapshot.machine.transitions.values().any(|transition| transition.from.is_none());
    let string = |text: &str| format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""));
    let label = |text: &str| format!("label={}", string(&one_line(text).replace('&', "&amp;").replace('<', "&lt;")));
    let free = |wanted: &str| free_name(wanted, |name| states.id(name).is_some());
    // Graphviz reserves ids that begin with %.
    let is_fit = |name: &str| one_line(name) == name && !name.starts_with('%');
    let id = |(index, name)| if is_fit(name) { name.to_owned() } else { free(&format!("state_{index}")) };
    let ids: Vec<String> = states.names().enumerate().map(id).collect();
    let entry = string(&free("start here"));
    let mut lines = vec![
        format!("// {}\ndigraph {} {{", snapshot.caption(), string(&one_line(snapshot.name))),
        "  rankdir=LR;\n  node [shape=box, style=rounded];".to_owned(),
    ];
    let [node, cluster] = ["", "cluster_"].map(|prefix| {
        let ids = &ids;
        move |state: StateId| string(&format!("{prefix}{}", ids[state.index()]))
    });
    lines.extend(states.values().any(|state| state.is_parent).then(|| "  compound=true;".to_owned()));
    for (line, id, depth) in outline(snapshot, None, 1) {
        let (indent, name, state) = ("  ".repeat(depth), states.name(id), &states[id]);
        let exact =
            exact_state(name, &ids[id.index()], state, has_anywhere).map(|exact| format!("mien={}", string(&exact)));
        match line {
            Outline::State => {
                let attributes = [Some(label(name)), state.is_end.then(|| "peripheries=2".to_owned()), exact];
                let attributes: Vec<_> = attributes.into_iter().flatten().collect();
                lines.push(format!("{indent}{} [{}];", node(id), attributes.join(", ")));
            }
            // An edge cannot end at a cluster, so a point within stands for it, and marks its start.
            Outline::Open => {
                lines.push(format!("{indent}subgraph {} {{\n{indent}  {}; style=rounded;", cluster(id), label(name)));
                let attributes =
                    [Some("shape=point".to_owned()), state.start.is_none().then(|| "style=invis".to_owned()), exact];
                let attributes: Vec<_> = attributes.into_iter().flatten().collect();
                lines.push(format!("{indent}  {} [{}];", node(id), attributes.join(", ")));
            }
            Outline::Close => {
                lines.extend(state.start.map(|start| format!("{indent}  {} -> {};", node(id), node(start))));
                lines.push(format!("{indent}}}"));
            }
        }
    }
    lines.push(format!("  {entry} [shape=point];\n  {entry} -> {};", node(snapshot.start)));
    for ExportedEdge { from, to, title, chance, exact } in edges(snapshot, remarks) {
        let mut attributes = vec![label(&format!("{title}{chance}"))];
        for (key, near, far) in [("ltail", from, to), ("lhead", to, from)] {
            let is_cut_off = states[near].is_parent && !snapshot.machine.is_within(far, near);
            attributes.extend(is_cut_off.then(|| format!("{key}={}", cluster(near))));
        }
        attributes.extend(exact.blocked.then(|| "style=dashed".to_owned()));
        attributes.extend(exact.written().map(|exact| format!("mien={}", string(&exact))));
        lines.push(format!("  {} -> {} [{}];", node(from), node(to), attributes.join(", ")));
    }
    lines.join("\n") + "\n}\n"
}

pub fn mermaid(snapshot: &MachineExport<'_>, remarks: &mut Vec<String>) -> String {
    let states = &snapshot.machine.states;
    let has_anywhere = snapshot.machine.transitions.values().any(|transition| transition.from.is_none());
    let is_reserved = |id: &str| {
        // Mermaid joins a line that ends in "direction" to the next one, if that begins with LR or the like.
        let id = id.to_ascii_lowercase();
        MERMAID_KEYWORDS.split_whitespace().any(|word| word == id) || id.ends_with("direction")
    };
    let ids = identifiers(&states.names().collect::<Vec<_>>(), is_reserved);
    let mut lines = vec![format!("stateDiagram-v2\n    %% {}\n    direction LR", entities(&snapshot.caption()))];
    for (line, state, depth) in outline(snapshot, None, 1) {
        let (indent, id, name, state) = ("    ".repeat(depth), &ids[state.index()], states.name(state), &states[state]);
        if let Outline::Close = line {
            lines.extend(state.start.map(|start| format!("{indent}    [*] --> {}", ids[start.index()])));
            lines.push(format!("{indent}}}"));
            continue;
        }
        lines.push(if **name == **id {
            format!("{indent}{id}")
        } else {
            format!("{indent}state \"{}\" as {id}", entities(name))
        });
        lines.extend(exact_state(name, id, state, has_anywhere).map(|exact| format!("{indent}%% mien {exact}")));
        lines.extend(state.is_parent.then(|| format!("{indent}state {id} {{")));
    }
    lines.push(format!("    [*] --> {}", ids[snapshot.start.index()]));
    for ExportedEdge { from, to, title, chance, exact } in edges(snapshot, remarks) {
        lines.push(format!("    {} --> {} : {}{}", ids[from.index()], ids[to.index()], entities(&title), chance));
        lines.extend(exact.written().map(|exact| format!("    %% mien {exact}")));
    }
    let ends = states.values().zip(&ids).filter(|(state, _)| state.is_end);
    lines.extend(ends.map(|(_, id)| format!("    {id} --> [*]")));
    lines.join("\n") + "\n"
}

/// Escapes the characters that Mermaid, Markdown or HTML could read as markup.
fn entities(text: &str) -> String {
    let mut spelled = String::new();
    for c in one_line(text).chars() {
        let is_in_word = spelled.ends_with(char::is_alphanumeric);
        let follows_direction =
            spelled.as_bytes().last_chunk().is_some_and(|end: &[u8; 9]| end.eq_ignore_ascii_case(b"direction"));
        match c {
            _ if c.is_whitespace() && follows_direction => spelled += "#32;",
            ' ' | ',' | '?' | '\'' | '(' | ')' | '/' => spelled.push(c),
            '_' | '.' | '-' | '!' if is_in_word => spelled.push(c),
            _ if c.is_ascii_punctuation() => spelled += &format!("#{};", u32::from(c)),
            _ => spelled.push(c),
        }
    }
    spelled
}
