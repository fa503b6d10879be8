"""The studio's server, as a client other than its page meets it."""

import json
import os
import re
import shutil
import socket
import stat
from urllib.parse import urlsplit

import httpx2
import psutil
import pytest

from syllaba_cli.studio.app import create_app
from syllaba_cli.studio.keys import secret_file
from tests.builders import FIXTURES, Workshop, files_of, syllaba
from tests.studio.running import Server

pytestmark = pytest.mark.slow

EDIT = {"id": "intro", "set": {"text": "Changed."}}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    running = Server(shutil.copytree(FIXTURES / "fire-safety", tmp_path_factory.mktemp("library") / "fire"))
    yield running
    assert running.stop() == ""


@pytest.fixture
def stranger(server):
    with httpx2.Client(base_url=server.origin, trust_env=False) as client:
        yield client


def update(server):
    return f"/api/courses/{server.handle}/run/syllaba_update"


def preview(server):
    return server.http.post(f"/api/editor/{server.handle}/preview", json={"screen": "welcome"}).json()[
        "address"
    ]


def test_a_screen_is_previewed_although_its_download_would_stop_a_build(course, serve):
    (course.root / "media/a.doc").write_bytes(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1")
    course.human.add("welcome", {"type": "download", "src": "media/a.doc"})
    assert httpx2.get(preview(serve(course.root)), trust_env=False).status_code == 200


def test_it_listens_on_the_loopback_interface_alone(server):
    listening = [
        each for each in psutil.Process(server.process.pid).net_connections() if each.status == "LISTEN"
    ]

    assert [each.laddr.ip for each in listening] == ["127.0.0.1"] * 2


def test_nothing_is_served_without_the_token(server, stranger):
    before = files_of(server.folder)
    script = server.http.get("/").text.partition('type="module" src="')[2].partition('"')[0]

    for path in (
        "/",
        "/?token=",
        "/?token=wrong",
        script,
        "/proof",
        "/api/events",
        "/api/library/shelf",
        "/nothing",
    ):
        assert stranger.get(path).status_code == 401, path
    for header in ("", "Bearer", "Bearer wrong", server.token):
        assert stranger.post(update(server), json=EDIT, headers={"authorization": header}).status_code == 401
    assert server.http.get(script).status_code == 200
    assert files_of(server.folder) == before


def routes_of(routes, prefix=""):
    for each in routes:
        if hasattr(each, "routes"):
            yield from routes_of(each.routes, prefix + each.path)
        else:
            yield from ((method, prefix + each.path) for method in each.methods)


def test_every_route_is_behind_every_guard(server, stranger):
    stranger.get(server.address)
    cookie = {"cookie": "; ".join(map("=".join, stranger.cookies.items()))}
    stranger.cookies.clear()
    routes = list(routes_of(create_app(None).routes))

    assert ("POST", "/api/chat/{course}/chats/{chat}/answer") in routes
    for method, pattern in routes:
        path = re.sub(r"\{.*?\}", "something", pattern.replace("{course}", server.handle))
        statuses = [
            stranger.request(method, path).status_code,
            server.http.request(method, path, headers={"host": "example.org"}).status_code,
            server.http.request(method, path, headers={"origin": "https://example.org"}).status_code,
        ]
        assert statuses == [401, 403, 403], pattern
        if path.startswith("/api/"):
            assert stranger.request(method, path, headers=cookie).status_code == 401, pattern


def test_neither_the_cookie_nor_the_address_opens_the_api(server, stranger):
    opened = stranger.get(server.address)

    assert (opened.status_code, stranger.get("/").status_code) == (200, 200)
    assert server.token not in opened.text + opened.headers["set-cookie"]
    (cookie,) = stranger.cookies.values()
    assert stranger.post(f"{update(server)}?token={server.token}", json=EDIT).status_code == 401
    assert (
        stranger.post(update(server), json=EDIT, headers={"authorization": f"Bearer {cookie}"}).status_code
        == 401
    )


def test_a_foreign_host_or_origin_is_refused_even_with_the_token(server):
    before, content = files_of(server.folder), f"http://{urlsplit(preview(server)).netloc}"
    hosts = ["example.org", f"example.org:{server.port}", "127.0.0.1", f"127.0.0.1.example.org:{server.port}"]
    origins = ["https://example.org", "null", content, f"http://localhost:{server.port}", ""]

    for headers in [*({"host": each} for each in hosts), *({"origin": each} for each in origins)]:
        assert server.http.get(server.address, headers=headers).status_code == 403, headers
        assert server.http.post(update(server), json=EDIT, headers=headers).status_code == 403, headers
        assert server.http.options(update(server), headers=headers).status_code == 403, headers
    assert files_of(server.folder) == before


def test_the_page_may_load_only_its_own_code_and_tells_no_referrer(server):
    headers = server.http.get("/").headers
    policy = dict(each.split(" ", 1) for each in headers["content-security-policy"].split("; "))

    assert [policy[f"{name}-src"] for name in ("default", "script", "style", "connect")] == [
        "'none'",
        *["'self'"] * 3,
    ]
    assert (policy["frame-ancestors"], policy["trusted-types"], headers["referrer-policy"]) == (
        "'none'",
        "'none'",
        "no-referrer",
    )


def test_the_content_origin_has_no_api_and_serves_only_what_a_pass_names(server, stranger):
    address, media = preview(server), server.http.get(f"/api/courses/{server.handle}").json()["media"]
    content = f"http://{urlsplit(address).netloc}"
    (server.folder / "media/link.svg").symlink_to(server.folder / "course.json")

    assert content != server.origin and server.token not in address + media + stranger.get(address).text
    assert stranger.get(f"{media}media/exits.svg").headers["content-security-policy"] == "sandbox"
    for name in ("course.json", "media/%2e%2e/course.json", "media/link.svg", "media/%00", ".syllaba/lock"):
        assert stranger.get(media + name).status_code == 404, name
    assert stranger.get(f"{content}/wrong/index.html").status_code == 404
    assert stranger.get(address, headers={"host": "example.org"}).status_code == 403
    assert server.http.post(content + update(server), json=EDIT).status_code == 405
    assert server.http.get(f"{content}/api/library/shelf").status_code == 404


def test_an_operation_runs_as_the_person_and_bad_input_is_explained(server):
    made = server.run("update", id="doors", set={"text": "Shut it."})

    assert [(each["id"], each["author"]) for each in server.run("history", limit=1)["batches"]] == [
        (made["batch"], "human:author")
    ]
    assert server.run("updat")["error"]["code"] == "unknown-tool"
    for body in (b"{", b"[]", b'{"id": "\\ud800"}'):
        assert server.http.post(update(server), content=body).json()["error"]["code"] == "invalid-arguments"
    assert server.http.get("/api/courses/elsewhere").json()["error"]["code"] == "unknown-course"


def test_an_upload_stays_in_its_tray_and_a_download_is_only_of_what_was_made(server, stranger):
    def upload(name, tray="a-tray-of-mine"):
        return server.http.put(f"/api/trays/{tray}", params={"name": name}, content=b"# Lesson\n").json()

    def offer(path):
        return server.http.post(f"/api/courses/{server.handle}/downloads", json={"path": str(path)}).json()

    path = upload("unit/l'été: 1.md")["path"]

    assert [upload(name)["ok"] for name in ("../out.md", "/out.md", "unit")] == [False] * 3
    assert not upload("in.md", "Not.A.Tray")["ok"]
    assert [offer(each)["ok"] for each in ("course.json", "dist/../course.json", secret_file(), "\0")] == [
        False
    ] * 4
    assert server.http.get(address := offer(path)["address"]).content == b"# Lesson\n"
    assert stranger.get(address).status_code == 401
    server.http.delete("/api/trays/a-tray-of-mine")
    assert not os.path.exists(path)


def test_the_stream_tells_of_an_agents_change_and_of_a_saved_file_and_replays_them(server):
    def changes(lines, count):
        events = (json.loads(line) for line in lines if line)
        found = ((each["author"], event["cursor"]) for event in events for each in event.get("changes", ()))
        return [next(each for each in found if each[0] != "human:author") for _ in range(count)]

    server.run("outline")
    course = Workshop(server.folder)
    with course.engine, server.http.stream("GET", "/api/events") as stream:
        lines = stream.iter_lines()
        assert json.loads(next(lines))["missed"]
        course.agent.update("steps", text="By an agent.")
        while (first := changes(lines, 1)[0])[0] != "agent:writer":
            pass
        with course.editing("summary") as data:
            data["title"] = "By an editor"
        assert changes(lines, 1)[0][0] == "external"
    with server.http.stream("GET", "/api/events", params={"after": first[1]}) as stream:
        assert changes(stream.iter_lines(), 1)[0][0] == "external"


def test_a_long_job_gives_its_connection_back_and_can_be_stopped(server, tmp_path):
    before = files_of(server.folder)
    for number in range(300):
        (tmp_path / f"{number}.md").write_text(f"# Part {number}\n\n" + "## Page\n\nSome *words*.\n\n" * 40)

    started = server.http.post(
        f"/api/courses/{server.handle}/run/syllaba_import", json={"paths": [str(tmp_path)]}
    ).json()
    server.http.delete(call := f"/api/calls/{started['pending']}")
    while "pending" in (answer := server.http.get(call).json()):
        pass

    assert (answer["error"]["code"], files_of(server.folder)) == ("cancelled", before)


def test_a_token_opens_only_its_own_run(serve, folder, tmp_path):
    first, other = serve(folder), serve(tmp_path)
    token, tray = first.token, first.http.post("/api/trays/a-tray-of-mine").json()["path"]

    first.stop()
    first.start()

    for stale in (token, other.token):
        assert first.http.get("/api/events", headers={"authorization": f"Bearer {stale}"}).status_code == 401
    assert not os.path.exists(tray)
    assert other.handle is None and first.run("outline")["title"] == "Fire safety"
    assert os.name == "nt" or stat.S_IMODE(secret_file().stat().st_mode) == 0o600


def test_a_port_that_is_taken_is_explained(folder):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = syllaba("studio", "--no-open", "--port", taken.getsockname()[1], cwd=folder)

    assert (done.returncode, done.stdout) == (1, "")
    assert "cannot be used" in done.stderr and "Traceback" not in done.stderr
