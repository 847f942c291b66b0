"""The JSON API."""

from typing import Literal, Self

from fastapi import APIRouter
from fastapi.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from pydantic import BaseModel, ConfigDict, Field, model_validator

from parser.document import Document
from parser.extraction.output import triple_record
from parser.extraction.triples import triples_of
from parser.formats.conllu import parse_conllu
from parser.formats.jsonl import format_jsonl
from parser.server.batching import Batcher
from parser.views.html import LEGEND, render_fragment


class Input(BaseModel):
    """Either `text` or `tokens`."""

    model_config = ConfigDict(extra="forbid")

    # min_length makes pydantic decode the string, and so refuse a lone surrogate.
    text: str | None = Field(None, min_length=0, description="What to parse.")
    input: Literal["text", "lines", "tokens", "conllu"] = Field(
        "text", description="How to read `text`, as with `treesense parse --input`."
    )
    tokens: list[list[str]] | None = Field(None, description="A list of tokens for each sentence.")

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if (self.text is None) == (self.tokens is None):
            raise ValueError("give either text or tokens")
        return self


class ParseInput(Input):
    """Either `text` or `tokens`, and the format of the answer."""

    format: Literal["json", "conllu"] = Field("json", description="The format of the answer.")


def api_routes(batcher: Batcher, model: str) -> APIRouter:
    router = APIRouter()

    def analyse(given: Input) -> Document:
        if given.text is None:
            return batcher(given.tokens or [])
        if given.input == "conllu":
            return batcher(Document(parse_conllu(given.text, "text")))
        return batcher(given.text.removeprefix("\ufeff"), input=given.input)

    @router.post("/parse")
    def parse(given: ParseInput) -> Response:
        """Answers `{"sentences": [...]}`, each a line of `treesense parse --format jsonl`."""
        document = analyse(given)
        if given.format == "conllu":
            return PlainTextResponse(document.to_conllu())
        records = format_jsonl(document.sentences)[:-1].replace("\n", ",")
        return Response(f'{{"sentences":[{records}]}}', media_type="application/json")

    @router.post("/extract")
    def extract(given: Input) -> Response:
        """Answers `{"triples": [...]}`, each a line of `treesense extract --format jsonl`."""
        triples = (triple for sentence in analyse(given) for triple in triples_of(sentence))
        return JSONResponse({"triples": list(map(triple_record, triples))})

    @router.post("/show", response_class=HTMLResponse)
    def show(given: Input) -> str:
        """Answers an HTML fragment with arc diagrams of the first 50 sentences."""
        sentences = analyse(given).sentences
        return LEGEND + render_fragment(sentences) if sentences else ""

    @router.get("/health")
    async def health() -> dict[str, str]:
        """Answers `{"status": "ok", "model": NAME}`, also while the server is overloaded."""
        return {"status": "ok", "model": model}

    return router
