import os
import re
from pathlib import Path

import pytest
from pydantic import BaseModel, Field

from syllaba import Rejected
from syllaba.llm.choice import choose
from syllaba.llm.client import Client, Work
from syllaba.llm.structured import Cache, structured
from tests.builtin.models import KEY, Error

PAGE = Path(__file__).parents[2] / "docs/builtin-agent.md"
GOOD, BAD = ("answer", {"words": "Sortie"}), ("answer", {"words": ""})


class Translation(BaseModel):
    words: str = Field(min_length=1)


async def translate(*models, prompt="Exit", **options):
    async with Client(choose([each.name for each in models], os.environ), pauses=(0,)) as client:
        return (await structured(client, Translation, prompt, **options)).words


@pytest.mark.anyio
async def test_an_invalid_answer_goes_back_with_its_reason(model):
    only, work = model("Gladly!", BAD, GOOD), Work()
    assert await translate(only, work=work) == "Sortie"
    assert (only.saw("words: String should have at least 1"), work.tokens) == (1, only.billed)


@pytest.mark.anyio
async def test_a_spare_that_answers_in_fenced_text_is_understood(model):
    assert await translate(model(Error(500)), model('```json\n{"words": "Sortie"}\n```')) == "Sortie"


@pytest.mark.anyio
async def test_a_model_that_stays_wrong_fails_and_nothing_is_cached(model, tmp_path):
    with pytest.raises(Rejected, match="no valid answer in 3 tries"):
        await translate(model(BAD), cache=Cache(tmp_path))
    assert not list(tmp_path.iterdir())


@pytest.mark.anyio
async def test_only_the_same_question_to_the_same_model_comes_from_the_cache(model, tmp_path):
    only, other, work = model(GOOD), model(GOOD), Work()
    await translate(only, cache=Cache(tmp_path))
    assert await translate(only, cache=Cache(tmp_path), work=work) == "Sortie"
    assert (len(only.requests), work.tokens) == (1, {"input": 0, "output": 0})

    next(tmp_path.iterdir()).write_bytes(b'{"wor')
    await translate(only, cache=Cache(tmp_path))
    await translate(only, cache=Cache(tmp_path), prompt="Door")
    await translate(only, cache=Cache(tmp_path), instructions="Be formal.")
    await translate(other, cache=Cache(tmp_path))
    assert (len(only.requests), len(other.requests)) == (4, 1)


@pytest.mark.anyio
async def test_a_compatible_server_is_sent_no_pattern_though_the_answer_is_held_to_it(model):
    class Rule(BaseModel):
        pattern: str = Field(pattern=r"\S")

    only = model(("answer", {"pattern": " "}), ("answer", {"pattern": "a"}))
    async with Client(choose([only.name], {})) as client:
        assert (await structured(client, Rule, "A rule, please.")).pattern == "a"
    assert "pattern" not in only.requests[0]["tools"][0]["function"]["parameters"]["properties"]["pattern"]


def test_a_full_cache_drops_what_was_used_longest_ago(tmp_path):
    cache = Cache(tmp_path, most_bytes=25)
    for age, key in enumerate("ab"):
        cache.put(key, b"0123456789")
        os.utime(tmp_path / f"{key}.answer", (age, age))
    cache.get("a")
    cache.put("c", b"0123456789")
    assert [key for key in "abc" if cache.get(key)] == ["a", "c"]


@pytest.mark.anyio
async def test_another_server_gets_its_own_key_and_nothing_that_is_meant_for_openai(model, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "for-openai")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway: for-openai\nAuthorization: for-openai")
    only = model(GOOD)
    await translate(only)
    monkeypatch.setenv("SYLLABA_KEY_127_0_0_1", KEY)
    await translate(only)
    assert [each.get("authorization") for each in only.headers] == [None, f"Bearer {KEY}"]
    assert "for-openai" not in str(only.headers)


def test_the_pages_program_runs(model, monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("SYLLABA_MODEL", model(("answer", {"french": "Sortie de secours"})).name)
    monkeypatch.chdir(tmp_path)
    (program,) = re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    exec(program, {})
    assert "Sortie de secours" in capsys.readouterr().out
