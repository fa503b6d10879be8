// What a learning platform is told, and when. An adapter only puts it in its standard's words.

import { button, fill, find, make } from "../dom.js";
import { Learner } from "../learner.js";
import { notify } from "../notice.js";
import { outcomeOf } from "../outcome.js";
import { RESULTS } from "../route.js";
import { startCourse } from "../start.js";
import { passingStore } from "../storage.js";
import { say } from "../words.js";
import { interactionOf } from "./interactions.js";
import { mergeInto } from "./merging.js";
import { reportedAfter } from "./reported.js";
import { Packer } from "./state.js";
/** @import { Route } from "../route.js" */

/** Many platforms hold the page up while they save, so typing is saved once a second and not at each key. */
const TYPING_DELAY = 1000;
/** Keeps the time and the platform's session fresh, and repeats a save that failed. */
const HEARTBEAT = 60000;
/** A page that goes this soon after the keys for a reload is taken to be reloading. */
const RELOAD_DELAY = 5000;

/** @type {() => () => boolean} Whether a page that is going will be back at once. */
const watchReloads = () => {
  let [isReloading, pressedAt] = [false, -Infinity];
  addEventListener("pageswap", ({ activation }) => (isReloading = activation?.navigationType === "reload"));
  // Firefox has no such event. Within a frame, the keys reload the platform's page too.
  if (!("onpageswap" in window) && top === self)
    addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
      const isReload = key === "F5" || ((ctrlKey || metaKey) && /^r$/i.test(key));
      pressedAt = isReload ? Date.now() : -Infinity;
    });
  return () => isReloading || Date.now() - pressedAt < RELOAD_DELAY;
};

/** Leaves nothing on the page that could be done and not recorded. */
export const showEnded = () => {
  const heading = make("h1", { tabindex: "-1" }, window.syllabaCourse.title);
  document.body.removeAttribute("data-menu");
  const words = make("div", { class: "sy-screen sy-ended" }, heading, make("p", {}, say("ended")));
  fill(document.body, make("main", { class: "sy-page" }, words));
  heading.focus();
};

/** @param {Platform | null} platform Without one the course still works, and says that it records nothing. */
export const startTracking = (platform) => {
  if (!platform) {
    notify("no_platform");
    return startCourse(passingStore());
  }
  const packer = new Packer(/** @type {WrittenLedger} */ (window.syllabaCourse.ledger));
  let earlier = packer.unpack(platform.state);
  let standingNotice = !platform.isRecording ? "not_recorded" : platform.state && !earlier ? "not_read" : "";
  let { reported } = platform;
  /** @type {Route | undefined} */
  let route;
  /** @type {Interaction[]} */
  const interactions = [];
  let [timer, isOver, wasHeld] = [0, false, false];
  let [stopPlayer, catchUp] = [() => {}, () => {}];

  /** @returns {Report | undefined} */
  const report = () => {
    clearTimeout(timer);
    timer = 0;
    if (!route || !platform.isRecording) return;
    const { learner } = route;
    const outcome = outcomeOf(route, platform.passMark);
    const progress = route.progress();
    const isMidway = progress < 100 && !learner.isComplete && !learner.visited.has(RESULTS.key);
    const isEarlyFail = outcome.isPassed === false && !outcome.isFinal && isMidway;
    if (platform.failEnds && isEarlyFail && reported.isPassed !== false) outcome.isPassed = undefined;
    reported = reportedAfter(reported, outcome, learner.isComplete, platform.passMark !== undefined);
    return {
      ...reported,
      isFinal: outcome.isFinal,
      isAllTried: !!outcome.isAllTried,
      progress: reported.isComplete ? 100 : Math.min(progress, 99),
      bookmark: learner.at,
      interactions: interactions.splice(0),
      state: (room) => packer.pack(learner, room),
    };
  };

  const send = async () => {
    const news = !isOver && report();
    if (!news) return true;
    const isSaved = await platform.send(news);
    if (!isOver) notify(isSaved ? standingNotice : "save_failed");
    return isSaved;
  };

  const end = () => {
    isOver = true;
    stopPlayer();
    showEnded();
  };

  const exit = async () => {
    // The first press keeps a learner whose work is not safe, since a later save may still get through.
    const isHeld = !(await send()) && !wasHeld;
    wasHeld = isHeld;
    if (isHeld || isOver) return;
    end();
    await platform.finish(report(), false);
  };

  if (platform.onSavedElsewhere) {
    platform.onSavedElsewhere((base, theirs) => {
      const other = packer.unpack(theirs);
      // Packed and read again, so that it differs from the base only where the learner has done something.
      const mine = route && packer.unpack(packer.pack(route.learner, Infinity));
      if (!route || !mine || !other) return;
      mergeInto(packer.unpack(base) ?? new Learner([]), mine, other);
      earlier = Object.assign(route.learner, mine);
      if (!isOver) catchUp();
      return packer.pack(mine, Infinity);
    });
    addEventListener("focus", send);
  }

  notify(standingNotice);
  setInterval(send, HEARTBEAT);
  addEventListener("online", send);
  // A phone may end a hidden page with no further event, and unload is not run at all.
  document.addEventListener("visibilitychange", () => document.hidden && send());
  const isReloading = watchReloads();
  addEventListener("pagehide", () => {
    if (isOver) return;
    if (isReloading()) {
      send();
      platform.hold?.();
    } else platform.finish(report(), true);
    isOver = true;
  });
  if (platform.isRecording) {
    // An older tab would save what it last knew over this one's work. It says no more to the platform, which
    // may be holding one session for both.
    const tabs = new BroadcastChannel(`syllaba:${location.pathname}`);
    tabs.onmessage = end;
    tabs.postMessage("opened");
  }
  addEventListener("pageshow", ({ persisted }) => persisted && showEnded());

  return startCourse({
    languages: platform.languages,
    passMark: platform.passMark,
    load: () => earlier && String(earlier),
    save(_, current) {
      if (standingNotice === "not_read" && current.learner.trail.length) standingNotice = "";
      route = current;
      const isTyping = document.activeElement?.matches("textarea, input[type=text]");
      if (isTyping && !interactions.length) timer ||= setTimeout(send, TYPING_DELAY);
      else send();
    },
    watch: (changed) => (catchUp = changed),
    answered: (form, reply, share) =>
      platform.isRecording && interactions.push(interactionOf(form, reply, share, packer.question(form.key))),
    furnish(stop) {
      stopPlayer = stop;
      find(".sy-bar").append(button("sy-button sy-quiet sy-exit", exit, say("exit")));
    },
  });
};
