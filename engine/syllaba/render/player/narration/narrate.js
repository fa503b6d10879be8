// Brings a screen's narration to life. Only a narrated course has this in its script.

import { button, dataOf, fill, find, findAll, make, setWords } from "../dom.js";
import { ADDITIONS } from "../player.js";
import { say } from "../words.js";
import { listening, playButton, soundControls, startSound } from "./controls.js";
import { Timeline } from "./timeline.js";
/** @import { Player } from "../player.js" */
/** @import { Step } from "./timeline.js" */

/** @typedef {{captions: [start: number, end: number, text: string][], steps: Step[], estimate?: number}} Narrated */

/** @type {(stage: HTMLElement, audio: HTMLAudioElement, given: Narrated, timeline: Timeline, player: Player) => HTMLElement} */
const soundBar = (stage, audio, { captions, estimate }, timeline, player) => {
  const caption = make("p", { class: "sy-caption", "aria-hidden": "true", hidden: "" });
  const now = () => (estimate ? (audio.currentTime * estimate) / audio.duration || 0 : audio.currentTime);
  const show = () => {
    const time = now();
    const words = captions.find(([start, end]) => start <= time && time < end)?.[2] ?? "";
    timeline.veil(audio.paused ? null : time);
    caption.hidden = !listening.hasCaptions || !captions.length || audio.ended || (audio.paused && !time);
    setWords(caption, words);
  };
  const follow = () => {
    if (player.whileShown.aborted || !audio.isConnected) return;
    if (!audio.paused || audio.ended) timeline.advance(audio.ended ? Infinity : now(), audio.seeking);
    show();
  };
  let frame = 0;
  // The browser tells the time only four times a second, and draws no frames for a tab that is hidden.
  const tick = () => {
    cancelAnimationFrame(frame);
    follow();
    if (!audio.paused) frame = requestAnimationFrame(tick);
  };
  for (const name of ["play", "pause", "timeupdate"]) audio.addEventListener(name, tick);
  audio.onseeking = () => {
    timeline.advance(now() || -1, true);
    show();
  };
  const options = { capture: true, signal: player.whileShown };
  /** @param {Event} event Two voices at once help nobody. */
  const giveWay = ({ target }) => {
    for (const each of stage.querySelectorAll("audio, video"))
      if ((each === audio) !== (target === audio)) /** @type {HTMLMediaElement} */ (each).pause();
  };
  stage.addEventListener("play", giveWay, options);
  // What is behind an open layer cannot be reached, and sound must always be stoppable.
  for (const layer of findAll("dialog", stage)) find(".sy-close", layer).before(playButton(audio));
  return make("div", { class: "sy-sound-bar" }, caption, soundControls(audio, show, captions.length > 0));
};

ADDITIONS.push((stage, player) => {
  const root = /** @type {HTMLElement | null} */ (stage.querySelector(":scope > .sy-narration"));
  if (!root) return;
  /** @type {Narrated} */
  const given = dataOf(root, "narration");
  const [timeline, audio] = [new Timeline(stage, player, given.steps), root.querySelector("audio")];
  const settle = () => {
    const goTo = timeline.record(Infinity);
    player.act([], goTo ? [{ go_to: goTo }] : []);
  };
  const skip = button(
    "sy-button sy-quiet sy-unheard",
    () => {
      audio?.pause();
      find("h1", stage).focus({ preventScroll: true });
      settle();
    },
    say("skip_narration"),
  );
  const offered = findAll("[data-opens]", stage);
  for (const each of offered) each.onclick = () => player.act([], [{ show: each.dataset.opens }]);
  root.append(skip);
  timeline.record(-1);
  timeline.showAll();
  player.onCommit(() => {
    skip.hidden = !timeline.isOwing;
    for (const each of offered) each.hidden = !timeline.offers(each.dataset.opens ?? "");
    if (timeline.showAll()) player.commit();
  });
  if (audio) {
    const bar = soundBar(stage, audio, given, timeline, player);
    root.before(bar);
    bar.setAttribute("role", "group");
    bar.ariaLabel = say("narration");
    audio.onerror = () => {
      fill(bar, make("p", { class: "sy-aside", role: "status" }, say("no_sound")));
      timeline.veil(null);
    };
    player.whileShown.addEventListener("abort", () => audio.pause());
    if (listening.playsOn) startSound(audio);
  }
  return (isNext) => {
    const seen = () => findAll(".sy-block:not([hidden]), dialog[open]", stage).length;
    const before = seen();
    const goTo = timeline.record(Infinity) ?? timeline.destination;
    if (!isNext) return {};
    player.commit();
    return { stays: seen() > before, goTo };
  };
});
