// Naming the service that speaks, transcribes or draws.

import { request } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { stored } from "../core/storage.js";
import { button } from "./controls.js";
import { ask } from "./dialogs.js";
import { IN_OPENAIS_LIST, modelFields } from "./model.js";
import { notifyError } from "./notices.js";
import { banner } from "./states.js";

/** @typedef {"speech" | "transcription" | "images"} Purpose */

const SERVICES = {
  speech: { name: "speech service", gets: "The service gets the scripts." },
  transcription: { name: "transcription service", gets: "The service gets the recording's sound." },
  images: { name: "picture service", gets: "The service gets your prompt." },
};

/** @type {() => Promise<{services: Record<string, string>} & import("./model.js").Keyed>} */
const readServices = () => request("GET", "/services/named");

/** @type {(purpose: Purpose, trouble?: string) => Promise<boolean>} Whether one was named. */
export const nameService = async (purpose, trouble) => {
  const [{ name, gets }, last] = [SERVICES[purpose], stored(`${purpose}-service`)];
  const known = await readServices();
  // A key that the service has just refused must not look as if it would do.
  const keyed = trouble ? { has_key: {}, keyed_origins: [] } : known;
  const fields = modelFields(keyed, known.services[purpose] ?? last.value, {
    examples: { server: "Its name at that server", openai: IN_OPENAIS_LIST },
    address: "https://example.org/v1",
    gets,
  });
  const about = "Any service with OpenAI's API will do. Nothing is sent to it until you approve.";
  const use = async () => {
    await request("POST", "/services/named", { purpose, model: fields.name(), key: fields.key() });
    last.set(fields.name());
    return true;
  };
  const content = [trouble ? banner("warning", trouble) : h("p", { class: "muted" }, about), fields.element];
  return Boolean(await ask(`Your ${name}`, content, "Use this service", use));
};

/** @param {Purpose} purpose Says which service it is, with a button that changes it. */
export const serviceLine = (purpose) => {
  const [{ name }, words] = [SERVICES[purpose], h("p", { class: "muted grow approval-words" })];
  const change = button("Name the service", () => nameService(purpose).then(show));
  const show = async () => {
    const model = (await readServices()).services[purpose];
    const said = model?.replace(/@(?=https?:)/, " at ").replace(/^openai:(.*)/, "$1 at OpenAI");
    fill(words, said ? `Your ${name} is ${said}.` : `No ${name} is named yet.`);
    fill(change, said ? "Change the service" : "Name the service");
  };
  const refresh = () => void show().catch(notifyError);
  refresh();
  return { element: h("div", { class: "row" }, words, change), refresh };
};
