"""The food safety course shows everything that a course can hold."""

import shutil

import pytest

from syllaba.course import kinds
from syllaba.course.document import read_document
from tests.builders import FIXTURES, Workshop

FOLDER = FIXTURES / "food-safety"


@pytest.fixture(scope="module")
def elements():
    names = [path.relative_to(FOLDER).as_posix() for path in FOLDER.glob("screens/*.json")]
    documents = (read_document(n, (FOLDER / n).read_bytes()) for n in ("course.json", "plan.json", *names))
    return [each for document in documents for each in document.root.walk()]


def test_it_uses_every_type_on_twenty_screens_or_more(elements):
    assert {each.kind.name for each in elements} == set(kinds.KINDS)
    assert sum(each.kind is kinds.SCREEN for each in elements) >= 20


def test_it_uses_nearly_every_field(elements):
    known = {name for kind in kinds.KINDS.values() for name in kind.fields}
    used = {name for each in elements for name in each.data}
    assert known - used == {"key", "navigation", "exact", "review"}


def test_it_validates_without_a_warning(tmp_path):
    course = Workshop(shutil.copytree(FOLDER, tmp_path / "course"))
    with course.engine:
        assert course.human.run("validate")["diagnostics"] == []
