"""Following a real process in both passes with hardly a walk, in times bare Unicorn's rate"""
import os
import shutil
from contextlib import chdir

import bars
from commands import TRUESTACK, Command, Word, least_of_turns, run
from inputs import MIB, PYTHON, PYTHON_ARGUMENTS, Inputs

# With a stop at each end, neither pass can be cut short.
BOTH_ENDS = ["--stop", "__libc_start_main@1", "--stop", "_exit"]


def compare(inputs: Inputs, name: str, turns: int, program: Word, *arguments: Word) -> None:
    commands: list[list[Word]] = [
        [os.path.abspath("build/bench/bare-process"), program, *arguments],
        [os.path.abspath(TRUESTACK), "run", program, "-u", "cfi", "-j", 1, "--share", ".",
         *BOTH_ENDS, "--", *arguments]]
    with chdir(inputs.folder):
        bare, ours = least_of_turns(turns, commands, lambda words: run(*words).cpu)
    bars.at_least(name, bare / ours, 1 / 4, f"{ours:.1f} s against {bare:.1f} s")


def walk_java(inputs: Inputs, java: str) -> None:
    cost = Command(TRUESTACK, "run", java, "-u", "hotspot", "-j", 1, "--share", inputs.folder,
                   "--from", "Loop.main", "--thread", "main", "--stop", "first", "--expect", "safe",
                   "--", "-cp", inputs.folder, "Loop").finish(watches_memory=True)
    bars.under("hotspot at each first visit: seconds", cost.cpu, 120)
    bars.under("hotspot at each first visit: MiB", cost.peak_bytes / MIB, 2048)


def measure(inputs: Inputs) -> None:
    compare(inputs, "Python", inputs.turns, PYTHON, *PYTHON_ARGUMENTS)
    java = shutil.which("java") or "java"
    if inputs.size < 1:
        compare(inputs, "a JVM that gives its version", 1, java, "-Xint", "-version")
        return
    run("javac", "-d", inputs.folder, "bench/programs/Loop.java")
    compare(inputs, "a JVM that compiles a loop", inputs.turns, java, "-cp", ".", "Loop")
    walk_java(inputs, java)
