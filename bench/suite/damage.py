"""Walks with damage, in times the CPU time of the same walks without"""
import bars
from commands import least_of_turns
from inputs import Inputs, nested_calls

EDITS = {
    "a return address": "{set: main.return_address, to: 0x1234}",
    "a saved frame pointer": "{set: f3.frame_pointer, to: 0x1234}",
    "an unreadable frame": "{unreadable: main}",
    "a copy of the stack": "{cut: 4096}",
}
DEEP = """functions:
  main: {{calls: f}}
  f: {{frame: sp, saves: 2, recurse: {}, calls: [g, g, g, g, g, g, g, g]}}
  g: {{}}
stop: g
"""


def compare(inputs: Inputs, arch: str, scenario: str, edits: dict[str, str]) -> None:
    paths = [inputs.write("intact.yaml", scenario)] + [
        inputs.write(f"{i}.yaml", f"{scenario}damage: {edit}\n")
        for i, edit in enumerate(edits.values())]
    intact, *damaged = least_of_turns(
        inputs.turns, paths, lambda path: inputs.run(path, "-u", "cfi", "--arch", arch)[0])
    for name, seconds in zip(edits, damaged):
        bars.at_most(f"{arch}, {name}", seconds / intact, 3,
                     f"{seconds:.2f} s against {intact:.2f} s")


def measure(inputs: Inputs) -> None:
    for arch in inputs.arches:
        edits = EDITS if arch == "x86_64" else dict(list(EDITS.items())[:1])
        compare(inputs, arch, nested_calls("frame: fp, saves: 2", inputs.scaled(40)), edits)
    compare(inputs, "x86_64", DEEP.format(10_000), {"10,000 frames": EDITS["a return address"]})
