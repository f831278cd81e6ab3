import multiprocessing
from importlib import import_module

import pytest

from spacy_defx.batch.extractor import Options, SetupError
from spacy_defx.batch.processes import in_processes

# A spawned process must be able to import its worker.
WORKER = """
import os
from spacy_defx.batch.extractor import SetupError
from spacy_defx.batch.worker import Outcome, Worker

class Frail(Worker):
    def __call__(self, job):
        if job == "wrong model":
            raise SetupError(job)
        if job == "dies once" and not (self.output / job).exists():
            (self.output / job).touch()
            os._exit(1)
        if job == "always dies":
            os._exit(1)
        return Outcome(warnings=[f"{job} on {os.environ['OMP_NUM_THREADS']}, {self.extractor.threads}"])
"""


@pytest.fixture
def worker(tmp_path, monkeypatch):
    (tmp_path / "frail_worker.py").write_text(WORKER)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("OMP_NUM_THREADS", "8")
    return import_module("frail_worker").Frail(Options(), tmp_path, "jsonl")


def test_a_death_costs_at_most_its_own_job_and_each_process_has_one_thread(worker):
    outcomes = list(in_processes(worker, ["a", "dies once", "always dies", "b"], 2))
    assert sorted(line for each in outcomes for line in each.warnings) == [
        "a on 1, 1",
        "b on 1, 1",
        "dies once on 1, 1",
    ]
    assert [line.split(":")[0] for each in outcomes for line in each.failures] == ["always dies"]


def test_jobs_are_drawn_as_needed_and_a_setup_error_stops_every_process(worker):
    jobs = iter(["wrong model"] * 100)
    with pytest.raises(SetupError, match="wrong model"):
        list(in_processes(worker, jobs, 2))
    assert (len(list(jobs)), multiprocessing.active_children()) == (98, [])
