//! Direct control, for cutscenes and scripts.

use mien_json::diagnostic::quoted;
use mien_program::defs::{BehaviourOrigin, Dimension, FEELING_RANGE};
use mien_program::files::format::FactScope;
use mien_sim::protocol::Stimulus;
use mien_sim::protocol::host_input::{Command, HostEvent, NamedParty};

use super::error::{FINITE, known, within};
use super::project::behaviour_files;
use super::{Character, Error, Game, Target};

impl Game {
    /// Has someone do one of the project's behaviours now, whatever they were doing. When it ends they decide for
    /// themselves again, and an interrupted goal goes on where it was.
    pub fn perform(&mut self, character: Character, behaviour: &str, target: Option<Target<'_>>) -> Result<(), Error> {
        let behaviours = &self.program().behaviours;
        let found = behaviours.get(behaviour).filter(|it| it.origin == BehaviourOrigin::File);
        let found = found.ok_or_else(|| Error::unknown("behaviour", behaviour, behaviour_files(self.program())))?;
        if let Some(parameter) = &found.required_parameter {
            let (behaviour, parameter) = (quoted(behaviour), quoted(parameter));
            return Err(Error::invalid(format!(
                "{behaviour} needs a value for {parameter}. Give that parameter a default."
            )));
        }
        self.command(character, Command::Perform { behaviour: behaviour.into(), target: self.named(target)? })
    }

    /// Gives someone a goal, whatever its `repeat` and their limit of goals. It is then weighed against their others.
    pub fn take_goal(&mut self, character: Character, goal: &str, target: Option<Target<'_>>) -> Result<(), Error> {
        let (program, name) = (self.program(), self.name_of(character)?);
        let id = program.goals.id(goal).ok_or_else(|| Error::unknown("goal", goal, program.goals.names()))?;
        let own = self.file_of(&name).and_then(|file| program.characters.get(&file));
        if program.goals[id].machine.is_none() && own.is_some_and(|own| own.action_rules.iter().all(|it| it.goal != id))
        {
            return Err(Error::invalid(format!(
                "{name} has no way to pursue the goal {}. Give it a machine, or give them an action rule for it.",
                quoted(goal)
            )));
        }
        self.command(character, Command::TakeGoal { goal: goal.into(), target: self.named(target)? })
    }

    /// Ends every run of a goal that someone has. A standing goal is taken up again after a second.
    pub fn drop_goal(&mut self, character: Character, goal: &str) -> Result<(), Error> {
        self.command(character, Command::DropGoal { goal: known(&self.program().goals, "goal", goal)? })
    }

    /// Stops someone from deciding. They stand, or do what you have them [perform](Self::perform). Their rules and body
    /// language go on, and their goals keep what happens for later.
    pub fn suspend(&mut self, character: Character) -> Result<(), Error> {
        self.command(character, Command::Suspend)
    }

    /// Lets someone decide again. An interrupted goal goes on where it was.
    pub fn resume(&mut self, character: Character) -> Result<(), Error> {
        self.command(character, Command::Resume)
    }

    /// Whether the last of [`suspend`](Self::suspend) and [`resume`](Self::resume) was the former.
    pub fn is_suspended(&self, character: Character) -> Result<bool, Error> {
        let member = self.registry.get(character)?;
        let told = self.pending.stimuli().rev().find_map(|stimulus| match stimulus {
            Stimulus::Game(HostEvent::Command {
                character,
                command: command @ (Command::Suspend | Command::Resume),
            }) if *character == member.name => Some(*command == Command::Suspend),
            _ => None,
        });
        let saved = self.pending.returned.get(&member.name).and_then(|saved| saved.mind.game.as_ref());
        let running = member.person.is_some_and(|person| self.simulation.minds().is_suspended(person));
        Ok(told.or(saved.map(|game| game.is_suspended)).unwrap_or(running))
    }

    /// Sets a mood or, `toward` someone, an attitude: by either of its poles, from -10 to 10. It then fades as usual.
    pub fn set_feeling(
        &mut self,
        character: Character,
        pole: &str,
        toward: Option<Character>,
        value: f64,
    ) -> Result<(), Error> {
        let (words, value) = (&self.program().vocabulary, within(value, FEELING_RANGE, "The feeling")?);
        let feelings =
            words.poles().filter(|pole| !matches!(pole.dimension, Dimension::Trait(_))).map(|pole| &*pole.name);
        let found = words.pole(pole).ok_or_else(|| Error::unknown("feeling", pole, feelings))?;
        let remedy = match (found.dimension, toward) {
            (Dimension::Mood(_), None) | (Dimension::Attitude(_), Some(_)) => {
                let command =
                    Command::SetFeeling { pole: found.name.clone(), toward: self.name_if_any(toward)?, value };
                return self.command(character, command);
            }
            (Dimension::Mood(_), Some(_)) => "is a mood, which is toward nobody. Give no other character",
            (Dimension::Attitude(_), None) => "is an attitude. Say toward whom",
            (Dimension::Trait(_), _) => "is a trait. Set it as one",
        };
        Err(Error::invalid(format!("{} {remedy}.", quoted(pole))))
    }

    /// Sets a fact that someone keeps about another. True is 1.
    pub fn set_pair_fact(
        &mut self,
        character: Character,
        other: Character,
        fact: &str,
        value: f64,
    ) -> Result<(), Error> {
        let facts = &self.program().vocabulary.facts;
        let (name, value) = (known(facts, "fact", fact)?, within(value, FINITE, "The value")?);
        if facts.get(fact).is_some_and(|fact| fact.scope != FactScope::Pair) {
            return Err(Error::invalid(format!("The fact {} is not of a pair. Set it as a plain fact.", quoted(fact))));
        }
        self.command(character, Command::SetPairFact { fact: name, about: self.name_of(other)?, value })
    }

    fn command(&mut self, character: Character, command: Command) -> Result<(), Error> {
        if character == self.user {
            return Err(Error::invalid("The user is the player, and has no mind to direct. Name a character."));
        }
        self.tell(HostEvent::Command { character: self.name_of(character)?, command })
    }

    fn named(&self, target: Option<Target<'_>>) -> Result<Option<NamedParty>, Error> {
        let words = &self.program().vocabulary;
        let named = |target| match target {
            Target::Character(character) => self.name_of(character).map(NamedParty::Person),
            Target::Place(name) => known(&words.places, "place", name).map(NamedParty::Place),
            Target::Group(name) => known(&words.groups, "group", name).map(NamedParty::Group),
            Target::Spot(spot) => Ok(NamedParty::Spot(spot.0)),
        };
        target.map(named).transpose()
    }
}
