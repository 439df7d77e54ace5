"""Prints how fast truestack is, beside yardsticks from the same run. See docs/speed.md."""
import argparse
import importlib
import re
import sys
import tempfile
import time
from pathlib import Path

import bars
from commands import CORES, Failure, architectures
from inputs import Inputs

# A section is a file of this folder that has `measure`. Its docstring is its heading.
MODULES = [importlib.import_module(file.stem) for file in sorted(Path(__file__).parent.glob("*.py"))
           if file.stem != Path(__file__).stem]
SECTIONS = {module.__name__.replace("_", "-"): module for module in MODULES
            if hasattr(module, "measure")}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="ci/bench", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog="sections:\n" + "".join(f"  {name:<14}{section.__doc__}\n"
                                       for name, section in SECTIONS.items()))
    parser.add_argument("sections", nargs="*", metavar="SECTION", help="default: all")
    parser.add_argument("--size", type=float, default=1,
                        help="multiplies the work: 0.1 is quick and rough")
    arguments = parser.parse_args()
    for name in arguments.sections:
        if name not in SECTIONS:
            parser.error(f"there is no section '{name}'; there are {', '.join(SECTIONS)}")
    if not 0.01 <= arguments.size <= 1:
        parser.error("--size must be from 0.01 to 1")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    began = time.monotonic()
    model = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[0]
    bars.heading(f"{model}, {len(CORES)} cores, size {arguments.size:g}")
    arches = architectures()
    has_failed = False
    for name in arguments.sections or SECTIONS:
        bars.heading(f"{name}: {SECTIONS[name].__doc__}")
        with tempfile.TemporaryDirectory() as folder:
            try:
                SECTIONS[name].measure(Inputs(Path(folder), arguments.size, arches))
            except Failure as failure:
                print(f"ci/bench: error: {failure}", file=sys.stderr)
                has_failed = True
    bars.heading(f"Took {time.monotonic() - began:.0f} seconds")
    sys.exit(2 if has_failed else 0)


if __name__ == "__main__":
    main()
