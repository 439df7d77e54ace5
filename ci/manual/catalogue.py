"""The catalogue of real faults and public reports, from the scenarios' own words."""
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml  # type: ignore[import]

from pages import ROOT, read

UNWINDERS = ["libdw", "libunwind", "libgcc", "glibc", "llvm-libunwind", "gdb", "lldb", "dbghelp",
             "libsframe"]
SCENARIOS = ROOT / "scenarios"
COMPILED = ROOT / "corpus" / "faults"

Mapping = dict[str, Any]


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def scenarios_in(*folders: Path) -> Iterator[tuple[Path, Mapping]]:
    for folder in folders:
        for path in sorted(folder.rglob("*.yaml")):
            yield path, yaml.safe_load(read(path))


def name_of(path: Path) -> str:
    return str(path.relative_to(SCENARIOS if SCENARIOS in path.parents else ROOT).with_suffix(""))


def unwinders_of(entry: Mapping) -> set[str]:
    return {name.partition(":")[0] for name in as_list(entry.get("unwinder"))}


def faults() -> str:
    """Entries whose `why` begins with the same sentence are one fault."""
    examples: dict[str, dict[str, Path]] = {name: {} for name in UNWINDERS}
    # A scenario that was written for the fault is its best example.
    for path, scenario in scenarios_in(SCENARIOS / "unwinders", COMPILED, SCENARIOS):
        entries = [entry for entry in as_list(scenario.get("known")) if "why" in entry]
        of_tables = {entry["why"] for entry in entries
                     if "unwinder" not in entry or entry.get("blame") == "metadata"}
        for entry in entries:
            if entry["why"] not in of_tables:
                fault = entry["why"].strip().split(". ")[0].rstrip(".")
                for name in unwinders_of(entry) & set(UNWINDERS):
                    examples[name].setdefault(fault, path)
    tables = examples["Compilers' tables"] = {}
    for path, scenario in scenarios_in(COMPILED):
        if any(entry.get("blame") == "metadata" for entry in scenario["known"]):
            tables[scenario["about"].rstrip(".")] = path
    return "\n".join(f"### {title}\n\n" + "".join(f"- {fault} (`{name_of(path)}`).\n"
                                                  for fault, path in found.items())
                     for title, found in examples.items())


def public_reports() -> str:
    links = [f"[{path.stem}]({scenario['origin']})"
             for path, scenario in scenarios_in(SCENARIOS / "bugs")
             if not scenario["about"].startswith("A control.")]
    return ",\n".join(links) + "."
