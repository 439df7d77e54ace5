"""Builds the reference walkers as plug-ins, with mutants in them."""
import itertools
import subprocess
from collections.abc import Sequence
from pathlib import Path

from mutate import Mutant, mutated

BUILD = Path("build")
CAPSTONE = subprocess.run(["pkg-config", "--cflags", "capstone"], capture_output=True,
                          text=True).stdout.split()
COMPILE = ["cc", "-std=c11", "-D_GNU_SOURCE", "-O1", "-fPIC", "-w", "-pipe", "-ffunction-sections",
           "-fdata-sections", "-I.", "-Iunwinders", "-Iinclude", *CAPSTONE, "-x", "c", "-c", "-"]

# Each walker, with the folders that it adds to the one that it builds on.
WALKERS = {
    "cfi": (["tables/dwarf", "unwinders/cfi"], None),
    "win64": (["tables/win64", "unwinders/win64"], "cfi"),
    "ehabi": (["tables/ehabi", "unwinders/ehabi"], "cfi"),
    "sframe": (["tables/sframe", "unwinders/sframe"], "cfi"),
    "hotspot": (["unwinders/hotspot"], "win64"),
    "jikes": (["unwinders/jikes", "unwinders/managed"], "win64"),
    "maxine": (["unwinders/maxine", "unwinders/managed"], "win64"),
    "azul": (["unwinders/azul", "unwinders/managed"], "win64"),
}
# The runtimes' walkers, each with the options that reach the rest of its code.
RUNTIMES = {
    "hotspot": [":slots", ":java", ":methods", ""],
    "jikes": ["", ":limit=2"],
    "maxine": ["", ":limit=2"],
    "azul": ["", ":limit=2"],
}


def own_sources(walker: str) -> list[Path]:
    return sorted(path for folder in WALKERS[walker][0] for path in Path(folder).glob("*.c"))


def sources_of(walker: str) -> list[Path]:
    base = WALKERS[walker][1]
    inherited = [path for path in sources_of(base)
                 if path != Path("unwinders", base, f"{base}.c")] if base else []
    return inherited + own_sources(walker)


class Builder:
    """Keeps each object and plug-in of one walker in `folder`, so that none is made twice."""

    def __init__(self, walker: str, folder: Path) -> None:
        self.walker = walker
        self.folder = folder
        self.sources = sources_of(walker)
        self.numbers = itertools.count()
        self.objects: dict[tuple[Path, frozenset[Mutant]], Path | None] = {}
        self.plugins: dict[frozenset[Mutant], Path | None] = {}
        # With nothing else exported, the linker drops the code that no walk can reach.
        self.exports = folder / "exports"
        self.exports.write_text("{ global: truestack_describe; local: *; };\n")

    def make(self, command: Sequence[str | Path], suffix: str, source: str = "") -> Path | None:
        out = self.folder / f"{next(self.numbers)}{suffix}"
        done = subprocess.run([*command, "-o", out], input=source, text=True, capture_output=True)
        return None if done.returncode else out

    def compile(self, path: Path, mutants: Sequence[Mutant]) -> Path | None:
        key = path, frozenset(mutant for mutant in mutants if mutant.path == path)
        if key not in self.objects:
            self.objects[key] = self.make(COMPILE, ".o", mutated(*key))
        return self.objects[key]

    def plugin(self, mutants: Sequence[Mutant]) -> Path | None:
        """None if it does not compile."""
        key = frozenset(mutants)
        if key not in self.plugins:
            objects = [self.compile(path, mutants) for path in self.sources]
            self.plugins[key] = None if None in objects else self.make(
                ["cc", "-shared", "-s", "-fno-use-linker-plugin", *filter(None, objects),
                 BUILD / "support/libtruestack_support.a", "-lcapstone",
                 f"-Wl,-z,defs,--gc-sections,--version-script={self.exports}"], ".so")
        return self.plugins[key]

    def variants_of(self, plugin: Path) -> list[str]:
        return [f"{plugin}{options}" for options in RUNTIMES.get(self.walker, [""])]

    def changes_code(self, mutant: Mutant) -> bool:
        changed, original = self.plugin([mutant]), self.plugin([])
        return bool(changed and original and changed.read_bytes() != original.read_bytes())
