"""Times Storm's default solve of one explicit chain, for the odds benchmark.

Usage: storm.py CHAIN.tra CHAIN.lab LABEL ROUNDS. Prints the chance of reaching LABEL, then each round's seconds.
"""

import sys
import time

import stormpy  # type: ignore[import-untyped, unused-ignore]


def main() -> None:
    transitions, labels, label, rounds = sys.argv[1:]
    model = stormpy.build_model_from_explicit(transitions, labels)
    formula = stormpy.parse_properties(f'P=? [F "{label}"]')[0]
    print(stormpy.model_checking(model, formula).get_value(model.initial_states[0]))
    for _ in range(int(rounds)):
        start = time.perf_counter()
        stormpy.model_checking(model, formula)
        print(time.perf_counter() - start)


if __name__ == "__main__":
    main()
