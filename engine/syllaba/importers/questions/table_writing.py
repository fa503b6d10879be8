"""Questions as the rows of a sheet."""

from syllaba.course.models.base import Asking
from syllaba.course.models.basics import Choice
from syllaba.course.models.questions import (
    FillBlanks,
    Matching,
    Number,
    Ordering,
    Reflection,
    ShortAnswer,
    Sorting,
    TrueFalse,
)
from syllaba.importers.questions.answer_key import readings
from syllaba.importers.questions.checking import Unfit, alternatives, tidy
from syllaba.importers.questions.columns import TYPE_NAMES
from syllaba.sheets import Column, Sheet

Cell = str | float
Cells = dict[str, Cell]
"""By heading, with a number for each of a run: `Option 1`."""
_WIDTHS = {
    "Category": 18,
    "Title": 18,
    "Type": 17,
    "Question": 50,
    "Text with blanks": 40,
    "Option": 26,
    "Answer": 14,
    "Tolerance": 12,
    "Unit": 10,
    "Match": 22,
    "Points": 9,
    "Weight": 11,
    "Feedback": 36,
    "Feedback correct": 30,
    "Feedback incorrect": 30,
    "Hint": 26,
    "Attempts": 11,
    "Shuffle": 10,
    "Partial credit": 10,
    "Exact": 12,
    "Tags": 16,
    "Format": 11,
}
_ALWAYS = (
    *("Category", "Type", "Question", "Answer", "Points", "Feedback", "Format"),
    *(f"Option {at}" for at in range(1, 5)),
)
_AS_THEY_ARE = ("title", "points", "attempts", "tolerance", "unit", "feedback_correct", "feedback_incorrect")


def as_cells(question: Asking, category: str) -> Cells:
    given = question.model_dump(exclude_defaults=True)
    if isinstance(question, Choice):
        # An empty cell would leave it to the import.
        given["shuffle"] = question.shuffle
    cells: Cells = {"Category": category, "Question": question.prompt, "Format": "markdown"}
    for name, value in given.items():
        heading = name.replace("_", " ").capitalize()
        if name in (*_AS_THEY_ARE, "feedback"):
            cells[heading] = value if isinstance(value, str) else _number(value)
        elif name in ("shuffle", "partial_credit"):
            cells[heading] = "yes" if value else "no"
        elif name in ("exact", "tags"):
            cells[heading] = ", ".join(value)
    type, own, parts = _own(question)
    for at, hint in enumerate(given.get("hints", ()), 1):
        cells[f"Hint {at}"] = hint
    for at, part in enumerate(parts, 1):
        cells |= {f"{name} {at}": cell for name, cell in part.items()}
    return {heading: cell for heading, cell in (cells | {"Type": type} | own).items() if cell != ""}


def _number(number: float) -> Cell:
    """A spreadsheet keeps fifteen digits of a number."""
    return tidy(number) if float(f"{number:.15g}") == number else repr(number)


def _part(text: Cell, feedback: str, weight: float | None = None, match: str = "") -> Cells:
    percent = "" if weight is None else f"{tidy(weight)}%"
    return {"Option": text, "Match": match, "Weight": percent, "Feedback": feedback}


def _own(question: Asking) -> tuple[str, Cells, list[Cells]]:
    match question:
        case Choice(options=options):
            type = {None: "choice", True: "multiple answers", False: "single choice"}[question.multiple]
            return type, {"Answer": _key(question)}, [_part(o.text, o.feedback, o.weight) for o in options]
        case TrueFalse(answer=answer):
            return "true/false", {"Answer": "" if answer is None else str(answer).upper()}, []
        case ShortAnswer(responses=responses):
            parts = [_part(each.text, each.feedback, each.weight) for each in responses]
            return "short answer", {"Answer": " | ".join(alternatives([a]) for a in question.answers)}, parts
        case Number(answer=number, estimates=estimates):
            parts = [
                _part(f"{tidy(e.answer)} ± {tidy(e.tolerance)}", e.feedback, e.weight) for e in estimates
            ]
            return "number", {"Answer": "" if number is None else _number(number)}, parts
        case FillBlanks():
            return "fill blanks", {"Text with blanks": question.text}, []
        case Matching(pairs=pairs):
            parts = [_part(pair.text, pair.feedback, match=pair.match) for pair in pairs]
            return "matching", {}, [*parts, *(_part("", "", match=each) for each in question.distractors)]
        case Ordering():
            return "ordering", {}, [_part(item.text, item.feedback) for item in question.items]
        case Sorting():
            parts = []
            for category in question.categories:
                items = [_part(item.text, item.feedback, match=category.title) for item in category.items]
                parts += items or [{"Match": category.title}]
            return "sorting", {}, parts
        case Reflection():
            return "reflection", {}, []
    raise Unfit("A spreadsheet has no columns for its type.")


def _letter(at: int) -> str:
    return chr(ord("A") + at - 1) if at <= 26 else str(at)


def _key(choice: Choice) -> str:
    texts = {at: option.text for at, option in enumerate(choice.options, 1)}
    rights = [at for at, option in enumerate(choice.options, 1) if option.correct]
    letters = ", ".join(map(_letter, rights))
    if all(named == rights for named in readings(letters, texts).values()):
        return letters
    return ", ".join(f"Option {_letter(at)}" for at in rights)


def as_sheet(rows: list[Cells]) -> Sheet:
    """It has only the columns that are used, and those that nearly every new question needs."""
    order = list(_WIDTHS)

    def parted(heading: str) -> tuple[str, int]:
        name, _, number = heading.rpartition(" ")
        return (name, int(number)) if number.isdecimal() else (heading, 0)

    used = {heading: parted(heading) for heading in {*_ALWAYS, *(heading for row in rows for heading in row)}}
    headings = sorted(used, key=lambda heading: (order.index(used[heading][0]), used[heading][1]))
    columns = [
        Column(
            f"{name} {_letter(at)}" if at and name != "Hint" else heading,
            _WIDTHS[name],
            choices=TYPE_NAMES if name == "Type" else (),
        )
        for heading in headings
        for name, at in [used[heading]]
    ]
    return Sheet("Questions", columns, [[row.get(heading, "") for heading in headings] for row in rows])
