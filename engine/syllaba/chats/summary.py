"""The statistics, from the tables of counts of one course or of many."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import islice
from operator import itemgetter
from typing import Any

from syllaba.chats.advice import advise, tool_for
from syllaba.chats.report.notes import counted
from syllaba.chats.tally import EXAMPLES, Row
from syllaba.chats.undone import LATEST
from syllaba.operations.moments import stamp

Tables = dict[str, list[Row]]


def together(*several: Mapping[str, list[Row]]) -> Tables:
    """A table that none of them has is empty."""
    joined: Tables = defaultdict(list)
    for tables in several:
        for name, rows in tables.items():
            joined[name] += rows
    return joined


def summarise(counts: Mapping[str, list[Row]]) -> dict[str, Any]:
    tables = together(counts)
    turns = tables["turns"]
    totals = figures(turns)
    return {
        "turns": totals["turns"],
        "turns_with_refusal": totals["turns_with_refusal"],
        "refusals": _sum(tables["refusals"], "refusals"),
        "detours": _sum(tables["detours"], "detours"),
        "changes": totals["changes"],
        "ended": _ranking(turns, "outcome", "turns"),
        "tokens": totals["tokens"],
        "with_refusal": _means([row for row in turns if row["met"]]),
        "without_refusal": _means([row for row in turns if not row["met"]]),
        "needs": _needs(tables),
        "advice": _advice(tables),
        "examples": {
            need: _latest(rows, EXAMPLES, without="need")
            for need, rows in _groups(tables["examples"], "need").items()
        },
        "days": [{"day": day} | figures(rows) for day, rows in _groups(turns, "day").items()],
        "agents": sorted(
            ({"agent": agent} | figures(rows) for agent, rows in _groups(turns, "agent").items()),
            key=lambda row: -row["turns"],
        ),
        "undone": _undone(tables),
        "rejected": {
            "calls": _sum(tables["rejected"], "calls"),
            "by_tool": [
                {"tool": tool, "step": step or None, "code": code, "calls": calls}
                for (tool, step, code), calls in _ranking(
                    tables["rejected"], ("tool", "step", "code"), "calls"
                ).items()
            ],
        },
        "skipped": {name: _sum(tables["skipped"], name) for name in ("unreadable", "newer", "files")},
    }


def figures(turns: list[Row]) -> Row:
    """What is given for the whole, and for each day, agent and course."""
    return {
        "turns": _sum(turns, "turns"),
        "turns_with_refusal": _sum((row for row in turns if row["met"]), "turns"),
        "changes": _sum(turns, "changes"),
        "tokens": {
            "input": _sum(turns, "input"),
            "output": _sum(turns, "output"),
            "turns_unknown": _sum(turns, "turns") - _sum(turns, "with_tokens"),
        },
    }


def _means(turns: list[Row]) -> Row:
    count, with_tokens = _sum(turns, "turns"), _sum(turns, "with_tokens")
    return {
        "turns": count,
        "mean_changes": _sum(turns, "changes") / count if count else None,
        "mean_tokens": (_sum(turns, "input") + _sum(turns, "output")) / with_tokens if with_tokens else None,
    }


def _needs(tables: Tables) -> list[Row]:
    detours = _groups(tables["detours"], "need")
    return [
        {"need": need, "refusals": times, "detours": _ranking(detours.get(need, []), "operation", "detours")}
        for need, times in _ranking(tables["refusals"], "need", "refusals").items()
    ]


def _advice(tables: Tables) -> Row:
    """A turn that lacked one of the own tools which its agent has now says nothing of what is missing now."""
    by_time = sorted(tables["latest"], key=itemgetter("when"))
    now = {row["agent"]: set(row["own_tools"].split()) for row in by_time}

    def lacked(row: Row) -> set[str]:
        return now[row["agent"]].difference(row["own_tools"].split())

    since = {
        name: [row for row in tables[name] if not lacked(row)] for name in ("turns", "refusals", "detours")
    }
    totals, own = figures(since["turns"]), set[str]().union(*now.values())
    advice = advise(
        totals["turns"], totals["turns_with_refusal"], _needs(since), lambda need: _tool_for(need, since, own)
    )
    if added := sorted(set[str]().union(*map(lacked, tables["latest"]))):
        earlier = counted(_sum(tables["turns"], "turns") - totals["turns"], "turn")
        advice["reason"] = (
            f"This leaves out {earlier} from before {', '.join(added)} came. {advice['reason']}"
        )
    return advice


def _tool_for(need: str, tables: Tables, own: set[str]) -> str | None:
    """An own tool of that name, or to which the agent turned. Otherwise it depends on what the agent most
    often tried to do with such a file, and where."""
    refusals, detours = (
        [row for row in tables[name] if row["need"] == need] for name in ("refusals", "detours")
    )
    named = "syllaba_" + need.removeprefix("tool:").removeprefix("syllaba_")
    if named in own:
        return named
    if tool := tool_for(need, *next(iter(_ranking(refusals, ("action", "outside"), "refusals")))):
        return tool
    return next((each for each in islice(_ranking(detours, "operation", "detours"), 1) if each in own), None)


def _undone(tables: Tables) -> Row:
    def by(key: str) -> list[Row]:
        rows = [
            {key: name, "undone": _sum(rows, "undone"), "turns": _sum(rows, "turns")}
            for name, rows in _groups(tables[f"undone_by_{key}"], key).items()
        ]
        return sorted(rows, key=lambda row: -row["undone"])

    agents = tables["undone_by_agent"]
    return {name: _sum(agents, name) for name in ("undone", "partly", "turns")} | {
        "by_agent": by("agent"),
        "by_operation": by("operation"),
        "latest": _latest(tables["undone"], LATEST),
    }


def _latest(rows: list[Row], most: int, without: str | None = None) -> list[Row]:
    return [
        {name: value for name, value in row.items() if name != without} | {"at": stamp(row["at"])}
        for row in islice(sorted(rows, key=lambda row: -row["at"]), most)
    ]


def _sum(rows: Iterable[Row], figure: str) -> int:
    return sum(map(itemgetter(figure), rows))


def _groups(rows: Iterable[Row], key: str) -> dict[str, list[Row]]:
    """In the order of their keys."""
    groups = defaultdict(list)
    for row in rows:
        groups[row[key]].append(row)
    return {name: groups[name] for name in sorted(groups)}


def _ranking(rows: Iterable[Row], key: str | tuple[str, ...], figure: str) -> dict[Any, int]:
    """The sum of a figure for each key: the largest first, and equals in the order of their keys."""
    key_of = itemgetter(key) if isinstance(key, str) else itemgetter(*key)
    sums: Counter[Any] = Counter()
    for row in rows:
        sums[key_of(row)] += row[figure]
    return dict(sorted(sums.items(), key=lambda pair: (-pair[1], pair[0])))
