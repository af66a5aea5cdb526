//! Writes new values in the style of Mien's own files: one named thing to a line.

use serde_json::Value;

/// A number as a person would type it: `2`, not `2.0`.
pub fn number(number: f64) -> Value {
    let is_whole = number.fract() == 0.0 && number.abs() < 1e15;
    if is_whole { Value::from(number as i64) } else { Value::from(number) }
}

/// Formats a whole file.
pub fn pretty(value: &Value) -> String {
    Style { newline: "\n", unit: "  " }.print(value, 0, "") + "\n"
}

/// A value on one line.
pub fn inline(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", ")),
        Value::Object(members) => {
            let members: Vec<_> = members.iter().map(|(key, value)| labelled(Some(key), &inline(value))).collect();
            format!("{{{}}}", members.join(", "))
        }
        Value::Number(value) if value.is_f64() => number(value.as_f64().unwrap_or_default()).to_string(),
        scalar => scalar.to_string(),
    }
}

pub(super) fn labelled(key: Option<&str>, value: &str) -> String {
    key.map_or_else(|| value.to_owned(), |key| format!("{}: {value}", Value::from(key)))
}

/// Whether a container at `depth` with these children is spread over lines.
pub(super) fn spreads<'a>(depth: usize, is_object: bool, mut children: impl Iterator<Item = &'a Value>) -> bool {
    depth == 0 || depth == 1 && children.any(|child| child.is_object() || is_object && child.is_array())
}

/// The line ending and indentation of one file.
#[derive(Clone, Copy)]
pub(super) struct Style<'a> {
    pub newline: &'a str,
    pub unit: &'a str,
}

impl Style<'_> {
    pub fn print(self, value: &Value, depth: usize, indent: &str) -> String {
        let (children, open, close): (Vec<(Option<&str>, &Value)>, _, _) = match value {
            Value::Object(members) => (members.iter().map(|(key, value)| (Some(&**key), value)).collect(), '{', '}'),
            Value::Array(items) => (items.iter().map(|item| (None, item)).collect(), '[', ']'),
            _ => return inline(value),
        };
        if children.is_empty() || !spreads(depth, value.is_object(), children.iter().map(|(_, child)| *child)) {
            return inline(value);
        }
        let (newline, inner) = (self.newline, format!("{indent}{}", self.unit));
        let lines: Vec<_> = children
            .iter()
            .map(|(key, child)| format!("{newline}{inner}{}", labelled(*key, &self.print(child, depth + 1, &inner))))
            .collect();
        format!("{open}{}{newline}{indent}{close}", lines.join(","))
    }
}
