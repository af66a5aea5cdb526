//! Where a thing is written in a project's files.

use std::path::PathBuf;

use mien_base::ids::{BehaviourId, Name};
use mien_json::Pointer;
use mien_program::defs::{BehaviourOrigin, Program, RuleBase};
use mien_program::files::format::Kind;

#[derive(Clone, Debug, PartialEq)]
pub struct Site {
    pub file: PathBuf,
    pub pointer: Pointer,
}

impl Site {
    pub(crate) fn in_asset(program: &Program, kind: Kind, name: &str, pointer: Pointer) -> Option<Self> {
        Some(Self { file: program.source.find(kind, name)?.path().to_owned(), pointer })
    }

    pub(crate) fn in_manifest(program: &Program, pointer: Pointer) -> Option<Self> {
        Some(Self { file: program.source.manifest()?.path().to_owned(), pointer })
    }

    pub(crate) fn of_rule(program: &Program, file: &str, base: RuleBase, name: &str) -> Option<Self> {
        Self::in_asset(program, Kind::Rules, file, Pointer::to([base.word(), name]))
    }

    /// A behaviour's list of steps. `None` for one that is built in.
    pub(crate) fn of_steps(program: &Program, id: BehaviourId) -> Option<Self> {
        match InPlace::find(program, id) {
            Some(InPlace { kind, file, section, name }) => {
                Self::in_asset(program, kind, file, Pointer::to([section, &**name, "do"]))
            }
            None => {
                let name = program.behaviours.name(program.shown_behaviour(id));
                Self::in_asset(program, Kind::Behaviour, name, Pointer::to(["steps"]))
            }
        }
    }
}

/// The transition, the action rule or the idle entry whose `do` holds a behaviour's steps.
pub(crate) struct InPlace<'a> {
    kind: Kind,
    pub file: &'a Name,
    section: &'static str,
    pub name: &'a Name,
}

impl<'a> InPlace<'a> {
    pub fn find(program: &'a Program, id: BehaviourId) -> Option<Self> {
        (program.behaviours[id].origin == BehaviourOrigin::InPlace).then_some(())?;
        let in_machine = program.machines.iter().find_map(|(_, file, machine)| {
            let (_, name, _) = machine.transitions.iter().find(|(.., transition)| transition.behaviour == Some(id))?;
            Some(Self { kind: Kind::Machine, file, section: "transitions", name })
        });
        let in_rule = || {
            let mut rules = program.characters.values().flat_map(|character| &character.action_rules);
            let rule = rules.find(|rule| rule.behaviour == id)?;
            Some(Self { kind: Kind::Rules, file: &rule.file, section: RuleBase::Action.word(), name: &rule.name })
        };
        // Those who are `like` a character have its idle entries too, and a longer lineage.
        let in_idle = || {
            let holders = program.characters.iter().filter_map(|(_, file, character)| {
                Some((character.lineage.len(), file, character.idle.iter().find(|option| option.behaviour == id)?))
            });
            let (_, file, option) = holders.min_by_key(|&(depth, ..)| depth)?;
            Some(Self { kind: Kind::Character, file, section: "idle", name: &option.name })
        };
        in_machine.or_else(in_rule).or_else(in_idle)
    }
}
