// Bringing files in, generating, renaming and clearing away.

import { h } from "../../core/dom.js";
import { go } from "../../core/route.js";
import { Tray } from "../../core/tray.js";
import { count, fileSize, plain } from "../../core/words.js";
import { runApproved } from "../../ui/approval.js";
import { field, select } from "../../ui/controls.js";
import { ask } from "../../ui/dialogs.js";
import { working } from "../../ui/jobs.js";
import { notify } from "../../ui/notices.js";
import { serviceLine } from "../../ui/services.js";
import { banner } from "../../ui/states.js";
import { keepUnsent, textBox } from "../../ui/typing.js";
import { nameOf } from "./files.js";

/** @import { Course } from "../../core/course.js" */
/** @import { Chosen } from "../../core/tray.js" */

/** @type {(course: Course, words: string, answer: {batch: string | null, notes?: string[]}) => void} */
export const tellDone = (course, words, { batch, notes = [] }) => {
  const undo = async () => (await import("../history/undoing.js")).offerUndo(course, [batch ?? ""]);
  const detail = notes.slice(0, 2).map(plain).join(" ") || undefined;
  notify(words, { tone: "done", key: "media", detail, action: batch ? ["Undo", undo] : undefined });
};

/** @type {(course: Course, files: Chosen[], status: HTMLElement, replace?: string) => Promise<any>} */
export const bringIn = async (course, files, status, replace) => {
  if (!files.length) return;
  const tray = new Tray();
  const answer = await working(status, replace ? "Replacing the file" : "Adding files", async (options) => {
    const paths = await tray.upload(files, options);
    return tray.naming(course.run("import_media", { paths, replace }, options));
  });
  tray.clear();
  return answer;
};

/** @type {(course: Course, files: Chosen[], status: HTMLElement) => Promise<void>} */
export const addFiles = async (course, files, status) => {
  const answer = await bringIn(course, files, status);
  if (!answer) return;
  const added = answer.media.filter((/** @type {{new: boolean}} */ each) => each.new).length;
  const known = answer.media.length - added;
  const words = [added && `${count(added, "file")} added`, known && `${known} there already`];
  tellDone(course, words.filter(Boolean).join(", "), { batch: answer.batch });
  if (answer.notes.length) status.append(banner("info", "About these files", ...answer.notes.map(plain)));
};

/** @param {Course} course @param {string} path */
export const rename = async (course, path) => {
  const input = h("input", { value: nameOf(path), required: true, spellcheck: "false" });
  const help = "Everything that uses it follows. A name such as plans/floor.png puts it in a folder.";
  const renaming = ask("Rename the file", field("Name", input, help), "Rename", () =>
    course.run("edit_media", { path, to: `media/${input.value.trim()}` }),
  );
  input.setSelectionRange(input.value.lastIndexOf("/") + 1, input.value.lastIndexOf("."));
  const answer = await renaming;
  if (!answer?.batch) return;
  go({ params: { file: answer.path } }, { replace: true });
  tellDone(course, "Renamed", answer);
};

/** @param {Course} course @param {string[]} [only] */
export const prune = async (course, only) => {
  /** @type {{dropped: {path: string, bytes: number}[], bytes: number}} */
  const { dropped, bytes } = await course.run("prune_media", { dry_run: true, only });
  if (!dropped.length) return notify(only ? "It is in use, so it stays." : "Every file is in use.");
  const rows = dropped.map((each) =>
    h(
      "li",
      { class: "row" },
      h("bdi", { class: "clipped grow" }, nameOf(each.path)),
      h("span", { class: "muted" }, fileSize(each.bytes)),
    ),
  );
  const words = `Nothing in the course uses ${dropped[1] ? `these, ${fileSize(bytes)} in all` : "this"}.`;
  const answer = await ask(
    `Remove ${count(dropped.length, "unused file")}?`,
    [h("p", { class: "muted" }, `${words} You can undo this.`), h("ul", { class: "bare stack tight" }, rows)],
    "Remove",
    () => course.run("prune_media", { only: dropped.map((each) => each.path) }),
    { isDanger: true },
  );
  if (!answer) return;
  if (only) go({ params: {} }, { replace: true });
  tellDone(course, `${count(answer.dropped.length, "file")} removed`, answer);
};

/** @type {[string, string][]} */
const SHAPES = [
  ["1536x1024", "Wide"],
  ["1024x1024", "Square"],
  ["1024x1536", "Tall"],
  ["", "The service's own"],
];

/** @param {Course} course @param {HTMLElement} status */
export const illustrate = async (course, status) => {
  const prompt = textBox({ required: true, rows: 4, class: "" });
  const shape = select(SHAPES, SHAPES[0][0], () => {});
  const forget = keepUnsent(`${course.handle}:illustration`, prompt);
  const fields = [
    field("What should it show?", prompt, "Name the subject, the setting and the style."),
    field("Shape", shape),
    serviceLine("images").element,
    h("p", { class: "muted" }, "Nothing is sent until you approve. The prompt is recorded with the picture."),
  ];
  if (!(await ask("Generate an illustration", fields, "Continue", () => true))) return;
  const answer = await working(status, "Generating an illustration", (options) =>
    runApproved(course, "illustrate", { prompt: prompt.value, size: shape.value || undefined }, options),
  );
  if (!answer) return;
  forget();
  if (status.isConnected) go({ params: { file: answer.media[0].path } });
  tellDone(course, "Illustration added", answer);
};
