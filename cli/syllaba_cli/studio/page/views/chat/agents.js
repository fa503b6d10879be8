// Choosing an agent, its model, and when it must ask first.

import { request } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { stored } from "../../core/storage.js";
import { authorName } from "../../core/words.js";
import { badge, button, field, iconButton, select } from "../../ui/controls.js";
import { ask } from "../../ui/dialogs.js";
import { modelFields } from "../../ui/model.js";
import { notify } from "../../ui/notices.js";
/** @import { Child } from "../../core/dom.js" */
/** @import { Keyed } from "../../ui/model.js" */

/**
 * @typedef {{name: string, about: string, installed: boolean, default?: boolean, install?: string, log_in?: string, takes_model?: boolean, requests?: string[]}} Agent
 *   Only the demo agent has `requests`: all that it understands.
 * @typedef {{agents: Agent[]} & Keyed} Offer
 * @typedef {{agent: string, model: string, ask: string}} Choice
 */

const chosen = stored("chat-choice");

/** @type {[string, string][]} */
const ASKING = [
  ["never", "Never: I can undo any turn"],
  ["removing", "Before it removes anything"],
  ["changing", "Before every change"],
];

/** @type {() => Promise<Offer>} */
export const readOffer = () => request("GET", "/chat/agents");

/** @type {(agent: {name: string}) => string} */
export const nameOf = ({ name }) => authorName(`agent:${name}`);

/** @type {(offer: Offer) => Choice} The person's, or else the best that will work at once. */
export const choiceFrom = ({ agents, has_model: hasModel }) => {
  const own = { model: "", ask: "never", ...JSON.parse(chosen.value || "{}") };
  const ready = agents.filter((each) => each.installed && (!each.takes_model || hasModel));
  const agent =
    agents.find((each) => each.name === own.agent) ?? ready.find((each) => each.default) ?? ready[0];
  return { ...own, agent: agent.name };
};

/** @type {(words: string) => Child} Advice for a terminal, with each command set apart. */
export const withCode = (words) =>
  words
    .split(/`([^`]+)`|(npm install -g \S+$)/)
    .map((part, at) => (at % 3 ? part && h("code", {}, part) : part));

/** @type {(agent: Agent, checkAgain: () => unknown) => Child} */
const setUp = ({ installed, install = "", log_in: logIn, takes_model: takesModel, requests }, checkAgain) => {
  if (requests) return null;
  if (installed)
    return !takesModel && logIn && h("p", { class: "help" }, "If it is not signed in yet: ", withCode(logIn));
  const copy = () =>
    navigator.clipboard
      .writeText(`${install} ${takesModel ? "" : logIn}`)
      .then(() => notify("Copied", { tone: "done" }));
  return [
    h(
      "p",
      {},
      "It has to be installed once, in a terminal. You can pass these steps to whoever looks after your computer.",
    ),
    h("ol", {}, h("li", {}, withCode(install)), !takesModel && logIn && h("li", {}, withCode(logIn))),
    h(
      "div",
      { class: "row small-controls" },
      button("Check again", checkAgain),
      iconButton("copy", "Copy the steps", copy),
    ),
  ];
};

/** @type {(current: Choice) => Promise<{offer: Offer, choice: Choice} | undefined>} */
export const chooseAgent = async (current) => {
  let [offer, choice] = [await readOffer(), { ...current }];
  const model = modelFields(offer, current.model);
  const list = h("div", { class: "chat-agents" });
  const checkAgain = async () => {
    offer = await readOffer();
    draw();
    list.querySelector(/** @type {"input"} */ (":checked"))?.focus();
    if (!agentNow()?.installed)
      notify(`${nameOf({ name: choice.agent })} was not found yet`, {
        detail: "If it is installed, start the studio again.",
      });
  };
  const agentNow = () => offer.agents.find((each) => each.name === choice.agent);
  const details = h("div", { class: "chat-setup stack tight optional" });
  /** @param {Agent} agent @param {HTMLElement} row */
  const open = (agent, row) => {
    choice.agent = agent.name;
    fill(details, setUp(agent, checkAgain), agent.installed && agent.takes_model && model.element);
    row.append(details);
  };
  const draw = () => {
    const rows = offer.agents
      .toSorted((one, other) => Number(other.installed) - Number(one.installed))
      .map((agent) => {
        const radio = h("input", {
          type: "radio",
          name: "agent",
          checked: agent.name === choice.agent,
          onchange: () => open(agent, row),
        });
        const state = agent.installed
          ? !agent.requests && badge("Installed", "success")
          : badge("Not installed");
        const row = h(
          "div",
          {},
          h(
            "label",
            {},
            radio,
            h("span", { class: "grow" }, h("strong", {}, nameOf(agent)), h("small", {}, agent.about)),
            state,
          ),
        );
        if (radio.checked) open(agent, row);
        return row;
      });
    fill(list, rows);
  };
  draw();
  const asking = field(
    "Should it ask you first?",
    select(ASKING, choice.ask, (value) => (choice.ask = value)),
  );
  setTimeout(() => list.querySelector(/** @type {"input"} */ (":checked"))?.focus());
  const use = async () => {
    const takesModel = agentNow()?.takes_model;
    if (takesModel) choice.model = model.name();
    // One that is not installed yet can be chosen all the same, and says so when it is needed.
    await request("POST", "/chat/agents", { choice, key: takesModel ? model.key() : "" });
    chosen.set(JSON.stringify(choice));
    return { offer, choice };
  };
  return ask(
    "Choose an agent",
    [
      h("fieldset", {}, h("legend", { class: "unseen" }, "Agent"), list),
      h("div", { class: "chat-asking" }, asking),
    ],
    "Use this agent",
    use,
    { size: "medium" },
  );
};
