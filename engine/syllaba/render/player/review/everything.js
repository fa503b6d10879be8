// Lays a screen out so that all of it shows at once. The player then brings it to life as usual.

import { findAll, make } from "../dom.js";
import { REVIEW_TONGUE, reviewTag, worded } from "./words.js";

const OCCASIONS = ["solution", "right", "wrong", "any", "passed", "failed"];
/** A quiz may draw from thousands. The banks past this number are only led to. */
const MOST_FROM_BANKS = 100;

/** @param {HTMLElement} holder Copies of what its template keeps for later. */
const keptPieces = (holder) => {
  const { content } = /** @type {HTMLTemplateElement} */ (holder.querySelector(":scope > template"));
  return [...content.children].map((each) => /** @type {HTMLElement} */ (each.cloneNode(true)));
};

/** @param {HTMLElement} holder A question or a quiz. */
const showKeptFeedback = (holder) => {
  const pieces = keptPieces(holder).filter(
    (each) => !["intro", "questions"].includes(each.dataset.for ?? "") && each.innerHTML.trim(),
  );
  for (const number of pieces.flatMap((each) => findAll("[data-number]", each)))
    number.textContent = number.dataset.number ?? "";
  const titled = pieces.flatMap((each) => [
    reviewTag(OCCASIONS.find((name) => name === each.dataset.for) ?? "foreseen"),
    each,
  ]);
  if (titled.length) holder.after(make("div", { class: "review-aside" }, ...titled));
};

/** @param {HTMLElement} quiz @param {import("../player.js").Player} player */
const showBanks = (quiz, player) => {
  const key = quiz.closest(".sy-block")?.getAttribute("data-key");
  const named = new Set(player.screen.tasks?.find((task) => task.key === key)?.quiz?.banks);
  const banks = [...named].flatMap((each) => player.route.byKey.get(each) ?? []);
  let count = 0;
  const asides = banks.map(({ key, id, title, questions = [] }) => {
    const lead = make(
      "a",
      { href: `#${id}`, "data-bank": key, ...REVIEW_TONGUE },
      worded("bank", title || id),
    );
    const asked = new Set(questions.map((each) => each.key));
    count += asked.size;
    const blocks = count > MOST_FROM_BANKS ? [] : findAll(".sy-block", player.library.content(key));
    const shown = blocks.filter((each) => asked.has(each.dataset.key ?? ""));
    return make("div", { class: "review-aside sy-stack" }, make("p", {}, lead), ...shown);
  });
  quiz.after(...asides);
};

/** @param {DocumentFragment} screen @param {import("../player.js").Player} player */
export const layOutEverything = (screen, player) => {
  for (const quiz of findAll(".sy-quiz", screen)) {
    showBanks(quiz, player);
    const questions = keptPieces(quiz).find((each) => each.dataset.for === "questions");
    if (!questions?.childElementCount) continue;
    questions.className = "sy-stack";
    quiz.after(make("div", { class: "review-aside" }, reviewTag("questions"), questions));
  }
  findAll(".sy-quiz, .sy-question", screen).forEach(showKeptFeedback);
  for (const layer of findAll("dialog[data-layer]", screen)) {
    const tag = reviewTag("layer");
    layer.replaceWith(make("div", { class: "review-aside" }, tag, ...layer.childNodes));
  }
  for (const block of findAll(".sy-block:is([data-hidden], [data-if])", screen)) {
    delete block.dataset.hidden;
    delete block.dataset.if;
    // The player knows a question by the block's first child, and the styles put this above it.
    block.append(reviewTag("at_times"));
    block.classList.add("review-revealed");
  }
  for (const hint of findAll(".sy-hint", screen)) hint.hidden = false;
  for (const panel of findAll("details", screen)) panel.setAttribute("open", "");
};
