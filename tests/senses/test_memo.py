from wsd.memo import Memo


def test_a_memo_computes_once_and_stays_bounded():
    calls = []
    memo = Memo(lambda a, b: calls.append(a) or a + b, size=2)
    assert memo.map([1, 1, 2], [10, 10, 20]) == [11, 11, 22] and calls == [1, 2]
    assert memo[3, 30] == 33 and len(memo) == 2


def test_a_full_memo_keeps_what_came_first():
    memo = Memo(str, size=6)
    memo.map(range(100))
    assert list(memo.values()) == ["0", "1", "2", "3", "98", "99"]
