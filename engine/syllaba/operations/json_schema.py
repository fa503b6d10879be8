"""JSON Schemas in the plain form that every agent's client takes: no references, titles or null branches."""

import functools
from typing import Any

from pydantic import BaseModel


@functools.cache
def plain_schema(model: type[BaseModel]) -> dict[str, Any]:
    schema = model.model_json_schema()
    definitions = schema.pop("$defs", {})

    def plain(node: dict[str, Any], within: tuple[str, ...] = ()) -> dict[str, Any]:
        if "$ref" in node:
            if (name := node["$ref"].rpartition("/")[2]) in within:
                return {"type": "object", "description": f"Another {name.lower()}."}
            node, within = definitions[name] | node, (*within, name)
        branches = [each for each in node.get("anyOf", ()) if each != {"type": "null"}]
        found = {name: value for name, value in node.items() if name not in ("$ref", "title", "anyOf")}
        if found.get("default", "") is None:
            del found["default"]
        if "properties" in found:
            found["properties"] = {name: plain(each, within) for name, each in found["properties"].items()}
        if "items" in found:
            found["items"] = plain(found["items"], within)
        if len(branches) == 1:
            return plain(branches[0], within) | found
        return found | {"anyOf": [plain(each, within) for each in branches]} if branches else found

    return {name: value for name, value in plain(schema).items() if name != "description"}
