"""A small game with Mien's characters in it: a yard with a bench and a smoking brazier, and a player who now and then
taps someone on the shoulder. host.rs and host.c are the same game, and print the same. See docs/embedding.md.

    cargo build -p mien-c
    python3 model/examples/host.py projects/square --seed 7 --library target/debug/libmien.so
"""

import argparse
import math
import sys
import time
from ctypes import c_char_p, c_double, c_size_t, c_uint32, c_uint64, c_void_p, sizeof, string_at
from dataclasses import dataclass

from libmien import NOBODY, Action, Bearing, Event, Library, MienError, SenseFilter, Step

Point = tuple[float, float]  # Metres east and south.

FRAMES_PER_S = 60
FRAME_S = 1 / FRAMES_PER_S
YARD, PLAYER, BENCH, BRAZIER = (24.0, 16.0), (12.0, 8.0), (12.0, 15.0), (18.0, 5.0)
SMOKE_M = 3.0
MOST_EVENTS = 64
# Each name, with the project's character that they are.
CAST = {"Anna": "anna", "Marco": "marco", "Lucia": "lucia", "Paolo": "paolo"}
CAST |= dict.fromkeys(["Ines", "Omar", "Rosa", "Tom"], "citizen")


@dataclass
class Person:
    name: str
    character: int
    at: Point
    goal: Point
    facing_deg: float = 0.0
    sat_s: float = 0.0
    step_id: int = 0


def distance(a: Point, b: Point) -> float:
    return math.sqrt((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]))


class Yard:
    def __init__(self, mien: Library, game: c_void_p, seed: int) -> None:
        self.mien, self.game, self.dice = mien, game, seed
        self.people: list[Person] = []
        for name, kind in CAST.items():
            character, at = c_uint64(), (YARD[0] * self.roll(), YARD[1] * self.roll())
            mien.game_add(game, name.encode(), kind.encode(), character)
            mien.game_place(game, character, *at, 0)
            self.people.append(Person(name, character.value, at, at))
        self.player = c_uint64()
        mien.game_user(game, self.player)
        mien.game_place(game, self.player, *PLAYER, 0)
        # Python must keep it alive for as long as the game may call it.
        self.filter = SenseFilter(lambda _, sighting: distance(self.position_of(sighting[0].other), BRAZIER) >= SMOKE_M)
        mien.game_set_sense_filter(game, self.filter, None)

    def roll(self) -> float:
        """The game's own luck, from 0 to below 1."""
        self.dice = (self.dice * 1664525 + 1013904223) % 2**32
        return self.dice / 2**32

    def position_of(self, character: int) -> Point:
        return next((person.at for person in self.people if person.character == character), PLAYER)

    def locate(self, step: Step) -> Point | None:
        """The yard has only one of the project's places."""
        if step.target != NOBODY:
            return self.position_of(step.target)
        return BENCH if step.target_place == b"bench" else None

    def first_goal(self, step: Step, at: Point, target: Point | None) -> Point:
        if step.action == Action.GO_AWAY and target:
            way = [(at[axis] - target[axis]) / max(distance(at, target), 0.1) for axis in (0, 1)]
        elif step.action in (Action.GO_AWAY, Action.WANDER):
            way = [(self.roll() - 0.5) * 1.4 for _ in (0, 1)]
        else:
            return at
        east, south = (min(max(at[axis] + way[axis] * step.distance_m, 0.0), YARD[axis]) for axis in (0, 1))
        return east, south

    def carry_out(self, person: Person, tick: int) -> None:
        """Does one frame of whatever someone's mind asks for."""
        mien, game, step, bearing = self.mien, self.game, Step(), Bearing()
        mien.game_step(game, person.character, step, sizeof(step))
        if step.action == Action.NONE:
            return
        target = self.locate(step)
        if step.id != person.step_id:
            line = "" if step.line is None else f' "{step.line.decode()}"'
            print(f"{tick:6} {person.name}: {step.behaviour.decode()}{line}")
            person.step_id, person.goal, person.sat_s = step.id, self.first_goal(step, person.at, target), 0.0
            if step.action == Action.ASK:
                mien.game_answer(game, person.character, 0)
        if not target and (step.target_place or step.target_group):
            mien.game_fail(game, person.character, step.id)
            return

        if target and step.action != Action.GO_AWAY:
            person.goal = target
        east, south = person.goal[0] - person.at[0], person.goal[1] - person.at[1]
        gap_m = distance(person.at, person.goal)
        if gap_m > 0:
            # In whole degrees, since maths libraries differ in the last digit.
            person.facing_deg = math.floor(math.degrees(math.atan2(south, east)) + 0.5)
        if step.is_timed:
            pass  # Mien ends it. This is where a game would play step.animation.
        elif gap_m > 0.1 + (step.distance_m if step.action == Action.GO_TO else 0):
            mien.game_bearing(game, person.character, bearing, sizeof(bearing))
            share = bearing.speed_m_per_s * FRAME_S / gap_m
            person.at = person.at[0] + east * share, person.at[1] + south * share
        elif step.action == Action.SIT and person.sat_s < step.seconds:
            person.sat_s += FRAME_S
        else:
            mien.game_finish(game, person.character, step.id)
        mien.game_set_seated(game, person.character, person.sat_s > 0)
        mien.game_place(game, person.character, *person.at, person.facing_deg)

    def play(self, flags: argparse.Namespace) -> None:
        mien, game, frame, was_paused = self.mien, self.game, 0, False
        ticks, tick, trace, why_paused = c_uint32(), c_uint64(), c_char_p(), c_char_p()
        events, count = (Event * MOST_EVENTS)(), c_size_t()
        while frame < flags.seconds * FRAMES_PER_S:
            if flags.listen:
                sys.stdout.flush()
                time.sleep(FRAME_S)
            mien.game_advance(game, FRAME_S, ticks)
            if flags.trace:
                mien.game_trace(game, trace)
                print((trace.value or b"").decode(), end="")
            mien.game_paused(game, why_paused)
            if bool(why_paused) != was_paused:
                was_paused = not was_paused
                print((why_paused.value or b"The game goes on.").decode())
            # The world stands still with the characters, and moves when the editor steps them.
            if was_paused and ticks.value == 0:
                continue
            frame += 1

            mien.game_ticks(game, tick)
            mien.game_events(game, events, sizeof(Event), MOST_EVENTS, count)
            for event in events[: count.value]:
                print(f"{tick.value:6} event: {event.name.decode()}")
            for person in self.people:
                self.carry_out(person, tick.value)
            if frame % (20 * FRAMES_PER_S) == 0:
                mien.game_touch(game, self.player, self.people[int(self.roll() * len(CAST))].character)
            if flags.quicksave and frame % (5 * FRAMES_PER_S) == 0:
                lent, length = c_void_p(), c_size_t()
                mien.game_save(game, lent, length)
                saved = string_at(lent, length.value)
                mien.game_restore(game, saved, len(saved))


def main(flags: argparse.Namespace) -> None:
    mien, project, game = Library(flags.library), c_void_p(), c_void_p()
    mien.project_load(flags.project.encode(), project)
    mien.game_new(project, flags.seed, None, game)
    mien.project_free(project)

    yard = Yard(mien, game, flags.seed)
    if flags.flight:
        mien.game_keep_flight(game, 120)
    if flags.listen:
        mien.game_listen(game, b"The yard, in Python")
    yard.play(flags)

    for person in yard.people:
        joy = c_double()
        mien.game_value(game, person.character, b"joy", joy)
        print(f"{person.name} ends at {person.at[0]:.2f}, {person.at[1]:.2f} with joy {joy.value:.2f}")
    if flags.flight:
        mien.game_save_flight(game, flags.flight.encode())
    mien.game_free(game)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("project", help="the folder of the city square, or of a copy")
    parser.add_argument("--library", default="libmien.so", help="the shared library's file")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--trace", action="store_true", help="print all that happens, as JSON lines")
    parser.add_argument("--quicksave", action="store_true", help="save and restore every five seconds")
    parser.add_argument("--flight", metavar="FILE", help="save the last two minutes as a recording")
    parser.add_argument("--listen", action="store_true", help="run in real time, and let the editor attach")
    try:
        main(parser.parse_args())
    except (MienError, OSError) as error:
        sys.exit(str(error))
