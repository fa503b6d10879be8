import errno
import os

import pytest

from syllaba.journal import disk
from tests.journal.scene import Scene


@pytest.fixture
def scene(folder):
    return Scene(folder)


@pytest.fixture(params=["native", "portable"])
def swap(request, monkeypatch):
    """How files are swapped: by the system, with hard links, or as on FAT with neither."""
    if request.param == "native":
        if not disk._native_rename():
            pytest.skip("this system cannot swap files")
    else:
        monkeypatch.setattr(disk, "_native_rename", lambda: None)
    if request.param == "without-links":

        def refuse(*_, **__):
            raise OSError(errno.EPERM, os.strerror(errno.EPERM))

        monkeypatch.setattr(os, "link", refuse)
    return request.param
