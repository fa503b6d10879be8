"""JSON files, read strictly and written back in their author's style."""

import codecs
import json
import re
from typing import Any, NamedTuple

import orjson

from syllaba import limits
from syllaba.errors import Rejected

_CONFLICT = re.compile(rb"^(<{7}|={7}|>{7})( |\r?$)", re.MULTILINE)
_TOKEN = re.compile(r'("(?:[^"\\]|\\.)*+")(\s*:)?|[{}]')
_ESCAPED_LETTER = re.compile(rb"(?<!\\)\\u(?!00[0-7])[0-9a-fA-F]{4}")


class Unreadable(Exception):
    """Why a file cannot be read as a whole."""

    def __init__(self, reason: str, fix: str, line: int | None = None, code: str = "unreadable-file") -> None:
        super().__init__(reason)
        self.reason = reason
        self.fix = fix
        self.line = line
        self.code = code

    def of_a_call(self) -> Rejected:
        code = "limit" if self.code == "limit" else "invalid-arguments"
        return Rejected(code, f"The call cannot be taken: {self.reason}.", self.fix)


def too_large() -> Unreadable:
    return Unreadable(
        f"it is larger than the limit of {limits.JSON_BYTES >> 20} MB", "Split its content.", code="limit"
    )


def too_deep() -> Unreadable:
    return Unreadable(
        f"it is nested deeper than the limit of {limits.JSON_DEPTH}", "Flatten it.", code="limit"
    )


def conflict_line(content: bytes) -> int | None:
    """The line of the first marker that a merge left behind."""
    marker = _CONFLICT.search(content) if b"<<<<<<<" in content or b">>>>>>>" in content else None
    return marker and content.count(b"\n", 0, marker.start()) + 1


def conflicted(line: int) -> Unreadable:
    fix = (
        "Finish the merge: keep what is wanted of both sides, and delete the <<<<<<<, ======= and >>>>>>>"
        " lines. `syllaba git install`, and `syllaba git settle` after a pull, merge what does not collide."
    )
    return Unreadable("it has conflict markers from a merge", fix, line, "conflict-markers")


def parse(content: bytes) -> Any:
    if len(content) > limits.JSON_BYTES:
        raise too_large()
    content = content.removeprefix(codecs.BOM_UTF8)
    try:
        value = orjson.loads(content)
    except orjson.JSONDecodeError as error:
        if line := conflict_line(content):
            raise conflicted(line) from None
        if "UTF-8" in error.msg:
            raise Unreadable("it is not UTF-8 text", "Save it as UTF-8.", 1) from None
        if "depth" in error.msg:
            raise too_deep() from None
        fix = "Correct the JSON there; look for a missing or extra comma, quote or bracket."
        raise Unreadable(f"it is not JSON ({error.msg}, column {error.colno})", fix, error.lineno) from None
    # orjson keeps the last of two equal keys, and the one that it drops takes its quotes along.
    if checked_dump(value).count(b'"') != content.count(b'"') or b"\\u0022" in content:
        _reject_repeated_key(content.decode())
    return value


def parse_again(content: bytes) -> Any:
    """For bytes that `parse` has taken before."""
    return orjson.loads(content.removeprefix(codecs.BOM_UTF8))


def checked_dump(value: Any) -> bytes:
    """The value as compact JSON, if it is within the limit on nesting."""
    try:
        content = orjson.dumps(value)
    except orjson.JSONEncodeError as error:
        if "Recursion" in str(error):
            raise too_deep() from None
        raise Unreadable(f"it is not JSON ({error})", "Use only JSON values and valid Unicode.") from None
    if content.count(b"[") + content.count(b"{") > limits.JSON_DEPTH:
        level = [value]
        for _ in range(limits.JSON_DEPTH):
            members = (each.values() if isinstance(each, dict) else each for each in level)
            level = [inner for each in members for inner in each if isinstance(inner, dict | list)]
        if level:
            raise too_deep()
    return content


def _reject_repeated_key(text: str) -> None:
    objects: list[set[str]] = []
    for token in _TOKEN.finditer(text):
        if token[0] == "{":
            objects.append(set())
        elif token[0] == "}":
            objects.pop()
        elif token[2]:
            key = orjson.loads(token[1])
            if key in objects[-1]:
                line = text.count("\n", 0, token.start()) + 1
                raise Unreadable(f"it repeats the key {token[1]}", "Keep one of the two.", line)
            objects[-1].add(key)


class Style(NamedTuple):
    indent: bytes | None = b"  "
    """`None` for a file on one line."""
    newline: bytes = b"\n"
    bom: bool = False
    last_newline: bool = True
    escaped: bool = False

    @classmethod
    def of(cls, content: bytes) -> "Style":
        indented = re.search(rb"\n([ \t]+)\S", content)
        return cls(
            indent=indented[1] if indented else b"" if b"\n" in content.strip() else None,
            newline=b"\r\n" if b"\r\n" in content else b"\n",
            bom=content.startswith(codecs.BOM_UTF8),
            last_newline=content.endswith(b"\n"),
            escaped=b"\\u" in content and content[3:].isascii() and bool(_ESCAPED_LETTER.search(content)),
        )

    def dump(self, value: Any) -> bytes:
        if self.indent is None:
            content = json.dumps(value, ensure_ascii=False).encode()
        else:
            content = orjson.dumps(value, option=orjson.OPT_INDENT_2)
            if (unit := self.indent) != b"  ":
                content = re.sub(rb"\n( +)", lambda run: b"\n" + unit * (len(run[1]) // 2), content)
        if self.escaped:
            content = re.sub(
                r"[^\x00-\x7f]+", lambda run: json.dumps(run[0])[1:-1], content.decode()
            ).encode()
        if self.last_newline:
            content += b"\n"
        return codecs.BOM_UTF8 * self.bom + content.replace(b"\n", self.newline)
