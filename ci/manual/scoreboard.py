#!/usr/bin/env python3
"""Runs the real unwinders against their baselines, and writes the manual's scoreboard."""
import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from pages import DOCS, ROOT, with_part
from reference import output_of

BASELINES = ROOT / "corpus" / "baselines"
PAGE = DOCS / "findings.md"

# Few enough for the slowest unwinder, so that all can be given the same.
PROGRAMS = ["alloca", "dispatch", "dispatch_signed", "noreturn", "realign", "registers"]
SCENARIOS = ["shapes/every-shape.yaml", "calls/noreturn-after-neighbour.yaml",
             "layout/libraries.yaml", "signals/fault-in-leaf.yaml", "damage/smashed-return.yaml"]
# These take too long for the programs.
SCENARIOS_ONLY = ("lldb", "glibc", "libunwind:local", "llvm-libunwind")

# Newer versions than Debian 12's default, which `ci/test --long` unpacks into BUILD/newest.
NEWEST = ["lldb:lldb-22"]
# The folders in BUILD/newest/shipped, which stand for the system's copies of their unwinders.
SHIPPED = {"glibc-2.41": "glibc", "libunwind-1.6.2": "libunwind:local",
           "libunwind-1.8.1": "libunwind:local", "libunwind-1.8.3": "libunwind:local",
           "llvm-libunwind-14": "llvm-libunwind", "llvm-libunwind-22": "llvm-libunwind"}
# conda-forge's binutils, in BUILD/newest, beside the adapter that was built with their libsframe.
BINUTILS = "2.46.1"
NEWEST_LIBSFRAME = f"libsframe-{BINUTILS}"

Case = dict[str, Any]


def real_unwinders(truestack: Path) -> list[str]:
    """An adapter states its library's version; our own walkers have none."""
    listing = output_of(truestack, "list").split("unwinders:\n")[1].split("tags:\n")[0]
    names = re.findall(r"^  (\S+) .* \([^()]*\d[^()]*\)(?: \[.*\])?$", listing, re.M)
    return sorted((set(names) - {"libunwind:local", "llvm-libunwind"}) |
                  {*NEWEST, *SHIPPED, NEWEST_LIBSFRAME})


def label_of(name: str, build: Path) -> str:
    if name == NEWEST_LIBSFRAME:
        return f"{build}/newest/libsframe/unwinders/libsframe.so"
    return f"{SHIPPED[name]}:{build}/newest/shipped/{name}" if name in SHIPPED else name


def baseline_of(unwinder: str) -> Path:
    return BASELINES / (unwinder.replace(":", "-") + ".yaml")


def programs_in(corpus: Path) -> list[str]:
    patterns = [f"{name}-*-O2" for name in PROGRAMS] + ["windows/*-O2.exe"]
    paths = []
    for pattern in patterns:
        found = sorted(corpus.glob(pattern))
        if not found:
            sys.exit(f"{corpus} has no {pattern}: run ci/test, which builds the corpus")
        paths += found
    return [str(path) for path in paths]


def sframe_programs(name: str, build: Path, scratch: Path) -> list[str]:
    """gcc's, made with the binutils that this libsframe is from."""
    prefix = [build.resolve() / "newest" / f"binutils-{BINUTILS}"] if name == NEWEST_LIBSFRAME else []
    folder = scratch / "programs" / name
    subprocess.run([ROOT / "corpus" / "sframe" / "build.sh", folder, *prefix], check=True)
    return [str(path) for program in PROGRAMS for path in sorted(folder.glob(f"{program}-*"))]


def share(part: int, whole: int) -> str:
    """Rounds down, so that 100% means all."""
    return f"{1000 * part // whole / 10:.1f}%"


def cell_of(cases: list[Case]) -> str:
    if not cases:
        return ""
    # On ARM a backtrace leaves out the root, which is excused.
    rootless = sum(case.get("excused", {}).get("start-up code", 0)
                   for case in cases if case["arch"] == "arm")
    exact = share(rootless + sum(case["verdicts"]["exact"] for case in cases),
                  sum(case["stops"] for case in cases))
    blames = [finding["blame"] for case in cases for finding in case["findings"]]
    return f"{exact} ({blames.count('unwinder')}/{len(blames)})"


def target_of(case: Case) -> str:
    return "Windows" if case["scenario"].endswith(".exe") else str(case["arch"])


def heading_of(case: Case) -> tuple[str, str]:
    """The unwinder's name, without the path of another copy, and its version."""
    label = case["unwinder"]
    name = label.partition(":")[0] if label in NEWEST else SHIPPED.get(Path(label).name, label)
    return Path(name).name.removesuffix(".so"), case["version"]


def table_of(title: str, cases: list[Case]) -> str:
    targets = sorted({target_of(case) for case in cases}, key=str.lower)
    rows = [[title, *targets], ["---"] + ["--:"] * len(targets)]
    for heading in sorted({heading_of(case) for case in cases}):
        own = [case for case in cases if heading_of(case) == heading]
        rows.append([f"`{heading[0]}` {heading[1]}",
                     *(cell_of([case for case in own if target_of(case) == target])
                       for target in targets)])
    return "".join(f"|{'|'.join(row)}|\n" for row in rows)


def scoreboard_of(cases: list[Case]) -> str:
    ran = [case for case in cases if case["status"] != "unsupported"]
    programs = [case for case in ran if not case["scenario"].endswith(".yaml")]
    scenarios = [case for case in ran if case["scenario"].endswith(".yaml")]
    return (f"{table_of('Programs', programs)}\n"
            f"{table_of('Scenarios', scenarios)}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build tree")
    parser.add_argument("--corpus", type=Path, help="the corpus, if it is not in the build tree")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--check", action="store_true", help="write nothing")
    mode.add_argument("--update", action="store_true", help="update the baselines first")
    options = parser.parse_args()

    truestack = options.build / "truestack"
    names = real_unwinders(truestack)
    for path in set(BASELINES.glob("*.yaml")) - {baseline_of(name) for name in names}:
        sys.exit(f"{path} is for an unwinder that is not here: see `truestack list`")
    programs = programs_in(options.corpus or options.build / "corpus")
    scenarios = [str(ROOT / "scenarios" / name) for name in SCENARIOS]
    os.environ["PATH"] += f":{options.build.resolve()}/newest/usr/bin"
    cases: list[Case] = []
    status = 0
    with tempfile.TemporaryDirectory() as folder:
        for name in names:
            label = label_of(name, options.build)
            inputs = scenarios if label.startswith(SCENARIOS_ONLY) else programs + scenarios
            if name.startswith("libsframe"):
                inputs = sframe_programs(name, options.build, Path(folder)) + scenarios
            report = Path(folder, baseline_of(name).stem)
            command = [str(truestack), "run", *inputs, "-u", label, "--json", str(report),
                       "--baseline", str(baseline_of(name)),
                       *(["--update-baseline"] if options.update else [])]
            status = subprocess.run(command, check=False).returncode or status
            if status == 0:
                cases += json.loads(report.read_text(encoding="utf-8"))["cases"]
    if status == 0 and not options.check:
        text = with_part(PAGE, "scoreboard", scoreboard_of(cases))
        PAGE.write_text(text, encoding="utf-8")
    return status


sys.exit(main())
