"""A learner in Chromium, who has either a mouse or only a keyboard."""

from playwright.sync_api import expect

_WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
_AUDIT = """async (_, values) => {
  const options = { runOnly: values, iframes: false, preload: false, resultTypes: ["violations"] };
  const { violations } = await axe.run(document, options);
  const found = violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`));
  const { scrollWidth, clientWidth } = document.documentElement;
  return scrollWidth > clientWidth ? [...found, "it scrolls sideways"] : found;
}"""


class Visit:
    def __init__(self, browser, axe, site, place, *, width=1280, before=None, **options):
        self._axe = axe
        self.problems = []
        context = browser.new_context(
            viewport={"width": width, "height": 800}, reduced_motion="reduce", **options
        )
        context.set_default_timeout(20_000)
        context.route(lambda url: not url.startswith(("file:", "http://127.0.0.1")), self._stand_in)
        if before:
            context.add_init_script(before)
        self.page = page = context.new_page()
        page.on("pageerror", lambda error: self.problems.append(error.message))
        page.on("console", lambda message: message.type == "error" and self.problems.append(message.text))
        self.address = site if isinstance(site, str) else (site / "index.html").as_uri()
        page.goto(self.address + place)
        page.wait_for_selector(".sy-screen[data-id]")

    def _stand_in(self, route):
        if not (route.request.is_navigation_request() and route.request.frame.parent_frame):
            self.problems.append(f"asked for {route.request.url}")
        route.fulfill(content_type="text/html", body="<!doctype html><html lang=en><title>Embed</title>")

    def block(self, id):
        return self.page.locator(f'.sy-block[data-id="{id}"]')

    def is_at(self, id):
        expect(self.page.locator(".sy-screen")).to_have_attribute("data-id", id)

    def open(self, id):
        self.page.evaluate("id => location.hash = id", id)
        self.is_at(id)

    def reload(self):
        self.page.reload()
        self.page.wait_for_selector(".sy-screen[data-id]")

    def violations(self):
        """Of WCAG 2.2 AA, in the page and in its free objects."""
        found = []
        objects = [each.content_frame for each in self.page.locator("iframe[data-variables]").all()]
        # An object's page is ready once the player has given it the theme.
        for root in [self.page.locator("html"), *(each.locator("html[style]") for each in objects)]:
            if not root.evaluate("() => 'axe' in window"):
                root.evaluate("(_, axe) => void (0, eval)(axe)", self._axe.read_text("utf-8"))
            found += root.evaluate(_AUDIT, _WCAG_22_AA)
        return found

    def press(self, target):
        target.click()

    def type(self, field, text):
        field.click()
        self.page.keyboard.type(text)

    def tick(self, option):
        option.locator("label").click()

    def choose(self, select, words):
        select.select_option(label=words)

    def _drag(self, item, target, height):
        item.evaluate("item => item.closest('fieldset').scrollIntoView({block: 'center'})")
        start, end = item.bounding_box(), target.bounding_box()
        self.page.mouse.move(start["x"] + 60, start["y"] + start["height"] / 2)
        self.page.mouse.down()
        self.page.mouse.move(end["x"] + 60, end["y"] + end["height"] * height, steps=3)
        self.page.mouse.up()

    def sort(self, chip, group):
        self._drag(chip, group, 0.5)

    def lift(self, entry, above, places):
        self._drag(entry, above, 0.25)

    def button(self, name, within=None):
        self.press((within or self.page.locator("main")).get_by_role("button", name=name, exact=True))

    def go_on(self, to):
        self.press(self.page.locator(".sy-next"))
        self.is_at(to)

    def fill_in(self, block, reply):
        """A reply is a set of options, a tuple of texts, a list in order, or a dict of places."""

        def part(key):
            return block.locator(f'[data-part="{key}"]')

        match reply:
            case set():
                for key in sorted(reply):
                    self.tick(part(key))
            case tuple():
                for at, text in enumerate(reply):
                    self.type(block.locator("input, textarea").nth(at), text)
            case list():
                for at, key in enumerate(reply):
                    order = block.locator("[data-part]").evaluate_all(
                        "all => all.map(each => each.dataset.part)"
                    )
                    if order[at] != key:
                        self.lift(part(key), part(order[at]), order.index(key) - at)
            case dict() if block.get_attribute("data-type") == "matching":
                for key, words in reply.items():
                    self.choose(part(key).locator("select"), words)
            case dict():
                for key, group in reply.items():
                    self.sort(part(key), block.locator(f'[data-bin="{group}"]'))

    def answer(self, id, reply):
        """Gives the verdict's first line."""
        block = self.block(id)
        self.fill_in(block, reply)
        self.button("Submit", block)
        return " ".join(block.locator(".sy-verdict-line").all_inner_texts()).replace("\n", " ")


class KeyboardVisit(Visit):
    """Reaches each control with Tab or Shift+Tab, so one that is out of the tab order fails the test."""

    def _reach(self, target):
        way = """(target) => {
          const focused = document.activeElement;
          const isInGroup = [target, focused].every((each) => each.type === "radio");
          if (document.hasFocus() && (focused === target || isInGroup)) return null;
          const isBefore = focused.compareDocumentPosition(target) & Node.DOCUMENT_POSITION_PRECEDING;
          return isBefore ? "Shift+Tab" : "Tab";
        }"""
        handle = target.element_handle()
        for _ in range(60):
            if not (key := handle.evaluate(way)):
                return
            self.page.keyboard.press(key)
        raise AssertionError(f"The keyboard cannot reach {target}")

    def press(self, target):
        self._reach(target)
        self.page.keyboard.press("Enter")

    def type(self, field, text):
        self._reach(field)
        self.page.keyboard.type(text)

    def tick(self, option):
        box = option.locator("input")
        self._reach(box)
        for _ in range(10):
            if not box.evaluate("box => box === document.activeElement"):
                self.page.keyboard.press("ArrowDown")
        if not box.is_checked():
            self.page.keyboard.press("Space")

    def choose(self, select, words):
        self._reach(select)
        for _ in range(select.locator("option").all_text_contents().index(words)):
            self.page.keyboard.press("ArrowDown")

    def sort(self, chip, group):
        self.press(chip.locator("button"))
        self.press(group.locator(".sy-bin-title"))

    def lift(self, entry, above, places):
        for _ in range(places):
            self.press(entry.get_by_role("button", name="Move up"))
