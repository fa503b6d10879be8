"""Joins the player's modules and stylesheets, so that building a course needs no Node.

The modules share one scope. So they use only `import { a, b } from "./x.js"` and `export` before a
declaration, and no two declare the same name.
"""

import posixpath
import re
from functools import cache
from pathlib import Path

PLAYER = Path(__file__).parent / "player"
_STYLES = Path(__file__).parent / "styles"
_SHEETS = ("base", "shell", "prose", "content", "questions", "presets")
_IMPORT = re.compile(r'^import \{[\w\s,]*\} from "(.+)";\n', re.MULTILINE)
_LEFT_OUT = re.compile(r"^ *(?:/\*\*?\s(?s:.*?)\*/|//.*)\n|^export |^ +|^\n", re.MULTILINE)


@cache
def script(entry: str) -> str:
    seen: set[str] = set()

    def joined(name: str) -> str:
        if name in seen:
            return ""
        seen.add(name)
        source = (PLAYER / name).read_text(encoding="utf-8")
        needed = (posixpath.join(posixpath.dirname(name), each) for each in _IMPORT.findall(source))
        return "".join(joined(posixpath.normpath(each)) for each in needed) + _IMPORT.sub("", source)

    return f'(() => {{\n"use strict";\n{_LEFT_OUT.sub("", joined(entry))}}})();\n'


def styles() -> str:
    """In a layer, so that any rule of the author's wins."""
    css = "".join((_STYLES / f"{name}.css").read_text(encoding="utf-8") for name in _SHEETS)
    return f"@layer player {{\n{_LEFT_OUT.sub('', css)}}}\n"
