//! Who makes way for whom, where steering alone cannot get two people past each other.
//!
//! Someone who is held up asks the person in front. One who only stands there always steps aside. Of two who walk the
//! same way, the one ahead goes first, and of two who meet, the one who has waited longer. Whoever steps aside does so
//! with the asker's rank, and so can ask others in turn.
//!
//! In a throng, these rules can still leave everyone waiting for someone else. So people who have long got nowhere give up
//! their steps aside and draw their ranks anew, until some order works.

use glam::DVec2;
use mien_base::ids::{Id, PersonId};
use mien_base::time::{TICKS_PER_SECOND, Tick, ticks};

use super::BuiltInDriver;
use super::agent::{AgentTick, Request, Task};
use super::crowd::{Motion, Neighbour, Stance, TOUCHING_M, is_ahead};
use super::path::{Leg, Path};
use super::precedence::{Detour, Rank};
use super::refuge::{Refuge, RefugeSearch};
use super::walk::ON_SPOT_M;
use crate::world::state::WorldState;

/// While neither of two has waited longer than this, the one for whom it is easier steps aside.
const COURTESY: Tick = TICKS_PER_SECOND;
/// After this long behind someone who does not move, a walker looks for another way.
const REROUTE_AFTER: Tick = TICKS_PER_SECOND;
/// A step aside that is still in the way after this long is thought out again.
const STUCK_AFTER: Tick = 3 * TICKS_PER_SECOND / 2;
/// After this long behind someone who has nowhere to step aside, a walker sends them on ahead.
const DEAD_END_AFTER: Tick = 5 * TICKS_PER_SECOND;
/// People in a jam draw a rank below this, which as a rule puts them before anyone who is not in one.
const LOTS: usize = 64;
/// How often someone who has stepped aside looks whether the way is clear.
const LOOK_EVERY: Tick = 4;
/// The asker has passed who is beyond the refuge, and within this of it.
const PASSING_M: f64 = 2.0;
/// How long they go on waiting for those who follow the asker.
const FOLLOWERS: Tick = 8 * TICKS_PER_SECOND;

impl AgentTick<'_> {
    pub fn ask_way(&mut self, path: &mut Path, blocker: Neighbour) {
        let (here, tick) = (self.body.position_m, self.world.tick);
        if !self.agent.precedence.may_ask(tick) {
            return;
        }
        self.ask(Request::Way(blocker.person));
        let there = here + blocker.offset_m;
        let patience = match blocker.stance {
            Stance::Fixed | Stance::Seated => REROUTE_AFTER,
            Stance::Standing => 4 * REROUTE_AFTER,
            _ => return,
        };
        // In the open, steering gets round them, and a search would only find a needless detour.

        let is_near_wall = |side| self.world.terrain.mesh.room_m(there, side, 2.0 * TOUCHING_M) < TOUCHING_M + 0.1;
        let is_narrow = |across: DVec2| is_near_wall(across.normalize()) && is_near_wall(-across.normalize());
        let is_at_bend =
            path.points().any(|point| Some(point) != path.end_m() && point.distance(there) < TOUCHING_M + 0.1);
        if self.agent.precedence.held_for(tick) >= patience
            && path.avoid_m != Some(there)
            && (is_at_bend || [DVec2::X, DVec2::ONE, DVec2::Y, DVec2::new(1.0, -1.0)].into_iter().any(is_narrow))
            && let Some(end) = path.end_m()
        {
            path.avoid_m = Some(there);
            self.find_path(path, here, end);
        }
    }

    /// Returns whether the body is busy with a detour.
    pub fn give_way(&mut self, last_stride_m: DVec2) -> bool {
        if self.agent.precedence.is_jammed(self.body.position_m, self.world.tick) {
            (self.agent.precedence.since, self.agent.detour) = (self.agent.rng.below(LOTS) as Tick, None);
        }
        let Some(mut detour) = self.agent.detour.take() else { return false };
        let (here, tick) = (self.body.position_m, self.world.tick);
        let left_m = detour.path.length_m(here) - ON_SPOT_M / 2.0;
        let is_walker = matches!(self.agent.task, Task::Walk(_));
        if let Task::Walk(walk) = &mut self.agent.task {
            walk.path.resume(here, tick);
            walk.make_up_for_others(here, self.agent.gait.speed_m_per_s(walk.hurry));
            detour.until = if walk.spend_time(tick, true, 1.0) { detour.until } else { tick };
            self.agent.precedence.note_held(tick);
        }
        if self.is_way_clear(&mut detour) || left_m <= 0.0 && !is_walker {
            return false;
        }
        if left_m > 0.0 {
            let leg = Leg { speed_m_per_s: self.agent.gait.speed_m_per_s(1.0), left_m, toward: None };
            if let Some(blocker) = self.follow(&mut detour.path, leg, last_stride_m) {
                self.ask_way(&mut detour.path, blocker);
            }
        } else {
            self.turn_to(detour.passing.0 - detour.passing.1 - here);
        }
        self.wake_in(LOOK_EVERY);
        self.agent.detour = Some(detour);
        true
    }

    fn is_way_clear(&self, detour: &mut Detour) -> bool {
        let (crowd, (beside_m, onward)) = (self.world.crowd, detour.passing);
        let asker = &crowd.motions[detour.asker.index()];
        let along_m = |motion: &Motion| (motion.position_m - beside_m).dot(onward);
        let has_stopped = !matches!(asker.stance, Stance::Walking | Stance::GivingWay | Stance::Shuffling);
        // Where the route doubles back, an asker who has yet to walk it may be just behind a wall from the refuge.
        let is_in_reach = || {
            detour.path.length_m(self.body.position_m) < PASSING_M
                || self.world.terrain.mesh.is_clear(beside_m, asker.position_m)
        };
        let is_beyond = || along_m(asker) > 0.0 && asker.position_m.distance(beside_m) < PASSING_M && is_in_reach();
        if !detour.is_passed && (has_stopped || is_beyond()) {
            (detour.is_passed, detour.until) = (true, self.world.tick + FOLLOWERS);
        }
        let is_coming = |(other, motion): (PersonId, &Motion)| {
            let stride_m = motion.stride_m.as_dvec2();
            let is_toward = stride_m.dot(onward) > 0.01 && along_m(motion) < 0.0;
            other != self.me && motion.stance == Stance::Walking && is_toward
        };
        self.world.tick >= detour.until || detour.is_passed && !crowd.near(beside_m - onward, 1.5).any(is_coming)
    }
}

impl BuiltInDriver {
    /// Settles who steps aside, when `blocker` holds up `asker`.
    pub(super) fn settle_way(&mut self, state: &WorldState, asker: PersonId, blocker: PersonId, tick: Tick) {
        let [ours, theirs] = [asker, blocker].map(|person| self.crowd.motions[person.index()].stance);
        let (mut rank, their_rank) = (self.rank(state, asker, tick), self.rank(state, blocker, tick));
        let must_yield = match (&self.agents[blocker.index()].detour, theirs) {
            (_, Stance::Seated | Stance::Shuffling | Stance::Fixed) => false,
            (Some(detour), _) => {
                let is_parked = detour.path.length_m(self.crowd.position_m(blocker)) < ON_SPOT_M;
                let is_stuck = asker == rank.1 && tick > detour.since + STUCK_AFTER;
                rank < their_rank || rank == their_rank && (is_parked || is_stuck)
            }
            (None, Stance::Walking) if ours == Stance::Walking => {
                return self.settle_between_walkers(state, asker, blocker, tick);
            }
            // The way aside is blocked by the very one it is for, so they change parts.
            (None, Stance::Walking) if blocker == rank.1 => {
                let agent = &mut self.agents[asker.index()];
                if agent.detour.take_if(|detour| tick > detour.since + STUCK_AFTER).is_none() {
                    return;
                }
                agent.precedence.take_over(rank.0.saturating_sub(1), tick);
                self.crowd.wake(asker);
                rank = self.rank(state, asker, tick);
                true
            }
            (None, Stance::Walking) => rank < their_rank,
            (None, Stance::Standing | Stance::GivingWay) => true,
        };
        if !must_yield {
            return;
        }
        match self.refuge(state, blocker, asker) {
            Some(refuge) => self.send_aside(blocker, asker, rank, refuge, tick),
            None if theirs == Stance::Standing => self.send_ahead(state, asker, blocker, tick),
            None => {}
        }
    }

    /// Someone who stands in a dead end can only go on toward the asker's goal. The asker then stops short of it.
    fn send_ahead(&mut self, state: &WorldState, asker: PersonId, blocker: PersonId, tick: Tick) {
        let Task::Walk(walk) = &self.agents[asker.index()].task else { return };
        if tick >= walk.path.progress.0 + DEAD_END_AFTER
            && let Some(refuge) = self.search(state, blocker, asker, |search| search.at_end())
        {
            self.send_aside(blocker, asker, self.rank(state, asker, tick), refuge, tick);
        }
    }

    fn settle_between_walkers(&mut self, state: &WorldState, asker: PersonId, blocker: PersonId, tick: Tick) {
        let [ours, theirs] = [asker, blocker].map(|person| self.crowd.motions[person.index()]);
        let is_behind = is_ahead(theirs.position_m - ours.position_m, ours.heading(), theirs.heading());
        let (rank, their_rank) = (self.rank(state, asker, tick), self.rank(state, blocker, tick));
        let is_same_way = is_behind.is_some();
        if is_behind == Some(true) {
            return self.agents[blocker.index()].precedence.take_over(rank.0, tick);
        }
        let is_fresh = rank.0.min(their_rank.0) + COURTESY > tick;
        if !is_same_way
            && !is_fresh
            && their_rank < rank
            && self.agents[blocker.index()].precedence.current(tick).is_some()
        {
            return;
        }
        let theirs = self.refuge(state, blocker, asker);
        let ours = (theirs.is_none() || is_fresh && !is_same_way).then(|| self.refuge(state, asker, blocker)).flatten();
        let options = [(theirs, blocker, asker), (ours, asker, blocker)].into_iter();
        let found = options.filter_map(|(refuge, yielder, passer)| Some((refuge?, yielder, passer)));
        if let Some((refuge, yielder, passer)) = found.min_by(|a, b| a.0.effort_m.total_cmp(&b.0.effort_m)) {
            // The one who passes must now outrank the other, or they would send each other back.
            let since = self.rank(state, yielder, tick).0.saturating_sub(1);
            self.agents[passer.index()].precedence.take_over(since, tick);
            self.send_aside(yielder, passer, self.rank(state, passer, tick), refuge, tick);
        }
    }

    fn rank(&self, state: &WorldState, person: PersonId, tick: Tick) -> Rank {
        let agent = &self.agents[person.index()];
        match &agent.detour {
            Some(detour) => detour.rank,
            // Neither of these can step aside.
            None if person == state.scene.user || agent.seat_exit.is_some() => (0, person),
            None => (agent.precedence.waiting_since(tick), person),
        }
    }

    fn refuge(&self, state: &WorldState, yielder: PersonId, passer: PersonId) -> Option<Refuge> {
        self.search(state, yielder, passer, |search| search.best())
    }

    fn search(
        &self,
        state: &WorldState,
        yielder: PersonId,
        passer: PersonId,
        find: impl FnOnce(RefugeSearch<'_>) -> Option<Refuge>,
    ) -> Option<Refuge> {
        let mut route = self.route(passer);
        route.insert(0, self.crowd.position_m(passer));
        let search = RefugeSearch { mesh: &state.terrain.mesh, crowd: &self.crowd, yielder, passer, route: &route };
        (yielder != state.scene.user && route.len() > 1).then(|| find(search))?
    }

    fn send_aside(&mut self, yielder: PersonId, asker: PersonId, rank: Rank, refuge: Refuge, tick: Tick) {
        let (here, agent) = (self.crowd.position_m(yielder), &mut self.agents[yielder.index()]);
        let path = Path::new(refuge.waypoints, here, tick);
        let until = tick + ticks(2.0 * path.length_m(here) / agent.gait.speed_m_per_s(1.0) + 4.0);
        agent.detour =
            Some(Box::new(Detour { asker, rank, path, passing: refuge.passing, is_passed: false, since: tick, until }));
        self.crowd.motions[yielder.index()].stance = Stance::GivingWay;
        self.crowd.wake(yielder);
    }
}
