"""Finds the passages of the skills and the manual that answer a question."""

import math
import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from syllaba.teaching.pages import Page, all_pages, find_page

_PASSAGE = 900
_SHOWN = 5
_LEAST_COVER = 0.55
"""A match has this share of the query's words, by weight."""
_LEAST_SCORE = 0.4
"""And this share of the best match's score."""
_FILLER = "a an and are can do does for how i in is it me my of on or should the to what when where why with"


def consult(query: str | None = None, page: str | None = None) -> dict[str, Any]:
    """A page, the matches for a query, or with neither the index. A query that is a page's name opens it."""
    pages, query = all_pages(), (query or "").strip()
    if page or any(each.name == query for each in pages):
        return opened(find_page(page or query, pages))
    if not query:
        return {"skills": index("skill"), "manual": index("manual")}
    if matches := _search(query):
        return {"matches": matches}
    return {
        "matches": [],
        "hint": "Try fewer or other words, in English. With no query, the pages are listed.",
    }


def index(kind: str) -> list[dict[str, Any]]:
    return [
        {"page": page.name, "description": page.description, **_references(page)}
        for page in all_pages()
        if page.kind == kind
    ]


def opened(page: Page) -> dict[str, Any]:
    return {"page": page.name, "text": page.text, **_references(page)}


def _references(page: Page) -> dict[str, list[str]]:
    return {"references": [each.name for each in found]} if (found := page.references) else {}


def _search(query: str) -> list[dict[str, str]]:
    words = list(dict.fromkeys(re.findall(r"[^\W_]+(?:_[^\W_]+)*", query.lower())))
    words = [word for word in words if word not in _FILLER.split()] or words
    passages = [(page.name, *passage) for page in all_pages() for passage in _passages(page)]
    covered: dict[int, float] = defaultdict(float)
    scores: dict[int, float] = defaultdict(float)
    whole = 0.0
    for found in _occurrences(words, passages):
        # A rare word says more of what is sought than a common one.
        whole += (weight := math.log(1 + len(passages) / (1 + len(found))))
        for row, score in found.items():
            covered[row] += weight
            scores[row] += score
    strong = {row: scores[row] * share for row in covered if (share := covered[row] / whole) >= _LEAST_COVER}
    best = sorted(strong, key=lambda row: -strong[row])[:_SHOWN]
    return [
        dict(zip(("page", "heading", "text"), passages[row], strict=True))
        for row in best
        if strong[row] >= _LEAST_SCORE * strong[best[0]]
    ]


def _occurrences(words: list[str], passages: list[tuple[str, str, str]]) -> Iterator[dict[int, float]]:
    """For each word, the score of each passage that has it."""
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE VIRTUAL TABLE passages USING fts5(page, heading, text, tokenize = porter)")
        database.executemany("INSERT INTO passages VALUES (?, ?, ?)", passages)
        sql = "SELECT rowid - 1, -bm25(passages, 2, 4, 1) FROM passages WHERE passages MATCH ?"
        for word in words:
            # The index cannot tell a name such as go_to from the words "go to".
            yield {
                row: score
                for row, score in database.execute(sql, (f'"{word}"',))
                if "_" not in word or word in " ".join(passages[row]).lower()
            }


def _passages(page: Page) -> Iterator[tuple[str, str]]:
    """Runs of paragraphs under one heading. Code stays whole, and a long table is cut between its rows."""
    heading, text, in_code = page.title, "", False
    for line in page.body.splitlines(keepends=True):
        is_heading = not in_code and re.match(r"#+ ", line)
        may_cut = not in_code and (line.isspace() or line.startswith(("| ", "- ")))
        if is_heading or (may_cut and len(text) > _PASSAGE):
            if text.strip():
                yield heading, text.strip()
            text = ""
        if is_heading:
            heading = line.lstrip("#").strip()
        else:
            text += line
        in_code ^= line.lstrip().startswith("```")
    if text.strip():
        yield heading, text.strip()
