import os

import pytest

from tests.builtin.models import Model


@pytest.fixture(autouse=True)
def without_keys(monkeypatch):
    """No test can then reach a real model, or spend anyone's money."""
    for name in list(os.environ):
        if name.startswith(("ANTHROPIC_", "OPENAI_", "SYLLABA_KEY_", "SYLLABA_MODEL")):
            monkeypatch.delenv(name)


@pytest.fixture
def model():
    started = []

    def start(*steps):
        started.append(Model(*steps))
        return started[-1]

    yield start
    for each in started:
        each.stop()


@pytest.fixture
def anyio_backend():
    return "asyncio"
