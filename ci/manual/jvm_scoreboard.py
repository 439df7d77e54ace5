#!/usr/bin/env python3
"""Runs AsyncGetCallTrace over tests/programs/Exercise.java, and writes the manual's table.

Each JDK takes some minutes. The first is held to a baseline; `ci/test --long` unpacks the others.
"""
import argparse
import json
import re
import subprocess
import sys
from pathlib import Path

from pages import DOCS, ROOT, read, with_part

PAGE = DOCS / "findings.md"
PART = "asgct"
BASELINE = ROOT / "corpus" / "baselines" / "jvm" / "asgct-17.yaml"
SYSTEM_JDK = Path("/usr/lib/jvm/default-java")
JDKS = ["17", "21", "25", "17-aarch64"]
# libjvm's own code would take too long.
MODULES = ["generated", "libjava.so", "libc.so.6"]

# By the names in the report's `by_code` and `verdicts`.
COLUMNS = {"Interpreter": ["interpreted"], "C1": ["c1"], "C2": ["c2"], "Stubs": ["stub"],
           "Native": ["native", "native method"]}
OUTCOMES = [["exact"], ["gave_up"], ["cut_short", "wrong", "crash", "hang"]]

Verdicts = dict[str, int]


def java_of(jdk: str, build: Path) -> list[str]:
    """The program, and the options that show the guest its files."""
    if jdk == "17":
        return [f"{SYSTEM_JDK}/bin/java"]
    if jdk == "17-aarch64":
        root = build / "jdks" / "arm64"
        return [f"{root}/usr/lib/jvm/java-17-openjdk-arm64/bin/java", "--sysroot", str(root)]
    prefix = build / "jdks" / jdk
    return [f"{prefix}/lib/jvm/bin/java", "--share", str(prefix)]


def exercise_flags() -> list[str]:
    """Those of the tests."""
    macro = read(ROOT / "tests" / "helpers" / "jvms.h").partition("#define EXERCISE_FLAGS")[2]
    return "".join(re.findall(r'"([^"]*)"', macro.partition("\n\n")[0])).split()


def run_exercise(jdk: str, build: Path, options: list[str]) -> int:
    folder = build / "exercise" / jdk
    source = ROOT / "tests" / "programs" / "Exercise.java"
    subprocess.run([SYSTEM_JDK / "bin" / "javac", "-d", folder, source], check=True)
    command = [str(build / "truestack"), "run", *java_of(jdk, build), "--share", ".", "-u", "asgct",
               "--from", "Exercise.main", "--thread", "main", "--expect", "honest", *options,
               "--", *exercise_flags(), "-cp", ".", "Exercise"]
    return subprocess.run(command, cwd=folder, check=False).returncode


def cell_of(kinds: list[Verdicts]) -> str:
    counts = [sum(kind[verdict] for kind in kinds for verdict in outcome) for outcome in OUTCOMES]
    return "/".join(f"{100 * count / sum(counts):.1f}" for count in counts) if any(counts) else ""


def write_row(jdk: str, by_code: dict[str, Verdicts]) -> None:
    """The other JDKs keep theirs."""
    old = read(PAGE).partition(f"<!--generated:{PART}-->")[2].partition("<!--end-->")[0]
    rows = {line.split("|")[1]: line for line in old.splitlines() if line}
    cells = [cell_of([by_code[name] for name in names if name in by_code])
             for names in COLUMNS.values()]
    rows[jdk] = f"|{'|'.join([jdk, *cells])}|"
    lines = [f"|JDK|{'|'.join(COLUMNS)}|", "|---" + "|--:" * len(COLUMNS) + "|",
             *(rows[name] for name in JDKS if name in rows)]
    PAGE.write_text(with_part(PAGE, PART, "\n".join(lines)), encoding="utf-8")


def measure(jdk: str, build: Path, checks: bool, updates: bool) -> bool:
    report = build / "exercise" / f"{jdk}.json"
    report.unlink(missing_ok=True)
    options = ["--stop", "first", "--json", str(report), "-v",
               *(f"--module={name}" for name in MODULES)]
    if jdk == JDKS[0]:
        options += ["--baseline", str(BASELINE), *(["--update-baseline"] if updates else [])]
    # Without a baseline, findings are expected.
    if run_exercise(jdk, build, options) not in ([0] if jdk == JDKS[0] else [0, 1]):
        return False
    if not checks:
        write_row(jdk, json.loads(read(report))["cases"][0]["by_code"])
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build tree")
    parser.add_argument("--jdk", choices=JDKS, action="append", help="only this one")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--check", action="store_true", help="write nothing")
    mode.add_argument("--update", action="store_true", help="update the baseline first")
    mode.add_argument("--replay", metavar="STOP", help="explain the first walk there")
    options = parser.parse_args()

    build = options.build.resolve()
    if options.replay:
        return run_exercise((options.jdk or JDKS)[0], build,
                            ["--stop", options.replay, "--max-stops", "1"])
    results = [measure(jdk, build, options.check, options.update) for jdk in options.jdk or JDKS]
    return 0 if all(results) else 1


sys.exit(main())
