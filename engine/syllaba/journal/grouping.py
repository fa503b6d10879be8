"""Which directly edited files make one batch: those that cannot be undone apart."""

from collections.abc import Hashable

from syllaba.course.document import Document
from syllaba.course.references import references

Clues = set[Hashable]


def clues(old: dict[str, Document | None], new: dict[str, Document | None]) -> dict[str, Clues]:
    """For each file, the elements that came or went, and the ids that came or went and that it names."""
    ids = {path: _ids(old[path]) ^ _ids(new[path]) for path in new}
    changed_ids = set().union(*ids.values())
    return {
        path: {
            *(("key", key) for key in _keys(old[path]) ^ _keys(new[path])),
            *(("id", id) for id in ids[path] | (_named(old[path]) ^ _named(new[path])) & changed_ids),
        }
        for path in new
    }


def groups(clues: dict[str, Clues]) -> list[list[str]]:
    """Files that share a clue, directly or through others."""
    files_with: dict[Hashable, list[str]] = {}
    for path, own in clues.items():
        for clue in own:
            files_with.setdefault(clue, []).append(path)
    found, seen = [], set()
    for first in clues:
        if first not in seen:
            seen.add(first)
            group = [first]
            for path in group:
                linked = {other for clue in clues[path] for other in files_with.pop(clue, ())} - seen
                seen |= linked
                group += linked
            found.append(sorted(group))
    return found


def _keys(document: Document | None) -> set[str]:
    return {each.key for each in document.root.walk()} if document else set()


def _ids(document: Document | None) -> set[str]:
    return {each.address for each in document.root.walk()} if document else set()


def _named(document: Document | None) -> set[str]:
    elements = document.root.walk() if document else []
    linked = {found.name for each in elements for found in references(each) if found.kind == "id"}
    return linked.union(*(each.listed for each in elements))
