//! The calls by which a game gives input to its characters.

use glam::DVec2;
use mien_base::ids::{EventId, Name};
use mien_json::diagnostic::quoted;
use mien_program::defs::personality::TRAIT_RANGE;
use mien_program::defs::profile::StackChange;
use mien_program::files::format::{FactScope, Holds};
use mien_sim::protocol::Stimulus;
use mien_sim::protocol::host_input::{HostEvent, PackedTransform};

use super::error::{FINITE, known, within};
use super::{Character, Detail, Error, Game, StepId};

impl Game {
    /// Says where someone is, to the millimetre and within 2,000 km of the origin, and which way they face.
    pub fn place(&mut self, character: Character, position_m: [f64; 2], facing_deg: f64) -> Result<(), Error> {
        for coordinate in position_m {
            within(coordinate, [-PackedTransform::FARTHEST_M, PackedTransform::FARTHEST_M], "A coordinate")?;
        }
        let spot = PackedTransform::new(DVec2::from(position_m), within(facing_deg, FINITE, "The facing")?);
        self.registry.get_mut(character)?.spot = Some(spot);
        Ok(())
    }

    /// Says whether someone is sitting.
    pub fn set_seated(&mut self, character: Character, is_seated: bool) -> Result<(), Error> {
        let is_known = self.body(character)?.is_some_and(|body| body.is_seated == is_seated);
        let character = self.name_of(character)?;
        if is_known && !self.pending.has_seat_of(&character) {
            return Ok(());
        }
        self.tell(HostEvent::Seated { character, is_seated })
    }

    /// Says which of the project's places someone is in, beside the scenario's zones. `inside(…)` reads them.
    pub fn set_places(&mut self, character: Character, places: &[&str]) -> Result<(), Error> {
        let places = places.iter().map(|name| known(&self.program().vocabulary.places, "place", name));
        let (places, running) =
            (places.collect::<Result<Vec<_>, _>>()?, &self.simulation.scene().program.vocabulary.places);
        let is_known =
            self.body(character)?.is_some_and(|body| body.places().iter().map(|&id| running.name(id)).eq(&places));
        let character = self.name_of(character)?;
        if is_known && !self.pending.has_places_of(&character) {
            return Ok(());
        }
        self.tell(HostEvent::Inside { character, places })
    }

    /// Says how often someone's body language is worked out, as for a character whom the camera is close to. It can
    /// change a run, like any other input.
    pub fn set_detail(&mut self, character: Character, detail: Detail) -> Result<(), Error> {
        let is_known = self.person(character)?.is_some_and(|person| self.simulation.minds().detail(person) == detail);
        let character = self.name_of(character)?;
        if is_known && !self.pending.has_detail_of(&character) {
            return Ok(());
        }
        self.tell(HostEvent::Detail { character, detail })
    }

    /// Sends the event `touched`, which only its target notices.
    pub fn touch(&mut self, actor: Character, target: Character) -> Result<(), Error> {
        let event = self.program().vocabulary.events.name(EventId::TOUCHED).clone();
        self.send_event(&event, Some(actor), Some(target), 1.0)
    }

    /// An event reaches its target, and all who perceive its actor. With no actor it reaches everyone. The project can
    /// limit this, by declaring it private or tied to a sense. An ordinary
    /// `strength` is 1.
    pub fn send_event(
        &mut self,
        event: &str,
        actor: Option<Character>,
        target: Option<Character>,
        strength: f64,
    ) -> Result<(), Error> {
        let (event, strength) =
            (known(&self.program().vocabulary.events, "event", event)?, within(strength, FINITE, "The strength")?);
        self.tell(HostEvent::Event {
            event,
            actor: self.name_if_any(actor)?,
            target: self.name_if_any(target)?,
            strength,
            at: None,
            is_echo: false,
        })
    }

    /// Sets a fact of one character or, with none, of the world. True is 1.
    pub fn set_fact(&mut self, character: Option<Character>, fact: &str, value: f64) -> Result<(), Error> {
        let facts = &self.program().vocabulary.facts;
        let name = known(facts, "fact", fact)?;
        let remedy = match (facts.get(fact).map(|fact| fact.scope), character) {
            _ if value != 0.0 && facts.get(fact).is_some_and(|fact| fact.holds != Holds::Number) => {
                "holds who or where, so 0 is the only number for it. Send an event, and set it in a rule"
            }
            (Some(FactScope::World), None) | (Some(FactScope::Character), Some(_)) => {
                let (character, value) = (self.name_if_any(character)?, within(value, FINITE, "The value")?);
                return self.pending.tell(Stimulus::SetFact { character, name, value });
            }
            (Some(FactScope::World), _) => "is of the world. Give no character",
            (Some(FactScope::Character), _) => "is of a character. Say whose",
            _ => "is of a goal or a pair. Send an event, and set it in a rule",
        };
        Err(Error::invalid(format!("The fact {} {remedy}.", quoted(fact))))
    }

    /// Sets a trait, by either of its poles, from 0 to 100.
    pub fn set_trait(&mut self, character: Character, pole: &str, value: f64) -> Result<(), Error> {
        let (words, value) = (&self.program().vocabulary, within(value, TRAIT_RANGE, "The trait")?);
        let (id, value) =
            words.trait_value(pole, value).ok_or_else(|| Error::unknown("trait", pole, words.traits.names()))?;
        let name = words.traits.name(id).clone();
        self.pending.tell(Stimulus::SetTrait { character: self.name_of(character)?, name, value })
    }

    /// Puts a profile on someone's stack. A temporary one leaves by itself.
    pub fn load_profile(&mut self, character: Character, profile: &str) -> Result<(), Error> {
        self.change_stack(character, profile, StackChange::Load)
    }

    /// Takes a profile off someone's stack.
    pub fn unload_profile(&mut self, character: Character, profile: &str) -> Result<(), Error> {
        self.change_stack(character, profile, StackChange::Unload)
    }

    /// The user speaks, to someone or else to whoever is nearest. Emoticons in the text load their profiles.
    pub fn say(&mut self, text: &str, to: Option<Character>) -> Result<(), Error> {
        if self.registry.get(self.user)?.spot.is_none() {
            return Err(Error::invalid("The user is nowhere yet. Place them before they speak."));
        }
        self.pending.tell(Stimulus::Say { text: text.into(), to: self.name_if_any(to)? })
    }

    /// The user picks one of the choices that someone is asking about, counted from 0.
    pub fn answer(&mut self, character: Character, choice: usize) -> Result<(), Error> {
        let (count, character) =
            (self.step(character)?.map_or(0, |step| step.choices().len()), self.name_of(character)?);
        if choice >= count {
            let message =
                format!("{character} offers {count} choices, and none is number {choice}. Answer only while they ask.");
            return Err(Error::invalid(message));
        }
        self.pending.tell(Stimulus::Answer { character, choice })
    }

    /// Reports that a step is done. If the character has gone on to another, it does nothing.
    pub fn finish(&mut self, character: Character, step: StepId) -> Result<(), Error> {
        self.end_step(character, step, false)
    }

    /// Reports that a step cannot be done. The character notices the event `failed`, and gives up its goal.
    pub fn fail(&mut self, character: Character, step: StepId) -> Result<(), Error> {
        self.end_step(character, step, true)
    }

    fn end_step(&mut self, character: Character, id: StepId, has_failed: bool) -> Result<(), Error> {
        match self.body(character)?.and_then(|body| body.assignment()).filter(|step| StepId::of(step) == id) {
            Some(step) => {
                self.tell(HostEvent::StepEnded { character: self.name_of(character)?, since: step.since, has_failed })
            }
            None => Ok(()),
        }
    }

    fn change_stack(&mut self, character: Character, profile: &str, change: StackChange) -> Result<(), Error> {
        let (character, profile) = (self.name_of(character)?, known(&self.program().profiles, "profile", profile)?);
        self.pending.tell(Stimulus::Stack { character, profile, toward: None, change })
    }

    fn tell(&mut self, host_event: HostEvent) -> Result<(), Error> {
        self.pending.tell(Stimulus::Game(host_event))
    }

    fn name_of(&self, character: Character) -> Result<Name, Error> {
        Ok(self.registry.get(character)?.name.clone())
    }

    fn name_if_any(&self, character: Option<Character>) -> Result<Option<Name>, Error> {
        character.map(|character| self.name_of(character)).transpose()
    }
}
