// Finds words in text, whatever their case and accents.

/** @type {(text: string) => string} */
export const folded = (text) =>
  text
    .normalize("NFKD")
    .replace(/[\p{M}\u0640]/gu, "")
    .toLowerCase()
    .replaceAll("ς", "σ");

/** @type {(text: string, word: string) => [before: string, match: string, after: string]} */
export const excerpt = (text, word) => {
  const letters = [...text];
  // Folding changes lengths, so each folded unit notes the letter that it came from.
  const origins = letters.flatMap((letter, at) => Array(folded(letter).length).fill(at));
  const found = letters.map(folded).join("").indexOf(word);
  const [start, end] = found < 0 ? [0, 0] : [origins[found], origins[found + word.length] ?? letters.length];
  const [from, to] = [Math.max(0, start - 30), end + 70];
  return [
    (from ? "…" : "") + letters.slice(from, start).join(""),
    letters.slice(start, end).join(""),
    letters.slice(end, to).join("") + (to < letters.length ? "…" : ""),
  ];
};
