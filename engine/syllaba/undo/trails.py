"""What there is to take back: for each part, its steps in the order of undoing."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from syllaba.course.difference import EXISTS, ID, PLACE, Part, State, Step, keyed, name_of
from syllaba.course.document import Document
from syllaba.journal.past import Run
from syllaba.journal.revision import Files


@dataclass(eq=False)
class Layer:
    """A run of changes, seen in the direction in which it is to be taken back."""

    run: Run
    settled: Collection[Part] = ()
    """Parts that an earlier undo has dealt with."""
    inverted: bool = False
    """Taking back a run's inverse does the run again."""

    @property
    def before(self) -> State:
        return self.run.after if self.inverted else self.run.before

    @property
    def after(self) -> State:
        return self.run.before if self.inverted else self.run.after

    @property
    def old_documents(self) -> dict[str, Document | None]:
        return self.run.new if self.inverted else self.run.old

    @property
    def began(self) -> int:
        """The change before which the course was as `before` has it."""
        return self.run.last + 1 if self.inverted else self.run.first

    @property
    def files(self) -> Files:
        return (
            {path: pair[::-1] for path, pair in self.run.files.items()} if self.inverted else self.run.files
        )

    @property
    def steps(self) -> list[Step]:
        steps = [
            step
            for step in self.run.steps
            if step.part not in self.settled
            and not (
                step.part.aspect == PLACE
                and Part(step.part.key, EXISTS) in self.settled
                and not (step.old and step.new)
            )
        ]
        return [step.inverted() for step in steps] if self.inverted else steps


@dataclass
class Trail:
    steps: list[Step]
    """Steps that nobody came between are joined."""
    newest: Layer
    oldest: Layer

    @property
    def before(self) -> object:
        return self.steps[-1].before

    def extend(self, step: Step, layer: Layer) -> None:
        last = self.steps[-1]
        if step.part.aspect == PLACE:
            if (last.before and last.before[:2]) != (step.after and step.after[:2]):
                return
        elif last.before != step.after:
            self.steps.append(step)
            self.oldest = layer
            return
        self.steps[-1] = Step(step.part, step.before, last.after, step.old, last.new)
        self.oldest = layer


@dataclass
class Trails:
    layers: list[Layer]
    of: dict[Part, Trail] = field(default_factory=dict)
    born: dict[str, dict[str, object]] = field(default_factory=dict)
    """For each element that the changes created: its id and fields as they left them."""
    files: Files = field(default_factory=dict)

    @classmethod
    def along(cls, layers: Iterable[Layer]) -> "Trails":
        """`layers` is in the order of undoing."""
        trails = cls(list(layers))
        for layer in trails.layers:
            for path, (old, new) in layer.files.items():
                trails.files[path] = old, trails.files[path][1] if path in trails.files else new
            for step in layer.steps:
                if trail := trails.of.get(step.part):
                    trail.extend(step, layer)
                else:
                    trails.of[step.part] = Trail([step], layer, layer)
        trails._fold_into_births()
        return trails

    def _fold_into_births(self) -> None:
        """Edits to a new element by the changes that made it are part of making it."""
        for (key, aspect), trail in self.of.items():
            if aspect == EXISTS and not trail.before and (element := trail.oldest.after.elements.get(key)):
                fields = {name: keyed(element, name, trail.oldest.after.names) for name in element.fields}
                self.born[key] = {ID: name_of(element), **fields}
        for (key, aspect), trail in list(self.of.items()):
            born = self.born.get(key)
            if born is not None and aspect not in (EXISTS, PLACE) and trail.before == born.get(aspect):
                born[aspect] = trail.steps.pop().after
                if not trail.steps:
                    del self.of[Part(key, aspect)]

    def unit(self, part: Part) -> Part:
        """The part that decides this one. An element comes and goes together with its place."""
        whole = Part(part.key, EXISTS)
        if part.aspect == PLACE and (trail := self.of.get(whole)) and trail.steps[0].after != trail.before:
            return whole
        return whole if part not in self.of and part.key in self.born else part

    def units(self) -> list[Part]:
        changed = (part for part, trail in self.of.items() if any(s.before != s.after for s in trail.steps))
        return list(dict.fromkeys(map(self.unit, changed)))
