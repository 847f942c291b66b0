"""The spelling of a word that models see. Documents keep the user's own."""

import unicodedata
from itertools import chain, filterfalse

_PLAIN = str.maketrans(
    {
        **dict.fromkeys("\u2018\u2019\u201a\u201b\u02bc", "'"),
        **dict.fromkeys("\u201c\u201d\u201e\u201f", '"'),
        **dict.fromkeys("\u2010\u2011", "-"),
        **dict.fromkeys("\u00a0\u2007\u2009\u202f", " "),
        **{chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},
        # Invisible hints for layout. The two joiners stay: they are spelling in Persian and emoji.
        **dict.fromkeys("\u00ad\u200b\u200e\u200f\u202a\u202b\u202c\u2060\ufeff"),
    }
)


def normalise(form: str) -> str:
    """NFC with plain quotes, hyphens and spaces, and without ligatures or invisible marks."""
    if form.isascii():
        return form
    return unicodedata.normalize("NFC", form.translate(_PLAIN)) or form


def normalise_all(sentences: list[list[str]]) -> list[list[str]]:
    """Each distinct form once. Gives the lists themselves if nothing in them can change."""
    unusual = set(filterfalse(str.isascii, chain.from_iterable(sentences)))
    if not unusual:
        return sentences
    plain = {form: normalise(form) for form in unusual}
    return [[plain.get(form, form) for form in forms] for forms in sentences]
