"""Find URLs, mail addresses, @names and #tags, which stay whole whatever the model thinks."""

import re
from collections.abc import Iterator

import regex

# Without a scheme or "www.", only these endings make a URL: "Node.js/React" is three tokens.
_DOMAIN_END = r"(?:com|org|net|edu|gov|io|ly|(?:co|ac)\.uk)/"

# A cheap first look. `re` skips to such characters many times faster than `regex` tries a match.
_SIGN = re.compile(rf"[:@#.](?:(?<=[@#])|(?<=:)//|(?<=[wW]{{3}}\.)|{_DOMAIN_END})")

_ALPHANUMERIC = r"[[\p{L}\p{M}\p{N}]--[\p{lb=ID}\p{lb=CJ}\p{lb=SA}]]"
_PLAIN = rf"[{_ALPHANUMERIC}_/=&%#@+~$|\\^\-]"
_STOP = r"[.,;:!?*'’]"
_NESTED = rf"\([{_PLAIN}{_STOP}]*+\)|\[[{_PLAIN}{_STOP}]*+\]"
_PATH = r"(?<=[/=])[\p{L}\p{M}\p{N}]++"  # a part of a path may be in any script
_HOST = r"(?:[a-zA-Z0-9][a-zA-Z0-9\-]{0,62}+\.){1,5}"
_LOCAL = rf"[{_ALPHANUMERIC}_.%+\-]"
# Compiled on first use, since that takes longer than parsing a sentence.
_ADDRESS = rf"""(?V1x)
    (?<![a-zA-Z0-9])
        (?:[a-zA-Z][a-zA-Z0-9]{{1,15}}://|[wW]{{3}}\.(?=\w)|{_HOST}{_DOMAIN_END})
        (?:{_PATH}|{_STOP}*+(?:{_PLAIN}|{_NESTED}))++
    | (?<!{_ALPHANUMERIC}) (?:mailto:)? {_ALPHANUMERIC}(?:{_LOCAL}|['’](?=\w)){{0,63}}+
        @[{_ALPHANUMERIC}\-]++(?:\.[{_ALPHANUMERIC}\-]++)++
    | (?<![{_ALPHANUMERIC}_@\#&]) [@\#](?=[\p{{L}}_])[{_ALPHANUMERIC}_]{{2,}}+(?!\.\w)
    """


def find_addresses(text: str) -> Iterator[tuple[int, int]]:
    """Their offsets, in order. The only white space in `text` is the plain space."""
    end = 0
    while sign := _SIGN.search(text, end):
        start = text.rfind(" ", end, sign.start()) + 1
        end = text.find(" ", sign.start())
        if end < 0:
            end = len(text)
        for match in regex.finditer(_ADDRESS, text, pos=start, endpos=end):
            yield match.span()
