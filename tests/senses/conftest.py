"""A tiny WordNet with invented glosses, in the files that NLTK reads."""

import sys
from collections import defaultdict

import nltk
import pytest
from nltk.corpus.reader import CorpusReader, SemcorCorpusReader, WordNetCorpusReader
from nltk.corpus.util import LazyCorpusLoader

from wsd import sources, wordnet
from wsd.inventory import Inventory

# name: (lexicographer file, lemma:tag count ..., pointer>name ..., gloss). Order gives sense rank.
SYNSETS = {
    "slope": ("noun.object", "slope:3", "", "tilted ground"),
    "shore": ("noun.object", "bank:25", "@>slope", 'land by water; "we sat on the banks"'),
    "lender": ("noun.group", "lender:1 bank:20", "", 'a firm that lends; "no such word here"'),
    "machine": ("noun.artifact", "crane:2", "", "a lifting machine"),
    "writer": ("noun.person", "Crane:0 Stephen_Crane:0", "", "a writer"),
    "city": ("noun.location", "Oslo:1", "", "a city"),
    "dog": ("noun.animal", "dog:40", "", "a pet"),
    "snack": ("noun.food", "hot_dog:1", "", 'a snack; "two hot dogs, please"'),
    "lawyer": ("noun.person", "attorney:5", "", "a lawyer"),
    "officer": ("noun.person", "attorney_general:2", "", "a chief lawyer"),
    "relative": ("noun.person", "mother-in-law:1", "", "a spouse's mother"),
    "mother": ("noun.person", "mother:50", "", "a parent"),
    "bird": ("noun.animal", "crow's_nest:0", "", "a nest"),
    "word": ("noun.communication", "word:30", "", "a unit of speech"),
    "course": ("noun.act", "course:30", "", "lessons"),
    "element": ("noun.substance", "He:0", "", "a gas"),
    "exist": ("verb.stative", "be:900", "", "have a quality"),
    "gaze": ("verb.perception", "look:300", "", "turn the eyes"),
    "consult": ("verb.communication", "look_up:8", "", 'seek in a book; "she looked it up"'),
    "move": ("verb.motion", "go:700", "", 'move; "they went home"'),
    "attend": ("verb.stative", "go_to:9", "", "be present at"),
    "hang": ("verb.stative", "depend:20", "", "be contingent"),
    "rely": ("verb.stative", "depend_on:30", "", "need"),
    "rock": ("verb.motion", "shake:70", "", "move to and fro"),
    "gape": ("verb.perception", "stare:60", "", "look hard"),
    "act": ("verb.creation", "star:2", "", "play the lead"),
    "tend": ("verb.stative", "be_stopped:1", "", "an invented idiom"),
    "market": ("noun.group", "the_Slope:0", "", "an invented nickname"),
    "stop": ("verb.motion", "stop:60", "", "halt"),
    "surely": ("adv.all", "in_course:9", "", "an invented adverb"),
    "warm": ("adj.all", "hot:50", "&>spicy", 'of high temperature; "a stove"; "fresh tea"'),
    "spicy": ("adj.all", "hot:2 fiery:0", "&>warm", "burning the tongue"),
}
SATELLITES = {"spicy": "hot:00"}
FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
LINE_LENGTH = 160


def write_wordnet(folder, version="3.0"):
    """Lines of one length make the byte offsets of synsets easy to know."""
    folder.mkdir(parents=True)
    pos_of = {name: "r" if "adv." in row[0] else row[0][0] for name, row in SYNSETS.items()}
    data = {pos: [f"  1 WordNet {version} Copyright nobody"] for pos in FILES}
    offsets, index, senses = {}, defaultdict(list), []
    for pos in FILES:
        names = [name for name in SYNSETS if pos_of[name] == pos]
        offsets |= {name: f"{row * LINE_LENGTH:08}" for row, name in enumerate(names, start=1)}
    for name, (file, words, pointers, gloss) in SYNSETS.items():
        pos, number = pos_of[name], wordnet.SUPERSENSES.index(file)
        kind = "s" if name in SATELLITES else pos
        words = [word.split(":") for word in words.split()]
        links = [link.split(">") for link in pointers.split()]
        fields = [offsets[name], f"{number:02}", kind, f"{len(words):02x}"]
        fields += [f"{word} 0" for word, _ in words] + [f"{len(links):03}"]
        fields += [f"{symbol} {offsets[to]} {pos_of[to]} 0000" for symbol, to in links]
        data[pos].append(" ".join([*fields, "|", gloss]))
        for word, count in words:
            listed = index[pos, word.lower()]
            listed.append(offsets[name])
            tail = f"{' nvars'.index(kind)}:{number:02}:00:{SATELLITES.get(name, ':')}"
            senses.append(f"{word.lower()}%{tail} {offsets[name]} {len(listed)} {count}")
    files = {"index.sense": sorted(senses), "cntlist.rev": []}
    files["lexnames"] = [f"{n:02} {name} 1" for n, name in enumerate(wordnet.SUPERSENSES)]
    for pos, name in FILES.items():
        files[f"data.{name}"] = [line.ljust(LINE_LENGTH - 1) for line in data[pos]]
        files[f"{name}.exc"] = ["went go"] if pos == "v" else []
        files[f"index.{name}"] = [
            f"{lemma} {pos} {len(found)} 0 {len(found)} 0 {' '.join(found)}"
            for (own, lemma), found in sorted(index.items())
            if own == pos
        ]
    for name, lines in files.items():
        (folder / name).write_bytes("".join(f"{line}\n" for line in lines).encode())


def use_nltk_data(folder, patch):
    """Hide any real NLTK data, and whatever has been read from it."""
    patch.setattr(nltk.data, "path", [str(folder)])
    other_languages = LazyCorpusLoader("omw-1.4", CorpusReader, r".*\.tab")
    reader = LazyCorpusLoader("wordnet", WordNetCorpusReader, other_languages)
    semcor = LazyCorpusLoader("semcor", SemcorCorpusReader, r"brown./tagfiles/br-.*\.xml", reader)
    patch.setitem(vars(sys.modules["nltk.corpus"]), "wordnet", reader)
    patch.setitem(vars(sys.modules["nltk.corpus"]), "semcor", semcor)
    forget_wordnet()


def forget_wordnet():
    for cached in *vars(wordnet).values(), sources._bases, sources._irregular_forms:
        if hasattr(cached, "cache_clear"):
            cached.cache_clear()


@pytest.fixture
def no_nltk_data(tmp_path, monkeypatch):
    """An empty folder, which is all the data that NLTK has."""
    folder = tmp_path / "nltk_data"
    folder.mkdir()
    use_nltk_data(folder, monkeypatch)
    yield folder
    forget_wordnet()


@pytest.fixture
def nltk_data(no_nltk_data, request):
    write_wordnet(no_nltk_data / "corpora" / "wordnet", getattr(request, "param", "3.0"))
    return no_nltk_data


@pytest.fixture(scope="session")
def inventory(tmp_path_factory):
    """The tiny WordNet's inventory, saved and loaded again."""
    folder = tmp_path_factory.mktemp("inventory")
    write_wordnet(folder / "corpora" / "wordnet")
    with pytest.MonkeyPatch.context() as patch:
        use_nltk_data(folder, patch)
        Inventory.from_wordnet().save(folder)
    forget_wordnet()
    return Inventory.load(folder)
