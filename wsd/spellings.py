"""English base forms that a word may have, for when its predicted lemma is wrong."""

from collections.abc import Iterator

# An ending, and what may have stood in its place.
_PLURALS = (("s", ""), ("es", ""), ("ies", "y"))
_ENDINGS = {
    "NOUN": (
        *_PLURALS,
        *(("ves", "f"), ("ves", "fe"), ("men", "man"), ("ses", "sis"), ("ices", "ex")),
        *(("ices", "ix"), ("i", "us"), ("ae", "a"), ("a", "um"), ("a", "on")),
    ),
    "PROPN": _PLURALS[:1],
    "VERB": (*_PLURALS, ("ed", "e"), ("ed", ""), ("ied", "y"), ("ing", "e"), ("ing", "")),
    "ADJ": (("er", ""), ("er", "e"), ("ier", "y"), ("est", ""), ("est", "e"), ("iest", "y")),
}

# Edit rules that a model learns from a treebank seldom get the rarer of these right.
_IRREGULAR_NOUNS = "foot feet, goose geese, louse lice, mouse mice, ox oxen, tooth teeth"
_IRREGULAR_VERBS = """
    arise arose arisen, awake awoke awoken, bear bore borne, beat beaten, befall befell befallen,
    begin began begun, behold beheld, bend bent, bid bade, bind bound, bite bit bitten, bleed bled,
    blow blew blown, break broke broken, breed bred, bring brought, build built, burn burnt,
    catch caught, choose chose chosen, cling clung, creep crept, deal dealt, die dying, dig dug,
    dive dove, draw drew drawn, dream dreamt, drink drank drunk, drive drove driven, dwell dwelt,
    eat ate eaten, fall fell fallen, feed fed, fight fought, flee fled, fling flung, fly flew flown,
    forbid forbade forbidden, foresee foresaw foreseen, forget forgot forgotten,
    forgive forgave forgiven, forsake forsook forsaken, freeze froze frozen, grind ground,
    grow grew grown, hang hung, hide hid hidden, hold held, kneel knelt, lay laid, lead led,
    leap leapt, learn learnt, lend lent, lie lain lying, light lit, mislead misled,
    mistake mistook mistaken, overcome overcame, overhear overheard, oversee oversaw overseen,
    overtake overtook overtaken, overthrow overthrew overthrown, prove proven, rebuild rebuilt,
    rewrite rewrote rewritten, ride rode ridden, ring rang rung, rise rose risen, seek sought,
    sew sewn, shake shook shaken, shine shone, shoot shot, shrink shrank shrunk, sing sang sung,
    sink sank sunk, sit sat, slay slew slain, sleep slept, slide slid, sling slung, sow sown,
    speak spoke spoken, speed sped, spin spun, spit spat, spring sprang sprung, stand stood,
    steal stole stolen, stick stuck, sting stung, stink stank stunk, stride strode,
    strike struck stricken, string strung, strive strove striven, swear swore sworn, sweep swept,
    swell swollen, swim swam swum, swing swung, teach taught, tear tore torn, throw threw thrown,
    tie tying, tread trod trodden, undergo underwent undergone, understand understood,
    undertake undertook undertaken, undo undid undone, uphold upheld, wake woke woken,
    wear wore worn, weave wove woven, weep wept, win won, wind wound, withdraw withdrew withdrawn,
    withhold withheld, withstand withstood, wring wrung
"""
IRREGULAR = {
    (form, upos): lemma
    for upos, table in (("NOUN", _IRREGULAR_NOUNS), ("VERB", _IRREGULAR_VERBS))
    for lemma, *forms in map(str.split, table.split(","))
    for form in forms
}


def base_forms(form: str, upos: str | None) -> Iterator[str]:
    """Lemmas of which `form`, in lower case, could be an inflection. Most are no words."""
    if irregular := IRREGULAR.get((form, upos or "")):
        yield irregular
    for ending, replacement in _ENDINGS.get(upos or "", ()):
        if form.endswith(ending) and len(stem := form[: -len(ending)]) > 1:
            yield stem + replacement
            if not replacement and stem[-1] == stem[-2]:
                yield stem[:-1]
