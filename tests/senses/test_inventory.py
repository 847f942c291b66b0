import shutil
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsd.errors import DataError, MissingCorpusError, UnknownSenseError
from wsd.inventory import FILE_NAME, Inventory
from wsd.knowledge import RELATIONS, Knowledge
from wsd.sense import Sense
from wsd.wordnet import SUPERSENSES


def keys(inventory, lemma, pos):
    return [inventory.key(sense) for sense in inventory.senses(inventory.entry(lemma, pos))]


def test_senses_come_in_rank_order_with_names_counts_and_supersenses(inventory):
    senses = inventory.senses(inventory.entry("Bank", "NOUN"))
    assert keys(inventory, "bank", "NOUN") == ["bank%1:17:00::", "bank%1:14:00::"]
    assert [inventory.synset(sense) for sense in senses] == ["bank.n.01", "lender.n.01"]
    assert [inventory.supersense(sense) for sense in senses] == ["object", "group"]
    assert inventory.counts[senses].tolist() == [25, 20]
    assert inventory.version == "WordNet 3.0"


def test_a_satellite_is_ranked_among_the_adjectives(inventory):
    assert keys(inventory, "hot", "ADJ") == ["hot%3:00:00::", "hot%5:00:00:hot:00"]
    assert inventory.synset(inventory.sense_id("fiery%5:00:00:hot:00")).startswith("hot.s.")


def test_every_synset_name_is_the_one_that_nltk_gives(inventory, nltk_data):
    for sense in range(len(inventory.counts)):
        assert Sense(inventory.key(sense)).to_nltk().name() == inventory.synset(sense)


def test_a_noun_that_is_also_a_name_has_an_entry_for_the_name(inventory):
    assert keys(inventory, "crane", "NOUN") == ["crane%1:06:00::", "crane%1:18:00::"]
    assert keys(inventory, "crane", "PROPN") == ["crane%1:18:00::"]
    as_noun = inventory.sense_id("crane%1:18:00::")
    as_name = inventory.sense_id("crane%1:18:00::", inventory.entry("crane", "PROPN"))
    assert inventory.entry_of(as_noun) == inventory.entry("crane", "NOUN")
    assert as_noun != as_name
    assert inventory.vector_rows[as_noun] == inventory.vector_rows[as_name]


def test_only_synsets_with_a_polysemous_word_have_vectors(inventory):
    def row(key):
        return inventory.vector_rows[inventory.sense_id(key)]

    assert inventory.n_vectors == 6
    assert row("lender%1:14:00::") == row("bank%1:14:00::") >= 0
    assert row("dog%1:05:00::") == -1


@pytest.mark.parametrize("key", ["", "bank", "bank%", "bank%1:99:00::", "bank%2:17:00::", "x%9"])
def test_an_unknown_key_has_no_id(inventory, key):
    assert inventory.sense_id(key) == -1


def test_a_users_senses_are_ranked_by_count_and_share_vectors(tmp_path):
    labels = [("τράπεζα", "NOUN", "table"), *[("Τράπεζα", "NOUN", "money")] * 2]
    labels += [("ngân hàng", "NOUN", "money")]
    Inventory.from_labels(labels).save(tmp_path)
    inventory = Inventory.load(tmp_path)
    assert keys(inventory, "τράπεζα", "NOUN") == ["money", "table"]
    vietnamese = inventory.sense_id("money", inventory.entry("ngân hàng", "NOUN"))
    greek = inventory.sense_id("money", inventory.entry("τράπεζα", "NOUN"))
    assert vietnamese != greek
    assert inventory.vector_rows[vietnamese] == inventory.vector_rows[greek] >= 0
    assert inventory.key(inventory.sense_id("table")) == "table"
    assert (inventory.synset(greek), inventory.supersense(greek)) == (None, None)


field = st.text(st.characters(exclude_characters="\t\n", exclude_categories=["Cs"]), min_size=1)


@given(st.lists(st.tuples(field, st.sampled_from(["NOUN", "ADP"]), field), max_size=8))
def test_any_labels_survive_saving(tmp_path_factory, labels):
    folder = tmp_path_factory.getbasetemp()
    Inventory.from_labels(labels).save(folder)
    inventory = Inventory.load(folder)
    assert all(key in keys(inventory, lemma, upos) for lemma, upos, key in labels)
    assert inventory.counts.sum() == len(labels)


@pytest.mark.parametrize("share", [0, 0.5])
def test_a_truncated_file_is_named(inventory, tmp_path, share):
    inventory.save(tmp_path)
    data = (tmp_path / FILE_NAME).read_bytes()
    (tmp_path / FILE_NAME).write_bytes(data[: int(len(data) * share)])
    with pytest.raises(DataError, match=FILE_NAME):
        Inventory.load(tmp_path)


def test_knowledge_lists_vector_rows_first_and_then_their_neighbours(inventory, nltk_data):
    Knowledge.from_wordnet(inventory).save(nltk_data / "knowledge")
    knowledge = Knowledge.load(nltk_data / "knowledge")
    row = inventory.vector_rows[inventory.sense_id("bank%1:17:00::")]
    assert knowledge.texts[row] == "bank: land by water\twe sat on the banks"
    assert SUPERSENSES[knowledge.supersenses[row]] == "noun.object"
    assert knowledge.neighbours[row].tolist() == [inventory.n_vectors] + [-1] * 11
    assert knowledge.texts[inventory.n_vectors :] == ["slope: tilted ground"]
    assert RELATIONS[knowledge.relations[row, 0]] == "hypernym"


def test_definitions_come_from_nltk(nltk_data):
    assert Sense("bank%1:14:00::").definition == "a firm that lends"
    assert Sense("bank%1:14:09::").definition is None
    with pytest.raises(UnknownSenseError, match="bank%1:14:09::"):
        Sense("bank%1:14:09::").to_nltk()


@pytest.mark.parametrize("zipped", [False, True])
def test_every_definition_is_the_one_that_nltk_gives(inventory, nltk_data, zipped):
    if zipped:
        corpora = nltk_data / "corpora"
        shutil.make_archive(corpora / "wordnet", "zip", corpora, "wordnet")
        shutil.rmtree(corpora / "wordnet")
    senses = [Sense(inventory.key(sense)) for sense in range(inventory.offsets[-1])]
    assert "of high temperature" in {sense.definition for sense in senses}
    assert all(sense.definition == sense.to_nltk().definition() for sense in senses)


def test_a_missing_wordnet_says_how_to_get_it(no_nltk_data):
    assert Sense("money").definition is None
    with pytest.raises(MissingCorpusError, match="python -m nltk.downloader wordnet"):
        _ = Sense("bank%1:14:00::").definition


@pytest.mark.parametrize("nltk_data", ["3.1"], indirect=True)
def test_another_version_of_wordnet_is_refused(nltk_data):
    with pytest.raises(MissingCorpusError, match="holds WordNet 3.1"):
        Sense("bank%1:14:00::").to_nltk()
    with pytest.raises(MissingCorpusError, match="holds WordNet 3.1"):
        _ = Sense("bank%1:14:00::").definition


def test_the_package_stands_alone_and_a_sense_is_light():
    script = (
        "import sys, wsd.sense, wsd.settings\n"
        "assert not {'numpy', 'nltk'} & set(sys.modules)\n"
        "import wsd.candidates, wsd.induction, wsd.knowledge, wsd.scoring, wsd.sources\n"
        "assert not {'parser', 'nltk', 'torch'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
