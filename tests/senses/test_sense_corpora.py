import gzip

import pytest

from wsd.corpora import CorpusSentence, Instance, read_corpus, write_corpus
from wsd.errors import DataError, MissingCorpusError
from wsd.sources import read_examples, read_semcor

XML = """<?xml version="1.0" encoding="UTF-8" ?>
<corpus lang="en">
<text id="d0">
<sentence id="d0.s0">
<wf lemma="café" pos="NOUN">Café</wf>
<wf lemma="&amp;" pos="CONJ">&amp;</wf>
<instance id="d0.s0.t0" lemma="hot_dog" pos="NOUN">hot dogs</instance>
<instance id="d0.s0.t1" lemma="go" pos="VERB">go</instance>
</sentence>
</text>
</corpus>
"""
KEYS = "d0.s0.t0 a b\nd0.s0.t1 c\n"


def read(tmp_path, xml=XML, keys=KEYS, suffix=""):
    paths = tmp_path / f"data.xml{suffix}", tmp_path / f"gold.key{suffix}"
    for path, content in zip(paths, (xml, keys), strict=True):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return [(one.document, one.tokens, one.instances) for one in read_corpus(*paths)]


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {
            "xml": "\ufeff" + XML.replace("\n", "\r\n"),
            "keys": "\ufeff" + KEYS.replace("\n", "\r\n"),
        },
        {"xml": XML.replace("\n", ""), "keys": "\nd0.s0.t1\tc \n\nd0.s0.t0  a\nd0.s0.t0 b a"},
        {"xml": XML.replace("hot dogs", "\n  hot\n  dogs\n").replace('"VERB"', '"v"')},
        {"xml": XML.replace("UTF-8", "UTF-16").encode("utf-16")},
        {"xml": gzip.compress(XML.encode()), "keys": gzip.compress(KEYS.encode()), "suffix": ".gz"},
    ],
)
def test_files_as_people_save_them_read_alike(tmp_path, changes):
    instances = [
        Instance("d0.s0.t0", 2, "hot_dog", "NOUN", ("a", "b")),
        Instance("d0.s0.t1", 3, "go", "VERB", ("c",)),
    ]
    assert read(tmp_path, **changes) == [("d0", ["Café", "&", "hot dogs", "go"], instances)]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"xml": XML.replace(">&amp;<", ">&<")}, "data.xml:6: not well-formed"),
        ({"xml": XML[: XML.index("</sentence>")]}, "data.xml:9: not well-formed"),
        ({"xml": XML.encode("cp1252")}, "data.xml:5: not well-formed"),
        ({"xml": XML.replace("UTF-8", "klingon")}, "data.xml:1: cannot decode"),
        ({"xml": ""}, "data.xml:1: not well-formed"),
        ({"xml": "<corpus/>"}, "data.xml: no <sentence>"),
        ({"xml": XML.replace(' lemma="go"', "")}, "data.xml:8: <instance> has no lemma"),
        ({"xml": XML.replace(">go<", "><")}, "data.xml:8: <instance> has no text"),
        ({"xml": XML.replace("t1", "t0")}, "data.xml:8: .* also on line 7"),
        ({"xml": XML.replace("sentence", "s")}, "data.xml:5: <wf> outside a <sentence>"),
        ({"keys": KEYS + "d0.s0.t9 a\n"}, "gold.key:3: .*data.xml has no instance 'd0.s0.t9'"),
        ({"keys": "d0.s0.t0 a\nd0.s0.t1\n"}, "gold.key:2: expected an instance id"),
        ({"keys": KEYS.encode("utf-16")}, "gold.key:1: not UTF-8"),
        ({"keys": "\n"}, "gold.key: no 'instance-id sense-key' line"),
        ({"xml": gzip.compress(XML.encode())[:-20], "suffix": ".gz"}, "data.xml.gz: damaged gzip"),
    ],
)
def test_bad_files_name_place_and_cause(tmp_path, changes, message):
    with pytest.raises(DataError, match=message):
        read(tmp_path, **changes)


def test_what_is_written_reads_back(tmp_path):
    instance = Instance("a&b", 1, 'say_"no"', "VERB", ("k1", "k2"))
    sentences = [CorpusSentence("<1>", ["<", "a & b"], [instance]), CorpusSentence("2", ["é"])]
    paths = tmp_path / "a.xml.gz", tmp_path / "a.key"
    write_corpus(sentences, *paths)
    found = [CorpusSentence(s.document, s.tokens, s.instances) for s in read_corpus(*paths)]
    assert found == sentences


SEMCOR = """<contextfile><context><p><s>
<wf lemma="dog" wnsn="1" lexsn="1:05:00::" pn="person">Rex_Smith</wf>
<wf lemma="go" wnsn="0" lexsn="2:38:00::">went</wf>
<punc>-</punc>
<wf lemma="hot" wnsn="2" lexsn="5:00:00:hot(a):00" sep="-">hot</wf>
<wf lemma="bank" wnsn="1;2;3" lexsn="1:17:00::;1:14:00::;1:99:00::">banks</wf>
<wf lemma="hot_dog" wnsn="1" lexsn="1:13:00::">hot_dogs</wf>
</s></p></context></contextfile>"""


def test_semcor_keeps_only_labels_that_wordnet_has(inventory, nltk_data):
    folder = nltk_data / "corpora/semcor/brown1/tagfiles"
    folder.mkdir(parents=True)
    (folder / "br-a01.xml").write_text(SEMCOR)
    [sentence] = read_semcor(inventory)
    assert sentence.tokens == ["Rex Smith", "went", "--", "hot", "-", "banks", "hot dogs"]
    assert sentence.instances == [
        ("brown1-br-a01.s000.t000", 3, "hot", "ADJ", ("hot%5:00:00:hot:00",)),
        ("brown1-br-a01.s000.t001", 5, "bank", "NOUN", ("bank%1:17:00::", "bank%1:14:00::")),
        ("brown1-br-a01.s000.t002", 6, "hot_dog", "NOUN", ("hot_dog%1:13:00::",)),
    ]


def test_a_missing_semcor_says_how_to_get_it(inventory, nltk_data):
    with pytest.raises(MissingCorpusError, match="nltk.downloader semcor"):
        list(read_semcor(inventory))


def test_an_example_labels_the_word_that_it_illustrates(nltk_data):
    labels = {
        sentence.tokens[instance.position]: instance.keys
        for sentence in read_examples()
        for instance in sentence.instances
    }
    assert labels == {
        "banks": ("bank%1:17:00::",),
        "hot dogs": ("hot_dog%1:13:00::",),
        "looked": ("look_up%2:32:00::",),
        "went": ("go%2:38:00::",),
    }
