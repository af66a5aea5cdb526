//! Compiles one controller's graph to a flat list of operations.

use mien_base::ids::{Catalog, ControllerId, Id, SharedId, SlotId};
use mien_base::limits;
use mien_json::diagnostic::quoted;
use mien_json::{Scalar, Spanned, Text};

use super::ExprContext;
use super::file_compiler::FileCompiler;
use super::order::dependency_order;
use crate::defs::Namespace;
use crate::defs::body::MotionLibrary;
use crate::defs::controller::{Channel, Controller, ControllerOutput, Operand, Operation, Parameter, PartnerInput};
use crate::defs::profile::Setting;
use crate::files::format::{ControllerFile, InnerNode, Kind, MixNode, NodeEntry, OperandEntry, ParameterNode};

const DEFAULT_MIX_S: [f64; 2] = [3.0, 8.0];
/// How many of a cycle's nodes a message names.
const MAX_NAMED: usize = 8;

struct ControllerBuilder<'b, 's, 'a> {
    source: &'b mut FileCompiler<'s, 'a>,
    /// The controllers that this one can use as nodes. `None` if it is nested too deep or in a cycle.
    others: Option<&'b Catalog<ControllerId, Controller>>,
    space: Namespace,
    built: Controller,
}

impl FileCompiler<'_, '_> {
    pub fn controller(
        &mut self,
        file: &ControllerFile,
        others: Option<&Catalog<ControllerId, Controller>>,
        motions: &MotionLibrary,
    ) -> Controller {
        let space = Namespace::Node(self.document.name().clone());
        let mut builder = ControllerBuilder { source: self, others, space, built: Controller::default() };
        let declared: Vec<_> =
            file.nodes.iter().filter_map(|(name, entry)| Some((name, entry, builder.declare(name, entry)?))).collect();
        for index in builder.sequence(&declared) {
            let (name, entry, slot) = declared[index];
            builder.define(name, entry, slot);
        }
        for (name, value) in file.outputs.iter() {
            builder.source.mention_motion(name);
            let built_in = Channel::BUILT_IN.iter().find(|(word, _)| *word == name.value).map(|&(_, channel)| channel);
            let channel = built_in.or(motions.id(name).map(Channel::Motion)).unwrap_or(Channel::Unbound);
            let value = builder.operand(value);
            builder.built.outputs.push(ControllerOutput { name: name.as_str().into(), channel, value });
        }
        let grouped = file.groups.iter().flat_map(|(_, members)| members);
        for name in file.layout.iter().map(|(name, _)| name).chain(grouped) {
            builder.source.mention(&builder.space, name);
            // An output is drawn under its channel's name, after a dot.
            for kind in [Kind::Posture, Kind::Gesture].into_iter().filter(|_| name.starts_with('.')) {
                builder.source.mention_part(&Namespace::Asset(kind), name, 1..name.len());
            }
        }
        builder.built
    }
}

impl<'b> ControllerBuilder<'b, '_, '_> {
    /// Allocates a slot for a node, followed by one for each of its parts.
    fn declare(&mut self, name: &Text, entry: &NodeEntry) -> Option<SlotId> {
        self.source.mention(&self.space, name);
        if name.contains('.') {
            let cause = format!("The node's name {} holds a dot", quoted(name));
            self.source.error(name.span, cause, "Leave it out: a dot picks one of a node's parts.");
            return None;
        }
        let parts: Vec<&str> = match entry {
            NodeEntry::Mix(mix) => mix.parts.iter().map(|part| part.as_str()).collect(),
            NodeEntry::Controller(node) => {
                self.inner(node).into_iter().flat_map(|inner| &inner.outputs).map(|output| &*output.name).collect()
            }
            _ => Vec::new(),
        };
        self.has_room(1 + parts.len()).then(|| {
            let slot = self.built.slots.insert(name.as_str(), ());
            parts.into_iter().for_each(|part| _ = self.built.slots.insert(format!("{}.{part}", name.value), ()));
            slot
        })
    }

    fn has_room(&mut self, slots: usize) -> bool {
        let has_room = self.built.slots.len() + slots <= limits::NODES;
        if !has_room {
            let opening = self.source.opening();
            let cause = format!("The controller has more nodes than the limit of {}", limits::written(limits::NODES));
            self.source.error(opening, cause, "Remove some. Those of a controller within it count each time.");
        }
        has_room
    }

    fn inner(&self, node: &InnerNode) -> Option<&'b Controller> {
        self.others?.get(&node.controller)
    }

    /// Sorts the nodes so that each comes after those that it reads, and reports any cycles.
    fn sequence(&mut self, declared: &[(&Text, &Spanned<NodeEntry>, SlotId)]) -> Vec<usize> {
        let node_read_by = |operand: &OperandEntry| {
            let Scalar::Text(name) = &operand.value else { return None };
            let slot = self.built.slots.id(name)?;
            Some(declared.partition_point(|&(.., first)| first <= slot) - 1)
        };
        let needs =
            declared.iter().map(|(_, entry, _)| entry.operands().into_iter().filter_map(node_read_by).collect());
        let order = dependency_order(&needs.collect::<Vec<_>>());
        for circle in order.circles {
            let names: Vec<_> = circle.iter().rev().take(MAX_NAMED).map(|&node| quoted(declared[node].0)).collect();
            let rest = if circle.len() > MAX_NAMED { " → …" } else { "" };
            self.source.error(
                declared[circle[circle.len() - 1]].0.span,
                format!("The nodes feed each other in a cycle: {}{rest} → {}", names.join(" → "), names[0]),
                "Remove one of these wires.",
            );
        }
        order.sequence
    }

    fn define(&mut self, name: &Text, entry: &Spanned<NodeEntry>, slot: SlotId) {
        let needed = |builder: &mut Self, operand: &OperandEntry, key: &str| {
            builder.source.require_at(operand.span, key, name.span);
            builder.operand(operand)
        };
        let operation = match &entry.value {
            NodeEntry::Parameter(node) => return self.parameter(name, node, slot),
            NodeEntry::Input(node) => {
                self.source.require_at(node.value.span, "value", name.span);
                return self.built.inputs.push((slot, self.source.expr(&node.value, ExprContext::Controller)));
            }
            NodeEntry::Other(other) => {
                self.source.require(&other.node, "node", name.span);
                self.mention_node(&other.node);
                let node = other.node.as_str().into();
                return self.built.partner_inputs.push(PartnerInput { slot, node, shared: SharedId::default() });
            }
            NodeEntry::Controller(node) => return self.inline(name, node, slot),
            NodeEntry::Sum(sum) => {
                let terms =
                    sum.terms.iter().map(|term| [needed(self, &term.of, "of"), self.optional(&term.weight, 1.0)]);
                Operation::Sum(terms.collect())
            }
            NodeEntry::Product(product) => Operation::Product(product.of.iter().map(|of| self.operand(of)).collect()),
            NodeEntry::Positive(node) => Operation::Positive(needed(self, &node.of, "of")),
            NodeEntry::Negative(node) => Operation::Negative(needed(self, &node.of, "of")),
            NodeEntry::Switch(node) => Operation::Switch([
                needed(self, &node.condition, "if"),
                needed(self, &node.then, "then"),
                self.optional(&node.otherwise, 0.0),
            ]),
            NodeEntry::Gaze(node) => Operation::Gaze(Box::new([
                needed(self, &node.base, "base"),
                self.optional(&node.close, 0.0),
                self.optional(&node.distant, 0.0),
                self.optional(&node.close_max, 1.0),
                self.optional(&node.distant_max, 1.0),
            ])),
            NodeEntry::Clamp(node) => Operation::Clamp([
                needed(self, &node.of, "of"),
                self.optional(&node.min, 0.0),
                self.optional(&node.max, 1.0),
            ]),
            NodeEntry::Smooth(node) => {
                self.source.refuse_negative([&node.seconds]);
                Operation::Smooth([needed(self, &node.of, "of"), self.optional(&node.seconds, 1.0)])
            }
            NodeEntry::Curve(node) => {
                if node.points.is_empty() {
                    self.source.error(name.span, "The curve has no \"points\"", "Write them like [[0, 0], [1, 1]].");
                }
                let mut points = node.points.clone();
                points.sort_by(|a, b| a[0].total_cmp(&b[0]));
                Operation::Curve(needed(self, &node.of, "of"), points.into())
            }
            NodeEntry::Mix(node) => {
                let of = needed(self, &node.of, "of");
                self.mix(name, node, of)
            }
        };
        self.built.operations.push((slot, operation));
    }

    fn parameter(&mut self, name: &Text, node: &ParameterNode, slot: SlotId) {
        let range = node.range.as_ref().and_then(|range| self.source.range(range));
        if range.is_some_and(|[low, high]| !node.default.span.is_empty() && !(low..=high).contains(&node.default.value))
        {
            self.source.warning(node.default.span, "The default is outside the range", "Change one of the two.");
        }
        let vocabulary = &mut self.source.compiler.vocabulary;
        let as_trait = vocabulary.traits.id(name).map(Setting::Trait);
        if as_trait.is_none() && vocabulary.is_trait(name) {
            let cause = format!("In a profile, {} sets a trait and not this parameter", quoted(name));
            self.source.warning(name.span, cause, "Rename the parameter, or read the trait with an input node.");
        }
        let parameters = &mut self.source.compiler.vocabulary.parameters;
        let setting = as_trait.unwrap_or_else(|| Setting::Parameter(parameters.insert(name.as_str(), true)));
        self.built.parameters.push(Parameter { slot, setting, default: node.default.value, range });
    }

    fn mix(&mut self, name: &Text, node: &MixNode, of: Operand) -> Operation {
        if node.parts.is_empty() {
            self.source.error(name.span, "The mix has no \"parts\"", "Name at least one.");
        }
        let mut parts = Catalog::<SlotId, ()>::default();
        for part in &node.parts {
            if part.is_empty() || parts.id(part).is_some() {
                let cause = format!("The part {} is empty, or is there twice", quoted(part));
                self.source.error(part.span, cause, "Give each part a name of its own.");
            }
            parts.insert(part.as_str(), ());
        }
        let every_s = node.every.as_ref().filter(|every| {
            let is_sound = 0.0 < every[0] && every[0] <= every[1];
            if !is_sound {
                let remedy = "Write the least and the most seconds, both above 0, like [3, 8].";
                self.source.error(every.span, "This does not say how often to draw", remedy);
            }
            is_sound
        });
        let every_s = every_s.map_or(DEFAULT_MIX_S, |every| every.value);
        let (operation, memory) = Operation::mix(of, parts.len(), every_s, self.built.memory_size);
        self.built.memory_size += memory;
        operation
    }

    /// Copies another controller's program into this one.
    fn inline(&mut self, name: &Text, node: &InnerNode, slot: SlotId) {
        let with: Vec<_> = node.with.iter().map(|(parameter, value)| (parameter, self.operand(value))).collect();
        let is_known = self.source.require(&node.controller, "controller", name.span)
            && self.source.controller_named(&node.controller).is_some();
        let Some(inner) = self.inner(node) else {
            if is_known {
                let cause =
                    format!("Controllers use each other in a circle, or deeper than the limit of {}", limits::NESTING);
                self.source.error(node.controller.span, cause, "Remove one of these nodes.");
            }
            return;
        };
        if !self.has_room(inner.slots.len()) {
            return;
        }
        let (first, memory) = (self.built.slots.len(), self.built.memory_size);
        let (moved, within) =
            (|slot: SlotId| SlotId::new(first + slot.index()), |own: &str| [name, Controller::WITHIN, own].concat());
        let inner_space = Namespace::Node(node.controller.as_str().into());
        let own_parameters = || inner.parameters.iter().map(|parameter| &**inner.slots.name(parameter.slot));
        for (parameter, _) in &with {
            self.source.mention(&inner_space, parameter);
            if !own_parameters().any(|known| known == parameter.value) {
                let mut problem = self.source.unknown(&inner_space, parameter, own_parameters());
                problem.cause = format!("{} has no parameter {}", quoted(&node.controller), quoted(parameter));
                self.source.report(problem);
            }
        }
        let built = &mut self.built;
        inner.slots.names().for_each(|own| _ = built.slots.insert(within(own), ()));
        if built.slots.len() != first + inner.slots.len() {
            let cause = format!("An output of {} begins with a dot", quoted(&node.controller));
            return self.source.error(node.controller.span, cause, "Rename that output.");
        }
        for parameter in &inner.parameters {
            let [least, most] = parameter.range.unwrap_or([f64::MIN, f64::MAX]).map(Operand::Number);
            match with.iter().find(|(bound, _)| bound.value == **inner.slots.name(parameter.slot)) {
                Some(&(_, value)) => {
                    built.operations.push((moved(parameter.slot), Operation::Clamp([value, least, most])))
                }
                None => built.parameters.push(Parameter { slot: moved(parameter.slot), ..*parameter }),
            }
        }
        built.inputs.extend(inner.inputs.iter().map(|(slot, input)| (moved(*slot), input.clone())));
        let partner_input = |partner_input: &PartnerInput| PartnerInput {
            slot: moved(partner_input.slot),
            node: within(&partner_input.node).into(),
            ..*partner_input
        };
        built.partner_inputs.extend(inner.partner_inputs.iter().map(partner_input));
        let operations = inner.operations.iter().cloned();
        built.operations.extend(operations.map(|(slot, operation)| (moved(slot), operation.shifted(first, memory))));
        built.memory_size += inner.memory_size;
        let outputs = inner.outputs.first().into_iter().chain(&inner.outputs);
        for (index, output) in (slot.index()..).zip(outputs) {
            built.operations.push((SlotId::new(index), Operation::Copy(output.value.shifted(first))));
        }
    }

    fn optional(&mut self, operand: &Option<OperandEntry>, default: f64) -> Operand {
        operand.as_ref().map_or(Operand::Number(default), |operand| self.operand(operand))
    }

    /// Resolves an operand. An unknown name is reported, and becomes 0.
    fn operand(&mut self, operand: &OperandEntry) -> Operand {
        let name = match &operand.value {
            Scalar::Number(number) => return Operand::Number(*number),
            Scalar::Truth(truth) => return Operand::Number(f64::from(*truth)),
            Scalar::Text(name) => Text { value: name.clone(), span: operand.span },
        };
        self.mention_node(&name);
        let slot = self.built.slots.id(&name).filter(|_| !name.contains(Controller::WITHIN));
        if slot.is_none() {
            let problem = self.source.unknown(&self.space, &name, self.built.own_slots().map(|(_, name)| &**name));
            self.source.report(problem);
        }
        slot.map_or(Operand::Number(0.0), Operand::Slot)
    }

    /// Records a use of the node that `node` or `node.part` names.
    fn mention_node(&mut self, name: &Text) {
        self.source.mention_part(&self.space, name, 0..name.find('.').unwrap_or(name.len()));
    }
}
