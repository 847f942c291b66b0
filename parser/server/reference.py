"""The OpenAPI description as a page. FastAPI's own pages load their scripts from other hosts."""

import re
from collections.abc import Iterator
from typing import Any

from parser.views.glyphs import markup

Json = dict[str, Any]


def render_reference(openapi: Json) -> str:
    parts = [
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        '<title>treesense API</title>\n<link rel="icon" href="data:,">',
        '<link rel="stylesheet" href="static/page.css">',
        '<header><h1>treesense API</h1><a href="./">Parse a text</a>',
        '<a href="openapi.json">openapi.json</a></header>',
        f"<p>{_prose(openapi['info']['description'])}</p>",
    ]
    for path, operations in openapi["paths"].items():
        for method, operation in operations.items():
            parts.append(f"<h2><code>{method.upper()} {markup(path)}</code></h2>")
            parts.append(f"<p>{_prose(operation['description'])}</p>")
            parts += _inputs(operation, openapi["components"]["schemas"])
    return "\n".join([*parts, "</html>\n"])


def _inputs(operation: Json, schemas: Json) -> Iterator[str]:
    where = "Query parameter"
    fields = {field["name"]: field["schema"] for field in operation.get("parameters", ())}
    for media_type, content in operation.get("requestBody", {}).get("content", {}).items():
        schema = content["schema"]
        where = "JSON field" if media_type == "application/json" else "Form field"
        fields = schemas.get(schema.get("$ref", "").rpartition("/")[2], schema)["properties"]
    if not fields:
        return
    yield f"<table><tr><th>{where}<th>Type<th>Default<th>Meaning"
    for name, field in fields.items():
        cells = f"`{name}`", _type(field), field.get("default") or "", field["description"]
        yield "<tr>" + "".join(f"<td>{_prose(cell)}" for cell in cells)
    yield "</table>"


def _type(field: Json) -> str:
    field = field.get("anyOf", [field])[0]
    if "items" in field:
        return f"[{_type(field['items'])}]"
    return " | ".join(field.get("enum", [field["type"]]))


def _prose(text: str) -> str:
    return re.sub("`(.*?)`", r"<code>\1</code>", markup(text))
