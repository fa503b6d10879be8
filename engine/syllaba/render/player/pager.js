// Back and Next below a screen, and its place in the course above it.

import { holds } from "./conditions.js";
import { fill, find, make, setWords } from "./dom.js";
import { RESULTS } from "./route.js";
import { say } from "./words.js";
/** @import { Route } from "./route.js" */

/** @type {(route: Route, screen: CourseScreen, hasNextEvent: boolean) => void} */
export const showPager = (route, screen, hasNextEvent) => {
  const [next, after, pages] = [find(".sy-next"), route.after(screen), route.pages()];
  const isBarred = !holds(screen.requires, route.learner);
  find(".sy-pager").hidden = false;
  find(".sy-back").hidden = !route.before(screen);
  next.hidden = screen === RESULTS || !(after || hasNextEvent);
  next.setAttribute("aria-disabled", String(isBarred));
  next.setAttribute("aria-describedby", isBarred ? "player:gate" : "");
  find(".sy-gate").hidden = !isBarred || next.hidden;
  setWords(find("span", next), say(after === RESULTS ? "finish" : "next"));
  const place =
    pages.includes(screen) && say("place", { number: pages.indexOf(screen) + 1, total: pages.length });
  const eyebrow = [route.course.sections[screen.section], place];
  fill(find(".sy-eyebrow"), ...eyebrow.map((words) => words && make("bdi", {}, words)));
};
