import pytest

from syllaba_chat import Profile, profile_named
from syllaba_chat.policy import Attempt, Policy, permission_answer
from syllaba_chat.tool_calls import ToolCall
from syllaba_chat.usage import Spending, tokens_anywhere, tokens_in_response

TOOLS = {"syllaba_update", "syllaba_write_file"}
ANY_AGENT = Profile(command=("agent",))


@pytest.fixture
def objection(tmp_path):
    def judge(*messages, profile=ANY_AGENT):
        call = ToolCall()
        for message in messages:
            call.merge(message)
        return Policy(tmp_path, "mine", lambda call: profile.is_ours(call, TOOLS)).objection_to(call)

    return judge


def claude(server):
    return {"_meta": {"claudeCode": {"mcpServer": {"name": server}}}}


OURS = {
    "claude": [claude("syllaba"), {"_meta": {"claudeCode": {"toolName": "x"}}}],
    "codex": [
        {"kind": "execute", "rawInput": {"server": "syllaba", "tool": "syllaba_update", "arguments": {}}},
        {"title": "Approve?", "rawInput": None},
    ],
    "gemini": [{"kind": "other", "_meta": {"gemini-cli": {"mcp": {"server_name": "syllaba"}}}}],
    "opencode": [{"title": "syllaba_syllaba_write_file", "rawInput": {"path": "theme/a.css"}}],
    "qwen": [{"kind": "edit", "_meta": {"toolName": "mcp__syllaba__syllaba_update"}}],
    "by name": [{"name": "syllaba_update"}],
    "by title": [{"kind": "edit", "title": "mcp__syllaba__syllaba_update", "rawInput": {"id": "intro"}}],
    "as a command": [{"kind": "execute", "title": "syllaba_update", "rawInput": {"id": "intro", "set": {}}}],
    "as a file's edit": [
        {"kind": "edit", "title": "syllaba_write_file", "rawInput": {"path": "theme/a.css", "text": ""}},
        {"locations": [{"path": "theme/a.css"}]},
    ],
    "server and tool": [{"kind": "edit", "rawInput": {"server": "syllaba", "tool": "syllaba_update"}}],
    **{title: [{"title": title}] for title in ("syllaba/syllaba_update", "syllaba.syllaba_update")},
    **{t: [{"title": t}] for t in ("syllaba: syllaba_update", "syllaba_update (syllaba MCP Server)")},
}
NOT_OURS = {
    "another server": claude("other") | {"title": "syllaba_update"},
    "another server's tool": {"name": "mcp__other__syllaba_update", "title": "syllaba_update"},
    "another server in the arguments": {"rawInput": {"server": "other", "tool": "syllaba_update"}},
    "a server with a longer name": {"title": "syllaba_extras_syllaba_update"},
    "a tool that is not offered": {"title": "syllaba_syllaba_mark"},
    "a command that names the server": {
        "kind": "execute",
        "rawInput": {"server": "syllaba", "command": "ls"},
    },
    "a command named like a tool": {"kind": "execute", "title": "syllaba_update"},
    "a file named like a tool": {"kind": "edit", "title": "syllaba_update", "locations": [{"path": "a"}]},
    "a command described as a tool": {
        "kind": "execute",
        "title": "syllaba_update",
        "rawInput": {"cmd": "ls"},
    },
    "a script named like a tool": {"kind": "execute", "title": "syllaba/syllaba_update", "rawInput": {}},
    "an edit titled by its file": {
        "kind": "edit",
        "title": "syllaba_write_file",
        "rawInput": {"path": "a/syllaba_write_file", "text": ""},
    },
    "another server's title": {"title": "syllaba_update (other MCP Server)"},
    "a title that mentions a tool": {"title": "syllaba_update; rm a"},
    "nothing at all": {},
    "odd shapes": {"kind": [], "name": 3, "_meta": "x", "rawInput": [1], "locations": [None, {"path": 1}]},
}


@pytest.mark.parametrize("agent", OURS)
def test_our_tools_are_recognised_as_each_agent_names_them(objection, agent):
    assert objection(*OURS[agent]) is None


@pytest.mark.parametrize("case", NOT_OURS)
def test_anything_not_known_to_be_ours_is_refused(objection, case):
    assert objection(NOT_OURS[case]) is not None


def test_claude_is_believed_only_on_its_own_sign(objection):
    assert objection(claude("syllaba"), profile=profile_named("claude")) is None
    assert objection({"title": "syllaba_update"}, profile=profile_named("claude")) is not None


@pytest.mark.parametrize(
    ("path", "allowed"),
    [
        ("screens/welcome.json", True),
        ("{root}/course.json", True),
        (".syllaba/chats/mine.jsonl", True),
        (".syllaba/chats/theirs.jsonl", False),
        ("screens/../.Syllaba/chats/theirs.jsonl", False),
        (".syllaba", False),
        ("../notes.md", False),
        ("{root}2/course.json", False),
        ("~/notes.md", False),
        ("file:///notes.md", False),
    ],
)
@pytest.mark.parametrize("kind", ["read", "search"])
def test_reading_is_allowed_only_inside_the_course(objection, tmp_path, kind, path, allowed):
    path = path.format(root=tmp_path)
    expected = None if allowed else Attempt(kind, kind, path)
    assert objection({"kind": kind, "locations": [{"path": "course.json"}, {"path": path}]}) == expected
    assert objection({"kind": kind, "rawInput": {"file_path": path}}) == expected


@pytest.mark.parametrize(
    ("name", "arguments", "allowed"),
    [
        ("Glob", {"pattern": "screens/**/*.json"}, True),
        ("Grep", {"pattern": "/etc/.."}, True),
        ("Glob", {"pattern": "/elsewhere/*"}, False),
        ("Glob", {"pattern": "{a,../b}/*", "path": "."}, False),
        ("Grep", {"pattern": "a", "glob": ".syllaba/**"}, False),
        ("WebSearch", {"query": "fire"}, False),
    ],
)
def test_a_search_stays_inside_the_course(objection, name, arguments, allowed):
    assert (objection({"kind": "search", "name": name, "rawInput": arguments}) is None) == allowed


@pytest.mark.parametrize(
    ("call", "command"),
    [
        ({"kind": "execute", "rawInput": {"command": "node a"}}, "node a"),
        ({"kind": "execute", "rawInput": {"command": ["bash", "-lc", "node a"]}}, "bash -lc 'node a'"),
        ({"kind": "execute", "title": "node a"}, "node a"),
        ({"kind": "execute", "title": "Run the build"}, None),
        ({"kind": "execute", "title": "ACME-merger figures"}, None),
        ({"kind": "read", "rawInput": {"command": "cat a"}, "locations": [{"path": "a"}]}, "cat a"),
    ],
)
def test_a_command_is_refused_wherever_the_agent_puts_it(objection, call, command):
    found = objection(call)
    assert (found.action, found.command) == ("execute", command)


def test_a_refusal_never_picks_an_option_that_allows():
    request = {"options": [{"optionId": "reject", "kind": "allow_once"}]}
    assert permission_answer(request, allow=False) == {"outcome": {"outcome": "cancelled"}}


@pytest.mark.parametrize(
    ("usage", "tokens"),
    [
        ({"inputTokens": 10, "outputTokens": 2}, (10, 2)),
        ({"inputTokens": 10, "outputTokens": 2, "cachedReadTokens": 5, "totalTokens": 17}, (15, 2)),
        ({"inputTokens": 10, "outputTokens": 2, "cachedReadTokens": 5, "totalTokens": 12}, (10, 2)),
        ({"inputTokens": 10, "outputTokens": 2, "thoughtTokens": 1, "totalTokens": 13}, (10, 3)),
        ({"totalTokens": 12}, None),
        ({"inputTokens": "10", "outputTokens": -2}, None),
        (None, None),
    ],
)
def test_tokens_are_counted_once_or_are_unknown(usage, tokens):
    expected = tokens and {"input": tokens[0], "output": tokens[1]}
    assert tokens_in_response(Spending({"usage": usage}, [])) == expected
    assert tokens_anywhere(Spending({"_meta": {"usage": usage}}, [])) == expected
