// Runs actions, and the events that they set off.

import { holds } from "./conditions.js";
import { exactly, plus, toNumber } from "./fraction.js";
/** @import { Learner } from "./learner.js" */

/** Events that keep changing each other's variables stop after so many. */
const MOST_HAPPENINGS = 1000;

/**
 * @typedef {object} Outcome
 * @property {string} [goTo] From the first go_to that ran, so that later events can be fallbacks.
 * @property {Map<string, boolean>} shown The blocks and layers that were shown or hidden.
 */

/** @type {(events: CourseEvent[], learner: Learner, happenings: Happening[], actions?: Action[]) => Outcome} */
export const happen = (events, learner, happenings, actions = []) => {
  /** @type {Outcome} */
  const outcome = { shown: new Map() };
  const waiting = [...happenings];

  /** @param {Action} action */
  const act = ({ show, hide, set, to, add, go_to, complete }) => {
    const target = show ?? hide;
    if (target) {
      learner.shown.set(target, !!show);
      outcome.shown.set(target, !!show);
    }
    if (set) {
      const value =
        add === undefined ? to : toNumber(plus(exactly(Number(learner.value(set)) || 0), exactly(add)));
      if (learner.set(set, value)) waiting.push(["change", set]);
    }
    outcome.goTo ??= go_to;
    if (complete) learner.isComplete = true;
  };

  actions.forEach(act);
  for (let at = 0; at < Math.min(waiting.length, happenings.length + MOST_HAPPENINGS); at++) {
    const [when, on] = waiting[at];
    for (const event of events) {
      if (event.when !== when || event.on !== on || !holds(event.if, learner)) continue;
      if (event.once && learner.fired.has(event.key)) continue;
      if (event.once) learner.fired.add(event.key);
      event.do?.forEach(act);
    }
  }
  return outcome;
};
