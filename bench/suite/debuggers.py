"""gdb and lldb, in times the rate of their own stepping with a backtrace"""
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import bars
from commands import Failure, run
from inputs import Inputs

TURNS = 3
FEW_STOPS = 20

# A debugger must end its process and its server, or their time would not be counted.
OWN_STEPPING = {
    "gdb": (["gdb-multiarch", "-nx", "-batch", "-x"], "starti\n", "stepi\nbacktrace\n", "kill\n"),
    "lldb": (["lldb", "--no-lldbinit", "--batch", "--source"],
             "settings set target.disable-aslr false\nprocess launch --stop-at-entry\n",
             "si\nbt\n", "process kill\nplatform shell sleep 0.2\n"),
}


def own_seconds(inputs: Inputs, debugger: str, program: Path, stops: int) -> float:
    command, start, step, end = OWN_STEPPING[debugger]
    script = inputs.folder / "steps"
    script.write_text(start + step * stops + end)
    cost = run(*command, script, program)
    if cost.output.count("#0") < stops:
        raise Failure(f"{debugger} did not step:\n{cost.output[-2000:]}")
    return cost.cpu


def our_seconds(inputs: Inputs, debugger: str, program: Path, stops: int) -> float:
    return inputs.check(program, debugger, "--max-stops", stops)[0]


def rate(seconds: Callable[[int], float], stops: int) -> float:
    return stops / (seconds(FEW_STOPS + stops) - seconds(FEW_STOPS))


def measure(inputs: Inputs) -> None:
    stops = max(500, inputs.scaled(2000))
    program = inputs.workload("x86_64", 1)
    for debugger in OWN_STEPPING:
        turns = [[rate(partial(method, inputs, debugger, program), stops)
                  for method in (our_seconds, own_seconds)] for _ in range(TURNS)]
        ours, own = (median(turn[i] for turn in turns) for i in (0, 1))
        bars.at_least(debugger, ours / own, 1, f"{ours:,.0f}/s against {own:,.0f}/s")
