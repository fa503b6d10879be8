"""Who gets the studio's token, which has a person's rights."""

import os
import subprocess
import sys
import time

import pytest

pytestmark = pytest.mark.slow

BROWSER = "import pathlib, sys; pathlib.Path('opened').write_text(sys.argv[1]); sys.exit({})"


def started(course, tmp_path, *, lines, fails=False, **environment):
    """What it printed, and the address that the browser was given."""
    (script := tmp_path / "browser.py").write_text(BROWSER.format(int(fails)))
    hidden = ("SYLLABA_AUTHOR", "DISPLAY", "WAYLAND_DISPLAY", "TERM")
    own = {name: each for name, each in os.environ.items() if name not in hidden}
    own |= {"BROWSER": f'"{sys.executable}" "{script}" %s'} | environment
    words = [sys.executable, "-m", "syllaba_cli", "-C", course.root, "studio", "--port", "0"]
    with subprocess.Popen(
        words, cwd=tmp_path, env=own, text=True, stdin=subprocess.DEVNULL, stdout=-1, stderr=subprocess.STDOUT
    ) as process:
        printed = "".join(process.stdout.readline() for _ in range(lines))
        while not ((file := tmp_path / "opened").exists() and file.read_text()):
            time.sleep(0.02)
        process.terminate()
        return printed + process.stdout.read(), file.read_text()


@pytest.mark.parametrize("environment", [{"CLAUDECODE": "1"}, {}], ids=["an agent", "no terminal"])
def test_the_token_goes_to_the_browser_and_not_to_what_started_the_studio(course, tmp_path, environment):
    printed, opened = started(course, tmp_path, lines=2, **environment)
    assert "token=" in opened and "token=" not in printed and printed.startswith(opened.partition("?")[0])


def test_a_person_gets_the_whole_address(course, tmp_path):
    printed, opened = started(course, tmp_path, lines=2, SYLLABA_AUTHOR="human:author")
    assert printed.splitlines()[0] == opened


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the system's own browser would be tried next")
def test_without_a_browser_an_agent_gets_the_address_to_pass_on(course, tmp_path):
    printed, opened = started(course, tmp_path, lines=4, fails=True, CLAUDECODE="1")
    assert opened in printed.splitlines() and "An agent passes it on" in printed
