"""The other references, in times the CPU time that cfi takes for each frame"""
from pathlib import Path

import bars
from commands import Word, least_of_turns
from inputs import Inputs, nested_calls


def seconds_for_a_frame(inputs: Inputs, words: list[Word]) -> float:
    seconds, case = inputs.run(*words)
    frames: int = case["recovered_frames"]
    return seconds / frames


def compare(inputs: Inputs, arch: str, usual: Path, others: dict[str, Path], what: str) -> None:
    commands: list[list[Word]] = [[path, "-u", unwinder, "--arch", arch]
                                  for unwinder, path in [("cfi", usual), *others.items()]]
    cfi, *times = least_of_turns(inputs.turns, commands,
                                 lambda words: seconds_for_a_frame(inputs, words))
    for unwinder, seconds in zip(others, times):
        bars.at_most(f"{unwinder}, {what}", seconds / cfi, 2,
                     f"{1e9 * seconds:.0f} ns against {1e9 * cfi:.0f} ns")


def measure(inputs: Inputs) -> None:
    for arch, flag, unwinders in (("x86_64", "-Wa,--gsframe", ["hotspot", "win64", "sframe"]),
                                  ("arm", "-funwind-tables", ["ehabi"])):
        program = inputs.workload(arch, inputs.scaled(1000), flag)
        compare(inputs, arch, program, dict.fromkeys(unwinders, program), "the workload")

    def calls(name: str, keys: str) -> Path:
        return inputs.write(f"{name}.yaml", nested_calls(keys, inputs.scaled(40)))

    usual = calls("cfi", "frame: sp, size: 64, saves: 2")
    compare(inputs, "x86_64", usual, {"win64": calls("win64", "frame: win64, size: 64, saves: 2"),
                                      "hotspot": calls("hotspot", "frame: hotspot.compiled")},
            "frames of its own")
