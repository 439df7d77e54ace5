"""The project's Markdown files: their generated parts, their links and their size."""
import os
import re
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DOCS = ROOT / "docs"
PAGE_LIMIT = 20
WORD_LIMIT = 26_000


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


def with_part(page: Path, name: str, body: str) -> str:
    """The page's text, with `body` between the marks of the part `name`."""
    before, start, rest = read(page).partition(f"<!--generated:{name}-->\n")
    _, end, after = rest.partition("<!--end-->\n")
    if not end:
        raise SystemExit(f"{page} has no part '{name}'")
    return f"{before}{start}\n{body.strip()}\n\n{end}{after}"


def project_files() -> Iterator[Path]:
    for folder, folders, names in os.walk(ROOT):
        # A build tree may have any name.
        folders[:] = sorted(name for name in folders if name not in (".git", "__pycache__")
                            and not Path(folder, name, "CMakeCache.txt").exists())
        yield from (Path(folder, name) for name in sorted(names))


def prose_of(page: Path) -> str:
    return re.sub(r"^ *```.*?^ *```$", "", read(page), flags=re.M | re.S)


def anchors_of(page: Path) -> set[str]:
    """As GitHub makes them."""
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
            for heading in re.findall(r"^#+ (.*)$", prose_of(page), re.M)}


def references_in(path: Path) -> Iterator[tuple[Path, str]]:
    """Each reference as written, after the file from whose folder it counts."""
    if path.suffix == ".md":
        for link in re.findall(r'(?:\]\(|src=")([^)":]+)[)"]', prose_of(path)):
            yield path, link
    # Comments and messages name a page by its path from the root.
    for page in re.findall(r"(?<![\w/.-])(?:[\w-]+/)+[\w-]+\.md(?:#[\w-]+)?", read(path)):
        if page.startswith("docs/") or (ROOT / page).parent.is_dir():
            yield ROOT / "README.md", page


def dead_links() -> Iterator[str]:
    for path in project_files():
        for base, link in dict.fromkeys(references_in(path)):
            name, _, anchor = link.partition("#")
            target = base.parent / name if name else base
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                yield f"{path.relative_to(ROOT)}: {link} leads nowhere"


def excesses() -> Iterator[str]:
    pages = [ROOT / "README.md", *DOCS.rglob("*.md")]
    words = sum(len(read(page).split()) for page in pages)
    if len(pages) > PAGE_LIMIT or words > WORD_LIMIT:
        yield (f"the manual has {len(pages)} pages and {words:,} words, "
               f"and may have {PAGE_LIMIT} and {WORD_LIMIT:,}")
