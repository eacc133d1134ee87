"""An engine that plays the first empty point, and misbehaves on request.

mock_engine.py FOLDER [FAULT]: the fault strikes only in the first process to use the folder, which
also receives every command heard and the id of every process started.
"""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

folder = Path(sys.argv[1])
fault = "".join(sys.argv[2:])
if (folder / "processes").exists():
    fault = ""
line_end = {"cr": "\r", "crlf": "\r\n"}.get(fault, "\n")
taken = set()
is_bargaining = False
hasty_answers = {"loading": 2, "stuck": 10**6}.get(fault, 0)


def note(name, text):
    with (folder / name).open("a") as file:
        print(text, file=file)


def say(text):
    os.write(1, (text + line_end).encode("latin-1"))


def move():
    point = next(f"{x},{y}" for y in range(size) for x in range(size) if f"{x},{y}" not in taken)
    if fault == "hang":
        time.sleep(60)
    elif fault == "exit":
        os.kill(child.pid, signal.SIGTERM)
        sys.exit(3)
    elif fault == "orphan":
        sys.exit(4)
    elif fault.startswith("flood"):
        while True:
            os.write(1, {"flood": b"MESSAGE x\n", "flood_blank": b"\n"}.get(fault, b"x") * 1000)
    elif fault == "mumble":
        say("\x1b[2J")
        os.kill(child.pid, signal.SIGTERM)
        sys.exit(5)
    elif fault.startswith("say:"):
        point = fault.removeprefix("say:")
    elif fault == "suggest":
        say(f"SUGGEST {point}")
        return
    elif fault == "chatter":
        say(f"\nMESSAGE caf\xe9 1,1\ndebug 2,2\nOK\nthinking on 3,3\nMESSAGE {'x' * 20_000}")
        print("x" * 100_000, file=sys.stderr)
        say(f" {point.replace(',', ' , ')} (sure)")
        taken.add(point)
        return
    taken.add(point)
    say(point)


child = subprocess.Popen(
    [sys.executable, "-S", "-c", "import time; time.sleep(60)"], stdin=subprocess.DEVNULL
)
note("processes", f"{os.getpid()} {child.pid}")
if fault == "chatter":
    say("A banner")
for line in map(bytes.decode, sys.stdin.buffer):
    assert line.endswith("\r\n")
    note("heard", line.strip())
    word, _, rest = line.strip().partition(" ")
    if word == "START" and fault != "mute":
        size, taken = int(rest), set()
        say("ERROR too small" if fault == "refuse" else "OK")
    elif word == "TURN":
        taken.add(rest)
        move()
    elif word == "PLAY":
        taken.add(rest)
        say(rest)
    elif word == "SWAP2BOARD":
        is_bargaining = True
    elif word == "DONE" and hasty_answers:
        hasty_answers, is_bargaining = hasty_answers - 1, False
        say(f"MESSAGE no search: still loading{line_end}8,8")
    elif word == "DONE" and is_bargaining:
        is_bargaining = False
        say("SWAP" if fault == "loading" else fault.removeprefix("swap2:"))
    elif word in ("BEGIN", "DONE"):
        move()
    elif word == "END" and fault != "linger":
        sys.exit()
    elif "," in word:
        taken.add(word.rpartition(",")[0])
time.sleep(60)  # as several real engines do, it outlasts its input
