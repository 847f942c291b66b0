"""Put the routes, the page and the limits together."""

import json
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse, Response
from fastapi.staticfiles import StaticFiles

from parser.errors import InputError
from parser.pipeline import Pipeline
from parser.server.api import api_routes
from parser.server.batching import Batcher
from parser.server.limits import Limits
from parser.server.reference import render_reference
from parser.server.settings import MAX_BYTES, MAX_WAITING
from parser.server.udpipe import udpipe_routes

_STATIC = Path(__file__).with_name("static")
_PAGE_HEADERS = {
    # The browser itself then refuses anything from elsewhere, and any script in users' text.
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src data:; base-uri 'none'; form-action 'self'",
}


def create_app(
    pipeline: Pipeline, *, max_bytes: int = MAX_BYTES, max_waiting: int = MAX_WAITING
) -> FastAPI:
    """The ASGI application that serves one pipeline."""
    app = FastAPI(
        title="treesense",
        version=version("treesense"),
        description="Dependency parsing and word-sense disambiguation. Bad input gets 400 or 422, "
        f"a request of over {max_bytes:,} bytes 413, and one that finds {max_waiting} others "
        "waiting 503. The cause is in `detail`.",
        docs_url=None,
        redoc_url=None,
        exception_handlers={InputError: _bad_input, RequestValidationError: _bad_request},
    )
    batcher, model = Batcher(pipeline), pipeline.folder.resolve().name
    app.include_router(api_routes(batcher, model))
    app.include_router(udpipe_routes(batcher, model))
    app.mount("/static", StaticFiles(directory=_STATIC))
    busy_paths = {"/parse", "/extract", "/show", "/process"}
    app.add_middleware(Limits, max_bytes, max_waiting, busy_paths)

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return HTMLResponse((_STATIC / "page.html").read_bytes(), headers=_PAGE_HEADERS)

    @app.get("/docs", include_in_schema=False)
    async def reference() -> Response:
        return HTMLResponse(render_reference(app.openapi()), headers=_PAGE_HEADERS)

    return app


async def _bad_input(request: Request, error: InputError) -> Response:
    return JSONResponse({"detail": str(error)}, 400)


async def _bad_request(request: Request, error: RequestValidationError) -> Response:
    """FastAPI's own answer repeats the input, which may be long, or not even Unicode."""
    if "json" not in request.headers.get("content-type", ""):
        return JSONResponse({"detail": "send JSON, with Content-Type: application/json"}, 415)
    faults = [{key: fault[key] for key in ("loc", "msg", "type")} for fault in error.errors()[:10]]
    return Response(json.dumps({"detail": faults}), 422, media_type="application/json")
