import pytest

from tests.importing.banks import Read

FIRST = "One?{=a ~b ~c}\n\nTwo?{=d ~e ~f ~g}\n\n"
SHEET = (
    "Question,Option A,Option B,Option C,Answer,Shuffle\nOne?,x,y,z,B,\nTwo?,x,y,z,B,\nThree?,x,y,z,B,no\n"
)


@pytest.mark.parametrize(
    ("name", "content", "shuffled"),
    [
        ("first.gift", FIRST + "Three?{~a =b ~c}\n\nSafe?{T}", [True, True, True, False]),
        ("last.gift", "One?{~a =b}\n\nTwo?{~a ~b =c}\n\nThree?{~a ~b ~c =d}", [True] * 3),
        ("several.gift", FIRST + "Three?{~%50%a ~%50%b ~%-100%c}", [True] * 3),
        ("mixed.gift", "One?{=a ~b ~c}\n\nTwo?{~a ~b =c}\n\nThree?{~a =b ~c}", [False] * 3),
        ("second.csv", SHEET, [True, True, False]),
    ],
)
def test_a_bank_cannot_be_passed_by_always_picking_one_place(tmp_path, name, content, shuffled):
    found = Read(tmp_path / name, content)

    assert [each.get("shuffle", False) for each in found.questions] == shuffled
    assert (("shuffled", None) in found.notes) == any(shuffled)


@pytest.mark.parametrize(
    ("option", "is_shuffled"),
    [
        ("All of the above", False),
        ("None of the above is true.", False),
        ("None of the above apply", False),
        ("All of the above reasons", False),
        ("Both A and C", False),
        ("a, b and c", False),
        ("Above the door", True),
        ("A fire or a flood", True),
        ("The previous owner", True),
    ],
)
def test_an_option_that_names_a_place_keeps_its_question_in_order(tmp_path, option, is_shuffled):
    found = Read(tmp_path / "bank.gift", f"{FIRST}Three?{{=a ~b ~{option}}}")

    assert [each.get("shuffle", False) for each in found.questions] == [True, True, is_shuffled]
