//! The facts and feelings of everyone who is there, in one tick.

use std::sync::Arc;

use mien_base::ids::{Name, PersonId};
use mien_program::files::format::FactScope;
use mien_sim::mind::Reading;
use mien_sim::protocol::Party;
use mien_sim::scene::Scene;
use mien_sim::simulation::Simulation;
use mien_sim::trace::ValueId;

use super::{NamedValue, Quantity, QuantityKind, party_name};

#[derive(Debug)]
pub struct ValueTable {
    pub scene: Arc<Scene>,
    pub world: Vec<(Quantity, Reading)>,
    pub columns: Vec<Quantity>,
    /// One for each row, in the order of their names.
    pub people: Vec<PersonId>,
    /// Whom the attitudes and the pair facts are about.
    pub toward: Party,
    /// Column by column.
    cells: Vec<Reading>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct RowOrder {
    /// `None` is by name, and so is a quantity that the table lacks.
    pub by: Option<Quantity>,
    pub is_descending: bool,
}

impl ValueTable {
    /// `toward` names a person or a group. Otherwise, it is the user.
    pub(crate) fn of(simulation: &Simulation, toward: &str) -> Self {
        let (scene, minds) = (simulation.scene(), simulation.minds());
        let words = &scene.program.vocabulary;
        let named = scene.people.id(toward).map(Party::Person).or(words.groups.id(toward).map(Party::Group));
        let toward = named.unwrap_or(Party::Person(scene.user));
        let people = scene.people.ids().filter(|&person| person != scene.user && simulation.world().has(person));
        let mut table = Self {
            scene: scene.clone(),
            world: Vec::new(),
            columns: Vec::new(),
            people: people.collect(),
            toward,
            cells: Vec::new(),
        };
        let read = |person, value| minds.read(person, value, simulation.report());
        for (id, name, fact) in words.facts.iter() {
            let kind = QuantityKind::Fact(fact.scope);
            let unset = Reading { value: fact.default, rest: fact.default, held: None };
            match fact.scope {
                FactScope::World => {
                    table.world.push((Quantity { kind, name: name.clone() }, read(scene.user, ValueId::WorldFact(id))))
                }
                FactScope::Character => table.add(kind, name, |person| read(person, ValueId::OwnFact(id))),
                FactScope::Pair => table.add(kind, name, |person| read(person, ValueId::PairFact(id, toward))),
                FactScope::Goal => table
                    .add(kind, name, |person| minds.goal_fact(person, id).map_or(unset, |value| read(person, value))),
            }
        }
        for (id, name, ()) in words.moods.iter() {
            table.add(QuantityKind::Mood, name, |person| read(person, ValueId::Mood(id)));
        }
        for (id, name, ()) in words.attitudes.iter() {
            table.add(QuantityKind::Attitude, name, |person| read(person, ValueId::Attitude(id, toward)));
        }
        table
    }

    fn add(&mut self, kind: QuantityKind, name: &Name, read: impl Fn(PersonId) -> Reading) {
        self.columns.push(Quantity { kind, name: name.clone() });
        self.cells.extend(self.people.iter().copied().map(read));
    }

    pub fn reading(&self, row: usize, column: usize) -> Reading {
        self.cells[column * self.people.len() + row]
    }

    pub fn text(&self, row: usize, column: usize) -> String {
        self.columns[column].spell(self.reading(row, column), &self.scene)
    }

    pub fn name(&self, row: usize) -> &Name {
        self.scene.people.name(self.people[row])
    }

    pub fn value(&self, row: usize, column: usize) -> NamedValue {
        let quantity = self.columns[column].clone();
        let toward = quantity.is_about_someone().then(|| self.scene.named(self.toward));
        NamedValue { quantity, owner: Some(self.name(row).clone()), toward }
    }

    /// The rows of those who have `filter` in their name or their character's. Equals stay in the order of their names.
    pub fn rows(&self, filter: &str, order: &RowOrder) -> Vec<usize> {
        let filter = filter.trim().to_lowercase();
        let is_found = |&row: &usize| {
            let character = self.scene.people[self.people[row]].character;
            let names = character.map(|id| self.scene.program.characters.name(id)).into_iter().chain([self.name(row)]);
            filter.is_empty() || names.map(|name| name.to_lowercase()).any(|name| name.contains(&filter))
        };
        let mut rows: Vec<_> = (0..self.people.len()).filter(is_found).collect();
        let column = self.columns.iter().position(|quantity| Some(quantity) == order.by.as_ref());
        rows.sort_by(|&a, &b| {
            let [a, b] = if order.is_descending { [b, a] } else { [a, b] };
            let Some(column) = column else { return a.cmp(&b) };
            let [a, b] = [a, b].map(|row| self.reading(row, column));
            let held = |reading: Reading| reading.held.map(|party| party_name(party, &self.scene));
            a.value.total_cmp(&b.value).then_with(|| held(a).cmp(&held(b)))
        });
        rows
    }
}
