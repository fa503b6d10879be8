"""Where the engine holds something back, the studio offers a way on that needs no terminal."""

import pytest

from tests.jobs.test_designer import hand_over
from tests.media.made import put
from tests.media.test_remarks import deck, saved
from tests.translation.test_files import edit, export
from tests.translation.translators import row, translate

pytestmark = pytest.mark.browser


def test_a_kept_correction_gives_way_at_a_press(studio, course):
    translate(course.human, "intro", "Deux.")
    file = edit(export(course), "Deux.", "Trois.")
    translate(course.human, "intro", "Relu.")
    hand_over(designer := studio(course.root, "translate"), "Import a translator’s file", file)
    designer.sees("Kept the course's wording of 1 text")
    designer.press("Use the translator's instead")
    designer.sees("Saved 1 text in French")
    assert row(course.human, "intro")["text"] == "Trois."


def test_a_download_that_would_stop_a_build_is_named_with_the_way_to_publish_it(studio, course):
    (slides := deck(2)).slides[1]._element.set("show", "0")
    put(course, "media/a.pptx", saved(slides))
    course.human.add("welcome", {"type": "download", "src": "media/a.pptx", "title": "Slides"})
    studio(course.root, "deliver").sees("If it is meant so, rename it to annotated/a.pptx.")
