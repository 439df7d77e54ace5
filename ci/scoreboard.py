#!/usr/bin/env python3
"""Runs the real unwinders against their baselines, and writes the manual's scoreboard."""
import argparse
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
BASELINES = ROOT / "corpus" / "baselines"
PAGE = ROOT / "docs" / "scoreboard.md"

# Few enough for the slowest unwinder, so that all can be given the same.
PROGRAMS = ["alloca", "dispatch", "dispatch_signed", "noreturn", "realign", "registers"]
SCENARIOS = ["shapes/every-shape.yaml", "calls/noreturn-after-neighbour.yaml",
             "layout/libraries.yaml", "signals/fault-in-leaf.yaml", "damage/smashed-return.yaml"]

HEAD = f"""# Scoreboard

The real unwinders, at every instruction of the same code. `ci/scoreboard.py` makes this page.

- **Programs:** the [corpus](corpus.md)'s {", ".join(f"`{name}`" for name in PROGRAMS)}, from gcc and clang, and its
  Windows programs, all at `-O2`.
- **Scenarios:** {", ".join(f"`{name}`" for name in SCENARIOS)}.

`Exact` is the share of stops with every frame right, and `Frames` the share of true frames recovered. Findings are
counted by [blame](judge.md): where a compiler's table is wrong or missing, no unwinder that trusts it can be right.
The unwinders do not all [report the same things](unwinders.md), and one that reports more has more to get wrong.
A smashed return address puts the frames beyond it out of reach: those stops are not exact, and are no finding.
"""
FOOT = """
## Keeping it true

Each unwinder's failures are in a [baseline](baselines.md) in `corpus/baselines/`, or else in the scenario's own
`known`. They are those of Debian 12's compilers and libraries.

| Command | Does |
|---|---|
| `ci/scoreboard.py` | Fails on a regression, or else writes this page |
| `ci/scoreboard.py --check` | Fails on a regression. `ci/test --long` runs it |
| `ci/scoreboard.py --update` | Updates the baselines, and writes this page |
"""
COLUMNS = ["Unwinder", "Version", "Architecture", "Cases", "Stops", "Exact", "Frames",
           "Findings: unwinder", "Findings: tables"]

Case = dict[str, Any]


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def real_unwinders(truestack: str) -> dict[str, str]:
    """From name to version. An adapter states its library's version; our own walkers have none."""
    listing = output_of(truestack, "list").split("unwinders:\n")[1].split("tags:\n")[0]
    versions = dict(re.findall(r"^  (\S+) .* \(([^()]*\d[^()]*)\)(?: \[.*\])?$", listing, re.M))
    return dict(sorted(versions.items()))


def baseline_of(unwinder: str) -> Path:
    return BASELINES / (unwinder.replace(":", "-") + ".yaml")


def inputs_in(corpus: Path) -> list[str]:
    patterns = [f"{name}-*-O2" for name in PROGRAMS] + ["windows/*-O2.exe"]
    paths = []
    for pattern in patterns:
        found = sorted(corpus.glob(pattern))
        if not found:
            sys.exit(f"{corpus} has no {pattern}: run ci/test, which builds the corpus")
        paths += found
    return [str(path) for path in paths + [ROOT / "scenarios" / name for name in SCENARIOS]]


def share(part: int, whole: int) -> str:
    """Rounds down, so that 100% means all."""
    return f"{1000 * part // whole / 10:.1f}%"


def row_of(cases: list[Case]) -> list[str]:
    def total(key: str) -> int:
        return sum(case[key] for case in cases)

    blames = [finding["blame"] for case in cases for finding in case["findings"]]
    return [str(len(cases)), f"{total('stops'):,}",
            share(sum(case["verdicts"]["exact"] for case in cases), total("stops")),
            share(total("recovered_frames"), total("true_frames")),
            str(blames.count("unwinder")), str(len(blames) - blames.count("unwinder"))]


def table_of(cases: list[Case], versions: dict[str, str]) -> str:
    groups: dict[tuple[str, str], list[Case]] = {}
    for case in cases:
        arch = case["arch"] + (", Windows" if case["scenario"].endswith(".exe") else "")
        groups.setdefault((arch, case["unwinder"]), []).append(case)
    rows = [COLUMNS, ["---"] * 3 + ["--:"] * (len(COLUMNS) - 3)]
    rows += [[f"`{unwinder}`", versions[unwinder], arch, *row_of(group)]
             for (arch, unwinder), group in sorted(groups.items())]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def page_of(cases: list[Case], versions: dict[str, str]) -> str:
    ran = [case for case in cases if case["status"] != "unsupported"]
    programs = [case for case in ran if not case["scenario"].endswith(".yaml")]
    scenarios = [case for case in ran if case["scenario"].endswith(".yaml")]
    return (f"{HEAD}\n## Programs\n\n{table_of(programs, versions)}"
            f"\n## Scenarios\n\n{table_of(scenarios, versions)}{FOOT}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build tree")
    parser.add_argument("--corpus", type=Path, help="the corpus, if it is not in the build tree")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--check", action="store_true", help="write nothing")
    mode.add_argument("--update", action="store_true", help="update the baselines first")
    options = parser.parse_args()

    truestack = str(options.build / "truestack")
    versions = real_unwinders(truestack)
    for path in set(BASELINES.glob("*.yaml")) - {baseline_of(name) for name in versions}:
        sys.exit(f"{path} is for an unwinder that is not here: see `truestack list`")
    inputs = inputs_in(options.corpus or options.build / "corpus")
    cases: list[Case] = []
    status = 0
    with tempfile.TemporaryDirectory() as folder:
        for name in versions:
            report = Path(folder, baseline_of(name).stem)
            command = [truestack, "run", *inputs, "-u", name, "--json", str(report), "--baseline",
                       str(baseline_of(name)), *(["--update-baseline"] if options.update else [])]
            status = subprocess.run(command, check=False).returncode or status
            if status == 0:
                cases += json.loads(report.read_text(encoding="utf-8"))["cases"]
    if status == 0 and not options.check:
        PAGE.write_text(page_of(cases, versions), encoding="utf-8")
    return status


sys.exit(main())
