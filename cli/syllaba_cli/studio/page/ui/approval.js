// A person's approval of a paid service or a download, with its amount in front of them.

import { Rejection } from "../core/api.js";
import { h, refill } from "../core/dom.js";
import { isSame } from "../core/watched.js";
import { authorName } from "../core/words.js";
import { button } from "./controls.js";
import { confirm } from "./dialogs.js";
import { notify } from "./notices.js";
import { nameService } from "./services.js";
import { banner } from "./states.js";
/** @import { Options } from "../core/api.js" */
/** @import { Course } from "../core/course.js" */

/** @typedef {{id: string, kind: "service" | "download", summary: string, parts: string[], asked_by: string}} Approval */

const ASKING_MILLISECONDS = 4000;

/** @param {Approval} approval */
const details = ({ summary, parts }) => [
  h("p", { class: "approval-words" }, summary),
  h(
    "ul",
    { class: "approval-parts muted" },
    parts.map((part) => h("li", {}, part)),
  ),
];

/**
 * As `course.run`, but it asks for whatever is needed: a service, its key, or an approval.
 * @type {(course: Course, name: string, args: object, options?: Options) => Promise<any>} Nothing if it was declined.
 */
export const runApproved = async (course, name, args, options) => {
  for (;;) {
    try {
      return await course.run(name, args, options);
    } catch (error) {
      if (!(error instanceof Rejection)) throw error;
      if (error.details.service) {
        const trouble = error.code === "no-service" ? "" : error.message;
        if (await nameService(error.details.service, trouble)) continue;
        return;
      }
      if (error.code !== "needs-approval") throw error;
      /** @type {Approval} */
      const approval = error.details.approval;
      const [title, label] =
        approval.kind === "download" ? ["Download this?", "Download"] : ["Use a paid service?", "Approve"];
      const isApproved = await confirm(title, details(approval), label);
      await course.run("approve", { id: approval.id, decline: !isApproved });
      if (!isApproved) return;
    }
  }
};

/** @param {Course} course @param {AbortSignal} signal What agents have asked for. That is no change, so it is polled. */
export const waitingApprovals = (course, signal) => {
  const root = h("div", { class: "stack optional", role: "status" });
  /** @type {Approval[]} */
  let shown = [];
  /** @param {Approval} approval @param {boolean} decline */
  const decide = async ({ id }, decline) => {
    await course.run("approve", { id, decline });
    if (!decline) notify("Approved. Tell the agent to go ahead.");
    await refresh();
  };
  /** @param {Approval} each */
  const request = (each) =>
    banner(
      "warning",
      `${authorName(each.asked_by)} asks for your approval`,
      details(each),
      h(
        "div",
        { class: "row" },
        button("Approve", () => decide(each, false), { kind: "primary" }),
        button("Decline", () => decide(each, true)),
      ),
    );
  const refresh = async () => {
    /** @type {{waiting: Approval[]}} */
    const { waiting } = await course.run("approvals").catch(() => ({ waiting: shown }));
    const agents = waiting.filter((each) => each.asked_by.startsWith("agent:"));
    if (!isSame(agents, shown)) refill(root, (shown = agents).map(request));
  };
  const timer = setInterval(() => document.hidden || refresh(), ASKING_MILLISECONDS);
  signal.addEventListener("abort", () => clearInterval(timer));
  refresh();
  return root;
};
