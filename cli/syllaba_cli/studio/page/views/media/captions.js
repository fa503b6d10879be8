// A recording's captions, edited beside it.

import { isRejection } from "../../core/api.js";
import { arrange, fill, h } from "../../core/dom.js";
import { count } from "../../core/words.js";
import { runApproved } from "../../ui/approval.js";
import { button, field } from "../../ui/controls.js";
import { ask } from "../../ui/dialogs.js";
import { chooseFiles } from "../../ui/files.js";
import { unlessRunning, working } from "../../ui/jobs.js";
import { serviceLine } from "../../ui/services.js";
import { banner, emptyState, errorBanner } from "../../ui/states.js";
import { bringIn, tellDone } from "./actions.js";
import { CueRow, paired } from "./cue.js";
/** @import { Course } from "../../core/course.js" */
/** @import { Cue, Sheet } from "./cue.js" */
/** @import { MediaFile } from "./files.js" */

const NEW_CUE_SECONDS = 3;

/** @param {Course} course @param {HTMLElement} status @param {AbortSignal} signal */
export const captionsPane = (course, status, signal) => {
  const element = h("section", { class: "card stack media-captions", "aria-label": "Captions" });
  const summary = h("p", { class: "muted" });
  const said = h("p", { class: "media-said", dir: "auto" });
  const list = h("ol", { class: "bare media-cues" });
  /** @type {CueRow[]} */
  let rows = [];
  /** @type {HTMLMediaElement | null} */
  let player = null;
  /** @type {MediaFile} */
  let file;
  let [path, version] = ["", ""];
  /** @type {Promise<unknown>} */
  let queue = Promise.resolve();

  /** @type {<Outcome>(work: () => Promise<Outcome>) => Promise<Outcome>} Cues are named by number, so one thing at a time. */
  const inTurn = (work) => {
    const done = queue.then(work);
    queue = done.catch(() => {});
    return done;
  };

  const follow = () => {
    const now = player?.currentTime ?? -1;
    const current = rows.filter((row) => row.mark(now));
    fill(
      said,
      current.map(({ cue }) =>
        h("span", {}, new VTTCue(0, 1, cue.text.replace(/<(?![/\w])/g, "&lt;")).getCueAsHTML()),
      ),
    );
    if (current[0] && !player?.paused && !list.contains(document.activeElement))
      list.scrollTop = current[0].element.offsetTop - list.clientHeight / 3;
  };

  const read = async () => {
    /** @type {{cues: Cue[], problems: number, version: string}} */
    const found = await course.run("media", { path }).catch((error) => {
      if (isRejection(error, "unknown-path")) return { cues: [], problems: 0, version: "" };
      throw error;
    });
    const earlier = paired(rows, found.cues);
    const staying = new Set(earlier);
    const others = rows.filter((row) => !staying.has(row));
    for (const row of others) row.cue = { ...row.cue, cue: 0 };
    // A cue that is still being typed stays, although the file does not have it.
    const unsaved = others.filter((row) => row.isPending);
    rows = [...found.cues.map((cue, at) => earlier[at]?.show(cue) ?? new CueRow(sheet, cue)), ...unsaved];
    version = found.version;
    const faults = found.problems ? `, ${count(found.problems, "problem")}` : "";
    fill(summary, `${count(found.cues.length, "cue")}${faults}`);
    draw();
  };

  const draw = () => {
    rows.sort((one, other) => one.cue.start - other.cue.start);
    arrange(
      list,
      rows.map((row) => row.element),
    );
    arrange(
      element,
      rows.length || version ? [head, ...(version && file.uncaptioned ? [unattached] : []), list] : [offer],
    );
    said.hidden = !rows.length;
    follow();
  };

  /** @type {(captions: string, edit?: object) => Promise<any>} Beside a recording, they become its captions. */
  const use = (captions, edit) =>
    course.run("edit_media", {
      path: captions,
      captions_for: file.path === path ? null : file.path,
      ...edit,
    });

  /** @type {Sheet} */
  const sheet = {
    signal,
    name: () => `${course.handle}:${path}`,
    player: () => player,
    drop(row) {
      const at = rows.indexOf(row);
      rows = rows.filter((each) => each !== row);
      draw();
      ((rows[at] ?? rows[at - 1])?.text.box ?? element.querySelector("button"))?.focus();
    },
    change: (edit) =>
      inTurn(async () => {
        const send = () => use(path, { version, ...edit() });
        const answer = await send().catch(async (error) => {
          if (!isRejection(error, "stale")) throw error;
          return read().then(send);
        });
        await read();
        return answer;
      }),
  };

  const add = () => {
    const now = Math.round((player?.currentTime ?? Infinity) * 10) / 10;
    const before = rows.findLast(({ cue }) => cue.start <= now)?.cue.end ?? 0;
    let start = player ? Math.max(now, before) : before;
    // It goes into the first gap from here on.
    for (const { cue } of rows) if (cue.end > start && cue.start < start + 0.5) start = cue.end;
    const end = Math.min(
      start + NEW_CUE_SECONDS,
      rows.find(({ cue }) => cue.start > start)?.cue.start ?? Infinity,
    );
    const row = new CueRow(sheet, { cue: 0, start, end, text: "" });
    rows.push(row);
    draw();
    row.text.box.focus();
  };

  const shift = async () => {
    const input = h("input", { type: "number", step: "any", required: true, value: "0.5" });
    const help = "A negative number makes them come earlier.";
    const answer = await ask("Shift every cue", field("Seconds", input, help), "Shift", () =>
      sheet.change(() => ({ shift: input.valueAsNumber })),
    );
    if (answer) tellDone(course, "Cues shifted", answer);
  };

  const transcribe = async (service = false) => {
    const answer = await working(status, "Transcribing", (options) =>
      runApproved(course, "transcribe", { path: file.path, service }, options),
    );
    if (answer) tellDone(course, "Transcribed. Check names and numbers.", answer);
  };

  const byService = async () => {
    const about = h("p", { class: "muted" }, "Nothing is sent until you approve.");
    const content = [serviceLine("transcription").element, about];
    if (await ask("Transcribe with a service", content, "Continue", () => true))
      await unlessRunning(status, () => transcribe(true));
  };

  const upload = async () => {
    const chosen = await chooseFiles({ accept: ".vtt,.srt,.sbv" });
    // Named after the recording, they are found with it even while no block has either.
    const stem = path.replace(/^.*\/|\.vtt$/g, "");
    const named = chosen.map((each) => ({ ...each, name: stem + each.name.replace(/^.*(?=\.)/, "") }));
    const made = (await bringIn(course, named, status))?.media[0];
    if (made?.kind === "captions" && file.path !== path) await use(made.path);
  };

  const head = h(
    "div",
    { class: "row wrapping" },
    h("div", { class: "grow" }, h("h2", {}, "Captions"), summary),
    button("Shift", () => void shift()),
    button("Add a cue", add, { icon: "add" }),
  );
  const attach = button("Use these captions", () => use(path));
  const unattached = banner(
    "warning",
    "A block plays this without captions",
    h("div", { class: "row" }, attach),
  );
  const offer = emptyState(
    "text",
    "No captions yet",
    "Learners who cannot hear the sound need them. They also make the transcript.",
    button("Transcribe", () => unlessRunning(status, transcribe), { kind: "primary" }),
    button("Use a service", () => void byService()),
    button("Use a file", upload),
    button("Type them", add),
  );

  /** @param {MediaFile} shown @param {HTMLElement} stage @returns Whether it can have captions. */
  const show = async (shown, stage) => {
    const isRecording = shown.kind === "video" || shown.kind === "audio";
    if (!isRecording && !/\.vtt$/i.test(shown.path)) return false;
    file = shown;
    const own = isRecording ? (shown.captions ?? shown.path.replace(/\.\w+$/, ".vtt")) : shown.path;
    const found = stage.querySelector("video, audio");
    if (found !== player) {
      player = found instanceof HTMLMediaElement ? found : null;
      player?.addEventListener("timeupdate", follow);
      if (player) stage.append(said);
    }
    await inTurn(() => ((path = own), read())).catch((error) => {
      if (!isRejection(error, "unreadable-captions")) throw error;
      fill(element, h("h2", {}, "Captions"), errorBanner(error));
    });
    return true;
  };
  return { element, show };
};
