// Puts a player on the page, and another in its place when the language changes.

import {
  downloadBlock,
  flipCardsBlock,
  galleryBlock,
  glossaryBlock,
  hotspotsBlock,
  recordingBlock,
  tabsBlock,
} from "./blocks/content.js";
import { buttonBlock, inputBlock, objectBlock } from "./blocks/interaction.js";
import { questionBlock } from "./blocks/question.js";
import { quizBlock } from "./blocks/quiz.js";
import { find, findAll, targetOf } from "./dom.js";
import { Languages, bestLanguage } from "./languages.js";
import { Learner } from "./learner.js";
import { folded } from "./matches.js";
import { notify } from "./notice.js";
import { openTip } from "./overlays.js";
import { Player } from "./player.js";
import { RESULTS } from "./route.js";
import { startSearch } from "./search.js";
import { speak } from "./words.js";
/** @import { Behaviour } from "./player.js" */

/** @type {Record<string, Behaviour>} A question is known by its form, and other blocks need no script. */
const BEHAVIOURS = {
  audio: recordingBlock,
  button: buttonBlock,
  download: downloadBlock,
  flip_cards: flipCardsBlock,
  gallery: galleryBlock,
  glossary: glossaryBlock,
  hotspots: hotspotsBlock,
  input: inputBlock,
  object: objectBlock,
  quiz: quizBlock,
  tabs: tabsBlock,
  video: recordingBlock,
};

/** @param {HTMLElement} link To a footnote, or to a heading by its words. */
const followAnchor = (link) => {
  /** @param {string} text */
  const letters = (text) => folded(text).replace(/[^\p{L}\p{N}]/gu, "");
  const name = decodeURI(link.dataset.anchor?.replace(/%(?![\da-f]{2})/gi, "%25") ?? "");
  const target =
    findAll("[id]", link.closest(".sy-block") ?? document).find((each) => each.id === `note:${name}`) ??
    findAll(".sy-screen :is(h1, h2, h3, h4, h5, h6)").find(
      (each) => letters(each.textContent) === letters(name),
    );
  target?.setAttribute("tabindex", "-1");
  target?.focus();
};

/** @param {MouseEvent} event @param {Player} player */
const followLink = (event, player) => {
  const link = targetOf(event, "[data-go], [data-jump], [data-term], [data-anchor], .sy-skip");
  if (!link) return;
  event.preventDefault();
  const { go, jump, term, anchor } = link.dataset;
  const { content } = /** @type {HTMLTemplateElement} */ (find(".sy-terms"));
  const definition = findAll("[data-key]", content).find((each) => each.dataset.key === term);
  if (go) player.follow(go);
  else if (jump) player.follow(jump, []);
  else if (anchor !== undefined) followAnchor(link);
  else if (!definition) find("h1").focus();
  else {
    openTip(link, document.importNode(definition, true));
    player.commit();
  }
};

/** @param {KeyboardEvent} event */
const pressTerm = (event) => {
  const term = event.key === " " && targetOf(event, ".sy-term");
  if (!term) return;
  event.preventDefault();
  term.click();
};

/** @type {(store: Store, saved: string | null, isPreview: boolean) => Player} */
const startPlayer = (store, saved, isPreview) => {
  const course = window.syllabaCourse;
  const player = new Player(course, store, saved, (block) =>
    block.firstElementChild?.matches(".sy-question") ? questionBlock : BEHAVIOURS[block.dataset.type ?? ""],
  );
  if (isPreview) Object.assign(window, { syllabaPlayer: player });
  const addressed = () => {
    const screen = [...course.screens, RESULTS].find((each) => `#${each.id}` === location.hash);
    return screen && (isPreview || player.route.unlocked().has(screen)) ? screen : undefined;
  };
  const followAddress = () => {
    const screen = addressed();
    if (!screen) history.replaceState(null, "", `#${player.screen.id}`);
    else if (isPreview) player.open(screen);
    else if (screen !== player.screen) player.follow(screen.key, []);
  };

  find(".sy-next").onclick = () => player.next();
  find(".sy-back").onclick = () => player.back();
  const signal = player.whileRunning;
  addEventListener("click", (event) => followLink(event, player), { signal });
  addEventListener("keydown", pressTerm, { signal });
  addEventListener("hashchange", followAddress, { signal });
  startSearch(player);
  notify();

  const { route, learner } = player;
  const bookmark = route.byKey.get(learner.at);
  const first = addressed() ?? (bookmark && route.landing(bookmark)) ?? route.pages()[0] ?? RESULTS;
  player.open(first, { resumes: first === bookmark, isQuiet: true });
  return player;
};

/** @param {Store} store @param {boolean} isPreview Whether any screen may be opened. */
export const startCourse = async (store, isPreview = false) => {
  const languages = new Languages();
  /** @type {Player} */
  let player;
  let asked = "";

  /** @param {string | null} saved */
  const play = (saved) => {
    player = startPlayer(store, saved, isPreview);
    languages.offer(change);
    store.furnish?.(() => player.stop());
  };
  /** @param {string} tag */
  const change = async (tag) => {
    const course = await languages.load((asked = tag)).catch(() => null);
    if (tag !== asked || player.whileRunning.aborted) return;
    if (!course) return languages.refuse();
    player.stop();
    player.learner.language = tag;
    languages.show(course);
    play(String(player.learner));
    // Its screen may take a while to load, and only then would the player save.
    store.save(String(player.learner), player.route);
    find(".sy-language").focus();
  };

  const saved = store.load();
  const tag = bestLanguage(languages.tags, [new Learner([], saved).language, ...(store.languages ?? [])]);
  const other = tag !== languages.tags[0] && (await languages.load(tag).catch(() => null));
  if (other) languages.show(other);
  else speak(window.syllabaCourse);
  play(saved);
  store.watch?.(() => player.catchUp());
};
