// The behaviour of blocks that present.

import { copyOf, dataOf, fill, find, findAll, iconButton, idOf, make, targetOf } from "../dom.js";
import { openDialog, openTip } from "../overlays.js";
import { LOCALE, numeral, say } from "../words.js";
/** @import { Behaviour } from "../player.js" */

/** @type {(event: KeyboardEvent) => number} 1 for the arrow that points onward in reading order, or -1. */
const arrowStep = ({ key }) =>
  (Number(key === "ArrowRight") - Number(key === "ArrowLeft")) * (document.dir === "rtl" ? -1 : 1);

/** @type {Behaviour} */
export const tabsBlock = (root) => {
  const [tabs, panels] = ["tab", "tabpanel"].map((role) =>
    findAll(`.sy-tabs > [role=${role}], .sy-tabs > [role=tablist] > [role=${role}]`, root),
  );
  /** @param {number} chosen */
  const choose = (chosen) =>
    tabs.forEach((tab, at) => {
      tab.setAttribute("aria-selected", String(at === chosen));
      tab.tabIndex = at === chosen ? 0 : -1;
      panels[at].hidden = at !== chosen;
    });
  tabs.forEach((tab, at) => {
    tab.setAttribute("aria-controls", idOf(panels[at]));
    panels[at].setAttribute("aria-labelledby", idOf(tab));
    tab.onclick = () => choose(at);
    tab.onkeydown = (event) => {
      const to =
        { Home: 0, End: tabs.length - 1 }[event.key] ?? (at + arrowStep(event) + tabs.length) % tabs.length;
      if (to === at) return;
      event.preventDefault();
      choose(to);
      tabs[to].focus();
    };
  });
  choose(0);
};

/** @type {Behaviour} */
export const flipCardsBlock = (root) => {
  for (const card of findAll(".sy-flip", root)) {
    const [front, back, turn] = findAll(":scope > *", card);
    turn.setAttribute("aria-describedby", idOf(front));
    card.onclick = (event) => {
      if (targetOf(event, "a")) return;
      const isTurned = card.toggleAttribute("data-turned");
      [front.inert, back.inert] = [isTurned, !isTurned];
      turn.setAttribute("aria-pressed", String(isTurned));
      turn.setAttribute("aria-describedby", idOf(isTurned ? back : front));
      if (isTurned) back.focus({ preventScroll: true });
    };
  }
};

/** @type {Behaviour} */
export const galleryBlock = (root) => {
  const figures = findAll(".sy-gallery > figure", root);
  /** @param {number} at */
  const enlarge = (at) => {
    const [shown, place] = [make("figure", { class: "sy-figure", "aria-live": "polite" }), make("span", {})];
    /** @param {number} step */
    const turn = (step) => {
      at = (at + step + figures.length) % figures.length;
      fill(shown, ...findAll(":scope > button > img, figcaption", figures[at]).map(copyOf));
      /** @type {HTMLImageElement} As large as fits, with no white backing beside it. */
      const image = find("img", shown);
      image.onload = () => (image.style.width = `${(62 * image.naturalWidth) / image.naturalHeight}vh`);
      fill(place, say("place", { number: at + 1, total: figures.length }));
    };
    const [back, next] = [
      iconButton("back", say("previous_picture"), () => turn(-1)),
      iconButton("next", say("next_picture"), () => turn(1)),
    ];
    turn(0);
    const dialog = openDialog(
      find("img", shown).getAttribute("alt") ?? "",
      shown,
      make("div", { class: "sy-leaf" }, back, place, next),
    );
    dialog.onkeydown = (event) => void (arrowStep(event) && turn(arrowStep(event)));
  };
  figures.forEach((figure, at) => (find("button", figure).onclick = () => enlarge(at)));
};

/** @type {Behaviour} */
export const hotspotsBlock = (root, player) => {
  for (const spot of findAll(".sy-spot", root)) {
    spot.onclick = () => {
      spot.dataset.seen = "";
      openTip(spot, copyOf(/** @type {HTMLElement} */ (spot.nextElementSibling)));
      player.act([], dataOf(spot, "do"));
    };
  }
};

/** @type {Behaviour} */
export const recordingBlock = (root, player, key) => {
  /** @type {HTMLMediaElement} */
  const recording = find("audio, video", root);
  recording.onended = () => player.act([["end", key]]);
  // A browser draws no captions for sound alone.
  const [line, track] = [root.querySelector(".sy-cue"), recording.textTracks[0]];
  // WebKit ignores a track's default attribute.
  if (track) track.mode = line ? "hidden" : "showing";
  if (!line || !track) return;
  track.oncuechange = () =>
    fill(line, ...Array.from(track.activeCues ?? [], (cue) => /** @type {VTTCue} */ (cue).getCueAsHTML()));
};

/** @type {Behaviour} */
export const downloadBlock = (root) => {
  const size = find("[data-bytes]", root);
  const kilobytes = Math.ceil(dataOf(size, "bytes") / 1000);
  const [amount, unit] = kilobytes < 1000 ? [kilobytes, "kilobyte"] : [kilobytes / 1000, "megabyte"];
  size.textContent = numeral(amount, { style: "unit", unit, maximumFractionDigits: 1 });
};

/** @type {Behaviour} */
export const glossaryBlock = (root) => {
  const [list, { compare }] = [find("dl", root), new Intl.Collator(LOCALE)];
  list.append(
    ...[...list.children].sort((a, b) => compare(a.children[0].textContent, b.children[0].textContent)),
  );
};
