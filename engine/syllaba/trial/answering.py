"""How a learner answers a question or sits a quiz, and whether the page's verdict is the one that is due."""

from fractions import Fraction
from typing import TYPE_CHECKING

from syllaba.render.nodes import Node
from syllaba.trial.reckoning import Reckoning
from syllaba.trial.replies import Reply, options_for, reply_to
from syllaba.trial.sight import Shown, Stuck

if TYPE_CHECKING:
    from syllaba.trial.learner import Learner


class Answering:
    def __init__(self, learner: "Learner", reckoning: Reckoning | None) -> None:
        self._learner, self._reckoning = learner, reckoning
        self._sittings: dict[str, dict[str, Fraction | None]] = {}

    def answer(self, block: Node, rightly: bool) -> None:
        learner, shown = self._learner, self._shown(block.key)
        if block.type == "quiz" and shown and not shown.asking:
            self._sittings.pop(block.key, None)
            learner.do("onward", block.key)
            return
        if (asked := (shown and shown.asking) or block.key) not in learner.syllabus.blocks:
            raise Stuck(f"the package asks {asked}, which the course does not have now")
        question = learner.syllabus.blocks[asked]
        reply = self._reply(question, rightly)
        learner.do("answer", block.key, reply.filling, reply.parts)
        is_right = None if reply.share is None else reply.share == 1
        after = self._shown(block.key)
        self._reckon(question, {True: "correct", False: "incorrect", None: ""}[is_right], reply)
        if block.type != "quiz":
            learner.diary.answered(block.key, reply.share)
        else:
            self._sittings.setdefault(block.key, {})[question.key] = reply.share
            if after and after.asking == question.key:
                raise Stuck(f"the quiz {block.id} does not take the answer to {question.id}")
            if after and after.asking:
                return
            is_right = learner.diary.sat(block, self._sittings.pop(block.key)).is_passed
            self._reckon(block, "pass" if is_right else "fail")
            is_practice = not block.pass_mark and learner.syllabus.completion != "pass"
            if is_practice and after and after.mark == "given":
                return
        if after and is_right is not None and (after.mark == "right") != is_right:
            learner.disagreements.append(
                f"The page marked {block.id} as {after.mark or 'not answered'}, and by the course's files"
                f" the learner got it {'right' if is_right else 'wrong'}."
            )

    def _reply(self, question: Node, rightly: bool) -> Reply:
        if question.type != "choice":
            return reply_to(question, rightly)
        options = sorted(options_for(question, rightly), key=lambda each: -self._learner.appeal(each.do))
        effects = [each.do for each in options]
        option = self._learner.choices.pick(question.key, options, effects) if any(effects) else options[0]
        return reply_to(question, rightly, option)

    def _shown(self, key: str) -> Shown | None:
        return next((each for each in self._learner.sight.blocks if each.key == key), None)

    def _reckon(self, block: Node, verdict: str, reply: Reply | None = None) -> None:
        if self._reckoning:
            options = block.options if reply and block.type == "choice" else ()
            chosen = (each for each in options if reply and each.key in reply.parts)
            self._reckoning.answered(block.key, verdict, [action for each in chosen for action in each.do])
