//! Turns each partner's share of gaze into a sequence of looks and glances away.
//!
//! On every tick a partner is owed their share of the tick, and looking at them pays that off. So the shares are exact
//! over time, whatever the lengths of single looks.

use super::Turn;
use super::regard::Regard;
use crate::body::HALO_POINTS;
use crate::ids::PersonId;
use crate::random::Stream;
use crate::scene::Migration;
use crate::time::{TICK_S, Tick, ticks};

/// The gaze that is owed is clamped to plus or minus this, so that a change in the share shows soon.
const MOST_OWED_S: f64 = 4.0;
/// A character who owes more gaze than this does not break eye contact.
const SLACK_S: f64 = 1.0;
const GLANCE_AWAY_S: [f64; 2] = [0.35, 0.8];
/// Eyes that stay averted move to another halo point this often.
const WANDER_S: [f64; 2] = [1.5, 4.0];

#[derive(Clone, Debug)]
pub(super) struct Gaze {
    /// The person being looked at. `None` while the eyes are averted.
    pub at: Option<PersonId>,
    pub since: Tick,
    pub halo: u8,
    /// The current look lasts at least until this tick.
    pub until: Tick,
    /// How long this look can be mutual or, while the eyes are averted, how long they stay on one halo point.
    pub patience: Tick,
    pub stream: Stream,
}

impl Turn<'_> {
    pub(super) fn direct_gaze(&mut self) {
        let (around, me, tick) = (self.around, self.me, self.around.report.tick);
        let (manner, mutual_s) = (&mut self.mind.manner, self.mind.temperament.mutual_gaze_s);
        let gaze = &mut manner.gaze;
        // Talking, listening and silence have separate accounts, so that gaze owed as a listener is not paid as a
        // speaker.
        let account = |regard: &Regard| match regard.other {
            _ if around.face(me).is_talking => 0,
            Some(other) if around.face(other).is_talking => 1,
            _ => 2,
        };
        for regard in manner.regards.iter_mut().filter(|regard| regard.other.is_some()) {
            let owed_s =
                regard.owed_s[account(regard)] + (regard.gaze_share - f64::from(gaze.at == regard.other)) * TICK_S;
            regard.owed_s[account(regard)] = owed_s.clamp(-MOST_OWED_S, MOST_OWED_S);
        }
        let owed_s = |regard: &Regard| match regard.gaze_share {
            ..=0.0 => f64::NEG_INFINITY,
            1.0.. => f64::INFINITY,
            _ => regard.owed_s[account(regard)],
        };
        let others = manner.regards.iter().filter(|regard| regard.other.is_some() && regard.other != gaze.at);
        let most_due = others.filter(|regard| owed_s(regard) > 0.0).max_by(|a, b| owed_s(a).total_cmp(&owed_s(b)));
        let is_over = match gaze.at.map(|at| (at, manner.regards.iter().find(|regard| regard.other == Some(at)))) {
            None => {
                most_due.is_some_and(|due| tick >= gaze.until || due.gaze_share >= 1.0)
                    || tick >= gaze.since + gaze.patience
            }
            Some((_, None)) => true,
            Some((at, Some(regard))) => {
                let (theirs, owed) = (around.face(at), owed_s(regard));
                let has_met_long =
                    theirs.looks_at == Some(me) && tick >= gaze.since.max(theirs.looks_since) + gaze.patience;
                // In a long mutual gaze, the one with the lower share of gaze looks away.
                let must_yield = has_met_long && owed < SLACK_S && regard.gaze_share <= theirs.gaze_share_for(me);
                let is_paid = owed <= most_due.map_or(0.0, |due| owed_s(due) - SLACK_S).max(0.0);
                must_yield || is_paid && (tick >= gaze.until || regard.gaze_share <= 0.0)
            }
        };
        if is_over {
            gaze.turn_to(most_due, tick, mutual_s);
        }
    }
}

impl Gaze {
    pub fn new(stream: Stream) -> Self {
        Self { at: None, since: 0, halo: 0, until: 0, patience: 0, stream }
    }

    fn turn_to(&mut self, regard: Option<&Regard>, tick: Tick, mutual_s: f64) {
        let mut within = |[least, most]: [f64; 2]| self.stream.between(least, most);
        let (length_s, patience_s) = match regard {
            Some(regard) => ((0.8 + 3.0 * regard.gaze_share) * within([0.6, 1.4]), mutual_s * within([0.7, 1.3])),
            None => (within(GLANCE_AWAY_S), within(WANDER_S)),
        };
        (self.at, self.since) = (regard.and_then(|regard| regard.other), tick);
        (self.until, self.patience) = (tick + ticks(length_s), ticks(patience_s));
        self.halo = self.stream.below(HALO_POINTS.into()) as u8;
    }

    #[must_use]
    pub fn migrated(&self, migration: &Migration<'_>) -> Self {
        Self { at: self.at.and_then(|at| migration.people.get(at)), ..self.clone() }
    }
}
