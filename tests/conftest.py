import os
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared" / "reference"


@pytest.fixture(scope="session")
def reference():
    """The folder of real files and expected values that lies beside the checkout."""
    if not SHARED.is_dir():
        pytest.skip("the reference files in ../shared are absent")
    return SHARED


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    needs_display = item.get_closest_marker("gl") or item.get_closest_marker("window")
    if report.skipped and needs_display and os.environ.get("CI") and "../shared" not in str(report.longrepr):
        report.outcome = "failed"
        report.longrepr = f"an OpenGL or window test may not be skipped in CI: {report.longrepr}"
    return report
