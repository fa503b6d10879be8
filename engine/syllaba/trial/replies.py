"""A right and a wrong reply to each type of question, worked out from the course and not from its page."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from syllaba.course.models.base import Picked, Placed, Typed
from syllaba.render.nodes import Node

# Letters and marks that a careless encoding of the saved state would lose.
TYPED = 'Zoë\'s "reply", <&> 2%'


@dataclass(frozen=True)
class Reply:
    filling: str
    """How it is put in: one of the fillings in pages/hands.js."""
    parts: list[Any]
    share: Fraction | None
    """Of the points. `None` where nothing is right or wrong."""


def exactly(number: float) -> Fraction:
    return Fraction(str(number))


def options_for(question: Node, rightly: bool) -> list[Node]:
    """The options of a choice among which this learner is free to pick."""
    fitting = [option for option in question.options if option.correct == rightly]
    return sorted(
        fitting or question.options, key=lambda option: 0 if rightly else max(option.weight or 0, 0)
    )


def reply_to(question: Node, rightly: bool, option: Node | None = None) -> Reply:
    """A wrong reply earns as little as one reply can."""
    if question.type == "choice":
        return _choice(question, option or options_for(question, rightly)[0], rightly)
    if question.type == "number":
        return _number(question, rightly)
    match question.solution():
        case Picked(parts, right, takes_several):
            wrong = [part for part in parts if part not in right]
            picks = (right if takes_several else right[:1]) if rightly else wrong[:1]
            return Reply("tick", picks or parts[:1], Fraction(rightly or not wrong) if right else None)
        case Typed(answers):
            return _typed(answers, rightly)
        case Placed("order", places):
            keys = list(places)
            return Reply(
                "order", keys if rightly else keys[1:] + keys[:1], Fraction(rightly or len(keys) < 2)
            )
        case Placed(control, places, names):
            pairs = [(part, names[place]) for part, place in places.items()]
            return _placed(control, pairs, list(names.values()), rightly)
    return Reply("type", [TYPED], None)


def _number(question: Node, rightly: bool) -> Reply:
    far = max(abs(each.answer or 0) + each.tolerance for each in (question, *question.estimates))
    typed = (question.answer or 0) if rightly else 2 * far + 1
    return Reply("type", [typed], None if question.answer is None else Fraction(rightly))


def _choice(question: Node, option: Node, rightly: bool) -> Reply:
    right = [each.key for each in question.options if each.correct]
    whole = [option.key] if question.multiple is False else right
    # Where every option is right, the wrong reply is to tick only one.
    if option.correct and (rightly or len(whole) == 1):
        return Reply("tick", whole, Fraction(1))
    usual = Fraction(100, len(right)) if option.correct else Fraction(0)
    weight = (usual if option.weight is None else exactly(max(option.weight, 0))) * question.partial_credit
    return Reply("tick", [option.key], weight / 100 if right else None)


def _typed(answers: list[list[str]], rightly: bool) -> Reply:
    texts = [each[0] if each and rightly else TYPED for each in answers]
    return Reply("type", texts, Fraction(rightly) if any(answers) else None)


def _placed(filling: str, right: list[tuple[str, str]], places: list[str], rightly: bool) -> Reply:
    if rightly or len(set(places)) < 2:
        return Reply(filling, right, Fraction(1))
    wrong = [(part, next(each for each in places if each != place)) for part, place in right]
    return Reply(filling, wrong, Fraction(0))
