"""Train on made-up treebanks, each with one habit that English lacks."""

from itertools import product

import pytest

from parser.document import Range, Sentence
from parser.errors import InputError
from parser.text.running import running_text
from parser.text.segmenter import Segmenter

pytest.importorskip("torch")

from parser.training.segmenter import train_segmenter  # noqa: E402


def sentence(line):
    """A bar ends a token, "~" means no space after it, and "du=de+le" is a range."""
    forms, misc, ranges = [], [], []
    for token in line.split("|"):
        spacing = "SpaceAfter=No" if token.endswith("~") else None
        form, _, parts = token.rstrip("~").partition("=")
        words = parts.split("+") if parts else [form]
        if parts:
            ranges.append(Range(len(forms) + 1, len(forms) + len(words), form, spacing))
        forms += words
        misc += [None if parts else spacing] * len(words)
    made = Sentence.from_forms(forms)
    made.misc, made.ranges = misc, ranges
    return made


def train(lines, seed=1, seconds=100, **options):
    return train_segmenter(list(map(sentence, lines)), [], seed=seed, seconds=seconds, **options)


def words(segmenter, text):
    return [found.forms for found in segmenter.segment([text])]


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """Trained on every habit at once, saved and loaded."""
    subjects = ["Ana", "Bo", "học sinh", "Kim's=Kim+'s", "Lee's=Lee+'s", "Al's=Al+'s"]
    places = ["du=de+le|lac", "στο=σ+το|σπίτι", "a~|lot", "大学~|里"]
    lines = [f"{a}|{verb}|{b}~|." for a, verb, b in product(subjects, ["vient", "parle"], places)]
    lines += [
        f"{a}~|喜欢~|{b}~|。~" for a, b in product(["我们", "他"], ["大学", "音乐", "水"])
    ] * 3
    folder = tmp_path_factory.mktemp("segmenter")
    train(lines).save(folder)
    return Segmenter.load(folder)


def test_words_that_do_not_spell_their_token_share_its_offsets(mixed):
    (found,) = mixed.segment(["Ana parle du lac."])
    assert found.forms == ["Ana", "parle", "de", "le", "lac", "."]
    assert found.ranges == [Range(3, 4, "du")]
    assert [(word.start, word.end) for word in found.words[2:4]] == [(10, 12), (10, 12)]


def test_words_that_spell_their_token_keep_its_case_and_have_their_own_offsets(mixed):
    (found,) = mixed.segment(["Bo vient Στο σπίτι."])
    assert [(word.form, word.start) for word in found.words[2:4]] == [("Σ", 9), ("το", 10)]


def test_an_affix_splits_off_an_unseen_token(mixed):
    assert [part.form for part in mixed.expansions.expand("Zoe\u0308’s")] == ["Zoe\u0308", "’s"]
    assert mixed.expansions.expand("Zoe") == []


def test_tokens_may_meet_inside_a_run_of_letters(mixed):
    (found,) = mixed.segment(["Bo parle alot."])
    assert (found.forms[2:4], found.misc[2], found.ranges) == (["a", "lot"], "SpaceAfter=No", [])


def test_a_word_may_hold_a_space_but_no_line_break(mixed):
    assert words(mixed, "Bo vient du lac. học\r\nsinh parle du lac.")[1][0] == "học sinh"


def test_text_without_spaces(mixed):
    text = "他喜欢音乐。我们喜欢水。"
    assert words(mixed, text) == [["他", "喜欢", "音乐", "。"], ["我们", "喜欢", "水", "。"]]
    assert running_text(mixed.segment([text])) == text


def test_three_sentences_without_spacing_are_enough_and_a_seed_repeats():
    lines = ["The|bell|rang|.", "We|left|,|slowly|.", "It|rained|."]
    first, second = train(lines), train(lines)
    assert words(first, "It rained. We left, slowly.") == [
        ["It", "rained", "."],
        ["We", "left", ",", "slowly", "."],
    ]
    assert all((first.network.tensors[k] == v).all() for k, v in second.network.tensors.items())


def test_extra_text_teaches_new_sentence_ends():
    extra = [sentence("Dear|Bo"), sentence("see|you|soon~|.")] * 100
    segmenter = train(["The|bell|rang~|.", "It|rained~|."], extra=iter(extra))
    assert words(segmenter, "Dear Bo see you soon.") == [
        ["Dear", "Bo"],
        ["see", "you", "soon", "."],
    ]


def test_no_time_still_gives_a_segmenter_that_splits_at_spaces():
    found = words(train(["One|two"], seconds=0), "One two")
    assert [form for forms in found for form in forms] == ["One", "two"]


def test_nothing_to_learn_from():
    with pytest.raises(InputError, match="no text"):
        train([])
