"""As much of Playwright's page as a learner needs, over WebDriver, which drives an ordinary Firefox."""

import time
from pathlib import Path
from types import SimpleNamespace

_LOCATING = Path(__file__).with_name("locating.js").read_text("utf-8")
_PATIENCE = 20


class Refused(Exception):
    """By the driver, as for an element that is covered or has been replaced."""


def soon(attempt):
    """The result of the first attempt that works."""
    deadline = time.monotonic() + _PATIENCE
    while True:
        try:
            return attempt()
        except (AssertionError, Refused):
            if time.monotonic() > deadline:
                raise
            time.sleep(0.03)


class Locator:
    def __init__(self, page, frames=(), steps=()):
        self.page, self._frames, self._steps = page, frames, steps

    def _then(self, *step):
        return Locator(self.page, self._frames, (*self._steps, step))

    def locator(self, css, has_text=""):
        return self._then("css", css, has_text)

    def get_by_role(self, role, name="", exact=False):
        return self._then("role", role, name, exact)

    def get_by_label(self, words):
        return self._then("label", words)

    def get_by_text(self, words):
        return self._then("text", words)

    def nth(self, at):
        return self._then("nth", at)

    @property
    def first(self):
        return self.nth(0)

    def frame_locator(self, css):
        return Locator(self.page, (*self._frames, self.locator(css)))

    def evaluate_all(self, function):
        def attempt():
            self.page.enter(self._frames)
            return self.page.run(f"{_LOCATING}return ({function})(found)", self._steps)

        return soon(attempt)

    def evaluate(self, function):
        only = "if (all.length !== 1) throw Error(`${all.length} of ${arguments[0]}`);"
        return self.evaluate_all(f"(all) => {{ {only} return ({function})(all[0]) }}")

    def element(self):
        return self.evaluate("it => it")

    def click(self):
        def attempt():
            (id,) = self.evaluate("it => (it.scrollIntoView({block: 'center'}), it)").values()
            self.page.post(f"element/{id}/click")

        soon(attempt)

    def select_option(self, label):
        self.locator("option", has_text=label).evaluate("""(it) => {
          it.selected = true;
          for (const type of ["input", "change"])
            it.parentNode.dispatchEvent(new Event(type, {bubbles: true}));
        }""")

    def bounding_box(self):
        return self.evaluate("it => it.getBoundingClientRect().toJSON()")

    def get_attribute(self, name):
        return self.evaluate(f"it => it.getAttribute('{name}')")

    def all_inner_texts(self):
        return self.evaluate_all("all => all.map((each) => each.innerText.trim())")


class Page(Locator):
    """`http` is a client of the driver."""

    def __init__(self, http, capabilities):
        super().__init__(self)
        self._http, self.session, self._entered = http, "session", ()
        self.session += "/" + self.post("", capabilities={"alwaysMatch": capabilities})["sessionId"]
        self.keyboard = SimpleNamespace(type=self._type)
        self.mouse = SimpleNamespace(
            move=lambda x, y, steps=1: self._point(
                "pointerMove", x=round(x), y=round(y), duration=20 * steps
            ),
            down=lambda: self._point("pointerDown", button=0),
            up=lambda: self._point("pointerUp", button=0),
        )

    def post(self, command, /, **body):
        response = self._http.post(f"{self.session}/{command}".rstrip("/"), json=body)
        value = response.json()["value"]
        if response.is_error:
            raise Refused(f"{value['error']}: {value['message']}")
        return value

    def run(self, script, *arguments):
        return self.post("execute/sync", script=script, args=arguments)

    def enter(self, frames):
        if frames != self._entered:
            frame = frames[-1].element() if frames else None
            self.post("frame", id=frame)
            self._entered = frames

    def goto(self, address):
        self.post("url", url=address)
        self._entered = ()

    def wait_for_function(self, function):
        def holds():
            assert self.locator("html").evaluate(function), function

        soon(holds)

    def _type(self, text):
        keys = [{"type": type, "value": each} for each in text for type in ("keyDown", "keyUp")]
        self.post("actions", actions=[{"type": "key", "id": "keys", "actions": keys}])

    def _point(self, type, **details):
        self.post(
            "actions", actions=[{"type": "pointer", "id": "mouse", "actions": [{"type": type} | details]}]
        )


def expect(locator):
    def check(function, holds):
        def attempt():
            found = locator.evaluate_all(f"all => all.map((it) => {function})")
            assert holds(found), found

        soon(attempt)

    words = r"it.textContent.replace(/\s+/g, ' ').trim()"
    return SimpleNamespace(
        to_have_text=lambda text: check(words, [text].__eq__),
        to_contain_text=lambda text: check(words, lambda found: len(found) == 1 and text in found[0]),
        to_have_attribute=lambda name, value: check(f"it.getAttribute('{name}')", [value].__eq__),
        to_have_count=lambda count: check("0", lambda found: len(found) == count),
        to_be_visible=lambda: check("it.checkVisibility()", [True].__eq__),
        to_be_hidden=lambda: check("it.checkVisibility()", lambda found: not any(found)),
        to_be_disabled=lambda: check("it.matches(':disabled, [aria-disabled=true]')", [True].__eq__),
    )
