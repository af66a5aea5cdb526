//! Carries a recording's start and inputs into another version of its project, for `mien replay --project`.

use std::path::Path;
use std::sync::Arc;

use mien_base::ids::Name;
use mien_json::diagnostic::quoted;
use mien_program::compile::affects_runs;
use mien_program::defs::{Namespace, Program, Renames};
use mien_program::files::format::Kind;
use mien_sim::saved::{NameVisitor, visit_stimulus};
use mien_sim::scene::Setup;
use mien_sim::simulation::{Input, Simulation};

use super::failure::Failure;
use super::loaded::LoadedProject;

pub struct EditedProject<'a> {
    path: &'a Path,
    program: Arc<Program>,
    renames: Renames,
}

impl<'a> EditedProject<'a> {
    pub fn new(path: &'a Path, loaded: LoadedProject, recorded: &Simulation) -> Result<Self, Failure> {
        loaded.require_sound(affects_runs)?;
        let renames = Renames::inferred(&recorded.scene().program, &loaded.program);
        Ok(Self { path, program: loaded.program, renames })
    }

    pub fn start(&self, recorded: &Simulation) -> Result<Simulation, Failure> {
        if let Some(mut saved) = recorded.saved() {
            self.follow(|names| {
                saved.visit_own_names(names);
                saved.people.values_mut().for_each(|person| person.visit_names(names));
            })?;
            return Ok(Simulation::restored(self.program.clone(), &saved));
        }
        // The edited project may have another default scenario, or another seed in it.
        let scenario = recorded.scene().scenario_name.as_ref();
        let setup = Setup {
            scenario: scenario.map(|name| self.renames.follow(Namespace::Asset(Kind::Scenario).of(name)).name),
            seed: Some(recorded.scene().seed),
            ..recorded.setup().clone()
        };
        setup.check(&self.program).map_err(|why| self.refusal(&why))?;
        Ok(Simulation::new(self.program.clone(), setup))
    }

    pub fn rename_within(&self, input: &mut Input, simulation: &Simulation) -> Result<(), Failure> {
        let action = |name: &Name| simulation.game_action_of(name);
        self.follow(|names| match input {
            Input::Stimulus(stimulus) => visit_stimulus(stimulus, action, names),
            Input::HostBatch(batch) => Arc::make_mut(batch).visit_names(names),
            Input::Reload { .. } => {}
        })
    }

    /// Refuses people whose character file is gone, who would have no mind.
    fn follow(&self, visit: impl FnOnce(&mut NameVisitor<'_>)) -> Result<(), Failure> {
        let mut missing = None;
        visit(&mut NameVisitor(&mut |space, name| {
            let symbol = self.renames.rename(space, name);
            if symbol.space == Namespace::Asset(Kind::Character) && self.program.lacks(&symbol) {
                missing = Some(symbol.name);
            }
        }));
        let Some(file) = missing else { return Ok(()) };
        Err(self.refusal(&format!(
            "It has no character {}. If another takes its place, list that under \"renamed\" in mien.json.",
            quoted(&file)
        )))
    }

    fn refusal(&self, why: &str) -> Failure {
        Failure::Input(format!("The recording cannot be run on {}. {why}", self.path.display()))
    }
}
