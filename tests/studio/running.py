"""The real `syllaba studio`, and a designer at it."""

import os
import re
import subprocess
import sys
import tempfile
import time
from urllib.parse import parse_qs, urlsplit

import httpx2
from playwright.sync_api import expect

from syllaba_cli.studio.studio import handle_of

AUDIT = """async () => {
  const runOnly = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];
  // Halfway through a fade, any text has a low contrast.
  for (const each of document.getAnimations())
    if (Number.isFinite(each.effect.getComputedTiming().endTime)) each.finish();
  const { violations } = await axe.run(document, { runOnly, iframes: false, preload: false });
  const found = violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`));
  const { scrollWidth, clientWidth } = document.documentElement;
  return scrollWidth > clientWidth ? [...found, "it scrolls sideways"] : found;
}"""


class Server:
    def __init__(self, folder, **environment):
        self.folder, self.port, self.errors = folder, 0, ""
        self._environment = {"SYLLABA_AUTHOR": "human:author"} | environment
        self.start()

    def start(self):
        """After a stop, on the same port."""
        self._log = tempfile.TemporaryFile("w+", encoding="utf-8")  # noqa: SIM115
        self.process = subprocess.Popen(
            [sys.executable, "-m", "syllaba_cli", "studio", "--no-open", "--port", str(self.port)],
            cwd=self.folder,
            env=os.environ | self._environment,
            stdout=subprocess.PIPE,
            stderr=self._log,
            encoding="utf-8",
        )
        self.address = self.process.stdout.readline().strip()
        assert self.address, self.stop()
        parts = urlsplit(self.address)
        self.port, self.origin = parts.port, f"http://{parts.netloc}"
        self.token = parse_qs(parts.query)["token"][0]
        self.handle = parts.fragment.strip("/") or None
        headers = {"authorization": f"Bearer {self.token}"}
        self.http = httpx2.Client(base_url=self.origin, headers=headers, trust_env=False, timeout=60)

    def stop(self, *, kill=False):
        """Gives what it has printed besides its greeting."""
        if not self._log.closed:
            self.process.kill() if kill else self.process.terminate()
            self.process.communicate(timeout=30)
            with self._log:
                self._log.seek(0)
                self.errors += "".join(line for line in self._log if "Ctrl-C" not in line)
            if self.address:
                self.http.close()
        return self.errors

    def run(self, name, /, course=None, **arguments):
        """An operation's answer, as the page gets it. `course` is a folder."""
        handle = handle_of(course.resolve()) if course else self.handle
        within = f"/courses/{handle}" if handle else ""
        answer = self.http.post(f"/api{within}/run/syllaba_{name}", json=arguments).json()
        while "pending" in answer:
            answer = self.http.get(f"/api/calls/{answer['pending']}").json()
        return answer


class Designer:
    """One tab. `problems` gathers its errors, and anything that it asks of another machine."""

    def __init__(self, server, context, axe, place=""):
        self.server, self._axe, self.problems = server, axe, []
        self.page = page = context.new_page()
        page.on("pageerror", lambda error: self.problems.append(error.stack or error.message))
        page.on("console", self._logged)
        page.on("request", self._asked)
        page.goto(server.address + (f"/{place}" if place else ""))
        page.wait_for_selector(".view, main > .state:not(.loading)")
        self.preview = page.frame_locator(".stage iframe[data-shown]")

    def _logged(self, message):
        # A test that stops the server makes requests fail.
        if message.type == "error" and "net::ERR_" not in message.text:
            self.problems.append(f"{message.text} {message.location['url']}")

    def _asked(self, request):
        is_embed = request.is_navigation_request() and request.frame.parent_frame
        if not (request.url.startswith(("http://127.0.0.1:", "data:", "blob:")) or is_embed):
            self.problems.append(f"asked for {request.url}")

    def another_tab(self, place=""):
        tab = Designer(self.server, self.page.context, self._axe, place)
        tab.problems = self.problems
        return tab

    def go(self, place):
        """A view of the course, such as `history` or `editor?at=intro&panel=chat`."""
        self.page.evaluate("place => location.hash = `/${location.hash.split('/')[1]}/${place}`", place)

    def press(self, name):
        within = (
            self.page.locator("dialog[open]").last if self.page.locator("dialog[open]").count() else self.page
        )
        within.get_by_role("button", name=name, exact=True).click()

    def choose(self, item):
        self.page.get_by_role("menuitem", name=item, exact=True).click()

    def field(self, label):
        return self.page.get_by_label(label, exact=True).filter(visible=True)

    def sees(self, words):
        expect(self.page.get_by_text(words).filter(visible=True).first).to_be_visible()

    def names_service(self, url, key):
        """In the dialog that asks for one."""
        for label, value in (("Model", "some-model"), ("Address", url), ("API key", key)):
            self.field(label).fill(value)
        self.press("Use this service")

    def block(self, id):
        """In the preview."""
        return self.preview.locator(f'.sy-block[data-id="{id}"]')

    def edit(self, id):
        """Choose a block by a click in the preview, and wait until its form takes typing."""
        self.block(id).click(position={"x": 4, "y": 4})
        self.page.wait_for_url(re.compile(f"at={id}$"))
        expect(self.page.locator(".inspector:focus-within")).to_be_visible()

    def unfold(self, name):
        self.page.locator(".inspector summary", has_text=name).first.click()

    def save(self):
        self.page.keyboard.press("Control+s")
        expect(self.page.locator(".save-status")).to_have_text("Saved")

    def row(self, title):
        """In the outline."""
        return self.page.get_by_role("treeitem", name=re.compile(f"^{re.escape(title)}(,|$)"))

    def until(self, holds):
        """For what shows in the course's files."""
        deadline = time.monotonic() + 20
        while not holds():
            assert time.monotonic() < deadline, "It did not come about."
            self.page.wait_for_timeout(30)

    def violations(self, root=None):
        """Of WCAG 2.2 AA, in the studio's own page or the frame that holds `root`."""
        root = root or self.page.locator("html")
        if not root.evaluate("() => 'axe' in window"):
            root.evaluate("() => {" + self._axe.read_text("utf-8") + "\n}")
        return root.evaluate(AUDIT)
