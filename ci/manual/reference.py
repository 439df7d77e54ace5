"""The lists of options and of scenario keys, from the programs that hold their tables."""
import re
import subprocess
from pathlib import Path


def output_of(program: Path, *arguments: str) -> str:
    return subprocess.run([program, *arguments], check=True, stdout=subprocess.PIPE,
                          text=True).stdout


def options(build: Path) -> str:
    """The help of every command, with each option once, under the commands that share it."""
    truestack = build / "truestack"
    synopses = re.findall(r"^  (truestack (\w+) .*)$", output_of(truestack, "--help"), re.M)
    takers: dict[str, list[str]] = {}
    for _, command in synopses:
        for line in re.findall(r"^ +-.*$", output_of(truestack, command, "--help"), re.M):
            takers.setdefault(line, []).append(command)
    groups: dict[str, list[str]] = {}
    for line, commands in takers.items():
        heading = "all" if len(commands) == len(synopses) else ",".join(commands)
        groups.setdefault(heading, []).append(line)
    lines = ["```text", *(synopsis for synopsis, _ in synopses), ""]
    for heading, group in groups.items():
        lines += [f"{heading}:", *group]
    return "\n".join(lines + ["```"])


def keys(build: Path) -> str:
    """Without those of `core`, which come last: only `import` writes them."""
    return output_of(build / "truestack-keys", "markdown").partition("### `core`")[0]
