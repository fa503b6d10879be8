// Each check of the two strict run-times, seen to fail.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Session } from "../../../engine/syllaba/trial/pages/runtime.js";
import { scorm12 } from "../../../engine/syllaba/trial/pages/scorm12.js";
import { scorm2004 } from "../../../engine/syllaba/trial/pages/scorm2004.js";

const launched = (edition, record = null, settings = {}) => {
  const session = new Session(edition, record, settings);
  const [start, end, get, set, commit, error, words, diagnostic] = edition.calls.map(
    (each) => session.api[each],
  );
  return { session, start, end, get, set, commit, error, words, diagnostic };
};
const running = (...given) => {
  const api = launched(...given);
  assert.equal(api.start(""), "true");
  return api;
};
const left = (edition, values, record, settings) => {
  const api = running(edition, record, settings);
  for (const [name, value] of Object.entries(values)) assert.equal(api.set(name, value), "true", name);
  api.end("");
  return api.session.close();
};

const I = "cmi.interactions.0";
const typed = (type) => [
  [`${I}.id`, "q1"],
  [`${I}.type`, type],
];
const many = (count, each, between) => Array.from({ length: count }, (_, at) => each(at)).join(between);

/** Each row: an element, a value that it takes, one that it refuses, the error, and what is set before. */
const SETS_12 = [
  ["cmi.suspend_data", "x".repeat(4096), "x".repeat(4097), 405],
  ["cmi.core.lesson_location", "x".repeat(255), "x".repeat(256), 405],
  ["cmi.core.lesson_location", "a", undefined, 405],
  ["cmi.core.lesson_status", "passed", "not attempted", 405],
  ["cmi.core.lesson_status", "incomplete", "Passed", 405],
  ["cmi.core.score.raw", "66.67", "100.5", 405],
  ["cmi.core.score.raw", "", "NaN", 405],
  ["cmi.core.score.min", 0, "-1", 405],
  ["cmi.core.score.max", "100", "1e2", 405],
  ["cmi.core.exit", "suspend", "normal", 405],
  ["cmi.core.session_time", "0001:02:03.45", "1:02:03", 405],
  ["cmi.core.session_time", "00:00:00", "00:00:01.234", 405],
  ["cmi.comments", "x".repeat(96), "x".repeat(97), 405, [["cmi.comments", "x".repeat(4000)]]],
  ["cmi.student_preference.audio", "-1", "101", 405],
  ["cmi.student_preference.speed", "-100", "0.5", 405],
  ["cmi.objectives.0.status", "not attempted", "done", 405],
  [`${I}.id`, "q-1", "q 1", 405],
  [`${I}.id`, "x".repeat(255), "x".repeat(256), 405],
  [`${I}.type`, "choice", "long-fill-in", 405],
  [`${I}.type`, "fill-in", "choice", 405, [[`${I}.student_response`, "10"]]],
  [`${I}.time`, "23:59:59", "24:00:00", 405],
  [`${I}.result`, "wrong", "incorrect", 405],
  [`${I}.result`, "0.5", "1/2", 405],
  [`${I}.weighting`, "2", "two", 405],
  [`${I}.latency`, "00:00:05", "PT5S", 405],
  [`${I}.student_response`, "9,a", "10", 405, typed("choice")],
  [`${I}.correct_responses.0.pattern`, "{a,b}", "{a,b", 405, typed("choice")],
  [`${I}.student_response`, "t", "true", 405, typed("true-false")],
  [`${I}.student_response`, "1.a,2.b", "1.10", 405, typed("matching")],
  [`${I}.student_response`, "b,a", "b[,]a", 405, typed("sequencing")],
  [`${I}.student_response`, "-2.5", "2,5", 405, typed("numeric")],
  [`${I}.student_response`, "3", "", 405, typed("likert")],
  [`${I}.student_response`, "x".repeat(255), "x".repeat(256), 405, typed("fill-in")],
];
const SETS_2004 = [
  ["cmi.suspend_data", "x".repeat(64000), "x".repeat(64001), 351],
  ["cmi.location", "x".repeat(1000), "x".repeat(1001), 351],
  ["cmi.completion_status", "completed", "passed", 406],
  ["cmi.success_status", "failed", "completed", 406],
  ["cmi.score.scaled", "-1", "67", 407],
  ["cmi.score.raw", "250", "", 406],
  ["cmi.progress_measure", "0.5", "-0.1", 407],
  ["cmi.exit", "normal", "finish", 406],
  ["cmi.session_time", "P1DT2H3M4.56S", "00:00:05", 406],
  ["cmi.session_time", "PT0S", "PT1.234S", 406],
  ["cmi.session_time", "P1Y", "P1YT", 406],
  ["cmi.learner_preference.language", "pt-BR", "portuguese", 406],
  ["cmi.learner_preference.audio_level", "2", "-1", 407],
  ["cmi.comments_from_learner.0.comment", "{lang=fr}Oui", "{lang=}Oui", 406],
  ["adl.nav.request", "{target=a}jump", "jump", 406],
  ["cmi.objectives.0.id", "a", "b", 351, [["cmi.objectives.0.id", "a"]]],
  ["cmi.objectives.1.id", "b", "a", 351, [["cmi.objectives.0.id", "a"]]],
  [`${I}.id`, "urn:course:q1", "urn:q1", 406],
  [`${I}.id`, "q%201", "q 1", 406],
  [`${I}.objectives.1.id`, "b", "a", 351, [...typed("other"), [`${I}.objectives.0.id`, "a"]]],
  [`${I}.timestamp`, "2030-01-02T03:04:05.67Z", "2030-01-02T03:04:05.678Z", 406, typed("other")],
  [`${I}.timestamp`, "2038", "2039", 406, typed("other")],
  [`${I}.result`, "incorrect", "wrong", 406, typed("other")],
  [`${I}.description`, `{lang=en}${"x".repeat(250)}`, "x".repeat(251), 351, typed("other")],
  ...[
    ["true-false", "true", "t", 406],
    ["choice", "a[,]b", "a[,]a", 406],
    ["choice", "", "a[,]", 406],
    ["choice", many(36, String, "[,]"), many(37, String, "[,]"), 351],
    ["fill-in", many(10, String, "[,]"), many(11, String, "[,]"), 351],
    ["fill-in", "x".repeat(250), "x".repeat(251), 351],
    ["long-fill-in", "x".repeat(4000), "x".repeat(4001), 351],
    ["likert", "agree", "strongly agree", 406],
    ["matching", "a[.]1[,]b[.]2", "a.1", 406],
    ["performance", "step[.]done", "[.]", 406],
    ["sequencing", "b[,]a", "", 406],
    ["numeric", "2.5", "2[:]3", 406],
  ].map(([type, ...row]) => [`${I}.learner_response`, ...row, typed(type)]),
  [`${I}.correct_responses.0.pattern`, "2[:]3", "3[:]2", 406, typed("numeric")],
  [`${I}.correct_responses.0.pattern`, "{case_matters=true}a", "{case_matters=yes}a", 406, typed("fill-in")],
  [
    `${I}.correct_responses.1.pattern`,
    ...["b", "a", 351],
    [...typed("choice"), [`${I}.correct_responses.0.pattern`, "a"]],
  ],
];

for (const [edition, rows] of [
  [scorm12, SETS_12],
  [scorm2004, SETS_2004],
]) {
  for (const [name, good, bad, code, before = []] of rows) {
    test(`${edition.name}: ${name} refuses ${String(bad).slice(0, 30)}`, () => {
      const { session, set, error } = running(edition);
      for (const each of before) assert.equal(set(...each), "true");
      const values = new Map(session.values);

      assert.deepEqual([set(name, bad), error(), session.faults.length], ["false", String(code), 1]);
      assert.deepEqual(session.values, values);
      assert.deepEqual([set(name, good), error(), session.faults.length], ["true", "0", 1]);
    });
  }
}

/** Each row: a call, its arguments, and its error in SCORM 1.2 and in SCORM 2004. */
const CALLS = {
  new: [
    ["get", ["cmi.suspend_data"], 301, 122],
    ["set", ["cmi.suspend_data", "a"], 301, 132],
    ["commit", [""], 301, 142],
    ["end", [""], 301, 112],
    ["start", [], 201, 201],
  ],
  running: [
    ["start", [""], 101, 103],
    ["commit", ["now"], 201, 201],
    ["get", [""], 201, 301],
    ["set", ["", "a"], 201, 351],
    ["get", ["cmi.nothing"], 201, 401],
    ["get", ["constructor"], 401, 401],
    ["set", ["cmi.interactions.n.id", "a"], 201, 401],
    ["get", ["cmi.suspend_data._children"], 202, 301],
    ["get", ["cmi.suspend_data._count"], 203, 301],
    ["set", ["cmi.interactions._count", "1"], 402, 404],
    ["set", ["cmi.launch_data", "a"], 403, 404],
    ["get", [`${I}.id`], 404, 301],
    ["get", ["cmi.objectives.0.id"], 201, 301],
    ["set", ["cmi.interactions.1.id", "a"], 201, 351],
    ["get", ["cmi.exit"], 201, 405],
    ["get", ["cmi.core.exit"], 404, 401],
    ["set", [`${I}.type`, "choice"], 0, 408],
    ["set", ["cmi.objectives.0.score.raw", "1"], 0, 408],
  ],
  ended: [
    ["start", [""], 101, 104],
    ["get", ["cmi.suspend_data"], 301, 123],
    ["set", ["cmi.suspend_data", "a"], 301, 133],
    ["commit", [""], 301, 143],
    ["end", [""], 301, 113],
  ],
};

for (const [state, rows] of Object.entries(CALLS)) {
  for (const [call, words, ...codes] of rows) {
    test(`${call}(${words}) in a session that is ${state}`, () => {
      const found = [scorm12, scorm2004].map((edition) => {
        const api = (state === "new" ? launched : running)(edition);
        if (state === "ended") api.end("");
        api[call](...words);
        assert.ok(api.words(api.error()));
        assert.equal(api.session.faults.length, Number(api.error() !== "0"));
        return Number(api.error());
      });
      assert.deepEqual(found, codes);
    });
  }
}

test("a response needs its type, and a type has room for so many patterns", () => {
  const { set, error } = running(scorm2004);
  set(`${I}.id`, "q1");
  assert.deepEqual([set(`${I}.learner_response`, "true"), error()], ["false", "408"]);
  set(`${I}.type`, "true-false");
  set(`${I}.correct_responses.0.pattern`, "true");
  assert.deepEqual([set(`${I}.correct_responses.1.pattern`, "false"), error()], ["false", "351"]);
});

test("SCORM 2004 keeps 100 objectives", () => {
  const { set, get } = running(scorm2004);
  for (let at = 0; at <= 100; at++) assert.equal(set(`cmi.objectives.${at}.id`, `o${at}`), String(at < 100));
  assert.equal(get("cmi.objectives._count"), "100");
});

test("reading what was never set is an error, and no fault", () => {
  const { session, get, error } = running(scorm2004);
  assert.deepEqual([get("cmi.location"), error(), session.faults], ["", "403", []]);
});

test("a session that never begins, or never ends, is a fault, and loses what it did not commit", () => {
  const [idle, cut] = [launched(scorm12), running(scorm12)];
  cut.set("cmi.suspend_data", "committed");
  cut.commit("");
  cut.set("cmi.suspend_data", "lost");

  assert.equal(idle.session.close()["cmi.core.lesson_status"], undefined);
  assert.equal(cut.session.close()["cmi.suspend_data"], "committed");
  assert.deepEqual(idle.session.faults, ["LMSInitialize was never called."]);
  assert.deepEqual(cut.session.faults, ["LMSFinish was not called when the tab closed."]);
});

test("SCORM 1.2 judges by the mastery score, and takes silence for completion", () => {
  const status = (values, settings) => left(scorm12, values, null, settings)["cmi.core.lesson_status"];
  const mastery = { "cmi.student_data.mastery_score": "67" };
  const scored = (raw) => ({ "cmi.core.lesson_status": "incomplete", "cmi.core.score.raw": raw });

  assert.equal(status(scored("66.67"), mastery), "failed");
  assert.equal(status(scored("67"), mastery), "passed");
  assert.equal(status(scored(""), mastery), "incomplete");
  assert.equal(status(scored("0"), { ...mastery, "cmi.core.credit": "no-credit" }), "incomplete");
  assert.equal(status({}), "completed");
});

test("SCORM 1.2 adds up the time, and resumes only what was suspended", () => {
  const first = left(scorm12, { "cmi.core.session_time": "00:59:30.5", "cmi.core.exit": "suspend" });
  const second = left(scorm12, { "cmi.core.session_time": "00:00:30" }, first);
  const entries = [null, first, second].map((record) => running(scorm12, record).get("cmi.core.entry"));

  assert.deepEqual(entries, ["ab-initio", "resume", ""]);
  assert.equal(left(scorm12, {}, second)["cmi.core.total_time"], "0001:00:00.50");
});

test("SCORM 2004 begins a new attempt unless the last was suspended", () => {
  const resumed = (values) => {
    const { get } = running(
      scorm2004,
      left(scorm2004, { "cmi.location": "here", "cmi.session_time": "PT1M", ...values }),
    );
    return ["entry", "location", "total_time"].map((name) => get(`cmi.${name}`)).join();
  };

  assert.equal(resumed({ "cmi.exit": "suspend" }), "resume,here,PT60.00S");
  assert.equal(resumed({ "adl.nav.request": "suspendAll" }), "resume,here,PT60.00S");
  assert.equal(resumed({}), "ab-initio,,PT0S");
  assert.equal(resumed({ "cmi.exit": "suspend", "adl.nav.request": "exitAll" }), "ab-initio,,PT0S");
});

test("SCORM 2004's thresholds overrule the course", () => {
  const settings = { "cmi.scaled_passing_score": "0.67", "cmi.completion_threshold": "1" };
  const claimed = { "cmi.success_status": "passed", "cmi.completion_status": "completed" };
  const judged = (values) => {
    const record = left(scorm2004, { ...claimed, ...values }, null, settings);
    return [record["cmi.success_status"], record["cmi.completion_status"]];
  };

  assert.deepEqual(judged({}), ["unknown", "unknown"]);
  assert.deepEqual(judged({ "cmi.score.scaled": "0.6667", "cmi.progress_measure": "0.9" }), [
    "failed",
    "incomplete",
  ]);
  assert.deepEqual(judged({ "cmi.score.scaled": "0.67", "cmi.progress_measure": "1" }), [
    "passed",
    "completed",
  ]);
});

for (const [edition, type, name, response, loose, tight] of [
  [scorm12, "choice", "student_response", "a", "a,c", "{a,c}"],
  [scorm12, "matching", "student_response", "a.a", "a.a,b.b", "{a.a,b.b}"],
  [scorm2004, "fill-in", "learner_response", "CO", "Co", "{case_matters=true}Co"],
]) {
  test(`a ${type} pattern that accepts a wrong answer is a fault`, () => {
    const faults = [loose, tight].map((pattern) => {
      const api = running(edition);
      const fields = {
        id: "q",
        type,
        "correct_responses.0.pattern": pattern,
        [name]: response,
        result: "0.5",
      };
      for (const [field, value] of Object.entries(fields)) api.set(`${I}.${field}`, value);
      api.end("");
      api.session.close();
      return api.session.faults.join();
    });
    assert.match(faults[0], /of q accepts a wrong answer/);
    assert.equal(faults[1], "");
  });
}
