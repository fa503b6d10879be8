"""Where each file in media/ is used: by elements, and by the files that name it in their text."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Container, Iterator
from typing import NamedTuple
from urllib.parse import unquote

from syllaba.course import keyed_files, takes
from syllaba.course.document import Element
from syllaba.course.jsontext import Unreadable
from syllaba.course.references import references
from syllaba.course.view import CourseView
from syllaba.media import credits

FOLDER = "media/"
TRANSLATIONS = "translations/"
_CODE_FOLDERS = ("theme/", "components/", "objects/", "generators/", FOLDER)
CODE = (".css", ".html", ".htm", ".svg", ".js", ".mjs", ".json", ".py")
_LEAD = re.compile(r"(?<![\w./%-])((?:\.\.?/)*)\Z")
_FROM_HERE = re.compile(r"""["'(]((?:[^"'\n<>():=#?]|\(\d+\)){1,200}\.[a-zA-Z]\w{0,4})(?=["')#?])""")
# Attributes in which a drawing program notes the name that it saved under. They are no addresses.
_LABEL = re.compile(r"\s(?:id|data-name|aria-label|(?:sodipodi|inkscape):[\w-]+)=\Z")
_END = re.compile(r"""[\s"'`()<>#?\\,;\]]|\Z""")
_BUILT = re.compile(
    r"""(?<![\w%-])(media/[\w./%-]{0,200}?)"""
    r"""(?:\{\{.{0,200}?\}\}\}?|\$\{.{0,200}?\}|["']\s*\+|(?<=/)(?=["'`]))(\.\w+)?"""
)


class Mention(NamedTuple):
    start: int
    end: int
    path: str
    base: str = ""
    """The folder from which it is written."""


class Use(NamedTuple):
    file: str
    element: Element | None = None
    is_certain: bool = True
    """False where an address is put together, and might be this file's."""


def is_managed(path: str) -> bool:
    """Narration looks after its own files, and a credit goes with the file that it is for."""
    return path.startswith(FOLDER) and not takes.is_take(path) and not credits.is_credit(path)


def _longest(text: str, start: int, base: str, known: Container[str]) -> Mention | None:
    """A name may hold spaces and brackets, so only the files that there are can say where it ends."""
    line = text[start : start + 600].partition("\n")[0]
    for end in reversed([each.start() for each in _END.finditer(line)]):
        for written in dict.fromkeys((line[:end], unquote(line[:end]))):
            if (path := posixpath.normpath(posixpath.join(base, written))) in known:
                return Mention(start, start + end, path, base)
    return None


def mentions(text: str, known: Container[str], within: str = "") -> list[Mention]:
    """Where the text of the file `within` names one of the `known` files in media/."""
    here, found = posixpath.dirname(within), {}
    for start in (each.start() for each in re.finditer(FOLDER, text)):
        if lead := _LEAD.search(text, max(0, start - 60), start):
            # An object may have a folder named media of its own.
            is_local = here and "../" not in lead[1] and _longest(text, start, here, known)
            if not is_local and (mention := _longest(text, start, "", known)):
                found[mention.end] = mention
    for named in _FROM_HERE.finditer(text) if within.startswith(FOLDER) else ():
        if within.lower().endswith(".svg") and _LABEL.search(text, max(0, named.start() - 60), named.start()):
            continue
        if (path := posixpath.normpath(posixpath.join(here, unquote(named[1])))) in known:
            found.setdefault(named.end(), Mention(*named.span(1), path, here))
    return sorted(each for each in found.values() if each.path.startswith(FOLDER))


def code_files(listed: list[str]) -> Iterator[str]:
    for path in listed:
        is_own = path.startswith(FOLDER) and not is_managed(path)
        if path.startswith(_CODE_FOLDERS) and path.lower().endswith(CODE) and not is_own:
            yield path


def text_in(view: CourseView, path: str) -> str:
    """It encodes back to the very same bytes."""
    return view.content(path).decode(errors="surrogateescape")


def uses_outside_elements(view: CourseView) -> dict[str, list[Use]]:
    listed = view.source.paths()
    known, found = set(listed), defaultdict[str, list[Use]](list)
    for file in (*code_files(listed), *view.unreadable):
        text = text_in(view, file)
        for path in dict.fromkeys(each.path for each in mentions(text, known, file)):
            found[path] += [Use(file)] * (path != file)
        for start, end in set(_BUILT.findall(text)) if FOLDER in text else ():
            for path in (each for each in listed if each.startswith(start) and each.endswith(end)):
                found[path].append(Use(file, is_certain=False))
    for file in translation_files(listed):
        if FOLDER.encode() in (content := view.content(file)):
            for path in dict.fromkeys(
                each.path for text in _wordings(content) for each in mentions(text, known)
            ):
                found[path].append(Use(file))
    return found


def translation_files(listed: list[str]) -> Iterator[str]:
    return (path for path in listed if path.startswith(TRANSLATIONS) and keyed_files.is_keyed(path))


def _wordings(content: bytes) -> list[str]:
    try:
        return [str(entry.get("text", "")) for entry in keyed_files.entries_in(content).values()]
    except Unreadable:
        return [content.decode(errors="replace")]


def uses(view: CourseView) -> dict[str, list[Use]]:
    """For each file in media/ that is not narration's or a credit, by folder and name."""
    found: dict[str, list[Use]] = {
        path: [] for path in sorted(view.source.hashes_under(FOLDER), key=posixpath.split) if is_managed(path)
    }
    files = {file for path in found for file in view.source.referring_files(f"file:{path}")}
    for file in filter(files.__contains__, view.document_paths()):
        document = view.document(file)
        for element in document.root.walk() if document else ():
            for path in dict.fromkeys(each.name for each in references(element) if each.kind == "file"):
                if path in found:
                    found[path].append(Use(file, element))
    for path, others in uses_outside_elements(view).items():
        if path in found:
            found[path] += others
    return found
