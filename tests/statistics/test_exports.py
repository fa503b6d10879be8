import csv
import io
import re
from datetime import timedelta
from html.parser import HTMLParser

import pytest

from syllaba.chats.report.page import as_html
from syllaba.chats.report.periods import periods
from syllaba.chats.report.table import as_csv
from syllaba_cli.views.chats import show_chats
from tests.statistics.transcripts import NOON

HOSTILE = '"><script>alert(1)</script>\x1b[2J'


def table(summary):
    rows = csv.reader(io.StringIO(as_csv(summary).removeprefix("\ufeff"), newline=""))
    return {tuple(row[:4]): row[4] for row in rows}


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.words = set(), set(), []
        self.feed(html)
        self.text = " ".join(" ".join(self.words).split())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, data):
        self.words.append(data)


@pytest.fixture
def hostile(course, chats):
    with course.turn(HOSTILE, author="agent:<script>") as turn:
        turn.update("intro", text="One.")
    course.human.undo(turn)
    for _ in range(6):
        chats.turn(HOSTILE, detour=HOSTILE, outcome=HOSTILE, agent=f"agent:{HOSTILE}")
    return chats.summary()


def test_the_csv_has_the_figures_and_leaves_unknown_ones_empty(chats):
    chats.turn("*.css", "*.css", detour="syllaba_write_file", changes=3)
    chats.turn(tokens=None, agent="agent:silent")
    found = table(chats.summary())
    assert found["total", "", "", "turns"] == "2"
    assert found["need", "*.css", "", "refusals"] == "2"
    assert found["detour", "*.css", "syllaba_write_file", "detours"] == "1"
    assert found["day", "2026-03-02", "", "turns_with_refusal"] == "1"
    assert found["cost", "with_refusal", "", "mean_tokens"] == "1010.0"
    assert (
        found["cost", "without_refusal", "", "mean_tokens"]
        == found["agent", "agent:silent", "", "input_tokens"]
        == ""
    )


@pytest.mark.parametrize(
    "need", ["=1+1", "+1", "-1", "@SUM(1)", "\t=1", " =1", "＝1", "007", "1e5", "TRUE", "mar-1"]
)
def test_a_cell_stays_text_in_a_spreadsheet(chats, need):
    chats.turn(need)
    (cell,) = [key[1] for key in table(chats.summary()) if key[0] == "need"]
    assert cell.startswith("'") and cell.replace("'", "") == need


def test_no_formula_appears_where_lines_are_split_at_semicolons(chats):
    chats.turn('a;=1+1;"=2')
    assert not re.search(r';"*=', as_csv(chats.summary()))


def test_the_report_loads_nothing_and_users_text_stays_text(hostile):
    html = as_html(hostile, HOSTILE)
    page = Page(html)
    assert not page.tags & {"script", "link", "img", "iframe", "a"}
    assert not page.attributes & {"src", "href"} and "url(" not in html and "@import" not in html
    assert page.text.count(HOSTILE) >= 5


def test_users_text_cannot_steer_the_terminal(hostile, capsys):
    show_chats(hostile)
    shown = capsys.readouterr().out
    assert "alert(1)" in shown and "\x1b" not in shown


def test_the_charts_are_drawn_to_the_figures(chats):
    for day, needs in ((0, "a"), (0, ""), (2, "aab"), (2, ""), (2, ""), (2, "")):
        chats.turn(
            *needs, at=NOON + timedelta(days=day), tokens={"input": 400 if needs else 100, "output": 0}
        )
    html = as_html(chats.summary(), "Fire safety")
    # The scale ends at 60%, and the day between has no column.
    assert re.findall(r'<i class="\w+" style="height:([\d.]+)%', html) == ["83.33", "41.67"]
    assert re.findall(r'class="stack" style="width:([\d.]+)%', html) == ["100.00", "33.33"]
    assert "With a refusal 400 Without 100" in Page(html).text


def test_an_empty_report_says_how_to_begin(chats):
    assert "Start a chat with syllaba chat" in Page(as_html(chats.summary(), "New")).text
    assert "No chat turn matches" in Page(as_html(chats.summary(agent="nobody"), "New")).text


@pytest.mark.parametrize(
    ("last", "unit", "count"),
    [
        ("2026-01-10", "day", 10),
        ("2026-01-11", "week", 2),
        ("2026-10-01", "month", 10),
        ("2028-01-01", "year", 3),
    ],
)
def test_a_long_time_is_charted_in_longer_periods(last, unit, count):
    days = [{"day": day, "turns": 2, "turns_with_refusal": 1} for day in ("2026-01-01", last)]
    found_unit, found = periods(days, 10)
    assert (found_unit, len(found), found[0].rate, found[-1].rate) == (unit, count, 0.5, 0.5)
