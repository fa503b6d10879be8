import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from syllaba.undo.passages import lines, sentences
from syllaba.undo.text_merge import take_back

# Each is the text before the edit, after it, after the later edit, and after the undo.
MERGES = {
    "appended later": ("Stay calm.", "Do not run.", "Do not run. Walk.", "Stay calm. Walk."),
    "prepended later": ("Stay calm.", "Do not run.", "Listen. Do not run.", "Listen. Stay calm."),
    "inserted between two rewordings": (
        "Stay calm now. Close the door.",
        "Stay very calm now. Close every door.",
        "Stay very calm now. Breathe. Close every door.",
        "Stay calm now. Breathe. Close the door.",
    ),
    "a deletion beside a later addition": (
        "Go out. Count heads.",
        "Go out.",
        "Go out. Wait there.",
        "Go out. Count heads. Wait there.",
    ),
    "an addition beside a later deletion": ("One. Two.", "One. Two. Three.", "One. Three.", "One."),
    "reverted by hand already": ("One. Two.", "Uno. Two.", "One. Dos.", "One. Dos."),
    "paragraphs": ("One.\n\nTwo.\n\nSix.", "One.\n\nSix.", "Uno.\n\nSix.", "Uno.\n\nTwo.\n\nSix."),
    "a paragraph break": ("One. Two. Six.", "One.\n\nTwo. Six.", "One.\n\nTwo. Ten.", "One. Two. Ten."),
    "a later paragraph break": ("One. Two.", "Uno. Two.", "Uno.\n\nTwo.", "One.\n\nTwo."),
    "list items": (
        "- pull\n- aim\n- sweep",
        "- tug\n- aim\n- sweep",
        "- tug\n- point\n- sweep",
        "- pull\n- point\n- sweep",
    ),
    "a heading": ("# Exits\nfind them", "# Doors\nfind them", "# Doors\nknow them", "# Exits\nknow them"),
    "code lines": (
        "```\nls\ncd a\n```",
        "```\nls -F\ncd a\n```",
        "```\nls -F\ncd b\n```",
        "```\nls\ncd b\n```",
    ),
    "Chinese": (
        "保持冷静。跟随标志。别乘电梯。",
        "不要慌张。跟随标志。别乘电梯。",
        "不要慌张。听从指挥。别乘电梯。",
        "保持冷静。听从指挥。别乘电梯。",
    ),
    "Japanese quotes": (
        "「逃げて！」と叫ぶ。戸を閉める。",
        "「走って！」と叫ぶ。戸を閉める。",
        "「走って！」と叫ぶ。窓を閉める。",
        "「逃げて！」と叫ぶ。窓を閉める。",
    ),
    "Arabic": (
        "أين المخرج؟ اتبع الإشارة.",
        "أين الباب؟ اتبع الإشارة.",
        "أين الباب؟ اتبع المشرف.",
        "أين المخرج؟ اتبع المشرف.",
    ),
    "Hindi": ("शांत रहें। बाहर जाएँ।", "घबराएँ नहीं। बाहर जाएँ।", "घबराएँ नहीं। नीचे जाएँ।", "शांत रहें। नीचे जाएँ।"),
    "Thai": ("ใจเย็น เดินออกไป", "อย่าตกใจ เดินออกไป", "อย่าตกใจ วิ่งออกไป", "ใจเย็น วิ่งออกไป"),
}

CONFLICTS = {
    "a deleted sentence, put back elsewhere": (
        "Count the heads. Go. Wait.",
        "Go. Wait.",
        "Go. Wait. Count the heads.",
    ),
    "two words of one sentence": ("Close the red door.", "Shut the red door.", "Shut the red gate."),
    "a wrapped sentence": ("Close the\nred door.", "Shut the\nred door.", "Shut the\nred gate."),
    "an abbreviation": ("Use one, e.g. foam.", "Take one, e.g. foam.", "Take one, e.g. water."),
    "an added sentence, edited": ("Go.", "Go. Count heads.", "Go. Count all heads."),
    "a deleted sentence, retyped": ("Go. Count the heads.", "Go.", "Go. Count all the heads."),
    "a moved sentence, edited": (
        "Count heads. Go. Wait. Call.",
        "Go. Wait. Call. Count heads.",
        "Go. Wait. Call. Count all heads.",
    ),
    "half of a code fence": ("Run\n\nls", "Run\n\n```sh\nls\n```", "Run\n\n```bash\nls\n```"),
}


@pytest.mark.parametrize("case", MERGES)
def test_changes_that_do_not_overlap_merge(case):
    *texts, expected = MERGES[case]
    assert take_back(*texts, sentences) == (expected, False)


@pytest.mark.parametrize("case", CONFLICTS)
def test_changes_that_overlap_keep_the_later_text(case):
    assert take_back(*CONFLICTS[case], sentences) == (CONFLICTS[case][2], True)


def test_a_rule_goes_whole_beside_one_that_was_added_later():
    earlier = "a {\n  top: 0;\n}\n"
    added, mine = "\nb {\n  top: 1px;\n}\n", "\ni {\n  top: 2px;\n}\n"
    assert take_back(earlier, earlier + added, earlier + added + mine, lines) == (earlier + mine, False)
    assert take_back(earlier, earlier + added, earlier + mine + added, lines) == (earlier + mine, False)


def test_a_removed_rule_returns_beside_one_that_was_added_in_its_place():
    kept, removed, mine = "a {\n  top: 0;\n}\n", "h1 {\n  color: red;\n}\n", "p {\n  margin: 0;\n}\n"
    assert take_back(kept + removed, kept, kept + mine, lines) == (kept + removed + mine, False)


def test_restored_lines_take_the_line_ends_that_the_file_has_now():
    assert take_back("a\nb\nc\n", "a\nc\n", "a\r\nc\r\nd\r\n", lines) == ("a\r\nb\r\nc\r\nd\r\n", False)


texts = st.lists(
    st.sampled_from(["Go.", "Stop it!", "wait", "走。", " ", " ", "\n", "\n\n", "```", "- "]), max_size=9
).map("".join)


@seed(1)
@settings(max_examples=400, database=None, deadline=None)
@given(texts, texts, st.sampled_from([sentences, lines]))
def test_a_change_on_one_side_alone_is_taken_exactly(one, other, cut):
    assert take_back(one, other, other, cut) == (one, False)
    assert take_back(one, one, other, cut) == (other, False)
    assert take_back(one, other, one, cut) == (one, False)
