"""Joins the player's modules and stylesheets, so that building a course needs no Node.

The modules share one scope. So they use only `import { a, b } from "./x.js"` and `export` before a
declaration, and no two declare the same name.
"""

import hashlib
import posixpath
import re
from contextlib import suppress
from functools import cache
from pathlib import Path

PLAYER = Path(__file__).parent / "player"
NARRATION = "narration/narrate.js"
_STYLES = Path(__file__).parent / "styles"
_SHEETS = ("base", "pieces", "menu", "shell", "prose", "content", "panels", "questions", "results", "presets")
_IMPORT = re.compile(r'\nimport \{[\w\s,]*\} from "(.+)";(?=\n)')
_STRING = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
_COMMENT = r"/\*(?s:.*?)\*/"
# As the formatter leaves a script, each statement has its semicolon, and a dividing / has a space after it.
_PATTERN = r"/(?![\s/*])(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n\[])+/"
_SCRIPT = rf"({_STRING}|`[^`]*`|{_PATTERN})|{_COMMENT}|//.*|\nexport "
_STYLE = rf"({_STRING})|{_COMMENT}"
_SCRIPT_SPACE = r" (?:(?<![\w$] )(?<![+-] )|(?![\w$#+-]))"
_STYLE_SPACE = r" (?:(?<=[{};:,(] )|(?=[{});]))"


def _compact(source: str, pieces: str, needless_space: str) -> str:
    """Without comments and needless spaces. A literal is set aside meanwhile."""
    parts = re.split(pieces, source)
    literals = filter(None, parts[1::2])
    parts[1::2] = ("\0" if literal else " " for literal in parts[1::2])
    code = re.sub(needless_space, "", " ".join("".join(parts).split()))
    return "".join(piece + next(literals, "") for piece in code.split("\0"))


def _compacted(name: str, source: str, *patterns: str) -> str:
    """Kept where Python keeps compiled modules, and like those done without if it must be."""
    stamp = hashlib.sha256(Path(__file__).read_bytes() + source.encode()).hexdigest()
    file = Path(__file__).with_name("__pycache__") / name.replace("/", "-")
    with suppress(OSError, ValueError):
        # The stamp comes last, so a file that is still being written has none.
        if (kept := file.read_bytes().decode()).endswith(stamp):
            return kept.removesuffix(stamp)
    compact = _compact(source, *patterns)
    with suppress(OSError):
        file.parent.mkdir(exist_ok=True)
        file.write_bytes((compact + stamp).encode())
    return compact


def joined(*entries: str) -> str:
    """Each module after all that it needs."""
    seen: set[str] = set()

    def whole(name: str) -> str:
        if name in seen:
            return ""
        seen.add(name)
        pieces = _IMPORT.split("\n" + (PLAYER / name).read_text(encoding="utf-8"))
        needed = (posixpath.join(posixpath.dirname(name), each) for each in pieces[1::2])
        return "".join(whole(posixpath.normpath(each)) for each in needed) + "".join(pieces[::2])

    return f'(() => {{\n"use strict";\n{"".join(map(whole, entries))}}})();\n'


@cache
def script(entry: str, *, narrated: bool = False) -> str:
    entries = (NARRATION, entry) if narrated else (entry,)
    return _compacted("+".join(entries), joined(*entries), _SCRIPT, _SCRIPT_SPACE) + "\n"


@cache
def styles(*, narrated: bool = False) -> str:
    """In a layer, so that any rule of the author's wins."""
    sheets = (*_SHEETS, "narration") if narrated else _SHEETS
    css = "".join((_STYLES / f"{name}.css").read_text(encoding="utf-8") for name in sheets)
    return f"@layer player{{{_compacted(f'{sheets[-1]}.css', css, _STYLE, _STYLE_SPACE)}}}\n"
