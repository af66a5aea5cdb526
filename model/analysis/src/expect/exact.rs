use mien_base::ids::{OutcomeId, PersonId, TraitId};
use mien_program::defs::OutcomeMeasure;
use mien_program::defs::expr::{ExprRole, Var};
use mien_program::defs::personality::Personality;
use mien_program::defs::profile::Setting;
use mien_program::files::format::ProfileKind;

use super::OutcomeForecaster;
use crate::forecasts::{Changer, Dependencies, ForecastBasis, ForecastQuery};

impl OutcomeForecaster {
    /// Whether an outcome can be solved exactly. That needs a machine that reads nothing which changes as the scene
    /// runs, and needs no stated chance.
    pub fn is_exact(&self, id: OutcomeId) -> bool {
        let OutcomeMeasure::Runs { machine, .. } = self.exposure().outcomes[id].counted else { return false };
        let program = &self.controls.scene().program;
        let dependencies = Dependencies::of(program, machine);
        let mut reads = program.machines_within(machine).into_iter().flat_map(|id| &program.machines[id].reads);
        let is_held = |var: &Var| self.held().any(|(held, _)| held == *var);
        // A profile that loads by itself counts only where it can do so in this scenario. Facts that a control holds
        // do not start elsewhere, and a run whose goal is dropped is not counted.
        let is_harmless = |changer: &Changer| {
            use Changer::{Control, DroppingRule, GoalCondition, Profile, Scenario};
            matches!(changer, Profile(_) | Scenario(_) | Control(_) | DroppingRule { .. } | GoalCondition(_))
        };
        let mut changers = dependencies.held.iter().flat_map(|held| &held.changers);
        !dependencies.is_self_changing()
            && dependencies.triggers.is_empty()
            && changers.all(is_harmless)
            && dependencies.assumed.iter().all(is_held)
            && !reads.any(|var| matches!(*var, Var::Trait(ExprRole::Me, id) if self.may_be_masked(id)))
    }

    fn held(&self) -> impl Iterator<Item = (Var, f64)> {
        self.controls.facts().map(|(id, value)| (Var::Fact(ExprRole::Me, id), value))
    }

    /// Whether a profile that can be loaded or unloaded during the run sets this trait.
    fn may_be_masked(&self, id: TraitId) -> bool {
        let scene = self.controls.scene();
        let mut masks =
            scene.program.profiles.iter().filter(|(.., profile)| profile.values.contains_key(&Setting::Trait(id)));
        masks.any(|(id, _, profile)| {
            matches!(profile.kind, ProfileKind::Person | ProfileKind::Conversation | ProfileKind::Temporary)
                || scene.scenario.situations.values().any(|situation| {
                    situation.profile == Some(id) || situation.roles.0.iter().any(|&(_, role)| role == id)
                })
        })
    }

    /// The mean of everyone's odds. Missing where it is not exact, cannot be solved in full, or is about nobody.
    pub(super) fn solve(&self, id: OutcomeId) -> Option<f64> {
        let outcome = Some(&self.exposure().outcomes[id]).filter(|_| self.is_exact(id))?;
        let OutcomeMeasure::Runs { machine, marked } = &outcome.counted else { return None };
        let query = ForecastQuery {
            program: &self.controls.scene().program,
            machine: *machine,
            people: &self.people(outcome).map(|person| self.personality(person)).collect::<Vec<_>>(),
            values: &self.held().collect::<Vec<_>>(),
            destinations: std::slice::from_ref(marked),
            within: None,
        };
        query.solve(&|_| true).filter(|forecast| forecast.basis != ForecastBasis::Estimated)?.reach.pop()
    }

    /// A person's traits after their main profile and the controls' shifts.
    fn personality(&self, person: PersonId) -> Personality {
        let scene = self.controls.scene();
        let main =
            scene.body_language_def(person).profile.into_iter().flat_map(|id| &scene.program.profiles[id].values);
        let masks = main.filter_map(|(setting, given)| match setting {
            Setting::Trait(id) => Some((*id, given.value)),
            Setting::Parameter(_) => None,
        });
        self.controls.shifts(person).applied_to(scene.people[person].personality.clone().with(masks))
    }
}
