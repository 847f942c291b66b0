import json

import pytest

from parser.document import Sentence
from parser.errors import InputError
from parser.formats.conllu import parse_conllu, read_conllu
from parser.formats.jsonl import format_jsonl, sentence_record

PARSED = """\
1	Dogs	dog	NOUN	_	_	2	nsubj	_	Sense=dog%1:05:00::|Synset=dog.n.01|\
Subtag=NOUN.animal
2	eat	eat	VERB	_	_	0	root	_	_
3	bits	bit	NOUN	_	_	2	obj	_	_
4	of	of	ADP	_	_	5	case	_	_
5	a\u2028b	_	NOUN	_	_	3	nmod	_	_
"""


def test_a_record_holds_senses_components_and_frame():
    (line,) = format_jsonl(parse_conllu(PARSED)).splitlines()
    record = json.loads(line)
    dogs, *_, last = record["words"]
    assert dogs["sense"] == {"key": "dog%1:05:00::", "synset": "dog.n.01", "probability": None}
    assert dogs["subtag"] == "NOUN.animal"
    assert (last["form"], last["lemma"], last["sense"]) == ("a\u2028b", None, None)
    assert record["frame"] == [1, 2, 3]
    inner = {"kind": "non-core", "relation": "nmod", "head": 5, "words": [4, 5], "components": []}
    assert record["components"][1] == {
        "kind": "core",
        "relation": "obj",
        "head": 3,
        "words": [3, 4, 5],
        "components": [inner],
    }


def test_a_record_keeps_the_user_s_own_columns(cases):
    (sentence,) = read_conllu(cases / "ok_conllu_plus.conllu")
    assert sentence_record(sentence)["words"][1]["columns"] == {"MY:MWE": "1:VPC"}


def test_endless_nesting_is_refused_by_name():
    sentence = Sentence.from_forms(["x"] * 2000)
    sentence.heads, sentence.deprels = list(range(2000)), ["root"] + ["nmod"] * 1999
    with pytest.raises(InputError, match="nest too deeply"):
        format_jsonl([sentence])
