import pickle
import tempfile
from unittest.mock import patch

import pytest

from diceshell.checker.classroom import workers


class WorkerInThisProcess:
    """Checks each submission as a worker does, but saves the start of a new Python."""

    is_running = True

    def check(self, job):
        with tempfile.TemporaryDirectory() as scratch, patch.object(tempfile, "tempdir"):
            report = workers._report_on(pickle.loads(pickle.dumps(job)), scratch)
        return pickle.loads(pickle.dumps(report))

    def stop(self):
        pass

    close = stop


@pytest.fixture(autouse=True)
def workers_in_this_process(request, monkeypatch):
    """Only a test that is marked `real_workers`, or that starts diceshell afresh, has those."""
    if not request.node.get_closest_marker("real_workers"):
        monkeypatch.setattr(workers, "_Worker", WorkerInThisProcess)
        monkeypatch.setattr(workers, "core_count", lambda: 1)
