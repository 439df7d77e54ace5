"""Counts the causes that the whole bundled suite reports when one fault is planted."""
import json
import subprocess
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from mutate import Mutant
from plugins import BUILD, Builder
from search import SECONDS_FOR_A_WALK, first_failure, record_baseline

FEW = 3


def causes_of(builder: Builder, original: Path, mutants: Sequence[Mutant]) -> Iterator[int]:
    """Gives a count for each mutant that fails the baseline of the unchanged walker.

    One that hangs is left out. The whole suite would take it many minutes.
    """
    baseline, report = builder.folder / "causes.yaml", builder.folder / "causes.json"
    record_baseline(builder, original, baseline, "truestack::")
    for mutant in mutants:
        unwinder = builder.variants_of(builder.plugin([mutant]) or original)[0]
        run = ["run", "truestack::", "--baseline", str(baseline)]
        words = first_failure([unwinder], *run, seconds=SECONDS_FOR_A_WALK)
        if words is None or "(hang" in " ".join(words):
            continue
        command = [BUILD / "truestack", *run, "-u", unwinder, "--json", report]
        if subprocess.run([*map(str, command), "--timeout", str(3 * SECONDS_FOR_A_WALK)],
                          capture_output=True).returncode:
            count = sum(not group["known"] for group in json.loads(report.read_text())["groups"])
            print(f"{count} causes: {mutant.name}", flush=True)
            yield count


def summary_of(counts: Sequence[int]) -> str:
    """A mutant that is caught with no finding, as by an error, has no cause and is left out."""
    tally = Counter(min(count, FEW + 1) for count in counts if count)
    few = tally.total() - tally[FEW + 1]
    return (f"Of {tally.total()} caught by findings, {tally[1]} gave one cause, and {few} at most "
            f"{FEW} ({few / max(tally.total(), 1):.1%})")
