from pathlib import Path

import numpy as np
import pytest

from support import MANUAL, changed
from swarmsmith import Observer, Space, compare, design, evaluate, parse_machine, plot, study
from swarmsmith.methods.mdpso.allocation import allocate, shares
from swarmsmith.methods.mdpso.motion import Particles
from swarmsmith.methods.mdpso.optimiser import Optimiser

SHORT = changed("exploration", duration=20, khepera={"failure_rate": 0.05})


def test_the_allocation_by_hand():
    means, variances = [-1, -1.2, -1.5], [0.04, 0.04, 0.09]
    assert shares(means, variances) == pytest.approx([0.430580, 0.418691, 0.150729], abs=1e-6)
    assert np.bincount(allocate(means, variances, [2, 2, 2], 14)).tolist() == [7, 6, 1]
    assert allocate([1], [0], [2], 3) == [0, 0, 0]
    assert shares([1, 1], [0, 0]) == pytest.approx([0.5, 0.5])


def test_the_optimiser_finds_the_centre_of_a_noisy_sphere_within_its_budget():
    def true_value(point):
        return ((point.vector - 0.3) ** 2).sum()

    def found(rng):
        def sample(points):
            yield len(points)
            return [-true_value(point) + rng.normal(0, 0.1) for point in points]

        optimiser, spent = Optimiser(Particles(np.zeros(18, int), 36, rng), sample), 0
        while optimiser.can_iterate(2000):
            spent += sum(optimiser.iterate())
        assert 2000 - 4 * 36 < spent <= 2000
        assert optimiser.leaders[0].runs >= 10
        return true_value(optimiser.leaders[0])

    assert np.median([found(np.random.default_rng(seed)) for seed in range(20)]) < 0.25


def test_the_manual_controllers_vectors():
    encoding = Space(library="khepera").encoding()
    assert (encoding.levels, encoding.reals) == ([7, 11, 3, 11, 3] * 3, 18)
    reals = [2 / 9, 9 / 17, 1, 0, 1, 0, 0, 0, 1, 0, 1, 0, 1, 0.6, 1, 0, 1, 0.05 / 9.95]
    assert encoding.decode([0, 6, 1, 4, 2, 6, 9, 0, 8, 1, 2, 5, 0, 10, 0], reals) == parse_machine(MANUAL)
    alone = encoding.decode([0, 6, 1, 8, 0, 6, 9, 0, 8, 1, 2, 5, 0, 10, 0], reals)
    assert [state.behaviour for state in alone.states] == ["avoid", "report"]


def test_a_full_synthesis_finds_a_collaborative_structure_and_tunes_it():
    for seed in range(1, 13):  # most find a way to rescue or to report, but not both
        result = design("exploration", "two-level", seed=seed)
        if min(result.measures["repairs"], result.measures["reports"]) > 1:
            break
    first = result.history[result.history.microscopic == 1]
    assert 49_400 < first.runs.max() <= 50_000
    assert 1850 < result.runs - first.runs.max() <= 2000
    assert evaluate("exploration", result.controller, runs=2000, simulator="microscopic").score.mean() < 1.67
    assert result.score < 1.1


def test_a_synthesis_resumes_from_either_step():
    class Interrupter(Observer):
        def advanced(self, done, score):
            if stops and done > stops[0]:
                raise KeyboardInterrupt(stops.pop(0))

    settings, stops = {"budget": 1300, "spatial_budget": 300}, [400, 1100]
    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            design(SHORT, "two-level", out="out", observer=Interrupter(), **settings)
    resumed, whole = design(SHORT, "two-level", out="out", **settings), design(SHORT, "two-level", jobs=1, **settings)
    assert (resumed.controller, resumed.scores) == (whole.controller, whole.scores)


@pytest.mark.parametrize("method", ["icepop", "sorbet", "chocolate", "mdpso-ocba"])
def test_other_methods_lower_the_cost_too(method):
    assert design(SHORT, method, budget=1200).score < 1.65  # standing still costs 2


def test_the_swarm_designs_for_e_pucks():
    mission = changed("aac", duration=30, swarm={"robots": 5})
    assert design(mission, "mdpso-ocba", budget=2000, simulator="builtin").score > 2 * 300 * 5 * 0.06  # 6 % is black


def test_a_study_classes_its_designs_and_draws_their_curves_with_the_bounds():
    Path("manual.fsm").write_text(MANUAL)
    parts = [
        {"method": "two-level", "budget": 4200, "spatial_budget": 200},
        {"method": "manual", "manual": "manual.fsm"},
    ]
    assessment = {"runs": 3, "simulator": ["builtin", "microscopic"]}
    done = study(
        {"designs": 3, "factors": {"mission": SHORT}, "experiments": {"a": parts}, "assessment": assessment}, "out"
    )
    assert len(done.results) == 2 * 3 * 3 * 3
    for row in done.results.iloc[::9].itertuples():
        assert row[list(done.results).index("class") + 1] == (
            "collaborative" if "rescue(" in row.controller else "individualistic"
        )
    first = done.results.iloc[0]
    alone = design(SHORT, "two-level", budget=4200, spatial_budget=200, seed=int(first.design_seed))
    assert str(alone.controller) == first.controller
    assert first.repairs == alone.measures["repairs"]
    steps = done.convergence.query("method == 'two-level' and design == 0").set_index("runs").estimate
    assert steps[80] == alone.history.query("microscopic == 1").score.iloc[-1]
    assert plot("out", score="repairs").axes[0].get_ylabel() == "Repairs"
    (axes,) = plot("out", kind="convergence").axes
    assert {text.get_text() for text in axes.texts} == {"step 2", "individualistic bound", "collaborative bound"}
    assert (axes.get_xlabel(), done.convergence.runs.max()) == ("Equivalent spatial runs", 4000 / 50 + 200)
    assert "manual / collaborative" in set(compare("out", by=["method", "class"]).medians.group)
