"""`--scheduler` on a local Dask cluster, with a scripted model."""

import os
import signal
import threading

import pytest

from habitus.bench.results import read_episodes
from tests.support import shouting
from tests.support.command import finish, spawn
from tests.support.solver import solver


@pytest.mark.slow
def test_a_cluster_gives_the_episodes_of_one_process_also_when_a_worker_is_killed(provider, tmp_path):
    from distributed import Client, LocalCluster

    arms = [word for arm in ("oracle", "ace", "reflexion") for word in ("--updater", arm)]
    command = ["bench", "q3", "--size", "smoke", "--seeds", 2, *arms, "--model", "openai:test", "--out"]
    provider.respond = solver
    assert finish(spawn(*command, tmp_path / "one")).code == 0

    alone, once, options = len(provider.requests), threading.Lock(), {"host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster, Client(cluster) as client:
        pids = client.run(os.getpid)

        def respond(request):
            if len(provider.requests) > alone * 1.5 and once.acquire(blocking=False):
                os.kill(next(pids[worker] for worker, tasks in client.processing().items() if tasks), signal.SIGKILL)
            return solver(request)

        provider.respond = respond
        ran = finish(spawn(*command, tmp_path / "many", "--scheduler", cluster.scheduler_address))
    assert (ran.code, once.locked()) == (0, True), ran.err
    one, many = ({line.id: line for line in read_episodes(tmp_path / name)} for name in ("one", "many"))
    assert (len(one), many) == (14, one)


@pytest.mark.slow
def test_one_cluster_serves_both_methods_on_families_with_the_lines_of_one_process(provider, write, tmp_path):
    from distributed import LocalCluster

    provider.respond = shouting.respond
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        for method, lines in (("refine", 4), ("skill", 5)):
            command = ["bench", shouting.write_experiment(write, method), "--model", "openai:test", "--out"]
            assert finish(spawn(*command, tmp_path / method / "one")).code == 0
            ran = finish(spawn(*command, tmp_path / method / "many", "--scheduler", cluster.scheduler_address))
            assert ran.code == 0, ran.err
            one, many = ({line.id: line for line in read_episodes(tmp_path / method / n)} for n in ("one", "many"))
            assert (len(one), many) == (lines, one)
