// One comment with its replies, in the list and beside the preview.

import { h, refill } from "../../core/dom.js";
import { addressOf, placeOf } from "../../core/route.js";
import { session } from "../../core/session.js";
import { isSame } from "../../core/watched.js";
import { ago, authorName, languageName } from "../../core/words.js";
import { typeLabel } from "../../forms/wording.js";
import { badge, button, fold } from "../../ui/controls.js";
import { icon } from "../../ui/icons.js";
import { notify } from "../../ui/notices.js";
import { wordsChanged } from "../../ui/pieces.js";
import { keepUnsent, textBox } from "../../ui/typing.js";
import { draftRequest } from "../chat/handover.js";
import { quoted } from "../history/names.js";
/** @import { Course } from "../../core/course.js" */

/**
 * @typedef {{author: string, at: string, text?: string, kind?: string}} Remark
 * @typedef {Remark & {change?: number, batch?: string, undone?: boolean}} Link
 * @typedef {Remark & {id: string, state: string, subject: string, element?: string, type?: string,
 *   screen?: string, screen_title?: string, language?: string, saw?: string, replies?: Remark[],
 *   changes?: Link[], resolved?: Remark, pieces?: import("../../ui/pieces.js").Piece[]}} Comment
 */

/** @param {string} author A reviewer's name is as they typed it. */
export const nameOf = (author) =>
  /^reviewer:/.test(author) ? author.replace("reviewer:", "") : authorName(author);

/** @param {Remark} remark */
const said = ({ author, at, text, kind }) =>
  h(
    "div",
    { class: "review-remark" },
    h(
      "span",
      {
        class: "review-face",
        "data-tone": author === session.author ? "accent" : "warning",
        "aria-hidden": true,
      },
      [...nameOf(author)][0]?.toUpperCase(),
    ),
    h(
      "p",
      { class: "row wrapping" },
      h("strong", {}, h("bdi", {}, nameOf(author))),
      /^reviewer:/.test(author) && badge("Reviewer"),
      h("small", { class: "muted" }, kind === "revision" ? `reworded it ${ago(at)}` : ago(at)),
    ),
    h("p", { class: "review-words", dir: "auto" }, text),
  );

/**
 * @param {string} name Under which the browser keeps what is typed. @param {string} label @param {string} action
 * @param {(text: string) => Promise<unknown>} send
 */
export const composer = (name, label, action, send) => {
  const box = textBox({ "aria-label": label, placeholder: `${label}…`, "data-focus": "typing" });
  const sent = keepUnsent(name, box);
  /** @type {Promise<void> | null} */
  let sending = null;
  const sendTyped = async () => {
    const text = box.value;
    if (text.trim()) await send(text);
    if (box.value === text) sent();
  };
  const submit = () => (sending ??= sendTyped().finally(() => (sending = null)));
  const control = button(action, () => submit().then(() => box.focus()), { kind: "primary" });
  box.onkeydown = ({ key, ctrlKey, metaKey }) =>
    void (key === "Enter" && (ctrlKey || metaKey) && control.click());
  return Object.assign(h("div", { class: "review-composer" }, box, control), { submit });
};

/** @param {Comment} comment */
const subjectOf = ({ element, type = "block", screen, subject, saw, language, pieces }) => {
  const name = element === "course" ? "The whole course" : typeLabel(type);
  const words =
    saw && element !== screen && subject !== "removed" && h("bdi", { class: "muted clipped" }, saw);
  const label = [h("strong", {}, name), words];
  return [
    h(
      "div",
      { class: "row review-subject" },
      element ? h("a", { class: "row", href: addressOf(placeOf(element, "comments")) }, label) : label,
      language && badge(languageName(language)),
      subject !== "same" && badge(subject === "changed" ? "Changed since" : "Removed", "warning"),
    ),
    subject === "removed" &&
      saw &&
      fold("What it said", h("p", { class: "review-words muted", dir: "auto" }, saw)),
    pieces?.some(([mark]) => mark !== "same") && fold("What changed since the comment", wordsChanged(pieces)),
  ];
};

/** @type {(course: Course, link: Link) => HTMLElement} */
const linkedChange = (course, { author, at, change, undone }) =>
  h(
    "p",
    { class: "row review-link", "data-tone": undone ? "neutral" : "success" },
    icon(undone ? "undo" : "done"),
    `${authorName(author)} made a change for this, ${ago(at)}.${undone ? " It was undone." : ""}`,
    change !== undefined &&
      button("See it", async () => (await import("./addressed.js")).showChange(course, change), {
        kind: "quiet",
      }),
  );

/** @type {(course: Course, comment: Comment) => void} The comment's own words reach the agent by its tool. */
const askAgent = (course, { id, element, screen_title: title }) => {
  const words = `Address the comment on ${title ? quoted(title) : "the course"} (${id}), and link your change to it.`;
  draftRequest(course, words, { at: element });
};

/** Keeps each comment's card, so that a reply that is being typed outlasts any news. */
export class Threads {
  /** @type {Map<string, {card: HTMLElement, reply: ReturnType<typeof composer>, shown?: Comment}>} */
  #cards = new Map();
  #course;

  /** @param {Course} course */
  constructor(course) {
    this.#course = course;
  }

  /** @param {Comment} comment */
  card(comment) {
    const course = this.#course;
    const { id } = comment;
    const kept = this.#cards.get(id) ?? {
      card: h("article", { class: "review-thread", "aria-label": `Comment by ${nameOf(comment.author)}` }),
      reply: composer(`${course.handle}:reply:${id}`, "Reply", "Send", (text) =>
        course.run("review_reply", { comment: id, text }),
      ),
    };
    this.#cards.set(id, kept);
    if (!isSame(kept.shown, comment)) refill(kept.card, this.#content((kept.shown = comment), kept.reply));
    return kept.card;
  }

  /** @param {Comment} comment @param {ReturnType<typeof composer>} reply */
  #content(comment, reply) {
    const course = this.#course;
    const comments = [comment.id];
    const { resolved } = comment;
    const reopen = () => course.run("review_reopen", { comments });
    const resolve = async () => {
      // The card is about to leave the list, and would take an unsent reply out of sight.
      await reply.submit();
      await course.run("review_resolve", { comments });
      notify("The comment is resolved.", { tone: "done", action: ["Reopen", reopen] });
    };

    return [
      subjectOf(comment),
      [comment, ...(comment.replies ?? [])].map(said),
      comment.changes?.map((each) => linkedChange(course, each)),
      reply,
      h(
        "div",
        { class: "row wrapping small-controls" },
        resolved
          ? button("Reopen", reopen, { icon: "undo", "data-focus": "state" })
          : button("Resolve", resolve, { icon: "check", "data-focus": "state" }),
        resolved &&
          h("small", { class: "muted" }, `${authorName(resolved.author)} resolved it ${ago(resolved.at)}.`),
        !resolved &&
          button("Ask the agent", () => askAgent(course, comment), { kind: "quiet", icon: "agent" }),
      ),
    ];
  }
}

/** @type {(root: HTMLElement, draw: () => void) => void} When a card goes with the focus in it, the next one has it. */
export const keepingPlace = (root, draw) => {
  const cards = () => [...root.querySelectorAll(".review-thread")];
  const at = cards().findIndex((each) => each.contains(document.activeElement));
  draw();
  if (at < 0 || root.contains(document.activeElement)) return;
  const next =
    (cards()[at] ?? cards().at(-1))?.querySelector("[data-focus=state]") ?? root.querySelector("button");
  if (next instanceof HTMLElement) next.focus({ preventScroll: true });
};
