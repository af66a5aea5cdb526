use mien_base::ids::{Catalog, Id, Name};

use super::{Namespace, Program, Symbol};
use crate::files::format::Kind;

/// What was renamed between two versions of a project, in the order that it happened.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Renames(Vec<(Symbol, Name)>);

impl Renames {
    pub fn of(symbol: Symbol, new_name: &str) -> Self {
        Self(vec![(symbol, new_name.into())])
    }

    /// Guesses the renames made in a text editor: a state or a transition whose name is gone, with a new name at its
    /// index.
    pub fn inferred(old: &Program, new: &Program) -> Self {
        let mut renames = Self::default();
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

impl FromIterator<(Symbol, Name)> for Renames {
    fn from_iter<I: IntoIterator<Item = (Symbol, Name)>>(steps: I) -> Self {
        Self(steps.into_iter().collect())
    }
}
