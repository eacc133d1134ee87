"""How promptly a newly started pbrain-evo answers a manager that sends everything at once.

python experiments/measurements/first_moves.py [PROCESSES] [MS]
"""

import statistics
import sys
import time
from collections import defaultdict
from subprocess import PIPE, Popen

POSITION = "BOARD\n7,7,1\n8,8,2\n9,3,1\n6,8,2\n3,9,1\n11,11,2\nDONE\n"
OPPONENT_MS = 150


def time_one_process(ms: int, times: dict[str, list[float]]) -> None:
    began = asked = time.perf_counter()
    with Popen(["pbrain-evo"], stdin=PIPE, stdout=PIPE, text=True, bufsize=1) as engine:
        assert engine.stdin and engine.stdout
        engine.stdin.write(f"START 15\nINFO rule 4\nINFO timeout_turn {ms}\n{POSITION}")
        moves, has_searched = 0, False
        for line in engine.stdout:
            elapsed = 1000 * (time.perf_counter() - asked)
            if line.startswith("MESSAGE"):
                has_searched = line.startswith("MESSAGE depth")
            elif line.startswith("OK"):
                times["ms from launch to OK"].append(elapsed)
            elif has_searched:
                times["ms for the first searched move"].append(elapsed)
                times["ms from launch to that move"].append(1000 * (time.perf_counter() - began))
                times["moves made without search"].append(moves)
                engine.stdin.write("END\n")
            else:
                kind = "ms for a later unsearched move" if moves else "ms from launch to a move"
                times[kind].append(elapsed)
                moves += 1
                time.sleep(OPPONENT_MS / 1000)
                asked = time.perf_counter()
                engine.stdin.write(POSITION)


def main(processes: int = 30, ms: int = 200) -> None:
    times: dict[str, list[float]] = defaultdict(list)
    for _ in range(processes):
        time_one_process(ms, times)
    for name, values in times.items():
        print(f"{name:32} median {statistics.median(values):5.0f}   most {max(values):5.0f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
