"""GIFT into questions that score as they would in Moodle."""

import re

from syllaba.course.models.questions import BLANK, accepted
from syllaba.course.weights import FULL_MARKS, option_weights
from syllaba.errors import Rejected
from syllaba.importers.files import Original
from syllaba.importers.lesson import Element, Lesson, Note, Place
from syllaba.importers.questions.bank import Bank
from syllaba.importers.questions.checking import MOST_ENTRIES, NEGATIVE_SCORE, Unfit, blank_of, tidy
from syllaba.importers.questions.gift_syntax import (
    GAP,
    ID_TAG,
    Answer,
    Passage,
    Question,
    Words,
    parse,
    passages,
)
from syllaba.importers.questions.wording import left_out_of, markdown_of, without_entities

_LINE = "_____"


def read(original: Original) -> Lesson:
    path, text = original.path, original.text()
    bank, lines, is_gift = Bank(original.name), text.count("\n") + 1, path.suffix.lower() == ".gift"
    has_content = False
    for at, passage in enumerate(passages(text)):
        if at > MOST_ENTRIES:
            message = f"{path.name!r} has more than the limit of {MOST_ENTRIES:,} paragraphs."
            raise Rejected("limit", message, "Split it into several files.")
        if passage.line and at % 200 == 1:
            original.progress(passage.line, lines)
        if passage.category is not None:
            bank.enter(_category(without_entities(passage.category, "moodle")))
            has_content = True
        bank.remark(passage.remarks())
        if passage.lines:
            place = Place("line", passage.line)
            try:
                _add(bank, passage, place)
                has_content = True
            except Unfit as why:
                bank.refuse(why, place, passage.text)
    is_all_refused = not has_content or any(note.code == "bad-question" for note in bank.notes)
    if not bank.count and (is_all_refused or not is_gift):
        hint = "In GIFT, answers stand in braces: Which way out? {=The stairs ~The lift}"
        raise bank.nothing_in(
            path.name, hint if is_gift else f"A .txt is read as GIFT; name a lesson .md. {hint}"
        )
    return bank.lesson()


def _category(path: str) -> str:
    names = [name.replace("\0", "/").strip() for name in path.replace("//", "\0").split("/")]
    # Moodle begins with a context, such as $course$, and a root that it never shows.
    for hidden in (r"\$\w+\$", "top"):
        if names and re.fullmatch(hidden, names[0]):
            del names[0]
    return " / ".join(filter(None, names))


def _add(bank: Bank, passage: Passage, place: Place) -> None:
    question = parse(passage.text)
    question.title = without_entities(question.title, question.stem.format)
    tags = [ID_TAG + id for id in passage.labels("id")] + passage.labels("tag")
    making = _Making(question)
    if question.kind == "description":
        if re.search(r"^[^\S\n]*+[=~].*\n[^\S\n]*+[=~]", passage.text, re.MULTILINE) and "~" in passage.text:
            raise Unfit("Its answers are not in braces.")
        title = question.title and f"## {markdown_of(' '.join(question.title.split()), 'plain')}"
        if text := "\n\n".join(filter(None, [title, making.markdown(question.stem)])):
            bank.describe(text, place)
        bank.remark(tags)
    else:
        bank.add({"type": question.kind, "title": question.title, "tags": tags} | making.element(), place)
    bank.notes += (Note(code, message, place, text) for code, message, text in making.notes)


class _Making:
    def __init__(self, question: Question) -> None:
        self._question = question
        self.notes: list[tuple[str, str, str]] = []

    def _note(self, code: str, message: str, text: str = "") -> None:
        self.notes.append((code, message, text))

    def markdown(self, words: Words) -> str:
        markdown = markdown_of(words.text, words.format) if words.text else ""
        for code, message in left_out_of(words.text, markdown):
            self._note(code, message, words.text)
        return markdown

    def element(self) -> Element:
        question = self._question
        text, format = question.stem
        # The full stop in "How many? {#3}." does not make it a missing word.
        stem = self.markdown(Words(re.sub(rf"(?<=[?:.!])\s*+{GAP}\s*+\.$", "", text), format))
        prompt = stem.replace(GAP, _LINE if format == "markdown" or f" {GAP} " in stem else r"\_" * 5)
        if not (prompt or question.title):
            raise Unfit("It has no text before its answers.")
        if question.has_bare_equals:
            self._note("bare-equals", "An = within an option was read as text. Write \\= to say so.")
        element = {"prompt": prompt or markdown_of(question.title, "plain")}
        own: Element
        match question.kind:
            case "true_false":
                own = {
                    "answer": question.is_true,
                    "feedback_correct": self.markdown(question.if_right),
                    "feedback_incorrect": self.markdown(question.if_wrong),
                }
            case "choice":
                own = self._choice(question.answers)
            case "matching":
                own = self._matching(question.answers)
            case "short_answer":
                own = self._short_answer(question.answers, stem)
            case "number":
                own = self._number(question.answers)
            case _:
                own = {"type": "reflection"}
        return element | own | {"feedback": self.markdown(question.feedback)}

    def _choice(self, answers: list[Answer]) -> Element:
        texts, weights = [self.markdown(each.words) for each in answers], [each.earns for each in answers]
        if not all(texts):
            raise Unfit("An option is empty. Write \\= and \\~ for plain ones.")
        takes_several = max(weights) < 100
        rights = [weight > 0 if takes_several else weight == 100 for weight in weights]
        if 0 < (best := sum(weight for weight in weights if weight > 0)) < FULL_MARKS:
            self._note("weights-scaled", f"Its weights add up to {best:g}%, and were raised to make 100%.")
            weights = [round(weight * 100 / best, 5) if weight > 0 else weight for weight in weights]
        usual = option_weights(rights, [None] * len(rights), takes_several)
        differs = [abs(weight - each) > 1e-4 for weight, each in zip(weights, usual, strict=True)]
        # Where several are ticked the weights belong together, and an added option must not shift them.
        if takes_several and (any(differs) or all(rights)):
            differs = [True] * len(answers)
        options = [
            {"text": text, "correct": right, "weight": tidy(weight) if own else None}
            | {"feedback": self.markdown(answer.feedback)}
            for text, right, weight, own, answer in zip(texts, rights, weights, differs, answers, strict=True)
        ]
        return {"multiple": None if takes_several == (sum(rights) > 1) else takes_several, "options": options}

    def _matching(self, answers: list[Answer]) -> Element:
        pairs = [
            {
                "text": self.markdown(each.words),
                "match": _one_line(without_entities(each.match, each.words.format)),
            }
            for each in answers
        ]
        distractors = [pair["match"] for pair in pairs if not pair["text"]]
        return {"distractors": distractors, "pairs": [pair for pair in pairs if pair["text"]]}

    def _short_answer(self, answers: list[Answer], stem: str) -> Element:
        def typed(answer: Answer) -> str:
            text = answer.words.text
            if re.search(r"(?<!\\)\*", text):
                self._note("wildcard", f"The * in {text[:60]!r} matches only itself here.")
            return _one_line(text.replace("\\*", "*"))

        answers, own = self._without_catch_all(answers, [each.words.text == "*" for each in answers])
        if not all(each.words.text for each in answers):
            raise Unfit("An answer is empty. Write \\= for a plain one.")
        texts = list(map(typed, answers))
        rights = [text for text, each in zip(texts, answers, strict=True) if each.earns == 100]
        shared = self._shared_feedback(answers)
        own["feedback_correct"] = shared or ""
        responses = [
            {"text": text} | self._foreseen(each)
            for text, each in zip(texts, answers, strict=True)
            if each.earns < 100 or (shared is None and each.feedback.text)
        ]
        if rights and GAP in stem and not responses and (blanks := _blanks(stem, rights)):
            return blanks | own
        return {"answers": rights, "responses": responses} | own

    def _number(self, answers: list[Answer]) -> Element:
        answers, own = self._without_catch_all(answers, [each.span is None for each in answers])
        spans = [(each, *each.span) for each in answers if each.span]
        if len(spans) < len(answers):
            raise Unfit("An answer that fits any number must come last, after the right one.")
        best = next((each for each in spans if each[0].earns == 100), None)
        if not best:
            raise Unfit("No answer earns full marks.")
        _, number, tolerance = best
        if any(abs(other - number) <= margin + tolerance for _, other, margin in spans[: spans.index(best)]):
            self._note(
                "answer-order", "Its right answer earns full marks even where an earlier one fits too."
            )
        shared = self._shared_feedback(answers)
        estimates = [
            {"answer": each[1], "tolerance": each[2]} | self._foreseen(each[0])
            for each in spans
            if each is not best or (shared is None and each[0].feedback.text)
        ]
        for estimate in estimates if shared else ():
            if estimate["weight"] == 100:
                estimate["feedback"] = ""
        own["feedback_correct"] = shared or ""
        return {"answer": number, "tolerance": tolerance, "estimates": estimates} | own

    def _without_catch_all(self, answers: list[Answer], is_any: list[bool]) -> tuple[list[Answer], Element]:
        """A last answer that fits anything carries the feedback for a wrong one."""
        if is_any[-1] and answers[-1].earns > 0 and len(answers) > 1:
            self._note("wildcard", f"Any other answer earns nothing here, not {answers[-1].earns:g}%.")
        if is_any[-1] and len(answers) > 1:
            return answers[:-1], {"feedback_incorrect": self.markdown(answers[-1].feedback)}
        return answers, {}

    def _shared_feedback(self, answers: list[Answer]) -> str | None:
        """That of all the right answers, unless they differ."""
        found = {each.feedback for each in answers if each.earns == 100}
        return self.markdown(found.pop()) if len(found) == 1 else None

    def _foreseen(self, answer: Answer) -> Element:
        if answer.earns < 0:
            self._note(*NEGATIVE_SCORE)
        return {"weight": tidy(max(answer.earns, 0)), "feedback": self.markdown(answer.feedback)}


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _blanks(stem: str, answers: list[str]) -> Element | None:
    """The paragraphs before that of the blank are the prompt."""
    at = stem.rfind("\n\n", 0, stem.index(GAP))
    prompt, text = (stem[:at], stem[at + 2 :]) if at > 0 and "```" not in stem else ("", stem)
    text = text.replace(GAP, blank_of(answers))
    # Brackets in the text or in an answer could be taken for a blank's.
    is_sound = list(map(accepted, BLANK.findall(text))) == [answers]
    return {"type": "fill_blanks", "prompt": prompt, "text": text} if is_sound else None
