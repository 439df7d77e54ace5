"""libgcc on other architectures, in times the rate of the build that $RELEASED_TRUESTACK names"""
import os

import bars
from commands import Word
from inputs import Inputs
from walked import SCENARIOS, rate, ten_deep

# 0.1 has no ARM, and cannot run SPARC's C library.
NEW = ["arm, static", "arm, scenarios", "sparcv9, static"]


def measure(inputs: Inputs) -> None:
    released = os.environ.get("RELEASED_TRUESTACK")
    for arch in inputs.arches:
        if arch == "x86_64":
            continue
        # Formatting is where its stack is deepest.
        static = [ten_deep(inputs, arch, 1, "-static").path, "--stop", "__vfprintf_internal",
                  "--max-stops", inputs.scaled(1500)]
        walked: dict[str, list[Word]] = {"static": static, "scenarios": [*SCENARIOS, "--arch", arch]}
        for name, words in walked.items():
            ours = rate(inputs, "libgcc", *words)
            if released and f"{arch}, {name}" not in NEW:
                theirs = rate(inputs, "libgcc", *words, truestack=released)
                bars.at_least(f"{arch}, {name}", ours / theirs, 10,
                              f"{ours:,.0f}/s against {theirs:,.0f}/s")
            else:
                bars.yardstick(f"{arch}, {name}", ours, "stops a second")
