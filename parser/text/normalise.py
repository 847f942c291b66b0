"""The spelling of a word that models see. Documents keep the user's own."""

import unicodedata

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


def normalise_all(forms: list[str]) -> list[str]:
    """The list itself, if nothing in it can change."""
    return forms if "".join(forms).isascii() else list(map(normalise, forms))
