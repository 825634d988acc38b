"""A folder's name and a study's seeds depend on what was set, and on nothing else."""

from dataclasses import dataclass

import pytest

import swarmsmith
from support import DATA, PATROL, STOP
from swarmsmith import IcePop, Mission, RandomSearch, Space, load_library, load_mission
from swarmsmith.methods.icepop.acceptance import ACCEPTANCES
from swarmsmith.missions.mission import Swarm
from swarmsmith.storage.identity import describe, digest

# As release 0.1.0 gave them.
MISSIONS = {
    "aac": "7c44a894",
    "foraging": "4391ea7b",
    "aggregation": "867a3e6c",
    "shelter": "2355bba4",
    "exploration": "d7296915",
    DATA / "horseshoe.toml": "d8a3c320",
    DATA / "crowd.toml": "95ce4384",
    DATA / "pillars.toml": "7aeb5b37",
}
SETTINGS = {
    "91cbcde5": IcePop(temperature=125),
    "b88d30ea": IcePop(temperature=125, acceptance=ACCEPTANCES["wilcoxon"]),
    "83a01cd6": IcePop(temperature=125, acceptance=ACCEPTANCES["median"]),
    "c7d13618": swarmsmith.Sorbet(),
    "927d7388": swarmsmith.Chocolate(),
    "8bbc9617": swarmsmith.Vanilla(),
    "9e13827b": RandomSearch(),
    "d5ed7fae": swarmsmith.MdpsoOcba(),
    "5509d5cd": swarmsmith.TwoLevel(),
    "6a0eeebb": swarmsmith.Manual(STOP),
    "8572d07d": Space(),
    "f543ee1c": Space(library="khepera"),
}


def test_the_first_releases_digests_are_kept():
    assert {name: digest(describe(load_mission(name))) for name in MISSIONS} == MISSIONS
    assert [digest(describe(each)) for each in SETTINGS.values()] == list(SETTINGS)


def test_a_users_library_keeps_the_digest_that_release_0_2_0_gave():
    assert load_library(PATROL).digest == "213e823823e239c1"


def test_a_new_mission_key_counts_only_where_it_is_set():
    class LaterSwarm(Swarm):
        colour: str = "red"

    class LaterMission(Mission):
        __module__ = Mission.__module__
        swarm: LaterSwarm
        wind: float = 0

    keys = load_mission("aac").model_dump()
    assert digest(describe(later := LaterMission(**keys))) == MISSIONS["aac"]
    assert describe(later.model_copy(update={"wind": 1}))["wind"] == 1
    assert describe(later.model_copy(update={"swarm": {"colour": "blue"}}))["swarm"]["colour"] == "blue"


@pytest.mark.parametrize(("patience", "added"), [(3, {}), (4, {"patience": 4})])
def test_so_does_a_new_setting_of_a_method(patience, added):
    @dataclass(frozen=True)
    class Later(RandomSearch):
        __module__ = RandomSearch.__module__
        patience: int = 3

    assert describe(Later(patience=patience)) == {"type": "Later", "sample_size": 10} | added
