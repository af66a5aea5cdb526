//! Where time passes in a run outside the steps of its behaviours: while it is blocked, or has moved too often in a tick.

use indexmap::IndexSet;
use mien_base::ids::Id;
use mien_program::chain::spread;
use mien_program::compile::can_hold;
use mien_program::defs::expr::{BuiltinVar, Operator, Term, Var};
use mien_program::defs::machine::{Machine, State, Transition, vars_of};
use mien_program::defs::{Program, StateWrite};
use mien_sim::mind::INSTANT_MOVES;

use super::own_writes::writes_of;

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
        let is_instant = |transition: &&Transition| {
            transition.behaviour.is_none_or(|id| !writes_of(program, id).any(StateWrite::takes_time))
        };
        for machine in machines {
            let instant: Vec<_> = machine.transitions.values().filter(is_instant).map(|it| (it.from, it.to)).collect();
            let is_early = spread(machine.states.len(), instant.iter().copied(), machine.start);
            for (id, _, state) in machine.states.iter().filter(|(.., state)| !state.is_end) {
                let choices = || state.exits.iter().map(|&exit| &machine.transitions[exit].choice);
                let reads = vars_of(choices());
                if reads.iter().any(|&var| is_clock(var)) {
                    let mut conditions = choices().filter_map(|choice| choice.condition.as_ref());
                    does_clock_only_delay &= state.exits.len() == 1 && conditions.all(|it| stays_true(it.term()));
                }
                if may_block(program, machine, state) {
                    awaited.extend(choices().flat_map(|choice| &choice.condition).flat_map(|it| it.vars()));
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

fn may_block(program: &Program, machine: &Machine, state: &State) -> bool {
    let conditions = state.exits.iter().map(|&exit| machine.transitions[exit].choice.condition.as_ref());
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
