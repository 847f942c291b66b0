"""UDPipe's REST API, so that its clients work unchanged."""

import re
from collections.abc import Callable
from typing import Any

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse, PlainTextResponse, Response

from parser.document import Document, Sentence
from parser.errors import InputError
from parser.formats.conllu import parse_conllu
from parser.formats.sources import given_document
from parser.misc import replace_items
from parser.server.batching import Batcher
from parser.server.forms import read_parameters

_PARAMETERS = {
    "data": "The input, in UTF-8. Required.",
    "model": "A name from /models.",
    "tokenizer": "If present, `data` is text. Options, with `;` between: presegmented, ranges.",
    "input": "Without `tokenizer`: conllu (the default), horizontal or vertical.",
    "tagger": "If present, predict lemmas, tags and features.",
    "parser": "If present, predict heads and relations; with `tagger`, senses too.",
    "output": "conllu (the default), horizontal, vertical or plaintext.",
}
_PROPERTIES = {name: {"type": "string", "description": text} for name, text in _PARAMETERS.items()}
_QUERY = {"parameters": [{"name": n, "in": "query", "schema": s} for n, s in _PROPERTIES.items()]}
_FORM = {"schema": {"type": "object", "required": ["data"], "properties": _PROPERTIES}}
_BODY = {"content": {"application/x-www-form-urlencoded": _FORM, "multipart/form-data": _FORM}}

_COLUMNS = {"tagger": ("lemmas", "upos", "xpos", "feats"), "parser": ("heads", "deprels")}
_WRITERS: dict[str, Callable[[Sentence], str]] = {
    "conllu": Sentence.to_conllu,
    "horizontal": lambda s: " ".join(form.replace(" ", "\xa0") for form in s.forms) + "\n",
    "vertical": lambda sentence: "\n".join(sentence.forms) + "\n\n",
    "plaintext": lambda sentence: sentence.text + "\n",
}


def udpipe_routes(batcher: Batcher, model: str) -> APIRouter:
    router = APIRouter()

    @router.get("/models", operation_id="get_models")
    @router.post("/models", operation_id="post_models")
    async def models() -> dict[str, Any]:
        """UDPipe's list of models: the one that this server was started with."""
        return {"models": {model: ["tokenizer", "tagger", "parser"]}, "default_model": model}

    @router.get("/process", operation_id="get_process", openapi_extra=_QUERY)
    @router.post("/process", operation_id="post_process", openapi_extra={"requestBody": _BODY})
    async def process(request: Request) -> Response:
        """UDPipe's method. Answers `model`, `acknowledgements` and `result`, or 400 and text."""
        content_type = request.headers.get("content-type", "")
        query, body = request.scope["query_string"], await request.body()
        return await run_in_threadpool(answer, query, content_type, body)

    def answer(query: bytes, content_type: str, body: bytes) -> Response:
        try:
            parameters = read_parameters(query, content_type, body)
            _check_model(parameters.get("model"), model)
            result = _process(batcher, parameters)
        except InputError as error:
            return PlainTextResponse(f"{error}\n", 400)
        return JSONResponse({"model": model, "acknowledgements": [], "result": result})

    return router


def _check_model(wanted: str | None, served: str) -> None:
    """The name is only compared, never opened. UDPipe's names for English fit an English model."""
    if not wanted or wanted == served:
        return
    if not (re.match(r"en\b", served) and re.fullmatch(r"(en|eng|english)([-_][\w.-]*)?", wanted)):
        raise InputError(f"the model {wanted!r} does not exist; this server has {served!r}")


def _process(batcher: Batcher, parameters: dict[str, str]) -> str:
    if "data" not in parameters:
        raise InputError("the parameter 'data' is required")
    output = parameters.get("output") or "conllu"
    write = _WRITERS.get(output.partition("=")[0])
    if write is None:
        raise InputError(f"unknown output format {output!r}; use {', '.join(_WRITERS)}")
    options = {option.partition("=")[0] for option in parameters.get("tokenizer", "").split(";")}
    data = parameters["data"].removeprefix("\ufeff")
    kind = parameters.get("input") or "conllu"
    is_text = "tokenizer" in parameters or kind == "generic_tokenizer"
    pipeline, input = batcher.pipeline, "lines" if "presegmented" in options else "text"
    steps = [step for step in _COLUMNS if step in parameters]
    if len(steps) == len(_COLUMNS):
        sentences = batcher(data if is_text else _read(data, kind), input=input).sentences
    else:
        if is_text:
            [sentences] = pipeline.segmenter.segment_texts(
                [data], input=input, lexicon=pipeline.lexicon
            )
        else:
            sentences = _read(data, kind).sentences
        for step in steps:
            for given, predicted in zip(sentences, batcher(Document(sentences)), strict=True):
                for column in _COLUMNS[step]:
                    setattr(given, column, getattr(predicted, column))
    if "ranges" in options:
        for sentence in sentences:
            _add_ranges(sentence)
    return "".join(map(write, sentences))


def _read(data: str, kind: str) -> Document:
    if kind == "conllu":
        return Document(parse_conllu(data, "data"))
    if kind == "vertical":
        blocks = re.split(r"\n\s*\n", data)
        rows = ([row for row in block.splitlines() if row.strip()] for block in blocks)
        return given_document([[row.split("\t")[0] for row in own] for own in rows if own])
    if kind == "horizontal":  # a no-break space stands for a space inside a token
        lines = (re.findall(r"[^ \t]+", line) for line in data.splitlines() if line.strip())
        return given_document([[word.replace("\xa0", " ") for word in line] for line in lines])
    raise InputError(f"unknown input format {kind!r}; use conllu, horizontal or vertical")


def _add_ranges(sentence: Sentence) -> None:
    spans = {span.first: index for index, span in enumerate(sentence.ranges)}
    for token in sentence.tokens:
        misc = replace_items(token.misc, ("TokenRange",), f"TokenRange={token.start}:{token.end}")
        first = token.words[0]
        if (index := spans.get(first.id)) is None:
            first.misc = misc
        else:
            sentence.ranges[index] = sentence.ranges[index]._replace(misc=misc)
