"""The server's defaults, apart so that ``--help`` can show them without importing FastAPI."""

HOST, PORT = "127.0.0.1", 8001

MAX_BYTES = 1 << 20
"""The largest request: about 180,000 words, or a few seconds of work."""

MAX_WAITING = 128
