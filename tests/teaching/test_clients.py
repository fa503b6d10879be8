"""`syllaba mcp inspect`, `install` and `bundle`. Every test has a home of its own."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import anyio
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mcp import Client, StdioServerParameters

from syllaba_cli.connecting import launch
from syllaba_cli.connecting.clients import CLIENTS
from syllaba_cli.connecting.config_file import ConfigFile
from tests.teaching.commands import answer, run


def connect(command, args, env):
    """The instructions and tools of a server that is started as a desktop program would: with no PATH."""

    async def talk():
        server = StdioServerParameters(command=command, args=args, env=env | {"PATH": ""})
        async with Client(server) as client:
            return client.instructions, [tool.name for tool in (await client.list_tools()).tools]

    return anyio.run(talk)


@pytest.fixture
def cursor(home):
    (home / ".cursor").mkdir()
    return home / ".cursor/mcp.json"


def test_inspect_shows_what_the_installed_entry_serves(folder, cursor):
    options = [".", "--read-only", "--tools", "syllaba_overview,syllaba_add"]
    assert run("mcp", "install", "cursor", *options, cwd=folder).status == 0
    entry = json.loads(cursor.read_bytes())["mcpServers"]["syllaba"]
    seen = answer("mcp", "inspect", *options, cwd=folder)
    assert [tool["name"] for tool in seen["tools"]] == ["syllaba_overview"]
    assert connect(entry["command"], entry["args"], entry["env"]) == (
        seen["instructions"],
        ["syllaba_overview"],
    )
    assert "syllaba://course/fire-safety/AGENTS.md" in run("mcp", "inspect", ".", cwd=folder).stdout


@pytest.mark.parametrize(
    ("client", "system", "place"),
    [
        ("claude-desktop", "darwin", "Library/Application Support/Claude/claude_desktop_config.json"),
        ("claude-desktop", "win32", "AppData/Roaming/Claude/claude_desktop_config.json"),
        ("claude-code", "linux", ".claude.json"),
        ("vscode", "linux", ".config/Code/User/mcp.json"),
        ("vscode", "win32", "AppData/Roaming/Code/User/mcp.json"),
    ],
)
def test_each_clients_file_is_where_it_looks(home, monkeypatch, client, system, place):
    monkeypatch.setattr(sys, "platform", system)
    assert CLIENTS[client].file() == home / place


def test_a_packaged_claude_desktop_reads_its_own_copy(home, monkeypatch):
    (package := home / "AppData/Local/Packages/Claude_abc").mkdir(parents=True)
    monkeypatch.setattr(sys, "platform", "win32")
    assert (
        CLIENTS["claude-desktop"].file() == package / "LocalCache/Roaming/Claude/claude_desktop_config.json"
    )


@pytest.mark.parametrize("client", CLIENTS)
def test_install_keeps_other_entries_and_is_done_once(home, client):
    file, key = CLIENTS[client].file(), "servers" if client == "vscode" else "mcpServers"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps({"theme": "dark", key: {"other": {"env": {"KEY": "secret"}}}}))
    file.chmod(0o640)
    mode = file.stat().st_mode
    outcomes = [answer("mcp", "install", client, *o, cwd=home)["outcome"] for o in (["--dry-run"], [], [])]
    assert outcomes == ["dry-run", "updated", "unchanged"] and file.stat().st_mode == mode
    saved = json.loads(file.read_bytes())
    assert saved[key].pop("syllaba")["command"] == launch.by_path()[0]
    assert saved == {"theme": "dark", key: {"other": {"env": {"KEY": "secret"}}}}


@pytest.mark.parametrize(
    "text",
    [
        "",
        "\ufeff",
        "// Nothing yet",
        '{"mcpServers": { /* none */ }}',
        '\ufeff{\r\n\t"mcpServers": {\r\n\t\t"a": {"url": "http://x/*y,}"} // Why, oh\r\n\t}\r\n}\r\n',
        '{\n    "mcpServers": {\n        "a": {"args": ["b",],}, // Last\n    },\n}',
        '{"inputs": [1.50, "\\u00e9"]}',
    ],
)
def test_install_only_adds_to_a_file_as_people_save_it(home, cursor, text):
    cursor.write_bytes(text.encode())
    assert answer("mcp", "install", "cursor", cwd=home)["ok"]
    saved = cursor.read_bytes().decode()
    rest = iter(saved)
    assert all(character in rest for character in text)
    assert "\r" not in text or saved.count("\n") == saved.count("\r\n")
    assert ConfigFile(cursor).get(["mcpServers", "syllaba", "args"], list)[-1] == "mcp"


VALUES = st.recursive(
    st.none() | st.integers() | st.text('a"\\/*,}] \n', max_size=6),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("abc"), inner, max_size=3),
    max_leaves=8,
)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.dictionaries(st.sampled_from("abc"), VALUES), VALUES, st.sampled_from([None, 0, 2, "\t"]))
def test_an_edit_sets_one_value_and_no_other(tmp_path_factory, inner, value, indent):
    file = tmp_path_factory.getbasetemp() / "edited.json"
    file.write_text(json.dumps({"x": inner, "y": inner}, indent=indent))
    config = ConfigFile(file)
    config.set(["x", "a"], [value])
    config.set(["x", "a"], [value, value])
    assert json.loads(config.text) == {"x": inner | {"a": [value, value]}, "y": inner}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{\n"mcpServers": {"a" 1}}', "line 2"),
        (b"[]", "not an object"),
        (b'{"mcpServers": []}', "mcpServers is not an object"),
        (b'{"mcpServers": {"syllaba": {"command": "syllaba", "args": ["mcp" /* Why */, "x"]}}}', "comments"),
        (b'{"mcpServers": {"syllaba": {"url": "http://localhost"}}}', "does not run"),
        ("{}".encode("utf-16"), "UTF-8"),
        (b"[" * 100_000, "nested"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_edited_safely_is_refused(home, cursor, content, cause):
    cursor.write_bytes(content)
    done = run("mcp", "install", "cursor", ".", cwd=home)
    assert done.status == 1 and cause in done.stderr and cursor.read_bytes() == content


def test_installing_again_lifts_no_limit_until_reset(folder):
    def served(*options):
        runs = answer("mcp", "install", "cursor", *options, cwd=folder)["runs"]
        return runs[runs.index("mcp") + 1 :]

    served("--read-only", "--rate-limit", 5, "--tools", "")
    assert served(".", "--rate-limit", 9) == ["--read-only", "--tools", "", str(folder), "--rate-limit", "9"]
    assert served("--reset") == []


@pytest.mark.parametrize("options", [["missing"], ["--tools", "syllaba_raed"], ["--section", "nothing"]])
def test_an_entry_that_could_not_start_is_not_written(folder, cursor, options):
    status = run("mcp", "install", "cursor", *options, cwd=folder).status
    assert (status, cursor.exists()) == (2 if "--tools" in options else 1, False)


@pytest.fixture
def extension(tmp_path):
    with zipfile.ZipFile(answer("mcp", "bundle", cwd=tmp_path)["path"]) as archive:
        archive.extractall(tmp_path / "extension")
    return tmp_path / "extension"


def checker(name):
    if not (path := os.environ.get("SYLLABA_TEST_CHECKERS_PATH")):
        pytest.skip("the checkers are not installed: source .ci/install-checkers")
    return shutil.which(name, path=path)


def test_the_bundle_is_only_a_launcher_and_asks_nothing(extension, home):
    manifest = json.loads((extension / "manifest.json").read_bytes())
    assert "user_config" not in manifest
    files = {file.name: file.read_text("utf-8") for file in extension.iterdir()}
    assert files.keys() == {"manifest.json", "installation.json", manifest["server"]["entry_point"]}
    assert not any(str(home) in text for text in files.values())


def test_the_bundle_overwrites_nothing_but_a_bundle(folder):
    assert answer("mcp", "bundle", "--out", "course.json", cwd=folder)["error"]["code"] == "bad-path"


@pytest.mark.outside_checker
def test_mcpb_accepts_the_bundle(extension):
    def validate():
        return subprocess.run([checker("node"), checker("mcpb"), "validate", extension], capture_output=True)

    assert (done := validate()).returncode == 0, done.stdout + done.stderr
    (manifest := extension / "manifest.json").write_text(manifest.read_text().replace('"node"', '"no"'))
    assert validate().returncode == 1


@pytest.mark.outside_checker
@pytest.mark.parametrize("has_moved", [False, True])
def test_the_launcher_finds_syllaba_without_the_path(extension, home, has_moved):
    run("init", "drills", cwd=home)
    if has_moved:
        file = extension / "installation.json"
        file.write_text(json.dumps(json.loads(file.read_bytes()) | {"command": ["~/gone/syllaba"]}))
        (home / ".local/bin").mkdir(parents=True)
        shutil.copy(launch.by_path()[0], home / ".local/bin")
    server = json.loads((extension / "manifest.json").read_bytes())["server"]["mcp_config"]
    args = [word.replace("${__dirname}", str(extension)) for word in server["args"]]
    told, tools = connect(checker(server["command"]), args, {})
    assert "The course is drills." in told and "syllaba_add" in tools
