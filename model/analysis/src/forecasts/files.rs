use indexmap::IndexSet;
use mien_base::ids::MachineId;
use mien_program::defs::{Program, StateWrite};
use mien_program::files::format::Kind;
use mien_program::files::project::Document;

use super::own_writes::writes_of;

/// The files in which an error would skew a machine's odds: the manifest, the machines and, if those read anything,
/// their behaviours and the profiles that these load.
pub fn files_behind(program: &Program, machine: MachineId) -> Vec<&Document> {
    let machines = program.machines_within(machine);
    let reads_anything = machines.iter().any(|&id| !program.machines[id].reads.is_empty());
    let transitions = machines.iter().flat_map(|&id| program.machines[id].transitions.values());
    let behaviours: IndexSet<_> = transitions.filter_map(|it| it.behaviour).filter(|_| reads_anything).collect();
    let profiles = behaviours.iter().flat_map(|&id| writes_of(program, id)).filter_map(StateWrite::profile);
    let names = machines.iter().map(|&id| (Kind::Machine, program.machines.name(id)));
    let names = names
        .chain(behaviours.iter().map(|&id| (Kind::Behaviour, program.behaviours.name(program.shown_behaviour(id)))));
    let names = names.chain(profiles.map(|id| (Kind::Profile, program.profiles.name(id))));
    let documents = names.filter_map(|(kind, name)| program.source.find(kind, name));
    documents.chain(program.source.manifest()).map(|document| &**document).collect()
}
