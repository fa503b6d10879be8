// A submitted answer, in the terms that all the standards share.

import { find, findAll } from "../dom.js";
import { ONE, atLeast, exactly, plus, toNumber } from "../fraction.js";
import { placesIn } from "../grading.js";
import { readNumber } from "../typed.js";
import { LOCALE } from "../words.js";
/** @import { QuestionForm } from "../blocks/question.js" */

/** @type {(element?: Element | null) => string} */
const wordsIn = (element) =>
  (element?.textContent.trim() || element?.querySelector("img")?.alt || "").replace(/\s+/g, " ");

/** @type {(text: string, most: number) => string} Never between the halves of a character. */
export const clipped = (text, most) => text.slice(0, most).replace(/\p{Cs}/gu, "");

/** @type {(number: number, decimals?: number) => string} With no exponent, which no standard reads. */
export const plainDecimal = (number, decimals = 7) =>
  number.toLocaleString("en", { useGrouping: false, maximumFractionDigits: decimals });

/** @type {(key: string) => string} */
export const identifierOf = (key) => clipped(key.replace(/[^\w-]/g, "_"), 250);

/** @type {(form: QuestionForm, reply: Reply, listed?: LedgerQuestion) => Pick<Interaction, "type" | "given" | "right">} */
const responsesOf = ({ spec }, reply, listed) => {
  /** @type {(texts: string[]) => string[][]} */
  const singly = (texts) => texts.map((each) => [each]);
  const order = (listed?.parts ?? []).map(([key]) => key);
  /** @type {(items: string[][]) => string[][]} As the author listed them, however they were shuffled. */
  const inOrder = (items) => items.sort((a, b) => order.indexOf(a[0]) - order.indexOf(b[0]));
  /** @type {(places: string[][]) => string[][]} */
  const sequence = (places) => singly(places.sort((a, b) => +a[1] - +b[1]).map(([part]) => part));
  const typed = reply.some((each) => each.trim()) ? singly(reply) : [];
  switch (spec.kind) {
    case "open":
      return { type: "long-fill-in", given: typed, right: [] };
    case "choice": {
      const right = spec.multiple ? [singly(spec.right)] : spec.right.map((key) => [[key]]);
      const type = listed?.isStatement ? "true-false" : "choice";
      return { type, given: inOrder(singly(reply)), right: spec.right.length ? right : [] };
    }
    case "typed": {
      const [first, ...others] = spec.answers;
      const right = others.length ? [singly(spec.answers.map(([one]) => one))] : first.map((one) => [[one]]);
      return { type: "fill-in", given: typed, right };
    }
    case "number": {
      const [number, { answer, tolerance }] = [readNumber(reply[0] ?? "", LOCALE, spec.unit), spec];
      const range = [-tolerance, 0, tolerance].map((by) =>
        plainDecimal(toNumber(plus(exactly(answer ?? 0), exactly(by)))),
      );
      const given = number === null ? [] : [[plainDecimal(number)]];
      return { type: "numeric", given, right: answer === null ? [] : [[range]] };
    }
    case "ordering":
      return {
        type: "sequencing",
        given: sequence([...placesIn(reply)]),
        right: [sequence([...spec.places])],
      };
    default:
      return { type: "matching", given: inOrder([...placesIn(reply)]), right: [inOrder([...spec.places])] };
  }
};

/** @type {(form: QuestionForm, reply: Reply, share: Fraction | null, listed?: LedgerQuestion) => Interaction} */
export const interactionOf = (form, reply, share, listed) => {
  /** @type {(keys: Hashed[] | undefined, words: Map<string | null | undefined, string>) => Map<string, string>} */
  const named = (keys = [], words) =>
    new Map(keys.flatMap(([key]) => (words.has(key) ? [[key, words.get(key) || key]] : [])));
  const parts = findAll("[data-part]", form.fields).map((part) => {
    const words = part.querySelector("label > span, .sy-words, button > span:last-child");
    return /** @type {const} */ ([part.dataset.part, wordsIn(words)]);
  });
  const places = findAll("option, [data-bin]", form.fields).map((place) => {
    const key = place.dataset.bin ?? place.getAttribute("value");
    return /** @type {const} */ ([key, place.getAttribute("aria-label") ?? wordsIn(place)]);
  });
  return {
    ...responsesOf(form, reply, listed),
    id: identifierOf(form.key),
    prompt: wordsIn(find(".sy-prompt", form.form)),
    doesCaseMatter: form.spec.kind === "typed" && form.spec.exact.includes("case"),
    parts: named(listed?.parts, new Map(parts)),
    places: named(listed?.places, new Map(places)),
    points: form.rules.points,
    share: share && toNumber(share),
    isRight: !!share && atLeast(share, ONE),
    at: new Date(),
    milliseconds: Date.now() - form.shownAt,
  };
};

/** @type {(interaction: Interaction, wrong: string) => string} SCORM's word for it, or a partial share. */
export const resultWord = ({ share, isRight }, wrong) =>
  share === null ? "neutral" : isRight ? "correct" : share ? plainDecimal(share, 4) : wrong;

/** @type {(type: Interaction["type"], items: string[][]) => string} As SCORM 2004 and xAPI write a response. */
export const delimited = (type, items) => {
  if (type === "numeric") return items.map(([low, , high]) => (high ? `${low}[:]${high}` : low)).join("");
  /** @param {string} text What a learner types must not read as a delimiter. */
  const inert = (text) => text.replace(/\[([,.:])\]/g, "($1)").replace(/^\{(?=\w+=)/, "(");
  const written = type.endsWith("fill-in") ? inert : identifierOf;
  return items.map((item) => item.map(written).join("[.]")).join("[,]");
};

/** @type {(interaction: Interaction) => string} To SCORM 2004 and xAPI, a bare pattern ignores letter case. */
export const patternStart = ({ doesCaseMatter }) => (doesCaseMatter ? "{case_matters=true}" : "");

/** @type {(milliseconds: number) => number[]} Hours, minutes and seconds, to a hundredth. */
export const timeParts = (milliseconds) => {
  const hundredths = Math.floor(Math.max(0, milliseconds) / 10);
  return [Math.floor(hundredths / 360000), Math.floor(hundredths / 6000) % 60, (hundredths % 6000) / 100];
};

/** @type {(milliseconds: number) => string} */
export const isoDuration = (milliseconds) => {
  const [hours, minutes, seconds] = timeParts(milliseconds);
  return `PT${hours}H${minutes}M${seconds}S`;
};
