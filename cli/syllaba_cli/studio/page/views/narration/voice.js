// Choosing a language's voice, and hearing it first.

import { isRejection } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { languageName, plain } from "../../core/words.js";
import { runApproved } from "../../ui/approval.js";
import { button, field, select } from "../../ui/controls.js";
import { ask } from "../../ui/dialogs.js";
import { serviceLine } from "../../ui/services.js";
import { banner, progress } from "../../ui/states.js";
/** @import { Course } from "../../core/course.js" */

/** @typedef {{voice: string, speaker?: string | null, speed: number}} Voice */
/** @typedef {{voice: string, licence: string, download_mb: number, speakers?: number, some_speakers?: string[]}} Offered */

const SERVICE = "service:";
const SPEEDS = [0.8, 0.9, 1, 1.1, 1.2];

/** @type {AudioContext | undefined} */
let sounding;
export const hush = () => void (sounding?.close(), (sounding = undefined));

/** @type {(course: Course, language: string, voice: Voice, status: HTMLElement) => Promise<void>} */
export const playSample = async (course, language, voice, status) => {
  const working = progress("Making a sample");
  fill(status, working.element);
  const args = { language, ...voice };
  const sample = await runApproved(course, "narration_sample", args, working.options).finally(() =>
    fill(status),
  );
  if (!sample || !status.isConnected) return;
  hush();
  // The page may load no sound from an address of its own, so it is decoded here.
  const context = (sounding = new AudioContext());
  const bytes = Uint8Array.from(atob(sample.audio), (each) => each.charCodeAt(0));
  const source = new AudioBufferSourceNode(context, { buffer: await context.decodeAudioData(bytes.buffer) });
  const stop = () => (sounding === context && hush(), fill(status));
  source.onended = stop;
  source.connect(context.destination);
  source.start();
  fill(
    status,
    h(
      "div",
      { class: "row" },
      h("q", { class: "muted grow", dir: "auto" }, sample.text),
      button("Stop", stop),
    ),
  );
};

/** @param {string} licence It may be, or hold, the address of one. */
const linked = (licence) =>
  licence
    .split(/(https?:\/\/\S*[\w/])/)
    .map((part, at) =>
      at % 2 ? h("a", { href: part, target: "_blank", rel: "noopener noreferrer" }, part) : part,
    );

/** @param {Course} course @param {string} language @param {Voice | null} now @returns Whether one was chosen. */
export const chooseVoice = async (course, language, now) => {
  /** @type {{voices: Offered[], engine: string, notes: string[]}} */
  const { voices, engine, notes } = await course
    .run("narrate", { action: "voices", language })
    .catch((error) => {
      if (!isRejection(error, "missing-extra", "bad-model")) throw error;
      return { voices: [], notes: [`${error.message} ${error.hint}`] };
    });
  const isServed = now?.voice.startsWith(SERVICE);
  /** @type {[string, string][]} */
  const choices = voices.map(({ voice, download_mb }) => [
    voice,
    voice + (download_mb ? ` (${download_mb} MB)` : ""),
  ]);
  const isListed = voices.some((each) => each.voice === now?.voice);
  if (now && !isServed && !isListed) choices.unshift([now.voice, now.voice]);
  choices.push([SERVICE, "A voice of your speech service"]);
  const title = `The voice for ${languageName(language)}`;
  const service = serviceLine("speech");
  const about = h("p", { class: "muted optional narration-words" });
  const status = h("div", { class: "optional", role: "status" });
  const name = h("input", { spellcheck: "false", value: isServed ? now?.voice.slice(SERVICE.length) : "" });
  const speaker = h("input", { spellcheck: "false", value: now?.speaker ?? "" });
  const nameField = field("Its name at the service", name);
  const speakerField = field("Speaker", speaker);
  const describe = () => {
    const offered = voices.find((each) => each.voice === list.value);
    name.required = list.value === SERVICE;
    nameField.hidden = service.element.hidden = !name.required;
    speakerField.hidden = !offered?.speakers;
    speaker.placeholder = offered?.some_speakers?.join(", ") ?? "";
    fill(about, offered && ["Licence of its recordings: ", linked(offered.licence), `. Engine: ${engine}.`]);
  };
  const list = select(choices, isServed ? SERVICE : (now?.voice ?? choices[0][0]), describe, {
    required: true,
  });
  const speeds = [...new Set([...SPEEDS, now?.speed ?? 1])].sort();
  const speed = select(
    speeds.map((each) => [String(each), `${each}×`]),
    String(now?.speed ?? 1),
    () => {},
  );
  const chosen = () => ({
    voice: list.value + (name.required ? name.value.trim() : ""),
    ...(!speakerField.hidden && speaker.value.trim() && { speaker: speaker.value.trim() }),
    speed: Number(speed.value),
  });
  const save = async () => {
    const { voices: all } = (await course.run("read", { id: "course" })).element;
    const { speed, ...rest } = chosen();
    const voice = speed === 1 ? rest : { ...rest, speed };
    await course.run("update", {
      id: "course",
      set: { voices: { ...all, [language]: voice } },
      expect: { voices: all ?? null },
    });
    return true;
  };
  describe();
  const play = () => playSample(course, language, chosen(), status).finally(service.refresh);
  const hear = button("Hear a sample", () => name.reportValidity() && play(), { icon: "sound" });
  // How a service's voice is written in a file is of no use in this form.
  const gaps = notes.filter((each) => !each.includes(SERVICE)).map(plain);
  const others =
    "A speech service may have one. You can also give a screen a recording, in its form. With neither, learners get the transcript.";
  const content = [
    choices.length === 1 && !isServed
      ? banner("warning", `No voice was found for ${languageName(language)}`, ...gaps, others)
      : gaps.length > 0 && banner("warning", "Some voices are not listed", ...gaps),
    field("Voice", list),
    about,
    service.element,
    nameField,
    speakerField,
    field("Speed", speed),
    h("div", {}, hear),
    status,
  ];
  const isChosen = await ask(title, content, "Use this voice", save);
  hush();
  return Boolean(isChosen);
};
