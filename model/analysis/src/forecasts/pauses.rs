//! Where time passes in a run outside the steps of its behaviours: while it is blocked, or has moved too often in a tick.

use indexmap::IndexSet;
use mien_base::ids::{Id, StateId};
use mien_program::chain::spread;
use mien_program::compile::can_hold;
use mien_program::defs::Program;
use mien_program::defs::expr::{BuiltinVar, Operator, Term, Var};
use mien_program::defs::machine::{Machine, Transition, vars_of};
use mien_sim::mind::INSTANT_MOVES;

use super::own_writes::guarded_writes_of;

pub(super) struct Pauses {
    /// What the conditions read in states where every exit can be blocked. A run waits there until one opens.
    pub awaited: IndexSet<Var>,
    /// Whether a run can make so many moves that take no time that the character idles before the next.
    pub may_idle: bool,
    /// What can be read before any time has passed.
    pub read_at_once: IndexSet<Var>,
    /// Whether the clock only holds runs up, and never decides where they go.
    pub does_clock_only_delay: bool,
}

impl Pauses {
    /// `machines` are the outer one, then those that it runs.
    pub fn of(program: &Program, machines: &[&Machine]) -> Self {
        let (mut awaited, mut read_at_once) = (IndexSet::new(), IndexSet::new());
        let (mut instant_moves, mut does_clock_only_delay) = (0, true);
        let is_instant = |transition: &Transition| {
            let mut writes = transition.behaviour.into_iter().flat_map(|id| guarded_writes_of(program, id));
            transition.trigger.is_none() && !writes.any(|(write, until)| write.takes_time() && until.is_none())
        };
        for machine in machines {
            let is_instant: Vec<_> = machine.transitions.values().map(is_instant).collect();
            let instant = machine.offers().filter(|(_, id)| is_instant[id.index()]);
            let instant: Vec<_> = instant.map(|(state, id)| (state, machine.transitions[id].to)).collect();
            let is_early = spread(machine.states.len(), instant.iter().copied(), machine.start);
            for (id, _, state) in machine.states.iter().filter(|(.., state)| !state.is_end) {
                let choices = || state.offered().map(|id| &machine.transitions[id].choice);
                let reads = vars_of(choices());
                if reads.iter().any(|&var| is_clock(var)) {
                    let mut conditions = choices().filter_map(|choice| choice.condition.as_ref());
                    does_clock_only_delay &= (state.exits.len(), state.reactions.len()) == (1, 0)
                        && conditions.all(|it| stays_true(it.term()));
                }
                if may_block(program, machine, id) {
                    awaited.extend(
                        awaited_ways(machine, id).flat_map(|way| &way.choice.condition).flat_map(|it| it.vars()),
                    );
                }
                if is_early[id.index()] {
                    read_at_once.extend(reads);
                }
            }
            let mut sources = vec![true; machine.states.len()];
            for _ in 0..INSTANT_MOVES {
                let mut reached = vec![false; sources.len()];
                instant.iter().for_each(|(from, to)| reached[to.index()] |= sources[from.index()]);
                instant_moves += usize::from(reached.contains(&true));
                sources = reached;
            }
        }
        Self { awaited, may_idle: instant_moves >= INSTANT_MOVES, read_at_once, does_clock_only_delay }
    }
}

pub(super) fn is_clock(var: Var) -> bool {
    matches!(var, Var::Own(BuiltinVar::Time | BuiltinVar::GoalAge))
}

/// The transitions for whose conditions a blocked run waits: the exits or, in a state that has none, the timers.
pub(super) fn awaited_ways(machine: &Machine, state: StateId) -> impl Iterator<Item = &Transition> {
    let state = &machine.states[state];
    let ways = if state.exits.is_empty() { &state.reactions } else { &state.exits };
    ways.iter().map(|&id| &machine.transitions[id]).filter(|way| way.event().is_none())
}

fn may_block(program: &Program, machine: &Machine, state: StateId) -> bool {
    let conditions = awaited_ways(machine, state).map(|way| way.choice.condition.as_ref());
    let terms: Option<Box<[_]>> = conditions.map(|condition| Some(condition?.term().clone())).collect();
    terms.is_some_and(|terms| can_hold(&Term::Not(Box::new(Term::Any(terms))), &program.vocabulary))
}

/// Whether the passing of time can make a condition true, but never false. It knows only forms like `time > 5`.
fn stays_true(term: &Term) -> bool {
    let is_timeless = |term: &Term| {
        let mut is_timeless = true;
        term.visit(&mut |term| is_timeless &= !matches!(term, Term::Var(var) if is_clock(*var)));
        is_timeless
    };
    match term {
        _ if is_timeless(term) => true,
        Term::All(terms) | Term::Any(terms) => terms.iter().all(stays_true),
        Term::Chain(first, rest) => matches!(
            (&**first, &rest[..]),
            (Term::Var(_), [(Operator::Greater | Operator::AtLeast, bound)]) if is_timeless(bound)
        ),
        _ => false,
    }
}
