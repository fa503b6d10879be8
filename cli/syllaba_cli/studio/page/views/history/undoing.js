// Undo and redo. The person sees the plan first, and the engine carries out that plan or none.

import { isRejection } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { authorName, count, plain } from "../../core/words.js";
import { button } from "../../ui/controls.js";
import { openDialog } from "../../ui/dialogs.js";
import { icon } from "../../ui/icons.js";
import { notify } from "../../ui/notices.js";
import { banner, errorBanner, failure, loading } from "../../ui/states.js";
import { isOnePart, placeCard } from "./difference.js";
import { called, fieldName, placeName, quoted } from "./names.js";
/** @import { Course } from "../../core/course.js" */
/** @import { Batch, Label, Place } from "./names.js" */

/**
 * @typedef {{code: string, reason: string, author: string | null, field: string | null, file: string, subject: Label | null, element: string | null, type?: string, words: string}} Kept
 * @typedef {{plan: string, places: Place[], files: number, kept: Kept[], kept_in_all: number, batch: string | null}} Plan
 * @typedef {{redo?: boolean, only?: string, name?: string, about?: string | null}} Options
 *   `only` is an id or a path, which `name` puts in words. `about` says which change this is.
 */

/** @type {Record<string, (who: string) => string>} */
const REASONS = {
  "changed-later": (who) => `${who} changed the same part later.`,
  "moved-later": (who) => `${who} moved it later.`,
  "renamed-later": (who) => `${who} renamed it later.`,
  "removed-later": (who) => `${who} later removed it, or the place where it stood.`,
  "edited-later": (who) => `${who} edited it later.`,
  "referred-to": () => "Something that stays links to it or uses it.",
  "holds-kept": () => "It holds something that stays.",
  "id-taken": () => "Something newer has taken its name. Rename that, and try again.",
  "target-removed": () => "It would link to something that has been removed since.",
  "adds-error": () => "Together with later edits, this would break the course.",
  "unreadable-file": () => "One of the course's files cannot be read. Try again once that is fixed.",
  "no-copy": () => "The history has no copy of the earlier version.",
};

/** @type {(kept: Kept) => HTMLElement} */
const keptRow = ({ code, reason, author, field, file, subject, element, type, words }) => {
  const thing = subject
    ? called(subject, 60)
    : element
      ? called({ type: type ?? "part", title: "" })
      : placeName({ file, screen: null });
  const part = field && !["text", "position"].includes(field) ? ` (${fieldName(field).toLowerCase()})` : "";
  const where = thing + part;
  const why = REASONS[code]?.(author ? authorName(author) : "Someone") ?? plain(reason);
  return h(
    "li",
    {},
    icon("check"),
    h(
      "div",
      {},
      h("strong", {}, words ? quoted(words, 200) : where.replace(/^the/, "The")),
      h("p", {}, words ? `In ${where}. ${why}` : why),
    ),
  );
};

/**
 * @param {Course} course @param {string[]} batches @param {Options} options
 * @returns {Promise<boolean>} Whether it was carried out.
 */
export const offerUndo = (course, batches, { redo = false, only, name, about } = {}) =>
  new Promise((resolve) => {
    const verb = redo ? "Redo" : "Undo";
    const dialog = openDialog(`${verb} this?`, { size: "medium" });
    dialog.signal.onabort = () => resolve(false);
    let [part, limit, asked] = [only ? { only, name } : null, 10, 0];
    /** @type {(plan?: string) => Promise<Plan>} */
    const run = (plan) =>
      course.run("undo_as_shown", { batches, redo, only: part ? [part.only] : [], limit, plan });

    /** @param {Plan} shown @param {HTMLElement} trouble */
    const carryOut = async (shown, trouble) => {
      try {
        const { batch, kept_in_all: kept } = await run(shown.plan);
        resolve(true);
        dialog.close();
        await new Promise((closed) =>
          dialog.signal.aborted ? closed(0) : dialog.signal.addEventListener("abort", closed),
        );
        notify(`${redo ? "Redone" : "Undone"}${kept ? `, with ${count(kept, "part")} kept` : ""}`, {
          tone: "done",
          key: "undo",
          action:
            batch && !redo ? ["Redo", () => offerUndo(course, [batch], { redo: true, about })] : undefined,
        });
      } catch (error) {
        if (isRejection(error, "plan-changed", "not-in-batch")) return show(true);
        fill(trouble, errorBanner(error));
        trouble.scrollIntoView({ block: "nearest" });
      }
    };

    /** @param {Plan} plan @param {boolean} hasChanged */
    const draw = (plan, hasChanged) => {
      const trouble = h("div", { class: "optional" });
      /** @param {{only: string, name: string}} chosen */
      const press = (chosen) => ((part = chosen), show());

      const telling = { course, isPlan: true, isRedo: redo, press: isOnePart(plan) ? undefined : press };
      const more = (/** @type {number} */ left) =>
        left > 0 && button(`Show more (${left.toLocaleString("en")} left)`, () => ((limit *= 5), show()));
      const words = "Nothing has been changed. This is what would happen now.";
      fill(
        dialog.body,
        hasChanged &&
          Object.assign(banner("warning", "The course changed while you were looking", words), {
            role: "alert",
          }),
        trouble,
        about && h("p", { class: "undo-about", dir: "auto" }, about),
        part &&
          h(
            "p",
            { class: "row small-controls" },
            h("span", { class: "grow" }, `Only ${part.name ?? part.only}.`),
            button(`${verb} all of it instead`, () => ((part = null), show())),
          ),
        plan.kept.length > 0 &&
          h(
            "section",
            { class: "stack tight" },
            h("h3", {}, "What will be kept"),
            h("ul", { class: "undo-kept bare" }, plan.kept.map(keptRow)),
            more(plan.kept_in_all - plan.kept.length),
          ),
        plan.files > 0
          ? h(
              "section",
              { class: "stack tight" },
              h(
                "div",
                { class: "row" },
                h("h3", { class: "grow" }, "What will change"),
                h("p", { class: "diff-words help" }, h("del", {}, "goes"), " ", h("ins", {}, "comes back")),
              ),
              h(
                "div",
                { class: "diff" },
                plan.places.map((each) => placeCard(each, telling)),
                more(plan.files - plan.places.length),
              ),
            )
          : banner(
              "info",
              `There is nothing to ${verb.toLowerCase()}`,
              plan.kept.length
                ? "It would take later work with it."
                : "The course is already as this would leave it.",
            ),
      );
      const promise = "Everything else stays as it is, including later edits.";
      fill(
        dialog.footer,
        h("p", { class: "help grow" }, plan.files > 0 && promise),
        button(plan.files ? "Cancel" : "Close", dialog.close),
        plan.files > 0 &&
          button(verb, () => carryOut(plan, trouble), { kind: "primary", icon: verb.toLowerCase() }),
      );
    };

    const show = async (hasChanged = false) => {
      const own = ++asked;
      // The button must never stand beside a plan other than its own.
      fill(dialog.footer, button("Cancel", dialog.close));
      dialog.body.focus();
      try {
        const plan = await run();
        if (own === asked) draw(plan, hasChanged);
      } catch (error) {
        if (own !== asked) return;
        const isDone = isRejection(error, "not-in-batch");
        fill(
          dialog.body,
          isDone
            ? banner(
                "info",
                `There is nothing to ${verb.toLowerCase()} here`,
                `That part has been ${redo ? "redone" : "undone"} already.`,
              )
            : failure("This could not be worked out", error, () => show()),
        );
      }
      // After a surprise, a second Enter must not accept the new plan unread.
      if (hasChanged) dialog.body.scrollTo(0, 0);
      else dialog.focus();
    };
    fill(dialog.body, loading("Working it out…"));
    show();
  });

/** @type {(batches: Batch[]) => "" | "Undone" | "Partly undone"} */
export const standing = (batches) => {
  if (batches.length && batches.every((each) => each.undone)) return "Undone";
  return batches.some((each) => each.undone || each.partly_undone) ? "Partly undone" : "";
};

/** Working a plan out makes other edits wait, so it is done unasked only for a small change. */
const MOST_FILES_UNASKED = 20;

/** @type {(course: Course, live: Batch[]) => Promise<boolean>} Whether an undo would keep all that is left. */
const isRestKept = async (course, live) => {
  const files = live.reduce((sum, each) => sum + each.screens + each.other_files, 0);
  if (files > MOST_FILES_UNASKED || !live.every((each) => each.partly_undone)) return false;
  const asked = { batches: live.map((each) => each.id), limit: 1 };
  /** @type {Plan | null} If it fails, the button's dialog says why. */
  const plan = await course.run("undo_as_shown", asked).catch(() => null);
  return plan?.files === 0 && plan.kept_in_all > 0;
};

/** @type {(course: Course, batches: Batch[], about: string) => HTMLElement[]} For one entry, or one turn's batches. */
export const undoButtons = (course, batches, about) => {
  const left = batches.filter((each) => !each.undone);
  const live = left.map((each) => each.id);
  const taken = batches.filter((each) => each.undone || each.partly_undone).map((each) => each.id);
  /** @type {(label: string, ids: string[], redo: boolean, focus: string) => HTMLElement[]} */
  const offer = (label, ids, redo, focus) =>
    ids.length
      ? [
          button(label, () => void offerUndo(course, ids, { redo, about }), {
            icon: live.length && taken.length ? undefined : redo ? "redo" : "undo",
            "data-focus": `${focus} ${batches[0].id}`,
          }),
        ]
      : [];
  if (batches[0].kind === "undo") return offer("Redo", live, true, "undo");
  const undo = offer(taken.length ? "Undo the rest" : "Undo", live, false, "undo");
  if (undo.length) isRestKept(course, left).then((isKept) => isKept && fill(undo[0], "What was kept"));
  // Whichever button is left has the same name, so that the focus goes on to it.
  return [...offer("Redo", taken, true, live.length ? "redo" : "undo"), ...undo];
};
