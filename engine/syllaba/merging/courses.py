"""Merges what spans a course's files, which git cannot do: it hands its driver one file at a time."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from syllaba.course import jsontext, paths
from syllaba.course.difference import identical
from syllaba.course.document import Document, Element, read_document
from syllaba.course.jsontext import Style, Unreadable
from syllaba.course.order import steady
from syllaba.errors import Rejected
from syllaba.merging.documents import Merge, elements_of, give_keys
from syllaba.merging.files import favouring_each, merge_file, with_markers
from syllaba.merging.lists import OURS, THEIRS
from syllaba.merging.rivals import rekeyed, separate

Tree = Mapping[str, bytes]
"""A commit's course.json, and its version of each file for which `matters` holds and that a side changed."""
_Present = Callable[[str], bytes | None]
_Outcome = list[Any]
"""A file's JSON with our side of each collision, and with theirs. `None` is no file."""


class Settlement(NamedTuple):
    files: dict[str, bytes | None]
    """What to write, or with `None` to remove."""
    conflicts: list[str]
    notes: list[str]


def matters(path: str) -> bool:
    return paths.is_document(path) or (
        path.startswith(("translations/", paths.COMMENTS)) and path.endswith(".json")
    )


def settle(
    base: Tree, ours: Tree, theirs: Tree, local: int, present: _Present, *, is_guess: bool = False
) -> Settlement:
    """`local` is the side that nobody else has yet. What was edited since the merge stays.

    A merge that `is_guess` counts only if each file that their side changed is just as git would leave it.
    """
    trees, nothing = (base, ours, theirs), Settlement({}, [], [])
    if not all(paths.COURSE_FILE in tree for tree in trees):
        return nothing
    earlier, *sides = map(_documents, trees)
    give_keys(earlier, *sides)
    homes = [{each.root.key: each.root.file for each in documents} for documents in (earlier, *sides)]
    notes = list(_collisions(earlier, sides, present))
    separation = separate(earlier, sides, local)
    if not (notes := notes + separation.notes):
        return nothing
    by_file = _by_file(trees, homes)
    theirs_changed = (path for path in by_file if theirs.get(path) != base.get(path))
    if is_guess and not all(_is_among(present(path), by_file[path]) for path in theirs_changed):
        return nothing
    merge = Merge(earlier, *sides)
    if (one := merge.favouring(OURS)) is None or (other := merge.favouring(THEIRS)) is None:
        raise _unsettled(notes, "The two sides' moves and renames cannot be combined.")
    outcomes = {path: [one.get(path), other.get(path)] for path in {*by_file, *one, *other}}
    for path, versions in _rekeyed_files(trees, local, separation.keys):
        by_file[path] = [_alone(path, *(tree.get(path) for tree in trees))]
        outcomes[path] = _entries_merged(path, *versions)
    files, conflicts = {}, []
    for path, outcome in sorted(outcomes.items()):
        found, left_by_git = present(path), by_file.get(path, [None])
        style = Style.of(ours.get(path) or theirs.get(path) or ours[paths.COURSE_FILE])
        if found and b"\r\n" in found:
            style = style._replace(newline=b"\r\n")
        wanted = _content(style, outcome)
        if not _is_among(found, [wanted, *left_by_git]):
            if _is_among(wanted, left_by_git):
                continue
            if not (outcome := _with_later_edits(path, left_by_git[-1], found, outcome)):
                raise _unsettled(notes, f"{path} has been edited since the merge.")
            wanted = _content(style, outcome)
        if not _same(found, wanted):
            files[path] = wanted
        if not identical(*outcome):
            conflicts.append(path)
    return Settlement(files, conflicts, notes) if files else nothing


def _content(style: Style, outcome: _Outcome) -> bytes | None:
    if not identical(*outcome):
        return with_markers(style, *outcome)
    return None if outcome[OURS] is None else style.dump(outcome[OURS])


def _with_later_edits(path: str, left: bytes | None, found: bytes | None, outcome: _Outcome) -> _Outcome:
    """Nothing if those edits touch what is being settled, which someone has then begun to do by hand."""
    if not (left and found) or None in outcome:
        return []
    edited = []
    for each in map(Style().dump, outcome):
        try:
            one, other = favouring_each(path, left, found, each)
        except Unreadable:
            return []
        if not identical(one, other) or (identical(one, jsontext.parse(found)) and not _same(each, left)):
            return []
        edited.append(one)
    return edited


def _rekeyed_files(
    trees: tuple[Tree, ...], local: int, keys: dict[str, str]
) -> Iterator[tuple[str, list[bytes | None]]]:
    """The three versions of each file in which the local side's translations or comments follow new keys."""
    for path, own in trees[1 + local].items() if keys else ():
        versions = [tree.get(path) for tree in trees]
        if not paths.is_document(path) and own != versions[0] and (now := rekeyed(own, keys)) != own:
            versions[1 + local] = now
            yield path, versions


def _entries_merged(path: str, base: bytes | None, ours: bytes | None, theirs: bytes | None) -> _Outcome:
    if ours and theirs:
        return favouring_each(path, base, ours, theirs)
    return [jsontext.parse(ours or theirs or b"")] * 2


def _documents(tree: Tree) -> list[Document]:
    found = sorted(filter(paths.is_document, tree), key=lambda path: (path != paths.COURSE_FILE, path))
    return [read_document(path, tree[path]) for path in found]


def _by_file(trees: tuple[Tree, ...], homes: list[dict[str, str]]) -> dict[str, list[bytes | None]]:
    """What git may have left at each path: it follows a renamed file only if that has changed little."""
    left = {
        path: [_alone(path, *(tree.get(path) for tree in trees))]
        for path in set[str]().union(*trees)
        if paths.is_document(path)
    }
    base, ours, theirs = homes
    for key in base.keys() & ours.keys() & theirs.keys():
        if now := {ours[key], theirs[key]} - {base[key]}:
            followed = _alone(base[key], trees[0][base[key]], trees[1][ours[key]], trees[2][theirs[key]])
            left[base[key]].append(None)
            for path in now:
                left[path].append(followed)
    return left


def _alone(path: str, base: bytes | None, ours: bytes | None, theirs: bytes | None) -> bytes | None:
    if base in (ours, theirs) or ours == theirs:
        return theirs if ours == base else ours
    return merge_file(path, base or b"", ours, theirs).content if ours and theirs else ours or theirs


def _collisions(base: list[Document], documents: list[list[Document]], present: _Present) -> Iterator[str]:
    """Each element that one side took out of its file, and on which the other worked."""
    sides = [{each.key: each for each in elements_of(side)} for side in documents]
    unmoved = cache(_unmoved)
    for was in elements_of(base):
        now = [side.get(was.key) for side in sides]
        # A group may have been emptied into other screens before it was removed.
        gone = [(each, side) for side in sides for each in ([was] if was.key in side else was.walk())]
        if was.kind.local or not any(_has_left(each, side.get(each.key)) for each, side in gone):
            continue
        one, other = (each and (each.path, each.to_json()) for each in now)
        deeds = [_deed(was, each, unmoved) for each in now]
        git_followed = was.file and set(deeds) == {"renamed", "edited"} and present(was.file) is None
        if all(deeds) and not (git_followed or identical(one, other)):
            yield f"One side {deeds[OURS]} {was.id!r}, and the other {deeds[THEIRS]} it."


def _has_left(was: Element, now: Element | None) -> bool:
    if was.parent:
        return now is not None and now.root.key != was.root.key
    return now is None or now.file != was.file


def _deed(
    was: Element, now: Element | None, unmoved: Callable[[Element, Element, str], set[str]]
) -> str | None:
    if now is None:
        return "removed"
    if now.id != was.id:
        return "renamed"
    if _has_left(was, now) or (
        was.parent and now.parent and was.key not in unmoved(was.parent, now.parent, was.slot)
    ):
        return "moved"
    return None if identical(was.to_json(), now.to_json()) else "edited"


def _unmoved(was: Element, now: Element, slot: str) -> set[str]:
    return (
        steady(*([child.key for child in each.children.get(slot, ())] for each in (was, now)))
        if was.key == now.key
        else set()
    )


def _is_among(content: bytes | None, others: list[bytes | None]) -> bool:
    return any(_same(content, each) for each in others)


def _same(one: bytes | None, other: bytes | None) -> bool:
    if one and other and one != other:
        with suppress(Unreadable):
            return identical(jsontext.parse(one), jsontext.parse(other))
        return one.replace(b"\r\n", b"\n") == other.replace(b"\r\n", b"\n")
    return one == other


def _unsettled(notes: list[str], reason: str) -> Rejected:
    hint = "Check those elements by hand, or merge afresh and run this before you edit."
    return Rejected("unsettled", " ".join((*notes, reason)), hint)
