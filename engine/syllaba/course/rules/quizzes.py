"""Quizzes and the banks that they draw from."""

from collections.abc import Iterator

from syllaba.course import kinds
from syllaba.course.diagnostics import Diagnostic
from syllaba.course.document import Element
from syllaba.course.references import Reference
from syllaba.course.rules.content import check_content
from syllaba.course.rules.facts import is_bank, is_question, named, number
from syllaba.course.view import CourseView


def check_target(view: CourseView, element: Element, reference: Reference) -> Iterator[Diagnostic]:
    """For a reference to a screen that exists."""
    if element.root.kind.group == "plan" or not (screen := view.screen(reference.name)):
        return
    if reference.field == "banks" and not is_bank(screen):
        message = f"It draws from {screen.id!r}, which is not a bank."
        yield Diagnostic.error(element, "not-a-bank", message, "Set that screen's role to bank.", screen.key)
    elif reference.field != "banks" and is_bank(screen):
        message = f"It refers to {screen.id!r}, which is a bank and is never shown."
        fix = "Name the screen of the quiz that draws from it."
        yield Diagnostic.error(element, "link-to-bank", message, fix, screen.key)


def check_bank(bank: Element) -> Iterator[Diagnostic]:
    for block in bank.children["blocks"]:
        if block.kind.model and not is_question(block):
            message = "A quiz takes only the questions that stand directly in a bank, so it is never shown."
            yield Diagnostic.warning(block, "not-a-question", message, "Move it to a page, or remove it.")


def pool(view: CourseView, quiz: Element) -> list[Element] | None:
    """The questions that a quiz can ask, unless one of its banks is at fault."""
    ids = quiz.data.get("banks", [])
    banks = [named(view, id) for id in ids] if isinstance(ids, list) else [None]
    blocks = list(quiz.children["questions"])
    for bank in dict.fromkeys(banks):
        if not (bank and bank.kind is kinds.SCREEN and is_bank(bank)):
            return None
        blocks += bank.children["blocks"]
    return list(filter(is_question, blocks))


def check_quiz(view: CourseView, quiz: Element) -> Iterator[Diagnostic]:
    for block in quiz.children["questions"]:
        if block.kind.model and not is_question(block):
            fix = "Move it out of the quiz, or put its words in the quiz's intro or a question's prompt."
            yield Diagnostic.error(block, "not-a-question", "It is in a quiz, and is not a question.", fix)
    if (questions := pool(view, quiz)) is None:
        return
    draw = int(number(quiz, "draw"))
    if questions and draw > len(questions):
        message = f"It draws {draw} questions, and has only {len(questions)}."
        yield Diagnostic.warning(quiz, "draw-too-large", message, "Add questions, or lower draw.")
    yield from _check_pass_mark(quiz, questions, draw if 0 < draw < len(questions) else 0)


def _check_pass_mark(quiz: Element, questions: list[Element], draw: int) -> Iterator[Diagnostic]:
    code, mark = "unreachable-pass-mark", number(quiz, "pass_mark")
    scored = [each for each in questions if number(each, "points") > 0]
    lost = [each for each in scored if any(found.code == "no-right-answer" for found in check_content(each))]
    total, out_of_reach = (sum(number(each, "points") for each in some) for some in (scored, lost))
    if not questions:
        yield Diagnostic.error(quiz, code, "It has no questions.", "Add questions to it, or name a bank.")
    elif mark > 0 and not scored:
        message = f"No question carries points, so there is no {mark:g}% to earn."
        yield Diagnostic.error(quiz, code, message, "Give its questions points, or set pass_mark to 0.")
    elif scored and (best := 100 * (total - out_of_reach) / total) < mark and lost:
        message = f"The pass mark is {mark:g}%, and only {int(best)}% of the points can be earned."
        yield Diagnostic.error(quiz, code, message, "Give each of its questions a right answer.")
    elif mark > 0 and 0 < draw <= len(questions) - len(scored):
        message = "A learner may draw only questions without points, and then has no mark to reach."
        yield Diagnostic.warning(quiz, code, message, "Raise draw, or give those questions points.", "draw")
