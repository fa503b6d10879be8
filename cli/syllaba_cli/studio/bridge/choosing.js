// While the screen is being edited, its blocks are chosen and not played.

import { CHOOSABLE, all, blockOf, make, player, tell } from "./page.js";
import { openPart } from "./place.js";

/**
 * @typedef {{id: string, label: string, tone: string, panel: string}} Mark
 * @typedef {{selected: string | null, part: number, labels: Record<string, string>, marks: Mark[]}} Dress
 */

/** What still opens at a click, so that all of a block can be read. */
const STILL_OPENS = "summary, [role=tab], .sy-flip";
const FOCUSABLE = "a[href], button, input, select, textarea, summary, iframe, audio, video, [tabindex]";

const isEditing = () => "editing" in document.documentElement.dataset;

/** @type {(className: string, words: string, label: string, type: string, details: object) => HTMLElement} */
const control = (className, words, label, type, details) =>
  Object.assign(make("button", `st-own st-control ${className}`, words), {
    type: "button",
    ariaLabel: label,
    title: label,
    onclick: () => tell(type, details),
  });

/** The questions that a quiz draws from a bank are edited there. */
const leadToBanks = () => {
  const { screen, route } = player();
  for (const { key, quiz } of screen.tasks ?? [])
    for (const name of new Set(quiz?.banks)) {
      const { id, title } = route.byKey.get(name);
      const words = `Edit the questions in the bank “${title || id}”`;
      blockOf(key)?.append(control("st-bank", words, words, "go", { id }));
    }
};

/** @param {Dress} dress */
export const dress = ({ selected, part, labels, marks }) => {
  for (const each of all(".st-own")) each.remove();
  if (!isEditing()) return;
  for (const each of all(`.sy-screen :is(${CHOOSABLE}) :is(${FOCUSABLE})`)) each.tabIndex = -1;
  for (const block of all(`.sy-screen :is(${CHOOSABLE})`)) {
    const { id = "", aside } = block.dataset;
    const label = labels[id] ?? "Block";
    Object.assign(block, { tabIndex: 0, role: "group", ariaLabel: `${label}: press Enter to edit` });
    block.ariaCurrent = id === selected ? "true" : null;
    const isBlank =
      !block.textContent.trim() && !block.querySelector("img, iframe, video, audio, hr, .sy-block");
    const chips = make("span", "st-own st-chips");
    if (aside) chips.append(make("span", "st-chip", aside));
    for (const mark of marks.filter((each) => each.id === id)) {
      chips.append(control("st-chip", mark.label, mark.label, "select", { id, panel: mark.panel }));
      chips.lastElementChild?.setAttribute("data-tone", mark.tone);
    }
    if (isBlank) block.append(make("span", "st-own st-blank", `${label}: learners see nothing here yet`));
    block.append(make("span", "st-own st-label", label), chips);
    if (block.matches(".sy-block"))
      block.append(
        Object.assign(control("st-insert", "", "Add a block after this", "insert", { after: id }), {
          tabIndex: -1,
        }),
      );
  }
  leadToBanks();
  const screen = /** @type {HTMLElement} */ (document.querySelector(".sy-screen"));
  if (screen.dataset.id !== "~results")
    screen
      .querySelector(":scope > .sy-stack")
      ?.after(control("st-add", "Add a block", "Add a block", "insert", {}));
  if (selected && part >= 0) openPart(blockOf(selected), part);
};

/** @param {string | null} id */
export const reveal = (id) => {
  const box = blockOf(id ?? "")?.getBoundingClientRect();
  const isInView =
    box && box.top < innerHeight - Math.min(box.height, 160) && box.bottom > 60 + Math.min(box.height, 160);
  if (box && !isInView) scrollBy({ top: box.top - 140, behavior: "instant" });
};

/** @param {MouseEvent} event */
const click = (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  const area = target.closest(".sy-screen:not([data-id='~results']), .sy-cover");
  if (!isEditing() || !area || target.closest(".st-control")) return;
  const block = /** @type {HTMLElement | null} */ (target.closest(CHOOSABLE));
  if (!target.closest(STILL_OPENS) || target.closest("a")) {
    event.preventDefault();
    event.stopPropagation();
  }
  tell("select", { id: block?.dataset.id ?? (area.matches(".sy-cover") ? "course" : null) });
};

/** @param {KeyboardEvent} event */
const press = (event) => {
  const blocks = all(`.sy-screen :is(${CHOOSABLE})`);
  const at = blocks.findIndex((each) => each === event.target);
  if (!isEditing() || at < 0 || !["Enter", " ", "ArrowDown", "ArrowUp"].includes(event.key)) return;
  event.preventDefault();
  if (event.key.startsWith("Arrow")) blocks[at + (event.key === "ArrowUp" ? -1 : 1)]?.focus();
  else tell("select", { id: blocks[at].dataset.id });
};

addEventListener("click", click, { capture: true });
addEventListener("keydown", press, { capture: true });
