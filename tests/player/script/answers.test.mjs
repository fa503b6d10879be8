import assert from "node:assert/strict";
import { test } from "node:test";

import { toText } from "../../../engine/syllaba/render/player/fraction.js";
import { grade, isWhole } from "../../../engine/syllaba/render/player/grading.js";
import { excerpt, folded } from "../../../engine/syllaba/render/player/matches.js";
import { disordered, displaced, shuffled } from "../../../engine/syllaba/render/player/shuffle.js";
import { readNumber } from "../../../engine/syllaba/render/player/typed.js";

const share = (spec, reply, partial = true) => toText(grade(spec, reply, partial, "en").share);
const accepts = (answer, typed, exact = []) =>
  share({ kind: "typed", answers: [[answer]], exact }, [typed]) === "1/1";

test("ticking every option earns nothing, however many are right", () => {
  const options = [..."abcdef"];
  for (let right = 1; right < options.length; right++) {
    assert.equal(
      share({ kind: "choice", multiple: true, options: 6, right: options.slice(0, right) }, options),
      "0/1",
    );
  }
});

test("a multiple choice earns its right picks less its wrong ones", () => {
  const spec = { kind: "choice", multiple: true, options: 5, right: ["a", "b", "c"] };
  assert.deepEqual(
    ["abc", "ab", "abd", "d"].map((picks) => share(spec, [...picks])),
    ["1/1", "2/3", "1/6", "0/1"],
  );
  assert.equal(share(spec, ["a", "b"], false), "0/1");
  assert.equal(share({ ...spec, multiple: false }, ["b"]), "1/1");
});

test("a poll has no grade", () => {
  assert.equal(grade({ kind: "choice", options: 2, right: [] }, ["a"], true, "en").share, null);
});

test("a typed answer may differ in each way, unless that way must be exact", () => {
  const cases = [
    ["case", "Straße", "STRASSE"],
    ["case", "İstanbul", "istanbul"],
    ["spacing", "hand washing", " handwashing "],
    ["unicode", "caf\u00e9", "cafe\u0301"],
    ["unicode", "CO₂", "ＣＯ2"],
    ["apostrophe", "l'eau", "l’eau"],
  ];
  for (const [way, answer, typed] of cases) {
    assert.deepEqual([accepts(answer, typed), accepts(answer, typed, [way])], [true, false], typed);
  }
  assert.ok(accepts("2.5", "2,5"));
  for (const [answer, typed] of [
    ["café", "cafe"],
    ["10²", "102"],
    ["12", "1 2"],
    ["", ""],
  ])
    assert.ok(!accepts(answer, typed), typed);
});

test("numbers are read as people type them", () => {
  const cases = [
    ["2,5", "en", 2.5],
    ["2.5", "de", 2.5],
    ["0,125", "en", 0.125],
    ["1,500", "en", 1500],
    ["1,500", "de", 1.5],
    ["1.500", "de", 1500],
    ["1.234,5", "en", 1234.5],
    ["1,234,567", "de", 1234567],
    ["1 234,5", "fr", 1234.5],
    ["−18 °C", "en", -18],
    ["٢٫٥", "ar", 2.5],
    ["１２", "ja", 12],
    ...["", "two", "1,2,3", "1e999", "0x10"].map((text) => [text, "en", null]),
  ];
  for (const [text, language, expected] of cases)
    assert.equal(readNumber(text, language, "°C"), expected, text);
});

test("a tolerance includes its ends exactly", () => {
  const spec = { kind: "number", answer: 0.3, tolerance: 0.1, unit: "" };
  assert.deepEqual(
    ["0.2", "0.4", "0.4000001", "-0.3"].map((typed) => share(spec, [typed])),
    ["1/1", "1/1", "0/1", "0/1"],
  );
});

test("each part in its place earns its share, and a reply with a gap is not whole", () => {
  const spec = {
    kind: "sorting",
    places: [
      ["a", "x"],
      ["b", "x"],
      ["c", "y"],
    ],
  };
  assert.equal(share(spec, ["a=x", "b=y", "c=y"]), "2/3");
  assert.deepEqual(
    [["a=x"], ["a=x", "b=y", "c=y"]].map((reply) => isWhole(spec, reply, "en")),
    [false, true],
  );
});

test("shuffling is even, and nothing to order starts in its place", () => {
  const counts = new Map();
  for (let seed = 0; seed < 6000; seed++) {
    const order = shuffled([..."abc"], String(seed), String).join("");
    counts.set(order, (counts.get(order) ?? 0) + 1);
    assert.equal(disordered([..."ab"], String(seed), String).join(""), "ba");
    assert.match(displaced([..."abcd"], String(seed), String).join(""), /^[bcd][acd][abd][abc]$/);
  }
  assert.equal(counts.size, 6);
  for (const count of counts.values()) assert.ok(Math.abs(count - 1000) < 120, String(count));
});

test("an excerpt marks the words as they are written", () => {
  assert.deepEqual(excerpt("Le ﬁn CAFÉ noir", folded("cafe")), ["Le ﬁn ", "CAFÉ", " noir"]);
  assert.equal(excerpt("اغسل يَدَيْك جيدا", folded("يديك"))[1], "يَدَيْك");
});
