"""The whole course in a second browser, so that the player comes to need nothing that only Chromium has."""

import os
import re
import subprocess
import time
from pathlib import Path

import httpx2
import pytest

from tests.player import learners, test_whole_course, webdriver

pytestmark = pytest.mark.browser

# The driver turns off telemetry, updates and the start page. With no names, nothing else can be reached.
PREFERENCES = {
    "network.dns.disabled": True,
    "security.fileuri.strict_origin_policy": True,
    "ui.prefersReducedMotion": 1,
}


class Visit(learners.Visit):
    def __init__(self, page):
        self.page = page


@pytest.fixture
def firefox(tmp_path, monkeypatch):
    if not (folder := os.environ.get("SYLLABA_TEST_FIREFOX")):
        pytest.skip("run `. .ci/install-firefox` first")
    for module in (learners, test_whole_course):
        monkeypatch.setattr(module, "expect", webdriver.expect)
    options = {"binary": f"{folder}/FirefoxApp/firefox", "args": ["-headless"], "prefs": PREFERENCES}
    command = [
        Path(folder, "geckodriver"),
        "--port",
        "0",
        "--websocket-port",
        "0",
        "--profile-root",
        tmp_path,
    ]
    with (log := tmp_path / "driver.log").open("wb") as written:
        driver = subprocess.Popen(command, stdout=written, stderr=written)
    try:
        while not (listening := re.search(r"Listening on (\S+)\n", log.read_text("utf-8"))):
            assert driver.poll() is None, log.read_text("utf-8")
            time.sleep(0.02)
        with httpx2.Client(base_url=f"http://{listening[1]}", trust_env=False, timeout=90) as http:
            page = webdriver.Page(http, {"moz:firefoxOptions": options})
            yield page
            http.delete(page.session)
    finally:
        driver.terminate()
        driver.wait()


def test_a_learner_takes_the_whole_course_in_firefox_and_comes_back_to_the_same_score(firefox, food_safety):
    learner, address = Visit(firefox), (food_safety / "index.html").as_uri()
    firefox.goto(address)

    for part in (test_whole_course.lessons, test_whole_course.scenario, test_whole_course.final_quiz):
        list(part(learner))

    test_whole_course.checked_results(learner)
    firefox.goto(address)
    test_whole_course.checked_results(learner)
