"""Every one-token change of a C file. It relies on the layout that clang-format gives."""
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

OPERATORS = {
    "<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "!=", "!=": "==", "&&": "||", "||": "&&",
    "+": "-", "-": "+", "*": "+", "/": "*", "%": "/", "<<": ">>", ">>": "<<", "&": "|", "|": "&",
    "^": "|", "+=": "-=", "-=": "+=", "|=": "&=", "&=": "|=",
}
WORDS = {"true": "false", "false": "true", "int64_t": "uint64_t", "int32_t": "uint32_t"}

NOT_CODE = re.compile(r"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|^\#[^\n]*""",
                      re.DOTALL | re.MULTILINE)
# Only binary operators have a space on both sides.
OPERATOR = re.compile(r"(?<=\s)[-+*/%<>=!&|^]{1,2}(?=\s)")
WORD = re.compile(rf"\b(?:{'|'.join(WORDS)})\b")
NUMBER = re.compile(r"\b(?:0x[0-9a-f]+|[1-9][0-9]*|0)(?=[UL]*\b)")
NEGATION = re.compile(r"[!~](?=[\w(*])")
STATEMENT = re.compile(r"(?<=    )[*a-z_][\w.>\[\]-]*(?:\(| [-+|&]?= |\+\+|--)[^\n]*(?=;\n)")
CASE = re.compile(r"(?<=    )case \w+:(?=\n)")


@dataclass(frozen=True)
class Mutant:
    path: Path
    start: int
    end: int
    replacement: str

    def source(self) -> str:
        text = self.path.read_text()
        return text[:self.start] + self.replacement + text[self.end:]

    def line_number(self) -> int:
        return self.path.read_text().count("\n", 0, self.start) + 1

    def change(self) -> str:
        """Its line, as in `depth [> => >=] 0`. That stays the same when other lines move."""
        text = self.path.read_text()
        before = text[text.rfind("\n", 0, self.start) + 1:self.start]
        after = text[self.end:text.index("\n", self.end)]
        return f"{before}[{text[self.start:self.end]} => {self.replacement}]{after}".strip()


def mutants_of(path: Path) -> Iterator[Mutant]:
    code = NOT_CODE.sub(lambda match: re.sub(r"[^\n]", "_", match[0]), path.read_text())
    for match in OPERATOR.finditer(code):
        if match[0] in OPERATORS:
            yield Mutant(path, *match.span(), OPERATORS[match[0]])
    for match in WORD.finditer(code):
        yield Mutant(path, *match.span(), WORDS[match[0]])
    for match in NUMBER.finditer(code):
        yield Mutant(path, *match.span(), str(int(match[0], 0) + 1))
    for pattern in (NEGATION, STATEMENT, CASE):
        for match in pattern.finditer(code):
            yield Mutant(path, *match.span(), "")
