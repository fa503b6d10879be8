"""Takes in what a translator or a model has returned. Every unit is accounted for."""

from collections import Counter
from collections.abc import Callable
from typing import Any, Literal

from syllaba.course.draft import Draft
from syllaba.course.view import CourseView
from syllaba.errors import Rejected
from syllaba.translation import tags
from syllaba.translation.editing import Editor
from syllaba.translation.exchange import (
    Incoming,
    Returned,
    course_mark,
    fingerprint,
    is_alike,
    loose,
    unit_id,
)
from syllaba.translation.markup import Form
from syllaba.translation.pieces import Code, Piece, is_blank, joined, meant, pieces_of, unpadded
from syllaba.translation.selecting import elements_within
from syllaba.translation.store import Standing, in_any_position

_COUNTED = ("imported", "unchanged", "untranslated")
_LISTED = ("stale", "outdated", "kept", "replaced", "gone", "like_source")
Later = Literal["outdated", "kept", "replaced"]
"""The list for a text that both the translator and the course have changed. Only the last is taken."""


def language_of(view: CourseView, incoming: Incoming, asked: str | None) -> str:
    """Tools turn fr into fr-FR unasked, and agencies turn it into de on purpose."""
    exported = next(
        (tags.canonical(each.check.language) for each in incoming.units if each.check.language), None
    )
    declared = incoming.language or exported
    if asked is not None:
        language = tags.target(view, asked)
        if declared and tags.primary(declared) != tags.primary(language):
            message = f"The file is in {declared}, and not in {language}."
            raise Rejected("wrong-language", message, "Leave the language out, or correct it in the file.")
        return language
    if declared is None:
        raise Rejected("bad-language", "The file does not say its language.", "Name it with --language.")
    known = [exported] if exported else tags.translated_into(view)
    kin = [each for each in known if tags.primary(each) == tags.primary(declared)]
    if kin and declared not in kin:
        message = (
            f"The file says {declared}, but {'was exported for' if exported else 'the course has'} {kin[0]}."
        )
        raise Rejected("wrong-language", message, f"Say which is meant: --language {kin[0]} or {declared}.")
    return tags.target(view, declared)


class Intake:
    def __init__(
        self, draft: Draft, language: str, *, later: Later = "kept", within: str | None = None
    ) -> None:
        self._later, self._primary = later, tags.primary(language)
        self._draft, self.editor = draft, Editor(draft, language)
        found = self.editor.translation.of_all(elements_within(draft, within))
        self._by_id = {unit_id(each.text.name): each for each in found if each.text.form is not Form.MEDIA}
        self._by_lower_id = {id.lower(): each for id, each in self._by_id.items() if not id.islower()}
        self._in_lists = {
            (in_any_position(id), loose(each.source)): each
            for id, each in self._by_id.items()
            if in_any_position(id) != id
        }
        self._given: dict[int, str] = {}
        self._counts = Counter[str]()
        self._named: dict[str, list[str]] = {name: [] for name in _LISTED}
        self.problems: list[dict[str, str]] = []

    def knows(self, id: str) -> bool:
        return id in self._by_id

    def _find(self, unit: Returned) -> Standing | None:
        lower = unit.id.lower()
        own = self._by_id.get(unit.id) or self._by_id.get(lower) or self._by_lower_id.get(lower)
        source = joined(unit.source)
        if own and is_alike(own.source, source):
            return own
        return self._in_lists.get((in_any_position(unit.id), loose(source)), own)

    def check_course(self, units: list[Returned]) -> None:
        """Two courses may share ids, if one template made them. A course may also have been retitled."""
        mark = course_mark(self._draft)
        if any(each.check.course == mark for each in units):
            return
        found = [(unit, standing) for unit in units if (standing := self._find(unit))]
        if any(each.check.course for each in units):
            found = [(unit, each) for unit, each in found if self._source_of(unit, each)[0] is None]
        if len(found) * 2 < len(units) or not units:
            message = (
                f"The file seems to be another course's: {len(found):,} of its {len(units):,} texts fit."
            )
            raise Rejected("wrong-course", message, "Run this in the course that it was exported from.")

    def take(self, units: list[Returned], progress: Callable[[int], None] = lambda _: None) -> None:
        for done, unit in enumerate(units):
            progress(done)
            if problem := unit.problem or self._take(unit):
                name = unit.id[:200] or "no id"
                self.problems.append(
                    {"text": f"{name} ({unit.place})" if unit.place else name, "problem": problem}
                )

    def _take(self, unit: Returned) -> str | None:
        if is_blank(unit.target):
            self._counts["untranslated"] += 1
            return None
        if (standing := self._find(unit)) is None:
            return self._unknown(unit)
        old, codes = self._source_of(unit, standing)
        if old and old[0].isspace():
            old = unpadded(old, standing.source)
        form, source = standing.text.form, standing.source if old is None else old
        if not source.strip():
            return "Its source is empty, so nothing says what it translates."
        pieces = [
            codes.get((each.id, each.role), each) if isinstance(each, Code) else each for each in unit.target
        ]
        wording = meant(pieces, source, form)
        if self._given.setdefault(id(standing), wording) != wording:
            return "The file has it twice, with different translations."
        return self._weigh(unit, standing, wording, old)

    def _weigh(self, unit: Returned, standing: Standing, wording: str, old: str | None) -> str | None:
        """Saves the wording if it is the translator's work, and the course has nothing newer."""
        entry, source = standing.entry, standing.source if old is None else old
        mark, present = (fingerprint(each or "", standing.text.form) for each in (wording, standing.wording))
        is_present, is_untouched = mark == present, mark == unit.check.wording
        is_foreign = is_untouched and tags.primary(unit.check.language) != self._primary
        # Without its check, only a stale translation of a source that the file has is known to be older.
        is_known = (
            present == unit.check.wording if unit.check.wording else not standing.is_usable and old is None
        )
        is_later = standing.wording is not None and not (is_known or is_present)
        is_like_source = is_alike(wording, source)
        # A stale text goes out with its old translation, which counts only once someone has confirmed it.
        is_left = {
            "pending": is_present or is_untouched or is_like_source,
            "unsaid": is_present and old is None,
            "done": False,
        }[unit.verdict]
        if is_foreign or (is_left and not standing.is_usable):
            self._counts["untranslated"] += 1
        elif is_later and is_untouched:
            self._named["outdated"].append(unit.id)
        elif standing.is_usable and (is_present or is_left):
            self._counts["unchanged"] += 1
        elif standing.is_usable and old is not None:
            self._named["outdated"].append(unit.id)
        elif is_later and self._later != "replaced":
            self._named[self._later].append(unit.id)
        elif problem := self.editor.put(standing, wording, old):
            return problem
        else:
            self._counts["unchanged" if standing.entry == entry else "imported"] += 1
            if is_later:
                self._named["replaced"].append(unit.id)
            if old is not None:
                self._named["stale"].append(unit.id)
            if is_like_source and len(source.split()) > 2:
                self._named["like_source"].append(unit.id)
        return None

    def _unknown(self, unit: Returned) -> str | None:
        key = unit.id.partition(":")[0]
        path = self._draft.source.file_of(key)
        if path in self._draft.unreadable:
            return f"{path} cannot be read for now."
        if ":" not in unit.id or not (path or self._draft.source.retired_type(key)):
            return "No text of the course has this id."
        self._named["gone"].append(unit.id)
        return None

    @staticmethod
    def _source_of(unit: Returned, standing: Standing) -> tuple[str | None, dict[tuple[str, str], Piece]]:
        """The unit's source if the course's is another by now, and what each of its codes stands for.

        A tool may keep a code's id and drop its content, or keep the content and change the id.
        """
        if all(isinstance(each, str) for each in (*unit.source, *unit.target)):
            source = joined(unit.source)
            return (None if is_alike(source, standing.source) else source), {}
        present = pieces_of(standing.source, standing.text.form)
        known = [each for each in present if isinstance(each, Code)]
        by_id = {(each.id, each.role): each for each in known}
        by_data = {(loose(each.data), each.role): each for each in known}

        def filled(code: Code) -> Code:
            same = by_id.get((code.id, code.role))
            if same and (not code.data or is_alike(code.data, same.data)):
                return same
            return code._replace(kind=by_data.get((loose(code.data), code.role), code).kind)

        codes: dict[tuple[str, str], Piece] = {
            (each.id, each.role): filled(each) for each in unit.source if isinstance(each, Code)
        }
        source = joined(filled(each) if isinstance(each, Code) else each for each in unit.source)
        is_present = is_alike(source, standing.source) or is_alike(source, joined(present))
        return (None if is_present else source), codes

    def account(self) -> dict[str, Any]:
        """`stale`, `replaced` and `like_source` name some of those that are counted."""
        counts = {name: self._counts[name] for name in _COUNTED}
        return (
            {"language": self.editor.translation.language}
            | counts
            | self._named
            | {"problems": self.problems}
        )
