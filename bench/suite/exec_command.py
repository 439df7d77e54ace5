"""The Python example under exec:, in times the rate of one that waits for each reply"""
import os
import sys
from statistics import median

import bars
from inputs import Inputs

TURNS = 3


def rate(inputs: Inputs, script: str, rounds: int) -> float:
    program = inputs.workload("x86_64", inputs.scaled(rounds), "-fno-omit-frame-pointer",
                              "-DPADDING=4")
    seconds, stops = inputs.check(program, f"exec:{sys.executable} {script}")
    return stops / seconds


def measure(inputs: Inputs) -> None:
    # It would make two writes of each line of the slower one.
    os.environ.pop("PYTHONUNBUFFERED", None)
    turns = [(rate(inputs, "unwinders/example/example.py", 30),
              rate(inputs, "tests/programs/call_by_call.py", 2)) for _ in range(TURNS)]
    previewing, waiting = (median(turn[i] for turn in turns) for i in (0, 1))
    bars.at_least("example.py", previewing / waiting, 10,
                  f"{previewing:,.0f}/s against {waiting:,.0f}/s")
