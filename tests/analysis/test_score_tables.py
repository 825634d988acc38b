from pathlib import Path

import pandas as pd
import pytest

from support import EXPLORE, STOP
from swarmsmith import InputError, compare, evaluate

CLEAN = "method,run,score\nNA,1,1.5\nNA,2,2.5\nglacé,1,10\nglacé,2,20\n"


def medians(text, **options):
    Path("robots é.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return compare("robots é.csv", **options).medians.set_index("group")["median"].to_dict()


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n,,\n"),
        'Score\n"Real robots, 5 May\n\n' + CLEAN,
        CLEAN.replace(",", ";").replace(".", ","),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("1.5", '"1,5"'),
        CLEAN.replace("glacé,2", "glace\u0301,2"),
        CLEAN.replace("method,run,score", '"Method","Run","SCORE"').replace("glacé,2", "GLACÉ,2"),
        "method,battery,notes,score\nNA,3.9,,1.5\nNA,3.8,fell,2.5\nglacé,3.7,,10\nglacé,3.6,,20\n",
    ],
)
def test_a_table_as_people_save_it_reads_as_the_clean_one(text):
    assert medians(text) == {"NA": 2, "glacé": 15}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("score", "result"), "no header with the column score.*--score"),
        (CLEAN.replace("2.5", "lost"), "line 3: score is missing or no number: 'lost'"),
        (CLEAN.replace("2.5", ""), "line 3: score is missing"),
        (CLEAN.replace("2.5", "inf"), "line 3"),
        (CLEAN.replace("1.5", "1,5"), "rows do not match its header"),
        (CLEAN.replace("2.5", "2,5"), "rows do not match its header"),
        (CLEAN.replace("2.5", '"12,500"'), "thousands or decimals"),
        (CLEAN.replace("run", "Score"), "exactly one column 'score'"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (CLEAN.encode("latin-1"), "not UTF-8"),
        (CLEAN.replace("2.5", '"1,200.5"'), "leave out thousands separators"),
        (CLEAN + "Total,,34\n", "line 6 looks like a summary"),
        ("method,score\n", "no scores"),
        ("", "no header"),
    ],
)
def test_a_table_that_cannot_be_read_names_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        medians(text)


def test_other_layouts():
    assert medians("score\n1,5\n2,5\n") == {"": 2}
    assert medians("IcePop,Sorbet\n1,5\n3,\n", score=["IcePop", "Sorbet"]) == {"IcePop": 2, "Sorbet": 5}
    assert medians(CLEAN.replace("score", "Items"), score="items", by="run") == {"1": 5.75, "2": 11.25}
    assert medians(CLEAN, only=["method=na"]) == {"": 2}


def test_runs_of_one_controller_are_one_observation_unless_controllers_are_what_is_compared():
    evaluate("aac", [STOP, EXPLORE], runs=3, simulator="builtin", out="scores.csv")
    assert compare("scores.csv").medians[["group", "n"]].values.tolist() == [["0", 3], ["1", 3]]
    both = pd.concat([pd.read_csv("scores.csv").assign(method=name) for name in "ab"])
    assert compare(both).medians[["group", "n"]].values.tolist() == [["a", 2], ["b", 2]]
