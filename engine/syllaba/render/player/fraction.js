// Scores are exact, so that no rounding decides who passes.

/** @type {(top: bigint | number, bottom?: bigint | number) => Fraction} */
export const fraction = (top, bottom = 1) => {
  let [a, b] = [BigInt(top), BigInt(bottom)];
  while (b) [a, b] = [b, a % b];
  const divisor = a < 0n ? -a : a;
  return [BigInt(top) / divisor, BigInt(bottom) / divisor];
};

export const ZERO = fraction(0);
export const ONE = fraction(1);

/** @type {(number: number) => Fraction} The number as it is written: 0.1 is a tenth. */
export const exactly = (number) => {
  const [digits, exponent] = number.toExponential().split("e");
  const [whole, decimals = ""] = digits.split(".");
  const shift = Number(exponent) - decimals.length;
  const scale = 10n ** BigInt(Math.abs(shift));
  return shift < 0 ? fraction(BigInt(whole + decimals), scale) : fraction(BigInt(whole + decimals) * scale);
};

/** @type {(a: Fraction, b: Fraction) => Fraction} */
export const plus = (a, b) => fraction(a[0] * b[1] + b[0] * a[1], a[1] * b[1]);

/** @type {(a: Fraction, b: Fraction) => Fraction} */
export const times = (a, b) => fraction(a[0] * b[0], a[1] * b[1]);

/** @type {(a: Fraction, b: Fraction) => boolean} */
export const atLeast = (a, b) => a[0] * b[1] >= b[0] * a[1];

/** @type {(value: Fraction) => number} */
export const toNumber = (value) => Number(value[0]) / Number(value[1]);

/** @type {(value: Fraction) => string} */
export const toText = (value) => value.join("/");

/** @type {(text: string) => Fraction} */
export const fromText = (text) => {
  const [top, bottom] = text.split("/");
  return fraction(BigInt(top), BigInt(bottom));
};
