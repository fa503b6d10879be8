// Which screens a learner has, and which follows which.

import { holds } from "./conditions.js";
/** @import { Learner } from "./learner.js" */

/** @type {CourseScreen} It follows the last page. No id has a ~. */
export const RESULTS = { id: "~results", key: "~results", title: "", role: "page", section: -1, part: -1 };

export class Route {
  /** @param {Course} course @param {Learner} learner */
  constructor(course, learner) {
    this.course = course;
    this.learner = learner;
    this.byKey = new Map([...course.screens, RESULTS].map((screen) => [screen.key, screen]));
  }

  /** @param {CourseScreen} screen */
  isOffered(screen) {
    return screen.role !== "bank" && holds(screen.if, this.learner);
  }

  /** The pages of this learner's menu. */
  pages() {
    return this.course.screens.filter((screen) => screen.role === "page" && this.isOffered(screen));
  }

  /** @param {CourseScreen} screen Where Next leads, if nothing intervenes. */
  after(screen) {
    if (screen.next) return this.byKey.get(screen.next);
    return screen.role === "page" && screen !== RESULTS ? this.#pageAfter(screen) : undefined;
  }

  /** @param {CourseScreen} screen */
  #pageAfter(screen) {
    const later = this.course.screens.slice(this.course.screens.indexOf(screen) + 1);
    return later.find((each) => each.role === "page" && this.isOffered(each)) ?? RESULTS;
  }

  /** @param {CourseScreen} screen It, or if it is passed over the first one after it that is not. */
  landing(screen) {
    const passed = new Set();
    while (!this.isOffered(screen)) {
      if (passed.has(screen)) return this.#pageAfter(screen);
      passed.add(screen);
      screen = this.after(screen) ?? this.#pageAfter(screen);
    }
    return screen;
  }

  /** The screens that the menu, the search and an address may open. */
  unlocked() {
    const { learner } = this;
    const open = new Set([RESULTS]);
    let isBarred = false;
    for (const screen of this.course.screens) {
      if (!this.isOffered(screen)) continue;
      if (learner.visited.has(screen.key) || (screen.role === "page" && !isBarred)) open.add(screen);
      if (screen.role === "page") isBarred ||= this.course.isLinear || !holds(screen.requires, learner);
    }
    return open;
  }

  /** @param {CourseScreen} screen Where Back leads, and the trail that is left there. */
  before(screen) {
    const trail = [...this.learner.trail];
    while (trail.length) {
      const earlier = this.byKey.get(trail.pop() ?? "");
      if (earlier && earlier !== screen && this.isOffered(earlier)) return { screen: earlier, trail };
    }
    const { screens } = this.course;
    const open = this.unlocked();
    const earlier = screens.slice(0, screen === RESULTS ? undefined : screens.indexOf(screen));
    const page = earlier.reverse().find((each) => each.role === "page" && open.has(each));
    return page && { screen: page, trail };
  }

  /** In whole percent. */
  progress() {
    const pages = this.pages();
    const seen = pages.filter((page) => this.learner.visited.has(page.key));
    return pages.length ? Math.floor((100 * seen.length) / pages.length) : 0;
  }
}
