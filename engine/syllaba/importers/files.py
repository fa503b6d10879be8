"""From a path that the caller gave to a lesson, or to a rejection that says why not."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from syllaba import limits
from syllaba.errors import Rejected
from syllaba.importers.lesson import Lesson
from syllaba.importers.reach import Reach, real_path


@contextmanager
def source_file(given: str, reach: Reach) -> Iterator[Path]:
    """The file that the caller named, while it is read. A relative path starts at the course's folder."""
    if "\0" in given:
        raise Rejected("bad-path", f"{given!r} is not a path.", "Give the path of a file.")
    path = reach.root / given
    if not reach.allows(path):
        hint = "Ask the author to copy it into the course's sources/, or to use --allow-read FOLDER."
        raise Rejected("path-outside-course", f"{given!r} is outside the course.", hint)
    try:
        if path.is_dir():
            raise Rejected("unsupported-source", f"{given!r} is a folder.", "Name the files in it.")
        if not path.is_file():
            raise Rejected("missing-source", f"There is no file {given!r}.", "Check the path.")
        yield path
    except OSError as error:
        message = f"{given!r} cannot be read: {error.strerror}."
        raise Rejected("unreadable-source", message, "Check the path and the file's permissions.") from None


def empty(given: str) -> Rejected:
    return Rejected("empty-source", f"{given!r} is empty.", "Save the file, or leave it out.")


def read_lesson(given: str, reach: Reach) -> tuple[Path, Lesson]:
    with source_file(given, reach) as path:
        if path.suffix.lower() not in _READERS:
            hint = f"Give a Markdown file: {', '.join(_READERS)}. `syllaba media import` takes media."
            raise Rejected("unsupported-source", f"{given!r} is not of a type that can be imported.", hint)
        lesson = _READERS[path.suffix.lower()](path)
    if not lesson.pages:
        raise empty(given)
    return path, lesson


def _markdown(path: Path) -> Lesson:
    from syllaba.importers.markdown import read_markdown

    if path.stat().st_size > limits.JSON_BYTES:
        message = f"{path.name!r} is larger than the limit of {limits.JSON_BYTES >> 20} MB for text."
        raise Rejected("limit", message, "Split it into several files.")
    not_text = Rejected("unreadable-source", f"{path.name!r} is not UTF-8 text.", "Save it as UTF-8.")
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise not_text from None
    if "\0" in text:
        raise not_text
    stands_for_its_folder = path.stem.lower() in ("readme", "index")
    return read_markdown(text, real_path(path.parent).name if stands_for_its_folder else path.stem)


_READERS = dict.fromkeys((".md", ".markdown", ".mdown", ".mkd", ".qmd", ".rmd"), _markdown)
