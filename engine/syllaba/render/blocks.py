"""Screens and blocks as HTML. A block type's template is templates/blocks/<type>.html."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import jinja2
import orjson
from jinja2.runtime import Context
from markupsafe import Markup, escape

from syllaba.errors import Rejected
from syllaba.render import language, templating
from syllaba.render.markdown import Markdown
from syllaba.render.media import Media, data_url
from syllaba.render.nodes import Node
from syllaba.render.snapshot import Snapshot
from syllaba.render.templating import as_html, escaped

TEMPLATES = Path(__file__).parent / "templates"
_FIRST_BLANK = 0xF0000
"""A blank goes through Markdown as one private character, which no parser or highlighter splits."""


def _json(value: object) -> str:
    return orjson.dumps(value).decode()


def _icon(name: str) -> Markup:
    return Markup(f'<svg class="sy-icon" aria-hidden="true"><use href="#icon:{name}"/></svg>')


def _paragraphs(narration: str) -> list[str]:
    from syllaba.course.scripts import Script

    return Script(narration).text.splitlines()


def _variables(block: Node) -> list[tuple[str, str]]:
    """The id and key of each that a free object may use. Its script knows them by id."""
    return list(zip(block.written.get("variables", ()), block.variables, strict=True))


class Blocks:
    def __init__(self, snapshot: Snapshot, course: Node, media: Media) -> None:
        self._media = media
        self.markdown = Markdown(media, snapshot.key_of, language.is_right_to_left(course.language))
        self.labels = language.labels(course.language, course.labels)
        self.stylesheets: set[str] = set()
        """The addresses of those that the components so far need."""
        self.has_embeds = False
        self._objects: set[str] = set()
        self._components: dict[str, Callable[[dict[str, Any]], Markup]] = {}
        self._loaded: dict[str, jinja2.Template] = {}
        self._templates = templating.environment(TEMPLATES)
        self._templates.globals.update(course=course, icon=_icon, say=self._say)
        fonts = [each["src"] for each in (course.theme or {}).get("fonts", ())]
        self._templates.globals["other_credits"] = lambda: self._credits(
            [*media.uncredited, *fonts], are_named=True
        )
        self._templates.filters.update(
            blanks=self._blanks,
            blocks=self.blocks,
            captions=self._captions,
            component=self._component,
            correct=lambda options: [option for option in options if option.correct],
            direction=self.markdown.direction,
            embed=self._embed,
            inline=self.markdown.inline,
            json=_json,
            keys=lambda nodes: [node.key for node in nodes],
            markdown=self.markdown.block,
            object=self._object,
            script=_paragraphs,
            size=media.files.size,
            spoken=self._spoken,
            url=media.url,
            variables=_variables,
        )

    def render(self, template: str, **values: Any) -> str:
        if (loaded := self._loaded.get(template)) is None:
            loaded = self._loaded[template] = self._templates.get_template(f"{template}.html")
        # `Template.render` copies the globals through a chain of maps, which takes as long as a small block.
        context = Context(self._templates, self._templates.globals | values, loaded.name, loaded.blocks)
        return "".join(loaded.root_render_func(context))

    def blocks(self, blocks: Iterable[Node]) -> Markup:
        return as_html("".join(map(self._block, blocks)))

    def _block(self, block: Node) -> str:
        root = (
            f'class="sy-block" data-type="{block.type}" data-id="{block.id}" data-key="{escaped(block.key)}"'
        )
        if condition := getattr(block, "if"):
            root += f' data-if="{escape(_json(condition))}"'
        if block.hidden:
            root += " data-hidden"
        earlier = len(used := self._media.uncredited)
        html = self.render(f"blocks/{block.type}", block=block)
        if used[earlier:]:
            html = f"{html}{self._credits(used[earlier:])}"
            del used[earlier:]
        return f"<div {root}>{html}</div>"

    def _credits(self, paths: list[str], *, are_named: bool = False) -> Markup:
        """Where the files have different credits, each is named."""
        found = self._media.credited(paths)
        if not are_named and all(credit == found[0][1] for _, credit in found):
            found = [("", credit) for _, credit in found[:1]]
        return Markup(self.render("credits", credits=found) if found else "")

    def _say(self, label: str, **values: object) -> str:
        words = self.labels[label]
        for name, value in values.items():
            words = words.replace(f"{{{name}}}", str(value))
        return words

    def _blanks(self, text: str, field: Callable[[int, list[str]], str]) -> tuple[Markup, list[list[str]]]:
        """The text with `field` in each blank, and each blank's answers."""
        from syllaba.course.models.questions import BLANK, accepted

        answers: list[list[str]] = []

        def taken(blank: re.Match[str]) -> str:
            answers.append(accepted(blank[1]))
            return chr(_FIRST_BLANK + len(answers) - 1)

        def placed(found: re.Match[str]) -> str:
            at = ord(found[1] or " ") - _FIRST_BLANK
            return field(at, answers[at]) if 0 <= at < len(answers) else found[0]

        html = self.markdown.block(BLANK.sub(taken, text))
        return Markup(re.sub("<[^>]*>|([\U000f0000-\U000fffff])", placed, html)), answers

    def _captions(self, path: str) -> str:
        """From file:// a browser loads no track from a file. It also drops any cue that is not just so."""
        from syllaba.media import captions

        text = self._media.text(path)
        with suppress(Rejected):
            return data_url("text/vtt", captions.webvtt(captions.parse(text)))
        return data_url("text/vtt", text.encode())

    def _spoken(self, path: str) -> list[Markup]:
        """The paragraphs of a transcript."""
        from syllaba.media import captions
        from syllaba.media.captions.transcript import paragraphs

        with suppress(Rejected):
            found = paragraphs(captions.parse(self._media.text(path)).cues)
            return [Markup(language.join_lines(escape("\n".join(lines)))) for lines in found]
        return []

    def _embed(self, url: str) -> str:
        self.has_embeds = True
        return url

    def _object(self, name: str) -> str:
        if name not in self._objects:
            from syllaba.render import objects

            self._objects.add(name)
            objects.publish(name, self._media)
        return f"objects/{name}/index.html"

    def _component(self, block: Node) -> Markup:
        if block.name not in self._components:
            from syllaba.render.components import Component

            component = Component(block.name, self._media, self.markdown)
            self._components[block.name] = component.filled
            self.stylesheets.update(component.stylesheets)
        return self._components[block.name](block.props)
