import json
import os
import shutil
import tracemalloc
import zipfile
from itertools import count

import pytest

from syllaba import Rejected
from syllaba.journal.blobs import LARGE
from tests.builders import files_of, syllaba
from tests.journal.faults import AtStep, meeting_steps, no_space
from tests.journal.scene import digest, opened


def unpacked(archive, course):
    shutil.unpack_archive(archive, place := course.root.parent / "elsewhere")
    return place / course.root.name


def test_a_backup_opens_elsewhere_with_its_history_chats_and_undo(course, tmp_path):
    film = course.root / "media/Übung.mp4"
    film.write_bytes(os.urandom(LARGE))
    (course.root / "AGENTS.md").write_text("Be brief.")
    before = course.files()
    course.history()
    with course.turn() as turn:
        turn.rename("exits", "routes")
    film.write_bytes(os.urandom(LARGE))
    files, history = course.files(), course.history()
    (course.root / ".env").write_text("KEY=secret")

    done = syllaba("backup", "copy.zip", "--json", "-C", course.root, cwd=tmp_path, author=None)

    assert json.loads(done.stdout)["left_out"] == [".env"]
    with opened(unpacked(tmp_path / "copy.zip", course)) as copy:
        assert (copy.files(), copy.history()) == (files, history)
        assert files_of(copy.root / ".syllaba/chats") == files_of(course.root / ".syllaba/chats") != {}
        assert copy.human.run("doctor")["findings"] == []
        copy.human.undo(since=turn.batch)
        assert copy.files() == before


def test_it_shows_one_moment_while_others_write_and_collect(course):
    film = course.root / "media/film.mp4"
    film.write_bytes(os.urandom(LARGE))
    with course.turn() as turn:
        turn.update("intro", text="Changed.")
    course.human.run("end_turn", batch=turn.batch)
    files, history, chats = course.files(), course.history(), files_of(course.root / ".syllaba/chats")

    def meanwhile(done, *_):
        film.write_bytes(b"%d" % done)
        with course.turn() as later:
            later.move("doors", parent=("summary", "exits")[done % 2])
        course.human.run("end_turn", batch=later.batch)
        course.human.run("gc", before="now")

    archive = course.engine.run("syllaba_backup", {}, course.human.caller, meanwhile)["path"]

    with opened(unpacked(archive, course)) as copy:
        assert (copy.files(), copy.history(), files_of(copy.root / ".syllaba/chats")) == (
            files,
            history,
            chats,
        )
        assert copy.human.run("doctor")["findings"] == []


def test_large_media_is_streamed(course):
    (course.root / "media/film.mp4").write_bytes(bytes(16 * LARGE))
    course.history()
    tracemalloc.start()
    try:
        archive = course.human.run("backup")["path"]
        assert tracemalloc.get_traced_memory()[1] < 6 * LARGE
    finally:
        tracemalloc.stop()
    with zipfile.ZipFile(archive) as opened:
        assert opened.getinfo("fire-safety/media/film.mp4").file_size == 16 * LARGE


def test_a_backup_that_fails_or_is_cancelled_leaves_the_earlier_one_and_nothing_else(course, tmp_path):
    (out := tmp_path / "out").mkdir()
    (out / "copy.zip").write_bytes(b"earlier")
    arguments = {"path": str(out / "copy.zip"), "overwrite": True}

    def cancel(done, *_):
        if done == 3:
            raise Rejected("cancelled", "It was cancelled.", "")

    assert not course.engine.call("syllaba_backup", arguments, course.human.caller, cancel)["ok"]
    for step in count():
        assert files_of(out) == {"copy.zip": b"earlier"} and len(os.listdir(out)) == 1
        failing = AtStep(
            step, no_space, lambda s: s.name in ("fsync", "replace") and ".partial" in s.paths[0]
        )
        with meeting_steps(failing):
            if course.engine.call("syllaba_backup", arguments, course.human.caller)["ok"]:
                break
    assert step == 2 and zipfile.is_zipfile(out / "copy.zip")


def test_it_overwrites_no_file_unasked_even_one_that_appears_meanwhile(course, tmp_path):
    file = tmp_path / "copy.zip"
    for _ in range(2):
        answer = course.engine.call(
            "syllaba_backup", {"path": str(file)}, course.human.caller, lambda *_: file.write_bytes(b"mine")
        )
        assert (answer["error"]["code"], file.read_bytes()) == ("file-exists", b"mine")


@pytest.mark.parametrize("path", ["media/copy.zip", ".syllaba/journal.db", "course.json", "../none/copy.zip"])
def test_it_is_not_written_into_the_course_or_a_folder_that_is_not_there(course, path):
    with pytest.raises(Rejected) as rejected:
        course.human.run("backup", path=path, overwrite=True)

    assert rejected.value.code == "bad-path"


def test_a_stored_file_that_has_changed_is_not_passed_off_as_a_backup(course):
    (course.root / "media/film.mp4").write_bytes(content := os.urandom(LARGE))
    course.history()
    (course.root / ".syllaba/blobs" / digest(content)).write_bytes(content[::-1])

    with pytest.raises(Rejected, match="damaged"):
        course.human.run("backup")

    course.human.run("doctor")
    assert files_of(unpacked(course.human.run("backup")["path"], course)) == course.files()
