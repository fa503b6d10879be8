// Gives the screen and each of its blocks a button to comment with.

import { button, fill, find, findAll, targetOf } from "../player/dom.js";
import { worded } from "../player/review/words.js";
import { notebook } from "./notebook.js";
import { REVIEW, SUBJECTS, beginningOf, drawing, invitationTo, shielded } from "./parts.js";
import { writeOn } from "./writing.js";

const COURSE_CONTROLS =
  "a, button, input, select, textarea, label, summary, video, audio, fieldset, [role=button], " +
  "[role=tab], [data-term], .sy-flip, .sy-tip, .review-pin";
const SCREENS_OWN = ".sy-eyebrow, .sy-screen > h1, .sy-transcript";

/** @type {WeakMap<Element, {key: string, control: HTMLElement}>} */
const pins = new WeakMap();

/** @param {string} key @param {HTMLElement} subject */
const pinFor = (key, subject) => {
  const control = button("pin", () => writeOn(key, subject));
  const host = shielded("review-pin", control);
  pins.set(host, { key, control });
  return host;
};

const countPins = () => {
  const keys = [...notebook.comments, ...REVIEW.earlier].map((each) => each.key);
  for (const { key, control } of findAll(".review-pin").flatMap((each) => pins.get(each) ?? [])) {
    const count = keys.filter((each) => each === key).length;
    if (control.dataset.count === String(count)) continue;
    const label = invitationTo(key);
    control.dataset.count = String(count);
    control.title = label;
    control.setAttribute(
      "aria-label",
      [`${label}: ${beginningOf(key, 40)}`, ...(count ? [worded("counted", count)] : [])].join(". "),
    );
    fill(control, count ? String(count) : drawing("comment"));
  }
};

/** @param {Element} subject */
export const pinOf = (subject) => pins.get(find(":scope > .review-pin", subject))?.control;

/** A text that holds only a note for authors. @param {HTMLElement} block */
const showsNothing = (block) =>
  block.dataset.type === "text" && !block.textContent?.trim() && !find(":not(div, p)", block);

const addPins = () => {
  const stage = find(".sy-screen");
  const { key } = window.syllabaPlayer.screen;
  if (SUBJECTS.has(key) && !pinOf(stage)) find("h1", stage)?.after(pinFor(key, find("h1", stage)));
  for (const block of findAll(".sy-block", stage))
    if (SUBJECTS.has(block.dataset.key ?? "") && !pinOf(block) && !showsNothing(block))
      block.append(pinFor(block.dataset.key ?? "", block));
  countPins();
};

export const startPins = () => {
  const stage = find(".sy-screen");
  new MutationObserver(addPins).observe(stage, { childList: true, subtree: true });
  notebook.addEventListener("change", countPins);
  addPins();

  const page = find(".sy-main");
  /** @type {HTMLElement | null} The part that was pressed, away from all that a learner would operate. */
  let pressed = null;
  page.addEventListener("pointerdown", (event) => {
    const isBusy = targetOf(event, COURSE_CONTROLS) || find(".sy-tip");
    pressed = isBusy ? null : targetOf(event, SCREENS_OWN) ? stage : targetOf(event, ".sy-block, .sy-cover");
  });
  page.addEventListener("click", () => {
    const part = getSelection()?.isCollapsed ? pressed : null;
    pressed = null;
    if (part?.matches(".sy-cover")) return writeOn("course");
    const pin = part && pinOf(part);
    pin?.focus({ preventScroll: true });
    pin?.click();
  });
};
