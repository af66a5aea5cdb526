//! Who is in a game.

use mien_base::ids::Name;
use mien_base::limits;
use mien_json::diagnostic::quoted;
use mien_program::defs::Namespace;
use mien_program::files::format::Kind;
use mien_sim::protocol::host_input::{Command, HostEvent};
use mien_sim::protocol::{Spot, Stimulus};

use super::error::known;
use super::{Character, Error, Game};

impl Game {
    /// Adds a person who uses the project's `character` file. Their `name` must be unique, and seeds their random
    /// numbers. The order in which people are added changes nothing.
    ///
    /// They think from the next tick on. Until they are [placed](Self::place) they perceive nobody, and nobody perceives them.
    pub fn add(&mut self, name: &str, character: &str) -> Result<Character, Error> {
        let added = self.admit(name, known(&self.program().characters, "character", character)?)?;
        self.dormant.forget(name);
        Ok(added)
    }

    pub(super) fn admit(&mut self, name: &str, character: Name) -> Result<Character, Error> {
        if name.is_empty() || self.registry.find(name).is_some() {
            return Err(Error::invalid(format!(
                "The name {} is taken, or empty. Give each character their own.",
                quoted(name)
            )));
        }
        if self.registry.handles().len() + self.pending.departing.len() > limits::CHARACTERS {
            let limit = limits::written(limits::CHARACTERS);
            return Err(Error::invalid(format!(
                "There are {limit} characters, which is the limit. Remove some first."
            )));
        }
        let name = Name::from(name);
        // The name's last holder cannot stay for their events, so those happen where they stood.
        if let Some(spot) = self.pending.departing.remove(&name) {
            for event in self.simulation.world().pending_events().filter(|event| event.names(&name)) {
                self.pending.tell(Stimulus::Game(event))?;
            }
            self.pending.forget(&name);
            self.pending.detach_events(&name, spot);
            self.pending.removed.insert(name.clone());
        }
        self.pending.added.insert(name.clone(), character);
        Ok(self.registry.add(name))
    }

    /// Takes someone out. The others forget them, and drop the goals that were about them. An event that names them, such
    /// as a dying shout, is still noticed first.
    pub fn remove(&mut self, character: Character) -> Result<(), Error> {
        let member = self.registry.get(character)?;
        let (name, spot) = (member.name.clone(), member.spot.map(|spot| Spot::at(spot.position_m())));
        if character == self.user {
            return Err(Error::invalid("The user cannot be removed. Place them far from everyone instead."));
        }
        self.registry.remove(&name);
        self.changed_steps.retain(|&changed| changed != character);
        self.pending.forget(&name);
        self.dormant.forget(&name);
        let is_named = |stimulus: &Stimulus| matches!(stimulus, Stimulus::Game(event) if event.names(&name));
        if self.pending.added.remove(&name).is_some() {
            self.pending.detach_events(&name, spot);
        } else if self.pending.stimuli().any(is_named)
            || self.simulation.world().pending_events().any(|it| it.names(&name))
        {
            self.pending.departing.insert(name.clone(), spot);
            _ = self.tell(HostEvent::Command { character: name, command: Command::Suspend });
        } else {
            self.pending.removed.insert(name);
        }
        Ok(())
    }

    /// The player, whom the project's files call `user`. Nobody perceives them until they are [placed](Self::place).
    pub fn user(&self) -> Character {
        self.user
    }

    /// Whoever has this name.
    pub fn find(&self, name: &str) -> Option<Character> {
        self.registry.find(name)
    }

    /// The name that someone was added with.
    pub fn name(&self, character: Character) -> Result<&str, Error> {
        Ok(&self.registry.get(character)?.name)
    }

    /// The name of someone's character file. The user has none.
    pub fn character_type(&self, character: Character) -> Result<Option<&str>, Error> {
        let (file, files) = (self.file_of(&self.registry.get(character)?.name), &self.program().characters);
        Ok(file.and_then(|file| Some(&**files.name(files.id(&file)?))))
    }

    /// Everyone but the user, in the order of their names.
    pub fn characters(&self) -> impl Iterator<Item = Character> {
        self.registry.handles().filter(|&handle| handle != self.user)
    }

    /// The name of someone's character file, in the newest version of the project.
    pub(super) fn file_of(&self, name: &Name) -> Option<Name> {
        let running = || {
            let file = self.simulation.setup().roster.as_ref()?.get(name)?;
            let renames = self.pending.reload.as_ref().map(|(_, renames)| renames);
            Some(
                renames.map_or(file.clone(), |renames| renames.follow(Namespace::Asset(Kind::Character).of(file)).name),
            )
        };
        self.pending.added.get(name).cloned().or_else(running)
    }
}
