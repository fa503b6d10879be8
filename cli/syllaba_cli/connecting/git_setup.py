"""Has git merge a course's files through Syllaba, and give every clone the same bytes."""

import shlex
import subprocess
from pathlib import Path

from syllaba.course import paths
from syllaba.errors import Rejected
from syllaba.programs import find_program
from syllaba.unjournaled import Outcome, read_text, write_text
from syllaba_cli.connecting import launch

ATTRIBUTES = ".gitattributes"
CONFLICTED = 3
"""The driver's exit status once it has marked a conflict. Any other failure leaves the file to git."""
_AS_IMPORTED = ("media", "sources")
_MERGED = (*paths.ROOT_FILES, "screens/*.json", "translations/**/*.json", "media/*.credit.json")
_LINES = (
    *(f"/{name}/** {'-text' if name in _AS_IMPORTED else 'text=auto eol=lf'}" for name in paths.FOLDERS),
    *(f"/{pattern} text eol=lf merge=syllaba" for pattern in _MERGED),
)


def put_attributes(root: Path) -> Outcome:
    """The lines go first, so that the author's own overrule them."""
    if (file := root / ATTRIBUTES).is_symlink():
        raise Rejected("path-outside-course", f"{ATTRIBUTES} is a link.", "Replace it with a real file.")
    text = (read_text(file) or "").removeprefix("\ufeff")
    newline, present = "\r\n" if "\r\n" in text else "\n", text.splitlines()
    return write_text(file, "".join(line + newline for line in _LINES if line not in present) + text)


def put_driver(root: Path) -> None:
    """Only in this repository's own settings, which no clone gets."""
    # Git runs this in sh on every system. Were Syllaba to fail alone, git would keep our side, unmarked.
    start = shlex.join(Path(word).as_posix() for word in launch.by_path())
    driver = (
        f"{start} git merge -- %O %A %B %P; case $? in 0) ;; {CONFLICTED}) exit 1;;"
        " *) git merge-file -L ours -L base -L theirs %A %O %B || exit 1;; esac"
    )
    for name, value in (("name", "Syllaba's merge by element and field"), ("driver", driver)):
        run_git(root, "config", "--local", f"merge.syllaba.{name}", value, failure="could not be set up")


def run_git(root: Path, *words: str, input: bytes = b"", failure: str = "failed") -> bytes:
    if (git := find_program("git")) is None:
        raise Rejected("no-git", "git is not on the PATH.", "Install git, and run this again.")
    done = subprocess.run([git, *words], cwd=root, input=input, capture_output=True, check=False)
    if done.returncode:
        message = f"git {failure}: {done.stderr.decode(errors='replace').strip()}"
        raise Rejected("no-git", message, "Run this in a clone, or after `git init`.")
    return done.stdout
