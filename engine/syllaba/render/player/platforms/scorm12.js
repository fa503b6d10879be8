// SCORM 1.2.

import { clipped, plainDecimal, resultWord, timeParts } from "./interactions.js";
import { ScormSession, correctResponses, isForCredit, numberIn } from "./scorm.js";

const ROOM = 4096;
const LONGEST_TEXT = 255;
/** Platforms refuse a greater weighting. */
const HEAVIEST = 100;
/** A response names each option by one character. */
const OPTION_NAMES = "abcdefghijklmnopqrstuvwxyz0123456789";

/** @type {(milliseconds: number) => string} */
const timespan = (milliseconds) => {
  const [hours, minutes, seconds] = timeParts(milliseconds);
  const whole = [String(Math.min(hours, 9999)).padStart(4, "0"), String(minutes).padStart(2, "0")];
  return [...whole, seconds.toFixed(2).padStart(5, "0")].join(":");
};

/** @type {(interaction: Interaction) => Record<string, string | undefined>} */
export const scorm12Interaction = (interaction) => {
  const { parts, places, given, right } = interaction;
  const lists = [[...parts.keys()], [...places.keys()]];
  const hasNames = lists.every((list) => list.length <= OPTION_NAMES.length);
  const type = hasNames && interaction.type !== "long-fill-in" ? interaction.type : "fill-in";
  /** @param {string[][]} items */
  const written = (items) => {
    if (type === "true-false") return items[0][0][0];
    if (type === "numeric") return clipped(items[0][1] ?? items[0][0], LONGEST_TEXT);
    /** @type {(key: string, side: number) => string} */
    const name = (key, side) => (type === "fill-in" ? key : OPTION_NAMES[lists[side].indexOf(key)]);
    const text = items.map((item) => item.map(name).join(".")).join(",");
    return clipped(text.replace(/\s+/g, " "), LONGEST_TEXT);
  };
  /** @param {string[][]} items Without braces, any one of a list's items is a right answer. */
  const pattern = (items) =>
    items.length > 1 && ["choice", "matching"].includes(type) ? `{${written(items)}}` : written(items);
  return {
    type,
    ...correctResponses(right.map(pattern)),
    weighting: interaction.points <= HEAVIEST ? plainDecimal(interaction.points) : undefined,
    student_response: given.length ? written(given) : undefined,
    result: resultWord(interaction, "wrong"),
    time: interaction.at.toTimeString().slice(0, 8),
    latency: timespan(interaction.milliseconds),
  };
};

/** @type {(reported: Reported) => string} There is one status, and platforms take passed to mean finished. */
const lessonStatus = ({ isComplete, isPassed }) =>
  isPassed === false ? "failed" : !isComplete ? "incomplete" : isPassed ? "passed" : "completed";

/** @type {() => Platform | null} */
export const scorm12Platform = () => {
  const session = new ScormSession("API", "LMS");
  if (!session.start("cmi.core.lesson_status")) return null;
  const [status, mode, credit] = ["lesson_status", "lesson_mode", "credit"].map((name) =>
    session.get(`cmi.core.${name}`).toLowerCase(),
  );
  const isRecording = isForCredit(mode, credit);
  // A platform that is told nothing marks the lesson completed when it ends.
  if (!isRecording && status === "not attempted") session.set({ "core.lesson_status": "browsed" });
  /** @type {(group: string, name: string) => string} These are optional, and asking for one in vain is an error. */
  const optional = (group, name) =>
    session.get(`cmi.${group}._children`).includes(name) ? session.get(`cmi.${group}.${name}`) : "";
  const hasRange = session.get("cmi.core.score._children").includes("max");
  session.set({ "core.exit": "suspend" });

  /** @param {Report} report */
  const send = (report) => {
    for (const each of report.interactions) session.addInteraction(each.id, scorm12Interaction(each));
    if (hasRange && report.percent !== undefined) session.set({ min: 0, max: 100 }, "cmi.core.score.");
    const isTaken = session.set({
      suspend_data: report.state(ROOM),
      "core.lesson_location": clipped(report.bookmark, LONGEST_TEXT),
      "core.score.raw": report.percent,
      "core.lesson_status": lessonStatus(report),
      "core.session_time": timespan(session.milliseconds),
    });
    return session.commit() && isTaken;
  };

  return {
    isRecording,
    failEnds: true,
    state: session.get("cmi.suspend_data"),
    languages: [optional("student_preference", "language")],
    // Some platforms give 0 where they have none.
    passMark: numberIn(optional("student_data", "mastery_score")) || undefined,
    reported: {
      isComplete: ["passed", "completed"].includes(status),
      isPassed: status === "passed" || (status === "failed" ? false : undefined),
      percent: status === "not attempted" ? undefined : numberIn(session.get("cmi.core.score.raw")),
    },
    send,
    hold: () => session.hold(),
    finish(report) {
      if (report) send(report);
      session.does("Finish");
    },
  };
};
