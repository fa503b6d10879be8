"""One colleague renames a file in media/ while another goes on using its old name."""

import shutil

from tests.merging.test_clones import found

OLD, NEW = "media/exits.svg", "media/floor plan.svg"


def test_uses_from_another_branch_follow_a_renamed_file(course):
    course.human.run("edit_media", path=OLD, to="plan")
    course.human.run("edit_media", path="plan.svg", to="floor plan")
    with course.editing("welcome") as data:
        data["blocks"][0]["text"] = f"![Plan]({OLD}) and `{OLD}`"
        data["blocks"].append({"id": "again", "type": "image", "src": OLD, "alt": "The plan"})
    (course.root / "theme").mkdir(exist_ok=True)
    (course.root / "theme/style.css").write_text(f"body {{ background: url({OLD}); }}")
    assert "syllaba relink" in found(course, "missing-file")[0]["fix"]
    before = course.files()

    relinked = course.human.run("relink")

    assert relinked["followed"] == [{"was": OLD, "id": NEW}]
    assert course.block("again")["src"] == NEW
    assert course.block("intro")["text"] == f"![Plan](media/floor%20plan.svg) and `{OLD}`"
    assert "url(media/floor%20plan.svg)" in (course.root / "theme/style.css").read_text()
    assert course.human.run("relink")["batch"] is None
    course.human.undo(relinked)
    assert course.files() == before


def test_a_file_that_was_renamed_outside_syllaba_gets_its_uses_and_its_credit(course):
    course.human.run("edit_media", path=OLD, credit="The studio")
    (course.root / OLD).rename(course.root / NEW)
    assert found(course, "missing-file")

    course.human.run("relink")

    assert not found(course, "missing-file")
    assert course.human.run("media", path=NEW)["credit"] == "The studio"
    assert not (course.root / f"{OLD}.credit.json").exists()


def test_relink_does_not_choose_between_equal_files(course):
    course.human.run("validate")
    shutil.copy(course.root / OLD, course.root / "media/other.svg")
    (course.root / OLD).rename(course.root / NEW)

    assert course.human.run("relink")["batch"] is None


def test_a_name_that_another_file_has_taken_is_left_alone(course):
    course.human.run("edit_media", path=OLD, to="floor plan")
    (course.root / OLD).write_text('<svg xmlns="http://www.w3.org/2000/svg"><title>Other</title></svg>')
    course.human.update("intro", text=f"![Other]({OLD})")

    assert course.human.run("relink")["batch"] is None


def test_a_drawing_that_holds_its_own_name_keeps_its_bytes_and_is_followed(course):
    drawing = '<svg xmlns="http://www.w3.org/2000/svg" id="exits.svg" sodipodi:docname="exits.svg"/>'
    copy = drawing.replace('id="exits.svg"', 'id="copy"')
    (course.root / OLD).write_text(drawing)
    (course.root / "media/copy.svg").write_text(copy)
    course.human.run("edit_media", path=OLD, to="floor plan")
    with course.editing("welcome") as data:
        data["blocks"].append({"id": "again", "type": "image", "src": OLD, "alt": "The plan"})

    course.human.run("relink")

    assert course.block("again")["src"] == NEW
    assert [(course.root / each).read_text() for each in (NEW, "media/copy.svg")] == [drawing, copy]
