//! Expressions that a game evaluates for its characters.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use mien_base::ids::Name;
use mien_program::compile::Watch;
use mien_program::defs::Program;
use mien_sim::simulation::Simulation;

use super::error::compiled;
use super::{Character, Error, Game};

/// An expression that has been [compiled](Game::compile) once. After a reload it compiles itself again.
#[derive(Debug)]
pub struct Expression {
    source: String,
    /// With the program that it was compiled for.
    watch: Mutex<(Weak<Program>, Watch)>,
}

impl Game {
    /// Evaluates an expression for someone, as a watch does: `joy`, `liking(user)`, `at(haggle, agreed)`. True is 1.
    /// Before their first tick it is 0.
    pub fn value(&self, character: Character, expression: &str) -> Result<f64, Error> {
        self.value_of(character, &compiled(&self.simulation.scene().program, expression)?)
    }

    /// Checks an expression once, for one that is [evaluated](Self::evaluate) often.
    pub fn compile(&self, expression: &str) -> Result<Expression, Error> {
        let watch = (Arc::downgrade(self.program()), compiled(self.program(), expression)?);
        Ok(Expression { source: expression.to_owned(), watch: Mutex::new(watch) })
    }

    /// Gives the same as [`value`](Self::value), without reading the text again.
    pub fn evaluate(&self, character: Character, expression: &Expression) -> Result<f64, Error> {
        let program = &self.simulation.scene().program;
        let mut watch = expression.watch.lock().unwrap_or_else(PoisonError::into_inner);
        if watch.0.as_ptr() != Arc::as_ptr(program) {
            *watch = (Arc::downgrade(program), compiled(program, &expression.source)?);
        }
        self.value_of(character, &watch.1)
    }

    fn value_of(&self, character: Character, watch: &Watch) -> Result<f64, Error> {
        let member = self.registry.get(character)?;
        let value = member.person.map(|person| self.simulation.value(watch, person));
        Ok(value.or_else(|| self.value_of_returning(&member.name, watch)).unwrap_or(0.0))
    }

    /// A restored character joins the run in the next tick. Until then they are read in a run with only the user.
    fn value_of_returning(&self, name: &Name, watch: &Watch) -> Option<f64> {
        let (person, scene) = (self.pending.returned.get(name)?, self.simulation.scene());
        let mut run = self.simulation.saved_with([scene.user].into_iter());
        run.people.insert(name.clone(), person.clone());
        let alone = self.threads.install(|| Simulation::restored(scene.program.clone(), &run));
        Some(alone.value(watch, alone.scene().people.id(name)?))
    }
}
