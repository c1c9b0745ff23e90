"""The API's documentation page, drawn from its OpenAPI description. It loads nothing."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup, escape

from cijie.routes.refusals import MEANINGS

Schema = dict[str, Any]


class FieldLine(NamedTuple):
    name: str
    kind: str
    default: str
    meaning: str


class Operation(NamedTuple):
    method: str
    path: str
    about: Schema
    takes: list[FieldLine]
    gives: list[FieldLine]
    example_path: str
    example_body: str


def manual_page(openapi: Schema, needs_token: bool) -> str:
    pages = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True)
    pages.filters["prose"] = _prose
    reader = _SchemaReader(openapi["components"]["schemas"])
    operations = [
        reader.operation(method.upper(), path, about)
        for path, methods in openapi["paths"].items()
        for method, about in methods.items()
    ]
    return pages.get_template("manual.html").render(
        info=openapi["info"],
        root=openapi["servers"][0]["url"],
        operations=operations,
        refusals=MEANINGS,
        needs_token=needs_token,
    )


class _SchemaReader:
    def __init__(self, schemas: dict[str, Schema]) -> None:
        self._schemas = schemas

    def operation(self, method: str, path: str, about: Schema) -> Operation:
        parameters = about.get("parameters", [])
        body = self._content(about.get("requestBody", {}))
        success = next(reply for code, reply in about["responses"].items() if code.startswith("2"))
        takes = [self._line(p["name"], p["schema"], p["required"]) for p in parameters]
        query = "&".join(
            f"{p['name']}={p['schema'].get('examples', [''])[0]}"
            for p in parameters
            if p["in"] == "query" and p["required"]
        )
        return Operation(
            method,
            path,
            about,
            [*takes, *self._fields(body)],
            list(self._fields(self._content(success))),
            f"{path}?{query}" if query else path,
            json.dumps(body["examples"][0], ensure_ascii=False) if body else "",
        )

    def _content(self, holder: Schema) -> Schema:
        return self._resolved(
            holder.get("content", {}).get("application/json", {}).get("schema", {})
        )

    def _fields(self, schema: Schema, prefix: str = "") -> Iterator[FieldLine]:
        """Those of an object within it follow, as `results[].text`."""
        for name, field in schema.get("properties", {}).items():
            yield self._line(prefix + name, field, name in schema.get("required", ()))
            yield from self._fields(self._resolved(field), f"{prefix}{name}.")
            for key, step in (("items", "[]."), ("additionalProperties", ".NAME.")):
                if isinstance(inner := field.get(key), dict):
                    yield from self._fields(self._resolved(inner), prefix + name + step)

    def _line(self, name: str, schema: Schema, is_required: bool) -> FieldLine:
        default = "required" if is_required else json.dumps(schema.get("default"))
        return FieldLine(name, self._kind(schema), default, schema.get("description", ""))

    def _kind(self, schema: Schema) -> str:
        schema = self._resolved(schema)
        if "anyOf" in schema:
            return " or ".join(kind for kind in map(self._kind, schema["anyOf"]) if kind != "null")
        if "enum" in schema:
            return " | ".join(schema["enum"])
        if "prefixItems" in schema:
            return f"[{', '.join(map(self._kind, schema['prefixItems']))}]"
        if "items" in schema:
            return f"list of {self._kind(schema['items'])}"
        if isinstance(values := schema.get("additionalProperties"), dict):
            return f"name → {self._kind(values)}"
        return str(schema.get("type", "any"))

    def _resolved(self, schema: Schema) -> Schema:
        return self._schemas[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema


def _prose(text: str) -> Markup:
    return Markup(re.sub(r"`(.+?)`", r"<code>\1</code>", str(escape(text))))
