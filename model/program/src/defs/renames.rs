use std::sync::Arc;

use mien_base::ids::{Catalog, Id, Name};
use mien_base::random::hash;

use super::{Namespace, Program, Symbol};
use crate::files::format::Kind;
use crate::files::project::Document;

/// What was renamed between two versions of a project, in the order that it happened.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Renames(Vec<(Symbol, Name)>);

impl Renames {
    pub fn of(symbol: Symbol, new_name: &str) -> Self {
        Self(vec![(symbol, new_name.into())])
    }

    /// The renames that were made outside the editor: those that `mien.json` newly lists, and guesses.
    pub fn inferred(old: &Program, new: &Program) -> Self {
        let mut renames = new.renamed.since(&old.renamed.digests());
        renames.extend(Self::guessed(old, new));
        renames
    }

    /// These, and then the guesses that they do not cover. The list in `mien.json` is not read: an entry also turns up
    /// there when its removal is undone, which renames nothing.
    #[must_use]
    pub fn with_guesses(mut self, old: &Program, new: &Program) -> Self {
        let mut guesses = Self::guessed(old, new);
        guesses.0.retain(|(symbol, _)| self.follow(symbol.clone()) == *symbol);
        self.extend(guesses);
        self
    }

    /// A character file is known by its text, and a state or a transition by its index.
    fn guessed(old: &Program, new: &Program) -> Self {
        let mut renames = Self::default();
        let own = |of: &Program, other: &Program| {
            let is_own = |file: &&Arc<Document>| other.characters.id(file.name()).is_none();
            of.source.of_kind(Kind::Character).filter(is_own).cloned().collect::<Vec<_>>()
        };
        let added = own(new, old);
        for gone in own(old, new) {
            let mut twins = added.iter().filter(|file| file.text() == gone.text());
            if let (Some(twin), None) = (twins.next(), twins.next()) {
                renames.0.push((Namespace::Asset(Kind::Character).of(gone.name()), twin.name().clone()));
            }
        }
        for (_, name, before) in old.machines.iter() {
            if let Some(after) = new.machines.get(name) {
                renames.infer(&Namespace::State(name.clone()), &before.states, &after.states);
                renames.infer(&Namespace::Transition(name.clone()), &before.transitions, &after.transitions);
            }
        }
        renames
    }

    fn infer<I: Id, T>(&mut self, space: &Namespace, old: &Catalog<I, T>, new: &Catalog<I, T>) {
        for (before, after) in old.names().zip(new.names()) {
            if before != after && new.id(before).is_none() && old.id(after).is_none() {
                self.0.push((space.clone().of(before), after.into()));
            }
        }
    }

    /// A number for each step. Saved games store them, so they must never change.
    pub fn digests(&self) -> Vec<u64> {
        self.0.iter().map(digest).collect()
    }

    /// The steps that a list with these [digests](Self::digests) lacked.
    #[must_use]
    pub fn since(&self, known: &[u64]) -> Self {
        let mut known = known.to_vec();
        let is_new = |step: &&(Symbol, Name)| {
            let place = known.iter().position(|&known| known == digest(step));
            place.map(|place| known.swap_remove(place)).is_none()
        };
        self.0.iter().filter(is_new).cloned().collect()
    }

    pub fn extend(&mut self, later: Self) {
        self.0.extend(later.0);
    }

    /// Each symbol, with its new name.
    pub fn steps(&self) -> impl Iterator<Item = &(Symbol, Name)> {
        self.0.iter()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The renames that undo these.
    #[must_use]
    pub fn reversed(&self) -> Self {
        Self(self.0.iter().rev().map(|(old, new)| (old.space.clone().of(new), old.name.clone())).collect())
    }

    /// What `symbol` is called after these renames.
    pub fn follow(&self, mut symbol: Symbol) -> Symbol {
        for (renamed, new_name) in &self.0 {
            if symbol == *renamed {
                symbol.name = new_name.clone();
            }
            match (&mut symbol.space, &renamed.space) {
                (
                    Namespace::State(owner) | Namespace::Transition(owner) | Namespace::Tag(owner),
                    Namespace::Asset(Kind::Machine),
                )
                | (Namespace::Node(owner), Namespace::Asset(Kind::Controller))
                | (Namespace::Result(owner) | Namespace::Argument(owner), Namespace::Action)
                | (Namespace::Person(owner) | Namespace::Control(owner), Namespace::Asset(Kind::Scenario))
                    if *owner == renamed.name =>
                {
                    *owner = new_name.clone();
                }
                _ => {}
            }
        }
        symbol
    }

    /// [Follows](Self::follow) a name in place, and gives the symbol that it now stands for.
    pub fn rename(&self, space: Namespace, name: &mut Name) -> Symbol {
        let symbol = self.follow(Symbol { space, name: name.clone() });
        name.clone_from(&symbol.name);
        symbol
    }

    /// For each entry of `old`, its id in `new`.
    pub fn map<I: Id, T>(&self, space: &Namespace, old: &Catalog<I, T>, new: &Catalog<I, T>) -> Vec<Option<I>> {
        old.iter().map(|(_, name, _)| self.find(space, name, |name| new.id(name))).collect()
    }

    /// Looks something up by its new name, or else by its old: a file with errors runs as its last good version, which
    /// may still use that.
    pub fn find<I>(&self, space: &Namespace, old: &Name, look_up: impl Fn(&str) -> Option<I>) -> Option<I> {
        look_up(&self.follow(Symbol { space: space.clone(), name: old.clone() }).name).or_else(|| look_up(old))
    }
}

impl Program {
    /// Whether something that a saved game can hold is gone. A behaviour never counts, since its goal goes on with the one
    /// that its transition has now. Nor does a part of something that is gone itself.
    pub fn lacks(&self, Symbol { space, name }: &Symbol) -> bool {
        let (words, actions) = (&self.vocabulary, &self.vocabulary.contract.actions);
        match space {
            Namespace::Asset(Kind::Character) => self.characters.id(name).is_none(),
            Namespace::Asset(Kind::Goal) => self.goals.id(name).is_none(),
            Namespace::Asset(Kind::Machine) => self.machines.id(name).is_none(),
            Namespace::Asset(Kind::Profile) => self.profiles.id(name).is_none(),
            Namespace::Asset(Kind::Scenario) => self.scenarios.id(name).is_none(),
            Namespace::State(machine) => self.machines.get(machine).is_some_and(|it| it.states.id(name).is_none()),
            Namespace::Transition(machine) => {
                self.machines.get(machine).is_some_and(|it| it.transitions.id(name).is_none())
            }
            Namespace::Action => actions.id(name).is_none(),
            Namespace::Result(action) => actions.get(action).is_some_and(|it| it.results.id(name).is_none()),
            Namespace::Pole => words.pole(name).is_none(),
            Namespace::Fact => words.facts.id(name).is_none(),
            Namespace::Group => words.groups.id(name).is_none(),
            Namespace::Sense => words.senses.id(name).is_none(),
            Namespace::Event => words.events.id(name).is_none(),
            Namespace::Place => words.places.id(name).is_none(),
            _ => false,
        }
    }
}

fn digest((Symbol { space, name }, new_name): &(Symbol, Name)) -> u64 {
    hash(&[space.word(), space.owner().map_or("", |owner| owner), name, new_name])
}

impl FromIterator<(Symbol, Name)> for Renames {
    fn from_iter<I: IntoIterator<Item = (Symbol, Name)>>(steps: I) -> Self {
        Self(steps.into_iter().collect())
    }
}
