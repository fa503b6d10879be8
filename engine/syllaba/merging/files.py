"""Merges a JSON file of a course as git hands it over, and marks only what truly collides."""

import re
from typing import Any, NamedTuple

from syllaba.course import jsontext, keyed_files, paths
from syllaba.course.difference import identical
from syllaba.course.document import read_document
from syllaba.course.jsontext import Style
from syllaba.merging.documents import Merge, give_keys
from syllaba.merging.lists import OURS, THEIRS
from syllaba.merging.markers import marked
from syllaba.merging.values import Values

_IN_COURSE = re.compile(
    r"(?:^|/)(translations/[^/]+/(?:screens/)?[^/]+|(?:screens|media|comments/[^/]+)/[^/]+|(?:course|plan)\.json)$"
)


class Merged(NamedTuple):
    content: bytes
    conflicted: bool


def merge_file(path: str, base: bytes, ours: bytes, theirs: bytes) -> Merged:
    """`path` starts at the repository. `base` is empty if both made the file. Raises `Unreadable`."""
    inner = found[1] if (found := _IN_COURSE.search(path)) else path
    one, other = favouring_each(inner, base or None, ours, theirs)
    style = Style.of(ours)
    if not identical(one, other):
        return Merged(with_markers(style, one, other), True)
    unchanged = (each for each in (ours, theirs) if identical(jsontext.parse_again(each), one))
    return Merged(next(unchanged, None) or style.dump(one), False)


def favouring_each(path: str, base: bytes | None, ours: bytes, theirs: bytes) -> list[Any]:
    """The merged file twice: with our side of each collision, and with theirs."""
    if paths.is_document(path):
        earlier = [read_document(path, base)] if base else []
        sides = [read_document(path, ours)], [read_document(path, theirs)]
        give_keys(earlier, *sides)
        merge = Merge(earlier, *sides)
        results = (merge.favouring(side) for side in (OURS, THEIRS))
        return [
            files[path] if files else own.root.to_json() for files, (own,) in zip(results, sides, strict=True)
        ]
    if keyed_files.is_keyed(path):
        versions = [keyed_files.entries_in(each) for each in (base, ours, theirs)]
        return [_merged_entries(Values(side, is_prose=True), versions) for side in (OURS, THEIRS)]
    values = base and jsontext.parse(base), jsontext.parse(ours), jsontext.parse(theirs)
    return [Values(side).merged(*values) or {} for side in (OURS, THEIRS)]


def _merged_entries(values: Values, versions: list[keyed_files.Entries]) -> dict[str, Any]:
    names = sorted(set[str]().union(*versions))
    merged = {name: values.merged_entry(*(each.get(name) for each in versions)) for name in names}
    entries = {name: entry for name, entry in merged.items() if entry is not None}
    return {"format": keyed_files.FORMAT, "entries": entries}


def with_markers(style: Style, one: Any, other: Any) -> bytes:
    """A side that is `None` has no such file."""
    # On one line, or with a BOM after a marker, the conflict could not be settled by deleting lines.
    lined = Style(style.indent or b"  ", style.newline, escaped=style.escaped)
    ours, theirs = ("" if each is None else lined.dump(each).decode() for each in (one, other))
    return marked(ours, theirs, style.newline.decode()).encode()
