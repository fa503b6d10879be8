"""What a comment is about: an element as it read at one time, and whether it still does."""

from html import unescape
from typing import NamedTuple

from syllaba.comments.store import Remark
from syllaba.course import kinds, paths
from syllaba.course.appearance import Appearances
from syllaba.course.document import Element
from syllaba.course.view import CourseView
from syllaba.translation import markup, tags
from syllaba.translation.markup import Form
from syllaba.translation.texts import all_texts_of

LONGEST_WORDING = 2000


class Subject(NamedTuple):
    type: str
    screen: str
    """Its screen's key."""
    wording: str
    version: str


def takes_comments(element: Element) -> bool:
    return element.path != paths.PLAN_FILE and not element.kind.local


class Subjects:
    def __init__(self, view: CourseView) -> None:
        self._view = view
        self._appearances = Appearances(view)
        self._own: dict[Element, list[str]] = {}
        self._translated: dict[tuple[str, str], dict[str, Element]] = {}

    def of(self, element: Element) -> Subject:
        # The course as a whole has no wording to point to.
        within = [] if element.kind is kinds.COURSE else [self._own_of(each) for each in element.walk()]
        wording = "\n".join(line for lines in within for line in lines)
        return Subject(
            element.kind.name,
            element.root.key if element.root.kind is kinds.SCREEN else "",
            wording if len(wording) <= LONGEST_WORDING else wording[: LONGEST_WORDING - 1] + "…",
            self._appearances.version_of(element),
        )

    def as_seen_in(self, comment: Remark, element: Element) -> Subject:
        """The element now, in the language of the comment."""
        language = comment.language
        if not language or language not in tags.translated_into(self._view):
            return self.of(element)
        if (place := (language, element.path)) not in self._translated:
            from syllaba.translation.edition import Edition
            from syllaba.translation.store import Translation

            root = Edition(Translation(self._view, language)).of(element.root)
            self._translated[place] = {each.key: each for each in root.walk()}
        return self.of(self._translated[place][element.key])

    def _own_of(self, element: Element) -> list[str]:
        if element not in self._own:
            # A picture's path is there for translators, and nobody reads it on the screen.
            texts = [each for each in all_texts_of(self._view, element, "en") if each.form is not Form.MEDIA]
            lines = [_as_read(each.source) if each.form.is_markdown else each.source for each in texts]
            self._own[element] = list(filter(None, lines))
        return self._own[element]


def _as_read(markdown: str) -> str:
    """The words alone. What an author keeps in an HTML comment is not among them."""
    words = markdown
    if not (markup.is_bare(markdown) and markdown.isprintable() and "&" not in markdown):
        import nh3
        import pyromark

        html = pyromark.html(markdown, options=pyromark.Options.ENABLE_TABLES)
        words = unescape(nh3.clean(html.replace("</td><td", " | </td><td"), tags=set()))
    return "\n".join(filter(None, map(str.strip, words.splitlines())))
