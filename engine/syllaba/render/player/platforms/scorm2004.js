// SCORM 2004.

import { clipped, delimited, isoDuration, patternStart, plainDecimal, resultWord } from "./interactions.js";
import { ScormSession, correctResponses, isForCredit, numberIn } from "./scorm.js";

/** The standard's, and then the second edition's, which some platforms still enforce. */
const ROOMS = [64000, 4000];
const [SHORT_TEXT, LONG_RESPONSE] = [250, 4000];
const [MOST_BLANKS, MOST_PARTS, MOST_PATTERNS] = [10, 36, 5];
/** Moodle refuses a number with more than five digits before its point. */
const TOO_GREAT = 1e5;

/** @type {(interaction: Interaction) => Record<string, string | undefined>} */
export const scorm2004Interaction = (interaction) => {
  const { type, given, right, prompt, parts, places } = interaction;
  const most = type === "fill-in" ? MOST_BLANKS : MOST_PARTS;
  // No platform has to keep a longer list, or a number with more digits.
  const fits = [given, ...right].every(
    (items) =>
      items.length <= most &&
      (type !== "numeric" || items.flat().every((each) => Math.abs(+each) < TOO_GREAT)),
  );
  const longest = type === "long-fill-in" ? LONG_RESPONSE : SHORT_TEXT;
  // Moodle refuses a whole response if the name of one option has a hyphen. No key has a capital.
  const hyphen = [...parts.keys(), ...places.keys()].some((key) => /._/.test(key)) ? "H" : "_";
  /** @param {string[][]} items */
  const written = (items) => {
    const short = items.map((item) => item.map((text) => clipped(text.replace(/\s+/g, " "), longest)));
    const text = clipped(delimited(type, short), fits ? Infinity : LONG_RESPONSE);
    return parts.size ? text.replaceAll("-", hyphen) : text;
  };
  return {
    type: fits ? type : "other",
    description: clipped(delimited("fill-in", [[prompt]]), SHORT_TEXT) || undefined,
    ...correctResponses(
      right.slice(0, fits ? MOST_PATTERNS : 1).map((each) => patternStart(interaction) + written(each)),
    ),
    weighting: plainDecimal(interaction.points),
    learner_response: given.length ? written(given) : undefined,
    result: resultWord(interaction, "incorrect"),
    timestamp: interaction.at.toISOString().replace(/\dZ$/, "Z"),
    latency: isoDuration(interaction.milliseconds),
  };
};

/** @type {() => Platform | null} */
export const scorm2004Platform = () => {
  const session = new ScormSession("API_1484_11", "");
  if (!session.start("cmi.completion_status")) return null;
  const [completion, success, mode, credit] = ["completion_status", "success_status", "mode", "credit"].map(
    (name) => session.get(`cmi.${name}`).toLowerCase(),
  );
  /** @param {string} element A share of 1. */
  const percentIn = (element) => {
    const share = numberIn(session.get(element));
    return share && +(share * 100).toFixed(5);
  };
  const hasResult = completion === "completed" || ["passed", "failed"].includes(success);
  // Any other exit ends the attempt, and the next launch would then start with no pass and no progress.
  session.set({ exit: "suspend" });

  /** @param {Report} report */
  const send = (report) => {
    const { percent, isPassed } = report;
    for (const each of report.interactions) session.addInteraction(each.id, scorm2004Interaction(each));
    const score = { min: 0, max: 100, raw: percent, scaled: plainDecimal((percent ?? 0) / 100) };
    const taken = [
      ROOMS.some((room) => session.set({ suspend_data: report.state(room) })),
      percent === undefined || session.set(score, "cmi.score."),
      session.set({
        location: report.bookmark,
        progress_measure: report.progress / 100,
        completion_status: report.isComplete ? "completed" : "incomplete",
        success_status: isPassed ? "passed" : isPassed === false ? "failed" : "unknown",
        session_time: isoDuration(session.milliseconds),
      }),
    ];
    return session.commit() && taken.every(Boolean);
  };

  return {
    isRecording: isForCredit(mode, credit),
    // Whatever cmi.entry says, since some platforms say ab-initio for an attempt that they have data of.
    state: session.get("cmi.suspend_data"),
    languages: [session.get("cmi.learner_preference.language")],
    passMark: percentIn("cmi.scaled_passing_score") || undefined,
    reported: {
      isComplete: completion === "completed",
      isPassed: success === "passed" || (success === "failed" ? false : undefined),
      percent: hasResult ? percentIn("cmi.score.scaled") : undefined,
    },
    send,
    hold: () => session.hold(),
    finish(report, isPageGoing) {
      if (report) send(report);
      if (!isPageGoing) session.set({ request: "suspendAll" }, "adl.nav.");
      session.does("Terminate");
    },
  };
};
