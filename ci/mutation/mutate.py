"""Every one-token change of a C file. It relies on the layout that clang-format gives."""
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Iterable, Iterator

OPERATORS = {
    "<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "!=", "!=": "==", "&&": "||", "||": "&&",
    "+": "-", "-": "+", "*": "+", "/": "*", "%": "/", "<<": ">>", ">>": "<<", "&": "|", "|": "&",
    "^": "|", "+=": "-=", "-=": "+=", "|=": "&=", "&=": "|=",
}
WORDS = {
    "true": "false", "false": "true", "int64_t": "uint64_t", "int32_t": "uint32_t",
    "dwarf_uleb": "dwarf_sleb", "dwarf_sleb": "dwarf_uleb",
    "dwarf_unsigned": "dwarf_signed", "dwarf_signed": "dwarf_unsigned",
}

NOT_CODE = re.compile(r"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|^\#[^\n]*""",
                      re.DOTALL | re.MULTILINE)
# Only binary operators have a space on both sides.
OPERATOR = re.compile(r"(?<=\s)[-+*/%<>=!&|^]{1,2}(?=\s)")
WORD = re.compile(rf"\b(?:{'|'.join(WORDS)})\b")
NUMBER = re.compile(r"\b(?:0x[0-9a-f]+|[1-9][0-9]*|0)(?=[UL]*\b)")
NEGATION = re.compile(r"[!~](?=[\w(*])")
STATEMENT = re.compile(r"(?<=    )[*a-z_][\w.>\[\]-]*(?:\(| [-+|&]?= |\+\+|--)[^\n]*(?=;\n)")
CASE = re.compile(r"(?<=    )case \w+:(?=\n)")
# The name on the first line of a function or a table.
DEFINITION = re.compile(r"^(?=[a-z_])(?:__attribute__\(\(.*\)\) )?[^(=\n]*?(\w+)(?:\(|\[| =| \{)",
                        re.MULTILINE)


@dataclass(frozen=True)
class Mutant:
    path: Path
    start: int
    end: int
    replacement: str
    line: int
    # As in `PATH read_leb: if (bits [< => <=] 64)`. It stays the same when other lines move.
    name: str


def mutated(path: Path, mutants: Iterable[Mutant]) -> str:
    """The file with all these changes, which must not overlap."""
    text = path.read_text()
    for mutant in sorted(mutants, key=lambda mutant: -mutant.start):
        text = text[:mutant.start] + mutant.replacement + text[mutant.end:]
    return text


def changes_in(code: str) -> Iterator[tuple[int, int, str]]:
    for match in OPERATOR.finditer(code):
        if match[0] in OPERATORS:
            yield *match.span(), OPERATORS[match[0]]
    for match in WORD.finditer(code):
        yield *match.span(), WORDS[match[0]]
    for match in NUMBER.finditer(code):
        yield *match.span(), str(int(match[0], 0) + 1)
    for pattern in (NEGATION, STATEMENT, CASE):
        for match in pattern.finditer(code):
            yield *match.span(), ""


def mutants_of(path: Path) -> Iterator[Mutant]:
    text = path.read_text()
    code = NOT_CODE.sub(lambda match: re.sub(r"[^\n]", "$", match[0]), text)
    seen: Counter[str] = Counter()
    for start, end, replacement in sorted(changes_in(code)):
        definitions = [match[1] for match in DEFINITION.finditer(code) if match.start() <= start]
        before = text[text.rfind("\n", 0, start) + 1:start].lstrip()
        after = text[end:text.index("\n", end)]
        name = (f"{path} {definitions[-1] if definitions else ''}: "
                f"{before}[{text[start:end]} => {replacement}]{after}")
        seen[name] += 1
        yield Mutant(path, start, end, replacement, text.count("\n", 0, start) + 1,
                     name if seen[name] == 1 else f"{name} #{seen[name]}")
