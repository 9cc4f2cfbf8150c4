import io
import time

import pytest

from diceshell.shell.core.progress import progress_bar


@pytest.mark.slow
@pytest.mark.parametrize(
    ("done", "total", "shown"), [(1, 3, " 1/3, "), (2 * 10**6, 10**8, " 2.00M/100M, ")]
)
def test_small_counts_are_whole_and_large_ones_are_short(done, total, shown):
    stream = io.StringIO()
    with progress_bar(stream, "Grading", "students") as progress:
        progress(done, total)
        deadline = time.monotonic() + 30
        while not stream.getvalue() and time.monotonic() < deadline:
            time.sleep(0.05)
    assert shown in stream.getvalue()
