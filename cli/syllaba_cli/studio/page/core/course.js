// The open course, as every view shares it.

import { call, isRejection, request } from "./api.js";
import { h } from "./dom.js";
import { onEvent } from "./stream.js";
import { Listeners, Watched, coalesced, isSame } from "./watched.js";
/** @import { Options } from "./api.js" */

/**
 * @typedef {{change: number, batch: string, kind: string, author: string, request: string | null, operation: string, files: string[]}} Change
 * @typedef {{changes: Change[], complete: boolean}} News Unless it is complete, any file may have changed.
 * @typedef {{code: string, severity: string, file: string, element: string | null, message: string, fix: string}} Diagnostic
 * @typedef {{id: string, title: string, screens: string[]}} Section
 * @typedef {{title: string, language: string, translations: string[], sections: Section[], unlisted: string[], unreadable: Diagnostic[]}} Outline
 * @typedef {{id: string, key: string, type: string, label: string, title: string, screen: string | null}} Selected
 *   `label` is its type in plain words, and `title` its first words.
 */

/** @type {(news: News, wanted: (path: string) => boolean) => boolean} */
export const touches = ({ changes, complete }, wanted) =>
  !complete || changes.some(({ files }) => files.some(wanted));

/** @type {(change: Change) => string[]} The ids of the screens whose files it wrote. */
export const screensOf = ({ files }) =>
  files.flatMap((path) => path.match(/^screens\/(.+)\.json$/)?.[1] ?? []);

export class Course {
  /** @type {Watched<Selected | null>} What is chosen in the editor: a block, or else its screen. */
  selection = new Watched(/** @type {Selected | null} */ (null));
  /** @type {Watched<unknown>} Why the course cannot be used at present, as when its folder has been moved. */
  trouble = new Watched(/** @type {unknown} */ (null));
  /** The folder. */
  path = "";
  #media = "";
  /** @type {Listeners<News>} */
  #listeners = new Listeners();
  /** @type {Map<unknown, any>} */
  #kept = new Map();

  /** @param {string} handle @param {AbortSignal} signal Aborted when the course is left. */
  constructor(handle, signal) {
    this.handle = handle;
    this.signal = signal;
    /** @type {Watched<Outline>} Always current. */
    this.outline = new Watched(/** @type {any} */ (null));
  }

  async open() {
    const { signal } = this;
    const greet = async () =>
      ({ media: this.#media, path: this.path } = await request("GET", `/courses/${this.handle}`));
    const read = coalesced(async () => {
      const outline = await this.run("outline");
      if (!isSame(outline, this.outline.value)) this.outline.set(outline);
    });
    /** @param {unknown} error */
    const fail = (error) => isRejection(error, "offline") || this.trouble.set(error);
    /** @param {string} path */
    const bearsOnIt = (path) => /^(course\.json|screens\/|translations\/)/.test(path);
    /** @param {News} news An edit of fields leaves the outline alone, unless they are in course.json. */
    const follow = (news) => {
      const changes = news.changes.filter(
        (each) => each.operation !== "syllaba_update" || each.files.includes("course.json"),
      );
      if (touches({ ...news, changes }, bearsOnIt)) read().catch(fail);
      this.#listeners.tell(news);
    };
    const resume = () =>
      greet().then(() => {
        this.trouble.set(null);
        follow({ changes: [], complete: false });
      }, fail);
    onEvent(
      "change",
      (event) => {
        if (event.course !== this.handle) return;
        if (this.trouble.value) resume();
        else follow(/** @type {any} */ (event));
      },
      signal,
    );
    onEvent("missed", resume, signal);
    // The server follows only the courses that were used last.
    document.addEventListener("visibilitychange", () => document.hidden || resume(), { signal });
    await Promise.all([greet(), read()]);
  }

  /** @template Made @param {(course: Course) => Made} make @returns {Made} A view's own state, made on first use. */
  kept(make) {
    if (!this.#kept.has(make)) this.#kept.set(make, make(this));
    return this.#kept.get(make);
  }

  /** @param {string} name An operation, without `syllaba_`. @param {object} args @param {Options} [options] */
  run(name, args = {}, options) {
    return call(`/courses/${this.handle}/run/syllaba_${name}`, args, options);
  }

  /** @param {(news: News) => unknown} listener Told of anything new in the history. @param {AbortSignal} signal */
  onChange(listener, signal) {
    this.#listeners.add(listener, signal);
  }

  /** @param {string} path Under media/ or theme/. @returns Its address, for an image, a sound or a video. */
  mediaAddress(path) {
    return this.#media + path.split("/").map(encodeURIComponent).join("/");
  }

  /**
   * @param {string} path A file that an operation has written into dist/, or into a tray.
   * @param {string} [ending] What follows the course's title in the download's name. By default the file's own name.
   * @returns The download's name.
   */
  async download(path, ending = path.split(/[\\/]/).pop()) {
    const { address } = await request("POST", `/courses/${this.handle}/downloads`, { path });
    const title = [...this.outline.value.title.toLowerCase()].slice(0, 50).join("");
    const name = [...(title.match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["course"]), ending].join("-");
    h("a", { href: address, download: name }).click();
    return name;
  }
}
