"""What there is to translate, read off the models' markers."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple, get_args

from pydantic import BaseModel

from syllaba.course import components, ids, kinds, links, paths
from syllaba.course.components import Steps
from syllaba.course.document import Element
from syllaba.course.fields import MediaPath, Role, Uses, WebAddress
from syllaba.course.view import CourseView
from syllaba.translation import captions, values
from syllaba.translation.markup import Form
from syllaba.translation.pieces import has_words

CUES, VALUES, WITHIN = "cues", "values", "file"
"""First steps of texts that are no field: captions, a variable's values, and a file used within text."""

_REPLACEABLE = (get_args(MediaPath)[1], get_args(WebAddress)[1])
_SETTING = re.compile(r"""\b(?:class|style|id|href|src|type|role|data-[\w-]+)\s*=\s*(?:"[^"]*"|'[^']*')""")
_PROP = re.compile(r"\{\{[{&\s]*([\w.-]+)\s*\}")
_ADDRESS = re.compile(r"(?:media/.*|https?://\S+)")


@lru_cache(maxsize=1000)
def _field(steps: Steps) -> str:
    return ".".join(str(each + 1) if isinstance(each, int) else each for each in steps)


class Text(NamedTuple):
    element: Element
    steps: Steps
    source: str
    form: Form
    folder: str = "{}"
    """For media: the path of the file that a value names."""

    @property
    def field(self) -> str:
        """Such as `title`, `hints.2` or `props.caption`. Positions count from 1."""
        return _field(self.steps)

    @property
    def name(self) -> str:
        """Of its entry. No move or rename changes it."""
        return f"{self.element.key}:{self.field}"

    @property
    def address(self) -> str:
        return ids.PLAN if self.element.file == paths.PLAN_FILE else self.element.address

    @property
    def is_planning(self) -> bool:
        return self.element.path == paths.PLAN_FILE

    @property
    def is_constrained(self) -> bool:
        """Any wording fits a field of the models. A prop, a file or an address may not."""
        return self.form is Form.MEDIA or self.steps[0] in self.element.kind.roles[Role.OPEN]

    def file(self, value: str) -> str | None:
        return None if "://" in value else self.folder.format(value)


class _Marked(NamedTuple):
    """What a field's own strings are, and those of the objects within it."""

    form: Form | None
    folder: str
    inner: "dict[str, _Marked]"


@cache
def _marked(model: type[BaseModel], around: frozenset[type] = frozenset()) -> dict[str, _Marked]:
    found = {}
    for name, (_, marks) in kinds.marked_fields(model).items():
        folder = next((mark.path for mark in marks if isinstance(mark, Uses)), "{}")
        is_media = folder != "{}" or any(mark in _REPLACEABLE for mark in marks)
        wording = Form.MARKDOWN if Role.MARKDOWN in marks else Form.PLAIN if Role.PROSE in marks else None
        inner: dict[str, _Marked] = {}
        for mark in marks:
            if isinstance(mark, type) and issubclass(mark, BaseModel) and mark not in around:
                inner |= _marked(mark, around | {mark})
        if is_media or wording or inner:
            found[name] = _Marked(Form.MEDIA if is_media else wording, folder, inner)
    return found


@cache
def _fields_of(kind: kinds.Kind) -> list[tuple[str, _Marked]]:
    assert kind.model
    return [(name, marked) for name, marked in _marked(kind.model).items() if name not in kind.structure]


def texts_of(view: CourseView, element: Element, language: str) -> list[Text]:
    """In reading order, with the media that a language may replace."""
    return [text for text in all_texts_of(view, element, language) if has_words(text.source, text.form)]


def all_texts_of(view: CourseView, element: Element, language: str) -> list[Text]:
    """Also those with nothing to translate, such as code or a number."""
    kind = element.kind
    if kind.model is None:
        return []
    found: list[Text] = []
    for name, marked in _fields_of(kind):
        if name in element.data:
            _gather(found, element, (name,), element.data[name], marked)
    for name in kind.roles[Role.OPEN]:
        found += _props(view, element, name)
    if kind.name == "variable":
        seen = enumerate(values.seen_values(view, element))
        found += (Text(element, (VALUES, at), each, Form.PLAIN) for at, each in seen)
    elif kind is kinds.COURSE:
        found += _labels(element, language)
    for text in found.copy():
        found += _in_files(view, text)
    return list({text.steps: text for text in found}.values())


def _gather(found: list[Text], element: Element, steps: Steps, value: Any, marked: _Marked) -> None:
    if isinstance(value, str):
        if form := marked.form:
            has_blanks = "question" in element.kind.traits and "[[" in value and form is Form.MARKDOWN
            found.append(Text(element, steps, value, Form.BLANKS if has_blanks else form, marked.folder))
    elif isinstance(value, dict):
        for name, each in value.items():
            if inner := marked.inner.get(name) if marked.inner else marked:
                _gather(found, element, (*steps, name), each, inner)
    elif isinstance(value, list):
        if marked.form is Form.PLAIN and all(isinstance(each, str) and "\n" not in each for each in value):
            found.append(Text(element, steps, "\n".join(value), Form.LINES))
        else:
            for at, each in enumerate(value):
                _gather(found, element, (*steps, at), each, marked)


def props_file(view: CourseView, element: Element) -> bytes | None:
    path = components.schema_path(str(element.data.get("name")))
    return view.content(path) if view.file_hash(path) else None


def _props(view: CourseView, element: Element, field: str) -> Iterator[Text]:
    """A prop that the template uses only as a class, a style or the like is no wording."""
    if not isinstance(props := element.data.get(field, {}), dict):
        return
    template = view.content(f"components/{element.data.get('name')}/template.html").decode(errors="replace")
    used, shown = (
        {name.rpartition(".")[2] for name in _PROP.findall(each)}
        for each in (template, _SETTING.sub("", template))
    )
    for steps, value in components.free_strings(props_file(view, element), props):
        if _ADDRESS.fullmatch(value):
            yield Text(element, (field, *steps), value, Form.MEDIA)
        elif steps[-1] not in used - shown:
            yield Text(element, (field, *steps), value, Form.MARKDOWN)


def _labels(course: Element, language: str) -> Iterator[Text]:
    """The player's own words are texts too, in a language that it does not speak."""
    from syllaba.render.language import built_in_labels, labels

    own = course.data.get("labels") or {}
    if isinstance(own, dict) and built_in_labels(language) is None:
        for name, words in labels(kinds.language_of(course.data), {}).items():
            if name not in own:
                yield Text(course, ("labels", name), words, Form.PLAIN)


def _in_files(view: CourseView, text: Text) -> Iterator[Text]:
    if text.form.is_markdown:
        for path in links.files(text.source):
            yield Text(text.element, (WITHIN, path), path, Form.MEDIA)
    elif text.steps == ("captions",) and text.source.lower().endswith(".vtt"):
        for at, cue in enumerate(captions.cues(view.content(text.source))):
            yield Text(text.element, (CUES, at), cue, Form.CUE)
