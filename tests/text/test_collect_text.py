import runpy
from pathlib import Path

import pytest

SCRIPT = runpy.run_path(str(Path(__file__).parents[2] / "bin" / "collect-text"))


@pytest.mark.parametrize(
    ("tokens", "text"),
    [
        ("`` We do n't know , '' he said .", '"We don\'t know," he said.'),
        ("` Go ! \" said Al 's aunt ( 62 ) .", '"Go!" said Al\'s aunt (62).'),
        ('" so " , it costs $ 5 . . .', '"so", it costs $5...'),
        ('and then left " .', 'and then left".'),
    ],
)
def test_spacing_and_quotes_are_restored(tokens, text):
    assert SCRIPT["detokenise"](tokens) == text


def test_held_out_repeated_and_junk_lines_are_dropped():
    long = "The committee will meet again on the first Monday of next month."
    wanted = SCRIPT["Filter"](["I do n't know .", long])
    lines = ["i don't know", f"PS: {long}", "Keep this.", "keep this", "=== 12 ===", "I know."]
    assert list(filter(wanted.passes, lines)) == ["Keep this.", "I know."]
