"""The programs and scenarios that are measured."""
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from commands import TRUESTACK, Failure, Word, cases_in, run

WORKLOAD = "corpus/bare/workload.c"
BARE_FLAGS = ["-O2", "-ffreestanding", "-nostdlib", "-fno-stack-protector", "-fno-pie", "-static",
              "-fasynchronous-unwind-tables", "-Wl,--eh-frame-hdr"]
# ARM's DWARF is in .debug_frame.
ARCH_FLAGS = {"sparcv9": ["-mno-fpu"], "arm": ["-g"]}
PYTHON = "/usr/bin/python3"
PYTHON_ARGUMENTS = ["-S", "-c", "print(1)"]
MIB = 1 << 20
# Every level compares every value. gcc's tables for SPARC's `return` would fail a stricter one.
ANY_ANSWER = ["--expect", "safe"]

THREE_FRAMES = """functions:
  main:  {calls: parse}
  parse: {frame: sp, size: 4096, saves: 3, calls: emit}
  emit:  {frame: leaf}
"""


def compiler_for(arch: str) -> str:
    triples = {"sparcv9": "sparc64-linux-gnu", "arm": "arm-linux-gnueabihf"}
    return triples.get(arch, f"{arch}-linux-gnu") + "-gcc"


def nested_calls(keys: str, rounds: int) -> str:
    """A scenario nine frames deep, whose functions have these keys. A round has 729 inner calls."""
    lines = ["functions:", f"  main: {{calls: [{', '.join(['f0'] * rounds)}]}}"]
    lines += [f"  f{i}: {{{keys}, calls: [{', '.join([f'f{i + 1}'] * 3)}]}}" for i in range(6)]
    return "\n".join([*lines, f"  f6: {{{keys}}}", ""])


@dataclass
class Inputs:
    """A folder for one section, and what share of the full sizes to use."""
    folder: Path
    size: float
    arches: list[str]

    def scaled(self, count: int) -> int:
        return max(1, round(count * self.size))

    @property
    def turns(self) -> int:
        return 3 if self.size > 0.5 else 1

    def write(self, name: str, text: str) -> Path:
        (self.folder / name).write_text(text)
        return self.folder / name

    def run(self, path: Word, *options: Word) -> tuple[float, dict[str, Any]]:
        """Returns the CPU seconds of a run on one core, and its one case."""
        cost = run(TRUESTACK, "run", path, *ANY_ANSWER, "-j", 1, "--json", self.report, *options)
        return cost.cpu, cases_in(self.report)[0]

    def workload(self, arch: str, rounds: int, *flags: str) -> Path:
        program = self.folder / f"workload-{arch}-{rounds}{''.join(flags)}"
        if program.exists():
            return program
        run(compiler_for(arch), *BARE_FLAGS, *ARCH_FLAGS.get(arch, []), f"-DROUNDS={rounds}",
            *flags, "corpus/bare/start.S", WORKLOAD, "-o", program)
        return program

    def workload_of_length(self, arch: str, instructions: int) -> Path:
        """It runs about that many instructions."""
        trial_rounds = 200
        stops = self.check(self.workload(arch, trial_rounds), "cfi")[1]
        return self.workload(arch, max(1, round(instructions * trial_rounds / stops)))

    def check(self, program: Path, unwinder: str, *options: Word) -> tuple[float, int]:
        """Returns the CPU seconds and the stops of a run on one core."""
        seconds, case = self.run(program, "-u", unwinder, *options)
        # Any answer passes, so a cfi that did less would only look quicker.
        if unwinder == "cfi" and (case["lost_registers"] > 0 or
                                  case["recovered_frames"] < 0.95 * case["true_frames"]):
            raise Failure(f"cfi lost frames or registers in {program.name}")
        return seconds, case["stops"]

    def small_scenarios(self, count: int) -> Path:
        folder = self.folder / f"scenarios-{count}"
        folder.mkdir(exist_ok=True)
        for i in range(count):
            (folder / f"{i}.yaml").write_text(THREE_FRAMES)
        return folder

    def many_functions(self, count: int) -> Path:
        """A tree in which each function calls ten more, so that the stack stays shallow."""
        shapes = ["fp", "sp, size: 64, saves: 2", "alloca"]
        lines = ["functions:"]
        for i in range(count):
            calls = ", ".join(f"f{j}" for j in range(10 * i + 1, min(10 * i + 11, count)))
            lines.append(f"  f{i}: {{frame: {shapes[i % len(shapes)]}, calls: [{calls}]}}")
        path = self.folder / f"functions-{count}.yaml"
        path.write_text("\n".join(lines) + "\n")
        return path

    def every_report(self) -> list[Word]:
        return ["--json", self.report, "--junit", self.folder / "report.xml",
                "--html", self.folder / "report.html"]

    @property
    def report(self) -> Path:
        return self.folder / "report.json"
