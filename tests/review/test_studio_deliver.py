"""The studio's Deliver view."""

import re
import zipfile

import pytest
from playwright.sync_api import expect

from syllaba.trial.checks import check_package

pytestmark = pytest.mark.browser


def downloaded(designer):
    with designer.page.expect_download() as download:
        designer.press("Download")
    return download.value.path()


def test_a_package_is_set_up_built_tested_and_downloaded(course, studio):
    course.human.write("theme/style.css", "body { color: #222 }")
    designer = studio(course.root, "deliver")
    page = designer.page
    page.get_by_role("radio", name="SCORM 2004").check()
    designer.field("Complete when").select_option("pages_and_pass")
    designer.field("Pass mark (%)").fill("70")
    designer.press("Build")
    package = downloaded(designer)
    assert check_package(package) == []
    assert b"2004" in zipfile.ZipFile(package).read("imsmanifest.xml")
    tracking = course.human.run("read", id="course")["element"]["tracking"]
    assert tracking == {"completion": "pages_and_pass", "pass_mark": 70}

    designer.press("Run the test")
    expect(page.get_by_role("row", name="Answers rightly")).to_contain_text("passed100%", timeout=60_000)
    designer.press("Check the layout")
    expect(page.get_by_role("listitem").filter(has_text="Welcome · Text")).to_contain_text(
        "contrast", timeout=60_000
    )
    assert designer.violations() == []

    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    course.human.run("review_add", id="intro", text="This reaches no learner.")
    designer.sees("The course has no errors")
    expect(page.get_by_text("The course has changed since")).to_have_count(0)
    course.human.update("intro", text="Newer.")
    expect(page.get_by_text("The course has changed since")).to_have_count(3)


@pytest.mark.parametrize(
    ("title", "stem"), [("Fire: 1/2", "fire-1-2"), ("अग्नि सुरक्षा", "अग्नि-सुरक्षा"), ("?", "course")]
)
def test_a_download_is_named_after_the_course(course, studio, title, stem):
    course.human.update("course", title=title)
    designer = studio(course.root, "deliver")
    designer.press("Build")

    with designer.page.expect_download() as download:
        designer.press("Download")

    (built,) = (course.root / "dist").glob("scorm12*.zip")
    assert download.value.suggested_filename == f"{stem}-{built.name}"


def test_errors_lead_to_their_block_and_a_lacking_translation_goes_out_only_when_asked(course, studio):
    course.human.run("translation_start", language="fr")
    broken = course.human.update("intro", text="[Gone](screen:nowhere)")
    designer = studio(course.root, "deliver", width=1024)
    page = designer.page
    page.get_by_role("checkbox", name="French").uncheck()
    designer.press("Build")
    designer.sees("Fix the errors above first")
    assert designer.violations() == []
    expect(page.get_by_role("link", name="Welcome · Text")).to_have_attribute("href", re.compile("at=intro"))

    course.human.undo(broken)
    designer.sees("The course has no errors")
    page.get_by_role("radio", name="Website").check()
    page.get_by_role("checkbox", name="French").check()
    expect(page.get_by_role("link", name="Translate into French")).to_have_attribute(
        "href", re.compile("language=fr&state=todo")
    )
    designer.press("Build")
    designer.sees("Go to the translations")
    page.get_by_role("switch", name="Use the original").check()
    designer.sees("The original stands in.")
    designer.press("Build")

    assert "index.html" in zipfile.ZipFile(downloaded(designer)).namelist()
    with page.expect_popup() as opened:
        page.get_by_role("link", name="Open", exact=True).click()
    expect(opened.value.locator(".sy-language option")).to_have_count(2)
