"""Our races against real irace's, and the bridge to it.

SWARMSMITH_RSCRIPTS lists the Rscript programs to try, one for each version of irace, separated by colons. Without it
the Rscript on the PATH is tried, if it has irace.
"""

import os
import re
import runpy
import shutil
import subprocess
import sysconfig
from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from support import CHOCOLATE, ROOT
from swarmsmith import Best, Machine, Problem, Space, State, evaluate, parse_machine
from swarmsmith.libraries import Module
from swarmsmith.methods.racing.chocolate import race_size
from swarmsmith.methods.racing.friedman import inferior
from swarmsmith.methods.racing.race import Entrant, Race
from swarmsmith.methods.racing.sampling import Candidate, sample

BRIDGE = runpy.run_path(str(ROOT / "experiments/irace/run_irace.py"))
LISTED = os.environ.get("SWARMSMITH_RSCRIPTS")
MISSION = 'duration = 3\narena = {sides = 4, apothem = 1}\nobjective.kind = "coverage"\n'


@pytest.fixture(scope="module", params=(LISTED or "Rscript").split(":"))
def rscript(request: pytest.FixtureRequest) -> str:
    program: str = request.param
    if not LISTED and (not shutil.which(program) or subprocess.run([program, "-e", "library(irace)"]).returncode):
        pytest.skip("R's irace package is not installed")
    return program


@pytest.fixture(autouse=True)
def our_programs(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("PATH", f"{sysconfig.get_path('scripts')}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("SWARMSMITH_SIMULATOR", "builtin")


def run_r(rscript: str, code: str) -> str:
    Path("script.R").write_text(f'library(irace)\nbefore_4 <- packageVersion("irace") < "4"\n{code}')
    done = subprocess.run([rscript, "script.R"], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_a_test_drops_the_candidates_that_iraces_drops(rscript: str) -> None:
    """Pairs and crowds, with and without ties, on both sides of the 50 seeds where R's exact test ends."""
    rng, tables = np.random.default_rng(1), [np.ones((5, 2)), np.ones((5, 3))]
    for _ in range(600):
        seeds, candidates = rng.choice([5, 6, 8, 12, 20, 49, 50, 60]), rng.choice([2, 2, 2, 3, 10])
        scores = rng.normal(rng.normal(0, 2 / seeds**0.5, candidates), 1, (seeds, candidates))
        tables.append(np.round(scores * rng.choice([2, 10, 10**6])))
    Path("costs.txt").write_text("".join(f"{len(t)} {' '.join(map(str, -t.T.ravel()))}\n" for t in tables))
    printed = run_r(
        rscript,
        """for (line in strsplit(readLines("costs.txt"), " ")) {
          costs <- matrix(as.numeric(line[-1]), nrow = as.numeric(line[1]))
          test <- suppressWarnings(irace:::aux_friedman(costs, rep(TRUE, ncol(costs)), seq_len(ncol(costs)), 0.95))
          cat(as.integer(!test$alive), "\\n")
        }""",
    )
    theirs = [list(map(int, line.split())) for line in printed.splitlines()]
    assert [inferior(table).astype(int).tolist() for table in tables] == theirs
    assert 200 < sum(map(any, theirs)) < 400


# Costs are whole numbers, so that there are ties. Little noise ends races early, and much makes tests fruitless.
TUNING = """
parameters <- readParameters(text = paste0("x", 1:4, ' "" r (0, 1)', collapse = "\\n"))
runs <- file("runs.txt", "w")
runner <- function(experiment, scenario) {
  id <- experiment[[if (before_4) "id.configuration" else "id_configuration"]]
  cost <- round(8 * sum(unlist(experiment$configuration)) + NOISE * ((sin(id + experiment$seed) * 1e4) %% 1))
  cat(id, experiment$seed, cost, "\\n", file = runs)
  list(cost = cost)
}
scenario <- list(targetRunner = runner, instances = "one", maxExperiments = BUDGET, seed = BUDGET, logFile = "")
invisible(if (before_4) irace(scenario, parameters) else irace(c(scenario, parameters = parameters, postselection = 0)))
close(runs)
"""


@pytest.mark.parametrize(("budget", "noise"), [(500, 2), (1000, 1), (1000, 4), (2000, 10), (400, 1000), (600, 1000)])
def test_each_race_of_a_tuning_has_iraces_size_runs_and_elites(rscript: str, budget: int, noise: int) -> None:
    """Our race gets irace's candidates, order of seeds and costs. It fails if it asks for a run that irace did not."""
    log = run_r(rscript, TUNING.replace("BUDGET", str(budget)).replace("NOISE", str(noise)))
    runs = np.loadtxt("runs.txt", dtype=int).tolist()
    problem = Problem(Space(), budget, 1)
    seeds = {theirs: problem.episode_seed(i) for i, theirs in enumerate(dict.fromkeys(run[1] for run in runs))}
    machines = {number: Machine([State("attraction", (1 + number / 1000,))]) for number, _, _ in runs}
    scores = {(machines[number], seeds[theirs]): -cost for number, theirs, cost in runs}
    numbers = {machine: number for number, machine in machines.items()}
    survivors, races = int(re.findall(r"minNbSurvival: (\d+)", log)[0]), re.split(r"Iteration \d+ of", log)[1:]
    elites: list[Entrant] = []
    unused = iter(sorted(machines))
    by_age = BRIDGE["irace_version"](rscript).startswith("3.")  # how it breaks ties; irace 4 keeps the last ranking
    for iteration, text in enumerate(races, 1):
        share, size = (int(re.findall(rf"{name}: (\d+)", text)[0]) for name in ("currentBudget", "nbConfigurations"))
        old = {index for elite in elites for index in elite.scores}
        assert race_size(share, iteration, len(elites), len(old)) == size
        steps = [int(index) - 1 for index in re.findall(r"^\|\S\| *(\d+)\|", text, re.MULTILINE)]
        order = list(dict.fromkeys([*steps[: len(old) + 1], *old]))
        entrants = sorted(elites, key=lambda elite: numbers[elite.controller]) if by_age else elites
        entrants += [Entrant(machines[next(unused)]) for _ in range(size - len(elites))]
        race = Race(problem, share, survivors, patience=2)
        elites = finished(race, entrants, order, scores)[:survivors]
        their_elites = re.findall(r"^(\d+) +[01]", text.split("Elite configurations")[1].split("#")[0], re.MULTILINE)
        assert [str(numbers[elite.controller]) for elite in elites] == their_elites
        assert race.spent == int(re.findall(r"\| *(\d+)\|\d\d:\d\d:", text)[-1])
    assert len(races) >= 4


def finished(
    race: Race, entrants: list[Entrant], order: list[int], scores: dict[tuple[Machine, int], int]
) -> list[Entrant]:
    search, answer, best = race.run(entrants, order), None, None
    try:
        while True:
            if isinstance(message := search.send(answer), Best):
                best = message
            else:
                answer = [scores[run] for run in message.runs]
    except StopIteration as end:
        assert best and best.controller == end.value[0].controller
        return end.value


def test_the_limit_on_a_races_size_is_iraces(rscript: str) -> None:
    code = "size <- irace:::computeNbConfigurations; cat(if (before_4) size(1e5, 1, 5, 1) else size(1e5, 1, 5, 1, 1))"
    assert race_size(100_000, 1, 0, 0) == int(run_r(rscript, code))


# A grandparent is an elite in the second race, and its child in the third, which restarts softly.
BREEDING = """
set.seed(1)
parameters <- readParameters("parameters.txt")
family <- read.csv("family.csv", colClasses = unname(ifelse(parameters$types == "c", "character", "numeric")))
family <- cbind(.ID. = 1:2, family, .PARENT. = c(NA, 1L), .WEIGHT. = 1)
elitist <- if (before_4) list(elitist = TRUE) else TRUE
model <- irace:::initialiseModel(parameters, family[1, ])
for (i in 1:2) model <- irace:::updateModel(parameters, family[i, ], model, i + 1, 4, 10^(8 - 3 * i), elitist)
if (before_4) {
  model <- irace:::restartConfigurations(family, 2, model, parameters, 100)
  children <- irace:::sampleModel(parameters, family[2, ], model, 1500, digits = 2)
} else {
  model <- irace:::restartModel(model, family, 2, parameters, 100)
  children <- irace:::sampleModel(parameters, family[2, ], model, 1500)
}
write.csv(as.data.frame(children)[parameters$names], "children.csv", row.names = FALSE)
"""


def irace_values(machine: Machine) -> dict[str, float]:
    """By the names that run_irace.py gives the parameters."""

    def module(prefix: str, name: str, numbers: Sequence[float], modules: dict[str, Module]) -> dict[str, float]:
        known = list(dict.fromkeys(p for each in modules.values() for p in each.parameters))
        own = zip(modules[name].parameters, numbers, strict=True)
        return {prefix: modules[name].id} | {f"{prefix}_{known.index(p)}": number for p, number in own}

    values: dict[str, float] = {"states": len(machine.states)}
    for s, state in enumerate(machine.states):
        values |= module(f"s{s}", state.behaviour, state.parameters, CHOCOLATE.behaviours)
        for t, way in enumerate(state.transitions):
            values |= {f"n{s}": t + 1, f"n{s}x{t}": way.target - (way.target > s)}
            values |= module(f"c{s}x{t}", way.condition, way.parameters, CHOCOLATE.conditions)
    return values


def test_children_are_distributed_as_iraces(rscript: str) -> None:
    space, rng = Space(3, 2), Random(1)

    def member(states: int, parent: Candidate | None) -> Candidate:
        return next(c for c in iter(lambda: sample(space, rng, parent), None) if len(c.controller.states) == states)

    grandparent = member(3, None)
    grandparent.narrow(space, 1 / 4, 100_000 ** (-1 / space.parameter_count))
    parent, shrink = member(2, grandparent), 100 ** (-1 / space.parameter_count)
    parent.narrow(space, 2 / 4, shrink)
    parent.widen(shrink)
    ours = pd.DataFrame([irace_values(sample(space, rng, parent).controller) for _ in range(10_000)])

    lines = list(BRIDGE["parameter_lines"](space))
    names = [line.split()[0] for line in lines]
    Path("parameters.txt").write_text("\n".join(lines) + "\n")
    family = pd.DataFrame([irace_values(c.controller) for c in (grandparent, parent)], columns=names)
    family.to_csv("family.csv", na_rep="NA", index=False, float_format="%g")
    run_r(rscript, BREEDING)
    theirs = pd.read_csv("children.csv")
    if not BRIDGE["irace_version"](rscript).startswith("3."):  # irace 4 does not narrow what the parent lacks
        names = list(irace_values(parent.controller))
    # For whole numbers this test is cautious.
    p = {name: stats.ks_2samp(ours[name].dropna(), theirs[name].dropna()).pvalue for name in names}
    assert min(p.values()) > 0.01 / len(p), p


def write_setup(rscript: str, batched: bool) -> None:
    Path("mine.toml").write_text(MISSION)
    for name, text in BRIDGE["setup_files"](
        "mine.toml", 1100, 1, BRIDGE["irace_version"](rscript), batched=batched
    ).items():
        Path(name).write_text(text)


def test_a_batch_has_the_costs_of_iraces_own_calls_and_of_evaluate(rscript: str) -> None:
    """irace's check of a set-up runs two random candidates, here once in each way."""
    write_setup(rscript, batched=False)
    printed = run_r(
        rscript,
        """batch <- source("batched.R", local = new.env())$value
        scenario <- readScenario("scenario.txt")
        scenario$targetRunnerParallel <- function(experiments, exec, scenario, ...) {
          alone <- lapply(experiments, if (before_4) target.runner.default else target_runner_default, scenario)
          together <- batch(experiments, exec, scenario = scenario, ...)
          for (i in seq_along(alone)) cat("\\nCOSTS", alone[[i]]$cost, together[[i]]$cost, alone[[i]]$call, "\\n")
          together
        }
        set.seed(1)
        stopifnot(checkIraceScenario(scenario))""",
    )
    found = re.findall(r"^COSTS (\S+) (\S+) .* (\d+) \S*mission.toml +(--nstates.*)", printed, re.MULTILINE)
    assert len(found) == 2
    for alone, together, seed, controller in found:
        (score,) = evaluate("mine.toml", parse_machine(controller), runs=1, seed=int(seed), simulator="builtin").score
        assert float(alone) == float(together) == pytest.approx(-score)


def test_real_irace_designs_in_batches_and_its_result_is_kept_for_the_same_question_only(rscript: str) -> None:
    Path("my mission.toml").write_text(MISSION)
    space = Space(2, 2)  # irace starts a process for each step, and takes fewer steps with fewer parameters
    arguments = Path("a folder"), "my mission.toml", 550, 1, rscript, space
    machine = BRIDGE["run_irace"](*arguments)
    found, still = (
        evaluate("my mission.toml", m, simulator="builtin").score.mean() for m in (machine, "--nstates 1 --s0 1")
    )
    assert found > 2 * still
    log = Path("a folder/irace.log")
    assert f"nbParameters: {space.parameter_count}\n" in log.read_text()
    assert not re.search(r"\.\d{3}", log.read_text().split("as commandlines")[-1].split("\n#")[0])  # two decimals
    written = log.stat().st_mtime_ns
    assert BRIDGE["run_irace"](*arguments) == machine and log.stat().st_mtime_ns == written
    Path("my mission.toml").write_text(MISSION.replace("3", "4"))
    with pytest.raises(ValueError, match=r"another mission\.toml"):
        BRIDGE["run_irace"](*arguments)
