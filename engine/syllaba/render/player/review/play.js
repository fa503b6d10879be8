// Starts the player in a review copy. It shares the player's scope, and the comment layer has its own.

import { targetOf } from "../dom.js";
import { startCourse } from "../start.js";
import { passingStore } from "../storage.js";
import { carriedAddress, carryInto } from "./carried.js";
import { layOutEverything } from "./everything.js";

const startReviewCopy = () => {
  const course = window.syllabaCourse;
  course.parts = course.parts.map(carriedAddress);
  course.isLinear = false;
  carryInto(document.body);
  startCourse(passingStore(), true);

  /** @type {import("../player.js").Player} */
  const player = Reflect.get(window, "syllabaPlayer");
  const content = player.library.content.bind(player.library);
  player.library.content = (key) => {
    const screen = content(key);
    const showsAll = key === player.screen.key && "everything" in document.body.dataset;
    carryInto(screen);
    if (showsAll) layOutEverything(screen, player);
    return screen;
  };
  // The player's own links never lead to a bank.
  addEventListener("click", (event) => {
    const bank = player.route.byKey.get(targetOf(event, "a[data-bank]")?.dataset.bank ?? "");
    if (!bank) return;
    event.preventDefault();
    player.open(bank, { redirects: Infinity });
  });
};

startReviewCopy();
