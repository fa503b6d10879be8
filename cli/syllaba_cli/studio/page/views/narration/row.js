// One screen's script, with its state, its cues and its audio.

import { fill, h } from "../../core/dom.js";
import { addressOf, placeOf } from "../../core/route.js";
import { pickElement } from "../../forms/references.js";
import { badge, button } from "../../ui/controls.js";
import { SavedText } from "../../ui/typing.js";
/** @import { Course } from "../../core/course.js" */

/**
 * @typedef {object} Standing
 * @property {string} screen @property {string} title @property {string} state @property {string} script
 * @property {string} speaker_notes
 * @property {{source: string, text: string}} [translation] In another language, unless it has only a recording.
 * @property {string | null} audio @property {string | null} version @property {{id: string, word: string | null}[]} cues
 */

/** @type {Record<string, [name: string, tone: "neutral" | "accent" | "success" | "warning"]>} */
const STATES = {
  current: ["Current", "success"],
  untimed: ["Not timed", "accent"],
  stale: ["Out of date", "warning"],
  missing: ["No audio", "warning"],
  untranslated: ["To translate", "neutral"],
  silent: ["No script", "neutral"],
};

/** @param {Course} course @param {string} language @param {boolean} isSource @param {Standing} standing @param {AbortSignal} signal */
export const scriptRow = (course, language, isSource, standing, signal) => {
  const id = standing.screen;
  const link = h("a", { href: addressOf(placeOf(id)), class: "clipped" });
  const script = h("textarea", {
    dir: "auto",
    lang: language,
    rows: 1,
    placeholder: isSource ? "What is spoken on this screen" : "",
  });
  const [state, cues] = [h("span"), h("div", { class: "row wrapping grow" })];
  const original = h("p", { class: "muted optional narration-words", dir: "auto" });
  const audio = h("audio", { controls: true, preload: "metadata" });
  /** @param {Standing} now */
  const textOf = (now) => (isSource ? now.script : (now.translation?.text ?? ""));
  /** The original as it read when typing began. */
  let source = standing.translation?.source ?? "";
  /** @type {(text: string, base: string) => import("../../ui/unsaved.js").Call} */
  const callFor = (text, base) =>
    isSource
      ? ["update", { id, set: { narration: text || null }, expect: { narration: base } }]
      : ["translation_reword", { language, shown: { id, field: "narration", source, text: base }, text }];
  /** @param {string} text @param {string} base */
  const save = async (text, base) => {
    const answer = await course.run(...callFor(text, base));
    return isSource ? text : answer.row.text;
  };
  const name = `${course.handle}:script:${language}:${id}`;
  const field = new SavedText(name, script, textOf(standing), save, signal, callFor);
  const cue = async () => {
    const [text, from] = [script.value, script.selectionStart];
    await field.commit();
    const chosen = await pickElement(course, { to: ["block", "layer"], near: id });
    if (chosen)
      await course.run("narration_cue", { id: chosen.id, screen: id, at: [...text.slice(0, from)].length });
  };
  const cueButton = button("Cue at the cursor", cue, { kind: "quiet", icon: "event" });
  const element = h(
    "li",
    { class: "card stack tight narration-row" },
    h("div", { class: "row" }, h("h2", { class: "grow" }, link), state),
    original,
    script,
    field.trouble,
    h("div", { class: "row wrapping small-controls narration-tools" }, audio, cues, cueButton),
  );
  /** @param {Standing} now */
  const show = (now) => {
    const title = now.title || id;
    fill(link, title);
    fill(state, badge(...STATES[now.state]));
    state.title = now.state === "untimed" ? "It plays, with captions and cues at estimated times." : "";
    field.show(textOf(now));
    if (!field.isTyped) source = now.translation?.source ?? "";
    fill(original, now.state === "untranslated" && now.translation?.source);
    script.hidden = !isSource && !now.translation;
    script.ariaLabel = `Script of ${title}`;
    audio.ariaLabel = `Narration of ${title}`;
    audio.hidden = !now.audio;
    const address = now.audio && `${course.mediaAddress(now.audio)}?${now.version}`;
    if (!address) audio.pause();
    else if (audio.getAttribute("src") !== address) audio.src = address;
    cueButton.hidden = !isSource || now.state === "silent";
    fill(
      cues,
      now.cues.map(({ id, word }) =>
        badge(word ? `${id} at “${word}”` : `${id} has lost its word`, word ? "neutral" : "warning"),
      ),
    );
  };
  return { element, show, saved: field.commit };
};
