"""Faults of the machine, and folders of earlier releases. Signals, workers and locks are tested with their owners."""

import os
import resource
import shutil
import tracemalloc
from itertools import count
from pathlib import Path

import pandas as pd
import pytest

from support import DATA, STOP, changed, swarmsmith
from swarmsmith import (
    Best,
    InputError,
    Observer,
    Request,
    Run,
    compare,
    design,
    load_design,
    load_study,
    parse_machine,
    study,
)
from swarmsmith.simulators.builtin import Builtin
from swarmsmith.simulators.exploration import MicroscopicExploration, SpatialExploration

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
        again = study("old/study.toml", "old", dry_run=True)
        assert "0 are still to do" in again.outline
        pd.testing.assert_series_equal(again.results.score, stored.results.score)
