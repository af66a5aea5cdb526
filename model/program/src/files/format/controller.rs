use mien_json::{Formula, Named, Spanned, Text};
use serde::Deserialize;

use super::NoteEntry;

/// A number, a node's name, or `node.part`.
pub type OperandEntry = Formula;

/// A graph without cycles that turns parameters and circumstances into body language.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct ControllerFile {
    /// A node's name may not hold a dot. Where a field takes an operand, that is a number, a node's name, or `node.part`.
    pub nodes: Named<Spanned<NodeEntry>>,
    /// An operand for each body channel: a posture, a gesture, `gaze` or `approach`.
    pub outputs: Named<OperandEntry>,
    /// Where each node is drawn. It has no effect on what the controller does.
    pub layout: Named<[f64; 2]>,
    /// Frames on the canvas, each round nodes that are named as in `layout`. They have no effect on what it does.
    pub groups: Named<Vec<Text>>,
    /// Remarks pinned to the canvas.
    pub notes: Named<NoteEntry>,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "schema", schemars(tag = "type"))]
pub enum NodeEntry {
    /// A value from the profile stack, by this node's name.
    Parameter(ParameterNode),
    /// An expression over the character and its world.
    Input(InputNode),
    /// A node of the partner's controller at the previous tick; 0 when alone.
    Other(OtherNode),
    /// A weighted sum.
    Sum(SumNode),
    /// The product of its operands.
    Product(ProductNode),
    /// The operand where it is above 0, and else 0.
    Positive(UnaryNode),
    /// How far the operand is below 0, and else 0.
    Negative(UnaryNode),
    /// One of two operands.
    Switch(SwitchNode),
    /// Splits an operand among parts, in shares that sum to 1 and are redrawn now and then.
    Mix(MixNode),
    /// The share of time spent looking at someone.
    Gaze(GazeNode),
    /// Keeps an operand between two others.
    Clamp(ClampNode),
    /// A response curve: straight lines between points, and level beyond them.
    Curve(CurveNode),
    /// Follows an operand gradually.
    Smooth(SmoothNode),
    /// Another controller. Its outputs are this node's parts, and the first is also this node's value.
    Controller(InnerNode),
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct ParameterNode {
    /// Its value where no profile names it.
    pub default: Spanned<f64>,
    /// The least and the most that it can be.
    pub range: Option<Spanned<[f64; 2]>>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[cfg_attr(feature = "schema", schemars(extend("required" = ["value"])))]
pub struct InputNode {
    /// True is 1. `other` is the one whom the character has in mind.
    pub value: Formula,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[cfg_attr(feature = "schema", schemars(extend("required" = ["node"])))]
pub struct OtherNode {
    pub node: Text,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct SumNode {
    pub terms: Vec<Spanned<TermEntry>>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[cfg_attr(feature = "schema", schemars(extend("required" = ["of"])))]
pub struct TermEntry {
    pub of: OperandEntry,
    /// An operand; 1 if left out.
    pub weight: Option<OperandEntry>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct ProductNode {
    pub of: Vec<OperandEntry>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[cfg_attr(feature = "schema", schemars(extend("required" = ["of"])))]
pub struct UnaryNode {
    pub of: OperandEntry,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[cfg_attr(feature = "schema", schemars(extend("required" = ["if", "then"])))]
pub struct SwitchNode {
    #[serde(rename = "if")]
    pub condition: OperandEntry,
    /// The value where `if` is not 0.
    pub then: OperandEntry,
    /// 0 if left out.
    #[serde(rename = "else")]
    pub otherwise: Option<OperandEntry>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[cfg_attr(feature = "schema", schemars(extend("required" = ["of", "parts"])))]
pub struct MixNode {
    pub of: OperandEntry,
    pub parts: Vec<Text>,
    /// The least and the most seconds between two draws; 3 to 8 if left out.
    pub every: Option<Spanned<[f64; 2]>>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[cfg_attr(feature = "schema", schemars(extend("required" = ["base"])))]
pub struct GazeNode {
    /// The share for someone who is neither close nor distant.
    pub base: OperandEntry,
    /// 0 if left out.
    pub close: Option<OperandEntry>,
    /// 0 if left out.
    pub distant: Option<OperandEntry>,
    /// The closeness at which the share is 1; 1 if left out.
    pub close_max: Option<OperandEntry>,
    /// The distance at which the share is 0; 1 if left out.
    pub distant_max: Option<OperandEntry>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[cfg_attr(feature = "schema", schemars(extend("required" = ["of"])))]
pub struct ClampNode {
    pub of: OperandEntry,
    /// 0 if left out.
    pub min: Option<OperandEntry>,
    /// 1 if left out.
    pub max: Option<OperandEntry>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[cfg_attr(feature = "schema", schemars(extend("required" = ["of", "points"])))]
pub struct CurveNode {
    pub of: OperandEntry,
    /// Each is `[in, out]`.
    pub points: Vec<[f64; 2]>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[cfg_attr(feature = "schema", schemars(extend("required" = ["of"])))]
pub struct SmoothNode {
    pub of: OperandEntry,
    /// An operand: the time in which it gets half way there. 1 if left out.
    pub seconds: Option<OperandEntry>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[cfg_attr(feature = "schema", schemars(extend("required" = ["controller"])))]
pub struct InnerNode {
    pub controller: Text,
    /// Operands for its parameters. The others come from the profile stack.
    pub with: Named<OperandEntry>,
}

impl NodeEntry {
    /// Every operand that the file gives it.
    pub fn operands(&self) -> Vec<&OperandEntry> {
        match self {
            Self::Parameter(_) | Self::Input(_) | Self::Other(_) => Vec::new(),
            Self::Sum(sum) => sum.terms.iter().flat_map(|term| [&term.of].into_iter().chain(&term.weight)).collect(),
            Self::Product(product) => product.of.iter().collect(),
            Self::Positive(UnaryNode { of }) | Self::Negative(UnaryNode { of }) => vec![of],
            Self::Mix(MixNode { of, .. }) | Self::Curve(CurveNode { of, .. }) => vec![of],
            Self::Switch(node) => [&node.condition, &node.then].into_iter().chain(&node.otherwise).collect(),
            Self::Gaze(node) => {
                let optional = [&node.close, &node.distant, &node.close_max, &node.distant_max];
                [&node.base].into_iter().chain(optional.into_iter().flatten()).collect()
            }
            Self::Clamp(node) => [&node.of].into_iter().chain(&node.min).chain(&node.max).collect(),
            Self::Smooth(node) => [&node.of].into_iter().chain(&node.seconds).collect(),
            Self::Controller(node) => node.with.iter().map(|(_, operand)| operand).collect(),
        }
    }
}
