"""From a path that the caller gave to a lesson, or to a rejection that says why not."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path

from syllaba.errors import Rejected
from syllaba.importers.addresses import find_file
from syllaba.importers.lesson import Lesson
from syllaba.importers.reach import Reach, real_path
from syllaba.journal.names import from_home
from syllaba.textfile import empty, read_text

MARKDOWN = (".md", ".markdown", ".mdown", ".mkd", ".qmd", ".rmd")
READERS = {
    **dict.fromkeys(MARKDOWN, "markdown"),
    ".docx": "office.word",
    ".pptx": "office.slides",
    **dict.fromkeys((".gift", ".txt"), "questions.gift"),
    **dict.fromkeys((".csv", ".tsv", ".xlsx"), "questions.table"),
}
"""By suffix, the module whose `read(original)` gives a lesson."""
_SAVE_AS = {
    **dict.fromkeys((".doc", ".docm", ".dotx", ".odt", ".rtf", ".pages"), ".docx"),
    **dict.fromkeys((".ppt", ".pptm", ".pps", ".ppsx", ".potx", ".odp", ".key"), ".pptx"),
    **dict.fromkeys((".xls", ".xlsm", ".ods", ".numbers"), ".xlsx"),
}


def is_bank(suffix: str) -> bool:
    return READERS.get(suffix.lower(), "").startswith("questions.")


class Unusable(Exception):
    """Why something that a lesson names cannot come in. It is listed, and the import goes on."""

    def __init__(self, code: str, problem: str) -> None:
        self.code, self.problem = code, problem


@dataclass(frozen=True, slots=True)
class Original:
    """What a reader is given."""

    path: Path
    reach: Reach
    progress: Callable[[int, int], None] = lambda _done, _total: None
    """Told how many of its pages, slides or questions are read, of how many. It may raise to cancel."""
    language: str = "en"
    """The course's."""
    includes: list[Path] = field(default_factory=list)
    """The files whose words the reader took in."""

    @property
    def name(self) -> str:
        """Without its suffix. A README or an index stands for its folder."""
        is_of_folder = self.path.stem.lower() in ("readme", "index")
        return real_path(self.path.parent).name if is_of_folder else self.path.stem

    def text(self) -> str:
        return read_text(self.path)

    def included(self, path: str) -> str:
        """The text of a file that it names."""
        file, text = self._read(path)
        self.includes.append(file)
        return text

    def beside(self, path: str) -> str:
        """The text of a file of its project, such as one with settings."""
        return self._read(path)[1]

    def _read(self, path: str) -> tuple[Path, str]:
        if not (file := find_file(path, self.path.parent, self.reach)):
            raise self.lacks(path, "include")
        # Files such as .env and .git/config hold secrets, and no lesson's words.
        if any(name.startswith(".") for name in {*real_path(file).parts} - {*real_path(self.path).parts}):
            raise Unusable("include-out-of-reach", "is a hidden file")
        try:
            return real_path(file), read_text(file)
        except OSError as error:
            raise Unusable("unreadable-include", f"cannot be read: {error.strerror}") from None
        except Rejected as why:
            raise Unusable("unreadable-include", f"cannot be read: {why.message.removesuffix('.')}") from None

    def lacks(self, path: str, what: str) -> Unusable:
        if path.startswith("/") or self.reach.allows(self.path.parent / path):
            where = " in the folders that may be read" if path.startswith("/") else ""
            return Unusable(f"missing-{what}", f"was not found{where}")
        return Unusable(
            f"{what}-out-of-reach",
            "is outside the folders that may be read; the author can add one with --allow-read",
        )


def within_reach(given: str, reach: Reach) -> Path:
    """A relative path starts at the course's folder."""
    if "\0" in given:
        raise Rejected("bad-path", f"{given!r} is not a path.", "Give the path of a file.")
    path = reach.root / from_home(given)
    if not reach.allows(path):
        hint = "Ask the author to copy it into sources/, or to start Syllaba with --allow-read FOLDER."
        raise Rejected("path-outside-course", f"{given!r} is outside the course.", hint)
    return path


@contextmanager
def source_file(given: str, reach: Reach) -> Iterator[Path]:
    """The file that the caller named, while it is read."""
    path = within_reach(given, reach)
    try:
        if path.is_dir():
            raise Rejected("unsupported-source", f"{given!r} is a folder.", "Name the files in it.")
        if not path.is_file():
            raise Rejected("missing-source", f"There is no file {given!r}.", "Check the path.")
        yield path
    except OSError as error:
        raise unreadable(given, error) from None


def unreadable(given: str, error: OSError) -> Rejected:
    message = f"{given!r} cannot be read: {error.strerror}."
    return Rejected("unreadable-source", message, "Check the path and the file's permissions.")


def read_lesson(given: str, original: Original) -> Lesson:
    if not (reader := READERS.get(suffix := original.path.suffix.lower())):
        raise _unsupported(given, suffix)
    if not original.path.stat().st_size:
        raise empty(given)
    lesson: Lesson = import_module(f"{__package__}.{reader}").read(original)
    if not lesson.pages:
        raise empty(given)
    return lesson


def _unsupported(given: str, suffix: str) -> Rejected:
    hint = (
        f"Save it as {_SAVE_AS[suffix]}."
        if suffix in _SAVE_AS
        else f"These can be: {', '.join(READERS)}. `syllaba sources add` keeps a PDF or a web page to write"
        " from, `syllaba media import` takes media, and `syllaba translate import` a translator's file."
    )
    return Rejected("unsupported-source", f"{given!r} is not of a type that can be imported.", hint)
