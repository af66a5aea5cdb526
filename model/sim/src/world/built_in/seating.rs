//! Who gets which seat, and the moves between a seat and its entrance.

use glam::DVec2;
use mien_base::ids::{Id, PersonId, PlaceId};
use mien_base::time::{TICK_S, TICKS_PER_SECOND, Tick};

use super::BuiltInDriver;
use super::agent::{AgentTick, Request, SeatExit, Task};
use super::crowd::{Neighbours, Stance, TOUCHING_M};
use super::steering::strides_toward;
use super::walk::{Arrival, Walk};
use crate::protocol::{FailureReason, OrderOutcome};
use crate::world::body::Body;
use crate::world::state::WorldState;
use crate::world::terrain::{SeatId, Terrain};

const SHUFFLE_M_PER_S: f64 = 1.0;
/// Someone who cannot get up looks for another side after this long, and a step fails after this.
const OTHER_SIDE_AFTER: u16 = TICKS_PER_SECOND as u16;
const GIVE_UP_AFTER: u16 = 20 * TICKS_PER_SECOND as u16;

impl BuiltInDriver {
    pub(super) fn holder(&self, seat: SeatId) -> Option<PersonId> {
        self.claims[seat.index()].filter(|person| self.agents[person.index()].seat == Some(seat))
    }

    /// Claims the nearest free seat that someone at `from` can walk to, and gives it with its entrance.
    pub(super) fn claim_seat(
        &mut self,
        terrain: &Terrain,
        person: PersonId,
        from: DVec2,
        on: PlaceId,
    ) -> Option<(SeatId, DVec2)> {
        let (agent, seats) = (&self.agents[person.index()], &terrain.seats);
        let own = terrain.mesh.region_at(agent.seat_exit.map_or(from, |exit| exit.entrance_m));
        let found = seats.nearest(from, on, |seat| {
            self.holder(seat).is_none_or(|holder| holder == person).then_some(())?;
            seats.entrance(seat, from, |spot| own.is_some() && terrain.mesh.region_at(spot) == own)
        });
        self.agents[person.index()].seat = found.map(|(seat, _)| seat);
        found.inspect(|(seat, _)| self.claims[seat.index()] = Some(person))
    }

    /// Starts an order to sit.
    pub(super) fn send_to_seat(
        &mut self,
        state: &mut WorldState,
        person: PersonId,
        on: PlaceId,
        ticks: Tick,
        tick: Tick,
    ) {
        let (body, held) = (&mut state.bodies[person.index()], self.agents[person.index()].seat);
        let found = self.claim_seat(&state.terrain, person, body.position_m, on);
        let agent = &mut self.agents[person.index()];
        agent.task = match found {
            Some((seat, _)) if body.is_seated && held == Some(seat) => stay_seated(&state.terrain, seat, tick, ticks),
            Some((_, entrance_m)) => {
                body.is_seated = false;
                Task::Walk(Walk::to(entrance_m, 0.0, Arrival::Sit { ticks }))
            }
            None => {
                agent.leave_seat(body);
                Task::failing(FailureReason::NoSeat, body.facing, tick)
            }
        };
        self.crowd.wake(person);
    }
}

fn stay_seated(terrain: &Terrain, seat: SeatId, tick: Tick, ticks: Tick) -> Task {
    Task::Stand { until: tick.saturating_add(ticks), look: terrain.seats.get(seat).facing, then: OrderOutcome::Done }
}

impl SeatExit {
    /// Puts a body on the seat at once.
    pub fn seat_at_once(terrain: &Terrain, body: &mut Body, seat: SeatId, entrance_m: DVec2) -> Self {
        let spot = terrain.seats.get(seat);
        (body.position_m, body.facing, body.is_seated) = (spot.position_m, spot.facing, true);
        Self { seat, entrance_m, held: 0 }
    }
}

impl AgentTick<'_> {
    pub fn start_sitting_down(&mut self, ticks: Tick) {
        let Some(seat) = self.agent.seat else { return self.fail(FailureReason::NoSeat) };
        self.agent.seat_exit = Some(SeatExit { seat, entrance_m: self.body.position_m, held: 0 });
        self.agent.task = Task::SitDown { seat_m: self.world.terrain.seats.get(seat).position_m, ticks };
        self.wake_in(1);
    }

    pub fn sit_down(&mut self, ticks: Tick) {
        let Some(exit) = self.agent.seat_exit else { return self.fail(FailureReason::NoSeat) };
        let seat = self.world.terrain.seats.get(exit.seat);
        // The turn comes with sitting down. Whoever turned first would often see something, and never sit.
        if self.shuffle_to(seat.position_m) {
            self.body.is_seated = true;
            self.agent.task = stay_seated(self.world.terrain, exit.seat, self.world.tick, ticks);
        } else if exit.held > GIVE_UP_AFTER {
            self.fail(FailureReason::NoSeat);
        }
    }

    /// Moves someone who no longer sits back to the walkable ground. Returns whether they are still on the way.
    pub fn get_up(&mut self) -> bool {
        let is_rising = !self.body.is_seated && !matches!(self.agent.task, Task::SitDown { .. });
        let Some(exit) = self.agent.seat_exit.filter(|_| is_rising) else { return false };
        if exit.held % OTHER_SIDE_AFTER == OTHER_SIDE_AFTER - 1
            && let Some(entrance_m) = self.free_entrance(exit.seat, exit.entrance_m)
        {
            self.agent.seat_exit = Some(SeatExit { entrance_m, held: exit.held + 1, ..exit });
        } else if self.shuffle_to(exit.entrance_m) {
            self.agent.seat_exit = None;
            return false;
        } else if exit.held > GIVE_UP_AFTER && matches!(self.agent.task, Task::Walk(_)) {
            self.fail(FailureReason::TooSlow);
        }
        self.wake_in(1);
        true
    }

    /// Someone who will not make way stands where a walk to a seat ends.
    pub fn try_another_entrance(&mut self, walk: &mut Walk) {
        if !self.world.crowd.has_room(self.me, walk.goal_m, TOUCHING_M)
            && let Some(entrance_m) = self.agent.seat.and_then(|seat| self.free_entrance(seat, walk.goal_m))
        {
            walk.goal_m = entrance_m;
            walk.forget_route();
        }
    }

    /// An entrance other than `taken_m` that nobody stands on, and that leads to the same ground.
    fn free_entrance(&self, seat: SeatId, taken_m: DVec2) -> Option<DVec2> {
        let Terrain { mesh, seats, .. } = self.world.terrain;
        let is_free = |spot| self.world.crowd.has_room(self.me, spot, TOUCHING_M + 0.03);
        seats.entrance(seat, taken_m, |spot| {
            spot != taken_m && mesh.region_at(spot) == mesh.region_at(taken_m) && is_free(spot)
        })
    }

    /// One stride of a straight move that heeds people but not furniture. Returns whether the body is there.
    fn shuffle_to(&mut self, to: DVec2) -> bool {
        let way = to - self.body.position_m;
        self.wake_in(1);
        if way.length() < 1e-6 {
            (self.body.position_m, self.motion.position_m) = (to, to);
            self.agent.seat_exit.iter_mut().for_each(|exit| exit.held = 0);
            return true;
        }
        let (stride_m, mut neighbours) = (way.clamp_length_max(SHUFFLE_M_PER_S * TICK_S), Neighbours::none());
        self.world.crowd.find_neighbours(self.me, &mut neighbours);
        // Seats may be drawn closer together than people stand.
        let mut others = neighbours.list.iter().filter(|other| other.stance != Stance::Seated);
        let is_at_seat = self
            .agent
            .seat_exit
            .is_some_and(|exit| self.world.terrain.seats.get(exit.seat).position_m == self.body.position_m);
        let blocker = others.find(|other| {
            // Nobody starts to rise into a spot that is taken, since half way out they would block it for good.
            let is_taken = is_at_seat && (other.offset_m - way).length() < TOUCHING_M;
            is_taken || strides_toward(other, stride_m) < 1.0
        });
        if let Some(exit) = &mut self.agent.seat_exit {
            exit.held = blocker.map_or(0, |_| exit.held.saturating_add(1));
        }
        match blocker {
            None => self.motion.stride_m = stride_m.as_vec2(),
            Some(blocker) if self.agent.precedence.may_ask(self.world.tick) => self.ask(Request::Way(blocker.person)),
            Some(_) => {}
        }
        false
    }
}
