"""A score depends on mission, noise, controller, seed and simulator, and on nothing else."""

import hashlib
import signal
import threading
from random import Random

import numpy as np
import pytest

from support import GATHER, STOP, changed, random_machines
from swarmsmith import Space, design, evaluate, parse_machine
from swarmsmith.simulators import MAX_SEED, Run, open_spatial
from swarmsmith.simulators.builtin import Builtin, instruction_sets

MISSIONS = {
    "shelter": changed("shelter", duration=20),
    # Enough robots and room for neighbour lists, and for offsets that wrap around.
    "crowd": changed("aac", duration=8, swarm={"robots": 150}, arena={"sides": 5, "apothem": 2.5}),
}
RUNS = [Run(machine, seed) for seed, machine in enumerate([parse_machine(GATHER), *random_machines(36)])]


def paths(engine, runs):
    return [hashlib.sha256(path.positions.tobytes()).hexdigest() for path in engine.trace(runs)]


@pytest.mark.parametrize("mission", MISSIONS)
@pytest.mark.parametrize("instruction_set", instruction_sets())
def test_neither_the_batch_nor_the_instruction_set_changes_a_bit(mission, instruction_set):
    with Builtin(MISSIONS[mission], jobs=1) as engine:
        alone = [paths(engine, [run])[0] for run in RUNS]
    with Builtin(MISSIONS[mission], jobs=3, instruction_set=instruction_set) as engine:
        assert paths(engine, RUNS) == alone
        assert paths(engine, RUNS[::-2]) == alone[::-2]
    assert len(set(alone)) == len(alone)


SIGNALLING_HASHES = {
    "tuttifrutti": ("274f9db6b936cb09", "5d84d9a0719bbca4"),
    "gianduja": ("255b36a8513e2eee", "161f9e6ca01338fd"),
}
SIGNALLING = {
    "tuttifrutti": changed("tuttifrutti-foraging", duration=8),
    "gianduja": changed("gianduja-decision", duration=8, objective={"kind": "covered", "radius": 0.2, "link": 0.3}),
}


@pytest.mark.parametrize("is_crowded", [False, True])
@pytest.mark.parametrize("library", SIGNALLING)
def test_nor_do_they_with_signals_cases_and_events(library, is_crowded):
    rng, mission = Random(3), SIGNALLING[library]
    runs = [Run(Space(library=library).random_machine(rng), seed) for seed in range(19)]
    if is_crowded:
        larger = {"arena": {"sides": 4, "apothem": 2}, "swarm": {"robots": 60}, "events": {}, "wall_lights": {}}
        mission = changed(mission, duration=3, **larger)
    with Builtin(mission, jobs=1) as engine:
        alone = [(paths(engine, [run])[0], engine.score([run])[0]) for run in runs]
    for instruction_set in instruction_sets():
        with Builtin(mission, jobs=1, instruction_set=instruction_set) as engine:
            assert list(zip(paths(engine, runs), engine.score(runs), strict=True)) == alone
    assert hash_of(alone) == SIGNALLING_HASHES[library][is_crowded]  # as for the model version below


def test_the_numerics_are_those_of_this_model_version():
    """If this fails on purpose, raise Builtin.model_version, so that old designs are not resumed."""
    digest, scores = hashlib.sha256(), []
    for mission in MISSIONS.values():
        with Builtin(mission) as engine:
            digest.update("".join(paths(engine, RUNS)).encode())
            scores += engine.score(RUNS)
    assert (Builtin.model_version, digest.hexdigest()[:16]) == (1, "3a2fac8c04b88cad")
    assert hash_of(scores) == "e62d037b3e092100"


def hash_of(values):
    return hashlib.sha256(repr(values).encode()).hexdigest()[:16]


@pytest.mark.parametrize(
    ("mission", "simulator", "expected"),
    [
        ("foraging", "builtin", "4f2086e8a606bae8"),
        ("aggregation", "builtin", "a81760daaba9ce0b"),
        ("exploration", "builtin", "96dfa78ce9cf4a12"),
        ("exploration", "microscopic", "c3dc35c19a55bd7e"),
    ],
)
def test_whole_missions_score_as_in_the_first_release(mission, simulator, expected):
    space, rng = Space(4, 4, library="khepera" if mission == "exploration" else "e-puck"), Random(2)
    machines = [space.random_machine(rng) for _ in range(96)]
    assert hash_of(evaluate(mission, machines, runs=1, simulator=simulator).score.tolist()) == expected


@pytest.mark.parametrize(
    ("mission", "method", "expected"),
    [
        ("aac", "sorbet", "ee66b93e2ae4e899"),
        ("aac", "mdpso-ocba", "2912e20338b4d69c"),
        ("aac", "random", "0b9308f32fb46549"),
        ("exploration", "sorbet", "dbe377e4a08ee03c"),
        ("exploration", "two-level", "6d25425212995f56"),
    ],
)
def test_searches_go_as_their_versions_first_did(mission, method, expected):
    """If this fails on purpose, give the method a new `method_version`."""
    history = design(changed(mission, duration=8), method, budget=1500, simulator="builtin").history
    assert hash_of(history.controller.dropna().tolist()) == expected


def test_scores_do_not_depend_on_jobs_order_or_earlier_runs(simulator):
    mission, runs = (
        changed("aac", duration=30),
        [Run(parse_machine(GATHER), seed) for seed in (0, 1, 2, 3, MAX_SEED)],
    )
    with open_spatial(simulator, mission, jobs=1) as engine:
        first = engine.score(runs)
        assert engine.score(runs[::-1]) == first[::-1]
    with open_spatial(simulator, mission, jobs=3) as engine:
        assert engine.score([*RUNS[1:4], *runs])[3:] == first
    assert len(set(first)) == len(first)


def test_ctrl_c_stops_a_run_of_many_minutes_and_the_simulator_stays_usable(simulator, request):
    mission = changed("aac", duration=20_000, swarm={"robots": 300})
    with open_spatial(simulator, mission, jobs=2) as engine:
        ctrl_c = threading.Timer(0.5, signal.pthread_kill, [threading.main_thread().ident, signal.SIGINT])
        request.addfinalizer(ctrl_c.cancel)
        ctrl_c.start()
        with pytest.raises(KeyboardInterrupt):
            engine.score(RUNS * 10)
        assert engine.score([]) == []


def test_a_stopped_swarm_scores_its_start(simulator):
    with open_spatial(simulator, changed("aac", duration=1)) as engine:
        runs = [Run(parse_machine(STOP), seed) for seed in range(6)]
        on_black = [np.sum(np.hypot(*(path.positions[0] - (0, 0.6)).T) < 0.3) for path in engine.trace(runs)]
        assert engine.score(runs) == [10 * count for count in on_black]
    assert any(on_black)
