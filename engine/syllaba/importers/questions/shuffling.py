"""Many banks list the right option first, and leave it to the platform to shuffle."""

import re
from collections import Counter

from syllaba.importers.lesson import Element

_NAMES_A_PLACE = re.compile(
    r"\b(?:(?:the|of|all|listed|mentioned) (?:above|below|preceding|previous)\b(?! \w{4})"
    r"|(?:all|any|none|both|either|neither) (?:of )?the (?:above|preceding)\b"
    r"|(?:above|previous|preceding) (?:answers|options|choices|statements)\b"
    r"|(?:both|only|neither|options?|answers?) \(?[a-h1-8]\)?(?:,| and| or| nor| &) \(?[a-h1-8]\b)"
    r"|^\(?[a-h]\)?(?:, [a-h])*,? (?:and|or|&) \(?[a-h]\b",
    re.IGNORECASE,
)


def is_undecided(question: Element) -> bool:
    """A choice whose file does not say whether to shuffle it, and whose options can stand in any order."""
    texts = (option["text"] for option in question.get("options", ()))
    return (
        question["type"] == "choice"
        and "shuffle" not in question
        and not any(map(_NAMES_A_PLACE.search, texts))
    )


def place_tells(choices: list[Element]) -> bool:
    """Whether most have their right options together in one place, counted from the top or the bottom."""
    marks = ("".join("+" if option.get("correct") else "-" for option in each["options"]) for each in choices)
    scored = [each for each in marks if {*each} == {"+", "-"}]
    together = (each for each in scored if "-" not in each.strip("-"))
    places = Counter(place for each in together for place in (each.index("+"), each.rindex("+") - len(each)))
    return len(scored) > 1 and max(places.values(), default=0) > len(scored) / 2
