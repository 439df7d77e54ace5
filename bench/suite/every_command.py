"""Each command on a small input and on a large one, in CPU seconds"""
from collections.abc import Iterator

import bars
from commands import IDLE, TRUESTACK, Word, run
from inputs import Inputs

Use = tuple[str, list[Word], int]


def uses(inputs: Inputs, functions: int) -> Iterator[Use]:
    """A name, the command's words, and its exit status. Some read what earlier ones wrote."""
    folder = inputs.folder / str(functions)
    folder.mkdir()
    scenario: list[Word] = [inputs.many_functions(functions), "--arch", "x86_64"]
    stop = ["--stop", f"f{functions - 1}.body"]
    yield "run", ["run", *scenario, "-u", "cfi"], 0
    yield "run, failing, with every report", ["run", *scenario, "-u", IDLE,
                                              *inputs.every_report()], 1
    yield "merge", ["merge", inputs.report, "--html", folder / "merged.html"], 1
    yield "show", ["show", *scenario, *stop], 0
    yield "export", ["export", *scenario, *stop, "--out", folder / "export"], 0
    yield "import", ["import", folder / "export/core", "--exe", folder / "export/program",
                     "--trust", "cfi", "--out", folder / "imported.yaml"], 0
    yield "reduce", ["reduce", *scenario, "-u", "fp", "--out", folder / "reduced.yaml"], 0
    yield "report", ["report", *scenario, "-u", "fp", "--out", folder / "report"], 0
    yield "fuzz, as many programs", ["fuzz", "-u", "cfi", "--arch", "x86_64", "-j", 1, "--runs",
                                     functions, "--out", folder / "findings"], 0


def measure(inputs: Inputs) -> None:
    for functions in 3, max(30, inputs.scaled(1000)):
        for name, words, status in uses(inputs, functions):
            bars.yardstick(f"{functions:,} functions: {name}",
                           run(TRUESTACK, *words, status=status).cpu)
    bars.yardstick("list", run(TRUESTACK, "list").cpu)
    bars.yardstick("port", run(TRUESTACK, "port", "-u", "cfi", "--arch", "x86_64").cpu)
