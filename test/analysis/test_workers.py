import os

import pytest

from vfoa_ros.analysis.workers import workers


class Counter:
    """Says who called it, and how often that process has."""

    calls = 0

    def __call__(self, item):
        self.calls += 1
        return item, os.getpid(), self.calls


@pytest.mark.parametrize('cores', [1, 2])
def test_each_worker_keeps_one_copy_of_the_work_over_many_rounds(cores, monkeypatch):
    monkeypatch.setenv('LOKY_MAX_CPU_COUNT', str(cores))
    with workers(Counter(), 8) as run:
        results = [result for start in (0, 10) for result in run(range(start, start + 10))]
    assert [item for item, _, _ in results] == list(range(20))
    calls = {process: count for _, process, count in results}
    assert len(calls) <= cores
    assert sum(calls.values()) == 20
