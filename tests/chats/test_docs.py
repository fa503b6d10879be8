import re
from pathlib import Path

from syllaba import settings
from syllaba_chat.profiles import default_agent, profile_named
from tests.chats.puppetry import records

PAGE = Path(__file__).parents[2] / "docs/chats.md"


def test_the_examples_of_hosting_a_chat_run(folder, monkeypatch, capsys):
    monkeypatch.chdir(folder)
    for example in re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL):
        exec(example, {})
    assert records(folder, "monday")[-1]["tokens"] == {"input": 1200, "output": 40}
    assert "scripted" in capsys.readouterr().out


def test_the_example_of_settings_is_valid():
    (example,) = re.findall(r"```toml\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    settings.folder().mkdir(parents=True)
    settings.file().write_text(example, encoding="utf-8")
    assert profile_named(default_agent()).command == ("codex-acp",)
    assert profile_named("mine").mode == "ask"


def test_the_table_of_agents_gives_the_versions_that_are_tested():
    versions = re.findall(r"@([\d.]+)$", (PAGE.parents[1] / ".ci/install-agents").read_text(), re.MULTILINE)
    assert f"| Version | {' | '.join(versions)} |" in PAGE.read_text(encoding="utf-8")
