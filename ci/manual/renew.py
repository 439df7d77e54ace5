#!/usr/bin/python3 -B
"""Renews the generated parts of the manual, and checks its links and its size."""
import argparse
import sys
from pathlib import Path

import catalogue
import reference
from pages import DOCS, ROOT, dead_links, excesses, read, with_part


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build tree")
    parser.add_argument("--check", action="store_true", help="fail on a stale part; write nothing")
    options = parser.parse_args()

    parts = [
        ("command-line.md", "options", reference.options(options.build)),
        ("scenarios.md", "keys", reference.keys(options.build)),
        ("findings.md", "faults", catalogue.faults()),
        ("findings.md", "public-reports", catalogue.public_reports()),
    ]
    problems = []
    for page, name, body in parts:
        text = with_part(DOCS / page, name, body)
        if not options.check:
            (DOCS / page).write_text(text, encoding="utf-8")
        elif text != read(DOCS / page):
            problems.append(f"docs/{page}: the part '{name}' is stale; run ci/manual/renew.py")
    problems += [*dead_links(), *excesses()]
    for problem in problems:
        print(problem, file=sys.stderr)
    return 1 if problems else 0


sys.exit(main())
