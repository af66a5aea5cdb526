use serde_json::Value;

use crate::diagnostic::Span;
use crate::{Pointer, Segment};

/// Objects up to this size are searched linearly.
const SMALL_OBJECT: usize = 12;

/// A JSON value, and the text that it came from.
#[derive(Debug)]
pub struct JsonNode {
    pub span: Span,
    pub content: Content,
}

#[derive(Debug)]
pub enum Content {
    Null,
    Truth(bool),
    Number(f64),
    Text(Box<str>),
    List(Box<[JsonNode]>),
    Object(Object),
}

/// Members in the author's order, repeated keys included.
#[derive(Debug)]
pub struct Object {
    members: Box<[Member]>,
    by_key: Box<[u32]>,
}

#[derive(Debug)]
pub struct Member {
    pub key: Box<str>,
    pub key_span: Span,
    pub value: JsonNode,
}

impl Object {
    pub(super) fn new(members: Vec<Member>) -> Self {
        let indexed = if members.len() > SMALL_OBJECT { members.len() } else { 0 };
        let mut by_key: Box<[u32]> = (0..indexed as u32).collect();
        by_key.sort_by_key(|&index| &members[index as usize].key);
        Self { members: members.into(), by_key }
    }

    pub fn members(&self) -> &[Member] {
        &self.members
    }

    /// The index of the first member with this key.
    pub fn position(&self, key: &str) -> Option<usize> {
        if self.by_key.is_empty() {
            return self.members.iter().position(|member| &*member.key == key);
        }
        let first = self.by_key.partition_point(|&index| &*self.members[index as usize].key < key);
        self.by_key.get(first).map(|&index| index as usize).filter(|&index| &*self.members[index].key == key)
    }
}

impl JsonNode {
    pub fn get(&self, key: &str) -> Option<&JsonNode> {
        let Content::Object(object) = &self.content else { return None };
        Some(&object.members[object.position(key)?].value)
    }

    pub fn at(&self, pointer: &Pointer) -> Option<&JsonNode> {
        pointer.0.iter().try_fold(self, |node, segment| match segment {
            Segment::Key(key) => node.get(key),
            Segment::Index(index) => node.items().get(*index),
        })
    }

    /// An object's members; nothing for any other value.
    pub fn members(&self) -> &[Member] {
        match &self.content {
            Content::Object(object) => &object.members,
            _ => &[],
        }
    }

    /// A list's items; nothing for any other value.
    pub fn items(&self) -> &[JsonNode] {
        match &self.content {
            Content::List(items) => items,
            _ => &[],
        }
    }

    pub fn text(&self) -> Option<&str> {
        match &self.content {
            Content::Text(text) => Some(text),
            _ => None,
        }
    }

    /// A number, with true as 1 and false as 0.
    pub fn number(&self) -> Option<f64> {
        match self.content {
            Content::Number(number) => Some(number),
            Content::Truth(truth) => Some(f64::from(truth)),
            _ => None,
        }
    }

    /// The innermost value that holds `span`, in its key or its content.
    pub fn pointer_to(&self, span: Span) -> Pointer {
        let mut pointer = Pointer::default();
        let mut node = self;
        loop {
            let holds = |member: &&Member| Span { end: member.value.span.end, ..member.key_span }.contains(span);
            if let Some(member) = node.members().iter().find(holds) {
                pointer.0.push(Segment::Key(member.key.to_string()));
                node = &member.value;
            } else if let Some(index) = node.items().iter().position(|item| item.span.contains(span)) {
                pointer.0.push(Segment::Index(index));
                node = &node.items()[index];
            } else {
                return pointer;
            }
        }
    }

    pub fn to_value(&self) -> Value {
        match &self.content {
            Content::Null => Value::Null,
            Content::Truth(truth) => Value::Bool(*truth),
            Content::Number(number) => super::number(*number),
            Content::Text(text) => Value::String(text.to_string()),
            Content::List(items) => items.iter().map(JsonNode::to_value).collect(),
            Content::Object(object) => {
                object.members.iter().map(|member| (member.key.to_string(), member.value.to_value())).collect()
            }
        }
    }

    /// What sort of value this is, for messages.
    pub(super) fn sort(&self) -> &'static str {
        match self.content {
            Content::Null => "null",
            Content::Truth(_) => "true or false",
            Content::Number(_) => "a number",
            Content::Text(_) => "text",
            Content::List(_) => "a list",
            Content::Object(_) => "an object",
        }
    }
}
