import os
import shutil
from pathlib import Path

import pytest

from tests.builders import FIXTURES, Workshop


@pytest.fixture(scope="session", autouse=True)
def _session_home(tmp_path_factory):
    """Covers the fixtures that outlive a test."""
    with pytest.MonkeyPatch.context() as patch:
        _move_home(patch, tmp_path_factory.mktemp("home"))
        yield


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """An empty home, so that no test or process of one touches the user's settings or library."""
    return _move_home(monkeypatch, tmp_path_factory.mktemp("home"))


def _move_home(patch, home):
    # The tests that install packages still need the user's package index.
    for file in (".config/pip/pip.conf", ".pip/pip.conf", "AppData/Roaming/pip/pip.ini"):
        if "PIP_CONFIG_FILE" not in os.environ and (Path.home() / file).is_file():
            patch.setenv("PIP_CONFIG_FILE", str(Path.home() / file))
    for name in ("SYLLABA_CONFIG", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME", "CLAUDE_CONFIG_DIR"):
        patch.delenv(name, raising=False)
    places = {"XDG_CONFIG_HOME": ".config", "APPDATA": "AppData/Roaming", "LOCALAPPDATA": "AppData/Local"}
    for name, place in (places | {"HOME": "", "USERPROFILE": ""}).items():
        patch.setenv(name, str(home / place))
    return home


@pytest.fixture
def folder(tmp_path):
    """A copy of the fire safety course, not yet opened."""
    return Path(shutil.copytree(FIXTURES / "fire-safety", tmp_path / "fire-safety"))


@pytest.fixture
def course(folder):
    workshop = Workshop(folder)
    with workshop.engine:
        yield workshop


@pytest.fixture(scope="session")
def samples():
    if not (shared := os.environ.get("SYLLABA_SHARED")):
        pytest.skip("SYLLABA_SHARED does not name the folder that holds samples/")
    return Path(shared) / "samples"
