import shutil

import pytest

from syllaba import Rejected, limits
from tests.builders import FIXTURES, syllaba

MEDIA = FIXTURES / "food-safety/media"
PNG = b"\x89PNG\r\n\x1a\n"


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        file = tmp_path / "desk" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
        return str(file)

    return save


def imported(author, *paths):
    return [(each["path"], each["kind"]) for each in author.run("import_media", paths=list(paths))["media"]]


def test_each_kind_comes_in_whole_as_one_change_that_undoes(course, saved):
    before = course.files()
    names = ["logo.svg", "voicemail.mp3", "handwashing.webm", "handwashing.vtt", "temperature-log.csv"]
    others = (
        saved("Body.WOFF2", b"wOF2...."),
        saved("a.pdf", b"%PDF-1.7"),
        saved("a.vtt", b"\xef\xbb\xbfWEBVTT\r\n"),
    )

    found = imported(course.human, *(str(MEDIA / name) for name in names), *others)

    kinds = ["image", "audio", "video", "captions", "document", "font", "document", "captions"]
    assert [kind for _, kind in found] == kinds
    assert all(course.files()[f"media/{name}"] == (MEDIA / name).read_bytes() for name in names)
    course.human.undo()
    assert course.files() == before


def test_names_are_safe_and_no_file_is_replaced(course, saved):
    names = ["Café menu (2) #1.PNG", "con.png", "图.png", ".hidden.png", "photo.jpg", "b/Photo.png"]
    found = [path for path, _ in imported(course.human, *(saved(n, PNG + n.encode()) for n in names))]

    assert (found[0], found[3], found[4]) == (
        "media/cafe-menu-2-1.png",
        "media/hidden.png",
        "media/photo.png",
    )
    assert [found[at].partition("-")[0] for at in (1, 2, 5)] == ["media/con", "media/image", "media/photo"]
    assert [course.files()[path] for path in found] == [PNG + name.encode() for name in names]


def test_equal_files_share_one_copy(course, saved):
    answer = course.human.run("import_media", paths=[saved("Plan.svg", course.files()["media/exits.svg"])])
    assert (answer["change"], answer["media"][0]["path"], answer["media"][0]["new"]) == (
        None,
        "media/exits.svg",
        False,
    )


@pytest.mark.parametrize(
    ("name", "content", "code"),
    [
        ("page.html", b"<script></script>", "unsupported-source"),
        ("film.mp4", b"<html>Not found</html>", "unreadable-source"),
        ("photo.png", b"GIF", "unreadable-source"),
        ("notes.txt", b"\x7fELF\0\0", "unreadable-source"),
        ("sound.mp3", b"", "empty-source"),
        ("large.png", PNG * 200, "limit"),
    ],
)
def test_one_bad_file_is_named_and_nothing_comes_in(course, saved, monkeypatch, name, content, code):
    monkeypatch.setattr(limits, "MEDIA_BYTES", 1500)
    before = course.files()
    with pytest.raises(Rejected, match=name) as rejection:
        imported(course.human, saved("good.png", PNG), saved(name, content))
    assert (rejection.value.code, course.files()) == (code, before)


def test_an_agent_reads_only_the_course_and_the_allowed_folders(course, saved, tmp_path):
    outside = saved("a.png", PNG)
    (course.root / "link.png").symlink_to(outside)
    for path in (outside, "../desk/a.png", "../desk/absent.png", "link.png"):
        with pytest.raises(Rejected, match="outside the course"):
            imported(course.agent, path)

    shutil.copy(MEDIA / "logo.svg", course.root)
    assert imported(course.agent, "logo.svg") == [("media/logo.svg", "image")]
    allowed = course.author("agent:writer", allow_read=(tmp_path / "desk",))
    assert imported(allowed, outside) == [("media/a.png", "image")]


def test_the_command_takes_the_files_that_it_is_told_to(course, saved, tmp_path):
    saved("My plan.png", PNG)
    done = syllaba("-C", course.root, "media", "import", "My plan.png", cwd=tmp_path / "desk", author=None)
    assert "My plan.png → media/my-plan.png" in done.stdout
