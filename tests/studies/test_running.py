import os
import signal
import subprocess
import sys
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path

import cloudpickle
import pandas as pd
import psutil
import pytest
from distributed import Client, LocalCluster

from support import COMMAND, PATROL, STOP, changed, is_gone, swarmsmith, wait_until
from swarmsmith import (
    Best,
    InputError,
    Note,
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
from swarmsmith.studies.cluster import ClusterWorkers
from swarmsmith.studies.dispatch import Dispatcher
from swarmsmith.studies.jobs import Job, Progress

SMALL = {"mission": "aac", "duration": 5, "swarm.robots": 6, "simulator": "builtin", "budget": 150}
LONGER = """
designs = 3
[factors]
mission = "aac"
duration = 30
simulator = "builtin"
budget = 3000
"""


def small(designs=2, keys=None, **factors):
    return {"designs": designs, "assessment": {"runs": 3}, "factors": SMALL | factors, **(keys or {})}


@pytest.fixture(autouse=True)
def brief_report(request, monkeypatch):
    """Drawing takes longer than these studies do."""
    if "report" not in request.node.name:
        monkeypatch.setattr("swarmsmith.reports.study_page.StudyPage.html", lambda page, figures: "")


class Plans(Observer):
    def planned(self, outline, total, done, folder):
        self.left = total - done


def journals(folder):
    return {path: path.stat().st_mtime_ns for path in Path(folder).rglob("*.log")}


def test_each_row_can_be_repeated_from_what_it_says():
    study(small(method=["icepop", "sorbet"], restart="once"), "out")
    table = pd.read_csv("out/results.csv")
    assert len(table) == 2 * 2 * 2 * 3
    assert not table.duplicated(["cell", "design", "noise", "seed"]).any()
    assert table.score.nunique() > 3
    for row in table.iloc[::5].itertuples():
        mission = f"out/{row.mission_file}"
        again = evaluate(mission, row.controller, runs=1, seed=row.seed, noise=row.noise, simulator=row.simulator)
        assert again.score[0] == row.score
        settings = {"restart": row.restart} if row.method == "icepop" else {}
        alone = design(mission, row.method, budget=row.budget, seed=row.design_seed, simulator="builtin", **settings)
        assert alone.controller == parse_machine(row.controller) == load_design(f"out/{row.folder}").controller


def test_only_what_is_new_is_run_and_the_result_is_that_of_one_go():
    first = study(small(1), "grown", jobs=1)
    before, plans = journals("grown"), Plans()
    grown = study(small(2, budget=[100, 150]), "grown", observer=plans)
    assert plans.left == 100 + 100 + 150 + 3 * (2 * 3 + 2 * 8)
    assert before.items() <= journals("grown").items()
    assert grown.results.query("budget == 150 and design == 0").score.tolist() == first.results.score.tolist()

    more_runs = small(2, {"assessment": {"runs": 5}}, budget=[100, 150])
    extended, whole = study(more_runs, "grown", observer=plans), study(more_runs, "whole", jobs=3)
    assert plans.left == 4 * 2 * 2
    pd.testing.assert_frame_equal(extended.results, whole.results)
    pd.testing.assert_frame_equal(load_study("whole").results, whole.results)
    assert len(study(small(2, budget=[100, 150]), "grown").results) == len(grown.results)


def test_cells_that_are_passed_over_keep_their_rows_and_commands_follow_the_studys_split():
    factors = {"budget": [100, 150], "goal": ["maximise", "minimise"]}
    study(small(1, **factors), "out")
    more = study(small(1, {"assessment": {"runs": 4}, "split": "goal"}, **factors), "out", only={"budget": 100})
    assert more.results.groupby("budget").size().to_dict() == {100: 2 * 2 * 4, 150: 2 * 2 * 3}
    assert list(more.results.columns).index("score") > list(more.results.columns).index("cell")
    assert set(compare("out").medians.part) == {"goal maximise", "goal minimise"}


def test_convergence_ends_at_the_designs_own_score_on_fresh_seeds():
    done = study(small(2, {"assessment": {"runs": 8, "noise": "simulation"}}, budget=800), "out")
    assert done.convergence.runs.tolist() == [50, 200, 450, 800] * 2
    ends = done.convergence.query("runs == 800").score
    assert ends.tolist() == pytest.approx(done.results.groupby("design").score.mean().tolist())


@pytest.mark.argos
def test_designs_can_be_assessed_on_another_simulator():
    done = study(small(1, {"assessment": {"runs": 2, "simulator": ["builtin", "argos"]}}), "out")
    assert set(done.results.design_simulator) == {"builtin"}
    rows = done.results.query("simulator == 'argos' and noise == 'pseudo-reality'")
    first = rows.iloc[0]
    settings = {"runs": 2, "seed": first.seed, "noise": "pseudo-reality", "simulator": "argos"}
    assert rows.score.tolist() == evaluate(f"out/{first.mission_file}", first.controller, **settings).score.tolist()


@dataclass(frozen=True)
class Faulty:
    name: str

    def search(self, problem):
        yield Request([Run(parse_machine(STOP), 1)])
        yield Best(parse_machine(STOP), 0)
        if problem.seed == 1 and self.name == "raises":
            raise ZeroDivisionError("the method's own bug")
        if problem.seed == 1:
            os.kill(os.getpid(), signal.SIGKILL)


@pytest.mark.parametrize(("fault", "reason"), [("raises", "the method's own bug"), ("dies", "worker process died")])
def test_one_failed_design_does_not_lose_the_others(fault, reason):
    cloudpickle.register_pickle_by_value(sys.modules[__name__])  # as for a script's own classes
    with pytest.warns(Note, match=reason):
        done = study(small(2, {"common_seeds": True}, method=["icepop", Faulty(fault)]), "out", jobs=1)
    assert [reason in text for text in done.failures.values()] == [True]
    assert set(zip(done.results.method, done.results.design, strict=True)) == {("icepop", 0), ("icepop", 1), (fault, 1)}


def test_a_failed_run_fails_only_its_own_design():
    def objective(trajectory):
        return 1 / float(abs(trajectory.positions[-1] - trajectory.positions[0]).max())

    mission = changed("aac", duration=2, swarm={"robots": 3}).with_objective(objective)
    factors = {"mission": mission, "simulator": "builtin", "budget": 30, "behaviours": ["stop", "exploration"]}
    with pytest.warns(Note, match="ZeroDivisionError"):
        done = study({"designs": 1, "factors": factors}, "out", jobs=1)
    assert set(done.results.behaviours) == {"exploration"}
    assert "Its controller: --nstates" in next(iter(done.failures.values()))


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    (folder / "s.toml").write_text(LONGER)
    assert swarmsmith("study", folder / "s.toml", "--out", folder / "out").returncode == 0
    return folder


def has_progress(folder):
    return any(path.stat().st_size for path in Path(folder).glob("designs/*/journal.log"))


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM])
def test_a_stopped_study_leaves_no_process_and_resumes_to_the_same_table(unbroken, stop):
    command = [*COMMAND, "study", unbroken / "s.toml", "--out", "out", "--jobs", "1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        wait_until(lambda: has_progress("out"))
        process.send_signal(signal.SIGSTOP)
        with pytest.raises(InputError, match="another study is running"):
            study(unbroken / "s.toml", "out")
        workers = psutil.Process(process.pid).children()
        process.send_signal(stop)
        process.send_signal(signal.SIGCONT)
        assert stop == signal.SIGKILL or "the same command resumes it" in process.stderr.read()
    assert workers
    wait_until(lambda: all(map(is_gone, workers)))
    assert not Path("out/results.csv").exists()
    with next(Path("out").glob("designs/*/journal.log")).open("ab") as journal:
        journal.write(b"0000 [half a li")
    study(unbroken / "s.toml", "out")
    assert Path("out/results.csv").read_bytes() == (unbroken / "out/results.csv").read_bytes()


@pytest.fixture
def client():
    loopback = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None}
    with LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster, Client(cluster) as client:
        yield client


def test_a_cluster_is_sent_a_users_library(client):
    factors = {"mission": changed("aac", duration=3), "library": PATROL, "budget": 100, "simulator": "builtin"}
    plan = {"designs": 2, "factors": factors | {"behaviours": [["follow-wall", "circle"]]}}
    there, here = study(plan, "there", scheduler=client).results, study(plan, "here", jobs=1).results
    assert there[["controller", "score"]].equals(here[["controller", "score"]]) and set(here.library) == {"patrol"}


def test_a_cluster_that_loses_a_worker_gives_the_local_result(unbroken, client, monkeypatch):
    monkeypatch.setattr(ClusterWorkers, "seconds_per_order", 0.1)
    processes = list(client.run(os.getpid).values())
    # Were a worker to touch a file of the study's, it would not find it.
    client.run(os.chdir, "/")

    class Killer(Observer):
        def advanced(self, done, score):
            if done > 2000 and len(processes) == 2:
                os.kill(processes.pop(), signal.SIGKILL)

    done = study(unbroken / "s.toml", "out", scheduler=client.scheduler.address, observer=Killer())
    assert len(processes) == 1
    assert not done.failures
    assert Path("out/results.csv").read_bytes() == (unbroken / "out/results.csv").read_bytes()


@pytest.mark.argos
def test_a_cluster_runs_argos_too_and_leaves_none_of_it_running(client):
    file = small(2, simulator="argos", budget=24)
    pd.testing.assert_frame_equal(study(file, "far", scheduler=client).results, study(file, "near").results)
    wait_until(lambda: not any(psutil.Process(pid).children() for pid in client.run(os.getpid).values()))


def test_workers_that_join_late_are_given_work_from_busy_ones():
    class Worker:
        def __init__(self):
            self.jobs, self.finished = set(), 0

        def submit(self, action, order):
            self.jobs = (self.jobs | {job.name for job, _ in order.start}) - set(order.drop)
            for name in self.jobs:
                steps[name] += 1
            reports = [Progress(name, finished=steps[name] == 9) for name in self.jobs]
            self.jobs -= {report.name for report in reports if report.finished}
            self.finished += sum(report.finished for report in reports)
            (future := Future()).set_result(reports)
            return future

    class Growing:
        seconds_per_order, share_cores = 0, False

        def present(self):
            return workers[: 1 if max(steps.values()) < 2 else 3]

    steps, workers = dict.fromkeys("abcdef", 0), [Worker(), Worker(), Worker()]
    Dispatcher(Growing(), lambda job: b"", lambda job, progress: []).run(Job(name, None, None, None) for name in steps)
    assert [worker.finished for worker in workers] == [2, 2, 2]


def test_files_of_others_are_not_overwritten_unasked():
    Path("out").mkdir()
    Path("out/results.csv").write_text("mine")
    with pytest.raises(InputError, match="belongs to no study"):
        study(small(1), "out")
    assert Path("out/results.csv").read_text() == "mine"
    study(small(1), "out", overwrite=True)
    with pytest.raises(InputError, match="holds the study 'study'"):
        study(small(1, {"name": "other"}), "out")


def test_the_report_stands_alone_and_keeps_users_text_as_text():
    name = "=<script>alert(1)</script> $x^$"
    mission = changed("aac", name=name)
    experiments = {name: {"budget": [100, 150]}, "never run": {"budget": 200}}
    keys = {"name": name, "description": name, "experiments": experiments}
    done = study(small(2, keys, mission=mission), "out", only={"experiment": name})
    page = Path("out/report.html").read_text()
    assert "<script" not in page
    assert "&lt;script&gt;" in page
    assert page.count("<img") == page.count('src="data:image/svg+xml') == 2 + 2
    assert "4 of 6 designs" in page
    for _, rows in done.results.query("noise == 'simulation'").groupby("cell"):
        assert f"<code>{rows.groupby('controller').score.mean().idxmax()}</code>" in page
    assert len(list(Path("out/figures").iterdir())) == 4
    assert pd.read_csv("out/results.csv").mission[0] == f"'{name}"
    assert load_study("out").results.mission[0] == name
