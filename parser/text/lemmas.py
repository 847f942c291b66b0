"""Edit rules that turn a word into its lemma.

A rule is five tab-separated fields: a casing, the prefix to cut, the prefix to add, the suffix to
cut and the suffix to add. The casing ``whole`` replaces one whole word, as in "went" to "go".
"""

from collections.abc import Callable
from functools import lru_cache

_CASINGS: dict[str, Callable[[str], str]] = {
    "lower": str.lower,
    "keep": str,
    "title": str.capitalize,
    "upper": str.upper,
}
_WHOLE = "whole"


@lru_cache(maxsize=1 << 16)
def edit_rule(form: str, lemma: str) -> str:
    """The shortest rule for which ``apply_rule(form, rule) == lemma``."""
    # A lower-case lemma always lowers, so that "Dogs" and "dogs" share a rule.
    casings = ["lower"] if lemma == lemma.lower() else ["keep", "title", "upper"]
    rules = [_rule_with(casing, form, lemma) for casing in casings]
    return "\t".join(min(rules, key=lambda rule: sum(map(len, rule[1:]))))


def _rule_with(casing: str, form: str, lemma: str) -> tuple[str, ...]:
    from difflib import SequenceMatcher

    cased = _CASINGS[casing](form)
    if cased == lemma:
        return casing, "", "", "", ""
    start, lemma_start, size = SequenceMatcher(None, cased, lemma).find_longest_match()
    if size < 2:
        return _WHOLE, "", "", form.lower(), lemma
    suffixes = cased[start + size :], lemma[lemma_start + size :]
    return casing, cased[:start], lemma[:lemma_start], *suffixes


def apply_rule(form: str, rule: str) -> str | None:
    """The lemma, or ``None`` if the rule does not fit the word."""
    casing, cut_prefix, add_prefix, cut_suffix, add_suffix = rule.split("\t")
    if casing == _WHOLE:
        return add_suffix if form.lower() == cut_suffix else None
    cased = _CASINGS[casing](form)
    start, end = len(cut_prefix), len(cased) - len(cut_suffix)
    if start < end and cased.startswith(cut_prefix) and cased.endswith(cut_suffix):
        return add_prefix + cased[start:end] + add_suffix
    return None
