"""Which paths of a course folder are journaled, and which can be written safely on every system."""

import re

from syllaba.errors import Rejected

COURSE_FILE = "course.json"
ROOT_FILES = (COURSE_FILE, "plan.json")
FOLDERS = (
    "screens",
    "components",
    "objects",
    "theme",
    "media",
    "sources",
    "generators",
    "translations",
    "comments",
)
# What editors, office programs, merge tools, sync tools and browsers leave beside the real files.
_DEBRIS = re.compile(
    r"\..*|#.*#|.*~|~\$.*|4913|sed[a-z0-9]{6}|thumbs\.db|desktop\.ini|icon\r|__pycache__|node_modules"
    r"|.*\.(sw[a-p]|swx|te?mp|bak|bk|orig|rej|part|partial|crdownload|crswap|kate-swp|vsctmp|!sync)"
    r"|.*\.tmp[.\-_][\w.]*\d\w*|.*___jb_(tmp|old|bak)___|.*\.sb-[\w-]+|.*_(backup|base|local|remote)_\d+\.\w+"
    r"|.*[\ud800-\udfff].*",
    re.IGNORECASE | re.DOTALL,
)
_UNPORTABLE = re.compile(
    r'.*[<>:"|?*\\\x00-\x1f].*|.*[ .]|(con|prn|aux|nul|com\d|lpt\d)(\..*)?', re.IGNORECASE | re.DOTALL
)


def is_debris(name: str) -> bool:
    return _DEBRIS.fullmatch(name) is not None


def is_journaled(path: str) -> bool:
    top, *rest = path.split("/")
    if not rest:
        return top in ROOT_FILES
    return top in FOLDERS and all(name and not is_debris(name) for name in rest)


def is_document(path: str) -> bool:
    """Whether the file holds elements."""
    folder, _, name = path.rpartition("/")
    return path == COURSE_FILE or (folder == "screens" and name.lower().endswith(".json"))


def screen_path(id: str) -> str:
    return f"screens/{id}.json"


def is_under(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder + "/")


def leaves_course(path: str) -> bool:
    return path.startswith(("/", "\\", "~")) or ":" in path or ".." in re.split(r"[/\\]", path)


def inside(path: str) -> str:
    """A path argument in the journal's spelling: relative, with forward slashes."""
    if leaves_course(path):
        raise Rejected(
            "path-outside-course",
            f"{path!r} leaves the course.",
            "Give a path from the course's folder with no '..', such as theme/style.css.",
        )
    return "/".join(name for name in re.split(r"[/\\]", path) if name not in ("", "."))


def check_writable(path: str) -> None:
    names = path.split("/")
    if any(_UNPORTABLE.fullmatch(name) or len(name.encode(errors="replace")) > 200 for name in names):
        raise Rejected(
            "bad-path",
            f"{path!r} is not a file name on every system.",
            "Use a short name of letters, digits, - and _ that is not a Windows device such as con or aux.",
        )
    if not is_journaled(path):
        raise Rejected(
            "bad-path",
            f"{path!r} is named like a hidden, backup or temporary file, which history ignores.",
            "Choose another name.",
        )
