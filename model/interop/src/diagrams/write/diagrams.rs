//! DOT and Mermaid. Each transition is labelled with its name and its chance, as an import reads them.

use mien_base::ids::{Id, free_name};
use mien_base::percent::{Precision, percent};
use mien_json::diagnostic::quoted;
use mien_program::defs::machine::{State, Transition};

use super::{MachineExport, identifiers, one_line};
use crate::diagrams::ExportMetadata;

const MERMAID_KEYWORDS: &str = "state statediagram note end as of left right class classdef style linkstyle default \
    click href scale hide direction acctitle accdescr root root_start root_end";

struct ExportedEdge<'a> {
    transition: &'a Transition,
    name: &'a str,
    /// The text that follows the name in the label.
    chance: String,
    exact: ExportMetadata,
}

fn edges<'a>(snapshot: &MachineExport<'a>, remarks: &mut Vec<String>) -> Vec<ExportedEdge<'a>> {
    let machine = snapshot.machine;
    let mut edges = Vec::new();
    for ((_, name, transition), &chance) in machine.transitions.iter().zip(&snapshot.chances) {
        if machine.states[transition.from].is_end {
            remarks.push(format!("{} is left out, since it leaves an end.", quoted(name)));
            continue;
        }
        if transition.inner.is_some() {
            remarks.push(format!("{} runs another machine, which is not drawn.", quoted(name)));
        }
        let is_rounded =
            |chance: &f64| percent(*chance, Precision::Digits(4)) != percent(*chance, Precision::Digits(15));
        let exact = ExportMetadata {
            chance: chance.filter(is_rounded),
            blocked: chance.is_none(),
            ..ExportMetadata::default()
        };
        let chance = chance.map_or(format!("{} (0%)", ExportMetadata::BLOCKED), |chance| {
            format!(" ({})", percent(chance, Precision::Digits(4)))
        });
        edges.push(ExportedEdge { transition, name, chance, exact });
    }
    edges
}

/// `id` is what the diagram calls the state.
fn exact_state(name: &str, id: &str, state: &State) -> Option<String> {
    let tags = state.tags.iter().map(|tag| tag.to_string()).collect();
    ExportMetadata { name: (name != id).then(|| name.to_owned()), tags, ..ExportMetadata::default() }.written()
}

pub fn dot(snapshot: &MachineExport<'_>, remarks: &mut Vec<String>) -> String {
    let states = &snapshot.machine.states;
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
    for ((_, name, state), id) in states.iter().zip(&ids) {
        let mut attributes = vec![label(name)];
        attributes.extend(state.is_end.then(|| "peripheries=2".to_owned()));
        attributes.extend(exact_state(name, id, state).map(|exact| format!("mien={}", string(&exact))));
        lines.push(format!("  {} [{}];", string(id), attributes.join(", ")));
    }
    lines.push(format!("  {entry} [shape=point];\n  {entry} -> {};", string(&ids[snapshot.start.index()])));
    for ExportedEdge { transition, name, chance, exact } in edges(snapshot, remarks) {
        let mut attributes = vec![label(&format!("{name}{chance}"))];
        attributes.extend(exact.blocked.then(|| "style=dashed".to_owned()));
        attributes.extend(exact.written().map(|exact| format!("mien={}", string(&exact))));
        let [from, to] = [transition.from, transition.to].map(|state| string(&ids[state.index()]));
        lines.push(format!("  {from} -> {to} [{}];", attributes.join(", ")));
    }
    lines.join("\n") + "\n}\n"
}

pub fn mermaid(snapshot: &MachineExport<'_>, remarks: &mut Vec<String>) -> String {
    let states = &snapshot.machine.states;
    let is_reserved = |id: &str| {
        // Mermaid joins a line that ends in "direction" to the next one, if that begins with LR or the like.
        let id = id.to_ascii_lowercase();
        MERMAID_KEYWORDS.split_whitespace().any(|word| word == id) || id.ends_with("direction")
    };
    let ids = identifiers(&states.names().collect::<Vec<_>>(), is_reserved);
    let comment = |exact: Option<String>| exact.map(|exact| format!("    %% mien {exact}"));
    let mut lines = vec![format!("stateDiagram-v2\n    %% {}\n    direction LR", entities(&snapshot.caption()))];
    for ((_, name, state), id) in states.iter().zip(&ids) {
        lines.push(if **name == **id {
            format!("    {id}")
        } else {
            format!("    state \"{}\" as {id}", entities(name))
        });
        lines.extend(comment(exact_state(name, id, state)));
    }
    lines.push(format!("    [*] --> {}", ids[snapshot.start.index()]));
    for ExportedEdge { transition, name, chance, exact } in edges(snapshot, remarks) {
        let [from, to] = [transition.from, transition.to].map(|state| &ids[state.index()]);
        lines.push(format!("    {from} --> {to} : {}{chance}", entities(name)));
        lines.extend(comment(exact.written()));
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
