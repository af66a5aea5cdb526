//! A node or an output with its inlets. It is read from the JSON tree, so one with errors can still be drawn.

use mien_json::{Edit, JsonNode, Pointer, number};
use mien_program::defs::Program;
use mien_program::defs::controller::Controller;
use serde_json::{Value, json};

use super::{ControllerPart, ControllerPartKind, NodeType};
use crate::graph_document::{PartKind, Position};

const ANY: [f64; 2] = [f64::MIN, f64::MAX];

pub struct ControllerUnit {
    pub kind: ControllerPartKind,
    pub name: String,
    /// `None` for an output, and for an unknown type.
    pub node_type: Option<NodeType>,
    pub inlets: Vec<Inlet>,
    /// The names that operands can use as `node.part`.
    pub parts: Vec<String>,
    pub at: Position,
}

/// An input of a node, which holds one operand.
#[derive(Clone)]
pub struct Inlet {
    /// Unique within its node.
    pub name: String,
    pub role: InletRole,
    pub pointer: Pointer,
    /// The node or part that it reads.
    pub source: Option<String>,
    /// What the file gives, if that is a number.
    pub number: Option<f64>,
    /// The default value, used when it is disconnected or left out.
    pub resting: f64,
    pub range: [f64; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InletRole {
    Needed,
    Optional,
    /// A parameter's default, which can only be a number.
    Setting,
    Term,
    Weight,
    Factor,
    /// The empty inlet that adds a term or a factor. It is not in the file.
    SpareTerm,
    SpareFactor,
    /// A parameter of an inner controller. Left out, it comes from the profile stack.
    Binding,
}

impl ControllerUnit {
    /// `root` is a file or a fragment that has this part.
    pub fn read(root: &JsonNode, kind: ControllerPartKind, name: &str, draft: &Program) -> Self {
        let own = kind.pointer(name);
        let inlet = |name: String, role, pointer: Pointer, resting| {
            let given = root.at(&pointer);
            let (source, number) =
                (given.and_then(JsonNode::text).map(str::to_owned), given.and_then(JsonNode::number));
            Inlet { name, role, pointer, source, number, resting, range: ANY }
        };
        let field = |key: &str| root.at(&own)?.get(key);
        let items = |key: &str| field(key).map_or(&[][..], JsonNode::items);
        let node_type = root.at(&own).filter(|_| kind == ControllerPartKind::Node).and_then(NodeType::of);
        let (mut inlets, mut parts) = (Vec::new(), Vec::new());
        for &(key, is_optional, resting) in node_type.map_or(&[][..], NodeType::operand_fields) {
            let role = if is_optional { InletRole::Optional } else { InletRole::Needed };
            let range = if key == "seconds" { [0.0, f64::MAX] } else { ANY };
            inlets.push(Inlet { range, ..inlet(key.replace('_', " "), role, own.key(key), resting) });
        }
        match node_type {
            None if kind == ControllerPartKind::Output => {
                inlets.push(inlet("value".into(), InletRole::Needed, own.clone(), 0.0))
            }
            Some(NodeType::Parameter) => {
                let range = [0, 1].map(|end| items("range").get(end).and_then(JsonNode::number).unwrap_or(ANY[end]));
                inlets.push(Inlet {
                    range,
                    source: None,
                    ..inlet("default".into(), InletRole::Setting, own.key("default"), 0.0)
                });
            }
            Some(NodeType::Sum) => {
                let (terms, count) = (own.key("terms"), items("terms").len());
                for (term, place) in (0..count).map(|index| (terms.index(index), index + 1)) {
                    inlets.push(inlet(format!("term {place}"), InletRole::Term, term.key("of"), 0.0));
                    inlets.push(inlet(format!("weight {place}"), InletRole::Weight, term.key("weight"), 1.0));
                }
                inlets.push(inlet("new term".into(), InletRole::SpareTerm, terms.index(count), 0.0));
            }
            Some(NodeType::Product) => {
                let (factors, count) = (own.key("of"), items("of").len());
                inlets.extend(
                    (0..count).map(|at| inlet(format!("factor {}", at + 1), InletRole::Factor, factors.index(at), 1.0)),
                );
                inlets.push(inlet("new factor".into(), InletRole::SpareFactor, factors.index(count), 1.0));
            }
            Some(NodeType::Mix) => {
                parts.extend(items("parts").iter().map(|part| part.text().unwrap_or_default().to_owned()))
            }
            Some(NodeType::Controller) => {
                let inner = field("controller").and_then(JsonNode::text).and_then(|name| draft.controllers.get(name));
                let mut bindings = inner.map(own_parameters).unwrap_or_default();
                for given in
                    field("with").map_or(&[][..], JsonNode::members).iter().filter(|given| &*given.key != "note")
                {
                    bindings
                        .extend(bindings.iter().all(|(name, _)| **name != *given.key).then_some((&*given.key, 0.0)));
                }
                let with = own.key("with");
                inlets.extend(
                    bindings
                        .iter()
                        .map(|&(name, default)| inlet(name.into(), InletRole::Binding, with.key(name), default)),
                );
                parts.extend(inner.into_iter().flat_map(|inner| &inner.outputs).map(|output| output.name.to_string()));
            }
            _ => {}
        }
        Self { kind, name: name.to_owned(), node_type, inlets, parts, at: [0.0; 2] }
    }

    pub fn part(&self) -> ControllerPart {
        (self.kind, self.name.clone())
    }

    /// The selectable part for the wire into an inlet.
    pub fn wire(&self, inlet: usize) -> ControllerPart {
        (ControllerPartKind::Wire, format!("{inlet} {}", self.kind.layout_key(&self.name).unwrap_or_default()))
    }

    /// The operands that refer to this node: its name, then `name.part` for each part.
    pub fn sources(&self) -> impl Iterator<Item = String> {
        let parts = self.parts.iter().map(|part| format!("{}.{part}", self.name));
        [self.name.clone()].into_iter().chain(parts).filter(|_| self.kind == ControllerPartKind::Node)
    }
}

fn own_parameters(controller: &Controller) -> Vec<(&str, f64)> {
    let mut parameters: Vec<_> = controller.parameters.iter().collect();
    parameters.sort_by_key(|parameter| parameter.slot);
    let named = parameters.into_iter().map(|parameter| (&**controller.slots.name(parameter.slot), parameter.default));
    named.filter(|(name, _)| !name.contains(Controller::WITHIN)).collect()
}

impl Inlet {
    pub fn is_spare(&self) -> bool {
        matches!(self.role, InletRole::SpareTerm | InletRole::SpareFactor)
    }

    /// `operand` is a number, or the name of a node or a part.
    pub fn set(&self, operand: Value) -> Edit {
        Edit::Set(
            self.pointer.clone(),
            if self.role == InletRole::SpareTerm { json!({"of": operand}) } else { operand },
        )
    }

    /// Clamps `value` to the inlet's range.
    pub fn clamped(&self, value: f64) -> Value {
        number(value.max(self.range[0]).min(self.range[1]))
    }

    /// The edit that replaces the wire with the default value.
    pub fn unwire(&self) -> Edit {
        match self.role {
            InletRole::Optional | InletRole::Weight | InletRole::Binding => Edit::Remove(self.pointer.clone()),
            _ => self.set(number(self.resting)),
        }
    }

    /// The pointer to the term or factor that contains this inlet, if any.
    pub fn list_item(&self) -> Option<Pointer> {
        // `nodes`, the node's name, the list's key, and the index.
        matches!(self.role, InletRole::Term | InletRole::Weight | InletRole::Factor)
            .then(|| Pointer(self.pointer.0[..4].to_vec()))
    }
}
