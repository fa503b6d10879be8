import json

import pytest

from syllaba.course.components import with_defaults

PATH = "components/fact/props.json"
SCHEMA = {
    "$schema": "http://json-schema.org/draft-07/schema#",
    "properties": {
        "figure": {"type": "string", "pattern": "^(a+)+$|^\\d+$"},
        "tone": {"enum": ["calm", "alert"], "default": "calm"},
        "rows": {"type": "array", "items": {"$ref": "#/$defs/row"}},
    },
    "$defs": {"row": {"properties": {"pattern": {"type": "integer", "default": 1}}}},
    "required": ["figure", "tone"],
    "additionalProperties": False,
}


@pytest.fixture
def fact(course):
    course.agent.write("components/fact/template.html", "<b>{{figure}}</b>")
    course.agent.add("exits", {"type": "component", "id": "fact", "name": "fact", "props": {"figure": "3"}})
    return course


def test_defaults_fill_what_is_absent_at_any_depth():
    filled = with_defaults(b"\xef\xbb\xbf" + json.dumps(SCHEMA).encode(), {"rows": [{}, {"pattern": 2}]})
    assert filled == {"tone": "calm", "rows": [{"pattern": 1}, {"pattern": 2}]}
    assert with_defaults(None, {"any": 1}) == {"any": 1}


@pytest.mark.parametrize(
    ("props", "words"),
    [
        ({}, "'figure' is a required property"),
        ({"figure": 3}, "In props.figure, 3 is not of type 'string'"),
        ({"figure": "a" * 60 + "!"}, "does not match"),
        ({"figure": "3", "rows": [{"pattern": "x"}]}, "In props.rows.0.pattern"),
        ({"figure": "3", "tones": "calm"}, "Did you mean 'tone'?"),
    ],
)
def test_props_that_do_not_fit_are_an_error_of_the_block(fact, props, words):
    assert fact.agent.write(PATH, json.dumps(SCHEMA))["diagnostics"] == []
    (found,) = fact.agent.update("fact", props=props)["diagnostics"]
    assert words in found["message"] + found["fix"]
    assert fact.errors() == [("invalid-props", "fact")]


@pytest.mark.parametrize("schema", ['{"required": ["text"]}', '{"$ref": "#"}'])
def test_writing_a_schema_names_the_blocks_that_no_longer_fit(fact, schema):
    (found,) = fact.agent.write(PATH, schema)["diagnostics"]
    assert (found["code"], found["element"]) == ("invalid-props", "fact")


@pytest.mark.parametrize(
    "schema",
    [
        "{",
        "[]",
        '{"type": "words"}',
        '{"properties": {"figure": {"$ref": "../other/props.json"}}}',
        '{"items": {"$ref": "#/$defs/absent"}}',
        '{"properties": {"figure": {"pattern": "(?=a)"}}}',
        '{"patternProperties": {"a": {}}}',
    ],
)
def test_a_faulty_schema_is_an_error_of_its_file(fact, schema):
    (found,) = fact.agent.write(PATH, schema)["diagnostics"]
    assert fact.errors() == [(found["code"], PATH)]
