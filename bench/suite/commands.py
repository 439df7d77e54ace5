"""Running a command on chosen cores, and what it cost."""
import json
import os
import shlex
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

TRUESTACK = "build/truestack"
IDLE = "build/bench/idle.so"
CORES = sorted(os.sched_getaffinity(0))
ONE_CORE = CORES[:1]
LOOK_SECONDS = 0.05

Word = str | int | Path
Method = TypeVar("Method")


class Failure(Exception):
    """A command did not do what was to be measured."""


@dataclass
class Cost:
    """Of a command and all the processes that it waited for. Times are in seconds."""
    user: float
    system: float
    wall: float
    peak_bytes: int
    output: str

    @property
    def cpu(self) -> float:
        return self.user + self.system


def family(pid: int) -> Iterator[int]:
    """A live process, and all below it."""
    yield pid
    for child in read_proc(pid, f"task/{pid}/children").split():
        yield from family(int(child))


def read_proc(pid: int, name: str) -> str:
    """Empty if the process has just ended."""
    try:
        return Path(f"/proc/{pid}/{name}").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return ""


def family_bytes(pid: int) -> int:
    """The sum of proportional set sizes, in which a page that several share counts once."""
    return sum(1024 * int(line.split()[1]) for member in list(family(pid))
               for line in read_proc(member, "smaps_rollup").splitlines()
               if line.startswith("Pss:"))


class Command:
    """Starts at once."""

    def __init__(self, *words: Word, cores: list[int] = ONE_CORE) -> None:
        self.words = [str(word) for word in words]
        self.log = tempfile.TemporaryFile("w+", errors="replace")
        os.sched_setaffinity(0, cores)
        self.start = time.monotonic()
        self.process = subprocess.Popen(self.words, stdin=subprocess.DEVNULL, stdout=self.log,
                                        stderr=self.log)
        os.sched_setaffinity(0, CORES)

    def finish(self, status: int = 0, watches_memory: bool = False) -> Cost:
        pid = self.process.pid
        peak = 0
        while watches_memory and not os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
            peak = max(peak, family_bytes(pid))
            time.sleep(LOOK_SECONDS)
        _, ending, usage = os.wait4(pid, 0)
        wall = time.monotonic() - self.start
        self.process.returncode = os.waitstatus_to_exitcode(ending)
        with self.log:
            self.log.seek(0)
            output = self.log.read()
        if self.process.returncode != status:
            raise Failure(f"{shlex.join(self.words)} ended with {self.process.returncode}, "
                          f"not {status}:\n{output[-2000:]}")
        return Cost(usage.ru_utime, usage.ru_stime, wall, peak, output)


def run(*words: Word, status: int = 0, cores: list[int] = ONE_CORE) -> Cost:
    return Command(*words, cores=cores).finish(status)


def least_of_turns(turns: int, methods: Sequence[Method],
                   seconds_of: Callable[[Method], float]) -> list[float]:
    """A virtual machine's neighbours slow it for seconds at a time, so the methods take turns."""
    times = [[seconds_of(method) for method in methods] for _ in range(turns)]
    return [min(own) for own in zip(*times)]


@contextmanager
def running(*words: Word) -> Iterator[int]:
    """For a command that goes on until it is stopped. Gives its process id."""
    command = Command(*words)
    try:
        yield command.process.pid
    finally:
        os.kill(command.process.pid, signal.SIGTERM)
        command.finish()


def architectures() -> list[str]:
    listing = run(TRUESTACK, "list").output.split()
    return listing[listing.index("architectures:") + 1:listing.index("unwinders:")]


def cases_in(report: Path) -> list[dict[str, Any]]:
    cases: list[dict[str, Any]] = json.loads(report.read_text())["cases"]
    return cases
