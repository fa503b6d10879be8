"""Which paths of a course folder are journaled, and which can be written safely on every system."""

import re

from syllaba.errors import Rejected

COURSE_FILE = "course.json"
PLAN_FILE = "plan.json"
ROOT_FILES = (COURSE_FILE, PLAN_FILE)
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
    "plans",
)
COMMENTS = "comments/"
FIRST_COMMENT = "comment.json"
"""In a comment's own folder, the file that the others answer."""
PUBLISHED = ("media/", "theme/", "components/", "objects/")
"""The only folders whose files can reach a learner."""
# What Dropbox, Nextcloud, pCloud, Seafile, Syncthing and ownCloud call the loser of two edits to one file.
_CONFLICT_COPY = (
    r".*(\(.*conflicted copy.*\)|[(\[]conflicted( \d+)?[)\]]|\((case |selective sync |sf)conflict.*\)"
    r"|(\.sync-|_)conflict-\d{8}-\d{6}).*"
)
# What editors, office programs, merge tools, sync tools and browsers leave beside the real files.
_DEBRIS = re.compile(
    r"\..*|#.*#|.*~|~\$.*|4913|thumbs\.db|desktop\.ini|icon\r|__pycache__|node_modules|.*:zone\.identifier"
    r"|.*\.(sw[m-px]|te?mp|bak|bk|orig|rej|(file)?part|partial|(cr|op)?download|crswap|kate-swp|vsctmp|!sync)"
    r"|.*\.tmp[.\-_][\w.]*\d\w*|.*\.[a-z]+\.\d{6,}|.*___jb_(tmp|old|bak)___|.*\.sb-[\w-]+"
    # In these only the letters' case tells sed's and git's files from `sediments` and `tv_remote_1.png`.
    r"|(?-i:sed(?![a-z]+$)[a-zA-Z0-9]{6}|.*_(BACKUP|BASE|LOCAL|REMOTE)_\d+\.\w+)"
    rf"|.*(?-i:[\ud800-\udfff]).*|{_CONFLICT_COPY}",
    re.IGNORECASE | re.DOTALL,
)
_UNPORTABLE = re.compile(
    r'.*[<>:"|?*\\\x00-\x1f].*|.*[ .]|(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[\d¹²³]) *(\..*)?',
    re.IGNORECASE | re.DOTALL,
)


def is_debris(name: str) -> bool:
    return _DEBRIS.fullmatch(name) is not None


def is_conflict_copy(name: str) -> bool:
    return re.fullmatch(_CONFLICT_COPY, name, re.IGNORECASE | re.DOTALL) is not None


def is_journaled(path: str) -> bool:
    top, *rest = path.split("/")
    if not rest:
        return top in ROOT_FILES
    return top in FOLDERS and all(name and not is_debris(name) for name in rest)


def is_document(path: str) -> bool:
    """Whether the file holds elements."""
    folder, _, name = path.rpartition("/")
    return path in ROOT_FILES or (folder == "screens" and name.lower().endswith(".json"))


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
            f"{path!r} is absolute, or leaves the course.",
            "Give a path from the course's folder with no '..', such as theme/style.css.",
        )
    return "/".join(name for name in re.split(r"[/\\]", path) if name not in ("", "."))


def is_portable(path: str) -> bool:
    names = path.split("/")
    return not any(_UNPORTABLE.fullmatch(name) or len(name.encode(errors="replace")) > 200 for name in names)


def check_writable(path: str) -> None:
    if not is_portable(path):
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
