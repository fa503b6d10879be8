// A language model translates what is missing or out of date.

import { request } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { stored } from "../../core/storage.js";
import { count, languageName, plain } from "../../core/words.js";
import { ask } from "../../ui/dialogs.js";
import { working } from "../../ui/jobs.js";
import { modelFields } from "../../ui/model.js";
import { notify } from "../../ui/notices.js";
import { banner } from "../../ui/states.js";
import { choiceFrom, readOffer } from "../chat/agents.js";
import { account } from "./exchange.js";
/** @import { Course } from "../../core/course.js" */

const lastModel = stored("translate-model");

/** @type {(language: string) => Promise<{models: string[]} | undefined>} */
const chooseModel = async (language) => {
  const offer = await readOffer();
  const fields = modelFields(offer, lastModel.value || choiceFrom(offer).model);
  const about =
    "The model gets the texts that are missing or out of date in the chosen part. You then check and approve its work, or undo it.";
  return ask(
    `Translate into ${languageName(language)}`,
    [h("p", { class: "muted" }, about), fields.element],
    "Translate",
    async () => {
      const model = fields.name();
      await request("POST", "/chat/agents", { choice: { agent: "builtin", model }, key: fields.key() });
      lastModel.set(model);
      return { models: model ? [model] : [] };
    },
  );
};

/** @param {Course} course @param {string} language @param {string} within @param {HTMLElement} status */
export const translateByModel = async (course, language, within, status) => {
  const chosen = await chooseModel(language);
  if (!chosen) return;
  const done = await working(status, "Translating", (options) =>
    course.run("translate_auto", { language, within, ...chosen }, options),
  );
  if (!done) return;
  const { stopped, untranslated } = done;
  const why = stopped && stopped.code !== "cancelled" ? [stopped.message, plain(stopped.hint)] : [];
  fill(
    status,
    account(done),
    stopped && banner("warning", `It stopped with ${count(untranslated, "text")} left`, ...why),
  );
  if (!status.isConnected)
    notify(`Translated ${count(done.imported, "text")} into ${languageName(language)}`);
};
