// The controls with which each kind of question is answered.

import { announce, copyOf, find, findAll, iconButton, targetOf } from "../dom.js";
import { placesIn } from "../grading.js";
import { disordered, displaced, shuffled } from "../shuffle.js";
import { say } from "../words.js";
import { draggable } from "./dragging.js";

/** @typedef {(root: HTMLElement, seed: string, shuffles: boolean) => Widget} MakeWidget */

/** @type {(element: HTMLElement) => string} */
export const partOf = (element) => element.dataset.part ?? "";

/** @type {(root: HTMLElement) => HTMLInputElement[]} */
const fieldsIn = (root) => /** @type {HTMLInputElement[]} */ (findAll("input, textarea, select", root));

/** @type {(root: HTMLElement) => void} */
const signalInput = (root) => void root.dispatchEvent(new Event("input", { bubbles: true }));

/** @type {MakeWidget} */
const choiceWidget = (root, seed, shuffles) => {
  if (shuffles) root.append(...shuffled(findAll("[data-part]", root), seed, partOf));
  const inputs = fieldsIn(root);
  return {
    read: () => inputs.filter((input) => input.checked).map((input) => input.value),
    write: (reply) => inputs.forEach((input) => (input.checked = reply.includes(input.value))),
  };
};

/** @type {MakeWidget} */
const typingWidget = (root) => ({
  read: () => fieldsIn(root).map((field) => field.value),
  write: (reply) => fieldsIn(root).forEach((field, at) => (field.value = reply[at] ?? "")),
});

/** @type {MakeWidget} */
const matchingWidget = (root, seed, shuffles) => {
  if (shuffles) root.append(...shuffled(findAll("[data-part]", root), seed, partOf));
  const [rows, selects] = [findAll("[data-part]", root), fieldsIn(root)];
  const matches = disordered(
    findAll("datalist option", root),
    `${seed} matches`,
    (each) => each.getAttribute("value") ?? "",
  );
  find("datalist", root).remove();
  for (const select of selects) select.append(...matches.map(copyOf));
  return {
    read: () => rows.flatMap((row, at) => (selects[at].value ? [`${partOf(row)}=${selects[at].value}`] : [])),
    write: (reply) => rows.forEach((row, at) => (selects[at].value = placesIn(reply).get(partOf(row)) ?? "")),
  };
};

/** @type {MakeWidget} */
const orderingWidget = (root, seed) => {
  const entries = () => findAll("[data-part]", root);
  root.append(...displaced(entries(), seed, partOf));
  for (const entry of entries()) {
    const words = find(".sy-words", entry);
    const item = words.textContent.trim();
    /** @param {number} to */
    const moveTo = (to) => {
      const [others, focused] = [entries().filter((each) => each !== entry), document.activeElement];
      if (to < 0 || to > others.length) return;
      root.insertBefore(entry, others[to] ?? null);
      if (focused instanceof HTMLElement && entry.contains(focused)) focused.focus();
      announce(`${item}: ${say("place", { number: to + 1, total: others.length + 1 })}`);
      signalInput(root);
    };
    words.after(
      iconButton("up", say("move_up", { item }), () => moveTo(entries().indexOf(entry) - 1)),
      iconButton("down", say("move_down", { item }), () => moveTo(entries().indexOf(entry) + 1)),
    );
    draggable(entry, (_, y) => {
      const own = entry.getBoundingClientRect();
      const boxes = entries().flatMap((each) => (each === entry ? [] : [each.getBoundingClientRect()]));
      moveTo(boxes.filter((box) => y > (box.top < own.top ? box.bottom : box.top)).length);
    });
  }
  return {
    read: () => entries().map((entry, at) => `${partOf(entry)}=${at}`),
    write(reply) {
      const places = placesIn(reply);
      /** @param {HTMLElement} entry */
      const rank = (entry) => Number(places.get(partOf(entry)) ?? places.size);
      root.append(...entries().sort((a, b) => rank(a) - rank(b)));
    },
  };
};

/** @type {MakeWidget} */
const sortingWidget = (root, seed) => {
  const [pile, bins] = [find(".sy-pile", root), findAll(".sy-bin", root)];
  const chips = disordered(findAll("[data-part]", root), seed, partOf);
  /** @type {HTMLElement | undefined} */
  let picked;
  /** @param {HTMLElement} [chip] */
  const pick = (chip) => {
    picked = chip;
    root.classList.toggle("sy-picking", !!chip);
    for (const each of chips) find("button", each).setAttribute("aria-pressed", String(each === chip));
  };
  /** @param {HTMLElement} chip @param {HTMLElement} holder */
  const place = (chip, holder) => {
    holder.append(chip);
    pick();
    const group = holder.getAttribute("aria-label");
    if (group) announce(`${find("button", chip).textContent}: ${group}`);
    signalInput(root);
  };
  pile.append(...chips);
  for (const chip of chips) {
    draggable(chip, (x, y) => {
      const holder = [pile, ...bins].find((each) => document.elementsFromPoint(x, y).includes(each));
      if (holder) place(chip, holder);
    });
  }
  root.onclick = (event) => {
    const [chip, bin] = [targetOf(event, ".sy-chip"), targetOf(event, ".sy-bin")];
    const byKeyboard = !event.detail;
    if (root.closest("fieldset:disabled")) return;
    if (picked && bin && !bin.contains(picked)) {
      const placed = picked;
      place(placed, bin);
      if (byKeyboard) (find("button", pile) ?? find("button", placed)).focus();
    } else if (chip) {
      pick(chip === picked ? undefined : chip);
      if (picked && byKeyboard) find("button", bins[0]).focus();
    } else if (bin) {
      if (picked && byKeyboard) find("button", picked).focus();
      if (!picked) announce(say("how_to_sort"));
      pick();
    }
  };
  return {
    read: () =>
      bins.flatMap((bin) => findAll("[data-part]", bin).map((chip) => `${partOf(chip)}=${bin.dataset.bin}`)),
    write(reply) {
      const places = placesIn(reply);
      for (const chip of chips)
        (bins.find((bin) => bin.dataset.bin === places.get(partOf(chip))) ?? pile).append(chip);
    },
  };
};

/** @type {Record<Spec["kind"], MakeWidget>} */
export const WIDGETS = {
  choice: choiceWidget,
  typed: typingWidget,
  number: typingWidget,
  open: typingWidget,
  matching: matchingWidget,
  ordering: orderingWidget,
  sorting: sortingWidget,
};
