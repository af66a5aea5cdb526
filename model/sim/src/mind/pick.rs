//! The `pick` step: chooses a person or a place by a condition and a score.

use mien_program::defs::Candidates;
use mien_program::defs::expr::Expr;

use super::mind_tick::MindTick;
use super::scope::RoleBindings;
use crate::protocol::Party;
use crate::trace::{Considered, ProbeEvent};

/// How many of those considered a probe records.
const MAX_EXPLAINED: usize = 12;

impl MindTick<'_> {
    pub(super) fn pick(
        &mut self,
        among: Candidates,
        [condition, score]: [Option<&Expr>; 2],
        roles: RoleBindings,
    ) -> Option<Party> {
        let considered = |party: Party| {
            let roles = RoleBindings { candidate: Some(party), ..roles };
            let scope = self.scope(roles);
            let fits = condition.is_none_or(|condition| condition.holds(&scope));
            let considered = Considered {
                party,
                distance_m: scope.distance_m(party).unwrap_or(f64::MAX),
                score: score.map(|score| score.value(&scope) + 0.0),
                failed_clause: self.is_probed.then(|| self.failed_clause(condition, roles)).flatten(),
            };
            (fits, considered)
        };
        // The candidates come in the order of their names or of the file, and the sort keeps that among equals.
        let mut ranked: Vec<_> = self.candidates(among, roles).into_iter().map(considered).collect();
        ranked.sort_by(|(a_fits, a), (b_fits, b)| {
            let by_score = b.score.unwrap_or_default().total_cmp(&a.score.unwrap_or_default());
            b_fits.cmp(a_fits).then(by_score).then(a.distance_m.total_cmp(&b.distance_m))
        });
        let best = ranked.first().filter(|(fits, _)| *fits).map(|(_, best)| best.party);
        self.probe_event(|_| {
            Some(ProbeEvent::Considered(ranked.into_iter().take(MAX_EXPLAINED).map(|(_, each)| each).collect()))
        });
        best
    }

    fn candidates(&self, among: Candidates, roles: RoleBindings) -> Vec<Party> {
        let context = self.context;
        let others = context.scene.people.ids().filter(|&other| other != self.me && !context.status(other).is_absent);
        match among {
            Candidates::Perceived(sense) => self.perceived_by_name(sense).into_iter().map(Party::Person).collect(),
            Candidates::Everyone => others.map(Party::Person).collect(),
            Candidates::Party(party) => match self.scope(roles).party(party) {
                Some(Party::Group(group)) => {
                    others.filter(|&other| context.groups(other).contains(&group)).map(Party::Person).collect()
                }
                Some(Party::Place(label)) => {
                    let places = context.scene.places_near(self.status().position_m, label);
                    places.filter_map(|(id, _)| self.party_of(id)).collect()
                }
                one => one.into_iter().collect(),
            },
        }
    }
}
