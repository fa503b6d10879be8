import pytest


@pytest.fixture(autouse=True)
def _outside_any_agent(monkeypatch):
    for name in ("SYLLABA_AUTHOR", "SYLLABA_CHAT", "CLAUDE_PROJECT_DIR", "CLAUDE_CODE_SESSION_ID"):
        monkeypatch.delenv(name, raising=False)
