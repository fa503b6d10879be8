// A file goes out to a translator, and comes back.

import { isRejection } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { Tray } from "../../core/tray.js";
import { count, languageName, plain } from "../../core/words.js";
import { button, field, select, toggle } from "../../ui/controls.js";
import { ask } from "../../ui/dialogs.js";
import { notify } from "../../ui/notices.js";
import { banner, errorBanner, progress } from "../../ui/states.js";
/** @import { Course } from "../../core/course.js" */

const MOST_PROBLEMS = 20;
/** @type {[string, string][]} */
const KINDS = [
  ["xlsx", "Excel workbook"],
  ["xlf 1.2", "XLIFF 1.2, for translation tools"],
  ["xlf 2.0", "XLIFF 2.0"],
  ["csv", "CSV"],
];

/** @param {Course} course @param {string} language */
export const exportFile = (course, language) => {
  let todo = false;
  const kind = select(KINDS, "xlsx", () => {});
  const content = [
    field("Kind of file", kind),
    toggle("Only what is missing or out of date", todo, (isOn) => (todo = isOn)),
  ];
  return ask("Export for a translator", content, "Export", async () => {
    const [suffix, xliff = "1.2"] = kind.value.split(" ");
    const out = `${await new Tray().path()}/${language}.${suffix}`;
    const made = await course.run("translate_export", { language, out, xliff, todo });
    await course.download(made.out);
    const detail = `${count(made.todo, "text")} to translate, with ${count(made.words_todo, "word")}.`;
    notify(`Exported ${count(made.texts, "text")}.`, { tone: "done", detail });
  });
};

/** @param {{text: string, problem: string}[]} problems */
const problemList = (problems) =>
  h(
    "ul",
    { class: "translate-problems optional" },
    problems.slice(0, MOST_PROBLEMS).map((each) => h("li", {}, h("code", {}, each.text), ` ${each.problem}`)),
    problems.length > MOST_PROBLEMS && h("li", {}, `And ${problems.length - MOST_PROBLEMS} more.`),
  );

/** @param {Record<string, any>} taken */
export const account = ({
  language,
  imported,
  unchanged,
  stale,
  outdated,
  gone,
  like_source,
  problems,
  notes,
}) =>
  banner(
    problems.length ? "warning" : "done",
    `Saved ${count(imported, "text")} in ${languageName(language)}`,
    [
      unchanged && `${count(unchanged, "text")} unchanged.`,
      stale.length && `${count(stale.length, "text")} out of date, because the original has changed since.`,
      outdated.length &&
        `${count(outdated.length, "text")} left out, because the course has a newer translation.`,
      gone.length && `${count(gone.length, "text")} no longer in the course.`,
      like_source.length &&
        `${count(like_source.length, "text")} of three words or more left as in the original.`,
      problems.length && `${count(problems.length, "text")} left out:`,
    ]
      .filter(Boolean)
      .join(" "),
    problemList(problems),
    ...notes.map(plain),
  );

/**
 * @param {Course} course @param {import("../../core/tray.js").Chosen[]} files @param {HTMLElement} outcome
 * @param {{language?: string, skip_bad?: boolean, overwrite?: boolean}} how
 */
export const importFile = async (course, files, outcome, how = {}) => {
  const told = [];
  for (const file of files) {
    const [tray, working] = [new Tray(), progress(`Reading ${file.file.name}`)];
    fill(outcome, told, h("div", { class: "card" }, working.element));
    try {
      const [path] = await tray.upload([file], working.options);
      const taken = await course.run("translate_import", { path, ...how }, working.options);
      told.push(account(taken));
      if (taken.kept.length) {
        const take = button("Use the translator's instead", () =>
          importFile(course, [file], outcome, { ...how, overwrite: true }),
        );
        const title = `Kept the course's wording of ${count(taken.kept.length, "text")}`;
        const why = "The translator may not have seen it.";
        const listed = problemList(
          taken.kept.map((/** @type {string} */ text) => ({ text, problem: "The file has another." })),
        );
        told.push(banner("warning", title, why, listed, h("div", { class: "row" }, take)));
      }
    } catch (error) {
      const { problems } = /** @type {any} */ (error).details ?? {};
      if (problems) {
        const rest = button("Import the others", () =>
          importFile(course, [file], outcome, { ...how, skip_bad: true }),
        );
        const title = `${count(problems.length, "text")} in ${file.file.name} cannot be used, so nothing was imported`;
        told.push(banner("error", title, problemList(problems), h("div", { class: "row" }, rest)));
      } else if (!isRejection(error, "cancelled")) told.push(errorBanner(error));
    } finally {
      tray.clear();
    }
    fill(outcome, told);
  }
};
