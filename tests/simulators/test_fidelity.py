"""Scores against those recorded from ARGoS, as distributions."""

import json

import numpy as np
import pytest

from support import DATA, z_score
from swarmsmith import evaluate


def assert_agreement(file, simulator, runs, name=""):
    rows = [json.loads(line) for line in (DATA / file).read_text().splitlines()]
    rows = [row for row in rows if name in row["name"]]
    z = []
    for mission, noise in dict.fromkeys((row["mission"], row["noise"]) for row in rows):
        alike = [row for row in rows if (row["mission"], row["noise"]) == (mission, noise)]
        source = DATA / mission if mission.endswith(".toml") else mission
        table = evaluate(source, [row["fsm"] for row in alike], runs=runs, noise=noise, simulator=simulator)
        z += [
            z_score(ours, row["scores"])
            for ours, row in zip(table.score.to_numpy().reshape(-1, runs), alike, strict=True)
        ]
    assert np.sqrt(np.mean(np.square(z))) <= max(1.3, 1 + 3 / np.sqrt(2 * len(z)))
    assert np.abs(z).max() <= 4


@pytest.mark.parametrize("file", sorted(path.name for path in DATA.glob("*.jsonl")))
def test_the_builtin_simulator_agrees_with_argos(file):
    assert_agreement(file, "builtin", runs=96 if file == "published.jsonl" else 160)


@pytest.mark.argos
def test_our_argos_plugins_agree_with_the_reference_stack():
    assert_agreement("designed.jsonl", "argos", runs=8)


@pytest.mark.argos
def test_so_do_they_on_the_published_missions():
    assert_agreement("published.jsonl", "argos", runs=8, name="sorbet")
