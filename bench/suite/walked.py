"""What the sections on real unwinders have them walk, and what a run costs."""
from dataclasses import dataclass
from pathlib import Path

from commands import TRUESTACK, Word, cases_in, run
from inputs import ANY_ANSWER, Inputs, compiler_for

SCENARIOS = ["scenarios/basics", "scenarios/shapes/every-shape.yaml"]


@dataclass
class Program:
    path: Word
    arguments: list[Word]

    def words(self) -> list[Word]:
        """They end the words of a `run`."""
        return [self.path, "--", *self.arguments]


def ten_deep(inputs: Inputs, arch: str, rounds: int, *flags: str) -> Program:
    path = inputs.folder / f"ten-deep-{arch}{''.join(flags)}"
    run(compiler_for(arch), "-O2", "-fasynchronous-unwind-tables", *flags,
        "bench/programs/ten_deep.c", "-o", path)
    return Program(path, [inputs.scaled(rounds)])


def awk(inputs: Inputs) -> Program:
    """Debian's own program, as it is installed."""
    loop = f"for (i = 0; i < {inputs.scaled(150)}; i++)"
    return Program("/usr/bin/mawk",
                   [f'BEGIN {{ {loop} {{ s = sprintf("%d.%x", i, i); gsub(/[0-4]+/, "-", s); n[s]++ }} }}'])


def rate(inputs: Inputs, unwinder: str, *words: Word, truestack: Word = TRUESTACK) -> float:
    """Stops for each second of CPU time. A crash is the unwinder's result, and counts."""
    report: Path = inputs.report
    report.unlink(missing_ok=True)
    cost = run("sh", "-c", '"$@"; [ $? -le 1 ]', "sh", truestack, "run", "-u", unwinder,
               *ANY_ANSWER, "-j", 1, "--json", report, *words)
    stops: int = sum(case["stops"] for case in cases_in(report))
    return stops / cost.cpu
