//! What a machine's odds rest on, and what can change that: the machine itself, or the rest of the project.

use indexmap::IndexSet;
use mien_base::ids::{BehaviourId, Id, MachineId};
use mien_json::diagnostic::quoted;
use mien_program::defs::expr::{ExprRole, PartyRef, Var};
use mien_program::defs::machine::Machine;
use mien_program::defs::{AssumedScope, Effect, Program, Rule};
use mien_program::files::format::FactScope;

use super::forecast::Proviso;
use super::held::HeldStill;
use super::own_writes::GuardedWrite;
use super::pauses::is_clock;
use super::premises::Premises;
use super::survey::{Survey, is_feeling};
use super::triggers::TriggerChances;

/// Odds are exact only where `changes`, `held` and `triggers` are empty. The machines that a machine runs count too.
pub struct Dependencies<'a> {
    pub program: &'a Program,
    /// What the machine changes and then reads, as an author would write it. Runs follow these changes.
    pub changes: Vec<String>,
    pub held: Vec<HeldStill>,
    pub triggers: TriggerChances,
    /// All that needs a value at the start of a run, but for the character's own traits.
    pub assumed: Vec<Var>,
    /// For each behaviour, the writes that a run follows, in order.
    followed: Vec<Vec<GuardedWrite<'a>>>,
    /// The rules that answer the machine's own events, each with the effects that a run follows.
    pub(super) responses: Vec<(&'a Rule, Vec<&'a Effect>)>,
    /// The moods and attitudes whose course a run follows.
    pub(super) feelings: Vec<Var>,
    /// Whether time can open an exit for a run that is blocked.
    pub(super) may_wait: bool,
    /// Whether a run needs the time for itself, and not only for its temporary profiles.
    pub(super) reads_clock: bool,
    /// The group or place that is always the target, which no assumption can say.
    pub(super) fixed_target: Option<PartyRef>,
}

impl<'a> Dependencies<'a> {
    /// Under the machine's own assumptions.
    pub fn of(program: &'a Program, id: MachineId) -> Self {
        Self::given(program, id, &program.assumptions_of(id))
    }

    /// Under these values. They settle which feelings fade, who the target is, and what is left to the world.
    pub fn given(program: &'a Program, id: MachineId, values: &[(Var, f64)]) -> Self {
        Self::of_copy(program, id, &program.machines[id], values)
    }

    /// The same for a changed copy of one of the program's machines.
    pub fn of_copy(program: &'a Program, id: MachineId, machine: &Machine, values: &[(Var, f64)]) -> Self {
        let scope = AssumedScope { program, personality: &program.vocabulary.default_personality(), values };
        let survey = Survey::new(program, id, machine, &scope);
        let (changed, mut followed) = (survey.changed(), vec![Vec::new(); program.behaviours.len()]);
        for &behaviour in survey.own.behaviours.iter().filter(|_| survey.is_self_changing) {
            followed[behaviour.index()] = survey.followed_steps(behaviour);
        }
        let responses = survey.responses().into_iter().map(|rule| (rule, survey.followed_effects(rule)));
        let responses: Vec<_> = responses.filter(|(_, effects)| !effects.is_empty()).collect();
        let moves_in_time =
            |var: &Var| is_clock(*var) || is_feeling(*var) || survey.expiring.contains(var) || !responses.is_empty();
        let timed: Vec<_> = changed.iter().copied().filter(moves_in_time).collect();

        let reads = survey.own.reads.iter().copied().filter(|var| !matches!(var, Var::Trait(ExprRole::Me, _)));
        let deciding = followed.iter().flatten().flat_map(|&(write, _)| survey.deciding_vars(write));
        let changers = survey.changers(&scope, &Premises::of(id, scope), &timed);
        let held = changers.into_iter().map(|(var, changers)| HeldStill {
            var,
            name: spelling(program, var),
            changers: changers.into_iter().collect(),
            is_partly_followed: changed.contains(&var),
        });
        let changes = changed.iter().map(|&var| spelling(program, var));
        Self {
            program,
            changes: changes.collect::<IndexSet<_>>().into_iter().collect(),
            held: held.collect(),
            triggers: TriggerChances::of(id, &scope),
            assumed: reads.chain(deciding).collect::<IndexSet<_>>().into_iter().collect(),
            feelings: changed.iter().copied().filter(|&var| is_feeling(var)).collect(),
            may_wait: survey.may_wait(&timed),
            reads_clock: survey.own.reads.iter().any(|&var| is_clock(var)),
            fixed_target: program.usual_target(id).flatten().filter(|target| target.role().is_none()),
            followed,
            responses,
        }
    }

    pub fn is_self_changing(&self) -> bool {
        !self.changes.is_empty()
    }

    /// Whether nothing in the project changes what the machine reads.
    pub fn is_constant(&self) -> bool {
        self.changes.is_empty() && self.held.is_empty()
    }

    /// The gravest reason why solved odds would not be exact.
    pub fn proviso(&self) -> Option<Proviso> {
        if !self.triggers.left_out.is_empty() {
            Some(Proviso::LeftOut)
        } else if !self.is_constant() {
            Some(Proviso::HeldStill)
        } else {
            (!self.triggers.is_empty()).then_some(Proviso::Stated)
        }
    }

    /// The `changes`, in quotes and with commas between.
    pub fn quoted_changes(&self) -> String {
        self.changes.iter().map(|name| quoted(name)).collect::<Vec<_>>().join(", ")
    }

    pub(super) fn followed(&self, behaviour: BehaviourId) -> &[GuardedWrite<'a>] {
        &self.followed[behaviour.index()]
    }
}

/// A fact of the world or of the goal has one name, whoever is asked for it.
fn spelling(program: &Program, var: Var) -> String {
    program.vocabulary.spell(match var {
        Var::Fact(_, id) if program.vocabulary.facts[id].scope != FactScope::Character => Var::Fact(ExprRole::Me, id),
        _ => var,
    })
}
