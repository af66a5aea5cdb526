//! The options that draws choose among. All the weights of an option are scaled together, which keeps whom it suits.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use mien_base::ids::{CharacterId, Id, MachineId, Name, TransitionId};
use mien_base::limits;
use mien_base::percent::significant;
use mien_json::{Edit, JsonNode, Pointer};
use mien_program::compile::compile;
use mien_program::defs::Program;
use mien_program::files::format::Kind;
use mien_program::files::project::Document;

/// Each run is summed up with a few numbers for every option, so a project with more than this is only counted.
pub const MAX_WEIGHTS: usize = 20_000;

/// A transition or an idle behaviour that has a weight.
#[derive(Clone, Debug, PartialEq)]
pub struct WeightSite {
    pub file: PathBuf,
    /// The machine or the character.
    pub owner: Name,
    pub name: Name,
    pub pointer: Pointer,
    pub is_locked: bool,
    /// Its base and its weights on poles, where they are above 0.
    numbers: Vec<(Pointer, f64)>,
}

#[derive(Default)]
pub(super) struct WeightTable {
    pub sites: Vec<WeightSite>,
    /// By machine, and then by transition.
    of_transition: Vec<Vec<Option<u32>>>,
    /// By character, and then by idle option.
    of_idle: Vec<Vec<Option<u32>>>,
}

impl WeightSite {
    fn of(document: &Document, list: &str, name: &Name) -> Option<Self> {
        let pointer = Pointer::to([list, name]);
        let entry = document.root()?.at(&pointer)?;
        let poles = entry.get("weights").map_or(&[][..], JsonNode::members);
        let poles = poles.iter().map(|pole| (pointer.key("weights").key(&pole.key), &pole.value));
        let written = entry.get("base").map(|base| (pointer.key("base"), base)).into_iter().chain(poles);
        Some(Self {
            file: document.path().to_owned(),
            owner: document.name().clone(),
            name: name.clone(),
            is_locked: entry.get("locked").and_then(JsonNode::number) == Some(1.0),
            numbers: written.filter_map(|(at, node)| Some((at, node.number().filter(|&it| it > 0.0)?))).collect(),
            pointer,
        })
    }

    /// The edits that multiply it by `e` to the power of `shift`, written with `digits` significant digits.
    pub(super) fn edits(&self, shift: f64, digits: usize) -> impl Iterator<Item = (&Path, Edit)> {
        self.numbers.iter().filter(move |_| shift != 0.0).map(move |(pointer, value)| {
            let scaled = significant(value * libm::exp(shift), digits).min(limits::WEIGHT);
            (&*self.file, Edit::Set(pointer.clone(), mien_json::number(scaled)))
        })
    }
}

impl WeightTable {
    pub fn of(program: &Program) -> Self {
        let mut sites = IndexMap::new();
        let mut add = |site: Option<WeightSite>| {
            let site = site.filter(|site| !site.numbers.is_empty())?;
            Some(sites.insert_full((site.file.clone(), site.name.clone()), site).0 as u32)
        };
        let of_machine = |(_, name, machine): (_, &Name, &mien_program::defs::machine::Machine)| {
            let document = program.source.find(Kind::Machine, name);
            let transitions = machine.transitions.iter();
            transitions.map(|(_, name, _)| add(WeightSite::of(document?, "transitions", name))).collect()
        };
        let of_transition = program.machines.iter().map(of_machine).collect();
        let mut of_idle = Vec::new();
        for character in program.characters.values() {
            // The last character of a lineage to have an option is the one that gave it.
            let files = character.lineage.iter().rev();
            let files = files.filter_map(|&id| program.source.find(Kind::Character, program.characters.name(id)));
            let site = |name| files.clone().find_map(|document| WeightSite::of(document, "idle", name));
            of_idle.push(character.idle.iter().map(|option| add(site(&option.name))).collect());
        }
        if sites.len() > MAX_WEIGHTS {
            return Self::default();
        }
        Self { sites: sites.into_values().collect(), of_transition, of_idle }
    }

    pub fn len(&self) -> usize {
        self.sites.len()
    }

    pub fn transition(&self, machine: MachineId, transition: TransitionId) -> Option<u32> {
        self.of_transition.get(machine.index())?[transition.index()]
    }

    pub fn idle(&self, character: CharacterId, option: usize) -> Option<u32> {
        self.of_idle.get(character.index())?[option]
    }

    /// The program in which each option's weights are multiplied by `e` to the power of its shift.
    pub fn shifted(&self, program: &Arc<Program>, shifts: &[f64]) -> Arc<Program> {
        if shifts.iter().all(|&shift| shift == 0.0) {
            return program.clone();
        }
        let edits = self.sites.iter().zip(shifts).flat_map(|(site, &shift)| site.edits(shift, 17));
        compile(&program.source.edited(edits)).program
    }
}
