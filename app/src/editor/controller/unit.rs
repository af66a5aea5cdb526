//! A node or an output as a box with inlets. It is read from the file's tree, so a faulty one can still be drawn.

use mien_model::unstable::controller::Controller;
use mien_model::unstable::json::{Edit, Node, Pointer, number};
use mien_model::unstable::program::Program;
use serde_json::{Value, json};

use super::{NodeType, Part, Sort};
use crate::editor::sheet::{PartSort, Position};

const ANY: [f64; 2] = [f64::MIN, f64::MAX];

pub struct Unit {
    pub sort: Sort,
    pub name: String,
    /// Missing for an output, and for a type that is not known.
    pub node_type: Option<NodeType>,
    pub inlets: Vec<Inlet>,
    /// What can be read of it after a dot.
    pub parts: Vec<String>,
    pub at: Position,
}

/// A place for an operand.
#[derive(Clone)]
pub struct Inlet {
    /// Unique within its node.
    pub name: String,
    pub role: Role,
    pub pointer: Pointer,
    /// The node or part that it reads.
    pub source: Option<String>,
    /// What the file gives, if that is a number.
    pub number: Option<f64>,
    /// Its number where it has lost its wire, or is left out.
    pub resting: f64,
    pub range: [f64; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Needed,
    Optional,
    /// A parameter's default, which can only be a number.
    Setting,
    Term,
    Weight,
    Factor,
    /// One more term or factor, which is not in the file yet.
    SpareTerm,
    SpareFactor,
    /// A parameter of an inner controller. Left out, it comes from the profile stack.
    Binding,
}

impl Unit {
    /// `root` is a file or a fragment that has this part.
    pub fn read(root: &Node, sort: Sort, name: &str, draft: &Program) -> Self {
        let own = sort.pointer(name);
        let inlet = |name: String, role, pointer: Pointer, resting| {
            let given = root.at(&pointer);
            let (source, number) = (given.and_then(Node::text).map(str::to_owned), given.and_then(Node::number));
            Inlet { name, role, pointer, source, number, resting, range: ANY }
        };
        let field = |key: &str| root.at(&own)?.get(key);
        let items = |key: &str| field(key).map_or(&[][..], Node::items);
        let node_type = root.at(&own).filter(|_| sort == Sort::Node).and_then(NodeType::of);
        let (mut inlets, mut parts) = (Vec::new(), Vec::new());
        for &(key, is_optional, resting) in node_type.map_or(&[][..], NodeType::operand_fields) {
            let role = if is_optional { Role::Optional } else { Role::Needed };
            let range = if key == "seconds" { [0.0, f64::MAX] } else { ANY };
            inlets.push(Inlet { range, ..inlet(key.replace('_', " "), role, own.key(key), resting) });
        }
        match node_type {
            None if sort == Sort::Output => inlets.push(inlet("value".into(), Role::Needed, own.clone(), 0.0)),
            Some(NodeType::Parameter) => {
                let range = [0, 1].map(|end| items("range").get(end).and_then(Node::number).unwrap_or(ANY[end]));
                inlets.push(Inlet {
                    range,
                    source: None,
                    ..inlet("default".into(), Role::Setting, own.key("default"), 0.0)
                });
            }
            Some(NodeType::Sum) => {
                let (terms, count) = (own.key("terms"), items("terms").len());
                for (term, place) in (0..count).map(|index| (terms.index(index), index + 1)) {
                    inlets.push(inlet(format!("term {place}"), Role::Term, term.key("of"), 0.0));
                    inlets.push(inlet(format!("weight {place}"), Role::Weight, term.key("weight"), 1.0));
                }
                inlets.push(inlet("new term".into(), Role::SpareTerm, terms.index(count), 0.0));
            }
            Some(NodeType::Product) => {
                let (factors, count) = (own.key("of"), items("of").len());
                inlets.extend(
                    (0..count).map(|at| inlet(format!("factor {}", at + 1), Role::Factor, factors.index(at), 1.0)),
                );
                inlets.push(inlet("new factor".into(), Role::SpareFactor, factors.index(count), 1.0));
            }
            Some(NodeType::Mix) => {
                parts.extend(items("parts").iter().map(|part| part.text().unwrap_or_default().to_owned()))
            }
            Some(NodeType::Controller) => {
                let inner = field("controller").and_then(Node::text).and_then(|name| draft.controllers.get(name));
                let mut bindings = inner.map(own_parameters).unwrap_or_default();
                for given in field("with").map_or(&[][..], Node::members).iter().filter(|given| &*given.key != "note") {
                    bindings
                        .extend(bindings.iter().all(|(name, _)| **name != *given.key).then_some((&*given.key, 0.0)));
                }
                let with = own.key("with");
                inlets.extend(
                    bindings.iter().map(|&(name, default)| inlet(name.into(), Role::Binding, with.key(name), default)),
                );
                parts.extend(inner.into_iter().flat_map(|inner| &inner.outputs).map(|output| output.name.to_string()));
            }
            _ => {}
        }
        Self { sort, name: name.to_owned(), node_type, inlets, parts, at: [0.0; 2] }
    }

    pub fn part(&self) -> Part {
        (self.sort, self.name.clone())
    }

    /// The wire into one of its inlets, as something to select.
    pub fn wire(&self, inlet: usize) -> Part {
        (Sort::Wire, format!("{inlet} {}", self.sort.layout_key(&self.name).unwrap_or_default()))
    }

    /// What an operand calls each of its values, its own first.
    pub fn sources(&self) -> impl Iterator<Item = String> {
        let parts = self.parts.iter().map(|part| format!("{}.{part}", self.name));
        [self.name.clone()].into_iter().chain(parts).filter(|_| self.sort == Sort::Node)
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
        matches!(self.role, Role::SpareTerm | Role::SpareFactor)
    }

    /// `operand` is a number, or the name of a node or a part.
    pub fn set(&self, operand: Value) -> Edit {
        Edit::Set(self.pointer.clone(), if self.role == Role::SpareTerm { json!({"of": operand}) } else { operand })
    }

    /// The nearest number that it may have.
    pub fn confined(&self, value: f64) -> Value {
        number(value.max(self.range[0]).min(self.range[1]))
    }

    /// Leaves a number where the wire was.
    pub fn unwire(&self) -> Edit {
        match self.role {
            Role::Optional | Role::Weight | Role::Binding => Edit::Remove(self.pointer.clone()),
            _ => self.set(number(self.resting)),
        }
    }

    /// The whole term or factor, if it is one.
    pub fn list_item(&self) -> Option<Pointer> {
        // `nodes`, the node's name, the list's key, and the index.
        matches!(self.role, Role::Term | Role::Weight | Role::Factor).then(|| Pointer(self.pointer.0[..4].to_vec()))
    }
}
