//! How a game ends a step, and the actions of its own.

use mien_base::ids::Name;
use mien_json::diagnostic::quoted;
use mien_program::defs::ArgumentValue;
use mien_sim::protocol::host_input::{HostEvent, HostStep};

use super::error::known;
use super::{Character, Error, Game, StepId};

/// A value that a step gives to one of the game's actions.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Argument<'a> {
    /// True is 1.
    Number(f64),
    /// As the file has it.
    Text(&'a str),
}

impl<'a> Argument<'a> {
    pub(super) fn of(value: &'a ArgumentValue) -> Self {
        match value {
            ArgumentValue::Number(number) => Self::Number(*number),
            ArgumentValue::Text(text) => Self::Text(text),
        }
    }
}

impl Game {
    /// Reports that a step is done. If the character has gone on to another, it does nothing. An action with several
    /// results needs [`finish_with`](Self::finish_with).
    pub fn finish(&mut self, character: Character, step: StepId) -> Result<(), Error> {
        self.end_step(character, step, false, None)
    }

    /// Reports that one of the game's actions is done, with one of the results that the contract gives it.
    pub fn finish_with(&mut self, character: Character, step: StepId, result: &str) -> Result<(), Error> {
        self.end_step(character, step, false, Some(result))
    }

    /// Reports that a step cannot be done. The character notices the event `failed`, and gives up its goal unless its
    /// machine catches that.
    pub fn fail(&mut self, character: Character, step: StepId) -> Result<(), Error> {
        self.end_step(character, step, true, None)
    }

    /// Fails one of the game's actions, with a result that says why.
    pub fn fail_with(&mut self, character: Character, step: StepId, result: &str) -> Result<(), Error> {
        self.end_step(character, step, true, Some(result))
    }

    /// Leaves an action to its stand-in: it ends by itself when the step's `seconds` are up, with a result that is drawn.
    pub fn use_stand_in(&mut self, character: Character, step: StepId) -> Result<(), Error> {
        match self.current_step(character, step)? {
            Some(HostStep { call: None, .. }) => Err(no_action("no stand-in")),
            Some(&HostStep { since, .. }) => {
                self.tell(HostEvent::StandIn { character: self.name_of(character)?, since })
            }
            None => Ok(()),
        }
    }

    fn end_step(
        &mut self,
        character: Character,
        id: StepId,
        has_failed: bool,
        result: Option<&str>,
    ) -> Result<(), Error> {
        let Some(step) = self.current_step(character, id)? else { return Ok(()) };
        let (since, result) = (step.since, self.result_of(step, has_failed, result)?);
        self.tell(HostEvent::StepEnded { character: self.name_of(character)?, since, has_failed, result })
    }

    fn result_of(&self, step: &HostStep, has_failed: bool, given: Option<&str>) -> Result<Option<Name>, Error> {
        let Some(call) = &step.call else { return given.map_or(Ok(None), |_| Err(no_action("no result"))) };
        // A reload may have taken the action away.
        let Some(action) = self.program().vocabulary.contract.actions.get(&call.action) else { return Ok(None) };
        match (given, action.results.len()) {
            (Some(name), _) => known(&action.results, "result", name).map(Some),
            (None, 2..) if !has_failed => {
                let (action, results) = (quoted(&call.action), Vec::from_iter(action.results.names()).join(", "));
                Err(Error::invalid(format!(
                    "The action {action} has several results. Finish it with one of {results}."
                )))
            }
            (None, _) => Ok(action.results.names().next().filter(|_| !has_failed).map(Name::from)),
        }
    }

    fn current_step(&self, character: Character, id: StepId) -> Result<Option<&HostStep>, Error> {
        Ok(self.body(character)?.and_then(|body| body.assignment()).filter(|step| StepId::of(step) == id))
    }
}

fn no_action(lack: &str) -> Error {
    Error::invalid(format!("This step is none of the game's own actions, and has {lack}. Just finish or fail it."))
}
