import json

import pytest

from syllaba import Caller, Course, Library, Rejected
from syllaba.templates import MARK, TEMPLATES
from tests.builders import files_of, syllaba

AGENT = Caller("agent:writer")


@pytest.mark.parametrize("name", TEMPLATES)
def test_a_template_validates_builds_and_says_what_to_write(tmp_path, name):
    with Library(tmp_path) as library:
        library.run("syllaba_create_course", {"title": "Gifts", "language": "fr", "template": name}, AGENT)
    with Course.open(tmp_path / "gifts") as course:
        overview = course.run("syllaba_overview", {}, AGENT)
        assert (overview["title"], overview["language"]) == ("Gifts", "fr")
        assert course.run("syllaba_validate", {}, AGENT)["diagnostics"] == []
        gaps = course.run("syllaba_plan", {"against": "course"}, AGENT)["gaps"]
        assert {each["code"] for each in gaps} <= {"too-short"}
        assert course.run("syllaba_search", {"query": MARK}, AGENT)["matches"]
        assert course.run("syllaba_build", {}, AGENT)["ok"]


def test_a_template_overwrites_nothing(tmp_path):
    (tmp_path / "plan.json").write_text("Mine")
    with pytest.raises(Rejected, match=r"plan\.json"):
        Course.create(tmp_path, template="lesson")
    assert files_of(tmp_path) == {"plan.json": b"Mine"}


def test_the_command_lists_the_templates_and_starts_from_one(tmp_path):
    listed = json.loads(syllaba("init", "--json", "--list-templates", cwd=tmp_path).stdout)["templates"]
    assert [each["name"] for each in listed] == list(TEMPLATES)

    mistyped = syllaba("init", "a", "--template", "senario", cwd=tmp_path)
    assert (mistyped.returncode, list(tmp_path.iterdir())) == (1, [])
    assert "Did you mean 'scenario'?" in mistyped.stderr

    assert syllaba("init", "a", "--template", "scenario", cwd=tmp_path).returncode == 0
    assert "screens/debrief.json" in files_of(tmp_path / "a")
