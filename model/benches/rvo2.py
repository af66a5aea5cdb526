"""Times RVO2 walking a crowd over open ground, for the crowd benchmark.

Usage: rvo2.py PEOPLE SQUARE_METRES_EACH SECONDS. Prints the CPU seconds that RVO2's own steps took.
"""

import math
import random
import sys
import time

import pyrvo  # type: ignore[import-untyped, import-not-found, unused-ignore]

STEPS_PER_SECOND = 30
NEIGHBOURS = 10
NEIGHBOURS_WITHIN_M = 5.0
HORIZON_S = 2.0
RADIUS_M = 0.25
SPEED_M_S = 1.3


def main() -> None:
    people, room_m2, seconds = int(sys.argv[1]), float(sys.argv[2]), int(sys.argv[3])
    side_m, rng = math.sqrt(people * room_m2), random.Random(1)
    simulator = pyrvo.RVOSimulator(
        1 / STEPS_PER_SECOND, NEIGHBOURS_WITHIN_M, NEIGHBOURS, HORIZON_S, HORIZON_S, RADIUS_M, SPEED_M_S
    )
    for _ in range(people):
        start = (rng.uniform(0, side_m), rng.uniform(0, side_m))
        goal = (rng.uniform(0, side_m), rng.uniform(0, side_m))
        scale = SPEED_M_S / math.dist(start, goal)
        velocity = ((goal[0] - start[0]) * scale, (goal[1] - start[1]) * scale)
        simulator.set_agent_pref_velocity(simulator.add_agent(start), velocity)

    # The first steps sort the neighbour tree from nothing, and are not timed.
    for _ in range(STEPS_PER_SECOND // 3):
        simulator.do_step()
    before = time.process_time()
    for _ in range(seconds * STEPS_PER_SECOND):
        simulator.do_step()
    print(time.process_time() - before)


if __name__ == "__main__":
    main()
