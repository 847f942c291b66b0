"""Refuse a request that is too large (413) or that arrives when too many are waiting (503)."""

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

DISCARDED_BYTES = 32 << 20
"""How much past the limit is read and dropped. Most clients hear no answer while they send."""


class Limits:
    """ASGI middleware. Only requests to `busy_paths` count as waiting."""

    def __init__(
        self, app: ASGIApp, max_bytes: int, max_waiting: int, busy_paths: set[str]
    ) -> None:
        self.app, self.busy_paths = app, busy_paths
        self.max_bytes, self.max_waiting = max_bytes, max_waiting
        self.n_waiting = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] not in self.busy_paths:
            return await self.app(scope, receive, send)
        # The body comes first, so that a slow sender takes no one's place.
        message = await self._whole_request(scope, receive)
        if message is None:
            detail = f"the request is larger than {self.max_bytes:,} bytes; send it in parts"
            return await JSONResponse({"detail": detail}, 413)(scope, receive, send)
        if message["type"] == "http.disconnect":
            return None
        if self.n_waiting >= self.max_waiting:
            detail = "the server is overloaded; try again shortly"
            busy = JSONResponse({"detail": detail}, 503, {"Retry-After": "1"})
            return await busy(scope, receive, send)

        unread = [message]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        self.n_waiting += 1
        try:
            return await self.app(scope, replay, send)
        finally:
            self.n_waiting -= 1

    async def _whole_request(self, scope: Scope, receive: Receive) -> Message | None:
        """The body as one message, or None if it is too large."""
        headers = Headers(scope=scope)
        patience = self.max_bytes + (0 if "expect" in headers else DISCARDED_BYTES)
        if int(headers.get("content-length", 0)) > patience:
            return None
        body, size, more = bytearray(), len(scope["query_string"]), True
        while more and size <= patience:
            message = await receive()
            if message["type"] == "http.disconnect":
                return message
            size += len(message.get("body", b""))
            more = message.get("more_body", False)
            if size <= self.max_bytes:
                body += message.get("body", b"")
        return {"type": "http.request", "body": bytes(body)} if size <= self.max_bytes else None
