"""Small trees for the tests of views, search, extraction, conversions and the server."""

import subprocess

import pytest

from parser import load
from parser.formats.conllu import parse_conllu

TREEBANK = """\
# sent_id = door
# text = Ann didn't open the old door.
1	Ann	Ann	PROPN	NNP	Number=Sing	4	nsubj	_	_
2-3	didn't	_	_	_	_	_	_	_	_
2	did	do	AUX	VBD	Tense=Past|VerbForm=Fin	4	aux	_	_
3	n't	not	PART	RB	Polarity=Neg	4	advmod	_	_
4	open	open	VERB	VB	VerbForm=Inf	0	root	_	Sense=open%2:35:00::|Synset=open.v.01|Subtag=VERB.contact
5	the	the	DET	DT	_	7	det	_	_
6	old	old	ADJ	JJ	_	7	amod	_	_
7	door	door	NOUN	NN	Number=Sing	4	obj	_	SpaceAfter=No|Sense=door%1:06:00::|Synset=door.n.01|Subtag=NOUN.artifact
8	.	.	PUNCT	.	_	4	punct	_	_

# sent_id = talks
# text = They opened talks in New York
1	They	they	PRON	PRP	Number=Plur	2	nsubj	_	_
2	opened	open	VERB	VBD	Tense=Past|VerbForm=Fin	0	root	_	_
3	talks	talk	NOUN	NNS	Number=Plur	2	obj	_	Sense=talks%1:10:00::|Synset=negotiation.n.01|Subtag=NOUN.communication
4	in	in	ADP	IN	_	5	case	_	_
5	New York	New York	PROPN	NNP	Number=Sing	2	obl	_	_

# sent_id = crossing
# text = A parcel came from Oslo
1	A	a	DET	DT	_	2	det	_	_
2	parcel	parcel	NOUN	NN	Number=Sing	3	nsubj	_	_
3	came	come	VERB	VBD	Tense=Past|VerbForm=Fin	0	root	_	_
4	from	from	ADP	IN	_	5	case	_	_
5	Oslo	Oslo	PROPN	NNP	Number=Sing	2	nmod	_	_

"""  # noqa: E501

HOSTILE = """\
# sent_id = @"id"
1	=1+1	=1+1	NOUN	_	_	2	nsubj	_	_
2	"says"	"say"	VERB	_	_	0	root	_	Sense="><b>|Synset=<i>&amp;
3	<script>alert(1)</script>	'a,b\\"	NOUN	_	_	2	obj	_	_
4	\x1b[2J\x00	-cmd	<u>	_	_	2	<a>	_	_

"""


@pytest.fixture
def sentences():
    return parse_conllu(TREEBANK)


@pytest.fixture
def treebank(tmp_path):
    path = tmp_path / "small.conllu"
    path.write_text(TREEBANK, "utf-8")
    return path


@pytest.fixture
def hostile(tmp_path):
    """A tree whose cells are markup, quotes, formulas and terminal controls."""
    path = tmp_path / "hostile.conllu"
    path.write_text(HOSTILE, "utf-8")
    return path


@pytest.fixture(scope="session")
def english():
    return load("en")


@pytest.fixture(scope="session")
def server(command_line):
    """The address of `treesense serve` on a free port, with a limit of 50,000 bytes."""
    arguments = [*command_line, "serve", "--port", "0", "--max-bytes", "50000"]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as process:
        try:
            greeting = process.stderr.readline()
            assert greeting.startswith("Serving on http://127.0.0.1:"), greeting
            yield greeting.split()[-1]
        finally:
            process.terminate()
