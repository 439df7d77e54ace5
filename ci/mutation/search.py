"""Finds the mutants that truestack catches, with as few runs as it can.

A survivor costs a whole run, so likely survivors are planted together and share one. When that
fails, each is tried alone. So a mutant counts as caught only if it fails by itself; at worst one
hides another, which is then reported as a survivor.
"""
import json
import os
import re
import shlex
import signal
import subprocess
import sys
import tempfile
import threading
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from mutate import Mutant
from plugins import BUILD, RUNTIMES, Builder

FUZZED_PROGRAMS = 3000
# A shorter run tries the first of the same programs.
FIRST_PROGRAMS = 200
# Of CPU time. Every stop of a case may hang, so the limit is short, and one hang is then confirmed.
SECONDS_FOR_A_WALK = 0.01
SECONDS_FOR_A_HANG = 0.25
# By the clock. A whole run takes a few seconds. One that is cut off has caught nothing.
SECONDS_FOR_A_RUN = 300
LIKELY_CASE_COUNT = 2
FAILURES = ("FAIL ", "XPASS ", "ERROR ", "FOUND ")


class Case(NamedTuple):
    scenario: str
    arch: str


def options_for(unwinders: Iterable[str]) -> list[str]:
    return [word for unwinder in unwinders for word in ("-u", unwinder)]


def hangs_again(unwinders: Sequence[str], words: Sequence[str]) -> bool:
    """Runs the case that a line names, or the fuzzer's file, and then its example with patience."""
    case = words[1:2] if words[0] == "FOUND" else [words[1], "--arch", words[2]]
    command = [str(BUILD / "truestack"), "run", *case, *options_for(unwinders), "-j", "1",
               "--timeout", str(SECONDS_FOR_A_WALK)]
    report = subprocess.run(command, capture_output=True, text=True, errors="replace").stdout
    replay = re.search(r"\(hang.*?replay: ([^\n]*)", report, re.DOTALL)
    if not replay:
        return False
    patient = re.sub(r"--timeout \S+", f"--timeout {SECONDS_FOR_A_HANG}", replay[1])
    return b"(hang" in subprocess.run(shlex.split(patient), capture_output=True).stdout


def first_failure(unwinders: Sequence[str], *arguments: str | Path,
                  seconds: float = SECONDS_FOR_A_HANG) -> list[str] | None:
    """Runs truestack until it fails. Gives the words of the line that said so, if one did."""
    command = [BUILD / "truestack", *arguments, *options_for(unwinders), "-j", "1",
               "--timeout", str(seconds)]
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True,
                          stderr=subprocess.DEVNULL, errors="replace",
                          process_group=0) as process:
        limit = threading.Timer(SECONDS_FOR_A_RUN, os.killpg, (process.pid, signal.SIGKILL))
        limit.daemon = True
        limit.start()
        line = next((line for line in process.stdout or () if line.startswith(FAILURES)), "")
        limit.cancel()
        if line:
            os.killpg(process.pid, signal.SIGKILL)
            is_sure = (seconds == SECONDS_FOR_A_HANG or "(hang" not in line or
                       hangs_again(unwinders, line.split()))
            return line.split() if is_sure else first_failure(unwinders, *arguments)
    if process.returncode == -signal.SIGKILL:
        print(f"Cut off after {SECONDS_FOR_A_RUN} seconds: truestack {arguments[0]}", flush=True)
        return None
    return [] if process.returncode else None


def record_baseline(builder: Builder, original: Path, baseline: Path, *scenarios: str) -> list[str]:
    """Gives the scenarios that the walker can take."""
    report = builder.folder / "report.json"
    command = [BUILD / "truestack", "run", *scenarios, *options_for(builder.variants_of(original)),
               "--json", report, "--baseline", baseline, "--update-baseline"]
    if subprocess.run(list(map(str, command)), stdout=subprocess.DEVNULL).returncode:
        sys.exit("ci/mutants: error: the scenarios fail with no mutation")
    return list(dict.fromkeys(case["scenario"] for case in json.loads(report.read_text())["cases"]
                              if case["status"] != "unsupported"))


def fits(mutant: Mutant, group: Sequence[Mutant]) -> bool:
    return all((other.path, other.line) != (mutant.path, mutant.line) for other in group)


def places_of(mutant: Mutant) -> tuple[str, str]:
    """Its function and its file. What caught a neighbour is likely to catch it."""
    return mutant.name.partition(": ")[0], str(mutant.path)


class Scenarios:
    """`run truestack::` with a baseline of the unchanged walker, in the order likeliest to fail."""

    def __init__(self, builder: Builder, original: Path) -> None:
        self.builder = builder
        self.baseline = builder.folder / "known.yaml"
        own = sorted(map(str, BUILD.resolve().glob(f"bundled/scenarios/{builder.walker}/*.yaml")))
        chosen = own if builder.walker in RUNTIMES else ["truestack::"]
        self.scenarios = record_baseline(builder, original, self.baseline, *chosen)
        self.scenarios.sort(key=lambda scenario: scenario not in own)
        # Otherwise a command that truestack refuses would catch every mutant.
        if self.run(original, self.scenarios[0]) is not None:
            sys.exit("ci/mutants: error: a scenario fails its own baseline with no mutation")
        self.catches: defaultdict[str, Counter[Case]] = defaultdict(Counter)
        self.caught: dict[Mutant, Case] = {}

    def run(self, plugin: Path, *arguments: str) -> list[str] | None:
        return first_failure(self.builder.variants_of(plugin), "run", *arguments,
                             "--baseline", self.baseline, seconds=SECONDS_FOR_A_WALK)

    def note_catch(self, mutant: Mutant, case: Case) -> None:
        self.caught[mutant] = case
        for place in places_of(mutant):
            self.catches[place][case] += 1

    def try_alone(self, mutant: Mutant, case: Case) -> bool:
        plugin = self.builder.plugin([mutant])
        if plugin and self.run(plugin, case.scenario, "--arch", case.arch):
            self.note_catch(mutant, case)
        return mutant in self.caught

    def try_group(self, group: list[Mutant], scenarios: list[str]) -> None:
        plugin = self.builder.plugin(group)
        words = self.run(plugin, *scenarios) if plugin else []
        if words is None:
            return
        case = Case(*words[1:3]) if words[1:] and words[1] in scenarios else None
        if len(group) == 1:
            # With no case to name, it may be only this selection that was refused.
            if case or (plugin and self.run(plugin, *self.scenarios) is not None):
                self.note_catch(group[0], case or Case(scenarios[0], "x86_64"))
            return
        if case:
            scenarios = scenarios[scenarios.index(case.scenario):]
        rest = [mutant for mutant in group if not (case and self.try_alone(mutant, case))]
        for part in [rest] if len(rest) < len(group) else [rest[::2], rest[1::2]]:
            if part:
                self.try_group(part, scenarios)

    def in_likely_order(self) -> list[str]:
        counts = Counter(case.scenario for case in list(self.caught.values()))
        return sorted(self.scenarios, key=lambda scenario: -counts[scenario])

    def try_all(self, mutants: Sequence[Mutant], earlier: dict[str, Case], size: int) -> None:
        """`earlier` has the case that caught each mutant in another run."""
        group: list[Mutant] = []
        for mutant in mutants:
            likely = [earlier[mutant.name]] if mutant.name in earlier else []
            likely += [case for place in places_of(mutant)
                       for case, _ in self.catches[place].most_common(LIKELY_CASE_COUNT)]
            if any(self.try_alone(mutant, case) for case in dict.fromkeys(likely)):
                continue
            if len(group) == size or not fits(mutant, group):
                self.try_group(group, self.in_likely_order())
                group = []
            group.append(mutant)
        if group:
            self.try_group(group, self.in_likely_order())


class Fuzzer:
    """`fuzz` with default options."""

    def __init__(self, builder: Builder, original: Path) -> None:
        self.builder = builder
        self.caught: set[Mutant] = set()
        if self.fuzz(original, FUZZED_PROGRAMS) is not None:
            sys.exit("ci/mutants: error: the fuzzer finds a fault with no mutation")

    def fuzz(self, plugin: Path | None, runs: int) -> list[str] | None:
        variants = self.builder.variants_of(plugin) if plugin else []
        # A walk that leaves frames out is not exact, which the default options ask for.
        for unwinder in (variant for variant in variants if ":limit=" not in variant):
            words = first_failure([unwinder], "fuzz", "--runs", str(runs), "--max-findings", "1",
                                  "--out", tempfile.mkdtemp(dir=self.builder.folder),
                                  seconds=SECONDS_FOR_A_WALK)
            if words is not None:
                return words
        return None if plugin else []

    def try_alone(self, mutant: Mutant, runs: int) -> bool:
        if self.fuzz(self.builder.plugin([mutant]), runs) is not None:
            self.caught.add(mutant)
        return mutant in self.caught

    def fails_on(self, mutant: Mutant, scenario: str) -> bool:
        plugin = self.builder.plugin([mutant])
        return bool(plugin and first_failure(self.builder.variants_of(plugin), "run", scenario))

    def try_group(self, group: Sequence[Mutant]) -> None:
        if len(group) == 1:
            self.try_alone(group[0], FUZZED_PROGRAMS)
            return
        words = self.fuzz(self.builder.plugin(group), FUZZED_PROGRAMS)
        if words is None:
            return
        suspects = [mutant for mutant in group if words and self.fails_on(mutant, words[1])]
        rest = [mutant for mutant in group if mutant not in suspects]
        parts = [[mutant] for mutant in suspects] + [rest] if suspects else [rest[::2], rest[1::2]]
        for part in filter(None, parts):
            self.try_group(part)

    def try_all(self, mutants: Sequence[Mutant], size: int) -> None:
        groups: list[list[Mutant]] = []
        for mutant in mutants:
            group = next((g for g in groups if len(g) < size and fits(mutant, g)), None)
            if group:
                group.append(mutant)
            else:
                groups.append([mutant])
        for group in groups:
            self.try_group(group)
