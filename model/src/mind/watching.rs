//! What a watch reads: all that a character's own expressions can, and what it is doing.

use super::Minds;
use super::viewpoint::{Roles, Viewpoint};
use crate::compile::{Sign, Watch};
use crate::exchange::Report;
use crate::expr::{Scope, Var};
use crate::ids::{Id, PersonId};
use crate::personality::Personality;
use crate::trace::{Entry, Record, entries_of};

struct Watcher<'a> {
    viewpoint: Viewpoint<'a>,
    watch: &'a Watch,
    records: &'a [Record],
}

impl Minds {
    /// A watch's value for each of some people. `records` are the last tick's, and show what came and went within it.
    pub fn watch(
        &self,
        watch: &Watch,
        people: impl Iterator<Item = PersonId>,
        report: &Report,
        records: &[Record],
    ) -> Vec<f64> {
        self.looking(report, |around| {
            let value = |person| {
                let plain = self.viewpoint(person, around);
                let (mind, aim) = (plain.mind, plain.mind.current);
                let target = mind.activity.and_then(|activity| activity.target).or(aim.and_then(|aim| aim.target));
                let roles = Roles { aim, target, other: mind.manner.focused().other, ..Roles::default() };
                watch.expr.value(&Watcher { viewpoint: Viewpoint { roles, ..plain }, watch, records })
            };
            people.map(value).collect()
        })
    }
}

impl Watcher<'_> {
    fn read(&self, sign: &Sign) -> f64 {
        let Viewpoint { mind, me, around, .. } = self.viewpoint;
        let (mut frames, mut entries) =
            (mind.pursuits.iter().flat_map(|pursuit| &pursuit.frames), entries_of(self.records, me));
        f64::from(match *sign {
            Sign::At(machine, state) => {
                frames.any(|frame| (frame.machine, frame.state) == (machine, state))
                    || entries.any(|entry| *entry == Entry::Arrived(machine, state))
            }
            Sign::Taking(machine, transition) => {
                frames.any(|frame| (frame.machine, frame.taking) == (machine, Some(transition)))
                    || entries.any(|entry| {
                        matches!(entry, Entry::Decision(decision) if decision.taken(&around.scene.program) == Some((machine, transition)))
                    })
            }
            Sign::Doing(id) => {
                mind.activity.is_some_and(|activity| activity.behaviour == id)
                    || entries.any(|entry| matches!(entry, Entry::Act { behaviour, .. } if *behaviour == id))
            }
            Sign::Loaded(id) => mind.manner.stack.layers().iter().any(|layer| layer.profile == id && !layer.is_off),
            Sign::Node(ref name) => {
                let slot = around.scene.controller(me).and_then(|controller| controller.slots.id(name));
                return slot.map_or(0.0, |slot| mind.manner.focused().signals.values()[slot.index()]);
            }
        })
    }
}

impl Scope for Watcher<'_> {
    fn personality(&self) -> &Personality {
        self.viewpoint.personality()
    }

    fn value(&self, var: Var) -> f64 {
        self.watch.sign(var).map_or_else(|| self.viewpoint.value(var), |sign| self.read(sign))
    }
}
