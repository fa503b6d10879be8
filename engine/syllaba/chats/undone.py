"""What the journal knows of turns: their operations, and which of them people undid."""

from collections import defaultdict
from typing import Any

import orjson

from syllaba.chats.selection import Selection
from syllaba.journal.batches import batch_id, batch_number
from syllaba.journal.store import Store

LATEST = 20

# A turn that was undone while open has several batches. An undo that was redone counts for nothing.
_TURNS = """
WITH chosen AS (
    SELECT batch.number, batch.turn, batch.author, batch.state,
        batch.state IN ('undone', 'partly') AND EXISTS (
            SELECT 1 FROM settlements JOIN batches AS undo ON undo.number = settlements.undo
            WHERE settlements.batch = batch.number AND undo.author LIKE 'human:%'
                AND undo.state IS NOT 'undone'
        ) AS taken_back
    FROM batches AS batch JOIN batches AS mark ON mark.number = batch.turn
    WHERE batch.changes AND mark.at >= ?1 AND mark.at < ?2 AND (?3 IS NULL OR mark.chat = ?3)
        AND (?4 IS NULL OR batch.author = ?4) AND (?5 IS NULL OR batch.turn = ?5)
), turns AS (
    SELECT turn, max(author) AS agent, max(taken_back IS 1) AS undone,
        min(taken_back IS 1 AND state = 'undone') AS wholly
    FROM chosen GROUP BY turn
)
"""
_BY_AGENT = "SELECT agent, count(*), sum(undone), sum(undone AND NOT wholly) FROM turns GROUP BY agent"
# Of a turn that is partly undone, only the operations whose edits went count as undone.
_BY_OPERATION = """
SELECT operation, count(DISTINCT turn), count(DISTINCT CASE WHEN taken_back AND (
    state = 'undone' OR EXISTS (
        SELECT 1 FROM settlements LEFT JOIN batches AS undo ON undo.number = settlements.undo
        JOIN json_each(settled) AS part JOIN edits ON edits.change = changes.id
            AND edits.key = json_extract(part.value, '$[0]')
            AND edits.aspect = json_extract(part.value, '$[1]')
        WHERE settlements.batch = chosen.number AND undo.state IS NOT 'undone'
    )) THEN turn END)
FROM chosen JOIN changes ON changes.batch = chosen.number GROUP BY operation
"""
_LATEST = f"""
SELECT turns.turn, chat, agent, at, substr(request, 1, 200), wholly
FROM turns JOIN batches ON number = turns.turn WHERE undone ORDER BY number DESC LIMIT {LATEST}
"""


def count_undone(store: Store, selection: Selection) -> dict[str, list[dict[str, Any]]]:
    """Every marked turn that changed something counts, whether or not it has a transcript."""
    turn = selection.turn and batch_number(selection.turn)

    def rows(query: str, *names: str) -> list[dict[str, Any]]:
        values = (selection.since, selection.until, selection.chat, selection.agent, turn)
        return [dict(zip(names, row, strict=True)) for row in store.rows(_TURNS + query, *values)]

    latest = rows(_LATEST, "batch", "chat", "agent", "at", "request", "wholly")
    for row in latest:
        row["operations"] = operations_of(store, row["batch"])
        row["batch"], row["wholly"] = batch_id(row["batch"]), bool(row["wholly"])
    return {
        "undone_by_agent": rows(_BY_AGENT, "agent", "turns", "undone", "partly"),
        "undone_by_operation": rows(_BY_OPERATION, "operation", "turns", "undone"),
        "undone": latest,
    }


def operations_of(store: Store, turn: int) -> dict[str, int]:
    """How many changes each operation made, in the order of their first use."""
    sql = "SELECT operation, count(*) FROM batches JOIN changes ON batch = number WHERE turn = ?"
    return dict(store.rows(f"{sql} GROUP BY operation ORDER BY min(id)", turn))


def authors_and_changes(store: Store, turns: list[str]) -> dict[tuple[str, str], tuple[str, int]]:
    """By chat as well as by turn, since a journal that was made anew gives the same ids again."""
    sql = "SELECT chat, turn, author, changes FROM batches WHERE turn IN (SELECT value FROM json_each(?))"
    found: dict[tuple[str, str], tuple[str, int]] = defaultdict(lambda: ("", 0))
    numbers = orjson.dumps([batch_number(turn) for turn in turns]).decode()
    for chat, turn, author, changes in store.rows(f"{sql} ORDER BY number", numbers):
        key = chat, batch_id(turn)
        found[key] = author, found[key][1] + changes
    return found
