// The SCORM 2004 run-time environment, 4th edition, for a package with one activity.

import { allOf, atMost, demand, given, kept, oneOf, shaped, told, within } from "./runtime.js";
import {
  INTERACTIONS,
  identifier,
  interval,
  isReal,
  language,
  localized,
  real,
  secondsIn,
  time,
} from "./types2004.js";

const between = (least, most) => allOf(real, within(least, most));
const completion = oneOf("completed", "incomplete", "not attempted", "unknown");
const success = oneOf("passed", "failed", "unknown");
const result = (value) => isReal(value) || oneOf("correct", "incorrect", "unanticipated", "neutral")(value);
const request = shaped(
  /^(continue|previous|exit|exitAll|abandon|abandonAll|suspendAll|_none_|\{target=[^}\s]+\}(choice|jump))$/,
  "a navigation request",
);

const after =
  (...fields) =>
  (_, { field }) =>
    fields.forEach((name) =>
      demand(field(name) !== undefined, `its ${name} must be set first`, "dependency"),
    );
const distinct = (value, { others }) =>
  demand(!others().includes(value), "another record has it", "setFailure");
const lasting = (value, { now }) => demand((now ?? value) === value, "it cannot be changed", "setFailure");
const ofRecord = (check, initial) => kept(allOf(after("id"), check), initial);

const pattern = (value, place) => {
  const type = INTERACTIONS[place.field("type")];
  demand(place.index < type.patterns, `this type has room for ${type.patterns}`, "setFailure");
  (type.pattern ?? type.response)(value);
  if (type.isDistinct) distinct(value, place);
};

const scores = (of, element) => ({
  [`${of}.score._children`]: given("scaled,raw,min,max"),
  [`${of}.score.scaled`]: element(between(-1, 1)),
  ...Object.fromEntries(["raw", "min", "max"].map((name) => [`${of}.score.${name}`, element(real)])),
});

/** Where the manifest gives a threshold, the platform decides, whatever the course says. */
const decided = (threshold, measure, met, missed) => (values) => {
  if (values[threshold] === undefined) return undefined;
  if (values[measure] === undefined) return "unknown";
  return Number(values[measure]) >= Number(values[threshold]) ? met : missed;
};
const decidedCompletion = decided(
  "cmi.completion_threshold",
  "cmi.progress_measure",
  "completed",
  "incomplete",
);
const decidedSuccess = decided("cmi.scaled_passing_score", "cmi.score.scaled", "passed", "failed");

export const scorm2004 = {
  name: "API_1484_11",
  version: "1.0",
  calls: "Initialize Terminate GetValue SetValue Commit GetLastError GetErrorString GetDiagnostic".split(" "),
  errors: {
    0: "No Error",
    101: "General Exception",
    102: "General Initialization Failure",
    103: "Already Initialized",
    104: "Content Instance Terminated",
    111: "General Termination Failure",
    112: "Termination Before Initialization",
    113: "Termination After Termination",
    122: "Retrieve Data Before Initialization",
    123: "Retrieve Data After Termination",
    132: "Store Data Before Initialization",
    133: "Store Data After Termination",
    142: "Commit Before Initialization",
    143: "Commit After Termination",
    201: "General Argument Error",
    301: "General Get Failure",
    351: "General Set Failure",
    391: "General Commit Failure",
    401: "Undefined Data Model Element",
    402: "Unimplemented Data Model Element",
    403: "Data Model Element Value Not Initialized",
    404: "Data Model Element Is Read Only",
    405: "Data Model Element Is Write Only",
    406: "Data Model Element Type Mismatch",
    407: "Data Model Element Value Out Of Range",
    408: "Data Model Dependency Not Established",
  },
  codes: {
    ...{ startAgain: 103, startAfter: 104, argument: 201, unknown: 401, foreign: 401 },
    ...{ endBefore: 112, getBefore: 122, setBefore: 132, commitBefore: 142 },
    ...{ endAfter: 113, getAfter: 123, setAfter: 133, commitAfter: 143 },
    ...{ getFailure: 301, setFailure: 351, _version: 301, _children: 301, _count: 301 },
    ...{ unset: 403, keyword: 404, readOnly: 404, writeOnly: 405, type: 406, range: 407, dependency: 408 },
    // A platform may cut a longer value short without a word, which is worse than this.
    length: 351,
  },
  capacities: {
    "cmi.comments_from_learner": 250,
    "cmi.interactions.n.objectives": 10,
    "cmi.objectives": 100,
    "adl.data": 0,
  },
  elements: {
    "cmi._version": given("1.0"),
    "cmi.comments_from_learner._children": given("comment,location,timestamp"),
    "cmi.comments_from_learner.n.comment": kept(localized(4000)),
    "cmi.comments_from_learner.n.location": kept(atMost(250)),
    "cmi.comments_from_learner.n.timestamp": kept(time),
    "cmi.comments_from_lms._children": given("comment,location,timestamp"),
    "cmi.comments_from_lms.n.comment": given(),
    "cmi.comments_from_lms.n.location": given(),
    "cmi.comments_from_lms.n.timestamp": given(),
    "cmi.completion_status": { ...kept(completion, "unknown"), read: decidedCompletion },
    "cmi.completion_threshold": given(),
    "cmi.credit": given("credit"),
    "cmi.entry": given(),
    "cmi.exit": told(oneOf("time-out", "suspend", "logout", "normal", "")),
    "cmi.interactions._children": given(
      "id,type,objectives,timestamp,correct_responses,weighting,learner_response,result,latency,description",
    ),
    "cmi.interactions.n.id": kept(identifier(4000)),
    "cmi.interactions.n.type": ofRecord(oneOf(...Object.keys(INTERACTIONS))),
    "cmi.interactions.n.objectives.n.id": ofRecord(allOf(identifier(4000), distinct)),
    "cmi.interactions.n.timestamp": ofRecord(time),
    "cmi.interactions.n.correct_responses.n.pattern": ofRecord(allOf(after("type"), pattern)),
    "cmi.interactions.n.weighting": ofRecord(real),
    "cmi.interactions.n.learner_response": ofRecord(
      allOf(after("type"), (value, { field }) => INTERACTIONS[field("type")].response(value)),
    ),
    "cmi.interactions.n.result": ofRecord(result),
    "cmi.interactions.n.latency": ofRecord(interval),
    "cmi.interactions.n.description": ofRecord(localized(250)),
    "cmi.launch_data": given(),
    "cmi.learner_id": given("learner"),
    "cmi.learner_name": given("Learner, Test"),
    "cmi.learner_preference._children": given("audio_level,language,delivery_speed,audio_captioning"),
    "cmi.learner_preference.audio_level": kept(between(0, Infinity), "1"),
    "cmi.learner_preference.language": kept(allOf(language, atMost(250)), ""),
    "cmi.learner_preference.delivery_speed": kept(between(0, Infinity), "1"),
    "cmi.learner_preference.audio_captioning": kept(oneOf("-1", "0", "1"), "0"),
    "cmi.location": kept(atMost(1000)),
    "cmi.max_time_allowed": given(),
    "cmi.mode": given("normal"),
    "cmi.objectives._children": given(
      "id,score,success_status,completion_status,progress_measure,description",
    ),
    "cmi.objectives.n.id": kept(allOf(identifier(4000), distinct, lasting)),
    ...scores("cmi.objectives.n", ofRecord),
    "cmi.objectives.n.success_status": ofRecord(success, "unknown"),
    "cmi.objectives.n.completion_status": ofRecord(completion, "unknown"),
    "cmi.objectives.n.progress_measure": ofRecord(between(0, 1)),
    "cmi.objectives.n.description": ofRecord(localized(250)),
    "cmi.progress_measure": kept(between(0, 1)),
    "cmi.scaled_passing_score": given(),
    ...scores("cmi", kept),
    "cmi.session_time": told(interval),
    "cmi.success_status": { ...kept(success, "unknown"), read: decidedSuccess },
    "cmi.suspend_data": kept(atMost(64000)),
    "cmi.time_limit_action": given("continue,no message"),
    "cmi.total_time": given("PT0S"),
    "adl.data._children": given("id,store"),
    "adl.data.n.id": given(),
    "adl.data.n.store": kept(atMost(64000)),
    "adl.nav.request": kept(request, "_none_"),
    "adl.nav.request_valid.continue": given("false"),
    "adl.nav.request_valid.previous": given("false"),
  },

  looseness(pattern, field) {
    const given = field("learner_response");
    const isAccepted = given !== pattern && given.toLowerCase() === pattern.toLowerCase();
    return field("type") === "fill-in" && isAccepted && "it needs {case_matters=true}";
  },

  /** Unless it was suspended, the attempt is over, and the next begins with nothing. */
  resumed(record) {
    const { "cmi.exit": exit, "adl.nav.request": asked, "cmi.session_time": _, ...rest } = record ?? {};
    const isEnded = ["exitAll", "abandon", "abandonAll"].includes(asked);
    const isSuspended = asked === "suspendAll" || (exit === "suspend" && !isEnded);
    return isSuspended ? { ...rest, "cmi.entry": "resume" } : { "cmi.entry": "ab-initio" };
  },

  settled(values) {
    const seconds = secondsIn(values["cmi.total_time"]) + secondsIn(values["cmi.session_time"]);
    return {
      ...values,
      "cmi.completion_status": decidedCompletion(values) ?? values["cmi.completion_status"] ?? "unknown",
      "cmi.success_status": decidedSuccess(values) ?? values["cmi.success_status"] ?? "unknown",
      "cmi.total_time": `PT${seconds.toFixed(2)}S`,
    };
  },
};
