// The SCORM 1.2 run-time environment.

import { allOf, atMost, given, kept, oneOf, shaped, told, within } from "./runtime.js";

const DECIMAL = /^-?(\d+(\.\d+)?|\.\d+)$/;
const TIMESPAN = /^(\d{2,4}):(\d\d):(\d\d(?:\.\d\d?)?)$/;
const STATUSES = ["passed", "completed", "failed", "incomplete", "browsed"];

const decimal = shaped(DECIMAL, "a decimal number");
const integer = (least, most) => allOf(shaped(/^-?\d+$/, "a whole number"), within(least, most));
const score = (value) => value === "" || allOf(decimal, within(0, 100))(value);
const identifier = allOf(shaped(/^[!-~]+$/, "printable ASCII with no space"), atMost(255));
const timespan = shaped(TIMESPAN, "a span such as 0000:05:30.25");
const time = shaped(/^([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d\d?)?$/, "a time such as 14:05:30");
const result = (value) => DECIMAL.test(value) || oneOf("correct", "wrong", "unanticipated", "neutral")(value);

const listOf = (item) => `${item}(,${item})*`;
const setOf = (item) => new RegExp(`^(${listOf(item)}|\\{${listOf(item)}\\})$`);
const ONE = "[0-9a-z]";
const FEEDBACK = {
  "true-false": shaped(/^[01tf]$/, "0, 1, t or f"),
  choice: shaped(setOf(ONE), "single characters, 0 to 9 or a to z, between commas"),
  "fill-in": () => {},
  matching: shaped(setOf(`${ONE}\\.${ONE}`), "pairs of single characters such as 1.a,2.b"),
  performance: () => {},
  sequencing: shaped(new RegExp(`^${listOf(ONE)}$`), "single characters between commas"),
  likert: shaped(new RegExp(`^${ONE}$`), "a single character"),
  numeric: decimal,
};
const feedback = allOf(atMost(255), (value, { field }) => FEEDBACK[field("type")]?.(value));

const scores = (of) => ({
  [`${of}.score._children`]: given("raw,min,max"),
  ...Object.fromEntries(["raw", "min", "max"].map((name) => [`${of}.score.${name}`, kept(score)])),
});

const secondsIn = (span) =>
  (TIMESPAN.exec(span ?? "") ?? []).slice(1).reduce((sum, each) => sum * 60 + +each, 0);

const spanOf = (seconds) => {
  const hundredths = Math.round(seconds * 100);
  const [hours, minutes] = [Math.floor(hundredths / 360000), Math.floor(hundredths / 6000) % 60];
  const rest = ((hundredths % 6000) / 100).toFixed(2);
  return `${String(hours).padStart(4, "0")}:${String(minutes).padStart(2, "0")}:${rest.padStart(5, "0")}`;
};

export const scorm12 = {
  name: "API",
  calls: "Initialize Finish GetValue SetValue Commit GetLastError GetErrorString GetDiagnostic"
    .split(" ")
    .map((call) => `LMS${call}`),
  unset: "",
  errors: {
    0: "No error",
    101: "General exception",
    201: "Invalid argument error",
    202: "Element cannot have children",
    203: "Element not an array - cannot have count",
    301: "Not initialized",
    401: "Not implemented error",
    402: "Invalid set value, element is a keyword",
    403: "Element is read only",
    404: "Element is write only",
    405: "Incorrect data type",
  },
  codes: {
    ...{ startAgain: 101, startAfter: 101, argument: 201, unknown: 201, foreign: 401 },
    ...{ getBefore: 301, setBefore: 301, commitBefore: 301, endBefore: 301 },
    ...{ getAfter: 301, setAfter: 301, commitAfter: 301, endAfter: 301 },
    ...{ getFailure: 201, setFailure: 201, _version: 201, _children: 202, _count: 203 },
    ...{ keyword: 402, readOnly: 403, writeOnly: 404, type: 405, range: 405, length: 405 },
  },
  capacities: {},
  elements: {
    "cmi._version": given("3.4"),
    "cmi.core._children": given(
      "student_id,student_name,lesson_location,credit,lesson_status,entry,score,total_time,lesson_mode,exit,session_time",
    ),
    "cmi.core.student_id": given("learner"),
    "cmi.core.student_name": given("Learner, Test"),
    "cmi.core.lesson_location": kept(atMost(255)),
    "cmi.core.credit": given("credit"),
    "cmi.core.lesson_status": kept(oneOf(...STATUSES), "not attempted"),
    "cmi.core.entry": given(),
    ...scores("cmi.core"),
    "cmi.core.total_time": given(spanOf(0)),
    "cmi.core.lesson_mode": given("normal"),
    "cmi.core.exit": told(oneOf("time-out", "suspend", "logout", "")),
    "cmi.core.session_time": told(timespan),
    "cmi.suspend_data": kept(atMost(4096)),
    "cmi.launch_data": given(),
    "cmi.comments": { ...kept(atMost(4096)), appends: true },
    "cmi.comments_from_lms": given(),
    "cmi.objectives._children": given("id,score,status"),
    "cmi.objectives.n.id": kept(identifier),
    ...scores("cmi.objectives.n"),
    "cmi.objectives.n.status": kept(oneOf(...STATUSES, "not attempted"), "not attempted"),
    "cmi.student_data._children": given("mastery_score,max_time_allowed,time_limit_action"),
    "cmi.student_data.mastery_score": given(),
    "cmi.student_data.max_time_allowed": given(),
    "cmi.student_data.time_limit_action": given(),
    "cmi.student_preference._children": given("audio,language,speed,text"),
    "cmi.student_preference.audio": kept(integer(-1, 100), "0"),
    "cmi.student_preference.language": kept(atMost(255)),
    "cmi.student_preference.speed": kept(integer(-100, 100), "0"),
    "cmi.student_preference.text": kept(integer(-1, 1), "0"),
    "cmi.interactions._children": given(
      "id,objectives,time,type,correct_responses,weighting,student_response,result,latency",
    ),
    "cmi.interactions.n.id": told(identifier),
    "cmi.interactions.n.objectives.n.id": told(identifier),
    "cmi.interactions.n.time": told(time),
    "cmi.interactions.n.type": told((type, { field }) => {
      oneOf(...Object.keys(FEEDBACK))(type);
      // The standard fixes no order, so a response may have come before its type.
      const response = field("student_response");
      if (response !== undefined && field("type") === undefined) FEEDBACK[type](response);
    }),
    "cmi.interactions.n.correct_responses.n.pattern": told(feedback),
    "cmi.interactions.n.weighting": told(decimal),
    "cmi.interactions.n.student_response": told(feedback),
    "cmi.interactions.n.result": told(result),
    "cmi.interactions.n.latency": told(timespan),
  },

  looseness(pattern, field) {
    const isList = ["choice", "matching"].includes(field("type")) && /^\w.*,/.test(pattern);
    const given = field("student_response").split(",");
    const isAccepted = isList && given.every((each) => pattern.split(",").includes(each));
    return isAccepted && "it needs braces to ask for every item";
  },

  resumed(record) {
    if (!record) return { "cmi.core.entry": "ab-initio" };
    const { "cmi.core.exit": exit, "cmi.core.session_time": _, ...rest } = record;
    return { ...rest, "cmi.core.entry": exit === "suspend" ? "resume" : "" };
  },

  settled(values, hasBegun) {
    if (!hasBegun) return values;
    const [raw, mastery] = [values["cmi.core.score.raw"], values["cmi.student_data.mastery_score"]];
    const isJudged = raw && mastery && values["cmi.core.credit"] !== "no-credit";
    const seconds = secondsIn(values["cmi.core.total_time"]) + secondsIn(values["cmi.core.session_time"]);
    // The platform has the last word where there is a mastery score, and takes silence for completion.
    const judged = Number(raw) >= Number(mastery) ? "passed" : "failed";
    const status = isJudged ? judged : (values["cmi.core.lesson_status"] ?? "completed");
    return { ...values, "cmi.core.lesson_status": status, "cmi.core.total_time": spanOf(seconds) };
  },
};
