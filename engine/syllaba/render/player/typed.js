// What a learner types.

const NUMBERING_ZEROS = [0x660, 0x6f0, 0x966, 0x9e6, 0xe50];

/** @type {(text: string) => string} */
const latinDigits = (text) =>
  text.replace(/\p{Nd}/gu, (digit) => {
    const code = digit.charCodeAt(0);
    const zero = NUMBERING_ZEROS.find((each) => code >= each && code < each + 10);
    return zero ? String(code - zero) : digit;
  });

/** @type {(text: string) => string} A raised digit stays raised: 10² is not 102. */
const plainForm = (text) =>
  latinDigits(text.replace(/[^²³¹⁰⁴-⁹]+/g, (run) => run.normalize("NFKC")))
    .replace(/\p{Cf}/gu, "")
    .replace(/[\u2010-\u2013\u2212]/g, "-");

/** @type {(text: string, exact: string[]) => string} Two answers are the same if this is. */
export const comparable = (text, exact) => {
  if (!exact.includes("apostrophe")) text = text.replace(/[‘’‛ʼ`´′]/g, "'");
  if (!exact.includes("unicode")) text = plainForm(text);
  // By way of capitals, ß equals ss and ς equals σ. A Turkish İ leaves a dot behind.
  if (!exact.includes("case")) text = text.toLowerCase().toUpperCase().replaceAll("I\u0307", "I");
  if (!exact.includes("spacing")) {
    text = text.replace(/(\d)\s+(?=\d)|\s+/g, (_, digit) => (digit ? `${digit} ` : ""));
  }
  return text.trim().replace(/(\d),(?=\d)/g, "$1.");
};

/**
 * A comma or a point is decimal, unless it can only part thousands. The course's language decides 1,500.
 * @type {(text: string, language: string, unit?: string) => number | null}
 */
export const readNumber = (text, language, unit = "") => {
  const [typed, suffix] = [text, unit].map((each) =>
    plainForm(each)
      .replace(/[\s'’٬]/g, "")
      .toLowerCase(),
  );
  let digits = (suffix && typed.endsWith(suffix) ? typed.slice(0, -suffix.length) : typed).replace("،", ",");
  const decimal = (0.5).toLocaleString(language).includes(",") ? "," : ".";
  const grouped = /^[+-]?[1-9]\d{0,2}([.,])(?:\d{2,3}\1)*\d{3}((?!\1)[.,]\d*)?$/.exec(digits);
  if (grouped && (grouped[1] !== decimal || grouped[2] || digits.split(decimal).length > 2)) {
    digits = digits.replaceAll(grouped[1], "");
  }
  digits = digits.replace(/[,٫]/, ".");
  const isNumber = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/.test(digits) && Number.isFinite(Number(digits));
  return isNumber ? Number(digits) : null;
};
