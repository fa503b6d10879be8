/** @import { Learner } from "./learner.js" */

/** @type {(condition: Condition | undefined, learner: Learner) => boolean} No condition always holds. */
export const holds = (condition, learner) => {
  if (!condition) return true;
  const { all, any, not, visited, answered, correct, passed, variable = "" } = condition;
  if (all) return all.every((each) => holds(each, learner));
  if (any) return any.some((each) => holds(each, learner));
  if (not) return !holds(not, learner);
  if (visited) return learner.visited.has(visited);
  if (answered) return learner.answers.has(answered) || learner.quiz(answered).attempts > 0;
  if (correct) return !!learner.answers.get(correct)?.isRight;
  if (passed) return !!learner.quiz(passed).best?.isPassed;
  const value = learner.value(variable);
  const { equals, not_equals, above, below, at_least, at_most } = condition;
  return (
    (equals === undefined || value === equals) &&
    (not_equals === undefined || value !== not_equals) &&
    (above === undefined || Number(value) > above) &&
    (below === undefined || Number(value) < below) &&
    (at_least === undefined || Number(value) >= at_least) &&
    (at_most === undefined || Number(value) <= at_most)
  );
};
