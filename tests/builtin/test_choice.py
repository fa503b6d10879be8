import pytest

from syllaba import Rejected
from syllaba.llm.choice import choose
from syllaba_chat.profiles import profile_named
from syllaba_chat.profiles.builtin import with_models
from syllaba_chat.profiles.installed import installed_agents
from tests.builtin.models import KEY

KEYS = {
    "ANTHROPIC_API_KEY": f"{KEY}-a\r\n",
    "OPENAI_API_KEY": f"{KEY}-o",
    "SYLLABA_KEY_LLM_EXAMPLE": f"{KEY}-e",
}


@pytest.mark.parametrize(
    ("model", "api", "name", "host", "key"),
    [
        ("anthropic:claude-x", "anthropic", "claude-x", "api.anthropic.com", f"{KEY}-a"),
        ("claude-x", "anthropic", "claude-x", "api.anthropic.com", f"{KEY}-a"),
        ("OpenAI:ft:gpt:me", "openai-responses", "ft:gpt:me", "api.openai.com", f"{KEY}-o"),
        ("qwen3:8b@http://localhost:11434/v1/", "openai-chat", "qwen3:8b", "localhost", None),
        ("gpt-oss@q4@https://llm.example/v1", "openai-chat", "gpt-oss@q4", "llm.example", f"{KEY}-e"),
    ],
)
def test_a_models_name_gives_its_server_and_only_that_servers_key(model, api, name, host, key):
    (found,) = choose([model], KEYS)
    assert (found.api, found.name, found.host, found.key) == (api, name, host, key)
    assert KEY not in f"{found} {found!r}"


def test_the_environment_can_name_the_models():
    found = choose([], KEYS | {"SYLLABA_MODEL": "claude-x, gpt-y"})
    assert [each.name for each in found] == ["claude-x", "gpt-y"]


@pytest.mark.parametrize(
    ("models", "variables", "code"),
    [
        ([], {}, "no-model"),
        ([KEY], {}, "bad-model"),
        (["anthropic:"], KEYS, "bad-model"),
        (["x@http://"], {}, "bad-model"),
        (["x@http://localhost:port"], {}, "bad-model"),
        ([f"x@https://me:{KEY}@llm.example/v1"], {}, "bad-model"),
        ([f"x@https://llm.example/v1?key={KEY}"], {}, "bad-model"),
        (["openai:x"], {"OPENAI_BASE_URL": "localhost:8080"}, "bad-model"),
        (["claude-x", "gpt-y"], {"ANTHROPIC_API_KEY": KEY, "OPENAI_API_KEY": " "}, "missing-key"),
        (["claude-x"], {"ANTHROPIC_API_KEY": f"“{KEY}”"}, "bad-key"),
    ],
)
def test_a_model_that_cannot_work_is_rejected_without_showing_a_key(models, variables, code):
    with pytest.raises(Rejected) as rejection:
        choose(models, variables)
    assert rejection.value.code == code and KEY not in str(rejection.value.answer())


@pytest.mark.parametrize(
    ("present", "command"), [("pip", " -m pip install "), ("", "uv pip install --python ")]
)
def test_a_missing_extra_gives_the_command_that_installs_it(monkeypatch, present, command):
    monkeypatch.setattr("syllaba.extras.find_spec", lambda name: name == present)
    with pytest.raises(Rejected) as rejection:
        with_models(profile_named("builtin"), ["claude-x"])
    assert command in rejection.value.hint and rejection.value.hint.endswith(' "syllaba[llm]"')
    assert [each["installed"] for each in installed_agents() if each["name"] == "builtin"] == [False]


def test_a_pasted_key_goes_to_no_spare_on_another_port():
    profile, keys = profile_named("builtin"), {"http://localhost:1": KEY}
    models = ["a@http://localhost:1/v1", "b@http://localhost:1/v1"]
    assert with_models(profile, models, keys).environment["SYLLABA_KEY_LOCALHOST"] == KEY
    with pytest.raises(Rejected, match="b at localhost:2 would get the key"):
        with_models(profile, [models[0], "b@http://localhost:2/v1"], keys)


def test_another_agent_takes_no_model():
    with pytest.raises(Rejected, match="Only the built-in agent"):
        with_models(profile_named("claude"), ["claude-x"])
