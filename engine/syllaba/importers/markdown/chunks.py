"""The code chunks of R Markdown, Quarto and MyST. They are not run, and those that are hidden stay so."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile

from syllaba.importers.files import Original, Unusable
from syllaba.importers.markdown.conditions import hides
from syllaba.importers.markdown.manuscript import Edit, Manuscript

KNITTED = (".rmd", ".qmd")
_ENGINES = ("r", "python", "julia", "ojs", "bash", "sql", "code-cell")
"""In other files, braces such as `{note}` open no chunk."""
_OPENING = re.compile(r"(?:`{3,}+|~{3,}+) *+(?P<info>\{(?P<engine>[a-zA-Z][\w-]*+)?(?P<options>.*+))\n")
_OPTION_LINES = re.compile(r"(?:[ \t>]*+(?:(?:#|//|--|%%) ?\||:[\w-]++:).*+\n)*+")
_OPTION = re.compile(r"""(?<![\w.-])(include|echo|eval)["']?\s*+[=:] *+["']?([^\s,"'})]++)""")
_DEFAULTS = re.compile(r"opts_chunk\$set\(((?:[^()]|\([^()]*+\))*+)")
_SETTINGS = re.compile(r"^(?:execute|knitr|format):.*+(?:\n(?:[ \t].*+)?$)*+", re.M)
_SLIDES = re.compile(r"^format:\s*+(?:revealjs|beamer|pptx)\b", re.M)
_REMOVED = re.compile(r"\bremove[-_](?:(cell)|input)\b")
_ANSWER = re.compile(r"-(?:solution|check)\b")
_SHOWN = ("true", "t", "yes", "fenced")

Options = dict[str, str]


def mark_chunks(manuscript: Manuscript, original: Original, settings: str) -> None:
    """`settings` is the file's front matter."""
    if "{" in manuscript.text and re.search(r"[`~][`~][`~] *+\{", manuscript.text):
        manuscript.edit(_chunks(manuscript, original, settings))


def _chunks(manuscript: Manuscript, original: Original, settings: str) -> Iterator[Edit]:
    text, is_knitted = manuscript.text, original.path.suffix.lower() in KNITTED
    defaults = _defaults([*_project_settings(original), settings]) if is_knitted else {}
    not_run = []
    for fence in manuscript.literals.fenced:
        if not (opening := _OPENING.match(text, *fence)):
            continue
        engine, whole = (opening["engine"] or "").lower(), text[fence.start : fence.end]
        if not (engine and (is_knitted or engine in _ENGINES)):
            if hides(opening["info"]):
                yield Edit(*fence, manuscript.aside(fence.start, "Hidden code", whole))
            continue
        lines = _OPTION_LINES.match(text, opening.end(), fence.end) or opening
        options = defaults | _options(opening["options"] + lines[0])
        if engine == "comment" or ("learnr" in settings and _ANSWER.search(opening["options"])):
            options["include"] = "false"
        # Whatever is not plainly true, such as `echo=params$answers`, may be meant for a teacher.
        is_included, is_echoed = (options.get(name, "true") in _SHOWN for name in ("include", "echo"))
        gives_output = is_included and options.get("eval") not in ("false", "f")
        if is_included and is_echoed:
            yield Edit(opening.start("info"), lines.end(), f"{engine.replace('code-cell', '')}\n")
            not_run += [fence.start] * gives_output
        else:
            message = "Code is not run, so what a hidden chunk would show is missing."
            gap = manuscript.gap(fence.start, "script", message) if gives_output else ""
            yield Edit(*fence, manuscript.aside(fence.start, "Hidden code", whole) + gap)
        for found in _DEFAULTS.finditer(whole):
            defaults |= _options(found[1])
    if not_run:
        message = f"Code is shown without what it would print or draw. This is the first of {len(not_run):,}."
        manuscript.note(not_run[0], "script", message)


def _options(written: str) -> Options:
    options = {name: value.lower() for name, value in _OPTION.findall(written)}
    if removed := _REMOVED.search(written):
        options["include" if removed[1] else "echo"] = "false"
    return options


def _defaults(settings: list[str]) -> Options:
    """Of YAML texts, the nearest last. Quarto's slides show no code unless they are told to."""
    defaults = {"echo": "false"} if any(map(_SLIDES.search, settings)) else {}
    return defaults | _options("\n".join(block for each in settings for block in _SETTINGS.findall(each)))


def _project_settings(original: Original) -> list[str]:
    found: list[str] = []
    for up, _ in enumerate(takewhile(original.reach.allows, original.path.parents)):
        for name in ("_metadata.yml", "_quarto.yml"):
            with suppress(Unusable):
                found.insert(0, original.beside("../" * up + name))
    return found
