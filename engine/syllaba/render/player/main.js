// Starts the player on the web.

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
import { folded } from "./matches.js";
import { openTip } from "./overlays.js";
import { Player } from "./player.js";
import { RESULTS } from "./route.js";
import { startSearch } from "./search.js";
import { browserStore, passingStore } from "./storage.js";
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

/** @param {Player} player */
const listenForLinks = (player) =>
  addEventListener("click", (event) => {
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
  });

const startPlayer = () => {
  const course = window.syllabaCourse;
  // A preview opens any screen, and so must record nothing.
  const isPreview = new URLSearchParams(location.search).has("preview");
  const store = isPreview
    ? passingStore()
    : browserStore(`syllaba:${location.pathname.replace(/index\.html$/, "")}`);
  const player = new Player(course, store, (block) =>
    block.firstElementChild?.matches(".sy-question") ? questionBlock : BEHAVIOURS[block.dataset.type ?? ""],
  );
  const addressed = () => {
    const screen = [...course.screens, RESULTS].find((each) => `#${each.id}` === location.hash);
    return screen && (isPreview || player.route.unlocked().has(screen)) ? screen : undefined;
  };

  find(".sy-next").onclick = () => player.next();
  find(".sy-back").onclick = () => player.back();
  listenForLinks(player);
  addEventListener("keydown", (event) => {
    const term = event.key === " " && targetOf(event, ".sy-term");
    if (!term) return;
    event.preventDefault();
    term.click();
  });
  startSearch(player);
  addEventListener("hashchange", () => {
    const screen = addressed();
    if (!screen) history.replaceState(null, "", `#${player.screen.id}`);
    else if (isPreview) player.open(screen);
    else if (screen !== player.screen) player.follow(screen.key, []);
  });

  const { route, learner } = player;
  const bookmark = route.byKey.get(learner.at);
  const first = addressed() ?? (bookmark && route.landing(bookmark)) ?? route.pages()[0] ?? RESULTS;
  player.open(first, { resumes: first === bookmark, isQuiet: true });
};

startPlayer();
