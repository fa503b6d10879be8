// The engine's summary of the chats, for a designer. Every figure and the advice are the engine's.

import { h } from "../../core/dom.js";
import { addressOf } from "../../core/route.js";
import { ago, authorName, capitalised, count, humanised } from "../../core/words.js";
import { badge, button } from "../../ui/controls.js";
import { banner } from "../../ui/states.js";
import { toolWords } from "../chat/steps.js";
import { needName, quoted } from "../history/names.js";
import { bar, card, columns, figure, percent, table, tile } from "./charts.js";
/** @import { Child } from "../../core/dom.js" */
/** @import { Params } from "../../core/route.js" */

/** @typedef {Record<string, any>} Row docs/statistics.md describes the summary's fields. */
/** @typedef {(words: Child, params: Params) => HTMLElement} ToHistory A link to some of the turns that are counted. */

const ROWS = 12;
/** @type {Record<string, [words: string, tone: string]>} */
const OUTCOMES = {
  completed: ["Finished", "accent"],
  cancelled: ["Stopped", "neutral"],
  failed: ["Failed", "error"],
  interrupted: ["Cut short", "warning"],
  unfinished: ["Not ended yet", "neutral"],
};

/** @type {(tool: string) => string} */
const toDo = (tool) => capitalised(toolWords(tool)[0]);

/** @type {(rows: unknown[]) => Child} */
const leftOut = ({ length }) =>
  length > ROWS && h("p", { class: "help" }, `The download has ${length - ROWS} more.`);

/** @type {(summary: Row) => HTMLElement} */
const tiles = ({ turns, changes, undone, turns_with_refusal: refused, tokens }) => {
  const known = turns - tokens.turns_unknown;
  return h(
    "dl",
    { class: "stat-tiles" },
    tile("Turns", figure(turns), `${count(changes, "change")} in all`),
    tile(
      "Undone",
      percent(undone.undone, undone.turns),
      `${figure(undone.undone)} of ${count(undone.turns, "turn")} with changes`,
    ),
    tile("Met a refusal", percent(refused, turns), `${figure(refused)} of ${count(turns, "turn")}`),
    tile(
      "Tokens",
      figure(known ? tokens.input + tokens.output : null),
      tokens.turns_unknown
        ? `Not reported for ${count(tokens.turns_unknown, "turn")}`
        : `${figure(tokens.input)} read, ${figure(tokens.output)} written`,
    ),
  );
};

/** @type {(summary: Row, toHistory: ToHistory, draft: (words: string) => void) => Child} */
const advice = (
  { advice: { open_tool: opens, need, tool, reason }, turns, too_few: tooFew, needs, refusals },
  toHistory,
  draft,
) => {
  if (turns <= tooFew) return banner("info", "Too early for advice", reason);
  if (!opens)
    return banner(
      "done",
      "The agent has the tools that it needs",
      needs.length ? "Refusals are rare, and have no single cause." : reason,
    );
  const next = tool
    ? `Syllaba already has a tool to ${toolWords(tool)[0]}. It may not know of it.`
    : "Syllaba has no tool that is known to do this. Ask for it another way, or pass this report to whoever sets up your agents.";
  const top = needs.find((/** @type {Row} */ each) => each.need === need);
  const share = `It lies behind ${figure(top.refusals)} of ${count(refusals, "refusal")}.`;
  return banner(
    "warning",
    `The agent keeps needing something: ${needName(need)}`,
    `${share} ${next}`,
    h(
      "div",
      { class: "row" },
      tool && button("Remind the agent", () => draft(`To ${toolWords(tool)[0]}, use the tool ${tool}.`)),
      toHistory("See those turns", { need }),
    ),
  );
};

/** @type {(summary: Row, toHistory: ToHistory) => Child} */
const needs = ({ needs: rows }, toHistory) =>
  card(
    "What the agent needed",
    "A refusal is something that it tried outside Syllaba's tools, and was not allowed.",
    rows.length
      ? table(
          ["Need", "Refusals", "What it did instead", "Turns"],
          rows.slice(0, ROWS).map((/** @type {Row} */ { need, refusals, detours }) => [
            needName(need),
            bar(refusals, rows[0].refusals, figure(refusals), "warning"),
            Object.entries(detours)
              .slice(0, 2)
              .map(([tool, times]) => `${toDo(tool)} (${figure(times)})`)
              .join(", ") || h("span", { class: "muted" }, "Nothing"),
            toHistory(["See turns", h("span", { class: "unseen" }, `: ${needName(need)}`)], { need }),
          ]),
        )
      : h("p", {}, "Nothing was refused."),
    leftOut(rows),
  );

/** @type {(summary: Row) => Child} */
const cost = ({ with_refusal: met, without_refusal: free }) =>
  card(
    "What a refusal costs",
    "The average turn.",
    table(
      ["Turns", "Number", "Changes", "Tokens"],
      [
        ["With a refusal", met],
        ["Without", free],
      ].map(([name, { turns, mean_changes: changes, mean_tokens: tokens }]) => [
        name,
        figure(turns),
        turns ? figure(changes) : "–",
        turns ? figure(tokens && Math.round(tokens)) : "–",
      ]),
    ),
  );

/** @type {(summary: Row) => Child} */
const endings = ({ ended, turns }) =>
  card(
    "How turns ended",
    "Their changes stay, however they end.",
    table(
      ["Ending", "Turns"],
      Object.entries(ended).map(([outcome, number]) => {
        const [words, tone] = Object.hasOwn(OUTCOMES, outcome)
          ? OUTCOMES[outcome]
          : [humanised(outcome), "neutral"];
        return [words, bar(number, turns, figure(number), tone)];
      }),
    ),
  );

/** @type {(summary: Row) => Child} */
const agents = ({ agents: rows, undone }) =>
  card(
    "Agents",
    "Side by side.",
    table(
      ["Agent", "Turns", "Changes", "Met a refusal", "Undone", "Tokens"],
      rows.map((/** @type {Row} */ { agent, turns, changes, turns_with_refusal: refused, tokens }) => {
        const own = undone.by_agent.find((/** @type {Row} */ each) => each.agent === agent);
        const spent = tokens.turns_unknown < turns ? tokens.input + tokens.output : null;
        return [
          authorName(agent),
          figure(turns),
          figure(changes),
          percent(refused, turns),
          percent(own?.undone ?? 0, own?.turns ?? 0),
          figure(spent),
        ];
      }),
    ),
  );

/** @type {(summary: Row, toHistory: ToHistory) => Child} */
const undone = ({ undone: { latest, by_operation: operations, undone: number } }, toHistory) => {
  const turn = (/** @type {Row} */ { batch, request, agent, at, wholly }) =>
    h(
      "li",
      {},
      h(
        "div",
        { class: "row" },
        h(
          "a",
          { class: "clipped", href: addressOf({ view: "history", params: { batch } }) },
          quoted(request ?? "", 80),
        ),
        !wholly && badge("Partly"),
      ),
      h("small", { class: "muted" }, `${authorName(agent)} · ${ago(at)}`),
    );
  const rows = operations
    .slice(0, ROWS)
    .map((/** @type {Row} */ each) => [
      toDo(each.operation),
      bar(each.undone, each.turns, `${figure(each.undone)} of ${figure(each.turns)}`),
    ]);
  return (
    number > 0 &&
    h(
      "div",
      { class: "stat-pair" },
      card(
        "Turns that were undone",
        "The latest work that someone took back.",
        h("ul", { class: "bare stack tight" }, latest.slice(0, 5).map(turn)),
        number > 5 && h("p", {}, toHistory("See all of them", { undone: "yes" })),
      ),
      card(
        "What gets undone",
        "Out of the turns that did each thing.",
        table(["The agent's step", "Undone"], rows),
      ),
    )
  );
};

/** @type {(summary: Row) => Child} */
const rejected = ({ rejected: { by_tool: rows } }) =>
  rows.length > 0 &&
  card(
    "Edits that Syllaba turned down",
    "These changed nothing. An agent is told why, and usually tries again.",
    table(
      ["The attempt", "Why", "Times"],
      rows
        .slice(0, ROWS)
        .map((/** @type {Row} */ { tool, step, code, calls }) => [
          toDo(step ?? tool),
          humanised(code),
          bar(calls, rows[0].calls, figure(calls), "neutral"),
        ]),
    ),
    leftOut(rows),
  );

/** @type {(summary: Row, filters: Params, draft: (words: string) => void) => Child} `draft` hands words to the chat. */
export const report = (summary, { agent: author, ...filters }, draft) => {
  /** @type {ToHistory} */
  const toHistory = (words, params) =>
    h(
      "a",
      {
        href: addressOf({ view: "history", params: { ...filters, author, ...params } }),
        "data-focus": JSON.stringify([words, params]),
      },
      words,
    );
  return [
    summary.notes.length > 0 && banner("warning", "Some records could not be counted", ...summary.notes),
    tiles(summary),
    summary.turns > 0 && [
      advice(summary, toHistory, draft),
      card("Turns over time", `For each ${summary.trend.unit}.`, columns(summary.trend)),
      needs(summary, toHistory),
    ],
    undone(summary, toHistory),
    summary.turns > 0 && [
      h("div", { class: "stat-pair" }, endings(summary), cost(summary)),
      summary.agents.length > 1 && agents(summary),
    ],
    rejected(summary),
  ];
};
