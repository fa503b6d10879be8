// Shows one screen at a time, and keeps the page and the saved state in step with the learner.

import { holds } from "./conditions.js";
import { announce, button, dataOf, fill, find, findAll, icon, make, setWords } from "./dom.js";
import { happen } from "./events.js";
import { Learner } from "./learner.js";
import { Library } from "./library.js";
import { Menu } from "./menu.js";
import { hasDoneAll } from "./outcome.js";
import { closable } from "./overlays.js";
import { showPager } from "./pager.js";
import { resultsScreen } from "./results.js";
import { RESULTS, Route } from "./route.js";
import { fullNumeral, say } from "./words.js";
/** @import { QuestionForm } from "./blocks/question.js" */

/** @typedef {(root: HTMLElement, player: Player, key: string) => void} Behaviour Brings a block to life. */

/** @typedef {(isNext: boolean) => {stays?: boolean, goTo?: string}} Parting Called as the learner leaves. */

/** @type {((stage: HTMLElement, player: Player) => Parting | undefined)[]} For what only some courses have. */
export const ADDITIONS = [];

/** Screens whose events send the learner on in a circle stop after so many. */
const MOST_REDIRECTS = 25;

/** @param {HTMLElement} gone */
const silence = (gone) =>
  findAll("audio, video", gone).forEach((each) => /** @type {HTMLMediaElement} */ (each).pause());

export class Player {
  screen = RESULTS;
  #stage = find(".sy-screen");
  #running = new AbortController();
  #menu = new Menu(this.#running.signal);
  #showing = new AbortController();
  /** @type {(() => void)[]} */
  #listeners = [];
  /** @type {string[]} The blocks that actions have shown since the last commit. */
  #revealed = [];
  /** @type {Parting[]} */
  #partings = [];
  #saved = "";
  #opening = 0;
  #store;
  #behaviourOf;

  /**
   * @param {Course} course @param {Store} store @param {string | null} saved
   * @param {(block: HTMLElement) => Behaviour | undefined} behaviourOf
   */
  constructor(course, store, saved, behaviourOf) {
    this.course = course;
    this.#store = store;
    this.#behaviourOf = behaviourOf;
    this.library = new Library(course.parts);
    this.learner = new Learner(course.variables, saved);
    this.route = new Route(course, this.learner);
  }

  /** Take up what another window has saved, which this one's next save would otherwise wipe out. */
  catchUp() {
    this.#become(this.#store.load());
    this.#saved = String(this.learner);
    this.open(this.screen, { resumes: true, isQuiet: true });
  }

  /** Aborted when the player stops. */
  get whileRunning() {
    return this.#running.signal;
  }

  /** Let go of the page. */
  stop() {
    this.#opening++;
    this.#showing.abort();
    this.#running.abort();
  }

  /** @param {string | null} saved */
  #become(saved) {
    this.learner = new Learner(this.course.variables, saved);
    this.route = new Route(this.course, this.learner);
  }

  /** Aborted when the screen goes. */
  get whileShown() {
    return this.#showing.signal;
  }

  /** @param {() => void} listener Called after each change, until the screen goes. */
  onCommit(listener) {
    this.#listeners.push(listener);
  }

  /**
   * @param {CourseScreen} screen
   * @param {{resumes?: boolean, isQuiet?: boolean, redirects?: number}} how A resumed screen is not entered
   *   again, and a quiet one takes no focus.
   */
  async open(screen, { resumes = false, isQuiet = false, redirects = 0 } = {}) {
    const opening = ++this.#opening;
    const banks = (screen.tasks ?? [])
      .flatMap((task) => task.quiz?.banks ?? [])
      .map((key) => this.route.byKey.get(key));
    this.#stage.setAttribute("aria-busy", "true");
    const loads = [screen, ...banks].map((each) => each && each !== RESULTS && this.library.load(each));
    const isLoaded = (await Promise.allSettled(loads)).every(({ status }) => status === "fulfilled");
    if (opening !== this.#opening) return;
    this.#showing.abort();
    [this.screen, this.#showing, this.#listeners] = [screen, new AbortController(), []];
    this.#partings = [];
    const { learner } = this;
    if (isLoaded && !resumes) {
      learner.at = screen.key;
      if (screen !== RESULTS) learner.visited.add(screen.key);
    }
    const outcome = isLoaded && !resumes && screen !== RESULTS ? this.#happen([["enter"]]) : undefined;
    if (outcome?.goTo && redirects < MOST_REDIRECTS)
      return void this.open(this.#landing(outcome.goTo), { isQuiet, redirects: redirects + 1 });

    if (isLoaded) this.#mount();
    else
      fill(
        this.#stage,
        make("h1", { tabindex: "-1" }, say("not_loaded")),
        button("sy-button", () => this.open(screen), say("try_again")),
      );
    this.#stage.removeAttribute("aria-busy");
    this.#frame(isQuiet);
    if (outcome) this.#toggleLayers(outcome.shown);
    this.commit();
  }

  #mount() {
    // On a platform, starting over would undo the limits on attempts. A new attempt is the platform's to give.
    const startOver = this.#store.answered ? undefined : () => this.#startOver();
    if (this.screen === RESULTS)
      return fill(this.#stage, ...resultsScreen(this.route, startOver, this.#store.passMark));
    fill(this.#stage, document.importNode(this.library.content(this.screen.key), true));
    for (const layer of findAll("dialog", this.#stage)) closable(layer).onclose = () => silence(layer);
    for (const block of findAll(".sy-block", this.#stage))
      this.#behaviourOf(block)?.(block, this, block.dataset.key ?? "");
    this.#partings = ADDITIONS.flatMap((add) => add(this.#stage, this) ?? []);
  }

  /** @param {boolean} isQuiet Set what surrounds a screen that has just opened. */
  #frame(isQuiet) {
    const { screen, course } = this;
    const heading = find("h1", this.#stage);
    this.#stage.dataset.id = screen.id;
    document.title = `${heading.textContent} · ${course.title}`;
    find(".sy-cover").hidden = screen !== this.route.pages()[0];
    if (location.hash !== `#${screen.id}`)
      history[isQuiet ? "replaceState" : "pushState"](null, "", `#${screen.id}`);
    if (isQuiet) return;
    this.#menu.dismiss();
    scrollTo(0, 0);
    heading.focus({ preventScroll: true });
  }

  #startOver() {
    const { language } = this.learner;
    this.#become(null);
    this.learner.language = language;
    this.open(this.route.pages()[0] ?? RESULTS);
  }

  #events() {
    return [...(this.screen.events ?? []), ...this.course.events];
  }

  /** @param {Happening[]} happenings @param {Action[]} [actions] */
  #happen(happenings, actions) {
    const { isComplete } = this.learner;
    const outcome = happen(this.#events(), this.learner, happenings, actions);
    if (this.course.tracking.completion !== "action") this.learner.isComplete = isComplete;
    return outcome;
  }

  /** @param {QuestionForm} form @param {Reply} reply @param {Fraction | null} share */
  answer(form, reply, share) {
    this.learner.answer(form.key, reply, share);
    this.#store.answered?.(form, reply, share);
  }

  /** @param {string} key */
  #landing(key) {
    return this.route.landing(this.route.byKey.get(key) ?? RESULTS);
  }

  /** @param {Map<string, boolean>} shown */
  #toggleLayers(shown) {
    for (const layer of this.#stage.querySelectorAll("dialog")) {
      const isShown = shown.get(layer.dataset.layer ?? "");
      if (isShown === false) layer.close();
      else if (isShown && !layer.open) layer.showModal();
    }
  }

  /** @param {Happening[]} happenings @param {Action[]} [actions] @returns The screen that they lead to. */
  react(happenings, actions) {
    const { goTo, shown } = this.#happen(happenings, actions);
    this.#toggleLayers(shown);
    this.#revealed.push(...shown.keys());
    return goTo;
  }

  /** @param {Happening[]} happenings @param {Action[]} [actions] React, and go where that leads. */
  act(happenings, actions) {
    const goTo = this.react(happenings, actions);
    if (goTo) this.follow(goTo);
    else this.commit();
  }

  /** @param {string} key @param {string[]} [trail] By default, Back will return here. */
  follow(key, trail) {
    if (this.#stage.hasAttribute("aria-busy")) return;
    for (const part of this.#partings) part(false);
    const instead = this.screen === RESULTS ? undefined : this.react([["leave"]]);
    if (trail) this.learner.trail = trail;
    else this.learner.leave(this.screen.key);
    this.open(this.#landing(instead ?? key));
  }

  next() {
    const [{ stays, goTo } = {}] = this.#partings.map((part) => part(true));
    if (stays) return;
    if (!holds(this.screen.requires, this.learner)) return announce(say("requires"));
    // Otherwise a learner could step past the consequence of their answer.
    const owed = findAll("[data-owed]", this.#stage).find((each) => !each.closest("[hidden]"));
    if (owed) return owed.click();
    const key = this.react([["next"]]) ?? goTo ?? this.route.after(this.screen)?.key;
    if (key === RESULTS.key) this.learner.visited.add(key);
    if (key) this.follow(key);
    else this.commit();
  }

  back() {
    const before = this.route.before(this.screen);
    if (before) this.follow(before.screen.key, before.trail);
  }

  /** @param {string} key A question or quiz. @param {boolean} forgets Whether the way is good only once. */
  onwardButton(key, forgets) {
    const screen = this.learner.onward.get(key);
    const go = () => {
      if (forgets) this.learner.onward.delete(key);
      this.learner.owed.delete(key);
      this.follow(screen ?? "");
    };
    if (!screen) return;
    const control = button("sy-button", go, say("continue"), icon("next"));
    control.toggleAttribute("data-owed", this.learner.owed.has(key));
    return control;
  }

  /** Show and save the learner's state. */
  commit() {
    const { learner, route } = this;
    if (this.whileRunning.aborted) return;
    this.#showBlocks();
    for (const each of findAll("[data-variable]")) {
      const value = learner.value(each.dataset.variable ?? "");
      const words = typeof value === "boolean" ? say(value ? "yes" : "no") : value;
      setWords(each, typeof words === "number" ? fullNumeral(words) : words);
    }
    if (this.course.tracking.completion !== "action") learner.isComplete ||= hasDoneAll(route);
    showPager(
      route,
      this.screen,
      this.#events().some((event) => event.when === "next"),
    );
    this.#menu.update(route, this.screen);
    for (const listener of this.#listeners) listener();
    if (this.#saved !== String(learner)) this.#store.save((this.#saved = String(learner)), route);
  }

  #showBlocks() {
    const { learner } = this;
    const [focused, revealed] = [document.activeElement, this.#revealed.splice(0)];
    const tasks = new Set(
      this.screen.tasks
        ?.filter((task) => task.optional || this.screen.role !== "page")
        .map((task) => task.key),
    );
    for (const block of findAll(".sy-block", this.#stage)) {
      const [key, wasHidden] = [block.dataset.key ?? "", block.hidden];
      block.hidden =
        !(learner.shown.get(key) ?? !("hidden" in block.dataset)) || !holds(dataOf(block, "if"), learner);
      if (block.hidden) silence(block);
      if (block.hidden && block.contains(focused)) find("h1", this.#stage).focus({ preventScroll: true });
      if (wasHidden && !block.hidden && revealed.includes(key)) announce(block.innerText);
      if (tasks.has(key) && !block.closest("[hidden], dialog:not([open])")) learner.met.add(key);
    }
  }
}
