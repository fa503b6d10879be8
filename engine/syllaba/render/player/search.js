// Searches the screens that the learner may open. It reads the screens themselves, so there is no index.

import { holds } from "./conditions.js";
import { dataOf, fill, find, findAll, make } from "./dom.js";
import { excerpt, folded } from "./matches.js";
import { say } from "./words.js";
/** @import { Player } from "./player.js" */

const MOST_HITS = 30;
/** What would give an answer away. */
const UNSEARCHED = "h1, dialog, fieldset, .sy-hint";

/** @param {Player} player */
export const startSearch = (player) => {
  /** @type {HTMLInputElement} */
  const field = find(".sy-search input");
  /** @type {Map<CourseScreen, {text: string, plain: string}>} */
  const known = new Map();

  /** @param {CourseScreen} screen */
  const read = async (screen) => {
    await player.library.load(screen);
    const content = player.library.content(screen.key);
    const optional = findAll("[data-if], [data-hidden]", content);
    for (const each of findAll(UNSEARCHED, content)) each.remove();
    for (const block of optional) {
      const isShown = player.learner.shown.get(block.dataset.key ?? "") ?? !("hidden" in block.dataset);
      if (!isShown || !holds(dataOf(block, "if"), player.learner)) block.remove();
    }
    for (const each of findAll("div, p, li, td, th, dt, button, summary", content)) each.append(" ");
    const text = (content.textContent ?? "").replace(/\s+/g, " ").trim();
    const found = { text, plain: folded(`${screen.title} ${text}`) };
    if (!optional.length) known.set(screen, found);
    return found;
  };

  field.oninput = async () => {
    const query = field.value;
    const words = folded(query).split(/\s+/).filter(Boolean);
    const hits = [];
    for (const screen of words.length ? player.route.unlocked() : []) {
      const found = known.get(screen) ?? (screen.part < 0 ? null : await read(screen).catch(() => null));
      if (field.value !== query) return;
      if (found && words.every((word) => found.plain.includes(word))) {
        hits.push({
          screen,
          text: found.text,
          rank: words.filter((word) => folded(screen.title).includes(word)).length,
        });
      }
    }
    const rows = hits
      .sort((a, b) => b.rank - a.rank)
      .slice(0, MOST_HITS)
      .map(({ screen, text }) => {
        const [before, match, after] = excerpt(text, words[0]);
        const context = make("span", { dir: "auto" }, before, match && make("mark", {}, match), after);
        return make(
          "li",
          {},
          make(
            "a",
            { href: `#${screen.id}`, "data-jump": screen.key },
            make("strong", {}, screen.title),
            context,
          ),
        );
      });
    fill(find(".sy-hits"), ...rows);
    fill(find(".sy-found"), words.length > 0 && say("found", { number: hits.length }));
    find(".sy-outline").hidden = words.length > 0;
  };
};
