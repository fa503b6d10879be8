"""Agents, people and editors work at random, and undo must keep its promises after every step.

The oracle knows nothing of keys or the journal. Every element carries a tag that never changes, and every
sentence a number that is written once, so the files alone show who wrote what and whether it is still there.
SYLLABA_STEPS sets the length of the run.
"""

import json
import os
import re
import shutil
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)

from syllaba import Rejected
from tests.builders import Workshop

STEPS = int(os.environ.get("SYLLABA_STEPS", 1200))
RUN = 40
IDS = ["ant", "bee", "cat", "dog", "eel", "fox", "gnu", "hen", "ibis", "jay", "kiwi", "lynx"]
WORDS = [
    "amber",
    "birch",
    "cedar",
    "delta",
    "ember",
    "fjord",
    "grove",
    "heath",
    "inlet",
    "jetty",
    "knoll",
    "ledge",
    "marsh",
    "nook",
    "oasis",
    "plain",
]
WAYS = ["reword", "link", "insert", "reword", "delete"]
pick = st.integers(0, 999)
actors = st.sampled_from(["one", "one", "two", "human", "editor", "editor"])
totals = Counter()


@dataclass
class Snapshot:
    files: dict
    sentences: Counter = field(default_factory=Counter)
    ids: dict = field(default_factory=dict)
    parents: dict = field(default_factory=dict)
    links: dict = field(default_factory=dict)
    """For each sentence with a link: the tag of the screen that it leads to."""

    @classmethod
    def of(cls, files):
        self = cls(files)
        screens = [json.loads(content) for path, content in files.items() if path.startswith("screens/")]
        tags = {each["id"]: tag(each) for each in screens}
        for section in json.loads(files["course.json"])["sections"]:
            self.parents |= {tags[id]: section["id"] for id in section["screens"]}
        for screen in screens:
            for element in (screen, *screen["blocks"]):
                assert tag(element) not in self.ids, "an element stands twice"
                self.ids[tag(element)] = element["id"]
                self.sentences.update(re.findall(r"[sT]\d+", wording(element)))
                self.links |= {
                    s: tags[id] for s, id in re.findall(r"(s\d+)[^.]*\(screen:(\w+)\)", wording(element))
                }
            self.parents |= {tag(block): tag(screen) for block in screen["blocks"]}
        self.sentences.update(re.findall(r"s\d+", files.get("theme/style.css", b"").decode()))
        return self

    def facts(self):
        """Everything that an edit can bring about."""
        named = {("id", *each) for each in self.ids.items()}
        return {*self.sentences, *named, *(("in", *each) for each in self.parents.items())}


def wording(element):
    return element.get("text", element.get("title"))


def tag(element):
    return re.search(r"T\d+", wording(element))[0]


@dataclass
class Record:
    """What the oracle knows of a batch."""

    before: Snapshot
    after: Snapshot
    made: set = field(default_factory=set)
    took: set = field(default_factory=set)
    interrupted: bool = False
    tried: bool = False


class Authors(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.root = Path(tempfile.mkdtemp())
        self.count = 0
        (self.root / "screens").mkdir()
        (self.root / "theme").mkdir()
        sections = [
            {"id": "first", "title": "A", "screens": ["ant", "bee"]},
            {"id": "last", "title": "B", "screens": []},
        ]
        self.save("course.json", {"format": 1, "title": "Course", "sections": sections})
        self.save("screens/ant.json", self.screen("ant", ["cat", "dog"]))
        self.save("screens/bee.json", self.screen("bee", ["eel"]))
        self.course = Workshop(self.root)
        self.authors = {"human": self.course.human}
        for chat in ("one", "two"):
            self.authors[chat] = self.course.author(f"agent:{chat}", chat=chat)
            self.authors[chat].run("mark", request="Begin")
        self.now = Snapshot.of(self.course.files())
        self.records, self.meant, self.newest = {}, {}, None

    def teardown(self):
        self.course.engine.close()
        shutil.rmtree(self.root)

    def save(self, path, data):
        (self.root / path).write_text(
            json.dumps(data, indent=[None, 1, 4, "\t"][self.count % 4]), encoding="utf-8"
        )

    def sentence(self, letter="s", link=None):
        self.count += 1
        words = " ".join(
            WORDS[self.count * step % 16]
            + str(self.count * step % 97).translate({48 + d: 97 + d for d in range(10)})
            for step in (3, 7, 11)
        )
        return f"{letter}{self.count} {words}{f' [go](screen:{link})' if link else ''}."

    def block(self, id):
        return {"id": id, "type": "text", "text": " ".join(self.sentence(letter) for letter in "Tsss")}

    def screen(self, id, blocks):
        return {"id": id, "title": self.sentence("T"), "blocks": [self.block(each) for each in blocks]}

    def blocks(self):
        return sorted(
            (block["id"], id) for id, each in self.course.screens().items() for block in each["blocks"]
        )

    def free_ids(self):
        return [id for id in IDS if id not in self.now.ids.values()]

    def edit(self, actor, by_tool, by_hand):
        """Make one edit, and note what it did for each batch that it went into."""
        head = self.course.history(limit=1)
        if actor == "editor":
            by_hand()
            newest = self.course.history(limit=5)
            batches = [
                each["id"] for each in newest if not head or int(each["id"][1:]) > int(head[0]["id"][1:])
            ]
            assert len(batches) <= 1, "one edit became several batches"
        else:
            try:
                batches = [by_tool(self.authors[actor])["batch"]]
            except Rejected as rejection:
                assert rejection.code == "still-referred-to"
                batches = []
        self.note(next(iter(batches), None))

    def note(self, batch):
        before, self.now = self.now, Snapshot.of(self.course.files())
        assert self.course.errors() == []
        assert max(self.now.sentences.values(), default=1) == 1, "a sentence stands twice"
        for sentence, target in self.now.links.items():
            assert self.meant.setdefault(sentence, target) == target, "a link leads to another screen"
        totals["steps"] += 1
        if batch is None:
            assert self.now.files == before.files
            return
        record = self.records.setdefault(batch, Record(before, before))
        record.interrupted |= record.after.files != before.files
        record.after = self.now
        record.made |= self.now.facts() - before.facts()
        record.took |= before.facts() - self.now.facts()
        self.newest = batch

    @rule(chat=st.sampled_from(["one", "two"]))
    def begin_a_turn(self, chat):
        self.authors[chat].run("mark", request="Go on")
        self.note(None)

    @initialize(edits=st.lists(st.tuples(actors, pick, pick), min_size=4, max_size=8))
    def start_with_overlapping_work(self, edits):
        for actor, which, at in edits:
            self.edit_a_sentence(actor=actor, which=which, at=at, how=choose(WAYS, which + at))

    @precondition(lambda self: self.blocks())
    @rule(actor=actors, which=pick, at=pick, how=st.sampled_from(WAYS))
    def edit_a_sentence(self, actor, which, at, how):
        id, screen = choose(self.blocks(), which)
        sentences = re.findall(r"\S[^.]*\.", self.course.block(id)["text"])
        link = choose(sorted(self.course.screens()), at // 7) if how == "link" else None
        at = 1 + at % len(sentences)
        sentences[at : at + (how in ("reword", "delete"))] = [self.sentence(link=link)] * (how != "delete")
        text = " ".join(sentences)

        def by_hand():
            with self.course.editing(screen) as data:
                next(each for each in data["blocks"] if each["id"] == id)["text"] = text

        if text != self.course.block(id)["text"]:
            self.edit(actor, lambda author: author.update(id, text=text), by_hand)

    @rule(actor=actors, at=pick, replace=st.booleans())
    def edit_the_stylesheet(self, actor, at, replace):
        lines = self.now.files.get("theme/style.css", b"").decode().splitlines(keepends=True)
        at %= len(lines) + 1
        lines[at : at + replace] = [f"/* {self.sentence()} */\n"]
        text, file = "".join(lines), self.root / "theme/style.css"
        self.edit(
            actor,
            lambda author: author.write("theme/style.css", text),
            lambda: file.write_bytes(text.encode()),
        )

    @precondition(lambda self: self.free_ids() and self.course.screens())
    @rule(actor=actors, which=pick, name=pick, at=pick)
    def add_a_block(self, actor, which, name, at):
        screen = choose(sorted(self.course.screens()), which)
        block, before = self.block(self.id_for(actor, name)), choose([*self.course.ids(screen), None], at)

        def by_hand():
            with self.course.editing(screen) as data:
                data["blocks"].insert(at % (len(data["blocks"]) + 1), block)

        self.edit(actor, lambda author: author.add(screen, block, before=before), by_hand)

    def id_for(self, actor, number):
        """An id typed again in an editor means the element that had it, so editors take new ones."""
        self.count += 1
        return f"new{self.count}" if actor == "editor" else choose(self.free_ids(), number)

    @precondition(lambda self: len(self.free_ids()) > 1)
    @rule(actor=actors, section=st.sampled_from(["first", "last"]), name=pick)
    def add_a_screen(self, actor, section, name):
        screen = self.screen(self.id_for(actor, name), [self.id_for(actor, name + 1)])

        def by_hand():
            self.save(f"screens/{screen['id']}.json", screen)
            with self.course.editing("course.json") as data:
                data["sections"][section == "last"]["screens"].append(screen["id"])

        self.edit(actor, lambda author: author.add(section, screen), by_hand)

    @precondition(lambda self: self.blocks())
    @rule(actor=actors, which=pick, to=st.none() | pick, at=pick)
    def move_or_remove_a_block(self, actor, which, to, at):
        id, source = choose(self.blocks(), which)
        block, target = (
            self.course.block(id),
            None if to is None else choose(sorted(self.course.screens()), to),
        )
        before = target and choose([*(each for each in self.course.ids(target) if each != id), None], at)

        def by_hand():
            with self.course.editing(source) as data:
                data["blocks"].remove(block)
            if target:
                with self.course.editing(target) as data:
                    data["blocks"].insert(at % (len(data["blocks"]) + 1), block)

        self.edit(
            actor,
            lambda author: author.move(id, parent=target, before=before) if target else author.remove(id),
            by_hand,
        )

    @precondition(lambda self: self.course.screens())
    @rule(
        actor=actors.filter(lambda actor: actor != "editor"),
        which=pick,
        to=st.sampled_from(["first", "last", None]),
        at=pick,
    )
    def move_or_remove_a_screen(self, actor, which, to, at):
        id = choose(sorted(self.course.screens()), which)
        before = to and choose([*self.course.outline()[to], None], at)
        self.edit(
            actor, lambda author: author.move(id, parent=to, before=before) if to else author.remove(id), None
        )

    @precondition(lambda self: self.free_ids() and self.now.ids)
    @rule(actor=actors, which=pick, name=pick)
    def rename(self, actor, which, name):
        id, to = choose(sorted(self.now.ids.values()), which), self.id_for(actor, name)

        def by_hand():
            for path, content in self.now.files.items():
                renamed = re.sub(rf'(?<!"key": )"{id}"', f'"{to}"', content.decode()).replace(
                    f":{id})", f":{to})"
                )
                if renamed.encode() != content:
                    (self.root / path).unlink()
                    (self.root / path.replace(f"/{id}.", f"/{to}.")).write_bytes(renamed.encode())

        self.edit(actor, lambda author: author.rename(id, to), by_hand)

    @precondition(lambda self: self.records)
    @rule(which=pick)
    def undo_recent_work(self, which):
        self.undo(which=which, recent=True, then_redo=False)

    @precondition(lambda self: self.records)
    @rule(which=pick, recent=st.booleans(), then_redo=st.booleans())
    def undo(self, which, recent, then_redo):
        waiting = [batch for batch, record in self.records.items() if not record.tried]
        batch = choose(waiting[-4:] if recent and waiting else list(self.records), which)
        record, before = self.records[batch], self.now
        is_untouched = batch == self.newest and not (record.interrupted or record.tried)
        plan = self.course.human.undo(batch, dry_run=True)
        assert self.course.files() == before.files

        answer = self.course.human.undo(batch)

        self.note(answer["batch"])
        assert (plan["reverted"], plan["kept"]) == (answer["reverted"], answer["kept"])
        assert before.facts() - self.now.facts() <= record.made, "a later edit was lost"
        assert self.now.facts() - before.facts() <= record.took, (
            "something came back that the batch did not take"
        )
        if is_untouched:
            assert (self.now.files, answer["kept"]) == (record.before.files, [])
        elif not (answer["kept"] or record.tried):
            assert not (record.made - record.took) & self.now.sentences.keys(), (
                "work stayed without being listed"
            )
        totals.update(
            undos=1,
            exact=is_untouched,
            around_later_work=bool(answer["batch"]) and not is_untouched,
            kept=bool(answer["kept"]),
        )
        record.tried = True
        if answer["batch"] and then_redo:
            self.note(self.course.human.undo(answer["batch"])["batch"])
            self.records[answer["batch"]].tried = True
            assert self.now.files == before.files

    @precondition(lambda self: self.records)
    @rule()
    def undo_past_an_unrelated_edit(self):
        """The exact bytes must also come back when they have to be worked out."""
        batch, record = self.newest, self.records[self.newest]
        if record.interrupted or record.tried:
            return
        self.course.human.write("objects/note.txt", self.sentence("x"))
        self.now = Snapshot.of(self.course.files())
        answer = self.course.human.undo(batch)
        record.tried = True
        self.note(answer["batch"])
        note = {"objects/note.txt": self.now.files["objects/note.txt"]}
        assert (self.now.files, answer["kept"]) == (record.before.files | note, [])
        totals.update(undos=1, exact=1)


def choose(items, number):
    return items[number % len(items)]


def test_undo_keeps_its_promises_whatever_people_and_agents_do():
    options = settings(
        max_examples=STEPS // RUN,
        stateful_step_count=RUN,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(seed(int(os.environ.get("SYLLABA_SEED", 1)))(Authors), settings=options)
    print(dict(totals))
    assert min(totals["exact"], totals["around_later_work"], totals["kept"]) > 0
