import pytest
from hypothesis import given
from hypothesis import strategies as st

from parser.runtime.folder import find_model
from parser.runtime.speller import MAX_PIECES, N_CHARACTERS, NO_PIECE, Speller


@pytest.fixture(scope="module", params=["en", "en-accurate"])
def speller(request):
    return Speller.load(find_model(request.param))


@given(
    form=st.text("abelnstZQ019", min_size=1, max_size=30)
    | st.text("aÉ.- 字", min_size=1, max_size=30)
)
def test_pieces_are_the_tokenizers_first_ones_and_its_last(speller, form):
    whole = speller.tokenizer.encode(f" {form}", add_special_tokens=False).ids or [0]
    kept = whole if len(whole) <= MAX_PIECES else [*whole[: MAX_PIECES - 1], whole[-1]]
    (pieces,), _ = speller.spell([form])
    assert pieces.tolist() == kept + [NO_PIECE] * (MAX_PIECES - len(kept))


def test_characters_are_marked_padded_and_within_the_table(speller):
    _, (short, long, wide) = speller.spell(["aé", "abcdefXYZuvwxyz", "字🙂"])
    assert short.tolist() == [2, 97, 233, 3, *[0] * 10]
    assert bytes(long.tolist()) == b"\x02abcdefuvwxyz\x03"
    assert all(256 <= code < N_CHARACTERS for code in wide[1:3])
