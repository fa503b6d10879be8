"""What each connection has read, so that it cannot overwrite a newer value that it never saw."""

from typing import TYPE_CHECKING, Any

import orjson

from syllaba.course.document import Element
from syllaba.errors import Rejected

if TYPE_CHECKING:
    from syllaba.journal.past import Past
    from syllaba.journal.revision import Revision

_REMEMBERED = 50_000


def stale(name: str, current: dict[str, Any], cause: str) -> Rejected:
    hint = "Its value now is in `current`. Work your change into that, and call again."
    return Rejected("stale", f"{name} {cause}.", hint, current=current)


def entry_key(path: str, name: str) -> str:
    """What an entry of a keyed file is read as."""
    return f"{path}#{name}"


def _print(value: object) -> int:
    return hash(orjson.dumps(value))


class Seen:
    def __init__(self) -> None:
        self._fields: dict[tuple[str, str], dict[str, int]] = {}
        self.marks: set[tuple[str, str, str]] = set()
        """The connection, section and batch of each mark that a caller limited to a section made."""

    def read(self, connection: str, key: str, values: dict[str, Any]) -> None:
        self._fields.pop((connection, key), None)
        self._fields[connection, key] = {name: _print(value) for name, value in values.items()}
        if len(self._fields) > _REMEMBERED:
            del self._fields[next(iter(self._fields))]

    def check(self, connection: str, revision: "Revision", past: "Past") -> None:
        """Reject a change to a field that is not as it was read. The rejection shows it, and so reads it."""
        from syllaba.course.difference import FILE

        for step in revision.steps if self._fields else ():
            key, name = step.part
            if (seen := self._fields.get((connection, key))) is None or not (
                step.part.is_field or name == FILE
            ):
                continue
            value = step.old.data.get(name) if step.old else step.before and step.before.hash
            if seen.get(name, _print(None)) != _print(value):
                seen[name] = _print(value)
                author = next((change.author for change in past.edits(step.part)), "someone else")
                cause = f"was changed by {author} after you read it"
                if step.old:
                    raise stale(f"{name} of {step.old.address!r}", {name: value}, cause)
                raise stale(key, {"text": revision.course_before.text_of(key)}, cause)
        for path, changed in revision.entries.items() if self._fields else ():
            for name, before, after in changed or ():
                self._check_entry(connection, entry_key(path, name), before or {}, after or {})

    def _check_entry(self, connection: str, key: str, before: dict[str, Any], after: dict[str, Any]) -> None:
        """A translation replaces the wording that was read, and is made from the source that was."""
        if (seen := self._fields.get((connection, key))) is None or "text" not in after:
            return
        current = {"source": after.get("source"), "text": before.get("text")}
        if changed := [name for name, value in current.items() if seen[name] != _print(value)]:
            self.read(connection, key, current)
            cause = "has changed since you read it"
            raise stale(f"The {changed[0]} of {key.partition('#')[2]}", current, cause)

    def wrote(self, connection: str, revision: "Revision") -> None:
        """A connection knows what it wrote itself."""
        if not self._fields:
            return
        from syllaba.course.difference import FILE

        old: dict[str, Element] = {
            e.key: e for each in revision.old.values() if each for e in each.root.walk()
        }
        for element in (e for each in revision.new.values() if each for e in each.root.walk()):
            if (seen := self._fields.get((connection, element.key))) is not None and element.key in old:
                was = old[element.key].fields
                for name in was | element.fields:
                    if seen.get(name, _print(None)) == _print(was.get(name)):
                        seen[name] = _print(element.data.get(name))
        for path, changed in revision.entries.items():
            for name, _, after in changed or ():
                if (seen := self._fields.get((connection, entry_key(path, name)))) is not None:
                    seen["text"] = _print((after or {}).get("text"))
        for path, (_, version) in revision.files.items():
            if (seen := self._fields.get((connection, path))) is not None:
                seen[FILE] = _print(version and version.hash)
