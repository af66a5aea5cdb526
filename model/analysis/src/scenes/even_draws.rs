//! Draws among transitions that have no weights yet. A base of 1 on each keeps their chances, and can be scaled.

use std::path::Path;
use std::sync::Arc;

use mien_base::ids::Name;
use mien_json::{Edit, Pointer};
use mien_program::compile::compile;
use mien_program::defs::Program;
use mien_program::files::format::Kind;

use super::weights::WeightSite;
use crate::tune::RivalGroups;

pub(super) struct EvenDraw<'a> {
    pub file: &'a Path,
    transitions: Vec<&'a Name>,
}

impl<'a> EvenDraw<'a> {
    /// A draw with a locked transition or a `times` is left out, since a base would change the one or wake the other.
    pub fn all(program: &'a Program) -> Vec<Self> {
        let mut draws = Vec::new();
        for (_, name, machine) in program.machines.iter() {
            let Some(document) = program.source.find(Kind::Machine, name) else { continue };
            let is_plain = |&id: &_| {
                let (choice, name) = (&machine.transitions[id].choice, machine.transitions.name(id));
                let locked =
                    document.root().and_then(|root| root.at(&Pointer::to(["transitions", name, "locked"]))?.number());
                choice.weight.is_zero() && choice.times.is_none() && locked != Some(1.0)
            };
            let groups = RivalGroups::of(machine).groups.into_iter().filter(|group| group.iter().all(is_plain));
            draws.extend(groups.map(|group| Self {
                file: document.path(),
                transitions: group.into_iter().map(|id| machine.transitions.name(id)).collect(),
            }));
        }
        draws
    }

    /// The program in which each of `draws` has its bases.
    pub fn weighted(program: &Program, draws: &[Self]) -> Arc<Program> {
        compile(&program.source.edited(draws.iter().flat_map(Self::edits))).program
    }

    pub fn has(&self, site: &WeightSite) -> bool {
        site.file == self.file && self.transitions.contains(&&site.name)
    }

    pub fn edits(&self) -> impl Iterator<Item = (&'a Path, Edit)> {
        self.transitions.iter().map(|name| (self.file, Edit::Set(Pointer::to(["transitions", name, "base"]), 1.into())))
    }
}
