import re
from pathlib import Path

from tests.chats.puppetry import records

PAGE = Path(__file__).parents[2] / "docs/chats.md"


def test_the_examples_of_hosting_a_chat_run(folder, monkeypatch, capsys):
    monkeypatch.chdir(folder)
    for example in re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL):
        exec(example, {})
    assert records(folder, "monday")[-1]["tokens"] == {"input": 1200, "output": 40}
    assert "scripted" in capsys.readouterr().out
