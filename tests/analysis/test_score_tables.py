from pathlib import Path

import pandas as pd
import pytest

from support import EXPLORE, STOP
from swarmsmith import InputError, Note, compare, evaluate

CLEAN = "method,run,score\nNA,1,1.5\nNA,2,2.5\nglacé,1,10\nglacé,2,20\n"


def medians(text, **options):
    Path("robots é.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return compare("robots é.csv", **options).medians.set_index("group")["median"].to_dict()


@pytest.mark.filterwarnings("ignore:scores are grouped")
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
        "video,team,rep,score\na.mp4,NA,1,1.5\nb.mp4,NA,2,2.5\nc.mp4,glacé,1,10\nd.mp4,glacé,2,20\n",
        "seen,team,score\n,NA,1.5\nfell,NA,2.5\n,glacé,10\n,glacé,20\n",
        "method;score\nNA;1,500\nNA;2,500\nglacé;10,000\nglacé;20,000\n",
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
        (CLEAN + "Total,4,34\n", "line 6 looks like a summary"),
        (CLEAN.replace("NA,2", "NA,Mean"), "line 3 looks like a summary"),
        ("method,score\na,1\na,3\nMean,2\n", "line 4 looks like a summary"),
        ("method,score\na,1\n,3\nb,2\n,4\n", "line 3: method is empty"),
        ("method,design,score\na,1,1\na,,3\nb,1,2\n", "line 3: design is empty"),
        ("method;score\na;12.500\na;13.100\n", "thousands or decimals"),
        ("method;score\na;12,500\na;950\n", "thousands or decimals"),
        ("method;score\na;1.200\na;950,5\n", "thousands or decimals"),
        ("score\n12,500\n13,100\n", "thousands or decimals"),
        ("method,score\n", "no scores"),
        ("", "no header"),
    ],
)
def test_a_table_that_cannot_be_read_names_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        medians(text)


def test_other_layouts():
    assert medians(CLEAN.replace("method", "movement")) == {"NA": 2, "glacé": 15}
    assert medians("score\n1,5\n2,5\n") == {"": 2}
    assert medians("IcePop,Sorbet\n1,5\n3,\n", score=["IcePop", "Sorbet"]) == {"IcePop": 2, "Sorbet": 5}
    assert medians(CLEAN.replace("score", "Items"), score="items", by="run") == {"1": 5.75, "2": 11.25}
    assert medians(CLEAN, only=["method=na"]) == {"": 2}


def test_runs_of_one_controller_are_one_observation_unless_controllers_are_what_is_compared():
    evaluate("aac", [STOP, EXPLORE], runs=3, simulator="builtin", out="scores.csv")
    assert compare("scores.csv").medians[["group", "n"]].values.tolist() == [["0", 3], ["1", 3]]
    both = pd.concat([pd.read_csv("scores.csv").assign(method=name) for name in "ab"])
    assert compare(both).medians[["group", "n"]].values.tolist() == [["a", 2], ["b", 2]]


def test_words_of_statistics_may_name_groups_and_three_decimals_are_no_thousands():
    assert medians("rule,score\nmean,1.645\nmean,1.655\nmedian,1.750\nmedian,1.750\n") == {"mean": 1.65, "median": 1.75}
    assert medians("score\n1.750\n1.750\n") == {"": 1.75}


def test_columns_of_scores_are_always_told_apart_and_may_not_all_be_empty():
    assert len(medians("day,a,b\nMon,1,5\nTue,3,7\n", score=["a", "b"], by=["column"])) == 2
    with pytest.warns(Note, match="grouped by column, and pooled over day"):
        assert medians("day,a,b\nMon,1,5\nTue,3,7\n", score=["a", "b"]) == {"a": 2, "b": 6}
    with pytest.raises(InputError, match="no scores"):
        medians("day,a,b\nMon,,\n", score=["a", "b"])


def test_a_measurement_is_not_compared_in_place_of_the_controllers():
    with pytest.warns(Note, match="pooled over battery"):
        assert medians("controller,battery,score\na,4,1\na,4,3\nb,4,5\nb,3,7\n") == {"a": 2, "b": 6}
