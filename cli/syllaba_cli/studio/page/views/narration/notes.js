// A deck's speaker notes become scripts. Notes are private, so the person reads each one first.

import { h } from "../../core/dom.js";
import { count } from "../../core/words.js";
import { button } from "../../ui/controls.js";
import { ask } from "../../ui/dialogs.js";
import { banner } from "../../ui/states.js";
/** @import { Course } from "../../core/course.js" */
/** @import { Standing } from "./row.js" */

/** @param {Course} course @param {Standing[]} screens */
const chooseNotes = (course, screens) => {
  const boxes = screens.map(() => h("input", { type: "checkbox", checked: true }));
  const rows = screens.map(({ screen, title, speaker_notes: notes }, at) =>
    h(
      "li",
      { class: "stack tight" },
      h("label", { class: "row" }, boxes[at], h("strong", { dir: "auto" }, title || screen)),
      h("p", { class: "muted narration-notes", dir: "auto" }, notes),
    ),
  );
  const use = async () => {
    const ticked = screens.filter((_, at) => boxes[at].checked);
    const expect = Object.fromEntries(ticked.map((each) => [each.screen, each.speaker_notes]));
    if (ticked.length) await course.run("narration_from_notes", { ids: Object.keys(expect), expect });
  };
  /** @param {boolean} checked */
  const tick = (checked) => boxes.forEach((box) => (box.checked = checked));
  const content = [
    h("p", {}, "Learners will hear and read these. Untick any that were meant only for the speaker."),
    screens.length > 1 &&
      h(
        "div",
        { class: "row small-controls" },
        button("Tick all", () => tick(true)),
        button("Tick none", () => tick(false)),
      ),
    h("ul", { class: "bare stack" }, rows),
  ];
  return ask("Use speaker notes as scripts", content, "Use as scripts", use, { size: "large" });
};

/** @param {Course} course @param {Standing[]} all */
export const notesOffer = (course, all) => {
  const screens = all.filter((each) => each.speaker_notes);
  const look = button("Use the notes…", () => chooseNotes(course, screens), { "data-focus": "notes" });
  return (
    screens.length > 0 &&
    banner(
      "info",
      `${count(screens.length, "screen")} with speaker notes and no script`,
      h("div", { class: "row" }, look),
    )
  );
};
