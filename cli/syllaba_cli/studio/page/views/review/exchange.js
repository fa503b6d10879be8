// A review copy goes out, and a file of comments comes back.

import { isRejection } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { Tray } from "../../core/tray.js";
import { count, fileSize, languageName } from "../../core/words.js";
import { button, field, select, toggle } from "../../ui/controls.js";
import { ask } from "../../ui/dialogs.js";
import { explained } from "../../ui/notices.js";
import { banner, progress } from "../../ui/states.js";
import { refusal } from "../deliver/findings.js";
/** @import { Course } from "../../core/course.js" */

/** @type {(course: Course, outcome: HTMLElement) => Promise<void>} */
export const offerCopy = async (course, outcome) => {
  const { language, translations } = course.outline.value;
  const wanted = { language, with_comments: false, light: false, fallback: true };
  const languages = [language, ...translations].map(
    (tag) => /** @type {[string, string]} */ ([tag, languageName(tag)]),
  );
  const content = [
    h(
      "p",
      { class: "muted" },
      "One file that opens in any browser. Reviewers see every screen and answer, and none of your notes, sources or plan.",
    ),
    translations.length > 0 &&
      field(
        "Language",
        select(languages, language, (tag) => (wanted.language = tag)),
      ),
    toggle("Show everyone’s comments and your replies", false, (isOn) => (wanted.with_comments = isOn)),
    toggle("Leave out large media, to fit an email", false, (isOn) => (wanted.light = isOn)),
  ];
  if (!(await ask("Export a review copy", content, "Export", () => true))) return;
  const working = progress("Making the review copy");
  fill(outcome, h("div", { class: "card" }, working.element));
  try {
    const made = await course.run("review_export", wanted, working.options);
    const name = await course.download(made.out, made.out.slice(made.out.lastIndexOf("review")));
    const title = `${name} is in your downloads (${fileSize(made.bytes)})`;
    fill(
      outcome,
      banner("done", title, "Send it to your reviewers. Each sends one small file back.", ...made.notes),
    );
  } catch (error) {
    fill(outcome, await refusal(course, error));
  }
};

/** @param {Record<string, any>} taken */
const account = ({ reviewer, added, edited, withdrawn, revised, kept, unchanged, unreadable }) =>
  banner(
    unreadable ? "warning" : "done",
    [
      `${added ? count(added, "new comment") : "No new comments"} from `,
      h("bdi", {}, reviewer || "the reviewer"),
    ],
    [
      edited && `${count(edited, "comment")} reworded.`,
      withdrawn && `${count(withdrawn, "comment")} deleted.`,
      revised &&
        `${count(revised, "comment")} reworded after you answered: the new wording is below your answer.`,
      kept && `${count(kept, "comment")} deleted after you answered, and kept.`,
      unchanged && `${count(unchanged, "comment")} already here.`,
      unreadable && `${count(unreadable, "comment")} passed over, because a file in comments/ is damaged.`,
    ]
      .filter(Boolean)
      .join(" "),
  );

/** @type {(course: Course, files: import("../../core/tray.js").Chosen[], outcome: HTMLElement) => Promise<void>} */
export const importComments = async (course, files, outcome) => {
  /** @type {(file: (typeof files)[0], anyCourse?: boolean) => Promise<HTMLElement>} */
  const take = async (file, anyCourse = false) => {
    const tray = new Tray();
    try {
      const [path] = await tray.upload([file]);
      return account(await course.run("review_import", { path, any_course: anyCourse }));
    } catch (error) {
      const [message, hint] = explained(error);
      const anyway = button("Import them here anyway", async () => told.replaceWith(await take(file, true)));
      const next = isRejection(error, "other-course") ? h("div", { class: "row" }, anyway) : hint;
      const told = banner("error", `${file.file.name} was not imported`, message, next);
      return told;
    } finally {
      tray.clear();
    }
  };
  if (files.length) fill(outcome);
  for (const file of files) outcome.append(await take(file));
};
