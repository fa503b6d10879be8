"""Where imported questions go: for each category a bank, and a page with a quiz that asks it."""

import re
from dataclasses import dataclass, field
from itertools import chain
from urllib.parse import unquote

from syllaba.course import links
from syllaba.course.fields import Role
from syllaba.course.kinds import KINDS
from syllaba.errors import Rejected
from syllaba.importers import images
from syllaba.importers.lesson import Address, Block, Element, Lesson, Note, Page, Place, Section, Text, gap
from syllaba.importers.questions.checking import finished, weight_notes
from syllaba.importers.questions.shuffling import is_undecided, place_tells

PER_SCREEN = 100
"""An edit rewrites its screen's file, so a larger bank takes several."""
DRAWN = 20
MOST_QUESTIONS = 50_000
_IMAGE = re.compile(r'(?:(?<=\]\()|(?<=src="))([^\s()"]++)')


@dataclass(slots=True)
class _Group:
    title: str
    opening: list[Block] = field(default_factory=list)
    questions: list[Element] = field(default_factory=list)
    undecided: list[Element] = field(default_factory=list)
    """Those of its questions that may be shuffled."""
    remarks: list[str] = field(default_factory=list)
    missing: list[Place] = field(default_factory=list)


class Bank:
    def __init__(self, name: str) -> None:
        self.notes: list[Note] = []
        self.count = 0
        self._name = name
        self._groups: dict[str, list[_Group]] = {}
        self._title = self._heading = _as_title(name)

    def enter(self, category: str) -> None:
        self._title = category or self._heading

    @property
    def _group(self) -> _Group:
        return self._groups.setdefault(self._title, [_Group(self._title)])[-1]

    def add(self, question: Element, place: Place) -> None:
        may_shuffle, question = is_undecided(question), finished(question)
        if self.count >= MOST_QUESTIONS:
            message = f"{self._name!r} has more than the limit of {MOST_QUESTIONS:,} questions."
            raise Rejected("limit", message, "Split it between several courses.")
        if question.get("options"):
            self.notes += (Note(code, message, place) for code, message in weight_notes(question))
        self._group.questions.append(_with_addresses(question, question["type"], place))
        if may_shuffle:
            self._group.undecided.append(question)
        self.count += 1

    def describe(self, markdown: str, place: Place) -> None:
        """A description introduces the questions after it, so they get a quiz of their own."""
        if self._group.questions:
            self._groups[self._title].append(_Group(self._title))
        self._group.opening.append({"type": "text", "text": _opened(markdown, place)})

    def remark(self, lines: list[str]) -> None:
        if lines:
            self._group.remarks += lines

    def refuse(self, why: Exception, place: Place, text: str) -> None:
        self.notes.append(Note("bad-question", f"This question was left out. {why}", place, text))
        self._group.missing.append(place)

    def nothing_in(self, file: str, hint: str) -> Rejected:
        first = next((note for note in self.notes if note.code == "bad-question"), None)
        why = ""
        if first and first.place:
            why = f" At {first.place.unit} {first.place.number}: {first.message.partition('. ')[2]}"
        return Rejected("no-questions", f"{file!r} holds no question that can be imported.{why}", hint)

    def lesson(self) -> Lesson:
        pages: list[Page] = []
        remarks: list[str] = []
        for group in chain.from_iterable(self._groups.values()):
            remarks += group.remarks
            if group.questions or group.opening or group.missing:
                made = self._pages(group)
                made[0].notes, remarks = "\n".join(remarks), []
                pages += made
        pages = pages or [Page(self._title, role="bank")]
        pages[-1].notes = "\n".join(filter(None, [pages[-1].notes, *remarks]))
        return Lesson([Section(self._heading, pages)], self.notes)

    def _pages(self, group: _Group) -> list[Page]:
        page, questions = Page(group.title, list(group.opening)), group.questions
        if place_tells(group.undecided):
            for each in group.undecided:
                each["shuffle"] = True
            message = (
                f"In {group.title!r} the right answer mostly has the same place, so learners get the options"
                f" of {len(group.undecided):,} questions shuffled. Turn that off where their order matters."
            )
            self.notes.append(Note("shuffled", message))
        banks: list[Page] = []
        is_scored = any(each["type"] != "reflection" and each.get("points", 1) for each in questions)
        if is_scored and len(questions) > 1:
            parts = (questions[at : at + PER_SCREEN] for at in range(0, len(questions), PER_SCREEN))
            banks = [Page(group.title, [*part], role="bank") for part in parts]
            page.blocks.append({"type": "quiz", "banks": banks, "draw": DRAWN if banks[1:] else None})
            if banks[1:]:
                message = f"The quiz on {group.title!r} draws {DRAWN} of its {len(questions):,} questions."
                self.notes.append(Note("quiz-draws", message))
        else:
            page.blocks += questions
        if group.missing:
            numbers = ", ".join(str(place.number) for place in group.missing[:20])
            more = " and others" if group.missing[20:] else ""
            page.blocks.append(gap(f"the question at {group.missing[0].unit} {numbers}{more}"))
        return [page, *banks]


def _as_title(name: str) -> str:
    """Learners see it, so the joints of a file's name become spaces. A range such as 1-5 stays."""
    words = re.sub(r"_+|(?<=[^\W\d])-+|-+(?=[^\W\d])", " ", name).strip() or name
    return words[:1].upper() + words[1:]


def _with_addresses(element: Element, name: str, place: Place) -> Element:
    kind = KINDS[name]
    for name, value in element.items():
        if name in kind.slots:
            element[name] = [_with_addresses(each, kind.slots[name], place) for each in value]
        elif name in kind.roles[Role.MARKDOWN]:
            is_list = isinstance(value, list)
            element[name] = [_opened(each, place) for each in value] if is_list else _opened(value, place)
    return element


def _opened(markdown: str, place: Place) -> str | Text:
    """Cut open at the files that it uses, so that those beside the bank come along."""
    if not (files := set(links.files(markdown))):
        return markdown
    parts: list[str | Address] = []
    for at, part in enumerate(_IMAGE.split(markdown)):
        is_file = at % 2 and links.file_of(part) in files
        parts.append(Address(part, part, place, _is_picture(part)) if is_file else part)
    return Text(parts)


def _is_picture(target: str) -> bool:
    return not target.startswith("media/") or unquote(target).lower().endswith(images.SUFFIXES)
