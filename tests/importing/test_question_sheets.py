import datetime
import io

import openpyxl
import pytest

from syllaba.errors import Rejected
from tests.builders import FIXTURES
from tests.importing.banks import Read, choice

HEADER = "Question,Option A,Option B,Option C,Answer\n"
GOOD = "Good?,x,y,z,A\n"


@pytest.fixture
def read(tmp_path):
    return lambda content, suffix=".csv": Read(tmp_path / f"bank{suffix}", content)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(output := io.BytesIO())
    return output.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "Q?,Lift,Stairs,Window,B",
        HEADER + "Q?,Lift,Stairs,Window,2",
        HEADER + "Q?,Lift,Stairs,Window, stairs",
        HEADER + "Q?,Lift,Stairs,Window,b) Stairs",
        HEADER + "Q?,Lift,Stairs,Window,Option 2",
        HEADER + "Q?,Lift,*Stairs,Window,",
        "CORRECT;question_text;A;B;C;D\nb;Q?;Lift;Stairs;Window;",
        "Question,Choice1,Choice2,Choice3,Correct Answer(s) - choose one,Type\nQ?,Lift,Stairs,Window,2,MCQ",
        "Prompt,Options,Correct option\nQ?,Lift | Stairs | Window,Stairs",
    ],
)
def test_the_usual_layouts_give_the_same_choice(read, text):
    found = read(text)

    assert (found.questions, found.notes) == ([choice("Q?", "Lift", "+Stairs", "Window")], [])


@pytest.mark.parametrize("answer", ['"A, C"', "1;3", "a and c", "AC", "x|z"])
def test_several_options_can_be_right(read, answer):
    assert read(f"{HEADER}Q?,x,y,z,{answer}").questions == [choice("Q?", "+x", "y", "+z")]


def test_a_right_answer_beside_wrong_ones_is_shuffled_among_them(read):
    found = read("Question,Correct answer,Wrong answer 1,Wrong answer 2\nQ?,x,y,z")

    assert found.questions == [choice("Q?", "+x", "y", "z", shuffle=True)]


def test_a_row_with_no_type_is_told_by_its_answer(read):
    rows = 'Q?;Wahr;\nQ?;-2,5;"0,5"\nQ?;7%;\nQ?;warden | marshal;\nQ?;007;\nStay [[low]] *now*.;;'

    assert read(f"Question;Answer;Points\n{rows}").questions == [
        {"type": "true_false", "prompt": "Q?", "answer": True},
        {"type": "number", "prompt": "Q?", "answer": -2.5, "points": 0.5},
        {"type": "number", "prompt": "Q?", "answer": 7, "unit": "%"},
        {"type": "short_answer", "prompt": "Q?", "answers": ["warden", "marshal"]},
        {"type": "short_answer", "prompt": "Q?", "answers": ["007"]},
        {"type": "fill_blanks", "prompt": "", "text": r"Stay [[low]] \*now\*."},
    ]


def test_a_typed_row_may_use_the_plainer_spellings(read):
    rows = "True/False,Q?,True,False,B\nMatching,Q?,a -> 1,b -> 2,\nOrdering,Q?,x,y,B A\nFIB,Stay ___.,,,low"

    assert read(f"Type,Question,Option A,Option B,Answer\n{rows}").questions == [
        {"type": "true_false", "prompt": "Q?", "answer": False},
        {
            "type": "matching",
            "prompt": "Q?",
            "pairs": [{"text": "a", "match": "1"}, {"text": "b", "match": "2"}],
        },
        {"type": "ordering", "prompt": "Q?", "items": [{"text": "y"}, {"text": "x"}]},
        {"type": "fill_blanks", "prompt": "", "text": "Stay [[low]]."},
    ]


@pytest.mark.parametrize(
    ("other", "right"), [("R?,x,y,z,y", ["2", "+3", "4"]), ("R?,x,y,z,1", ["2", "3", "+4"])]
)
def test_an_answer_with_two_readings_follows_the_rest_of_its_column(read, other, right):
    assert read(f"{HEADER}Q?,2,3,4,3\n{other}").questions[0]["options"] == choice("Q?", *right)["options"]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("Q?,2,3,4,3", "text of one option and the number of another"),
        ("Q?,x,y,z,1\nR?,x,y,z,0", "from 0 or from 1"),
        ("Q?,x,y,,C", "not the letter, number or text"),
        ("Q?,x,y,z,", "No option is correct"),
        ("Q?,x,,,A", "fewer than two options"),
        ("Q, really?,x,y,z,A", "more cells than the header"),
        (",x,y,z,A", "Question is empty"),
        ("Part two,,,,", "no answer"),
        ('Q?,,,,"1,500"', "write 1500 or 1,5000"),
    ],
)
def test_a_row_that_is_wrong_or_ambiguous_is_named(read, rows, cause):
    found = read(f"{HEADER}{GOOD}\n{rows}")

    assert (len(found.questions), found.notes[0]) == (1, ("bad-question", 4))
    assert cause in found.said


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Question,Answer,Correct\nQ?,x,1", "two columns for the same thing"),
        ("Name,Age\nx,3", "no header row with 'Question'"),
        ("Question,Answer,Points\nQ?,x,5000", "At row 2: Its points should be less than or equal to 1000"),
        ("Question,A,B,Answer,Weight B\nQ?,x,y,A,0.5", "write 50% or 0.5%"),
        ("Question,A,B,Answer,Weight B\nQ?,x,y,A,100", "is not correct, and has the weight 100"),
        ("Type,Question\nHotspot,Q?", "'Hotspot', is none of these"),
    ],
)
def test_a_table_with_nothing_to_import_says_why(read, text, said):
    with pytest.raises(Rejected, match=said):
        read(text)


def test_every_cell_that_is_not_used_is_listed(read):
    found = read("Spring test\nQuestion,Answer,Level,Match A,Type\nQ?,TRUE,easy,spare,tf")

    assert [note.text for note in found.lesson.notes] == ["Spring test", "easy", "spare"]


def test_each_sheet_is_a_category_and_what_excel_converted_is_read_or_listed(read):
    day = datetime.datetime(2024, 1, 2)
    found = read(
        workbook(
            Exits=[["Question", "Answer"], ["Q?", False], ["R?", 2.0], ["Half?", day]],
            Drills=[["Question", "A", "B", "Answer"], ["S?", day, 10, "B"]],
            About=[["Made in spring"]],
        ),
        ".xlsx",
    )

    assert [page.title for page in found.lesson.pages] == ["Exits", "Exits", "Drills"]
    assert [each.get("answer") for each in found.questions] == [False, 2, None]
    assert found.notes == [("not-read", None), ("bad-question", 4), ("converted-cell", 2)]
    assert "type it again. (Sheet 'Exits'.)" in found.said


@pytest.mark.parametrize(
    ("format", "types"),
    [
        ("gift", "choice fill_blanks number"),
        ("csv", "choice choice true_false number short_answer fill_blanks"),
    ],
)
def test_the_manuals_examples_import(read, format, types):
    page = (FIXTURES.parent / "docs/question-banks.md").read_text("utf-8")
    found = read(page.split(f"```{format}\n")[1].split("```")[0], f".{format}")

    assert ([each["type"] for each in found.questions], found.notes) == (types.split(), [])
