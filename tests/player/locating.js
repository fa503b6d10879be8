// The start of a WebDriver script. It finds the elements that a locator's steps lead to.

const ROLES = { button: "button, [role=button]", dialog: "dialog, [role=dialog]" };
const tidy = (text) => text.replace(/\s+/g, " ").trim();
const says = (text, words, exact) => (exact ? tidy(text) === words : tidy(text).includes(words));
const within = (roots, css) => [...new Set(roots.flatMap((each) => [...each.querySelectorAll(css)]))];
const nameOf = (element) =>
  element.getAttribute("aria-label") ?? (element.labels?.[0] ?? element).textContent;

const STEPS = {
  css: (roots, css, words) => within(roots, css).filter((each) => says(each.textContent, words)),
  nth: (found, at) => found.slice(at, at + 1),
  role: (roots, role, name, exact) =>
    within(roots, ROLES[role]).filter((each) => each.checkVisibility() && says(nameOf(each), name, exact)),
  label: (roots, words) =>
    within(roots, "input, textarea, select").filter((each) => says(nameOf(each), words)),
  text: (roots, words) =>
    within(roots, "body *").filter(
      (each) =>
        says(each.textContent, words) && ![...each.children].some((child) => says(child.textContent, words)),
    ),
};

const found = arguments[0].reduce((last, [step, ...given]) => STEPS[step](last, ...given), [document]);
