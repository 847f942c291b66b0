import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsd import sorted_lines
from wsd.sorted_lines import SortedLines

WORDS = st.text("ab\t_é字", max_size=4)


@given(st.sets(WORDS, max_size=30), WORDS, st.integers(1, 5))
def test_it_answers_as_a_sorted_list_does(words, sought, block):
    listed = sorted(words)
    text = "".join(f"{word}\n" for word in listed).encode()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sorted_lines, "_BLOCK", block)
        lines = SortedLines(text)
        assert list(lines) == listed and len(lines) == len(listed)
        assert [lines.find(f"{word}\n") for word in listed] == list(range(len(listed)))
        assert (sought in lines) == (sought in words)
        assert list(lines.starting_with(sought)) == [w for w in listed if w.startswith(sought)]


def test_a_lone_surrogate_is_not_found():
    assert "\ud800" not in SortedLines(b"a\n")
