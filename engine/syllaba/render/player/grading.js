// How right a reply is.

import { ONE, ZERO, atLeast, exactly, fraction, plus } from "./fraction.js";
import { comparable, readNumber } from "./typed.js";

/** @type {(reply: Reply) => Map<string, string>} */
export const placesIn = (reply) =>
  new Map(reply.map((each) => [each.slice(0, each.lastIndexOf("=")), each.slice(each.lastIndexOf("=") + 1)]));

/** @type {(marks: [string, boolean][]) => Grade} */
const byParts = (marks) => ({
  share: fraction(marks.filter(([, isRight]) => isRight).length, marks.length),
  parts: new Map(marks),
});

/** @type {(spec: Spec & {kind: "choice"}, reply: Reply) => Grade} */
const gradeChoice = ({ right, multiple, options }, reply) => {
  const parts = new Map(reply.map((key) => [key, right.includes(key)]));
  const hits = [...parts.values()].filter(Boolean).length;
  if (!right.length) return { share: null, parts };
  if (!multiple) return { share: hits ? ONE : ZERO, parts };
  // The share of right options picked, less the share of wrong ones: ticking them all earns nothing.
  const share = plus(fraction(hits, right.length), fraction(hits - parts.size, options - right.length || 1));
  return { share: atLeast(share, ZERO) ? share : ZERO, parts };
};

/** @type {(spec: Spec, reply: Reply, language: string) => Grade} */
const gradeInFull = (spec, reply, language) => {
  const ungraded = { share: null, parts: new Map() };
  switch (spec.kind) {
    case "open":
      return ungraded;
    case "choice":
      return gradeChoice(spec, reply);
    case "typed": {
      if (!spec.answers.flat().length) return ungraded;
      const typed = spec.answers.map((_, at) => comparable(reply[at] ?? "", spec.exact));
      /** @type {(answers: string[], at: number) => boolean} */
      const fits = (answers, at) =>
        !!typed[at] && answers.some((each) => comparable(each, spec.exact) === typed[at]);
      return byParts(spec.answers.map((answers, at) => [String(at), fits(answers, at)]));
    }
    case "number": {
      if (spec.answer === null) return ungraded;
      const typed = readNumber(reply[0] ?? "", language, spec.unit);
      if (typed === null) return byParts([["0", false]]);
      const [top, bottom] = plus(exactly(typed), exactly(-spec.answer));
      return byParts([["0", atLeast(exactly(spec.tolerance), [top < 0n ? -top : top, bottom])]]);
    }
    default: {
      const placed = placesIn(reply);
      return byParts(spec.places.map(([part, place]) => [part, placed.get(part) === place]));
    }
  }
};

/** @type {(spec: Spec, reply: Reply, hasPartialCredit: boolean, language: string) => Grade} */
export const grade = (spec, reply, hasPartialCredit, language) => {
  const { share, parts } = gradeInFull(spec, reply, language);
  return { share: share && !hasPartialCredit && !atLeast(share, ONE) ? ZERO : share, parts };
};

/** @type {(spec: Spec, reply: Reply, language: string) => boolean} Whether nothing is left to fill in. */
export const isWhole = (spec, reply, language) => {
  if (spec.kind === "number") return readNumber(reply[0] ?? "", language, spec.unit) !== null;
  const needed = spec.kind === "typed" ? spec.answers.length : "places" in spec ? spec.places.length : 1;
  return reply.filter((each) => each.trim()).length >= needed;
};
