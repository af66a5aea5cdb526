//! Numbers that are marked for the tuner, as in `{"every": 5, "tunable": {"every": [2, 20]}}`.

use crate::diagnostic::{Problem, quoted};
use crate::{Content, JsonNode, Member, Pointer};

/// Any object with fixed keys may have this one too.
pub const KEY: &str = "tunable";

#[derive(Clone, Debug, PartialEq)]
pub struct Tunable {
    pub pointer: Pointer,
    /// Where its range is written.
    pub mark: Pointer,
    pub value: f64,
    pub range: [f64; 2],
}

/// Every number in a file that is soundly marked.
pub fn all_in(root: &JsonNode) -> Vec<Tunable> {
    let (mut found, mut open) = (Vec::new(), vec![(root, Pointer::default())]);
    while let Some((node, pointer)) = open.pop() {
        let marks = node.get(KEY).map_or(&[][..], JsonNode::members);
        found.extend(marks.iter().filter_map(|mark| read(node, &pointer, mark).ok()));
        let has_objects = |node: &JsonNode| !node.members().is_empty() || !node.items().is_empty();
        let members = node.members().iter().filter(|member| has_objects(&member.value));
        open.extend(members.rev().map(|member| (&member.value, pointer.key(&member.key))));
        let items = node.items().iter().enumerate().filter(|(_, item)| has_objects(item));
        open.extend(items.rev().map(|(index, item)| (item, pointer.index(index))));
    }
    found
}

/// What is wrong with an object's marks.
pub(crate) fn problems(owner: &JsonNode) -> Vec<Problem> {
    let Some(marks) = owner.get(KEY) else { return Vec::new() };
    if !matches!(marks.content, Content::Object(_) | Content::Null) {
        let remedy = "Name each number with its range, like {\"every\": [2, 20]}.";
        return vec![Problem::error(marks.span, format!("Expected an object, but found {}", marks.sort()), remedy)];
    }
    marks.members().iter().filter_map(|mark| read(owner, &Pointer::default(), mark).err()).collect()
}

/// A mark names a key beside it, or one a level down, as in `traits.extraversion`.
fn read(owner: &JsonNode, at: &Pointer, mark: &Member) -> Result<Tunable, Problem> {
    let within = || {
        let (outer, inner) = mark.key.split_once('.')?;
        Some((owner.get(outer)?.get(inner)?, at.key(outer).key(inner)))
    };
    let marked = owner.get(&mark.key).map(|node| (node, at.key(&mark.key))).or_else(within);
    let Some((&JsonNode { content: Content::Number(value), .. }, pointer)) = marked else {
        let cause = format!("There is no plain number called {} here to tune", quoted(&mark.key));
        return Err(Problem::error(mark.key_span, cause, "Write the number beside \"tunable\", or remove this."));
    };
    let ends: Vec<_> = mark.value.items().iter().map(JsonNode::number).collect();
    match ends[..] {
        [Some(low), Some(high)] if low < high => {
            Ok(Tunable { pointer, mark: at.key(KEY).key(&mark.key), value, range: [low, high] })
        }
        _ => Err(Problem::error(mark.value.span, "This is not a range", "Write the least and the most, like [2, 20].")),
    }
}
