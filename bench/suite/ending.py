"""Seconds by which `fuzz` outlasts --time or Ctrl-C"""
import os
import signal
import sys
import time

import bars
from commands import CORES, TRUESTACK, Command, Failure, Word
from inputs import Inputs

SECONDS = 4
UNWINDERS = {"call by call": f"exec:{sys.executable} tests/programs/call_by_call.py",
             "libgcc": "libgcc", "gdb": "gdb", "lldb": "lldb"}


def overrun(inputs: Inputs, unwinder: str, is_interrupted: bool) -> tuple[float, int]:
    """Also returns how many findings were kept."""
    folder = inputs.folder / f"found-{time.monotonic()}"
    limit: list[Word] = ["--time", 600 if is_interrupted else SECONDS]
    command = Command(TRUESTACK, "fuzz", "-u", unwinder, "--seed", 1, "--out", folder, *limit,
                      cores=CORES)
    if is_interrupted:
        time.sleep(SECONDS)
        command.process.send_signal(signal.SIGINT)
    status = os.waitid(os.P_PID, command.process.pid, os.WEXITED | os.WNOWAIT)
    # Status 1 means findings.
    cost = command.finish(1 if status and status.si_status == 1 else 0)
    kept = len(list(folder.glob("*.yaml")))
    if kept != cost.output.count("FOUND "):
        raise Failure(f"{folder} has {kept} findings, after:\n{cost.output[-2000:]}")
    return cost.wall - SECONDS, kept


def measure(inputs: Inputs) -> None:
    for name, unwinder in UNWINDERS.items():
        for ending in ("--time", "Ctrl-C"):
            seconds, kept = overrun(inputs, unwinder, ending == "Ctrl-C")
            bars.at_most(f"{name}, {ending}", seconds, 2, f"{kept} findings kept")
