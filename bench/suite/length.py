"""A run ten times as long, with every report"""
from pathlib import Path

import bars
from commands import IDLE, TRUESTACK, Command, Cost, Failure, cases_in
from inputs import MIB, Inputs


def check(inputs: Inputs, program: Path, must_fail: bool) -> tuple[Cost, int]:
    command = Command(TRUESTACK, "run", program, "-u", IDLE if must_fail else "cfi", "-j", 1,
                      *inputs.every_report())
    cost = command.finish(status=int(must_fail), watches_memory=True)
    case = cases_in(inputs.report)[0]
    if must_fail and case["verdicts"]["exact"] > 0:
        raise Failure("some stops did not fail")
    return cost, case["stops"]


def measure(inputs: Inputs) -> None:
    programs = [inputs.workload_of_length("x86_64", inputs.scaled(instructions))
                for instructions in (10_000_000, 100_000_000)]
    for name, must_fail in ("every stop passes", False), ("every stop fails", True):
        (short, few), (long, many) = (check(inputs, program, must_fail) for program in programs)
        bars.at_most(f"{name}: times the time", 10 * (long.cpu / many) / (short.cpu / few), 11,
                     f"{few:,} stops in {short.cpu:.1f} s, {many:,} in {long.cpu:.1f} s")
        bars.at_most(f"{name}: times the memory", long.peak_bytes / short.peak_bytes, 1.2)
        bars.under(f"{name}: MiB", long.peak_bytes / MIB, 256)
