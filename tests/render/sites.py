"""Writes small courses, and builds them."""

import json
import re
from pathlib import Path

from syllaba import Caller, Course

AUTHOR = Caller("human:author")
DOT = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 3"><circle cx="2" cy="1" r="1"/></svg>'


def write_course(root, *screens, files=None, **fields):
    """Each screen is an object, or a list of blocks. Ids that are left out are made."""
    screens = [
        {"id": f"s{at}", "title": f"Screen {at}"} | (each if isinstance(each, dict) else {"blocks": each})
        for at, each in enumerate(screens, 1)
    ]
    course = {"format": 1, "title": "A course"} | fields
    course["sections"] = [{"id": "all", "title": "All", "screens": [each["id"] for each in screens]}]
    documents = {"course.json": course} | {f"screens/{each['id']}.json": each for each in screens}
    numbers = iter(range(1, 10_000))
    texts = {path: json.dumps(_with_ids(each, numbers)) for path, each in documents.items()}
    for path, content in (texts | (files or {})).items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def _with_ids(element, numbers):
    slots = ("blocks", "layers", "events", "questions", "options", "pairs", "items", "categories", "panels")
    return element | {
        slot: [{"id": f"e{next(numbers)}"} | _with_ids(child, numbers) for child in element[slot]]
        for slot in (*slots, "cards", "spots", "pictures")
        if slot in element
    }


def build(root, caller=AUTHOR, progress=None, **arguments):
    with Course.open(root) as course:
        return course.run("syllaba_build", arguments, caller, progress=progress)


def built(root):
    """The folder of a new build."""
    return Path(root, build(root)["out"])


def screens_of(site):
    """Each screen's HTML, by key."""
    parts = (
        re.search(r"fromEntries\((.*)\)\);", each.read_text("utf-8"))[1] for each in site.glob("screens/*")
    )
    return {key: html for part in parts for key, html in json.loads(part)}


def prose(text, **fields):
    return {"type": "text", "text": text} | fields
