"""Faults of the machine, and folders of earlier releases. Signals, workers and locks are tested with their owners."""

import os
import resource
import shutil
import tracemalloc
from itertools import count
from pathlib import Path
from unittest.mock import patch

import pandas as pd
import pytest

from support import DATA, EXPLORE, GATHER, ROOT, STOP, changed, swarmsmith
from swarmsmith import (
    Best,
    InputError,
    Observer,
    Request,
    Run,
    compare,
    design,
    evaluate,
    load_design,
    load_study,
    parse_machine,
    study,
)
from swarmsmith.simulators.builtin import Builtin
from swarmsmith.simulators.exploration import MicroscopicExploration, SpatialExploration
from swarmsmith.simulators.spatial import SpatialSimulator

DESIGN = ["design", "exploration", "--simulator", "microscopic", "--budget", 3000]
STUDY = 'designs = 2\n[factors]\nmission = "exploration"\nsimulator = "microscopic"\nbudget = 3000\n'


@pytest.mark.parametrize(("command", "result"), [(DESIGN, "result.json"), (["study", "s.toml"], "results.csv")])
def test_a_full_disk_is_named_and_loses_nothing(command, result):
    Path("s.toml").write_text(STUDY)
    full = swarmsmith(
        *command, "--out", "full", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000,) * 2)
    )
    assert (full.returncode, "make room" in full.stderr, "Traceback" in full.stderr) == (1, True, False)
    assert "Resuming" in swarmsmith(*command, "--out", "full").stderr
    swarmsmith(*command, "--out", "roomy")
    assert Path("full", result).read_bytes() == Path("roomy", result).read_bytes()
    assert not list(Path("full").rglob("*.tmp"))


class Interrupter(Observer):
    def advanced(self, done, score):
        self.done = done
        raise KeyboardInterrupt


class Starts(Observer):
    def started(self, simulator, total, done, folder):
        self.done = done


EVALUATION = {"mission": changed("aac", duration=5), "controllers": [GATHER, EXPLORE], "simulator": "builtin"}
KHEPERAS = {"mission": "exploration", "controllers": ROOT / "experiments/manual.fsm", "simulator": "microscopic"}


def interrupted(settings):
    with pytest.raises(KeyboardInterrupt), patch.object(SpatialSimulator, "batch_size", 30):
        evaluate(**settings, jobs=1, out="scores.csv", observer=(interrupter := Interrupter()))
    assert not Path("scores.csv").exists()
    return interrupter.done


@pytest.mark.parametrize("settings", [EVALUATION | {"runs": 200}, KHEPERAS | {"runs": 400}], ids=["e-puck", "khepera"])
def test_an_interrupted_evaluation_resumes_to_the_same_table(settings):
    first, second = interrupted(settings), interrupted(settings)
    with Path(".scores.csv.journal").open("ab") as journal:
        journal.write(b"half a li")
    evaluate(**settings, jobs=2, out="scores.csv", observer=(resumed := Starts()))
    evaluate(**settings, out="unbroken.csv")
    assert (first, second, resumed.done) == (30, 60, 60)
    assert Path("scores.csv").read_bytes() == Path("unbroken.csv").read_bytes()
    assert sorted(path.name for path in Path().iterdir()) == ["scores.csv", "unbroken.csv"]


@pytest.mark.parametrize(
    "change",
    [
        {"seed": 2},
        {"runs": 100},
        {"noise": "pseudo-reality"},
        {"controllers": [EXPLORE, GATHER]},
        {"mission": changed("aac", duration=6)},
    ],
    ids=lambda change: next(iter(change)),
)
def test_another_evaluation_does_not_take_the_interrupted_ones_scores(change):
    interrupted(settings := EVALUATION | {"runs": 200})
    table = evaluate(**settings | change, out="scores.csv", observer=(other := Starts()))
    assert other.done == 0
    assert table.equals(evaluate(**settings | change))


def test_two_evaluations_cannot_write_one_file():
    class Second(Observer):
        def started(self, *details):
            evaluate(**EVALUATION, out="scores.csv")

    with pytest.raises(InputError, match="another evaluation is running"):
        evaluate(**EVALUATION, out="scores.csv", observer=Second())


def test_a_folder_that_cannot_be_written_is_named():
    Path("locked").mkdir(mode=0o555)
    out = "locked/out" if os.geteuid() else "/sys/out"  # permissions do not bind root
    refused = swarmsmith(*DESIGN, "--out", out)
    assert (refused.returncode, out in refused.stderr, "another --out" in refused.stderr) == (1, True, True)


@pytest.mark.parametrize("name", ["history.csv", "result.json"])
@pytest.mark.parametrize("size", [0, 20, 500])
def test_a_truncated_result_is_named_and_can_be_made_again(name, size):
    settings = {"simulator": "microscopic", "budget": 300, "out": "out"}
    design("exploration", **settings)
    whole = Path("out", name).read_bytes()
    Path("out", name).write_bytes(whole[:size].rstrip())
    with pytest.raises(InputError, match=f"{name} is damaged"):
        _ = load_design("out").history
    Path("out", name).unlink()
    design("exploration", **settings)
    assert Path("out", name).read_bytes() == whole


def test_a_search_keeps_only_a_few_numbers_for_each_step():
    class Endless:
        def search(self, problem):
            for step in count():
                yield Best(machine, step / 3, {"note": step})
                if step % 1000 == 0:
                    yield Request([Run(machine, step)])

    class Meter(Observer):
        def advanced(self, done, score):
            held.append(tracemalloc.get_traced_memory()[0])

    machine, held = parse_machine(STOP), []
    tracemalloc.start()
    try:
        design(changed("aac", duration=0.1), Endless(), budget=30, simulator="builtin", observer=Meter())
    finally:
        tracemalloc.stop()
    assert held[-1] - held[9] < 20_000 * 5 * 8


def test_a_study_of_the_first_release_opens_and_needs_no_run():
    shutil.copytree(DATA / "study", "old")
    stored = load_study("old")
    assert (stored.designs, len(stored.results)) == (4, 16)
    assert compare("old").medians.n.tolist() == [2] * 4
    for row in stored.results.drop_duplicates("folder").itertuples():
        assert load_design(f"old/{row.folder}").controller == parse_machine(row.controller)
    if {kind.model_version for kind in (Builtin, SpatialExploration, MicroscopicExploration)} == {1}:
        file = Path("old/study.toml")
        file.write_text(file.read_text().replace("[factors]", "[factors]\ntemperature = 125"))
        again = study(file, "old", dry_run=True)
        assert "0 are still to do" in again.outline
        pd.testing.assert_series_equal(again.results.score, stored.results.score)
