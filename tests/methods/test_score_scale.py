"""A search must not depend on the units of the score."""

from statistics import median

import pytest

from support import CASES, changed
from swarmsmith import design, load_mission

SHARE = load_mission(CASES / "missions/share.toml")
RANDOM_SEARCH_MEDIAN = 0.28  # recorded on that mission, from nine designs of 3,000 runs


def weighted(mission, weight, **keys):
    return changed(mission, objective=[term.model_dump() | {"weight": weight} for term in mission.objective], **keys)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"acceptance": "median", "restart": "reheat", "restart_every": 200},
        *({"method": name} for name in ("sorbet", "chocolate", "vanilla", "random")),
    ],
    ids=str,
)
def test_the_same_controller_is_found_at_any_scale(settings):
    # Powers of two, so that no sum is rounded differently.
    missions = [weighted(load_mission("aac"), 2.0**power, duration=10) for power in (-30, 0, 30)]
    assert len({design(each, budget=800, simulator="builtin", **settings).controller for each in missions}) == 1


def test_the_default_method_beats_random_search_where_scores_are_shares():
    scores = [design(SHARE, budget=3000, seed=seed, simulator="builtin").score for seed in range(1, 10)]
    assert median(scores) > 2 * RANDOM_SEARCH_MEDIAN
