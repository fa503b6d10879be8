import os
import shutil
from pathlib import Path

import pytest

from tests.builders import FIXTURES, Workshop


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
