//! The named things in a project's files, for searching and for saying where a change is.

use mien_json::{JsonNode, Pointer};
use mien_program::defs::Program;
use mien_program::files::format::Kind;
use mien_program::files::project::Document;

/// Something that can be looked for by its name or its text.
#[derive(Debug)]
pub struct OutlineEntry<'a> {
    pub document: &'a Document,
    pub pointer: Pointer,
    pub name: &'a str,
    pub noun: &'static str,
}

/// The top-level keys that hold named things in a kind of file, each with what one of them is called.
pub fn sections(kind: Kind) -> &'static [(&'static str, &'static str)] {
    match kind {
        Kind::Manifest => &[
            ("facts", "fact"),
            ("traits", "trait"),
            ("moods", "mood"),
            ("attitudes", "attitude"),
            ("groups", "group"),
            ("senses", "sense"),
            ("events", "event"),
        ],
        Kind::Machine => &[("states", "state"), ("transitions", "transition"), ("notes", "note")],
        Kind::Controller => &[("nodes", "node"), ("outputs", "output"), ("notes", "note")],
        Kind::Rules => &[("feeling", "feeling rule"), ("goal", "goal rule"), ("action", "action rule")],
        Kind::Scenario => &[
            ("characters", "character"),
            ("crowds", "crowd"),
            ("arrivals", "arrival"),
            ("zones", "zone"),
            ("objects", "object"),
            ("paths", "path"),
            ("walls", "wall"),
            ("ground", "ground"),
            ("doors", "door"),
            ("route", "route stop"),
            ("events", "scheduled event"),
            ("situations", "situation"),
            ("controls", "control"),
            ("levels", "level"),
            ("outcomes", "outcome"),
        ],
        Kind::Behaviour => &[("parameters", "parameter")],
        Kind::Character => &[("idle", "idle behaviour")],
        Kind::Cast => &[("people", "person")],
        Kind::Translation => &[("lines", "line")],
        Kind::Goal | Kind::Profile | Kind::Posture | Kind::Gesture | Kind::Targets => &[],
    }
}

/// The named things in one file, and their tags. Notes and translated lines go by their text.
pub fn entries_in(document: &Document) -> Vec<OutlineEntry<'_>> {
    let mut entries = Vec::new();
    for &(key, noun) in sections(document.kind()) {
        for member in document.root().and_then(|root| root.get(key)).map_or(&[][..], JsonNode::members) {
            if &*member.key == "note" && member.value.text().is_some() {
                continue;
            }
            let name = match key {
                "notes" => member.value.get("text").and_then(JsonNode::text),
                "lines" => member.value.text(),
                _ => None,
            };
            let entry = |name, noun| OutlineEntry { document, pointer: Pointer::to([key, &member.key]), name, noun };
            entries.push(entry(name.unwrap_or(&member.key), noun));
            let tags = member.value.get("tags").map_or(&[][..], JsonNode::items);
            entries.extend(tags.iter().filter_map(JsonNode::text).map(|tag| entry(tag, "tag")));
        }
    }
    entries.extend(actions_in(document));
    entries
}

/// The actions of the contract with a game, and then their arguments and results.
fn actions_in(document: &Document) -> Vec<OutlineEntry<'_>> {
    let named = |map: Pointer, noun| {
        let node = document.root().filter(|_| document.kind() == Kind::Manifest).and_then(|root| root.at(&map));
        let members = node.map_or(&[][..], JsonNode::members).iter();
        let members = members.filter(|member| &*member.key != "note" || member.value.text().is_none());
        members.map(move |member| OutlineEntry { document, pointer: map.key(&member.key), name: &member.key, noun })
    };
    let with_parts = |action: OutlineEntry<'_>| {
        [(action.pointer.key("arguments"), "argument"), (action.pointer.key("results"), "result")]
    };
    let actions = || named(Pointer::to(["game", "actions"]), "action");
    actions().chain(actions().flat_map(with_parts).flat_map(|(map, noun)| named(map, noun))).collect()
}

/// What no section lists: each line of speech, and each event that is used but not declared.
pub fn entries_by_use(program: &Program) -> Vec<OutlineEntry<'_>> {
    let mut entries = Vec::new();
    if let Some(document) = program.source.manifest() {
        for uses in program.event_uses.chunk_by(|a, b| a.event == b.event) {
            let name = program.vocabulary.events.name(uses[0].event);
            let pointer = Pointer::to(["events", name]);
            if document.root().is_some_and(|root| root.at(&pointer).is_none()) {
                entries.push(OutlineEntry { document, pointer, name, noun: "event" });
            }
        }
    }
    for line in program.lines.values() {
        entries.extend(line.sites.iter().filter_map(|site| {
            let document = program.source.get(&site.file)?;
            let pointer = document.root()?.pointer_to(site.span);
            Some(OutlineEntry { document, pointer, name: &line.text, noun: "line" })
        }));
    }
    entries
}
