import pytest

from wsd.corpora import Instance
from wsd.scoring import Answer, as_record, as_table, calibration_error, first_senses, score

SHORE, LENDER = "bank%1:17:00::", "bank%1:14:00::"
INSTANCES = [
    Instance("one.d0.s0.t0", 0, "bank", "NOUN", (LENDER,)),
    Instance("one.d0.s0.t1", 1, "bank", "NOUN", (LENDER, SHORE)),
    Instance("two.d0.s0.t0", 0, "bank", "NOUN", (SHORE,)),
    Instance("two.d0.s0.t1", 1, "zorb", "VERB", ("zorb%2:30:00::",)),
    Instance("two.d0.s0.t2", 2, "bank", "NOUN"),
]
ANSWERS = {
    "one.d0.s0.t0": Answer((LENDER,)),
    "one.d0.s0.t1": Answer((SHORE,)),
    "two.d0.s0.t0": Answer((SHORE, LENDER)),
    "two.d0.s0.t2": Answer((SHORE,)),
}


def test_any_gold_key_is_right_hedging_shares_credit_and_silence_costs_recall(inventory):
    baseline = score(INSTANCES, first_senses(INSTANCES, inventory))
    record = as_record(score(INSTANCES, ANSWERS), baseline)
    by_pos, by_data_set = record.pop("by_pos"), record.pop("by_data_set")
    assert record == {
        "instances": 4,
        "answered": 3,
        "correct": 2.5,
        "accuracy": 62.5,
        "precision": 83.33,
        "recall": 62.5,
        "f1": 71.43,
        "first_sense_f1": 57.14,
        "expected_calibration_error": None,
    }
    assert {name: row["f1"] for name, row in by_pos.items()} == {"NOUN": 83.33, "VERB": 0}
    assert {name: row["f1"] for name, row in by_data_set.items()} == {"one": 100, "two": 33.33}
    assert by_data_set["one"]["first_sense_f1"] == 50


def test_the_table_has_a_row_for_each_group():
    answers = {"one.d0.s0.t0": Answer((LENDER,), 0.75)}
    assert as_table(score(INSTANCES[:2], answers), score(INSTANCES[:2], ANSWERS)).splitlines() == [
        "      Instances  Answered  Accuracy  Precision  Recall    F1  First sense",
        "all           2         1      50.0      100.0    50.0  66.7        100.0",
        "NOUN          2         1      50.0      100.0    50.0  66.7        100.0",
        "one           2         1      50.0      100.0    50.0  66.7        100.0",
        "",
        "Expected calibration error: 0.250",
    ]


def test_calibration_gaps_cancel_within_a_bin_only():
    assert calibration_error([0.75] * 4, [1, 1, 1, 0]) == pytest.approx(0)
    assert calibration_error([0.25, 0.75], [1, 0]) == pytest.approx(0.75)
    assert calibration_error([1.0, 0.9], [1, 0]) == pytest.approx(0.45)
