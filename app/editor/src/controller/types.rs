//! The types of node, as the editor presents them.

use mien_json::JsonNode;
use serde_json::{Value, json};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeType {
    Parameter,
    Input,
    Other,
    Sum,
    Product,
    Positive,
    Negative,
    Switch,
    Mix,
    Gaze,
    Clamp,
    Curve,
    Smooth,
    Controller,
}

/// A field that takes an operand: its key, whether it is optional, and its value when not wired.
pub(super) type OperandField = (&'static str, bool, f64);

impl NodeType {
    /// Each type with its `type` value in a file, and its description.
    pub const ALL: [(Self, &str, &str); 14] = [
        (Self::Parameter, "parameter", "a value that profiles set"),
        (Self::Input, "input", "a trait, a mood or a circumstance"),
        (Self::Other, "other", "a node of the partner's controller"),
        (Self::Sum, "sum", "adds up weighted terms"),
        (Self::Product, "product", "multiplies its factors"),
        (Self::Positive, "positive", "how far a value is above 0"),
        (Self::Negative, "negative", "how far a value is below 0"),
        (Self::Switch, "switch", "one of two values"),
        (Self::Mix, "mix", "splits a value into changing parts"),
        (Self::Gaze, "gaze", "the share of time spent looking"),
        (Self::Clamp, "clamp", "keeps a value within limits"),
        (Self::Curve, "curve", "reshapes a value along a curve"),
        (Self::Smooth, "smooth", "follows a value gradually"),
        (Self::Controller, "controller", "another controller, as one node"),
    ];

    pub fn of(node: &JsonNode) -> Option<Self> {
        let word = node.get("type")?.text()?;
        Self::ALL.into_iter().find(|(_, known, _)| known.eq_ignore_ascii_case(word)).map(|(node_type, ..)| node_type)
    }

    pub fn word(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    pub fn meaning(self) -> &'static str {
        Self::ALL[self as usize].2
    }

    pub(super) fn operand_fields(self) -> &'static [OperandField] {
        match self {
            Self::Positive | Self::Negative | Self::Mix | Self::Curve => &[("of", false, 0.0)],
            Self::Switch => &[("if", false, 0.0), ("then", false, 1.0), ("else", true, 0.0)],
            Self::Gaze => &[
                ("base", false, 0.35),
                ("close", true, 0.0),
                ("distant", true, 0.0),
                ("close_max", true, 1.0),
                ("distant_max", true, 1.0),
            ],
            Self::Clamp => &[("of", false, 0.0), ("min", true, 0.0), ("max", true, 1.0)],
            Self::Smooth => &[("of", false, 0.0), ("seconds", true, 1.0)],
            Self::Parameter | Self::Input | Self::Other | Self::Sum | Self::Product | Self::Controller => &[],
        }
    }

    /// Every key that the node can have, other than `type` and `note`.
    pub(super) fn keys(self) -> impl Iterator<Item = &'static str> {
        let others: &[&str] = match self {
            Self::Parameter => &["default", "range"],
            Self::Input => &["value"],
            Self::Other => &["node"],
            Self::Sum => &["terms"],
            Self::Product => &["of"],
            Self::Mix => &["parts", "every"],
            Self::Curve => &["points"],
            Self::Controller => &["controller", "with"],
            _ => &[],
        };
        self.operand_fields().iter().map(|field| field.0).chain(others.iter().copied())
    }

    /// Whether a new one can be made at the end of a wire.
    pub fn takes_wire(self) -> bool {
        !matches!(self, Self::Parameter | Self::Input | Self::Other | Self::Controller)
    }

    /// The JSON of a new, valid node. `source` feeds its first input, and `named` is the node or controller that it
    /// refers to.
    pub(super) fn template(self, source: Option<&str>, named: &str) -> Value {
        let mut node = json!({"type": self.word()});
        for (index, &(key, _, number)) in self.operand_fields().iter().filter(|field| !field.1).enumerate() {
            node[key] = source.filter(|_| index == 0).map_or(mien_json::number(number), Value::from);
        }
        match self {
            Self::Parameter => (node["default"], node["range"]) = (json!(0), json!([-1, 1])),
            Self::Input => node["value"] = json!("talking"),
            Self::Other => node["node"] = json!(named),
            Self::Sum => node["terms"] = source.map(|source| json!({"of": source})).into_iter().collect(),
            Self::Product => node["of"] = source.into_iter().collect(),
            Self::Mix => node["parts"] = json!(["part 1", "part 2"]),
            Self::Curve => node["points"] = json!([[0, 0], [1, 1]]),
            Self::Controller => node["controller"] = json!(named),
            _ => {}
        }
        node
    }
}
