//! Whom someone perceives. What their scan has left out of the far view is worked out here, when it is asked for.

use mien_base::ids::{PersonId, SenseId};
use smallvec::SmallVec;

use super::scope::TickContext;
use crate::protocol::SenseCone;
use crate::scene::SpatialGrid;

pub(super) type SightedPeople = SmallVec<[PersonId; 16]>;

impl TickContext<'_> {
    pub fn perceives(&self, observer: PersonId, other: PersonId, sense: SenseId) -> bool {
        self.percept(observer).lists(other, sense)
            || self.far_view(observer, sense).is_some_and(|view| self.is_within(view, observer, other))
    }

    /// By ascending id.
    pub fn perceived(&self, observer: PersonId, sense: SenseId) -> SightedPeople {
        let mut people: SightedPeople = self.percept(observer).listed(sense).collect();
        if let Some(view) = self.far_view(observer, sense) {
            let near = self.people_grid().near(self.status(observer).position_m, view.reach_m);
            people.extend(near.copied().filter(|&other| self.is_within(view, observer, other)));
            people.sort_unstable();
            people.dedup();
        }
        people
    }

    fn far_view(&self, observer: PersonId, sense: SenseId) -> Option<SenseCone> {
        self.percept(observer).far_view.filter(|_| sense == SenseId::VIEW)
    }

    fn is_within(&self, view: SenseCone, observer: PersonId, other: PersonId) -> bool {
        let (own, theirs) = (self.status(observer), self.status(other));
        observer != other && !theirs.is_absent && self.scene.occluders().is_within_sense(own, view, theirs.position_m)
    }

    fn people_grid(&self) -> &SpatialGrid<PersonId> {
        self.people_grid.get_or_init(|| {
            let (mut grid, people) = (SpatialGrid::new(self.scene.size_m), self.scene.people.slots());
            let present = self.report.statuses.iter().zip(people).filter(|(status, _)| !status.is_absent);
            grid.fill(present.map(|(status, person)| ((status.position_m, status.position_m), person)));
            grid
        })
    }
}
