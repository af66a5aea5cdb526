//! A machine that changes what it reads, unfolded into an ordinary chain: a node for each state with each set of
//! changes that a run can bring there.

use indexmap::IndexSet;
use mien_base::ids::{MachineId, StateId, TransitionId};
use mien_program::defs::{AssumedScope, Program};
use smallvec::{SmallVec, smallvec};

use super::dependencies::Dependencies;
use super::run_state::{Ending, RunState};
use crate::stay::Stay;

/// The state of each running machine, innermost last. An outer machine is already at its transition's destination.
pub(super) type CallStack = SmallVec<[(MachineId, StateId); 2]>;

/// The first node is the start, and the rest are in the order of their distance from it.
pub struct StateSpace<'a> {
    pub nodes: Vec<SpaceNode<'a>>,
    /// False where there were too many nodes. The furthest then have no exits, though their states do.
    pub is_complete: bool,
}

pub struct SpaceNode<'a> {
    stack: CallStack,
    pub run: RunState<'a>,
    pub exits: Vec<SpaceExit>,
}

pub struct SpaceExit {
    /// Of the innermost machine.
    pub transition: TransitionId,
    /// Its place among the ways of its state's [`Stay`].
    pub position: usize,
    /// Of that way's chance. It is 1 unless an action can end in several ways.
    pub share: f64,
    pub to: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unfolding {
    /// Only the transitions that have a chance.
    AsWeighed,
    /// All that are enabled, so that it holds for other weights too.
    AnyWeights,
}

impl<'a> StateSpace<'a> {
    /// Gives nothing for a draft that has no start.
    pub fn of(
        machine: MachineId,
        (scope, dependencies): (&AssumedScope<'a>, &'a Dependencies<'a>),
        unfolding: Unfolding,
        max_nodes: usize,
    ) -> Option<Self> {
        let (program, stack): (_, CallStack) =
            (scope.program, smallvec![(machine, scope.program.machines[machine].start?)]);
        let mut run = RunState::new(scope, dependencies);
        wait_at(&stack, &mut run);
        let mut known = IndexSet::from([(stack.clone(), run.key())]);
        let mut nodes = vec![SpaceNode { stack, run, exits: Vec::new() }];
        let (mut searched, mut stay) = (0, Stay::default());
        while searched < nodes.len() && nodes.len() <= max_nodes {
            if nodes[searched].run.is_dropped() {
                searched += 1;
                continue;
            }
            let (id, state) = nodes[searched].innermost();
            let machine = &program.machines[id];
            stay.weigh(machine, state, &nodes[searched].run);
            for (position, way) in stay.ways().iter().enumerate() {
                let (exit, is_enabled) = (way.transition, way.weight.is_some() && way.share > 0.0);
                if !is_enabled || unfolding == Unfolding::AsWeighed && !way.can_be_taken() {
                    continue;
                }
                for Ending { mut run, chance: share, .. } in nodes[searched].run.endings(&machine.transitions[exit]) {
                    let mut stack = nodes[searched].stack.clone();
                    if !run.is_dropped() {
                        take(program, &mut stack, exit);
                        wait_at(&stack, &mut run);
                    }
                    // Nothing is read after the end, so all ways to it are one.
                    if stack.len() == 1 && program.machines[stack[0].0].states[stack[0].1].is_end {
                        run = RunState::new(scope, dependencies);
                    }
                    let (to, is_new) = known.insert_full((stack.clone(), run.key()));
                    nodes.extend(is_new.then_some(SpaceNode { stack, run, exits: Vec::new() }));
                    nodes[searched].exits.push(SpaceExit { transition: exit, position, share, to });
                }
            }
            searched += 1;
        }
        Some(Self { is_complete: searched == nodes.len(), nodes })
    }
}

impl SpaceNode<'_> {
    /// Where the next draw is made.
    pub fn innermost(&self) -> (MachineId, StateId) {
        self.stack[self.stack.len() - 1]
    }

    /// The state of the machine that was unfolded. Nothing while another runs within it.
    pub fn own_state(&self) -> Option<StateId> {
        if let [(_, state)] = self.stack[..] { Some(state) } else { None }
    }
}

/// Takes a transition of the innermost machine, enters the machine that it runs, and leaves the inner ones that end.
pub(super) fn take(program: &Program, stack: &mut CallStack, exit: TransitionId) {
    let Some((id, _)) = stack.pop() else { return };
    let (machines, transition) = (&program.machines, &program.machines[id].transitions[exit]);
    stack.push((id, transition.to));
    stack.extend(transition.inner.and_then(|inner| Some((inner, machines[inner].start?))));
    while stack.len() > 1 && stack.last().is_some_and(|&(id, state)| machines[id].states[state].is_end) {
        stack.pop();
    }
}

/// Lets a run wait in its innermost state, if it is blocked there.
pub(super) fn wait_at(stack: &CallStack, run: &mut RunState<'_>) {
    if let Some(&(id, state)) = stack.last() {
        run.wait_for_exit(&run.program().machines[id], state);
    }
}
