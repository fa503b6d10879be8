// Finding and making elements. Text goes in as text.

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
export const findAll = (selector, within = document) =>
  [...within.querySelectorAll(selector)].map((each) => /** @type {HTMLElement} */ (each));

/** @type {<Found extends HTMLElement = HTMLElement>(selector: string, within?: ParentNode) => Found} It is there. */
export const find = (selector, within = document) => /** @type {any} */ (within.querySelector(selector));

/** @type {(event: Event, selector: string) => HTMLElement | null} */
export const targetOf = (event, selector) =>
  event.target instanceof Element ? event.target.closest(selector) : null;

/** @type {(element: HTMLElement, name: string) => any} */
export const dataOf = (element, name) => JSON.parse(element.dataset[name] ?? "null") ?? undefined;

/** @typedef {Node | string | false | null | undefined} Child */

/** @type {(element: Element, ...children: Child[]) => void} */
export const fill = (element, ...children) =>
  element.replaceChildren(.../** @type {(Node | string)[]} */ (children.filter(Boolean)));

/**
 * Safari drops a click if the text under it is replaced while the button is down, as when a field loses the focus.
 * @type {(element: Element, words: string) => void}
 */
export const setWords = (element, words) => {
  if (element.textContent !== words) element.textContent = words;
};

/** @type {(tag: string, attributes: Record<string, string>, ...children: Child[]) => HTMLElement} */
export const make = (tag, attributes, ...children) => {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  fill(element, ...children);
  return element;
};

/** @type {(name: string) => Element} */
export const icon = (name) => {
  const holder = make("span", {});
  holder.innerHTML = `<svg class="sy-icon" aria-hidden="true"><use href="#icon:${name}"/></svg>`;
  return holder.children[0];
};

/** @type {(classes: string, pressed: () => void, ...children: Child[]) => HTMLElement} */
export const button = (classes, pressed, ...children) => {
  const element = make("button", { type: "button", class: classes }, ...children);
  element.onclick = pressed;
  return element;
};

/** @type {(name: string, label: string, pressed: () => void) => HTMLElement} */
export const iconButton = (name, label, pressed) => {
  const element = button("sy-round", pressed, icon(name));
  element.setAttribute("aria-label", label);
  return element;
};

let lastId = 0;

/** @type {(element: Element) => string} Ids are made here, because a bank's question may show twice. */
export const idOf = (element) => (element.id ||= `player:${++lastId}`);

/** @type {(element: HTMLElement) => HTMLElement} */
export const copyOf = (element) => /** @type {HTMLElement} */ (element.cloneNode(true));

/** @type {(holder: HTMLElement, name: string) => HTMLElement | null} A piece of the holder's own template. */
export const piece = (holder, name) => {
  const { content } = /** @type {HTMLTemplateElement} */ (find(":scope > template", holder));
  const found = find(`[data-for="${name}"]`, content);
  return found && document.importNode(found, true);
};

/** @type {(words: string) => void} Has a screen reader say it. */
export const announce = (words) => {
  // Whatever is outside an open layer is silent, so each dialog has an announcer of its own.
  find(":scope > .sy-announcer", findAll("dialog[open]").pop() ?? find("main")).textContent = words;
};
