//! Places and values in a file, as a designer would say them.

use mien_json::diagnostic::capitalised;
use mien_json::{Content, JsonNode, Pointer, Segment};
use mien_program::files::format::Kind;

use crate::outline::sections;

pub(super) fn place(kind: Kind, pointer: &Pointer) -> String {
    let section = sections(kind).iter().find(|(key, _)| pointer.key_at(0) == Some(*key));
    let thing = section.zip(pointer.key_at(1)).map(|((_, noun), name)| format!("{noun} {name}"));
    let rest = &pointer.0[if thing.is_some() { 2 } else { 0 }..];
    let mut words = thing.unwrap_or_default();
    for segment in rest {
        words += &match segment {
            Segment::Key(key) if words.is_empty() => key.clone(),
            Segment::Key(key) => format!(" › {key}"),
            Segment::Index(index) => format!(" {}", index + 1),
        };
    }
    capitalised(&words)
}

pub(super) fn value(node: &JsonNode) -> String {
    match &node.content {
        Content::Text(text) if !text.is_empty() => text.to_string(),
        Content::Truth(truth) => truth.to_string(),
        Content::Number(number) => number.to_string(),
        Content::List(list) if !list.is_empty() => items(list),
        Content::Object(object) if !object.members().is_empty() => {
            let fields = object.members().iter().map(|member| match &*member.key {
                "type" => nested(&member.value),
                key => format!("{key}: {}", nested(&member.value)),
            });
            fields.collect::<Vec<_>>().join(", ")
        }
        _ => "empty".to_owned(),
    }
}

pub(super) fn items(items: &[JsonNode]) -> String {
    match items {
        [only] => value(only),
        _ => items.iter().map(nested).collect::<Vec<_>>().join(", "),
    }
}

fn nested(node: &JsonNode) -> String {
    if node.members().is_empty() && node.items().len() < 2 { value(node) } else { format!("({})", value(node)) }
}
