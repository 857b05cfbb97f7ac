"""The format of a JSON file for the instruction, made from the model that parses it."""

import json
from typing import Any

from pydantic import BaseModel


def describe_form(model: type[BaseModel]) -> str:
    """Markdown: the file with a placeholder for each value, then the fields' descriptions."""
    schema = model.model_json_schema()
    fields = [f'  "{name}": {_shape(part, schema)}' for name, part in schema["properties"].items()]
    notes = [
        f"- `{name}`: {f.description}" for name, f in model.model_fields.items() if f.description
    ]
    return "```\n{\n" + ",\n".join(fields) + "\n}\n```\n\n" + "\n".join(notes)


def _shape(part: dict[str, Any], schema: dict[str, Any]) -> str:
    if "$ref" in part:
        return _shape(schema["$defs"][part["$ref"].rpartition("/")[2]], schema)
    if "anyOf" in part:
        return " or ".join(
            _shape(one, schema) for one in part["anyOf"] if one.get("type") != "null"
        )
    if "enum" in part:
        return "<" + " | ".join(map(json.dumps, part["enum"])) + ">"
    if "properties" in part:
        inner = (f'"{name}": {_shape(one, schema)}' for name, one in part["properties"].items())
        return "{" + ", ".join(inner) + "}"
    if part["type"] == "object":
        return f"{{<name>: {_shape(part['additionalProperties'], schema)}, ...}}"
    if part["type"] == "array":
        return f"[{_shape(part['items'], schema)}, ...]"
    if "minimum" in part and "maximum" in part:
        return f"<{part['type']} from {part['minimum']:g} to {part['maximum']:g}>"
    return f"<{part['type']}>"
