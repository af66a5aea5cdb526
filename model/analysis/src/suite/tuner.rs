//! Tunes the machines to their targets and then the scenes to theirs, in turns, until neither undoes the other.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use mien_base::ids::{CharacterId, MachineId};
use mien_base::progress::Progress;
use mien_program::compile::{SceneTarget, compile};
use mien_program::defs::personality::Personality;
use mien_program::defs::{Program, TuningTarget};
use mien_program::files::format::Kind;
use mien_sim::scene::Scene;

use super::{NumberChange, Suite, TargetReport, Unit, describe};
use crate::scenes::{CheckOptions, Search, SearchResult, WeightSite, setup_of};
use crate::tune::Tuner;

const MAX_TURNS: u64 = 5;
/// The first check only says whether there is anything to do, so it does not wait for a close verdict.
const FIRST_CHECK_SEEDS: usize = 400;

pub struct SuiteTuner<'a> {
    pub program: &'a Arc<Program>,
    pub suite: &'a Suite,
    /// The only machine whose file may change.
    pub only: Option<MachineId>,
    /// As for [`Tuner`].
    pub may_add: bool,
    pub options: CheckOptions,
}

#[derive(Clone, Debug)]
pub struct SuiteTuning {
    /// With the tuned files as its source.
    pub program: Arc<Program>,
    pub changes: Vec<NumberChange>,
    pub before: Vec<TargetReport>,
    /// From seeds that the search did not use.
    pub after: Vec<TargetReport>,
}

/// A scene target's figure with the best numbers so far, from the search's own runs.
#[derive(Clone, Debug)]
pub struct InterimFigure {
    pub description: String,
    pub unit: Unit,
    pub value: f64,
}

impl SuiteTuning {
    pub fn meets_all(&self) -> bool {
        self.after.iter().all(|report| report.passed)
    }
}

impl SuiteTuner<'_> {
    /// Returns `None` if `progress` cancels. The same input always gives the same numbers.
    pub fn tune(&self, progress: Progress<'_>) -> Option<SuiteTuning> {
        self.tune_with_interim(&|_| (), progress)
    }

    /// Like [`Self::tune`], and tells `interim` whenever the scenes have come nearer to their targets.
    pub fn tune_with_interim(
        &self,
        interim: &dyn Fn(Vec<InterimFigure>),
        progress: Progress<'_>,
    ) -> Option<SuiteTuning> {
        let figure = |(target, value): (&SceneTarget, &Option<f64>)| {
            Some(InterimFigure { description: describe(target), unit: Unit::of(target.measure), value: (*value)? })
        };
        let interim =
            &|values: &[Option<f64>]| interim(self.suite.scenes.iter().zip(values).filter_map(figure).collect());
        let first = CheckOptions { most_seeds: self.options.most_seeds.min(FIRST_CHECK_SEEDS), ..self.options };
        let before = self.suite.check(self.program, first, &|done| progress(done / 10.0))?;
        let is_met = |report: &TargetReport| report.passed && report.scene.as_ref().is_none_or(|(_, it)| !it.is_close);
        let (mut program, mut after, mut moved) = (self.program.clone(), before.clone(), Vec::new());
        for turn in (0..MAX_TURNS).take_while(|_| !before.iter().all(is_met)) {
            program = self.tune_machines(program, &moved, &|_| progress(0.1))?;
            let mut has_converged = false;
            if self.suite.has_scenes() {
                let only = self.only.and_then(|machine| machine_file(self.program, machine));
                let (targets, most_seeds) = (&self.suite.scenes, self.options.most_seeds);
                let search = Search { program: &program, targets, only, attempt: turn, most_seeds, interim };
                let found = search.run(&|done| progress(0.1 + 0.6 * done))?;
                let SearchResult { program: tuned, moved: newly_moved, .. } = found;
                (program, has_converged) = (tuned, found.has_converged);
                moved.extend(newly_moved);
            }
            // The first turn is checked with the seeds of a test. Later ones have seen its verdict, and so need others.
            let options = CheckOptions { seed_offset: self.options.seed_offset + (turn << 24), ..self.options };
            after = self.suite.check(&program, options, &|done| progress(0.7 + 0.3 * done))?;
            if !has_converged || after.iter().all(|report| report.passed) {
                break;
            }
        }
        Some(SuiteTuning {
            changes: NumberChange::between(&self.program.source, &program.source),
            program,
            before,
            after,
        })
    }

    /// The chances of what the scenes have moved are kept, if the machines' targets can be met so.
    fn tune_machines(
        &self,
        mut program: Arc<Program>,
        moved: &[WeightSite],
        progress: Progress<'_>,
    ) -> Option<Arc<Program>> {
        let machines: BTreeSet<MachineId> = self.suite.machines.iter().map(|group| group.machine).collect();
        for machine in machines {
            let Some(file) = machine_file(self.program, machine) else { continue };
            let groups = self.suite.machines.iter().filter(|group| group.machine == machine);
            let targets: Vec<TuningTarget> = groups.flat_map(|group| group.targets.clone()).collect();
            let tuner = Tuner { program: &program, machine, targets: &targets, may_add: self.may_add };
            let mut anchors = self.anchors(machine, moved.iter().filter(|site| site.file == file));
            let chances = Tuner { targets: &anchors, ..tuner }.check(progress)?.outcomes;
            anchors.iter_mut().zip(chances).for_each(|(anchor, outcome)| anchor.chance = outcome.after);
            let mut tuning = Tuner { targets: &[&targets[..], &anchors].concat(), ..tuner }.tune(progress)?;
            if !anchors.is_empty() && tuning.outcomes[..targets.len()].iter().any(|outcome| outcome.verdict.is_missed())
            {
                tuning = tuner.tune(progress)?;
            }
            program = compile(&program.source.edited(tuning.edits().into_iter().map(|edit| (file, edit)))).program;
        }
        Some(program)
    }

    /// For each moved transition, a target about the scenes' average person reaching its state. Its chance is left at 0.
    fn anchors<'s>(&self, id: MachineId, moved: impl Iterator<Item = &'s WeightSite>) -> Vec<TuningTarget> {
        let (program, machine) = (self.program, &self.program.machines[id]);
        let states: BTreeSet<_> = moved.filter_map(|site| Some(machine.transitions.get(&site.name)?.to)).collect();
        let anchor = |state| TuningTarget {
            index: 0,
            personality: self.average_person(id),
            values: program.assumptions_of(id),
            marked: machine.marked(machine.states.name(state)),
            chance: 0.0,
        };
        states.into_iter().map(anchor).collect()
    }

    /// Of those who start in the scenes and run the machine or, with none, of the characters that run it.
    fn average_person(&self, machine: MachineId) -> Personality {
        let (program, goals) = (self.program, self.program.goals_running(machine));
        let runs_it = |id: &CharacterId| program.characters[*id].goals().any(|(goal, _)| goals.contains(&goal));
        let mut people = Vec::new();
        for target in &self.suite.scenes {
            let scene = Scene::new(program.clone(), &setup_of(target, 0));
            let present = scene.people.iter().filter(|(.., person)| person.character.as_ref().is_some_and(runs_it));
            people.extend(present.map(|(.., person)| person.personality.clone()));
        }
        if people.is_empty() {
            people
                .extend(program.characters.ids().filter(runs_it).map(|id| program.characters[id].personality.clone()));
        }
        let mean = |id| (id, people.iter().map(|person| person.get(id)).sum::<f64>() / people.len() as f64);
        program
            .vocabulary
            .default_personality()
            .with(program.vocabulary.traits.ids().filter(|_| !people.is_empty()).map(mean))
    }
}

fn machine_file(program: &Program, machine: MachineId) -> Option<&Path> {
    program.source.find(Kind::Machine, program.machines.name(machine)).map(|document| document.path())
}
