// Loads screens when they are needed, a part of the course at a time.

import { make } from "./dom.js";

export class Library {
  /** @type {Map<string, string>} */
  #html = new Map();
  /** @type {Map<number, Promise<unknown>>} */
  #loading = new Map();
  #parts;

  /** @param {string[]} parts */
  constructor(parts) {
    this.#parts = parts;
    window.syllabaPart = (screens) =>
      Object.entries(screens).forEach(([key, html]) => this.#html.set(key, html));
  }

  /** @param {CourseScreen} screen */
  load({ part }) {
    const loading =
      this.#loading.get(part) ??
      new Promise((resolve, reject) => {
        const script = make("script", { src: this.#parts[part] });
        script.onload = resolve;
        script.onerror = () => {
          this.#loading.delete(part);
          reject(new Error(`${this.#parts[part]} did not load`));
        };
        document.head.append(script);
      });
    this.#loading.set(part, loading);
    return loading;
  }

  /** @param {string} key A loaded screen's elements. They fetch nothing until they are in the page. */
  content(key) {
    const template = document.createElement("template");
    template.innerHTML = this.#html.get(key) ?? "";
    return template.content;
  }
}
