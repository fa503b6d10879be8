import html
import random
import re
from contextlib import suppress

import pyromark
import pytest

from syllaba.course import links
from syllaba.errors import Rejected
from syllaba.importers.questions.wording import markdown_of
from tests.importing.banks import Read, choice

GOOD = "\n\nStairs are safe.{T}\n"


@pytest.fixture
def read(tmp_path):
    return lambda text, name="bank.gift": Read(tmp_path / name, text)


def number(answer, **fields):
    return {"type": "number", "prompt": "Q?", "answer": answer} | fields


def option(text, weight):
    return {"text": text, "weight": weight} | ({"correct": True} if weight > 0 else {})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Q?{=a ~b#No ####Why}", choice("Q?", "+a", {"text": "b", "feedback": "No"}, feedback="Why")),
        ("Q?{~%100%a ~b}", choice("Q?", "+a", "b")),
        ("Q?{=a =b ~c}", choice("Q?", "+a", "+b", "c", multiple=False)),
        ("Q?{=a ~%50%b ~c}", choice("Q?", "+a", {"text": "b", "weight": 50}, "c")),
        ("Q?{~%50%a ~%50%b ~%-100%c}", choice("Q?", "+a", "+b", "c")),
        ("Q?{~%75%a ~%25%b ~%-12,5%c}", choice("Q?", option("a", 75), option("b", 25), option("c", -12.5))),
        ("Take {=the stairs ~the lift} down.", choice("Take _____ down.", "+the stairs", "the lift")),
        (
            "Q?{FALSE#Wrong#Right}",
            {"type": "true_false", "prompt": "Q?", "answer": False}
            | {"feedback_correct": "Right", "feedback_incorrect": "Wrong"},
        ),
        ("Q?{ true }", {"type": "true_false", "prompt": "Q?", "answer": True}),
        ("Q?{warden}", {"type": "short_answer", "prompt": "Q?", "answers": ["warden"]}),
        (
            r"Q?{=a\*b#Yes =%50%b#Nearly =%0%*#No}",
            {"type": "short_answer", "prompt": "Q?", "answers": ["a*b"]}
            | {"responses": [{"text": "b", "weight": 50, "feedback": "Nearly"}]}
            | {"feedback_correct": "Yes", "feedback_incorrect": "No"},
        ),
        ("Stay {=low =a|b}.", {"type": "fill_blanks", "prompt": "", "text": r"Stay [[low|a\|b]]."}),
        ("Q?{#-18}", number(-18)),
        ("Q? {#-3,5:0,1}.", number(-3.5, tolerance=0.1)),
        ("Q?{#-0.3..-0.1}", number(-0.2, tolerance=0.1)),
        (
            "Q?{#=%0%5#No =9 =%50%9:2 ~#Count again}",
            number(9, feedback_incorrect="Count again")
            | {"estimates": [{"answer": 5, "feedback": "No"}, {"answer": 9, "tolerance": 2, "weight": 50}]},
        ),
        (
            "Q?{=a -> 1 =b->2 = -> 3}",
            {"type": "matching", "prompt": "Q?", "distractors": ["3"]}
            | {"pairs": [{"text": "a", "match": "1"}, {"text": "b", "match": "2"}]},
        ),
        (
            "// [id:7] [tag:set 1]\n::A\\: b::Q?{####Model}",
            {
                "type": "reflection",
                "title": "A: b",
                "tags": ["id:7", "set 1"],
                "prompt": "Q?",
                "feedback": "Model",
            },
        ),
        (
            "::R&amp;D::Q &amp; A?{=a&lt;b -> &eacute; =c -> d}",
            {"type": "matching", "title": "R&D", "prompt": "Q & A?"}
            | {"pairs": [{"text": r"a\<b", "match": "é"}, {"text": "c", "match": "d"}]},
        ),
        (r"[markdown]**Q** \{\=\}\n\n\\?{=a ~[plain]*b*}", choice("**Q** {=}\n\n\\?", "+a", r"\*b\*")),
    ],
)
def test_each_kind_of_question_arrives_whole(read, text, expected):
    found = read(text)

    assert (found.questions, found.notes) == ([expected], [])


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Q?{~%50%a ~%50%b ~c}", "tick-all"),
        ("Q?{~%33%a ~%33%b ~%33%c ~%-50%d}", "weights-scaled"),
        ("Q?{=a ~%-50%b}", "negative-score"),
        ("Q?{=fire*}", "wildcard"),
        ("Q?{#=%50%9:2 =9}", "answer-order"),
        ("Q?{\n=x = 1\n~x = 2\n}", "bare-equals"),
        ("[html]Q?<iframe src='a'></iframe>{T}", "embedded-content"),
    ],
)
def test_what_does_not_work_as_in_moodle_is_listed(read, text, code):
    found = read(f"// One\n{text}")

    assert (len(found.questions), found.notes) == (1, [(code, 2)])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Q?{=a ~b", "no closing }"),
        ("::Title Q?{T}", "no closing ::"),
        ("Q? =a ~b}", "no { before"),
        ("Q?\n=a\n~b", "not in braces"),
        ("Q?{T} R?{F}", "more than one pair"),
        ("Q?{~a ~b}", "No option is correct"),
        ("Q?{a ~b}", "no = or ~ before"),
        ("Q?{=a ~}", "option is empty"),
        ("Q?{~%150%a ~b}", "between -100 and 100"),
        ("Q?{#ten}", "'ten' is not a number"),
        ("Q?{#1,500}", "two ways"),
        ("Q?{#=%50%1}", "full marks"),
        ("Q?{=a -> 1 =b}", "'b' has no match"),
        ("Q {1:SHORTANSWER:=a}", "Cloze"),
        ("{T}", "no text"),
    ],
)
def test_a_bad_question_is_named_by_line_and_the_others_arrive(read, text, cause):
    found = read(f"First.{{F}}\n\n{text}{GOOD}")

    assert (len(found.questions), found.notes) == (2, [("bad-question", 3)])
    assert cause in found.said
    assert found.lesson.notes[0].text == text


@pytest.mark.parametrize(
    ("text", "name", "said"),
    [("Just notes.\n\nMore.", "a.txt", "read as GIFT"), ("\nQ?{=a", "a.gift", "At line 2: Its answers have")],
)
def test_a_file_with_no_question_is_refused(read, text, name, said):
    with pytest.raises(Rejected) as raised:
        read(text, name)
    assert said in f"{raised.value.message} {raised.value.hint}"


def test_layout_makes_no_difference(read):
    clean = "$CATEGORY: Exits\n\n::A::Q?{\n=a\n~b\n}\n\n::A::R?{T}\n"
    untidy = [
        "\ufeff" + clean.replace("\n", "\r\n"),
        clean.replace("\n", "\r"),
        clean.replace("\n", " \t\n"),
        clean.replace("\n", "\n\n"),
        clean.replace("\n\n", "\n"),
    ]

    assert [each["title"] for each in read(clean).questions] == ["A", "A"]
    for text in untidy:
        assert read(text, "bank.TXT").questions == read(clean).questions


def test_a_category_is_a_bank_with_a_quiz_and_a_description_comes_before_its_questions(read):
    text = "$CATEGORY: $course$/top\n\n$CATEGORY: $course$/top/Fire/In//out\n\n"
    text += "// Hard\nA{T}\n\nB{T}\n\nRead on.\n\nC{F}\n\nD{F}"
    first, bank, second, other = read(text).lesson.pages

    assert [(page.title, page.role) for page in (first, bank)] == [
        ("Fire / In/out", r) for r in ("page", "bank")
    ]
    assert (first.notes, first.blocks[0]["banks"]) == ("Hard", [bank])
    assert second.blocks == [
        {"type": "text", "text": "Read on."},
        {"type": "quiz", "banks": [other], "draw": None},
    ]


def test_a_lone_question_stands_on_its_page(read):
    (page,) = read(GOOD).lesson.pages

    assert (page.role, [block["type"] for block in page.blocks]) == ("page", ["true_false"])


def test_a_large_bank_takes_several_screens_and_its_quiz_draws(read):
    page, *banks = read(GOOD * 201).lesson.pages

    assert ([len(bank.blocks) for bank in banks], page.blocks[0]["draw"]) == ([100, 100, 1], 20)


@pytest.mark.parametrize(
    ("text", "format", "markdown"),
    [
        ("2 * 3 < 7 in snake_case\nagain", "plain", "2 * 3 < 7 in snake_case  \nagain"),
        ("A &amp; B&#233; &lt;p&gt; &amp;lt;", "moodle", r"A & Bé \<p> \&lt;"),
        ("?a&copy=1 &notes;", "moodle", r"?a&copy=1 \&notes;"),
        ("What does <p> do?", "moodle", r"What does \<p> do?"),
        ("A <b>big</b> one\nof \\(x_1\\)", "moodle", "A **big** one  \nof $x_1$"),
        ('<p style="a"><span>1. A&nbsp;*b*</span><br></p><p></p><p>H<sub>2</sub>O</p>', "html",
         "1\\. A \\*b\\*\n\nH<sub>2</sub>O"),
        ('<a href="https://example.org/?a&amp;b">Go</a><img src="@@PLUGINFILE@@/a.png" alt="Map">', "html",
         "[Go](https://example.org/?a&b)![Map](a.png)"),
        ('<img src="data:image/png;base64,AA==">', "html", "![](data:image/png;base64,AA==)"),
        ("Do:<ul><li>*a*<ul><li>b</ul></ul><pre>x\n\ny</pre><script>z</script>", "html",
         "Do:\n\n<ul><li>*a*<ul><li>b</li></ul></li></ul>\n\n<pre>x&#10;&#10;y</pre>"),
    ],
)  # fmt: skip
def test_other_formats_become_markdown(text, format, markdown):
    assert markdown_of(text, format) == markdown


def test_plain_text_shows_as_it_was_typed():
    chance = random.Random(3)
    pieces = [*"*_`~$#>-+=|\\<[]()!&:.1a \n", " ", "a", "&amp;", "<b>", "---"]
    for _ in range(3000):
        text = "".join(chance.choices(pieces, k=chance.randint(1, 9)))
        shown = pyromark.html(markdown_of(text, "plain"), options=links.dialect())
        assert html.unescape(re.sub("</?p>|<br />", "", shown)).split() == text.split(), text


def test_no_text_gives_a_traceback(read):
    chance = random.Random(4)
    pieces = [
        *"{}{}=~#:\\%*\n\n 1a-.,",
        "::",
        "->",
        "..",
        "####",
        "%50%",
        "T",
        "[html]",
        "<ul>",
        "</ul>",
        "<b>",
    ]
    pieces += ["{#", "//", "$CATEGORY:", "1e308", "[[", "]]", "[id:", "![a](b.png)", "\ue000", "{var:a}"]
    arrived = 0
    for _ in range(60):
        noise = ["".join(chance.choices(pieces, k=chance.randint(0, 7))) for _ in range(150)]
        text = "\n\n".join(f"{a}{{{b}}}{c[:2]}" for a, b, c in zip(*[iter(noise)] * 3, strict=True))
        with suppress(Rejected):
            arrived += len(read(text).questions)

    assert arrived > 100
