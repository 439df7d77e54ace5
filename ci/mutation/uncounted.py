"""Reads the lists of mutants that no right program can catch. README.md has their format."""
import sys
from pathlib import Path

KINDS = ("equivalent", "harmless", "malformed")


def read_uncounted() -> dict[str, str]:
    """Gives the kind of each listed mutant, by its name."""
    kinds = {}
    for path in sorted(Path("ci/mutation/uncounted").glob("*.txt")):
        kind = None
        for number, line in enumerate(path.read_text().splitlines(), 1):
            word, _, reason = line.partition(": ")
            if word in KINDS and reason:
                kind = word
            elif kind and line.startswith("    "):
                kinds[line.strip()] = kind
            elif line:
                sys.exit(f"{path}:{number}: error: expected a kind and a reason, or a mutant")
    return kinds
